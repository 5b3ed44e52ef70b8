package typecheck

// This file checks data: series of values of one wire, or of numbers, counted from 1, some of which may be missing.

import (
	"math"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/given"
	"sdc/internal/source"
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
	if c.isRealWord(e) {
		return nil
	}
	t := diagram.Type{c.oneWire(e, "data")}
	if n := len(c.concrete(t)); n != 1 { // a type parameter may stand for any number
		c.failf(e, "data is on one wire, but here %s is %s", c.source(e), source.Count(n, "wire"))
	}
	return t
}

func (c *Checker) dataStmt(s *ast.Data) typed.Action {
	var declared series
	t := c.itemType(s.Wire)
	if w := c.oneReal(t); w != nil {
		declared = c.realData(s, w)
	} else {
		declared = c.finiteData(s, t)
	}
	declared.out = t
	c.declare(s.Name, declared)
	return nil
}

// finiteData checks the value of a data statement on the finite wire t or, if that is nil, of numbers.
func (c *Checker) finiteData(s *ast.Data, t diagram.Type) series {
	data := &typed.Data{Name: s.Name.Name}
	if t != nil {
		data.Wire = c.sized(s.Wire, t, "data")[0]
	}
	if a, ok := c.givenFor(s.Name); ok {
		return c.givenData(s.Name, data.Name, a, t)
	}
	v := c.expr(s.Value)
	if lit, ok := v.(*literal); ok && lit.norm == nil {
		data.Values = c.writtenData(lit.node, data)
		return c.knownData(data)
	}
	other := c.dataOf(s.Value, c.asSeries(s.Value, v), t, "each item")
	if other.IsKnown() { // it takes the new name
		data.Values, other.Data = other.Values, data
	}
	return other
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
