package eval

// This file makes the steps for the table of each kind of node.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// lower returns the table of n, on the numbers of its axes.
func (c *compiler) lower(n *node) operand {
	if n.lowered == nil {
		if n.entries > greatestEntries {
			c.refuseMemory("a table that this needs", n.entries)
		}
		var x operand
		c.deeper(func() { x = c.newTable(n) })
		n.lowered = &x
		if x.step != nil && x.step.entries <= 16*small {
			x.step.cacheable = true
		}
	}
	return *n.lowered
}

// operandOf returns the table of f on its variables.
func (c *compiler) operandOf(sizes []int, f factor) operand {
	x := c.lower(f.node)
	x.vars = c.through(factor{vars: x.vars}, f.vars).vars
	for i, v := range x.vars {
		if slices.Contains(x.vars[:i], v) {
			return c.arrange(sizes, x, distinct(x.vars))
		}
	}
	return x
}

// inside returns the network of the one term of n, whose ports are its first few variables.
func (n *node) inside(ports int) *network {
	return (&network{n.sizes, n.terms[0], newClasses(ports)}).clone()
}

func (c *compiler) newTable(n *node) operand {
	axes := []Var(newClasses(n.axes))
	switch n.kind {
	case kindLeaf:
		s := n.make()
		s.entries = n.entries
		return operand{s, axes, one}
	case kindPoint:
		return operand{c.step(scattering{ir.Run(1, 1)}, n.entries, n.entries, c.literal(one), n.position()), axes, one}
	case kindEqual:
		diagonal := c.arrange(n.sizes, operand{scale: one}, axes[:1])
		return operand{c.scatter(n.sizes, diagonal, []Var{0, 0}), axes, one}
	case kindScan, kindLookup:
		return c.contract(&network{slices.Clone(n.sizes), productOf(factor{n, axes}), axes})
	case kindNet:
		return c.withoutDrift(n, c.contract(n.inside(n.axes)))
	case kindSum:
		return c.addTerms(&network{n.sizes, productOf(), axes}, n.terms)
	case kindNorm:
		x := c.contract(n.inside(n.axes))
		return c.normalise(n.sizes, x, axes[:n.inputs], axes[n.inputs:])
	case kindRowExp:
		return c.rowExp(n)
	case kindXLogX:
		return c.xLogX(n)
	default:
		x := c.unscaled(c.contract(n.inside(n.axes)))
		x.step = c.apply(entrywiseFns[n.kind], x.step, nil)
		return x
	}
}

var entrywiseFns = [...]ir.Fn{
	kindLog: ir.Log, kindFiniteLog: ir.FiniteLog, kindExp: ir.Exp, kindRecip: ir.Recip, kindSupport: ir.Support,
}

func (c *compiler) rowExp(n *node) operand {
	x := c.contract(n.inside(n.axes))
	if n.inputs > 0 { // else the one row may be in any order
		axes := []Var(newClasses(n.axes))
		x = operand{c.laidOut(n.sizes, x, axes), axes, one}
	}
	x = c.unscaled(x)
	columns := x.step.entries / entriesOf(n.sizes[:n.inputs])
	x.step = c.shared(exponentiating(columns), x.step.entries, x.step.entries, x.step, nil)
	return x
}

// normalise returns x, which is not negative, over its sum along outputs.
func (c *compiler) normalise(sizes []int, x operand, inputs, outputs []Var) operand {
	if x.scale.IsZero() {
		return operand{}
	}
	out := slices.Concat(slices.DeleteFunc(slices.Clone(inputs), func(v Var) bool { return !slices.Contains(x.vars, v) }), outputs)
	x.scale = one
	s := c.laidOut(sizes, x, out)
	return operand{c.shared(normalising(entriesAt(sizes, outputs)), s.entries, s.entries, s, nil), out, one}
}

// onAxes returns the step whose table is x on some axes, which are its distinct ports with any of them repeated.
func (c *compiler) onAxes(sizes []int, x operand, ports, axes []Var) *step {
	if len(ports) == len(axes) {
		return c.laidOut(sizes, x, axes)
	}
	return c.scatter(sizes, c.arrange(sizes, x, ports), axes)
}

// scatter returns the step whose table has an axis for each port, and is x where those that repeat agree.
func (c *compiler) scatter(sizes []int, x operand, ports []Var) *step {
	x = c.unscaled(x)
	axes := slices.Clone(c.axesOf(sizes, x, operand{}, x.vars, nil))
	for i, v := range x.vars {
		axes[i].C = operand{vars: ports}.stride(sizes, v)
	}
	entries := entriesAt(sizes, ports)
	return c.step(scattering{&ir.Shape{Axes: axes}}, entries, entries, x.step)
}

// xLogX takes the place of the last product of n's term, so that the table of the term is never stored.
func (c *compiler) xLogX(n *node) operand {
	x := c.contract(n.inside(len(n.sizes)))
	if x.scale.IsZero() {
		return operand{}
	}
	a, b := c.tableOf(x), c.tableOf(operand{})
	axes, work := slices.Clone(c.axesOf(n.sizes, x, operand{}, x.vars, nil)), a.entries
	if last, ok := a.op.(contraction); ok && a.cached == nil {
		axes, work = slices.Clone(last.shape.Axes), a.work
		if len(a.args) == 2 {
			b = a.args[1]
		}
		a = a.args[0]
	}
	// The last axes are those of x, in order.
	summed, result := len(axes)-len(x.vars), operand{scale: one}
	var over []tensor.Axis
	for i, stride := len(x.vars)-1, 1; i >= 0; i-- {
		if axis := &axes[summed+i]; int(x.vars[i]) < n.axes {
			axis.C, stride, result.vars = stride, stride*axis.Size, append(result.vars, x.vars[i])
		} else {
			axis.C = 0
			over, axes = append(over, *axis), slices.Delete(axes, summed+i, summed+i+1)
		}
	}
	slices.Reverse(result.vars)
	for v := n.axes; v < len(n.sizes); v++ {
		if !slices.Contains(x.vars, Var(v)) {
			result.scale = result.scale.Mul(tensor.NumberOf(float64(n.sizes[v])))
		}
	}
	result.step = c.step(xLogX{&ir.Shape{Axes: axes, Over: over}, x.scale}, entriesAt(n.sizes, result.vars), work, a, b)
	return result
}
