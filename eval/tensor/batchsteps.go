package tensor

// This file has the steps on batches that work entry by entry or row by row.

import (
	"math"
	"slices"
	"unsafe"

	"sdc/eval/tensor/kernel"
)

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

// Exp is Map of e to the power of each entry.
func (b *Batch) Exp(rounds int, x *Batch) int {
	return b.Map(rounds, x, x, func(z, x, _ []float64) bool {
		const safe = 512 // e^512 and its inverse are float64s
		_, greatest := kernel.Range(x)
		kernel.Exp(z, x)
		return greatest <= safe
	})
}

// Log is Map of the logarithm. If finite is set, that of 0 is 0.
func (b *Batch) Log(rounds int, x *Batch, finite bool) int {
	return b.Map(rounds, x, x, func(z, x, _ []float64) bool {
		kernel.Log(z, x)
		for i, entry := range x {
			if entry < 0 {
				return false
			} else if entry == 0 && finite {
				z[i] = 0
			}
		}
		return true
	})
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

// normalise is NormaliseInto.
func (b *Batch) normalise(rounds int, a *Batch, columns int) int {
	z := b.rows(rounds)
	normaliseRows(z, a.rows(rounds), columns)
	return b.centreFar(rounds, between(kernel.Range(z)))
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

// SelectRuns is Select for offsets in a progression. It reports whether it could, which takes a shape that is one run.
func (b *Batch) SelectRuns(rounds int, k *Small, a *Batch, offsets Progression) bool {
	if k.run {
		b.copyExps(rounds, a)
		copyRuns(rounds, b.width, b.data, Progression{0, b.width}, a.data, Progression{offsets.First, offsets.Step + a.stride})
	}
	return k.run
}

func (b *Batch) copyExps(rounds int, a *Batch) {
	if a.isScaled() {
		copy(b.exps, a.exps[:rounds])
		b.markScaled()
	}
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
