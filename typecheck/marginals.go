package typecheck

// This file checks what is read from a set of marginals: post.x, post.s[t], post.low[2].s.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// marginals are the posteriors of some variables of a model, all from one pass.
type marginals struct {
	expr *typed.Expr
	// targets is nil if all the variables were asked for.
	targets selection
	// of is the model, or the inner one that the name so far has reached. Its variables' names start with prefix.
	of     *view
	prefix string
}

// familyMarginals is post.s, before its index.
type familyMarginals struct {
	marginals
	family *family
}

func (marginals) noun() string       { return "a set of marginals" }
func (familyMarginals) noun() string { return "a family of marginals" }

// namedMarginals returns m under a name, and the binding that it needs.
func (c *Checker) namedMarginals(name *ast.Ident, m marginals) (marginals, *typed.Let) {
	t, let := c.named(name, &term{expr: m.expr})
	m.expr = t.expr
	return m, let
}

func (c *Checker) marginalsMember(e *ast.Select, m marginals) value {
	name := e.Name.Name
	inner := m.of.families[name] != nil && m.of.families[name].inner
	f := familyMarginals{m, c.familyOf(m.of.model, e.Name, name, inner)}
	asked := func(r run) bool { return r.family == f.family }
	if !inner && m.targets != nil && !slices.ContainsFunc(m.targets, asked) {
		c.fail(c.errorf(e, "%s has no marginal of %s", c.source(e.X), name).WithHint("list " + name + " among the targets of its query"))
	}
	if f.family.Rank == 0 && len(f.family.Blocks) > 0 {
		return c.marginal(e, f, nil)
	}
	return f
}

// marginal checks the member of a family at some indices, which are in e.
func (c *Checker) marginal(e ast.Expr, f familyMarginals, indices []ast.Expr) value {
	if f.family.inner {
		inner := c.innersOf(f.of.model, e)
		if len(inner) != 1 {
			c.failf(e, "one inner model is needed here, not %d", len(inner))
		}
		f.prefix += typed.Name(f.family.Name, c.region(e, indices).Corner()) + "."
		f.of = f.of.inners[inner[0]].through(f.of.outside)
		return f.marginals
	}
	if len(indices) != f.family.Rank || len(f.family.Blocks) == 0 {
		c.fail(c.errorf(e, "%s names no variable of the model", c.source(e)).WithHint(f.family.extent()))
	}
	member := &typed.Member{Family: f.prefix + f.family.Name, Hull: f.family.hull()}
	oneWire := !slices.ContainsFunc(f.family.origins, func(o origin) bool { return o.wire != f.family.origins[0].wire })
	known := true
	for _, index := range indices {
		n := c.whole(index)
		member.Index, known = append(member.Index, &n.Num), known && n.known()
	}
	variable := selection{{family: f.family, each: diagram.Type{f.family.origins[0].wire}}}
	if known || !oneWire { // the type then depends on the index
		variable = c.members(f.of.model, e, false)
	}
	t := c.operation(e, typed.OpMarginal, signature{out: f.of.seen(variable)[0].each}, &term{expr: f.expr})
	c.store(&t.expr.Wires, t.out)
	t.expr.Member = member
	return t
}

// onlyMoments notes that just the mean and covariance of f are used. Those are all that marginals keep of a mixture.
func onlyMoments(f *term) {
	if f.expr.Op == typed.OpMarginal {
		f.expr.Member.Collapsed = true
	}
}
