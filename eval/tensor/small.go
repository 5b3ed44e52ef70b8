package tensor

// This file has the steps on small tables, where what surrounds the arithmetic costs more than it does.
//
// Each writes into a table that its caller holds alone (see IsOwn), so a loop allocates nothing. One that reports false
// has Overflowed, or else has met a wide table or an infinity and leaves the work to the general step.

import (
	"math"
	"slices"

	"sdc/eval/tensor/kernel"
)

// IsPlain reports whether x is 0 or within reach, so that float64 arithmetic on two such numbers loses no range.
func IsPlain(x float64) bool {
	const least, span = (1023 - reach) << 53, 2 * reach << 53
	magnitude := math.Float64bits(x) << 1
	return magnitude-least < span || magnitude == 0
}

// Plain returns n as a float64 if that IsPlain, and else NaN.
func (n Number) Plain() float64 {
	if -reach < n.Exp && n.Exp < reach && finite(n.Frac) {
		return n.Frac * pow2(n.Exp)
	}
	return math.NaN()
}

// Plain returns the entry at an index if it is stored as a finite float64. Otherwise, or if there is none, it returns NaN.
func (t *Table) Plain(i int) float64 {
	if uint(i) < uint(len(t.data)) && t.exp == 0 && t.exps == nil && (!t.infinite || finite(t.data[i])) {
		return t.data[i]
	}
	return math.NaN()
}

// IsOwn reports whether t is a narrow table that has one holder, who may therefore overwrite it.
func (t *Table) IsOwn() bool { return t != nil && t.lent && t.sharers == 0 && t.exps == nil }

// Renew frees t, which may be nil, and returns a table that IsOwn, with n entries that are yet to be written.
func (w *Workspace) Renew(t *Table, n int) *Table {
	w.Free(t)
	return w.lend(n)
}

// irregular reports whether t is wide, or may have an entry that is not finite.
func (t *Table) irregular() bool { return t.exps != nil || t.infinite }

// A magnitudes gathers the least magnitude that is not 0, and the greatest, as bits. The least is inverted, so that
// the zero value has seen nothing.
type magnitudes struct{ least, greatest uint64 }

func (m magnitudes) with(x float64) magnitudes {
	bits := math.Float64bits(x) << 1
	return magnitudes{max(m.least, -bits), max(m.greatest, bits)}
}

func (m magnitudes) bounds() (lo, hi int32) {
	return min(int32(^m.least>>53)-1023, 0), max(int32(m.greatest>>53)-1022, 0)
}

// bound gives a table that has just been written its bounds, and reports whether it is within reach and range.
func (t *Table) bound(m magnitudes) bool {
	t.lo, t.hi = m.bounds()
	t.infinite = false
	return t.lo >= -reach && t.hi <= reach && uint64(t.exp+GreatestExp) <= 2*GreatestExp
}

// resettle deals with a table for which bound has failed, and reports whether it is within the limit of range.
func (w *Workspace) resettle(t *Table) bool {
	t.infinite = true // until it is measured
	w.settle(t)
	return !w.overflowed
}

// seal finishes a table whose data have been written, and stand for 2^exp times themselves.
func (w *Workspace) seal(c *Table, exp int64) bool {
	const leastForVectors = 24
	var m magnitudes
	if len(c.data) >= leastForVectors && finite(kernel.Total(c.data)) {
		m = between(kernel.Range(c.data))
	} else {
		for _, x := range c.data {
			m = m.with(x)
		}
	}
	c.exp = exp
	return c.bound(m) || w.resettle(c)
}

// CopyInto copies a.
func CopyInto(c, a *Table) bool {
	copyFew(c.data, a.data)
	c.exp, c.lo, c.hi, c.infinite = a.exp, a.lo, a.hi, a.infinite
	return a.exps == nil
}

// copyFew is copy, without the cost of a call for a few entries.
func copyFew(to, from []float64) {
	if len(from) > 4 {
		copy(to, from)
		return
	}
	for i, x := range from { //nolint:staticcheck // the call is what this spares
		to[i] = x
	}
}

// ZerosInto makes every entry 0.
func ZerosInto(c *Table) {
	clear(c.data)
	c.exp, c.lo, c.hi, c.infinite = 0, 0, 0, false
}

// ScalarInto writes a table of one entry.
func ScalarInto(c *Table, n Number) {
	c.data[0], c.exp, c.lo, c.hi, c.infinite = n.Frac, n.Exp, -1, 0, !finite(n.Frac)
	if -reach < n.Exp && n.Exp < reach {
		c.data[0], c.exp, c.lo, c.hi = n.Frac*pow2(n.Exp), 0, int32(n.Exp)-1, int32(n.Exp)
	} else if n.IsFaint() {
		c.exps, c.exp, c.extreme = []int64{n.Exp}, 0, true
	}
}

// ScaleInto is Scale, by a factor that IsPlain and is not 0.
func (w *Workspace) ScaleInto(c, a *Table, by float64) bool {
	if a.exps != nil {
		return false
	}
	for i, x := range a.data {
		c.data[i] = x * by
	}
	return w.seal(c, a.exp)
}

// NormaliseInto is Normalise.
func (w *Workspace) NormaliseInto(c, a *Table, columns int) bool {
	if a.irregular() {
		return false
	}
	normaliseRows(c.data[:len(a.data)], a.data, columns)
	return w.seal(c, 0)
}

// normaliseRows sets each row of z to that of x over its sum. A row of zeros stays so.
func normaliseRows(z, x []float64, columns int) {
	for start := 0; start < len(z); start += columns {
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
}

// MapInto has f write the entries of c from those of a and b. It may give up, and must rather than lose range.
func (w *Workspace) MapInto(c, a, b *Table, f func(c, a, b []float64) bool) bool {
	if a.exps != nil || b.exps != nil || a.exp != 0 || b.exp != 0 || !f(c.data, a.data, b.data) {
		return false
	}
	return w.seal(c, 0)
}

// A Small is the shape of a step on small tables, as lists of offsets.
type Small struct {
	// Each of outputs is combined with each of terms, which are the axes that the result lacks.
	outputs, terms []offset
	last           offset
	// run is set if the entries of a are adjacent, and in the result's order.
	run bool
	// A contraction has a loop, or else vectors if it is large enough to gain from them.
	loop    smallLoop
	vectors *kernel.Contraction
	// Or it is a vector times a matrix with short rows, which is a unless exchanged is set.
	line      kernel.ShortLine
	lineTerms [][2]int32
	exchanged bool
	// chain is set too, if a is a square matrix of a few rows.
	chain kernel.ShortChain
}

// An offset is a place in each of two operands, and in the result.
type offset struct{ a, b, c int32 }

// NewSmall returns the shape of some axes, whose strides must reach no further than an int32.
func NewSmall(axes []Axis) *Small {
	k := &Small{outputs: offsetsOf(axes, true), terms: offsetsOf(axes, false)}
	output, term := k.outputs[len(k.outputs)-1], k.terms[len(k.terms)-1]
	k.last = offset{output.a + term.a, output.b + term.b, output.c}
	k.run = int(output.c) == len(k.outputs)-1 && !slices.ContainsFunc(k.outputs, func(o offset) bool { return o.a != o.c })
	return k
}

// leastForLine is the number of operations from which a vector routine pays for its call.
const leastForLine = 12

// offsetsOf lists the places along the axes that the result has, or along the others.
func offsetsOf(axes []Axis, kept bool) []offset {
	n := 1
	for _, x := range axes {
		if (x.C != 0) == kept {
			n *= x.Size
		}
	}
	list := make([]offset, 1, n)
	for k := len(axes) - 1; k >= 0; k-- {
		if x, inner := axes[k], len(list); (x.C != 0) == kept {
			for i := range (x.Size - 1) * inner {
				o := list[i]
				list = append(list, offset{o.a + int32(x.A), o.b + int32(x.B), o.c + int32(x.C)})
			}
		}
	}
	return list
}

// within reports whether a table has the entries from an offset to so many further on.
func within(t *Table, offset int, last int32) bool {
	return offset >= 0 && offset < len(t.data)-int(last)
}

// SelectInto copies the entries of a along the strides A, from an offset on. The result has every axis.
func (w *Workspace) SelectInto(c *Table, k *Small, a *Table, offset int) bool {
	if a.exps != nil || !within(a, offset, k.last.a) {
		return false
	}
	from := a.data[offset:]
	for _, o := range k.outputs {
		c.data[o.c] = from[o.a]
	}
	if c.exp, c.lo, c.hi, c.infinite = a.exp, a.lo, a.hi, false; a.infinite {
		w.seal(c, a.exp)
	}
	return true
}

// AddInto is Add, with coefficients that are plain and not 0.
func (w *Workspace) AddInto(c *Table, k *Small, a, b *Table, timesA, timesB float64) bool {
	if a.exps != nil || b.exps != nil {
		return false
	}
	if shift := b.exp - a.exp; shift != 0 {
		if timesB *= pow2(max(-1000, min(shift, 1000))); timesB == 0 || !IsPlain(timesB) {
			return false
		}
	}
	for _, o := range k.outputs {
		c.data[o.c] = timesA*a.data[o.a] + timesB*b.data[o.b]
	}
	return w.seal(c, a.exp)
}

// PutPlain sets an entry of a table that IsOwn to a plain number or the sum of two, if that takes no change of exponent.
func (t *Table) PutPlain(i int, x float64) bool {
	if t.exp != 0 {
		if t.exp < -reach || t.exp > reach {
			return false
		}
		x *= pow2(-t.exp)
	}
	if !IsPlain(x) {
		return false
	}
	t.store(i, x+0) // which turns -0 into 0
	return true
}

// store writes plain data, and widens the bounds to hold it.
func (t *Table) store(i int, x float64) {
	if t.data[i] = x; x != 0 {
		exp := int32(math.Float64bits(x)<<1>>53) - 1023
		t.lo, t.hi = min(t.lo, exp), max(t.hi, exp+1)
	}
}

// UpdateInto is Put or, if add is set, Accumulate.
func (w *Workspace) UpdateInto(t *Table, offset int, k *Small, a *Table, add bool) bool {
	shift := a.exp - t.exp
	if a.exps != nil || len(k.terms) > 1 || shift < -2*reach || shift > 2*reach || a.lo+int32(shift) < -2*reach {
		return false
	}
	if add && k.run && len(k.outputs) >= leastForLine && !a.infinite && !t.infinite && a.hi+int32(shift) < reach {
		to := t.data[offset:][:len(k.outputs)]
		kernel.AddScaled(to, a.data[:len(to)], pow2(shift))
		lo, hi := between(kernel.Range(to)).bounds()
		t.lo, t.hi = min(t.lo, lo), max(t.hi, hi)
		return t.lo >= -reach && t.hi <= reach || w.resettle(t)
	}
	if !add && shift == 0 && k.run && !a.infinite {
		copyFew(t.data[offset:], a.data[:len(k.outputs)])
		t.lo, t.hi = min(t.lo, a.lo), max(t.hi, a.hi)
		return true
	}
	var m magnitudes
	factor, rest := pow2(shift), k.outputs
	for from, to := a.data, t.data[offset:]; len(rest) > 0; rest = rest[1:] {
		x := factor * from[rest[0].a]
		if add {
			x += to[rest[0].c]
		}
		if !IsPlain(x) {
			break
		}
		to[rest[0].c], m = x, m.with(x)
	}
	lo, hi := m.bounds()
	if t.lo, t.hi = min(t.lo, lo), max(t.hi, hi); len(rest) > 0 {
		w.updateRest(t, offset, rest, a, add)
	}
	return !w.overflowed
}

func (w *Workspace) updateRest(t *Table, offset int, rest []offset, a *Table, add bool) {
	for _, o := range rest {
		n := a.At(int(o.a))
		if add {
			n = n.Add(t.At(offset + int(o.c)))
		}
		w.Set(t, offset+int(o.c), n)
	}
}
