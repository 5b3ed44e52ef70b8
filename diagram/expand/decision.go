package expand

// This file finds the numbers that the shape of a diagram depends on. If only running tells one, the expansion stops,
// and is resumed once for each value that it may have.

import (
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A Decision gives a value to a whole number that the shape of a diagram depends on.
type Decision struct {
	// Box is the scalar that the number is, and Bounds tell which values it may have.
	Box *diagram.Box
	typed.Bounds
	Value float64

	num   *typed.Num
	scope *formula.Scope
}

// number returns a value that the shape of the diagram depends on.
func (x *expander) number(n *typed.Num) float64 {
	if value, known := x.known(n); known {
		return value.Float()
	}
	if x.shapeOnly {
		panic(failure{ErrShapeUnknown})
	}
	if x.following(n) != nil {
		panic(irregular{})
	}
	box := x.define(&typed.Expr{Place: n.Place}, diagram.Box{Kind: diagram.Extended}, Definition{Num: n, Reads: x.reads(n)}).Box
	for _, d := range x.env.Decisions {
		if d.Box == box || d.scope == x.scope && same(d.num, n) {
			return d.Value
		}
	}
	x.Undecided = &Decision{Box: box, Bounds: n.Bounds, num: n, scope: x.scope}
	if n.Op == typed.Absent {
		x.Undecided.Bounds = zeroOrOne
	}
	panic(failure{})
}

var zeroOrOne = typed.Bounds{Low: 0, High: 1}

// holds is number for a condition.
func (x *expander) holds(n *typed.Num) bool {
	if value, known := x.known(n); known {
		return !value.IsZero()
	}
	return x.number(&typed.Num{Op: typed.Apply, Fn: ir.Support, A: n, Reads: n.Reads, Bounds: zeroOrOne, Place: n.Place}) != 0
}

// same reports whether two numbers are written alike, and so are equal wherever their indices are.
func same(a, b *typed.Num) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Reads || b.Reads || a.Op != b.Op || a.Fn != b.Fn || a.Value != b.Value || a.Index != b.Index:
		return false
	case a == b:
		return true
	case a.Op == typed.Absent || a.Op == typed.Datum:
		return a.Data == b.Data && same(a.A, b.A)
	}
	return a.NumDetail == nil && same(a.A, b.A) && same(a.B, b.B)
}

// rounded returns a number that the shape of the diagram depends on, as it was written.
func (x *expander) rounded(n *typed.Num) formula.Rounded {
	if value, known := x.known(n); known {
		return formula.Rounded{Value: value, Exact: formula.Exact(n, x.scope)}
	}
	if x.shapeOnly {
		panic(failure{ErrShapeUnknown})
	}
	unbounded := *n // it need not be whole, so its bounds do not list its values
	unbounded.Bounds = typed.Unbounded()
	return formula.Rounded{Value: tensor.NumberOf(x.number(&unbounded))}
}
