package typecheck

// This file checks chain, tensor and sum.

import (
	"slices"

	"sdc/ast"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

// comprehension checks chain, tensor and sum.
func (c *Checker) comprehension(e *ast.Comprehension) (v value) {
	join, op := typed.OpSum, ast.Operator{Span: e.Fun.Span, Op: ast.Plus}
	switch name, _ := c.ident(e.Fun).(builtin); name {
	case "chain":
		join, op.Op = typed.OpSeq, ast.Then
	case "tensor":
		join, op.Op = typed.OpPar, ast.Times
	case "sum":
	default:
		c.failf(e.Fun, "only the built-in chain, tensor and sum take a loop")
	}
	s := c.domain(e.Over)
	length := c.length(s)
	if length.High == 0 {
		if join != typed.OpPar {
			c.failBecause(badValue, c.errorf(e, "this %s is empty", e.Fun.Name))
		}
		return constant(1)
	}
	if (length.High > 1 || !length.known()) && c.once(e, e.Var, s, func(i *index) { v = c.joinOnce(e, join, s, i) }) {
		return v
	}
	// Unrolled, it is the chain of operators that it stands for.
	var values []value
	faults := len(c.faults)
	c.unroll(e.Var, s, func(*number) bool {
		values = append(values, c.expr(e.Body))
		return false
	})
	if len(c.faults) > faults {
		panic(abandon{})
	}
	if len(values) == 1 {
		return values[0]
	}
	operands, ops := slices.Repeat([]ast.Expr{e.Body}, len(values)), slices.Repeat([]ast.Operator{op}, len(values)-1)
	return c.chainOf(&ast.Chain{Span: e.Span, Operands: operands, Ops: ops}, values)
}

// joinOnce checks the body of a comprehension with its index unknown.
func (c *Checker) joinOnce(e *ast.Comprehension, join typed.Op, s domain, i *index) value {
	open, waiting := len(c.open), len(c.waiting)
	body, length := c.expr(e.Body), c.length(s)
	body = c.asValue(e.Body, body)
	if join == typed.OpSum && c.hasArrays() {
		return mapped(c.array(e.Body, body, 0), func(_ int, n *number) *number { return c.sumOfNumbers(e, s, i, n, length) })
	}
	if join == typed.OpSum && (c.formula != nil || is[*number](body)) {
		return c.sumOfNumbers(e, s, i, c.asNumber(e.Body, body), length)
	}
	if c.formula != nil || is[*number](body) {
		i.needed = true
		return nil
	}
	f := c.asTerm(e.Body, body)
	result := f.signature
	// Wiring that the body does not decide may be on other wires in each round.
	undecided := slices.ContainsFunc(c.open[open:], func(o openWire) bool { return c.isOpen(o.wire) })
	switch join {
	case typed.OpSeq:
		i.wanted = true
		i.needed = i.needed || undecided && !slices.Equal(c.resolved(f.in), c.resolved(f.out))
		c.feedsItself(e.Body, f)
		c.repeatable(e, f, length)
	case typed.OpPar:
		i.needed = i.needed || undecided
		result = c.copies(e, f, e.Over, length)
	default:
	}
	t := c.operation(e, typed.OpJoin, result, f)
	t.expr.Join, t.expr.Loop = join, s.typed(i)
	if !i.used && len(c.waiting) == waiting { // a table that waits for its type may yet use it
		t.expr.Loop.Index = nil
	}
	return t
}

func (c *Checker) sumOfNumbers(e *ast.Comprehension, s domain, i *index, body, length *number) *number {
	num := typed.Num{Op: typed.Total, A: &body.Num, NumDetail: &typed.NumDetail{Loop: s.typed(i)}}
	n := c.derived(e, num, body.With(ir.Mul, length.Bounds), append(s.numbers(), body)...)
	n.free = slices.DeleteFunc(n.free, func(other *index) bool { return other == i })
	if length.High <= greatestCost || length.known() {
		n.cost *= length.High
		c.limitCost(e, n)
	}
	return c.folded(n)
}
