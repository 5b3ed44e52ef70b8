package rewrite

// Rules as double-pushout rewrites: cut out a match of one side, and glue in the other.

import (
	"slices"

	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A production is a rule in one direction. Both of its sides always have a value.
type production struct {
	name     string
	from, to *form
	// patterns has one entry for each term of from.
	patterns []*pattern
	// signed is set if it could bring a sign or a log into a place that has none.
	signed bool
	// guard, if not nil, has the entries 0 and 1, and the sides are equal only where it is 1.
	guard *form
}

// A pattern is a term to be cut out of another.
type pattern struct {
	*term
	// A preserved edge is a function of the ports. It may be shared with the host's other edges, so it stays.
	preserved []bool
	// An interior variable, and each edge at one, must be matched by something that nothing else touches.
	interior, atInterior []bool
	degree               []int32
	// result is what replaces the pattern if it is a whole side.
	result *form
	// orders has, for each edge, the order of a search that starts there.
	orders  [][]int32
	matcher *matcher
}

func newProduction(name string, from, to *form) *production {
	p := &production{name: name, from: from, to: to, signed: from.signed() || to.signed()}
	p.patterns = lists.Map(from.terms, func(t *term) *pattern {
		pattern := newPattern(t)
		pattern.result = to.scaled(t.scale.Inverse())
		return pattern
	})
	return p
}

func newPattern(t *term) *pattern {
	p := &pattern{term: t, preserved: make([]bool, len(t.edges)), orders: make([][]int32, len(t.edges))}
	incidence, decided := t.incidence(), t.marked(t.ports)
	isDecided := func(v variable) bool { return decided[v] }
	for waiting := byRarity(t); len(waiting) > 0; {
		i := lists.Pop(&waiting)
		e := &t.edges[i]
		if p.preserved[i] || !e.symbol.function || !e.plain() || lists.Repeats(e.outputs()) || slices.ContainsFunc(e.outputs(), isDecided) ||
			slices.ContainsFunc(e.inputs(), func(v variable) bool { return !decided[v] }) {
			continue
		}
		p.preserved[i] = true
		for _, v := range e.outputs() {
			decided[v], waiting = true, append(waiting, incidence[v]...)
		}
	}
	p.interior = lists.Map(decided, func(is bool) bool { return !is })
	p.degree = lists.Map(incidence, func(edges []int32) int32 { return int32(len(edges)) })
	p.atInterior = lists.Map(t.edges, func(e edge) bool {
		return slices.ContainsFunc(e.args, func(v variable) bool { return p.interior[v] })
	})
	return p
}

// newMatcher returns a matcher that calls found with each match that can be cut out.
func (p *pattern) newMatcher(host *hypergraph, found func(match) bool) *matcher {
	x := newMatcher(host, p.term, nil)
	x.fits = func(own, i int32) bool {
		want, have := &p.edges[own], &x.host.edges[i]
		if want.cost || have.cost || p.atInterior[own] {
			return want.cost == have.cost && want.power.Equal(have.power)
		}
		return want.power.Sign() == 0 || covers(have.power, want.power)
	}
	x.suits = func(own, v variable) bool {
		return !p.interior[own] || !x.host.nodes[v].port && x.host.nodes[v].degree == p.degree[own]
	}
	x.found = func() bool { return p.canCut(x.host, x.match) && found(x.match) }
	return x
}

// covers reports whether a power has another, of the same sign, as a part.
func covers(have, want arith.Ratio) bool {
	return have.Equal(want) || have.Sign() == want.Sign() && want.Abs().Less(have.Abs())
}

// canCut checks the variables and edges of the host that a match uses more than once.
func (p *pattern) canCut(host *hypergraph, at match) bool {
	if lists.Repeats(at.image) {
		uses := map[variable]int{}
		for _, v := range at.image {
			uses[v]++
		}
		for own, v := range at.image {
			if p.interior[own] && uses[v] > 1 {
				return false
			}
		}
	}
	if !lists.Repeats(at.placed) {
		return true
	}
	first, wanted := map[int32]int{}, map[int32]arith.Ratio{}
	for own, i := range at.placed {
		other, again := first[i]
		power := p.edges[own].power
		if !again {
			first[i], wanted[i] = own, power
			continue
		}
		if p.atInterior[own] || p.atInterior[other] || p.preserved[own] != p.preserved[other] || power.Sign() == 0 || wanted[i].Sign() == 0 {
			return false
		}
		if wanted[i] = wanted[i].Plus(power); !host.edges[i].symbol.sharp && !covers(host.edges[i].power, wanted[i]) {
			return false
		}
	}
	return true
}

func (p *pattern) orderFrom(b *budget, first int) []int32 {
	if p.orders[first] == nil {
		p.orders[first] = b.plan(p.term, nil, int32(first))
	}
	return p.orders[first]
}

// mostMatches bounds the matches of one pattern in one term that a search follows.
const mostMatches = 256

func (p *pattern) matches(host *hypergraph) (all []match) {
	x := p.newMatcher(host, func(at match) bool {
		all = append(all, match{slices.Clone(at.image), slices.Clone(at.placed)})
		return len(all) == mostMatches
	})
	if len(p.edges) > 0 {
		x.order = p.orderFrom(&host.budget, len(p.edges)-1)
	}
	x.tries += triesPerEdge * len(host.edges)
	x.search(0)
	return all
}

// cut divides the hypergraph by a match of p, but for p's scale, and returns the variables at its ports.
func (h *hypergraph) cut(p *pattern, at match) []variable {
	for own, i := range at.placed {
		want, have := &p.edges[own], &h.edges[i]
		if !p.preserved[own] && have.symbol != nil && (want.power.Sign() != 0 || have.power.Sign() == 0) {
			h.reducePower(i, want.power)
		}
	}
	for own, v := range at.image {
		if p.interior[own] {
			h.wires[v] = nil
		}
	}
	return pick(at.image, p.ports)
}

// useRules applies the first rule with a one-term side that matches at an edge.
func (h *hypergraph) useRules(i int32) {
	s := h.edges[i].symbol
	for _, rule := range h.rules {
		if len(rule.patterns) > 1 || h.fuel <= 0 || rule.signed && rule.patterns[0].signedEdge() < 0 {
			continue
		}
		p := rule.patterns[0]
		if p.matcher == nil {
			p.matcher = p.newMatcher(h, func(match) bool { return true })
		}
		x := p.matcher
		h.spend(1 + len(p.edges)/fewEdges)
		for own := range p.edges {
			if p.edges[own].symbol != s {
				continue
			}
			x.undo(0)
			x.host, x.order, x.tries = h, p.orderFrom(&h.budget, own), baseTries+triesPerEdge*len(p.edges)
			if x.place(0, i) && (!rule.signed || h.signedEdges() == 1) {
				h.fuel, h.last = h.fuel-1, rule
				h.insert(p.result, h.cut(p, x.match))
				return
			}
		}
	}
}

// A hole is a term with a match cut out. Its ports are those of the host, then those of the pattern.
type hole struct {
	*term
	outer int
}

func (n *normaliser) hole(host *term, p *pattern, at match) hole {
	h := n.load(host)
	h.ports = slices.Concat(host.ports, h.cut(p, at))
	h.multiply(p.scale.Inverse())
	return hole{h.export(), len(host.ports)}
}

func (n *normaliser) fill(h hole, f *form) *form {
	return n.product(&term{scale: h.scale, wires: h.wires, edges: h.edges, ports: h.ports[:h.outer]}, f, h.ports[h.outer:])
}

// exchange applies a production to f at a hole in its term i, or returns nil. A side with several terms must
// be there in full, unless f may be signed and they are all finite.
func (n *normaliser) exchange(f *form, i int, h hole, rule *production, maySign bool) *form {
	if rule.signed && !maySign && !f.signed() {
		return nil
	}
	if rule.signed && h.signedEdge() >= 0 && (n.mayBeInfinite(h.term) || !n.isFinite(rule.from) || !n.isFinite(rule.to)) {
		return nil
	}
	if len(rule.patterns) == 1 {
		return &form{wires: f.wires, terms: n.collect(slices.Concat(f.terms[:i], n.fill(h, rule.to).terms, f.terms[i+1:]))}
	}
	defer func(was bool) { n.regrouping = was }(n.regrouping)
	n.regrouping = true
	sideConditions := n.sideConditions
	removed := n.fill(h, rule.from).terms
	if len(removed) == 0 || n.sideConditions > sideConditions {
		return nil
	}
	sum := tally{environment: n.environment}
	for _, t := range f.terms {
		sum.add(t)
	}
	var share arith.Ratio
	for k, t := range removed {
		if present := sum.terms[sum.find(t)].scale.Over(t.scale); k == 0 || present.Less(share) {
			share = present
		}
	}
	if share.Sign() <= 0 {
		if share = arith.One; !maySign || slices.ContainsFunc(removed, n.mayBeInfinite) {
			return nil
		}
	}
	for _, t := range removed {
		sum.add(t.scaled(share.Negated()))
	}
	return &form{wires: f.wires, terms: n.collect(slices.Concat(n.fill(h, rule.to).scaled(share).terms, sum.total()))}
}
