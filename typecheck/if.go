package typecheck

// This file checks if statements.

import (
	"slices"

	"sdc/ast"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

func (c *Checker) ifStmt(s *ast.If) typed.Action {
	result := &typed.If{}
	ok := c.statement(func() { result.Test = c.condition(s) })
	branch := func(block *ast.Block, when bool) []typed.Stmt {
		if block == nil {
			return nil
		}
		if !ok || !isKnown(result.Test) || !result.Test.Num.Value.IsZero() == when {
			return c.block(block)
		}
		// The condition may be what keeps an index in range or, in an unrolled loop, the types right.
		causes := []cause{badName, badType}
		for l := c.loop; l != nil; l = l.outer {
			if l.unrolled {
				causes = causes[:1]
			}
		}
		c.skip(block, func() { c.block(block) }, causes...)
		return nil
	}
	result.Then, result.Else = branch(s.Then, true), branch(s.Else, false)
	if !ok {
		panic(abandon{})
	}
	result.Sets = typed.Sets(result.Then, result.Else)
	result.Breaks = slices.ContainsFunc(result.Then, typed.Stmt.Breaks) || slices.ContainsFunc(result.Else, typed.Stmt.Breaks)
	return result
}

// condition checks the condition of an if statement.
func (c *Checker) condition(s *ast.If) *typed.Test {
	if s.Within == nil {
		return c.test(s.Cond)
	}
	e, ok := s.Cond.(*ast.Chain)
	if !ok || len(e.Ops) != 1 || !e.Ops[0].Op.Compares() {
		c.failf(s.Within, "within stands only after one comparison")
	}
	return &typed.Test{Comparison: c.comparison(e.Operands, c.exprs(e.Operands), e.Ops[0].Op, s.Within)}
}

// test checks a number, or comparisons as in check.
func (c *Checker) test(e ast.Expr) *typed.Test {
	t, _ := c.testOrNumber(e)
	return t
}

func (c *Checker) testOrNumber(e ast.Expr) (*typed.Test, *number) {
	numeric := func(n *number) (*typed.Test, *number) { return &typed.Test{Num: &n.Num}, n }
	switch e := e.(type) {
	case *ast.Paren:
		return c.testOrNumber(e.X)
	case *ast.Unary:
		if e.Op == ast.Not {
			t, n := c.testOrNumber(e.X)
			if n != nil {
				return numeric(c.unary(e, ir.Not, n))
			}
			return &typed.Test{Op: ast.Not, Parts: []*typed.Test{t}}, nil
		}
	case *ast.Chain:
		if op := e.Ops[0]; op.Op == ast.And || op.Op == ast.Or {
			t, n := c.testOrNumber(e.Operands[0])
			for _, operand := range e.Operands[1:] {
				if n != nil && decides(op.Op, n) {
					c.skip(operand, func() { c.test(operand) }, badName)
				} else if next, m := c.testOrNumber(operand); n != nil && m != nil {
					t, n = numeric(c.arithmetic(op, n, m))
				} else {
					t, n = &typed.Test{Op: op.Op, Parts: []*typed.Test{t, next}}, nil
				}
			}
			return t, n
		} else if op.Op.Compares() && len(e.Ops) == 1 {
			values := c.exprs(e.Operands)
			if slices.ContainsFunc(values, isDiagram) {
				return &typed.Test{Comparison: c.comparison(e.Operands, values, op.Op, nil)}, nil
			}
			return numeric(c.chainOf(e, values).(*number))
		}
	}
	return numeric(c.number(e))
}

func isKnown(t *typed.Test) bool { return t.Num != nil && t.Num.Op == typed.Const }
