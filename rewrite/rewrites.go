package rewrite

// All that one use of a rule can make of a form.

import (
	"iter"
	"slices"

	"sdc/internal/lists"
)

// A place says where a form stands.
type place struct {
	// maySign is set if a signed form may stand there.
	maySign bool
	// weight, if not nil, has the form's ports. The form's value matters only where it is not 0.
	weight *term
}

// rewrites yields each result of applying one production once, inside frames too.
func (n *normaliser) rewrites(f *form, rules []*production, at place) iter.Seq2[*form, *production] {
	return func(yield func(*form, *production) bool) {
		for i, t := range f.terms {
			host := n.load(t)
			for _, rule := range rules {
				for gap := range n.holes(t, host, rule) {
					if rule.guard != nil && !n.passes(gap, at, rule.guard) {
						continue
					}
					if next := n.exchange(f, i, gap, rule, at.maySign); next != nil && !yield(n.regroup(next), rule) {
						return
					}
				}
			}
			for j, e := range t.edges {
				if e.symbol.inner == nil && e.plain() {
					continue
				}
				inner, args := n.insideWithFunctions(t, j)
				within := place{maySign: e.symbol.kind == kindExp}
				if e.symbol.kind != kindFrame && slices.ContainsFunc(rules, func(p *production) bool { return p.guard != nil }) {
					within.weight = n.weightAt(t.without(j), t.ports, at, args)
				}
				for changed, rule := range n.rewrites(inner, rules, within) {
					h := n.load(t)
					h.insert(n.rebuilt(h.remove(int32(j)), changed), args)
					terms := slices.Concat(f.terms[:i], n.reduce(f.wires, h).terms, f.terms[i+1:])
					if !yield(n.regroup(&form{wires: f.wires, terms: n.collect(terms)}), rule) {
						return
					}
				}
			}
		}
	}
}

// weightAt returns the weight of t times that of its place, which is at outer, as a term with other ports.
func (n *normaliser) weightAt(t *term, outer []variable, at place, ports []variable) *term {
	unsigned := slices.DeleteFunc(slices.Clone(t.edges), func(e edge) bool { return e.signed() })
	h := n.load(&term{wires: t.wires, ports: ports, edges: unsigned})
	if at.weight != nil {
		h.splice(at.weight, outer)
	}
	return h.export()
}

// passes reports whether a guard is 1 wherever the weight round a hole is not 0.
func (n *normaliser) passes(h hole, at place, guard *form) bool {
	weight := n.weightAt(h.term, h.ports[:h.outer], at, h.ports[h.outer:])
	return n.sameForm(n.product(weight, guard, weight.ports), n.reduce(guard.wires, n.load(weight)))
}

// insideWithFunctions returns the inside of an edge and its variables, with the functions that feed it moved back in.
func (n *normaliser) insideWithFunctions(t *term, j int) (*form, []variable) {
	e := &t.edges[j]
	isArg := t.marked(e.args)
	n.spend(len(t.edges))
	feeding := slices.DeleteFunc(slices.Clone(t.edges), func(f edge) bool {
		return !f.symbol.function || !f.plain() || !slices.ContainsFunc(f.outputs(), func(v variable) bool { return isArg[v] })
	})
	if e.symbol.kind == kindFrame || len(feeding) == 0 {
		return inside(e), e.args
	}
	outer, args := n.subterm(t, append(feeding, *e), func(variable) bool { return true })
	return n.product(outer.without(len(feeding)), inside(e), outer.edges[len(feeding)].args), args
}

// holes yields the ways to cut a term of a production's first side out of t, which is also given as a hypergraph.
func (n *normaliser) holes(t *term, host *hypergraph, rule *production) iter.Seq[hole] {
	return func(yield func(hole) bool) {
		for _, p := range rule.patterns {
			for _, at := range p.matches(host) {
				holes := []hole{n.hole(t, p, at)}
				for _, port := range parted(p, rule.to) {
					holes = holes[:min(len(holes), mostMatches)]
					holes = slices.Concat(lists.Map(holes, func(h hole) []hole { return n.parting(h, port) })...)
				}
				for _, h := range holes {
					if !yield(h) {
						return
					}
				}
			}
		}
	}
}

// parted returns the ports that p joins to an earlier port by bare wiring, and other does not.
func parted(p *pattern, other *form) (ports []int) {
	firstAt := map[variable]int{}
	for port, v := range p.ports {
		if _, ok := firstAt[v]; !ok {
			firstAt[v] = port
		}
		first := firstAt[v]
		if slices.ContainsFunc(other.terms, func(t *term) bool { return t.ports[first] != t.ports[port] }) {
			ports = append(ports, port)
		}
	}
	return ports
}

// parting returns h, and the holes in which a port of the pattern has its own variable, with some of the old one's uses.
func (n *normaliser) parting(h hole, port int) []hole {
	v := h.ports[h.outer+port]
	uses := func(t *term) (places []*variable) {
		all := append(lists.Map(t.edges, func(e edge) []variable { return e.args }), t.ports[:h.outer])
		for _, list := range all {
			for i := range list {
				if list[i] == v {
					places = append(places, &list[i])
				}
			}
		}
		return places
	}
	holes := []hole{h}
	move := func(moves func(use int) bool) {
		t := n.load(h.term).export()
		parted := variable(len(t.wires))
		t.wires, t.ports[h.outer+port] = append(t.wires, t.wires[v]), parted
		for use, place := range uses(t) {
			if moves(use) {
				*place = parted
			}
		}
		holes = append(holes, hole{t, h.outer})
	}
	count := len(uses(h.term))
	for chosen := range min(count, fewEdges) {
		move(func(use int) bool { return use == chosen })
		if count > 2 {
			move(func(use int) bool { return use != chosen })
		}
	}
	return holes
}
