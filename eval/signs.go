package eval

// This file multiplies several signed factors of which some may be infinite.
//
// An entry has no value if its products include both +∞ and −∞. A plan that added terms of both signs before they
// met an ∞ would hide that. So the positive products and the negative ones are added up apart, and subtracted last.
// A scalar counts as one number, whatever it was made from.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// mixesSigns reports whether a sum within p could cancel before it is multiplied by an infinity.
func (p product) mixesSigns() bool {
	signed, infinite, summed := 0, p.scale.IsInf(), false
	if infinite {
		signed++
	}
	for _, f := range p.factors {
		if f.signed && (f.axes > 0 || f.infinite) {
			signed, infinite, summed = signed+1, infinite || f.infinite, summed || f.axes > 0
		}
	}
	return signed > 1 && infinite && summed
}

// contractBySign is contract for a network that mixes signs.
func (c *compiler) contractBySign(n *network) operand {
	sign := n.newVar(2)
	c.splitSigns(n, sign)
	n.ports = append(slices.Clip(n.ports), sign)
	sizes := slices.Clone(n.sizes)
	both := c.unscaled(c.contract(n))
	side := func(at int) operand {
		return c.selectAt(sizes, both, func(v Var) *step {
			if v != sign {
				return nil
			}
			return c.integer(at)
		})
	}
	negative := side(1)
	negative.scale = one.Neg()
	return c.add(sizes, side(0), negative)
}

// splitSigns makes n non-negative: the sum of its positive products where the variable sign is 0, and minus the
// sum of its negative ones where that is 1.
func (c *compiler) splitSigns(n *network, sign Var) {
	factors, signOfScale := n.factors, []float64{1, 0}
	negative := n.scale.Frac < 0
	if n.scale, n.factors = n.scale.Abs(), nil; n.scale.IsInf() {
		n.scale, signOfScale[0] = one, math.Inf(1) // as a scale it would make n signed again
	}
	if negative {
		slices.Reverse(signOfScale)
	}
	for _, f := range factors {
		if !f.signed {
			n.factors = append(n.factors, f)
			continue
		}
		own, others := n.newVar(2), n.newVar(2)
		n.factors = append(n.factors, c.through(c.bySign(f.node), append(slices.Clip(f.vars), own)))
		n.factors, sign = append(n.factors, factor{c.signRule(), []Var{own, others, sign}}), others
	}
	n.factors = append(n.factors, c.knownFactor(signOfScale, []int{2}, sign))
}

// signRule returns the function from two signs to that of their product.
func (c *compiler) signRule() *node {
	return c.knownFactor([]float64{1, 0, 0, 1, 0, 1, 1, 0}, []int{2, 2, 2}).node
}

func (c *compiler) knownFactor(entries []float64, sizes []int, vars ...Var) factor {
	n := c.leaf(kindLeaf, sizes)
	n.make = func() *step { return c.step(constant{ir.Const(tensor.New(nil, entries))}, 0, 0) }
	return factor{n, vars}
}

// bySign returns a signed node as a non-negative factor on the numbers of its axes, and one more for the sign.
func (c *compiler) bySign(n *node) factor {
	f, found := c.signs[n]
	if !found {
		c.deeper(func() { f = c.newBySign(n) })
		c.signs[n] = f
	}
	return f
}

func (c *compiler) newBySign(n *node) factor {
	axes, sign := []Var(newClasses(n.axes)), Var(n.axes)
	sizes := append(slices.Clip(n.sizes[:n.axes]), 2)
	switch {
	case n.axes == 0:
	case n.kind == kindNet || n.kind == kindSum:
		// The sign goes between the axes and the inner variables.
		to := newClasses(len(n.sizes) + 1)
		to = slices.Delete(to, n.axes, n.axes+1)
		terms := c.rename(n.terms, to)
		for i, t := range terms {
			term := &network{slices.Concat(sizes, n.sizes[n.axes:]), t, newClasses(len(sizes))}
			c.splitSigns(term, sign)
			terms[i] = productOf(c.compose(kindNet, term.sizes, term.isPort(), term.product))
		}
		return c.compose(kindNet, sizes, nil, c.added(sizes, terms))
	case n.selected != nil:
		to := slices.Repeat([]Var{sign}, n.selected.axes+1)
		for axis, point := range n.points {
			if point == nil {
				to[axis], axes = axes[0], axes[1:]
			}
		}
		all := c.fix(productOf(c.bySign(n.selected)), append(slices.Clip(n.points), nil), nil)
		return c.compose(kindNet, sizes, nil, c.rename([]product{all}, to)[0])
	}
	parts := c.leaf(kindLeaf, append([]int{2}, sizes[:n.axes]...))
	parts.varies, parts.make = n.varies, func() *step {
		x := c.laidOut(n.sizes, c.lower(n), axes)
		isNegative := c.apply(ir.Less, x, c.broadcast(c.integer(0), n.entries))
		positive := c.apply(ir.Mul, x, c.apply(ir.Not, isNegative, nil))
		return c.joined([]*step{positive, c.apply(ir.Mul, c.apply(ir.Neg, x, nil), isNegative)})
	}
	return factor{parts, append([]Var{sign}, axes...)}
}
