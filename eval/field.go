package eval

// This file has the updates of the mean field. Each makes one belief the best that it can be, given the others: the exp
// of the expected log of the factors. So the free energy never rises.

import (
	"math"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A field is a model whose variables are in blocks, each with one belief.
type field struct {
	*compiler
	model  *clustered
	blocks []*block
	// couplings are the factors that have several blocks, or several rows of one.
	couplings []*coupling
	// beliefs has the present marginals of each family.
	beliefs []*step
	// constant is the log of the factors that have no variables.
	constant *step
	cuts     int
}

// A block is one family, or several single variables that zeros tie together.
type block struct {
	families []int
	sides    []*side
	// For one family, logs and zeros sum those of the factors on one variable. Either may be nil.
	logs, zeros *step
	// Rows of one family that are this far apart share no factor, and so are updated together.
	period int
	// For several, tied has the factors inside the block, and then a table for each side.
	tied *relaxed
	// own is the entropy of the belief, plus the expected log of the factors inside the block.
	own *step
}

// A coupling is the log of a factor, with 0 for its zeros.
type coupling struct {
	*cluster
	logs  operand
	sides []*side
}

// A side is the variables of a coupling that one belief is about.
type side struct {
	*coupling
	vars []Var
	// belief is their joint marginal in each row. It is nil if it must be gathered again.
	belief *step
}

func (c *compiler) newField(m *clustered, pattern []zeros) *field {
	f := &field{compiler: c, model: m, beliefs: make([]*step, len(m.families)), constant: c.integer(0)}
	tied, next := newClasses(len(m.families)), 0
	for _, k := range m.clusters {
		for _, x := range k.tables {
			for _, v := range k.scope(x) {
				if pattern[next] == tying {
					diagram.Unite(tied, Var(k.views[x.vars[0]][0].family), Var(k.views[v][0].family))
				}
			}
			next++
		}
	}
	blockOf := make([]*block, len(m.families))
	for i := range m.families {
		head := tied.find(Var(i))
		if blockOf[head] == nil {
			blockOf[head] = &block{period: 1}
			f.blocks = append(f.blocks, blockOf[head])
		}
		blockOf[i] = blockOf[head]
		blockOf[i].families = append(blockOf[i].families, i)
	}
	inside := map[*block][]operand{}
	for _, k := range m.clusters {
		for _, x := range k.tables {
			f.addFactor(k, x, pattern[0], blockOf, inside)
			pattern = pattern[1:]
		}
	}
	for _, b := range f.blocks {
		if len(b.families) > 1 {
			f.planBlock(b, inside[b])
		}
	}
	return f
}

// addFactor gives a factor to its block, or makes it a coupling and gives each block the values that it rules out.
func (f *field) addFactor(k *cluster, x operand, pattern zeros, blockOf []*block, inside map[*block][]operand) {
	scope := k.scope(x)
	blockAt := func(v Var) *block { return blockOf[k.views[v][0].family] }
	switch {
	case len(scope) == 0:
		f.constant = f.plus(f.constant, f.total(f.laidOut(k.sizes, operand{f.apply(ir.Log, x.step, nil), x.vars, one}, k.along())))
		return
	case len(blockAt(scope[0]).families) > 1 && !slices.ContainsFunc(scope, func(v Var) bool { return blockAt(v) != blockAt(scope[0]) }):
		inside[blockAt(scope[0])] = append(inside[blockAt(scope[0])], x)
		return
	}
	p := &coupling{cluster: k, logs: operand{f.apply(ir.FiniteLog, x.step, nil), x.vars, one}}
	for _, v := range scope {
		var possible operand
		if pattern == masking {
			possible = f.onRows(k, x, operand{scale: one}, v)
			possible.step = f.apply(ir.Support, possible.step, nil)
		}
		if b := blockAt(v); len(b.families) > 1 {
			if pattern == masking {
				inside[b] = append(inside[b], possible)
			}
			if i := slices.IndexFunc(p.sides, func(s *side) bool { return blockAt(s.vars[0]) == b }); i >= 0 {
				p.sides[i].vars = append(p.sides[i].vars, v)
				continue
			}
		}
		s := &side{coupling: p, vars: []Var{v}}
		p.sides = append(p.sides, s)
		for i, piece := range k.views[v] {
			b := blockOf[piece.family]
			if !piece.repeated {
				b.period = max(b.period, f.model.families[piece.family].rows-piece.first-piece.rows+1)
			}
			if slices.ContainsFunc(k.views[v][:i], piece.sameFamily) {
				continue
			}
			if pattern == masking && len(b.families) == 1 {
				b.zeros = f.addInto(b.zeros, f.model, piece.family, k.views[v], f.apply(ir.Not, possible.step, nil))
			}
			if len(scope) == 1 {
				b.logs = f.addInto(b.logs, f.model, piece.family, k.views[v], f.laidOut(k.sizes, p.logs, k.along(v)))
			} else {
				b.sides = append(b.sides, s)
			}
		}
	}
	if len(scope) > 1 {
		f.couplings, f.cuts = append(f.couplings, p), f.cuts+(len(p.sides)-1)*k.rows()
	}
}

// onRows returns the product of two tables of a cluster on some variables in each row, summed over the others.
func (f *field) onRows(k *cluster, a, b operand, vars ...Var) operand {
	out := k.along(vars...)
	return f.multiply(k.sizes, a, b, out, f.union(a, b, out), tensor.Sum)
}

// planBlock plans the contraction of a block of several variables. The model is then one row, with a variable for each family.
func (f *field) planBlock(b *block, inside []operand) {
	top, local := f.model.clusters[0], map[Var]Var{}
	k := &cluster{tables: inside}
	for _, s := range b.sides {
		k.tables = append(k.tables, operand{vars: s.vars, scale: one})
	}
	for i, x := range k.tables {
		k.tables[i].vars = nil
		for _, v := range x.vars {
			if _, known := local[v]; !known {
				local[v], k.sizes, k.views = Var(len(k.sizes)), append(k.sizes, top.sizes[v]), append(k.views, top.views[v])
			}
			k.tables[i].vars = append(k.tables[i].vars, local[v])
		}
	}
	k.sizes = append(k.sizes, 1)
	t := f.plan(&network{sizes: k.sizes, product: productOf()}, k.tables, passesInARound*plannedRounds)
	b.tied = &relaxed{cluster: k, plan: t.Plan, holder: k.holders()}
}

// expected returns the expected log of a coupling under the beliefs of its sides but one, which may be nil. The last
// sides go first, so that the updates of the first ones share most of the work.
func (f *field) expected(p *coupling, but *side) *step {
	x := p.logs
	for _, s := range slices.Backward(p.sides) {
		if s == but {
			continue
		}
		if s.belief == nil {
			s.belief = f.gather(f.model, p.views[s.vars[0]], func(family int) *step { return f.beliefs[family] })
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

func (c *compiler) known(entries []float64) *step {
	return c.step(constant{ir.Const(tensor.New(nil, entries))}, float64(len(entries)), 0)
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
// free energy, whether the beliefs settled, and the marginals.
func (f *field) descend(start *step) (bound, settled, marginals *step) {
	const tolerance = 1e-10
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
	l := f.newLoop(mostRounds)
	state, offset := l.carry(f.firstBeliefs(shapes, start)), 0.0
	for i, place := range places {
		*place, offset = f.slice(state.current, offset, shapes[i].entries()), offset+shapes[i].entries()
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
	state.next, bound = f.joined(append(after, f.literal(one))), f.constant
	for _, b := range f.blocks {
		bound = f.plus(bound, b.own)
	}
	for _, p := range f.couplings {
		bound = f.plus(bound, f.expected(p, nil))
	}
	last, found := l.result(bound), l.result(f.marginalsFrom(f.model, func(family int) *step { return f.beliefs[family] }))
	still := f.apply(ir.Less, f.distance(state.next, state.current), f.literal(tensor.NumberOf(tolerance)))
	stop := f.iterate(l, still, f.options.Work)
	return last.last, stop.last, found.last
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
