package tensor

// This file has Number, a float64 whose exponent does not run out.

import (
	"cmp"
	"math"
)

// A Number is Frac * 2^Exp. It may be negative or infinite. Those that this package returns have
// 0.5 <= |Frac| < 1, or else Exp 0, so equal ones are ==.
type Number struct {
	Frac float64
	Exp  int64
}

// NumberOf returns x as a Number.
func NumberOf(x float64) Number { return scaled(x, 0) }

// scaled returns x * 2^exp.
func scaled(x float64, exp int64) Number {
	if n, ok := scaledUsual(x, exp); ok {
		return n
	}
	return scaledUnusual(x, exp)
}

// scaledUsual is scaled, unless x is 0, subnormal or not finite. It is small enough to be inlined.
func scaledUsual(x float64, exp int64) (n Number, ok bool) {
	const field = 0x7ff << 52
	bits := math.Float64bits(x)
	e := bits << 1 >> 53
	return Number{math.Float64frombits(bits&^field | 1022<<52), exp + int64(e) - 1022}, e-1 < 0x7fe
}

func scaledUnusual(x float64, exp int64) Number {
	switch {
	case x == 0:
		return Number{}
	case math.IsInf(x, 0) || math.IsNaN(x):
		return Number{Frac: x}
	}
	frac, e := math.Frexp(x)
	return Number{frac, exp + int64(e)}
}

// pow2 returns 2^exp, for an exponent from -1022 to 1023.
func pow2(exp int64) float64 { return math.Float64frombits(uint64(exp+1023) << 52) }

// Float returns the nearest float64, which is 0 or infinite if n is out of its range.
func (n Number) Float() float64 {
	if -1022 <= n.Exp && n.Exp <= 1023 {
		return n.Frac * pow2(n.Exp)
	}
	return math.Ldexp(n.Frac, int(max(-4000, min(n.Exp, 4000))))
}

// fits reports whether Float is exact.
func (n Number) fits() bool { return NumberOf(n.Float()) == scaled(n.Frac, n.Exp) }

// Log returns the natural logarithm. That of a faint number is that of the least in the range.
func (n Number) Log() float64 {
	n = scaled(n.Frac, n.Exp).shown()
	if -1000 < n.Exp && n.Exp < 1000 {
		return math.Log(n.Float())
	}
	return math.Log(n.Frac) + float64(n.Exp)*math.Ln2
}

// Add returns n + m. Opposite infinities give a Frac that is NaN.
func (n Number) Add(m Number) Number {
	n, m = scaled(n.Frac, n.Exp), scaled(m.Frac, m.Exp)
	switch {
	case n.Frac == 0:
		return m
	case m.Frac == 0:
		return n
	case n.Exp < m.Exp:
		n, m = m, n
	}
	if (n.Overflows() || m.IsFaint()) && finite(n.Frac) && finite(m.Frac) {
		return addOutside(n, m)
	}
	return addAligned(n, m)
}

// addAligned returns n + m, where n has the greater exponent.
func addAligned(n, m Number) Number {
	return scaled(n.Frac+m.Frac*pow2(max(m.Exp-n.Exp, -1000)), n.Exp)
}

// Sub returns n - m.
func (n Number) Sub(m Number) Number { return n.Add(m.Neg()) }

// Mul returns n * m, where 0 times anything is 0.
func (n Number) Mul(m Number) Number {
	if n.Frac == 0 || m.Frac == 0 {
		return Number{}
	}
	n, m = scaled(n.Frac, n.Exp), scaled(m.Frac, m.Exp)
	product := scaled(n.Frac*m.Frac, n.Exp+m.Exp)
	if !n.InRange() || !m.InRange() {
		return productOutside(product, n, m)
	}
	return product.clamped()
}

// Div returns n / m.
func (n Number) Div(m Number) Number {
	n, m = scaled(n.Frac, n.Exp), scaled(m.Frac, m.Exp)
	quotient := scaled(n.Frac/m.Frac, n.Exp-m.Exp)
	switch {
	case !m.InRange():
		return Overflow
	case !n.InRange() && quotient.Frac != 0:
		return productOutside(quotient, n, m)
	}
	return quotient.clamped()
}

// Neg returns -n.
func (n Number) Neg() Number { return scaled(-n.Frac, n.Exp) }

// Abs returns |n|.
func (n Number) Abs() Number { return scaled(math.Abs(n.Frac), n.Exp) }

// Cmp returns -1, 0 or 1 as n is less than, equal to or greater than m.
func (n Number) Cmp(m Number) int {
	n, m = scaled(n.Frac, n.Exp), scaled(m.Frac, m.Exp)
	switch {
	case !finite(n.Frac) || !finite(m.Frac) || n.Frac*m.Frac <= 0 || n.Exp == m.Exp:
		return cmp.Compare(n.Frac, m.Frac)
	case n.Frac < 0:
		return cmp.Compare(m.Exp, n.Exp)
	}
	return cmp.Compare(n.Exp, m.Exp)
}

// IsZero reports whether n is exactly 0.
func (n Number) IsZero() bool { return n.Frac == 0 }

// IsInf reports whether n is infinite, of either sign.
func (n Number) IsInf() bool { return math.IsInf(n.Frac, 0) }
