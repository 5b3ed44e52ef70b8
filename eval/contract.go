package eval

// This file lowers a network: it opens the factors that are better not as tables, plans, and makes the steps.

import (
	"cmp"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/order"
	"sdc/eval/tensor"
)

// contract returns the table of n, on its ports, which are distinct. It uses n up.
func (c *compiler) contract(n *network) operand {
	// A signed factor is opened first, while the laws of logs can still see the weight's factors.
	for c.tidy(n); c.open(n, n.isPort(), true); {
		c.tidy(n)
	}
	if n.mixesSigns() {
		return c.contractBySign(n)
	}
	if i := c.openSum(n, true); i >= 0 {
		return c.distribute(n, i)
	}
	c.pushFunctions(n)
	c.simplifyLogs(n)
	if c.open(n, n.isPort(), false) {
		c.tidy(n)
	}
	if i := c.openSum(n, false); i >= 0 {
		return c.distribute(n, i)
	}
	if c.openMixtures(n) {
		c.tidy(n)
	}
	c.pushFunctions(n)
	for n.has(kindLookup) {
		c.sumLookup(n)
	}
	if scans := (passing{reduce: tensor.Sum}); n.has(kindScan) {
		if shared := scans.divergent(n); shared != nil {
			return c.contractInSlices(n, shared)
		}
		c.passMessages(n, n.isPort(), scans)
	}
	leaves := c.leaves(n)
	if vars := c.oversized(n, leaves); vars != nil {
		return c.contractInSlices(n, vars)
	}
	if len(leaves) == 1 && len(n.sizes) == len(n.ports) {
		leaves[0].scale = c.times(leaves[0].scale, n.scale)
		return leaves[0]
	}
	t := c.plan(n, leaves, 1)
	if vars := c.toSlice(n, t, false); vars != nil {
		return c.contractInSlices(n, vars)
	}
	return c.forward(t, tensor.Sum)
}

// worthOpening reports whether f is of a kind, large, not at hand, and summed over here. Variables past
// the end of isPort are not ports, and if it is nil everything is summed over.
func worthOpening(f factor, k kind, isPort []bool) bool {
	if f.kind != k || f.materialised || f.lowered != nil && f.lowered.step != nil && f.lowered.step.cached != nil && !f.bundled() {
		return false
	}
	return isPort == nil || slices.ContainsFunc(f.vars, func(v Var) bool { return int(v) >= len(isPort) || !isPort[v] })
}

// open replaces contractions by their factors, or only the signed ones, and reports whether there were any.
func (c *compiler) open(n *network, isPort []bool, onlySigned bool) bool {
	wanted := func(f factor) bool { return worthOpening(f, kindNet, isPort) && (f.signed || !onlySigned) }
	count := 0.0
	for _, f := range n.factors {
		if wanted(f) {
			count += f.factors
		}
	}
	if count > 0 && count+float64(len(n.factors)) > diagram.Limit && !onlySigned {
		panic(abort{errTooLarge()})
	}
	return c.openWhere(n, wanted)
}

// openWhere is open for the wanted contractions, and for the wanted ones inside those.
func (c *compiler) openWhere(n *network, wanted func(factor) bool) bool {
	if !slices.ContainsFunc(n.factors, wanted) {
		return false
	}
	factors := n.factors
	n.factors = make([]factor, 0, len(factors)+4)
	var add func(f factor)
	add = func(f factor) {
		if !wanted(f) {
			n.factors = append(n.factors, f)
			return
		}
		to := append(make([]Var, 0, len(f.sizes)), f.vars...)
		for _, size := range f.sizes[f.axes:] {
			to = append(to, n.newVar(size))
		}
		n.scale = c.times(n.scale, f.terms[0].scale)
		n.factors = slices.Grow(n.factors, len(f.terms[0].factors))
		for _, part := range f.terms[0].factors {
			add(c.through(part, to))
		}
	}
	for _, f := range factors {
		add(f)
	}
	return true
}

// openSum returns the index of a sum to multiply out, or -1. It leaves those that are not signed if they are too many.
func (c *compiler) openSum(n *network, signed bool) int {
	if !n.has(kindSum) {
		return -1
	}
	index, paths, isPort := -1, 1.0, n.isPort()
	for i, f := range n.factors {
		if worthOpening(f, kindSum, isPort) && f.signed == signed {
			if index < 0 || f.entries > n.factors[index].entries {
				index = i
			}
			paths *= f.paths
		}
	}
	if index < 0 || !signed && paths > greatestPaths*float64(len(n.factors[index].terms)) {
		return -1
	}
	c.checkPaths(n.factors[index].node)
	return index
}

// checkPaths refuses a sum whose shared parts multiply out to far more products than were written.
func (c *compiler) checkPaths(sum *node) {
	if sum.paths > small+greatestPaths*c.terms {
		c.refuseMemory("a sum in this", sum.entries)
	}
}

// leaves returns the table of each factor of n, or a number 1 if there is none.
func (c *compiler) leaves(n *network) []operand {
	if len(n.factors) == 0 {
		return []operand{{scale: one}}
	}
	leaves := make([]operand, len(n.factors), 2*len(n.factors)+2)
	for i, f := range n.factors {
		leaves[i] = c.operandOf(n.sizes, f)
	}
	return leaves
}

// A tree is a plan, with its tables: first the leaves, and then the result of each step.
type tree struct {
	*order.Plan
	sizes  []int
	tables []operand
	leaves int
	// scale multiplies the last table.
	scale tensor.Number
	// summedAt is the step that sums each variable, or never.
	summedAt []int32
}

// problem returns the contraction of leaves, and the product of the sizes of the private variables that they lack.
func (c *compiler) problem(n *network, leaves []operand, passes float64) (*order.Problem, tensor.Number) {
	p := &order.Problem{Sizes: n.sizes, Kept: n.isPort(), Scopes: make([][]Var, len(leaves)), Passes: passes * c.repeats, Limit: c.options.Work}
	counted, lacked := slices.Clone(p.Kept), one
	for i, x := range leaves {
		p.Scopes[i] = x.vars
		for _, v := range x.vars {
			counted[v] = true
		}
	}
	for v, size := range n.sizes {
		if !counted[v] && size > 1 {
			lacked = lacked.Mul(tensor.NumberOf(float64(size)))
		}
	}
	return p, lacked
}

// plan plans the product of one or more leaves, which are the factors of n, to be run in so many passes.
func (c *compiler) plan(n *network, leaves []operand, passes float64) *tree {
	problem, lacked := c.problem(n, leaves, passes)
	plan := order.Best(c.ctx, problem)
	if c.checkContext(); plan.Work > min(c.options.Work, greatestEntries) {
		c.refuseWork(plan.Work)
	}
	return c.treeOf(n, leaves, plan, lacked)
}

// treeOf returns the tree of a plan for n, whose result is to be multiplied by a number.
func (c *compiler) treeOf(n *network, leaves []operand, plan *order.Plan, lacked tensor.Number) *tree {
	t := &tree{plan, n.sizes, leaves, len(leaves), c.times(n.scale, lacked), make([]int32, len(n.sizes))}
	for _, v := range n.ports {
		t.summedAt[v] = never
	}
	for i, s := range plan.Steps {
		for _, v := range s.Summed {
			t.summedAt[v] = int32(i)
		}
	}
	return t
}

// operands returns the two tables of a step among some.
func operands(tables []operand, s order.Step) (a, b operand) {
	if s.B == order.None {
		return tables[s.A], operand{scale: one}
	}
	return tables[s.A], tables[s.B]
}

// join multiplies a and b as a step of t does. In the result, the variables that are summed soonest come first, and
// ports last and in order. So all tables order their axes alike, and the kernels have long runs of entries.
func (c *compiler) join(t *tree, a, b operand, summed []Var, reduce tensor.Reduce) operand {
	out := c.union(a, b, summed)
	slices.SortFunc(out, func(u, v Var) int { return cmp.Or(cmp.Compare(t.summedAt[u], t.summedAt[v]), cmp.Compare(u, v)) })
	if ports := slices.IndexFunc(out, func(v Var) bool { return t.summedAt[v] == never }); ports > 0 && len(summed) > 0 {
		// A matrix product that adds the last port keeps what it adds together, at the end.
		last := out[len(out)-1]
		if slices.Contains(a.vars, last) {
			a, b = b, a
		}
		if slices.Contains(a.vars, out[ports]) && len(c.except(out[:ports], a.vars)) == ports {
			out = append(append(c.newVars(len(out)), out[ports:]...), out[:ports]...)
		}
	}
	return c.multiply(t.sizes, a, b, out, summed, reduce)
}

// never is when a port is summed.
const never = math.MaxInt32

// forward makes the steps of t, and returns the result.
func (c *compiler) forward(t *tree, reduce tensor.Reduce) operand {
	for _, s := range t.Steps {
		a, b := operands(t.tables, s)
		t.tables = append(t.tables, c.join(t, a, b, s.Summed, reduce))
	}
	result := t.tables[len(t.tables)-1]
	result.scale = c.times(result.scale, t.scale)
	return result
}
