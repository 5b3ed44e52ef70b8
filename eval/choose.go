package eval

// This file chooses values for variables, the best or at random, by a pass back over a plan.

import (
	"slices"

	"sdc/eval/tensor"
)

// A chooser picks the greatest entry under tensor.Max, and draws one under tensor.Sum.
type chooser struct {
	reduce tensor.Reduce
	// ifZero is the error if all entries are zero.
	ifZero func() error
}

// flatten tidies n, and opens all that it can, for a plan that sums over the ports too.
func (c *compiler) flatten(n *network) {
	c.tidy(n)
	if opened := c.open(n, nil, false); c.openMixtures(n) || opened {
		c.tidy(n)
	}
}

// choose returns a position for each port of n, by variable, and the step that fills them all and checks that n
// is not zero. It uses n up. To be maximised, n must have no private variables.
func (c *compiler) choose(n *network, how chooser) ([]*int, *step) {
	if how.reduce == tensor.Sum {
		c.flatten(n)
	} else {
		c.tidy(n)
	}
	all := &network{sizes: n.sizes, product: product{n.scale, make([]factor, 0, len(n.factors))}}
	at := make([]*int, len(n.sizes))
	var given []*step
	for _, f := range n.factors {
		if f.kind == kindPoint {
			p := f.place()
			at[f.vars[0]], given = p.at, append(given, p.from)
		} else {
			all.factors = append(all.factors, f)
		}
	}
	t := c.plan(all, c.leaves(all), 1)
	if vars := c.toSlice(all, t, true); vars != nil {
		c.chooseSlice(n, vars[0], how)
		return c.choose(n, how)
	}
	return at, c.trace(t, how, at, given)
}

// chooseSlice puts a point on a variable of n, chosen from what is left at each of its values.
func (c *compiler) chooseSlice(n *network, v Var, how chooser) {
	at := make([]*int, 1)
	s := c.trace(c.reduceSlices(n, v, how.reduce), how, at, nil)
	point := c.point(n.sizes[v], false, func() position { return position{at[0], s} })
	n.factors, n.ports = append(n.factors, factor{point, []Var{v}}), append(slices.Clip(n.ports), v)
}

// reduceSlices returns the plan that reduces one table: that of n reduced over all its variables but v.
func (c *compiler) reduceSlices(n *network, v Var, reduce tensor.Reduce) *tree {
	stack := c.loop(n, []Var{v}, true, func(slice *network, _ []*node) []*step {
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
	all := &network{n.sizes, n.product, nil}
	t := c.plan(all, c.leaves(all), 1)
	t.scale = n.scale // a variable that no table has does not count its size
	if vars := c.toSlice(all, t, false); vars != nil {
		t = c.reduceSlices(n, vars[0], reduce)
	}
	return c.forward(t, reduce)
}

// tracing chooses the variables that each step of a plan reduced, the last step's first.
type tracing struct {
	chooser
	at    []int
	total *step
	picks []pick
	// free are the variables that no table has, and sizes those of all.
	free  []Var
	sizes []int
}

// A pick chooses some variables from the product of two tables, in which all others are fixed by now.
type pick struct {
	shape   *tensor.Product
	tables  [2]*step
	offsets [2][]stepping
	vars    []Var
}

// trace returns the step that chooses along t after the steps in args, and sets each position in at that is nil.
func (c *compiler) trace(t *tree, how chooser, at []*int, args []*step) *step {
	op := &tracing{chooser: how, sizes: t.sizes, at: make([]int, len(t.sizes)), total: c.unscaled(c.forward(t, how.reduce)).step}
	args, op.picks = append(slices.Grow(args, 1+2*len(t.sizes)), op.total), make([]pick, 0, len(t.sizes))
	for _, s := range slices.Backward(t.Steps) {
		if len(s.Summed) == 0 {
			continue
		}
		a, b := operands(t.tables, s)
		if a.step == nil {
			a, b = b, a
		}
		p := pick{tables: [2]*step{a.step, b.step}, vars: s.Summed}
		p.shape = c.contraction(c.axesOf(t.sizes, a, b, s.Summed, nil), tensor.Sum).shape
		for i, x := range [2]operand{a, b} {
			for _, v := range x.vars {
				if !slices.Contains(s.Summed, v) {
					p.offsets[i] = append(p.offsets[i], stepping{&op.at[v], x.stride(t.sizes, v)})
				}
			}
		}
		for _, v := range s.Summed {
			at[v] = &op.at[v]
		}
		op.picks, args = append(op.picks, p), append(args, a.step, b.step)
	}
	for v, size := range t.sizes {
		if at[v] == nil {
			if at[v] = &op.at[v]; size > 1 && op.reduce == tensor.Sum {
				op.free = append(op.free, Var(v))
			}
		}
	}
	s := c.step(op, 0, 0, args...)
	s.varies = s.varies || how.reduce == tensor.Sum
	return s
}

func (op *tracing) run(m *machine, _ *step) error {
	if op.total.value.IsZero() {
		return op.ifZero()
	}
	for i := range op.picks {
		p := &op.picks[i]
		weights := m.ContractFrom(p.shape, p.tables[0].value, offsetOf(p.offsets[0]), valueOf(p.tables[1]), offsetOf(p.offsets[1]))
		var index int
		if op.reduce == tensor.Sum {
			index = weights.Draw(m.random)
		} else {
			index = weights.ArgMax(0, weights.Len())
		}
		m.Free(weights)
		for k, axis := range p.shape.Axes() {
			op.at[p.vars[k]] = index / axis.C % axis.Size
		}
	}
	for _, v := range op.free {
		op.at[v] = m.random.IntN(op.sizes[v])
	}
	return nil
}
