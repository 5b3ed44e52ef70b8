package tensor

// This file has batches: the small tables that one instruction gives in many rounds of a loop.
//
// A step on batches returns how many rounds it has done. It stops at anything unusual, such as an infinity, a table
// that would be wide or an offset outside its table, and leaves that round to the steps on single tables.

import (
	"cmp"
	"math"
	"slices"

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

// centreFar centres those of the first rows that are out of reach, given the magnitudes in them all.
func (b *Batch) centreFar(rounds int, m magnitudes) int {
	if m.within(reach) {
		return rounds
	}
	for i := range rounds {
		if !between(kernel.Range(b.row(i))).within(reach) && !b.centre(i) {
			return i
		}
	}
	return rounds
}
