package eval

// This file computes a rolled sum.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// sumOver returns the form of a rolled sum: one table, unless that is too large and the sum can be unrolled.
func (c *compiler) sumOver(d *diagram.Diagram) *form {
	if d.Loop.Images != nil {
		return c.lookup(d)
	}
	body, when := c.bodyOf(d)
	f := c.plain(d, when)
	if !c.within(entriesOf(f.sizes), 16*moderate) {
		if unrolled, err := diagram.Unroll(d); err == nil {
			c.countUses(unrolled)
			return c.form(unrolled)
		}
	}
	ports := c.proper(f.sizes, f.ports)
	n := c.leaf(kindLeaf, sizesAt(f.sizes, ports))
	n.signed, n.infinite, n.roundings = d.Signed, d.Signed, float64(d.Loop.Steps)
	n.make = func() *step {
		return c.addRounds(&body.network, func(term *step) (*loop, *step) { return c.overDistinct(d.Loop, term) })
	}
	if f.factors = []factor{{n, ports}}; d.Signed && d.Site != nil {
		f.sum = d.Site
	}
	return f
}

// addRounds returns the sum of the tables of a body in all the rounds of a loop, which open gives as overDistinct does.
// Where the body has a point on a port, its term is added at that position only, so counting observations costs nothing
// for the size of their wires.
func (c *compiler) addRounds(body *network, open func(term *step) (l *loop, times *step)) *step {
	layout := operand{vars: c.proper(body.sizes, body.ports)}
	rest, free := product{scale: body.scale}, distinct(layout.vars)
	var positions []*step
	var strides []int
	for _, f := range body.factors {
		if f.kind == kindPoint && slices.Contains(free, f.vars[0]) {
			positions, strides = append(positions, f.position()), append(strides, layout.stride(body.sizes, f.vars[0]))
			free = c.except(free, f.vars)
		} else {
			rest.factors = append(rest.factors, f)
		}
	}
	term := operand{c.reduced(body.sizes, rest, free, nil, tensor.Sum), free, one}
	l, times := open(c.step(barrier{}, 0, 0, slices.Concat(positions, []*step{term.step})...))
	if times != nil {
		term = c.multiply(body.sizes, term, operand{times, nil, one}, free, nil, tensor.Sum)
	}
	axes := c.axesOf(body.sizes, term, operand{}, free, nil)
	for i, v := range free {
		axes[i].C = layout.stride(body.sizes, v)
	}
	shape := c.shape(axes, tensor.Sum, strides...)
	total := l.add(&cell{entries: entriesAt(body.sizes, layout.vars), write: ir.OpAccumulate, next: term.step, shape: shape, at: positions})
	l.close()
	return total.last
}
