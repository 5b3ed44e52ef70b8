package rewrite

// Inequalities: the order of attempts.
//
// A proof supposes that low is above high at some entry, so that high is not +∞ there and low is not -∞. Each term
// of their normal forms is then an atom of a linear problem (linear.go). Facts about the atoms come from single terms
// (termwise.go), from cited rules (cited.go), and from reading the terms as expectations under one joint weight
// (joint.go, shannon.go, gibbs.go). Package cone adds some of them up to high - low.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

const (
	// linearWork is what the linear method may spend on the sides as they stand. Each other attempt gets a quarter.
	linearWork = 12_000_000
	// The search for facts would use up any amount of work, so it gets one part in searchShare of what reading granted.
	searchShare = 20
	// mostPairs bounds the pairs of terms that are compared on their own, and pairWork the work on each.
	mostPairs = 16
	pairWork  = 50_000

	boundLinear bound = "the search for a combination of inequalities stopped at its bound of work"
)

// ProveAtMost tries to show that low is at most high, entry by entry, wherever both have a value.
// In each of the inequalities that it may use, Left is at most Right.
func ProveAtMost(ctx context.Context, low, high *diagram.Diagram, equations, inequalities []Rule, explain bool) (*Proof, error) {
	if Continuous(slices.Concat(equations, inequalities), low, high) {
		return Prove(ctx, low, high, equations, explain) // the facts below are those of finite wires
	}
	c := &claim{environment: newEnvironment(ctx), sides: [2]*diagram.Diagram{low, high}}
	proof := &Proof{claim: c, Proved: true}
	if c.identical(low, high) {
		return proof, ctx.Err()
	}
	found, stopped := c.atMost(citations{c.usable(equations), c.usable(inequalities)})
	if found != nil {
		if explain {
			proof.Steps = c.explainBound(found)
		}
		return proof, ctx.Err()
	}
	// Equal sides will do, and the search for equations knows more about rules and labels.
	proof, err := Prove(ctx, low, high, equations, explain)
	if !proof.Proved && stopped != "" {
		proof.GaveUp = string(stopped)
	}
	return proof, err
}

// citations are the rules that a proof may use. Both sides of each have a value.
type citations struct{ equations, inequalities []Rule }

// atMost returns an argument that the left side is at most the right, or else the bound that stopped the search, if any did.
func (c *claim) atMost(cited citations) (found *argument, stopped bound) {
	low, high := c.sides[0], c.sides[1]
	try := func(allowance int, work func() *argument) bool {
		switch why := c.attempt(allowance, func() { found = work() }); {
		case why == boundWork:
			stopped = boundLinear
		case stopped == "":
			stopped = why
		}
		return found != nil
	}
	linear := func() *argument { return c.normaliser(allLaws).atMost(low, high, cited) }
	if try(quickWork, linear) {
		return found, ""
	}
	unfinished := stopped == boundLinear && c.granted/searchShare < linearWork
	if unfinished || stopped != boundLinear {
		stopped = ""
	}
	if try(linearWork/4, func() *argument { return c.byMonotonicity(low, high, cited) }) || unfinished && try(linearWork, linear) {
		return found, ""
	}
	var strategies [][]*production
	c.attempt(baseWork, func() {
		unsigned := slices.DeleteFunc(slices.Clone(cited.equations), func(r Rule) bool { return r.Left.Signed || r.Right.Signed })
		strategies = c.builtIn.strategies(c.builtIn.equations(unsigned))
	})
	for _, rules := range strategies {
		if try(linearWork/4, func() *argument { return c.withRules(allLaws, rules, c.weight()).atMost(low, high, cited) }) {
			return found, ""
		}
	}
	if stopped == "" {
		stopped = c.gaveUp
	}
	return nil, stopped
}

// atMost compares two diagrams by their normal forms. It needs a normaliser that has read nothing yet.
func (n *normaliser) atMost(low, high *diagram.Diagram, cited citations) *argument {
	lower, upper := n.formOf(low), n.formOf(high)
	if slices.ContainsFunc(n.finiteIfFalse(lower, upper), n.isAlwaysInfinite) {
		return &argument{moves: []move{{reason: reason{law: "nothing is above inf", on: func() string { return "" }}}}}
	}
	assumed := slices.Concat(lists.Map(n.finite, n.ifFinite)...)
	l := n.newLinear(lower, upper, len(nonUnit(low.In)), assumed, n.hypotheses(cited))
	n.limitGrant(searchShare)
	found := l.prove()
	if found != nil {
		found.rewrittenBy = slices.Compact(lists.Map(n.rules, func(p *production) string { return p.name }))
	}
	return found
}

// finiteIfFalse returns the costs that would make low at most high by being infinite.
func (env *environment) finiteIfFalse(low, high *form) []*term {
	return slices.Concat(env.infinitiesOf(high).plus, env.infinitiesOf(low).minus)
}

// isAlwaysInfinite reports whether the cost in t is that of 0, and its weight is never 0.
func (env *environment) isAlwaysInfinite(t *term) bool {
	i := t.signedEdge()
	s := t.edges[i].symbol
	return s.kind == kindGroup && len(s.inner.terms) == 0 && env.neverZero(single(t.without(i)))
}

// prove gathers facts, the cheapest first, until they add up to the goal.
func (l *linear) prove() *argument {
	l.useCited(l.cited)
	if found := l.bySigns(); found != nil {
		return found
	}
	l.boundTerms()
	if found := l.solve(); found != nil {
		return found
	}
	if below, above, ok := l.unsignedSides(); ok {
		if found := l.byLogs(below, above); found != nil {
			return found
		}
	}
	l.comparePairs()
	return l.byEntropies()
}

// unsignedSides returns the goal as an inequality between non-negative forms that are not 0, if it is one.
func (l *linear) unsignedSides() (below, above *form, ok bool) {
	negative, positive := l.goalAtoms()
	below, above = &form{wires: l.wires}, &form{wires: l.wires}
	for _, a := range negative {
		below.terms = append(below.terms, l.goalTerm(a).scaled(arith.MinusOne))
	}
	above.terms = lists.Map(positive, l.goalTerm)
	return below, above, len(negative) > 0 && len(positive) > 0 && !below.signed() && !above.signed() && l.allFinite(l.problem.Needs)
}

// byLogs compares two non-negative forms by their logs.
func (l *linear) byLogs(below, above *form) *argument {
	found := l.newLinear(l.cost(below).scaled(arith.MinusOne), l.cost(above).scaled(arith.MinusOne), l.inputs, l.assumed, l.cited).proveLogs()
	if found != nil {
		found.aside = &form{wires: l.wires, terms: slices.Concat(l.sumOf(l.low).terms, below.scaled(arith.MinusOne).terms)}
	}
	return found
}

func (l *linear) proveLogs() *argument {
	l.useCited(l.cited)
	l.boundTerms()
	return l.byEntropies()
}

// comparePairs adds a fact for each non-negative term to be bounded that is at most one on the other side.
func (l *linear) comparePairs() {
	negative, positive := l.goalAtoms()
	if len(negative)+len(positive) <= 2 {
		return
	}
	pairs := 0
	for _, a := range negative {
		for _, b := range positive {
			below, above := single(l.atom(a)), single(l.atom(b))
			if below.signed() || above.signed() || pairs == mostPairs {
				continue
			}
			pairs++
			var found *argument
			l.within(pairWork, func() { found = l.byLogs(below, above) })
			if found != nil {
				l.add(l.relate(below.terms, above.terms), found.summary())
			}
		}
	}
}

// byEntropies adds facts about joint weights: first those that the terms name, and then larger ones.
func (l *linear) byEntropies() *argument {
	wanted := l.signedAtoms()
	joints := l.jointsFor(wanted)
	if found := l.byJoints(joints); found != nil {
		return found
	}
	for _, j := range l.largerJoints(joints, wanted) {
		if found := l.byJoints([]*joint{j}); found != nil {
			return found
		}
	}
	return nil
}

func (l *linear) byJoints(joints []*joint) *argument {
	each := func(stages ...func(*joint)) func() {
		return func() {
			for _, j := range joints {
				for _, stage := range stages {
					stage(j)
				}
			}
		}
	}
	for _, stage := range []func(){
		each((*joint).expectCited, (*joint).chainRule),
		each((*joint).elemental),
		each((*joint).means, (*joint).kernels, (*joint).chainRule),
		func() { l.tangents(joints); l.useCited(signedOnly(l.cited)) },
		each((*joint).elemental),
	} {
		stage()
		l.boundTerms()
		if found := l.solve(); found != nil {
			return found
		}
	}
	return nil
}
