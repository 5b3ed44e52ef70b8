package causal

// Tian and Pearl's algorithm, with Shpitser and Pearl's step for conditions. It is complete: where it fails, two models
// with this graph agree on the observed variables and differ on the effect.

import (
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

// Identify returns a formula for a query. Its error is a *Hedge, ErrTooLong or ErrTooLarge.
func Identify(g Graph, q Query) (_ *Effect, err error) {
	defer stopAtLimit(&err)
	p := project(g)
	do, given := q.Do, q.Given
	// By rule 2 of the do-calculus, to see a variable may be the same as to set it. One pass finds all such.
	for _, v := range q.Given {
		p.spend(sortCost * len(q.Given))
		if others := given.Without(Set{v}); p.separated(q.Of, Set{v}, SetOf(do, others), do, Set{v}) {
			do, given = SetOf(do, Set{v}), others
		}
	}
	formula, confounded := p.intervened(SetOf(q.Of, given), do)
	if confounded != nil {
		return nil, &Hedge{Query: q, Graph: g, Confounded: confounded, Causes: p.sharedCauses(confounded)}
	}
	if len(given) > 0 {
		formula = p.normalised(q.Of, formula)
	}
	return &Effect{Query: q, Graph: g, Formula: formula, Any: formula.Free().Without(SetOf(q.Of, q.Do, q.Given))}, nil
}

// intervened returns P(of | do), or else the variables of a hedge. It is a sum over a product of Q[d], the distribution
// of d when all else is set, for each district d of the variables that still lead to of.
func (p *projection) intervened(of, do Set) (formula Product, confounded Set) {
	relevant := p.ancestors(of, p.observed())
	leading := p.ancestors(of, relevant.Without(do))
	var descents [][]narrowing
	done := make([]bool, len(p.graph))
	for _, v := range leading {
		if done[v] {
			continue
		}
		part := p.district(v, leading)
		for _, member := range part {
			done[member] = true
		}
		steps, ok := p.descent(part, p.district(v, relevant))
		if !ok {
			return nil, steps[len(steps)-1].district
		}
		descents = append(descents, steps)
	}
	for _, steps := range descents {
		formula = append(formula, p.narrowed(steps)...)
	}
	return p.summed(leading.Without(of), formula.limited()), nil
}

// A narrowing is one step towards a part of a district: to the ancestors that the part has in it.
type narrowing struct{ district, ancestors Set }

// descent returns the steps from a district to a part of it, and whether they get there. If not, the last has a hedge.
func (p *projection) descent(part, whole Set) (steps []narrowing, ok bool) {
	for {
		ancestors := p.ancestors(part, whole)
		steps = append(steps, narrowing{whole, ancestors})
		if len(ancestors) == len(part) || len(ancestors) == len(whole) {
			return steps, len(ancestors) == len(part)
		}
		whole = p.district(part[0], ancestors)
	}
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

// narrowed returns Q of the part at which some steps end.
func (p *projection) narrowed(steps []narrowing) Product {
	factor := p.observedFactor(steps[0].district)
	for i, step := range steps {
		if i > 0 {
			factor = p.districtFactor(step.district, steps[i-1].ancestors, factor).limited()
		}
		factor = p.summed(step.district.Without(step.ancestors), factor)
	}
	return factor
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
	reached := func(cause int) Set { return p.effects[cause].where(s.Has) }
	return union(s, p.causes).where(func(cause int) bool {
		count := len(reached(cause))
		return count > 1 && !slices.ContainsFunc(p.children[cause], func(child int) bool { return len(reached(child)) == count })
	})
}
