package script

// This file readies the expressions of a statement. In a loop they are expanded and planned once.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A use says what a statement does with its diagrams.
type use struct {
	// keeps is set if they outlive the statement, and shows if the statement only shows something.
	keeps, shows bool
	zero         eval.Zero
}

var (
	computing = use{}
	keeping   = use{keeps: true}
	printing  = use{shows: true}
	checking  = use{shows: true, zero: eval.ZeroIsZero}
	claiming  = use{keeps: true, shows: true, zero: eval.ZeroIsZero}
	assuming  = use{keeps: true, zero: eval.ZeroIsZero}
)

// A prepared is an expansion, with the plans that have been made for it.
type prepared struct {
	*expand.Expansion
	fillers []filler
	job     job
	check   *claims.Check
	within  float64
}

// A job is the plan for what is asked of one diagram.
type job struct {
	table     *eval.TableJob
	factors   *eval.FactorsJob
	point     *eval.PointJob
	sample    *eval.SampleJob
	marginals *eval.MarginalsJob
}

// keptVariants is how many expansions of one statement a loop keeps, for rounds that differ in shape.
const keptVariants = 8

// prepare returns the diagrams of some expressions, with their slots filled for this round.
func (r *runner) prepare(u use, exprs ...*typed.Expr) (*prepared, error) {
	p, err := r.expansion(u, exprs)
	if err != nil {
		return nil, err
	}
	for i := range p.fillers {
		if err := r.fill(&p.fillers[i], u); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// A variantKey tells the expressions of a statement from all others.
type variantKey struct {
	stmt  *typed.Stmt
	first *typed.Expr
	last  *typed.Expr
}

func (r *runner) expansion(u use, exprs []*typed.Expr) (*prepared, error) {
	key := variantKey{r.running, exprs[0], exprs[len(exprs)-1]}
	variants := r.variants[key]
	for _, p := range variants {
		if p.Valid() {
			return p, nil
		}
	}
	expansion, err := expand.Exprs(r.ctx, expand.Mode{Repeats: r.variants != nil, Keeps: u.keeps}, exprs...)
	if err != nil {
		return nil, err
	}
	p := &prepared{Expansion: expansion}
	for i := range p.Fills {
		f := filler{Fill: &p.Fills[i], slot: &slot{}, from: make([]job, len(p.Fills[i].From))}
		if f.Shared {
			if r.slots[f.Box] == nil {
				if err := r.fill(&f, u); err != nil {
					return nil, err
				}
				r.slots[f.Box] = f.slot
			}
			continue
		}
		r.slots[f.Box], p.fillers = f.slot, append(p.fillers, f)
	}
	switch {
	case r.variants != nil:
		if len(variants) == keptVariants {
			r.release(variants[keptVariants-1])
			variants = variants[:keptVariants-1]
		}
		r.variants[key] = slices.Insert(variants, 0, p)
	case !u.keeps:
		r.spent = append(r.spent, p)
	}
	return p, nil
}

// release empties the slots of an expansion that will not run again.
func (r *runner) release(p *prepared) {
	for _, f := range p.fillers {
		delete(r.slots, f.Box)
	}
}

// concrete returns an error if d lacks a table or a size.
func concrete(d *diagram.Diagram) (err error) {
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
	if err := concrete(d); err != nil {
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
	if err := plan(r.ctx, &j.point, r.evaluator.Point, d, u.zero); err != nil {
		return nil, err
	}
	return j.point.Run(r.ctx)
}

// value returns the diagram of an expression, and its table.
func (r *runner) value(e *typed.Expr) (*diagram.Diagram, *tensor.Table, error) {
	p, err := r.prepare(computing, e)
	if err != nil {
		return nil, nil, err
	}
	table, err := r.table(&p.job, p.Diagrams[0], computing)
	return p.Diagrams[0], table, err
}
