package typecheck

// This file checks numbers. One that depends on no index is computed here.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A number is a typed number, with what is known about it early.
type number struct {
	typed.Num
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
	formula *tableFormula
	used    bool
	// wanted is set if knowing the value might mend an error, and needed if the value is needed in any case.
	wanted, needed bool
	// picksData is set once some data of unknown length has depended on this index alone.
	picksData bool
	// group is nil unless the body of the loop is being checked for some of its rounds.
	group *roundGroup
}

// greatestCost limits the steps in one number, which nested sums and defs can multiply.
const greatestCost = 1e8

func constant(x float64) *number { return rounded(tensor.NumberOf(x), nil) }

// rounded returns a known number. The exact number that it stands for is nil if that is its shortest decimal.
func rounded(value tensor.Number, exact *diagram.Exact) *number {
	return &number{Num: typed.Num{Value: value, Exact: exact, Bounds: typed.Around(value)}, cost: 1}
}

func (c *Checker) numeral(e *ast.Number) *number {
	const alwaysExact = 15 // digits
	text := c.place(e).Text()
	if len(text) <= alwaysExact && !e.OutOfRange {
		return constant(e.Value)
	}
	value, err := tensor.ParseNumber(text)
	c.must(e, err)
	return rounded(value, &diagram.Exact{Op: diagram.Literal, Text: text})
}

func (n *number) known() bool { return n.Op == typed.Const }

// float returns the nearest float64 to a known number.
func (n *number) float() float64 { return n.Value.Float() }

func (n *number) rounded() formula.Rounded { return formula.Rounded{Value: n.Value, Exact: n.Exact} }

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

func newIndex(name *ast.Ident, b typed.Bounds, f *tableFormula) *index {
	i := &index{Index: typed.Index{Name: name.Name, Whole: f != nil}, formula: f}
	i.number = &number{Num: typed.Num{Op: typed.Current, Index: &i.Index, Bounds: b}, free: []*index{i}, cost: 1}
	return i
}

// declareIndex declares an index whose value is not known.
func (c *Checker) declareIndex(name *ast.Ident, b typed.Bounds) *index {
	i := newIndex(name, b, c.formula)
	c.indices = append(slices.Clip(c.indices), i)
	c.declare(name, i.number)
	return i
}

// derived returns a number that is computed from others, by num.
func (c *Checker) derived(node ast.Node, num typed.Num, b typed.Bounds, operands ...*number) *number {
	num.Place, num.Bounds, num.Reads = c.place(node), b, num.Op == typed.Entry
	n := &number{Num: num, cost: 1, late: num.Reads || num.Op == typed.SizeOf || num.Op == typed.LabelOf}
	for _, operand := range operands {
		n.cost, n.late, n.Reads = n.cost+operand.cost, n.late || operand.late, n.Reads || operand.Reads
		n.Real = n.Real || operand.Real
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

// evaluate returns the value of a number that depends on no index.
func (c *Checker) evaluate(num *typed.Num) *number {
	x, _, err := formula.Evaluate(c.ctx, num, nil, c.caller)
	if err != nil {
		c.failBecause(badValue, (&source.Site{Place: num.Place, Caller: c.caller}).List(err)[0])
	}
	return rounded(x, formula.Exact(num, nil))
}

func (c *Checker) unary(node ast.Node, fn ir.Fn, a *number) *number {
	if a.known() {
		if x := fn.Apply(a.Value, a.Value); !x.IsNaN() && x.InRange() {
			return rounded(x, formula.ExactOf(fn, x, a.rounded()))
		}
	}
	return c.folded(c.derived(node, typed.Num{Op: typed.Apply, Fn: fn, A: &a.Num}, a.After(fn), a))
}

func (c *Checker) binary(node ast.Node, fn ir.Fn, a, b *number) *number {
	if a.known() && b.known() {
		if x := fn.Apply(a.Value, b.Value); !x.IsNaN() && x.InRange() {
			return rounded(x, formula.ExactOf(fn, x, a.rounded(), b.rounded()))
		}
	}
	return c.folded(c.derived(node, typed.Num{Op: typed.Apply, Fn: fn, A: &a.Num, B: &b.Num}, a.With(fn, b.Bounds), a, b))
}

// folded returns n as a known number, if it depends on nothing. It reports one that has no value.
func (c *Checker) folded(n *number) *number {
	if len(n.free) == 0 && !n.late {
		return c.evaluate(&n.Num)
	}
	return n
}

// arithmetic applies an operator of the language to two numbers.
func (c *Checker) arithmetic(op ast.Operator, a, b *number) *number {
	switch op.Op {
	case ast.And:
		return c.choose(op, a, c.unary(op, ir.Support, b), constant(0))
	case ast.Or:
		return c.choose(op, a, constant(1), c.unary(op, ir.Support, b))
	case ast.Greater:
		return c.binary(op, ir.Less, b, a)
	case ast.GreaterEqual:
		return c.binary(op, ir.LessEqual, b, a)
	case ast.MatMul:
		c.failf(op, "@ multiplies a matrix and a vector, not two numbers")
	default:
	}
	return c.binary(op, functionOf[op.Op], a, b)
}

var functionOf = [...]ir.Fn{
	ast.Equal: ir.Equal, ast.NotEqual: ir.NotEqual, ast.Less: ir.Less, ast.LessEqual: ir.LessEqual,
	ast.Plus: ir.Add, ast.Minus: ir.Sub, ast.Times: ir.Mul, ast.Divide: ir.Div, ast.Modulo: ir.Mod, ast.Power: ir.Pow,
}

// choose returns a if the condition is not 0, else b.
func (c *Checker) choose(node ast.Node, condition, a, b *number) *number {
	switch {
	case !condition.known():
	case condition.Value.IsZero():
		return b
	default:
		return a
	}
	num := typed.Num{Op: typed.Choose, A: &condition.Num, NumDetail: &typed.NumDetail{Rest: []*typed.Num{&a.Num, &b.Num}}}
	n := c.derived(node, num, a.Or(b.Bounds), condition, a, b)
	n.cost -= min(a.cost, b.cost)
	return n
}

// number checks an expression that must be a number.
func (c *Checker) number(e ast.Expr) *number { return c.asNumber(e, c.expr(e)) }

func (c *Checker) asNumber(e ast.Expr, v value) *number {
	if n, ok := v.(*number); ok {
		return n
	}
	if data, ok := c.asRows(e, v); ok {
		return c.rowNumber(e, data)
	}
	if x, ok := v.(vector); ok && len(x.items) == 1 {
		return x.items[0]
	}
	if !isDiagram(v) {
		c.failf(e, "%s is %s, where a number is needed", c.source(e), v.noun())
	}
	t := c.asTerm(e, v)
	switch {
	case c.formula != nil, c.isRealState(t):
		return c.inFormula(e, t)
	case !t.isScalar():
		c.failf(e, "%s is a diagram, %s, where a number is needed", c.source(e), c.show(t.signature))
	}
	return c.entry(e, t, nil)
}

// asValue returns v, but a number that reads diagrams as a scalar, which can be named and keep its value.
func (c *Checker) asValue(e ast.Expr, v value) value {
	if n, ok := v.(*number); ok && n.Reads && c.formula == nil {
		return c.scalar(e, n)
	}
	return v
}

// early refuses a number that reads a diagram, where it would decide a type or a range.
func (c *Checker) early(e ast.Node, n *number) *number {
	if n.Reads && c.formula == nil {
		c.fail(c.errorf(e, "%s is a diagram, where a number is needed that is known before anything runs", c.source(e)).
			WithHint("a type or a range cannot depend on a diagram or a var; to end a loop early, use break"))
	}
	return n
}

// whole checks a number that must be whole.
func (c *Checker) whole(e ast.Expr) *number { return c.unary(e, ir.Whole, c.number(e)) }

// static returns the value of a number that a type depends on.
func (c *Checker) static(e ast.Node, n *number) float64 {
	if !c.early(e, n).known() {
		n.want()
		c.failf(e, "%s must be known before anything runs", c.source(e))
	}
	return n.float()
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
