package typecheck

// This file checks data on a real wire. Its values are the numbers of rows, so it is sliced and filtered as finite data is.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// realData checks the value of a data statement on the real wire w.
func (c *Checker) realData(s *ast.Data, w *diagram.Wire) series {
	data := &typed.Data{Name: s.Name.Name, Wire: w}
	if a, ok := c.givenFor(s.Name); ok {
		return c.givenData(s.Name, data.Name, a, diagram.Type{w})
	}
	v := c.expr(s.Value)
	if lit, ok := v.(*literal); ok && lit.norm == nil {
		data.SetNumbers(c.writtenRows(lit.node, w))
		return c.knownData(data)
	}
	other := c.onRealWire(s.Value, c.asSeries(s.Value, v), w)
	return c.dataOf(s.Value, other, c.itemType(s.Wire), "each item")
}

// onRealWire returns known data of numbers as points, if w has one component. It returns any other data as it is.
func (c *Checker) onRealWire(e ast.Expr, numbers series, w *diagram.Wire) series {
	if numbers.Wire != nil || w == nil || w.Dimension() != 1 || !numbers.IsKnown() {
		return numbers
	}
	data := &typed.Data{Name: c.source(e), Wire: w}
	data.SetNumbers(numbers.Values)
	return c.knownData(data)
}

// writtenRows checks a file, or a list whose items are numbers, lists of components, or missing.
func (c *Checker) writtenRows(e ast.Expr, w *diagram.Wire) (numbers []float64) {
	list, ok := e.(*ast.List)
	if !ok {
		return c.writtenData(e, &typed.Data{Wire: w})
	}
	for _, item := range list.Items {
		row, isRow := item.(*ast.List)
		switch {
		case c.isMissing(item, nil):
			row = &ast.List{Items: slices.Repeat([]ast.Expr{item}, w.Dimension())}
		case !isRow:
			row = &ast.List{Items: tupleItems(item)}
		}
		if len(row.Items) != w.Dimension() {
			c.fail(c.errorf(item, "%s has %s, but this gives %d", w.Name, source.Count(w.Dimension(), "component"), len(row.Items)).
				WithHint("each item is a list with a number, or _, for each component"))
		}
		numbers = append(numbers, c.writtenData(row, &typed.Data{})...)
	}
	return numbers
}

// datumNumbers returns each component of known data on a real wire, at a row that is counted from 0.
func (c *Checker) datumNumbers(e ast.Expr, data *typed.Data, row *number) []*number {
	var numbers []*number
	for _, column := range data.Source().Columns() {
		numbers = append(numbers, c.present(e, c.knownData(column), c.binary(e, ir.Add, row, constant(1))))
	}
	return numbers
}

// realRowNumber returns the number that data on a real wire has at the row that a condition is testing.
func (c *Checker) realRowNumber(e ast.Expr, data series, row *number) *number {
	if data.Wire.Dimension() != 1 || !data.Source().IsKnown() {
		c.fail(c.errorf(e, "%s is data on %s, where a number is needed", c.source(e), data.Wire.Name).
			WithHint("load the column as data of numbers: data x : real = …"))
	}
	return c.datumNumbers(e, data.Data, row)[0]
}

// isVector reports whether a list is the components of one value of t, and not a list of such values.
func (c *Checker) isVector(t diagram.Type, e *ast.List) bool {
	w := c.oneReal(t)
	return w != nil && w.Axis != nil && depth(e) == 1 && (len(e.Items) > 1 || w.Dimension() == 1)
}

// partlyMissing returns a list such as [0, _] as data of one item, or nil if no component of it is missing.
func (c *Checker) partlyMissing(e *ast.List, w *diagram.Wire) *series {
	if !slices.ContainsFunc(e.Items, func(item ast.Expr) bool { return c.isMissing(item, nil) }) {
		return nil
	}
	data := &typed.Data{Name: c.source(e), Wire: w}
	data.SetNumbers(c.writtenRows(&ast.List{Items: []ast.Expr{e}}, w))
	s := c.knownData(data)
	return &s
}

// column checks seen.place, one component of data on a real wire, as data of numbers.
func (c *Checker) column(e *ast.Select, data series) series {
	if data.Wire == nil || data.Wire.Axis == nil {
		c.failf(e, "%s is data without components, so it has no .%s", c.source(e.X), e.Name.Name)
	}
	if !data.IsKnown() {
		c.fail(c.errorf(e, "%s is known only when it runs", c.source(e.X)).WithHint("take the component of one item: " + c.source(e.X) + "[t]." + e.Name.Name))
	}
	part := &typed.Data{Name: c.source(e.X), Wire: data.Wire}
	part.SetNumbers(data.NumbersAt(data.Values))
	return c.knownData(part.Columns()[c.label(e.Name, data.Wire.Axis, e.Name.Name)])
}
