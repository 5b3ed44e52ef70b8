package expand

// This file expands names.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/typecheck/typed"
)

// A Binding is what a name stands for.
type Binding struct {
	Diagram *diagram.Diagram
	// recipe is set for a model that reads vars, and so is expanded again once they have changed. It is also set
	// for a diagram with rolled loops, which is expanded again where those are not wanted.
	recipe *recipe
}

type recipe struct {
	value *typed.Expr
	scope *formula.Scope
	vars  []reading
	drawn []*diagram.Diagram
}

// A reading is a var, and the value that it had.
type reading struct {
	symbol *typed.Symbol
	was    *diagram.Diagram
}

// Binding returns what a let binds its symbol to, given that e is the expansion of its value in a scope.
func (e *Expansion) Binding(let *typed.Let, scope *formula.Scope) *Binding {
	b := &Binding{Diagram: e.Diagrams[0]}
	if let.Symbol.Kind == typed.NamedModel && e.vars != nil || b.Diagram.Rolled {
		b.recipe = &recipe{let.Value, scope, e.vars, e.drawn}
	}
	return b
}

func (x *expander) symbol(e *typed.Expr) *diagram.Diagram {
	s := e.Symbol
	d, ok := x.bound[s]
	switch {
	case ok:
		return d
	case !x.shapeOnly:
		d = x.lookup(e)
	case s.Value == nil:
		panic(failure{ErrShapeUnknown})
	default:
		d = x.expr(s.Value)
	}
	x.bound[s] = d
	return d
}

func (x *expander) lookup(e *typed.Expr) *diagram.Diagram {
	b := x.env.Lookup(e.Symbol)
	switch {
	case b == nil:
		x.failf(e, "%s has no value: the statement that records or declares it never ran", e.Symbol.Name)
	case e.Symbol.Kind == typed.Var:
		x.vars = append(x.vars, reading{e.Symbol, b.Diagram})
	case b.recipe == nil:
	case e.Symbol.Kind != typed.NamedModel:
		if x.unrolled && !slices.ContainsFunc(b.recipe.vars, x.hasChanged) {
			return x.again(b.recipe)
		}
	case slices.ContainsFunc(b.recipe.vars, x.hasChanged):
		return x.again(b.recipe)
	default:
		x.vars = append(x.vars, b.recipe.vars...)
	}
	return b.Diagram
}

func (x *expander) hasChanged(r reading) bool { return x.env.Lookup(r.symbol).Diagram != r.was }

// again expands a model with the present values of its vars, and the samples that it had.
func (x *expander) again(r *recipe) *diagram.Diagram {
	caller, scope, redrawn := x.caller, x.scope, x.redrawn
	x.caller, x.scope, x.redrawn = nil, r.scope, r.drawn
	d := x.expr(r.value)
	x.caller, x.scope, x.redrawn = caller, scope, redrawn
	return d
}
