package rewrite

// Backtracking search for maps of a pattern into a hypergraph, for rules, for supports and for folding norm back.

import (
	"slices"

	"sdc/internal/lists"
)

// A match gives the host's variable for each variable of a pattern, and the host's edge for each of its edges.
type match struct {
	image  []variable
	placed []int32
}

type matcher struct {
	match
	host    *hypergraph
	pattern *term
	order   []int32
	// fits and suits say whether an edge or a variable of the pattern may go to one of the host. Suits may be nil.
	fits  func(own, host int32) bool
	suits func(own, host variable) bool
	// before, if not nil, is called ahead of each search for an edge.
	before func(own int32)
	// found is called with each match, and returns true to stop with it.
	found func() bool

	tries int
	trail []variable
}

// One search tries at most baseTries placements, and triesPerEdge more for each edge of its pattern.
const (
	baseTries    = 4096
	triesPerEdge = 16
	// longestPattern keeps the search within the stack.
	longestPattern = 1 << 18
)

func newMatcher(host *hypergraph, pattern *term, order []int32) *matcher {
	host.spend(4 + len(pattern.edges)/4)
	return &matcher{
		match: match{unsetVariables(len(pattern.wires)), make([]int32, len(pattern.edges))},
		host:  host, pattern: pattern, order: order, tries: baseTries + triesPerEdge*len(pattern.edges),
	}
}

func (x *matcher) bind(own, host variable) bool {
	if x.image[own] != unset {
		return x.image[own] == host
	}
	if x.suits != nil && !x.suits(own, host) {
		return false
	}
	x.image[own], x.trail = host, append(x.trail, own)
	return true
}

// bindAll binds some variables in pairs. After a failure some may stay bound.
func (x *matcher) bindAll(own, host []variable) bool {
	for i, v := range host {
		if !x.bind(own[i], v) {
			return false
		}
	}
	return true
}

func (x *matcher) undo(mark int) {
	for _, v := range x.trail[mark:] {
		x.image[v] = unset
	}
	x.trail = x.trail[:mark]
}

// search places the edges from a step of the order on.
func (x *matcher) search(step int) bool {
	if step == len(x.order) {
		return x.bindRest(0)
	}
	if step > longestPattern {
		x.tries = -1
		return false
	}
	own := &x.pattern.edges[x.order[step]]
	if x.before != nil {
		x.before(x.order[step])
	}
	anchor := unset
	for _, v := range own.args {
		anchor = x.host.lowerDegree(anchor, x.image[v])
	}
	for i := range x.host.candidates(own.symbol, anchor) {
		if x.place(step, i) {
			return true
		}
		if x.tries < 0 {
			break
		}
	}
	return false
}

// place tries an edge of the host for one step, and goes on from there.
func (x *matcher) place(step int, i int32) bool {
	own := x.order[step]
	if x.tries--; !x.fits(own, i) {
		return false
	}
	x.placed[own] = i
	host := x.host.edges[i]
	try := func(args []variable) bool {
		mark := len(x.trail)
		if x.bindAll(x.pattern.edges[own].args, args) && x.search(step+1) {
			return true
		}
		x.undo(mark)
		return false
	}
	if host.symbol.classes == nil {
		return try(host.args)
	}
	return slices.ContainsFunc(x.host.symmetriesOf(host.symbol), func(places []variable) bool { return try(pick(host.args, places)) })
}

// bindRest tries every variable of the host for those of the pattern that no edge touches.
func (x *matcher) bindRest(from int) bool {
	skipped := slices.Index(x.image[from:], unset)
	if skipped < 0 {
		return x.found()
	}
	own := variable(from + skipped)
	x.host.spend(len(x.host.wires))
	for v, wire := range x.host.wires {
		if wire != x.pattern.wires[own] {
			continue
		}
		mark := len(x.trail)
		if x.tries--; x.tries >= 0 && x.bind(own, variable(v)) && x.bindRest(int(own)+1) {
			return true
		}
		x.undo(mark)
	}
	return false
}

// plan orders the edges of t so that each is joined to those before it, where it can be. It starts at the
// edge first, or if that is -1 next to the variables that are known.
func (b *budget) plan(t *term, known []variable, first int32) []int32 {
	b.spend(4 + 2*len(t.edges))
	incidence, crossed, taken := t.incidence(), t.marked(known), make([]bool, len(t.edges))
	order, hubs := make([]int32, 0, len(t.edges)), slices.Clone(known)
	take := func(edges ...int32) {
		for _, i := range edges {
			if !taken[i] {
				taken[i], order = true, append(order, i)
			}
		}
	}
	if first >= 0 {
		take(first)
	}
	seeds := byRarity(t)
	for next := 0; len(order) < len(t.edges); next++ {
		// A variable with many edges says little about where they go, so it gives one edge at a time.
		for next == len(order) {
			source := &seeds
			if len(hubs) > 0 {
				source = &incidence[hubs[0]]
			}
			if len(*source) == 0 {
				hubs = hubs[1:]
				continue
			}
			take((*source)[0])
			*source = (*source)[1:]
		}
		for _, v := range t.edges[order[next]].args {
			switch {
			case crossed[v]:
			case len(incidence[v]) > fewEdges/2:
				hubs = append(hubs, v)
			default:
				take(incidence[v]...)
			}
			crossed[v] = true
		}
	}
	return order
}

// byRarity returns the edges of t, those with the rarest symbols first.
func byRarity(t *term) []int32 {
	counts := map[*symbol]int{}
	order := make([]int32, len(t.edges))
	for i, e := range t.edges {
		counts[e.symbol]++
		order[i] = int32(i)
	}
	rarity := lists.Map(t.edges, func(e edge) int { return counts[e.symbol] })
	slices.SortStableFunc(order, func(a, b int32) int { return rarity[a] - rarity[b] })
	return order
}

// matcherAt returns a matcher for t with its ports at args, or nil if they cannot be.
func (h *hypergraph) matcherAt(t *term, args []variable) *matcher {
	if h.plans[t] == nil {
		h.plans[t] = h.plan(t, t.ports, -1)
	}
	x := newMatcher(h, t, h.plans[t])
	if !x.bindAll(t.ports, args) {
		return nil
	}
	return x
}
