package order

// This file cuts a variable where the tree of a plan carries it furthest, for the least harm.

import (
	"context"
	"math"
	"slices"

	"sdc/internal/lists"
)

// A segment is a stretch of a plan's tree that only carries a variable from some of its tables to the others. One cut
// takes the variable out of all its steps.
type segment struct {
	v Var
	// below is the table at one end. Cutting gives a copy of v to the tables under it, whose links to v have some strength in all.
	below    int32
	strength float64
	steps    []int32
}

// segments lists those of the plan.
func (r *Relaxation) segments() (all []*segment) {
	p, given := r.Plan, len(r.Scopes)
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
			return &segment{v: v, below: table, strength: r.strengths[table][i]}
		}
		return open[table][i]
	}
	for i, step := range p.Steps {
		table := int32(given + i)
		for _, v := range p.scopes[table] {
			a, b := at(step.A, v), at(step.B, v)
			switch {
			case a != nil && b != nil:
				all, a = append(all, a, b), &segment{v: v, below: table, strength: a.strength + b.strength}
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

// totalStrengths returns that of all the links of each variable.
func (r *Relaxation) totalStrengths() []float64 {
	total := make([]float64, len(r.Sizes))
	for t, scope := range r.Scopes {
		for i, v := range scope {
			total[v] += r.strengths[t][i]
		}
	}
	return total
}

// cutSegments cuts those that save most for a power of their strength, until the plan takes some work. It reports whether
// there were any.
func (r *Relaxation) cutSegments(ctx context.Context, target, power float64) bool {
	plan, given := r.Plan, len(r.Scopes)
	work, total := make([]float64, len(plan.Steps)), plan.Work
	for i, step := range plan.Steps {
		work[i] = plan.entries[given+i] * r.entries(step.Summed)
	}
	all, strength := r.segments(), r.totalStrengths()
	worth := func(s *segment) (saving float64) {
		for _, i := range s.steps {
			saving += work[i]
		}
		const least = 1e-9 // the subtraction may leave nothing
		harm := math.Pow(max(least, min(s.strength, strength[s.v]-s.strength)), power)
		return saving * (1 - 1/float64(r.Sizes[s.v])) / harm
	}
	q := newQueue(len(all))
	for i, s := range all {
		if len(s.steps) > 0 {
			q.set(Var(i), -worth(s))
		}
	}
	cutAbove, cuts := make([][]Var, len(plan.scopes)), 0
	for len(q.heap) > 0 && total > target {
		// Savings only fall, so one that is still the best when it is worked out again is the best.
		promised := -q.heap[0].score
		i := q.pop()
		s := all[i]
		if now := worth(s); now < promised {
			q.set(i, -now)
			continue
		}
		for _, i := range s.steps {
			less := work[i] / float64(r.Sizes[s.v])
			total, work[i] = total-work[i]+less, less
		}
		cutAbove[s.below], cuts = append(cutAbove[s.below], s.v), cuts+1
	}
	if cuts > 0 {
		r.rename(cutAbove)
		r.replan(ctx)
	}
	return cuts > 0
}

// rename gives the tables under each cut a new copy of its variable.
func (r *Relaxation) rename(cutAbove [][]Var) {
	plan, given, name := r.Plan, int32(len(r.Scopes)), lists.UpTo[Var](len(r.Sizes))
	r.unshare()
	var visit func(table int32)
	visit = func(table int32) {
		for _, v := range cutAbove[table] {
			defer func(outer Var) { name[v] = outer }(name[v])
			name[v] = r.copyOf(v)
		}
		if table < given {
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
