package rewrite

// Taking small concrete wires label by label.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// mostLabels is the size of the largest wire, or row of a channel, that is taken label by label.
const mostLabels = 64

func isListable(wires ...*diagram.Wire) bool {
	t := diagram.Type(wires)
	return !t.Abstract() && !t.Continuous() && t.Entries() <= mostLabels
}

// mostValues is the most values of all its variables for which a term is written out when the claim names no label.
const mostValues = 1 << 10

func hasFewCases(f *form) bool {
	return !slices.ContainsFunc(f.terms, func(t *term) bool { return t.wires.Abstract() || t.wires.Entries() > mostValues })
}

// labelsOf returns the label of each variable of t, or nil for one that has none.
func labelsOf(t *term) []*symbol {
	labels := make([]*symbol, len(t.wires))
	for _, e := range t.edges {
		if e.symbol.kind == kindLabel {
			labels[e.args[0]] = e.symbol
		}
	}
	return labels
}

// cases returns hypergraphs that add up to t, one for each label of some private variable, or nil.
func (n *normaliser) cases(t *term) []*hypergraph {
	if !n.has(lawCases) {
		return nil
	}
	labels, isPort := labelsOf(t), t.marked(t.ports)
	for v, wire := range t.wires {
		if labels[v] == nil && !isPort[v] && isListable(wire) {
			return n.byLabel(t, variable(v))
		}
	}
	return nil
}

func (n *normaliser) byLabel(t *term, v variable) []*hypergraph {
	hypergraphs := make([]*hypergraph, t.wires[v].Size)
	for position := range hypergraphs {
		hypergraphs[position] = n.load(t)
		hypergraphs[position].add(edge{symbol: n.label(t.wires[v], position), args: []variable{v}})
	}
	return hypergraphs
}

// byCases returns f with its ports taken label by label too, and each channel's last entry as 1 less the others.
func (n *normaliser) byCases(f *form) *form {
	f = n.renew(f)
	for place, wire := range f.wires {
		if isListable(wire) {
			f = n.reduce(f.wires, slices.Concat(lists.Map(f.terms, func(t *term) []*hypergraph { return n.byLabel(t, t.ports[place]) })...)...)
		}
	}
	for changed := true; changed; {
		changed = false
		f = n.reduce(f.wires, slices.Concat(lists.Map(f.terms, func(t *term) []*hypergraph {
			hypergraphs := n.withoutLastEntry(t)
			changed = changed || len(hypergraphs) > 1
			return hypergraphs
		})...)...)
	}
	return f
}

// withoutLastEntry returns hypergraphs that add up to t. It writes a difference only of terms that are finite.
func (n *normaliser) withoutLastEntry(t *term) []*hypergraph {
	labels := labelsOf(t)
	isEarlier := func(v variable) bool { return labels[v] == nil || labels[v].written.Count < t.wires[v].Size-1 }
	i := slices.IndexFunc(t.edges, func(e edge) bool {
		return e.symbol.channel && e.symbol.kind != kindLabel && !e.cost && e.power.Count() > 0 &&
			isListable(t.wiresOf(e.outputs())...) && !slices.ContainsFunc(e.outputs(), isEarlier)
	})
	if i < 0 || n.mayBeInfinite(t.without(i)) {
		return []*hypergraph{n.load(t)}
	}
	channel := t.edges[i]
	row := t.wiresOf(channel.outputs())
	hypergraphs := make([]*hypergraph, int(row.Entries()))
	for entry := range hypergraphs {
		h := n.load(t)
		h.reducePower(int32(i), arith.One)
		if hypergraphs[entry] = h; entry == len(hypergraphs)-1 {
			break
		}
		outputs, rest := lists.Map(row, h.fresh), entry
		for place, wire := range row {
			h.add(edge{symbol: n.label(wire, rest%wire.Size), args: outputs[place : place+1]})
			rest /= wire.Size
		}
		h.add(edge{symbol: channel.symbol, args: slices.Concat(channel.inputs(), outputs)})
		h.multiply(arith.MinusOne)
	}
	return hypergraphs
}
