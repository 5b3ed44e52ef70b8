package typecheck

// This file checks the built-in functions of numbers and of diagrams.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A builtin is a built-in function or piece of wiring, by name.
type builtin string

var functionNames = [...]string{
	"flip", "norm", "support", "repeat", "chain", "tensor", "sum", "total", "argmax", "sample",
	"logbox", "log", "exp", "joint", "infer", "identify", "marginals", "mean_field", "propagate",
	"expected_counts", "load", "gradient", "se", "normal", "mean", "cov", "collapse", "linearise",
	"len", "size", "missing", "abs", "min", "max", "floor", "sqrt", "digamma", "lgamma", "sin", "cos", "tanh",
}

func builtinNamed(name string) value {
	switch {
	case name == "inf":
		return constant(math.Inf(1))
	case name == "pi":
		return rounded(tensor.NumberOf(math.Pi), &diagram.Exact{Op: "pi"})
	case builtin(name).isWiring(), slices.Contains(functionNames[:], name):
		return builtin(name)
	}
	return nil
}

func builtinNames(yield func(string) bool) {
	for _, name := range slices.Concat(wiringNames[:], functionNames[:], []string{"inf", "pi"}) {
		if !yield(name) {
			return
		}
	}
}

var unaryFunctions = map[builtin]ir.Fn{
	"abs": ir.Abs, "floor": ir.Floor, "sqrt": ir.Sqrt, "digamma": ir.Digamma, "lgamma": ir.LogGamma,
	"sin": ir.Sin, "cos": ir.Cos, "tanh": ir.Tanh,
}

// numberFunction checks a function that may give a number. It returns nil for any other.
func (c *Checker) numberFunction(e *ast.Call, name builtin) value {
	if fn, ok := unaryFunctions[name]; ok {
		return c.unary(e, fn, c.number(c.arguments(e, 1)[0]))
	}
	switch name {
	case "min":
		return c.extreme(e, ir.Min)
	case "max":
		return c.extreme(e, ir.Max)
	case "log", "exp":
		return c.logOrExp(e, name)
	case "len":
		return c.series(c.arguments(e, 1)[0]).length
	case "missing":
		return c.missing(e, c.arguments(e, 1)[0])
	case "size":
		return c.sizeOf(e, c.sized(e, c.wires(c.arguments(e, 1)[0]), "size"))
	}
	return nil
}

func (c *Checker) sizeOf(node ast.Node, t diagram.Type) *number {
	if isLate(t) {
		return c.derived(node, typed.Num{Op: typed.SizeOf, NumDetail: &typed.NumDetail{Wires: t}}, typed.Spanning(0, math.Inf(1)))
	}
	return constant(t.Entries())
}

func (c *Checker) extreme(e *ast.Call, op ir.Fn) *number {
	if len(e.Args) < 2 {
		c.failf(e, "%s takes 2 numbers or more", c.source(e.Fun))
	}
	result := c.number(e.Args[0])
	for _, arg := range e.Args[1:] {
		result = c.binary(e, op, result, c.number(arg))
	}
	return result
}

func (c *Checker) logOrExp(e *ast.Call, name builtin) value {
	arg := c.arguments(e, 1)[0]
	v := c.expr(arg)
	if c.formula != nil || c.rowTest != nil || is[*number](v) {
		if name == "log" {
			return c.unary(e, ir.Log, c.asNumber(arg, v))
		}
		n := c.asNumber(arg, v)
		if c.formula == nil && math.IsInf(n.Low, 1) {
			c.failBecause(badValue, c.errorf(e, "exp of +∞ has no value"))
		}
		return c.unary(e, ir.Exp, n)
	}
	f := c.asTerm(arg, v)
	if name == "log" {
		return c.operation(e, typed.OpLog, signature{f.in, f.out, true}, c.nonNegative(arg, f, "log"))
	}
	return c.operation(e, typed.OpExp, signature{in: f.in, out: f.out}, f)
}

func (c *Checker) diagramFunction(e *ast.Call, name builtin) value {
	switch name {
	case "linearise":
		return c.linearise(e)
	case "load", "normal":
		return &literal{node: e, env: c.snapshot()}
	case "gradient", "se":
		return c.analysis(e, name)
	case "repeat":
		return c.repeat(e, c.arguments(e, 2))
	case "chain", "tensor", "sum":
		c.fail(c.errorf(e, "%s takes a loop and an expression", name).WithHint("write " + string(name) + "(t in 1..n, …)"))
	}
	arg := c.arguments(e, 1)[0]
	v := c.expr(arg)
	if lit, ok := v.(*literal); ok && name == "norm" { // its type is that of its table, and is found in the same way
		normalised := *lit
		normalised.norm = e
		return &normalised
	}
	f := c.asTerm(arg, v)
	switch name {
	case "flip":
		return c.flipped(e, f)
	case "argmax":
		c.needsOutputs(e, "argmax chooses among", arg, f)
		return c.operation(e, typed.OpArgmax, signature{in: f.in, out: f.out}, f)
	}
	c.nonNegative(arg, f, string(name))
	switch name {
	case "norm":
		return c.operation(e, typed.OpNorm, f.signature, f)
	case "mean", "cov":
		onlyMoments(f)
		return c.moment(e, name, f)
	case "collapse":
		onlyMoments(f)
		return c.operation(e, typed.OpCollapse, f.signature, f)
	case "support":
		return c.operation(e, typed.OpSupport, f.signature, f)
	case "logbox":
		return c.operation(e, typed.OpLogBox, signature{in: slices.Concat(f.in, f.out), signed: true}, f)
	case "sample":
		if len(c.concrete(f.in)) > 0 {
			c.fail(c.errorf(arg, "sample needs a state, but %s is %s", c.source(arg), c.show(f.signature)).
				WithHint("feed its inputs first: sample(x ; " + c.source(arg) + ")"))
		}
		c.closure.draws()
		return c.operation(e, typed.OpSample, f.signature, f)
	}
	return c.total(e, f)
}

// needsOutputs refuses an effect where the call e compares the entries of each row, since each has just one.
func (c *Checker) needsOutputs(e *ast.Call, does string, arg ast.Expr, f *term) {
	if len(f.out) == 0 && len(f.in) > 0 && !c.file.Library {
		c.fail(c.errorf(e, "%s outputs, but %s has none: it is %s", does, c.source(arg), c.show(f.signature)).
			WithHint("flip turns its inputs into outputs: " + c.source(e.Fun) + "(flip(" + c.source(arg) + "))"))
	}
}

func (c *Checker) repeat(e *ast.Call, args []ast.Expr) *term {
	n, f := c.whole(args[0]), c.term(args[1])
	if n.High < 0 {
		c.failBecause(badValue, c.errorf(args[0], "a diagram cannot be repeated %s times", typed.Show(n.High)))
	}
	c.feedsItself(args[1], f)
	c.repeatable(e, f, n)
	t := c.operation(e, typed.OpRepeat, f.signature, f)
	t.expr.Num = &n.Num
	return t
}

// feedsItself requires that f can follow itself.
func (c *Checker) feedsItself(node ast.Node, f *term) {
	if at := c.unify(f.out, f.in); at >= 0 {
		c.fail(c.mismatch(node, c.source(node), f.out, "its next round", f.in, at))
	}
}

// total has the hidden wires of f as its first outputs, which only the shape of f tells.
func (c *Checker) total(e *ast.Call, f *term) *term {
	t := c.operation(e, typed.OpTotal, f.signature, f)
	c.unshareable++
	c.refresh(checkpoint{})
	shape, err := expand.Shape(t.expr, c.caller)
	if err != nil {
		c.postponed = true
		for _, i := range c.indices {
			i.wanted = true
		}
	}
	c.must(e, err)
	hidden := shape.Out[:len(shape.Out)-len(c.concrete(f.out))]
	t.out = slices.Concat(hidden, f.out)
	c.afterTotal = c.def != nil
	return t
}
