package typecheck

// This file checks id, swap, copy and the other wiring.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

var wiringNames = [...]string{"id", "swap", "copy", "discard", "cap", "merge", "cup", "ones"}

func (b builtin) isWiring() bool { return slices.Contains(wiringNames[:], string(b)) }

// wiring checks id, swap and the like. Each type that is not given is one wire.
func (c *Checker) wiring(e ast.Expr, name builtin, given []ast.Expr) *term {
	const hint = "name its wires in square brackets, as in copy[X] or swap[X, Y]"
	types := make([]diagram.Type, 1, 2)
	if name == "swap" {
		types = types[:2]
	}
	if len(given) > len(types) {
		c.fail(c.errorf(e, "%s takes %s, not %d", name, source.Count(len(types), "type"), len(given)).
			WithHint("several wires make one type: X * Y"))
	}
	for i := range types {
		if i < len(given) {
			types[i] = c.wires(given[i])
		} else {
			types[i] = c.unknown(e, hint)
		}
	}
	x := types[0]
	switch name {
	case "id":
		return c.wiringOn(e, typed.OpID, x, signature{in: x, out: x})
	case "swap":
		y := types[1]
		t := c.wiringOn(e, typed.OpSwap, x, signature{in: slices.Concat(x, y), out: slices.Concat(y, x)})
		t.expr.Args = []*typed.Expr{c.wiringOn(e, typed.OpID, y, signature{}).expr}
		return t
	}
	var t *term
	switch name {
	case "copy", "merge":
		t = c.wiringOn(e, typed.OpCopy, x, signature{in: x, out: slices.Concat(x, x)})
	case "cap", "cup":
		t = c.wiringOn(e, typed.OpCap, x, signature{in: slices.Concat(x, x)})
	default:
		t = c.wiringOn(e, typed.OpDiscard, x, signature{in: x})
	}
	if name == "merge" || name == "cup" || name == "ones" {
		return c.flipped(e, t)
	}
	return t
}

func (c *Checker) wiringOn(node ast.Node, op typed.Op, on diagram.Type, s signature) *term {
	t := &term{expr: &typed.Expr{Op: op, Place: c.place(node)}, signature: s}
	c.store(&t.expr.Wires, on)
	return t
}

func (c *Checker) flipped(node ast.Node, f *term) *term {
	return c.operation(node, typed.OpFlip, signature{f.out, f.in, f.signed}, f)
}
