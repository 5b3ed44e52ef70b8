package order

// This file improves a plan by simulated annealing on its tree of products: (A·B)·C becomes (A·C)·B.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A branch is a table of a plan. Its scope is its own, to be changed in place.
type branch struct {
	parts         [2]int32
	scope         []Var
	entries, cost float64
}

// A productTree is a plan whose steps can be regrouped.
type productTree struct {
	*Problem
	branches []branch
	// movable lists the branches that rotations may take apart.
	movable   []int32
	isMovable []bool
	flags     []uint8
	spare     []Var
}

// newProductTree leaves alone each part of the tree whose share of the cost is negligible.
func newProductTree(p *Plan) *productTree {
	const negligible = 1e-4
	given := len(p.problem.Scopes)
	tree := &productTree{
		Problem: p.problem, branches: make([]branch, len(p.scopes)),
		isMovable: make([]bool, len(p.scopes)), flags: make([]uint8, len(p.problem.Sizes)),
	}
	below := p.costsBelow()
	for t := range tree.branches {
		b := &tree.branches[t]
		b.parts, b.scope, b.entries = [2]int32{None, None}, p.scopes[t], p.entries[t]
		if t < given {
			continue
		}
		s := p.Steps[t-given]
		if b.parts = [2]int32{s.A, s.B}; s.B == None {
			continue
		}
		if b.cost = p.costOf(t - given); below[t] > negligible*p.Cost {
			b.scope, tree.isMovable[t], tree.movable = slices.Clone(b.scope), true, append(tree.movable, int32(t))
		}
	}
	return tree
}

// anneal tries rotations for some effort, accepting worse ones ever less often.
func (tree *productTree) anneal(effort float64, random *rand.Rand) {
	const hottest, effortOfAMove = 0.25, 120
	sweeps := int(effort/effortOfAMove)/len(tree.movable) + 1
	for sweep := range sweeps {
		temperature := hottest * max(0, 1-1.1*float64(sweep+1)/float64(sweeps))
		for _, t := range tree.movable {
			bits := random.Uint64()
			side := bits & 1
			if !tree.isMovable[tree.branches[t].parts[side]] {
				side ^= 1
			}
			if tree.isMovable[tree.branches[t].parts[side]] {
				// The rise in cost that is allowed has a long tail, as an exponential's would.
				luck := float64(bits>>11+1) / (1 << 53)
				tree.rotate(t, side, bits>>1&1, 1+temperature*(1/math.Sqrt(luck)-1))
			}
		}
	}
}

// rotate exchanges part i of the part on one side of t with the part on the other, if that multiplies the
// cost of the two steps by no more than allowed.
func (tree *productTree) rotate(t int32, side, i uint64, allowed float64) {
	const inInner, inRising, inTop = 1, 2, 4
	top := &tree.branches[t]
	inner := &tree.branches[top.parts[side]]
	staying, rising, sinking := &tree.branches[inner.parts[i^1]], &tree.branches[inner.parts[i]], &tree.branches[top.parts[side^1]]
	for _, v := range top.scope {
		tree.flags[v] = inTop
	}
	outerWork := top.entries
	for _, v := range rising.scope {
		if tree.flags[v] == 0 {
			outerWork *= float64(tree.Sizes[v])
		}
		tree.flags[v] |= inRising
	}
	scope, entries, innerWork := tree.spare[:0], 1.0, 1.0
	for _, part := range [2]*branch{staying, sinking} {
		for _, v := range part.scope {
			if tree.flags[v]&inInner != 0 {
				continue
			}
			if innerWork *= float64(tree.Sizes[v]); tree.flags[v] != 0 {
				scope, entries = append(scope, v), entries*float64(tree.Sizes[v])
			}
			tree.flags[v] |= inInner
		}
	}
	for _, part := range [3]*branch{staying, rising, sinking} {
		for _, v := range part.scope {
			tree.flags[v] = 0
		}
	}
	innerCost, outerCost := cost(innerWork, staying.entries, sinking.entries, entries), cost(outerWork, entries, rising.entries, top.entries)
	if tree.spare = scope; innerCost+outerCost <= allowed*(inner.cost+top.cost) {
		inner.parts[i], top.parts[side^1] = top.parts[side^1], inner.parts[i]
		inner.scope, tree.spare = scope, inner.scope
		inner.entries, inner.cost, top.cost = entries, innerCost, outerCost
	}
}

// follow makes the steps of an annealed tree. The builder has already made those of one table.
func (b *builder) follow(tree *productTree) {
	made := int32(len(b.plan.scopes))
	var join func(t int32) int32
	join = func(t int32) int32 {
		if t < made {
			return t
		}
		parts := tree.branches[t].parts
		return b.join(join(parts[0]), join(parts[1]))
	}
	join(int32(len(tree.branches) - 1))
}
