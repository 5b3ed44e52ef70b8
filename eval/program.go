package eval

// This file puts the steps of a job in order, checks them against the limits, and runs them.

import (
	"context"
	"math/rand/v2"
	"slices"

	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// workOfAStep is what any step costs, however small, in operations.
const workOfAStep = 100

// A sequence is steps in an order in which they can run.
type sequence struct {
	steps []*step
	// After step i, the next frees[i] steps of freed are no longer needed. Nor, after the caller has read them, are roots.
	frees        []int32
	freed, roots []*step
	// peak is the most entries that are alive at once.
	work, peak float64
}

// A program has the steps that do not vary, until they have run, and those that do.
type program struct {
	once, each *sequence
	// work is the operations of the first run.
	work float64
}

// peak returns the most entries that the next run holds at once.
func (p *program) peak() float64 {
	if p.once == nil {
		return p.each.peak
	}
	return max(p.once.peak, p.each.peak)
}

// ordered returns the wanted steps that roots need, each after its arguments.
func (c *compiler) ordered(roots []*step, wanted func(*step) bool) (steps []*step) {
	type visit struct {
		step *step
		next int
	}
	pass := c.next()
	for path := []visit{{step: &step{args: roots}}}; ; {
		top := &path[len(path)-1]
		if top.next < len(top.step.args) {
			arg := top.step.args[top.next]
			if top.next++; arg.visit != pass && wanted(arg) {
				arg.visit, path = pass, grow.Append(path, visit{step: arg})
			}
			continue
		}
		if path = path[:len(path)-1]; len(path) == 0 {
			return steps
		}
		steps = grow.Append(steps, top.step)
	}
}

// sequenceOf finds when the value of each step is last used.
func (c *compiler) sequenceOf(steps, roots []*step) *sequence {
	q := &sequence{steps: steps, frees: make([]int32, len(steps)), freed: make([]*step, 0, len(steps))}
	pending := c.next()
	for _, s := range steps {
		s.visit = pending
	}
	for _, s := range roots {
		if s.visit == pending {
			s.visit, q.roots = 0, append(q.roots, s)
		}
	}
	for i, s := range slices.Backward(steps) {
		for _, arg := range s.args {
			if arg.visit == pending && !arg.kept {
				arg.visit, q.freed = 0, append(q.freed, arg)
				q.frees[i]++
			}
		}
	}
	slices.Reverse(q.freed)
	c.measure(q)
	return q
}

func (c *compiler) measure(q *sequence) {
	live, freed := 0.0, q.freed
	for i, s := range q.steps {
		if s.held() > 2*c.budget {
			c.refuseMemory("a table that this needs", s.entries)
		}
		live += s.held()
		q.work, q.peak = q.work+s.work+workOfAStep, max(q.peak, live+s.scratch)
		for _, arg := range freed[:q.frees[i]] {
			live -= arg.held()
		}
		freed = freed[q.frees[i]:]
	}
}

// held returns the entries of memory that the value of s takes, beyond what the slots have.
func (s *step) held() float64 {
	if _, read := s.op.(readTable); read {
		return 0
	}
	return s.entries
}

// schedule returns the program for roots, or refuses it.
func (c *compiler) schedule(roots []*step) *program {
	keepIfConstant := func(steps []*step) {
		for _, s := range steps {
			if !s.varies {
				c.keep(s)
			}
		}
	}
	keepIfConstant(roots)
	p, all := &program{}, c.ordered(roots, func(s *step) bool { return !s.ready })
	once, each := all[:0], []*step(nil)
	for _, s := range all {
		if p.work += s.work; s.varies {
			each = grow.Append(each, s)
			keepIfConstant(s.args)
			continue
		}
		once = append(once, s)
		if _, isLoop := s.op.(*looping); s.entries == 0 && !isLoop {
			c.keep(s) // a guard that has passed, or positions
		}
	}
	p.once, p.each = c.sequenceOf(once, roots), c.sequenceOf(each, roots)
	if p.work > c.options.Work {
		c.refuseWork(p.work)
	}
	// Each contraction has been fitted alone. This catches many large tables alive together.
	const slack = 1 << 17
	if peak := p.peak(); peak > 3*c.budget+slack {
		c.refuseMemory("what this holds at once", peak)
	}
	return p
}

// scheduleLoop returns the steps that depend on a loop, and the steps outside it that they and roots need.
func (c *compiler) scheduleLoop(roots []*step, loop int32) (body *sequence, outside []*step) {
	steps := c.ordered(roots, func(s *step) bool {
		if s.loop != loop {
			outside = append(outside, s)
		}
		return s.loop == loop
	})
	return c.sequenceOf(steps, roots), outside
}

// A machine runs steps.
type machine struct {
	*tensor.Workspace
	slots   Slots
	options Options

	ctx    context.Context
	random *rand.Rand
	// done and total are the work of this run, and reported is the work done at the last call of Progress.
	done, total, reported float64
}

// start runs p. The caller reads the values of its roots, and then calls finish.
func (m *machine) start(ctx context.Context, p *program) error {
	if m.options.Reserve != nil {
		if err := m.options.Reserve(p.peak()); err != nil {
			return err
		}
	}
	m.Begin(ctx)
	m.ctx, m.done, m.reported, m.total = ctx, 0, 0, p.each.work
	if p.once != nil {
		m.total += p.once.work
		if err := m.run(p.once); err != nil {
			return err
		}
		p.once = nil
	}
	return m.run(p.each)
}

func (m *machine) finish(p *program) { m.release(p.each.roots) }

func (m *machine) run(q *sequence) error {
	freed := q.freed
	for i, s := range q.steps {
		if !s.ready {
			if err := m.runStep(s); err != nil {
				return err
			}
		}
		m.release(freed[:q.frees[i]])
		freed = freed[q.frees[i]:]
	}
	return nil
}

func (m *machine) runStep(s *step) error {
	const workBetweenReports = 1 << 24
	before := m.done
	err := s.op.run(m, s)
	switch {
	case m.ctx.Err() != nil: // the value may be unfinished
		return m.ctx.Err()
	case err != nil:
		return err
	case m.Overflowed():
		return errRange()
	}
	if s.kept {
		if s.ready = true; s.value != nil {
			s.value.Keep()
		}
	}
	m.done = before + s.work + workOfAStep
	if m.options.Progress != nil && m.done-m.reported > workBetweenReports {
		m.reported = m.done
		m.options.Progress(m.done, m.total)
	}
	return nil
}

func (m *machine) release(steps []*step) {
	for _, s := range steps {
		if !s.ready {
			m.Free(s.value)
			s.value = nil
		}
	}
}
