package eval

// This file combines the messages that leave the copies of a variable into those that go back to them.

import (
	"slices"

	"sdc/eval/ir"
)

// A pool has, for each family with ends, the product of the messages out of them. So that one message can be divided
// out again, it is kept as the sum of the logs of the positive entries, and the number of zeros.
type pool struct {
	c           *compiler
	m           *clustered
	logs, zeros []*step
}

func (c *compiler) pool(m *clustered, ends []*end) pool {
	p := pool{c, m, make([]*step, len(m.families)), make([]*step, len(m.families))}
	for _, e := range ends {
		for i, piece := range e.view {
			if f := piece.family; !slices.ContainsFunc(e.view[:i], piece.sameFamily) {
				p.logs[f] = c.addInto(p.logs[f], m, f, e.view, c.apply(ir.FiniteLog, e.out, nil))
				p.zeros[f] = c.addInto(p.zeros[f], m, f, e.view, c.apply(ir.Not, e.out, nil))
			}
		}
	}
	return p
}

func (p piece) sameFamily(q piece) bool { return p.family == q.family }

func (p pool) belief(family int) *step {
	return p.c.softmax(p.logs[family], p.c.apply(ir.Not, p.zeros[family], nil), p.m.families[family].size)
}

// without returns the normalised product of the messages out of the other ends of e's variables. It is 0 at a value that
// any end has ruled out, e too, since no assignment with that value has weight.
func (p pool) without(e *end) *step {
	c := p.c
	logs := c.gather(p.m, e.view, func(family int) *step { return p.logs[family] })
	possible := c.gather(p.m, e.view, func(family int) *step { return c.apply(ir.Not, p.zeros[family], nil) })
	return c.softmax(c.apply(ir.Sub, logs, c.apply(ir.FiniteLog, e.out, nil)), possible, e.size)
}

// damped returns messages moved part of the way to those wanted. Each entry has a rate of its own, which falls when the
// entry turns round and rises while it does not, so oscillations die away and the rest is not slowed.
func (c *compiler) damped(l *loop, messages, wanted *step) *step {
	// The fastest rate is below 1, so that a message falls only geometrically, and those that fight stay in range.
	const first, slowest, fastest, rise, fall = 0.7, 0.02, 0.95, 1.15, 0.6
	n, move := messages.entries, c.apply(ir.Sub, wanted, messages)
	rate, before := l.carry(c.filled(first, n)), l.result(move)
	turned := c.apply(ir.Less, c.apply(ir.Mul, move, before.current), c.filled(0, n))
	rate.next = c.apply(ir.Mul, rate.current, c.apply(ir.Add, c.filled(rise, n), c.scaled(turned, fall-rise)))
	rate.next = c.apply(ir.Max, c.apply(ir.Min, rate.next, c.filled(fastest, n)), c.filled(slowest, n))
	return c.apply(ir.Mul, c.mixed(rate.next, wanted, messages), c.apply(ir.Support, wanted, nil))
}
