package expand

// This file expands what is compiled apart and comes back as one box: records, derivatives and what fits have found.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// recorded returns a record of a call, which is known only once that has run.
func (x *expander) recorded(e *typed.Expr, call *diagram.Diagram) *diagram.Diagram {
	if x.shapeOnly {
		return x.expr(e.Symbol.Value)
	}
	box := call.Unnamed().Box
	if box == nil {
		x.failf(e, "only a call itself has records")
	}
	record, known := box.Records[e.Symbol.Name]
	switch {
	case box.Records == nil && slices.ContainsFunc(x.Definitions, func(def Definition) bool { return def.Box == box }):
		x.Waiting = true
		panic(failure{})
	case box.Records == nil:
		panic(failure{ErrIrregular})
	case !known:
		x.failf(e, "%s has no value: the statement that records it never ran", e.Place.Text())
	}
	return record
}

// loopVariable returns h.v, the function from the rounds of a record to the value that a loop's variable had.
func (x *expander) loopVariable(e *typed.Expr) *diagram.Diagram {
	x.expr(e.Args[0]) // the record may have to be made again first
	round, to := e.Wires[0], e.Wires[1:]
	if x.shapeOnly {
		return diagram.Of(&diagram.Box{In: e.Wires[:1], Out: to})
	}
	loops := round.Loops()
	i := slices.IndexFunc(loops, func(l *diagram.LoopVariable) bool { return l.Name == e.Symbol.Name })
	if i < 0 {
		x.failf(e, "some rounds of this record were outside the loop over %s", e.Symbol.Name)
	}
	loop := loops[i]
	if loop.Function == nil {
		const mostEntries = 1 << 27
		if e.Wires.Entries() > mostEntries {
			err := x.site(e).Errorf("this function has %.3g entries, past the limit of 134 million", e.Wires.Entries())
			panic(failure{err.WithHint("add up in the loop instead, with the group as a point: set totals = totals + s * x")})
		}
		entries, width := make([]float64, int(e.Wires.Entries())), int(to.Entries())
		for row, position := range loop.Positions {
			entries[row*width+position] = 1
		}
		loop.Function = diagram.Of(&diagram.Box{
			Name: e.Place.Text(), In: e.Wires[:1], Out: to, Kind: diagram.Function, Table: tensor.New(e.Wires.Sizes(), entries),
		})
	}
	return loop.Function
}

func (x *expander) analysis(e *typed.Expr) *diagram.Diagram {
	x.mustNotRoll()
	a := e.Analysis
	def := Definition{Analysis: a}
	switch {
	case x.shapeOnly:
	case a.Kind == typed.Gradient:
		def.Names = x.names(e.Place, a.Free)
	default: // a fit keeps what it found, whatever its params are now
		earlier := x.sources
		def.Names = x.names(e.Place, a.Free)
		x.forgetSince(earlier)
	}
	return x.define(e, *a.Result, def)
}
