package eval

// This file computes a long repeat by squaring, and keeps rounding from building up in it.

import (
	"math"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// manyRoundings is how many tables a product must have before its errors are worth correcting.
const manyRoundings = 1 << 12

// worthSquaring reports whether a repeat costs less by squaring a matrix than by a pass along it.
func (c *compiler) worthSquaring(d *diagram.Diagram) bool {
	const (
		greatestUnrolled = 1 << 20
		// A matrix product is this much faster for each multiplication than a product with a vector.
		advantage = 8
	)
	n := float64(d.Count)
	switch {
	case n <= 8:
		return false
	case n*float64(1+len(d.In)) > greatestUnrolled:
		return true
	case c.exporting:
		return n > small
	}
	return n*advantage > 2*math.Log2(n)*entriesOf(c.sizesOf(d.In))
}

// power returns the form of f, n times in sequence, by squaring.
func (c *compiler) power(f *diagram.Diagram, n int) *form {
	var parts []*diagram.Diagram
	long := n >= manyRoundings
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			parts = append(parts, f)
		}
		if n > 1 {
			f = diagram.Seq(f, f)
			c.uses[f] = 2
			for _, part := range c.form(f).factors {
				part.materialised = part.materialised || part.kind == kindNet && c.fits(part.entries)
				if long && part.kind == kindNet && part.outs == 0 && !part.signed && part.axes < 64 {
					part.likelyOuts = outputsAmong(part.vars, len(f.In))
				}
			}
		}
	}
	return c.form(diagram.Seq(parts...))
}

// outputsAmong returns a bit for each of some ports that comes after the inputs.
func outputsAmong(ports []Var, inputs int) (outs uint64) {
	for axis, v := range ports {
		if int(v) >= inputs {
			outs |= 1 << axis
		}
	}
	return outs
}

// withoutDrift corrects the sums of the rows of a channel that is made of very many others. Squaring would double
// their errors each time. A table that is a channel, or its transpose, only by its values is corrected too.
func (c *compiler) withoutDrift(n *node, x operand) operand {
	if n.outs|n.likelyOuts == 0 || n.outs != 0 && n.roundings < manyRoundings || !c.fits(n.entries) {
		return x
	}
	var inputs, outputs []Var
	for axis := range Var(n.axes) {
		if (n.outs|n.likelyOuts)>>axis&1 == 1 {
			outputs = append(outputs, axis)
		} else {
			inputs = append(inputs, axis)
		}
	}
	if n.outs != 0 {
		return c.normalise(n.sizes, x, inputs, outputs)
	}
	return c.snapRows(n.sizes, c.snapRows(n.sizes, x, outputs, inputs), inputs, outputs)
}

// snapRows scales each row of x whose sum is 1 but for rounding, so that it is 1. It leaves the others.
func (c *compiler) snapRows(sizes []int, x operand, inputs, outputs []Var) operand {
	rows, rounding := entriesAt(sizes, inputs), 0x1p-53*(16+4*math.Sqrt(entriesAt(sizes, outputs)))
	each := func(x float64) *step { return c.broadcast(c.literal(tensor.NumberOf(x)), rows) }
	sums := c.laidOut(sizes, c.multiply(sizes, x, operand{scale: one}, inputs, outputs, tensor.Sum), inputs)
	excess := c.apply(ir.Sub, sums, each(1))
	excess = c.apply(ir.Mul, excess, c.apply(ir.LessEqual, c.apply(ir.Abs, excess, nil), each(rounding)))
	correction := operand{c.apply(ir.Sub, each(1), excess), inputs, one}
	return c.multiply(sizes, x, correction, c.union(x, correction, nil), nil, tensor.Sum)
}
