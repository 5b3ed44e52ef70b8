package rewrite

// Facts about single terms: products of non-negative edges are non-negative, and an edge with a known range may go.

import (
	"math/big"
	"slices"
	"strconv"

	"sdc/internal/lists"
	"sdc/rewrite/arith"
	"sdc/rewrite/cone"
)

// mostDropped is how many edges of one problem's atoms are looked at for their ranges. Each may bring in another atom.
const mostDropped = 512

// boundTerms adds the facts about each atom that it has not yet seen.
func (l *linear) boundTerms() {
	difference := l.sumOf(l.problem.Goal)
	if sign, _ := l.sign(difference); sign > 0 {
		l.add(l.relate(nil, difference.terms), l.because("a number is positive", difference.terms...))
	}
	for a := cone.Atom(0); int(a) < len(l.atoms.terms); a++ {
		if l.bounded[a] {
			continue
		}
		l.bounded[a] = true
		t := l.atom(a)
		if opened := l.openConstants(single(t), false); slices.ContainsFunc(t.edges, holdsSum) {
			l.equate([]*term{t}, opened.terms, l.because("numbers multiply out", t))
		}
		if l.sumOverLabels(t); isCost(t) {
			l.addUpByLabels(t)
		}
		if signed := t.signedEdge(); signed >= 0 {
			if !isMixed(t) {
				l.boundByRange(t, signed)
			}
			continue
		}
		l.notNegative(t)
		if len(l.problem.Goal) == 0 || l.dropped >= mostDropped {
			continue
		}
		l.dropped += len(t.edges)
		l.add(l.relate([]*term{t}, l.settled([]*term{withoutSupports(t)})), l.because("a support is at most 1", t))
		for i := range t.edges {
			l.boundByRange(t, i)
		}
	}
}

func (l *linear) notNegative(t *term) {
	l.add(l.relate(nil, []*term{t}), l.because("a product of non-negative boxes is not negative", t))
}

// bySigns tries the signs of the atoms alone, if one is long. On such an atom, boundTerms takes quadratic time.
func (l *linear) bySigns() *argument {
	if !slices.ContainsFunc(l.atoms.terms, func(t *term) bool { return len(t.edges) > mostDropped }) {
		return nil
	}
	for a, t := range l.atoms.terms {
		if t.signedEdge() < 0 {
			l.notNegative(l.atom(cone.Atom(a)))
		}
	}
	return l.solve()
}

func (l *linear) equate(a, b []*term, why reason) {
	why.equation = true
	l.add(l.relate(a, b), why)
	l.add(l.relate(b, a), why)
}

// sumOverLabels states that t without one of its labels is the sum over all that could stand there.
func (l *linear) sumOverLabels(t *term) {
	for i, e := range t.edges {
		if e.symbol.kind != kindLabel || e.cost || !isListable(e.symbol.wires...) || l.dropped >= mostDropped {
			continue
		}
		whole := t.without(i)
		parts := slices.Concat(lists.Map(l.byLabel(whole, e.args[0]), l.settle)...)
		l.dropped += len(parts)
		l.equate(parts, l.settled([]*term{whole}), l.because("a wire's labels, one by one", t))
	}
}

// addUpByLabels works out the cost in t, if it is of a sum at fixed labels that comes to a number, as a row of a channel does.
func (l *linear) addUpByLabels(t *term) {
	i := t.signedEdge()
	group, labels := t.edges[i], labelsOf(t)
	if !l.labelled || group.symbol.kind != kindGroup || slices.Contains(pick(labels, group.args), nil) {
		return
	}
	at := &term{wires: group.symbol.wires}
	for place, v := range group.args {
		at.edges = append(at.edges, edge{symbol: labels[v], args: []variable{variable(place)}})
	}
	sum := l.product(at, group.symbol.inner, firstVariables(len(at.wires)))
	l.within(pairWork, func() { sum = l.environment.normaliser(allLaws | lawCases).byCases(sum) })
	if _, ok := sum.constant(); ok && !sum.signed() {
		l.equate([]*term{t}, l.weighted(t.without(i), l.cost(sum), nil), l.because("a wire's labels, one by one", t))
	}
}

func withoutSupports(t *term) *term {
	return t.withEdges(slices.DeleteFunc(slices.Clone(t.edges), func(e edge) bool { return e.isSupport() }))
}

// boundByRange replaces an edge of t by the ends of its range. The other edges are non-negative.
func (l *linear) boundByRange(t *term, i int) {
	e := t.edges[i]
	rest := func(times arith.Ratio) []*term { return l.settled([]*term{t.without(i).scaled(times)}) }
	whole := []*term{t}
	switch s := e.symbol; {
	case isConstant(e):
		const least, greatest = 1e-100, 1e100
		value := e.enclosure()
		if low, high := value.Low.Float(), value.High.Float(); value.Known && low > least && high < greatest {
			why := l.about("a number lies between two decimals", s)
			l.add(l.relate(rest(nudged(low, -1)), whole), why)
			l.add(l.relate(whole, rest(nudged(high, 1))), why)
		}
	case s.kind == kindSize && e.cost:
		l.add(l.relate(whole, nil), l.about("a wire has at least one value", s))
	case e.cost:
	case s.kind == kindSize && e.power.Sign() > 0:
		l.add(l.relate(rest(arith.One), whole), l.about("a wire has at least one value", s))
	case s.kind == kindSize:
		l.add(l.relate(whole, rest(arith.One)), l.about("a wire has at least one value", s))
	case (s.channel || s.sharp) && e.power.Sign() > 0:
		fewer := t.without(i)
		if e.power.Count() > 1 {
			e.power = e.power.Minus(arith.One)
			fewer.edges = append(fewer.edges, e)
		}
		l.add(l.relate(whole, l.settled([]*term{fewer})), l.about("a probability is at most 1", s))
	}
}

// nudged returns a decimal of 11 digits that is a little above the positive x, or with a direction of -1 a little below.
func nudged(x, direction float64) arith.Ratio {
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(x*(1+direction*1e-10), 'e', 10, 64))
	return arith.RatioOf(decimal)
}
