package tensor

// This file has batches: the small tables that one instruction gives in many rounds of a loop.
//
// A step on batches returns how many rounds it has done. It stops at anything unusual, such as an infinity, a table
// that would be wide or an offset outside its table, and leaves that round to the steps on single tables.

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"sdc/eval/tensor/kernel"
)

// LongestBatch is the most rounds in a batch.
const LongestBatch = 512

// A Batch has a row for each round, which is a finite narrow table with an exponent of its own.
type Batch struct {
	data []float64
	exps []int64
	// width is the length of a row. Rows start stride apart, which is 0 if all are the same table.
	width, stride int
	// scaled is set if some exponent may be other than 0.
	scaled bool
	// before is nil, or the batch whose row for the next round is this one's row.
	before *Batch

	ownData []float64
	ownExps []int64
}

// Reset makes b a batch of rows that are yet to be written. It has room for one more than the rounds.
func (b *Batch) Reset(rounds, width int) {
	const overrun = 4 // a kernel.ShortChain writes whole vectors
	n := (rounds+1)*width + overrun
	b.ownData = slices.Grow(b.ownData[:0], n)[:n]
	b.data, b.width, b.stride = b.ownData, width, width
	b.resetExps(rounds + 1)
}

func (b *Batch) resetExps(rows int) {
	if b.scaled {
		clear(b.ownExps)
	}
	b.ownExps = slices.Grow(b.ownExps[:0], rows)[:rows]
	b.exps, b.scaled, b.before = b.ownExps, false, nil
}

// Follow makes the row of b in each round the row of before in the next, as a cell hands a table on.
func (b *Batch) Follow(before *Batch) {
	b.data, b.exps, b.width, b.stride = before.data[before.width:], before.exps[1:], before.width, before.width
	b.before = before
}

// owner returns the batch that has the exponents of b.
func (b *Batch) owner() *Batch { return cmp.Or(b.before, b) }

func (b *Batch) isScaled() bool { return b.owner().scaled }

func (b *Batch) markScaled() { b.owner().scaled = true }

// isUsual reports whether t can be a row of a batch.
func (t *Table) isUsual() bool { return t != nil && !t.irregular() && t.isModerate() }

// Repeat makes t, which may be nil, the row of every round. It reports whether it could.
func (b *Batch) Repeat(rounds int, t *Table) bool {
	if !t.isUsual() {
		return false
	}
	b.data, b.width, b.stride = t.data, t.Len(), 0
	if b.resetExps(rounds); t.exp != 0 {
		fill(b.exps, t.exp)
		b.markScaled()
	}
	return true
}

// RepeatPlain is Repeat for a scalar, which is NaN unless it IsPlain.
func (b *Batch) RepeatPlain(rounds int, x float64) bool {
	b.Reset(rounds, 1)
	b.data[0], b.stride = x, 0
	return !math.IsNaN(x)
}

// Start sets the first row to t, and reports whether it could.
func (b *Batch) Start(t *Table) bool {
	if !t.isUsual() {
		return false
	}
	copy(b.data, t.data)
	b.setExp(0, t.exp)
	return true
}

// SetPlain sets a row of one entry to x, which is NaN unless it IsPlain. It reports whether it could.
func (b *Batch) SetPlain(round int, x float64) bool {
	b.data[round] = x
	return !math.IsNaN(x)
}

// A Progression is whole numbers that go up or down by one step in each round.
type Progression struct{ First, Step int }

// At returns the number of a round.
func (p Progression) At(round int) int { return p.First + round*p.Step }

// Count sets rows of one entry to a progression.
func (b *Batch) Count(rounds int, p Progression) {
	for i := range b.data[:rounds] {
		b.data[i] = float64(p.At(i))
	}
}

// Row returns the table of a round, which lasts until b changes.
func (b *Batch) Row(round int) Table {
	return Table{data: b.row(round), exp: b.exps[round], lo: -reach, hi: reach}
}

// RowInto copies the table of a round to one that IsOwn.
func (b *Batch) RowInto(c *Table, round int) {
	copy(c.data, b.row(round))
	c.exp, c.infinite = b.exps[round], false
	c.measure()
	c.centre()
}

func (b *Batch) row(round int) []float64 { return b.data[round*b.stride:][:b.width] }

func (b *Batch) setExp(round int, exp int64) {
	if b.exps[round] = exp; exp != 0 {
		b.markScaled()
	}
}

// rows returns the data of the first rounds, one row after another.
func (b *Batch) rows(rounds int) []float64 {
	if b.stride == 0 {
		n := len(b.exps) * b.width
		b.ownData = slices.Grow(append(b.ownData[:0], b.data[:b.width]...), n)[:n]
		b.data, b.stride = b.ownData, b.width
		repeatStart(b.data, b.width)
	}
	return b.data[:rounds*b.width]
}

func fill[T any](list []T, x T) {
	for i := range list {
		list[i] = x
	}
}

// repeatStart fills a list with copies of its first n items.
func repeatStart[T any](list []T, n int) {
	for ; n < len(list); n *= 2 {
		copy(list[n:], list[:n])
	}
}

// within reports whether the magnitudes are from 2^-limit up to 2^limit.
func (m magnitudes) within(limit int32) bool {
	lo, hi := m.bounds()
	return lo >= -limit && hi <= limit
}

// centre scales a row so that its data are near 1, and reports whether they are then within reach.
func (b *Batch) centre(round int) bool {
	row := b.row(round)
	least, greatest := kernel.Range(row)
	if greatest == 0 {
		return true
	}
	lo, hi := NumberOf(least).Exp-1, NumberOf(greatest).Exp
	shift := lo + (hi-lo)/2
	for i := range row {
		row[i] *= pow2(-shift)
	}
	b.setExp(round, b.exps[round]+shift)
	return near(lo, hi)
}

// PlainRows returns the entries of one row after another, for as many rounds as all are plain.
func (b *Batch) PlainRows(rounds int) []float64 {
	data := b.rows(rounds)
	for i := 0; b.isScaled() && i < rounds; i++ {
		exp, row := b.exps[i], b.row(i)
		if exp == 0 {
			continue
		}
		if exp < -reach || exp > reach || slices.ContainsFunc(row, func(x float64) bool { return !IsPlain(x * pow2(exp)) }) {
			return data[:i*b.width]
		}
		kernel.Scale(row, row, pow2(exp))
		b.exps[i] = 0
	}
	return data
}

// Map is MapInto.
func (b *Batch) Map(rounds int, x, y *Batch, f func(z, x, y []float64) bool) int {
	first, second := x.PlainRows(rounds), y.PlainRows(rounds)
	z := b.data[:min(len(first), len(second))]
	if !f(z, first, second) {
		return 0
	}
	return b.whilePlain(z, between(kernel.Range(z)))
}

// Add is AddInto, entry by entry. The second coefficient may be 0.
func (b *Batch) Add(rounds int, x, y *Batch, timesX, timesY float64) int {
	first, second := x.PlainRows(rounds), y.PlainRows(rounds)
	z := b.data[:min(len(first), len(second))]
	if kernel.Scale(z, first[:len(z)], timesX); timesY != 0 {
		kernel.AddScaled(z, second[:len(z)], timesY)
	}
	return b.whilePlain(z, between(kernel.Range(z)))
}

// WhilePlain returns how many rounds have only entries that are plain, from the first.
func (b *Batch) WhilePlain(rounds int) int {
	z, m := b.rows(rounds), magnitudes{}.with(math.Inf(1))
	if finite(kernel.Total(z)) {
		m = between(kernel.Range(z))
	}
	return b.whilePlain(z, m)
}

// whilePlain is WhilePlain for the first rows, given their magnitudes.
func (b *Batch) whilePlain(z []float64, m magnitudes) int {
	if !m.within(reach) { // the bounds are not tight, so all may still be plain
		if i := slices.IndexFunc(z, func(x float64) bool { return !IsPlain(x) }); i >= 0 {
			return i / b.width
		}
	}
	return len(z) / b.width
}

// While returns how many rounds pass a test, from the first.
func (b *Batch) While(rounds int, test func(row []float64) bool) int {
	for i := range rounds {
		if !test(b.row(i)) {
			return i
		}
		if b.stride == 0 {
			break
		}
	}
	return rounds
}

// AddOffsets adds to each offset the position in that round times a stride. It stops before a position that is
// negative, or an offset that would be more than greatest.
func (b *Batch) AddOffsets(offsets []int32, stride, greatest uint32) int {
	positions := b.PlainRows(len(offsets))
	offsets = offsets[:len(positions)]
	for i, x := range positions {
		offset := uint64(uint32(offsets[i])) + uint64(uint32(int32(x)))*uint64(stride)
		if offset > uint64(greatest) {
			return i
		}
		offsets[i] = int32(offset)
	}
	return len(positions)
}

// Room returns the greatest offset from which k reads only entries of a row of b.
func (b *Batch) Room(k *Small) int { return b.width - 1 - int(k.last.a) }

func (b *Batch) copyExps(rounds int, a *Batch) {
	if a.isScaled() {
		copy(b.exps, a.exps[:rounds])
		b.markScaled()
	}
}

// SelectRuns is Select for offsets in a progression. It reports whether it could, which takes a shape that is one run.
func (b *Batch) SelectRuns(rounds int, k *Small, a *Batch, offsets Progression) bool {
	if k.run {
		b.copyExps(rounds, a)
		copyRuns(rounds, b.width, b.data, Progression{0, b.width}, a.data, Progression{offsets.First, offsets.Step + a.stride})
	}
	return k.run
}

// copyRuns copies count runs of some width, from where one progression says to where another does.
func copyRuns(count, width int, to []float64, there Progression, from []float64, here Progression) {
	switch i, j := there.First, here.First; {
	case there.Step == width && here.Step == width:
		copy(to[i:][:count*width], from[j:])
	case width == 1:
		copyArrays[[1]float64](count, to, there, from, here)
	case width == 2:
		copyArrays[[2]float64](count, to, there, from, here)
	case width == 3:
		copyArrays[[3]float64](count, to, there, from, here)
	case width == 4:
		copyArrays[[4]float64](count, to, there, from, here)
	default:
		for round := range count {
			copy(to[there.At(round):][:width], from[here.At(round):])
		}
	}
}

// copyArrays is copyRuns for runs so short that a call or a check of bounds would cost more than the copy.
func copyArrays[Run any](count int, to []float64, there Progression, from []float64, here Progression) {
	last := int(unsafe.Sizeof(*new(Run)))/8 - 1
	_, _ = to[there.First:][last], to[there.At(count-1):][last]
	_, _ = from[here.First:][last], from[here.At(count-1):][last]
	x, y := unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0])
	for i, j := there.First, here.First; count > 0; count, i, j = count-1, i+there.Step, j+here.Step {
		*(*Run)(unsafe.Add(x, 8*i)) = *(*Run)(unsafe.Add(y, 8*j))
	}
}

// Select is SelectInto, from an offset in each round.
func (b *Batch) Select(k *Small, a *Batch, offsets []int32) {
	b.copyExps(len(offsets), a)
	if b.width == 1 && a.stride == 0 {
		to, from := b.data[:len(offsets)], a.data
		for i, offset := range offsets {
			to[i] = from[offset]
		}
		return
	}
	for i, offset := range offsets {
		to, from := b.row(i), a.row(i)[offset:]
		if k.run {
			copyFew(to, from[:len(to)])
			continue
		}
		for _, o := range k.outputs {
			to[o.c] = from[o.a]
		}
	}
}

// Normalise is NormaliseInto, for the rounds from one up to another.
func (b *Batch) Normalise(from, to int, a *Batch, columns int) int {
	x, z := a.rows(to), b.data[:to*b.width]
	for start := from * b.width; start < len(z); start += columns {
		row, shares, total := x[start:start+columns], z[start:start+columns], 0.0
		for _, entry := range row {
			total += entry
		}
		if total == 0 {
			total = 1
		}
		for i, entry := range row {
			shares[i] = entry / total
		}
	}
	return b.centreFar(from, to, between(kernel.Range(z[from*b.width:])))
}

// centreFar centres those of some rows that are out of reach, given the magnitudes in them all.
func (b *Batch) centreFar(from, to int, m magnitudes) int {
	if m.within(reach) {
		return to
	}
	for i := from; i < to; i++ {
		if !between(kernel.Range(b.row(i))).within(reach) && !b.centre(i) {
			return i
		}
	}
	return to
}
