package typecheck

// This file checks data: series of values of one wire, counted from 1, some of which may be missing.

import (
	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

func (c *Checker) dataStmt(s *ast.Data) typed.Action {
	w := c.sized(s.Wire, diagram.Type{c.oneWire(s.Wire, "data")}, "data")[0]
	data := &typed.Data{Name: s.Name.Name, Wire: w}
	if labels, ok := c.options.Data[c.prefix+data.Name]; ok {
		c.supplied[c.prefix+data.Name] = true
		for _, label := range labels {
			position := float64(typed.Missing)
			if label != "" {
				position = float64(c.label(s.Name, w, label))
			}
			data.Values = append(data.Values, position)
		}
	} else {
		data.Values = c.positions(s.Value, w)
	}
	c.declare(s.Name, series{data})
	return nil
}

// positions checks a list of labels, a file, or other data.
func (c *Checker) positions(e ast.Expr, w *diagram.Wire) []float64 {
	v := c.expr(e)
	lit, ok := v.(*literal)
	if !ok || lit.norm != nil {
		other := c.asSeries(e, v)
		c.sameWires(e, "each item", signature{out: diagram.Type{w}}, "an item of "+c.source(e), signature{out: diagram.Type{other.Wire}})
		return other.Values
	}
	switch e := lit.node.(type) {
	case *ast.List:
		positions := make([]float64, len(e.Items))
		for i, item := range e.Items {
			positions[i] = typed.Missing
			if !c.isMissing(item, w) {
				positions[i] = c.static(item, c.position(item, diagram.Type{w}))
			}
		}
		return positions
	case *ast.Call:
		column := ""
		if len(e.Args) != 1 {
			column = c.text(c.arguments(e, 2)[1])
		}
		positions, err := c.options.Loader.Series(c.path(e.Args[0]), column, w)
		c.must(e, err)
		return positions
	}
	c.failf(e, `data is a list of labels, or load("file", "column")`)
	return nil
}

// isMissing reports whether e is _, or an NA that is no label of w.
func (c *Checker) isMissing(e ast.Expr, w *diagram.Wire) bool {
	name, ok := e.(*ast.Ident)
	return ok && (name.Name == "_" || name.Name == "NA" && c.labelPosition(w, "NA") < 0)
}

func (c *Checker) series(e ast.Expr) series { return c.asSeries(e, c.expr(e)) }

func (c *Checker) asSeries(e ast.Expr, v value) series {
	if !is[series](v) {
		c.failf(e, "%s is %s, where data is needed", c.source(e), v.noun())
	}
	return v.(series)
}

// dataItem checks obs[t], a point, and obs[a..b], which is data again.
func (c *Checker) dataItem(e *ast.Index, data series) value {
	arg := c.onlyIndex(e)
	if span, ok := arg.(*ast.Interval); ok {
		part := &typed.Data{Name: c.source(e), Wire: data.Wire}
		if from, to := c.integer(span.From), c.integer(span.To); from <= to {
			c.datum(span.From, data, tensor.NumberOf(float64(from)))
			c.datum(span.To, data, tensor.NumberOf(float64(to)))
			part.Values = data.Values[from-1 : to]
		}
		return series{part}
	}
	item, out := c.number(arg), diagram.Type{data.Wire}
	datum := typed.Num{Op: typed.Datum, A: &item.Num, NumDetail: &typed.NumDetail{Data: data.Data}}
	position := c.derived(e, datum, typed.Spanning(0, float64(data.Wire.Size)), item)
	if item.known() {
		if known := c.datum(e, data, item.Value); known != typed.Missing {
			position = constant(known)
		}
	}
	expr := &typed.Expr{Op: typed.OpDatum, Place: c.place(e), Wires: out, Data: data.Data, Num: &item.Num}
	return &term{expr: expr, signature: signature{out: out}, position: position}
}

// datum returns the item of some data that has a known number.
func (c *Checker) datum(node ast.Node, data series, item tensor.Number) float64 {
	if i := item.Float(); !item.IsWhole() || i < 1 || i > float64(len(data.Values)) {
		c.failBecause(badValue, c.errorf(node, "%s", formula.NoItem(data.Data, item)))
	}
	return data.Values[int(item.Float())-1]
}

// missing checks missing(obs[t]).
func (c *Checker) missing(e *ast.Call, arg ast.Expr) *number {
	v := c.expr(arg)
	if !isDatum(v) {
		c.failf(arg, "missing takes one item of data, as in missing(obs[t])")
	}
	t := v.(*term)
	datum := t.expr
	num := typed.Num{Op: typed.Absent, A: datum.Num, Place: c.place(e), NumDetail: &typed.NumDetail{Data: datum.Data}}
	if datum.Num.Op == typed.Const {
		return c.evaluate(&num)
	}
	return c.derived(e, num, typed.Spanning(0, 1), t.position)
}

// isDatum reports whether v is one item of data.
func isDatum(v value) bool {
	t, ok := v.(*term)
	return ok && t.expr.Op == typed.OpDatum
}
