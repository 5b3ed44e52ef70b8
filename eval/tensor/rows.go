package tensor

// This file has the steps that work along the rows of a table: normalising, choosing, and entropy.

import (
	"math"
	"math/bits"
	"math/rand/v2"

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
		var total Number
		for i := start; i < start+columns; i++ {
			total = total.Add(a.At(i))
		}
		for i := start; i < start+columns && !total.IsZero(); i++ {
			c.set(i, a.At(i).Div(total))
		}
	}
	return w.settle(c)
}

// OneHot returns a row for each position, with 1 there and 0 elsewhere.
func (w *Workspace) OneHot(columns int, positions ...int) *Table {
	c := w.lend(columns * len(positions))
	clear(c.data)
	for row, at := range positions {
		c.data[row*columns+at] = 1
	}
	return c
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
	for i := range data {
		if t.At(start+i).Cmp(t.At(start+best)) > 0 {
			best = i
		}
	}
	return best
}

// Draw returns an index with a chance in proportion to its entry, from a table that is not negative or zero.
func (t *Table) Draw(random *rand.Rand) int {
	weights := t.data
	if t.exps != nil {
		greatest := t.At(t.ArgMax(0, t.Len()))
		weights = make([]float64, t.Len())
		for i := range weights {
			weights[i] = t.At(i).Div(greatest).Float()
		}
	}
	left, last := random.Float64()*kernel.Total(weights), 0
	for i, x := range weights {
		if x > 0 {
			if left, last = left-x, i; left < 0 {
				break
			}
		}
	}
	return last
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
	k.fused.Run(w.workers, c.data, a.data, b.data, scale.Log())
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
					c.gather(at, n.Frac*n.Log(), n.Exp, Sum)
				}
			}
			w.Free(part)
			i, j = i+x.A, j+x.B
		}
	})
	return w.settle(c)
}
