package draw

// This file hands a network to the layout, and finds its spines: a wire that goes on through step after step,
// as the hidden state of a Markov model does, is drawn as one straight rail.

import (
	"slices"

	"sdc/internal/draw/layout"
)

func (net *network) graph() layout.Graph {
	g := layout.Graph{Nodes: make([]layout.Node, len(net.nodes)), Links: make([]layout.Link, len(net.links))}
	for i, n := range net.nodes {
		g.Nodes[i] = layout.Node{Kind: n.shape.kind(), In: make([]layout.Port, len(n.in)), Out: make([]layout.Port, len(n.out))}
	}
	for i, l := range net.links {
		g.Links[i] = layout.Link{From: l.from, To: l.to}
	}
	net.markSpines(g.Links)
	return g
}

func (s shape) kind() layout.Kind {
	switch s {
	case shapeFork, shapeCup:
		return layout.Fork
	case shapeMerge, shapeCap:
		return layout.Join
	case shapeDiscard, shapeOnes:
		return layout.Mark
	case shapeComb:
		return layout.Comb
	case shapeInput:
		return layout.Input
	case shapeOutput:
		return layout.Output
	case shapeHidden, shapeShown, shapeGiven, shapeGivenShown, shapeUtility, shapeFactor:
		return layout.Block
	default:
		return layout.Box
	}
}

func (net *network) markSpines(links []layout.Link) {
	arriving, leaving := make([][]int, len(net.nodes)), make([][]int, len(net.nodes))
	for i, l := range net.links {
		arriving[l.to.Node], leaving[l.from.Node] = append(arriving[l.to.Node], i), append(leaving[l.from.Node], i)
	}
	next, reach, branches := net.continuations(arriving, leaving)
	for first := range links {
		if branches[first] < 2 || reach[first] < 3 || links[first].Spine {
			continue
		}
		rung := -1
		for i := first; i >= 0; i = next[i] {
			links[i].Spine = true
			side := i // at its end, the rail itself is the last rung
			if legs := leaving[net.links[i].to.Node]; next[i] >= 0 {
				at := slices.IndexFunc(legs, func(j int) bool { return j != next[i] && len(net.nodes[net.links[j].to.Node].out) > 0 })
				if at < 0 {
					continue
				}
				side = legs[at]
			}
			if rung >= 0 && net.alike(net.links[rung].to.Node, net.links[side].to.Node) {
				links[side].Above = &links[rung]
			}
			rung = side
		}
	}
}

// continuations follows each link through the node that it reaches, to the one on its wire that goes on furthest.
// It returns that link or -1, how many follow, and at how many nodes on the way something branches off.
func (net *network) continuations(arriving, leaving [][]int) (next, reach, branches []int) {
	next, reach, branches = make([]int, len(net.links)), make([]int, len(net.links)), make([]int, len(net.links))
	for i, l := range slices.Backward(net.links) {
		n := l.to.Node
		next[i] = -1
		isRival := func(j int) bool { return j != i && net.links[j].wire == l.wire }
		if net.nodes[n].inside != nil || net.nodes[n].shape == shapeComb || slices.ContainsFunc(arriving[n], isRival) {
			continue
		}
		for _, j := range leaving[n] {
			switch {
			case net.links[j].wire != l.wire:
			case reach[j] >= reach[i]:
				next[i], reach[i] = j, reach[j]+1
			case reach[j] == reach[i]-1:
				next[i] = -1
			}
		}
		if next[i] >= 0 {
			branches[i] = branches[next[i]]
			if len(arriving[n])+len(leaving[n]) > 2 {
				branches[i]++
			}
		}
	}
	return next, reach, branches
}

// alike reports whether two nodes make the same wires.
func (net *network) alike(i, j int) bool {
	a, b := net.nodes[i], net.nodes[j]
	return len(a.out) > 0 && slices.EqualFunc(a.out, b.out, func(v, w *variable) bool { return v.wire == w.wire })
}
