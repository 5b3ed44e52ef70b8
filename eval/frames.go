package eval

// This file gives forms to the atoms that hold a diagram: sums, norm, support, log-boxes, exp and quotients.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// added returns the sum of terms as a product.
func (c *compiler) added(sizes []int, terms []product) product {
	kept := terms[:0]
	for _, t := range terms {
		// Neighbours that are alike become one, unless they could cancel and so hide ∞ − ∞.
		if last := len(kept) - 1; last >= 0 && t.scale.Frac*kept[last].scale.Frac > 0 && slices.EqualFunc(t.factors, kept[last].factors, factor.same) {
			kept[last].scale = c.times(kept[last].scale.Add(t.scale), one)
		} else if !t.scale.IsZero() {
			kept = append(kept, t)
		}
	}
	switch len(kept) {
	case 0:
		return product{}
	case 1:
		return kept[0]
	}
	return productOf(c.compose(kindSum, sizes, nil, kept...))
}

func (c *compiler) sum(d *diagram.Diagram) *form {
	terms, parts := make([]product, len(d.Parts)), make([]conditions, len(d.Parts))
	for i, part := range d.Parts {
		f := c.form(part)
		terms[i], parts[i] = c.spread(f), f.conditions
	}
	f := c.plain(d, allOf(parts...))
	if f.product = c.added(f.sizes, terms); d.Signed && d.Site != nil {
		f.sum = d.Site
	}
	return f
}

// norm treats apart the parts of a diagram that share only inputs. A channel stays as it is, a part on
// inputs alone becomes its support, and a large one keeps its factors, beside the recip of their sum.
func (c *compiler) norm(d *diagram.Diagram) *form {
	inside := c.form(d.Parts[0])
	f := &form{network{inside.sizes, productOf(), inside.ports}, inside.conditions}
	n := inside.open()
	n.ports = inside.ports[:len(d.In)]
	isInput := n.isPort()
	for i, part := range n.factors {
		if part.kind == kindExp && c.fits(part.entries) {
			n.factors[i] = c.compose(kindRowExp, n.sizes, isInput, c.termsOf(part)...)
		}
	}
	channels, untouched := n.prune(isInput)
	if f.scale = one.Div(untouched); n.scale.IsZero() {
		f.scale = n.scale
	}
	var witnesses []factor // each is all zero only if its part is
	for part := range components(n.factors, isInput) {
		total := c.compose(kindNet, n.sizes, isInput, productOf(part...))
		switch {
		case total.same(part[0]):
			witnesses = append(witnesses, c.supportOf(n.sizes, total))
		case total.kind == kindNet && c.within(entriesOf(total.sizes), small) && !slices.ContainsFunc(part, factor.bundled):
			witnesses = append(witnesses, c.compose(kindNorm, n.sizes, isInput, productOf(part...)))
		default:
			f.factors = append(f.factors, part...)
			witnesses = append(witnesses, c.entrywise(kindRecip, n.sizes, productOf(total)))
		}
	}
	f.factors = slices.Concat(f.factors, witnesses, channels)
	c.requireEvidence(d, f, witnesses)
	return f
}

// requireEvidence guards a norm against being all zero, where that is an error.
func (c *compiler) requireEvidence(d *diagram.Diagram, f *form, witnesses []factor) {
	if len(d.In) > 0 && !d.Required || witnesses == nil && !f.scale.IsZero() {
		return
	}
	checks := func() (steps []*step) {
		err := func([]*tensor.Table) error { return errImpossible(d.Site) }
		if len(d.In) > 0 || f.scale.IsZero() {
			total := c.contract(&network{slices.Clone(f.sizes), product{f.scale, slices.Clone(witnesses)}, nil})
			return []*step{c.checkNonZero(total, err)}
		}
		for _, w := range witnesses {
			steps = append(steps, c.checkNonZero(c.lower(w.node), err))
		}
		return steps
	}
	if f.require(checks, ZeroIsError); d.Required {
		f.require(checks, ZeroIsZero)
	}
}

func (c *compiler) supportOf(sizes []int, f factor) factor {
	if f.function || f.kind == kindSupport {
		return f
	}
	return c.entrywise(kindSupport, sizes, productOf(f))
}

func (c *compiler) support(d *diagram.Diagram) *form {
	inside := c.form(d.Parts[0])
	f := &form{network{inside.sizes, productOf(), inside.ports}, inside.conditions}
	if inside.scale.IsZero() {
		f.scale = inside.scale
	}
	for _, part := range inside.factors {
		f.factors = append(f.factors, c.supportOf(f.sizes, part))
	}
	return f
}

// logBox splits the log of a product into a sum.
func (c *compiler) logBox(d *diagram.Diagram) *form {
	inside := c.form(d.Parts[0])
	f, p := c.plain(d, inside.conditions), c.spread(inside)
	terms := append(make([]product, 0, len(p.factors)+1), product{scale: tensor.NumberOf(-p.scale.Log())})
	logs := make([]factor, len(p.factors))
	for i := range logs {
		logs[i] = c.entrywise(kindLog, f.sizes, productOf(p.factors[i:i+1]...))
		terms = append(terms, product{one.Neg(), logs[i : i+1 : i+1]})
	}
	f.product = c.added(f.sizes, terms)
	return f
}

func (c *compiler) exp(d *diagram.Diagram) *form {
	inside := c.form(d.Parts[0])
	f := c.plain(d, inside.conditions)
	var checks []func() *step
	for _, t := range c.summands(f.sizes, c.spread(inside), nil) {
		if len(t.factors) == 1 && t.scale == one {
			if argument, ok := c.argument(t.factors[0], kindLog); ok {
				f.factors = append(f.factors, argument)
				continue
			}
		}
		power := c.compose(kindNet, f.sizes, nil, t)
		f.factors = append(f.factors, c.entrywise(kindExp, f.sizes, productOf(power)))
		if power.signed {
			checks = append(checks, func() *step { return c.checkPower(d, f.sizes, inside, power) })
		}
	}
	for _, check := range checks {
		f.always(check)
	}
	f.sum = nil
	return f
}

// summands appends products that add up to p: the terms of a large signed sum in it, if they are smaller apart.
func (c *compiler) summands(sizes []int, p product, list []product) []product {
	isLarge := func(f factor) bool { return f.signed && !f.materialised && (f.kind == kindSum || f.kind == kindNet) }
	if p.scale.IsInf() || !slices.ContainsFunc(p.factors, isLarge) {
		return append(list, p)
	}
	weight := &network{slices.Clip(sizes), product{p.scale, slices.Clone(p.factors)}, nil}
	c.open(weight, nil, true)
	i := slices.IndexFunc(weight.factors, isLarge)
	if i < 0 || weight.factors[i].paths*float64(len(weight.factors)) > diagram.Limit {
		return append(list, p)
	}
	sum, start := weight.factors[i], len(list)
	c.checkPaths(sum.node)
	weight.factors = slices.Delete(weight.factors, i, i+1)
	if len(weight.sizes) > len(sizes) {
		weight.ports = newClasses(len(sizes))
	}
	for _, t := range c.termsOf(sum) {
		t = product{c.times(weight.scale, t.scale), slices.Concat(weight.factors, t.factors)}
		if len(weight.sizes) > len(sizes) {
			n := &network{slices.Clone(weight.sizes), t, weight.ports}
			c.tidy(n)
			t = product{n.scale, c.group(n)}
		}
		list = c.summands(sizes, t, list)
	}
	apart := 0.0
	for _, t := range list[start:] {
		apart += t.entries()
	}
	if apart > p.entries()/4 {
		return append(list[:start], p)
	}
	return list
}

// checkPower returns the step that fails if exp of a factor has no value.
func (c *compiler) checkPower(d *diagram.Diagram, sizes []int, inside *form, power factor) *step {
	x := c.unscaled(c.operandOf(sizes, power))
	entries := entryNamer{d, sizes, x.vars}
	return c.check(x.step, ir.BoundAbove, func(args []*tensor.Table) error {
		if i := args[0].PlusInfinity(); i >= 0 {
			if d.Site != nil && d.Site.Reason != "" {
				return errNoValue(d.Site, "%s%s", d.Site.Reason, entries.name(i))
			}
			return errNoValue(d.Site, "this takes exp of +∞%s, which has no value", entries.name(i))
		}
		return entries.errUndefined(args[0], inside.sum)
	})
}

func (c *compiler) quotient(d *diagram.Diagram) *form {
	above, below := c.form(d.Parts[0]), c.form(d.Parts[1])
	f := &form{above.network, allOf(above.conditions, below.conditions)}
	if len(below.factors) == 0 && !below.scale.IsZero() && !below.scale.IsInf() {
		f.scale = c.times(f.scale.Div(below.scale), one)
		return f
	}
	divisor := c.compose(kindNet, nil, nil, below.product)
	f.factors = append(slices.Clip(f.factors), c.entrywise(kindRecip, nil, productOf(divisor)))
	f.always(func() *step {
		return c.checkNonZero(c.lower(divisor.node), func([]*tensor.Table) error { return errNoValue(d.Site, "this divides by 0") })
	})
	if divisor.signed {
		f.always(func() *step {
			return c.checkDefined(c.unscaled(c.lower(divisor.node)).step, entryNamer{d: d.Parts[1]}, below.sum)
		})
	}
	if above.scale.IsInf() || slices.ContainsFunc(above.factors, func(f factor) bool { return f.signed }) {
		f.always(func() *step {
			err := func([]*tensor.Table) error { return errNoValue(d.Site, "this divides ∞ by ∞, which has no value") }
			return c.step(&checkRatio{err}, 0, 0, c.unscaled(c.contract(above.open())).step, c.unscaled(c.lower(divisor.node)).step)
		})
	}
	return f
}
