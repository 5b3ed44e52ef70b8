package eval

// This file has the jobs that give a diagram's table, a sample from it, or its point.

import (
	"context"
	"math/rand/v2"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// A job is a program, and the machine to run it on.
type job struct {
	*machine
	program *program
}

func (j *job) prepare(ctx context.Context, e *Evaluator, d *diagram.Diagram, zero Zero, lower func(*compiler, *form) []*step) (err error) {
	j.machine = &e.machine
	j.program, err = e.prepare(ctx, d, zero, lower)
	return err
}

// finished returns j, unless there is an error.
func finished[J any](j *J, err error) (*J, error) {
	if err != nil {
		return nil, err
	}
	return j, nil
}

// A TableJob gives the table of a diagram.
type TableJob struct {
	job
	table *step
	dims  []int
}

// Table prepares the table of d, with an axis for each input and then for each output.
func (e *Evaluator) Table(ctx context.Context, d *diagram.Diagram, zero Zero) (*TableJob, error) {
	j := &TableJob{}
	return finished(j, j.prepare(ctx, e, d, zero, func(c *compiler, f *form) []*step {
		j.table, j.dims = c.table(f), f.sizes
		if !d.Signed {
			return []*step{j.table}
		}
		entries := entryNamer{d, f.sizes, newClasses(len(f.sizes))}
		return []*step{j.table, c.check(j.table, func(t *tensor.Table) error { return entries.defined(t, f.sum) })}
	}))
}

// table returns the step whose table is that of f.
func (c *compiler) table(f *form) *step {
	if entries := entriesOf(f.sizes); entries > 2*c.budget {
		c.refuseMemory("the result", entries)
	}
	n := f.open()
	vars, ports := c.proper(f.sizes, n.ports), c.proper(f.sizes, f.ports)
	x := c.contract(n)
	if len(vars) == len(ports) {
		return c.laidOut(f.sizes, x, ports)
	}
	return c.scatter(f.sizes, c.arrange(f.sizes, x, vars), ports)
}

// Work returns the operations of the job's plan.
func (j *TableJob) Work() float64 { return j.program.work }

// Run returns the table, which the caller may keep.
func (j *TableJob) Run(ctx context.Context) (*tensor.Table, error) {
	if err := j.start(ctx, j.program); err != nil {
		return nil, err
	}
	defer j.finish(j.program)
	return j.table.value.Shaped(j.dims), nil
}

// A positionsJob gives a position for each output of a state.
type positionsJob struct {
	job
	at []*int
}

func (j *positionsJob) positions(ctx context.Context) ([]int, error) {
	if err := j.start(ctx, j.program); err != nil {
		return nil, err
	}
	defer j.finish(j.program)
	positions := make([]int, len(j.at))
	for i, at := range j.at {
		if at != nil {
			positions[i] = *at
		}
	}
	return positions, nil
}

// A SampleJob draws from a state.
type SampleJob struct{ positionsJob }

// Sample prepares draws from norm(d), for a state d that is not negative. It builds no table of d.
func (e *Evaluator) Sample(ctx context.Context, d *diagram.Diagram, zero Zero) (*SampleJob, error) {
	j := &SampleJob{}
	return finished(j, j.prepare(ctx, e, d, zero, func(c *compiler, f *form) []*step {
		byVar, s := c.choose(f.open(), chooser{tensor.Sum, func() error {
			return errNoValue(nil, "it is impossible to sample from a state whose entries are all 0")
		}})
		for _, v := range f.ports {
			j.at = append(j.at, byVar[v])
		}
		return []*step{s}
	}))
}

// Run returns the position drawn for each output.
func (j *SampleJob) Run(ctx context.Context, random *rand.Rand) ([]int, error) {
	j.random = random
	return j.positions(ctx)
}

// A PointJob gives the positions of a point.
type PointJob struct{ positionsJob }

// Point prepares the positions of a diagram that IsPoint. It builds no table of its outputs.
func (e *Evaluator) Point(ctx context.Context, d *diagram.Diagram, zero Zero) (*PointJob, error) {
	j := &PointJob{}
	if best := d.Unnamed(); best.Op == diagram.OpArgmax { // alone, it needs no node for each of its outputs
		return finished(j, j.prepare(ctx, e, best.Parts[0], zero, func(c *compiler, inside *form) []*step {
			var s *step
			j.at, s = c.greatest(best, inside)
			return []*step{s}
		}))
	}
	return finished(j, j.prepare(ctx, e, d, zero, func(_ *compiler, f *form) (steps []*step) {
		j.at = make([]*int, len(f.ports))
		for _, point := range f.factors {
			p := point.place()
			if j.at[point.vars[0]] = p.at; p.from != nil && (steps == nil || steps[len(steps)-1] != p.from) {
				steps = append(steps, p.from)
			}
		}
		for i, v := range f.ports {
			j.at[i] = j.at[v]
		}
		return steps
	}))
}

// Run returns the position of each output.
func (j *PointJob) Run(ctx context.Context) ([]int, error) { return j.positions(ctx) }

// IsPoint reports whether d is a state built only of points, argmax of states, and wiring that keeps it a point.
func IsPoint(d *diagram.Diagram) bool {
	return len(d.In) == 0 && keepsPoints(d, map[*diagram.Diagram]bool{})
}

// keepsPoints reports whether d makes a point of every point. Those in known do.
func keepsPoints(d *diagram.Diagram, known map[*diagram.Diagram]bool) bool {
	switch d.Op {
	case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpPoint:
		return true
	case diagram.OpBox:
		return d.Box.IsPoint()
	case diagram.OpArgmax:
		return len(d.In) == 0
	case diagram.OpSeq, diagram.OpPar, diagram.OpRepeat, diagram.OpNamed:
		known[d] = known[d] || !slices.ContainsFunc(d.Parts, func(part *diagram.Diagram) bool { return !keepsPoints(part, known) })
	case diagram.OpNet:
		known[d] = known[d] || setsEachOnce(d.Net) &&
			!slices.ContainsFunc(d.Net.Edges, func(e diagram.Edge) bool { return !keepsPoints(e.Of, known) })
	}
	return known[d]
}

// setsEachOnce reports whether each variable of g is set once, before its use.
func setsEachOnce(g *diagram.Graph) bool {
	set := make([]bool, len(g.Wires))
	setAgain := func(v Var) bool {
		was := set[v]
		set[v] = true
		return was
	}
	unset := func(v Var) bool { return !set[v] }
	if slices.ContainsFunc(g.In, setAgain) {
		return false
	}
	for _, e := range g.Edges {
		if slices.ContainsFunc(e.In, unset) || slices.ContainsFunc(e.Out, setAgain) {
			return false
		}
	}
	return !slices.Contains(set, false)
}
