package typecheck

// This file checks independent(m, x, y | z), which stands for an equation between joints.

import (
	"slices"

	"sdc/ast"
	"sdc/typecheck/typed"
)

func (c *Checker) independenceStmt(s *ast.Independence) typed.Action {
	if s.Keyword != "check" {
		c.needIndices()
	}
	left, right := c.independence(s.Call)
	switch s.Keyword {
	case "check":
		nodes := []ast.Expr{s.Call, s.Call}
		return &typed.Check{Comparison: c.comparison(nodes, []value{left, right}, ast.Equal, s.Within)}
	case "rule":
		return &typed.Rule{Law: c.newLaw(s.Name), Left: left.expr, Right: right.expr, Op: ast.Equal}
	default:
		proof := &typed.Prove{Sides: []*typed.Expr{left.expr, right.expr}, Links: []typed.Link{{Op: ast.Equal, By: c.laws(s.By)}}}
		if s.Name != nil {
			proof.Lemma = c.newLaw(s.Name)
		}
		return proof
	}
}

// independence returns P(x, y, z) P(z) and P(x, z) P(y, z), in which z and the model's inputs are inputs.
func (c *Checker) independence(e *ast.Call) (left, right *term) {
	if len(e.Args) != 3 {
		c.fail(c.errorf(e, "independent takes a model and two variables, or lists of them").
			WithHint("for example independent(m, x, [y, z] | w)"))
	}
	if m := c.term(e.Args[0]); m.model != nil {
		c.nonNegative(e.Args[0], m, "independent")
	} else {
		c.failf(e.Args[0], "independent needs a model, but %s is a diagram without named variables", c.source(e.Args[0]))
	}
	joint := func(targets ...[]ast.Expr) *term {
		query := *e
		query.Args = slices.Concat(e.Args[:1], slices.Concat(targets...))
		return c.asTerm(e, c.query(&query, "joint"))
	}
	pair := func(f, g *term) *term {
		both := signature{in: slices.Concat(f.in, g.in), out: slices.Concat(f.out, g.out)}
		copied := c.wiringOn(e, typed.OpCopy, f.in, signature{in: f.in, out: both.in})
		return c.operation(e, typed.OpSeq, signature{in: f.in, out: both.out}, copied, c.operation(e, typed.OpPar, both, f, g))
	}
	x, y := listed(e.Args[1]), listed(e.Args[2])
	return pair(joint(x, y), joint()), pair(joint(x), joint(y))
}

// listed returns the items of a list, or else e alone.
func listed(e ast.Expr) []ast.Expr {
	if list, ok := e.(*ast.List); ok {
		return list.Items
	}
	return []ast.Expr{e}
}
