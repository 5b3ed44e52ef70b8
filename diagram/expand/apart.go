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
	require(!x.readsSteps(call))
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
	const smallTable, greatestTable = 1 << 18, 1 << 27
	loop, entries := loops[i], e.Wires.Entries()
	switch {
	case entries > smallTable && len(to) == 1 && to[0].Size > 1 && !x.unrolled && !x.env.Drawing:
		if loop.Lookup == nil {
			images := make([]float64, len(loop.Positions))
			for row, position := range loop.Positions {
				images[row] = float64(position)
			}
			loop.Lookup = diagram.Lookup(round, to[0], positionsOf(e.Place.Text(), to[0], images))
		}
		return loop.Lookup
	case entries > greatestTable:
		x.failf(e, "this function has %.3g entries, past the limit of 134 million for one that is drawn, sampled or proved about", entries)
	case loop.Function == nil:
		table, width := make([]float64, int(entries)), int(to.Entries())
		for row, position := range loop.Positions {
			table[row*width+position] = 1
		}
		loop.Function = diagram.Of(&diagram.Box{
			Name: e.Place.Text(), In: e.Wires[:1], Out: to, Kind: diagram.Function, Table: tensor.New(e.Wires.Sizes(), table),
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
