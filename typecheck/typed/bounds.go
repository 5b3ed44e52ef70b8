package typed

// This file is interval arithmetic, which tells that a number such as 1 - 1/t is never negative.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// Bounds are the least and the greatest that a number may be.
type Bounds struct{ Low, High float64 }

// Unbounded returns the bounds of a number of which nothing is known.
func Unbounded() Bounds { return Bounds{math.Inf(-1), math.Inf(1)} }

// Spanning returns the bounds of some values.
func Spanning(values ...float64) Bounds {
	b := Bounds{slices.Min(values), slices.Max(values)}
	if math.IsNaN(b.Low) {
		return Unbounded()
	}
	return b
}

// Around returns the bounds of one number. Outside the range of float64 they keep its sign, and that it is finite.
func Around(n tensor.Number) Bounds {
	switch x := n.Float(); {
	case x == 0 && !n.IsZero():
		return Spanning(0, math.Copysign(math.SmallestNonzeroFloat64, n.Frac))
	case math.IsInf(x, 0) && !n.IsInf():
		return Spanning(x, math.Copysign(math.MaxFloat64, x))
	default:
		return Bounds{x, x}
	}
}

// Or returns the bounds of a number that is within a or within b.
func (a Bounds) Or(b Bounds) Bounds { return Spanning(a.Low, a.High, b.Low, b.High) }

// After returns the bounds of a function of one number.
func (a Bounds) After(fn ir.Fn) Bounds {
	switch fn {
	case ir.Neg:
		return Bounds{-a.High, -a.Low}
	case ir.Not, ir.Support:
		return Bounds{0, 1}
	case ir.Abs:
		return Bounds{max(a.Low, -a.High, 0), max(-a.Low, a.High)}
	case ir.Floor:
		return Bounds{math.Floor(a.Low), math.Floor(a.High)}
	case ir.Sqrt:
		return Spanning(math.Sqrt(max(a.Low, 0)), math.Sqrt(a.High))
	case ir.Log:
		return Spanning(math.Log(max(a.Low, 0)), math.Log(a.High))
	case ir.Exp:
		return Bounds{min(math.Exp(a.Low), math.MaxFloat64), max(math.Exp(a.High), math.SmallestNonzeroFloat64)}
	case ir.Sin, ir.Cos:
		return Bounds{-1, 1}
	case ir.Tanh:
		return Bounds{math.Tanh(a.Low), math.Tanh(a.High)}
	case ir.Whole:
		return a
	default:
		return Unbounded()
	}
}

// With returns the bounds of a function of two numbers.
func (a Bounds) With(fn ir.Fn, b Bounds) Bounds {
	corners := func() Bounds {
		at := func(x, y float64) Bounds { return Around(fn.Apply(tensor.NumberOf(x), tensor.NumberOf(y))) }
		return at(a.Low, b.Low).Or(at(a.Low, b.High)).Or(at(a.High, b.Low)).Or(at(a.High, b.High))
	}
	result := Unbounded()
	switch fn {
	case ir.Add:
		result = Spanning(a.Low+b.Low, a.High+b.High)
	case ir.Sub:
		return Spanning(a.Low-b.High, a.High-b.Low)
	case ir.Mul:
		result = corners()
	case ir.Div:
		if b.Low > 0 || b.High < 0 {
			result = corners()
		}
	case ir.Pow:
		if a.Low >= 0 {
			result = corners()
			result.Low = max(result.Low, 0)
		} else if b.Low == b.High && math.Mod(b.Low, 2) == 0 {
			result.Low = 0
		}
	case ir.Mod:
		return Spanning(0, b.Low, b.High)
	case ir.Min, ir.Max:
		return corners()
	default:
		return Bounds{0, 1}
	}
	if a.Low >= 0 && b.Low >= 0 {
		result.Low = max(result.Low, 0)
	}
	return result
}
