package eval

// This file has loops: steps that run many times, and the cells through which tables pass between rounds.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A loop runs a body count times. The body is every step that depends on its round or on a cell that it carries.
// Any other step that the body needs runs once, before it.
type loop struct {
	c     *compiler
	count int
	// round is the step that gives the round, from 0.
	round *step
	cells []*cell
	body  schedule
}

// A cell is a table that a loop changes in each round.
type cell struct {
	entries float64
	// first, if it is not nil, is the table before the first round. Otherwise that is zeros.
	first *step
	// current, if it is not nil, gives the table as a round finds it.
	current *step
	// A round ends by writing next to the cell, by ir.OpStore, or at a position by ir.OpPut or ir.OpAccumulate.
	write    ir.Op
	next, at *step
	// last gives the table after the last round.
	last *step
}

// provided is the operation of a step whose value its loop sets.
type provided struct{}

func (provided) emit(em *Emitter, s *step, _ []*ir.Value) *ir.Value { return em.results[s].value }

// newLoop opens a loop. Loops must be closed in the opposite order.
func (c *compiler) newLoop(count int) *loop {
	l := &loop{c: c, count: count, round: c.step(provided{}, 1, 0)}
	l.round.loop = l.round.id
	return l
}

func (l *loop) add(x *cell) *cell {
	l.cells = append(l.cells, x)
	return x
}

// sum returns a cell that adds up the tables of s.
func (l *loop) sum(s *step) *cell {
	return l.add(&cell{entries: max(s.entries, 1), write: ir.OpAccumulate, next: s, at: l.c.integer(0)})
}

// stack returns a cell with a row for each round. A round puts the table of s in the row at a position.
func (l *loop) stack(s, row *step) *cell {
	return l.add(&cell{entries: max(s.entries, 1) * float64(l.count), write: ir.OpPut, next: s, at: row})
}

// close returns the steps that give some of the loop's cells after its last round.
func (l *loop) close(cells ...*cell) []*step {
	c := l.c
	var roots, outside []*step
	held := 0.0
	for _, x := range l.cells {
		roots, outside, held = append(roots, x.next), append(outside, x.first), held+x.entries
		if x.at != nil {
			roots = append(roots, x.at)
		}
	}
	l.body = c.schedule(roots, func(s *step) bool {
		if s.loop != l.round.loop {
			outside = append(outside, s)
		}
		return s.loop == l.round.loop
	})
	all := c.step(l, 0, float64(l.count)*(l.body.work+workOfAStep*float64(len(l.body.steps))), outside...)
	all.scratch = l.body.peak + held
	results := make([]*step, len(cells))
	for i, x := range cells {
		x.last = c.step(provided{}, x.entries, 0, all)
		results[i] = x.last
	}
	return results
}

func (l *loop) emit(em *Emitter, _ *step, _ []*ir.Value) *ir.Value {
	b, cells := em.b, make([]*ir.Value, len(l.cells))
	for i, x := range l.cells {
		if cells[i] = b.Cell("", int(x.entries)); x.first != nil {
			b.Store(cells[i], em.result(x.first).value)
		}
	}
	b.For(ir.Loop{}, ir.Number(tensor.NumberOf(float64(l.count))), func(round *ir.Value) {
		em.results[l.round] = result{value: round}
		for i, x := range l.cells {
			if x.current != nil {
				em.results[x.current] = result{value: b.Load(cells[i])}
			}
		}
		em.emit(l.body.steps)
		for i, x := range l.cells {
			switch next := em.result(x.next).value; x.write {
			case ir.OpPut:
				b.Put(ir.Run(next.Len, next.Len), cells[i], next, em.result(x.at).value)
			case ir.OpAccumulate:
				b.Accumulate(ir.Run(next.Len, next.Len), cells[i], next, em.result(x.at).value)
			default:
				b.Store(cells[i], next)
			}
		}
	})
	for i, x := range l.cells {
		if x.last != nil {
			em.results[x.last] = result{value: b.Load(cells[i])}
		}
	}
	return nil
}
