// Package readback writes a hypergraph with ; and *, layer by layer from its outputs back.
// One that would need much wiring becomes a model.
package readback

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
)

const (
	// mostSwaps is the most swaps in one connected part.
	mostSwaps = 2
	// widestLayer is the most wires side by side that are written without names.
	widestLayer = 16
)

type variable = diagram.Var

// A Same reports whether two diagrams are written alike.
type Same func(a, b *diagram.Diagram) bool

// LayOut returns a diagram that is equal to g.
func LayOut(g *diagram.Graph, same Same) *diagram.Diagram {
	return beside(lists.Map(pieces(g), func(piece *diagram.Graph) *diagram.Diagram {
		if len(piece.Edges) == 1 && len(piece.Wires) == len(piece.In)+len(piece.Out) &&
			slices.Equal(piece.In, piece.Edges[0].In) && slices.Equal(piece.Out, piece.Edges[0].Out) &&
			!lists.Repeats(slices.Concat(piece.In, piece.Out)) {
			return piece.Edges[0].Of
		}
		model := directed(piece)
		d := same.layered(model)
		if mirrored := withJoinsMirrored(model); mirrored != nil {
			if other := same.layered(mirrored); other != nil && (d == nil || slabCount(other) < slabCount(d)) {
				d = other
			}
		}
		if d == nil {
			return diagram.Net(model)
		}
		return d
	}))
}

func slabCount(d *diagram.Diagram) (count int) {
	for _, layer := range d.Parts {
		count += max(1, len(layer.Parts))
	}
	return count
}

// withJoinsMirrored returns g with the inputs of each cap and merge exchanged, or nil if it has none.
func withJoinsMirrored(g *diagram.Graph) *diagram.Graph {
	isJoin := func(e diagram.Edge) bool {
		return e.Of.Op == diagram.OpCap || e.Of.Op == diagram.OpFlip && e.Of.Parts[0].Op == diagram.OpCopy
	}
	if !slices.ContainsFunc(g.Edges, isJoin) {
		return nil
	}
	mirrored := *g
	mirrored.Edges = lists.Map(g.Edges, func(e diagram.Edge) diagram.Edge {
		if isJoin(e) && len(e.In) == 2 {
			e.In = []variable{e.In[1], e.In[0]}
		}
		return e
	})
	return &mirrored
}

// beside returns parts side by side, with neighbouring ids as one, and neighbouring discards too.
func beside(parts []*diagram.Diagram) *diagram.Diagram {
	var joined []*diagram.Diagram
	for len(parts) > 0 {
		first, end := parts[0], 1
		for (first.Op == diagram.OpID || first.Op == diagram.OpDiscard) && end < len(parts) && parts[end].Op == first.Op {
			end++
		}
		wires := slices.Concat(lists.Map(parts[:end], func(d *diagram.Diagram) diagram.Type { return d.In })...)
		switch first.Op {
		case diagram.OpID:
			first = diagram.ID(wires)
		case diagram.OpDiscard:
			first = diagram.Discard(wires)
		default:
		}
		joined, parts = append(joined, first), parts[end:]
	}
	return diagram.Par(joined...)
}

// A slab is one part of a layer.
type slab struct {
	diagram *diagram.Diagram
	in      []variable
}

type layering struct {
	*diagram.Graph
	// front has the variables that the layers so far take in.
	front  []variable
	layers []*diagram.Diagram
	// setter has the edge that sets each variable, or -1 for an input. readers counts its uses by edges not yet laid.
	setter, readers []int
	effects         []diagram.Edge
	left, padding   int
	// widePadding is set once a layer has an id on several wires, which is harder to read than their names.
	widePadding bool
}

// layered returns a model as a sequence of layers, or nil if that would be less clear.
func (same Same) layered(g *diagram.Graph) *diagram.Diagram {
	l := &layering{Graph: g, front: g.Out, setter: slices.Repeat([]int{-1}, len(g.Wires)), readers: make([]int, len(g.Wires))}
	used := lists.Marks(len(g.Wires), g.Out)
	for i, e := range g.Edges {
		for _, v := range e.In {
			l.readers[v]++
			used[v] = true
		}
		for _, v := range e.Out {
			l.setter[v] = i
		}
		if len(e.Out) == 0 {
			l.effects = append(l.effects, e)
		} else {
			l.left++
		}
	}
	for v, isUsed := range used {
		if !isUsed {
			l.readers[v]++
			l.effects = append(l.effects, diagram.Edge{Of: diagram.Discard(g.Wires[v : v+1 : v+1]), In: []variable{variable(v)}})
		}
	}
	for swaps := 0; !l.finished(); {
		switch {
		case len(l.front) > widestLayer || len(l.effects) > widestLayer || l.padding > 2*len(g.Edges)+4:
			return nil
		case l.lay(l.copies()), l.lay(l.boxes()), l.lay(l.withEffect(l.wires(0, len(l.front)))):
		case swaps < mostSwaps && l.lay(l.swapped()):
			swaps++
		default:
			return nil
		}
	}
	if l.widePadding {
		return nil
	}
	if len(l.layers) == 0 {
		return diagram.ID(g.TypeOf(g.In))
	}
	slices.Reverse(l.layers)
	return same.sequence(l.layers)
}

func (l *layering) finished() bool {
	return l.left == 0 && len(l.effects) == 0 && slices.Equal(l.front, l.In)
}

// lay adds a layer, unless it is nil.
func (l *layering) lay(slabs []slab) bool {
	if slabs == nil {
		return false
	}
	l.front = nil
	for _, s := range slabs {
		if l.front = append(l.front, s.in...); s.diagram.Op == diagram.OpID {
			l.padding++
		}
	}
	layer := beside(lists.Map(slabs, func(s slab) *diagram.Diagram { return s.diagram }))
	l.layers = append(l.layers, layer)
	l.widePadding = l.widePadding || layer.Op == diagram.OpPar &&
		slices.ContainsFunc(layer.Parts, func(d *diagram.Diagram) bool { return d.Op == diagram.OpID && len(d.In) > 1 })
	return true
}

// wires returns an id for each of some places in the front.
func (l *layering) wires(from, to int) []slab {
	return lists.Map(l.front[from:to], func(v variable) slab { return slab{diagram.ID(l.Wires[v : v+1 : v+1]), []variable{v}} })
}

// scan returns the layer made by next, which is given each place of the front and returns a slab and its width, or 0.
func (l *layering) scan(next func(at int) (slab, int)) (slabs []slab, changed bool) {
	for at := 0; at < len(l.front); {
		s, width := next(at)
		if changed = changed || width > 0; width == 0 {
			s, width = l.wires(at, at+1)[0], 1
		}
		slabs, at = append(slabs, s), at+width
	}
	return slabs, changed
}

func (l *layering) copyAt(at int) (slab, int) {
	for width := 1; at+2*width <= len(l.front); width++ {
		if vars := l.front[at : at+width]; slices.Equal(vars, l.front[at+width:at+2*width]) {
			return slab{diagram.Copy(l.TypeOf(vars)), vars}, 2 * width
		}
	}
	return slab{}, 0
}

func (l *layering) copies() []slab {
	if slabs, changed := l.scan(l.copyAt); changed {
		return slabs
	}
	return nil
}

// boxAt finds an edge whose outputs are all at a place in the front, and wanted nowhere else.
func (l *layering) boxAt(at int) (slab, int) {
	i := l.setter[l.front[at]]
	if i < 0 {
		return slab{}, 0
	}
	e := l.Edges[i]
	end := min(at+len(e.Out), len(l.front))
	if !slices.Equal(e.Out, l.front[at:end]) || slices.ContainsFunc(e.Out, func(v variable) bool {
		return l.readers[v] > 0 || slices.Contains(l.front[:at], v) || slices.Contains(l.front[end:], v)
	}) {
		return slab{}, 0
	}
	return slab{e.Of, e.In}, len(e.Out)
}

// boxes returns a layer of the edges that are ready, and of the effects that have a place next to them.
func (l *layering) boxes() []slab {
	var read []variable
	slabs, changed := l.scan(func(at int) (slab, int) {
		s, width := l.boxAt(at)
		if width > 0 {
			l.left, read = l.left-1, append(read, s.in...)
		}
		return s, width
	})
	l.read(read)
	if count := len(slabs); !changed && len(l.effects) == 0 {
		return nil
	} else if slabs = l.withNeighbours(slabs); !changed && len(slabs) == count {
		return nil
	}
	return slabs
}

func (l *layering) read(vars []variable) {
	for _, v := range vars {
		l.readers[v]--
	}
}

// withEffect adds some effect at the end of a layer, and those that then have a place.
func (l *layering) withEffect(slabs []slab) []slab {
	if len(l.effects) == 0 {
		return nil
	}
	e := lists.Pop(&l.effects)
	l.read(e.In)
	return l.withNeighbours(append(slabs, slab{e.Of, e.In}))
}

// withNeighbours adds each effect that belongs next to a slab.
func (l *layering) withNeighbours(slabs []slab) []slab {
	for count := -1; count != len(slabs); {
		count = len(slabs)
		l.effects = slices.DeleteFunc(l.effects, func(e diagram.Edge) bool {
			for at, s := range slabs {
				switch {
				case len(s.in) == 0 || len(e.In) == 0:
					continue
				case l.adjoins(s.in[len(s.in)-1], e.In[0]):
					at++
				case !l.adjoins(e.In[len(e.In)-1], s.in[0]):
					continue
				}
				slabs = slices.Insert(slabs, at, slab{e.Of, e.In})
				l.read(e.In)
				return true
			}
			return false
		})
	}
	return slabs
}

// adjoins reports whether b is a copy of a, or comes out just after it.
func (l *layering) adjoins(a, b variable) bool {
	siblings := l.In
	if l.setter[a] >= 0 {
		siblings = l.Edges[l.setter[a]].Out
	}
	at := slices.Index(siblings, a) + 1
	return a == b || at < len(siblings) && siblings[at] == b
}

// swapped returns a layer that exchanges two neighbouring runs of wires, if that lets the next be laid.
func (l *layering) swapped() []slab {
	front := l.front
	for width := 2; width <= len(front); width++ {
		for from := 0; from+width <= len(front); from++ {
			for middle, to := from+1, from+width; middle < to; middle++ {
				first, second := front[middle:to], front[from:middle]
				l.front = slices.Concat(front[:from], first, second, front[to:])
				_, opens := l.scan(l.boxAt)
				helps := opens || l.copies() != nil || l.finished()
				if l.front = front; helps {
					swap := slab{diagram.Swap(l.TypeOf(first), l.TypeOf(second)), slices.Concat(first, second)}
					return slices.Concat(l.wires(0, from), []slab{swap}, l.wires(to, len(front)))
				}
			}
		}
	}
	return nil
}
