package typecheck

// This file checks data: series of values of one wire, or of numbers, counted from 1, some of which may be missing.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/typecheck/typed"
)

// A series is data.
type series struct {
	*typed.Data
	// out is the type of an item: its wire, or the type parameter that stands for that. It is nil for numbers.
	out diagram.Type
	// length is how many items there are, and needs has the indices that the values depend on.
	length, needs *number
	// array is set for an argument from outside the script, until its parameter tells its wire.
	array *given.Array
}

func (series) noun() string { return "data" }

func (c *Checker) knownData(data *typed.Data) series {
	s := series{Data: data, length: constant(float64(len(data.Values))), needs: constant(0)}
	if data.Wire != nil {
		s.out = diagram.Type{data.Wire}
	}
	return s
}

// runningData returns data that only running tells, and that depends on some numbers. Its length may be nil.
func (c *Checker) runningData(node ast.Node, data *typed.Data, length *number, needs ...*number) series {
	s := c.knownData(data)
	s.needs = c.derived(node, typed.Num{Op: typed.LengthOf, NumDetail: &typed.NumDetail{Data: data}}, typed.Spanning(0, math.Inf(1)), needs...)
	s.needs.cost, s.needs.late = 1, s.needs.late || data.Late
	for _, i := range s.needs.free {
		data.Free = append(data.Free, &i.Index)
	}
	if s.length = length; length == nil {
		s.length = s.needs
	}
	return s
}

// itemType checks what data is of: one wire, or real, for which it returns nil.
func (c *Checker) itemType(e ast.Expr) diagram.Type {
	if name, ok := e.(*ast.Ident); ok && name.Name == "real" && c.find(name.Name) == nil {
		return nil
	}
	return diagram.Type{c.oneWire(e, "data")}
}

func (c *Checker) dataStmt(s *ast.Data) typed.Action {
	data := &typed.Data{Name: s.Name.Name}
	t := c.itemType(s.Wire)
	if w := c.oneReal(t); w != nil {
		declared := c.realData(s, w)
		declared.out = t
		c.declare(s.Name, declared)
		return nil
	}
	if t != nil {
		data.Wire = c.sized(s.Wire, t, "data")[0]
	}
	if a, ok := c.givenFor(s.Name); ok {
		data = c.givenData(s.Name, data.Name, a, t).Data
	} else if v := c.expr(s.Value); !is[*literal](v) || v.(*literal).norm != nil {
		other := c.dataOf(s.Value, c.asSeries(s.Value, v), t, "each item")
		if other.IsKnown() {
			data.Values = other.Values
			other.Data = data
		}
		c.declare(s.Name, other)
		return nil
	} else {
		data.Values = c.writtenData(v.(*literal).node, data)
	}
	declared := c.knownData(data)
	declared.out = t
	c.declare(s.Name, declared)
	return nil
}

func missingValue(data *typed.Data) float64 {
	if data.Wire == nil {
		return math.NaN()
	}
	return typed.Missing
}

// dataOf requires data to be of a type, which is nil for numbers. What says whose type that is.
func (c *Checker) dataOf(e ast.Expr, data series, t diagram.Type, what string) series {
	if (t == nil) != (data.out == nil) {
		kind := func(t diagram.Type) string {
			if t == nil {
				return "real"
			}
			return c.showType(t)
		}
		c.failf(e, "%s is %s, but %s is data of %s", what, kind(t), c.source(e), kind(data.out))
	}
	c.sameWires(e, what, signature{out: t}, "an item of "+c.source(e), signature{out: data.out})
	return data
}

// writtenData checks a list of values, or a file.
func (c *Checker) writtenData(e ast.Expr, data *typed.Data) []float64 {
	switch e := e.(type) {
	case *ast.List:
		values := make([]float64, len(e.Items))
		for i, item := range e.Items {
			switch {
			case c.isMissing(item, data.Wire):
				values[i] = missingValue(data)
			case data.Wire != nil:
				values[i] = c.static(item, c.position(item, diagram.Type{data.Wire}))
			default:
				n := c.number(item)
				if values[i] = c.static(item, n); tensor.NumberOf(values[i]) != n.Value || n.Value.IsInf() {
					c.failf(item, "a number in data is finite, and within the range of a float64")
				}
			}
		}
		return values
	case *ast.Call:
		if !calls(e, "load") {
			break
		}
		values, err := c.options.Loader.Series(c.ref(e, e.Args), data.Wire)
		c.must(e, err)
		return values
	}
	c.failf(e, `data is a list of values, or load("file", "column")`)
	return nil
}

// ref checks the strings of a load: a path, and then the names of a sheet, an array or columns.
func (c *Checker) ref(e *ast.Call, args []ast.Expr) typed.File {
	if len(args) == 0 {
		c.failf(e, "load needs the path of a file")
	}
	r := typed.File{Path: c.path(args[0])}
	for _, name := range args[1:] {
		r.Names = append(r.Names, c.text(name))
	}
	return r
}

// isMissing reports whether e is _, or an NA that is no label of w, which may be nil.
func (c *Checker) isMissing(e ast.Expr, w *diagram.Wire) bool {
	name, ok := e.(*ast.Ident)
	return ok && (name.Name == "_" || name.Name == "NA" && (w == nil || c.labelPosition(w, "NA") < 0))
}

func (c *Checker) series(e ast.Expr) series { return c.asSeries(e, c.expr(e)) }

func (c *Checker) asSeries(e ast.Expr, v value) series {
	switch v := v.(type) {
	case series:
		return v
	case *record:
		return c.recordedData(e, v)
	}
	c.failf(e, "%s is %s, where data is needed", c.source(e), v.noun())
	return series{}
}

// recordedData returns a record of points, or of scalars, as data.
func (c *Checker) recordedData(e ast.Expr, r *record) series {
	if len(r.In) > 0 || len(r.Out) > 1 {
		c.failf(e, "only a record of scalars, or of points on one wire, is data, but %s is %s", c.source(e), c.show(r.signature))
	}
	data := &typed.Data{Name: c.source(e), Late: true}
	if len(r.Out) == 1 {
		data.Wire = r.Out[0]
	}
	if !c.unreachable {
		c.required = append(c.required, &typed.Require{Record: c.asTerm(e, r).expr, Data: data})
	}
	var rounds []*number // a record of a call is another in each round of the loops around it
	for _, i := range c.indices {
		if i.formula == nil && r.ofCall {
			rounds = append(rounds, i.number)
		}
	}
	s := c.runningData(e, data, nil, rounds...)
	s.out = r.out
	return s
}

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
	s.out = of.out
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

// mayBeMissing reports whether some data may have a gap.
func mayBeMissing(data *typed.Data) bool {
	for data.Part != nil {
		data = data.Part.Of
	}
	return !data.Late && slices.Contains(data.Values, typed.Missing)
}
