package eval

// This file sends ties of argmax to the first entry in table order.

import (
	"math"
	"slices"

	"sdc/eval/order"
	"sdc/eval/tensor"
)

const tieSlack = tensor.TieSlack

// planInTableOrder plans the maximum of n. Choices go back over a plan, each to the first of its best values. So the
// result is the first best entry of the whole table if the variables are eliminated from the last to the first. It
// takes that plan, unless it is far worse than the best.
func (c *compiler) planInTableOrder(n *network, leaves []operand) *tree {
	const affordable, slowest = 1 << 20, 3
	problem, _ := c.problem(n, leaves, 1)
	read := 0.0
	for _, x := range leaves {
		read += entriesAt(n.sizes, x.vars)
	}
	fits := func(p *order.Plan) bool { return !math.IsInf(p.Work, 1) && p.Peak(true) <= c.budget }
	if plan := order.Backwards(problem, max(affordable/c.repeats, slowest*read)); fits(plan) {
		return c.treeOf(n, leaves, plan, one)
	}
	best := c.plan(n, leaves, 1)
	if plan := order.Backwards(problem, min(slowest*best.Work, c.options.Work)); fits(plan) {
		return c.treeOf(n, leaves, plan, one)
	}
	for _, s := range best.Steps {
		slices.Sort(s.Summed)
	}
	return best
}
