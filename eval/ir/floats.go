package ir

// This file has the functions of single entries on float64s, for the usual case that those have the range.

import (
	"math"
	"slices"

	"sdc/eval/tensor"
)

// Float is Apply for numbers that are plain (see tensor.IsPlain). It gives NaN wherever Apply must be asked instead.
func (f Fn) Float(x, y float64) float64 {
	if f == Exp && (math.Abs(x) < 700 || math.IsInf(x, -1)) {
		return math.Exp(x)
	}
	if sum := x + y; sum-sum != 0 { // one is infinite or NaN
		return math.NaN()
	}
	switch f {
	case Neg:
		return 0 - x
	case Not:
		return bit(x == 0)
	case Abs:
		return math.Abs(x)
	case Floor:
		return math.Floor(x)
	case Sqrt:
		return math.Sqrt(x)
	case Log, FiniteLog:
		if x == 0 && f == FiniteLog {
			return 0
		}
		return math.Log(x)
	case Support:
		return bit(x != 0)
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x*y + 0 // which turns -0 into 0
	case Div:
		if y == 0 {
			return math.NaN()
		}
		return x/y + 0
	case Min:
		return min(x, y)
	case Max:
		return max(x, y)
	case Equal:
		return bit(x == y)
	case NotEqual:
		return bit(x != y)
	case Less:
		return bit(x < y)
	case LessEqual:
		return bit(x <= y)
	case Recip:
		if x == 0 {
			return 0
		}
		return 1 / x
	case Mod:
		if i, j := int32(x), int32(y); float64(i) == x && float64(j) == y && i >= 0 && j > 0 {
			return float64(i % j)
		}
		return f.rarerFloat(x, y)
	default:
		return f.rarerFloat(x, y)
	}
}

// rarerFloat is Float for the functions that have a short way only for some finite numbers, or none.
func (f Fn) rarerFloat(x, y float64) float64 {
	switch n := int32(y); {
	case f == Pow && float64(n) == y && 0 <= n && n <= 64:
		if z := wholePower(x, n); x == 0 || z != 0 && tensor.IsPlain(z) {
			return z + 0
		}
	case f == Shift && math.Abs(x) < 1<<(tensor.HarmlessScore-1):
		return 0
	case f == Whole && float64(int32(x)) == x:
		return x
	}
	return f.Apply(tensor.NumberOf(x), tensor.NumberOf(y)).Plain()
}

// Floats sets each entry of z to Float of those of x and y, and reports whether none is NaN.
func (f Fn) Floats(z, x, y []float64) bool {
	x, y = x[:len(z)], y[:len(z)]
	allPositive := func() bool {
		return !slices.ContainsFunc(x, func(x float64) bool { return !(x > 0 && x <= math.MaxFloat64) })
	}
	switch { // the commonest take no call of Float
	case f == Add:
		return each(z, func(i int) float64 { return finiteOrNaN(x[i] + y[i]) })
	case f == Sub:
		return each(z, func(i int) float64 { return finiteOrNaN(x[i] - y[i]) })
	case f == Mul:
		return each(z, func(i int) float64 { return finiteOrNaN(x[i] * y[i]) })
	case f == Div:
		return each(z, func(i int) float64 { return finiteOrNaN(x[i] / y[i]) })
	case f == Equal:
		return each(z, func(i int) float64 { return bit(x[i] == y[i]) + 0*finiteOrNaN(x[i]+y[i]) })
	case f == Recip && allPositive():
		return each(z, func(i int) float64 { return 1 / x[i] })
	case (f == Log || f == FiniteLog) && allPositive():
		return each(z, func(i int) float64 { return math.Log(x[i]) })
	case f == Position && each(z, func(i int) float64 { return positionOrNaN(x[i], y[i]) }):
		return true
	}
	return each(z, func(i int) float64 { return f.Float(x[i], y[i]) })
}

func each(z []float64, entry func(i int) float64) bool {
	for i := range z {
		x := entry(i)
		if z[i] = x; x != x {
			return false
		}
	}
	return true
}

func finiteOrNaN(x float64) float64 { return x + (x - x) }

func positionOrNaN(x, count float64) float64 {
	if x >= 0 && x < count && x == float64(int32(x)) {
		return x
	}
	return math.NaN()
}

func wholePower(x float64, n int32) float64 {
	power := 1.0
	for ; n > 0; n, x = n>>1, x*x {
		if n&1 == 1 {
			power *= x
		}
	}
	return power
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
