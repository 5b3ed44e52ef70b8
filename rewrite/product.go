package rewrite

// Products of several signed factors.
//
// Finite factors multiply out as any others do. An infinity does not: (1 - 1)·∞ is 0, while ∞ - ∞ has no value.
// So if some factor may be infinite, each stays one opaque edge.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A factor is a form at some variables of a hypergraph.
type factor struct {
	*form
	args []variable
}

// changesSign reports whether f is signed, other than by one negative coefficient.
func (f *form) changesSign() bool {
	return f.signed() && (len(f.terms) > 1 || f.terms[0].signedEdge() >= 0)
}

// insertSigned multiplies by some factors. Written counts them together with any whose signs have cancelled:
// (f - f)·∞ may still be worked out as ∞ - ∞.
func (h *hypergraph) insertSigned(factors []factor, written int) {
	closed := len(factors) > 1 && slices.ContainsFunc(factors, h.mayMakeInfinite)
	if closed || written > len(factors) && slices.ContainsFunc(factors, func(f factor) bool { return !h.isFinite(f.form) }) {
		h.sideConditions++
	}
	for _, f := range factors {
		if closed {
			scale := f.commonScale()
			h.multiply(scale)
			h.add(edge{symbol: h.frame(diagram.OpPar, len(f.args), f.scaled(scale.Inverse()), nil), args: f.args})
		} else {
			h.insert(f.form, f.args)
		}
	}
}

// commonScale returns a number to divide f by, so that its multiples come to look alike. Its size is that of the largest coefficient.
func (f *form) commonScale() arith.Ratio {
	size, total := arith.Zero, arith.Zero
	for _, t := range f.terms {
		if total = total.Plus(t.scale); size.Less(t.scale.Abs()) {
			size = t.scale.Abs()
		}
	}
	if total.Sign() < 0 {
		return size.Negated()
	}
	return size
}

// mayMakeInfinite reports whether a factor is not known to be finite wherever the weight in h is not 0.
func (h *hypergraph) mayMakeInfinite(f factor) bool {
	for _, t := range f.terms {
		for i, e := range t.edges {
			if e.symbol.unbounded || e.cost && !(question{h, -1, t, i, lists.Map(f.args, h.find)}).answer() {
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
