package script

// This file evaluates diagrams: inside the Func that is being built, or in a job of their own for what is shown.

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

func (c *compiler) emitTable(d *diagram.Diagram, u use) (*ir.Value, error) {
	if err := Concrete(d); err != nil {
		return nil, err
	}
	return c.emit.Table(c.ctx, d, u.zero)
}

func (c *compiler) emitPoint(d *diagram.Diagram, u use) (*ir.Value, error) {
	if err := Concrete(d); err != nil {
		return nil, err
	}
	return c.emit.Point(c.ctx, d, u.zero)
}

// slots has, for jobs, the tables that boxes have in the present round of a loop.
type slots map[*diagram.Box]*tensor.Table

func (slots) Size(w *diagram.Wire) int { return w.Size }

func (s slots) Table(b *diagram.Box) *tensor.Table { return cmp.Or(b.Table, s[b]) }

func (s slots) Point(b *diagram.Box) []int { return s.Table(b).Positions() }

// A job is the plan for what is asked of one diagram.
type job struct {
	table *eval.TableJob
	point *eval.PointJob
}

// Concrete returns an error if d lacks a table or a size.
func Concrete(d *diagram.Diagram) (err error) {
	if !d.Abstract {
		return nil
	}
	fail := func(format, name string) {
		if err == nil {
			err = source.Place{}.Errorf(format, name).WithHint("only check, prove and simplify work on what is abstract")
		}
	}
	diagram.Walk(func(part *diagram.Diagram) {
		if part.Op == diagram.OpBox && part.Box.Abstract {
			fail("this cannot be evaluated, since the box %s has no table", part.Box.Name)
		}
	}, d)
	diagram.Walk(func(part *diagram.Diagram) {
		for _, w := range slices.Concat(part.In, part.Out) {
			if !w.Sized() {
				fail("this cannot be evaluated, since the wire %s is abstract", w.Name)
			}
		}
	}, d)
	fail("this cannot be evaluated, since %s is abstract", "one of its wires")
	return err
}

// A planner is a method of the evaluator that prepares one kind of job.
type planner[J any] func(context.Context, *diagram.Diagram, eval.Zero) (*J, error)

// plan prepares the job for d, unless an earlier round has.
func plan[J any](ctx context.Context, j **J, prepare planner[J], d *diagram.Diagram, zero eval.Zero) (err error) {
	if *j != nil {
		return nil
	}
	if err := Concrete(d); err != nil {
		return err
	}
	*j, err = prepare(ctx, d, zero)
	return err
}

func (r *runner) table(j *job, d *diagram.Diagram, u use) (*tensor.Table, error) {
	if err := plan(r.ctx, &j.table, r.evaluator.Table, d, u.zero); err != nil {
		return nil, err
	}
	return j.table.Run(r.ctx)
}

func (r *runner) point(j *job, d *diagram.Diagram, u use) ([]int, error) {
	if box := d.Unnamed().Box; box != nil && box.Sampled && !box.Continuous() {
		return r.slots.Point(box), nil
	}
	if err := plan(r.ctx, &j.point, r.evaluator.Point, d, u.zero); err != nil {
		return nil, err
	}
	return j.point.Run(r.ctx)
}

// Suggesting gives a refusal for width another hint.
func Suggesting(err error, hint string) error {
	if refusal := (*source.Error)(nil); errors.Is(err, eval.ErrTooWide) && errors.As(err, &refusal) {
		refusal.Hint = hint + "; --work and --memory raise the limits"
	}
	return err
}
