package typecheck

// This file checks joint, infer, marginals, mean_field, propagate and expected_counts.

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

type queryBuilder struct {
	*Checker
	typed.Query
	// replaced has what has been fed or intervened on.
	replaced map[familyKey]*typed.Regions
	// asked are the lone variables.
	asked selection
}

func (c *Checker) query(e *ast.Call, name builtin) value {
	if len(e.Args) == 0 {
		c.failf(e, "%s needs a model", name)
	}
	m := c.modelOrTerm(e.Args[0], c.expr(e.Args[0]))
	if m.model == nil {
		c.fail(c.errorf(e.Args[0], "%s needs a model, but %s is a diagram without named variables", name, c.source(e.Args[0])).
			WithHint("name its wires: model () -> (y) { y <- f }"))
	}
	q := &queryBuilder{Checker: c, Query: typed.Query{Model: &m.model.Model, Text: c.queryText(e)}, replaced: map[familyKey]*typed.Regions{}}
	var in, out selection
	targets := e.Args[1:]
	if name == "expected_counts" {
		targets = nil
	}
	c.each(len(targets)+len(e.Conditions), func(i int) {
		if i < len(targets) {
			out = append(out, c.reach(m.model, targets[i])...)
		} else {
			q.condition(m.model, e.Conditions[i-len(targets)])
		}
	})
	for _, r := range m.model.seen(m.model.inputs) {
		in = q.unfed(in, r)
	}
	in = append(in, q.asked...)
	if method := diagram.Method(name); method == diagram.MeanField || method == diagram.Propagate {
		q.Method = method
	}
	q.In, q.Targets, q.Marginals = in.ranges(), out.ranges(), name == "marginals" || q.Method != diagram.Exactly
	t := c.operation(e, typed.OpJoint, signature{in: c.typeOf(e, in), signed: m.signed}, m)
	if t.expr.Query = &q.Query; !q.Marginals {
		t.out = c.typeOf(e, out)
	}
	if name == "joint" {
		return t
	}
	c.nonNegative(e.Args[0], m, string(name))
	if name == "infer" {
		t.expr.Op = typed.OpInfer
		return t
	}
	if len(t.in) > 0 {
		c.failf(e, "%s needs a value for every input, but %s has none", name, c.showType(t.in))
	}
	if name == "expected_counts" {
		return c.expectedCounts(e, t)
	}
	t.expr.Op, q.All = typed.OpMarginals, len(targets) == 0
	return marginals{expr: t.expr, targets: out, of: m.model}
}

// expectedCounts makes the query of e into the counts of its second argument.
func (c *Checker) expectedCounts(e *ast.Call, query *term) *term {
	name := c.arguments(e, 2)[1]
	counted := c.nonNegative(name, c.term(name), "expected_counts")
	c.sized(name, slices.Concat(counted.in, counted.out), "expected_counts")
	if counted.expr.Op != typed.OpSymbol {
		c.failf(name, "expected_counts needs the name of a box, a var or a param, not %s", c.source(name))
	}
	query.expr.Op, query.expr.Args = typed.OpExpectedCounts, append(query.expr.Args, counted.expr)
	return &term{expr: query.expr, signature: counted.signature}
}

// modelOrTerm is asTerm, except that a model's rolled loops stay as they are.
func (c *Checker) modelOrTerm(e ast.Expr, v value) *term {
	if isRolledModel(v) {
		return v.(*term)
	}
	return c.asTerm(e, v)
}

func (c *Checker) queryText(e *ast.Call) *diagram.Query {
	text := &diagram.Query{Model: c.source(e.Args[0])}
	var targets []string
	for _, target := range e.Args[1:] {
		targets = append(targets, c.source(target))
	}
	for _, condition := range e.Conditions {
		text.Conditions = append(text.Conditions, c.source(condition))
	}
	text.Targets = strings.Join(targets, ", ")
	return text
}
