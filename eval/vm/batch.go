package vm

// This file runs a batch of the rounds of a loop.
//
// Nothing is written until every value of the batch is known. Each step may shorten the batch, so that it ends before
// a round that would fail or is unusual. The loop's own instructions do that round, and the last.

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
	// offsets are what its positions give. If they all count, that is the progression evenly, and offsets is filled likewise.
	offsets []int32
	even    bool
	evenly  tensor.Progression
	shape   *tensor.Small
}

// batches is the memory for one batch. Its rounds only ever fall.
type batches struct {
	columns   []*column
	rounds    int
	unit      tensor.Batch
	parts     []*tensor.Batch
	links     []link
	outerSums tensor.OuterSums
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

// offsetsOf returns the offsets of n as a list.
func (b *batches) offsetsOf(n *node) []int32 {
	c := b.columns[n.index]
	if len(c.offsets) == 0 {
		c.offsets = slices.Grow(c.offsets, b.rounds)[:b.rounds]
		clear(c.offsets)
		for i := 0; c.evenly != (tensor.Progression{}) && i < b.rounds; i++ {
			c.offsets[i] = int32(c.evenly.At(i))
		}
	}
	return c.offsets[:b.rounds]
}

// count finds the progression of n, and reports whether it has one.
func (b *batches) count(n *node, first int) bool {
	p := tensor.Progression{First: first, Step: 1}
	if n.Op != ir.OpRound {
		x, y := b.columns[n.args[0].index], b.columns[n.args[len(n.args)-1].index]
		if !x.counts || !y.counts {
			return false
		}
		var ok bool
		if p, ok = progressionOf(n.Fn, x.progression, y.progression, b.rounds); !ok {
			return false
		}
	}
	c := b.columns[n.index]
	c.counts, c.progression = true, p
	if n.stored { // a load reads its rows
		b.of(n)
	}
	return true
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
	if done >= rounds/4 {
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
		if n := s[0]; n.Op != ir.OpRound && n.Op != ir.OpMap || !b.count(n, first) {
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

// sumOuterProducts gives the product that n accumulates a row and an offset for each place that it adds to.
func (b *batches) sumOuterProducts(n *node) {
	product := n.args[1]
	c := b.columns[product.index]
	if c.offsets = b.outerSums.Sum(&c.Batch, b.of(product.outer[0]), b.of(product.outer[1]), b.offsetsOf(n), c.offsets[:0]); c.offsets == nil {
		b.rounds = 0
	}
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

func (f *Frame) computeStage(s stage) {
	b, carried := &f.batches, s.traced()
	for _, n := range s {
		if n.Shape != nil && n.Op != ir.OpAdd {
			f.findOffsets(n, carried)
		}
	}
	switch {
	case b.rounds == 0:
	case carried >= 0:
		product := s[0]
		b.rounds = b.of(s[1]).Trace(b.of(product.args[0]), b.offsetsOf(product),
			product.Shape.Strides[carried], b.of(product.args[1]), slackOf(s[1].Value))
	case s[0].cycle != nil && s[0].Op == ir.OpMap:
		b.runArithmetic(s)
	case len(s) == 1:
		b.rounds = f.compute(s[0], 0, b.rounds)
	default:
		for i := range b.rounds {
			for _, n := range s {
				if f.compute(n, i, i+1) == i {
					b.rounds = i
					return
				}
			}
		}
	}
}

// findOffsets sets the offsets of n from its positions. If carried is not -1, that position is left out, and they
// leave room for each value that it may have.
func (f *Frame) findOffsets(n *node, carried int) {
	b := &f.batches
	c := b.columns[n.index]
	c.shape = f.shape(own(n.Value).in(&f.registers[0]), n.Value)
	c.offsets, c.even, c.evenly = c.offsets[:0], true, tensor.Progression{}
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
			c.evenly.First += p.progression.First * n.Shape.Strides[i]
			c.evenly.Step += p.progression.Step * n.Shape.Strides[i]
		}
	}
	if first, last := c.evenly.At(0), c.evenly.At(b.rounds-1); min(first, last) < 0 || max(first, last) > room {
		b.rounds = 0
	}
	for i, position := range n.positions() {
		if i != carried && b.rounds > 0 && !b.columns[position.index].counts {
			b.rounds, c.even = b.of(position).AddOffsets(b.offsetsOf(n), uint32(n.Shape.Strides[i]), uint32(room)), false
		}
	}
}

// compute finds the value of n in the rounds from one up to another, and returns how far it has come. Only what may be
// in a cycle can start after round 0.
func (f *Frame) compute(n *node, from, to int) int {
	b := &f.batches
	c := b.columns[n.index]
	if n.Writes() || n.Op == ir.OpAssert && n.Test == ir.Defined { // which spares filling a progression
		return to
	}
	switch a := b.of(n.args[0]); {
	case isProduct(n.Value):
		other := &b.unit
		if n.Op == ir.OpContract && len(n.args) > 1 {
			other = b.of(n.args[1])
		}
		return f.space.ContractBatch(&c.Batch, c.shape, a, b.offsetsOf(n)[:to], other, from)
	case n.Op == ir.OpNormalise:
		return c.Normalise(from, to, a, n.Number)
	case n.Op == ir.OpMap:
		return mapBatch(&c.Batch, to, n.Fn, a, b.of(n.args[len(n.args)-1]))
	case n.Op == ir.OpScale:
		return c.Add(to, a, a, n.Coefficients[0].Float(), 0)
	case n.Op == ir.OpAdd:
		return c.Add(to, a, b.of(n.args[1]), n.Coefficients[0].Float(), n.Coefficients[1].Float())
	case n.Op == ir.OpAssert:
		return passing(n.Test, a, to)
	case n.Op == ir.OpIf && len(n.Blocks[0].Values) == 0:
		return passing(ir.NonZero, a, to)
	case n.Op == ir.OpIf:
		return passing(ir.AllZero, a, to)
	case n.Op == ir.OpArgMax:
		for i := range to {
			row := a.Row(i)
			c.SetPlain(i, float64(argMax(n.Value, &row, 0)))
		}
	case !c.even || !c.SelectRuns(to, c.shape, a, c.evenly):
		c.Select(c.shape, a, b.offsetsOf(n))
	}
	return to
}

func mapBatch(z *tensor.Batch, rounds int, fn ir.Fn, x, y *tensor.Batch) int {
	switch fn { // the commonest have vector kernels
	case ir.Add:
		return z.Add(rounds, x, y, 1, 1)
	case ir.Sub:
		return z.Add(rounds, x, y, 1, -1)
	case ir.Neg:
		return z.Add(rounds, x, x, -1, 0)
	case ir.Mul:
		return z.Multiply(rounds, x, y)
	default:
		return z.Map(rounds, x, y, fn.Floats)
	}
}

// A link is an instruction in a cycle of scalars, with its result and arguments in each round.
type link struct {
	fn      ir.Fn
	z, x, y []float64
}

// runArithmetic runs a cycle of scalars in float64s, and only then looks for the first that is not plain.
func (b *batches) runArithmetic(s stage) {
	b.links = b.links[:0]
	for _, n := range s {
		x, y := b.of(n.args[0]).PlainRows(b.rounds), b.of(n.args[len(n.args)-1]).PlainRows(b.rounds)
		b.rounds = min(len(x), len(y))
		b.links = append(b.links, link{n.Fn, b.of(n).PlainRows(b.rounds), x, y})
	}
	for i := range b.rounds {
		for k := range b.links {
			l := &b.links[k]
			switch x, y := l.x[i], l.y[i]; l.fn {
			case ir.Add:
				l.z[i] = x + y
			case ir.Sub:
				l.z[i] = x - y
			case ir.Mul:
				l.z[i] = x * y
			default:
				l.z[i] = l.fn.Float(x, y)
			}
		}
	}
	for _, n := range s {
		b.rounds = b.of(n).WhilePlain(b.rounds)
	}
}

// passing returns how many rounds pass a test, from the first.
func passing(test ir.Test, a *tensor.Batch, rounds int) int {
	nonZero, negative := func(x float64) bool { return x != 0 }, func(x float64) bool { return x < 0 }
	switch test {
	case ir.NonZero:
		return a.While(rounds, func(row []float64) bool { return slices.ContainsFunc(row, nonZero) })
	case ir.AllZero:
		return a.While(rounds, func(row []float64) bool { return !slices.ContainsFunc(row, nonZero) })
	case ir.NonNegative:
		return a.While(rounds, func(row []float64) bool { return !slices.ContainsFunc(row, negative) })
	default: // a batch is finite
		return rounds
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

// update puts or accumulates the rows that n has for a table.
func (f *Frame) update(t *tensor.Table, n *node) {
	b := &f.batches
	c, rows, add := b.columns[n.index], b.of(n.args[1]), n.Op == ir.OpAccumulate
	switch {
	case n.args[1].outer != nil:
		f.space.UpdateBatch(t, b.columns[n.args[1].index].offsets, c.shape, n.Shape.Axes, rows, add)
	case add || !c.even || !t.PutRuns(b.rounds, c.evenly, c.shape, rows):
		f.space.UpdateBatch(t, b.offsetsOf(n), c.shape, n.Shape.Axes, rows, add)
	}
}
