package rewrite

// Cited rules as linear facts: in any context that keeps the order, and as logs under a joint weight.

import (
	"slices"

	"sdc/internal/lists"
	"sdc/rewrite/cone"
)

const (
	// mostCitations bounds the facts that one pass over the atoms draws from rules.
	mostCitations = 256
	// mostGrowth is how many edges more than the claim's terms an atom may have, for rules to be applied to it.
	mostGrowth = 2
)

// A hypothesis is a rule in normal form. An equation gives one for each direction.
type hypothesis struct {
	name      string
	low, high *form
	equation  bool
	// patterns match the terms of both sides.
	patterns []*pattern
}

func (h hypothesis) signed() bool { return h.low.signed() || h.high.signed() }

func signedOnly(cited []hypothesis) []hypothesis {
	return slices.DeleteFunc(slices.Clone(cited), func(h hypothesis) bool { return !h.signed() })
}

func (n *normaliser) hypotheses(cited citations) (all []hypothesis) {
	add := func(name string, low, high *form, isEquation bool) {
		if !n.sameForm(low, high) {
			all = append(all, hypothesis{name, low, high, isEquation, lists.Map(slices.Concat(low.terms, high.terms), newPattern)})
		}
	}
	for _, rule := range cited.inequalities {
		add(rule.Name, n.formOf(rule.Left), n.formOf(rule.Right), false)
	}
	for _, rule := range cited.equations {
		add(rule.Name, n.formOf(rule.Left), n.formOf(rule.Right), true)
		add(rule.Name, n.formOf(rule.Right), n.formOf(rule.Left), true)
	}
	return all
}

// useCited applies rules to the atoms, and to those that this brings in.
func (l *linear) useCited(cited []hypothesis) {
	for _, h := range cited {
		bare := &term{wires: l.wires, ports: firstVariables(len(l.wires))}
		if len(h.low.wires) == 0 || slices.Equal(h.low.wires, l.wires) {
			l.citeIn(h, bare, bare.ports[:len(h.low.wires)])
		}
	}
	largest := 0
	for _, t := range l.atoms.terms {
		largest = max(largest, single(t).size())
	}
	end := len(l.problem.Facts) + mostCitations
	for a := cone.Atom(0); len(cited) > 0 && int(a) < len(l.atoms.terms) && len(l.problem.Facts) < end; a++ {
		if t := l.atom(a); single(t).size() <= largest+mostGrowth {
			for _, h := range cited {
				l.citeAtMatches(h, t)
			}
		}
	}
}

func (l *linear) citeAtMatches(h hypothesis, t *term) {
	host := l.load(t)
	for _, p := range h.patterns {
		if len(p.edges) == 0 && !lists.Repeats(p.ports) {
			continue // a constant is everywhere
		}
		for _, at := range p.matches(host) {
			gap := l.hole(t, p, at)
			l.citeIn(h, &term{wires: gap.wires, edges: gap.edges, ports: gap.ports[:gap.outer]}, gap.ports[gap.outer:])
		}
	}
}

// citeIn states a rule with its ports at some variables of a context. Only an equation holds in a signed context.
func (l *linear) citeIn(h hypothesis, context *term, args []variable) {
	if context.signedEdge() >= 0 && (!h.equation || h.signed()) {
		return
	}
	less, greater := l.weighted(context, h.low, args), l.weighted(context, h.high, args)
	why := l.because(h.name, less...)
	why.equation = h.equation
	l.add(l.relate(less, greater), why)
}

// expectCited takes the logs of both sides of each non-negative rule, and their expectations. An independence thus
// becomes an equation between entropies.
func (j *joint) expectCited() {
	var met []cone.Atom
	for _, h := range j.cited {
		if h.signed() {
			continue
		}
		for _, t := range slices.Concat(h.low.terms, h.high.terms) {
			for _, args := range j.placements(t, nil) {
				less, greater := j.expectedCost(h.high, args), j.expectedCost(h.low, args)
				if fact := j.relate(less, greater); j.mayApply(fact) {
					why := j.because(h.name, greater...)
					why.equation = h.equation
					j.add(fact, why)
					met = slices.Concat(met, fact.Needs, fact.Gives)
				}
			}
		}
	}
	for _, a := range met {
		j.cover(a)
	}
}
