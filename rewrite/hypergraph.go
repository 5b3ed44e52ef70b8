package rewrite

// A term that is being rewritten in place, with a worklist, so that a step costs only what it touches.

import (
	"iter"
	"slices"

	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// fewEdges is the most edges at a variable that are searched one by one.
const fewEdges = 8

type hypergraph struct {
	*normaliser
	term // a removed edge has no symbol
	// zero is set once the whole term is known to be 0.
	zero bool
	// assumed holds at the entry that the ports stand for.
	assumed []implication
	// factsOnly is set if the edges only record what is not 0; see chase.go.
	factsOnly bool

	nodes []node
	links []link
	spare []variable
	// queue waits for the local laws, unmatched for the rules, and loose for a check that something touches it.
	queue, unmatched []int32
	queued           []bool
	loose            []variable
	// seen counts the unmatched edges that are already in the order in which rules try them.
	seen int

	twins map[uint64]int32
	uses  map[*symbol][]int32

	// The marks of floods; see cancel.go.
	stamp                      int
	edgeStamps, variableStamps []int
}

type node struct {
	parent variable
	degree int32
	first  int32 // a link, counted from 1
	port   bool
}

type link struct{ edge, next int32 }

// newHypergraph returns an empty hypergraph with a variable for each wire, and room for some edges.
func (n *normaliser) newHypergraph(wires diagram.Type, ports []variable, edges int) *hypergraph {
	n.spend(8 + len(wires))
	h := &hypergraph{normaliser: n, nodes: make([]node, len(wires), len(wires)+4), loose: firstVariables(len(wires))}
	h.wires, h.ports = slices.Clone(wires), ports
	h.edges, h.links = make([]edge, 0, edges+2), make([]link, 0, 2*edges+4)
	h.queue, h.queued = make([]int32, 0, edges+2), make([]bool, 0, edges+2)
	for v := range h.nodes {
		h.nodes[v].parent = variable(v)
	}
	for _, v := range ports {
		h.nodes[v].port = true
	}
	return h
}

// load returns t as a hypergraph, with the same numbers for variables and edges.
func (n *normaliser) load(t *term) *hypergraph {
	h := n.newHypergraph(t.wires, t.ports, len(t.edges))
	h.scale = t.scale
	for _, e := range t.edges {
		h.add(e)
	}
	return h
}

// reserve makes room for more variables and edges. It at least doubles, which append does not do for long slices.
func (h *hypergraph) reserve(variables, edges int) {
	h.wires, h.nodes, h.loose = grow.Room(h.wires, variables), grow.Room(h.nodes, variables), grow.Room(h.loose, variables)
	h.edges, h.queued, h.queue = grow.Room(h.edges, edges), grow.Room(h.queued, edges), grow.Room(h.queue, edges)
	h.links = grow.Room(h.links, 2*edges)
}

func (h *hypergraph) fresh(wire *diagram.Wire) variable {
	v := variable(len(h.wires))
	h.wires, h.nodes, h.loose = append(h.wires, wire), append(h.nodes, node{parent: v}), append(h.loose, v)
	return v
}

func (h *hypergraph) find(v variable) variable {
	for h.nodes[v].parent != v {
		h.nodes[v].parent = h.nodes[h.nodes[v].parent].parent
		v = h.nodes[v].parent
	}
	return v
}

func (h *hypergraph) multiply(by arith.Ratio) {
	if !by.IsOne() {
		h.afford(h.scale.Bits() + by.Bits())
		h.scale, h.zero = h.scale.Times(by), h.zero || by.Sign() == 0
	}
}

// add attaches a copy of e.
func (h *hypergraph) add(e edge) {
	h.spend(2 + len(e.args)/2)
	if len(h.spare) < len(e.args) {
		h.spare = make([]variable, max(len(e.args), min(2*cap(h.edges), 1<<14)))
	}
	i, args := int32(len(h.edges)), h.spare[:len(e.args):len(e.args)]
	h.spare = h.spare[len(args):]
	for place, v := range e.args {
		args[place] = h.find(v)
	}
	e.args = args
	h.edges, h.queued = append(h.edges, e), append(h.queued, false)
	for _, v := range args {
		h.attach(i, v)
	}
	if h.uses != nil {
		h.uses[e.symbol] = append(h.uses[e.symbol], i)
	}
	h.push(i)
}

func (h *hypergraph) attach(i int32, v variable) {
	n := &h.nodes[v]
	h.links = grow.Append(h.links, link{i, n.first})
	n.first = int32(len(h.links))
	if n.degree++; n.degree == fewEdges+1 {
		h.wake(v) // from now on its edges find their twins by the index
	}
}

func (h *hypergraph) push(i int32) {
	if !h.queued[i] {
		h.queued[i] = true
		h.queue = append(h.queue, i)
	}
}

func (h *hypergraph) wake(v variable) {
	for i := range h.around(v) {
		h.push(i)
	}
}

// remove detaches an edge and returns it.
func (h *hypergraph) remove(i int32) edge {
	e := h.edges[i]
	h.edges[i].symbol = nil
	for _, v := range e.args {
		h.nodes[v].degree--
		switch degree := h.nodes[v].degree; {
		case degree == 0:
			h.loose = append(h.loose, v)
		case degree == 1, degree <= fewEdges && len(h.rules) > 0:
			h.wake(v)
		}
	}
	return e
}

// around yields the edges at v, once for each place, and unlinks those that were removed.
func (h *hypergraph) around(v variable) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		previous := int32(0)
		for at := h.nodes[v].first; at != 0; at = h.links[at-1].next {
			switch l := h.links[at-1]; {
			case h.edges[l.edge].symbol != nil:
				if previous = at; !yield(l.edge) {
					return
				}
			case previous != 0:
				h.links[previous-1].next = l.next
			case h.nodes[v].first == at:
				h.nodes[v].first = l.next
			}
		}
	}
}

// lowerDegree returns whichever of two variables has fewer edges. Either may be unset.
func (h *hypergraph) lowerDegree(a, b variable) variable {
	if a == unset || b != unset && h.nodes[b].degree < h.nodes[a].degree {
		return b
	}
	return a
}

func (h *hypergraph) leastDegree(vars []variable) variable {
	best := unset
	for _, v := range vars {
		best = h.lowerDegree(best, v)
	}
	return best
}

// candidates yields some edges with the symbol s: at least those that touch v, or all of them if v is unset.
func (h *hypergraph) candidates(s *symbol, v variable) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if v != unset && (h.nodes[v].degree <= fewEdges || int(h.nodes[v].degree) < len(h.usesOf(s))) {
			for i := range h.around(v) {
				if h.spend(1); h.edges[i].symbol == s && !yield(i) {
					return
				}
			}
			return
		}
		uses := h.usesOf(s)
		for len(uses) > 0 && h.edges[uses[0]].symbol == nil {
			uses = uses[1:]
			h.uses[s] = uses
		}
		for _, i := range uses {
			if h.spend(1); h.edges[i].symbol == s && !yield(i) {
				return
			}
		}
	}
}

func (h *hypergraph) usesOf(s *symbol) []int32 {
	if h.uses == nil {
		h.uses = map[*symbol][]int32{}
		for i, e := range h.edges {
			h.uses[e.symbol] = append(h.uses[e.symbol], int32(i))
		}
	}
	return h.uses[s]
}

// merge makes two variables one, moving the edges of the one that has fewer.
func (h *hypergraph) merge(a, b variable) {
	if a, b = h.find(a), h.find(b); a == b {
		return
	}
	if h.nodes[a].degree < h.nodes[b].degree {
		a, b = b, a
	}
	for i := range h.around(b) {
		args := h.edges[i].args
		h.spend(1 + len(args)/fewEdges)
		args[slices.Index(args, b)] = a
		h.attach(i, a)
		h.push(i)
	}
	h.nodes[a].port = h.nodes[a].port || h.nodes[b].port
	h.nodes[b], h.wires[b] = node{parent: a}, nil
	h.loose = append(h.loose, a)
}

// splice multiplies by t, with its ports at args.
func (h *hypergraph) splice(t *term, args []variable) {
	h.multiply(t.scale)
	h.reserve(len(t.wires), len(t.edges))
	local := unsetVariables(len(t.wires))
	for i, v := range t.ports {
		if local[v] != unset {
			h.merge(local[v], args[i])
		}
		local[v] = args[i]
	}
	for v, wire := range t.wires {
		if local[v] == unset && wire != nil {
			local[v] = h.fresh(wire)
		}
	}
	var moved []variable
	for _, e := range t.edges {
		moved = moved[:0]
		for _, v := range e.args {
			moved = append(moved, local[v])
		}
		e.args = moved
		h.add(e)
	}
}

// insert multiplies by f, with its ports at args. A sum stays one edge until reduce distributes it.
func (h *hypergraph) insert(f *form, args []variable) {
	switch len(f.terms) {
	case 0:
		h.zero = true
	case 1:
		h.splice(f.terms[0], args)
	default:
		if f.sum == nil {
			f.sum = h.frame(diagram.OpSum, len(f.wires), f, nil)
		}
		h.add(edge{symbol: f.sum, args: args})
	}
}

// export returns the term as it now is, without what was removed. It uses up the hypergraph.
func (h *hypergraph) export() *term {
	t := &term{scale: h.scale, wires: h.wires[:0], edges: h.edges[:0]}
	number := make([]variable, len(h.wires))
	for v, wire := range h.wires {
		if wire != nil {
			number[v] = variable(len(t.wires))
			t.wires = append(t.wires, wire)
		}
	}
	t.ports = lists.Map(h.ports, func(v variable) variable { return number[h.find(v)] })
	for _, e := range h.edges {
		if e.symbol != nil {
			for place, v := range e.args {
				e.args[place] = number[v]
			}
			t.edges = append(t.edges, e)
		}
	}
	return t
}

// reducePower takes some of its power from an edge, and removes it if that is all.
func (h *hypergraph) reducePower(i int32, by arith.Ratio) {
	if e := &h.edges[i]; e.power.Equal(by) {
		h.remove(i)
	} else {
		e.power = e.power.Minus(by)
		h.push(i)
	}
}
