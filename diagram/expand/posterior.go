package expand

// This file expands what one pass over a query gives: its marginals, and the expected counts of a box.

import (
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// marginals returns one box that holds all the marginals of a query on a model.
func (x *expander) marginals(e *typed.Expr, model *diagram.Diagram) *diagram.Diagram {
	x.mustNotRoll()
	return x.define(e, diagram.Box{}, Definition{Joint: x.query(e, model), Query: e.Query})
}

// marginal returns the state of one variable, out of the box that holds them all.
func (x *expander) marginal(e *typed.Expr, all *diagram.Diagram) *diagram.Diagram {
	def := Definition{Member: e.Member, Of: all.Unnamed(), Reads: x.reads(e.Member.Index...)}
	box := diagram.Box{Out: e.Wires, Kind: diagram.Channel}
	if e.Wires.Continuous() { // its mean and its covariance
		box.Form = diagram.NormalCov
	}
	return x.define(e, box, def)
}

func (x *expander) expectedCounts(e *typed.Expr, model *diagram.Diagram) *diagram.Diagram {
	x.mustNotRoll()
	counted := x.expr(e.Args[1])
	return x.define(e, diagram.Box{In: counted.In, Out: counted.Out}, Definition{Joint: x.query(e, model), Of: counted})
}
