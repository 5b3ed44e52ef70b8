package causal

// Tian and Pearl's algorithm, with Shpitser and Pearl's step for conditions. It is complete: where it fails, two models
// with this graph agree on the observed variables and differ on the effect.

import (
	"errors"
	"fmt"
	"slices"
)

// A Query asks for P(Of | do(Do), Given). Its variables are observed, and its sets do not meet.
type Query struct{ Of, Do, Given Set }

// An Effect is the answer to a query.
type Effect struct {
	Query
	Graph   Graph
	Formula Product
	// Any has the variables that are free in the formula, though its value does not depend on them.
	Any Set
}

// A Hedge is the error for an effect that is not identifiable.
type Hedge struct {
	Query
	Graph Graph
	// Confounded has the variables that the hidden Causes join. Some are intervened on, and lead to the others.
	Confounded, Causes Set
}

func (h *Hedge) Error() string {
	named := h.Causes.where(func(v int) bool { return h.Graph[v].Name != "" })
	causes := h.Graph.names(named)
	if len(named) < len(h.Causes) {
		causes = append(causes, "a hidden cause that has no name")
	}
	return fmt.Sprintf("%s is not identifiable: %s are confounded by %s",
		h.Graph.question(h.Query), listed(h.Graph.names(h.Confounded)), listed(causes))
}

// ErrTooLong reports a formula past the limit. Formulas can grow exponentially with the graph.
var ErrTooLong = errors.New("the formula for this effect has more than the limit of 100,000 probabilities")

const mostProbabilities = 100_000

// Identify returns a formula for a query, a *Hedge or ErrTooLong.
func Identify(g Graph, q Query) (*Effect, error) {
	p := project(g)
	do, given := q.Do, q.Given
	// By rule 2 of the do-calculus, to see a variable may be the same as to set it. One pass finds all such.
	for _, v := range q.Given {
		if others := given.Without(Set{v}); p.separated(q.Of, Set{v}, SetOf(do, others), do, Set{v}) {
			do, given = SetOf(do, Set{v}), others
		}
	}
	formula, err := p.intervened(SetOf(q.Of, given), do)
	if hedge := (*Hedge)(nil); errors.As(err, &hedge) {
		hedge.Query = q
	}
	if err != nil {
		return nil, err
	}
	if len(given) > 0 {
		formula = p.normalised(q.Of, formula)
	}
	return &Effect{Query: q, Graph: g, Formula: formula, Any: formula.Free().Without(SetOf(q.Of, q.Do, q.Given))}, nil
}

// intervened returns P(of | do). It is a sum over a product of Q[d], the distribution of d when all else is set, for
// each district d of the variables that still lead to of.
func (p *projection) intervened(of, do Set) (Product, error) {
	relevant := p.ancestors(of, p.observed())
	leading := p.ancestors(of, relevant.Without(do))
	var formula Product
	for rest := leading; len(rest) > 0; {
		part := p.district(rest[0], leading)
		whole := p.district(rest[0], relevant)
		factor, err := p.narrowed(part, whole, p.observedFactor(whole))
		if err != nil {
			return nil, err
		}
		if formula, rest = append(formula, factor...), rest.Without(part); formula.size() > mostProbabilities {
			return nil, ErrTooLong
		}
	}
	return p.summed(leading.Without(of), formula), nil
}

// observedFactor returns Q of a district of the observed graph: the product of each variable given those before it.
// Of those, only its own district so far and the parents of that matter.
func (p *projection) observedFactor(district Set) (factor Product) {
	for i, v := range district {
		joined := p.district(v, district[:i+1])
		factor = append(factor, probability(Set{v}, SetOf(joined, union(joined, p.parents)).Without(Set{v})))
	}
	return factor
}

// narrowed returns Q[part] from Q[whole], where each is one district and part is within whole.
func (p *projection) narrowed(part, whole Set, factor Product) (Product, error) {
	for {
		ancestors := p.ancestors(part, whole)
		switch {
		case len(ancestors) == len(part):
			return p.summed(whole.Without(part), factor), nil
		case len(ancestors) == len(whole):
			return nil, &Hedge{Graph: p.graph, Confounded: whole, Causes: p.sharedCauses(whole)}
		case factor.size() > mostProbabilities:
			return nil, ErrTooLong
		}
		marginal := p.summed(whole.Without(ancestors), factor)
		whole = p.district(part[0], ancestors)
		factor = p.districtFactor(whole, ancestors, marginal)
	}
}

// districtFactor returns Q of a district of some variables, from Q of them all: the product of each run of the
// district's variables given those before it.
func (p *projection) districtFactor(district, all Set, joint Product) (factor Product) {
	for start, end := 0, 0; start < len(all); start = end + 1 {
		for end = start; end < len(all) && district.Has(all[end]); {
			end++
		}
		if end > start {
			factor = append(factor, p.normalised(all[start:end], p.summed(all[end:], joint))...)
		}
	}
	return factor
}

// sharedCauses returns the hidden variables at which the paths to some two of s part.
func (p *projection) sharedCauses(s Set) Set {
	reached := func(cause int) Set { return s.where(func(v int) bool { return p.causes[v].Has(cause) }) }
	return union(s, p.causes).where(func(cause int) bool {
		count := len(reached(cause))
		return count > 1 && !slices.ContainsFunc(p.children[cause], func(child int) bool { return len(reached(child)) == count })
	})
}
