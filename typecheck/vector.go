package typecheck

// This file checks vectors and matrices, which are lists of numbers inside a formula on real wires.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A vector has a number for each component. Its axis names them, and may be nil.
type vector struct {
	items []*number
	axis  *diagram.Wire
}

// A matrix is a list of rows. The axis of its rows may be nil.
type matrix struct {
	rows [][]*number
	axis *diagram.Wire
}

func (vector) noun() string { return "a vector" }
func (matrix) noun() string { return "a matrix" }

// mostMatrixEntries limits a matrix in a formula, each of whose entries is a number of its own.
const mostMatrixEntries = 1 << 20

// numberOrVector returns the numbers of one value of a real wire.
func numberOrVector(w *diagram.Wire, items []*number) value {
	if w.Axis == nil {
		return items[0]
	}
	return vector{items, w.Axis}
}

// array returns v as a number, a vector or a matrix. A file is read as a matrix with some columns, or else as a vector.
func (c *Checker) array(e ast.Expr, v value, columns int) value {
	switch v := v.(type) {
	case *number, vector, matrix:
		return v
	case *literal:
		return c.writtenArray(v, columns)
	}
	if !isDiagram(v) {
		c.failf(e, "%s is %s, where a number, a vector or a matrix is needed", c.source(e), v.noun())
	}
	t := c.asTerm(e, v)
	wires := c.concrete(slices.Concat(t.in, t.out))
	switch {
	case c.isRealState(t):
		return c.coordinates(e, t)
	case t.position != nil || len(wires) == 0:
		return c.inFormula(e, t)
	case len(wires) > 2:
		c.failf(e, "a vector is a table on one wire, and a matrix on two, but %s is %s", c.source(e), c.show(t.signature))
	}
	entries := c.entries(e, t, c.sized(e, wires, "a vector or a matrix"))
	if len(wires) == 1 {
		return vector{entries, wires[0]}
	}
	return matrix{slices.Collect(slices.Chunk(entries, wires[1].Size)), wires[0]}
}

// entries returns each entry of a diagram on some finite wires.
func (c *Checker) entries(e ast.Expr, t *term, wires diagram.Type) []*number {
	if isLate(wires) {
		c.failf(e, "the size of a vector or a matrix must be known before anything runs, but %s is on %s", c.source(e), wires)
	}
	c.limitMatrix(e, wires.Entries())
	read, entries := &typed.Read{Of: t.expr, Axes: []diagram.Type{wires}}, make([]*number, int(wires.Entries()))
	for i := range entries {
		entries[i] = c.entryOf(e, t, read, i)
	}
	return entries
}

// entryOf returns the entry at a flat position of a diagram, which is read along one axis.
func (c *Checker) entryOf(e ast.Expr, t *term, read *typed.Read, position int) *number {
	detail, bounds := &typed.NumDetail{Read: read}, typed.Unbounded()
	if len(read.Axes[0]) > 0 {
		detail.Rest = []*typed.Num{&constant(float64(position)).Num}
	}
	if !t.signed {
		bounds.Low = 0
	}
	return c.derived(e, typed.Num{Op: typed.Entry, NumDetail: detail}, bounds)
}

func (c *Checker) limitMatrix(e ast.Node, entries float64) {
	if entries > mostMatrixEntries {
		c.failf(e, "this matrix has %s entries, past the limit of 1,048,576", typed.Show(entries))
	}
}

func (c *Checker) writtenArray(lit *literal, columns int) (v value) {
	if lit.norm != nil || lit.lets != nil {
		c.failf(lit.node, "a vector or a matrix is a plain list here; declare this table, and use its name")
	}
	c.within(lit.env, func() {
		if list, ok := lit.node.(*ast.List); ok && len(list.Items) > 0 {
			v = c.listedArray(list)
		} else if c.isLoad(lit.node) {
			v = c.loadedArray(lit.node.(*ast.Call), columns)
		} else {
			c.failf(lit.node, "a number, a vector or a matrix is needed here")
		}
	})
	return v
}

// listedArray checks a list of numbers, or of rows.
func (c *Checker) listedArray(e *ast.List) value {
	var items []*number
	var rows [][]*number
	for _, item := range e.Items {
		switch v := c.arrayOf(item, 0).(type) {
		case *number:
			items = append(items, v)
		case vector:
			if rows = append(rows, v.items); len(v.items) != len(rows[0]) {
				c.failf(item, "this row has %s, but the first has %d", source.Count(len(v.items), "number"), len(rows[0]))
			}
		default:
			c.failf(item, "a list holds numbers or rows, but %s is a matrix", c.source(item))
		}
		if items != nil && rows != nil {
			c.failf(item, "a list holds numbers or rows, but not both")
		}
	}
	if rows != nil {
		return matrix{rows: rows}
	}
	return vector{items: items}
}

func (c *Checker) loadedArray(e *ast.Call, columns int) value {
	file := c.tableFile(e)
	row := &diagram.Wire{Name: "a row", Kind: diagram.RealWire}
	if columns > 1 && c.options.Loader.Rank(file) > 1 {
		row.Axis = &diagram.Wire{Name: "a row", Size: columns}
	}
	if file.OutputsFirst {
		c.failf(e, "the first axis of a matrix is its rows; to turn it round, declare it as a table and flip that")
	}
	values, err := c.options.Loader.Series(file, row)
	c.must(e, err)
	c.limitMatrix(e, float64(len(values)))
	if len(values) == 0 || slices.ContainsFunc(values, math.IsNaN) {
		c.failf(e, "a vector or a matrix needs all its entries, but this file lacks some")
	}
	items := make([]*number, len(values))
	for i, x := range values {
		items[i] = constant(x)
	}
	if row.Axis == nil {
		return vector{items: items}
	}
	return matrix{rows: slices.Collect(slices.Chunk(items, columns))}
}

func (c *Checker) arrayOf(e ast.Expr, columns int) value { return c.array(e, c.expr(e), columns) }

// shape describes a number, a vector or a matrix.
func shape(v value) string {
	switch v := v.(type) {
	case vector:
		return "a vector of " + source.Count(len(v.items), "number")
	case matrix:
		return "a matrix of " + source.Count(len(v.rows), "row") + " and " + source.Count(len(v.rows[0]), "column")
	}
	return v.noun()
}

// numbersOf returns those of a number, a vector or a matrix, row by row.
func numbersOf(v value) []*number {
	switch v := v.(type) {
	case vector:
		return v.items
	case matrix:
		return slices.Concat(v.rows...)
	}
	return []*number{v.(*number)}
}

// mapped returns an array of the shape of v, with what f makes of each number and its position.
func mapped(v value, f func(int, *number) *number) value {
	numbers := slices.Clone(numbersOf(v))
	for i, n := range numbers {
		numbers[i] = f(i, n)
	}
	switch v := v.(type) {
	case vector:
		return vector{numbers, v.axis}
	case matrix:
		return matrix{slices.Collect(slices.Chunk(numbers, len(v.rows[0]))), v.axis}
	}
	return numbers[0]
}

// hasArrays reports whether the operands of a formula's operators may be vectors and matrices.
func (c *Checker) hasArrays() bool { return c.formula != nil && c.formula.onReals }

// component checks x[i]. The components of a vector are counted from 0.
func (c *Checker) component(e *ast.Index, v value) *number {
	x, ok := v.(vector)
	if !ok {
		c.failf(e, "%s is %s, which has no components", c.source(e.X), v.noun())
	}
	axis := diagram.Type{{Name: c.source(e.X), Size: len(x.items)}}
	at := c.pointAt(e, axis, axis, c.number(c.onlyIndex(e))).position
	if at.known() {
		return x.items[int(at.float())]
	}
	at = c.derived(e, typed.Num{Op: typed.Within, A: &at.Num, NumDetail: &typed.NumDetail{Wires: axis}}, at.Bounds, at)
	var pick func(from, to int) *number
	pick = func(from, to int) *number {
		if to-from == 1 {
			return x.items[from]
		}
		middle := (from + to) / 2
		return c.choose(e, c.binary(e, ir.Less, at, constant(float64(middle))), pick(from, middle), pick(middle, to))
	}
	return pick(0, len(x.items))
}

// namedComponent checks x.place.
func (c *Checker) namedComponent(e *ast.Select, v value) *number {
	x, ok := v.(vector)
	if !ok || x.axis == nil {
		c.failf(e, "%s is %s, which has no .%s", c.source(e.X), shape(v), e.Name.Name)
	}
	return x.items[c.label(e.Name, x.axis, e.Name.Name)]
}
