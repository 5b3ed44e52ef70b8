package eval

// This file multiplies once the pairs of small tables that recur all along a long network that is not
// rolled. Samples are drawn from such networks, in an order that follows the plan, so a change here changes what a seed draws.

import "slices"

// A pairing is a table, and an effect on its last axis.
type pairing struct {
	host, effect *node
}

// joinRecurring makes one factor of each effect and the table that sets its variable, if there are few different
// pairs. A long run of observations has few, and then every later stage has half the factors to handle.
func (c *compiler) joinRecurring(n *network) {
	const (
		longNetwork, leastUses = 1024, 16
		// All the products together stay in the cache.
		greatestEntries = 64 << 10
	)
	if len(n.factors) < longNetwork {
		return
	}
	setBy := make([]int32, len(n.sizes)) // one more than the factor
	for i, f := range n.factors {
		if f.kind != kindLeaf || f.axes < 2 || f.entries > small || f.signed {
			continue
		}
		if last := f.axes - 1; f.isOut(last) {
			setBy[f.vars[last]] = int32(i + 1)
		}
	}
	pairs := func(yield func(effect int, p pairing) bool) {
		for i, f := range n.factors {
			if f.node == nil || f.kind != kindLeaf || f.axes != 1 || f.outs != 0 || f.signed || setBy[f.vars[0]] == 0 {
				continue
			}
			if !yield(i, pairing{n.factors[setBy[f.vars[0]]-1].node, f.node}) {
				return
			}
		}
	}
	products, uses, entries := map[pairing]*node{}, 0, 0.0
	for _, p := range pairs {
		if _, known := products[p]; !known {
			if products[p], entries = nil, entries+p.host.entries; !c.within(entries, greatestEntries) {
				return
			}
		}
		uses++
	}
	if uses < leastUses*len(products) {
		return
	}
	for i, p := range pairs {
		product := products[p]
		if product == nil {
			product = c.paired(p)
			products[p] = product
		}
		host := &setBy[n.factors[i].vars[0]]
		n.factors[*host-1].node, n.factors[i], *host = product, factor{}, 0
	}
	n.factors = slices.DeleteFunc(n.factors, func(f factor) bool { return f.node == nil })
}

// paired returns the node of a pair, on the axes of its table.
func (c *compiler) paired(p pairing) *node {
	axes := []Var(newClasses(p.host.axes))
	product := c.compose(kindNet, p.host.sizes, nil, productOf(factor{p.host, axes}, factor{p.effect, axes[len(axes)-1:]})).node
	product.materialised = true
	return product
}
