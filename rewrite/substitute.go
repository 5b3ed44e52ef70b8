package rewrite

// Using a rule at every match at once, and not in what it brings in. That is how a person uses one such as
// P(x, y) = P(x) P(y), whose right side holds its left.

import (
	"iter"
	"slices"

	"sdc/internal/lists"
)

// substitutions yields each result of putting one side of a production for the other throughout f.
func (n *normaliser) substitutions(f *form, rules []*production) iter.Seq2[*form, *production] {
	return func(yield func(*form, *production) bool) {
		for _, rule := range rules {
			if !rule.canSubstitute() {
				continue
			}
			s := substitution{n, rule.patterns[0], map[*symbol]*form{}}
			if next := s.in(f); next != nil && !yield(next, rule) {
				return
			}
		}
	}
}

// canSubstitute reports whether p holds everywhere, and replaces one product that touches all its ports.
func (p *production) canSubstitute() bool {
	return len(p.patterns) == 1 && p.guard == nil && !p.signed && len(p.patterns[0].edges) > 0 && !slices.Contains(p.patterns[0].degree, 0)
}

type substitution struct {
	*normaliser
	pattern *pattern
	// insides has the result for the inside of each symbol that has been met.
	insides map[*symbol]*form
}

// in returns f after the substitution, or nil if nothing matches.
func (s substitution) in(f *form) *form {
	changed := false
	terms := lists.Map(f.terms, func(t *term) *hypergraph {
		h := s.load(t)
		holes := s.cutAll(h)
		for i := range int32(len(t.edges)) {
			if e := h.edges[i]; e.symbol != nil && (e.symbol.inner != nil || !e.plain()) && s.inside(e) != nil {
				h.replaceInside(i, s.inside(e))
				changed = true
			}
		}
		for _, ports := range holes {
			h.insert(s.pattern.result, ports)
			changed = true
		}
		return h
	})
	if !changed {
		return nil
	}
	return s.reduce(f.wires, terms...)
}

func (s substitution) inside(e edge) *form {
	result, ok := s.insides[e.symbol]
	if !ok {
		result = s.in(inside(&e))
		s.insides[e.symbol] = result
	}
	return result
}

// cutAll cuts out matches that take whole edges, and share none but the functions that stay. It returns the ports of each.
func (s substitution) cutAll(h *hypergraph) (holes [][]variable) {
	p, stays := s.pattern, map[int32]bool{}
	isFree := func(at match) bool {
		for own, i := range at.placed {
			if stayed, taken := stays[i]; taken && (!stayed || !p.preserved[own]) || !h.edges[i].power.Equal(p.edges[own].power) {
				return false
			}
		}
		return true
	}
	for _, at := range p.matches(h) {
		if isFree(at) {
			for own, i := range at.placed {
				stays[i] = p.preserved[own]
			}
			holes = append(holes, h.cut(p, at))
		}
	}
	return holes
}
