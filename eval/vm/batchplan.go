package vm

// This file finds the loops that can run a batch of rounds at a time, and orders their instructions for that.
//
// Each instruction then does all the rounds of the batch before the next one starts. Only a cycle, in which a round
// needs what the one before has stored, goes round by round.

import (
	"cmp"
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

const (
	shortestBatch = 32
	// batchEntries is how many entries the batches of one loop may have together, so that they stay in a near cache.
	batchEntries = 1 << 15
)

// A node is a value that the body of a loop makes or reads. Its index is that of its batch.
type node struct {
	*ir.Value
	index int
	// args has nil for a cell.
	args []*node
	uses int
	// fixed is set if the value is the same in every round.
	fixed bool
	// next is what a load will find in the next round.
	next *node
	// outer has the two vectors of an outer product that is only accumulated, and so is never computed for one round.
	outer []*node
	// stored is set if this is the next of a load.
	stored bool
	// cycle is nil, or the same node for all those that need one another, in whichever round.
	cycle *node
	// found and low are the numbers of Tarjan's search for cycles. Found is 0 until then, and done afterwards.
	found, low int
}

// A stage is one node, or the nodes that compute in a cycle, in the order of the body.
type stage []*node

// A batchPlan is the body of a loop.
type batchPlan struct {
	loop   *ir.Value
	nodes  []*node
	stages []stage
	// writes has the nodes that write each cell, in order. The machine does those last.
	writes  [][]*node
	longest int
}

// planBatches returns nil unless a loop can run in batches.
func (c *compiler) planBatches(loop *ir.Value) *batchPlan {
	body := loop.Blocks[0]
	if count, known := loop.Args[0].Known(); known && count.Float() <= shortestBatch || loop.Loop.Stop != nil || len(body.Values) > batchEntries/shortestBatch {
		return nil
	}
	if slices.ContainsFunc(body.Values, func(v *ir.Value) bool { return c.needed(v) && !batchable(v) }) {
		return nil
	}
	p, nodes := &batchPlan{loop: loop}, map[*ir.Value]*node{}
	for _, v := range body.Values {
		if c.needed(v) {
			p.nodeOf(v, nodes)
		}
	}
	p.findOuterProducts()
	if !p.linkCells() || !p.order() {
		return nil
	}
	entries := 1
	for _, n := range p.nodes {
		if !n.fixed && n.outer == nil {
			entries += n.Len
		}
	}
	if p.longest = min(batchEntries/entries, tensor.LongestBatch); p.longest < shortestBatch {
		return nil
	}
	return p
}

func batchable(v *ir.Value) bool {
	switch v.Op {
	case ir.OpRound:
		return true
	case ir.OpLoad:
		return v.Len == v.Args[0].Len
	case ir.OpContract, ir.OpSelect, ir.OpMap, ir.OpNormalise, ir.OpPop:
		return isSmall(v) && fitsSmall(v)
	case ir.OpScale:
		return isSmall(v) && isFactor(v.Coefficients[0])
	case ir.OpAdd:
		return isSmall(v) && isFactor(v.Coefficients[0]) && isFactor(v.Coefficients[1]) && isEntrywise(v)
	case ir.OpArgMax:
		return isScalar(v) && isSmall(v.Args[0])
	case ir.OpAssert:
		return isSmall(v.Args[0])
	case ir.OpIf: // a batch ends before a round that would take the other branch
		return len(v.Blocks[0].Values) == 0 || len(v.Blocks[1].Values) == 0
	case ir.OpStore:
		return isSmall(v.Args[1]) && v.Args[0].Len == v.Args[1].Len
	case ir.OpPush:
		return isSmall(v.Args[1])
	case ir.OpPut, ir.OpAccumulate:
		return isSmall(v.Args[1]) && v.Args[0].Len > 0 && fitsSmall(v)
	default:
		return false
	}
}

// isEntrywise reports whether v combines the entries that are in the same place in two tables.
func isEntrywise(v *ir.Value) bool {
	return v.Args[1].Len == v.Len && (v.Args[0].Len == v.Len || len(v.Positions()) > 0) &&
		!slices.ContainsFunc(v.Shape.Axes, func(x tensor.Axis) bool { return x.Size > 1 && (x.A != x.C || x.B != x.C) })
}

func (p *batchPlan) nodeOf(v *ir.Value, nodes map[*ir.Value]*node) *node {
	if v.Op == ir.OpCell || nodes[v] != nil {
		return nodes[v]
	}
	n := &node{Value: v, fixed: v.Block != p.loop.Blocks[0]}
	args := v.Args
	if n.fixed {
		args = nil
	} else if v.Op == ir.OpAssert { // the others are for its fault
		args = args[:1]
	}
	for i := range args {
		arg := p.nodeOf(v.Args[i], nodes)
		if n.args = append(n.args, arg); arg != nil {
			arg.uses++
		}
	}
	n.index, p.nodes, nodes[v] = len(p.nodes), append(p.nodes, n), n
	if !n.fixed && v.Writes() {
		if i := p.writesOf(v.Args[0]); i >= 0 {
			p.writes[i] = append(p.writes[i], n)
		} else {
			p.writes = append(p.writes, []*node{n})
		}
	}
	return n
}

// writesOf returns the index of a cell in p.writes, or -1.
func (p *batchPlan) writesOf(cell *ir.Value) int {
	return slices.IndexFunc(p.writes, func(writes []*node) bool { return writes[0].Args[0] == cell })
}

// linkCells tells each load what it will find. It reports whether every write can wait until the end of a batch.
func (p *batchPlan) linkCells() bool {
	for _, writes := range p.writes {
		differs := func(n *node) bool { return n.Op != writes[0].Op }
		if slices.ContainsFunc(writes, differs) || writes[0].Op == ir.OpPut && len(writes) > 1 {
			return false
		}
	}
	for _, n := range p.nodes {
		if n.fixed || n.Op != ir.OpLoad {
			continue
		}
		i := p.writesOf(n.Args[0])
		if n.fixed = i < 0; n.fixed {
			continue
		}
		first, last := p.writes[i][0], p.writes[i][len(p.writes[i])-1]
		if first.Op != ir.OpStore || first.index < n.index {
			return false
		}
		// The load and what is stored share their rows, so that must be computed in the loop, and for this load alone.
		next := last.args[1]
		if n.fixed = next == n; n.fixed {
			continue
		}
		if next.fixed || next.Op == ir.OpLoad || next.stored {
			return false
		}
		n.next, next.stored = next, true
	}
	return true
}

func (p *batchPlan) findOuterProducts() {
	const greatestCell = 1 << 16
	for _, n := range p.nodes {
		if n.fixed || n.Op != ir.OpAccumulate || isScalar(n.Args[0]) || n.Args[0].Len > greatestCell {
			continue
		}
		product := n.args[1]
		if product.fixed || product.uses > 1 || product.Op != ir.OpContract || len(product.args) != 2 {
			continue
		}
		a, b := product.args[0], product.args[1]
		hasAxes := func(x, y tensor.Axis) bool {
			return slices.Equal(product.Shape.Axes, []tensor.Axis{x, y}) || slices.Equal(product.Shape.Axes, []tensor.Axis{y, x})
		}
		switch {
		case hasAxes(tensor.Axis{Size: a.Len, A: 1, C: b.Len}, tensor.Axis{Size: b.Len, B: 1, C: 1}):
			product.outer = []*node{a, b}
		case hasAxes(tensor.Axis{Size: b.Len, B: 1, C: a.Len}, tensor.Axis{Size: a.Len, A: 1, C: 1}):
			product.outer = []*node{b, a}
		}
	}
}

// order puts each stage after all that it needs. It reports whether the machine can run every cycle.
func (p *batchPlan) order() bool {
	const done = math.MaxInt
	var stack []*node
	var visit func(n *node)
	found := 0
	visit = func(n *node) {
		found++
		start := len(stack)
		n.found, n.low, stack = found, found, append(stack, n)
		for _, needed := range append(slices.Clip(n.args), n.next) {
			if needed != nil && needed.found == 0 {
				visit(needed)
			}
			if needed != nil && needed.found != done {
				n.low = min(n.low, needed.low)
			}
		}
		if n.low < n.found {
			return
		}
		members := slices.Clone(stack[start:])
		for _, m := range members {
			if m.found = done; len(members) > 1 {
				m.cycle = n
			}
		}
		if stack, members = stack[:start], slices.DeleteFunc(members, (*node).isGiven); len(members) > 0 {
			slices.SortFunc(members, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
			p.stages = append(p.stages, members)
		}
	}
	for _, n := range p.nodes {
		if n.found == 0 {
			visit(n)
		}
	}
	return !slices.ContainsFunc(p.stages, func(s stage) bool { return s[0].cycle != nil && !s.isFilter() && !s.isArithmetic() && s.traced() < 0 })
}

// isGiven reports whether n has nothing to compute.
func (n *node) isGiven() bool {
	return n.fixed || n.outer != nil || n.Op == ir.OpLoad || n.Op == ir.OpStore || n.Op == ir.OpPush || n.Op == ir.OpPop
}

// has reports whether a node is in the cycle s.
func (s stage) has(n *node) bool { return n.cycle != nil && n.cycle == s[0].cycle }

// isArithmetic reports whether a cycle only applies functions to scalars.
func (s stage) isArithmetic() bool {
	return !slices.ContainsFunc(s, func(n *node) bool { return n.Op != ir.OpMap || !isScalar(n.Value) || n.Number > 0 })
}

// positions is Positions for a node.
func (n *node) positions() []*node { return n.args[len(n.args)-len(n.Positions()):] }

// isFilter reports whether a stage only multiplies and normalises, and in a cycle only tables.
func (s stage) isFilter() bool {
	return !slices.ContainsFunc(s, func(n *node) bool {
		return !isProduct(n.Value) && n.Op != ir.OpNormalise || n.cycle != nil && isScalar(n.Value) || slices.ContainsFunc(n.positions(), s.has)
	})
}

// traced returns -1, unless a cycle is what tensor.Batch.Trace does. Then it returns which position of its product is carried.
func (s stage) traced() int {
	if len(s) != 2 || s[0].Op != ir.OpContract || len(s[0].Args) < 3 || s[1].Op != ir.OpArgMax || s[1].args[0] != s[0] || s[0].uses > 1 {
		return -1
	}
	product, positions := s[0], s[0].positions()
	i := slices.IndexFunc(positions, s.has)
	if !isEntrywise(product.Value) || !product.args[0].fixed || s.has(product.args[1]) ||
		i < 0 || positions[i].next != s[1] || slices.ContainsFunc(positions[i+1:], s.has) {
		return -1
	}
	return i
}
