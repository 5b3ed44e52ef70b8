package draw

// This file holds the network that a picture shows, and the steps that build it from the inputs upwards.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// A shape is a kind of thing in a picture.
type shape uint8

const (
	shapeBox shape = iota
	shapeState
	shapeEffect
	shapePoint
	shapeCopoint
	shapeDot
	shapeDiamond
	shapeScalar
	shapeFork
	shapeMerge
	shapeCup
	shapeCap
	shapeDiscard
	shapeOnes
	shapeInput
	shapeOutput
	shapeComb

	// Frames, which hold a picture.
	shapeNorm
	shapeLog
	shapeFrame
	shapePlate

	shapeName
	shapeTitle
	shapeSign
	shapeRelation
	shapeEmpty

	// The nodes of a DAG.
	shapeHidden
	shapeShown
	shapeGiven
	shapeGivenShown
	shapeUtility
	shapeFactor

	shapeWire
	shapeArrow
)

// A variable is a wire together with all its copies.
type variable struct {
	// wire is nil for a link that only keeps two nodes in order.
	wire *diagram.Wire
	// name is given by a model.
	name string
}

type node struct {
	shape shape
	label figure.Label
	// in and out have the variable at each port.
	in, out []*variable
	// inside is what a frame holds, with depth levels of names still to open.
	inside *diagram.Diagram
	depth  int
}

type link struct {
	from, to layout.End
	*variable
}

// A network's nodes come after those that feed them, and its links in the order of the nodes that they feed.
type network struct {
	nodes []node
	links []link
}

// A strand is a wire that has yet to arrive anywhere. If it has several ends, they merge when it does.
type strand struct {
	ends []layout.End
	*variable
}

// add adds a node that is fed by some strands, and returns the strands that leave it.
func (t *tracer) add(n node, in []strand) []strand {
	t.spend(1, len(in)+len(n.out))
	ends := make([]layout.End, len(in))
	for i, s := range in {
		ends[i] = t.single(s)
		n.in = append(n.in, s.variable)
	}
	index := len(t.nodes)
	t.nodes = append(t.nodes, n)
	for i, s := range in {
		t.links = append(t.links, link{ends[i], layout.End{Node: index, Port: i}, s.variable})
	}
	out := make([]strand, len(n.out))
	for i, v := range n.out {
		out[i] = strand{[]layout.End{{Node: index, Port: i}}, v}
	}
	return out
}

// single returns the one end of s, made by merging several or from nothing if need be.
func (t *tracer) single(s strand) layout.End {
	switch len(s.ends) {
	case 0:
		return t.add(node{shape: shapeOnes, out: []*variable{s.variable}}, nil)[0].ends[0]
	case 1:
		return s.ends[0]
	}
	return t.gather(node{shape: shapeMerge, out: []*variable{s.variable}}, s)[0].ends[0]
}

// gather adds a node at which the ends of s meet. Unless the drawing is literal, they meet in any order.
func (t *tracer) gather(n node, s strand) []strand {
	legs := make([]strand, len(s.ends))
	for i := range legs {
		legs[i] = strand{s.ends[i : i+1], s.variable}
	}
	out := t.add(n, legs)
	for i := len(t.links) - len(legs); i < len(t.links) && !t.literal; i++ {
		t.links[i].to.Port = 0
	}
	return out
}

// spread adds a node that two legs leave. Unless the drawing is literal, they leave in any order.
func (t *tracer) spread(kind shape, v *variable, stem ...strand) (left, right strand) {
	legs := t.add(node{shape: kind, out: []*variable{v, v}}, stem)
	if t.literal {
		return legs[0], legs[1]
	}
	return legs[0], legs[0]
}

// copy forks s. A copy of a copy is one more leg of the same fork.
func (t *tracer) copy(s strand) (left, right strand) {
	if !t.literal && len(s.ends) == 1 && t.nodes[s.ends[0].Node].shape == shapeFork {
		t.spend(0, 200)
		return s, s
	}
	return t.spread(shapeFork, s.variable, s)
}

func (t *tracer) merge(a, b strand) strand {
	t.spend(0, len(a.ends))
	merged := strand{append(a.ends[:len(a.ends):len(a.ends)], b.ends...), a.variable}
	if t.literal {
		merged.ends = []layout.End{t.single(merged)}
	}
	return merged
}

func (t *tracer) cap(a, b strand) {
	t.gather(node{shape: shapeCap}, strand{[]layout.End{t.single(a), t.single(b)}, a.variable})
}

// stack links a node without outputs to the next node, if that has no inputs.
func (t *tracer) stack(below, above int) {
	if below < 0 || above >= len(t.nodes) || len(t.nodes[below].out)+len(t.nodes[above].in) > 0 {
		return
	}
	unseen := &variable{}
	t.nodes[below].out, t.nodes[above].in = []*variable{unseen}, []*variable{unseen}
	at, _ := slices.BinarySearchFunc(t.links, above, func(l link, node int) int { return l.to.Node - node })
	t.links = slices.Insert(t.links, at, link{layout.End{Node: below}, layout.End{Node: above}, unseen})
}

func variables(wires diagram.Type) []*variable {
	list := make([]*variable, len(wires))
	for i, w := range wires {
		list[i] = &variable{wire: w}
	}
	return list
}
