package eval

// This file approximates the marginals of a state of any width. It cuts wires until a plan is cheap, and passes messages
// across the cuts until they settle (Choi and Darwiche, 2006). With every wire cut, this is loopy belief propagation.

import (
	"context"
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// An Approximation has estimates of what Emitter.Marginals gives.
type Approximation struct {
	Each  []*ir.Value
	Total *ir.Value
	// Cuts counts the wires that were cut, and Settled is 1 if the messages stopped changing.
	Cuts, Settled *ir.Value
}

const (
	// propagationWork is the most operations that propagation takes.
	propagationWork = 1e10
	// Wires are cut until the work pays for plannedRounds, each of passesInARound over the plan.
	plannedRounds, passesInARound = 100, 3
	mostRounds                    = 2000
)

// Budgeted returns an evaluator that refuses more work than propagation takes.
func (e *Evaluator) Budgeted() *Evaluator {
	options := e.options
	options.Work, options.NoReuse = min(options.Work, propagationWork), true
	return New(e.slots, options)
}

func (em *Emitter) budgeted() *Emitter { return em.evaluator.Budgeted().Into(em.b, em.valueOf) }

// Propagate emits the marginals of a state that is not negative: exactly if that is cheap enough, and else by messages.
// The total is 0 only if the state is.
func (em *Emitter) Propagate(ctx context.Context, d *diagram.Diagram) (Approximation, error) {
	em = em.budgeted()
	each, total, err := em.Marginals(ctx, d)
	if !errors.Is(err, ErrTooWide) || d.Continuous {
		return Approximation{each, total, ir.Float(0), ir.Float(1)}, err
	}
	values, err := em.compile(ctx, ZeroIsError, func(c *compiler) (*form, []*step) {
		// A short loop is better written out, since then not all that it carries need be cut.
		const longLoop = 5000
		m := c.clustered(d, d.Weight > longLoop, false)
		return &form{conditions: m.conditions}, c.propagate(m)
	})
	if err != nil {
		return Approximation{}, err
	}
	return Approximation{em.splitMarginals(values[3], 0, d.Out), values[0], values[1], values[2]}, nil
}

// An end is a variable of a relaxed cluster that takes a message.
type end struct {
	view view
	size int
	// These are the messages of a round. Both have a row for each of the view's.
	in, out *step
}

func (e *end) entries() float64 { return float64(e.view.rows() * e.size) }

// relaxAll cuts each cluster of m, so that one pass forward takes some work in all.
func (c *compiler) relaxAll(m *clustered, work float64) (all []*relaxed, cuts int) {
	users, seen, tables := make([]int, len(m.families)), make([]int, len(m.families)), 0.0
	for _, k := range m.clusters {
		tables += float64(k.rows() * len(k.tables))
		for v, view := range k.views {
			for _, p := range view {
				if k.sizes[v] > 1 { // the view of a bundle is only for the result
					users[p.family]++
					seen[p.family] += p.rows
				}
			}
		}
	}
	for i, f := range m.families {
		cuts += seen[i] - f.rows
	}
	for _, k := range m.clusters {
		if len(k.tables) == 0 {
			continue
		}
		share := float64(k.rows()*len(k.tables)) / tables
		r, more := c.relax(k, share*work, share*c.budget/2, func(v view) bool { return users[v[0].family] > 1 })
		all, cuts = append(all, r), cuts+more
	}
	return all, cuts
}

// propagate returns the total of m, the number of cuts, whether the messages settled, and the marginals.
func (c *compiler) propagate(m *clustered) []*step {
	const tolerance = 1e-7
	all, cuts := c.relaxAll(m, c.options.Work/plannedRounds/passesInARound)
	var ends []*end
	var flat []*step
	for _, r := range all {
		for _, v := range r.ends {
			e := &end{view: r.views[v], size: r.sizes[v]}
			ends, flat = append(ends, e), append(flat, c.filled(1/float64(e.size), e.entries()))
		}
	}
	// The entry after the messages makes them a table even if there are none.
	withSpare := func(parts []*step) *step { return c.joined(append(parts, c.literal(one))) }
	l := c.newLoop(mostRounds)
	messages, offset := l.carry(withSpare(flat)), 0.0
	for _, e := range ends {
		e.in, offset = c.slice(messages.current, offset, e.entries()), offset+e.entries()
	}
	logTotal, beliefs := c.sweepAll(m, all, ends)
	pooled := c.pool(m, ends)

	var wanted, believed, agreed []*step
	for _, e := range ends {
		belief := c.apply(ir.Mul, e.in, e.out)
		logTotal = c.apply(ir.Sub, logTotal, c.total(c.apply(ir.FiniteLog, c.inRows(belief, e.size, tensor.Sum), nil)))
		wanted, believed = append(wanted, pooled.without(e)), append(believed, c.normalisedRows(belief, e.size))
		agreed = append(agreed, c.gather(m, e.view, pooled.belief))
	}
	for i, logs := range pooled.logs {
		if logs != nil {
			weights := c.apply(ir.Mul, c.apply(ir.Exp, logs, nil), c.apply(ir.Not, pooled.zeros[i], nil))
			logTotal = c.plus(logTotal, c.total(c.apply(ir.Log, c.inRows(weights, m.families[i].size, tensor.Sum), nil)))
			beliefs[i] = func() *step { return pooled.belief(i) }
		}
	}
	messages.next = c.damped(l, messages.current, withSpare(wanted))
	total, marginals := l.result(logTotal), l.result(c.marginalsFrom(m, func(family int) *step { return beliefs[family]() }))
	change := c.distance(withSpare(believed), withSpare(agreed))
	const setUp = 0.02 // the share of the work that is left for what comes before the loop
	settled := c.iterate(l, c.apply(ir.Less, change, c.literal(tensor.NumberOf(tolerance))), mostRounds, (1-setUp)*c.options.Work)
	weight := c.unscaled(operand{step: c.apply(ir.Exp, total.last, nil), scale: m.scale}).step
	return []*step{weight, c.integer(cuts), settled.last, marginals.last}
}

// sweepAll runs the plan of each cluster both ways, and sets the messages out of the ends. It returns the log of the
// product of their weights, and what gives the belief about each family that has no ends.
func (c *compiler) sweepAll(m *clustered, all []*relaxed, ends []*end) (logTotal *step, beliefs []func() *step) {
	logTotal, beliefs = c.integer(0), make([]func() *step, len(m.families))
	for _, r := range all {
		own, incoming := ends[:len(r.ends)], make([]*step, len(r.ends))
		for i, e := range own {
			incoming[i] = e.in
		}
		s := c.newSweep(r, incoming, tensor.Sum)
		logTotal, ends = c.plus(logTotal, c.total(c.apply(ir.Log, c.weights(s), nil))), ends[len(own):]
		for i, out := range c.back(s) {
			own[i].out = c.normalisedRows(out, own[i].size)
		}
		for v, view := range r.views {
			if r.holder[v] >= 0 {
				beliefs[view[0].family] = func() *step { return c.beliefIn(s, r.holder[v], Var(v)) }
			}
		}
	}
	return logTotal, beliefs
}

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
	const first, slowest, rise, fall = 0.7, 0.02, 1.15, 0.6
	n, move := messages.entries, c.apply(ir.Sub, wanted, messages)
	rate, before := l.carry(c.filled(first, n)), l.result(move)
	turned := c.apply(ir.Less, c.apply(ir.Mul, move, before.current), c.filled(0, n))
	rate.next = c.apply(ir.Mul, rate.current, c.apply(ir.Add, c.filled(rise, n), c.scaled(turned, fall-rise)))
	rate.next = c.apply(ir.Max, c.apply(ir.Min, rate.next, c.filled(fastest, n)), c.filled(slowest, n))
	return c.apply(ir.Mul, c.mixed(rate.next, wanted, messages), c.apply(ir.Support, wanted, nil))
}

// fastest is below 1, so that a message falls only geometrically, and messages that fight cannot leave the range.
const fastest = 0.95
