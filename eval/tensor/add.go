package tensor

// This file adds two tables, each times a coefficient.

import (
	"math"

	"sdc/eval/tensor/kernel"
)

// An Addition is the shape of a sum of two tables, each of which may lack some axes of the result.
type Addition struct {
	axes []Axis
	size int
	// spread lays out each operand as the result is; it is nil for one that already is.
	spread [2]*Product
}

// NewAddition returns the sum over axes, which it keeps. The result has them all.
func NewAddition(axes []Axis) *Addition {
	s := &Addition{axes: axes, size: 1}
	for _, x := range axes {
		s.size *= x.Size
	}
	for i := range s.spread {
		own, alike := make([]Axis, len(axes)), true
		for k, x := range axes {
			own[k] = Axis{Size: x.Size, A: [2]int{x.A, x.B}[i], C: x.C}
			alike = alike && own[k].A == x.C
		}
		if !alike {
			s.spread[i] = NewProduct(own, Sum)
		}
	}
	return s
}

// Scratch returns how many entries the sum holds beside its result.
func (s *Addition) Scratch() int {
	if s.spread[0] == nil || s.spread[1] == nil {
		return 0
	}
	return s.size
}

// A Term is a table times a coefficient that is not 0.
type Term struct {
	*Table
	Coefficient Number
}

// span returns bounds on the exponents of a narrow term. If they are tight, lo > hi for a term of zeros.
func (t Term) span(tight bool) (lo, hi int64) {
	low, high := t.lo, t.hi
	if tight {
		if low, high, _ = t.bounds(); low > high {
			return math.MaxInt64, math.MinInt64
		}
	}
	exp := t.exp + t.Coefficient.Exp
	return exp + int64(low) - 1, exp + int64(high) + 1
}

// Add returns a + b. Opposite infinities give an entry that is Undefined.
func (w *Workspace) Add(s *Addition, a, b Term) *Table {
	if a.exps == nil && b.exps == nil && !a.Coefficient.IsInf() && !b.Coefficient.IsInf() {
		for _, tight := range [2]bool{false, true} {
			loA, hiA := a.span(tight)
			loB, hiB := b.span(tight)
			if lo, hi := min(loA, loB), max(hiA, hiB); lo <= hi && near(lo, hi) {
				return w.addNarrow(s, a, b, lo, hi)
			}
		}
	}
	c := w.lendWide(s.size)
	w.walk(s.axes, 0, 0, 0, func(x Axis, i, j, k int) {
		for range x.Size {
			c.set(k, a.At(i).Mul(a.Coefficient).Add(b.At(j).Mul(b.Coefficient)))
			i, j, k = i+x.A, j+x.B, k+x.C
		}
	})
	return w.settle(c)
}

func (w *Workspace) addNarrow(s *Addition, a, b Term, lo, hi int64) *Table {
	c := w.lend(s.size)
	c.exp, c.infinite = sharedExp(lo, hi), a.infinite || b.infinite
	c.lo, c.hi = int32(lo-c.exp), int32(hi-c.exp)
	factor := func(t Term) float64 {
		// Only a term with no finite entry but 0 can be further off than this.
		return t.Coefficient.Frac * pow2(max(-1000, min(t.exp+t.Coefficient.Exp-c.exp, 1000)))
	}
	first, second := s.spread[0], s.spread[1]
	if first == nil {
		a, b, first, second = b, a, second, first
	}
	if first == nil {
		kernel.Scale(c.data, a.data, factor(a))
	} else if first.kernel().Run(w.workers, c.data, a.data, nil); factor(a) != 1 {
		kernel.Scale(c.data, c.data, factor(a))
	}
	if second == nil {
		kernel.AddScaled(c.data, b.data, factor(b))
	} else {
		spread := w.lend(s.size)
		second.kernel().Run(w.workers, spread.data, b.data, nil)
		kernel.AddScaled(c.data, spread.data, factor(b))
		w.Free(spread)
	}
	return w.settle(c)
}
