package expand

// This file expands tables and samples, which are boxes with definitions.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Definition says how to work out the table of a box. One of Num, Sample, Table, Joint, Member, Data, Call and
// Analysis is set.
type Definition struct {
	Box  *diagram.Box
	Site *source.Site
	// Scope has the indices that its numbers may use, and Reads the diagrams.
	Scope *formula.Scope
	Reads []Read

	// Num is a scalar, or the flat position of a point.
	Num *typed.Num
	// Sample is the state that a point is drawn from.
	Sample *diagram.Diagram
	Table  *typed.Table
	// Joint is that of a query. The box is the marginals of Query or, if that is nil, the expected counts of Of.
	Joint *diagram.Diagram
	Query *typed.Query
	// Member is one variable among the marginals Of.
	Member *typed.Member
	// Data is on a finite wire, and only running tells it. The box has its items from First on, counted from 0.
	// It is a series of them, or a point, or else the evidence of one item that may be missing.
	Data  *typed.Data
	First int
	// Items is the data on a real wire, one of whose values Num is.
	Items *typed.Data
	// Point is a state on a real wire. The box has its numbers.
	Point *diagram.Diagram
	// Curve is a box whose tangent this is. At has the numbers of each of its real inputs.
	Curve *diagram.Box
	At    []*diagram.Diagram
	// Of is otherwise the diagram of Table.Of.
	Of *diagram.Diagram

	// Names has the arguments of a Call, and what it or an Analysis uses from outside.
	Call     *typed.Def
	Analysis *typed.Analysis
	Names    map[*typed.Symbol]*Binding
	// Quiet is set for a call that has been made before, and has shown what it had to show.
	Quiet bool

	// Each is set if Box is a series. The definition is then that of Each, for all values of the indices Over.
	Each *diagram.Box
	Over []Rounds
}

// A Read is the diagram of an expression whose entries a number uses.
type Read struct {
	Expr    *typed.Expr
	Diagram *diagram.Diagram
}

// define returns the diagram of a new box that is written as e.
func (x *expander) define(e *typed.Expr, box diagram.Box, def Definition) *diagram.Diagram {
	if len(x.cursors) > 0 && def.Over == nil {
		if d := x.defineEachStep(e, box, def); d != nil {
			return d
		}
	}
	x.spend(e, 3*nodeCost)
	if resumed := x.env.Resume; resumed != nil && len(x.defined) < len(resumed.defined) {
		x.defined = resumed.defined[: len(x.defined)+1 : len(x.defined)+1]
		return x.defined[len(x.defined)-1]
	}
	if box.Name == "" {
		box.Name = e.Place.Text()
	}
	def.Box, def.Site, def.Scope = &box, x.site(e), x.scope
	x.Definitions, x.defined = append(x.Definitions, def), append(x.defined, diagram.Of(&box))
	return x.defined[len(x.defined)-1]
}

// draw is define for a box that is random.
func (x *expander) draw(e *typed.Expr, box diagram.Box, def Definition) (d *diagram.Diagram) {
	x.mustNotRoll()
	x.draws++
	if len(x.redrawn) > 0 && slices.Equal(x.redrawn[0].Out, box.Out) && slices.Equal(x.redrawn[0].In, box.In) {
		d, x.redrawn = x.redrawn[0], x.redrawn[1:]
		return d
	}
	d = x.define(e, box, def)
	x.drawn = append(x.drawn, d)
	return d
}

func (x *expander) sample(e *typed.Expr, state *diagram.Diagram) *diagram.Diagram {
	box := diagram.Box{Out: state.Out, Kind: diagram.Function, Sampled: true}
	if e.Symbol != nil {
		box.Name = e.Symbol.Name
	}
	return x.draw(e, box, Definition{Sample: state})
}

func (x *expander) table(e *typed.Expr) *diagram.Diagram {
	if e.Table.IsExponent && !x.shapeOnly {
		return diagram.Named(&diagram.Name{Text: e.Table.Box.Name}, diagram.Exp(x.site(e), x.box(e)))
	}
	return x.box(e)
}

func (x *expander) box(e *typed.Expr) *diagram.Diagram {
	t := e.Table
	box, def := *t.Box, Definition{Table: t}
	if box.Kind == diagram.Real && !t.Random {
		box.Kind = diagram.Extended // until it is seen to hold no -inf
	}
	switch {
	case t.Of != nil && box.Continuous():
		return x.declaredReal(e)
	case x.shapeOnly, t.Given:
		return diagram.Of(t.Box)
	case t.Box.Table != nil, t.Formula != nil && t.Formula.Fixed:
		return x.fixedTable(e)
	case t.Random:
		return x.draw(e, box, def)
	case t.Of != nil:
		def.Of = x.expr(t.Of)
	case t.Formula != nil:
		def.Reads = x.reads(t.Formula.Numbers()...)
	}
	return x.define(e, box, def)
}

// fixedTable returns the one box of a table that never changes.
func (x *expander) fixedTable(e *typed.Expr) *diagram.Diagram {
	t := e.Table
	d, ok := x.tables[t]
	if !ok {
		if x.tables == nil {
			x.tables = map[*typed.Table]*diagram.Diagram{}
		}
		d = diagram.Of(t.Box)
		if x.tables[t] = d; t.Box.Table == nil {
			x.Definitions = append(x.Definitions, Definition{Box: t.Box, Site: x.site(e), Table: t})
		}
	}
	return d
}

// reads expands the diagrams whose entries some numbers use. A number may be nil.
func (x *expander) reads(numbers ...*typed.Num) (reads []Read) {
	for _, read := range typed.ReadsOf(numbers...) {
		reads = append(reads, Read{read.Of, x.expr(read.Of)})
	}
	return reads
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
