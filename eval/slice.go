package eval

// This file fits a contraction into memory, by running it once for each value of some variables.

import (
	"math"
	"slices"

	"sdc/eval/tensor"
)

// oversized returns variables to slice so that the table of each factor fits, or nil if it does.
func (c *compiler) oversized(n *network, leaves []operand) (vars []Var) {
	limit := max(c.budget, entriesAt(n.sizes, n.ports))
	for i, f := range n.factors {
		x := leaves[i]
		if f.whole || x.step == nil || x.step.largest <= limit || entriesOf(f.sizes) <= limit || f.kind == kindNet {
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
	vars, work := t.Slice(limit, retained, c.options.Work/c.slices)
	switch {
	case peak <= 2*c.budget && work > 4*t.Work, peak <= small && math.IsInf(work, 1):
		return nil // it fits without room to spare, or is too little to matter
	case work > c.options.Work/c.slices:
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
	s := c.loop(n, vars, len(stacked) > 0, func(slice *network, at []*node) []*step {
		slice.ports = c.except(slice.ports, vars)
		x = lower(slice, at)
		return []*step{c.tableOf(x)}
	})
	return operand{s[0], slices.Concat(stacked, x.vars), x.scale}
}

// loop returns the sums, or the stacks, of the tables that body gives for n at each value of vars.
// Body gets n with a point on each of those, and the same points by variable.
func (c *compiler) loop(n *network, vars []Var, stack bool, body func(slice *network, at []*node) []*step) []*step {
	op := &looping{at: make([]int, len(vars)), stack: stack}
	cursor := c.step(pass{}, 0, 0)
	cursor.loop = cursor.id
	slice, at, count := n.clone(), make([]*node, len(n.sizes)), entriesAt(n.sizes, vars)
	var points []factor
	for i, v := range vars {
		at[v] = c.point(n.sizes[v], false, func() position { return position{&op.at[i], cursor} })
		op.sizes, points = append(op.sizes, n.sizes[v]), append(points, factor{at[v], []Var{v}})
	}
	slice.factors = append(points, slice.factors...)

	before := c.slices
	if c.slices *= count; c.slices*workOfAStep > c.options.Work {
		c.refuseMemory("a contraction that slicing cannot fit", c.slices*c.budget)
	}
	op.roots = body(slice, at)
	c.slices = before

	var outside []*step
	op.body, outside = c.scheduleLoop(op.roots, cursor.loop)
	all := c.step(op, 0, count*op.body.work, outside...)
	all.scratch = op.body.peak
	parts := make([]*step, len(op.roots))
	for i, root := range op.roots {
		entries := max(root.entries, 1)
		op.adding = append(op.adding, c.addition([]tensor.Axis{{Size: int(entries), A: 1, B: 1, C: 1}}).shape)
		if stack {
			entries *= count
		}
		parts[i] = c.step(loopResult{op, i}, entries, 0, all)
	}
	return parts
}

// looping runs a body of steps at each value of some variables, and adds up or stacks the tables of its roots.
type looping struct {
	sizes, at []int
	stack     bool
	body      *sequence
	roots     []*step
	adding    []*tensor.Addition
	results   []*tensor.Table
}

func (op *looping) run(m *machine, _ *step) error {
	op.results = make([]*tensor.Table, len(op.roots))
	var stack []*tensor.Table
	clear(op.at)
	for more := true; more; more = advance(op.at, op.sizes) {
		if err := m.run(op.body); err != nil {
			return err
		}
		for i, root := range op.roots {
			if sum := op.results[i]; sum == nil {
				op.results[i] = m.Scale(root.value, one)
			} else {
				op.results[i] = m.Add(op.adding[i], tensor.Term{Table: sum, Coefficient: one}, tensor.Term{Table: root.value, Coefficient: one})
				m.Free(sum)
			}
		}
		m.release(op.body.roots)
		if op.stack {
			stack, op.results[0] = append(stack, op.results[0]), nil
		}
	}
	if op.stack {
		op.results[0] = tensor.Stack(stack)
	}
	return nil
}

// advance moves to the next values, the last fastest, and reports whether there were any.
func advance(at, sizes []int) bool {
	for i := len(at) - 1; i >= 0; i-- {
		if at[i]++; at[i] < sizes[i] {
			return true
		}
		at[i] = 0
	}
	return false
}

// loopResult takes over one result of a loop.
type loopResult struct {
	loop  *looping
	index int
}

func (op loopResult) run(_ *machine, s *step) error {
	s.value, op.loop.results[op.index] = op.loop.results[op.index], nil
	return nil
}
