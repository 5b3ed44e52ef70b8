package vm

// This file holds what the nodes of a loop have in the rounds of a batch: their values, and the offsets that they use.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A column is what a node has in each round of a batch.
type column struct {
	tensor.Batch
	// A scalar that counts is a progression. Its batch is only filled when something needs that.
	counts, filled bool
	progression    tensor.Progression
	// offsets are what the node's positions give, and counted is the part from those that count. If all do, the list is
	// likewise only filled when something needs it.
	offsets  []int32
	counted  tensor.Progression
	allCount bool
	shape    *tensor.Small
}

// batches is the memory for one batch. Its rounds only ever fall.
type batches struct {
	columns     []*column
	rounds      int
	unit        tensor.Batch
	parts       []*tensor.Batch
	links       []tensor.Link
	scalarSteps []scalarStep
	outerSums   tensor.OuterSums
}

// of returns the batch of n.
func (b *batches) of(n *node) *tensor.Batch {
	c := b.columns[n.index]
	if c.counts && !c.filled {
		c.Count(b.rounds, c.progression)
		c.filled = true
	}
	return &c.Batch
}

// startColumn makes room for the values of n, and gives it those that are known already. It reports whether they are usual.
func (f *Frame) startColumn(n *node) bool {
	batch, rounds := f.batches.columns[n.index], f.batches.rounds
	batch.counts, batch.filled = false, false
	if !n.fixed && n.outer == nil {
		batch.Reset(rounds, n.Len)
	}
	if !n.fixed && n.next == nil {
		return true
	}
	var held register
	switch {
	case n.Op == ir.OpConst && isScalar(n.Value):
		held.setNumber(n.Table.At(0))
	case n.Op == ir.OpConst:
		held.table = n.Table
	case len(n.args) > 0: // a load in the body, which has not run
		held = *f.home(n.Args[0])
	default:
		held = *f.home(n.Value)
	}
	switch {
	case n.fixed && isScalar(n.Value):
		batch.counts, batch.filled = held.x == float64(int32(held.x)), true
		batch.progression = tensor.Progression{First: int(int32(held.x))}
		return batch.RepeatPlain(rounds, held.x)
	case n.fixed:
		return batch.Repeat(rounds, held.table)
	case isScalar(n.Value):
		return batch.SetPlain(0, held.x)
	default:
		return batch.Start(held.table)
	}
}

// count finds the progression of n in a batch from some first round, and reports whether it has one.
func (b *batches) count(n *node, first int) bool {
	c := b.columns[n.index]
	if n.Op == ir.OpRound {
		c.progression, c.counts = tensor.Progression{First: first, Step: 1}, true
	}
	if n.Op == ir.OpMap {
		if x, y := b.columns[n.args[0].index], b.columns[n.args[len(n.args)-1].index]; x.counts && y.counts {
			c.progression, c.counts = progressionOf(n.Fn, x.progression, y.progression, b.rounds)
		}
	}
	if c.counts && n.stored { // a load reads its rows
		b.of(n)
	}
	return c.counts
}

// progressionOf returns a function of two progressions, if that is one too, and far inside the range of an int.
func progressionOf(fn ir.Fn, x, y tensor.Progression, rounds int) (z tensor.Progression, ok bool) {
	last := x.At(rounds - 1)
	switch {
	case fn == ir.Add:
		z = tensor.Progression{First: x.First + y.First, Step: x.Step + y.Step}
	case fn == ir.Sub:
		z = tensor.Progression{First: x.First - y.First, Step: x.Step - y.Step}
	case fn == ir.Mul && (x.Step == 0 || y.Step == 0):
		z = tensor.Progression{First: x.First * y.First, Step: x.Step*y.First + x.First*y.Step}
	case fn == ir.Position && y.Step == 0 && min(x.First, last) >= 0 && max(x.First, last) < y.First:
		z = x
	default:
		return z, false
	}
	const greatest = 1 << 30
	return z, max(z.First, -z.First, z.Step*rounds, -z.Step*rounds) <= greatest
}

// findOffsets sets the offsets of n from its positions. If carried is not -1, that position is left out, and they
// leave room for each value that it may have.
func (f *Frame) findOffsets(n *node, carried int) {
	b := &f.batches
	c := b.columns[n.index]
	c.shape = f.shape(own(n.Value).in(&f.registers[0]), n.Value)
	c.offsets, c.allCount, c.counted = c.offsets[:0], true, tensor.Progression{}
	room := 0
	if !n.Writes() {
		room = b.of(n.args[0]).Room(c.shape)
	} else if !isScalar(n.Args[0]) {
		room = f.home(n.Args[0]).table.Room(c.shape)
	}
	if carried >= 0 {
		room -= (n.Len - 1) * n.Shape.Strides[carried]
	}
	room = min(room, math.MaxInt32)
	for i, position := range n.positions() {
		if p := b.columns[position.index]; p.counts {
			c.counted.First += p.progression.First * n.Shape.Strides[i]
			c.counted.Step += p.progression.Step * n.Shape.Strides[i]
		}
	}
	if first, last := c.counted.At(0), c.counted.At(b.rounds-1); min(first, last) < 0 || max(first, last) > room {
		b.rounds = 0
	}
	for i, position := range n.positions() {
		if i != carried && b.rounds > 0 && !b.columns[position.index].counts {
			b.rounds, c.allCount = b.of(position).AddOffsets(b.offsetsOf(n), uint32(n.Shape.Strides[i]), uint32(room)), false
		}
	}
}

// offsetsOf returns the offsets of n as a list.
func (b *batches) offsetsOf(n *node) []int32 {
	c := b.columns[n.index]
	if len(c.offsets) == 0 {
		c.offsets = slices.Grow(c.offsets, b.rounds)[:b.rounds]
		clear(c.offsets)
		for i := 0; c.counted != (tensor.Progression{}) && i < b.rounds; i++ {
			c.offsets[i] = int32(c.counted.At(i))
		}
	}
	return c.offsets[:b.rounds]
}
