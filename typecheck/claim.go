package typecheck

// This file checks check, prove and rule.

import (
	"sdc/ast"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// sides checks the sides of a claim: diagrams on the same wires. A number stands for every entry.
func (c *Checker) sides(nodes []ast.Expr) []*typed.Expr {
	terms, _ := c.alike(nodes, c.exprs(nodes), true)
	sides := make([]*typed.Expr, len(terms))
	for i, t := range terms {
		sides[i] = t.expr
	}
	return sides
}

// comparison checks two sides, and a tolerance that may be nil.
func (c *Checker) comparison(nodes []ast.Expr, values []value, op ast.Op, within ast.Expr) *typed.Comparison {
	terms, s := c.alike(nodes, values, true)
	// While an index is unknown, the sign of a type may be a guess: the diagrams of each round tell better.
	result := &typed.Comparison{Left: terms[0].expr, Right: terms[1].expr, Op: op, Signed: s.signed && len(c.indices) == 0}
	if within != nil {
		tolerance := c.number(within)
		if tolerance.High < 0 {
			c.failf(within, "within needs a number that is not negative")
		}
		result.Within = &tolerance.Num
	}
	return result
}

func (c *Checker) checkStmt(s *ast.Check) typed.Action {
	nodes := []ast.Expr{s.Left, s.Right}
	return &typed.Check{Comparison: c.comparison(nodes, c.exprs(nodes), s.Op.Op, s.Within)}
}

func (c *Checker) proveStmt(s *ast.Prove) typed.Action {
	c.needIndices()
	nodes, result := []ast.Expr{s.First}, &typed.Prove{}
	for _, link := range s.Links {
		nodes = append(nodes, link.To)
		result.Links = append(result.Links, typed.Link{Op: link.Op.Op, By: c.laws(link.By)})
	}
	result.Sides = c.sides(nodes)
	if c.options.Explain {
		result.Templates = c.templates(s)
	}
	if s.Name != nil {
		result.Lemma = c.newLaw(s.Name)
	}
	return result
}

func (c *Checker) ruleStmt(s *ast.Rule) typed.Action {
	c.needIndices()
	sides := c.sides([]ast.Expr{s.Left, s.Right})
	return &typed.Rule{Law: c.newLaw(s.Name), Left: sides[0], Right: sides[1], Op: s.Op.Op}
}

func (c *Checker) newLaw(name *ast.Ident) *typed.Law {
	l := &typed.Law{Name: c.prefix + name.Name}
	c.declare(name, law{l})
	return l
}

func (c *Checker) laws(names []ast.Expr) []*typed.Law {
	laws := make([]*typed.Law, len(names))
	for i, e := range names {
		if name, ok := e.(*ast.Ident); ok && c.scope.lookup(name.Name) == nil && !c.scope.isIncomplete() {
			c.failBecause(badName, c.errorf(e, "unknown rule %s", name.Name).WithHint(source.Suggest(name.Name, c.scope.names(is[law]))))
		}
		v := c.head(e)
		if !is[law](v) {
			c.failf(e, "%s is %s, where a rule or a named proof is needed", c.source(e), v.noun())
		}
		laws[i] = v.(law).Law
	}
	return laws
}
