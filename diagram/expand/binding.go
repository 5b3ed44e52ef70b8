package expand

// This file expands names. One that was made from a param, and a model that was made from a var, is expanded again
// once that has changed.

import (
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Binding is what a name stands for.
type Binding struct {
	// Diagram is nil for a record whose rounds have not been counted.
	Diagram *diagram.Diagram
	// Held are the vars and records in it that were computed from params, and do not follow them.
	Held []Held
	// recipe is nil if it follows nothing, and has no rolled loop that might be wanted written out.
	recipe *recipe
}

// Held says that a var or record was computed from a param.
type Held struct{ Name, Param *typed.Symbol }

type recipe struct {
	value *typed.Expr
	scope *formula.Scope
	// followed are the params and vars that it follows, and captured the vars whose values it holds on to.
	followed, captured []reading
	drawn              []*diagram.Diagram
}

// A reading is a var or a param, and what it stood for.
type reading struct {
	symbol *typed.Symbol
	was    *Binding
}

// dependencies are what an expansion has come across.
type dependencies struct {
	sources
	// drawn are the samples and random tables.
	drawn []*diagram.Diagram
}

// sources are what the value of an expansion comes from. A copy made earlier can be put back, to undo what was added since.
type sources struct {
	readings set[reading]
	held     set[Held]
}

// Samples reports whether the expansion draws anything at random.
func (t *dependencies) Samples() bool { return t.drawn != nil }

// Held returns the vars and records in the expansion that were computed from params.
func (t *dependencies) Held() []Held { return t.held.members }

// Frozen returns what a var or record holds from params, if the expansion is evaluated into it.
func (t *dependencies) Frozen(name *typed.Symbol) []Held {
	var held set[Held]
	for _, r := range t.readings.members {
		if r.symbol.Kind == typed.Parameter {
			held.add(Held{name, r.symbol})
		}
	}
	for _, h := range t.held.members {
		held.add(Held{name, h.Param})
	}
	return held.members
}

// Binding returns what a let binds its symbol to, given that e is the expansion of its value in a scope.
func (e *Expansion) Binding(let *typed.Let, scope *formula.Scope) *Binding {
	return e.binding(let.Symbol, e.Diagrams[0], let.Value, scope)
}

func (t *dependencies) binding(s *typed.Symbol, d *diagram.Diagram, value *typed.Expr, scope *formula.Scope) *Binding {
	r := &recipe{value: value, scope: scope, drawn: t.drawn}
	for _, read := range t.readings.members {
		if read.symbol.Kind == typed.Parameter || s.Kind == typed.NamedModel {
			r.followed = append(r.followed, read)
		} else {
			r.captured = append(r.captured, read)
		}
	}
	if r.followed == nil && !d.Rolled {
		r = nil
	}
	return &Binding{Diagram: d, Held: t.Held(), recipe: r}
}

func (x *expander) symbol(e *typed.Expr) *diagram.Diagram {
	s := e.Symbol
	d, ok := x.bound[s]
	switch {
	case ok:
		return d
	case !x.shapeOnly && (s.Kind != typed.Local || x.env.Lookup(s) != nil):
		d = x.use(e.Place, s).Diagram
	case s.Value == nil:
		panic(failure{ErrShapeUnknown})
	default:
		d = x.expr(s.Value)
	}
	x.bound[s] = d
	return d
}

// forgetSince undoes the sources that were noted after some earlier ones. It also drops what is remembered of names and
// calls, so that using one again is noted.
func (x *expander) forgetSince(earlier sources) {
	x.sources = earlier
	if !x.shapeOnly {
		maps.DeleteFunc(x.bound, func(s *typed.Symbol, _ *diagram.Diagram) bool { return s.Kind != typed.Local })
		x.calls = nil
	}
}

// present returns what a var or param stands for here.
func (x *expander) present(s *typed.Symbol) *Binding {
	for _, r := range x.captured {
		if r.symbol == s {
			return r.was
		}
	}
	return x.env.Lookup(s)
}

// use returns what a name stands for now, and notes what that was made from.
func (x *expander) use(at source.Place, s *typed.Symbol) *Binding {
	b := x.present(s)
	if fresh := x.Refreshed[s]; fresh != nil && s.Kind == typed.Snapshot {
		b = fresh
	}
	switch {
	case b == nil:
		x.failf(&typed.Expr{Place: at}, "%s has no value: the statement that records or declares it never ran", s.Name)
	case b.Diagram == nil:
		panic(failure{ErrIrregular})
	case s.Kind == typed.Var || s.Kind == typed.Parameter:
		x.readings.add(reading{s, b})
	case b.recipe != nil:
		changed := slices.ContainsFunc(b.recipe.followed, func(r reading) bool { return x.present(r.symbol) != r.was })
		if changed || x.unrolled && b.Diagram.Rolled {
			b = x.reexpand(s, b.recipe)
		}
		if b.recipe != nil {
			x.readings.add(b.recipe.followed...)
		}
	}
	x.held.add(b.Held...)
	return b
}

// reexpand expands a name again, with the present values of what it follows, and the samples that it had.
func (x *expander) reexpand(s *typed.Symbol, r *recipe) *Binding {
	outer, outerDependencies := x.locals, x.dependencies
	x.locals = locals{bound: map[*typed.Symbol]*diagram.Diagram{}, scope: r.scope, captured: r.captured, redrawn: r.drawn, repeating: true}
	x.dependencies = dependencies{}
	if s.Kind == typed.NamedModel {
		x.captured = outer.captured
	}
	cursors := x.cursors
	x.cursors = nil
	defer func() { x.locals, x.dependencies, x.cursors = outer, outerDependencies, cursors }()
	d := x.expr(r.value)
	x.drawn = r.drawn
	b := x.binding(s, d, r.value, r.scope)
	if (s.Kind == typed.Snapshot || outer.captured == nil) && x.unrolled == x.env.Unrolled {
		if x.Refreshed == nil {
			x.Refreshed = map[*typed.Symbol]*Binding{}
		}
		x.Refreshed[s] = b
	}
	return b
}

// names returns what some names stand for now, for what is compiled apart.
func (x *expander) names(at source.Place, symbols []*typed.Symbol) map[*typed.Symbol]*Binding {
	names := make(map[*typed.Symbol]*Binding, len(symbols))
	for _, s := range symbols {
		if s.Kind != typed.Local || x.env.Lookup(s) != nil {
			names[s] = x.use(at, s)
		}
	}
	return names
}
