package eval

// This file turns a large mixture into a network, with a variable that says which of its terms is meant.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// openMixtures opens each sum in n that is not signed and is too large for a table. It reports whether there were any.
func (c *compiler) openMixtures(n *network) bool {
	// The tables of a mixture grow as the square of its terms.
	const greatestTerms = 256
	isLarge := func(f factor) bool {
		return f.kind == kindSum && !f.signed && !f.materialised && len(f.terms) <= greatestTerms && !c.fits(f.entries)
	}
	if !slices.ContainsFunc(n.factors, isLarge) {
		return false
	}
	factors := n.factors
	n.factors = nil
	for _, f := range factors {
		switch {
		case !isLarge(f):
			n.factors = append(n.factors, f)
		case f.factors > diagram.Limit/greatestTerms:
			c.refuseMemory("a sum in this", f.entries)
		default:
			c.openMixture(n, f)
		}
	}
	return true
}

// openMixture adds factors to n whose product is the sum f. Each factor of a term is 1 unless that term is meant.
func (c *compiler) openMixture(n *network, f factor) {
	which := []Var{n.newVar(len(f.terms))}
	weights := make([]product, len(f.terms))
	for i, t := range c.termsOf(f) {
		term := &network{n.sizes, t, nil}
		c.open(term, nil, false)
		c.openMixtures(term)
		// The term's inner variables count their sizes when another term is meant.
		inner := one
		for _, size := range term.sizes[len(n.sizes):] {
			inner = inner.Mul(tensor.NumberOf(float64(size)))
		}
		n.sizes, n.scale = term.sizes, n.scale.Div(inner)
		meant := factor{c.constantPoint(len(f.terms), i), which}
		weights[i] = product{c.times(term.scale, inner), []factor{meant}}
		otherwise := productOf(factor{c.complement(meant.node), which})
		for _, g := range term.factors {
			gated := c.compose(kindSum, n.sizes, nil, productOf(meant, g), otherwise)
			gated.materialised = true
			n.factors = append(n.factors, gated)
		}
	}
	n.factors = append(n.factors, c.compose(kindSum, n.sizes, nil, weights...))
}

// complement returns the node that is 1 where a point is 0, and 0 at the point.
func (c *compiler) complement(point *node) *node {
	n := c.leaf(kindLeaf, point.sizes)
	n.make = func() *step {
		x := c.lower(point)
		x.scale = x.scale.Neg()
		return c.add(n.sizes, operand{scale: one}, x).step
	}
	return n
}
