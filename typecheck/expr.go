package typecheck

// This file checks the forms of expression that need no file of their own.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// expr returns what an expression stands for.
func (c *Checker) expr(e ast.Expr) value {
	v := c.bare(e, c.head(e))
	c.observe(e, v, nil)
	return v
}

func (c *Checker) exprs(nodes []ast.Expr) []value {
	values := make([]value, len(nodes))
	c.each(len(nodes), func(i int) { values[i] = c.expr(nodes[i]) })
	return values
}

// head is expr, except that wiring and defs without round brackets may still get types.
func (c *Checker) head(e ast.Expr) value {
	switch e := e.(type) {
	case *ast.Ident:
		return c.ident(e)
	case *ast.Number:
		return c.numeral(e)
	case *ast.String:
		return text(e.Value)
	case *ast.Paren:
		return c.expr(e.X)
	case *ast.Unary:
		return c.prefixed(e)
	case *ast.Chain:
		return c.chain(e)
	case *ast.Call:
		return c.call(e)
	case *ast.Index:
		return c.index(e, c.head(e.X))
	case *ast.Select:
		return c.selection(e)
	case *ast.List, *ast.Map, *ast.Formula:
		return &literal{node: e, env: c.snapshot()}
	case *ast.IfExpr:
		return c.conditional(e)
	case *ast.LetExpr:
		return c.local(e)
	case *ast.Comprehension:
		return c.comprehension(e)
	case *ast.Model:
		return c.model(e)
	case *ast.Interval:
		c.failf(e, "a range stands only in a loop, or after data or a family of variables")
	case *ast.NamedArg:
		c.failf(e, "only normal(…) takes an argument by name")
	case *ast.RealVector, *ast.DefBody, *ast.DataType:
		c.failf(e, "this cannot stand here")
	}
	c.failf(e, "a tuple stands only in a table, or as the outputs of a function's formula")
	return nil
}

// bare completes a name that stands without brackets.
func (c *Checker) bare(e ast.Expr, v value) value {
	switch v := v.(type) {
	case builtin:
		if v.isWiring() {
			return c.wiring(e, v, nil)
		}
	case *def:
		if v.Params == nil {
			return c.apply(e, v, nil, nil)
		}
	case variable:
		return c.paramNumber(e, v)
	case *number:
		c.usesIndices(e, v)
	case vector, matrix:
		for _, n := range numbersOf(v) {
			c.usesIndices(e, n)
		}
	case series:
		c.usesIndices(e, v.needs)
	case *term:
		if v.position != nil && v.expr.Op != typed.OpSymbol {
			c.usesIndices(e, v.position)
		}
	}
	return v
}

func (c *Checker) usesIndices(e ast.Expr, n *number) {
	for _, i := range n.free {
		i.used = true
		if i.formula != nil && i.formula != c.formula {
			c.fail(c.errorf(e, "a diagram inside a formula cannot depend on the formula's variables").
				WithHint("read an entry of the whole diagram, as in f(s, o)"))
		}
	}
}

// index checks X[…], where X has the value v.
func (c *Checker) index(e *ast.Index, v value) value {
	switch v := v.(type) {
	case builtin:
		if v.isWiring() {
			return c.wiring(e, v, e.Args)
		}
	case *def:
		if v.Params == nil {
			return c.apply(e, v, e.Args, nil)
		}
		return v
	case vector, matrix:
		return c.component(e, v)
	case *term, variable:
		if x := c.components(e.X, v); x != nil {
			return c.component(e, x)
		}
	case wires:
		if t := diagram.Type(v); c.concrete(t).Continuous() {
			return c.outsideFormula(func() value { return c.indexedPoint(e, t) })
		}
		return c.pointAt(e, c.sized(e, diagram.Type(v), "a point"), diagram.Type(v), c.number(c.onlyIndex(e)))
	case series:
		c.usesIndices(e.X, v.needs)
		return c.dataItem(e, v)
	case *record:
		return c.dataItem(e, c.recordedData(e.X, v))
	case familyMarginals:
		return c.marginal(e, v, e.Args)
	}
	c.failf(e, "%s is %s, which takes no square brackets", c.source(e.X), v.noun())
	return nil
}

func (c *Checker) onlyIndex(e *ast.Index) ast.Expr {
	if len(e.Args) != 1 {
		c.failf(e, "%s takes one index, not %d", c.source(e.X), len(e.Args))
	}
	return e.Args[0]
}

// pointAt returns the point at a flat position on the concrete wires behind out.
func (c *Checker) pointAt(node ast.Node, concrete, out diagram.Type, position *number) *term {
	if position.known() && !isLate(concrete) {
		if ir.Position.Apply(position.Value, tensor.NumberOf(concrete.Entries())).IsNaN() {
			c.failBecause(badValue, c.errorf(node, "%s", formula.NoPosition(concrete, position.Value)))
		}
	}
	e := &typed.Expr{Op: typed.OpPoint, Place: c.place(node), Wires: concrete, Num: &position.Num}
	return &term{expr: e, signature: signature{out: out}, position: position}
}

// selection checks X.name: a label, a name in a used file, or the rounds of a record.
func (c *Checker) selection(e *ast.Select) value {
	name := e.Name.Name
	of := c.expr(e.X)
	if x := c.components(e.X, of); x != nil {
		return c.namedComponent(e, x)
	}
	switch v := of.(type) {
	case vector:
		return c.namedComponent(e, v)
	case series:
		return c.column(e, v)
	case wires:
		if w := c.oneReal(diagram.Type(v)); w != nil {
			return c.realMember(e, w)
		}
		t := c.sized(e, diagram.Type(v), "a label")
		if len(t) != 1 {
			c.failf(e, "%s is %s, and only one wire has labels", c.source(e.X), source.Count(len(t), "wire"))
		}
		if isLate(t) {
			return c.pointAt(e, t, diagram.Type(v), c.lateLabel(e, t, name))
		}
		return c.pointAt(e, t, diagram.Type(v), constant(float64(c.label(e.Name, t[0], name))))
	case namespace:
		return c.member(e, v.Scope)
	case *record:
		return c.recordMember(e, v)
	case fitted:
		return c.fitMember(e, v)
	case marginals:
		return c.marginalsMember(e, v)
	case *term:
		if v.records != nil {
			return c.callRecord(e, v)
		}
		if v.members != nil {
			return c.member(e, v.members)
		}
		if v.model != nil {
			c.fail(c.errorf(e, "the variables of a model are reached through a query").
				WithHint("write infer(" + c.source(e.X) + ", " + source.Quote(name) + ")"))
		}
		c.failf(e, "%s is a diagram, which has no .%s", c.source(e.X), name)
	default:
		c.failf(e, "%s is %s, which has no .%s", c.source(e.X), v.noun(), name)
	}
	return nil
}

// lateLabel returns the position of a label on the rounds of a record.
func (c *Checker) lateLabel(node ast.Node, t diagram.Type, label string) *number {
	return c.derived(node, typed.Num{Op: typed.LabelOf, NumDetail: &typed.NumDetail{Wires: t, Label: label}}, positionsOn(t))
}

func (c *Checker) member(e *ast.Select, scope *Scope) value {
	b := scope.own(e.Name.Name)
	if b == nil {
		c.failBecause(badName, c.errorf(e.Name, "%s has no %s", c.source(e.X), source.Quote(e.Name.Name)).
			WithHint(source.Suggest(e.Name.Name, scope.names(func(value) bool { return true }))))
	}
	if is[broken](b.value) {
		panic(abandon{})
	}
	c.noteUse(b)
	c.observe(e.Name, b.value, b)
	return b.value
}

// conditional checks if c then a else b. If c is known, only the branch that it takes needs a type.
func (c *Checker) conditional(e *ast.IfExpr) value {
	condition := c.number(e.Cond)
	if condition.known() {
		taken, other := branches(e, condition)
		c.skip(other, func() { c.expr(other) }, badName)
		return c.expr(taken)
	}
	condition.want()
	nodes := []ast.Expr{e.Then, e.Else}
	values := c.exprs(nodes)
	if c.hasArrays() {
		return c.chooseArray(e, condition, values[0], values[1])
	}
	if c.formula != nil || is[*number](values[0]) && is[*number](values[1]) {
		return c.choose(e, condition, c.asNumber(e.Then, values[0]), c.asNumber(e.Else, values[1]))
	}
	if !slices.ContainsFunc(values, isDiagram) {
		c.static(e.Cond, condition)
	}
	terms, s := c.alike(nodes, values, false)
	t := c.operation(e, typed.OpIf, s, terms...)
	t.expr.Num = &condition.Num
	return t
}

func branches(e *ast.IfExpr, condition *number) (taken, other ast.Expr) {
	if !condition.Value.IsZero() {
		return e.Then, e.Else
	}
	return e.Else, e.Then
}

func isDiagram(v value) bool { return is[*term](v) || is[variable](v) || is[*record](v) }
