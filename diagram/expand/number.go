package expand

// This file expands numbers and points: into constants where they are known, and else into boxes.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// known returns the value of n, unless only running tells it.
func (x *expander) known(n *typed.Num) (tensor.Number, bool) {
	if n.Reads {
		return tensor.Number{}, false
	}
	value, known, err := formula.Evaluate(x.ctx, n, x.scope, x.caller)
	if err != nil {
		panic(failure{err})
	}
	return value, known
}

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

// with expands e with a known value for one more index.
func (x *expander) with(index *typed.Index, value formula.Rounded, e *typed.Expr) *diagram.Diagram {
	outer := x.scope
	x.scope = outer.WithRounded(index, value.Value, value.Exact)
	d := x.expr(e)
	x.scope = outer
	return d
}

// InfiniteScalar is the error for an infinite number where a non-negative diagram is needed.
const InfiniteScalar = "this number is infinite, but a non-negative diagram is finite"

func (x *expander) scalar(e *typed.Expr) *diagram.Diagram {
	x.spend(e, nodeCost-1)
	if x.shapeOnly {
		return diagram.Number(1)
	}
	n := e.Num
	if value, known := x.known(n); known {
		if e.Op == typed.OpScalar && value.IsInf() {
			x.failf(e, "%s", InfiniteScalar)
		}
		return diagram.Rounded(value, formula.Exact(n, x.scope))
	}
	box := diagram.Box{}
	if e.Op == typed.OpNumber && (!x.env.Signs || n.Reads || x.holds(isSigned(n))) {
		box.Kind = diagram.Extended
	}
	return x.define(e, box, Definition{Num: n, Reads: x.reads(n)})
}

// isSigned returns the number that is 1 if n is negative or infinite.
func isSigned(n *typed.Num) *typed.Num {
	apply := func(fn ir.Fn, a, b *typed.Num) *typed.Num {
		return &typed.Num{Op: typed.Apply, Fn: fn, A: a, B: b, Place: n.Place}
	}
	infinity := &typed.Num{Value: tensor.NumberOf(typed.Unbounded().High)}
	return apply(ir.Max, apply(ir.Less, n, &typed.Num{}), apply(ir.Equal, n, infinity))
}

func (x *expander) point(e *typed.Expr) *diagram.Diagram {
	box := diagram.Box{Out: e.Wires, Kind: diagram.Function}
	if x.shapeOnly {
		return x.define(e, box, Definition{})
	}
	flat := &typed.Num{Op: typed.Within, A: e.Num, Reads: e.Num.Reads, Place: e.Place, NumDetail: &typed.NumDetail{Wires: e.Wires}}
	if e.Op == typed.OpDatum {
		flat.Op, flat.Data = typed.Datum, e.Data
	} else if slices.ContainsFunc(e.Wires, func(w *diagram.Wire) bool { return !w.Sized() }) {
		x.failf(e, "this point is on the rounds of a record that never ran")
	}
	value, known := x.known(flat)
	if !known {
		if d := x.stepPoint(e); d != nil {
			return d
		}
		return x.define(e, box, Definition{Num: flat, Reads: x.reads(flat)})
	}
	if len(e.Wires) == 1 {
		return x.points.State(e.Wires[0], int(value.Float()))
	}
	parts := make([]*diagram.Diagram, len(e.Wires))
	for i, position := range e.Wires.AppendPositions(nil, int(value.Float())) {
		parts[i] = x.points.State(e.Wires[i], position)
	}
	return diagram.Par(parts...)
}

// Points makes each point, and its effect, once. The zero value is ready to use.
type Points struct{ effects map[pointKey]*diagram.Diagram }

type pointKey struct {
	wire     *diagram.Wire
	position int
}

// State returns the point of w at a position.
func (p *Points) State(w *diagram.Wire, position int) *diagram.Diagram {
	return p.Effect(w, position).Parts[0]
}

// Effect returns the flip of the point of w at a position.
func (p *Points) Effect(w *diagram.Wire, position int) *diagram.Diagram {
	key := pointKey{w, position}
	effect, ok := p.effects[key]
	if !ok {
		if p.effects == nil {
			p.effects = map[pointKey]*diagram.Diagram{}
		}
		effect = diagram.Flip(diagram.Point(w, position))
		p.effects[key] = effect
	}
	return effect
}
