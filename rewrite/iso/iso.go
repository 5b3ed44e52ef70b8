// Package iso looks for isomorphisms between coloured graphs with labelled links.
//
// Labels are hashed, so a map that it finds is only a candidate, which the caller must check.
package iso

import "slices"

// A Spend is told of each piece of work. It may panic to end the search.
type Spend func(work int)

// A Graph never has a link between two vertices of one colour.
type Graph struct {
	colours []uint64
	starts  []int32 // the arcs of v are arcs[starts[v]:starts[v+1]]
	arcs    []arc
}

// An arc is one direction of a link.
type arc struct {
	to    int32
	label uint32 // not 0
}

// New returns a graph with a vertex for each colour. It calls links twice, and must be given the same links each time.
func New(colours []uint64, links func(link func(a, b int32, label uint32))) *Graph {
	g := &Graph{colours: colours, starts: make([]int32, len(colours)+2)}
	links(func(a, b int32, _ uint32) {
		g.starts[a+2]++
		g.starts[b+2]++
	})
	for v := 1; v < len(g.starts); v++ {
		g.starts[v] += g.starts[v-1]
	}
	g.arcs = make([]arc, g.starts[len(colours)+1])
	links(func(a, b int32, label uint32) {
		g.arcs[g.starts[a+1]], g.arcs[g.starts[b+1]] = arc{b, label | 1}, arc{a, label | 1}
		g.starts[a+1]++
		g.starts[b+1]++
	})
	return g
}

func (g *Graph) arcsOf(v int32) []arc { return g.arcs[g.starts[v]:g.starts[v+1]] }

// Classes gives the same number to those of the first few vertices that colour refinement cannot tell apart.
// It returns nil if it tells each of them from all others.
func (g *Graph) Classes(count int, spend Spend) []int32 {
	p, classes := g.refine(spend), make([]int32, count)
	for v := range classes {
		classes[v] = p.vertices[v].cell
	}
	if !slices.ContainsFunc(classes, func(c int32) bool { return len(p.members(c)) > 1 }) {
		return nil
	}
	return classes
}
