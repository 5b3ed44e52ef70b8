package tensor

// This file has the functions of single entries.

import (
	"math"

	"sdc/eval/tensor/kernel"
)

// each returns the table of f at each entry of a.
func (w *Workspace) each(a *Table, f func(Number) Number) *Table {
	c := w.lendWide(a.Len())
	for i := range c.data {
		c.set(i, f(a.At(i)))
	}
	return w.settle(c)
}

// unscaled reports whether the entries of a are float64s, and if so writes them to scratch unless they are a's data.
func (t *Table) unscaled(scratch []float64) ([]float64, bool) {
	switch {
	case t.exps != nil || t.exp < -reach || t.exp > reach:
		return nil, false
	case t.exp == 0:
		return t.data, true
	}
	kernel.Scale(scratch, t.data, pow2(t.exp))
	return scratch, true
}

// Log returns the logarithm of a table that is not negative: -∞ at 0.
func (w *Workspace) Log(a *Table) *Table {
	c := w.lend(a.Len())
	c.lo, c.hi, c.infinite = -54, 62, kernel.CountNonZero(a.data) < a.Len()
	if data, ok := a.unscaled(c.data); ok {
		kernel.Log(c.data, data)
		return c
	}
	// An exponent stays with its fraction if it can, since their logs would cancel near 1.
	const together = 1000
	for i := range c.data {
		n := a.At(i).shown()
		if c.data[i] = n.Frac; -together < n.Exp && n.Exp < together {
			c.data[i] *= pow2(n.Exp)
		}
	}
	kernel.Log(c.data, c.data)
	for i := range c.data {
		if n := a.At(i).shown(); n.Exp <= -together || n.Exp >= together {
			c.data[i] += float64(n.Exp) * math.Ln2
		}
	}
	return c
}

// FiniteLog is Log, but 0 at 0.
func (w *Workspace) FiniteLog(a *Table) *Table {
	c := w.Log(a)
	if c.infinite {
		for i, x := range a.data {
			if x == 0 {
				c.data[i] = 0
			}
		}
	}
	c.infinite = false
	return c
}

// Exp returns e to the power of each entry, none of which is +∞ or Undefined.
func (w *Workspace) Exp(a *Table) *Table {
	const safe = 9 // e^(2^9) is a float64
	if a.exps == nil {
		if _, hi, _ := a.bounds(); int64(hi)+a.exp <= safe {
			c := w.lend(a.Len())
			if data, ok := a.unscaled(c.data); ok {
				kernel.Exp(c.data, data)
				c.lo, c.hi = -740, 740
				return w.settle(c)
			}
			w.Free(c)
		}
	}
	c := w.lendWide(a.Len())
	for i, frac := range a.data {
		switch x := a.At(i).Float(); {
		case !finite(frac):
			c.data[i] = math.Inf(-1)
		case math.Abs(x) > GreatestExp:
			c.exps[i] = NumberOf(math.Copysign(2*GreatestExp, x)).Exponential().Exp
		default:
			twos := math.RoundToEven(x * (1 / math.Ln2))
			c.data[i], c.exps[i] = math.FMA(-twos, ln2Low, math.FMA(-twos, ln2High, x)), int64(twos)
		}
	}
	kernel.Exp(c.data, c.data)
	return w.settle(c)
}

// ExpRows is Exp, but each row may be scaled by a positive number of its own, to bring it within the range.
func (w *Workspace) ExpRows(a *Table, columns int) *Table {
	if a.exps == nil {
		if _, hi, _ := a.bounds(); int64(hi)+a.exp <= HarmlessScore {
			return w.Exp(a)
		}
	}
	shifted := w.lendWide(a.Len())
	for row := range a.Len() / columns {
		start := row * columns
		shift := Shift(a.At(start + a.ArgMax(row, columns)))
		for i := start; i < start+columns; i++ {
			shifted.set(i, a.At(i).Sub(shift))
		}
	}
	defer w.Free(shifted)
	return w.Exp(w.settle(shifted))
}

// HarmlessScore is a power of two. Below that, a score's exp is far inside the range, and a shift would only add rounding.
const HarmlessScore = 40

// Shift returns what ExpRows takes from each score of a row, given the greatest.
func Shift(greatest Number) Number {
	if greatest.Exp <= HarmlessScore {
		return Number{}
	}
	return greatest
}

// Recip returns 1 over each entry, and 0 for 0.
func (w *Workspace) Recip(a *Table) *Table {
	if a.exps != nil {
		return w.each(a, func(n Number) Number {
			if n.IsZero() {
				return n
			}
			return NumberOf(1).Div(n)
		})
	}
	c := w.lend(a.Len())
	c.exp, c.lo, c.hi = -a.exp, -a.hi, -a.lo
	for i, x := range a.data {
		if c.data[i] = 0; x != 0 {
			c.data[i] = 1 / x
		}
	}
	return c
}

// Support returns 1 where an entry is not 0.
func (w *Workspace) Support(a *Table) *Table {
	c := w.lend(a.Len())
	for i, x := range a.data {
		if c.data[i] = 0; x != 0 {
			c.data[i] = 1
		}
	}
	return c
}

// Scale returns a times a number, where 0 times anything is 0.
func (w *Workspace) Scale(a *Table, by Number) *Table {
	if by.IsZero() || by.IsInf() || !by.InRange() || a.extreme {
		return w.each(a, by.Mul)
	}
	if a.exps != nil {
		c := w.lendWide(a.Len())
		kernel.Scale(c.data, a.data, by.Frac)
		for i, exp := range a.exps {
			c.exps[i] = exp + by.Exp
		}
		return w.settle(c)
	}
	c := w.lend(a.Len())
	c.exp, c.lo, c.hi, c.infinite = a.exp, a.lo, a.hi, a.infinite
	// As much of the exponent as can be goes into the data, which Floats can then return as they are.
	inData := max(-reach, min(by.Exp, reach))
	kernel.Scale(c.data, a.data, by.Frac*pow2(inData))
	c.exp, c.lo, c.hi = c.exp+by.Exp-inData, c.lo+int32(inData)-1, c.hi+int32(inData)
	return w.settle(c)
}
