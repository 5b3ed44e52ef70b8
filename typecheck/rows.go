package typecheck

// This file checks conditions on the rows of data, as in choice[who == s and reward > 0].

import (
	"math"
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

// A rowTest is a condition that is being checked. In it, data stands for its item at one row.
type rowTest struct {
	part *typed.Part
	row  *index
	// compared is the data that the present comparison has read, and all is what the whole condition has.
	compared, all []series
}

// isCondition reports whether an index picks rows, and not one item.
func isCondition(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Paren:
		return isCondition(e.X)
	case *ast.Unary:
		return e.Op == ast.Not
	case *ast.Chain:
		op := e.Ops[0].Op
		return op == ast.And || op == ast.Or || op.Compares()
	case *ast.Call:
		return calls(e, "missing")
	}
	return false
}

// rows checks data[condition]. It returns nil if the condition reads no data, and so is just a number.
func (c *Checker) rows(e *ast.Index, data series, condition ast.Expr) value {
	t := &rowTest{part: &typed.Part{Of: data.Data}, row: newIndex(&ast.Ident{}, typed.Spanning(1, max(data.length.High, 1)), nil)}
	outer := c.rowTest
	c.rowTest = t
	holds := c.rowHolds(condition)
	if holds.Reads && c.formula == nil {
		c.fail(c.errorf(condition, "a condition on rows may use only data, constants and loop variables, but %s reads a diagram", c.source(condition)).
			WithHint("to compare with a var or a param, go through the rows: for t in 1..len(" + c.source(e.X) + ") { if … { … } }"))
	}
	if c.rowTest = outer; t.all == nil {
		return nil
	}
	for _, other := range t.all {
		if !data.length.known() || !other.length.known() {
			t.part.Alike = append(t.part.Alike, other.Data)
		} else if data.length.Value != other.length.Value {
			c.failf(e, "%s has %s items, but %s has %s", data.Name, typed.ShowNumber(data.length.Value), other.Name, typed.ShowNumber(other.length.Value))
		}
	}
	t.part.Row, t.part.Where = &t.row.Index, &holds.Num
	needs := *holds
	needs.free = slices.DeleteFunc(slices.Clone(holds.free), func(i *index) bool { return i == t.row })
	return c.part(e, data, t.part, nil, &needs)
}

// rowHolds checks a condition.
func (c *Checker) rowHolds(e ast.Expr) *number {
	switch e := e.(type) {
	case *ast.Paren:
		return c.rowHolds(e.X)
	case *ast.Unary:
		if e.Op == ast.Not {
			return c.unary(e, ir.Not, c.rowHolds(e.X))
		}
	case *ast.Chain:
		if op := e.Ops[0].Op; op == ast.And || op == ast.Or {
			all := c.rowHolds(e.Operands[0])
			for i, operand := range e.Operands[1:] {
				all = c.arithmetic(e.Ops[i], all, c.rowHolds(operand))
			}
			return all
		}
	}
	t := c.rowTest
	t.compared = nil
	holds := c.rowComparison(e)
	for _, data := range t.compared { // a missing value fails every comparison
		if data.Late || data.HasGaps() || !data.IsKnown() {
			holds = c.choose(e, c.absent(e, data, t.row.number), constant(0), holds)
		}
	}
	return holds
}

// rowComparison compares positions if data is compared with a label or a point of its wire, and else numbers.
func (c *Checker) rowComparison(e ast.Expr) *number {
	chain, ok := e.(*ast.Chain)
	if !ok || len(chain.Ops) != 1 || !chain.Ops[0].Op.Compares() {
		return c.number(e)
	}
	op, values := chain.Ops[0], make([]value, 2)
	side := slices.IndexFunc(chain.Operands, c.namesFiniteData)
	if side < 0 {
		return c.number(e)
	}
	data, other := c.series(chain.Operands[side]), chain.Operands[1-side]
	_, isNumber := other.(*ast.Number)
	if isNumber && op.Op != ast.Equal && op.Op != ast.NotEqual {
		return c.number(e)
	}
	var position *number
	switch v := c.labelOr(other, data.out).(type) {
	case *number:
		return c.number(e)
	case series:
		if v.Wire != data.Wire {
			return c.number(e)
		}
		position = c.rowItem(other, v)
	default:
		position = c.position(other, data.out)
	}
	values[side], values[1-side] = c.rowItem(chain.Operands[side], data), position
	return c.arithmetic(op, values[0].(*number), values[1].(*number))
}

// namesFiniteData reports whether e is the name of data on a wire.
func (c *Checker) namesFiniteData(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		if c.isUnknownName(e) {
			return false
		}
	case *ast.Select:
	default:
		return false
	}
	data, ok := c.asRows(e, c.expr(e))
	return ok && data.Wire != nil && data.Wire.Kind != diagram.RealWire
}

// asRows returns v as data, if it is that or a record, and a condition on rows is being checked.
func (c *Checker) asRows(e ast.Expr, v value) (data series, ok bool) {
	if c.rowTest == nil || !is[series](v) && !is[*record](v) {
		return data, false
	}
	return c.asSeries(e, v), true
}

// rowItem returns the number, or the position, that some data has at the row.
func (c *Checker) rowItem(e ast.Expr, data series) *number {
	t := c.rowTest
	t.compared, t.all = append(t.compared, data), append(t.all, data)
	return c.present(e, data, t.row.number)
}

// rowNumber is rowItem where a number is needed. Data on a wire gives the number that its label spells.
func (c *Checker) rowNumber(e ast.Expr, data series) *number {
	item := c.rowItem(e, data)
	if data.Wire != nil && data.Wire.Kind == diagram.RealWire {
		return c.realRowNumber(e, data, item)
	}
	if data.Wire == nil || data.Wire.Labels == nil {
		return item
	}
	spelt := &typed.Data{Name: data.Wire.Name, Spelt: true, Values: make([]float64, data.Wire.Size)}
	for position, label := range data.Wire.Labels {
		x, err := strconv.ParseFloat(label, 64)
		if err != nil || math.IsNaN(x) {
			c.fail(c.errorf(e, "%s is compared with a number, but its wire has the label %s", c.source(e), label).
				WithHint("compare it with a label, or with a point such as " + diagram.Type{data.Wire}.String() + "[0]"))
		}
		spelt.Values[position] = x
	}
	return c.present(e, c.knownData(spelt), c.binary(e, ir.Add, item, constant(1)))
}
