package eval

// This file finds what the steps of scans give: marginals or positions, stacked in one table for each bundle.
// Messages pass one way and are kept on a tape, and a second loop goes back over them.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A state is the form of a diagram whose marginals, samples or greatest entry are wanted.
type state struct {
	*form
	// wires has a wire for each port: those of the diagram, with or without its bundles spread.
	wires diagram.Type
	// ifZero is not nil if the diagram is the norm of the form. Normalising would take another pass along each scan.
	ifZero ir.Fault
}

// state returns the state of d, rolled if it can be reduced so.
func (c *compiler) state(d *diagram.Diagram, reduce tensor.Reduce) state {
	s, inner := state{wires: d.Out}, d
	if !d.Out.Bundled() && d.Unnamed().Op != diagram.OpSpread {
		s.form = c.form(d)
		return s
	}
	for ; inner.Op == diagram.OpNamed || inner.Op == diagram.OpSpread || inner.Op == diagram.OpNorm; inner = inner.Parts[0] {
		if at := inner.Site; inner.Op == diagram.OpNorm {
			s.ifZero = func([]*tensor.Table) error { return errImpossible(at) }
		}
	}
	// Inside a loop's body, a pass back could depend on the step while its tape did not.
	if !inner.Signed && c.bodies == 0 {
		s.form, s.wires = c.form(inner), inner.Out
		if s.hasBundlesOf(inner) && (reduce == tensor.Sum || c.maximisable(s.open())) {
			return s
		}
	}
	d = c.unrolled(d)
	return state{form: c.form(d), wires: d.Out}
}

// maximisable reports whether the greatest entry of n is that of its scans' steps and its other factors, with no
// sum between them. If so it makes n a product with no private variables, in which each such scan is a factor.
func (c *compiler) maximisable(n *network) bool {
	if !slices.ContainsFunc(n.factors, factor.bundled) {
		return true
	}
	c.openWhere(n, factor.isBundledNet)
	n.ports = slices.Clone(n.ports)
	for i, f := range n.factors {
		if f.function && f.axes == 1 {
			n.ports = append(n.ports, f.vars[0])
		}
		if !f.bundled() {
			continue
		}
		s := *f.scan
		atIn, atOut := s.visible(s.in, s.out), s.visible(s.out, s.in)
		for k := range s.in {
			if atIn[k] {
				n.ports = append(n.ports, f.vars[k])
			}
			if atOut[k] {
				n.ports = append(n.ports, f.vars[len(s.in)+len(s.shared)+k])
			} else if !atIn[k] {
				return false
			}
		}
		body := (&network{s.sizes, productOf(s.factors...), newClasses(len(s.sizes))}).clone()
		if !c.maximisable(body) {
			return false
		}
		s.sizes, s.factors = body.sizes, body.factors
		n.factors[i].node = c.scanNode(s)
	}
	n.factors, n.ports = c.group(n), distinctOf(n.ports, len(n.sizes))
	isPort := n.isPort()
	for v := range n.sizes {
		if !isPort[v] {
			n.sizes[v] = 1
		}
	}
	return !slices.ContainsFunc(n.factors, factor.isBundledNet)
}

// visible reports, for each carried variable at one end of a step, whether the bundles or the scan's own ends settle it.
func (s *scan) visible(end, otherEnd []Var) []bool {
	is, settled := make([]bool, len(end)), slices.Concat(s.given(), s.shared)
	for _, f := range s.factors {
		if f.kind == kindPoint {
			settled = append(settled, f.vars[0])
		}
	}
	for grew := true; grew; {
		grew = false
		for k, v := range end {
			if !is[k] && slices.Contains(settled, v) {
				is[k], grew, settled = true, true, append(settled, otherEnd[k])
			}
		}
	}
	return is
}

// distinctOf is distinct for a long list of variables below n.
func distinctOf(vars []Var, n int) []Var {
	seen := make([]bool, n)
	return slices.DeleteFunc(vars, func(v Var) bool {
		was := seen[v]
		seen[v] = true
		return was
	})
}

// stackBundles has a loop over the steps of p stack what they give, closes it, and sets the tables of the bundles.
func (c *compiler) stackBundles(p *pass, l *loop, number *step, given, tables []*step) *step {
	stacks := make([]*cell, len(p.bundles))
	for i, vars := range p.scan.bundles {
		stacks[i] = l.stack(c.joined(stepsAt(given, vars)), number)
	}
	run := l.close()
	for i, v := range p.bundles {
		tables[v] = stacks[i].last
	}
	return run
}

func stepsAt(steps []*step, vars []Var) []*step {
	list := make([]*step, len(vars))
	for i, v := range vars {
		list[i] = steps[v]
	}
	return list
}

// chooseBack chooses the variables that some passes reduced, from the last pass to the first. It is given the
// positions of the variables that they left, and sets the others.
func (c *compiler) chooseBack(passes []*pass, sizes []int, how chooser, at []*step, last *step) *step {
	how.ifZero = nil
	for _, p := range slices.Backward(passes) {
		if len(p.from) == 0 && len(p.bundles) == 0 {
			continue
		}
		r := p.round(sizes)
		l, number := c.overSteps(p.steps, !p.backward, last)
		local, carried := make([]*step, len(r.sizes)), make([]*cell, len(r.to))
		for i, v := range p.to {
			carried[i] = l.carry(at[v])
			local[r.to[i]] = carried[i].current
		}
		for i, v := range slices.Concat(p.shared, p.others) {
			local[r.lasting[i]] = at[v]
		}
		body := p.with()
		if p.tape != nil {
			body = p.with(c.factorOf(l.pop(p.tape), r.sizes, r.before()))
		}
		c.repeating(l.count, func() { c.chooseOthers(r.sizes, body, p.given(), how, local, l.round) })
		for i, v := range r.from {
			carried[i].next = local[v]
		}
		last = c.stackBundles(p, l, number, local, at)
		for i, v := range p.from {
			at[v] = carried[i].last
		}
		last = c.chooseOthers(sizes, productOf(p.side...), varsOf(p.side), how, at, last)
	}
	return last
}

// chooseOthers chooses those of some first variables, and then of the others in p, that have no position in at yet.
func (c *compiler) chooseOthers(sizes []int, p product, first []Var, how chooser, at []*step, previous *step) *step {
	n, was := c.compact(sizes, p, distinctOf(slices.Clone(first), len(sizes)), nil)
	n.ports = newClasses(len(was))
	var points []factor
	for v, size := range n.sizes {
		if position := at[was[v]]; position != nil && size > 1 {
			points = append(points, factor{c.point(size, true, func() *step { return position }), []Var{Var(v)}})
		}
	}
	n.factors = append(points, n.factors...)
	chosen, last := c.choose(n, how, previous)
	for local, v := range was {
		at[v] = chosen[local]
	}
	return last
}

// varsOf returns the variables of some factors, in order.
func varsOf(factors []factor) (vars []Var) {
	for _, f := range factors {
		vars = append(vars, f.vars...)
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}
