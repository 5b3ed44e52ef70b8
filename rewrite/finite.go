package rewrite

// Infinities and missing values: the last step of a proof, and the test that a diagram always has a value.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
)

// infinities holds the costs of a form that may be +∞, and those that may be -∞.
type infinities struct{ plus, minus []*term }

func (env *environment) infinitiesOf(f *form) (found infinities) {
	for _, t := range f.terms {
		switch i := t.signedEdge(); {
		case i < 0 || !t.edges[i].cost || isMixed(t) || !env.mayBeInfinite(t):
		case t.scale.Sign() > 0:
			found.plus = append(found.plus, t)
		default:
			found.minus = append(found.minus, t)
		}
	}
	return found
}

// mostInfinities bounds the costs that the last step compares.
const mostInfinities = 1 << 10

// whereFinite returns the two sides simplified on the assumption that all their costs are finite, like
// those of n.finite. It does so only if an infinity on one side means the same infinity on the other.
func (n *normaliser) whereFinite(sides [2]*form) (finite [2]*form, ok bool) {
	left, right := n.infinitiesOf(sides[0]), n.infinitiesOf(sides[1])
	all := slices.Concat(left.plus, left.minus, right.plus, right.minus)
	if count := len(all) + len(n.finite); count == 0 || count > mostInfinities {
		return sides, false
	}
	given := slices.Concat(lists.Map(n.finite, n.ifFinite)...)
	implications := map[*term][]implication{}
	for _, t := range all {
		implications[t] = n.ifFinite(t)
	}
	assuming := func(terms []*term) []implication {
		assumed := slices.Clone(given)
		for _, t := range terms {
			assumed = append(assumed, implications[t]...)
		}
		return assumed
	}
	// A side that has a value and a term that is +∞ has no term that is -∞.
	follows := func(terms, same, opposite []*term) bool {
		assumed := assuming(slices.Concat(same, opposite))
		return !slices.ContainsFunc(terms, func(t *term) bool {
			h := n.load(t)
			h.assumed = assumed
			return !h.showsPositive(int32(t.signedEdge()))
		})
	}
	if !follows(left.plus, right.plus, left.minus) || !follows(right.plus, left.plus, right.minus) ||
		!follows(left.minus, right.minus, left.plus) || !follows(right.minus, left.minus, right.plus) {
		return sides, false
	}
	assumed := assuming(all)
	for i, f := range sides {
		finite[i] = n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph {
			h := n.load(t)
			h.assumed = assumed
			h.mergeEqual()
			return h
		})...)
	}
	return finite, true
}

// mergeEqual merges the variables that the assumptions make equal, as a finite logbox(id) does.
func (h *hypergraph) mergeEqual() {
	equates := func(known implication) bool { return isEquality(edge{symbol: known.conclusion}) }
	if len(h.wires) > 2*fewEdges || !slices.ContainsFunc(h.assumed, equates) {
		return
	}
	for a := range variable(len(h.wires)) {
		for b := range a {
			if h.wires[a] == nil || h.wires[a] != h.wires[b] {
				continue
			}
			if same := h.equality(h.wires[a], a, b); (question{h, -1, ofEdge(same).terms[0], 0, same.args}).answer() {
				h.merge(a, b)
			}
		}
	}
}

// hasValue reports whether d is known to have a value for all tables.
func (env *environment) hasValue(d *diagram.Diagram) bool {
	if d.Continuous {
		return isKernel(d)
	}
	plain := !d.Signed
	diagram.Walk(func(part *diagram.Diagram) {
		plain = plain && !part.Required && part.Op != diagram.OpExp && part.Op != diagram.OpQuotient && part.Op != diagram.OpArgmax &&
			(part.Op != diagram.OpBox || part.Box.Equals == nil)
	}, d)
	if plain {
		return true
	}
	certain := false
	env.attempt(baseWork, func() {
		n := env.normaliser(allLaws)
		f := n.formOf(d)
		found := env.infinitiesOf(f)
		certain = n.sideConditions == 0 && (len(found.plus) == 0 || len(found.minus) == 0) &&
			!slices.ContainsFunc(f.terms, func(t *term) bool { return isUnbounded(t) && env.mayBeInfinite(t) })
	})
	return certain
}

// isUnbounded reports whether t has signed edges of which no law says where, and with which sign, they are infinite.
func isUnbounded(t *term) bool {
	return slices.ContainsFunc(t.edges, func(e edge) bool { return e.symbol.unbounded }) ||
		isMixed(t) && slices.ContainsFunc(t.edges, func(e edge) bool { return e.cost })
}
