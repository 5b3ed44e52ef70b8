package eval

// This file has the signed diagrams on real wires: log-boxes, their expectations, and exp.

import (
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// realLogBox returns a term for the finite part of a product, and a quadratic for each of its Gaussians.
func (c *compiler) realLogBox(d *diagram.Diagram, known []*step) []*hybrid {
	h := c.whole(d.Parts[0], known)
	h.ports = c.untied(h, h.ports)
	c.oneGaussian(h, d.Site, "this takes the log of")
	finite, _ := h.onlyPorts()
	c.attachForm(&finite.assembly, c.form(diagram.LogBox(c.finitePart(h, nil, h.ports))), finite.ports)
	terms := []*hybrid{finite}
	for _, g := range h.gaussians {
		g, _ = c.combine(h, []gaussian{g}, nil, freeIn(g.slots), false)
		both, columns := c.routine(h.sizes, gauss.LogBox{Shape: g.shape()}, g.records), g.shape().N+1
		half := func(i int) matrices {
			return matrices{c.part(h.sizes, both, i*both.length/2, run(both.length/2)), columns}
		}
		term, to := h.onlyPorts()
		term.takeReals(&hybrid{quadratic: &quadratic{half(0), half(1), g.slots}}, to)
		terms = append(terms, term)
	}
	return terms
}

// onlyPorts returns the product of nothing on a new variable for each port of h, and where the ports of h are in it.
func (h *hybrid) onlyPorts() (bare *hybrid, to []Var) {
	bare, to = &hybrid{assembly: assembly{network: network{product: productOf()}}}, make([]Var, len(h.sizes))
	for _, v := range h.ports {
		to[v] = bare.add(h.sizes[v], h.dimensions[v])
		bare.ports = append(bare.ports, to[v])
	}
	return bare, to
}

// embedding returns the matrix that gives the numbers of some slots and 1 from those of some variables and 1.
func (c *compiler) embedding(h *hybrid, slots []slot, vars []Var) matrices {
	rows, columns := dimensionOf(slots)+1, h.dimensionAt(vars)+1
	c.checkMixture(1, rows*columns)
	entries, row := make([]float64, rows*columns), 0
	for _, s := range slots {
		first := h.dimensionAt(vars[:slices.Index(vars, s.v)])
		for j := range s.dimension {
			entries[row*columns+first+j] = 1
			row++
		}
	}
	entries[len(entries)-1] = 1
	return matrices{c.numbers(entries), columns}
}

// expected integrates out the private real variables of h, which it uses up. If its quadratic has some, the result is
// two terms: the quadratic at their mean, and what their spread adds.
func (c *compiler) expected(h *hybrid) []*hybrid {
	isPort, q := h.isPort(), h.quadratic
	if q == nil {
		c.integrate(h, isPort)
		return []*hybrid{h}
	}
	own := freeIn(q.slots)
	gone := slices.DeleteFunc(slices.Clone(own), func(v Var) bool { return isPort[v] })
	for _, v := range gone {
		isPort[v] = true
	}
	if c.integrate(h, isPort); len(gone) == 0 {
		return []*hybrid{h}
	}
	var factors []gaussian
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool {
		vars := freeIn(g.slots)
		touches := len(c.except(vars, gone)) < len(vars)
		if touches {
			factors, own = append(factors, g), append(own, vars...)
		}
		return touches
	})
	kept := c.except(distinctOf(own, len(h.sizes)), gone)
	marginal, conditional := c.combine(h, factors, gone, kept, true)
	solution := c.matrixProduct(h.sizes, c.embedding(h, q.slots, slices.Concat(gone, kept)), c.solution(h, conditional))
	a, b, noise := c.matrixProduct(h.sizes, q.a, solution), c.matrixProduct(h.sizes, q.b, solution), conditional.rows
	for _, v := range gone {
		h.dimensions[v] = 0
	}
	h.gaussians, h.quadratic = append(h.gaussians, marginal), nil
	c.weigh(h)
	inner := func(columns int) factor {
		return c.weighing(h.sizes, c.productOn(h.sizes, batchOf(a.records, b.records), a.records, b.records,
			tensor.Axis{Size: a.rows(), A: a.columns, B: b.columns}, tensor.Axis{Size: columns, A: 1, B: 1}), true)
	}
	if len(kept) == 0 {
		h.factors = append(h.factors, inner(a.columns))
		return []*hybrid{h}
	}
	spread := h.clone()
	spread.factors = append(spread.factors, inner(noise))
	h.quadratic = &quadratic{c.block(h.sizes, a, a.rows(), noise, a.columns), c.block(h.sizes, b, b.rows(), noise, b.columns), h.slotsOf(kept)}
	return []*hybrid{h, spread}
}

// solution returns the matrices of gauss.Solution for a conditional.
func (c *compiler) solution(h *hybrid, conditional gaussian) matrices {
	n := dimensionOf(conditional.slots)
	return matrices{c.routine(h.sizes, gauss.Solution{Y: conditional.rows, X: n - conditional.rows}, conditional.records), n + 1}
}

var errNotQuadratic = errors.New("this signed diagram is not a quadratic in its real wires, so it has a value only at a point or inside an integral")

// levelled returns the sum of some networks, which it uses up, as terms with no Gaussians and no private real variables.
func (c *compiler) levelled(terms []*hybrid) (flat []*hybrid) {
	for _, term := range terms {
		term.ports = c.untied(term, term.ports)
		for _, h := range c.expected(term) {
			for i, g := range h.gaussians {
				h.gaussians[i] = c.level(h, g, errNotQuadratic)
			}
			c.weigh(h)
			flat = append(flat, h)
		}
	}
	return flat
}

// quadraticSum returns the matrix Q of a sum of levelled terms, as a finite diagram. Its outputs are their ports, and then the
// row and the column.
func (c *compiler) quadraticSum(at *source.Site, terms []*hybrid) *diagram.Diagram {
	parts := make([]*diagram.Diagram, len(terms))
	for i, h := range terms {
		reals, q := h.reals(h.ports), h.quadratic
		if q == nil {
			unit := matrices{records{c.literal(one), nil, 1}, 1}
			q = &quadratic{a: unit, b: unit}
		}
		place := c.embedding(h, q.slots, reals)
		a, b, n := c.matrixProduct(h.sizes, q.a, place), c.matrixProduct(h.sizes, q.b, place), place.columns
		square := c.productOn(h.sizes, batchOf(a.records, b.records), a.records, b.records,
			tensor.Axis{Size: a.rows(), A: n, B: n}, tensor.Axis{Size: n, A: 1, C: n}, tensor.Axis{Size: n, B: 1, C: 1})
		axes := []Var{h.add(n, 0), h.add(n, 0)}
		square.batch = slices.Concat(square.batch, axes)
		h.factors = append(h.factors, c.weighing(h.sizes, square, h.quadratic != nil))
		parts[i] = c.finitePart(h, nil, slices.Concat(h.ports, axes))
	}
	return diagram.Sum(at, parts...)
}

// realExp returns exp of a sum: a finite exp of the terms that have no real variable, times one Gaussian.
func (c *compiler) realExp(at *source.Site, terms []*hybrid) *hybrid {
	var finite []*diagram.Diagram
	var curved []*hybrid
	terms = c.levelled(terms)
	h, _ := terms[0].onlyPorts()
	for _, term := range terms {
		if term.quadratic == nil {
			finite = append(finite, c.finitePart(term, nil, term.ports))
		} else {
			curved = append(curved, term)
		}
	}
	if finite != nil {
		c.attachForm(&h.assembly, c.form(diagram.Exp(at, diagram.Sum(at, finite...))), h.ports)
	}
	if curved != nil {
		sum, n := c.form(c.quadraticSum(at, curved)), h.dimensionAt(h.ports)
		x := c.contract((&network{sum.sizes, c.spread(sum), newClasses(len(sum.sizes))}).clone())
		axes := []Var{Var(len(h.ports)), Var(len(h.ports) + 1)}
		batch := c.except(x.vars, axes)
		q := records{c.laidOut(sum.sizes, x, slices.Concat(batch, axes)), batch, (n + 1) * (n + 1)}
		h.gaussians = []gaussian{{records: c.routine(h.sizes, gauss.Exponential(n), q), rows: n, slots: h.slotsOf(h.reals(h.ports))}}
		h.parts = append(h.parts, conditions{guards: sum.guards})
	}
	return h
}
