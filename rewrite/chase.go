package rewrite

// Deducing that something is positive, by a bounded chase: from the edges of a weight, all that they imply.

import (
	"slices"

	"sdc/internal/lists"
)

const (
	// nearbyEdges is the most edges of a weight that are read, and mostFacts the most that are deduced from them.
	nearbyEdges = 64
	mostFacts   = 512
	chaseRounds = 4
	// mostCases is the most sums that are taken term by term in one deduction.
	mostCases = 2
)

// An implication says that its conclusion is positive wherever its premise is.
type implication struct {
	// premise is a term of a support. Its first few ports stand for args, and the others are those of the conclusion.
	premise    *term
	conclusion *symbol
	args       []variable
}

// ifFinite returns what holds where a term with a cost is finite. The args are left for the caller to set.
func (env *environment) ifFinite(t *term) []implication {
	i := t.signedEdge()
	weight := t.without(i)
	weight.ports = slices.Concat(t.ports, t.edges[i].args)
	return lists.Map(env.supportOf(single(weight)).terms, func(premise *term) implication {
		return implication{premise: premise, conclusion: t.edges[i].symbol}
	})
}

// A question asks whether the edge goal of claim is positive wherever its other edges are, with its ports
// at args, and those of host but skip.
type question struct {
	host  *hypergraph
	skip  int32
	claim *term
	goal  int
	args  []variable
}

func (q question) answer() bool { return q.answerIn(q.host.nearby(q.args, q.skip), nil) }

// answerIn answers in the case that the sums among the facts are positive by the terms picked.
func (q question) answerIn(nearby []edge, picks []int) bool {
	c := chase{hypergraph: q.host.builtIn.newHypergraph(nil, nil, 2*len(nearby)), picks: picks}
	c.factsOnly = true
	at := map[variable]variable{}
	local := func(v variable) variable {
		v = q.host.find(v)
		if _, ok := at[v]; !ok {
			at[v] = c.fresh(q.host.wires[v])
		}
		return at[v]
	}
	for _, e := range nearby {
		c.add(edge{symbol: e.symbol, args: lists.Map(e.args, local)})
	}
	for _, known := range q.host.assumed {
		if len(known.args) > 0 {
			known.args = lists.Map(known.args, local)
		} else if len(known.premise.ports) > len(known.conclusion.wires) {
			known.args = lists.Map(q.host.ports, local)
		}
		c.known = append(c.known, known)
	}
	goal := c.suppose(q.claim, q.goal, lists.Map(q.args, local))
	if c.reaches(goal) || !q.host.factsOnly && c.reachesByExp(goal) {
		return true
	}
	if len(picks) == mostCases || len(c.sums) <= len(picks) {
		return false
	}
	for pick := range c.sums[len(picks)] {
		if !q.answerIn(nearby, append(slices.Clone(picks), pick)) {
			return false
		}
	}
	return true
}

// nearby returns the non-negative edges but skip: all of them if they are few, or else some near vars.
// A very large hypergraph may ask very often, so it gets fewer each time.
func (h *hypergraph) nearby(vars []variable, skip int32) (edges []edge) {
	most := nearbyEdges
	if len(h.edges) > fewParts {
		most = fewEdges
	}
	taken := map[int32]bool{skip: true}
	take := func(i int32) {
		if e := h.edges[i]; !taken[i] && e.symbol != nil && !e.signed() {
			taken[i], edges = true, append(edges, e)
		}
	}
	visit := func(vars []variable) {
		for _, v := range vars {
			for i := range h.around(v) {
				if h.spend(1); len(edges) == most {
					return
				}
				take(i)
			}
		}
	}
	if len(h.edges) > most {
		visit(vars)
		for next := 0; next < len(edges) && len(edges) < most; next++ {
			visit(edges[next].args)
		}
	}
	if len(vars) > 0 && len(h.edges) > fewParts {
		return edges
	}
	for i := len(h.edges) - 1; i >= max(0, len(h.edges)-4*most) && len(edges) < most; i-- {
		take(int32(i))
	}
	return edges
}

// A chase is a hypergraph of edges that are all positive.
type chase struct {
	*hypergraph
	known  []implication
	opened int
	// sums has the number of terms in each sum that was met, and picks the term taken for each of the first few.
	sums, picks []int
}

// suppose adds the edges of t other than one, and returns that one. An exp is positive if its cost is finite.
func (c *chase) suppose(t *term, but int, args []variable) edge {
	goal := t.edges[but]
	rest := t.without(but)
	rest.edges = slices.DeleteFunc(rest.edges, func(e edge) bool { return e.signed() })
	rest.ports = slices.Concat(t.ports, goal.args)
	goal.args = lists.Map(goal.symbol.wires, c.fresh)
	c.splice(rest, slices.Concat(args, goal.args))
	if s := goal.symbol; s.kind == kindExp && !c.isPositive(s) {
		return c.suppose(s.inner.terms[0], s.inner.terms[0].signedEdge(), goal.args)
	}
	return goal
}

func (c *chase) reaches(goal edge) bool {
	for round := 0; ; round++ {
		for ; c.opened < min(len(c.edges), mostFacts); c.opened++ {
			c.open(c.edges[c.opened])
		}
		if c.drain(); c.zero || c.witnesses(goal.symbol, lists.Map(goal.args, c.find), -1) {
			return true
		}
		if round == chaseRounds {
			return false
		}
		before := len(c.edges)
		for _, known := range c.known {
			c.conclude(known)
		}
		if len(c.edges) == before {
			return false
		}
	}
}

// reachesByExp shows a group to be positive by a term of its support that has an exp in it. No fact says that an exp
// is positive, so that is asked as a question of its own, wherever the rest of the term is among the facts.
func (c *chase) reachesByExp(goal edge) bool {
	if goal.symbol.kind != kindGroup || len(c.known) == 0 {
		return false
	}
	c.assumed = c.known
	return slices.ContainsFunc(goal.symbol.support.terms, func(t *term) bool {
		if len(t.edges) > nearbyEdges || !slices.ContainsFunc(t.edges, isExp) {
			return false
		}
		x := c.matcherAt(t.withEdges(slices.DeleteFunc(slices.Clone(t.edges), isExp)), lists.Map(goal.args, c.find))
		if x == nil {
			return false
		}
		x.tries = nearbyEdges
		x.fits = func(_, _ int32) bool { return true }
		x.found = func() bool {
			return !slices.ContainsFunc(t.edges, func(e edge) bool {
				return isExp(e) && !question{c.hypergraph, -1, ofSymbol(e.symbol).terms[0], 0, pick(x.image, e.args)}.answer()
			})
		}
		return x.search(0)
	})
}

// open adds what follows from one fact alone.
func (c *chase) open(fact edge) {
	s := fact.symbol
	switch {
	case s == nil || c.isPositive(s):
	case s.kind == kindExp:
		if s.implies == nil {
			s.implies = c.ifFinite(s.inner.terms[0])
		}
		for _, known := range s.implies {
			known.args = slices.Clone(fact.args)
			c.known = append(c.known, known)
		}
	case s.kind != kindGroup:
	case len(s.support.terms) < 2:
		c.insert(s.support, slices.Clone(fact.args))
	default:
		if len(c.sums) < len(c.picks) {
			c.splice(s.support.terms[c.picks[len(c.sums)]], slices.Clone(fact.args))
		}
		c.sums = append(c.sums, len(s.support.terms))
	}
}

// conclude adds the conclusion of an implication wherever its premise is among the facts.
// A channel of the premise that is missing is put back, since each of its rows is positive somewhere.
func (c *chase) conclude(known implication) {
	premise := known.premise
	if len(premise.edges) > nearbyEdges {
		return
	}
	given := premise.ports[:len(known.args)]
	x := newMatcher(c.hypergraph, premise, c.channelsLast(premise, given))
	x.fits = func(_, _ int32) bool { return true }
	x.before = func(own int32) {
		e := &premise.edges[own]
		inputs, outputs := pick(x.image, e.inputs()), pick(x.image, e.outputs())
		if e.symbol.channel && !slices.Contains(inputs, unset) && !lists.Repeats(e.outputs()) &&
			!slices.ContainsFunc(outputs, func(v variable) bool { return v != unset }) && !c.hasRow(e.symbol, inputs) {
			c.add(edge{symbol: e.symbol, args: append(inputs, lists.Map(e.symbol.wires[len(inputs):], c.fresh)...)})
		}
	}
	x.found = func() bool {
		if args := pick(x.image, premise.ports[len(given):]); !c.hasRow(known.conclusion, args) {
			c.add(edge{symbol: known.conclusion, args: args})
		}
		return len(c.edges) > mostFacts
	}
	if x.bindAll(given, lists.Map(known.args, c.find)) {
		x.search(0)
	}
}

// hasRow reports whether a fact has the symbol s and starts with some variables.
func (c *chase) hasRow(s *symbol, start []variable) bool {
	for i := range c.candidates(s, c.leastDegree(start)) {
		if slices.Equal(c.edges[i].args[:len(start)], start) {
			return true
		}
	}
	return false
}

// channelsLast orders the edges of t so that the channels that could be dropped come last, each after its inputs.
func (b *budget) channelsLast(t *term, given []variable) []int32 {
	order, isGiven := b.plan(t, given, -1), t.marked(given)
	degree := lists.Map(t.incidence(), func(edges []int32) int { return len(edges) })
	for end := len(order); ; end-- {
		at := slices.IndexFunc(order[:end], func(i int32) bool {
			e := &t.edges[i]
			return e.symbol.channel && !slices.ContainsFunc(e.outputs(), func(v variable) bool { return isGiven[v] || degree[v] > 1 })
		})
		if at < 0 {
			return order
		}
		last := order[at]
		copy(order[at:end], order[at+1:end])
		order[end-1] = last
		for _, v := range t.edges[last].args {
			degree[v]--
		}
	}
}
