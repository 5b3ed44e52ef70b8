package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// workOfOrder adds up the sizes of the buckets, by the definition.
func workOfOrder(p *Problem, order []Var) (work float64) {
	scopes := slices.Clone(p.Scopes)
	for _, v := range order {
		var union []Var
		scopes = slices.DeleteFunc(scopes, func(scope []Var) bool {
			if !slices.Contains(scope, v) {
				return false
			}
			union = append(union, scope...)
			return true
		})
		slices.Sort(union)
		union = slices.Compact(union)
		work += p.entries(union)
		scopes = append(scopes, slices.DeleteFunc(union, func(u Var) bool { return u == v }))
	}
	return work
}

func TestAnEliminationTreeKnowsTheWorkOfItsOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	for range 40 {
		p := &Problem{}
		for v := range 4 + r.IntN(100) {
			p.Sizes, p.Kept = append(p.Sizes, 2+r.IntN(3)), append(p.Kept, v%20 == 3)
		}
		// Every variable is in two tables, so that each is summed by a product.
		for v := range Var(len(p.Sizes)) {
			other := (v + 1 + Var(r.IntN(len(p.Sizes)-1))) % Var(len(p.Sizes))
			p.Scopes = append(p.Scopes, []Var{v}, []Var{v, other})
		}
		tree := newEliminationTree(Quick(t.Context(), p), len(p.Sizes))
		for range 10 {
			tree.sweep(1, math.Inf(1), r)
			if got, want := tree.work(), workOfOrder(p, tree.order(nil)); math.Abs(got/want-1) > 1e-9 {
				t.Fatalf("the tree counts %g operations for an order of %g, in %v", got, want, p.Scopes)
			}
		}
	}
}
