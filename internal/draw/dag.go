package draw

// This file draws the open DAG of a diagram: a node for each variable, and an arrow to it from each variable
// that its box reads. An input is square, and an output has a second ring.

import (
	"cmp"
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/internal/draw/layout"
)

var errNoDAG = errors.New("this diagram has a cap or a merge, so it has no DAG")

// dagOf returns a network whose nodes are the variables of net. A box that does not have exactly one
// output is a small node of its own, as in a factor graph.
func (a *artist) dagOf(net *network) (*network, error) {
	dag := &network{}
	nodeOf := map[*variable]int{}
	add := func(n node, parents ...int) int {
		slices.Sort(parents)
		for _, parent := range slices.Compact(parents) {
			v := dag.nodes[parent].out[0]
			dag.links = append(dag.links, link{layout.End{Node: parent}, layout.End{Node: len(dag.nodes)}, v})
			n.in = append(n.in, v)
		}
		dag.nodes = append(dag.nodes, n)
		return len(dag.nodes) - 1
	}
	for _, n := range net.nodes {
		var parents []int
		for _, v := range n.in {
			if _, placed := nodeOf[v]; !placed { // an input comes just before its first reader
				nodeOf[v] = add(node{shape: shapeGiven, label: a.wireLabel(v), out: []*variable{v}})
			}
			parents = append(parents, nodeOf[v])
		}
		switch n.shape {
		case shapeCap, shapeMerge:
			return nil, errNoDAG
		case shapeInput, shapeFork, shapeDiscard, shapeScalar:
			continue
		case shapeOutput:
			if shown := &dag.nodes[parents[0]]; shown.shape == shapeHidden {
				shown.shape = shapeShown
			} else if shown.shape == shapeGiven {
				shown.shape = shapeGivenShown
			}
			continue
		case shapeCup:
			n.out = n.out[:1]
		default:
		}
		if len(n.out) != 1 {
			parents = []int{add(node{shape: shapeFactor, out: []*variable{{wire: &diagram.Wire{}}}}, parents...)}
		}
		for _, v := range n.out {
			nodeOf[v] = add(node{shape: shapeHidden, label: a.wireLabel(v), out: []*variable{v}}, parents...)
		}
	}
	for i, n := range dag.nodes {
		switch name := cmp.Or(n.out[0].name, n.out[0].wire.Name); cmp.Or(a.Shapes[name], a.Shapes[familyOf(name)]) {
		case Box:
			dag.nodes[i].shape = shapeGiven
		case Diamond:
			dag.nodes[i].shape = shapeUtility
		case Dot, Triangle:
		}
	}
	return dag, nil
}

func (a *artist) dag(d *diagram.Diagram) picture {
	net := a.trace(d, a.Depth)
	if a.err == nil {
		net, a.err = a.dagOf(net)
	}
	if a.err != nil || len(net.nodes) == 0 {
		return a.symbol(shapeEmpty, nil)
	}
	g := net.graph()
	for i, n := range net.nodes {
		placed, size := &g.Nodes[i], a.size(n.shape, n.label)
		placed.Half, placed.Length, placed.Sorted = (size.X+1)/2, size.Y, true
		if a.dagStyle.Square {
			placed.Kind = layout.Box // each arrow needs a column of its own
		}
	}
	if !a.arrange(&g, a.dagStyle) {
		return a.symbol(shapeEmpty, nil)
	}
	return picture{width: g.Width, length: g.Length, paint: func(marks *[]mark, corner layout.Point, length int) {
		corner.Y += (length - g.Length) / 2
		place := func(node int) layout.Rect { return g.Nodes[node].Rect.Add(corner) }
		for _, l := range g.Links {
			route := l.Route
			if !a.dagStyle.Square {
				route = l.Passing // on paper, an arrow finds its own way to and from the nodes
			}
			*marks = append(*marks, mark{
				shape: shapeArrow, route: moved(route, corner), rect: place(l.From.Node), target: place(l.To.Node),
				tail: net.nodes[l.From.Node].shape, head: net.nodes[l.To.Node].shape,
			})
		}
		for i, n := range net.nodes {
			*marks = append(*marks, mark{shape: n.shape, label: n.label, rect: place(i)})
		}
	}}
}
