package rewrite

// From cited rules to productions, and choosing directions in which they can be applied without search.

import (
	"cmp"
	"slices"

	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// An equation is a rule in normal form: forwards, then backwards.
type equation [2]*production

func bothWays(equations []equation) []*production {
	return slices.Concat(lists.Map(equations, func(e equation) []*production { return e[:] })...)
}

// mostDiscards is the most outputs of a rule for which every marginal is tried.
const mostDiscards = 4

// An equationSet collects equations, each under the name of the rule that it comes from.
type equationSet struct {
	*normaliser
	name string
	all  []equation
}

func (s *equationSet) add(left, right *form) (added bool) {
	if added = !s.sameForm(left, right); added {
		s.all = append(s.all, equation{newProduction(s.name, left, right), newProduction(s.name, right, left)})
	}
	return added
}

// addMarginals adds each marginal of an equation in which a channel goes, as it does from a normal form if nothing reads it.
func (s *equationSet) addMarginals(left, right *form, inputs int) {
	for _, kept := range marginals(inputs, len(left.wires)) {
		l, r := s.marginalOn(left, kept), s.marginalOn(right, kept)
		if edgeSymbols(l) != edgeSymbols(left) || edgeSymbols(r) != edgeSymbols(right) {
			s.add(l, r)
		}
	}
}

// equations returns the rules under n's laws, with their marginals. A rule that gives the log of something comes with its exp.
func (n *normaliser) equations(rules []Rule) []equation {
	found := equationSet{normaliser: n}
	for _, rule := range rules {
		left, right := n.formOf(rule.Left), n.formOf(rule.Right)
		found.name = rule.Name
		found.add(left, right)
		if left.signed() || right.signed() {
			before := n.sideConditions
			if l, r := n.exp(left), n.exp(right); n.sideConditions == before && (isFreeOfExp(l) || isFreeOfExp(r)) {
				found.add(l, r)
			}
			continue
		}
		if e, ok := n.almostSurely(rule.Name, left, right); ok {
			found.all = append(found.all, e)
		}
		found.addMarginals(left, right, len(nonUnit(rule.Left.In)))
	}
	return found.all
}

// isFreeOfExp reports whether f has edges, and none of them is an exp.
func isFreeOfExp(f *form) bool {
	return f.size() > len(f.terms) && !slices.ContainsFunc(f.terms, func(t *term) bool {
		return slices.ContainsFunc(t.edges, isExp)
	})
}

// almostSurely divides out the factors that two sides share. What is left of them is equal where those are not 0.
func (n *normaliser) almostSurely(name string, left, right *form) (equation, bool) {
	if len(left.terms) == 0 || len(right.terms) == 0 {
		return equation{}, false
	}
	l := n.lifter(left.wires)
	terms := slices.Concat(left.terms, right.terms)
	products := lists.Map(terms, func(t *term) []edge { return l.split(l.lift(t)) })
	var sharp, supports []edge
	for _, e := range l.commonFactors(products) {
		if e.symbol.sharp {
			sharp = append(sharp, e)
		} else {
			supports = append(supports, edge{symbol: e.symbol, args: e.args, power: arith.Zero})
		}
	}
	for i, t := range terms {
		terms[i] = l.with(slices.Concat(sharp, products[i])...).scaled(t.scale)
	}
	left, right = n.reduceTerms(left.wires, terms[:len(left.terms)]), n.reduceTerms(left.wires, terms[len(left.terms):])
	if len(supports) == 0 || n.sameForm(left, right) {
		return equation{}, false
	}
	e := equation{newProduction(name, left, right), newProduction(name, right, left)}
	e[0].guard = n.reduce(left.wires, n.load(l.with(supports...)))
	e[1].guard = e[0].guard
	return e, true
}

// marginals returns lists of ports that keep the inputs and leave out some outputs.
func marginals(inputs, ports int) (lists [][]variable) {
	if ports-inputs > mostDiscards {
		return [][]variable{firstVariables(inputs)}
	}
	for dropped := 1; dropped < 1<<(ports-inputs); dropped++ {
		lists = append(lists, slices.DeleteFunc(firstVariables(ports), func(v variable) bool {
			return int(v) >= inputs && dropped>>(int(v)-inputs)&1 == 1
		}))
	}
	return lists
}

// edgeSymbols hashes the edges of f, whatever they are attached to.
func edgeSymbols(f *form) (sum uint64) {
	for _, t := range f.terms {
		for i := range t.edges {
			sum += t.edges[i].hash()
		}
	}
	return sum
}

// growth is positive if p makes things larger, and negative if it makes them smaller.
func (p *production) growth() int { return cmp.Compare(p.to.size(), p.from.size()) }

// ends reports whether p can be applied blindly: it has something to match, which its result does not bring back.
func (n *normaliser) ends(p *production) bool {
	if p.guard != nil || !slices.ContainsFunc(p.from.terms, func(t *term) bool { return len(t.edges) > 0 }) {
		return false
	}
	for range n.rewrites(p.to, []*production{p}, place{}) {
		return p.growth() < 0
	}
	return true
}

// strategies returns sets of productions to be applied until none matches: first those that never grow.
func (n *normaliser) strategies(equations []equation) (sets [][]*production) {
	shrinking := func(tie int) func(equation) int {
		return func(e equation) int { return []int{0, tie, 1}[e[0].growth()+1] }
	}
	always := func(direction int) func(equation) int { return func(equation) int { return direction } }
	for _, direction := range []func(equation) int{shrinking(0), shrinking(1), always(0), always(1)} {
		set := n.ending(lists.Map(equations, func(e equation) *production { return e[direction(e)] }))
		if len(set) > 0 && !slices.ContainsFunc(sets, func(other []*production) bool { return slices.Equal(set, other) }) {
			sets = append(sets, set)
		}
	}
	return sets
}

func (n *normaliser) ending(productions []*production) []*production {
	return slices.DeleteFunc(slices.Clone(productions), func(p *production) bool { return !n.ends(p) })
}

// Steps that may not shrink the diagram are limited to baseFuel, and fuelPerPart more for each part of it.
const (
	baseFuel    = 2000
	fuelPerPart = 4
)

// withRules returns a normaliser that applies some productions to diagrams of some weight.
func (env *environment) withRules(laws law, productions []*production, weight int64) *normaliser {
	n := env.normaliser(laws)
	n.rules, n.fuel = productions, mostWork
	if slices.ContainsFunc(productions, func(p *production) bool { return p.growth() > 0 }) {
		n.fuel = baseFuel + fuelPerPart*int(min(weight, mostParts))
	}
	return n
}
