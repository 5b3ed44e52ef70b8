package eval

// This file chooses values for real variables, the best or at random.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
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

// realSample returns the table of a point that is drawn from a state: first its finite variables, and then the real ones.
func (c *compiler) realSample(d *diagram.Diagram, how chooser) (*form, *step) {
	c.countUses(d)
	h := c.whole(c.unrolled(diagram.Spread(d)), nil)
	c.integrate(h, h.isPort())
	joint, finite := h.clone(), slices.Concat(h.ports, h.hiddenBatch())
	c.integrate(h, nil)
	s := c.state(c.finitePart(h, nil, finite), tensor.Sum)
	draws := &realDraws{c, how.stream, make([]*step, len(h.sizes)), c.choosePorts(s, how)}
	positions := draws.last
	for i, v := range finite {
		if joint.dimensions[v] == 0 {
			draws.values[v] = c.entry(positions, i)
		}
	}
	for i, g := range joint.gaussians {
		joint.gaussians[i].records = c.chosen(joint.sizes, g.records, func(v Var) *step { return draws.values[v] })
	}
	rest := joint.clone()
	channels := rest.pruneReals(make([]bool, len(rest.sizes)))
	draws.fromProduct(rest)
	for _, g := range channels {
		draws.fromChannel(joint, g)
	}
	return s.form, c.joined(stepsAt(draws.values, h.ports), positions)
}

// realDraws has the values that have been drawn so far, by variable, and the last step to have taken random numbers.
type realDraws struct {
	*compiler
	stream int
	values []*step
	last   *step
}

func (r *realDraws) noise(n int) *step {
	r.last = r.step(noise{r.stream}, float64(n), 0, r.last)
	return r.last
}

// fromProduct draws all the real variables of h, and uses it up. It takes the means of perturbed factors, since a chain
// of conditionals may run a model without noise backwards, and lose every digit.
func (r *realDraws) fromProduct(h *hybrid) {
	for i, g := range h.gaussians {
		if g.rows > 0 {
			h.gaussians[i].records = r.routine(nil, gauss.Perturbation{Shape: g.shape()}, g.records, records{table: r.noise(g.rows)})
		}
	}
	vars := h.reals(newClasses(len(h.sizes)))
	for i, mean := range r.means(h, vars, func(Var) *step { return nil }) {
		r.values[vars[i]] = mean
	}
}

// fromChannel draws the outputs of a channel of h whose inputs have values.
func (r *realDraws) fromChannel(h *hybrid, g gaussian) {
	g = g.given(r.values)
	vars := freeIn(g.slots)
	_, state := r.combine(h, []gaussian{g}, vars, nil, true)
	z := matrices{records{r.joined([]*step{r.noise(state.rows), r.literal(one)}), nil, state.rows + 1}, 1}
	all, offset := r.matrixProduct(nil, r.solution(h, state), z), 0
	for _, v := range vars {
		r.values[v] = r.part(nil, all.records, offset, run(h.dimensions[v])).table
		offset += h.dimensions[v]
	}
}

// means returns those of some real variables of h, given a position for each finite one that they depend on. It uses h up.
func (c *compiler) means(h *hybrid, vars []Var, position func(Var) *step) (means []*step) {
	b := c.newBeliefs(h, vars)
	b.back(c.eliminate(h, make([]bool, len(h.sizes)), false))
	for _, v := range vars {
		means = append(means, c.part(nil, c.chosen(h.sizes, b.moments[v], position), 0, run(b.h.dimensions[v])).table)
	}
	return means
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
	values, reals := make([]*step, len(h.sizes)), h.reals(h.ports)
	for i, v := range h.ports {
		values[v] = c.entry(positions, i)
	}
	for i, mean := range c.means(h, reals, func(v Var) *step { return values[v] }) {
		values[reals[i]] = mean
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
