// Package order plans a contraction: which two tables to multiply next, and which variables to slice.
//
// Plans depend only on shapes and sizes, never on a clock, so every run makes the same one.
package order

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
)

// A Var is a variable of a Problem.
type Var = diagram.Var

// A Problem is a product of tables, summed over all variables that are not kept.
type Problem struct {
	// Sizes and Kept have an entry for each variable.
	Sizes []int
	Kept  []bool
	// Scopes has the distinct variables of each table.
	Scopes [][]Var
	// Passes is how many times the cost of a plan is to be spent.
	Passes float64
	// Limit, unless it is 0, is the most work of a plan that will be run.
	Limit float64
}

// A Step makes the next table: the product of tables A and B, summed over some variables.
// The tables of the problem are numbered first. B is None for a sum of A alone.
type Step struct {
	A, B   int32
	Summed []Var
}

// None stands for no table.
const None = -1

// A Plan has steps that use each table once. The last table, if there is any, is the result.
type Plan struct {
	Steps []Step
	// Work counts multiplications. It is infinite, and there are no steps, if no plan is worth finishing.
	Work float64
	// Cost estimates nanoseconds.
	Cost float64

	problem *Problem
	scopes  [][]Var
	entries []float64
}

// hopeless is a cost past which a plan is not worth finishing.
const hopeless = 1e40

// Quick returns the plan of one greedy search.
func Quick(ctx context.Context, p *Problem) *Plan {
	b := newBuilder(ctx, p, hopeless)
	b.greedy(leastWork)
	return b.finish()
}

// Best searches for as long as the cost of the best plan so far pays for.
func Best(ctx context.Context, p *Problem) *Plan {
	first := newBuilder(ctx, p, hopeless)
	first.greedy(leastWork)
	plan := first.finish()
	if len(p.Scopes) < 3 || worth(plan) < 2*first.effort || plan.readsOnce() {
		return plan
	}
	s := newSearch(ctx, plan, hopeless, worth)
	s.effort, s.gainedAt = first.effort, first.effort
	return s.finish()
}

// worth returns the effort that is worth spending, in all, to find a better plan than p.
func worth(p *Plan) float64 {
	const (
		// A search gets a share of the time that the plan would run, and more once that is no longer brief.
		share, furtherShare, brief = 0.2, 0.3, 2e7
		greatest                   = 5e9
	)
	if limit := p.problem.Limit; limit > 0 && p.Work > limit {
		return worthOverLimit(p.Work, limit)
	}
	run := p.problem.Passes * p.Cost
	return min(share*run+furtherShare*max(0, run-brief), greatest)
}

// worthOverLimit is worth for a plan that would be refused. The refusal must come soon, and sooner under a low limit.
func worthOverLimit(work, limit float64) float64 {
	const (
		least, perOperation = 1e7, 20
		// A search seldom brings a plan that is far over the limit down to it.
		far, mostIfNear, mostIfFar = 1e4, 1.5e9, 4e8
	)
	if work > far*limit {
		return min(least+perOperation*limit, mostIfFar)
	}
	return min(least+perOperation*limit, mostIfNear)
}

// readsOnce reports whether p does little more than read each table, as along a chain, so that no plan is much better.
func (p *Plan) readsOnce() bool {
	return p.Steps != nil && p.Work < 1.25*floats.Sum(p.entries[:len(p.problem.Scopes)])
}

// costsBelow returns, for each table, the cost of all the steps that go into it.
func (p *Plan) costsBelow() []float64 {
	given, below := len(p.problem.Scopes), make([]float64, len(p.scopes))
	for i, s := range p.Steps {
		if s.B != None {
			below[given+i] = p.costOf(i) + below[s.A] + below[s.B]
		}
	}
	return below
}

// costOf returns the cost of a step of two tables.
func (p *Plan) costOf(step int) float64 {
	s, made := p.Steps[step], p.entries[len(p.problem.Scopes)+step]
	return cost(made*p.problem.entries(s.Summed), p.entries[s.A], p.entries[s.B], made)
}
