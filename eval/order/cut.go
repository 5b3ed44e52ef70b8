package order

// This file makes a problem cheaper by cutting wires: some of the tables that have a variable get a copy of it instead.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"sdc/internal/lists"
)

// A Relaxation is a problem with copies of some variables, and its plan. The tables keep their numbers.
type Relaxation struct {
	*Problem
	Plan *Plan
	// Origin has the variable of the first problem that each variable is, or is a copy of.
	Origin []Var

	strengths [][]float64
}

// Cut cuts wires of a problem that keeps no variable, until a plan takes no more than some work, and holds no more
// than some entries for a pass back. However little the work, the plan may take a little more than with every link cut.
//
// Strengths says how much each table depends on each variable of its scope, by positive numbers. Weak links go first.
func Cut(ctx context.Context, p *Problem, strengths [][]float64, work, entries float64) *Relaxation {
	const (
		// The plan will run many times, each way.
		effortPerWork, greatestEffort = 40, 1e8
		// Strengths are local, so they understate the harm of many cuts that meet.
		margin = 1.5
		// Links that close no loop cost about this much more than none.
		forATree = 1.25
	)
	c := cutter{ctx: ctx, problem: p, strengths: strengths, entries: entries, effort: min(greatestEffort, effortPerWork*work)}
	c.links = c.strongestFirst()
	c.allCut, _ = c.withCuts(c.links, math.Inf(1))
	c.work = max(work, forATree*c.allCut.Plan.Work)
	weak := c.cut(manyWeak)
	if c.excess(weak) > 1 || weak.harm() == 0 {
		return weak
	}
	if few := c.cut(fewStrong); c.excess(few) <= 1 && few.harm() < margin*weak.harm() {
		return few
	}
	return weak
}

// A strategy says how far cuts go by strength, and how far by the work that they save.
type strategy struct {
	// The first cuts look only at strength. They get the effort of so many stages, and leave a factor of the work to the stages.
	firstEffort, slack float64
	// The stages weigh a saving against this power of a strength.
	power float64
}

// One strong cut can keep messages from settling where many weak ones do not, as in a lattice of random couplings. Where
// all links are strong, as in a circuit, the fewest cuts are best.
var manyWeak, fewStrong = strategy{20, 2, 3}, strategy{0, 1e9, 0.5}

// A cutter has the arguments of Cut, and the effort of one stage.
type cutter struct {
	ctx                   context.Context
	problem               *Problem
	strengths             [][]float64
	work, entries, effort float64
	// links has those that may be cut, and allCut is what is left without them.
	links  []link
	allCut *Relaxation
}

// excess returns how many times too large the plan of r is.
func (c cutter) excess(r *Relaxation) float64 {
	return max(r.Plan.Work/c.work, r.Plan.Peak(true)/c.entries)
}

func (c cutter) cut(how strategy) *Relaxation {
	// Each stage takes off this share of the orders of magnitude that are left, and then plans again.
	const stride, rejoinings, greatestFirstEffort = 0.4, 2, 6e8
	r := c.keepStrongest(how.slack*min(c.work, c.entries), min(how.firstEffort*c.effort, greatestFirstEffort))
	for c.ctx.Err() == nil && c.excess(r) > 1 {
		c.improve(r)
		over := c.excess(r)
		if over <= 1 || !r.cutSegments(c.ctx, r.Plan.Work/min(over, 2*math.Pow(over, stride)), how.power) {
			break
		}
	}
	for i := 0; i < rejoinings && c.ctx.Err() == nil && c.excess(r) <= 1; i++ {
		before := *r
		c.improve(r)
		if r.rejoin(c.ctx, c.work); c.excess(r) > 1 {
			return &before
		}
	}
	return r
}

func (c cutter) improve(r *Relaxation) {
	r.Plan = newSearch(c.ctx, r.Plan, hopeless, func(*Plan) float64 { return c.effort }).finish()
}

// harm adds up the strengths of all the copies but the strongest of each variable.
func (r *Relaxation) harm() (sum float64) {
	strongest := make([]float64, len(r.Sizes))
	for v, strength := range r.totalStrengths() {
		kept := &strongest[r.Origin[v]]
		sum, *kept = sum+min(strength, *kept), max(strength, *kept)
	}
	return sum
}

// A link is one variable of one table, by its place in the scope.
type link struct{ table, axis int }

// keepStrongest puts the links back, from the strongest on, if a quick plan stays within some work.
// It tries many at once while they fit, and stops when it has spent some effort.
func (c cutter) keepStrongest(work, effort float64) *Relaxation {
	var cut []link
	links, best := c.links, *c.allCut
	// Until the first link that does not fit, this is a binary search.
	const fewestTries = 5
	for tries, count := 0, len(links); len(links) > 0 && c.ctx.Err() == nil && (effort > 0 || tries < fewestTries); tries++ {
		count = max(1, min(count, len(links)))
		r, spent := c.withCuts(slices.Concat(cut, links[count:]), 2*work)
		switch effort -= spent; {
		case r.Plan.Work <= work && cut == nil:
			best, links, count = *r, links[count:], (count+1)/2
		case r.Plan.Work <= work:
			best, links, count = *r, links[count:], 2*count
		case count == 1:
			cut, links = append(cut, links[0]), links[1:]
		default:
			count /= 2
		}
	}
	return &best
}

// strongestFirst lists the links that may be cut.
func (c cutter) strongestFirst() (links []link) {
	for t, scope := range c.problem.Scopes {
		for i := range scope {
			// One cut parts a pair of variables, and a table on one variable joins nothing.
			if len(scope) > 2 || len(scope) == 2 && i == t%2 {
				links = append(links, link{t, i})
			}
		}
	}
	strength := func(l link) float64 { return c.strengths[l.table][l.axis] }
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(strength(b), strength(a)) })
	return links
}

// withCuts gives the variable of each of some links a copy of its own, and makes a quick plan, which it gives up at some
// cost. It also returns the effort of that.
func (c cutter) withCuts(links []link, bound float64) (r *Relaxation, effort float64) {
	r = &Relaxation{Problem: c.problem, Origin: lists.UpTo[Var](len(c.problem.Sizes)), strengths: c.strengths}
	r.unshare()
	for _, l := range links {
		v := &r.Scopes[l.table][l.axis]
		*v = r.copyOf(*v)
	}
	b := newBuilder(c.ctx, r.Problem, bound)
	b.leastFill(true)
	r.Plan = b.finish()
	return r, b.effort
}

// unshare gives r a problem that it may change, since a plan refers to the old one.
func (r *Relaxation) unshare() {
	all, scopes := slices.Concat(r.Scopes...), make([][]Var, len(r.Scopes))
	for t, scope := range r.Scopes {
		scopes[t], all = all[:len(scope):len(scope)], all[len(scope):]
	}
	r.Problem = &Problem{Sizes: slices.Clone(r.Sizes), Kept: slices.Clone(r.Kept), Scopes: scopes}
}

func (r *Relaxation) copyOf(v Var) Var {
	r.Sizes, r.Kept, r.Origin = append(r.Sizes, r.Sizes[v]), append(r.Kept, false), append(r.Origin, r.Origin[v])
	return Var(len(r.Sizes) - 1)
}

// replan multiplies the tables, whose scopes have changed, in the same order as before.
func (r *Relaxation) replan(ctx context.Context) {
	b := newBuilder(ctx, r.Problem, math.Inf(1))
	made := make([]int32, len(b.Scopes), len(r.Plan.scopes))
	for t := range made {
		made[t] = int32(t)
	}
	for i, step := range b.plan.Steps { // the builder has made those of one table
		made[step.A] = int32(len(made) + i)
	}
	for _, step := range r.Plan.Steps {
		if step.B == None {
			made = append(made, made[step.A])
		} else {
			made = append(made, b.join(made[step.A], made[step.B]))
		}
	}
	r.Plan = b.finish()
}
