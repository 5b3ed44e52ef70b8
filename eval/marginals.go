package eval

// This file finds every marginal of a state, by one pass forward over a plan and one back.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/order"
	"sdc/eval/tensor"
)

// Marginals emits the sum of a state that is not negative, and the marginal of each output, normalised unless that
// sum is 0. The marginal of a bundle is those of its wires, one after another. That of a real wire is its mean
// and then its covariance.
func (em *Emitter) Marginals(ctx context.Context, d *diagram.Diagram) (each []*ir.Value, total *ir.Value, err error) {
	var mixtures []bool
	values, err := em.compile(ctx, ZeroIsError, func(c *compiler) (f *form, steps []*step) {
		if c.countUses(d); hasRealEnd(d) {
			f, steps, mixtures = c.realMarginals(d)
			return f, steps
		}
		s := c.state(d, tensor.Sum)
		byVar, total := c.normalisedMarginals(s.open(), nil)
		marginals, first := stepsAt(byVar, s.ports), total
		if s.ifZero != nil {
			first, total = c.check(total, ir.NonZero, s.ifZero), c.literal(one)
		}
		// In this order the backward pass frees its tables as it goes.
		sorted := slices.SortedFunc(slices.Values(marginals), func(a, b *step) int { return int(a.args[0].id - b.args[0].id) })
		total = c.joined([]*step{total}, slices.Concat([]*step{first}, sorted)...)
		return s.form, append([]*step{total}, c.regrouped(marginals, s.wires, d.Out)...)
	})
	if err != nil {
		return nil, nil, err
	}
	em.mixtures = map[*ir.Value]bool{}
	for i, mixed := range mixtures {
		em.mixtures[values[1+i]] = mixed || em.mixtures[values[1+i]]
	}
	return values[1:], values[0], nil
}

// IsMixture reports whether one of the last marginals is the mean and covariance of a mixture, and not of one Gaussian.
func (em *Emitter) IsMixture(marginal *ir.Value) bool { return em.mixtures[marginal] }

// normalisedMarginals returns the marginals of the ports of n, by variable, and its sum. It uses n up.
// If it is in a loop, after is the round.
func (c *compiler) normalisedMarginals(n *network, after *step) (byVar []*step, total *step) {
	c.flatten(n)
	sizes, targets := slices.Clone(n.sizes), n.ports
	byVar = make([]*step, len(sizes))
	passes := c.passMessages(n, nil, passing{tensor.Sum, func(s *scan) bool { return len(s.bundles) > 0 }, after})
	if passes != nil {
		c.marginalsBack(passes, n.product, sizes, n.isPort(), byVar)
		targets = slices.DeleteFunc(slices.Clone(targets), func(v Var) bool { return byVar[v] != nil })
		n.ports = targets
	}
	steps := c.marginals(n, targets)
	for i, v := range targets {
		s := steps[i+1]
		byVar[v] = c.shared(normalising(sizes[v]), s.entries, s.entries, s, nil)
	}
	return byVar, steps[0]
}

// marginals returns the sum of n, and then its sums over all but each of targets, which are its ports. It uses n up,
// which is flat.
func (c *compiler) marginals(n *network, targets []Var) []*step {
	n.ports = nil
	t := c.plan(n, c.leaves(n), 3)
	vars := c.toSlice(n, t, true)
	if n.ports = targets; vars != nil {
		return c.overSlices(n, vars, false, func(slice *network, _ []*node) []*step {
			c.flatten(slice)
			return c.marginals(slice, targets)
		})
	}
	total := c.forward(t, tensor.Sum)
	steps := append(make([]*step, 0, 1+len(targets)), c.unscaled(total).step)
	byVar := c.backward(t, targets)
	for _, v := range targets {
		x := byVar[v]
		if x.step == nil { // no table has it
			x = total
			x.scale = x.scale.Div(tensor.NumberOf(float64(n.sizes[v])))
		}
		steps = append(steps, c.laidOut(n.sizes, x, c.proper(n.sizes, []Var{v})))
	}
	return steps
}

// backward returns, by variable, the marginal of each target that some table of t has. The adjoint of a table is the
// product of all that is not under it in the tree; a marginal comes from the smallest table and its adjoint.
func (c *compiler) backward(t *tree, targets []Var) []operand {
	smallest := slices.Repeat([]int32{order.None}, len(t.sizes))
	for i, x := range slices.Backward(t.tables) {
		for _, v := range x.vars {
			if s := smallest[v]; s == order.None || x.step.entries < t.tables[s].step.entries {
				smallest[v] = int32(i)
			}
		}
	}
	served, needed := make([][]Var, len(t.tables)), make([]bool, len(t.tables))
	for _, v := range targets {
		if s := smallest[v]; s != order.None {
			served[s], needed[s] = append(served[s], v), true
		}
	}
	for i, s := range t.Steps {
		needed[t.leaves+i] = needed[t.leaves+i] || needed[s.A] || s.B != order.None && needed[s.B]
	}
	marginals, adjoints := make([]operand, len(t.sizes)), make([]operand, len(t.tables))
	reach := func(table int32, parent, other operand) {
		if table == order.None || !needed[table] {
			return
		}
		x := t.tables[table]
		out := c.newVars(len(x.vars))
		for _, v := range x.vars {
			if slices.Contains(parent.vars, v) || slices.Contains(other.vars, v) {
				out = append(out, v)
			}
		}
		adjoints[table] = c.multiply(t.sizes, parent, other, out, c.except(other.vars, x.vars), tensor.Sum)
		c.marginalsOf(t.sizes, x, adjoints[table], served[table], marginals)
	}
	adjoints[len(adjoints)-1].scale = t.scale
	for i, s := range slices.Backward(t.Steps) {
		a, b := operands(t.tables, s)
		reach(s.A, adjoints[t.leaves+i], b)
		reach(s.B, adjoints[t.leaves+i], a)
	}
	return marginals
}

// marginalsOf sets the marginals of some variables of the product of x and its adjoint, halving the list each time.
func (c *compiler) marginalsOf(sizes []int, x, adjoint operand, vars []Var, marginals []operand) {
	if len(vars) == 0 {
		return
	}
	others := c.except(x.vars, vars)
	joint := c.multiply(sizes, x, adjoint, c.except(x.vars, others), others, tensor.Sum)
	if len(vars) == 1 {
		marginals[vars[0]] = joint
		return
	}
	half := len(vars) / 2
	c.marginalsOf(sizes, joint, operand{scale: one}, joint.vars[:half], marginals)
	c.marginalsOf(sizes, joint, operand{scale: one}, joint.vars[half:], marginals)
}
