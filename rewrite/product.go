package rewrite

// Products of several signed factors.
//
// Finite factors multiply out as any others do. An infinity does not: (1 - 1)·∞ is 0, while ∞ - ∞ has no value.
// So if some factor may be infinite, each stays one opaque edge.

import (
	"slices"

	"sdc/diagram"
)

// A factor is a form at some variables of a hypergraph.
type factor struct {
	*form
	inputs int
	args   []variable
}

// changesSign reports whether f is signed, other than by one negative coefficient.
func (f *form) changesSign() bool {
	return f.signed() && (len(f.terms) > 1 || f.terms[0].signedEdge() >= 0)
}

func (h *hypergraph) insertSigned(factors []factor) {
	closed := len(factors) > 1 && slices.ContainsFunc(factors, h.mayMakeInfinite)
	for _, f := range factors {
		if closed {
			h.add(edge{symbol: h.frame(diagram.OpPar, f.inputs, f.form, nil), args: f.args})
		} else {
			h.insert(f.form, f.args)
		}
	}
}

// mayMakeInfinite reports whether a factor is not known to be finite wherever the weight in h is not 0.
func (h *hypergraph) mayMakeInfinite(f factor) bool {
	for _, t := range f.terms {
		for i, e := range t.edges {
			if e.symbol.unbounded || e.cost && !(question{h, -1, t, i, mapped(f.args, h.find)}).answer() {
				return true
			}
		}
	}
	return false
}

func (env *environment) isFinite(f *form) bool {
	return !slices.ContainsFunc(f.terms, env.mayBeInfinite)
}

// isMixed reports whether t has several signed edges. The sign of its scale then says nothing about its infinities.
func isMixed(t *term) bool {
	first := t.signedEdge()
	return first >= 0 && slices.ContainsFunc(t.edges[first+1:], func(e edge) bool { return e.signed() })
}

func (h *hypergraph) signedEdges() (count int) {
	h.spend(len(h.edges) / fewEdges)
	for i := range h.edges {
		if e := &h.edges[i]; e.symbol != nil && e.signed() {
			count++
		}
	}
	return count
}
