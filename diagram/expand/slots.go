package expand

// This file expands numbers, points and tables, into constants where it can and else into slots.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// varies reports whether n may have another value when the statement runs again.
func (x *expander) varies(n *typed.Num) bool {
	return x.mode.Repeats && n.Op != typed.Const && n.Uses(x.indices.lacks)
}

// number returns a value on which the shape of the diagram depends.
func (x *expander) number(n *typed.Num) float64 {
	if n.Op == typed.Const {
		return n.Value
	}
	varies := x.varies(n)
	if varies && x.shapeOnly {
		panic(failure{ErrShapeUnknown})
	}
	calc := typed.Calculator{Caller: x.caller}
	value := calc.Of(n)
	x.check(calc)
	if varies {
		x.numbers = append(x.numbers, numberGuard{n, value, x.indices})
	}
	return value
}

func (x *expander) check(calc typed.Calculator) {
	if calc.Err != nil {
		panic(failure{calc.Err})
	}
}

// slot returns a new box, which e fills each time the statement runs.
func (x *expander) slot(e *typed.Expr, box diagram.Box, from ...*diagram.Diagram) *diagram.Diagram {
	x.spend(e, 3*nodeCost)
	if box.Name == "" {
		box.Name = e.Place.Text()
	}
	box.Varies = x.mode.Repeats
	x.Fills = append(x.Fills, Fill{Box: &box, Expr: e, From: from, Caller: x.caller, indices: x.indices})
	return diagram.Of(&box)
}

func (x *expander) scalar(e *typed.Expr) *diagram.Diagram {
	x.spend(e, nodeCost-1)
	if x.shapeOnly {
		return diagram.Number(1)
	}
	n := e.Num
	if !x.varies(n) {
		value := x.number(n)
		if e.Op == typed.OpScalar && math.IsInf(value, 0) {
			x.failf(e, "this number is too large for a float64")
		}
		return diagram.Number(value)
	}
	if e.Op == typed.OpScalar {
		return x.slot(e, diagram.Box{})
	}
	// The sign stays a number, since only a number may be joined to another signed diagram.
	constant := func(value float64) *typed.Num { return &typed.Num{Value: value} }
	if x.number(&typed.Num{Op: typed.Equal, A: &typed.Num{Op: typed.Abs, A: n}, B: constant(math.Inf(1))}) != 0 {
		return diagram.Number(x.number(n))
	}
	if x.number(&typed.Num{Op: typed.Less, A: n, B: constant(0)}) != 0 {
		return diagram.Negate(x.slot(e, diagram.Box{Name: "abs(" + e.Place.Text() + ")"}))
	}
	return x.slot(e, diagram.Box{})
}

func (x *expander) point(e *typed.Expr) *diagram.Diagram {
	if x.shapeOnly || x.varies(e.Num) {
		return x.slot(e, diagram.Box{Out: e.Wires, Kind: diagram.Function})
	}
	calc := typed.Calculator{Caller: x.caller}
	positions := Positions(&calc, e, nil)
	x.check(calc)
	if len(positions) == 1 {
		return x.points.State(e.Wires[0], positions[0])
	}
	parts := make([]*diagram.Diagram, len(positions))
	for i, position := range positions {
		parts[i] = x.points.State(e.Wires[i], position)
	}
	return diagram.Par(parts...)
}

// Positions appends the position on each wire that an OpPoint or OpDatum has now.
func Positions(calc *typed.Calculator, e *typed.Expr, list []int) []int {
	if e.Op == typed.OpDatum {
		return append(list, calc.Present(e.Data, calc.Of(e.Num), e.Place))
	}
	flat := calc.Position(e.Wires, e.Wires.Entries(), calc.Of(e.Num), e.Place)
	if calc.Err != nil {
		return list
	}
	return e.Wires.AppendPositions(list, flat)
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

func (x *expander) table(e *typed.Expr) *diagram.Diagram {
	t := e.Table
	switch {
	case x.shapeOnly:
		return diagram.Of(t.Box)
	case t.Value != nil, t.Formula != nil && t.Formula.Fixed:
		return x.sharedTable(e)
	case t.Of != nil:
		return x.slot(e, *t.Box, x.expr(t.Of))
	case t.Random:
		x.draws++
	}
	var reads []*diagram.Diagram
	if t.Formula != nil {
		for _, read := range t.Formula.Reads {
			reads = append(reads, x.expr(read.Of))
		}
	}
	return x.slot(e, *t.Box, reads...)
}

// sharedTable returns the one box of a table that never changes.
func (x *expander) sharedTable(e *typed.Expr) *diagram.Diagram {
	d, ok := x.tables[e.Table]
	if !ok {
		if x.tables == nil {
			x.tables = map[*typed.Table]*diagram.Diagram{}
		}
		d = diagram.Of(e.Table.Box)
		x.tables[e.Table] = d
		x.Fills = append(x.Fills, Fill{Box: d.Box, Expr: e, Caller: x.caller, Shared: true})
	}
	return d
}

// snapshot returns a copy of a var that a loop fills again and again.
func (x *expander) snapshot(e *typed.Expr, d *diagram.Diagram) *diagram.Diagram {
	if d.Op == diagram.OpBox {
		return x.slot(e, *d.Box, d)
	}
	g := *d.Unnamed().Net
	g.Edges = slices.Clone(g.Edges)
	for i, edge := range g.Edges {
		g.Edges[i].Of = x.snapshot(e, edge.Of)
	}
	return diagram.InParts(d.Name.Text, &g)
}

// outputs returns the function whose outputs some functions give, one each.
func outputs(name string, parts []*diagram.Diagram) *diagram.Diagram {
	var out diagram.Type
	for _, part := range parts {
		out = append(out, part.Out...)
	}
	g := diagram.Boundary(parts[0].In, out)
	for i, part := range parts {
		g.Edges = append(g.Edges, diagram.Edge{Of: part, In: g.In, Out: g.Out[i : i+1]})
	}
	return diagram.InParts(name, g)
}
