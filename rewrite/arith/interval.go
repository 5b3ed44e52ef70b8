package arith

// Interval arithmetic. Each result is widened by far more than the operation can have rounded.

import (
	"math"
	"slices"

	"sdc/eval/tensor"
)

// An Interval holds a real number. The zero value says that nothing is known about it.
type Interval struct {
	Known bool
	// Near is the number as floating point works it out.
	Low, Near, High tensor.Number
}

const (
	arithmeticError = 0x1p-51
	functionError   = 0x1p-46
	specialError    = 0x1p-36
)

// around returns the interval of near that spans some ends, each off by at most a share of its size plus floor.
func around(near tensor.Number, share, floor float64, ends ...tensor.Number) Interval {
	if slices.ContainsFunc(ends, func(x tensor.Number) bool { return x.IsNaN() || x.IsInf() || !x.InRange() }) {
		return Interval{}
	}
	margin := func(x tensor.Number) tensor.Number {
		return x.Abs().Add(tensor.NumberOf(floor)).Mul(tensor.NumberOf(share))
	}
	low, high := slices.MinFunc(ends, tensor.Number.Cmp), slices.MaxFunc(ends, tensor.Number.Cmp)
	return Interval{true, low.Sub(margin(low)), near, high.Add(margin(high))}
}

// Interval returns an interval that holds r.
func (r Ratio) Interval() Interval {
	x := r.Nearest()
	return around(x, arithmeticError, 0, x)
}

// Sign returns the sign of every number in a, or 0 if they have no one sign.
func (a Interval) Sign() int {
	switch {
	case a.Known && a.Low.Frac > 0:
		return 1
	case a.Known && a.High.Frac < 0:
		return -1
	}
	return 0
}

// Negated holds -a.
func (a Interval) Negated() Interval {
	return Interval{a.Known, a.High.Neg(), a.Near.Neg(), a.Low.Neg()}
}

// Plus holds a + b.
func (a Interval) Plus(b Interval) Interval {
	if !a.Known || !b.Known {
		return Interval{}
	}
	return around(a.Near.Add(b.Near), arithmeticError, 0, a.Low.Add(b.Low), a.High.Add(b.High))
}

// Times holds a * b.
func (a Interval) Times(b Interval) Interval {
	if !a.Known || !b.Known {
		return Interval{}
	}
	return around(a.Near.Mul(b.Near), arithmeticError, 0, a.Low.Mul(b.Low), a.Low.Mul(b.High), a.High.Mul(b.Low), a.High.Mul(b.High))
}

// rising applies an increasing function.
func (a Interval) rising(f func(tensor.Number) tensor.Number, share, floor float64) Interval {
	if !a.Known {
		return Interval{}
	}
	return around(f(a.Near), share, floor, f(a.Low), f(a.High))
}

// sloping applies a function that is nowhere in a steeper than slope.
func (a Interval) sloping(f func(tensor.Number) tensor.Number, slope tensor.Number) Interval {
	if !a.Known {
		return Interval{}
	}
	near, reach := f(a.Near), a.High.Sub(a.Low).Mul(slope)
	return around(near, specialError, 1, near.Sub(reach), near.Add(reach))
}

// Log holds the natural logarithm of a, if a is surely positive.
func (a Interval) Log() Interval {
	if a.Sign() <= 0 {
		return Interval{}
	}
	return a.rising(func(x tensor.Number) tensor.Number { return tensor.NumberOf(x.Log()) }, functionError, 1)
}

// Exp holds e to the power a.
func (a Interval) Exp() Interval {
	if !a.Known {
		return Interval{}
	}
	// The error of exp grows with its argument.
	return around(a.Near, functionError, 0, a.Low, a.High).rising(tensor.Number.Exponential, functionError, 0)
}

// Raised holds a to the power q, if a is surely positive or q is 1.
func (a Interval) Raised(q Ratio) Interval {
	if q.IsOne() {
		return a
	}
	result := a.Log().Times(q.Interval()).Exp()
	if result.Known {
		result.Near = a.Near.Pow(q.Nearest())
	}
	return result
}

// Pi holds π.
var Pi = around(tensor.NumberOf(math.Pi), arithmeticError, 0, tensor.NumberOf(math.Pi))

// Sin holds the sine of a.
func (a Interval) Sin() Interval { return a.sloping(tensor.Number.Sin, tensor.NumberOf(1)) }

// Tanh holds the hyperbolic tangent of a.
func (a Interval) Tanh() Interval { return a.rising(tensor.Number.Tanh, functionError, 0) }

// Digamma holds the digamma function of a, which must be positive.
func (a Interval) Digamma() Interval { return a.rising(tensor.Number.Digamma, specialError, 1) }

// LogGamma holds the logarithm of the gamma function of a, which must be positive.
func (a Interval) LogGamma() Interval {
	return a.sloping(tensor.Number.LogGamma, a.Low.Digamma().Abs().Add(a.High.Digamma().Abs()))
}
