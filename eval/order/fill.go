package order

// This file eliminates by least fill: first the variable whose neighbours have the fewest missing links.

import (
	"math"
	"slices"
)

// A graph links the variables that share a table.
type graph struct {
	*builder
	links [][]Var
	// A missing link counts as the product of its ends' weights. fill has the sum for each variable.
	weight, fill []float64
}

// leastFill weighs links by their sizes if weighted.
func (b *builder) leastFill(weighted bool) {
	g := b.graph(weighted)
	if g == nil {
		b.plan.Cost = math.Inf(1)
		return
	}
	q := newQueue(len(b.Sizes))
	rescore := func(v Var) {
		if !b.Kept[v] {
			// Of equal fills, the smaller table.
			entries := b.entries(g.links[v])
			q.set(v, g.fill[v]+0.5-0.5/math.Log2(2+entries))
			b.effort += 50
		}
	}
	for v := range Var(len(b.Sizes)) {
		if b.open(v) {
			rescore(v)
		}
	}
	for len(q.heap) > 0 && !b.failed() {
		v := q.pop()
		if b.open(v) {
			b.eliminate(v)
		}
		for _, u := range g.remove(v) {
			rescore(u)
		}
	}
}

// graph returns nil if some variable has so many neighbours that keeping its fill would take too long.
func (b *builder) graph(weighted bool) *graph {
	const crowd = 2000
	n := len(b.Sizes)
	g := &graph{builder: b, links: make([][]Var, n), weight: make([]float64, n), fill: make([]float64, n)}
	for v := range Var(n) {
		if g.weight[v] = 1; weighted {
			g.weight[v] = float64(b.Sizes[v])
		}
		b.mark([]Var{v})
		links := b.scratch[:0]
		for _, t := range b.tablesOf(v) {
			for _, u := range b.plan.scopes[t] {
				if b.seen[u] != b.stamp {
					b.seen[u], links = b.stamp, append(links, u)
				}
			}
		}
		if b.scratch = links; len(links) > crowd {
			return nil
		}
		g.links[v] = append(make([]Var, 0, 2*len(links)), links...)
	}
	for v, links := range g.links {
		b.mark(links)
		total := g.total(links)
		for _, u := range links {
			g.fill[v] += g.weight[u] * (total - g.weight[u] - g.marked(g.links[u])) / 2
		}
	}
	b.effort += 150 * float64(n)
	return g
}

func (g *graph) total(vars []Var) (weight float64) {
	for _, v := range vars {
		weight += g.weight[v]
	}
	return weight
}

func (g *graph) marked(vars []Var) (weight float64) {
	for _, v := range vars {
		if g.seen[v] == g.stamp {
			weight += g.weight[v]
		}
	}
	g.effort += 2 * float64(len(vars))
	return weight
}

// remove links the neighbours of v to each other, takes v out, and returns the variables whose fill changed.
func (g *graph) remove(v Var) []Var {
	around := g.links[v]
	changed := g.scratch[:0]
	changed = append(changed, around...)
	for i := 0; i < len(around) && g.fill[v] > 0; i++ {
		g.mark(g.links[around[i]])
		for _, y := range around[i+1:] {
			if g.seen[y] != g.stamp {
				changed = g.link(around[i], y, changed)
			}
		}
	}
	total := g.total(around)
	for _, u := range around {
		at := slices.Index(g.links[u], v)
		g.links[u] = slices.Delete(g.links[u], at, at+1)
		g.fill[u] -= g.weight[v] * (g.total(g.links[u]) - (total - g.weight[u]))
		g.effort += 3 * float64(len(g.links[u]))
	}
	g.links[v], g.scratch = nil, changed
	g.mark([]Var{v})
	return slices.DeleteFunc(changed, func(u Var) bool {
		again := g.seen[u] == g.stamp
		g.seen[u] = g.stamp
		return again
	})
}

// link joins x, whose neighbours are marked, to y, and appends their common neighbours to changed.
func (g *graph) link(x, y Var, changed []Var) []Var {
	common := 0.0
	for _, u := range g.links[y] {
		if g.seen[u] == g.stamp {
			common += g.weight[u]
			g.fill[u] -= g.weight[x] * g.weight[y]
			changed = append(changed, u)
		}
	}
	g.fill[x] += g.weight[y] * (g.total(g.links[x]) - common)
	g.fill[y] += g.weight[x] * (g.total(g.links[y]) - common)
	g.links[x], g.links[y], g.seen[y] = append(g.links[x], y), append(g.links[y], x), g.stamp
	g.effort += 30 + 3*float64(len(g.links[x])+len(g.links[y]))
	return changed
}
