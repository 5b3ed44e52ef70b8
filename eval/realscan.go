package eval

// This file passes Gaussian messages along rolled loops that carry or share real variables.

import (
	"errors"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
)

// A realScan is a rolled loop in a hybrid network. What it carries is real, and no Gaussian of its body that has a real
// variable depends on a finite one, unless that is shared.
type realScan struct {
	steps *diagram.Loop
	// body has the ports of a body of diagram.Scan, and no finite factors.
	body *hybrid
	// vars has the variables of the network: those carried in, the shared ones, those carried out, and the bundles.
	vars   []Var
	shared int
	// bundles has the number of outputs of the body that go into each bundle.
	bundles []int
}

// scanHybrids returns the terms of a scan or a long repeat: one that has it rolled if it can be, or else all its steps.
func (c *compiler) scanHybrids(d *diagram.Diagram, known []*step) []*hybrid {
	if d.Op == diagram.OpRepeat {
		d = diagram.Scan(&diagram.Loop{Steps: d.Count, Carried: len(d.In)}, d.Parts[0])
	}
	if h := c.rolledHybrid(d, known); h != nil {
		return []*hybrid{h}
	}
	if d.Out.Bundled() { // as for a finite scan, a bundle with nothing on it has the whole diagram unrolled
		return []*hybrid{c.newHybrid(d.In, d.Out)}
	}
	return c.hybrids(c.unrolled(d), known)
}

// rolledHybrid returns the network of a scan, or nil if that must be unrolled.
func (c *compiler) rolledHybrid(d *diagram.Diagram, known []*step) *hybrid {
	if d.Signed {
		return nil
	}
	carried, h := d.Loop.Carried, c.newHybrid(d.In, d.Out)
	vars := slices.Clone(h.ports)
	inBody := make([]*step, len(d.In)+len(d.Parts[0].Out))
	for i := carried; i < len(d.In); i++ {
		if inBody[i] = known[i]; known[i] != nil {
			vars[i] = h.add(1, 0)
		}
	}
	c.noteReads(d.Loop)
	c.bodies++
	body, err := c.tryWhole(d.Parts[0], inBody)
	if c.bodies--; err != nil || !body.hasBundlesOf(d.Parts[0]) { // points may reach a curved box once the steps are written out
		return nil
	}
	s := realScan{steps: d.Loop, body: body, vars: vars, shared: len(d.In) - carried}
	for _, w := range d.Out[carried:] {
		s.bundles = append(s.bundles, len(w.Of))
	}
	shared, ends := body.ports[carried:len(d.In)], slices.Concat(body.ports[:carried], body.ports[len(d.In):])
	body.pruneReals(body.needed())
	c.weigh(body)
	if hidden := c.except(body.batch(), shared); len(hidden) > 0 || len(c.proper(body.sizes, ends)) > 0 {
		c.refuseGrowth(d, body, hidden)
		return nil
	}
	h.parts = []conditions{c.atEveryStep(d.Loop, allOf(body.parts...))}
	if len(body.factors) > 0 || body.scale != one || entriesOf(body.sizes) > entriesAt(body.sizes, distinct(shared)) {
		weights := c.weightsOn(body, shared)
		weights.table, weights.batch = c.productOver(d.Loop, weights.table), h.ports[carried:len(d.In)]
		h.factors = []factor{c.weighing(h.sizes, weights, false)}
	}
	h.scans = []realScan{s}
	return h
}

// hasBundlesOf reports whether each bundle of d, whose network is h, comes from one of its scans.
func (h *hybrid) hasBundlesOf(d *diagram.Diagram) bool {
	for i, w := range d.Out {
		gives := func(s realScan) bool { return slices.Contains(s.vars, h.ports[len(d.In)+i]) }
		if w.Kind == diagram.BundleWire && !slices.ContainsFunc(h.scans, gives) {
			return false
		}
	}
	return true
}

// tryWhole is whole, but returns the error if d has no value.
func (c *compiler) tryWhole(d *diagram.Diagram, known []*step) (h *hybrid, err error) {
	depth, bodies := c.depth, c.bodies
	defer func() {
		r := recover()
		if stop, ok := r.(abort); ok && errors.Is(stop.error, ErrNoValue) {
			c.depth, c.bodies, err = depth, bodies, stop.error
		} else if r != nil {
			panic(r)
		}
	}()
	return c.whole(d, known), nil
}

// refuseGrowth refuses a long loop at once if each step would multiply the terms of a mixture. Data on what the loop
// carries, or on the variables that choose the terms, would prevent that.
func (c *compiler) refuseGrowth(d *diagram.Diagram, body *hybrid, choosing []Var) {
	const long = 1000
	hasPoint := func(v Var) bool {
		return slices.ContainsFunc(body.gaussians, func(g gaussian) bool { return g.point != nil && g.slots[0].v == v }) ||
			slices.ContainsFunc(body.factors, func(f factor) bool { return f.function && slices.Contains(f.vars, v) })
	}
	if d.Loop.Steps < long || slices.ContainsFunc(body.ports, hasPoint) || slices.ContainsFunc(choosing, hasPoint) {
		return
	}
	joined := newClasses(len(body.sizes))
	for _, g := range body.gaussians {
		for _, v := range freeIn(g.slots) {
			diagram.Unite(joined, freeIn(g.slots)[0], v)
		}
	}
	inputs := body.reals(body.ports[:len(d.In)])
	for _, g := range body.gaussians {
		terms := entriesAt(body.sizes, c.except(g.batch, c.except(g.batch, choosing)))
		if terms > 1 && slices.ContainsFunc(inputs, func(v Var) bool { return joined.find(v) == joined.find(freeIn(g.slots)[0]) }) {
			c.refuseMixture(math.Pow(terms, float64(d.Loop.Steps)))
		}
	}
}

// A realPass is a message that has been sent along a scan. The message is on lasting variables, which are the shared
// real ones and any that the start shares with the rest of the network, and then on the carried ones.
type realPass struct {
	realScan
	backward bool
	// These are variables of the network.
	lasting, from, to []Var
	// round is the body with the message in it. It has these variables before a step and after it.
	round         *hybrid
	before, after []Var
	// batch has the finite variables that the message depends on, and inner has them as round does.
	batch, inner []Var
	// last is the message after the last step, and stack, if it is not nil, has that before each step.
	last, stack *step
}

// passRealMessage replaces a scan of h, and the factors at one of its ends, by the message at its other end.
func (c *compiler) passRealMessage(h *hybrid, kept []bool, taped bool) clique {
	p, start := c.cheapestRealPass(h, kept)
	// A variable at the start that lasts, or that is carried twice, needs a copy for the message to carry.
	count := len(h.gaussians)
	initial := c.untied(h, slices.Concat(p.lasting, p.from))
	start, h.gaussians = append(start, h.gaussians[count:]...), h.gaussians[:count]
	p.from = initial[len(p.lasting):]
	first := c.wholeProduct(h, start, initial)
	p.batch = distinct(slices.Concat(first.batch, c.proper(h.sizes, p.vars[p.steps.Carried:][:p.shared])))
	c.prepareRound(h, p)

	l, number := c.overSteps(p.steps, p.backward)
	message := l.carry(c.spreadOver(h.sizes, p.batch, first.records))
	cliques := c.oneStep(p, message.current, false)
	message.next = c.spreadOver(p.round.sizes, p.inner, cliques[len(cliques)-1].message.records)
	var stack *cell
	if taped {
		stack = l.stack(message.current, number)
	}
	if l.close(); taped {
		p.stack = stack.last
	}
	p.last = message.last
	last := h.fullFactor(message.last, p.batch, slices.Concat(p.lasting, p.to))
	for _, v := range p.from {
		h.dimensions[v] = 0
	}
	h.gaussians = append(h.gaussians, last)
	return clique{factors: start, gone: p.from, pass: p, message: last}
}

// fullFactor returns a table as a factor on some variables that has room for a full set of rows.
func (h *hybrid) fullFactor(table *step, batch, vars []Var) gaussian {
	n := h.dimensionAt(vars)
	return gaussian{records: records{table, batch, gauss.Length(n, n)}, rows: n, slots: h.slotsOf(vars)}
}

// cheapestRealPass takes out of h the scan with the smallest message, and the factors that the message starts from.
func (c *compiler) cheapestRealPass(h *hybrid, kept []bool) (best *realPass, start []gaussian) {
	index := 0
	for i := range h.scans {
		for _, backward := range [2]bool{false, true} {
			if p := c.newRealPass(h, i, kept, backward); best == nil || h.dimensionAt(p.lasting) < h.dimensionAt(best.lasting) {
				best, index = p, i
			}
		}
		if len(best.lasting) == 0 {
			break
		}
	}
	h.scans = slices.Delete(h.scans, index, index+1)
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool {
		vars := freeIn(g.slots)
		starts := len(c.except(vars, c.except(best.from, best.lasting))) < len(vars)
		if starts {
			start = append(start, g)
		}
		return starts
	})
	return best, start
}

func (c *compiler) newRealPass(h *hybrid, i int, kept []bool, backward bool) *realPass {
	s := h.scans[i]
	p, carried := &realPass{realScan: s, backward: backward}, s.steps.Carried
	shared := h.reals(s.vars[carried:][:s.shared])
	if p.from, p.to = h.reals(s.vars[:carried]), h.reals(s.vars[carried+s.shared:][:carried]); backward {
		p.from, p.to = p.to, p.from
	}
	needed := slices.Concat(shared, p.to)
	for j, other := range h.scans {
		if j != i {
			needed = append(needed, other.vars...)
		}
	}
	lasting := slices.Clone(shared)
	var going []Var
	for _, v := range p.from {
		if int(v) < len(kept) && kept[v] || slices.Contains(needed, v) {
			lasting = append(lasting, v)
		} else {
			going = append(going, v)
		}
	}
	for _, g := range h.gaussians {
		if vars := freeIn(g.slots); len(c.except(vars, going)) < len(vars) {
			lasting = append(lasting, c.except(vars, going)...)
		}
	}
	p.lasting = distinct(lasting)
	return p
}

// prepareRound makes the network of one step of p, which is a pass in h.
func (c *compiler) prepareRound(h *hybrid, p *realPass) {
	r, carried := p.body.clone(), p.steps.Carried
	local := map[Var]Var{}
	for i, v := range p.vars[carried:][:p.shared] {
		if first, repeated := local[v]; repeated {
			r.join(first, r.ports[carried+i])
		} else {
			local[v] = r.ports[carried+i]
		}
	}
	ports := len(r.ports)
	r.ports = slices.Clone(r.ports)
	for _, v := range slices.Concat(p.lasting, p.batch) {
		if _, found := local[v]; !found {
			local[v] = r.add(h.sizes[v], h.dimensions[v])
		}
		r.ports = append(r.ports, local[v])
	}
	c.mergeJoined(r)
	lasting := r.ports[ports:][:len(p.lasting)]
	p.inner = r.ports[ports+len(p.lasting):]
	from, to := r.reals(r.ports[:carried]), r.reals(r.ports[carried+p.shared:][:carried])
	if p.backward {
		from, to = to, from
	}
	p.round, p.before, p.after = r, slices.Concat(lasting, from), c.untied(r, slices.Concat(lasting, to))
}

// oneStep returns the cliques of a step, given the message before it. The last leaves the message after it.
func (c *compiler) oneStep(p *realPass, message *step, taped bool) []clique {
	r := p.round.clone()
	stays := make([]bool, len(r.sizes))
	for _, v := range slices.Concat(p.before, p.after) {
		stays[v] = true
	}
	if !taped { // nothing needs what the step gives
		r.ports = nil
		r.pruneReals(union(r.needed(), stays))
	}
	cliques := c.eliminateAll(r, stays, taped)
	p.round.catchUp(r)
	factors := append([]gaussian{r.fullFactor(message, p.inner, p.before)}, r.gaussians...)
	return append(cliques, clique{factors: factors, gone: c.except(distinct(p.before), p.after), message: c.wholeProduct(r, factors, p.after)})
}
