// Package order plans a contraction: which two tables to multiply next, and which variables to slice.
//
// Plans depend only on shapes and sizes, never on a clock, so every run makes the same one.
package order

import (
	"context"
	"math"
	"math/rand/v2"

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
const hopeless = 1e24

// Quick returns the plan of one greedy search.
func Quick(ctx context.Context, p *Problem) *Plan {
	b := newBuilder(ctx, p, hopeless)
	b.greedy(leastWork)
	return b.finish()
}

// Best searches for as long as the cost of the best plan so far pays for.
func Best(ctx context.Context, p *Problem) *Plan {
	const (
		share          = 0.15 // of the time to run a plan
		greatestEffort = 5e8
		// A plan that costs this much after every heuristic will never be run.
		lost = 1e20
	)
	first := newBuilder(ctx, p, hopeless)
	first.greedy(leastWork)
	best := first.finish()
	budget := func(cost float64) float64 { return min(share*p.Passes*cost, greatestEffort) - first.effort }
	if len(p.Scopes) < 3 || budget(best.Cost) < first.effort || best.readsOnce() {
		return best
	}
	s := &search{ctx: ctx, best: best, bound: hopeless, lost: lost, random: rand.New(rand.NewPCG(1, 2))}
	s.run(budget, first.effort)
	s.deepen(s.worthOfDeepening)
	return s.best
}

// A search looks for a better plan than its best.
type search struct {
	ctx  context.Context
	best *Plan
	// A plan is given up at the cost bound, and the search if the heuristics find none below the cost lost.
	bound, lost float64
	random      *rand.Rand
	effort      float64
}

func (s *search) try(build func(*builder)) {
	b := newBuilder(s.ctx, s.best.problem, min(s.best.Cost, s.bound))
	build(b)
	if plan := b.finish(); plan.Cost < s.best.Cost {
		s.best = plan
	}
	s.effort += b.effort
}

// run spends the effort that the cost of the best plan is worth, but starts nothing with less than the least left.
func (s *search) run(budget func(cost float64) float64, least float64) {
	const negligible, hottest = 1e-5, 0.25
	left := func(part float64) float64 {
		if s.ctx.Err() != nil {
			return 0
		}
		return part*budget(s.best.Cost) - s.effort
	}
	tables := len(s.best.problem.Scopes)
	for i := 0; i < tables/4 && (i < heuristics && left(1) > least || s.best.Cost < s.lost && left(0.3) > 0); i++ {
		s.try(func(b *builder) { b.search(i, s.random) })
	}
	for round := 0; round <= tables/8 && s.best.Cost < s.lost && left(1) > least; round++ {
		a := newAnnealer(s.best, negligible)
		if len(a.movable) < 2 {
			break
		}
		// Short rounds come first, since what they save also shortens the search.
		n := float64(len(a.movable))
		moves := min(left(1)/effortOfAMove, n*min(n*n/2, 32*math.Pow(2, float64(round))), 1<<19)
		a.anneal(int(moves), hottest, s.random)
		s.effort += moves * effortOfAMove
		s.try(func(b *builder) { b.follow(a) })
	}
}

// worthOfDeepening returns the effort for a plan of some cost, which is more than a first search gets.
func (s *search) worthOfDeepening(cost float64) float64 {
	const (
		share, greatestEffort = 0.7, 5e9
		// A plan that runs in less time than this is good enough.
		brief = 5e7
		// No search has gained more than this factor, and an operation takes about so many nanoseconds.
		greatestGain, costOfWork = 1e4, 0.1
	)
	p := s.best.problem
	if cost *= p.Passes; p.Limit > 0 {
		if cost = min(cost, costOfWork*p.Limit); s.best.Work > greatestGain*p.Limit {
			return 0
		}
	}
	if cost < brief {
		return 0
	}
	return min(share*cost, greatestEffort)
}

// deepen anneals the whole tree. Where the cheap tables join in decides what the costly steps carry, so they too must
// move; but that takes many more moves before it pays.
func (s *search) deepen(budget func(cost float64) float64) {
	const fewestSweeps, hottest = 200, 0.5
	for sweeps := float64(fewestSweeps); s.ctx.Err() == nil && s.best.Cost < s.lost; sweeps *= 2 {
		const mostMoves = 1 << 23 // so that an interrupt is soon seen
		steps, left := float64(len(s.best.Steps)), min((budget(s.best.Cost)-s.effort)/effortOfAMove, mostMoves)
		if left < steps*fewestSweeps || sweeps > fewestSweeps*steps {
			return
		}
		a, moves := newAnnealer(s.best, 0), min(left, steps*sweeps)
		if len(a.movable) < 2 {
			return
		}
		a.anneal(int(moves), hottest, s.random)
		s.effort += moves * effortOfAMove
		s.try(func(b *builder) { b.follow(a) })
	}
}

// readsOnce reports whether p does little more than read each table, as along a chain, so that no plan is much better.
func (p *Plan) readsOnce() bool {
	return p.Steps != nil && p.Work < 1.25*floats.Sum(p.entries[:len(p.problem.Scopes)])
}

// heuristics is how many searches have no noise.
const heuristics = 5

// search eliminates by each heuristic in turn, and then by the two kinds of least fill with random noise.
func (b *builder) search(try int, random *rand.Rand) {
	switch try {
	case 0:
		b.greedy(leastGrowth)
	case 1:
		b.leastFill(true, 0, random)
	case 2:
		b.asWritten()
	case 3:
		b.leastFill(false, 0, random)
	case 4:
		b.sweep()
	default:
		b.leastFill(try%2 == 0, math.Pow(2, float64(try%3-1))/2, random)
	}
}
