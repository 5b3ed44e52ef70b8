package typecheck

// This file checks numbers. One that depends on no index is computed here.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/typecheck/typed"
)

// A number is a typed number, with what is known about it early.
type number struct {
	typed.Num
	// bounds tell the sign of a scalar that follows an index.
	bounds
	// free are the indices that it depends on.
	free []*index
	// cost is about how many steps it takes to evaluate.
	cost float64
	// late is set if it needs a table, or the length of a record.
	late bool
}

// An index is the variable of a loop or formula, while its value is not known.
type index struct {
	typed.Index
	number  *number
	formula *formula
	used    bool
	// wanted is set if knowing the value might mend an error, and needed if the value is needed in any case.
	wanted, needed bool
}

// greatestCost limits the steps in one number, which nested sums and defs can multiply.
const greatestCost = 1e8

func constant(x float64) *number {
	return &number{Num: typed.Num{Value: x}, bounds: bounds{x, x}, cost: 1}
}

func (n *number) known() bool { return n.Op == typed.Const }

// isTiny reports whether n is known, and so small that 1 / n is too large for a float64.
func (n *number) isTiny() bool { return n.known() && n.Value != 0 && math.IsInf(1/n.Value, 0) }

// want asks the loops that n depends on to unroll if there is an error.
func (n *number) want() {
	for _, i := range n.free {
		i.wanted = true
	}
}

// need has the loops that n depends on unrolled.
func (n *number) need() {
	for _, i := range n.free {
		i.needed = true
	}
}

func newIndex(name *ast.Ident, b bounds, f *formula) *index {
	i := &index{Index: typed.Index{Name: name.Name}, formula: f}
	i.number = &number{Num: typed.Num{Op: typed.Current, Index: &i.Index}, bounds: b, free: []*index{i}, cost: 1}
	return i
}

// declareIndex declares an index whose value is not known.
func (c *Checker) declareIndex(name *ast.Ident, b bounds) *index {
	i := newIndex(name, b, c.formula)
	c.indices = append(slices.Clip(c.indices), i)
	c.declare(name, i.number)
	return i
}

// derived returns a number that is computed from others, by num.
func (c *Checker) derived(node ast.Node, num typed.Num, b bounds, operands ...*number) *number {
	num.Place = c.place(node)
	n := &number{Num: num, bounds: b, cost: 1, late: num.Op == typed.Entry || num.Op == typed.SizeOf || num.Op == typed.LabelOf}
	for _, operand := range operands {
		n.cost, n.late = n.cost+operand.cost, n.late || operand.late
		for _, i := range operand.free {
			if !slices.Contains(n.free, i) {
				n.free = append(n.free, i)
			}
		}
	}
	c.limitCost(node, n)
	return n
}

func (c *Checker) limitCost(node ast.Node, n *number) {
	if n.cost > greatestCost {
		n.want()
		c.failf(node, "this number takes more than the limit of 100 million steps")
	}
}

// evaluate returns the present value of num.
func (c *Checker) evaluate(num *typed.Num) float64 {
	calc := typed.Calculator{Caller: c.caller}
	x := calc.Of(num)
	c.calculated(calc)
	return x
}

func (c *Checker) calculated(calc typed.Calculator) {
	if calc.Err != nil {
		c.failBecause(badValue, calc.Err)
	}
}

func (c *Checker) unary(node ast.Node, op typed.NumOp, a *number) *number {
	num := typed.Num{Op: op, A: &a.Num, Place: c.place(node)}
	if a.known() {
		return constant(c.evaluate(&num))
	}
	return c.derived(node, num, a.after(op), a)
}

func (c *Checker) binary(node ast.Node, op typed.NumOp, a, b *number) *number {
	num := typed.Num{Op: op, A: &a.Num, B: &b.Num, Place: c.place(node)}
	if a.known() && b.known() {
		return constant(c.evaluate(&num))
	}
	return c.derived(node, num, a.with(op, b.bounds), a, b)
}

// arithmetic applies an operator of the language to two numbers.
func (c *Checker) arithmetic(op ast.Operator, a, b *number) *number {
	switch op.Op {
	case ast.Greater:
		return c.binary(op, typed.Less, b, a)
	case ast.GreaterEqual:
		return c.binary(op, typed.LessEqual, b, a)
	}
	return c.binary(op, numOps[op.Op], a, b)
}

var numOps = [...]typed.NumOp{
	ast.Or: typed.Or, ast.And: typed.And, ast.Equal: typed.Equal, ast.NotEqual: typed.NotEqual,
	ast.Less: typed.Less, ast.LessEqual: typed.LessEqual, ast.Plus: typed.Add, ast.Minus: typed.Sub,
	ast.Times: typed.Mul, ast.Divide: typed.Div, ast.Modulo: typed.Mod, ast.Power: typed.Pow,
}

// choose returns a if the condition is not 0, else b.
func (c *Checker) choose(node ast.Node, condition, a, b *number) *number {
	num := typed.Num{Op: typed.Choose, A: &condition.Num, NumDetail: &typed.NumDetail{Rest: []*typed.Num{&a.Num, &b.Num}}}
	return c.derived(node, num, a.or(b.bounds), condition, a, b)
}

// number checks an expression that must be a number.
func (c *Checker) number(e ast.Expr) *number { return c.asNumber(e, c.expr(e)) }

func (c *Checker) asNumber(e ast.Expr, v value) *number {
	if n, ok := v.(*number); ok {
		return n
	}
	if !isDiagram(v) {
		c.failf(e, "%s is %s, where a number is needed", c.source(e), v.noun())
	}
	t := c.asTerm(e, v)
	if c.formula != nil {
		return c.inFormula(e, t)
	}
	err := c.errorf(e, "%s is a diagram, %s, where a number is needed", c.source(e), c.show(t.signature))
	if t.isScalar() {
		err.Hint = "a number is known before anything runs; to compare diagrams, use check or an if statement"
	}
	c.fail(err)
	return nil
}

// whole checks a number that must be whole.
func (c *Checker) whole(e ast.Expr) *number { return c.unary(e, typed.Whole, c.number(e)) }

// static returns the value of a number that a type depends on.
func (c *Checker) static(e ast.Node, n *number) float64 {
	if !n.known() {
		n.want()
		c.failf(e, "%s must be known before anything runs", c.source(e))
	}
	return n.Value
}

// integer checks a whole number that a type depends on.
func (c *Checker) integer(e ast.Expr) int { return int(c.static(e, c.whole(e))) }

// count checks a number of copies that a type depends on.
func (c *Checker) count(e ast.Expr) int {
	n := c.integer(e)
	if n < 0 {
		c.failBecause(badValue, c.errorf(e, "there cannot be %d copies", n))
	}
	return n
}
