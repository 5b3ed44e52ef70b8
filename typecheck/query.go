package typecheck

// This file checks joint, infer and marginals.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type queryBuilder struct {
	*Checker
	typed.Query
	// unfed has the model's inputs that no condition has reached, and replaced what has been fed or intervened on.
	unfed, replaced map[diagram.Var]bool
	// asked are the wires of the lone variables.
	asked diagram.Type
}

func (c *Checker) query(e *ast.Call, name builtin) value {
	if len(e.Args) == 0 {
		c.failf(e, "%s needs a model", name)
	}
	m := c.term(e.Args[0])
	if m.model == nil {
		c.fail(c.errorf(e.Args[0], "%s needs a model, but %s is a diagram without named variables", name, c.source(e.Args[0])).
			WithHint("name its wires: model () -> (y) { y <- f }"))
	}
	q := &queryBuilder{
		Checker: c, Query: typed.Query{Model: &m.model.Model},
		unfed: map[diagram.Var]bool{}, replaced: map[diagram.Var]bool{},
	}
	for _, v := range m.model.In {
		q.unfed[v] = true
	}
	s := signature{signed: m.signed}
	targets := e.Args[1:]
	c.each(len(targets)+len(e.Conditions), func(i int) {
		if i >= len(targets) {
			q.condition(m.model, e.Conditions[i-len(targets)])
			return
		}
		vars, t := c.reach(m.model, targets[i])
		q.Targets, s.out = append(q.Targets, vars...), append(s.out, t...)
	})
	unfed := slices.DeleteFunc(slices.Clone(m.model.In), func(v diagram.Var) bool { return !q.unfed[v] })
	s.in = slices.Concat(m.model.typeOf(unfed), q.asked)
	t := c.operation(e, typed.OpJoint, s, m)
	t.expr.Query = &q.Query
	if name == "joint" {
		return t
	}
	c.nonNegative(e.Args[0], m, string(name))
	if name == "infer" {
		t.expr.Op = typed.OpInfer
		return t
	}
	if len(s.in) > 0 {
		c.failf(e, "marginals needs a value for every input, but %s has none", c.showType(s.in))
	}
	q.All = len(targets) == 0
	return marginals{t.expr}
}

func (q *queryBuilder) condition(m *view, e ast.Condition) {
	vars, t := q.reach(m, e.Var)
	if e.Value == nil {
		q.add(e, vars, nil)
		q.asked = append(q.asked, t...)
		return
	}
	if e.Op == ast.Drawn {
		q.add(e, vars, q.expect(e.Value, q.expr(e.Value), signature{out: t}, "evidence on "+q.source(e.Var)))
		return
	}
	if list, ok := e.Value.(*ast.List); ok {
		q.oneEach(e, vars, t, len(list.Items))
		for i, item := range list.Items {
			q.value(e, item, vars[i:i+1], t[i:i+1])
		}
		return
	}
	q.value(e, e.Value, vars, t)
}

func (q *queryBuilder) data(e ast.Condition, data series, vars []diagram.Var, t diagram.Type) {
	q.oneEach(e, vars, t, len(data.Values))
	for i, position := range data.Values {
		if _, ok := q.link(t[i], data.Wire); !ok {
			q.failf(e.Value, "%s is data on %s, but %s is on %s", q.source(e.Value), data.Wire.Name, q.source(e.Var), q.showType(t[i:i+1]))
		}
		q.fix(e, vars[i], int(position))
	}
}

func (q *queryBuilder) oneEach(e ast.Condition, vars []diagram.Var, t diagram.Type, values int) {
	if len(t) == len(vars) && values == len(vars) {
		return
	}
	err := q.errorf(e.Value, "%s is %s, but this gives %s",
		q.source(e.Var), source.Count(len(vars), "variable"), source.Count(values, "value"))
	if len(vars) == 1 {
		err.Hint = "soft evidence is written with ~, as in " + q.source(e.Var) + " ~ [0.8, 0.2]"
	}
	q.fail(err)
}

// value gives variables the value of one expression, which may be missing.
func (q *queryBuilder) value(e ast.Condition, node ast.Expr, vars []diagram.Var, t diagram.Type) {
	concrete := q.concrete(t)
	if isWildcard(node) || len(concrete) == 1 && q.isMissing(node, concrete[0]) {
		return
	}
	if name, ok := node.(*ast.Ident); ok && len(vars) > 1 && q.find(name.Name) == nil && q.isLabel(node, concrete[:1]) {
		q.oneEach(e, vars, t, 1)
	}
	given := q.labelOr(node, t)
	if data, ok := given.(series); ok {
		q.data(e, data, vars, t)
		return
	}
	if len(vars) != 1 && (is[*number](given) || is[text](given)) {
		q.oneEach(e, vars, t, 1)
	}
	switch v := q.stateOf(node, given, t).(type) {
	case *number:
		if len(concrete) == 1 && v.known() {
			q.fix(e, vars[0], int(v.float()))
		} else {
			q.add(e, vars, q.pointAt(node, concrete, t, v))
		}
	case *term:
		q.state(e, vars, v)
	}
}

// state gives variables a state, which may be an item of data.
func (q *queryBuilder) state(e ast.Condition, vars []diagram.Var, v *term) {
	if isDatum(v) {
		datum := v.expr
		if datum.Num.Op == typed.Const {
			q.fix(e, vars[0], int(datum.Data.Values[int(datum.Num.Value.Float())-1]))
			return
		}
		if q.unfed[vars[0]] && slices.Contains(datum.Data.Values, typed.Missing) {
			v.position.need() // an input whose value is missing stays an input
		}
	}
	q.add(e, vars, v)
}

// role says what a condition does to a variable. A condition on one of the model's inputs feeds that input.
func (q *queryBuilder) role(e ast.Condition, v diagram.Var) typed.Role {
	if !e.Do && !q.unfed[v] {
		return typed.Observe
	}
	if q.replaced[v] {
		q.failf(e, "%s has been given a value already", q.source(e.Var))
	}
	q.replaced[v] = true
	if q.unfed[v] {
		delete(q.unfed, v)
		return typed.Feed
	}
	return typed.Intervene
}

// fix gives a variable a known position. Runs of them share one condition.
func (q *queryBuilder) fix(e ast.Condition, v diagram.Var, position int) {
	if position == typed.Missing {
		return
	}
	role := q.role(e, v)
	if n := len(q.Conditions); n == 0 || q.Conditions[n-1].Positions == nil || q.Conditions[n-1].Role != role {
		q.Conditions = append(q.Conditions, typed.Condition{Role: role})
	}
	last := &q.Conditions[len(q.Conditions)-1]
	last.Vars, last.Positions = grow.Append(last.Vars, v), grow.Append(last.Positions, position)
}

// add gives variables a state or, if that is nil, makes them inputs.
func (q *queryBuilder) add(e ast.Condition, vars []diagram.Var, state *term) {
	if state == nil {
		for i, v := range vars {
			q.Conditions = append(q.Conditions, typed.Condition{Role: q.role(e, v), Vars: vars[i : i+1]})
		}
		return
	}
	// If only some of a family are inputs, the stronger role serves for all.
	condition := typed.Condition{Vars: vars, State: state.expr}
	for _, v := range vars {
		condition.Role = max(condition.Role, q.role(e, v))
	}
	q.Conditions = append(q.Conditions, condition)
}
