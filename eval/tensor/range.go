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
	if !t.infinite || len(t.data) >= 16 && finite(kernel.Total(t.data)) {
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

// staysNarrow is near, for magnitudes that may be faint.
func staysNarrow(lo, hi int64) bool { return near(lo, hi) && lo >= -GreatestExp }

// widen gives a narrow table an exponent for each entry, in some memory. They are yet to be normalised.
func (t *Table) widen(exps []int64) {
	for i := range exps {
		exps[i] = t.exp
	}
	t.exps, t.exp = exps, 0
}

// centre brings a measured table's data within reach. It reports false if the table must be wide instead.
func (t *Table) centre() bool {
	lo, hi := int64(t.lo)+t.exp, int64(t.hi)+t.exp
	if !staysNarrow(lo, hi) {
		return false
	}
	exp := sharedExp(lo, hi)
	for shift := t.exp - exp; shift != 0; {
		part := max(-1000, min(shift, 1000))
		kernel.Scale(t.data, t.data, pow2(part))
		shift -= part
	}
	t.exp, t.lo, t.hi = exp, int32(lo-exp), int32(hi-exp)
	return true
}

// narrow normalises the entries of a wide table, and makes it narrow if they are close enough together.
// It reports false if one of them overflows.
func (t *Table) narrow() bool {
	lo, hi := t.normaliseEntries()
	if lo < -outermostExp {
		for i, exp := range t.exps {
			t.exps[i] = max(exp, -outermostExp)
		}
	}
	t.exp, t.extreme = 0, isExtreme(lo) || isExtreme(hi)
	if staysNarrow(lo, hi) {
		t.exp = sharedExp(lo, hi)
		kernel.Window{Origin: t.exp, Least: -reach, Greatest: reach}.Flatten(t.data, t.data, t.exps, 1)
		t.exps, t.extreme, t.lo, t.hi = nil, false, int32(lo-t.exp), int32(hi-t.exp)
	}
	return hi <= GreatestExp
}

// normaliseEntries makes each entry of a wide table as a Number is. Those that are finite and not 0 lie between
// 2^lo and 2^hi in magnitude.
func (t *Table) normaliseEntries() (lo, hi int64) {
	if t.infinite = !kernel.Normalise(t.data, t.exps); !t.infinite {
		lo, hi = kernel.ExpRange(t.data, t.exps, math.MaxInt64)
	} else {
		lo, hi = math.MaxInt64, math.MinInt64
		for i, x := range t.data {
			if x != 0 && finite(x) {
				lo, hi = min(lo, t.exps[i]), max(hi, t.exps[i])
			}
		}
	}
	if lo > hi {
		return 0, 0
	}
	return lo - 1, hi
}
