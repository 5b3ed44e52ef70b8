package eval

// This file finds the marginals of bundles: a second loop takes the adjoint of a message back over its tape.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A host is a product in which the end of some pass is a factor.
type host struct {
	product
	index int
}

// marginalsBack sets the marginals of the bundles of some passes, and of the wanted variables that the passes reduced.
// Rest is the network that they left.
func (c *compiler) marginalsBack(passes []*pass, rest product, sizes []int, wanted []bool, each []*step) {
	hosts := map[*node]host{}
	list := func(p product) {
		for i, f := range p.factors {
			hosts[f.node] = host{p, i}
		}
	}
	list(rest)
	for _, p := range slices.Backward(passes) {
		h := hosts[p.end.node]
		h.factors = slices.Delete(slices.Clone(h.factors), h.index, h.index+1)
		adjoint := c.smooth(p, p.round(sizes), c.reduced(sizes, h.product, p.end.vars, nil, tensor.Sum), each)
		side := productOf(append(slices.Clip(p.side), c.factorOf(adjoint, sizes, p.start()))...)
		list(side)
		targets := slices.DeleteFunc(varsOf(side.factors), func(v Var) bool { return !wanted[v] || slices.Contains(p.end.vars, v) })
		c.marginalsIn(sizes, side, targets, each, nil)
	}
}

// smooth takes the adjoint of the message at the end of a pass back to its start, and returns it. The product of a
// message and its adjoint is a marginal, so on the way it sets those of the bundles.
func (c *compiler) smooth(p *pass, r round, atEnd *step, each []*step) *step {
	l, number := c.overSteps(p.steps, !p.backward)
	adjoint, local := l.carry(atEnd), make([]*step, len(r.sizes))
	c.repeating(l.count, func() {
		adjointAfter := c.factorOf(adjoint.current, r.sizes, r.after())
		adjoint.next = c.reduced(r.sizes, c.bodyTimes(p.scan, r.sizes, adjoint.current, r.after()), r.before(), p.given(), tensor.Sum)
		if p.tape == nil {
			return
		}
		message, given := l.pop(p.tape), distinct(p.given())
		before := c.factorOf(message, r.sizes, r.before())
		inner := c.except(given, before.vars)
		c.marginalsIn(r.sizes, productOf(before, c.factorOf(adjoint.next, r.sizes, r.before())), c.except(given, inner), local, nil)
		if atEnd := c.except(inner, c.except(inner, r.to)); len(atEnd) > 0 {
			after := l.carry(c.lower(p.end.node).step)
			after.next, inner = message, c.except(inner, atEnd)
			c.marginalsIn(r.sizes, productOf(c.factorOf(after.current, r.sizes, r.after()), adjointAfter), atEnd, local, nil)
		}
		c.marginalsIn(r.sizes, p.with(before, adjointAfter), inner, local, l.round)
	})
	c.stackBundles(p, l, number, local, each)
	return adjoint.last
}

// marginalsIn sets the normalised marginals of some distinct variables in a product.
func (c *compiler) marginalsIn(sizes []int, p product, targets []Var, each []*step, after *step) {
	if len(targets) == 0 {
		return
	}
	n, _ := c.compact(sizes, p, targets, nil)
	local, _ := c.normalisedMarginals(n, after)
	for i, v := range targets {
		each[v] = local[i]
	}
}

// regrouped returns the marginals of the wires to, given those of the wires from. One is the other with its bundles
// spread, or they are the same.
func (c *compiler) regrouped(marginals []*step, from, to diagram.Type) []*step {
	if from.Bundled() == to.Bundled() {
		return marginals
	}
	list := make([]*step, 0, len(to))
	if to.Bundled() {
		for i := range to {
			width := to[i : i+1].Width()
			list, marginals = append(list, c.joined(marginals[:width])), marginals[width:]
		}
		return list
	}
	all, offset := c.joined(marginals), 0
	for _, size := range c.sizesOf(to) {
		part := selecting{c.shape(ir.Run(size).Axes, tensor.Sum, 1)}
		list, offset = append(list, c.step(part, float64(size), 0, all, c.integer(offset))), offset+size
	}
	return list
}
