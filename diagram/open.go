package diagram

// This file opens a diagram into a graph.

import (
	"errors"
	"slices"

	"sdc/internal/grow"
)

// ErrTooLarge reports a diagram past Limit.
var ErrTooLarge = errors.New("this diagram has more than the limit of 10 million boxes or wires")

// Open returns d as a graph whose edges are its atoms, in the order in which they are written.
// A flipped atom keeps its own inputs and outputs. If keep is not nil, a part below d for which it
// returns true stays one edge.
//
// Loops are unrolled, unless they are kept. But a bundle that no Spread in d spreads stays one variable, and its
// scan one edge. A loop inside an atom stays as it is.
func Open(d *Diagram, keep func(*Diagram) bool) (*Graph, error) {
	if keep == nil && d.Weight > greatestVisits {
		return nil, ErrTooLarge
	}
	o := opener{keep: keep}
	in, out := o.unset(len(d.In)), o.unset(len(d.Out))
	for i, w := range d.In {
		in[i] = o.fresh(w)
	}
	o.open(d, in, out)
	if o.err != nil {
		return nil, o.err
	}
	if o.full() {
		return nil, ErrTooLarge
	}
	return o.graph(in, out), nil
}

// greatestVisits bounds the time that Open spends on wiring, which adds no edges.
const greatestVisits = 8 * Limit

// unknown marks a port whose variable is not yet known.
const unknown Var = -1

// An opener hands each part the ports on its two sides. A part fills those that are unknown
// and joins those that are not, by union-find.
type opener struct {
	keep      func(*Diagram) bool
	wires     Type
	parent    []Var
	edges     []Edge
	spare     []Var
	visits    int
	minusOne  *Diagram
	err       error
	redundant bool
}

func (o *opener) full() bool {
	return o.err != nil || len(o.edges) > Limit || len(o.wires) > Limit || o.visits > greatestVisits
}

func (o *opener) visit(d *Diagram, in, out []Var) {
	o.visits += 1 + (len(in)+len(out))/8
	switch {
	case o.full():
	case o.keep != nil && !d.Op.IsAtom() && o.keep(d):
		o.edge(d, in, out)
	default:
		o.open(d, in, out)
	}
}

func (o *opener) open(d *Diagram, in, out []Var) {
	switch d.Op {
	case OpID:
		o.join(d.In, in, out)
	case OpSwap:
		moved := len(in) - d.Count
		o.join(d.In, in[:d.Count], out[moved:])
		o.join(d.Out, in[d.Count:], out[:moved])
	case OpCopy:
		o.join(d.In, in, out[:len(in)])
		o.join(d.In, in, out[len(in):])
	case OpDiscard:
		o.join(d.In, in, in)
	case OpCap:
		o.join(d.In, in[:len(in)/2], in[len(in)/2:])
	case OpFlip:
		o.visit(d.Parts[0], out, in)
	case OpNamed:
		o.visit(d.Parts[0], in, out)
	case OpSeq:
		o.sequence(d.Parts, len(d.Parts), in, out)
	case OpRepeat:
		o.sequence(d.Parts, d.Count, in, out)
	case OpPar:
		for _, part := range d.Parts {
			o.visit(part, in[:len(part.In)], out[:len(part.Out)])
			in, out = in[len(part.In):], out[len(part.Out):]
		}
	case OpNet:
		o.net(d, in, out)
	case OpLog:
		o.log(d, in, out)
	case OpScan, OpSumOver, OpSpread:
		o.unroll(d, in, out)
	default:
		o.edge(d, in, out)
	}
}

func (o *opener) unroll(d *Diagram, in, out []Var) {
	if d.Out.Bundled() {
		o.edge(d, in, out)
		return
	}
	if d, o.err = Unroll(d); o.err == nil {
		o.open(d, in, out)
	}
}

// sequence opens n steps, going round parts.
func (o *opener) sequence(parts []*Diagram, n int, in, out []Var) {
	for i := 0; i < n && !o.full(); i++ {
		part, next := parts[i%len(parts)], out
		if i < n-1 {
			next = o.unset(len(part.Out))
		}
		o.visit(part, in, next)
		in = next
	}
}

func (o *opener) net(d *Diagram, in, out []Var) {
	g := d.Net
	local := o.unset(len(g.Wires))
	attach := func(vars, ports []Var) {
		for i, v := range vars {
			o.join(g.Wires[v:], local[v:v+1], ports[i:i+1])
		}
	}
	attach(g.In, in)
	attach(g.Out, out)
	o.join(g.Wires, local, local)
	ports := func(vars []Var) []Var {
		list := o.unset(len(vars))
		attach(vars, list)
		return list
	}
	for _, e := range g.Edges {
		o.visit(e.Of, ports(e.In), ports(e.Out))
	}
}

func (o *opener) log(d *Diagram, in, out []Var) {
	if o.minusOne == nil {
		o.minusOne = Number(-1)
	}
	o.join(d.In, in, in)
	o.join(d.Out, out, out)
	o.edge(o.minusOne, nil, nil)
	o.edge(d.Parts[0], slices.Concat(in, out), nil)
}

func (o *opener) edge(d *Diagram, in, out []Var) {
	o.join(d.In, in, in)
	o.join(d.Out, out, out)
	ports := o.unset(len(in) + len(out))
	copy(ports[copy(ports, in):], out)
	o.edges = grow.Append(o.edges, Edge{d, ports[:len(in):len(in)], ports[len(in):]})
}

// join makes a[i] and b[i] one variable, on the wire t[i].
func (o *opener) join(t Type, a, b []Var) {
	for i := range a {
		switch {
		case a[i] == unknown && b[i] == unknown:
			a[i] = o.fresh(t[i])
			b[i] = a[i]
		case a[i] == unknown:
			a[i] = b[i]
		case b[i] == unknown:
			b[i] = a[i]
		case &a[i] != &b[i]:
			o.redundant = o.redundant || t[i].Kind == RealWire && Root(o.parent, a[i]) == Root(o.parent, b[i])
			Unite(o.parent, a[i], b[i])
		}
	}
}

func (o *opener) fresh(w *Wire) Var {
	v := Var(len(o.wires))
	o.wires, o.parent = grow.Append(o.wires, w), grow.Append(o.parent, v)
	return v
}

// unset returns n unknown ports, cut from a shared block.
func (o *opener) unset(n int) []Var {
	if len(o.spare) < n {
		o.spare = slices.Repeat([]Var{unknown}, max(n, min(32+4*len(o.edges), 1<<14)))
	}
	ports := o.spare[:n:n]
	o.spare = o.spare[n:]
	return ports
}

// graph numbers the classes of variables from 0.
func (o *opener) graph(in, out []Var) *Graph {
	g := &Graph{Wires: o.wires[:0], Edges: o.edges, In: in, Out: out, Redundant: o.redundant}
	number := o.parent // a parent is never later than its child, so it is renumbered first
	for v, parent := range o.parent {
		if parent != Var(v) {
			number[v] = number[parent]
			continue
		}
		number[v] = Var(len(g.Wires))
		g.Wires = append(g.Wires, o.wires[v])
	}
	renumber := func(vars []Var) {
		for i, v := range vars {
			vars[i] = number[v]
		}
	}
	renumber(in)
	renumber(out)
	for _, e := range g.Edges {
		renumber(e.In)
		renumber(e.Out)
	}
	return g
}
