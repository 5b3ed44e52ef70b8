package ir

// This file defines the functions of single entries.

import (
	"math"

	"sdc/eval/tensor"
)

// An Fn is a function of one entry, or of two.
type Fn uint8

// The functions of one entry, and then those of two. A comparison gives 1 or 0.
const (
	Neg Fn = iota
	Not
	Abs
	Floor
	Sqrt
	Log
	FiniteLog // as Log, but 0 at 0
	Exp
	Recip   // 1/x, but 0 at 0
	Support // 1 unless x is 0
	Sin
	Cos
	Tanh
	LogGamma
	Digamma
	Trigamma
	Shift // what ExpRows takes from a row whose greatest score is x
	Whole // x, if that is a whole number

	Add
	Sub
	Mul
	Div
	Mod // with the sign of the divisor
	Pow
	Min
	Max
	Equal
	NotEqual
	Less
	LessEqual
	Position // x, if that is a whole number from 0 to y − 1
)

var fnNames = [...]string{
	"neg", "not", "abs", "floor", "sqrt", "log", "finitelog", "exp", "recip", "support",
	"sin", "cos", "tanh", "lgamma", "digamma", "trigamma", "shift", "whole",
	"+", "-", "*", "/", "%", "^", "min", "max", "==", "!=", "<", "<=", "position",
}

func (f Fn) String() string { return fnNames[f] }

var noValue = tensor.Number{Frac: math.NaN()}

// Apply returns f of x, or of x and y. It is NaN where f has no value.
func (f Fn) Apply(x, y tensor.Number) tensor.Number {
	if Min <= f && f <= LessEqual && (x.IsNaN() || y.IsNaN()) { // NaN is in no order, and equals nothing
		return only(truth(f == NotEqual), f >= Equal)
	}
	if Equal <= f && f <= LessEqual && tensor.Unordered(x, y) {
		return tensor.Overflow
	}
	switch f {
	case Neg:
		return x.Neg()
	case Not:
		return truth(x.IsZero())
	case Abs:
		return x.Abs()
	case Floor:
		return x.Floor()
	case Sqrt:
		return x.Sqrt()
	case Log:
		return tensor.NumberOf(x.Log())
	case FiniteLog:
		return unlessZero(x, Log.Apply(x, y))
	case Exp:
		return x.Exponential()
	case Recip:
		return unlessZero(x, tensor.NumberOf(1).Div(x))
	case Support:
		return truth(!x.IsZero())
	case Sin:
		return x.Sin()
	case Cos:
		return tensor.NumberOf(math.Cos(x.Float()))
	case Tanh:
		return x.Tanh()
	case LogGamma:
		return x.LogGamma()
	case Digamma:
		return x.Digamma()
	case Trigamma:
		return x.Trigamma()
	case Shift:
		return tensor.Shift(x)
	case Whole:
		return only(x, x.IsWhole())
	case Add:
		return x.Add(y)
	case Sub:
		return x.Sub(y)
	case Mul:
		return x.Mul(y)
	case Div:
		return only(x.Div(y), !y.IsZero())
	case Mod:
		return x.Mod(y)
	case Pow:
		return x.Pow(y)
	case Min:
		return either(x.Cmp(y) <= 0, x, y)
	case Max:
		return either(x.Cmp(y) >= 0, x, y)
	case Equal:
		return truth(x.Cmp(y) == 0)
	case NotEqual:
		return truth(x.Cmp(y) != 0)
	case Less:
		return truth(x.Cmp(y) < 0)
	case LessEqual:
		return truth(x.Cmp(y) <= 0)
	case Position:
		return only(x, x.IsWhole() && x.Frac >= 0 && x.Cmp(y) < 0)
	}
	return noValue
}

func either(first bool, x, y tensor.Number) tensor.Number {
	if first {
		return x
	}
	return y
}

func truth(b bool) tensor.Number { return either(b, tensor.NumberOf(1), tensor.Number{}) }

func only(x tensor.Number, defined bool) tensor.Number { return either(defined, x, noValue) }

func unlessZero(x, y tensor.Number) tensor.Number { return either(x.IsZero(), x, y) }
