package typecheck

// This file checks real wires, their points, and the built-in functions of diagrams on them.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// mostComponents limits a real wire, so that its covariance is within mostMatrixEntries.
const mostComponents = 1024

// isRealWire reports whether the value of a wire statement is real, real[n] or real{…}.
func (c *Checker) isRealWire(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.RealVector:
		return true
	case *ast.Index:
		return c.isRealWord(e.X)
	}
	return c.isRealWord(e)
}

func (c *Checker) isRealWord(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "real" && c.find(name.Name) == nil
}

// makeReal gives a new wire the components that e declares.
func (c *Checker) makeReal(w *diagram.Wire, e ast.Expr) {
	var axis *diagram.Wire
	switch e := e.(type) {
	case *ast.RealVector:
		axis = &diagram.Wire{Labels: c.wireLabels(e.Labels), Size: len(e.Labels)}
	case *ast.Index:
		axis = &diagram.Wire{Size: c.integer(c.onlyIndex(e))}
	}
	if axis != nil {
		if axis.Name = w.Name + ".axis"; axis.Size < 1 || axis.Size > mostComponents {
			c.failf(e, "a real wire has from 1 to 1,024 components, not %d", axis.Size)
		}
	}
	*w = *diagram.NewRealWire(w.Name, axis)
}

// realMember checks X.axis, the only member of a real wire.
func (c *Checker) realMember(e *ast.Select, w *diagram.Wire) wires {
	if name := e.Name.Name; name != "axis" {
		err := c.errorf(e.Name, "%s is real, so it has no labels", w.Name).WithHint("its points are written as in " + examplePoint(w))
		if w.Axis != nil && c.positionOf(w.Axis, name) >= 0 {
			err.Hint = "for the component, write " + w.Axis.Name + "." + name
		}
		c.fail(err)
	}
	return wires(w.Axes())
}

func examplePoint(w *diagram.Wire) string {
	return w.Name + [...]string{"[1.5]", "[0, 1.5]", "[0, 1.5, …]"}[min(w.Dimension(), 3)-1]
}

// oneReal returns the wire behind t if that is one real wire, and else nil.
func (c *Checker) oneReal(t diagram.Type) *diagram.Wire {
	if t = c.concrete(t); len(t) == 1 && t.Continuous() {
		return t[0]
	}
	return nil
}

func (c *Checker) isRealState(t *term) bool {
	return len(c.concrete(t.in)) == 0 && c.oneReal(t.out) != nil && !t.signed
}

// realPoint checks the point on the real wires t whose numbers are written in e: one, a list, or a tuple of those.
func (c *Checker) realPoint(node ast.Node, e ast.Expr, t diagram.Type) *term {
	s := signature{out: t}
	point := c.tableTerm(c.place(node), s, &diagram.Box{Name: c.place(node).Text(), Kind: diagram.Function})
	c.describeTable(point.expr.Table, e, s)
	return point
}

// indexedPoint checks Y[1.5], X[0, 1] and X[v], where v is a vector.
func (c *Checker) indexedPoint(e *ast.Index, t diagram.Type) *term {
	if len(e.Args) == 1 {
		return c.realPoint(e, e.Args[0], t)
	}
	return c.realPoint(e, &ast.List{Span: e.Span, Items: e.Args}, t)
}

// coordinates returns the number or the vector that a point on one real wire stands for.
func (c *Checker) coordinates(e ast.Expr, point *term) value {
	w := c.oneReal(point.out)
	if isDatum(point) && point.expr.Data.Source().IsKnown() {
		return numberOrVector(w, c.datumNumbers(e, point.expr.Data, point.position))
	}
	numbers := c.operation(e, typed.OpCoordinates, signature{out: w.Axes(), signed: true}, point)
	return numberOrVector(w, c.entries(e, numbers, w.Axes()))
}

// components returns the vector that v stands for before a dot or square brackets, or nil: v must be a point on a
// real wire or, in a formula on real wires, a table on one wire.
func (c *Checker) components(e ast.Expr, v value) value {
	if x, ok := v.(variable); ok {
		v = x.term
	}
	t, ok := v.(*term)
	switch {
	case !ok || t.model != nil || t.records != nil || t.members != nil:
		return nil
	case c.isRealState(t):
		return c.coordinates(e, t)
	case c.hasArrays() && len(t.in)+len(t.out) == 1 && t.position == nil:
		return c.array(e, t, 0)
	}
	return nil
}

// realWires returns the concrete wires of t. If they wait for a def's call, so does the check of its body.
func (c *Checker) realWires(node ast.Node, t diagram.Type, user builtin) diagram.Type {
	t = c.concrete(t)
	if slices.ContainsFunc(t, isPlaceholder) {
		c.fail(c.errorf(node, "%s needs to know its wires here", user).WithHint("declare the diagram with its type, and use its name"))
	}
	c.postponed = c.postponed || slices.ContainsFunc(t, func(w *diagram.Wire) bool { return w.Kind == diagram.AbstractWire })
	return t
}

// moment checks mean(f) and cov(f).
func (c *Checker) moment(e *ast.Call, name builtin, f *term) *term {
	out, in := c.realWires(e, f.out, name), c.concrete(f.in)
	if w := c.oneReal(out); w == nil {
		c.fail(c.errorf(e, "%s needs one real output, but %s is %s", name, c.source(e.Args[0]), c.show(f.signature)).
			WithHint("discard the other outputs first; to average over a finite wire, follow it with a table of its numbers"))
	}
	c.finiteInputs(e, name, f, in)
	axes := out[0].Axes()
	if name == "mean" {
		return c.operation(e, typed.OpMean, signature{f.in, axes, true}, f)
	}
	return c.operation(e, typed.OpCovariance, signature{f.in, slices.Concat(axes, axes), true}, f)
}

func (c *Checker) finiteInputs(e *ast.Call, name builtin, f *term, in diagram.Type) {
	if in.Continuous() {
		c.fail(c.errorf(e, "%s needs finite inputs, but %s is %s", name, c.source(e.Args[0]), c.show(f.signature)).
			WithHint("feed its real inputs first, with a point or a state"))
	}
}

// linearise checks linearise(c, x), where x is a point on the real inputs of c.
func (c *Checker) linearise(e *ast.Call) *term {
	args := c.arguments(e, 2)
	f := c.nonNegative(args[0], c.term(args[0]), "linearise")
	inputs := c.realWires(e, f.in, "linearise").Reals()
	if out := c.concrete(f.out); len(inputs) == 0 || len(out.Reals()) == 0 {
		c.failf(args[0], "linearise needs a channel from real wires to real wires, but %s is %s", c.source(args[0]), c.show(f.signature))
	}
	if len(inputs) == len(c.concrete(f.in)) {
		inputs = f.in
	}
	at := c.realValue(args[1], c.expr(args[1]), inputs, "the point of linearise")
	return c.operation(e, typed.OpLinearise, f.signature, f, at)
}

// realValue converts the value of e to a state on some real wires. Numbers give their point.
func (c *Checker) realValue(e ast.Expr, v value, t diagram.Type, what string) *term {
	lit, isLiteral := v.(*literal)
	if is[*number](v) || isLiteral && !c.isBuiltinCall(lit.node, "normal") || isDiagram(v) && c.asTerm(e, v).isScalar() {
		return c.realPoint(e, e, t)
	}
	return c.expect(e, v, signature{out: t}, what)
}
