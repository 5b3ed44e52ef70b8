package eval

// This file fits a contraction into memory, by running it once for each value of some variables.

import (
	"math"
	"slices"
)

// oversized returns variables to slice so that the table of each factor fits, or nil if it does.
func (c *compiler) oversized(n *network, leaves []operand) (vars []Var) {
	limit := max(c.budget, entriesAt(n.sizes, n.ports))
	for i, f := range n.factors {
		x := leaves[i]
		if f.materialised || x.step == nil || x.step.largest <= limit || entriesOf(f.sizes) <= limit || f.kind == kindNet {
			continue
		}
		// Several tables of that size are alive at once.
		for left, k := 4*x.step.largest, 0; left > limit && k < len(x.vars); k++ {
			v := x.vars[len(x.vars)-1-k]
			vars, left = append(vars, v), left/float64(n.sizes[v])
		}
		if vars != nil {
			return vars
		}
	}
	return nil
}

// toSlice returns variables to slice so that the tables of t fit, or nil if they do.
func (c *compiler) toSlice(n *network, t *tree, retained bool) []Var {
	limit, peak := max(c.budget, 3*entriesAt(n.sizes, n.ports)), t.Peak(retained)
	if peak <= limit {
		return nil
	}
	vars, work := t.Slice(limit, retained, c.options.Work/c.repeats)
	switch {
	case peak <= 2*c.budget && work > 4*t.Work, peak <= small && math.IsInf(work, 1):
		return nil // it fits without room to spare, or is too little to matter
	case work > c.options.Work/c.repeats:
		c.refuseMemory("a contraction that slicing cannot fit", peak)
	}
	return vars
}

func (c *compiler) contractInSlices(n *network, vars []Var) operand {
	return c.inSlices(n, vars, func(slice *network, _ []*node) operand { return c.contract(slice) })
}

// inSlices returns the table of n from those that lower gives for its slices. If some of vars are ports, it
// slices only those, and stacks the tables.
func (c *compiler) inSlices(n *network, vars []Var, lower func(slice *network, at []*node) operand) operand {
	private := c.except(vars, n.ports)
	stacked := c.except(vars, private)
	if len(stacked) > 0 {
		vars = stacked
	}
	var x operand
	s := c.overSlices(n, vars, len(stacked) > 0, func(slice *network, at []*node) []*step {
		slice.ports = c.except(slice.ports, vars)
		x = lower(slice, at)
		return []*step{c.tableOf(x)}
	})
	return operand{s[0], slices.Concat(stacked, x.vars), x.scale}
}

// overSlices returns the sums, or the stacks, of the tables that body gives for n at each value of vars.
// Body gets n with a point on each of those, and the same points by variable.
func (c *compiler) overSlices(n *network, vars []Var, stack bool, body func(slice *network, at []*node) []*step) []*step {
	slice, at, count := n.clone(), make([]*node, len(n.sizes)), entriesAt(n.sizes, vars)
	l := c.newLoop(int(min(count, greatestEntries)))
	var points []factor
	for i, position := range c.digits(l.round, sizesAt(n.sizes, vars)) {
		v := vars[i]
		at[v] = c.point(n.sizes[v], false, func() *step { return position })
		points = append(points, factor{at[v], []Var{v}})
	}
	slice.factors = append(points, slice.factors...)

	if times := c.repeats * count; times*workOfAStep > c.options.Work {
		c.refuseMemory("a contraction that slicing cannot fit", times*c.budget)
	}
	var roots []*step
	c.repeating(l.count, func() { roots = body(slice, at) })
	for _, root := range roots {
		if stack {
			l.stack(root, l.round)
		} else {
			l.sum(root)
		}
	}
	l.close()
	results := make([]*step, len(roots))
	for i, x := range l.cells {
		results[i] = x.last
	}
	return results
}
