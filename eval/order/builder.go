package order

// This file turns an order of elimination into steps, and prices them.

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A builder makes one plan, a variable at a time.
type builder struct {
	*Problem
	plan *Plan
	ctx  context.Context
	// bound is the cost at which to give up.
	bound float64
	// effort estimates the nanoseconds spent on planning.
	effort float64

	used []bool
	// degree counts the unused tables that have each variable; touching lists them, among used ones.
	degree   []int32
	touching [][]int32
	// seen marks variables with a stamp, and tally counts something for the marked ones.
	seen, tally []int32
	stamp       int32
	spare       []Var
	scratch     []Var
	bucket      []int32
}

func newBuilder(ctx context.Context, p *Problem, bound float64) *builder {
	n, tables := len(p.Sizes), len(p.Scopes)
	counts := make([]int32, 3*n)
	b := &builder{
		Problem: p, ctx: ctx, bound: bound, effort: 1000 + 50*float64(tables),
		degree: counts[:n], seen: counts[n : 2*n], tally: counts[2*n:],
		touching: make([][]int32, n), used: make([]bool, tables, 2*tables+2),
	}
	b.plan = &Plan{
		problem: p, Steps: make([]Step, 0, tables+2),
		scopes:  append(make([][]Var, 0, 2*tables+2), p.Scopes...),
		entries: make([]float64, tables, 2*tables+2),
	}
	total := 0
	for t, scope := range p.Scopes {
		b.plan.entries[t] = b.entries(scope)
		total += len(scope)
		for _, v := range scope {
			b.degree[v]++
		}
	}
	lists := make([]int32, total)
	for v, degree := range b.degree {
		b.touching[v], lists = lists[:0:degree], lists[degree:]
	}
	for t, scope := range p.Scopes {
		table := int32(t)
		if slices.ContainsFunc(scope, func(v Var) bool { return b.degree[v] == 1 && !b.Kept[v] }) {
			table = b.join(table, None)
		}
		b.register(table)
	}
	return b
}

func (p *Problem) entries(scope []Var) float64 {
	entries := 1.0
	for _, v := range scope {
		entries *= float64(p.Sizes[v])
	}
	return entries
}

// open reports whether v is still to be eliminated.
func (b *builder) open(v Var) bool { return b.degree[v] > 0 && !b.Kept[v] }

func (b *builder) failed() bool { return b.plan.Cost >= b.bound || math.IsNaN(b.plan.Cost) }

func (b *builder) register(table int32) {
	for _, v := range b.plan.scopes[table] {
		if list := b.touching[v]; len(list) == cap(list) && (len(list) < 8 || len(list) > 2*int(b.degree[v])) {
			b.tablesOf(v)
		}
		b.touching[v] = append(b.touching[v], table)
	}
}

// tablesOf returns the unused tables that have v.
func (b *builder) tablesOf(v Var) []int32 {
	list, n := b.touching[v], 0
	for _, t := range list {
		if !b.used[t] {
			list[n] = t
			n++
		}
	}
	b.touching[v] = list[:n]
	return list[:n]
}

// eliminate multiplies the tables that have v, and returns the variables of the result.
func (b *builder) eliminate(v Var) []Var {
	b.bucket = append(b.bucket[:0], b.tablesOf(v)...)
	table := b.multiply(b.bucket)
	b.register(table)
	if len(b.plan.Steps)%1024 == 0 && b.ctx.Err() != nil {
		b.plan.Cost = math.Inf(1)
	}
	return b.plan.scopes[table]
}

// multiply joins one or more tables: the smallest ones in a row, and the last few by the smallest product first.
func (b *builder) multiply(tables []int32) int32 {
	const few = 8
	if len(tables) > few {
		slices.SortStableFunc(tables, func(s, t int32) int { return cmp.Compare(b.plan.entries[s], b.plan.entries[t]) })
		for ; len(tables) > few && !b.failed(); tables = tables[1:] {
			tables[1] = b.join(tables[0], tables[1])
		}
	}
	for len(tables) > 1 && !b.failed() {
		first, second := b.closest(tables)
		tables[first] = b.join(tables[first], tables[second])
		tables = slices.Delete(tables, second, second+1)
	}
	return tables[0]
}

// closest returns the places of the two tables whose product is smallest.
func (b *builder) closest(tables []int32) (first, second int) {
	first, second = 0, 1
	least := math.Inf(1)
	for i := 0; i+1 < len(tables) && len(tables) > 2; i++ {
		b.mark(b.plan.scopes[tables[i]])
		for j := i + 1; j < len(tables); j++ {
			entries := b.plan.entries[tables[i]]
			for _, v := range b.plan.scopes[tables[j]] {
				if b.seen[v] != b.stamp {
					entries *= float64(b.Sizes[v])
				}
			}
			// Of equal products, the one that reads least.
			if entries += (b.plan.entries[tables[i]] + b.plan.entries[tables[j]]) / 16; entries < least {
				first, second, least = i, j, entries
			}
		}
	}
	return first, second
}

func (b *builder) mark(scope []Var) {
	b.stamp++
	for _, v := range scope {
		b.seen[v] = b.stamp
	}
}

// join adds the step that multiplies two tables, and sums the variables that no other has.
func (b *builder) join(first, second int32) int32 {
	plan := b.plan
	all, other := b.scratch[:0], 1.0
	all = append(all, plan.scopes[first]...)
	b.used[first] = true
	if second != None {
		b.used[second], other = true, plan.entries[second]
		b.mark(all)
		for _, v := range plan.scopes[second] {
			if b.seen[v] == b.stamp {
				b.degree[v]--
			} else {
				all = append(all, v)
			}
		}
	}
	b.scratch = all
	if len(b.spare) < len(all) {
		b.spare = make([]Var, len(all)+min(4*len(plan.scopes), 1<<14))
	}
	vars, kept, summed := b.spare[:len(all):len(all)], 0, len(all)
	b.spare = b.spare[len(all):]
	for _, v := range all {
		if b.degree[v] == 1 && !b.Kept[v] {
			summed--
			vars[summed], b.degree[v] = v, 0
		} else {
			vars[kept] = v
			kept++
		}
	}
	entries, work := b.entries(vars[:kept]), b.entries(vars)
	plan.Steps = append(plan.Steps, Step{first, second, vars[kept:]})
	plan.scopes, plan.entries, b.used = append(plan.scopes, vars[:kept:kept]), append(plan.entries, entries), append(b.used, false)
	plan.Work += work
	plan.Cost += cost(work, plan.entries[first], other, entries)
	b.effort += 100 + 10*float64(len(all))
	return int32(len(plan.scopes) - 1)
}

// cost estimates the nanoseconds of a step from its multiplications and the entries of its three tables.
// Multiplications are cheap when each entry is used many times, as in a matrix product.
func cost(work, a, b, c float64) float64 {
	const cached = 1 << 17
	reuse := work / max(a, b, c)
	writing := 0.3
	if c > cached {
		writing = 1.5
	}
	return work*(0.03+0.3/reuse) + 0.2*(a+b) + writing*c
}

// finish multiplies the tables that are left, which have only kept variables.
func (b *builder) finish() *Plan {
	tables := b.bucket[:0]
	for t, used := range b.used {
		if !used {
			tables = append(tables, int32(t))
		}
	}
	if len(tables) > 0 && !b.failed() {
		b.multiply(tables)
	}
	if b.failed() {
		return &Plan{Work: math.Inf(1), Cost: math.Inf(1), problem: b.Problem}
	}
	return b.plan
}
