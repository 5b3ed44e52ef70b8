package rewrite

// What a person reads from a hypothesis at once, though no match of a side would show it.
// Each consequence is an equation that holds wherever the rule does.

import (
	"cmp"
	"slices"

	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// mostOpened is the most variables, and edges, in a term that has consequences.
const mostOpened = 16

// consequences returns further equations that follow from rules between non-negative diagrams.
func (n *normaliser) consequences(rules []Rule) []equation {
	found := equationSet{normaliser: n}
	for _, rule := range rules {
		found.name = rule.Name
		left, right := n.formOf(rule.Left), n.formOf(rule.Right)
		if left.signed() || right.signed() {
			var ok bool
			if left, right, ok = n.withoutSigns(left, right); !ok {
				continue
			}
			found.add(left, right)
		}
		isLarge := func(t *term) bool { return len(t.wires) > mostOpened || len(t.edges) > mostOpened }
		if terms := slices.Concat(left.terms, right.terms); len(terms) > mostOpened || slices.ContainsFunc(terms, isLarge) {
			continue
		}
		for _, sides := range [][2]*form{{left, right}, {right, left}} {
			found.addSolved(sides[0], sides[1])
			found.addVanishing(sides[0], sides[1])
		}
		if len(left.terms) > 0 && len(right.terms) > 0 {
			if l, r := n.cost(left), n.cost(right); len(l.terms) > 1 || len(r.terms) > 1 {
				found.add(l, r)
			}
		}
	}
	return found.all
}

// withoutSigns moves the terms that are subtracted to the other side, if no edge is signed.
func (n *normaliser) withoutSigns(left, right *form) (_, _ *form, ok bool) {
	plus, minus := &form{wires: left.wires}, &form{wires: left.wires}
	terms := slices.Concat(left.terms, right.scaled(arith.MinusOne).terms)
	if slices.ContainsFunc(terms, func(t *term) bool { return t.signedEdge() >= 0 }) {
		return nil, nil, false
	}
	for _, t := range n.collect(terms) {
		if t.scale.Sign() > 0 {
			plus.terms = append(plus.terms, t)
		} else {
			minus.terms = append(minus.terms, t.scaled(arith.MinusOne))
		}
	}
	return plus, minus, true
}

// addSolved solves side == other for the widest factor of side. It multiplies both by the reciprocal of each other
// factor that is not 0 unless the rest is: P(x, y, z) P(z) = P(x, z) P(y, z) gives P(x, y, z) alone.
func (s *equationSet) addSolved(side, other *form) {
	if len(side.terms) != 1 {
		return
	}
	l := s.lifter(side.wires)
	factors, _ := l.factorise(side)
	slices.SortStableFunc(factors, func(a, b edge) int { return cmp.Compare(len(a.args), len(b.args)) })
	multiplied := func(f *form, by []edge) *form { return s.times(f, s.reduce(f.wires, s.load(l.with(by...)))) }
	by, weights := lists.Partition(factors, func(e edge) bool { return e.symbol.sharp })
	solved, divisions := side, 0
	for _, e := range weights {
		e.power = e.power.Negated()
		if next := multiplied(side, append(slices.Clip(by), e)); divisions < len(weights)-1 && !holdsSupport(next) {
			solved, by, divisions = next, append(by, e), divisions+1
		}
	}
	if len(solved.terms) != 1 || len(weights) == 0 {
		return
	}
	if kept := freePorts(solved.terms[0]); divisions > 0 || len(kept) < len(side.wires) {
		s.add(s.marginalOn(solved, kept), s.marginalOn(multiplied(other, by), kept))
	}
}

// freePorts returns the places of the ports of t, but for those that a function of the others decides and nothing reads.
func freePorts(t *term) []variable {
	incidence := t.incidence()
	return slices.DeleteFunc(firstVariables(len(t.ports)), func(place variable) bool {
		v := t.ports[place]
		if len(incidence[v]) != 1 {
			return false
		}
		e := &t.edges[incidence[v][0]]
		return e.symbol.function && slices.Contains(e.outputs(), v)
	})
}

// addVanishing uses that a sum of non-negative products is 0 only if each of them is. So each product of side,
// before anything is summed out, vanishes wherever the points, functions and wiring of other do.
func (s *equationSet) addVanishing(side, other *form) {
	mask := other
	if len(other.terms) > 0 {
		l := s.lifter(other.wires)
		factors, _ := l.factorise(other)
		sharp, _ := lists.Partition(factors, func(e edge) bool { return e.symbol.sharp })
		mask = s.reduce(other.wires, s.load(l.with(sharp...)))
	}
	if _, isEverywhere := mask.constant(); isEverywhere {
		return
	}
	for _, t := range side.terms {
		opened := &term{wires: t.wires, edges: t.edges, ports: firstVariables(len(t.wires))}
		if plain, masked := s.reduce(t.wires, s.load(opened)), s.product(opened, mask, t.ports); s.add(plain, masked) {
			s.addMarginals(plain, masked, 0)
		}
	}
}
