package rewrite

// Cancelling a reciprocal against what it is the reciprocal of.

import (
	"slices"

	"sdc/internal/grow"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// cancel uses N^q · N = N^(q+1), where N is written out in the hypergraph, to raise the power of a group.
func (h *hypergraph) cancel(i int32) bool {
	e := h.edges[i]
	if h.useLabels(i) {
		return true
	}
	if e.cost || e.symbol.kind != kindGroup || len(e.symbol.inner.terms) != 1 || len(e.symbol.inner.terms[0].edges) == 0 {
		return false
	}
	pattern := e.symbol.inner.terms[0]
	seed, anchor := pattern.edges[0].symbol, h.leastDegree(e.args)
	if anchor != unset {
		port := pattern.ports[slices.Index(e.args, anchor)]
		at := slices.IndexFunc(pattern.edges, func(e edge) bool { return slices.Contains(e.args, port) })
		seed = pattern.edges[max(at, 0)].symbol
	}
	flood, found := h.newFlood(e.args), 0
	for _, start := range slices.Collect(h.candidates(seed, anchor)) {
		if part := flood.enclosed(start, len(pattern.edges)); part != nil && h.isCopy(part, e, flood.isGiven) {
			h.removeAll(part, flood.isGiven)
			h.multiply(pattern.scale.Inverse())
			if found++; e.power.Plus(arith.Integer(found)).Sign() >= 0 {
				break
			}
		}
	}
	if found > 0 {
		h.edges[i].power = e.power.Plus(arith.Integer(found))
		h.push(i)
		h.fired |= lawCancel
	}
	return found > 0
}

// A flood spreads from edges through all variables but some given ones. Each start has its own stamp, which
// it leaves on what it reaches. Stamps only grow, so the marks never need clearing.
type flood struct {
	*hypergraph
	// given is the stamp of the given variables, and is lower than that of any start.
	given int
}

func (h *hypergraph) newFlood(given []variable) flood {
	h.edgeStamps = append(h.edgeStamps, make([]int, len(h.edges)-len(h.edgeStamps))...)
	h.variableStamps = append(h.variableStamps, make([]int, len(h.wires)-len(h.variableStamps))...)
	h.stamp++
	for _, v := range given {
		h.variableStamps[v] = h.stamp
	}
	return flood{h, h.stamp}
}

func (f flood) isGiven(v variable) bool { return f.variableStamps[v] == f.given }

// enclosed returns the edges that start is joined to, if there are just so many and they touch no other port.
func (f flood) enclosed(start int32, count int) []int32 {
	if f.edgeStamps[start] > f.given {
		return nil
	}
	f.stamp++
	f.edgeStamps[start] = f.stamp
	part := []int32{start}
	for next := 0; next < len(part) && len(part) <= count; next++ {
		f.spend(1)
		for _, v := range f.edges[part[next]].args {
			if f.isGiven(v) || f.variableStamps[v] == f.stamp {
				continue
			}
			if f.variableStamps[v] = f.stamp; f.nodes[v].port || int(f.nodes[v].degree) > count*fewEdges {
				return nil
			}
			for j := range f.around(v) {
				if stamp := f.edgeStamps[j]; stamp < f.given {
					f.edgeStamps[j], part = f.stamp, grow.Append(part, j)
				} else if stamp != f.stamp {
					return nil // an earlier start came this way, and failed
				}
			}
		}
	}
	if len(part) != count {
		return nil
	}
	return part
}

// isCopy reports whether some edges are the inside of a group, at its variables, but for the scale.
func (h *hypergraph) isCopy(part []int32, group edge, isArg func(variable) bool) bool {
	slices.Sort(part)
	t, args := h.subterm(&h.term, pick(h.edges, part), isArg)
	if len(args) != len(group.args) {
		return false
	}
	portOf := make(map[variable]variable, len(args))
	for place, v := range args {
		portOf[v] = t.ports[place]
	}
	t.ports = lists.Map(group.args, func(v variable) variable { return portOf[v] })
	return h.alike(group.symbol.inner.terms[0], t)
}

// removeAll removes some edges, and their variables other than the kept ones.
func (h *hypergraph) removeAll(edges []int32, isKept func(variable) bool) {
	for _, i := range edges {
		for _, v := range h.remove(i).args {
			if !isKept(v) {
				h.wires[v] = nil
			}
		}
	}
}
