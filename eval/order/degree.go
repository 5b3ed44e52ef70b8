package order

// This file orders the elimination of real variables, whose cost is a cube of dimensions and not a product of sizes.

import (
	"math"
	"slices"
)

// LeastDegree returns the variables of p that some table has and that are not kept, in an order in which each has the
// least total size of neighbours when its turn comes. Sizes are dimensions here.
func LeastDegree(p *Problem) (sequence []Var) {
	scopes, touching := slices.Clone(p.Scopes), make([][]int, len(p.Sizes))
	for i, scope := range scopes {
		for _, v := range scope {
			touching[v] = append(touching[v], i)
		}
	}
	var neighbours []Var
	seen, visit := make([]int, len(p.Sizes)), 0
	degreeOf := func(v Var) (degree float64) {
		visit++
		neighbours, seen[v] = neighbours[:0], visit
		touching[v] = slices.DeleteFunc(touching[v], func(i int) bool { return scopes[i] == nil })
		for _, i := range touching[v] {
			for _, u := range scopes[i] {
				if seen[u] != visit {
					neighbours, seen[u], degree = append(neighbours, u), visit, degree+float64(p.Sizes[u])
				}
			}
		}
		return degree
	}
	// A score is only a lower bound, so that a variable with many neighbours is not counted again as each of them goes.
	q, scores := newQueue(len(p.Sizes)), make([]float64, len(p.Sizes))
	for v := Var(len(p.Sizes) - 1); v >= 0; v-- {
		if !p.Kept[v] && touching[v] != nil {
			scores[v] = degreeOf(v)
			q.set(v, scores[v])
		}
	}
	for len(q.heap) > 0 {
		v := q.pop()
		degree := degreeOf(v)
		if degree > scores[v] {
			scores[v] = degree
			q.set(v, degree)
			continue
		}
		sequence = append(sequence, v)
		for _, i := range touching[v] {
			scopes[i] = nil
		}
		for _, u := range neighbours {
			if touching[u] = append(touching[u], len(scopes)); !p.Kept[u] {
				scores[u] = math.Max(scores[u]-float64(p.Sizes[v]), degree-float64(p.Sizes[u]))
				q.set(u, scores[u])
			}
		}
		scopes = append(scopes, slices.Clone(neighbours))
	}
	return sequence
}
