package eval

// This file lowers a weight times a sum, as in an expected log, without the table of the sum.

import (
	"slices"

	"sdc/eval/order"
	"sdc/eval/tensor"
)

// distribute returns the table of n, multiplying out the sum that is its factor i.
func (c *compiler) distribute(n *network, i int) operand {
	sum := n.factors[i]
	n.factors = slices.Delete(n.factors, i, i+1)
	scale := n.scale
	n.scale = one
	x := c.addTerms(n, c.termsOf(sum))
	x.scale = c.times(x.scale, scale)
	return x
}

// addTerms returns the sum of the tables of weight times each term.
func (c *compiler) addTerms(weight *network, terms []product) operand {
	apart, together := []product(nil), terms
	if isLarge := func(t product) bool { return !c.isLocal(t) }; slices.ContainsFunc(terms, isLarge) {
		apart, together = slices.DeleteFunc(slices.Clone(terms), c.isLocal), slices.DeleteFunc(slices.Clone(terms), isLarge)
	}
	var tables []operand
	if c.worthOnePass(weight, together) {
		tables = append(tables, c.onePass(weight.clone(), c.termTables(weight, together)))
	} else {
		apart = terms
	}
	for _, t := range apart {
		n := weight.clone()
		n.scale, n.factors = c.times(n.scale, t.scale), append(n.factors, t.factors...)
		tables = append(tables, c.contract(n))
	}
	return c.addAll(weight.sizes, tables)
}

// isLocal reports whether a term is worth a table.
func (c *compiler) isLocal(t product) bool {
	return c.within(t.entries(), moderate) && !t.scale.IsInf() &&
		!slices.ContainsFunc(t.factors, func(f factor) bool { return f.inlined().factors > 1 })
}

// worthOnePass reports whether a contraction for each term would take much longer than one for them all.
func (c *compiler) worthOnePass(weight *network, terms []product) bool {
	size := float64(len(weight.sizes))
	for _, f := range weight.factors {
		size += f.inlined().factors
	}
	return len(weight.factors) > 0 && len(terms) > 8 && float64(len(terms))*size > 512
}

// A logLaw says what becomes of a log, given that its weight has its argument as a factor.
type logLaw uint8

const (
	unknown  logLaw = iota
	vanishes        // it is 0 wherever the weight is not
	isFinite        // it is finite wherever the weight is not 0
)

// lawOf returns the law for a factor f, and the factor of the weight that shows it.
func (c *compiler) lawOf(f factor, inWeight func(factor) bool) (logLaw, factor) {
	argument, ok := c.argument(f, kindLog)
	if !ok {
		return unknown, argument
	}
	if argument.kind == kindEqual && argument.vars[0] == argument.vars[1] {
		return vanishes, argument
	}
	if inner, ok := c.argument(argument, kindSupport); ok && inWeight(inner) {
		return vanishes, inner
	}
	switch {
	case !inWeight(argument):
		return unknown, argument
	case argument.function || argument.kind == kindSupport:
		return vanishes, argument
	}
	return isFinite, argument
}

// simplifyLogs applies the law of the log in n, if there is one. N·log N becomes one factor if some
// variable can be summed within it.
func (c *compiler) simplifyLogs(n *network) {
	i := slices.IndexFunc(n.factors, func(f factor) bool { return f.kind == kindLog })
	if i < 0 {
		return
	}
	law, argument := c.lawOf(n.factors[i], func(f factor) bool { return slices.ContainsFunc(n.factors, f.same) })
	if law == vanishes {
		n.product = product{}
	}
	if law != isFinite {
		return
	}
	j, outer := slices.IndexFunc(n.factors, argument.same), n.isPort()
	for k, f := range n.factors {
		for _, v := range f.vars {
			outer[v] = outer[v] || k != i && k != j
		}
	}
	over := slices.DeleteFunc(slices.Clone(argument.vars), func(v Var) bool { return outer[v] })
	if len(over) == 0 || !c.fits(entriesAt(n.sizes, over)) {
		n.factors[i] = c.entrywise(kindFiniteLog, n.sizes, productOf(argument))
		return
	}
	n.factors[i] = c.compose(kindXLogX, n.sizes, outer, productOf(argument))
	n.factors = slices.Delete(n.factors, j, j+1)
	for _, v := range over {
		n.sizes[v] = 1
	}
}

// termTables returns the table of each term that does not vanish under the weight n.
func (c *compiler) termTables(n *network, terms []product) []operand {
	tables, index := make([]operand, 0, len(terms)), make(map[uint64]int32, len(n.factors))
	for i, f := range n.factors {
		index[hashOf(f.vars, f.id)] = int32(i)
	}
	inWeight := func(f factor) bool { return n.factors[index[hashOf(f.vars, f.id)]].same(f) }
	for _, t := range terms {
		term := c.compose(kindNet, n.sizes, nil, productOf(t.factors...))
		law, argument := c.lawOf(term, inWeight)
		if law == vanishes {
			continue
		}
		if law == isFinite {
			term = c.entrywise(kindFiniteLog, n.sizes, productOf(argument))
		}
		x := c.operandOf(n.sizes, term)
		x.scale = c.times(x.scale, t.scale)
		tables = append(tables, x)
	}
	return tables
}

// onePass returns the sum of n times each of many small tables, and uses n up. Beside each table w of the
// weight goes a table s of the terms so far, and (w, s)·(w', s') is (w·w', s·w' + w·s'). If the terms together
// make the contraction much harder, as those of a lattice do under independent beliefs, it takes half at a time.
func (c *compiler) onePass(n *network, terms []operand) operand {
	if len(terms) == 0 {
		return operand{}
	}
	ports := n.ports
	n.ports = append(make([]Var, 0, len(ports)+2*len(terms)), ports...)
	for _, x := range terms {
		n.ports = append(n.ports, x.vars...)
	}
	c.flatten(n)
	n.ports = ports
	weights, sums := c.pairUp(n, terms)
	scopes := slices.Clone(weights)
	for i, w := range weights {
		if w.step == nil {
			scopes[i].vars = sums[i].vars
		}
	}
	if len(terms) > 1 && c.entangled(n, weights, scopes) {
		half := len(terms) / 2
		return c.add(n.sizes, c.onePass(n.clone(), terms[:half]), c.onePass(n, terms[half:]))
	}
	t := c.plan(n, scopes, 3)
	if vars := c.toSlice(n, t, false); vars != nil {
		return c.inSlices(n, vars, func(slice *network, at []*node) operand {
			fixed := make([]operand, len(terms))
			for i, x := range terms {
				fixed[i] = c.fixOperand(n.sizes, x, at)
			}
			return c.onePass(slice, fixed)
		})
	}
	for _, s := range t.Steps {
		wA, wB := operands(weights, s)
		sA, sB := operands(sums, s)
		var sum operand
		if !sA.scale.IsZero() {
			sum = c.join(t, sA, wB, s.Summed, tensor.Sum)
		}
		if s.B != order.None && !sB.scale.IsZero() {
			sum = c.add(n.sizes, sum, c.join(t, wA, sB, s.Summed, tensor.Sum))
		}
		weights, sums = append(weights, c.join(t, wA, wB, s.Summed, tensor.Sum)), append(sums, sum)
	}
	total := sums[len(sums)-1]
	total.scale = c.times(total.scale, t.scale)
	return total
}

// pairUp returns the pairs (w, s) for the factors of n and for some terms. Terms on the same variables
// are added, and go with a factor on those variables if there is one.
func (c *compiler) pairUp(n *network, terms []operand) (weights, sums []operand) {
	weights = c.leaves(n)
	sums = make([]operand, len(weights), cap(weights))
	index := make(map[uint64]int32, len(weights))
	for i, w := range weights {
		index[hashOf(w.vars, 0)] = int32(i)
	}
	for _, x := range terms {
		i, found := index[hashOf(x.vars, 0)]
		if !found || !slices.Equal(x.vars, weights[i].vars) && !slices.Equal(x.vars, sums[i].vars) {
			i = int32(len(weights))
			index[hashOf(x.vars, 0)] = i
			weights, sums = append(weights, operand{scale: one}), append(sums, operand{})
		}
		sums[i] = c.add(n.sizes, sums[i], x)
	}
	for i, s := range sums {
		if !s.scale.IsZero() {
			sums[i] = c.multiply(n.sizes, weights[i], s, s.vars, nil, tensor.Sum)
		}
	}
	return weights, sums
}

// entangled reports whether a contraction on scopes costs far more than one on the weights alone.
func (c *compiler) entangled(n *network, weights, scopes []operand) bool {
	if len(scopes) == len(n.factors) {
		return false
	}
	cost := func(leaves []operand) float64 {
		problem, _ := c.problem(n, leaves, 1)
		return order.Quick(c.ctx, problem).Cost
	}
	floor := 0.0
	for _, x := range scopes {
		floor += 5000 + 16*entriesAt(n.sizes, x.vars)
	}
	together := cost(scopes)
	return together > floor && together > 16*cost(weights)
}
