package tensor

// This file has the steps that work along the rows of a table: normalising, choosing, and entropy.

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"sdc/eval/tensor/kernel"
)

// Normalise returns each row of a table that is not negative over its sum. A zero row stays zero.
func (w *Workspace) Normalise(a *Table, columns int) *Table {
	if a.exps != nil {
		return w.normaliseWide(a, columns)
	}
	c := w.lend(a.Len())
	c.lo = a.lo - a.hi - int32(bits.Len(uint(columns)))
	for start := 0; start < a.Len(); start += columns {
		row, to := a.data[start:start+columns], c.data[start:start+columns]
		total := kernel.Total(row)
		if total == 0 {
			total = 1
		}
		for i, x := range row {
			to[i] = x / total
		}
	}
	return w.settle(c)
}

func (w *Workspace) normaliseWide(a *Table, columns int) *Table {
	c := w.lendWide(a.Len())
	for start := 0; start < a.Len(); start += columns {
		data, exps := c.data[start:start+columns], c.exps[start:start+columns]
		greatest := a.greatestExp(start, columns)
		if greatest == math.MinInt64 {
			continue
		}
		a.relativeTo(greatest, start, data)
		total := kernel.Total(data)
		for i, x := range a.data[start : start+columns] {
			data[i], exps[i] = x/total, a.exps[start+i]-greatest
		}
		// The only entry of a row is 1 whatever its size. Any other that is faint must stay so.
		if !a.extreme || !a.hasSeveral(start, columns) {
			continue
		}
		for i := range columns {
			if a.At(start + i).IsFaint() {
				c.set(start+i, c.At(start+i).asBound())
			}
		}
	}
	return w.settle(c)
}

// greatestExp returns the greatest exponent among n entries of a wide table, or math.MinInt64 if all are 0.
func (t *Table) greatestExp(start, n int) int64 {
	_, greatest := kernel.ExpRange(t.data[start:start+n], t.exps[start:], math.MaxInt64)
	return greatest
}

// hasSeveral reports whether more than one of n entries is not 0.
func (t *Table) hasSeveral(start, n int) bool { return kernel.CountNonZero(t.data[start:start+n]) > 1 }

// relativeTo writes some entries of a wide table over 2^greatest, for their sum. The least are rounded up, harmlessly.
func (t *Table) relativeTo(greatest int64, start int, to []float64) {
	kernel.Window{Origin: greatest, Least: -900}.Flatten(to, t.data[start:start+len(to)], t.exps[start:], 0x1p-900)
}

// ArgMax returns the first position of the greatest entry in a row.
func (t *Table) ArgMax(row, columns int) int {
	start, best := row*columns, 0
	data := t.data[start : start+columns]
	if t.exps == nil {
		greatest := data[0]
		for i, x := range data {
			if x > greatest {
				best, greatest = i, x
			}
		}
		return best
	}
	greatest := t.At(start)
	for i := range data {
		if n := t.At(start + i); n.Cmp(greatest) > 0 {
			best, greatest = i, n
		}
	}
	return best
}

// Draw returns an index with a chance in proportion to its entry, from a table that is not negative or zero.
func (t *Table) Draw(random *rand.Rand) int {
	if t.exps == nil {
		return draw(t.data, random.Float64()*kernel.Total(t.data))
	}
	var few [512]float64
	weights, total := slices.Grow(few[:0], t.Len())[:t.Len()], 0.0
	t.relativeTo(t.greatestExp(0, t.Len()), 0, weights)
	for _, x := range weights {
		total += x
	}
	return draw(weights, random.Float64()*total)
}

// draw returns the index at which the running sum of weights passes a level.
func draw(weights []float64, level float64) (index int) {
	for i, x := range weights {
		if x > 0 {
			if level, index = level-x, i; level < 0 {
				break
			}
		}
	}
	return index
}

// An XLogX is the shape of a sum of x·log x, where each x is an entry of a contraction that is never stored.
type XLogX struct {
	over []Axis
	// each is the contraction at one value of over.
	each  *Product
	fused *kernel.XLogX
}

// NewXLogX returns the sum along over, where x is the sum along those of axes that the result lacks.
func NewXLogX(axes, over []Axis) *XLogX {
	return &XLogX{over: over, each: NewProduct(axes, Sum)}
}

// XLogX returns the sums of x·log x, for x from scale times the product of a and b, none of which is negative.
func (w *Workspace) XLogX(k *XLogX, a, b *Table, scale Number) *Table {
	scale.Exp += a.exp + b.exp
	const headroom = 900 // for the sums and the logarithm
	if a.exps != nil || b.exps != nil || a.hi+b.hi > headroom {
		scale.Exp -= a.exp + b.exp
		return w.xLogXWide(k, a, b, scale)
	}
	if k.fused == nil {
		k.fused = kernel.PrepareXLogX(k.each.axes, k.over)
	}
	c := w.lend(k.each.size)
	k.fused.Run(w.workers, c.data, a.data, b.data, scale.Log(), [2]*kernel.NonZeros{w.knownNonZeros(a), w.knownNonZeros(b)})
	if scale.Frac != 0.5 {
		kernel.Scale(c.data, c.data, 2*scale.Frac)
	}
	c.exp, c.lo = scale.Exp-1, math.MinInt32
	return w.settle(c)
}

// xLogXWide takes one value of the axes in over at a time, so it needs no more memory than its result.
func (w *Workspace) xLogXWide(k *XLogX, a, b *Table, scale Number) *Table {
	c := w.lendWide(k.each.size)
	w.walk(k.over, 0, 0, 0, func(x Axis, i, j, _ int) {
		for range x.Size {
			part := w.ContractFrom(k.each, a, i, b, j)
			for at := range part.data {
				if n := part.At(at).Mul(scale); !n.IsZero() && n != NumberOf(1) {
					c.combine(at, n.Mul(NumberOf(n.Log())), Sum)
				}
			}
			w.Free(part)
			i, j = i+x.A, j+x.B
		}
	})
	return w.settle(c)
}
