package order_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sdc/eval/order"
)

func problemOf(vars, size int, scopes [][]order.Var) *order.Problem {
	return &order.Problem{Sizes: slices.Repeat([]int{size}, vars), Kept: make([]bool, vars), Scopes: scopes, Passes: 1}
}

// lattice has a table for each two neighbours, in a random order.
func lattice(side, size int) *order.Problem {
	var scopes [][]order.Var
	for v := range order.Var(side * side) {
		if int(v+1)%side > 0 {
			scopes = append(scopes, []order.Var{v, v + 1})
		}
		if int(v)+side < side*side {
			scopes = append(scopes, []order.Var{v, v + order.Var(side)})
		}
	}
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(scopes), func(i, j int) { scopes[i], scopes[j] = scopes[j], scopes[i] })
	return problemOf(side*side, size, scopes)
}

func TestPlansSumEachVariableOnceAllItsTablesAreIn(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 60 {
		vars := 4 + r.IntN(30)
		p := problemOf(vars, 2+r.IntN(6), make([][]order.Var, 1+r.IntN(40)))
		p.Kept[0], p.Passes = true, 100
		for i := range p.Scopes {
			for _, v := range r.Perm(vars)[:r.IntN(4)] {
				p.Scopes[i] = append(p.Scopes[i], order.Var(v))
			}
		}
		unused := map[int32][]order.Var{}
		for i, scope := range p.Scopes {
			unused[int32(i)] = scope
		}
		for i, step := range order.Best(t.Context(), p).Steps {
			scope := slices.Concat(unused[step.A], unused[step.B])
			delete(unused, step.A)
			delete(unused, step.B)
			summed := func(v order.Var) bool { return slices.Contains(step.Summed, v) }
			for _, other := range unused {
				if slices.ContainsFunc(other, summed) || summed(0) {
					t.Fatalf("step %d sums %v too soon, in %v", i, step.Summed, p.Scopes)
				}
			}
			unused[int32(len(p.Scopes)+i)] = slices.DeleteFunc(scope, summed)
		}
		for _, scope := range unused {
			if len(unused) > 1 || slices.ContainsFunc(scope, func(v order.Var) bool { return v != 0 }) {
				t.Fatalf("%v is left of %v", unused, p.Scopes)
			}
		}
	}
}

func TestAChainIsFollowedFromItsEnd(t *testing.T) {
	const links, size = 10_000, 30
	scopes := [][]order.Var{{0}}
	for v := range order.Var(links) {
		scopes = append(scopes, []order.Var{v, v + 1})
	}
	p := problemOf(links+1, size, scopes)
	p.Kept[links] = true
	if got := order.Best(t.Context(), p).Work; got != links*size*size {
		t.Errorf("the plan takes %g operations", got)
	}
}

func TestALatticeCostsNoMoreThanASweep(t *testing.T) {
	const side = 18
	if got, sweep := order.Best(t.Context(), lattice(side, 2)).Work, 2*side*side*math.Pow(2, side+1); got > sweep {
		t.Errorf("the plan takes %g operations, and a sweep %g", got, sweep)
	}
}

func TestSlicesFit(t *testing.T) {
	const limit = 10_000
	p := lattice(8, 4)
	plan := order.Best(t.Context(), p)
	vars, work := plan.Slice(limit, false, math.Inf(1))
	if plan.Peak(false) <= limit || len(vars) == 0 || len(vars) > 6 || work < plan.Work {
		t.Errorf("from a peak of %g and %g operations, it slices %v, for %g", plan.Peak(false), plan.Work, vars, work)
	}
	if _, work := plan.Slice(limit, false, plan.Work); !math.IsInf(work, 1) {
		t.Errorf("slices of %g operations were within %g", work, plan.Work)
	}
}

// A band of random links has an order in which no table has more variables than the band is wide. Greedy orders start
// in many places at once, and their fronts meet.
func TestAHiddenBandIsFound(t *testing.T) {
	const vars, width = 400, 24
	r := rand.New(rand.NewPCG(4, 0))
	name := r.Perm(vars)
	var scopes [][]order.Var
	for v := range vars - width {
		for range 3 {
			scopes = append(scopes, []order.Var{order.Var(name[v]), order.Var(name[v+1+r.IntN(width)])})
		}
	}
	r.Shuffle(len(scopes), func(i, j int) { scopes[i], scopes[j] = scopes[j], scopes[i] })
	p := problemOf(vars, 2, scopes)
	if quick, best := order.Quick(t.Context(), p).Work, order.Best(t.Context(), p).Work; best > quick/50 {
		t.Errorf("the best plan takes %g operations, and a greedy one %g", best, quick)
	}
}
