package eval

// This file puts steps in order, and checks them against the limits.

import (
	"slices"

	"sdc/internal/grow"
)

// workOfAStep is what any step costs, however small, in operations.
const workOfAStep = 100

// A schedule is steps in an order in which they can run.
type schedule struct {
	steps []*step
	// work counts their operations, and peak the most entries that are alive at once.
	work, peak float64
}

// schedule returns the wanted steps that roots need, each after its arguments. It refuses a table that is too large.
func (c *compiler) schedule(roots []*step, wanted func(*step) bool) schedule {
	q := schedule{steps: c.ordered(roots, wanted)}
	// From the last step to the first, a result comes alive at its last use, and dies where it is made.
	unused, live := c.next(), 0.0
	for _, s := range q.steps {
		s.visit = unused
	}
	use := func(steps []*step) {
		for _, s := range steps {
			if s.visit == unused {
				s.visit, live = 0, live+s.held()
			}
		}
	}
	use(roots)
	for _, s := range slices.Backward(q.steps) {
		use(s.args)
		q.work, q.peak = q.work+s.work, max(q.peak, live+s.scratch)
		live -= s.held()
	}
	for _, s := range q.steps {
		if s.held() > 2*c.budget {
			c.refuseMemory("a table that this needs", s.entries)
		}
	}
	return q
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
			if top.next++; arg.visit != pass {
				if arg.visit = pass; wanted(arg) {
					path = grow.Append(path, visit{step: arg})
				}
			}
			continue
		}
		if path = path[:len(path)-1]; len(path) == 0 {
			return steps
		}
		steps = grow.Append(steps, top.step)
	}
}

// held returns the entries of memory that the result of s takes, beyond what boxes have already.
func (s *step) held() float64 {
	if _, read := s.op.(reading); read {
		return 0
	}
	return s.entries
}

// checkLimits refuses a schedule that takes too much work or memory.
func (c *compiler) checkLimits(q schedule) {
	if q.work > c.options.Work {
		c.refuseWork(q.work)
	}
	// Each contraction has been fitted alone. This catches many large tables alive together.
	const slack = 1 << 17
	if q.peak > 3*c.budget+slack {
		c.refuseMemory("what this holds at once", q.peak)
	}
}
