package eval

// This file chooses values for variables, the best or at random, by a pass back over a plan.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A chooser picks the greatest entry under tensor.Max, and draws one under tensor.Sum.
type chooser struct {
	reduce tensor.Reduce
	// stream is the random stream for draws.
	stream int
	// ifZero is the error if all entries are zero. It is nil if they cannot be.
	ifZero ir.Fault
}

// flatten tidies n, and opens all that it can, for a plan that sums over the ports too.
func (c *compiler) flatten(n *network) {
	c.tidy(n)
	if opened := c.open(n, nil, false); c.openMixtures(n) || opened {
		c.tidy(n)
	}
}

// choosePorts returns the step that gives a position for each wire of a state, after some guards.
func (c *compiler) choosePorts(s state, how chooser, guards ...*step) *step {
	n := s.open()
	if how.reduce == tensor.Max {
		c.maximisable(n)
	}
	if s.ifZero != nil {
		how.ifZero = s.ifZero
	}
	at, last := c.choose(n, how, c.step(barrier{}, 0, 0, guards...))
	return c.joined(stepsAt(at, s.ports), last)
}

// choose returns a position for each port of n, by variable, and checks that n is not zero. Its choices follow the
// step previous, and it returns the last of them. It uses n up. To be maximised, n must have no private variables.
func (c *compiler) choose(n *network, how chooser, previous *step) (at []*step, last *step) {
	if how.reduce == tensor.Sum {
		c.flatten(n)
	} else {
		c.tidy(n)
		c.openWhere(n, factor.isBundledNet)
	}
	if scans := (passing{how.reduce, func(s *scan) bool { return len(s.in) > 0 }, previous}); slices.ContainsFunc(n.factors, scans.takes) {
		if shared := scans.divergent(n); shared != nil {
			return c.choose(n, how, c.chooseSlice(n, shared[0], how, previous))
		}
		return c.chooseWithScans(n, how, scans)
	}
	all := &network{sizes: n.sizes, product: product{n.scale, make([]factor, 0, len(n.factors))}}
	at = make([]*step, len(n.sizes))
	for _, f := range n.factors {
		if f.kind == kindPoint {
			at[f.vars[0]] = f.position()
		} else {
			all.factors = append(all.factors, f)
		}
	}
	var t *tree
	if how.reduce == tensor.Max {
		t = c.planInTableOrder(all, c.leaves(all))
	} else {
		t = c.plan(all, c.leaves(all), 1)
	}
	if vars := c.toSlice(all, t, true); vars != nil {
		return c.choose(n, how, c.chooseSlice(n, vars[0], how, previous))
	}
	return at, c.trace(t, how, at, previous)
}

// chooseWithScans chooses what messages along the scans of n leave, and then goes back along them.
func (c *compiler) chooseWithScans(n *network, how chooser, scans passing) (at []*step, last *step) {
	sizes := slices.Clone(n.sizes)
	passes := c.passMessages(n, nil, scans)
	left := slices.Clone(n.sizes)
	n.ports = newClasses(len(sizes))
	at, last = c.choose(n, how, scans.after)
	for v, size := range sizes {
		if left[v] != size {
			at[v] = nil
		}
	}
	return at, c.chooseBack(passes, sizes, how, at, last)
}

// chooseSlice puts a point on a variable of n, chosen from what is left at each of its values, and returns the choice.
func (c *compiler) chooseSlice(n *network, v Var, how chooser, previous *step) *step {
	at := make([]*step, 1)
	last := c.trace(c.reduceSlices(n, v, how.reduce), how, at, previous)
	point := c.point(n.sizes[v], false, func() *step { return at[0] })
	n.factors, n.ports = append(n.factors, factor{point, []Var{v}}), append(slices.Clip(n.ports), v)
	return last
}

// reduceSlices returns the plan that reduces one table: that of n reduced over all its variables but v.
func (c *compiler) reduceSlices(n *network, v Var, reduce tensor.Reduce) *tree {
	stack := c.overSlices(n, []Var{v}, true, func(slice *network, _ []*node) []*step {
		return []*step{c.unscaled(c.reduceAll(slice, reduce)).step}
	})[0]
	return c.plan(&network{n.sizes[v : v+1], productOf(), nil}, []operand{{stack, []Var{0}, one}}, 1)
}

// reduceAll returns the sum or the maximum of n over all its variables.
func (c *compiler) reduceAll(n *network, reduce tensor.Reduce) operand {
	if reduce == tensor.Sum {
		n.ports = nil
		return c.contract(n)
	}
	c.tidy(n)
	c.openWhere(n, factor.isBundledNet)
	scans := passing{reduce: reduce}
	if shared := scans.divergent(n); shared != nil {
		return c.forward(c.reduceSlices(n, shared[0], reduce), reduce)
	}
	c.passMessages(n, nil, scans)
	all := &network{n.sizes, n.product, nil}
	t := c.plan(all, c.leaves(all), 1)
	t.scale = n.scale // a variable that no table has does not count its size
	if vars := c.toSlice(all, t, false); vars != nil {
		t = c.reduceSlices(n, vars[0], reduce)
	}
	return c.forward(t, reduce)
}

// trace chooses along t, and sets each position in at that is nil. It returns the last choice. Each choice has the
// one before it as an argument, so that draws take their random numbers in a fixed order.
func (c *compiler) trace(t *tree, how chooser, at []*step, previous *step) (last *step) {
	total := c.unscaled(c.forward(t, how.reduce)).step
	if last = previous; how.ifZero != nil {
		last = c.step(barrier{}, 0, 0, previous, c.check(total, ir.NonZero, how.ifZero))
	}
	last = c.traceBack(t, how, at, last)
	for v, size := range t.sizes {
		switch {
		case at[v] != nil:
		case size > 1 && how.reduce == tensor.Sum: // no table has it
			last = c.step(drawing{ir.OpUniform, how.stream}, 1, 0, c.integer(size), last)
			at[v] = last
		default:
			at[v] = c.integer(0)
		}
	}
	return last
}

// traceBack chooses the variables that each step of t reduced, from the last step to the first. By then all the other
// variables of the step's two tables have positions.
func (c *compiler) traceBack(t *tree, how chooser, at []*step, last *step) *step {
	position := func(v Var) *step { return at[v] }
	for _, s := range slices.Backward(t.Steps) {
		if len(s.Summed) == 0 {
			continue
		}
		a, b := operands(t.tables, s)
		weights := c.multiply(t.sizes, c.selectAt(t.sizes, a, position), c.selectAt(t.sizes, b, position), s.Summed, nil, tensor.Sum).step
		var op operation = maximising{int(entriesAt(t.sizes, s.Summed)), tieSlack}
		if how.reduce == tensor.Sum {
			op = drawing{ir.OpDraw, how.stream}
		}
		last = c.step(op, 1, weights.entries, weights, last)
		for i, digit := range c.digits(last, sizesAt(t.sizes, s.Summed)) {
			at[s.Summed[i]] = digit
		}
	}
	return last
}
