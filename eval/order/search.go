package order

// This file looks for a better plan: by heuristics, and then by ever longer rounds of annealing.

import (
	"context"
	"math/rand/v2"
)

// A search looks for a better plan than its best.
type search struct {
	ctx  context.Context
	best *Plan
	// bound is the cost at which a plan is given up.
	bound float64
	// effort estimates the nanoseconds spent so far, and worth returns how many may be, given the best plan.
	effort float64
	worth  func(*Plan) float64
	// gainedAt is the effort at which the best plan last got markedly cheaper.
	gainedAt float64
	random   *rand.Rand
}

func newSearch(ctx context.Context, plan *Plan, bound float64, worth func(*Plan) float64) *search {
	return &search{ctx: ctx, best: plan, bound: bound, worth: worth, random: rand.New(rand.NewPCG(1, 2))}
}

var heuristics = []func(*builder){
	func(b *builder) { b.greedy(leastGrowth) },
	func(b *builder) { b.leastFill(true) },
	(*builder).asWritten,
	func(b *builder) { b.leastFill(false) },
	(*builder).sweep,
}

// finish spends the effort that is left, and returns the best plan.
func (s *search) finish() *Plan {
	tables := len(s.best.problem.Scopes)
	// No try takes less effort than the steps that it builds.
	least := 600 * float64(tables)
	for _, heuristic := range heuristics[:min(tables/4, len(heuristics))] {
		if s.left() > least {
			s.consider(s.build(min(s.best.Cost, s.bound), heuristic))
		}
	}
	const longest = 5e8 // so that an interrupt is soon seen
	// Short rounds come first, since what they save also shortens the search.
	for effort := 8 * least; s.best.Steps != nil && s.left() > least && !s.stalled(); effort *= 1.5 {
		s.round(min(effort, longest, s.left()))
	}
	return s.best
}

// stalled reports whether the search has gone on for too long since it last gained. The more tables there are, and
// the longer the plan would run, the longer that is; but a few tables have few plans, however costly those are.
func (s *search) stalled() bool {
	p := s.best.problem
	tables := float64(len(p.Scopes))
	patience := 100*tables*tables + min(p.Passes*s.best.Cost/32, 1000*tables*tables*tables)
	return s.effort > 3*s.gainedAt+patience
}

// left returns the effort that is still worth spending.
func (s *search) left() float64 {
	if s.ctx.Err() != nil {
		return 0
	}
	return s.worth(s.best) - s.effort
}

func (s *search) build(bound float64, steps func(*builder)) *Plan {
	b := newBuilder(s.ctx, s.best.problem, bound)
	steps(b)
	plan := b.finish()
	s.effort += b.effort
	return plan
}

func (s *search) consider(plan *Plan) {
	if plan.Cost < 0.95*s.best.Cost {
		s.gainedAt = s.effort
	}
	if plan.Cost < s.best.Cost {
		s.best = plan
	}
}

// round anneals the best plan's order of elimination, which decides how large the tables are. It then anneals the tree
// of products, which decides how much of the work is in matrix products.
func (s *search) round(effort float64) {
	const shareOfOrder, promising = 0.7, 4
	plan := s.reorder(s.best, shareOfOrder*effort)
	if s.consider(plan); plan.Work > promising*s.best.Work {
		plan = s.best
	}
	s.consider(s.regroup(plan, (1-shareOfOrder)*effort))
}

func (s *search) reorder(plan *Plan, effort float64) *Plan {
	// A move takes time in proportion to the variables that may move, and each of them needs several.
	const mostVars, effortPerVar = 2000, 2000
	t := newEliminationTree(plan, int(min(effort/effortPerVar, mostVars)))
	if t.movable < 2 {
		return plan
	}
	order := t.anneal(effort, s.random)
	s.effort += t.effort
	return s.build(s.bound, func(b *builder) { b.eliminateAll(order) })
}

func (s *search) regroup(plan *Plan, effort float64) *Plan {
	s.effort += effort
	t := newProductTree(plan)
	if len(t.movable) < 2 {
		return plan
	}
	t.anneal(effort, s.random)
	return s.build(s.bound, func(b *builder) { b.follow(t) })
}
