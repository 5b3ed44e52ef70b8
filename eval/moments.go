package eval

// This file has the means and covariances of real variables: for mean, cov and collapse.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// momentsOf returns the mean and then the covariance of some variables under a product of factors, and its integral.
// The factors have no other variables.
func (c *compiler) momentsOf(h *hybrid, factors []gaussian, vars []Var) (moments records, total gaussian) {
	total, state := c.combine(h, factors, vars, nil, true)
	return c.routine(h.sizes, gauss.Moments(state.rows), state.records), total
}

// mixMoments returns, for each value of some variables, the moments of a mixture on n numbers. The weights of its terms are
// on those variables and then on others.
func (c *compiler) mixMoments(sizes []int, vars []Var, weights, moments records, n int) records {
	weights.table = c.step(normalising(entriesAt(sizes, weights.batch[len(vars):])), weights.table.length(), weights.table.length(), weights.table)
	average := func(r records) records { return c.productOn(sizes, vars, r, weights, run(r.length)) }
	if len(c.except(moments.batch, vars)) == 0 {
		return average(moments)
	}
	means := c.part(sizes, moments, 0, run(n))
	mean := average(means)
	// Squares are taken about the mean, which may be far from 0.
	apart := c.addRecords(sizes, means, mean, -1)
	squares := c.productOn(sizes, apart.batch, apart, apart, tensor.Axis{Size: n, A: 1, C: n}, tensor.Axis{Size: n, B: 1, C: 1})
	return c.sideBySide(sizes, vars, mean, average(c.addRecords(sizes, c.part(sizes, moments, n, run(n*n)), squares, 1)))
}

// mixedMoments returns the moments of the real ports of h, for each value of the finite ones. It leaves in h only the
// weights of those values.
func (c *compiler) mixedMoments(h *hybrid) (moments records, finite []Var) {
	h.ports = c.untied(h, h.ports)
	c.integrate(h, h.isPort())
	reals, finite := h.reals(h.ports), distinct(c.proper(h.sizes, h.ports))
	moments, total := c.momentsOf(h, h.gaussians, reals)
	h.gaussians = []gaussian{total}
	c.weigh(h)
	weights := c.weightsOn(h, slices.Concat(finite, c.except(moments.batch, finite)))
	return c.mixMoments(h.sizes, finite, weights, moments, h.dimensionAt(reals)), finite
}

// moment returns the form of mean(f) or cov(f), where f has finite inputs.
func (c *compiler) moment(d *diagram.Diagram) *form {
	h := c.whole(diagram.Norm(d.Site, d.Parts[0]), nil)
	inputs, n := h.ports[:len(d.In)], h.dimensionAt(h.ports)
	moments, finite := c.mixedMoments(h)
	if d.Op == diagram.OpMean {
		moments = c.part(h.sizes, moments, 0, run(n))
	} else {
		moments = c.part(h.sizes, moments, n, run(n*n))
	}
	result := c.newHybrid(d.In, d.Out)
	moments.batch = nil
	for _, v := range finite {
		moments.batch = append(moments.batch, Var(slices.Index(inputs, v)))
	}
	moments.batch = append(moments.batch, result.ports[len(d.In):]...)
	result.factors, result.parts = []factor{c.weighing(result.sizes, moments, true)}, h.parts
	return c.finish(&result.assembly)
}

// collapse returns one Gaussian for each value of the finite ports.
func (c *compiler) collapse(d *diagram.Diagram, known []*step) *hybrid {
	h := c.whole(d.Parts[0], inputsKnown(d, known))
	if c.integrate(h, h.isPort()); len(h.hiddenBatch()) == 0 {
		return h
	}
	moments, finite := c.mixedMoments(h)
	reals := h.reals(h.ports)
	n := h.dimensionAt(reals)
	// Where the weight is 0 any Gaussian will do, but a point would have no density.
	empty := c.weightsOn(h, finite)
	empty.table = c.apply(ir.Not, empty.table, nil)
	standard := c.numbers(append(make([]float64, n), diagonal(n, n)...))
	moments = c.addRecords(h.sizes, moments, c.productOn(h.sizes, finite, standard, empty, run(standard.length)), 1)
	h.gaussians = []gaussian{c.affine(h.sizes, moments, nil, h.slotsOf(reals), diagram.NormalCov)}
	c.setFinitePart(h, c.finitePart(h, nil, h.ports), h.ports)
	return h
}
