package formula

// This file says why a number has no value, and where.

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

func (l *Lowering) site(at source.Place) *source.Site {
	return &source.Site{Place: at, Caller: l.Caller}
}

// fault returns the fault of an instruction, whose message depends on its arguments.
func (l *Lowering) fault(at source.Place, message func([]*tensor.Table) string) ir.Fault {
	caller, unrolled := l.Caller, l.unrolled
	return func(args []*tensor.Table) error {
		err := ir.NoValue((&source.Site{Place: at, Caller: caller}).Errorf("%s", message(args)))
		for _, s := range slices.Backward(unrolled) {
			err = Where(err, s.index, s.value.Table.At(0))
		}
		return err
	}
}

func show(scalar *tensor.Table) string { return typed.ShowNumber(scalar.At(0)) }

// alwaysDefined reports whether the function that n applies has a value wherever its operands may be.
func alwaysDefined(n *typed.Num) bool {
	isFinite := func(n *typed.Num) bool { return !math.IsInf(n.Low, 0) && !math.IsInf(n.High, 0) }
	switch n.Fn {
	case ir.Neg, ir.Not, ir.Abs, ir.Floor, ir.Exp, ir.Tanh, ir.Support, ir.Mul, ir.Min, ir.Max, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual:
		return true
	case ir.Add, ir.Sub:
		return isFinite(n.A) || isFinite(n.B)
	default:
		return false
	}
}

func whyUndefined(fn ir.Fn, x, y tensor.Number) string {
	a, b := typed.ShowNumber(x), typed.ShowNumber(y)
	switch {
	case fn == ir.Whole:
		return "a whole number is needed here, but this is " + a
	case fn == ir.Log || fn == ir.Sqrt:
		return "the negative number " + a + " has no logarithm or square root"
	case fn == ir.Digamma || fn == ir.Trigamma || fn == ir.LogGamma || fn == ir.Sin || fn == ir.Cos:
		return fmt.Sprintf("%s has no value at %s", fn, a)
	case (fn == ir.Div || fn == ir.Mod) && y.IsZero():
		return "division by zero"
	case fn == ir.Pow && x.IsZero():
		return "division by zero: 0 has no negative power"
	}
	return fmt.Sprintf("%s %s %s has no value", a, fn, b)
}

// inRound is an error inside loops, with the values that their indices had, outermost first.
type inRound struct {
	cause   error
	indices []string
}

// Where adds to an error the value of the index of one more loop around it.
func Where(err error, index *typed.Index, value tensor.Number) error {
	if index.Name == "" || index.Name == "_" || index.Library {
		return err
	}
	inner, ok := errors.AsType[*inRound](err)
	if !ok {
		inner = &inRound{cause: err}
	}
	return &inRound{inner.cause, slices.Concat([]string{index.Name + " = " + index.Show(value)}, inner.indices)}
}

func (e *inRound) Error() string { return e.shown().Error() }

// Unwrap gives the errors as they are to be shown first, and then their cause.
func (e *inRound) Unwrap() []error { return []error{e.shown(), e.cause} }

func (e *inRound) shown() source.Errors {
	const eachEnd = 4 // a recursion may be inside a thousand loops
	indices := e.indices
	if len(indices) > 2*eachEnd {
		indices = slices.Concat(indices[:eachEnd], []string{"…"}, indices[len(indices)-eachEnd:])
	}
	var list source.Errors
	for _, cause := range source.List(e.cause, source.Place{}) {
		shown := *cause
		shown.Message += ", where " + strings.Join(indices, ", ")
		list = append(list, &shown)
	}
	return list
}
