package expand

// This file keeps a model with rolled loops until it is used, since each query rolls it in its own way.

import (
	"maps"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A template is a model, and what its names and indices stood for where it was declared.
type template struct {
	e      *typed.Expr
	scope  *formula.Scope
	caller *source.Site
	bound  map[*typed.Symbol]*diagram.Diagram
	// fixed has the diagram of each step that is the same in every round.
	fixed map[*typed.Expr]*diagram.Diagram
}

func (t *template) Size() int { return t.e.Model.Size }

func templateOf(d *diagram.Diagram) *template {
	t, _ := d.Unnamed().Template.(*template)
	return t
}

func withWhole(scope *formula.Scope, index *typed.Index, value int) *formula.Scope {
	return scope.WithRounded(index, tensor.NumberOf(float64(value)), nil)
}

// template returns what stands in for a model whose lets are bound. Its first rounds are expanded now, so that the
// names in them keep the values that they have now.
func (x *expander) template(e *typed.Expr) *diagram.Diagram {
	t := &template{e: e, scope: x.scope, caller: x.caller, fixed: map[*typed.Expr]*diagram.Diagram{}}
	x.firstRounds(e.Model.Steps, func(step *typed.Step) {
		if step.Varies {
			x.expr(step.Of)
		} else if t.fixed[step.Of] == nil {
			t.fixed[step.Of] = x.expr(step.Of)
		}
	})
	t.bound = maps.Clone(x.bound)
	d := diagram.ID(nil)
	d.Template = t
	return d
}

// firstRounds visits some steps, and those of their loops as they are in the first round.
func (x *expander) firstRounds(steps []typed.Step, visit func(*typed.Step)) {
	for i := range steps {
		loop, outer := steps[i].Loop, x.scope
		if loop == nil {
			visit(&steps[i])
			continue
		}
		x.scope = withWhole(outer, loop.Index, loop.From)
		x.bindAll(loop.Lets)
		x.firstRounds(loop.Steps, visit)
		x.scope = outer
	}
}

// drawsInLoops reports whether a model would draw anew each time that its template was used.
func (x *expander) drawsInLoops(m *typed.Model) bool {
	uses, seen := map[*typed.Expr]int{}, map[*typed.Expr]bool{}
	for _, step := range m.Steps {
		if uses[step.Of]++; step.Loop != nil && bodyDraws(&step.Loop.Body, seen) || uses[step.Of] == 2 && draws(step.Of, seen) {
			return true
		}
	}
	return false
}

func bodyDraws(body *typed.Body, seen map[*typed.Expr]bool) bool {
	for _, let := range body.Lets {
		if draws(let.Value, seen) {
			return true
		}
	}
	for _, step := range body.Steps {
		if draws(step.Of, seen) || step.Loop != nil && bodyDraws(&step.Loop.Body, seen) {
			return true
		}
	}
	return false
}

// draws reports whether e holds a sample or a random table that is not among those seen.
func draws(e *typed.Expr, seen map[*typed.Expr]bool) bool {
	if e == nil || seen[e] {
		return false
	}
	seen[e] = true
	parts, numbers := e.Args[:len(e.Args):len(e.Args)], []*typed.Num{e.Num}
	switch {
	case e.Op == typed.OpSample, e.Table != nil && e.Table.Random, e.Model != nil && bodyDraws(&e.Model.Body, seen):
		return true
	case e.Def != nil && e.Def.Samples:
		return true
	case e.Def != nil:
		parts = append(parts, e.Def.Body)
	case e.Table != nil && e.Table.Formula != nil:
		numbers = append(numbers, e.Table.Formula.Numbers()...)
	case e.Table != nil:
		parts = append(parts, e.Table.Of)
	case e.Query != nil:
		for _, c := range e.Query.Conditions {
			parts = append(parts, c.State)
		}
	}
	eachNumber(numbers, func(n *typed.Num) {
		if n.Op == typed.Entry {
			parts = append(parts, n.Read.Of)
		}
	})
	for _, part := range parts {
		if draws(part, seen) {
			return true
		}
	}
	return false
}

// enter puts the expander where the model was declared, until leave.
func (t *template) enter(x *expander) (leave func()) {
	scope, caller, bound, calls := x.scope, x.caller, x.bound, x.calls
	x.scope, x.caller, x.bound, x.calls = t.scope, t.caller, maps.Clone(t.bound), nil
	return func() { x.scope, x.caller, x.bound, x.calls = scope, caller, bound, calls }
}

func (t *template) writeOut(x *expander) *diagram.Diagram {
	defer t.enter(x)()
	return x.writeOut(t.e, maps.Clone(t.fixed))
}

// asDiagram returns the diagram of a model, under the names that it has. It stays rolled if it has few wires.
func (x *expander) asDiagram(e *typed.Expr, d *diagram.Diagram) *diagram.Diagram {
	t := templateOf(d)
	if t == nil {
		return d
	}
	if d.Op == diagram.OpNamed {
		return diagram.Named(d.Name, x.asDiagram(e, d.Parts[0]))
	}
	m, width := t.e.Model, 0
	for _, r := range append(m.In[:len(m.In):len(m.In)], m.Out...) {
		width += r.Region.Size()
	}
	var made *diagram.Diagram
	if width < diagram.LeastRolled || x.env.Drawing {
		made = x.rolledQuery(e, t, &typed.Query{Model: m, In: m.In, Targets: m.Out}, nil, nil)
	}
	if made == nil {
		made = t.writeOut(x)
	}
	made.Template = t
	return made
}
