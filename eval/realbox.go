package eval

// This file gives hybrid networks to boxes with real wires.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// realBox returns the network of a box, given the components of those of its wires that are known.
func (c *compiler) realBox(b *diagram.Box, known []*step) *hybrid {
	h := c.newHybrid(b.In, b.Out)
	batch, in, out := c.proper(h.sizes, h.ports), h.reals(h.ports[:len(b.In)]), h.reals(h.ports[len(b.In):])
	var table *step
	if b.Length() > 0 {
		table = c.contents(b)
		table.entries = float64(b.Length())
	}
	if b.Curve != nil {
		in = slices.DeleteFunc(in, func(v Var) bool { return known[v] != nil })
		length := b.Form.RecordLength(h.dimensionAt(in), h.dimensionAt(out))
		table = c.straightened(b, table, known[:len(b.In)], entriesOf(h.sizes)*float64(length))
	}
	x, y := h.slotsOf(in), h.slotsOf(out)
	r := records{table, batch, b.Form.RecordLength(dimensionOf(x), dimensionOf(y))}
	switch b.Form {
	case diagram.AsPoint:
		c.addPoints(h, h.ports, table, b.Kind == diagram.Plain)
	case diagram.Affine, diagram.NormalSD, diagram.NormalCov:
		if values := stepsAt(known, in); b.Form == diagram.Affine && len(batch) == 0 && !slices.Contains(values, nil) {
			z := matrices{records{c.joined(append(values, c.literal(one))), nil, dimensionOf(x) + 1}, 1}
			c.addPoints(h, out, c.matrixProduct(nil, matrices{r, z.length}, z).table, false)
		} else {
			h.gaussians = []gaussian{c.affine(h.sizes, r, x, y, b.Form)}
		}
	case diagram.Mixture:
		r.batch = c.proper(append(slices.Clip(h.sizes), b.Terms), append(batch, h.add(b.Terms, 0)))
		factors := c.part(h.sizes, r, 1, run(r.length-1))
		h.factors = []factor{c.weighing(h.sizes, c.part(h.sizes, r, 0), false)}
		h.gaussians = []gaussian{{records: factors, rows: dimensionOf(x) + dimensionOf(y), slots: slices.Concat(x, y)}}
	case diagram.Quadratic:
		if n := dimensionOf(x) + dimensionOf(y) + 1; n > 1 {
			h.quadratic = &quadratic{matrices{r, n}, matrices{c.numbers(diagonal(n, n)), n}, slices.Concat(x, y)}
		} else {
			h.factors = []factor{c.weighing(h.sizes, r, true)}
		}
	case diagram.Weights:
		f := c.weighing(h.sizes, r, b.Signed())
		if outputs := c.proper(h.sizes, h.ports[len(b.In):]); b.IsChannel() && len(outputs) > 0 {
			f.setChannel(len(batch)-len(outputs), b.Kind == diagram.Function)
		}
		h.factors = []factor{f}
	}
	return h
}

// addPoints adds a point on each of some variables, given the table that a point on all of them holds.
// With gaps, some components may be missing.
func (c *compiler) addPoints(h *hybrid, vars []Var, table *step, gaps bool) {
	offset := 0
	for _, v := range vars {
		n, at := h.dimensions[v], offset
		switch offset += max(n, 1); {
		case n > 0 && len(vars) == 1:
			h.gaussians = append(h.gaussians, c.realPoint(v, records{table, nil, n}, gaps))
		case n > 0:
			h.gaussians = append(h.gaussians, c.realPoint(v, c.part(nil, records{table: table}, at, run(n)), gaps))
		case h.sizes[v] > 1:
			h.factors = append(h.factors, factor{c.point(h.sizes[v], true, func() *step { return c.entry(table, at) }), []Var{v}})
		}
	}
}

func (c *compiler) realPoint(v Var, components records, gaps bool) gaussian {
	n := components.length
	g := gaussian{c.routine(nil, gauss.Affine{Y: n, Gaps: gaps}, components), n, []slot{{v: v, dimension: n, out: !gaps}}, nil}
	if !gaps {
		g.point = components.table
	}
	return g
}

// affine returns the channel from x to y, given records of the form Affine, NormalSD or NormalCov.
func (c *compiler) affine(sizes []int, r records, x, y []slot, form diagram.Form) gaussian {
	inputs, outputs := dimensionOf(x), dimensionOf(y)
	if form == diagram.NormalCov {
		r = c.routine(sizes, gauss.Spread{X: inputs, Y: outputs}, r)
	}
	r = c.routine(sizes, gauss.Affine{X: inputs, Y: outputs, Noisy: form != diagram.Affine}, r)
	if form != diagram.Affine {
		columns := make([]int, inputs+2*outputs)
		for j := range columns {
			columns[j] = j
		}
		noise := gauss.Input{Rows: 2 * outputs, Columns: columns}
		r = c.routine(sizes, &gauss.Elimination{Factors: []gauss.Input{noise}, Eliminated: outputs, Kept: inputs + outputs, Rows: outputs}, r)
	}
	g := gaussian{records: r, rows: outputs, slots: slices.Concat(x, y)}
	for i := range g.slots {
		g.slots[i].out = i >= len(x)
	}
	return g
}

// straightening works out a curved box at the inputs that are known.
type straightening struct {
	curve *diagram.Curve
	known []bool
}

func (op *straightening) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	var held *ir.Value
	if op.curve.Held > 0 {
		held, args = args[0], args[1:]
	}
	inputs := make([]*ir.Value, len(op.known))
	for i, known := range op.known {
		if known {
			inputs[i], args = args[0], args[1:]
		}
	}
	return op.curve.Emit(em.b, held, inputs)
}

// straightened returns the table, of so many entries, that a curved box has at the inputs that are known.
func (c *compiler) straightened(b *diagram.Box, held *step, inputs []*step, entries float64) *step {
	op := &straightening{b.Curve, make([]bool, len(inputs))}
	for i, input := range inputs {
		op.known[i] = input != nil
	}
	if err := b.Curve.Check(op.known); err != nil {
		panic(abort{ir.NoValue(err)})
	}
	return c.step(op, entries, entries, slices.Concat([]*step{held}, inputs)...)
}

// stored returns the table that a box of the form Mixture holds, for a network that is not signed.
func (c *compiler) stored(h *hybrid) *step {
	weights, factors := c.packed(h)
	return c.sideBySide(weights.sizes, weights.batch, weights.records, factors).table
}

// sized is records, and the sizes of the variables that their batch is among.
type sized struct {
	records
	sizes []int
}

// mostTerms bounds a mixture that is written out, so that one which doubles in a loop is stopped within seconds.
const mostTerms = 1e6

// packed returns h as weights, and as factors on all its real ports with room for a full set of rows. Their batch has a
// variable for each finite port, and then some that say which term of a mixture is meant. It uses h up.
func (c *compiler) packed(h *hybrid) (weights sized, factors records) {
	h.ports = c.untied(h, h.ports)
	c.integrate(h, h.isPort())
	whole := c.wholeProduct(h, h.gaussians, h.reals(h.ports))
	vars := append(c.proper(h.sizes, h.ports), c.except(whole.batch, h.ports)...)
	c.checkMixture(entriesAt(h.sizes, vars), whole.length+1)
	if terms := entriesAt(h.sizes, c.except(whole.batch, h.ports)); terms > mostTerms {
		err := source.Place{}.Errorf("this is a mixture of %s Gaussians, past the limit of a million", amount(terms))
		panic(abort{err.WithHint(collapseHint)})
	}
	factors = whole.records
	factors.batch = nil
	for _, v := range whole.batch {
		factors.batch = append(factors.batch, Var(slices.Index(vars, v)))
	}
	return sized{records{c.weightsOn(h, vars).table, newClasses(len(vars)), 1}, sizesAt(h.sizes, vars)}, factors
}

// storedQuadratic returns the table that a box of the form Quadratic holds, for the sum of some networks.
func (c *compiler) storedQuadratic(terms []*hybrid) (*form, *step) {
	sum := c.form(c.quadraticSum(nil, terms))
	n := sum.sizes[len(sum.sizes)-1]
	count := int(entriesOf(sum.sizes)) / (n * n)
	q := records{c.table(sum), []Var{0}, n * n}
	flipped := c.productOn([]int{count}, q.batch, q, records{}, tensor.Axis{Size: n, A: 1, C: n}, tensor.Axis{Size: n, A: n, C: 1})
	return sum, c.unscaled(operand{c.addRecords([]int{count}, q, flipped, 1).table, nil, tensor.NumberOf(0.5)}).step
}
