package tensor

// This file changes parts of a table in place, at a cost that does not depend on the size of the rest.

import (
	"slices"

	"sdc/eval/tensor/kernel"
)

// Zeros returns a table of n zeros.
func (w *Workspace) Zeros(n int) *Table {
	if n == 0 {
		return &Table{}
	}
	t := w.reuse(n)
	if t == nil {
		return fresh(n)
	}
	clear(t.data)
	return t
}

// Writable takes t from one holder, and returns a table of the same entries that nobody else holds.
func (w *Workspace) Writable(t *Table) *Table {
	if t.lent && t.sharers == 0 {
		return t
	}
	c := w.lend(t.Len())
	copy(c.data, t.data)
	c.exps, c.exp, c.lo, c.hi, c.infinite = slices.Clone(t.exps), t.exp, t.lo, t.hi, t.infinite
	c.extreme = t.extreme
	w.Free(t)
	return c
}

// Set replaces an entry of a Writable table.
func (w *Workspace) Set(t *Table, i int, n Number) {
	w.overflowed = w.overflowed || n.Overflows()
	t.infinite = t.infinite || !finite(n.Frac)
	switch exp := n.Exp - t.exp; {
	case t.exps != nil:
		t.set(i, n)
		t.extreme = t.extreme || isExtreme(n.Exp)
	case n.Frac == 0 || !finite(n.Frac):
		t.data[i] = n.Frac
	case -reach < exp && exp <= reach && !n.IsFaint():
		t.data[i], t.lo, t.hi = n.Frac*pow2(exp), min(t.lo, int32(exp)-1), max(t.hi, int32(exp))
	case !isExtreme(n.Exp) && !isExtreme(t.exp) && t.makeRoom(exp):
		w.Set(t, i, n)
	default:
		t.widen(w.lendExps(t.Len()))
		t.set(i, n)
		t.narrow()
	}
}

// makeRoom changes the exponent of a narrow table so that data of size 2^exp are within reach, if it can.
func (t *Table) makeRoom(exp int64) bool {
	lo, hi := min(int64(t.lo), exp-2), max(int64(t.hi), exp+1)
	if !staysNarrow(lo+t.exp, hi+t.exp) {
		return false
	}
	t.lo, t.hi = int32(lo), int32(hi)
	return t.centre()
}

// Put writes the entries of a into a Writable table, along the strides A and C of axes, from an offset on.
func (w *Workspace) Put(t *Table, offset int, axes []Axis, a *Table) {
	if a.exps != nil {
		w.putWide(t, offset, axes, a)
		return
	}
	alike := t.exps == nil && t.exp == a.exp
	if alike {
		t.lo, t.hi, t.infinite = min(t.lo, a.lo), max(t.hi, a.hi), t.infinite || a.infinite
	}
	w.walk(axes, 0, 0, offset, func(x Axis, from, _, to int) {
		for i := range x.Size {
			if alike {
				t.data[to+i*x.C] = a.data[from+i*x.A]
			} else {
				w.Set(t, to+i*x.C, a.At(from+i*x.A))
			}
		}
	})
}

func (w *Workspace) putWide(t *Table, offset int, axes []Axis, a *Table) {
	if t.exps == nil {
		exps := kernel.MakeExps(t.Len())
		for i, x := range t.data {
			if x != 0 {
				n := t.At(i)
				t.data[i], exps[i], t.extreme = n.Frac, n.Exp, t.extreme || isExtreme(n.Exp)
			}
		}
		t.exps, t.exp = exps, 0
	}
	t.infinite, t.extreme = t.infinite || a.infinite, t.extreme || a.extreme
	w.walk(axes, 0, 0, offset, func(x Axis, from, _, to int) {
		if x.A == 1 && x.C == 1 {
			copy(t.data[to:][:x.Size], a.data[from:])
			copy(t.exps[to:][:x.Size], a.exps[from:])
			return
		}
		for i := range x.Size {
			t.data[to+i*x.C], t.exps[to+i*x.C] = a.data[from+i*x.A], a.exps[from+i*x.A]
		}
	})
}

// Accumulate is Put, but adds to what is there.
func (w *Workspace) Accumulate(t *Table, offset int, axes []Axis, a *Table) {
	w.walk(axes, 0, 0, offset, func(x Axis, from, _, to int) {
		for range x.Size {
			if sum := t.data[to] + a.data[from]; t.exps == nil && a.exps == nil && t.exp == a.exp && IsPlain(sum) {
				t.store(to, sum)
			} else {
				w.Set(t, to, t.At(to).Add(a.At(from)))
			}
			from, to = from+x.A, to+x.C
		}
	})
}

// Map returns f of each entry of a, and the entry of b that is in the same place.
func (w *Workspace) Map(f func(x, y Number) Number, a, b *Table) *Table {
	c := w.Zeros(a.Len())
	for i := range c.data {
		if i&0xffff == 0xffff && w.ctx.Err() != nil {
			break
		}
		w.Set(c, i, f(a.At(i), b.At(i)))
	}
	return c
}

// IsFinite reports whether no entry is infinite or NaN.
func (t *Table) IsFinite() bool {
	return t.firstInfinite(func(x float64) bool { return !finite(x) }) < 0
}

// IsNonNegative reports whether no entry is below 0 or NaN.
func (t *Table) IsNonNegative() bool {
	return !slices.ContainsFunc(t.data, func(x float64) bool { return !(x >= 0) })
}
