package typecheck

// This file checks arithmetic on vectors and matrices, by writing it out for each number.

import (
	"slices"

	"sdc/ast"
	"sdc/eval/ir"
)

// arrayChain applies the operators of a chain to numbers, vectors and matrices.
func (c *Checker) arrayChain(e *ast.Chain, values []value) value {
	columns := 0
	for i, v := range slices.Backward(values) { // a file has as many columns as what it multiplies has components
		values[i] = c.array(e.Operands[i], v, columns)
		if m, ok := values[i].(matrix); ok {
			columns = len(m.rows)
		} else {
			columns = len(numbersOf(values[i]))
		}
	}
	result := values[0]
	for i, op := range e.Ops {
		result = c.arrayArithmetic(op, result, values[i+1])
	}
	return result
}

func (c *Checker) arrayArithmetic(op ast.Operator, a, b value) value {
	x, y := numbersOf(a), numbersOf(b)
	switch {
	case op.Op == ast.MatMul:
		return c.matrixProduct(op, a, b)
	case len(x) == 1 && len(y) == 1:
		return c.arithmetic(op, x[0], y[0])
	case (op.Op == ast.Plus || op.Op == ast.Minus) && shape(a) == shape(b):
		if v, ok := a.(vector); ok && v.axis == nil {
			a = vector{x, b.(vector).axis}
		}
		return mapped(a, func(i int, n *number) *number { return c.arithmetic(op, n, y[i]) })
	case (op.Op == ast.Times || op.Op == ast.Divide) && len(y) == 1:
		return mapped(a, func(_ int, n *number) *number { return c.arithmetic(op, n, y[0]) })
	case op.Op == ast.Times && len(x) == 1:
		return mapped(b, func(_ int, n *number) *number { return c.arithmetic(op, x[0], n) })
	}
	err := c.errorf(op, "%s cannot join %s and %s", op.Op, shape(a), shape(b))
	if op.Op == ast.Times {
		err.Hint = "* takes a number's multiple; a matrix times a vector is F @ x"
	}
	c.fail(err)
	return nil
}

// matrixProduct checks a @ b. On the left a vector is a row, and on the right a column.
func (c *Checker) matrixProduct(op ast.Operator, a, b value) value {
	left, leftIsMatrix := a.(matrix)
	right, rightIsMatrix := b.(matrix)
	switch {
	case leftIsMatrix:
	case is[*number](b) && is[vector](a): // a column, for a wire of one number
		return c.arrayArithmetic(ast.Operator{Span: op.Span, Op: ast.Times}, a, b)
	default:
		left.rows = [][]*number{numbersOf(a)}
	}
	if !rightIsMatrix {
		right.rows = slices.Collect(slices.Chunk(numbersOf(b), 1))
	}
	if len(left.rows[0]) != len(right.rows) {
		c.fail(c.errorf(op, "@ cannot multiply %s by %s", shape(a), shape(b)).
			WithHint("the first axis of a matrix is its rows, and each row has a number for each component of the vector"))
	}
	c.limitMatrix(op, float64(len(left.rows))*float64(len(right.rows))*float64(len(right.rows[0])))
	product := matrix{axis: left.axis}
	for _, row := range left.rows {
		entries := make([]*number, len(right.rows[0]))
		for j := range entries {
			entries[j] = c.dot(op, row, right.rows, j)
		}
		product.rows = append(product.rows, entries)
	}
	switch {
	case leftIsMatrix && rightIsMatrix:
		return product
	case leftIsMatrix || rightIsMatrix:
		return vector{numbersOf(product), product.axis}
	}
	return product.rows[0][0]
}

// dot returns a row times one column of some rows. It adds by halves, which keeps the sum shallow.
func (c *Checker) dot(node ast.Node, row []*number, rows [][]*number, column int) *number {
	if len(row) == 1 {
		return c.binary(node, ir.Mul, row[0], rows[0][column])
	}
	half := len(row) / 2
	return c.binary(node, ir.Add, c.dot(node, row[:half], rows[:half], column), c.dot(node, row[half:], rows[half:], column))
}

// chooseArray checks if c then a else b, where those may be vectors or matrices.
func (c *Checker) chooseArray(e *ast.IfExpr, condition *number, a, b value) value {
	if a, b = c.array(e.Then, a, 0), c.array(e.Else, b, 0); shape(a) != shape(b) {
		c.failf(e.Else, "%s is %s, but %s is %s", c.source(e.Then), shape(a), c.source(e.Else), shape(b))
	}
	otherwise := numbersOf(b)
	return mapped(a, func(i int, n *number) *number { return c.choose(e, condition, n, otherwise[i]) })
}
