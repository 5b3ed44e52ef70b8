package rewrite

// Where things are 0. A support goes, and a sign comes out of a log, if the rest of the weight is 0 wherever its argument is.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// isPositive reports whether s is never 0. For a group it also sets the support.
func (env *environment) isPositive(s *symbol) bool {
	if s.examined {
		return s.positive
	}
	switch {
	case s.kind == kindGroup:
		s.support = env.supportOf(s.inner)
		_, s.positive = s.support.constant()
	case s.kind == kindExp:
		s.positive = !env.mayBeInfinite(s.inner.terms[0])
	case s.kind == kindFrame && !s.signed && (s.op == diagram.OpSum || s.op == diagram.OpNamed):
		s.positive = slices.ContainsFunc(s.inner.terms, func(t *term) bool {
			return !lists.Repeats(t.ports) && !slices.ContainsFunc(t.edges, func(e edge) bool { return !env.isPositive(e.symbol) })
		})
	}
	s.examined = true
	return s.positive
}

func (env *environment) neverZero(f *form) bool {
	_, ok := env.supportOf(f).constant()
	return ok
}

// mayBeInfinite reports whether t is not known to be finite everywhere.
func (env *environment) mayBeInfinite(t *term) bool {
	for i, e := range t.edges {
		if e.symbol.unbounded || e.cost && !env.builtIn.load(t).showsPositive(int32(i)) {
			return true
		}
	}
	return false
}

// supportOf returns a form that is 0 just where the non-negative form f is, with no group, power, scale or positive edge.
func (env *environment) supportOf(f *form) *form {
	n := env.builtIn
	for hasMagnitudes := true; hasMagnitudes; {
		// A group first becomes a support, which the rest may make needless. Only then is it opened.
		f = n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph { return env.asSupport(t, false) })...)
		if slices.ContainsFunc(f.terms, env.hasMagnitudes) {
			f = n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph { return env.asSupport(t, true) })...)
		}
		hasMagnitudes = slices.ContainsFunc(f.terms, env.hasMagnitudes)
	}
	terms := lists.Map(f.terms, func(t *term) *term { return &term{wires: t.wires, edges: t.edges, ports: t.ports} })
	for _, t := range terms {
		if len(t.edges) == 0 && !lists.Repeats(t.ports) {
			return single(t)
		}
	}
	return &form{wires: f.wires, terms: terms}
}

// hasMagnitudes reports whether t says more than where it is 0.
func (env *environment) hasMagnitudes(t *term) bool {
	return slices.ContainsFunc(t.edges, func(e edge) bool {
		return e.symbol.kind == kindGroup || env.isPositive(e.symbol) || !e.power.Equal(supportPower(e.symbol))
	})
}

// supportPower is the power of a symbol in a support. An opaque sum must not be multiplied out.
func supportPower(s *symbol) arith.Ratio {
	if s.kind == kindGroup || s.isSum() {
		return arith.Zero
	}
	return arith.One
}

func (env *environment) asSupport(t *term, openGroups bool) *hypergraph {
	h := env.builtIn.newHypergraph(t.wires, t.ports, len(t.edges))
	for _, e := range t.edges {
		switch {
		case env.isPositive(e.symbol):
		case e.symbol.kind == kindGroup && openGroups:
			h.insert(e.symbol.support, e.args)
		default:
			h.add(edge{symbol: e.symbol, args: e.args, power: supportPower(e.symbol)})
		}
	}
	return h
}

// useSupport simplifies an edge by what the rest of the weight shows to be positive.
func (h *hypergraph) useSupport(i int32) bool {
	switch e := h.edges[i]; {
	case e.cost && e.symbol.sharp && h.showsPositive(i):
		h.zero = true
	case e.cost && !e.power.IsOne() && h.showsPositive(i):
		h.multiply(e.power)
		h.edges[i].power = arith.One
		h.push(i)
	case e.isSupport() && h.showsPositive(i):
		h.remove(i)
	case e.power.Sign() == 0 && e.symbol.kind == kindGroup && !e.symbol.bare:
		h.bare(i)
	default:
		return h.useSupportInside(i)
	}
	return true
}

// bare replaces the support of a group by that of its support, so that supports which agree look alike.
func (h *hypergraph) bare(i int32) {
	s := h.edges[i].symbol
	h.isPositive(s)
	l := h.lifter(s.wires)
	factors, _ := l.factorise(s.support)
	for i := range factors {
		factors[i].power, factors[i].symbol.bare = arith.Zero, true
	}
	support := h.reduce(s.wires, h.load(l.with(factors...)))
	e := h.remove(i)
	if e.cost {
		support = h.cost(support)
	}
	h.insert(support, e.args)
}

// useSupportInside drops a support inside a group or an exp that the weight outside makes needless.
func (h *hypergraph) useSupportInside(i int32) bool {
	e := h.edges[i]
	if e.symbol.kind != kindGroup && e.symbol.kind != kindExp || !e.symbol.holdsSupport {
		return false
	}
	inner := e.symbol.inner
	for k, t := range inner.terms {
		for j := range t.edges {
			if t.edges[j].isSupport() && (question{h, i, t, j, e.args}).answer() {
				terms := slices.Clone(inner.terms)
				terms[k] = t.without(j)
				h.replaceInside(i, h.reduceTerms(inner.wires, terms))
				return true
			}
		}
	}
	return false
}

func holdsSupport(f *form) bool {
	return slices.ContainsFunc(f.terms, func(t *term) bool {
		return slices.ContainsFunc(t.edges, func(e edge) bool { return e.isSupport() })
	})
}

// showsPositive reports whether the symbol of an edge is positive wherever the other non-negative edges all are.
func (h *hypergraph) showsPositive(i int32) bool {
	e := h.edges[i]
	if h.isPositive(e.symbol) || h.witnesses(e.symbol, e.args, i) {
		return true
	}
	nearby := h.nearby(e.args, i)
	saysMore := func(e edge) bool { return e.symbol.kind == kindGroup || e.symbol.kind == kindExp }
	if len(h.assumed) == 0 && e.symbol.kind != kindExp && !slices.ContainsFunc(nearby, saysMore) {
		return false
	}
	return question{h, i, ofSymbol(e.symbol).terms[0], 0, e.args}.answerIn(nearby, nil)
}

// witnesses looks among the edges but skip for s itself at args, or for the image of a term of its support.
func (h *hypergraph) witnesses(s *symbol, args []variable, skip int32) bool {
	usable := func(_, i int32) bool { return i != skip && !h.edges[i].cost }
	for i := range h.candidates(s, h.leastDegree(args)) {
		if usable(0, i) && h.sameArgs(s, args, h.edges[i].args) {
			return true
		}
	}
	if h.isPositive(s) || s.kind != kindGroup {
		return s.positive
	}
	return slices.ContainsFunc(s.support.terms, func(t *term) bool {
		x := h.matcherAt(t, args)
		if x == nil {
			return false
		}
		x.fits, x.found = usable, func() bool { return true }
		return x.search(0)
	})
}
