package typecheck

// This file checks calls: of a def, of a built-in function, or of a diagram in a formula.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// callee returns what a call applies, and the types given to it.
func (c *Checker) callee(e *ast.Call) (v value, types []ast.Expr) {
	v = c.outsideFormula(func() value { return c.bare(e.Fun, c.head(e.Fun)) })
	if index, ok := e.Fun.(*ast.Index); ok && is[*def](v) {
		types = index.Args
	}
	c.observe(e.Fun, v, nil)
	return v, types
}

func (c *Checker) call(e *ast.Call) value {
	callee, types := c.callee(e)
	return c.callOf(e, callee, types)
}

func (c *Checker) callOf(e *ast.Call, callee value, types []ast.Expr) value {
	switch name, _ := callee.(builtin); name {
	case "joint", "infer", "marginals", "mean_field", "propagate", "expected_counts":
		return c.outsideFormula(func() value { return c.query(e, name) })
	case "identify":
		return c.outsideFormula(func() value { return c.identify(e) })
	}
	if len(e.Conditions) > 0 {
		c.failf(e.Conditions[0], "only a query, such as infer, takes conditions")
	}
	switch callee := callee.(type) {
	case *def:
		return c.apply(e, callee, types, e.Args)
	case builtin:
		if n := c.numberFunction(e, callee); n != nil {
			return n
		}
		return c.outsideFormula(func() value { return c.diagramFunction(e, callee) })
	}
	if !isDiagram(callee) {
		c.failf(e, "%s is %s, which takes no arguments", c.source(e.Fun), callee.noun())
	}
	if c.formula == nil {
		c.fail(c.errorf(e, "%s is a diagram, which takes arguments only in a model or a formula", c.source(e.Fun)).
			WithHint("compose diagrams with ; as in x ; " + c.source(e.Fun)))
	}
	return c.entry(e, c.asTerm(e.Fun, callee), e.Args)
}

func (c *Checker) arguments(e *ast.Call, n int) []ast.Expr {
	if len(e.Args) != n {
		c.failf(e, "%s takes %s, not %d", c.source(e.Fun), source.Count(n, "argument"), len(e.Args))
	}
	return e.Args
}

// isBuiltinCall reports whether e calls a built-in function, which no name hides.
func (c *Checker) isBuiltinCall(e ast.Expr, name string) bool {
	return calls(e, name) && c.scope.lookup(name) == nil
}

func calls(e ast.Expr, name string) bool {
	call, ok := e.(*ast.Call)
	if !ok {
		return false
	}
	callee, ok := call.Fun.(*ast.Ident)
	return ok && callee.Name == name
}

// apply checks a use of a def, with the types and arguments that are written.
func (c *Checker) apply(e ast.Expr, d *def, given, nodes []ast.Expr) value {
	if len(nodes) != len(d.Params) {
		c.fail(c.errorf(e, "%s takes %s, not %d", d.Name.Name, source.Count(len(d.Params), "argument"), len(nodes)).WithHint(d.heading()))
	}
	if len(given) > len(d.TypeParams) {
		c.fail(c.errorf(e, "%s takes %s, not %d", d.Name.Name, source.Count(len(d.TypeParams), "type"), len(given)).WithHint(d.heading()))
	}
	args := make([]value, len(nodes))
	c.each(len(nodes), func(i int) { args[i] = c.argument(nodes[i], d.paramKind(i)) })
	c.descend(e, d, nodes, args)
	site := c.site(e)
	p := c.patternOf(d, site, args)
	types := c.typeArguments(e, d, p, given, nodes, asItems(args))
	var terms []*term
	for i, want := range p.params {
		what := "the parameter " + d.Params[i].Name.Name + " of " + d.Name.Name
		want.in, want.out = c.substitute(e, want.in, p.parameters, types), c.substitute(e, want.out, p.parameters, types)
		switch n, isNumber := args[i].(*number); d.paramKind(i) {
		case DiagramParam:
			t := c.expect(nodes[i], args[i], want, what)
			args[i], terms = t, append(terms, t)
		case DataParam:
			if a := args[i].(series).array; a != nil {
				args[i] = c.givenData(nodes[i], d.Params[i].Name.Name, *a, want.out)
			}
			c.dataOf(nodes[i], args[i].(series), want.out, what)
		default:
			if isNumber && d.takesAsScalar(n) {
				terms = append(terms, c.scalar(nodes[i], n))
				if d.active > 0 {
					args[i] = widened(n)
				}
			}
		}
	}
	in := c.instantiate(d, site, types, args)
	body, ok := in.result.(*term)
	if !ok {
		return in.result
	}
	outside := func(t diagram.Type) diagram.Type { return c.substitute(e, t, in.parameters, types) }
	t := c.operation(e, typed.OpCall, signature{outside(body.in), outside(body.out), body.signed}, terms...)
	t.expr.Def, t.model, t.position = &in.Def, body.model.through(outside), body.position
	t.logs, t.rolled, t.records = body.logs, body.rolled, body.records
	if call, ok := e.(*ast.Call); ok && len(terms) == 1 && in.Body != nil && normalisesScores(body.expr) {
		c.needsOutputs(call, d.Name.Name+" shares probability among", nodes[0], terms[0])
	}
	return t
}

// asItems returns arguments with a point in place of each that is data on a wire, since that tells its type.
func asItems(args []value) []value {
	items := slices.Clone(args)
	for i, arg := range args {
		if data, ok := arg.(series); ok && data.out != nil {
			items[i] = &term{signature: signature{out: data.out}}
		}
	}
	return items
}

// normalisesScores reports whether e is norm(exp(a)) of a parameter a.
func normalisesScores(e *typed.Expr) bool {
	return e.Op == typed.OpNorm && e.Args[0].Op == typed.OpExp && e.Args[0].Args[0].Op == typed.OpSymbol
}

func (c *Checker) argument(e ast.Expr, kind ParamKind) value {
	switch kind {
	case IntParam:
		return c.whole(e)
	case RealParam:
		return c.number(e)
	case DataParam:
		return c.series(e)
	default:
		return c.outsideFormula(func() value {
			v := c.expr(e)
			if is[*literal](v) || is[untyped](v) {
				return v
			}
			return c.asTerm(e, v)
		})
	}
}

// substitute returns t with each of the parameters replaced by its type.
func (c *Checker) substitute(node ast.Node, t, parameters diagram.Type, types []diagram.Type) diagram.Type {
	if !slices.ContainsFunc(t, isPlaceholder) {
		return t
	}
	var result diagram.Type
	for _, w := range t {
		w = c.resolve(w)
		i := slices.Index(parameters, w)
		switch {
		case i < 0:
			result = append(result, w)
		case len(t) == 1:
			return types[i]
		default:
			c.limitWires(node, float64(len(result)+len(types[i])))
			result = append(result, types[i]...)
		}
	}
	return slices.Clip(result)
}
