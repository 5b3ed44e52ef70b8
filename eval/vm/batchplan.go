package vm

// This file finds the loops that can run a batch of rounds at a time, and orders their instructions for that.
//
// Each instruction then does all the rounds of the batch before the next one starts. Only a cycle, in which a round
// needs what the one before has stored, goes round by round.

import (
	"cmp"
	"math/bits"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

const (
	shortestBatch = 16
	// batchEntries is how many entries the batches of one loop may have together, so that they stay in a near cache.
	batchEntries = 1 << 15
	// mostNodes is as many as a set of bits holds.
	mostNodes = 64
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
	// stored is set if this is the next of a load.
	stored bool
	// needs has a bit for each node that this one depends on, however indirectly and in whichever round.
	needs uint64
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
	if count, known := loop.Args[0].Known(); known && count.Float() <= shortestBatch || loop.Loop.Stop != nil || len(body.Values) > mostNodes {
		return nil
	}
	if slices.ContainsFunc(body.Values, func(v *ir.Value) bool { return c.needed(v) && !batchable(v) }) {
		return nil
	}
	p := &batchPlan{loop: loop}
	for _, v := range body.Values {
		if c.needed(v) {
			p.nodeOf(v)
		}
	}
	if len(p.nodes) > mostNodes || !p.linkCells() || !p.order() {
		return nil
	}
	entries := 1
	for _, n := range p.nodes {
		if !n.fixed {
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

func (p *batchPlan) nodeOf(v *ir.Value) *node {
	if v.Op == ir.OpCell {
		return nil
	}
	if i := slices.IndexFunc(p.nodes, func(n *node) bool { return n.Value == v }); i >= 0 {
		return p.nodes[i]
	}
	n := &node{Value: v, fixed: v.Block != p.loop.Blocks[0]}
	for i := 0; !n.fixed && i < len(v.Args); i++ {
		arg := p.nodeOf(v.Args[i])
		if n.args = append(n.args, arg); arg != nil {
			arg.uses++
		}
	}
	n.index, p.nodes = len(p.nodes), append(p.nodes, n)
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
		if next.fixed || next.Op == ir.OpLoad || next.stored {
			return false
		}
		n.next, next.stored = next, true
	}
	return true
}

func (n *node) bit() uint64 { return 1 << n.index }

// order puts each stage after all that it needs. It reports whether the machine can run every cycle.
func (p *batchPlan) order() bool {
	for grew := true; grew; {
		grew = false
		for _, n := range p.nodes {
			before := n.needs
			for _, arg := range n.args {
				if arg != nil {
					n.needs |= arg.bit() | arg.needs
				}
			}
			if n.next != nil {
				n.needs |= n.next.bit() | n.next.needs
			}
			grew = grew || n.needs != before
		}
	}
	for _, n := range p.nodes {
		if n.fixed || n.Op == ir.OpLoad || n.Op == ir.OpStore || n.Op == ir.OpPush || n.Op == ir.OpPop {
			continue
		}
		if i := slices.IndexFunc(p.stages, func(s stage) bool { return s.has(n) }); i >= 0 {
			p.stages[i] = append(p.stages[i], n)
		} else {
			p.stages = append(p.stages, stage{n})
		}
	}
	rank := func(s stage) int { return bits.OnesCount64(s[0].needs | s[0].bit()) }
	slices.SortStableFunc(p.stages, func(s, t stage) int { return cmp.Compare(rank(s), rank(t)) })
	return !slices.ContainsFunc(p.stages, func(s stage) bool { return s.isCycle() && !s.isFilter() && s.traced() < 0 })
}

func (s stage) isCycle() bool { return s[0].needs&s[0].bit() != 0 }

// has reports whether a node is in the cycle s, which means that they need each other.
func (s stage) has(n *node) bool { return n.needs&s[0].bit() != 0 && s[0].needs&n.bit() != 0 }

// positions is Positions for a node.
func (n *node) positions() []*node { return n.args[len(n.args)-len(n.Positions()):] }

// isFilter reports whether a cycle only multiplies and normalises tables. On scalars, the loop's own instructions are faster.
func (s stage) isFilter() bool {
	return !slices.ContainsFunc(s, func(n *node) bool {
		return !isProduct(n.Value) && n.Op != ir.OpNormalise || isScalar(n.Value) || slices.ContainsFunc(n.positions(), s.has)
	})
}

// traced returns -1, unless a cycle is what tensor.Batch.Trace does. Then it returns which position of its product is carried.
func (s stage) traced() int {
	if len(s) != 2 || s[0].Op != ir.OpContract || len(s[0].Args) < 3 || s[1].Op != ir.OpArgMax || s[1].args[0] != s[0] || s[0].uses > 1 {
		return -1
	}
	product, positions := s[0], s[0].positions()
	entryByEntry := !slices.ContainsFunc(product.Shape.Axes, func(x tensor.Axis) bool { return x.Size > 1 && (x.A != x.C || x.B != x.C) })
	i := slices.IndexFunc(positions, s.has)
	if !entryByEntry || product.Args[1].Len != product.Len || !product.args[0].fixed || s.has(product.args[1]) ||
		i < 0 || positions[i].next != s[1] || slices.ContainsFunc(positions[i+1:], s.has) {
		return -1
	}
	return i
}
