package tensor

// This file has the elementary and special functions of a Number. Each is NaN where it has no value.

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

var nan = Number{Frac: math.NaN()}

// IsNaN reports whether n has no value.
func (n Number) IsNaN() bool { return math.IsNaN(n.Frac) }

// IsWhole reports whether n is a whole number that a float64 counts exactly.
func (n Number) IsWhole() bool {
	x := n.Float()
	return n.IsZero() || x != 0 && x == math.Trunc(x) && math.Abs(x) <= 1<<53
}

// isTiny reports whether n is so near 0 that a smooth function is its tangent there.
func (n Number) isTiny() bool { return n.Exp < -1000 && !n.IsZero() }

// isHuge reports whether n is finite, but too large for a float64.
func (n Number) isHuge() bool { return n.Exp > 1000 }

// Floor returns the greatest whole number that is not above n.
func (n Number) Floor() Number {
	switch {
	case n.isHuge():
		return n
	case n.isTiny():
		return NumberOf(math.Floor(n.Frac))
	}
	return NumberOf(math.Floor(n.Float()))
}

// Sqrt returns the square root.
func (n Number) Sqrt() Number {
	if n.IsFaint() && n.Frac > 0 {
		return Overflow
	}
	odd := n.Exp & 1
	return scaled(math.Sqrt(n.Frac*pow2(odd)), (n.Exp-odd)/2)
}

// ln 2 is ln2High + ln2Low, to 107 bits.
const (
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High
)

// Exponential returns e^n. Past the range, it overflows or is faint.
func (n Number) Exponential() Number {
	x := n.Float()
	if math.Abs(x) < 700 || !finite(n.Frac) {
		return NumberOf(math.Exp(x))
	}
	if math.Abs(x) > GreatestExp {
		return Number{0.5, int64(math.Copysign(GreatestExp/math.Ln2, x))}
	}
	twos := math.RoundToEven(x * (1 / math.Ln2))
	return scaled(math.Exp(math.FMA(-twos, ln2Low, math.FMA(-twos, ln2High, x))), int64(twos))
}

// Pow returns n^m.
func (n Number) Pow(m Number) Number {
	x, y := n.Float(), m.Float()
	switch {
	case n.IsZero() && m.Frac < 0, n.Frac < 0 && m.Floor() != m:
		return nan
	case y == 2: // the usual power, and math.Pow is slow
		return n.Mul(n)
	case n.IsZero() && !m.IsZero():
		return n
	case n.IsZero() || m.IsZero() || !finite(n.Frac) || !finite(m.Frac):
		return NumberOf(math.Pow(x, y))
	case n.IsFaint() && y < 1:
		return Overflow
	case n.IsFaint(): // a higher power is smaller still
		return Number{math.Abs(n.Frac) * math.Pow(signOf(n), y), n.Exp}
	}
	if z := math.Pow(x, y); n.fits() && 0x1p-1022 <= math.Abs(z) && finite(z) {
		return NumberOf(z)
	}
	if math.Abs(y*n.Abs().Log()) > GreatestExp/2 || math.Abs(y) > 1<<53 {
		return m.Mul(NumberOf(n.Abs().Log())).Exponential().Mul(NumberOf(math.Pow(math.Copysign(1, x), y)))
	}
	// Squaring keeps a power of two exact, and loses fewer digits than a logarithm would.
	whole, rest := math.Modf(math.Abs(y))
	power := NumberOf(rest * n.Abs().Log()).Exponential()
	for k := uint64(whole); k > 0; k >>= 1 {
		if k&1 == 1 {
			power = power.Mul(n)
		}
		if k > 1 {
			n = n.Mul(n)
		}
	}
	if y < 0 {
		return NumberOf(1).Div(power)
	}
	return power
}

// Mod returns the remainder of n over m, with the sign of m.
func (n Number) Mod(m Number) Number {
	x, y := n.Float(), m.Float()
	if m.IsZero() || !n.fits() || !m.fits() {
		return nan
	}
	var rest float64
	if i, j := int32(x), int32(y); float64(i) == x && float64(j) == y {
		rest = float64(i % j) // math.Mod is ten times slower
	} else {
		rest = math.Mod(x, y)
	}
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return NumberOf(rest)
}

// Sin returns the sine.
func (n Number) Sin() Number {
	if n.isTiny() {
		return n
	}
	return NumberOf(math.Sin(n.Float()))
}

// Tanh returns the hyperbolic tangent.
func (n Number) Tanh() Number {
	if n.isTiny() {
		return n
	}
	return NumberOf(math.Tanh(n.Float()))
}

// isPole reports whether the gamma function has a pole at n.
func (n Number) isPole() bool { return n.Frac <= 0 && n.Floor() == n }

// LogGamma returns the logarithm of the magnitude of the gamma function.
func (n Number) LogGamma() Number {
	switch {
	case n.isPole():
		return nan
	case n.IsFaint():
		return Overflow
	case n.isTiny():
		return NumberOf(-n.Abs().Log())
	case n.isHuge():
		return n.Mul(NumberOf(n.Log() - 1))
	}
	value, _ := math.Lgamma(n.Float())
	return NumberOf(value)
}

// Digamma returns the derivative of LogGamma.
func (n Number) Digamma() Number {
	switch {
	case n.isPole():
		return nan
	case n.isTiny():
		return NumberOf(-1).Div(n)
	case n.isHuge():
		return NumberOf(n.Log())
	}
	return NumberOf(digamma(n.Float()))
}

// digamma steps up to where the library's asymptotic series is good to the last digits.
func digamma(x float64) float64 {
	if x < 0 {
		return digamma(1-x) - math.Pi/math.Tan(math.Pi*math.Mod(x, 1))
	}
	steps := 0.0
	for ; x < 30; x++ {
		steps += 1 / x
	}
	return mathext.Digamma(x) - steps
}

// Trigamma returns the derivative of Digamma.
func (n Number) Trigamma() Number {
	switch x := n.Float(); {
	case n.isPole() || n.IsNaN():
		return nan
	case n.Exp < -400:
		return NumberOf(1).Div(n.Mul(n))
	case x > 1e17:
		return NumberOf(1).Div(n)
	case x < 0:
		sine := math.Sin(math.Pi * math.Mod(x, 1))
		return NumberOf(math.Pi*math.Pi/(sine*sine) - mathext.Zeta(2, 1-x))
	default:
		return NumberOf(mathext.Zeta(2, x))
	}
}
