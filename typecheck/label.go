package typecheck

// This file reads labels. Where one is expected, a label of that wire wins over a name; (name) means the name.

import (
	"slices"
	"strconv"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// labelText returns the label that e spells, if it is a name, a string or a number.
func labelText(e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name, true
	case *ast.String:
		return e.Value, true
	case *ast.Number:
		return typed.Show(e.Value), true
	}
	return "", false
}

// positionOf returns the position of a label on w, or -1. The labels of a numbered wire are its positions.
func (c *Checker) positionOf(w *diagram.Wire, label string) int {
	if w.Labels != nil {
		return c.labelPosition(w, label)
	}
	if position, err := strconv.Atoi(label); err == nil && position >= 0 && position < w.Size && w.Kind != diagram.RealWire {
		return position
	}
	return -1
}

// isLabel reports whether e spells a label of the one wire t.
func (c *Checker) isLabel(e ast.Expr, t diagram.Type) bool {
	label, ok := labelText(e)
	return ok && len(t) == 1 && c.positionOf(t[0], label) >= 0
}

// label returns the position of a label that w must have.
func (c *Checker) label(node ast.Node, w *diagram.Wire, label string) int {
	position := c.positionOf(w, label)
	if position < 0 {
		c.fail(c.errorf(node, "%s has no label %s", w.Name, source.Quote(label)).WithHint(w.Hint(label)))
	}
	return position
}

// labelOr checks an expression where a label of t is expected. A label gives its point.
func (c *Checker) labelOr(e ast.Expr, t diagram.Type) value {
	concrete := c.concrete(t)
	label, spelt := labelText(e)
	if !spelt || len(concrete) != 1 || !concrete[0].Sized() || concrete.Continuous() {
		return c.expr(e)
	}
	if name, isName := e.(*ast.Ident); isName && !c.isLabel(e, concrete) && c.find(name.Name) != nil {
		return c.expr(e)
	}
	return spelling(c.label(e, concrete[0], label))
}

// A spelling is the position of a label that is written out.
type spelling int

func (spelling) noun() string { return "a label" }

// stateOf converts v to a value of the wires t: the *number of a position, or the *term of a state.
func (c *Checker) stateOf(e ast.Expr, v value, t diagram.Type) value {
	if c.concrete(t).Continuous() {
		return c.realValue(e, v, t, "a value of "+c.showType(t))
	}
	switch v := v.(type) {
	case spelling:
		return constant(float64(v))
	case text:
		if len(c.concrete(t)) != 1 {
			c.failf(e, "a label is a value of one wire, but this is %s", c.showType(t))
		}
		return constant(float64(c.label(e, c.sized(e, t, "a label")[0], string(v))))
	case *number:
		concrete := c.sized(e, t, "a position")
		if len(concrete) == 1 && concrete[0].Labels != nil {
			c.fail(c.errorf(e, "%s is a number, but the values of %s have labels", c.source(e), concrete).
				WithHint("for the value at that position, write " + concrete.String() + "[" + c.source(e) + "]"))
		}
		return c.pointAt(e, concrete, t, v).position
	}
	return c.expect(e, v, signature{out: t}, "a value of "+c.showType(t))
}

// position checks a value of the wires t that must be a label or a position.
func (c *Checker) position(e ast.Expr, t diagram.Type) *number {
	v := c.stateOf(e, c.labelOr(e, t), t)
	if state, ok := v.(*term); ok {
		if v = state.position; state.position == nil {
			c.failf(e, "%s is a diagram, where a label of %s is needed", c.source(e), c.showType(t))
		}
	}
	n := v.(*number)
	if n.known() {
		return n
	}
	num := typed.Num{Op: typed.Within, A: &n.Num, NumDetail: &typed.NumDetail{Wires: c.concrete(t)}}
	return c.derived(e, num, n.Bounds, n)
}

// labelPosition returns the position of a label on w, or -1.
func (c *Checker) labelPosition(w *diagram.Wire, label string) int {
	const fewLabels = 8
	if len(w.Labels) <= fewLabels {
		return slices.Index(w.Labels, label)
	}
	if c.labels[w] == nil {
		c.labels[w] = w.Positions()
	}
	if position, ok := c.labels[w][label]; ok {
		return position
	}
	return -1
}
