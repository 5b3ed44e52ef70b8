package readback

// Giving a graph a direction: each variable set once, before its use, with flips, caps and ones where it needs them.

import (
	"cmp"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
)

const (
	// unset marks a variable that is not yet known.
	unset variable = -1
	// mostWriters bounds the edges that rank reads at one variable.
	mostWriters = 8
)

func unsetVariables(n int) []variable { return slices.Repeat([]variable{unset}, n) }

type director struct {
	from, to *diagram.Graph
	// now has the latest variable of to that holds each variable of from, or unset. wanted counts its uses still to come.
	now    []variable
	wanted []int
	done   []bool
	// readers and writers have the edges with each variable as an input and as an output.
	readers, writers [][]int
	// unsetIn and unsetOut count the variables of each edge that are not set.
	unsetIn, unsetOut []int
	// forwards and backwards have the edges with all their inputs set, and all their outputs.
	forwards, backwards []int
}

// directed returns g as a model. It keeps g's variables and may add more.
func directed(g *diagram.Graph) *diagram.Graph {
	d := &director{
		from: g, to: &diagram.Graph{Wires: slices.Clone(g.Wires)},
		now: unsetVariables(len(g.Wires)), wanted: make([]int, len(g.Wires)), done: make([]bool, len(g.Edges)),
		readers: make([][]int, len(g.Wires)), writers: make([][]int, len(g.Wires)),
	}
	var states []int
	for i, e := range g.Edges {
		d.unsetIn, d.unsetOut = append(d.unsetIn, len(e.In)), append(d.unsetOut, len(e.Out))
		for _, v := range e.In {
			d.readers[v] = append(d.readers[v], i)
			d.wanted[v]++
		}
		for _, v := range e.Out {
			d.writers[v] = append(d.writers[v], i)
		}
		if len(e.In) == 0 {
			states = append(states, i)
		}
	}
	for _, v := range g.Out {
		d.wanted[v]++
	}
	d.to.In, d.to.Edges = d.setAll(g.In)
	d.advance()
	ranks := lists.Map(g.Edges, d.rank)
	slices.SortStableFunc(states, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	for _, i := range states {
		d.place(i)
		d.advance()
	}
	for i := range g.Edges {
		for len(d.backwards) > 0 {
			d.place(lists.Pop(&d.backwards))
			d.advance()
		}
		d.place(i)
		d.advance()
	}
	d.to.Out = d.read(g.Out)
	return d.to
}

// rank is lower for a state that should rather set its outputs than be flipped onto them.
func (d *director) rank(e diagram.Edge) (rank int) {
	for _, v := range e.Out {
		writers := d.writers[v][:min(len(d.writers[v]), mostWriters)]
		hasInputs := func(i int) bool { return len(d.from.Edges[i].In) > 0 && d.from.Edges[i].Of.Op != diagram.OpSupport }
		if slices.ContainsFunc(writers, hasInputs) {
			return 3
		}
		if len(writers) > 1 && (e.Of.Op != diagram.OpBox && e.Of.Op != diagram.OpNorm || e.Of.Op == diagram.OpBox && e.Of.Box.IsPoint()) {
			rank = 2
		} else if len(writers) > 1 && len(e.Out) == 1 {
			rank = 1
		}
	}
	return rank
}

func (d *director) advance() {
	for len(d.forwards) > 0 {
		next := d.forwards[0]
		d.forwards = d.forwards[1:]
		d.place(next)
	}
}

func (d *director) place(i int) {
	if d.done[i] {
		return
	}
	d.done[i] = true
	e := d.from.Edges[i]
	for _, v := range e.In {
		d.wanted[v]--
	}
	if d.unsetOut[i] == 0 && d.unsetIn[i] == len(e.In) && len(e.In)+len(e.Out) > 0 {
		e = diagram.Edge{Of: diagram.Flip(e.Of), In: e.Out, Out: e.In}
	}
	e.In = d.read(e.In)
	var joins []diagram.Edge
	e.Out, joins = d.setAll(e.Out)
	d.to.Edges = append(append(d.to.Edges, e), joins...)
}

// read returns what now holds some variables. One that is not set is set by ones.
func (d *director) read(vars []variable) []variable {
	return lists.Map(vars, func(v variable) variable {
		if d.now[v] == unset {
			outputs, _ := d.setAll([]variable{v})
			d.to.Edges = append(d.to.Edges, diagram.Edge{Of: diagram.Flip(diagram.Discard(d.to.TypeOf(outputs))), Out: outputs})
		}
		return d.now[v]
	})
}

func (d *director) another(v variable) variable {
	d.to.Wires = append(d.to.Wires, d.to.Wires[v])
	return variable(len(d.to.Wires) - 1)
}

// setAll marks some variables as set. For one that already is, it returns a new one, and a cap or merge to join them.
func (d *director) setAll(vars []variable) (distinct []variable, joins []diagram.Edge) {
	for _, v := range vars {
		if d.now[v] != unset {
			wire, again := diagram.Type{d.to.Wires[v]}, d.another(v)
			join := diagram.Edge{Of: diagram.Cap(wire), In: []variable{d.now[v], again}}
			if d.wanted[v] > 0 {
				d.now[v] = d.another(v)
				join.Of, join.Out = diagram.Flip(diagram.Copy(wire)), []variable{d.now[v]}
			}
			distinct, joins = append(distinct, again), append(joins, join)
			continue
		}
		d.now[v], distinct = v, append(distinct, v)
		for _, i := range d.readers[v] {
			if d.unsetIn[i]--; d.unsetIn[i] == 0 {
				d.forwards = append(d.forwards, i)
			}
		}
		for _, i := range d.writers[v] {
			if d.unsetOut[i]--; d.unsetOut[i] == 0 {
				d.backwards = append(d.backwards, i)
			}
		}
	}
	return distinct, joins
}

// pieces splits g into graphs that stand side by side, scalars first and divisors last. It leaves out variables that nothing touches.
func pieces(g *diagram.Graph) []*diagram.Graph {
	leader := lists.UpTo[variable](len(g.Wires))
	join := func(vars []variable) {
		for _, v := range vars {
			leader[diagram.Root(leader, v)] = diagram.Root(leader, vars[0])
		}
	}
	for _, e := range g.Edges {
		join(slices.Concat(e.In, e.Out))
	}
	order, ok := portOrder(g, leader)
	if !ok {
		ports := slices.Concat(g.In, g.Out)
		join(ports)
		order = []variable{diagram.Root(leader, ports[0])}
	}
	pieceOf, local := map[variable]*diagram.Graph{}, unsetVariables(len(g.Wires))
	open := lists.Map(order, func(v variable) *diagram.Graph {
		pieceOf[v] = &diagram.Graph{}
		return pieceOf[v]
	})
	renumbered := func(v variable) variable {
		if piece := pieceOf[diagram.Root(leader, v)]; local[v] == unset {
			local[v], piece.Wires = variable(len(piece.Wires)), append(piece.Wires, g.Wires[v])
		}
		return local[v]
	}
	var closed, divisors []*diagram.Graph
	for _, e := range g.Edges {
		vars := slices.Concat(e.In, e.Out)
		if len(vars) == 0 {
			list := &closed
			if e.Of.Op == diagram.OpQuotient {
				list = &divisors
			}
			*list = append(*list, &diagram.Graph{Edges: []diagram.Edge{e}})
			continue
		}
		first := diagram.Root(leader, vars[0])
		if pieceOf[first] == nil {
			pieceOf[first] = &diagram.Graph{}
			closed = append(closed, pieceOf[first])
		}
		moved := diagram.Edge{Of: e.Of, In: lists.Map(e.In, renumbered), Out: lists.Map(e.Out, renumbered)}
		pieceOf[first].Edges = append(pieceOf[first].Edges, moved)
	}
	for _, v := range g.In {
		pieceOf[diagram.Root(leader, v)].In = append(pieceOf[diagram.Root(leader, v)].In, renumbered(v))
	}
	for _, v := range g.Out {
		pieceOf[diagram.Root(leader, v)].Out = append(pieceOf[diagram.Root(leader, v)].Out, renumbered(v))
	}
	return slices.Concat(closed, open, divisors)
}

// portOrder returns the connected parts that have ports, from left to right, unless their wires cross.
func portOrder(g *diagram.Graph, leader []variable) (order []variable, ok bool) {
	parts := func(ports []variable) []variable {
		return slices.Compact(lists.Map(ports, func(v variable) variable { return diagram.Root(leader, v) }))
	}
	in, out := parts(g.In), parts(g.Out)
	hasOutput := lists.Marks(len(g.Wires), out)
	for len(in)+len(out) > 0 {
		switch {
		case len(in) > 0 && len(out) > 0 && in[0] == out[0]:
			order, in, out = append(order, in[0]), in[1:], out[1:]
		case len(in) > 0 && (!hasOutput[in[0]] || len(out) == 0):
			order, in = append(order, in[0]), in[1:]
		default:
			order, out = append(order, out[0]), out[1:]
		}
	}
	return order, !lists.Repeats(order)
}
