package rewrite

// Interval arithmetic, which settles the sign of an irrational constant. Each result is widened by far more
// than the operation can have rounded.

import (
	"math"
	"slices"

	"sdc/eval/tensor"
)

// An interval holds a real number. The zero value says that nothing is known about it.
type interval struct {
	known bool
	// near is the number as floating point works it out.
	low, near, high tensor.Number
}

const (
	arithmeticError = 0x1p-51
	functionError   = 0x1p-46
	specialError    = 0x1p-36
)

// around returns the interval of near that spans some ends, each off by at most a share of its size plus floor.
func around(near tensor.Number, share, floor float64, ends ...tensor.Number) interval {
	if slices.ContainsFunc(ends, func(x tensor.Number) bool { return x.IsNaN() || x.IsInf() || !x.InRange() }) {
		return interval{}
	}
	margin := func(x tensor.Number) tensor.Number {
		return x.Abs().Add(tensor.NumberOf(floor)).Mul(tensor.NumberOf(share))
	}
	low, high := slices.MinFunc(ends, tensor.Number.Cmp), slices.MaxFunc(ends, tensor.Number.Cmp)
	return interval{true, low.Sub(margin(low)), near, high.Add(margin(high))}
}

func (r ratio) interval() interval {
	x := r.nearest()
	return around(x, arithmeticError, 0, x)
}

// sign returns the sign of every number in a, or 0 if they have no one sign.
func (a interval) sign() int {
	switch {
	case a.known && a.low.Frac > 0:
		return 1
	case a.known && a.high.Frac < 0:
		return -1
	}
	return 0
}

func (a interval) negated() interval {
	return interval{a.known, a.high.Neg(), a.near.Neg(), a.low.Neg()}
}

func (a interval) plus(b interval) interval {
	if !a.known || !b.known {
		return interval{}
	}
	return around(a.near.Add(b.near), arithmeticError, 0, a.low.Add(b.low), a.high.Add(b.high))
}

func (a interval) times(b interval) interval {
	if !a.known || !b.known {
		return interval{}
	}
	return around(a.near.Mul(b.near), arithmeticError, 0, a.low.Mul(b.low), a.low.Mul(b.high), a.high.Mul(b.low), a.high.Mul(b.high))
}

// rising applies an increasing function.
func (a interval) rising(f func(tensor.Number) tensor.Number, share, floor float64) interval {
	if !a.known {
		return interval{}
	}
	return around(f(a.near), share, floor, f(a.low), f(a.high))
}

// sloping applies a function that is nowhere in a steeper than slope.
func (a interval) sloping(f func(tensor.Number) tensor.Number, slope tensor.Number) interval {
	if !a.known {
		return interval{}
	}
	near, reach := f(a.near), a.high.Sub(a.low).Mul(slope)
	return around(near, specialError, 1, near.Sub(reach), near.Add(reach))
}

func (a interval) log() interval {
	if a.sign() <= 0 {
		return interval{}
	}
	return a.rising(func(x tensor.Number) tensor.Number { return tensor.NumberOf(x.Log()) }, functionError, 1)
}

func (a interval) exp() interval {
	if !a.known {
		return interval{}
	}
	// The error of exp grows with its argument.
	return around(a.near, functionError, 0, a.low, a.high).rising(tensor.Number.Exponential, functionError, 0)
}

func (a interval) raised(q ratio) interval {
	if q.isOne() {
		return a
	}
	result := a.log().times(q.interval()).exp()
	if result.known {
		result.near = a.near.Pow(q.nearest())
	}
	return result
}

var pi = around(tensor.NumberOf(math.Pi), arithmeticError, 0, tensor.NumberOf(math.Pi))

func (a interval) sin() interval { return a.sloping(tensor.Number.Sin, tensor.NumberOf(1)) }

func (a interval) tanh() interval { return a.rising(tensor.Number.Tanh, functionError, 0) }

func (a interval) digamma() interval { return a.rising(tensor.Number.Digamma, specialError, 1) }

func (a interval) logGamma() interval {
	return a.sloping(tensor.Number.LogGamma, a.low.Digamma().Abs().Add(a.high.Digamma().Abs()))
}
