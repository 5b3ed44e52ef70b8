package eval

// This file chooses values for real variables, the best or at random.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// noise draws standard normal numbers from a random stream.
type noise struct{ stream int }

func (op noise) emit(em *Emitter, s *step, _ []*ir.Value) *ir.Value {
	n := int(s.entries)
	return em.b.Host("normal", n, func(env *ir.Env, _ []*tensor.Table) (*tensor.Table, error) {
		numbers := make([]float64, n)
		for i := range numbers {
			numbers[i] = env.Random[op.stream].NormFloat64()
		}
		return tensor.New(nil, numbers), nil
	})
}

// drawReals returns the table of a random point on the ports of h. It is given the conditionals of its real variables,
// parents first, and a table with the positions of some finite variables, which are all that those depend on.
func (c *compiler) drawReals(h *hybrid, conditionals []gaussian, finite []Var, positions *step, stream int) *step {
	values, last := make([]*step, len(h.sizes)), positions
	for i, v := range finite {
		if h.dimensions[v] == 0 {
			values[v] = c.entry(positions, i)
		}
	}
	for _, g := range conditionals {
		g.records = c.chosen(h.sizes, g.records, func(v Var) *step { return values[v] })
		g = g.given(values)
		vars := freeIn(g.slots)
		_, state := c.combine(h, []gaussian{g}, vars, nil, true)
		n := state.rows
		last = c.step(noise{stream}, float64(n), 0, last)
		z := matrices{records{c.joined([]*step{last, c.literal(one)}), nil, n + 1}, 1}
		all, offset := c.matrixProduct(nil, c.solution(h, state), z), 0
		for _, v := range vars {
			values[v] = c.part(nil, all.records, offset, run(h.dimensions[v])).table
			offset += h.dimensions[v]
		}
	}
	return c.joined(stepsAt(values, h.ports), positions)
}

// realSample returns the table of a point that is drawn from a state.
func (c *compiler) realSample(d *diagram.Diagram, how chooser) (*form, *step) {
	c.countUses(d)
	h := c.whole(c.unrolled(diagram.Spread(d)), nil)
	conditionals := c.condition(h, 0)
	c.weigh(h)
	h.gaussians = conditionals
	finite := slices.Concat(h.ports, h.hiddenBatch())
	s := c.state(c.finitePart(h, nil, finite), tensor.Sum)
	return s.form, c.drawReals(h, conditionals, finite, c.choosePorts(s, how), how.stream)
}

// realArgmax returns the point at which a state is greatest, or the function to that point in each row.
func (c *compiler) realArgmax(d *diagram.Diagram, known []*step) *hybrid {
	inside, known := c.unrolled(d.Parts[0]), inputsKnown(d, known)
	var h *hybrid
	if inside.Signed {
		h = c.realExp(d.Site, c.hybrids(inside, known))
	} else {
		h = c.whole(inside, known)
	}
	c.oneGaussian(h, d.Site, "this takes argmax of")
	inputs, outputs := h.ports[:len(d.In)], h.ports[len(d.In):]
	whole := h.clone()
	conditionals := c.condition(h, len(inputs))
	c.weigh(h)
	for i, total := range h.gaussians { // it is the same along a row, unless the row has finite outputs
		if h.gaussians[i] = (gaussian{records: records{c.integer(0), nil, 1}}); len(c.except(total.batch, inputs)) > 0 {
			h.gaussians[i] = c.level(h, total, errMixture(d.Site, "this takes argmax of"))
		}
	}
	for _, g := range conditionals { // its log weight is that of its peak
		_, g = c.combine(h, []gaussian{g}, outputsOf(g), c.except(freeIn(g.slots), outputsOf(g)), true)
		h.gaussians = append(h.gaussians, gaussian{records: c.part(h.sizes, g.records, g.length-1)})
	}
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool { return g.batch == nil })
	c.weigh(h)
	finite := c.finitePart(h, inputs, outputs)
	if len(c.proper(h.sizes, inputs)) > 0 || h.dimensionAt(inputs) > 0 {
		for _, g := range conditionals {
			h.gaussians = append(h.gaussians, c.meanOf(h, g))
		}
		c.setFinitePart(h, diagram.Argmax(d.Site, finite), h.ports)
		return h
	}
	state, point := c.state(finite, tensor.Max), c.newHybrid(d.In, d.Out)
	positions := c.greatest(diagram.Argmax(d.Site, c.finitePart(h, nil, h.ports)), state)
	best := c.meansAt(whole, len(inputs), positions)
	when := conditions{guards: state.guards}
	when.always(func() *step { return best })
	clear(point.dimensions[:len(d.In)])
	point.parts = []conditions{when}
	c.addPoints(point, point.ports[len(d.In):], best, false)
	return point
}

// meansAt returns the table of the point on the outputs of h that has the means of the real ones, given a table with
// a position for each port. It uses h up.
func (c *compiler) meansAt(h *hybrid, inputs int, positions *step) *step {
	b, values := c.newBeliefs(h, h.ports), make([]*step, len(h.sizes))
	b.back(c.eliminate(h, make([]bool, len(h.sizes)), false))
	for i, v := range h.ports {
		values[v] = c.entry(positions, i)
	}
	for _, v := range b.h.reals(h.ports) {
		moments := c.chosen(h.sizes, b.moments[v], func(v Var) *step { return values[v] })
		values[v] = c.part(nil, moments, 0, run(b.h.dimensions[v])).table
	}
	return c.joined(stepsAt(values, h.ports[inputs:]), positions)
}

func outputsOf(g gaussian) []Var {
	return freeIn(slices.DeleteFunc(slices.Clone(g.slots), func(s slot) bool { return !s.out }))
}

// meanOf returns the function that gives the mean of a channel.
func (c *compiler) meanOf(h *hybrid, channel gaussian) gaussian {
	y := outputsOf(channel)
	x := c.except(freeIn(channel.slots), y)
	_, conditional := c.combine(h, []gaussian{channel}, y, x, true)
	solution := c.solution(h, conditional)
	mean := c.block(h.sizes, solution, conditional.rows, conditional.rows, solution.columns)
	return c.affine(h.sizes, mean.records, h.slotsOf(x), h.slotsOf(y), diagram.Affine)
}

// realPointTable returns the table that a box holds, for a diagram that IsPoint.
func (c *compiler) realPointTable(d *diagram.Diagram) (*form, *step) {
	c.countUses(d)
	h := c.whole(diagram.Spread(d), nil)
	f := c.form(c.finitePart(h, nil, h.ports))
	values, at := make([]*step, len(h.sizes)), slices.Repeat([]*step{c.integer(0)}, len(h.ports))
	for _, point := range f.factors {
		at[point.vars[0]] = point.position()
	}
	for _, g := range h.gaussians {
		values[g.slots[0].v] = g.point
	}
	at = stepsAt(at, f.ports)
	for i, v := range h.ports {
		if values[v] != nil {
			at[i] = values[v]
		}
	}
	return f, c.joined(at)
}

// realTable returns the table that diagram.Holding describes.
func (c *compiler) realTable(d *diagram.Diagram) (*form, *step) {
	d = diagram.Spread(d)
	if c.countUses(d); d.Signed {
		return c.storedQuadratic(c.levelled(c.hybrids(d, nil)))
	}
	h := c.whole(d, nil)
	table := cacheable(c.stored(h))
	return &form{conditions: allOf(h.parts...)}, table
}
