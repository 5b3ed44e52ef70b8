// Package causal finds the effect of an intervention from the distribution of the observed variables of a graph,
// or shows that it cannot be found. It reads no table.
package causal

import (
	"slices"

	"sdc/internal/lists"
)

// A Graph is a directed acyclic graph. Its variables are numbered from 0, each after its parents.
type Graph []Variable

// A Variable is a node of a Graph.
type Variable struct {
	// Name may be "" for a hidden variable.
	Name    string
	Hidden  bool
	Parents []int
}

// A projection describes each variable without the hidden ones in between (Verma and Pearl's latent projection).
type projection struct {
	budget
	graph    Graph
	children [][]int
	// parents has the observed variables, and causes the hidden ones, that reach a variable through hidden ones alone.
	parents, causes []Set
	// effects has, for a hidden variable, the observed ones that it is a cause of.
	effects []Set
}

func project(g Graph) *projection {
	p := &projection{
		budget: mostSteps, graph: g, children: make([][]int, len(g)),
		parents: make([]Set, len(g)), causes: make([]Set, len(g)), effects: make([]Set, len(g)),
	}
	for v, variable := range g {
		var parents, causes []int
		for _, parent := range variable.Parents {
			p.children[parent] = append(p.children[parent], v)
			if g[parent].Hidden {
				parents, causes = append(parents, p.parents[parent]...), append(append(causes, p.causes[parent]...), parent)
			} else {
				parents = append(parents, parent)
			}
		}
		p.spend(sortCost * (len(parents) + len(causes)))
		p.parents[v], p.causes[v] = SetOf(parents), SetOf(causes)
		if !variable.Hidden {
			for _, cause := range p.causes[v] {
				p.effects[cause] = append(p.effects[cause], v)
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
	return p.reachable(s, among, func(v int) Set { return p.parents[v] })
}

// district returns the variables of among that chains of shared hidden causes join to v: Tian's c-component.
func (p *projection) district(v int, among Set) Set {
	return p.reachable(Set{v}, among, func(v int) Set {
		if p.graph[v].Hidden {
			return p.effects[v]
		}
		return p.causes[v]
	})
}

// reachable returns the variables of among that some steps lead to from s. The way may pass through hidden ones.
func (p *projection) reachable(s, among Set, next func(v int) Set) Set {
	var found []int
	seen := map[int]bool{}
	for waiting := slices.Clone([]int(s)); len(waiting) > 0; {
		v := lists.Pop(&waiting)
		if seen[v] || !p.graph[v].Hidden && !among.Has(v) {
			continue
		}
		seen[v], waiting = true, append(waiting, next(v)...)
		p.spend(sortCost * (1 + len(next(v))))
		if !p.graph[v].Hidden {
			found = append(found, v)
		}
	}
	return SetOf(found)
}

// separated reports whether given d-separates a from b, once the arrows into noneIn and out of noneOut are cut.
// It follows Shachter's Bayes ball from a.
func (p *projection) separated(a, b, given, noneIn, noneOut Set) bool {
	p.spend(len(p.graph) / 32)
	// wentUp and wentDown mark the variables that have passed the ball to their parents, and to their children.
	wentUp, wentDown := make([]bool, len(p.graph)), make([]bool, len(p.graph))
	var reaches func(v int, fromChild bool) bool
	reaches = func(v int, fromChild bool) bool {
		p.spend(2)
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
