package order

// This file makes a problem cheaper by cutting wires: some of the tables that have a variable get a copy of it instead.

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Relaxation is a problem with copies of some variables, and its plan. The tables keep their numbers.
type Relaxation struct {
	*Problem
	Plan *Plan
	// Origin has the variable of the first problem that each variable is, or is a copy of.
	Origin []Var
}

// Cut cuts few wires of a problem that keeps no variable, until a plan takes no more than some work, and holds no more
// than some entries for a pass back. If no cuts would do that, it makes all that help.
func Cut(ctx context.Context, p *Problem, work, entries float64) *Relaxation {
	const (
		// Each stage takes off this share of the orders of magnitude that are left, and then plans again.
		stride        = 0.4
		effortOfStage = 2.5e8
		// The plan will run for hundreds of rounds.
		effortPerWork = 300
	)
	r := &Relaxation{Problem: &Problem{Sizes: slices.Clone(p.Sizes), Kept: slices.Clone(p.Kept), Scopes: slices.Clone(p.Scopes)}}
	for v := range Var(len(p.Sizes)) {
		r.Origin = append(r.Origin, v)
	}
	r.planAnyhow(ctx)
	excess := func() float64 { return max(r.Plan.Work/work, r.Plan.Peak(true)/entries) }
	for effort := min(effortOfStage, effortPerWork*work); ctx.Err() == nil && excess() > 1; {
		r.Plan = improve(ctx, r.Plan, effort)
		over := excess()
		if over <= 1 || !r.cutSegments(ctx, r.Plan.Work/min(over, 2*math.Pow(over, stride))) {
			break
		}
	}
	return r
}

// widest is a cost that leaves room for arithmetic within the range of float64.
const widest = 1e200

// improve searches on from a plan, for some effort.
func improve(ctx context.Context, plan *Plan, effort float64) *Plan {
	s := &search{ctx: ctx, best: plan, bound: widest, lost: widest, random: rand.New(rand.NewPCG(1, 2))}
	s.run(func(float64) float64 { return effort / 3 }, 0)
	s.deepen(func(float64) float64 { return effort })
	return s.best
}

// planAnyhow finds a first plan. While even its cost is out of range, the busiest variables are cut at every table.
func (r *Relaxation) planAnyhow(ctx context.Context) {
	for most := int32(len(r.Scopes)); ; most /= 2 {
		b := newBuilder(ctx, r.Problem, widest)
		degree := slices.Clone(b.degree)
		b.greedy(leastWork)
		if r.Plan = b.finish(); !math.IsInf(r.Plan.Work, 1) || ctx.Err() != nil {
			return
		}
		most = min(most, slices.Max(degree))
		seen := make([]bool, len(degree))
		for t, scope := range r.Scopes {
			r.Scopes[t] = slices.Clone(scope)
			for i, v := range scope {
				if seen[v] && 2*degree[v] > most {
					r.Scopes[t][i] = r.copyOf(v)
				}
				seen[v] = true
			}
		}
	}
}

func (r *Relaxation) copyOf(v Var) Var {
	r.Sizes, r.Kept, r.Origin = append(r.Sizes, r.Sizes[v]), append(r.Kept, false), append(r.Origin, r.Origin[v])
	return Var(len(r.Sizes) - 1)
}

// A segment is a stretch of a plan's tree that only carries a variable from some of its tables to the others. One cut
// takes the variable out of all its steps.
type segment struct {
	v Var
	// below is the table at one end. Cutting gives a copy of v to the tables under it.
	below int32
	steps []int32
}

// segments lists those of a plan.
func (p *Plan) segments() (all []*segment) {
	given := len(p.problem.Scopes)
	// open has, for each table, the segment that leads up from it for each variable of its scope.
	open := make([][]*segment, len(p.scopes))
	at := func(table int32, v Var) *segment {
		if table == None {
			return nil
		}
		i := slices.Index(p.scopes[table], v)
		if i < 0 {
			return nil
		}
		if int(table) < given {
			return &segment{v: v, below: table}
		}
		return open[table][i]
	}
	for i, step := range p.Steps {
		table := int32(given + i)
		for _, v := range p.scopes[table] {
			a, b := at(step.A, v), at(step.B, v)
			switch {
			case a != nil && b != nil:
				all, a = append(all, a, b), &segment{v: v, below: table}
			case a == nil:
				a, b.steps = b, append(b.steps, int32(i))
			default:
				a.steps = append(a.steps, int32(i))
			}
			open[table] = append(open[table], a)
		}
		for _, v := range step.Summed {
			if a, b := at(step.A, v), at(step.B, v); a != nil && b != nil {
				a.steps = append(append(a.steps, b.steps...), int32(i))
				all = append(all, a)
			}
		}
	}
	return all
}

// cutSegments cuts those that save most, until the plan takes some work. It reports whether any saved enough to be cut.
func (r *Relaxation) cutSegments(ctx context.Context, target float64) bool {
	plan, given := r.Plan, len(r.Scopes)
	work, total := make([]float64, len(plan.Steps)), plan.Work
	for i, step := range plan.Steps {
		work[i] = plan.entries[given+i] * r.entries(step.Summed)
	}
	all := plan.segments()
	saving := func(s *segment) (sum float64) {
		for _, i := range s.steps {
			sum += work[i]
		}
		return sum * (1 - 1/float64(r.Sizes[s.v]))
	}
	q := newQueue(len(all))
	for i, s := range all {
		if len(s.steps) > 0 {
			q.set(Var(i), -saving(s))
		}
	}
	cutAbove, cuts := make([][]Var, len(plan.scopes)), 0
	for len(q.heap) > 0 && total > target {
		// Savings only fall, so one that is still the best when it is worked out again is the best.
		promised := -q.heap[0].score
		i := q.pop()
		s := all[i]
		if saved := saving(s); saved < promised {
			q.set(i, -saved)
			continue
		}
		for _, i := range s.steps {
			work[i] /= float64(r.Sizes[s.v])
		}
		cutAbove[s.below], cuts, total = append(cutAbove[s.below], s.v), cuts+1, floats.Sum(work)
	}
	if cuts == 0 {
		return false
	}
	r.rename(cutAbove)
	b := newBuilder(ctx, r.Problem, math.Inf(1))
	b.repeat(plan)
	r.Plan = b.finish()
	return true
}

// rename gives the tables under each cut a new copy of its variable.
func (r *Relaxation) rename(cutAbove [][]Var) {
	plan, given := r.Plan, int32(len(r.Scopes))
	r.Problem = &Problem{Sizes: slices.Clone(r.Sizes), Kept: slices.Clone(r.Kept), Scopes: slices.Clone(r.Scopes)}
	name := make([]Var, len(r.Sizes))
	for v := range name {
		name[v] = Var(v)
	}
	var visit func(table int32)
	visit = func(table int32) {
		for _, v := range cutAbove[table] {
			defer func(outer Var) { name[v] = outer }(name[v])
			name[v] = r.copyOf(v)
		}
		if table < given {
			r.Scopes[table] = slices.Clone(r.Scopes[table])
			for i, v := range r.Scopes[table] {
				r.Scopes[table][i] = name[v]
			}
			return
		}
		step := plan.Steps[table-given]
		if visit(step.A); step.B != None {
			visit(step.B)
		}
	}
	visit(int32(len(plan.scopes) - 1))
}

// repeat multiplies the tables in the order of a plan for other scopes.
func (b *builder) repeat(plan *Plan) {
	made := make([]int32, len(b.Scopes), len(plan.scopes))
	for t := range made {
		made[t] = int32(t)
	}
	for i, step := range b.plan.Steps { // the builder has made those of one table
		made[step.A] = int32(len(made) + i)
	}
	for _, step := range plan.Steps {
		if step.B == None {
			made = append(made, made[step.A])
		} else {
			made = append(made, b.join(made[step.A], made[step.B]))
		}
	}
}
