package eval

// This file finds the marginals of a state with real outputs, by a pass back over the cliques of its elimination.
//
// Each clique is sent the integral of all that lies outside it. To go back by conditionals would be quicker, but where
// there is no noise they run the model backwards, and rounding errors then grow at every step.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// beliefs finds the moments of some variables of a network.
type beliefs struct {
	*compiler
	// h has the dimensions that the variables had before they were eliminated.
	h      *hybrid
	wanted []bool
	// moments has the mean and covariance of a variable for each value of a batch, or the rows of those for a bundle.
	moments map[Var]records
	// outside has, for the table of each message, the factor that comes back against it, once that is known.
	outside map[*step][]gaussian
}

func (c *compiler) newBeliefs(h *hybrid, wanted []Var) *beliefs {
	b := &beliefs{c, h.clone(), make([]bool, len(h.sizes)), map[Var]records{}, map[*step][]gaussian{}}
	for _, v := range wanted {
		b.wanted[v] = true
	}
	return b
}

// realMarginals returns the sum of a state, and then the marginal of each output. That of a real one is its mean and covariance.
// It also reports which outputs have a mixture, of which those tell only part.
func (c *compiler) realMarginals(d *diagram.Diagram) (_ *form, _ []*step, mixtures []bool) {
	inner, ifZero := d, ir.Fault(nil)
	for ; inner.Op == diagram.OpNamed || inner.Op == diagram.OpNorm; inner = inner.Parts[0] {
		if at := inner.Site; inner.Op == diagram.OpNorm {
			ifZero = func([]*tensor.Table) error { return errImpossible(at) }
		}
	}
	h, wires := c.rolledState(inner)
	h.pruneReals(h.needed())
	b := c.newBeliefs(h, h.ports)
	cliques := c.eliminateAll(h, nil, true)
	c.weigh(h)
	b.h.catchUp(h)
	b.back(cliques)

	f := c.form(c.finitePart(h, nil, h.ports))
	finite, total := c.normalisedMarginals(f.open(), nil)
	marginals, mixed := stepsAt(finite, f.ports), make([]bool, len(h.ports))
	for i, v := range h.ports {
		if m := b.moments[v]; m.table != nil && m.batch == nil {
			marginals[i] = m.table
		} else if m.table != nil {
			marginals[i] = c.mixMoments(h.sizes, nil, c.weightsOn(h, m.batch), m, wires[i].Dimension()).table
			mixed[i] = entriesAt(h.sizes, m.batch) > 1
		}
	}
	for i := range d.Out {
		ports := 1
		if len(wires) != len(d.Out) { // the bundles were spread
			ports = d.Out[i : i+1].Width()
		}
		mixtures, mixed = append(mixtures, slices.Contains(mixed[:ports], true)), mixed[ports:]
	}
	if ifZero != nil {
		total = c.joined([]*step{c.literal(one)}, c.check(total, ir.NonZero, ifZero))
	}
	return f, append([]*step{total}, c.regrouped(marginals, wires, d.Out)...), mixtures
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

// back goes from the last of some cliques to the first.
func (b *beliefs) back(cliques []clique) {
	for _, k := range cliques {
		if _, known := b.outside[k.message.table]; !known && k.message.slots != nil {
			b.outside[k.message.table] = nil
		}
	}
	for _, k := range slices.Backward(cliques) {
		outside := b.outside[k.message.table]
		if k.pass != nil {
			outside = b.backAlong(k.pass, outside)
		}
		var messages []gaussian
		all := slices.Concat(k.factors, outside)
		others := slices.DeleteFunc(slices.Clone(all), func(g gaussian) bool {
			_, isMessage := b.outside[g.table]
			if isMessage {
				messages = append(messages, g)
			}
			return isMessage
		})
		b.answer(messages, others)
		b.note(all, k.gone)
	}
}

// answer sends back against each of some messages the product of the others and of some more factors.
func (b *beliefs) answer(messages, others []gaussian) {
	if len(messages) == 0 {
		return
	}
	vars := realsOf(messages)
	if others = b.onto(others, vars); len(messages) > 1 {
		half := len(messages) / 2
		b.answer(messages[:half], slices.Concat(others, messages[half:]))
		b.answer(messages[half:], slices.Concat(others, messages[:half]))
		return
	}
	if b.outside[messages[0].table] = others; len(vars) == 1 { // this is the cheapest place to find its moments
		b.note(slices.Concat(messages, others), vars)
	}
}

// onto returns a product integrated over all but some variables. Two factors on just those are left as they are.
func (b *beliefs) onto(factors []gaussian, vars []Var) []gaussian {
	all := realsOf(factors)
	if len(b.except(all, vars)) == 0 && len(factors) <= 2 {
		return factors
	}
	return []gaussian{b.wholeProduct(b.h, factors, b.except(vars, b.except(vars, all)))}
}

// note sets the moments of those of some variables that are wanted and have none yet, given a joint belief about them.
func (b *beliefs) note(joint []gaussian, vars []Var) {
	vars = slices.DeleteFunc(slices.Clone(vars), func(v Var) bool { return int(v) >= len(b.wanted) || !b.wanted[v] || b.moments[v].table != nil })
	switch half := len(vars) / 2; {
	case len(vars) == 1:
		if len(realsOf(joint)) > 1 {
			joint = b.onto(joint, vars)
		}
		b.moments[vars[0]], _ = b.momentsOf(b.h, joint, vars)
	case len(vars) > 1:
		joint = b.onto(joint, vars)
		b.note(joint, vars[:half])
		b.note(joint, vars[half:])
	}
}

// onAll returns a product as one full factor on some variables, which may repeat.
func (b *beliefs) onAll(factors []gaussian, vars []Var) gaussian {
	h := b.h.clone()
	h.gaussians = slices.Clone(factors)
	vars = b.untied(h, vars)
	return b.wholeProduct(h, h.gaussians, vars)
}

// backAlong takes what lies outside the end of a pass to its start, and sets the moments of its bundles.
func (b *beliefs) backAlong(p *realPass, outside []gaussian) []gaussian {
	c, h, r := b.compiler, b.h, p.round
	for i, v := range p.from {
		h.dimensions[v] = r.dimensions[p.before[len(p.lasting)+i]]
	}
	first := b.onAll(outside, slices.Concat(p.lasting, p.to))
	batch, innerBatch := slices.Concat(p.batch, c.except(first.batch, p.batch)), slices.Clone(p.inner)
	for _, v := range batch[len(p.batch):] {
		innerBatch = append(innerBatch, r.add(h.sizes[v], 0))
	}
	l, number := c.overSteps(p.steps, !p.backward)
	before, after := c.row(p.stack, number, p.last.entries), l.carry(p.last)
	against := l.carry(c.spreadOver(h.sizes, batch, first.records))
	after.next = before

	cliques := c.oneStep(p, before, true)
	given := r.ports[2*p.steps.Carried+p.shared : len(p.body.ports)]
	inner, last := c.newBeliefs(r, given), &cliques[len(cliques)-1]
	last.message = r.fullFactor(after.current, p.inner, p.after)
	inner.outside[after.current], inner.outside[before] = []gaussian{r.fullFactor(against.current, innerBatch, p.after)}, nil
	inner.note(append([]gaussian{last.message}, inner.outside[after.current]...), p.after)
	inner.back(cliques)
	next := inner.outside[before]
	if len(next) != 1 || next[0].rows != first.rows || !slices.Equal(next[0].slots, r.slotsOf(p.before)) {
		next = []gaussian{inner.onAll(next, p.before)}
	}
	against.next = c.spreadOver(r.sizes, innerBatch, next[0].records)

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
	return []gaussian{h.fullFactor(against.last, batch, slices.Concat(p.lasting, p.from))}
}
