package eval

// This file has the rounds of propagation: each end is sent the product of what leaves the other ends of its variable.

import (
	"math"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// settle passes messages from some first ones, until the ends agree to within a tolerance or for some rounds. It returns
// the estimate of the round in which they agreed best.
func (c *compiler) settle(n *cutModel, first *step, rounds, tolerance float64) estimate {
	l := c.newLoop(mostRounds)
	messages, logTotal := l.carry(c.normalisedMessages(n, first)), c.integer(0)
	for _, weights := range c.believe(n, messages.current, tensor.Sum) {
		logTotal = c.plus(logTotal, c.total(c.apply(ir.Log, weights, nil)))
	}
	// What leaves an end is its belief without the message that came in.
	out := func(e *ends) *step { return c.entrywiseProduct(e.belief, c.apply(ir.Recip, e.in, nil)) }
	pooled := c.pool(n, out)
	for i, f := range n.families {
		weights := c.entrywiseProduct(c.apply(ir.Exp, pooled.logs[i], nil), pooled.possible[i])
		logTotal = c.plus(logTotal, c.total(c.apply(ir.Log, c.inRows(weights, f.size, tensor.Sum), nil)))
	}
	beliefs, agreed := c.normalised(n, pooled), map[*ends]*step{}
	for _, e := range n.allEnds() {
		agreed[e] = c.gather(n.clustered, e.view, beliefs)
	}
	wanted := c.overEnds(n, func(e *ends) *step {
		return c.normalisedRows(c.entrywiseProduct(agreed[e], c.apply(ir.Recip, out(e), nil)), e.size)
	})
	believed := c.overEnds(n, func(e *ends) *step { return e.belief })
	messages.next = c.damped(l, messages.current, wanted, believed)
	disagreement := c.distance(believed, c.overEnds(n, func(e *ends) *step { return agreed[e] }))

	least := l.carry(c.float(math.Inf(1)))
	least.next = c.apply(ir.Min, least.current, disagreement)
	better := c.apply(ir.Less, disagreement, least.current)
	total, kept := l.keepIf(better, logTotal), l.keepIf(better, c.joined(append(beliefs, c.literal(one))))
	c.iterate(l, c.apply(ir.Less, disagreement, c.float(tolerance)), rounds)
	return estimate{total.last, least.last, c.integer(n.cuts), kept.last}
}

func (c *compiler) normalisedMessages(n *cutModel, messages *step) *step {
	offset := 0.0
	return c.overEnds(n, func(e *ends) *step {
		offset += e.entries()
		return c.normalisedRows(c.slice(messages, offset-e.entries(), e.entries()), e.size)
	})
}

// damped returns messages moved part of the way to those wanted. Each entry has a rate of its own, which falls when the
// entry turns round and rises while it does not, so oscillations die away and the rest is not slowed.
func (c *compiler) damped(l *loop, messages, wanted, believed *step) *step {
	// The fastest rate is below 1, so that a message falls only geometrically, and those that fight stay in range.
	const first, slowest, fastest, rise, fall = 0.7, 0.02, 0.95, 1.15, 0.6
	n, move := messages.entries, c.apply(ir.Sub, wanted, messages)
	rate, before := l.carry(c.filled(first, n)), l.result(move)
	turned := c.apply(ir.Less, c.entrywiseProduct(move, before.current), c.filled(0, n))
	rate.next = c.entrywiseProduct(rate.current, c.plus(c.filled(rise, n), c.scaled(turned, fall-rise)))
	rate.next = c.apply(ir.Max, c.apply(ir.Min, rate.next, c.filled(fastest, n)), c.filled(slowest, n))
	// An entry whose belief is already negligible falls no further, since tables of wide range are slow.
	const negligible = closeEnough / 10
	matters := c.apply(ir.Less, c.filled(negligible, n), c.apply(ir.Max, believed, c.apply(ir.Less, messages, wanted)))
	return c.entrywiseProduct(c.mixed(c.entrywiseProduct(rate.next, matters), wanted, messages), c.apply(ir.Support, wanted, nil))
}
