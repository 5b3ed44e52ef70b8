package eval

// This file has loops: steps that run many times, and the cells through which tables pass between rounds.

import (
	"slices"

	"sdc/eval/ir"
)

// A loop runs a body count times. The body is every step that depends on one of the loop's parameters: its round, a
// cell that it carries, or a parameter that it binds. Any other step that the body needs runs once, before it.
type loop struct {
	c     *compiler
	count int
	// round gives the round, from 0.
	round *step
	// after has steps that must come before the loop, and checks those that must run in each round.
	after, checks []*step
	bindings      []binding
	cells         []*cell
	// stop, if it is not nil, is a cell that ends the loop after a round that leaves it other than 0.
	stop *cell
	// setUp computes the values of the bindings.
	setUp, body schedule
}

// A binding gives a parameter its value in each round. So the same steps can be in the bodies of several loops.
type binding struct{ parameter, value *step }

// A cell is a table that a loop changes in each round.
type cell struct {
	entries float64
	// first, if it is not nil, is the table before the first round. Otherwise that is zeros.
	first *step
	// current, if it is not nil, gives the table as a round finds it.
	current *step
	// A round ends by writing next to the cell: by ir.OpStore or ir.OpPush, or else by ir.OpPut or ir.OpAccumulate,
	// with a shape and its positions.
	write ir.Op
	next  *step
	shape *ir.Shape
	at    []*step
	// last gives the table after the last round, once the loop is closed.
	last *step
}

// provided is the operation of a step whose value its loop sets.
type provided struct{}

func (provided) emit(em *Emitter, s *step, _ []*ir.Value) *ir.Value { return em.results.of(s).value }

// parameter returns a step that some loop must give a value.
func (c *compiler) parameter(entries float64) *step {
	s := c.step(provided{}, entries, 0)
	s.parameters = []int32{s.id}
	return s
}

// dependsOn reports whether s needs the value of a parameter.
func (s *step) dependsOn(parameter *step) bool { return slices.Contains(s.parameters, parameter.id) }

func (c *compiler) newLoop(count int, after ...*step) *loop {
	return &loop{c: c, count: count, round: c.parameter(1), after: after}
}

func (l *loop) bind(parameter, value *step) {
	l.bindings = append(l.bindings, binding{parameter, value})
}

func (l *loop) add(x *cell) *cell {
	l.cells = append(l.cells, x)
	return x
}

// length returns the entries of the table of s, which may be a known scalar.
func (s *step) length() float64 { return max(s.entries, 1) }

// carry returns a cell that each round hands to the next. The caller sets its next.
func (l *loop) carry(first *step) *cell {
	current := l.c.step(provided{}, first.length(), 0, l.round)
	return l.add(&cell{entries: first.length(), first: first, current: current, write: ir.OpStore})
}

// sum returns a cell that adds up the tables of s.
func (l *loop) sum(s *step) *cell {
	return l.add(&cell{entries: s.length(), write: ir.OpAccumulate, next: s, shape: ir.Run(int(s.length()))})
}

// stack returns a cell with a row for each round. A round puts the table of s in the row at a position.
func (l *loop) stack(s, row *step) *cell {
	n := s.length()
	return l.add(&cell{entries: n * float64(l.count), write: ir.OpPut, next: s, shape: ir.Run(int(n), int(n)), at: []*step{row}})
}

// tape returns a list of the tables of s, for one later loop to pop. Unlike the rows of a stack, they may be far apart in size.
func (l *loop) tape(s *step) *cell {
	return l.add(&cell{entries: s.length() * float64(l.count), write: ir.OpPush, next: s})
}

// pop returns the step that takes one table off a tape in each round.
func (l *loop) pop(tape *cell) *step {
	return l.c.step(popping{}, tape.next.length(), 0, tape.last, l.round)
}

type popping struct{}

func (popping) emit(em *Emitter, s *step, args []*ir.Value) *ir.Value {
	return em.b.Pop(args[0], int(s.entries))
}

// close finishes the loop, and returns the step that runs it.
func (l *loop) close() *step {
	c, roots, outside, held := l.c, slices.Clone(l.checks), slices.Clone(l.after), 0.0
	for _, x := range l.cells {
		roots, outside, held = append(append(roots, x.next), x.at...), append(outside, x.first), held+x.entries
	}
	all := c.step(barrier{}, 0, 0, roots...)
	l.bindings = slices.DeleteFunc(l.bindings, func(b binding) bool { return !all.dependsOn(b.parameter) })
	inBody := func(s *step) bool {
		inside := s.dependsOn(l.round) || slices.ContainsFunc(l.bindings, func(b binding) bool { return s.dependsOn(b.parameter) })
		if !inside {
			outside = append(outside, s)
		}
		return inside
	}
	values := make([]*step, len(l.bindings))
	for i, b := range l.bindings {
		values[i] = b.value
	}
	l.setUp, l.body = c.schedule(values, inBody), c.schedule(roots, inBody)
	run := c.step(l, 0, float64(l.count)*(l.body.work+workOfAStep*float64(len(l.body.steps))), outside...)
	run.scratch = l.body.peak + held
	for _, x := range l.cells {
		x.last = c.step(provided{}, x.entries, 0, run)
	}
	return run
}

func (l *loop) emit(em *Emitter, _ *step, _ []*ir.Value) *ir.Value {
	b, cells := em.b, make([]*ir.Value, len(l.cells))
	for i, x := range l.cells {
		if x.write == ir.OpPush {
			cells[i] = b.Cell(ir.Tape, ir.Dynamic)
		} else if cells[i] = b.Cell("", int(x.entries)); x.first != nil {
			b.Store(cells[i], em.result(x.first).value)
		}
	}
	var how ir.Loop
	if l.stop != nil {
		how.Stop = cells[slices.Index(l.cells, l.stop)]
	}
	b.For(how, ir.Float(float64(l.count)), func(round *ir.Value) {
		em.results.set(l.round, result{value: round})
		em.emit(l.setUp.steps)
		for _, bound := range l.bindings {
			em.results.set(bound.parameter, em.result(bound.value))
		}
		for i, x := range l.cells {
			if x.current != nil {
				em.results.set(x.current, result{value: b.Load(cells[i])})
			}
		}
		em.emit(l.body.steps)
		for i, x := range l.cells {
			x.emitWrite(em, cells[i])
		}
	})
	for i, x := range l.cells {
		if x.write != ir.OpPush {
			cells[i] = b.Load(cells[i])
		}
		em.results.set(x.last, result{value: cells[i]})
	}
	return nil
}

func (x *cell) emitWrite(em *Emitter, cell *ir.Value) {
	next, at := em.result(x.next).value, make([]*ir.Value, len(x.at))
	for i, s := range x.at {
		at[i] = em.result(s).value
	}
	switch x.write {
	case ir.OpPut:
		em.b.Put(x.shape, cell, next, at...)
	case ir.OpAccumulate:
		em.b.Accumulate(x.shape, cell, next, at...)
	case ir.OpPush:
		em.b.Push(cell, next)
	default:
		em.b.Store(cell, next)
	}
}
