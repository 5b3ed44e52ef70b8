package rewrite

// Folding a reciprocal and the part whose total it is back into norm.

import (
	"cmp"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

func isReciprocal(e *edge) bool {
	return e.symbol != nil && e.symbol.kind == kindGroup && len(e.symbol.inner.terms) == 1 &&
		!e.cost && e.power.Sign() < 0 && e.power.Negated().Count() > 0
}

// foldNorms returns t with norm in place of the reciprocals that it can fold, the largest first.
func (n *normaliser) foldNorms(t *term) *term {
	var reciprocals []int32
	for i := range t.edges {
		if isReciprocal(&t.edges[i]) {
			reciprocals = append(reciprocals, int32(i))
		}
	}
	if len(reciprocals) == 0 {
		return t
	}
	slices.SortStableFunc(reciprocals, func(a, b int32) int { return cmp.Compare(t.edges[b].symbol.size, t.edges[a].symbol.size) })
	h, placeOf := n.load(t), make([]int, len(t.wires))
	for place, v := range t.ports {
		placeOf[v] = place + 1
	}
	for _, i := range reciprocals {
		for isReciprocal(&h.edges[i]) && h.foldNorm(i, placeOf) {
			h.reducePower(i, arith.MinusOne)
		}
	}
	return h.export()
}

// foldNorm looks for a copy of the inside of a group, and puts it in a norm whose outputs are the
// variables of that copy that anything else uses. They come in the order of their places among the ports.
func (h *hypergraph) foldNorm(i int32, placeOf []int) bool {
	inputs, total := h.edges[i].args, h.edges[i].symbol.inner.terms[0]
	x := h.matcherAt(total, inputs)
	if x == nil {
		return false
	}
	x.fits = func(own, j int32) bool { return !h.edges[j].cost && covers(h.edges[j].power, total.edges[own].power) }
	x.found = func() bool { return !lists.Repeats(x.image) && !lists.Repeats(x.placed) }
	if !x.search(0) {
		return false
	}
	h.multiply(total.scale.Inverse())
	for own, j := range x.placed {
		h.reducePower(j, total.edges[own].power)
	}
	inner := &term{scale: total.scale, wires: total.wires, edges: slices.Clone(total.edges)}
	var args []variable
	for place, v := range inputs {
		if point := h.pointFeeding(v, i); point >= 0 {
			inner.edges = append(inner.edges, edge{symbol: h.remove(point).symbol, args: total.ports[place : place+1]})
			h.wires[v] = nil
		} else {
			inner.ports, args = append(inner.ports, total.ports[place]), append(args, v)
		}
	}
	count, isInput := len(args), total.marked(total.ports)
	var outputs []variable
	for own, v := range x.image {
		if isInput[own] {
			continue
		}
		if h.nodes[v].degree > 0 || h.nodes[v].port {
			outputs = append(outputs, variable(own))
		} else {
			h.wires[v] = nil
		}
	}
	slices.SortStableFunc(outputs, func(a, b variable) int { return placeOf[x.image[a]] - placeOf[x.image[b]] })
	inner.ports = append(inner.ports, outputs...)
	h.add(edge{symbol: h.frame(diagram.OpNorm, count, single(inner), nil), args: append(args, pick(x.image, outputs)...)})
	return true
}

// pointFeeding returns the point that sets v if only a reciprocal that is about to go reads it, or else -1.
func (h *hypergraph) pointFeeding(v variable, reciprocal int32) int32 {
	if h.nodes[v].port || h.nodes[v].degree != 2 || !h.edges[reciprocal].power.Negated().IsOne() {
		return -1
	}
	for i := range h.around(v) {
		if e := &h.edges[i]; e.symbol.function && e.symbol.inputs == 0 && len(e.args) == 1 && e.plain() {
			return i
		}
	}
	return -1
}
