package expand

// This file turns a model and conditions into the diagram of a query.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/typecheck/typed"
)

// query returns the joint diagram of a query on a model, with its loops rolled if they can be.
func (x *expander) query(e *typed.Expr, model *diagram.Diagram) *diagram.Diagram {
	q := e.Query
	conditions, states := x.conditions(e)
	if t := templateOf(model); t != nil {
		if d := x.rolledQuery(e, t, q, conditions, states); d != nil {
			return d
		}
		model = t.writeOut(x)
	}
	n := x.network(e, model, conditions, states)
	if q.All {
		return n.Joint(n.Named())
	}
	return n.Joint(n.Vars(q.Targets...))
}

// conditions returns those of a query that are not missing, and the state of each that has one.
func (x *expander) conditions(e *typed.Expr) ([]typed.Condition, []*diagram.Diagram) {
	q := e.Query
	// The states are expanded once, since they may draw.
	states := make([]*diagram.Diagram, len(q.Conditions))
	var conditions []typed.Condition
	for _, c := range q.Conditions {
		if c.Data != nil {
			c = x.withPositions(e, c)
		}
		if c.State == nil || c.Role == typed.Feed || !x.missing(c.State) {
			if c.State != nil {
				states[len(conditions)] = x.expr(c.State)
			}
			conditions = append(conditions, c)
		}
	}
	return conditions, states
}

// network returns the network of a model that is written out, under some conditions.
func (x *expander) network(e *typed.Expr, model *diagram.Diagram, conditions []typed.Condition, states []*diagram.Diagram) *Network {
	n, err := NetworkOf(e.Query.Model, model)
	if err != nil {
		x.tooLarge(e)
	}
	n.points = &x.points
	x.spend(e, len(n.Edges))
	for i, c := range conditions {
		if c.Data == nil {
			n.condition(c, states[i])
			continue
		}
		vars := n.Vars(c.Vars...)
		for k := range vars {
			n.give(c.Role, vars[k:k+1], x.runningItem(e, c, k))
		}
	}
	return n
}

// withPositions returns a condition on data with the positions that it has now. If only running tells those, it keeps its Data.
func (x *expander) withPositions(e *typed.Expr, c typed.Condition) typed.Condition {
	require(!slices.ContainsFunc(x.cursors, func(at cursor) bool { return slices.Contains(c.Data.Free, at.index) }))
	values, known, err := formula.Values(x.ctx, c.Data, x.scope, x.site(e))
	switch {
	case err != nil:
		panic(failure{err})
	case !known && x.shapeOnly:
		panic(failure{ErrShapeUnknown})
	case !known && c.NeedsPositions():
		panic(failure{ErrIrregular})
	case !known:
		return c
	}
	c.Positions = values[c.First:][:len(c.Positions)]
	if c.Role != typed.Observe && slices.Contains(c.Positions, typed.Missing) {
		x.failf(e, "%s has a missing value, so it cannot set a variable", c.Data.Name)
	}
	c.Data = nil
	return c
}

// runningItem returns the state that a condition on running data gives one of its variables.
func (x *expander) runningItem(e *typed.Expr, c typed.Condition, k int) *diagram.Diagram {
	return x.define(e, itemBox(c.Data.Wire, c.Data.HasGaps()), Definition{Data: c.Data, First: c.First + k})
}

// itemBox returns the box of an item of data. With gaps it is all ones where the item is missing, and so no point.
func itemBox(w *diagram.Wire, gaps bool) diagram.Box {
	if gaps {
		return diagram.Box{Name: "datum", Out: diagram.Type{w}}
	}
	return diagram.Box{Name: "datum", Out: diagram.Type{w}, Kind: diagram.Function}
}

// missing reports whether e is a datum that is missing, and so no evidence.
func (x *expander) missing(e *typed.Expr) bool {
	return e.Op == typed.OpDatum &&
		x.number(&typed.Num{Op: typed.Absent, A: e.Num, Place: e.Place, NumDetail: &typed.NumDetail{Data: e.Data}}) != 0
}
