package typecheck

// This file is interval arithmetic, which tells that a number such as 1 - 1/t is never negative.

import (
	"math"
	"slices"

	"sdc/typecheck/typed"
)

// bounds are the least and greatest that a number may be.
type bounds struct{ low, high float64 }

func anyNumber() bounds { return bounds{math.Inf(-1), math.Inf(1)} }

// spanning returns the bounds of some values.
func spanning(values ...float64) bounds {
	b := bounds{slices.Min(values), slices.Max(values)}
	if math.IsNaN(b.low) {
		return anyNumber()
	}
	return b
}

func (a bounds) or(b bounds) bounds { return spanning(a.low, a.high, b.low, b.high) }

// after returns the bounds of a unary operation.
func (a bounds) after(op typed.NumOp) bounds {
	switch op {
	case typed.Neg:
		return bounds{-a.high, -a.low}
	case typed.Not:
		return bounds{0, 1}
	case typed.Abs:
		return bounds{max(a.low, -a.high, 0), max(-a.low, a.high)}
	case typed.Floor:
		return bounds{math.Floor(a.low), math.Floor(a.high)}
	case typed.Sqrt:
		return spanning(math.Sqrt(max(a.low, 0)), math.Sqrt(a.high))
	case typed.Log:
		return spanning(math.Log(max(a.low, 0)), math.Log(a.high))
	case typed.Exp:
		return bounds{min(math.Exp(a.low), math.MaxFloat64), math.Exp(a.high)}
	case typed.Whole:
		return a
	}
	return anyNumber()
}

// with returns the bounds of a binary operation.
func (a bounds) with(op typed.NumOp, b bounds) bounds {
	corners := func(f func(x, y float64) float64) bounds {
		return spanning(f(a.low, b.low), f(a.low, b.high), f(a.high, b.low), f(a.high, b.high))
	}
	result := anyNumber()
	switch op {
	case typed.Add:
		result = spanning(a.low+b.low, a.high+b.high)
	case typed.Sub:
		return spanning(a.low-b.high, a.high-b.low)
	case typed.Mul:
		result = corners(func(x, y float64) float64 { return x * y })
	case typed.Div:
		if b.low > 0 || b.high < 0 {
			result = corners(func(x, y float64) float64 { return x / y })
		}
	case typed.Pow:
		if a.low >= 0 {
			result = corners(math.Pow)
		} else if b.low == b.high && math.Mod(b.low, 2) == 0 {
			result.low = 0
		}
	case typed.Mod:
		return spanning(0, b.low, b.high)
	case typed.Min:
		return corners(math.Min)
	case typed.Max:
		return corners(math.Max)
	default:
		return bounds{0, 1}
	}
	if a.low >= 0 && b.low >= 0 {
		result.low = max(result.low, 0)
	}
	return result
}
