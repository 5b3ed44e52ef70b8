package eval

// This file gives hybrid networks to the atoms that hold a diagram with a real end: sums, norm and support.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/internal/source"
)

// realSum lists the terms of a signed sum. Of any other it makes one mixture, with a variable for which term is meant.
func (c *compiler) realSum(d *diagram.Diagram, known []*step) (terms []*hybrid) {
	for _, part := range d.Parts {
		if terms = append(terms, c.hybrids(part, known)...); len(terms) > diagram.Limit {
			panic(abort{errTooLarge()})
		}
	}
	if d.Signed {
		terms[0].parts = append(terms[0].parts, conditions{sum: d.Site})
		return terms
	}
	h := c.newHybrid(d.In, d.Out)
	for i, value := range known {
		if value != nil {
			h.dimensions[i] = 0
		}
	}
	finite := c.proper(h.sizes, h.ports)
	rows, count := int(entriesAt(h.sizes, finite)), 0
	var weights, factors []*step
	for _, term := range terms {
		w, f := c.packed(term)
		termsFirst := slices.Concat(w.batch[len(finite):], w.batch[:len(finite)])
		weights = append(weights, c.spreadOver(w.sizes, termsFirst, w.records))
		factors = append(factors, c.spreadOver(w.sizes, termsFirst, f))
		count, h.parts = count+int(entriesOf(w.sizes))/rows, append(h.parts, term.parts...)
	}
	batch := append([]Var{h.add(count, 0)}, finite...)
	h.factors = []factor{c.weighing(h.sizes, records{c.joined(weights), batch, 1}, false)}
	h.gaussians = []gaussian{h.fullFactor(c.joined(factors), batch, h.reals(h.ports))}
	return []*hybrid{h}
}

// whole returns the one term of a diagram that is not signed.
func (c *compiler) whole(d *diagram.Diagram, known []*step) *hybrid {
	return c.hybrids(d, known)[0]
}

// level returns g as a weight. That fails with an error unless g is the same at all values of its real variables.
func (c *compiler) level(h *hybrid, g gaussian, otherwise error) gaussian {
	g, _ = c.combine(h, []gaussian{g}, nil, freeIn(g.slots), false)
	return gaussian{records: c.routine(h.sizes, gauss.Level{Shape: g.shape(), Otherwise: otherwise}, g.records)}
}

func (c *compiler) supportOfGaussian(h *hybrid, g gaussian) gaussian {
	g, _ = c.combine(h, []gaussian{g}, nil, freeIn(g.slots), false)
	g.records = c.routine(h.sizes, gauss.Support{Shape: g.shape()}, g.records)
	return g
}

// realNorm makes conditionals of the real outputs, and leaves their totals to the norm of the finite part.
func (c *compiler) realNorm(d *diagram.Diagram, known []*step) *hybrid {
	h := c.whole(d.Parts[0], inputsKnown(d, known))
	c.integrate(h, h.isPort())
	factors := slices.Clone(h.gaussians)
	conditionals, inputs := c.condition(h, len(d.In)), h.ports[:len(d.In)]
	// A chain of conditionals may run a model without noise backwards, and lose every digit. The factors themselves
	// over their totals do not.
	if len(conditionals) > 1 && h.dimensionAt(inputs) == 0 {
		conditionals = factors
		for _, total := range h.gaussians {
			total.table = c.apply(ir.Neg, c.apply(ir.FiniteLog, c.apply(ir.Exp, total.table, nil), nil), nil)
			conditionals = append(conditionals, total)
		}
	}
	c.weigh(h)
	for i, total := range h.gaussians {
		if len(c.except(total.batch, inputs)) == 0 {
			h.gaussians[i] = c.supportOfGaussian(h, total)
		} else {
			h.gaussians[i] = c.level(h, total, errMixture(d.Site, "this divides by"))
		}
	}
	c.weigh(h)
	h.gaussians = append(h.gaussians, conditionals...)
	outputs := slices.Concat(h.ports[len(d.In):], h.hiddenBatch())
	finite := diagram.Norm(d.Site, c.finitePart(h, inputs, outputs))
	finite.Required = d.Required
	c.setFinitePart(h, finite, slices.Concat(inputs, outputs))
	return h
}

// hiddenBatch returns the private finite variables that the Gaussians depend on. With any, h is a mixture.
func (h *hybrid) hiddenBatch() []Var {
	isPort := h.isPort()
	return slices.DeleteFunc(h.batch(), func(v Var) bool { return isPort[v] })
}

// oneGaussian integrates out the private real variables of h, and refuses to do something to a mixture.
func (c *compiler) oneGaussian(h *hybrid, at *source.Site, doing string) {
	if c.integrate(h, h.isPort()); len(h.hiddenBatch()) > 0 {
		panic(abort{ir.NoValue(errMixture(at, doing))})
	}
}

func (c *compiler) realSupport(d *diagram.Diagram, known []*step) *hybrid {
	h := c.whole(d.Parts[0], known)
	h.ports = c.untied(h, h.ports)
	c.integrate(h, h.isPort())
	hidden := h.hiddenBatch()
	for i, g := range h.gaussians {
		if h.gaussians[i] = c.supportOfGaussian(h, g); len(c.except(g.batch, hidden)) < len(g.batch) {
			h.gaussians[i] = c.level(h, h.gaussians[i], errMixture(d.Site, "this takes the support of"))
		}
	}
	c.weigh(h)
	c.setFinitePart(h, diagram.Support(c.finitePart(h, nil, h.ports)), h.ports)
	return h
}
