package order

// This file has the plan that keeps to the order of the variables.

import (
	"cmp"
	"math"
	"slices"
)

// Backwards returns the plan that eliminates one variable at a time, from the last to the first. The problem keeps
// none. Its work is infinite if it would be more than greatestWork.
func Backwards(p *Problem, greatestWork float64) *Plan {
	plan := &Plan{problem: p}
	// A table waits in the bucket of its last variable. Bucket 0 is for scalars.
	buckets := make([][]int32, len(p.Sizes)+1)
	add := func(scope []Var) int32 {
		plan.scopes, plan.entries = append(plan.scopes, scope), append(plan.entries, p.entries(scope))
		return int32(len(plan.scopes) - 1)
	}
	wait := func(table int32) {
		bucket := Var(0)
		for _, v := range plan.scopes[table] {
			bucket = max(bucket, v+1)
		}
		buckets[bucket] = append(buckets[bucket], table)
	}
	multiply := func(a, b int32, summed []Var) int32 {
		scope := slices.Clone(plan.scopes[a])
		if b != None {
			scope = append(scope, plan.scopes[b]...)
		}
		slices.Sort(scope)
		scope = slices.Compact(scope)
		plan.Steps, plan.Work = append(plan.Steps, Step{a, b, summed}), plan.Work+p.entries(scope)
		return add(scope[:len(scope)-len(summed)])
	}
	for _, scope := range p.Scopes {
		wait(add(scope))
	}
	for bucket := len(p.Sizes); bucket >= 0; bucket-- {
		tables := buckets[bucket]
		if tables == nil {
			continue
		}
		slices.SortStableFunc(tables, func(a, b int32) int { return cmp.Compare(plan.entries[a], plan.entries[b]) })
		product, others := tables[0], tables[1:]
		for ; len(others) > 1 || bucket == 0 && len(others) > 0; others = others[1:] {
			product = multiply(product, others[0], nil)
		}
		if bucket > 0 {
			wait(multiply(product, append(others, None)[0], []Var{Var(bucket - 1)}))
		}
		if plan.Work > greatestWork {
			return &Plan{Work: math.Inf(1)}
		}
	}
	return plan
}
