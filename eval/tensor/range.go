package tensor

// This file keeps narrow tables within reach, and moves tables between the two kinds.

import (
	"math"

	"sdc/eval/tensor/kernel"
)

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// bounds returns the tightest bounds for a narrow table, with lo > hi if it has only zeros and infinities.
func (t *Table) bounds() (lo, hi int32, infinite bool) {
	least, greatest := math.Inf(1), math.Inf(1)
	if !t.infinite {
		least, greatest = kernel.Range(t.data)
	}
	if !finite(greatest) {
		least, greatest = math.Inf(1), 0
		for _, x := range t.data {
			switch x = math.Abs(x); {
			case !finite(x):
				infinite = true
			case x != 0:
				least, greatest = min(least, x), max(greatest, x)
			}
		}
	}
	if greatest == 0 {
		return 1, 0, infinite
	}
	return int32(NumberOf(least).Exp - 1), int32(NumberOf(greatest).Exp), infinite
}

// measure tightens the bounds of a narrow table.
func (t *Table) measure() {
	if t.lo, t.hi, t.infinite = t.bounds(); t.lo > t.hi {
		t.lo, t.exp = 0, 0
	}
}

// sharedExp returns the exponent to share among magnitudes from 2^lo to 2^hi: 0 if that will do.
func sharedExp(lo, hi int64) int64 {
	if -reach <= lo && hi <= reach {
		return 0
	}
	return lo + (hi-lo)/2
}

// near reports whether magnitudes from 2^lo to 2^hi fit one narrow table.
func near(lo, hi int64) bool { return hi-2*reach < lo }

// centre brings a measured table's data within reach, or makes the table wide.
func (t *Table) centre() {
	lo, hi := int64(t.lo)+t.exp, int64(t.hi)+t.exp
	if !near(lo, hi) {
		t.exps = make([]int64, len(t.data))
		for i, x := range t.data {
			t.set(i, scaled(x, t.exp))
		}
		t.exp = 0
		return
	}
	exp := sharedExp(lo, hi)
	for shift := t.exp - exp; shift != 0; {
		part := max(-1000, min(shift, 1000))
		kernel.Scale(t.data, t.data, pow2(part))
		shift -= part
	}
	t.exp, t.lo, t.hi = exp, int32(lo-exp), int32(hi-exp)
}

// narrow normalises the entries of a wide table, and makes it narrow if they are close enough together.
// It reports whether their exponents are within GreatestExp.
func (t *Table) narrow() bool {
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	t.exp, t.infinite = 0, false
	for i, x := range t.data {
		n := scaled(x, t.exps[i])
		t.set(i, n)
		switch {
		case !finite(x):
			t.infinite = true
		case x != 0:
			lo, hi = min(lo, n.Exp-1), max(hi, n.Exp)
		}
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	if near(lo, hi) {
		t.exp = sharedExp(lo, hi)
		for i, x := range t.data {
			if x != 0 && finite(x) {
				t.data[i] = x * pow2(t.exps[i]-t.exp)
			}
		}
		t.exps, t.lo, t.hi = nil, int32(lo-t.exp), int32(hi-t.exp)
	}
	return -GreatestExp <= lo && hi <= GreatestExp
}
