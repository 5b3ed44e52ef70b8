package typecheck

// This file checks params, fits and derivatives.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// fitted is what minimise found.
type fitted struct{ *typed.Symbol }

func (fitted) noun() string { return "a fit" }

func (c *Checker) scalarParam(s *ast.ScalarParam) typed.Action {
	bounds := typed.Unbounded()
	if s.Bounds != nil {
		bounds = typed.Bounds{Low: c.static(s.Bounds.From, c.number(s.Bounds.From)), High: c.static(s.Bounds.To, c.number(s.Bounds.To))}
		if bounds.Low >= bounds.High {
			c.failf(s.Bounds, "the range of a param goes from a lesser number to a greater")
		}
	}
	box := diagram.Box{Name: c.prefix + s.Name.Name, Param: true, Range: &[2]float64{bounds.Low, bounds.High}}
	if bounds.Low < 0 {
		box.Kind = diagram.Real
	}
	own := box
	start := c.tableValue(s.Name, s.Start, signature{signed: box.Signed()}, &own)
	if setting, ok := c.settingFor(s.Name); ok {
		own := box
		t := c.tableTerm(c.place(s.Name), signature{}, &own)
		t.expr.Table.Of = c.scalar(s.Name, c.setting(s.Name, setting, nil).(*number)).expr
		start = t.expr
	}
	return c.declareParam(s.Name, &box, start)
}

func (c *Checker) boxParam(s *ast.Box) typed.Action {
	declared, kind := c.boxType(s)
	name := s.Names[0]
	if reals := c.concrete(slices.Concat(declared.in, declared.out)).Reals(); len(reals) > 0 {
		c.fail(c.errorf(s.Type, "a param is a number or a table on finite wires, but %s is real", reals[0].Name).
			WithHint("make its numbers the params, as in normal(μ, sd: σ); a vector is a table on " + reals[0].Name + ".axis"))
	}
	box := diagram.Box{Name: c.prefix + name.Name, In: c.concrete(declared.in), Out: c.concrete(declared.out), Kind: kind, Positive: s.Positive, Param: true}
	own := box
	return c.declareParam(name, &box, c.boxValue(name, s.Table, declared, &own))
}

func (c *Checker) declareParam(name *ast.Ident, box *diagram.Box, start *typed.Expr) typed.Action {
	s := signature{box.In, box.Out, box.Signed()}
	symbol := c.opaque(name, s)
	symbol.Kind, symbol.Declared = typed.Parameter, box
	c.declare(name, variable{&term{expr: c.reference(name, symbol), signature: s}})
	return &typed.Set{Var: symbol, Signed: s.signed, Value: start, Declares: true}
}

// paramValue checks what set gives a param, which must be of its kind and in its range.
func (c *Checker) paramValue(s *ast.Set, v variable) *typed.Expr {
	box := *v.expr.Symbol.Declared
	return c.tableValue(s.Name, s.Value, v.signature, &box)
}

// paramNumber returns a scalar param as a number, whose range tells the sign of what is made of it. It returns any other v as it is.
func (c *Checker) paramNumber(e ast.Expr, v variable) value {
	box := v.expr.Symbol.Declared
	if box == nil || box.Range == nil {
		return v
	}
	n := c.entry(e, v.term, nil)
	n.Bounds = typed.Spanning(box.Range[0], box.Range[1])
	n.Low, n.High = max(n.Low, -math.MaxFloat64), min(n.High, math.MaxFloat64)
	return n
}

// param checks the name of a param.
func (c *Checker) param(e ast.Expr) variable {
	v := c.head(e)
	if param, ok := v.(variable); ok && param.expr.Symbol.Kind == typed.Parameter {
		return param
	}
	c.fail(c.errorf(e, "%s is %s, where a param is needed", c.source(e), v.noun()).WithHint("declare one as in: param α in 0..1 = 0.5"))
	return variable{}
}

func (c *Checker) objective(e ast.Expr, user string) *term {
	t := c.term(e)
	if len(c.concrete(t.in))+len(c.concrete(t.out)) > 0 {
		c.failf(e, "%s needs a scalar, but %s is %s", user, c.source(e), c.show(t.signature))
	}
	return t
}

func (c *Checker) minimiseStmt(s *ast.Minimise) typed.Action {
	if c.body != nil {
		c.failBecause(badName, c.errorf(s, "minimise cannot stand in a def"))
	}
	result := &typed.Minimise{Objective: c.objective(s.Objective, "minimise").expr}
	for _, e := range s.Params {
		symbol := c.param(e).expr.Symbol
		if slices.Contains(result.Params, symbol) {
			c.failf(e, "%s is listed twice", c.source(e))
		}
		result.Params = append(result.Params, symbol)
	}
	if s.Starts != nil {
		const mostStarts = 10_000
		if result.Starts = c.integer(s.Starts); result.Starts < 1 || result.Starts > mostStarts {
			c.failf(s.Starts, "a fit has from 1 to 10,000 starts, not %d", result.Starts)
		}
	}
	if s.As != nil {
		result.Fit = &typed.Symbol{Name: c.prefix + s.As.Name}
		c.declare(s.As, fitted{result.Fit})
	}
	return result
}

var fitMembers = []string{"value", "free", "converged", "evidence"}

func (c *Checker) fitMember(e *ast.Select, f fitted) *term {
	name := e.Name.Name
	if !slices.Contains(fitMembers, name) {
		c.failBecause(badName, c.errorf(e.Name, "a fit has no %s", name).WithHint(source.Choices(name, fitMembers, "its members")))
	}
	t := c.operation(e, typed.OpAnalysis, signature{signed: name == "value" || name == "evidence"})
	t.expr.Analysis = &typed.Analysis{Kind: typed.FitMember, Symbol: f.Symbol, Member: name, Result: &diagram.Box{}}
	if t.signed {
		t.expr.Analysis.Result.Kind = diagram.Extended
	}
	return t
}

// analysis checks gradient(e, p) and se(f, x), whose expression is compiled apart, as a function of the params.
func (c *Checker) analysis(e *ast.Call, name builtin) *term {
	args, a := c.arguments(e, 2), &typed.Analysis{Result: &diagram.Box{Kind: diagram.Extended}}
	outer := c.closure
	c.enclose()
	c.unshareable++ // it may need the arguments of a def as they are written
	var s signature
	if name == "gradient" {
		param := c.param(args[1])
		a.Kind, a.Of, a.Symbol, s = typed.Gradient, c.objective(args[0], "gradient").expr, param.expr.Symbol, param.signature
	} else {
		f, ok := c.expr(args[0]).(fitted)
		if !ok {
			c.fail(c.errorf(args[0], "se needs a fit first").WithHint("name one with: minimise … over … as f"))
		}
		of := c.term(args[1])
		c.sized(args[1], slices.Concat(of.in, of.out).Reals(), "se")
		a.Kind, a.Of, a.Symbol, s = typed.StandardError, of.expr, f.Symbol, of.signature
	}
	a.Free, c.closure = c.closure.symbols(), outer
	c.store(&a.Result.In, s.in)
	c.store(&a.Result.Out, s.out)
	t := c.operation(e, typed.OpAnalysis, signature{s.in, s.out, true})
	t.expr.Analysis = a
	return t
}
