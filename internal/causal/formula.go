package causal

// Formulas, which are simplified as they are made.
//
// Each step is valid where P has no zeros, and leaves every factor at most 1. So by continuity a formula is right for
// any P, as long as each factor that would be 0/0 is multiplied by 0.

import (
	"cmp"
	"slices"

	"sdc/internal/lists"
)

// A Kind says what a factor is.
type Kind uint8

// The kinds of factor.
const (
	Probability Kind = iota // P(Of | Given), of the observed distribution
	Sum                     // Body summed over the variables Over
	Quotient                // Body divided by Total, which is its sum over the variables Of
)

// A Factor is a distribution of the variables Of, for each value of those in Given. No other variable is free in it.
type Factor struct {
	Kind            Kind
	Of, Given, Over Set
	Body, Total     Product
	// size counts its probabilities.
	size int
}

// A Product lists factors in a causal order.
type Product []*Factor

func probability(of, given Set) *Factor {
	return &Factor{Kind: Probability, Of: of, Given: given, size: 1}
}

// Free returns the variables that no sum binds.
func (p Product) Free() Set {
	var all []int
	for _, f := range p {
		all = append(append(all, f.Of...), f.Given...)
	}
	return SetOf(all)
}

// heads returns the variables that p is a distribution of.
func (p Product) heads() Set {
	var all []int
	for _, f := range p {
		all = append(all, f.Of...)
	}
	return SetOf(all)
}

func (p Product) size() (size int) {
	for _, f := range p {
		size = min(size+f.size, 2*mostProbabilities)
	}
	return size
}

func (p Product) sorted() Product {
	last := func(f *Factor) int { return slices.Max(append([]int{-1}, f.Of...)) }
	return slices.SortedStableFunc(slices.Values(p), func(a, b *Factor) int { return cmp.Compare(last(a), last(b)) })
}

// mentioning returns the factors in which one of some variables is free, and the others.
func (p *projection) mentioning(s Set, factors Product) (with, without Product) {
	return lists.Partition(factors, func(f *Factor) bool {
		p.spend(sortCost + min(len(s), len(f.Of)+len(f.Given)))
		return s.meets(f.Of) || s.meets(f.Given)
	})
}

// summed returns body summed over some of the variables that it is a distribution of.
func (p *projection) summed(over Set, body Product) Product {
	for before := -1; before != len(over); {
		before = len(over)
		for _, v := range slices.Backward(over) {
			with, without := p.mentioning(Set{v}, body)
			if rest, ok := p.eliminated(v, with.sorted()); ok {
				body, over = slices.Concat(without, rest), over.Without(Set{v})
			}
		}
	}
	// What is left falls into sums that share no variable of over.
	for len(over) > 0 {
		bound := over[:1]
		var inside, outside Product
		for before := 0; before < len(bound); {
			before = len(bound)
			inside, outside = p.mentioning(bound, body)
			bound = over.where(inside.Free().Has)
		}
		body, over = slices.Concat(outside, Product{sum(bound, inside)}), over.Without(bound)
	}
	return body.sorted()
}

func sum(over Set, body Product) *Factor {
	heads := body.heads()
	return &Factor{Kind: Sum, Of: heads.Without(over), Given: body.Free().Without(heads), Over: over, Body: body.sorted(), size: body.size()}
}

// eliminated sums over v the factors that mention it, if that needs no new sum.
func (p *projection) eliminated(v int, factors Product) (Product, bool) {
	f := factors[0]
	for _, next := range factors[1:] {
		if f = p.chained(f, next); f == nil {
			return nil, false
		}
	}
	of := f.Of.Without(Set{v})
	switch {
	case f.Kind == Sum:
		return p.summed(SetOf(f.Over, Set{v}), f.Body), true
	case len(of) == 0:
		return nil, true
	case f.Kind == Quotient:
		return p.normalised(of, p.summed(Set{v}, f.Body)), true
	default:
		return Product{p.withFewestConditions(of, f.Given)}, true
	}
}

// chained joins P(a | b) P(c | a, d) into P(a, c | b, d), if the graph allows it, and otherwise returns nil.
// One of b and d must hold the other, or the result could need an empty conditional that the factors do not.
func (p *projection) chained(first, second *Factor) *Factor {
	if first.Kind != Probability || second.Kind != Probability || first.Given.meets(second.Of) {
		return nil
	}
	p.spend(sortCost * (len(first.Of) + len(first.Given) + len(second.Of) + len(second.Given)))
	others := second.Given.Without(first.Of)
	given := SetOf(first.Given, others)
	if !others.within(first.Given) && !first.Given.within(others) ||
		!p.independent(first.Of, given.Without(first.Given), first.Given) ||
		!p.independent(second.Of, SetOf(first.Of, given).Without(second.Given), second.Given) {
		return nil
	}
	return probability(SetOf(first.Of, second.Of), given)
}

func (p *projection) withFewestConditions(of, given Set) *Factor {
	for _, v := range given {
		p.spend(len(given))
		if others := given.Without(Set{v}); p.independent(of, Set{v}, others) {
			given = others
		}
	}
	return probability(of, given)
}

// normalised returns body divided by its sum over some variables.
func (p *projection) normalised(of Set, body Product) Product {
	body, _ = p.mentioning(of, body)
	total := p.summed(of, body)
	switch {
	case len(total) == 0:
		return body
	case len(body) == 1 && body[0].Kind == Probability:
		return Product{p.withFewestConditions(of, body.Free().Without(of))}
	}
	return Product{{Kind: Quotient, Of: of, Given: body.Free().Without(of), Body: body, Total: total, size: body.size() + total.size()}}
}
