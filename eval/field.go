package eval

// This file sorts the variables of a model into blocks, and its factors into those inside a block and those between.

import (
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
	t := f.plan(&network{sizes: k.sizes, product: productOf()}, k.tables, passesInARound*plannedRounds(propagationWork))
	b.tied = &relaxed{cluster: k, plan: t.Plan, holder: k.holders()}
}
