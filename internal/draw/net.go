package draw

// This file traces a diagram that was written with named wires, and so says nothing of copies or bends.

import (
	"cmp"
	"slices"

	"sdc/diagram"
)

// A use is the state of one variable of a net.
type use struct {
	strand
	// left is how many more legs will be taken from it.
	left  int
	taken bool
}

// net gives each variable one fork for all its readers. What sets a variable after it has been read, as in
// a feedback loop, is joined to one more leg by a cap.
func (t *tracer) net(g *diagram.Graph, in []strand, depth int) []strand {
	if !t.fits(len(g.Edges)) || !t.spend(0, 10*len(g.Wires)) {
		return nil
	}
	defer func(literal bool) { t.literal = literal }(t.literal)
	t.literal = false // a net has no copy or swap of its own to keep
	edges := settersFirst(g)
	uses := countUses(g, edges)
	set := func(v diagram.Var, s strand, rename bool) {
		u := &uses[v]
		if u.name != "" && (rename || s.name == "") {
			s.name = u.name
		}
		switch {
		case u.taken:
			t.cap(t.take(u), s)
		case u.ends == nil:
			u.strand = s
		default:
			u.strand = t.merge(u.strand, s)
		}
	}
	take := func(vars []diagram.Var) []strand {
		strands := make([]strand, len(vars))
		for i, v := range vars {
			strands[i] = t.take(&uses[v])
		}
		return strands
	}
	for i, s := range in {
		set(g.In[i], s, false)
	}
	for _, e := range edges {
		for i, s := range t.follow(e.Of, take(e.In), depth) {
			set(e.Out[i], s, true)
		}
		if t.err != nil {
			return nil
		}
	}
	out := take(g.Out)
	for _, u := range uses {
		switch {
		case u.taken:
		case len(u.ends) == 0:
			t.cap(t.spread(shapeCup, u.variable))
		case len(u.ends) == 2:
			t.gather(node{shape: shapeCap}, u.strand)
		default:
			t.add(node{shape: shapeDiscard}, []strand{u.strand})
		}
	}
	return out
}

// nameEnds gives the wires outside a frame the names that they have in the net inside it.
func nameEnds(g *diagram.Graph, in []strand, out []*variable) {
	if g.NameOf == nil {
		return
	}
	for i, s := range in {
		s.name = cmp.Or(s.name, g.NameOf(g.In[i]))
	}
	for i, v := range out {
		v.name = g.NameOf(g.Out[i])
	}
}

func countUses(g *diagram.Graph, edges []diagram.Edge) []use {
	uses := make([]use, len(g.Wires))
	for i, v := range variables(g.Wires) {
		if g.NameOf != nil {
			v.name = g.NameOf(diagram.Var(i))
		}
		uses[i].variable = v
	}
	for _, e := range edges {
		for _, v := range e.In {
			uses[v].left++
		}
		for _, v := range e.Out {
			if uses[v].left > 0 {
				uses[v].left++
			}
		}
	}
	for _, v := range g.Out {
		uses[v].left++
	}
	return uses
}

// take returns a leg of a variable.
func (t *tracer) take(u *use) (leg strand) {
	u.left--
	u.taken = true
	switch {
	case u.left == 0:
		return u.strand
	case u.left == 1 && u.ends == nil:
		leg, u.strand = t.spread(shapeCup, u.variable)
	default:
		leg, u.strand = t.copy(u.strand)
	}
	return leg
}

// settersFirst returns the edges in their own order, but each after those that set its inputs, if it can.
func settersFirst(g *diagram.Graph) []diagram.Edge {
	setters := make([][]int, len(g.Wires))
	for i, e := range g.Edges {
		for _, v := range e.Out {
			setters[v] = append(setters[v], i)
		}
	}
	var edges []diagram.Edge
	seen := make([]bool, len(g.Edges))
	var visit func(int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for _, v := range g.Edges[i].In {
			waiting := setters[v]
			setters[v] = nil
			for _, setter := range waiting {
				visit(setter)
			}
		}
		edges = append(edges, g.Edges[i])
	}
	for i := range g.Edges {
		visit(i)
	}
	return edges
}

func mirrorNet(g *diagram.Graph) *diagram.Graph {
	mirrored := &diagram.Graph{Wires: g.Wires, In: g.Out, Out: g.In, NameOf: g.NameOf}
	for _, e := range slices.Backward(g.Edges) {
		mirrored.Edges = append(mirrored.Edges, diagram.Edge{Of: diagram.Flip(e.Of), In: e.Out, Out: e.In})
	}
	return mirrored
}
