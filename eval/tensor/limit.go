package tensor

// This file says what becomes of a number at the ends of the range.
//
// One that is too large has overflowed, which is an error. One that is too small is faint: it keeps its sign, and
// its exponent is only a bound on the true one. Sums and products carry that bound along. A result that would need
// the true value, such as the ratio of two faint numbers, counts as an overflow.

// GreatestExp bounds the exponents of Numbers that are in range.
const GreatestExp = 1 << 61

// outermostExp bounds all exponents, so that adding two of them cannot overflow.
const outermostExp = GreatestExp + GreatestExp/2

// Overflow is a result that is too large for the range, or that cannot be known within it.
var Overflow = Number{0.5, outermostExp}

// InRange reports whether n neither overflows nor is faint.
func (n Number) InRange() bool { return uint64(n.Exp+GreatestExp) <= 2*GreatestExp }

// Overflows reports whether n is too large for the range, or is Overflow.
func (n Number) Overflows() bool { return n.Exp > GreatestExp }

// IsFaint reports whether n is too near 0 for the range, although it is not 0.
func (n Number) IsFaint() bool { return n.Exp < -GreatestExp }

// shown returns n, or the least magnitude in the range if n is faint.
func (n Number) shown() Number {
	if n.IsFaint() {
		return Number{signOf(n) / 2, -GreatestExp}
	}
	return n
}

func signOf(n Number) float64 {
	if n.Frac < 0 {
		return -1
	}
	return 1
}

// clamped returns n with its exponent within outermostExp.
func (n Number) clamped() Number {
	n.Exp = max(-outermostExp, min(n.Exp, outermostExp))
	return n
}

// asBound returns a result that was worked out from a faint number, and so is of use only if it is faint too.
func (n Number) asBound() Number {
	if n.IsFaint() || !finite(n.Frac) {
		return n.clamped()
	}
	return Overflow
}

// Unordered reports whether only the true values of two faint numbers could tell which is the greater.
func Unordered(n, m Number) bool { return n.IsFaint() && m.IsFaint() && signOf(n) == signOf(m) }

// addOutside is Add for numbers that are not 0, of which n has the greater exponent, and one is not in range.
func addOutside(n, m Number) Number {
	const digits = 64
	switch {
	case n.Overflows():
		return Overflow
	case !n.IsFaint() && n.Exp-m.Exp < digits:
		return Overflow
	case !n.IsFaint():
		return n
	case signOf(n) != signOf(m):
		return Number{}
	}
	return addAligned(n, m).asBound()
}

// productOutside returns the product of n and m, one of which is not in range, given what it would be if both were.
func productOutside(product, n, m Number) Number {
	if n.Overflows() || m.Overflows() {
		return Overflow
	}
	return product.asBound()
}

// HasFaint reports whether some entry is faint.
func (t *Table) HasFaint() bool {
	if t.extreme {
		for _, exp := range t.exps {
			if exp < -GreatestExp {
				return true
			}
		}
	}
	return false
}

// HasUnorderedRow reports whether some row that is not negative has several faint entries, and none in range.
// Nothing can be chosen from such a row.
func (t *Table) HasUnorderedRow(columns int) bool {
	for start := 0; t.extreme && start < t.Len(); start += columns {
		if t.greatestExp(start, columns) < -GreatestExp && t.hasSeveral(start, columns) {
			return true
		}
	}
	return false
}
