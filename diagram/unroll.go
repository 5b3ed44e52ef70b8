package diagram

// This file writes rolled loops out step by step.

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
)

// ErrInsideLoop reports an inner loop that cannot be unrolled alone, since it follows the step of a loop round it.
var ErrInsideLoop = errors.New("this loop can be written out only with the loop round it")

// Unroll returns a diagram equal to d that has no loops, also inside its atoms. Its bundles are spread.
func Unroll(d *Diagram) (*Diagram, error) {
	if !d.Rolled {
		return d, nil
	}
	u := &unroller{free: map[*Diagram][]*Box{}, done: map[*Diagram]*Diagram{}}
	if u.size(d, map[*Diagram]float64{}) > greatestVisits {
		return nil, ErrTooLarge
	}
	if d = u.diagram(d, &binding{done: u.done}); u.err != nil {
		return nil, u.err
	}
	return d, nil
}

type unroller struct {
	// free has the boxes that a node takes from the loops round it.
	free map[*Diagram][]*Box
	read map[*Box]bool
	// done has the nodes that are the same at every step.
	done   map[*Diagram]*Diagram
	points Points
	err    error
}

// A binding has what the boxes of the loops stand for at one step, and the nodes made from them.
type binding struct {
	boxes map[*Box]*Diagram
	done  map[*Diagram]*Diagram
}

// size estimates the nodes and wires that unrolling makes, and notes the boxes that loops read.
func (u *unroller) size(d *Diagram, seen map[*Diagram]float64) float64 {
	if size, ok := seen[d]; ok || !d.Rolled {
		return size
	}
	size := float64(d.Out.Width())
	for part := range d.children() {
		size += u.size(part, seen)
	}
	if d.Loop != nil {
		size += 8 * float64(d.Loop.Steps) * (1 + u.size(d.Parts[0], seen)/8)
		if u.read == nil {
			u.read = map[*Box]bool{}
		}
		for _, read := range d.Loop.Reads {
			u.read[read.Box] = true
		}
	}
	seen[d] = size
	return size
}

func (u *unroller) freeIn(d *Diagram) []*Box {
	free, ok := u.free[d]
	if ok {
		return free
	}
	add := func(boxes ...*Box) {
		for _, b := range boxes {
			if u.read[b] && !slices.Contains(free, b) {
				free = append(free, b)
			}
		}
	}
	add(d.Box)
	for part := range d.children() {
		add(u.freeIn(part)...)
	}
	if d.Loop != nil {
		for _, read := range d.Loop.Reads {
			add(read.Base)
			free = slices.DeleteFunc(free, func(b *Box) bool { return b == read.Box })
		}
	}
	u.free[d] = free
	return free
}

func (u *unroller) diagram(d *Diagram, at *binding) *Diagram {
	done := at.done
	if len(u.freeIn(d)) == 0 {
		if done = u.done; !d.Rolled {
			return d
		}
	}
	if done[d] == nil {
		done[d] = u.rebuild(d, at)
	}
	return done[d]
}

func (u *unroller) rebuild(d *Diagram, at *binding) *Diagram {
	switch d.Op {
	case OpBox:
		return cmp.Or(at.boxes[d.Box], d)
	case OpSpread:
		return u.diagram(d.Parts[0], at)
	case OpScan:
		if steps := u.steps(d, at); u.err == nil {
			return u.scan(d, steps)
		}
		return d
	case OpSumOver:
		return Sum(d.Site, u.steps(d, at)...)
	case OpNet:
		net := Net(u.net(d.Net, at))
		net.Query = d.Query
		return net
	default:
		parts := make([]*Diagram, len(d.Parts))
		for i, part := range d.Parts {
			parts[i] = u.diagram(part, at)
		}
		made := *d
		made.Parts, made.Out, made.Rolled = parts, d.Out.Spread(), false
		if d.Op == OpNamed && d.Name.Args != nil {
			name := *d.Name
			name.Args = slices.Clone(name.Args)
			for i, arg := range name.Args {
				name.Args[i] = u.diagram(arg, at)
			}
			made.Name = &name
		}
		return &made
	}
}

// steps returns the body of a loop at each step.
func (u *unroller) steps(d *Diagram, outer *binding) []*Diagram {
	at := &binding{boxes: map[*Box]*Diagram{}, done: map[*Diagram]*Diagram{}}
	maps.Copy(at.boxes, outer.boxes)
	steps := make([]*Diagram, d.Loop.Steps)
	// Steps that read the same items are one diagram. They are found in a trie, whose nodes are counted from 1.
	type branch struct {
		node int
		item *Diagram
	}
	trie, made := map[branch]int{}, map[int]*Diagram{}
	for k := range steps {
		node := 0
		for _, read := range d.Loop.Reads {
			number := read.Offset + read.Stride*k
			if read.Base != nil {
				if at.boxes[read.Base] == nil { // the loop that reads it is outside the diagram
					u.err = ErrInsideLoop
					return []*Diagram{d.Parts[0]}
				}
				number += at.boxes[read.Base].Count
			}
			next := branch{node, u.item(read, number)}
			if trie[next] == 0 {
				trie[next] = len(trie) + 1
			}
			node, at.boxes[read.Box] = trie[next], next.item
		}
		if made[node] == nil {
			clear(at.done)
			made[node] = u.diagram(d.Parts[0], at)
		}
		steps[k] = made[node]
	}
	return steps
}

// item returns what the box of a read stands for, given the number of its item.
func (u *unroller) item(read Read, number int) *Diagram {
	b := read.Box
	switch {
	case read.Series == nil:
		return u.points.State(b.Out[0], number)
	case read.Series.Table != nil && (b.IsPoint() || read.Gaps) && !b.Continuous():
		points := make([]*Diagram, len(b.Out))
		for i, w := range b.Out {
			points[i] = u.points.State(w, int(read.Series.Table.At(number*len(b.Out)+i).Float()))
		}
		return Par(points...)
	}
	series := read.Series
	if series.items[number] == nil {
		item := *b
		switch n := b.Length(); {
		case series.Table == nil:
			item.Item = &Item{series, number, read.Gaps}
		case b.Continuous():
			item.Table = series.Table.Part(number*n, (number+1)*n)
			if components, _ := item.Table.Floats(); read.Gaps && !slices.ContainsFunc(components, math.IsNaN) {
				item.Kind = Function
			}
		default:
			item.Table = series.Table.Part(number*n, (number+1)*n).Shaped(slices.Concat(b.In, b.Out).Sizes())
		}
		if series.items == nil {
			series.items = map[int]*Diagram{}
		}
		series.items[number] = Of(&item)
	}
	return series.items[number]
}

// scan joins the steps of the scan d.
func (u *unroller) scan(d *Diagram, steps []*Diagram) *Diagram {
	g, n := Boundary(d.In, nil), d.Loop.Carried
	carried, shared := g.In[:n], g.In[n:]
	bundles := make([][]Var, len(d.Out)-n)
	g.Edges = make([]Edge, 0, len(steps))
	for _, step := range steps {
		out := g.Add(step.Out)
		g.Edges = append(g.Edges, Edge{step, slices.Concat(carried, shared), out})
		carried, out = out[:n], out[n:]
		for i, w := range d.Out[n:] {
			width := w.Of.Width()
			bundles[i], out = append(bundles[i], out[:width]...), out[width:]
		}
	}
	g.Out = slices.Concat(carried, slices.Concat(bundles...))
	return Net(g)
}

// net unrolls the edges of g. The other variables keep their numbers if none is a bundle.
func (u *unroller) net(g *Graph, at *binding) *Graph {
	made := &Graph{}
	spread, was := make([][]Var, len(g.Wires)), []Var(nil)
	for v := range g.Wires {
		spread[v] = made.Add(g.Wires[v : v+1].Spread())
		was = append(was, slices.Repeat([]Var{Var(v)}, len(spread[v]))...)
	}
	vars := func(list []Var) (all []Var) {
		for _, v := range list {
			all = append(all, spread[v]...)
		}
		return all
	}
	made.In, made.Out = vars(g.In), vars(g.Out)
	for _, e := range g.Edges {
		made.Edges = append(made.Edges, Edge{u.diagram(e.Of, at), vars(e.In), vars(e.Out)})
	}
	if g.NameOf != nil {
		made.NameOf = func(v Var) string { return g.NameOf(was[v]) }
	}
	return made
}
