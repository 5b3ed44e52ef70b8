package typecheck

// This file checks identify.

import (
	"slices"

	"sdc/ast"
	"sdc/typecheck/typed"
)

// identify checks identify(m, P, y | conditions), which has the type of infer(m, y | conditions).
func (c *Checker) identify(e *ast.Call) value {
	const form = "identify(m, P, y | do x)"
	if len(e.Args) < 3 {
		c.fail(c.errorf(e, "identify needs a model, a state on its outputs, and the variables to ask about").WithHint("write " + form))
	}
	m := c.modelOrTerm(e.Args[0], c.expr(e.Args[0]))
	c.nonNegative(e.Args[0], m, "identify")
	if m.model == nil {
		c.fail(c.errorf(e.Args[0], "identify needs a model, but %s is a diagram without named variables", c.source(e.Args[0])).
			WithHint("write " + form))
	}
	if len(m.model.inputs) > 0 {
		c.fail(c.errorf(e.Args[0], "identify needs a closed model, but %s has inputs", c.source(e.Args[0])).
			WithHint("draw each input from a dist inside the model, and write do where you mean to set it"))
	}
	outputs := signature{out: c.typeOf(e, m.model.seen(m.model.outputs))}
	data := c.expect(e.Args[1], c.expr(e.Args[1]), outputs, "the state on the outputs of "+c.source(e.Args[0]))
	inferred := *e
	inferred.Args = slices.Delete(slices.Clone(e.Args), 1, 2)
	t := c.asTerm(e, c.query(&inferred, "infer"))
	t.expr.Query.Text.Data = c.source(e.Args[1])
	t.expr.Op, t.expr.Args = typed.OpIdentify, append(t.expr.Args, data.expr)
	return t
}
