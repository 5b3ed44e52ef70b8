package vm

// This file runs a batch of the rounds of a loop.
//
// Nothing is written until every value of the batch is known. Each step may shorten the batch, so that it ends before
// a round that would fail or is unusual. The loop's own instructions do that round, and the last.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// runBatch runs what rounds it can, and sets the round at which to try again. That is ever later while it fails.
func (f *Frame) runBatch(in *instruction) error {
	const longestWait = 4 * tensor.LongestBatch
	r, p := &f.registers[0], f.program.batchPlans[in.n]
	round, resume, wait := in.a.in(r), in.dst.in(r), in.position.in(r)
	rounds := int(min(in.b.in(r).x-1-round.x, float64(p.longest)))
	if rounds < shortestBatch {
		resume.x = in.b.in(r).x
		return nil
	}
	done := f.computeBatch(p, int(round.x), rounds)
	if done > 0 {
		f.writeBatch(p)
	}
	if done >= rounds*3/4 {
		wait.x = 0
	} else {
		wait.x = min(2*wait.x+1, longestWait)
	}
	round.x += float64(done)
	resume.x = round.x + wait.x
	return f.did(float64(done * int(in.size) * workOfAnInstruction))
}

// computeBatch finds the values of some rounds, and returns for how many it has.
func (f *Frame) computeBatch(p *batchPlan, first, rounds int) int {
	b := &f.batches
	for len(b.columns) < len(p.nodes) {
		b.columns = append(b.columns, &column{})
	}
	b.rounds = rounds
	b.unit.RepeatPlain(rounds, 1)
	for _, n := range p.nodes {
		if !f.startColumn(n) {
			return 0
		}
	}
	for _, n := range p.nodes {
		if n.next != nil {
			b.of(n.next).Follow(b.of(n))
		}
	}
	for _, writes := range p.writes {
		f.startList(writes)
	}
	for _, s := range p.stages {
		if b.rounds == 0 {
			break
		}
		if !b.count(s[0], first) {
			f.computeStage(s)
		}
	}
	for _, n := range p.nodes {
		if b.rounds > 0 && !n.fixed && n.Op == ir.OpAccumulate && n.args[1].outer != nil {
			b.sumOuterProducts(n)
		}
	}
	return b.rounds
}

// startList finds what the rounds will pop from a list, or checks that there is room for what they will push.
func (f *Frame) startList(writes []*node) {
	if op := writes[0].Op; op != ir.OpPop && op != ir.OpPush {
		return
	}
	b, list := &f.batches, f.list(f.home(writes[0].Args[0]))
	if parts, entries := b.partsOf(writes); writes[0].Op == ir.OpPop {
		b.rounds = list.Peek(b.rounds, parts)
	} else if list.Bytes()+int64(b.rounds*(8*entries+16*len(parts))) > f.options.Memory {
		b.rounds = 0
	}
}

// partsOf returns the batches that some nodes push or pop, and their entries in a round.
func (b *batches) partsOf(writes []*node) (parts []*tensor.Batch, entries int) {
	b.parts = b.parts[:0]
	for _, n := range writes {
		if n.Op == ir.OpPush {
			n = n.args[1]
		}
		b.parts, entries = append(b.parts, b.of(n)), entries+n.Len
	}
	return b.parts, entries
}

// writeBatch changes the cells as the rounds of a batch would have.
func (f *Frame) writeBatch(p *batchPlan) {
	b := &f.batches
	for _, writes := range p.writes {
		last := writes[len(writes)-1]
		cell := f.home(last.Args[0])
		switch {
		case last.Op == ir.OpPush:
			parts, _ := b.partsOf(writes)
			cell.list.PushBatches(b.rounds, parts)
		case last.Op == ir.OpPop:
			_, entries := b.partsOf(writes)
			cell.list.Drop(b.rounds * entries)
		case last.Op == ir.OpStore && isScalar(last.Args[0]):
			row := b.of(last.args[1]).Row(b.rounds - 1)
			cell.setNumber(row.At(0))
		case last.Op == ir.OpStore:
			b.of(last.args[1]).RowInto(f.table(cell, last.Args[0].Len), b.rounds-1)
		case last.Op == ir.OpAccumulate && isScalar(last.Args[0]) && b.addTo(cell, writes):
		default:
			t := f.take(last.Args[0])
			f.release(last.Args[0])
			t = f.space.Writable(t)
			for _, n := range writes {
				f.update(t, n)
			}
			f.give(last.Args[0], t)
		}
	}
}

// addTo adds what some nodes accumulate to a scalar, and reports whether float64s could do that.
func (b *batches) addTo(cell *register, writes []*node) bool {
	total := cell.x
	for _, n := range writes {
		terms := b.of(n.args[1]).PlainRows(b.rounds)
		if !isScalar(n.Args[1]) || !single(n.Shape) || len(terms) < b.rounds {
			return false
		}
		for _, x := range terms {
			total += x
		}
	}
	if tensor.IsPlain(total) {
		cell.x = total
	}
	return tensor.IsPlain(total)
}

// update puts or accumulates the rows that n has for a table.
func (f *Frame) update(t *tensor.Table, n *node) {
	b := &f.batches
	c, rows, add := b.columns[n.index], b.of(n.args[1]), n.Op == ir.OpAccumulate
	switch {
	case n.args[1].outer != nil:
		f.space.UpdateBatch(t, b.columns[n.args[1].index].offsets, c.shape, n.Shape.Axes, rows, add)
	case add || !c.allCount || !t.PutRuns(b.rounds, c.counted, c.shape, rows):
		f.space.UpdateBatch(t, b.offsetsOf(n), c.shape, n.Shape.Axes, rows, add)
	}
}
