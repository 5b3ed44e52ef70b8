package rewrite

// An inequality between two forms as a linear problem, whose atoms are terms at one entry of the forms.

import (
	"maps"
	"math/big"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
	"sdc/rewrite/cone"
)

// A linear problem is about an entry at which the claim would fail. All its terms have the claim's ports.
type linear struct {
	*normaliser
	// wires are those of the ports. The first few are inputs.
	wires  diagram.Type
	inputs int
	cited  []hypothesis
	// assumed is what holds at that entry, since the terms that would make the claim true by being infinite are not.
	assumed []implication
	// low is the smaller side.
	low cone.Vector

	atoms   tally
	problem cone.Problem
	// reasons has an entry for each fact, and stated a hash of each.
	reasons []reason
	stated  map[uint64]bool
	// asked has the atoms that isFinite has looked at, and given those that some fact may show to be finite.
	asked, given map[cone.Atom]bool
	// bounded has the atoms that boundTerms has looked at, and dropped counts their edges.
	bounded map[cone.Atom]bool
	dropped int
	// tried is how many facts there were at the latest search.
	tried int
}

func (n *normaliser) newLinear(low, high *form, inputs int, assumed []implication, cited []hypothesis) *linear {
	l := &linear{
		normaliser: n, wires: low.wires, inputs: inputs, cited: cited, assumed: slices.Clone(assumed), atoms: tally{environment: n.environment},
		stated: map[uint64]bool{}, asked: map[cone.Atom]bool{}, given: map[cone.Atom]bool{}, bounded: map[cone.Atom]bool{}, tried: -1,
	}
	for _, t := range n.finiteIfFalse(low, high) {
		l.assumed = append(l.assumed, n.ifFinite(t)...)
	}
	lower, upper := l.relate(l.settled(low.terms), nil), l.relate(nil, l.settled(high.terms))
	for _, a := range slices.Concat(lower.Needs, upper.Needs) {
		// A term that may be either infinity decides nothing, unless it would decide both sides alike.
		onBothSides := lower.Sum[a] != nil && upper.Sum[a] != nil && lower.Sum[a].Sign() != upper.Sum[a].Sign()
		if onBothSides || !isUnbounded(l.atom(a)) {
			l.problem.Finite[a] = true
		}
	}
	l.low = cone.Vector{}
	l.low.AddScaled(big.NewRat(-1, 1), lower.Sum)
	upper.Sum.AddScaled(big.NewRat(1, 1), lower.Sum)
	l.problem.Goal, l.problem.Needs = upper.Sum, slices.Concat(lower.Needs, lower.Gives, upper.Needs, upper.Gives)
	return l
}

// settle returns the normal form of a term under the assumptions.
func (l *linear) settle(h *hypergraph) []*term {
	h.assumed = l.assumed
	h.mergeEqual()
	return l.reduce(l.wires, h).terms
}

// settled settles each term alone, so that none that may be infinite cancels another.
func (l *linear) settled(terms []*term) []*term {
	return slices.Concat(lists.Map(terms, func(t *term) []*term { return l.settle(l.load(t)) })...)
}

// weighted returns the terms of weight times f, with the ports of f at args.
func (l *linear) weighted(weight *term, f *form, args []variable) (terms []*term) {
	for _, t := range f.terms {
		h := l.load(weight)
		h.splice(t, args)
		terms = append(terms, l.settle(h)...)
	}
	return terms
}

// atomOf returns an atom, and the multiple of it that t is if they are finite. They are finite together.
func (l *linear) atomOf(t *term) (cone.Atom, arith.Ratio) {
	times := t.scale
	if isCost(t) {
		i := t.signedEdge()
		e := t.edges[i]
		if times = times.Times(e.power); e.symbol.sharp {
			times = arith.Zero
		}
		t = t.withEdges(slices.Clone(t.edges))
		t.edges[i].power = arith.One
	}
	a := l.atoms.find(t)
	if a == len(l.problem.Finite) {
		l.problem.Finite = append(l.problem.Finite, !isCost(t) && !isUnbounded(t))
	}
	return cone.Atom(a), times
}

// isCost reports whether t is a multiple of a non-negative weight times one cost, which is finite or +∞.
func isCost(t *term) bool {
	return !isUnbounded(t) && slices.ContainsFunc(t.edges, func(e edge) bool { return e.cost })
}

func (l *linear) atom(a cone.Atom) *term {
	t := *l.atoms.terms[a]
	t.scale = arith.One
	return &t
}

func (l *linear) goalTerm(a cone.Atom) *term {
	return l.atom(a).scaled(arith.RatioOf(l.problem.Goal[a]))
}

// goalAtoms returns the atoms of high - low by the signs of their coefficients.
func (l *linear) goalAtoms() (negative, positive []cone.Atom) {
	for _, a := range atomsOf(l.problem.Goal) {
		if l.problem.Goal[a].Sign() < 0 {
			negative = append(negative, a)
		} else {
			positive = append(positive, a)
		}
	}
	return negative, positive
}

func atomsOf(v cone.Vector) []cone.Atom { return slices.Sorted(maps.Keys(v)) }

// relate returns the fact that one sum of terms is at most another. If the greater is not +∞ and the less is
// not -∞, then each has only finite terms.
func (l *linear) relate(less, greater []*term) cone.Fact {
	fact := cone.Fact{Sum: cone.Vector{}}
	for _, t := range slices.Concat(lists.Map(less, func(t *term) *term { return t.scaled(arith.MinusOne) }), greater) {
		a, times := l.atomOf(t)
		if fact.Sum.Add(times.Rat(), a); isCost(t) && t.scale.Sign() < 0 {
			fact.Gives = append(fact.Gives, a)
		} else {
			fact.Needs = append(fact.Needs, a)
		}
	}
	return fact
}

// add states a fact, unless it says nothing new.
func (l *linear) add(fact cone.Fact, why reason) {
	l.spend(32 + 16*len(fact.Sum))
	// A collision could only lose a fact.
	var hash uint64
	for a, times := range fact.Sum {
		hash += mix(uint64(a), hashRatio(arith.RatioOf(times)))
	}
	for _, a := range slices.Concat(fact.Needs, fact.Gives) {
		hash = mix(hash, uint64(a))
	}
	if l.stated[hash] || len(fact.Sum)+len(fact.Gives) == 0 {
		return
	}
	l.stated[hash] = true
	for _, a := range fact.Gives {
		l.given[a] = true
	}
	l.problem.Facts, l.reasons = append(l.problem.Facts, fact), append(l.reasons, why)
}

// isFinite reports whether the assumptions show an atom to be finite.
func (l *linear) isFinite(a cone.Atom) bool {
	if l.problem.Finite[a] || l.asked[a] {
		return l.problem.Finite[a]
	}
	t := l.atom(a)
	h := l.load(t)
	h.assumed, l.asked[a] = l.assumed, true
	for i, e := range t.edges {
		if e.symbol.unbounded || e.cost && !h.showsPositive(int32(i)) {
			return false
		}
	}
	l.problem.Finite[a] = true
	return true
}

func (l *linear) allFinite(atoms []cone.Atom) bool {
	return !slices.ContainsFunc(atoms, func(a cone.Atom) bool { return !l.isFinite(a) })
}

// mayApply reports whether there is hope that what a fact needs is finite.
func (l *linear) mayApply(fact cone.Fact) bool {
	return !slices.ContainsFunc(fact.Needs, func(a cone.Atom) bool { return !l.given[a] && !l.isFinite(a) })
}

// solve returns an argument if the facts so far add up to the goal.
func (l *linear) solve() *argument {
	facts := l.problem.Facts
	if len(facts) == l.tried {
		return nil
	}
	for _, fact := range append(slices.Clip(facts[max(l.tried, 0):]), cone.Fact{Needs: l.problem.Needs}) {
		for _, a := range fact.Needs {
			l.isFinite(a)
		}
	}
	l.tried = len(facts)
	certificate, ok := cone.Search(&l.problem, l.spend)
	if !ok || !cone.Verify(&l.problem, certificate) {
		return nil
	}
	return l.argumentOf(certificate)
}

// sumOf returns a combination of atoms as a form.
func (l *linear) sumOf(v cone.Vector) *form {
	return &form{wires: l.wires, terms: lists.Map(atomsOf(v), func(a cone.Atom) *term { return l.atom(a).scaled(arith.RatioOf(v[a])) })}
}
