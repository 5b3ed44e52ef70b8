package typecheck

// This file checks types.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
)

// wires checks a type: 1, a name, X * Y or X^n.
func (c *Checker) wires(e ast.Expr) diagram.Type {
	switch e := e.(type) {
	case *ast.Paren:
		return c.wires(e.X)
	case *ast.Number:
		if e.Value == 1 {
			return nil
		}
		c.fail(c.errorf(e, "%s is a number, where a type is needed", c.source(e)).
			WithHint("wires match by declaration, so declare one: wire N = " + c.source(e)))
	case *ast.Chain:
		return c.wireChain(e)
	}
	v := c.expr(e)
	if !is[wires](v) {
		c.failf(e, "%s is %s, where a type is needed", c.source(e), v.noun())
	}
	return diagram.Type(v.(wires))
}

func (c *Checker) wireChain(e *ast.Chain) diagram.Type {
	if e.Ops[0].Op == ast.Power {
		t, n := c.wires(e.Operands[0]), c.count(e.Operands[1])
		c.limitWires(e, float64(n)*float64(max(len(t), len(c.concrete(t)))))
		c.spent += n * len(t) / wiresPerRound
		return slices.Repeat(t, n)
	}
	var t diagram.Type
	for i, operand := range e.Operands {
		if i > 0 && e.Ops[i-1].Op != ast.Times {
			c.failf(e.Ops[i-1], "a type is made with * and ^, not with %s", e.Ops[i-1].Op)
		}
		t = append(t, c.wires(operand)...)
		c.limitWires(e, float64(len(t)))
	}
	return slices.Clip(t)
}

func (c *Checker) limitWires(node ast.Node, n float64) {
	if n > diagram.Limit {
		c.failf(node, "%v", diagram.ErrTooLarge)
	}
}

// isType reports whether e mentions a type, and so is one.
func (c *Checker) isType(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Paren:
		return c.isType(e.X)
	case *ast.Chain:
		return slices.ContainsFunc(e.Operands, c.isType)
	case *ast.Ident, *ast.Select:
		return is[wires](c.expr(e))
	}
	return false
}

// oneWire checks a type that must be one wire.
func (c *Checker) oneWire(e ast.Expr, what string) *diagram.Wire {
	t := c.wires(e)
	if len(t) != 1 {
		c.failf(e, "%s is on one wire, but %s is %s", what, c.source(e), source.Count(len(t), "wire"))
	}
	return t[0]
}

// signature checks X -> Y or X ~> Y. A type alone is that of a state.
func (c *Checker) signature(s *ast.Signature) signature {
	result := signature{signed: s.Signed}
	if s.In != nil {
		result.in = c.wires(s.In)
	}
	result.out = c.wires(s.Out)
	return result
}

// isLate reports whether t has the wire of a record's rounds, whose size only running tells.
func isLate(t diagram.Type) bool {
	return slices.ContainsFunc(t, func(w *diagram.Wire) bool { return w.Kind == diagram.RoundsWire && !w.Sized() })
}

// sized returns the concrete wires of t, which user needs to be finite and to have sizes.
func (c *Checker) sized(node ast.Node, t diagram.Type, user string) diagram.Type {
	if t = c.tabled(node, t, user); t.Continuous() {
		c.failf(node, "%s needs a finite wire, but %s is real", user, t.Reals()[0].Name)
	}
	return t
}

// tabled is sized, except that the wires may be real.
func (c *Checker) tabled(node ast.Node, t diagram.Type, user string) diagram.Type {
	t = c.concrete(t)
	for _, w := range t {
		if isPlaceholder(w) {
			c.failf(node, "%s needs to know its wires here; write them in square brackets at the call", user)
		}
		if w.Kind == diagram.AbstractWire {
			c.postponed = true
			c.fail(c.errorf(node, "%s needs a size, but the wire %s is abstract", user, w.Name).
				WithHint("give the wire values: wire " + w.Name + " = {a, b}"))
		}
	}
	return t
}
