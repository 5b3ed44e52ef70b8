// Package causal finds the effect of an intervention from the distribution of the observed variables of a graph,
// or shows that it cannot be found. It reads no table.
package causal

import "slices"

// A Graph is a directed acyclic graph. Its variables are numbered from 0, each after its parents.
type Graph []Variable

// A Variable is a node of a Graph.
type Variable struct {
	// Name may be "" for a hidden variable.
	Name    string
	Hidden  bool
	Parents []int
}

// A Set lists variables in rising order, which is a causal one.
type Set []int

// SetOf returns the set of the variables in some lists.
func SetOf(lists ...[]int) Set {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// Has reports whether v is in s.
func (s Set) Has(v int) bool {
	_, found := slices.BinarySearch(s, v)
	return found
}

func (s Set) where(keep func(v int) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(v int) bool { return !keep(v) })
}

// Without returns the variables of s that are not in t.
func (s Set) Without(t Set) Set { return s.where(func(v int) bool { return !t.Has(v) }) }

func (s Set) within(t Set) bool {
	return !slices.ContainsFunc(s, func(v int) bool { return !t.Has(v) })
}
func (s Set) meets(t Set) bool { return slices.ContainsFunc(s, t.Has) }

// A projection describes each variable without the hidden ones in between (Verma and Pearl's latent projection).
type projection struct {
	graph    Graph
	children [][]int
	// parents has the observed variables, and causes the hidden ones, that reach a variable through hidden ones alone.
	parents, causes []Set
}

func project(g Graph) *projection {
	p := &projection{graph: g, children: make([][]int, len(g)), parents: make([]Set, len(g)), causes: make([]Set, len(g))}
	for v, variable := range g {
		for _, parent := range variable.Parents {
			p.children[parent] = append(p.children[parent], v)
			if g[parent].Hidden {
				p.parents[v], p.causes[v] = SetOf(p.parents[v], p.parents[parent]), SetOf(p.causes[v], p.causes[parent], Set{parent})
			} else {
				p.parents[v] = SetOf(p.parents[v], Set{parent})
			}
		}
	}
	return p
}

func (p *projection) observed() (s Set) {
	for v, variable := range p.graph {
		if !variable.Hidden {
			s = append(s, v)
		}
	}
	return s
}

// ancestors returns the variables of among that are in s, or lead to it by a path that stays among them.
func (p *projection) ancestors(s, among Set) Set {
	reached := make([]bool, len(p.graph))
	for _, v := range slices.Backward(among) {
		if reached[v] = reached[v] || s.Has(v); reached[v] {
			for _, parent := range p.parents[v] {
				reached[parent] = true
			}
		}
	}
	return among.where(func(v int) bool { return reached[v] })
}

// district returns the variables of among that chains of shared hidden causes join to v: Tian's c-component.
func (p *projection) district(v int, among Set) Set {
	members, causes := Set{v}, p.causes[v]
	for before := 0; before < len(causes); {
		before = len(causes)
		members = among.where(func(w int) bool { return p.causes[w].meets(causes) })
		causes = union(members, p.causes)
	}
	return members
}

func union(s Set, of []Set) Set {
	var all []int
	for _, v := range s {
		all = append(all, of[v]...)
	}
	return SetOf(all)
}

// separated reports whether given d-separates a from b, once the arrows into noneIn and out of noneOut are cut.
// It follows Shachter's Bayes ball from a.
func (p *projection) separated(a, b, given, noneIn, noneOut Set) bool {
	// wentUp and wentDown mark the variables that have passed the ball to their parents, and to their children.
	wentUp, wentDown := make([]bool, len(p.graph)), make([]bool, len(p.graph))
	var reaches func(v int, fromChild bool) bool
	reaches = func(v int, fromChild bool) bool {
		if b.Has(v) {
			return true
		}
		if fromChild != given.Has(v) && !wentUp[v] && !noneIn.Has(v) {
			wentUp[v] = true
			if slices.ContainsFunc(p.graph[v].Parents, func(w int) bool { return !noneOut.Has(w) && reaches(w, true) }) {
				return true
			}
		}
		if given.Has(v) || wentDown[v] || noneOut.Has(v) {
			return false
		}
		wentDown[v] = true
		return slices.ContainsFunc(p.children[v], func(w int) bool { return !noneIn.Has(w) && reaches(w, false) })
	}
	return len(b) == 0 || !slices.ContainsFunc(a, func(v int) bool { return reaches(v, true) })
}

// independent reports whether the graph makes a independent of b, given some others.
func (p *projection) independent(a, b, given Set) bool { return p.separated(a, b, given, nil, nil) }
