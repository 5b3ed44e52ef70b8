package typecheck

// This file checks formulas. Inside one, a point is its position, and f(s, o) reads an entry of f.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type tableFormula struct {
	*typed.Formula
	// onReals is set if its table has a real wire. It may then hold vectors and matrices.
	onReals bool
}

// describe notes what the results of f cost, and whether they are always the same.
func (f *tableFormula) describe(results ...*number) {
	f.Fixed = len(f.Lists) == 0
	for _, n := range results {
		f.Cost += n.cost
		f.Fixed = f.Fixed && !n.late && !slices.ContainsFunc(n.free, func(i *index) bool { return i.formula != f })
	}
}

func positionsOn(t diagram.Type) typed.Bounds {
	if isLate(t) {
		return typed.Spanning(0, math.Inf(1))
	}
	return typed.Spanning(0, t.Entries()-1)
}

// formulaOf checks a formula for each entry of a table, or for the outputs of a function.
func (c *Checker) formulaOf(e *ast.Formula, axes []diagram.Type, inputs int) *typed.Formula {
	if len(e.Params) != len(axes) && len(e.Params) != inputs {
		err := c.errorf(e, "this formula has %s, but the table has %s",
			source.Count(len(e.Params), "variable"), source.Count(len(axes), "wire"))
		c.fail(err.WithHint("a formula has one variable for each wire, inputs first; a function's has one for each input"))
	}
	outer := c.environment
	f := &tableFormula{Formula: &typed.Formula{Axes: axes}}
	c.scope, c.formula = newScope(c.scope), f
	for i, name := range e.Params {
		f.Indices = append(f.Indices, &c.declareIndex(name, positionsOn(axes[i])).Index)
	}
	var results []*number
	if len(e.Params) == len(axes) {
		results = []*number{c.number(e.Body)}
		f.Entry = &results[0].Num
	} else {
		results = c.outputs(e.Body, axes[inputs:])
		for _, n := range results {
			f.Outputs = append(f.Outputs, &n.Num)
		}
	}
	c.environment = outer
	f.describe(results...)
	return f.Formula
}

// outputs checks the body of a function's formula, which gives a position or a label for each output.
func (c *Checker) outputs(e ast.Expr, axes []diagram.Type) []*number {
	switch e := e.(type) {
	case *ast.Paren:
		if _, isName := e.X.(*ast.Ident); !isName {
			return c.outputs(e.X, axes)
		}
	case *ast.IfExpr:
		return c.outputsIf(e, axes)
	case *ast.LetExpr:
		outer := c.scope
		c.enterLet(e.Let)
		results := c.outputs(e.Body, axes)
		c.scope = outer
		return results
	}
	items := tupleItems(e)
	if len(items) != len(axes) {
		c.failf(e, "the function has %s, but its formula gives %d", source.Count(len(axes), "output"), len(items))
	}
	results := make([]*number, len(items))
	for i, item := range items {
		if c.namesLabel(item, axes[i]) {
			results[i] = c.position(item, axes[i])
		} else {
			results[i] = c.number(item)
		}
	}
	return results
}

// namesLabel reports whether the result of a formula is a label. Here a number, or its name, is a position.
func (c *Checker) namesLabel(e ast.Expr, t diagram.Type) bool {
	switch e := e.(type) {
	case *ast.String:
		return true
	case *ast.Ident:
		b := c.find(e.Name)
		return (b == nil || !is[*number](b.value)) && c.isLabel(e, t)
	}
	return false
}

func (c *Checker) outputsIf(e *ast.IfExpr, axes []diagram.Type) []*number {
	condition := c.number(e.Cond)
	if condition.known() {
		taken, other := branches(e, condition)
		c.skip(other, func() { c.outputs(other, axes) }, badName)
		return c.outputs(taken, axes)
	}
	results, otherwise := c.outputs(e.Then, axes), c.outputs(e.Else, axes)
	for i := range results {
		results[i] = c.choose(e, condition, results[i], otherwise[i])
	}
	return results
}

// outsideFormula checks a diagram, in which points are points again.
func (c *Checker) outsideFormula(check func() value) value {
	f := c.formula
	c.formula = nil
	v := check()
	c.formula = f
	return v
}

// inFormula returns a point as its position, and a scalar as its value.
func (c *Checker) inFormula(e ast.Expr, t *term) *number {
	if c.isRealState(t) {
		return c.asNumber(e, c.coordinates(e, t))
	}
	if t.position != nil {
		return t.position
	}
	if !t.isScalar() {
		c.fail(c.errorf(e, "%s is a diagram, %s, where a number is needed", c.source(e), c.show(t.signature)).
			WithHint("read one of its entries, with a position for each wire: f(s, o)"))
	}
	return c.entry(e, t, nil)
}

// entry checks the read of an entry of t, at one position for each wire.
func (c *Checker) entry(e ast.Expr, t *term, args []ast.Expr) *number {
	all := slices.Concat(t.in, t.out)
	if len(args) != len(all) {
		c.failf(e, "an entry of %s needs %s, not %d", c.show(t.signature), source.Count(len(all), "position"), len(args))
	}
	read := &typed.Read{Of: t.expr}
	detail := &typed.NumDetail{Read: read}
	positions := make([]*number, len(args))
	for i, arg := range args {
		read.Axes = append(read.Axes, c.sized(e, all[i:i+1], "reading an entry"))
		if c.namesLabel(arg, read.Axes[i]) {
			positions[i] = c.position(arg, read.Axes[i])
		} else {
			positions[i] = c.number(arg)
		}
		detail.Rest = append(detail.Rest, &positions[i].Num)
	}
	bounds := typed.Unbounded()
	if !t.signed {
		bounds.Low = 0
	}
	return c.derived(e, typed.Num{Op: typed.Entry, NumDetail: detail}, bounds, positions...)
}
