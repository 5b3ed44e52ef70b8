package eval

// This file has the updates of the mean field. Each makes one belief the best that it can be, given the others: the exp
// of the expected log of the factors. So the free energy never rises.

import (
	"math"
	"math/rand/v2"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// expected returns the expected log of a coupling under the beliefs of its sides but one, which may be nil. The last
// sides go first, so that the updates of the first ones share most of the work.
func (f *field) expected(p *coupling, but *side) *step {
	x := p.logs
	for _, s := range slices.Backward(p.sides) {
		if s == but {
			continue
		}
		if s.belief == nil {
			s.belief = f.gather(f.model, p.views[s.vars[0]], f.beliefs)
		}
		x = f.onRows(p.cluster, x, operand{s.belief, p.along(s.vars...), one}, f.except(p.scope(x), s.vars)...)
	}
	if but == nil {
		return f.total(x.step)
	}
	return f.laidOut(p.sizes, x, p.along(but.vars...))
}

// updateFamily improves the beliefs about every row of a family that leaves some remainder by the period.
func (f *field) updateFamily(b *block, remainder int) {
	i := b.families[0]
	family, logs := f.model.families[i], b.logs
	for _, s := range b.sides {
		logs = f.addInto(logs, f.model, i, s.views[s.vars[0]], f.expected(s.coupling, s))
	}
	var possible *step
	if b.zeros != nil {
		possible = f.apply(ir.Not, b.zeros, nil)
	}
	belief := f.softmax(logs, possible, family.size)
	if b.period > 1 {
		belief = f.mixed(f.stripes(family, b.period, remainder), belief, f.beliefs[i])
	}
	f.beliefs[i] = belief
	for _, s := range b.sides {
		s.belief = nil
	}
	scores := f.apply(ir.Neg, f.apply(ir.FiniteLog, belief, nil), nil)
	if b.own = f.total(f.apply(ir.Mul, belief, f.plus(b.logs, scores))); possible != nil { // −∞ if a variable has no value left
		b.own = f.plus(b.own, f.total(f.apply(ir.Log, f.apply(ir.Support, f.inRows(possible, family.size, tensor.Sum), nil), nil)))
	}
}

// stripes returns the table of a family that is 1 in the rows that leave some remainder by a period, and else 0.
func (f *field) stripes(family family, period, remainder int) *step {
	entries := make([]float64, family.rows*family.size)
	for i := range entries {
		if i/family.size%period == remainder {
			entries[i] = 1
		}
	}
	return f.known(entries)
}

// updateTied improves the belief about a block of several variables, by one pass each way over its plan.
func (f *field) updateTied(b *block) {
	r := b.tied
	first, logs := len(r.tables)-len(b.sides), make([]*step, len(b.sides))
	for i, s := range b.sides {
		logs[i] = f.expected(s.coupling, s)
		r.tables[first+i].step = f.apply(ir.Exp, logs[i], nil)
	}
	pass := f.newSweep(r, nil, tensor.Sum)
	b.own = f.apply(ir.Log, f.weights(pass), nil)
	f.back(pass)
	for i, s := range b.sides {
		s.belief = f.beliefIn(pass, first+i, r.tables[first+i].vars...)
		b.own = f.apply(ir.Sub, b.own, f.total(f.apply(ir.Mul, s.belief, logs[i])))
	}
	for v, view := range r.views {
		f.beliefs[view[0].family] = f.beliefIn(pass, r.holder[v], Var(v))
	}
}

// descend updates every block in turn until no belief changes, from a start that has some number. It returns minus the
// free energy, whether the beliefs settled, the marginals, and the most work that this takes.
func (f *field) descend(start *step) (bound, settled, marginals *step, work float64) {
	// The beliefs that a round hands on are those about the families, and about the sides of tied blocks.
	var places []**step
	var shapes []family
	for i, family := range f.model.families {
		places, shapes = append(places, &f.beliefs[i]), append(shapes, family)
	}
	periods := 1
	for _, b := range f.blocks {
		for _, s := range b.sides {
			if b.tied != nil {
				places, shapes = append(places, &s.belief), append(shapes, family{1, int(entriesAt(s.sizes, s.vars))})
			}
		}
		periods = max(periods, b.period)
	}
	round := func(state *step) (next *step) {
		offset := 0.0
		for _, p := range f.couplings {
			for _, s := range p.sides {
				s.belief = nil
			}
		}
		for i, place := range places {
			*place, offset = f.slice(state, offset, shapes[i].entries()), offset+shapes[i].entries()
		}
		for remainder := range periods {
			for _, b := range f.blocks {
				if b.tied != nil {
					f.updateTied(b)
				} else if remainder < b.period {
					f.updateFamily(b, remainder)
				}
			}
		}
		var after []*step
		for _, place := range places {
			after = append(after, *place)
		}
		return f.joined(append(after, f.literal(one)))
	}
	l := f.newLoop(mostRounds)
	state := l.carry(f.firstBeliefs(shapes, start))
	state.next = round(state.current)
	// Among many beliefs, some always settle slowly.
	const manyBeliefs, fine = 10_000, 1e-10
	tolerance := fine
	if state.entries > manyBeliefs {
		tolerance = closeEnough
	}
	change := l.result(f.distance(state.next, state.current))
	// The rest of the work is for the first beliefs and the energy.
	const share = 0.5
	each := f.workOfARound(l)
	f.iterate(l, f.apply(ir.Less, change.next, f.float(tolerance)), share*f.options.Work/each)
	settled = f.apply(ir.Less, change.last, f.float(settledWithin))

	// The energy costs as much as a round, so it is worked out only for one more.
	round(state.last)
	bound = f.constant
	for _, b := range f.blocks {
		bound = f.plus(bound, b.own)
	}
	for _, p := range f.couplings {
		bound = f.plus(bound, f.expected(p, nil))
	}
	return bound, settled, f.marginalsFrom(f.model, f.beliefs), float64(l.count) * each
}

// firstBeliefs returns beliefs of some shapes, and a spare entry. At start 0 they are nearly flat: flat ones could stay
// balanced between two better answers for ever. At later starts they are scattered.
func (f *field) firstBeliefs(shapes []family, start *step) *step {
	const slight, strong = 1e-3, 3
	strength := f.choice(f.apply(ir.Support, start, nil), f.integer(strong), f.literal(tensor.NumberOf(slight)))
	random, parts := rand.New(rand.NewPCG(1, 2)), make([]*step, len(shapes))
	var angles []float64
	for _, shape := range shapes {
		for range shape.rows * shape.size {
			angles = append(angles, 2*math.Pi*random.Float64())
		}
	}
	n, offset := float64(len(angles)+1), 0.0
	scores := f.apply(ir.Sin, f.apply(ir.Mul, f.known(append(angles, 0)), f.broadcast(f.linear(start, 1, 1), n)), nil)
	scores = f.apply(ir.Mul, scores, f.broadcast(strength, n))
	for i, shape := range shapes {
		parts[i], offset = f.softmax(f.slice(scores, offset, shape.entries()), nil, shape.size), offset+shape.entries()
	}
	return f.joined(append(parts, f.literal(one)))
}
