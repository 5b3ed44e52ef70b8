package eval

// This file approximates the marginals of a state of any width. It cuts wires until a plan is cheap, and passes messages
// across the cuts until they settle (Choi and Darwiche, 2006). With every wire cut, this is loopy belief propagation.

import (
	"context"
	"errors"
	"math"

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

// takeBudget returns the limit on work, which is from now on to decide the cuts and the rounds, and no longer to refuse.
func (c *compiler) takeBudget() (work float64) {
	work, c.options.Work = c.options.Work, 2*propagationWork
	return work
}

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
		work := c.takeBudget()
		m := c.clustered(d, d.Weight > longLoop, false)
		return &form{conditions: m.conditions}, c.propagate(m, work)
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
//
// Copies of a variable that meet in one plan can egg each other on. So if the messages are far from settling, a small
// model is tried again with every wire cut, and that answer is taken if its messages come far closer.
func (c *compiler) propagate(m *clustered, work float64) []*step {
	const smallModel, farOff, farCloser, secondShare = 4000, 0.02, 5, 0.2
	ends := 0
	for _, k := range m.clusters {
		for _, x := range k.tables {
			ends += k.rows() * len(k.scope(x))
		}
	}
	below := func(s *step, x float64) *step { return c.apply(ir.Less, s, c.literal(tensor.NumberOf(x))) }
	found := c.passRounds(m, work/plannedRounds/passesInARound, work, c.integer(0))
	if ends <= smallModel {
		near := below(found.disagreement, farOff)
		second := c.passRounds(m, 0, secondShare*work, near)
		found = c.either(c.apply(ir.Less, near, c.apply(ir.Less, c.scaled(second.disagreement, farCloser), found.disagreement)), second, found)
	}
	weight := c.unscaled(operand{step: c.apply(ir.Exp, found.logTotal, nil), scale: m.scale}).step
	return []*step{weight, found.cuts, below(found.disagreement, settledWithin), found.marginals}
}

// Messages have settled when the copies of each variable have the same marginal, to within this.
const settledWithin = 1e-6

// An estimate is what one round gives.
type estimate struct{ logTotal, cuts, disagreement, marginals *step }

// either returns a where a scalar is 1, and b where it is 0.
func (c *compiler) either(which *step, a, b estimate) estimate {
	return estimate{
		c.choice(which, a.logTotal, b.logTotal), c.choice(which, a.cuts, b.cuts),
		c.choice(which, a.disagreement, b.disagreement), c.choice(which, a.marginals, b.marginals),
	}
}

// passRounds cuts m until a pass takes some work, and passes messages for some work in all, or for one round if the
// scalar needless is 1. It returns the estimate of the round in which the copies agreed best.
func (c *compiler) passRounds(m *clustered, workOfAPass, work float64, needless *step) estimate {
	all, cuts := c.relaxAll(m, workOfAPass)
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
	marginals := c.marginalsFrom(m, func(family int) *step { return beliefs[family]() })
	disagreement := c.distance(withSpare(believed), withSpare(agreed))
	least := l.carry(c.literal(tensor.NumberOf(math.Inf(1))))
	least.next = c.apply(ir.Min, least.current, disagreement)
	better := c.apply(ir.Less, disagreement, least.current)
	total, kept := l.keepIf(better, logTotal), l.keepIf(better, marginals)
	// Going on a little past settling costs few rounds, and gives another digit or two.
	settled := c.apply(ir.Less, disagreement, c.literal(tensor.NumberOf(settledWithin/30)))
	c.iterate(l, c.apply(ir.Max, settled, needless), work)
	return estimate{total.last, c.integer(cuts), least.last, kept.last}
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
