package eval

// This file finds the marginals of a state with real outputs, by a pass back over the cliques of its elimination.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// beliefs finds the moments of variables from the conditionals of cliques.
type beliefs struct {
	*compiler
	// h has the dimensions that the variables had before they were eliminated.
	h *hybrid
	// moments has, by variable, the mean and covariance for each value of a batch, or the rows of those for a bundle.
	moments []records
	wanted  []bool
}

// realMarginals returns the sum of a state, and then the marginal of each output. That of a real one is its mean and covariance.
func (c *compiler) realMarginals(d *diagram.Diagram) (*form, []*step) {
	inner, ifZero := d, ir.Fault(nil)
	for ; inner.Op == diagram.OpNamed || inner.Op == diagram.OpNorm; inner = inner.Parts[0] {
		if at := inner.Site; inner.Op == diagram.OpNorm {
			ifZero = func([]*tensor.Table) error { return errImpossible(at) }
		}
	}
	h, wires := c.rolledState(inner)
	isPort := h.isPort()
	h.pruneReals(h.needed())
	b := &beliefs{c, h.clone(), nil, isPort}
	cliques := c.eliminateAll(h, nil, true)
	c.weigh(h)
	b.h.catchUp(h)
	b.back(cliques, nil)

	f := c.form(c.finitePart(h, nil, h.ports))
	finite, total := c.normalisedMarginals(f.open(), nil)
	marginals := stepsAt(finite, f.ports)
	for i, v := range h.ports {
		if m := b.moments[v]; m.table != nil && m.batch == nil {
			marginals[i] = m.table
		} else if m.table != nil {
			marginals[i] = c.mixMoments(h.sizes, nil, c.weightsOn(h, m.batch), m, wires[i].Dimension()).table
		}
	}
	if ifZero != nil {
		total = c.joined([]*step{c.literal(one)}, c.check(total, ir.NonZero, ifZero))
	}
	return f, append([]*step{total}, c.regrouped(marginals, wires, d.Out)...)
}

// rolledState returns the network of a state, and its wires. Its bundles are spread unless each is that of a scan on
// real wires that depends on no finite variable.
func (c *compiler) rolledState(d *diagram.Diagram) (*hybrid, diagram.Type) {
	if !d.Out.Bundled() {
		return c.whole(d, nil), d.Out
	}
	h, err := c.tryWhole(d, nil)
	sharesFinite := func(s realScan) bool { return entriesAt(h.sizes, s.vars) > 1 }
	if err == nil && len(h.batch()) == 0 && h.hasBundlesOf(d) && !slices.ContainsFunc(h.scans, sharesFinite) {
		return h, d.Out
	}
	d = c.unrolled(d)
	return c.whole(d, nil), d.Out
}

// back goes from the last of some cliques to the first. Root is the belief about the separator of a clique whose factor
// no other has taken. It returns the belief about the variables of the last clique, as a product.
func (b *beliefs) back(cliques []clique, root []gaussian) (last []gaussian) {
	if b.moments == nil {
		b.moments = make([]records, len(b.h.sizes))
	}
	// The clique that took a factor has all its variables.
	takenBy := map[*step][]gaussian{}
	for i, k := range slices.Backward(cliques) {
		var joint []gaussian
		if parent, found := takenBy[k.left]; len(k.separator) > 0 {
			if !found {
				parent = root
			}
			joint = []gaussian{b.onto(parent, k.separator)}
		}
		if k.pass != nil {
			joint = b.backAlong(k.pass, joint)
		} else if k.conditional.table != nil {
			joint = append([]gaussian{k.conditional}, joint...)
		}
		for _, table := range k.took {
			takenBy[table] = joint
		}
		if i == len(cliques)-1 {
			last = joint
		}
		b.note(joint)
	}
	return last
}

// onto returns a product integrated over all but some variables.
func (b *beliefs) onto(joint []gaussian, vars []Var) gaussian {
	if len(joint) == 1 && len(joint[0].slots) == len(vars) && slices.Equal(freeIn(joint[0].slots), vars) {
		return joint[0]
	}
	marginal, _ := b.combine(b.h, joint, b.except(realsOf(joint), vars), vars, false)
	return marginal
}

func realsOf(factors []gaussian) []Var {
	var slots []slot
	for _, g := range factors {
		slots = append(slots, g.slots...)
	}
	return freeIn(slots)
}

// note sets the moments of the wanted variables of a belief that have none yet.
func (b *beliefs) note(joint []gaussian) {
	for _, v := range realsOf(joint) {
		if int(v) < len(b.wanted) && b.wanted[v] && b.moments[v].table == nil {
			b.moments[v], _ = b.momentsOf(b.h, []gaussian{b.onto(joint, []Var{v})}, []Var{v})
		}
	}
}

// backAlong takes the belief about the end of a pass to its start, and sets the moments of its bundles.
func (b *beliefs) backAlong(p *realPass, end []gaussian) []gaussian {
	c, h, r := b.compiler, b.h, p.round
	if len(p.after) == 0 && len(p.bundles) == 0 {
		return nil
	}
	for i, v := range p.from {
		h.dimensions[v] = r.dimensions[p.before[len(p.lasting)+i]]
	}
	l := c.newLoop(p.steps.Steps)
	number := l.round
	if !p.backward {
		number = c.linear(l.round, -1, p.steps.Steps-1)
	}
	cliques := cloneCliques(p.cliques)
	eachTable(cliques, func(table **step) { *table = c.row(*table, number, (*table).entries/float64(p.steps.Steps)) })

	first := c.wholeProduct(h, end, nil)
	if len(p.after) > 0 {
		first = b.atEnd(p, end[0])
	}
	inner := &beliefs{c, r.clone(), nil, make([]bool, len(r.sizes))}
	given := r.ports[2*p.steps.Carried+p.shared:][:len(p.body.ports)-2*p.steps.Carried-p.shared]
	for _, v := range given {
		inner.wanted[v] = true
	}
	belief, batch := l.carry(first.table), make([]Var, len(first.batch))
	for i, v := range first.batch {
		if batch[i] = Var(slices.Index(p.outer, v)); batch[i] < 0 {
			batch[i] = inner.h.add(h.sizes[v], 0)
		}
	}
	now := gaussian{records{belief.current, batch, first.length}, first.rows, r.slotsOf(p.after), nil}
	inner.moments = make([]records, len(inner.h.sizes))
	inner.note([]gaussian{now})
	belief.next = inner.before(p, inner.back(cliques, []gaussian{now}), batch)

	var stacks []*cell
	for _, n := range p.bundles {
		var parts []*step
		for _, v := range given[:n] {
			parts = append(parts, inner.moments[v].table)
		}
		stacks, given = append(stacks, l.stack(c.joined(parts), number)), given[n:]
	}
	l.close()
	for i, v := range p.vars[len(p.vars)-len(stacks):] {
		b.moments[v] = records{table: stacks[i].last}
	}
	first.table, first.slots = belief.last, h.slotsOf(slices.Concat(p.lasting, p.from))
	return []gaussian{first}
}

// atEnd returns a belief on the variables of the message at the end of a pass, of which some may be one.
func (b *beliefs) atEnd(p *realPass, belief gaussian) gaussian {
	h := b.h.clone()
	h.gaussians = []gaussian{belief}
	vars := b.untied(h, slices.Concat(p.lasting, p.to))
	return b.wholeProduct(h, h.gaussians, vars)
}

// before returns the table of the belief about the variables before a step, given that about its last clique.
func (b *beliefs) before(p *realPass, joint []gaussian, batch []Var) *step {
	h := b.h.clone()
	gone := b.except(realsOf(joint), p.before)
	h.gaussians = slices.Clone(joint)
	vars := b.untied(h, p.before)
	e, args := elimination(h, h.gaussians, gone, vars)
	e.Rows = e.Kept
	belief, _ := b.eliminated(h, e, args, gone, vars)
	if slices.Equal(belief.batch, batch) || len(batch) == 0 {
		return belief.table
	}
	return b.productOn(h.sizes, batch, belief.records, records{}, run(belief.length)).table
}

func cloneCliques(cliques []clique) []clique {
	cliques = slices.Clone(cliques)
	for i, k := range cliques {
		if k.pass != nil {
			pass := *k.pass
			pass.cliques, cliques[i].pass = cloneCliques(pass.cliques), &pass
		}
	}
	return cliques
}
