package typecheck

// This file checks what square brackets take from data: one item, or a slice.

import (
	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// part returns some items of data, which depend on some numbers. The length may be nil.
func (c *Checker) part(e ast.Expr, of series, part *typed.Part, length *number, needs ...*number) series {
	s := c.runningData(e, &typed.Data{Name: c.source(e), Wire: of.Wire, Part: part, Whole: of.Data}, length, append(needs, of.needs)...)
	if s.needs.Real {
		c.failf(e, "which items of data are taken cannot depend on a real variable")
	}
	if len(s.needs.free) == 0 && !s.needs.late {
		values, _, err := formula.Values(c.ctx, s.Data, nil, c.site(e))
		c.must(e, err)
		s = c.knownData(&typed.Data{Name: s.Name, Wire: s.Wire, Values: values, Whole: of.Data})
	}
	s.out, s.length = of.out, c.lengthInGroup(e, s)
	return s
}

// slice checks data[a..b].
func (c *Checker) slice(e *ast.Index, data series, span *ast.Interval) series {
	from, to := c.early(span.From, c.whole(span.From)), c.early(span.To, c.whole(span.To))
	if !data.IsKnown() || !from.known() || !to.known() {
		length := c.binary(span, ir.Max, c.binary(span, ir.Add, c.binary(span, ir.Sub, to, from), constant(1)), constant(0))
		from, to = c.placed(span.From, from), c.placed(span.To, to)
		return c.part(e, data, &typed.Part{Of: data.Data, From: &from.Num, To: &to.Num}, length, from, to)
	}
	part := &typed.Data{Name: c.source(e), Wire: data.Wire, Whole: data.Data}
	if from.float() <= to.float() {
		c.datum(span.From, data, from.Value)
		c.datum(span.To, data, to.Value)
		part.Values = data.Values[int(from.float())-1 : int(to.float())]
	}
	s := c.knownData(part)
	s.out = data.out
	return s
}

func (c *Checker) placed(node ast.Node, n *number) *number {
	placed := *n
	placed.Place = c.place(node)
	return &placed
}

// dataItem checks obs[t], a point or a number, and obs[a..b] and obs[condition], which are data again.
func (c *Checker) dataItem(e *ast.Index, data series) value {
	arg := c.onlyIndex(e)
	if span, ok := arg.(*ast.Interval); ok {
		return c.slice(e, data, span)
	}
	if isCondition(arg) {
		if rows := c.rows(e, data, arg); rows != nil {
			return rows
		}
	}
	item := c.number(arg)
	datum := c.present(e, data, item)
	if data.Wire == nil {
		return datum
	}
	expr := &typed.Expr{Op: typed.OpDatum, Place: c.place(e), Wires: diagram.Type{data.Wire}, Data: data.Data, Num: &item.Num}
	return &term{expr: expr, signature: signature{out: data.out}, position: datum}
}

// present returns an item of data, which is an error when it is used if it is missing.
func (c *Checker) present(node ast.Node, data series, item *number) *number {
	n := c.derived(node, typed.Num{Op: typed.Datum, A: &item.Num, NumDetail: &typed.NumDetail{Data: data.Data}}, data.Bounds(), item, data.needs)
	if item.known() && data.IsKnown() {
		if known := c.datum(node, data, item.Value); !data.IsMissing(known) {
			return constant(known)
		}
		n.late = true // only its use judges it
	}
	return n
}

// datum returns the item of known data that has a known number.
func (c *Checker) datum(node ast.Node, data series, item tensor.Number) float64 {
	if i := item.Float(); !item.IsWhole() || i < 1 || i > float64(len(data.Values)) {
		c.failBecause(badValue, c.errorf(node, "%s", formula.NoItem(data.Data, item, len(data.Values))))
	}
	return data.Values[int(item.Float())-1]
}

func (c *Checker) absent(node ast.Node, data series, item *number) *number {
	num := typed.Num{Op: typed.Absent, A: &item.Num, NumDetail: &typed.NumDetail{Data: data.Data}}
	return c.derived(node, num, typed.Spanning(0, 1), item, data.needs)
}

// missing checks missing(obs[t]) or, in a condition on rows, missing(obs).
func (c *Checker) missing(e *ast.Call, arg ast.Expr) *number {
	v := c.expr(arg)
	if data, ok := c.asRows(arg, v); ok {
		c.rowTest.all = append(c.rowTest.all, data)
		return c.absent(e, data, c.rowTest.row.number)
	}
	n, isNumber := v.(*number)
	if isDatum(v) {
		n = v.(*term).position
	} else if _, isLiteral := arg.(*ast.Number); !isNumber || isLiteral || !n.known() && n.Op != typed.Datum {
		c.failf(arg, "missing takes one item of data, as in missing(obs[t])")
	}
	switch {
	case n.known():
		return constant(0)
	case n.A.Op == typed.Const && n.Data.IsKnown():
		return constant(1)
	}
	return c.derived(e, typed.Num{Op: typed.Absent, A: n.A, NumDetail: n.NumDetail}, typed.Spanning(0, 1), n)
}

// isDatum reports whether v is one item of data on a wire.
func isDatum(v value) bool {
	t, ok := v.(*term)
	return ok && t.expr.Op == typed.OpDatum
}
