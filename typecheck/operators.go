package typecheck

// This file checks operators. A run of numbers is arithmetic; anything else composes diagrams.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

func (c *Checker) prefixed(e *ast.Unary) value {
	if e.Op == ast.Not {
		return c.unary(e, ir.Not, c.number(e.X))
	}
	v := c.expr(e.X)
	if c.hasArrays() {
		return mapped(c.array(e.X, v, 0), func(_ int, n *number) *number { return c.unary(e, ir.Neg, n) })
	}
	if c.formula != nil || c.rowTest != nil || is[*number](v) {
		return c.unary(e, ir.Neg, c.asNumber(e.X, v))
	}
	return c.negated(e, c.asTerm(e.X, v))
}

func (c *Checker) negated(node ast.Node, t *term) *term {
	return c.operation(node, typed.OpNegate, signature{t.in, t.out, true}, t)
}

func (c *Checker) chain(e *ast.Chain) value {
	switch e.Ops[0].Op {
	case ast.And, ast.Or:
		return c.logic(e)
	case ast.Then, ast.After:
		return c.outsideFormula(func() value { return c.sequence(e, c.exprs(e.Operands)) })
	default:
		if len(e.Ops) > 1 && e.Ops[0].Op.Compares() { // 0 < x < 1 would compare the truth of 0 < x with 1
			c.fail(c.errorf(e.Ops[1], "comparisons of numbers do not form a chain").WithHint("join them with and, as in 0 < x and x < 1"))
		}
		return c.chainOf(e, c.exprs(e.Operands))
	}
}

// chainOf applies a chain's operators to the values of its operands.
func (c *Checker) chainOf(e *ast.Chain, values []value) value {
	op := e.Ops[0].Op
	if op == ast.Then {
		return c.sequence(e, values)
	}
	if c.hasArrays() && c.rowTest == nil {
		return c.arrayChain(e, values)
	}
	if c.formula != nil || c.rowTest != nil || op.Compares() || onlyNumbers(e, values) {
		for i, v := range values {
			values[i] = c.asNumber(e.Operands[i], v)
		}
	}
	// The numbers at the start are one number.
	rest := *e
	for len(rest.Ops) > 0 && is[*number](values[0]) && is[*number](values[1]) {
		values[1] = c.arithmetic(rest.Ops[0], values[0].(*number), values[1].(*number))
		values, rest.Operands, rest.Ops = values[1:], rest.Operands[1:], rest.Ops[1:]
	}
	if len(values) == 1 {
		return values[0]
	}
	if len(rest.Ops) < len(e.Ops) {
		first := &ast.Paren{Span: e.To(rest.Operands[0].Range())}
		rest.Operands = append([]ast.Expr{first}, rest.Operands[1:]...)
	}
	switch op {
	case ast.Plus, ast.Minus:
		return c.sum(&rest, values)
	case ast.Power:
		return c.power(e, values[0], c.asNumber(e.Operands[1], values[1]))
	default:
		return c.product(&rest, values)
	}
}

// onlyNumbers reports whether a chain has an operator that only numbers have, and scalars to stand for them.
func onlyNumbers(e *ast.Chain, values []value) bool {
	return slices.ContainsFunc(e.Ops, func(o ast.Operator) bool { return o.Op == ast.Modulo }) &&
		!slices.ContainsFunc(values, func(v value) bool {
			t, isTerm := v.(*term)
			x, isVar := v.(variable)
			return isTerm && !t.isScalar() || isVar && !x.isScalar()
		})
}

// logic checks and and or, which stop as soon as their value is known.
func (c *Checker) logic(e *ast.Chain) value {
	result := c.number(e.Operands[0])
	for i, op := range e.Ops {
		operand := e.Operands[i+1]
		if decides(op.Op, result) {
			c.skip(operand, func() { c.expr(operand) }, badName)
			result = c.arithmetic(op, result, result)
		} else {
			result = c.arithmetic(op, result, c.number(operand))
		}
	}
	return result
}

// decides reports whether the left side of and or or is enough.
func decides(op ast.Op, left *number) bool {
	return left.known() && !left.Value.IsZero() == (op == ast.Or)
}

// signs enforces that a product has at most one part, apart from scalars, that holds a log-box.
type signs struct{ signed, logs bool }

func (c *Checker) joinSign(s *signs, node ast.Node, t *term) {
	logs := t.logs && !t.isScalar()
	if logs && s.logs {
		c.fail(c.errorf(node, "two signed diagrams cannot be joined if both hold a log-box, unless one is a scalar").
			WithHint("add them, or work one out first: var x = …"))
	}
	s.signed, s.logs = s.signed || t.signed, s.logs || logs
}

func (c *Checker) sequence(e *ast.Chain, values []value) value {
	nodes, ops := e.Operands, e.Ops
	if ops[0].Op == ast.After {
		nodes, ops = slices.Clone(nodes), slices.Clone(ops)
		slices.Reverse(nodes)
		slices.Reverse(ops)
		slices.Reverse(values)
	}
	terms := make([]*term, len(nodes))
	var sign signs
	for i, node := range nodes {
		if lit, ok := values[i].(*literal); ok && i > 0 {
			values[i] = c.guessTable(lit, terms[i-1].out)
		}
		terms[i] = c.asTerm(node, values[i])
		if i == 0 {
			c.joinSign(&sign, node, terms[i])
			continue
		}
		if at := c.unify(terms[i-1].out, terms[i].in); at >= 0 {
			c.fail(c.mismatch(ops[i-1], c.source(nodes[i-1]), terms[i-1].out, c.source(node), terms[i].in, at))
		}
		c.joinSign(&sign, ops[i-1], terms[i])
	}
	return c.operation(e, typed.OpSeq, signature{terms[0].in, terms[len(terms)-1].out, sign.signed}, terms...)
}

// product checks a run of *, / and %.
func (c *Checker) product(e *ast.Chain, values []value) *term {
	terms := make([]*term, 0, len(values))
	var sign signs
	for i, v := range values {
		node, op := e.Operands[i], ast.Operator{Span: e.Span, Op: ast.Times}
		if i > 0 {
			op = e.Ops[i-1]
		}
		if op.Op == ast.Modulo || op.Op == ast.MatMul {
			c.fail(c.errorf(op, "%s works on numbers, not on diagrams", op.Op).WithHint("f ; g is f and then g, the matrix product"))
		}
		if n, ok := v.(*number); ok && op.Op == ast.Divide {
			v, op.Op = c.arithmetic(op, constant(1), n), ast.Times
		}
		t := c.asTerm(node, v)
		if op.Op == ast.Times {
			c.joinSign(&sign, op, t)
			terms = append(terms, t)
			continue
		}
		if !t.isScalar() {
			c.fail(c.errorf(node, "/ divides by a number or a scalar, but %s is %s", c.source(node), c.show(t.signature)).
				WithHint("norm(…) divides each row by its sum"))
		}
		above := c.sideBySide(e, terms, sign.signed)
		sign.signed = sign.signed || t.signed
		terms = []*term{c.operation(op, typed.OpQuotient, signature{above.in, above.out, sign.signed}, above, t)}
	}
	return c.sideBySide(e, terms, sign.signed)
}

func (c *Checker) sideBySide(node ast.Node, terms []*term, signed bool) *term {
	if len(terms) == 1 {
		return terms[0]
	}
	var inputs, outputs int
	for _, t := range terms {
		inputs, outputs = inputs+len(t.in), outputs+len(t.out)
	}
	c.limitWires(node, float64(max(inputs, outputs)))
	s := signature{make(diagram.Type, 0, inputs), make(diagram.Type, 0, outputs), signed}
	for _, t := range terms {
		s.in, s.out = append(s.in, t.in...), append(s.out, t.out...)
	}
	return c.operation(node, typed.OpPar, s, terms...)
}

// power checks n copies of a diagram side by side, or any power of a scalar.
func (c *Checker) power(e *ast.Chain, base value, n *number) value {
	f := c.asTerm(e.Operands[0], base)
	args := []*term{f}
	if counts := n.known() && n.Value.IsWhole() && n.Low >= 0; !f.isScalar() {
		n = c.unary(e.Operands[1], ir.Whole, n)
	} else if !counts {
		power := c.binary(e.Ops[0], ir.Pow, c.asNumber(e.Operands[0], base), n)
		if n.known() || n.Reads || n.High < 0 {
			return power
		}
		args = append(args, c.scalar(e, power))
	}
	t := c.operation(e, typed.OpPower, c.copies(e, f, e.Operands[1], n), args...)
	t.expr.Num = &n.Num
	return t
}

// copies returns the type of n copies of f side by side.
func (c *Checker) copies(node ast.Node, f *term, countNode ast.Node, n *number) signature {
	if n.High < 0 {
		c.failBecause(badValue, c.errorf(countNode, "there cannot be %s copies of a diagram", typed.Show(n.High)))
	}
	c.repeatable(node, f, n)
	if f.isScalar() {
		return f.signature
	}
	times := c.static(countNode, n)
	c.limitWires(node, times*float64(max(len(f.in), len(f.out))))
	c.spent += int(times) * (len(f.in) + len(f.out)) / wiresPerRound
	return signature{slices.Repeat(f.in, int(times)), slices.Repeat(f.out, int(times)), f.signed}
}

// repeatable requires that n copies of f may be joined.
func (c *Checker) repeatable(node ast.Node, f *term, n *number) {
	if n.High > 1 {
		n.want()
		var sign signs
		c.joinSign(&sign, node, f)
		c.joinSign(&sign, node, f)
	}
}

func (c *Checker) sum(e *ast.Chain, values []value) *term {
	terms, s := c.alike(e.Operands, values, false)
	for i, op := range e.Ops {
		if op.Op == ast.Minus {
			terms[i+1], s.signed = c.negated(op, terms[i+1]), true
		}
	}
	return c.operation(e, typed.OpSum, s, terms...)
}

// alike converts values to diagrams on the same wires, which tables take from the others.
// If spread is set, a number stands for every entry.
func (c *Checker) alike(nodes []ast.Expr, values []value, spread bool) ([]*term, signature) {
	first := slices.IndexFunc(values, isDiagram)
	if first < 0 {
		first = max(slices.IndexFunc(values, is[*literal]), 0)
	}
	terms := make([]*term, len(values))
	terms[first] = c.asTerm(nodes[first], values[first])
	s := terms[first].signature
	for i, v := range values {
		if i == first {
			continue
		}
		if lit, ok := v.(*literal); ok {
			terms[i] = c.expect(nodes[i], v, signature{s.in, s.out, s.signed || hasMinus(lit.node)}, "")
		} else if terms[i] = c.asTerm(nodes[i], v); spread && is[*number](v) && !s.isScalar() {
			terms[i] = c.everywhere(nodes[i], terms[i], s)
		} else {
			c.sameWires(nodes[i], c.source(nodes[first]), terms[first].signature, c.source(nodes[i]), terms[i].signature)
		}
		s.signed = s.signed || terms[i].signed
	}
	return terms, s
}

// everywhere returns the diagram on the wires of s whose every entry is a scalar.
func (c *Checker) everywhere(node ast.Node, scalar *term, s signature) *term {
	discard := c.wiringOn(node, typed.OpDiscard, s.in, signature{in: s.in})
	ones := c.flipped(node, c.wiringOn(node, typed.OpDiscard, s.out, signature{in: s.out}))
	return c.sideBySide(node, []*term{scalar, discard, ones}, scalar.signed)
}
