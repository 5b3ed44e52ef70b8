package formula

// This file tells how a number was written, for proofs.

import (
	"context"
	"fmt"
	"math"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A Rounded is a number, and the exact number that it stands for. If Exact is nil, that is its shortest decimal.
type Rounded struct {
	Value tensor.Number
	Exact *diagram.Exact
}

// Written returns the exact number of r, which is not nil.
func (r Rounded) Written() *diagram.Exact {
	switch {
	case r.Exact != nil:
		return r.Exact
	case r.Value.Frac < 0:
		return &diagram.Exact{Op: diagram.Operation(ir.Neg.String()), Args: []*diagram.Exact{Rounded{Value: r.Value.Neg()}.Written()}}
	}
	return &diagram.Exact{Op: diagram.Literal, Text: r.Value.String()}
}

// ExactOf returns the exact number of a function's result, which rounds to value.
func ExactOf(fn ir.Fn, value tensor.Number, args ...Rounded) *diagram.Exact {
	plain, whole := true, value.IsWhole() && math.Abs(value.Float()) < 1<<53
	for _, arg := range args {
		plain, whole = plain && arg.Exact == nil, whole && arg.Value.IsWhole()
	}
	switch fn {
	case ir.Whole:
		return args[0].Exact
	case ir.Support:
		return ExactOf(ir.NotEqual, value, args[0], Rounded{})
	case ir.Neg, ir.Abs, ir.Not, ir.Min, ir.Max, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual:
		whole = true // shortest decimals are in the order of the numbers that they read back as
	case ir.Add, ir.Sub, ir.Mul, ir.Mod, ir.Floor:
	default:
		whole = false
	}
	if plain && whole {
		return nil
	}
	exact := &diagram.Exact{Op: diagram.Operation(fn.String()), Args: make([]*diagram.Exact, len(args))}
	for i, arg := range args {
		exact.Args[i] = arg.Written()
	}
	return exact
}

// Exact returns how a number was written whose value is known in a scope.
func Exact(n *typed.Num, scope *Scope) *diagram.Exact {
	w := writer{left: 20_000}
	if r, ok := w.write(n, scope); ok {
		return r.Exact
	}
	opaque := &diagram.Exact{Op: diagram.Opaque}
	opaque.Text = fmt.Sprintf("%s #%p", n.Place.Text(), opaque)
	return opaque
}

// A writer writes a number out, unless that takes more steps than it has left.
type writer struct{ left int }

func (w *writer) write(n *typed.Num, scope *Scope) (r Rounded, ok bool) {
	if w.left--; w.left < 0 {
		return r, false
	}
	switch n.Op {
	case typed.Const:
		return Rounded{n.Value, n.Exact}, true
	case typed.Current:
		s := scope.find(n.Index)
		r.Value, ok = s.value.Known()
		return Rounded{r.Value, s.exact}, ok
	case typed.Apply:
		return w.apply(n, scope)
	case typed.Choose:
		if r, ok = w.write(n.A, scope); ok && r.Value.IsZero() {
			return w.write(n.Rest[1], scope)
		} else if ok {
			return w.write(n.Rest[0], scope)
		}
		return r, false
	case typed.Total:
		return w.total(n, scope)
	default: // a position or a count, or data as it was read
		value, known, err := Evaluate(context.Background(), n, scope, nil)
		return Rounded{Value: value}, known && err == nil
	}
}

func (w *writer) apply(n *typed.Num, scope *Scope) (Rounded, bool) {
	var args []Rounded
	for operand := range n.Operands {
		arg, ok := w.write(operand, scope)
		if args = append(args, arg); !ok {
			return arg, false
		}
	}
	value := n.Fn.Apply(args[0].Value, args[len(args)-1].Value)
	return Rounded{value, ExactOf(n.Fn, value, args...)}, true
}

func (w *writer) total(n *typed.Num, scope *Scope) (Rounded, bool) {
	values, ok := w.values(n.Loop, scope)
	sum := Rounded{Exact: &diagram.Exact{Op: diagram.Operation(ir.Add.String())}}
	for i := 0; ok && i < len(values); i++ {
		var term Rounded
		term, ok = w.write(n.A, scope.WithRounded(n.Loop.Index, values[i].Value, values[i].Exact))
		sum.Value, sum.Exact.Args = sum.Value.Add(term.Value), append(sum.Exact.Args, term.Written())
	}
	return sum, ok
}

func (w *writer) values(loop *typed.Loop, scope *Scope) (values []Rounded, ok bool) {
	if loop.From == nil {
		for _, item := range loop.List {
			value, ok := w.write(item, scope)
			if values = append(values, value); !ok {
				return nil, false
			}
		}
		return values, true
	}
	from, fromKnown := w.write(loop.From, scope)
	to, toKnown := w.write(loop.To, scope)
	if !fromKnown || !toKnown || to.Value.Float()-from.Value.Float() > float64(w.left) {
		return nil, false
	}
	for i := from.Value.Float(); i <= to.Value.Float(); i++ {
		values = append(values, Rounded{Value: tensor.NumberOf(i)})
	}
	return values, true
}
