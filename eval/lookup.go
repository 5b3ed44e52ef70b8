package eval

// This file has lookups: functions that are a list of images, since their table would be large and nearly all zeros.

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/ir"
)

func (c *compiler) lookup(d *diagram.Diagram) *form {
	f := c.plain(d, conditions{})
	n := c.leaf(kindLookup, slices.Clone(f.sizes))
	n.materialised, n.make = false, sync.OnceValue(func() *step { return c.series(d.Loop.Images) })
	n.setChannel(1, true)
	f.factors = []factor{{n, f.ports}}
	return f
}

// pickLookup fixes the input of a lookup, or its output, or both. The other point is nil.
func (c *compiler) pickLookup(n, input, output *node) partial {
	if input == nil {
		inputs := c.leaf(kindLeaf, n.sizes[:1])
		inputs.varies = output.varies
		inputs.make = func() *step {
			return c.step(mapping(ir.Equal), inputs.entries, inputs.entries, n.make(), c.broadcast(output.position(), inputs.entries))
		}
		return partial{one, factor{inputs, []Var{0}}}
	}
	image := c.point(n.sizes[1], input.varies, func() *step { return c.row(n.make(), input.position(), 1) })
	if output != nil {
		return c.agreement(image, output)
	}
	return partial{one, factor{image, []Var{1}}}
}

// sumLookup takes a lookup out of n, by a loop over its input. If that is private, the factors that have it become
// one table without it. If it is a port, all of n does.
func (c *compiler) sumLookup(n *network) {
	isOuter := n.isPort()
	var input Var
	found := false
	for _, f := range n.factors {
		if f.kind == kindLookup && (!found || isOuter[input]) {
			input, found = f.vars[0], true
		}
	}
	var inside, rest []factor
	for _, f := range n.factors {
		if isOuter[input] || slices.Contains(f.vars, input) {
			inside = append(inside, f)
		} else {
			rest = append(rest, f)
		}
	}
	for _, v := range varsOf(rest) {
		isOuter[v] = true
	}
	var outer, inner []Var
	for _, v := range distinct(varsOf(inside)) {
		if isOuter[v] {
			outer = append(outer, v)
		} else {
			inner = append(inner, v)
		}
	}
	if entries := entriesAt(n.sizes, outer); entries > 2*c.budget {
		c.refuseMemory("a table that this needs", entries)
	}
	l := c.newLoop(n.sizes[input])
	at := factor{c.point(l.count, true, func() *step { return l.round }), []Var{input}}
	body, _ := c.compact(n.sizes, productOf(append(inside, at)...), outer, nil)
	for fixed := false; !fixed; { // each lookup that is fixed leaves a point at its image
		before := slices.Clone(body.factors)
		c.applyPoints(body, body.isPort())
		fixed = !slices.ContainsFunc(body.factors, func(f factor) bool { return f.kind == kindPoint && !slices.ContainsFunc(before, f.same) })
	}
	var total *step
	c.repeating(l.count, func() { total = c.addRounds(body, func(*step) (*loop, *step) { return l, nil }) })
	for _, v := range inner {
		n.sizes[v] = 1
	}
	n.factors = slices.Concat(rest, []factor{c.factorOf(total, n.sizes, outer)})
}
