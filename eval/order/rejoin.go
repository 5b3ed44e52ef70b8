package order

// This file undoes cuts, where the tree of a plan has room to carry a variable between two of its copies.

import (
	"cmp"
	"context"
	"slices"

	"sdc/internal/lists"
)

// A joiner has the tree of a plan, while copies in it are joined. Its lists of tables have an entry for each.
type joiner struct {
	parent []int32
	// vars has the variables of the step that makes each table, and work that step's work.
	vars [][]Var
	work []float64
	// name has the copy that each has been joined to, and top the table whose step sums that.
	name []Var
	top  []int32
}

func newJoiner(p *Plan) *joiner {
	tables, vars := len(p.scopes), len(p.problem.Sizes)
	j := &joiner{make([]int32, tables), make([][]Var, tables), make([]float64, tables), lists.UpTo[Var](vars), make([]int32, vars)}
	for i, s := range p.Steps {
		t := int32(len(p.problem.Scopes) + i)
		if j.parent[s.A] = t; s.B != None {
			j.parent[s.B] = t
		}
		j.vars[t] = slices.Concat(p.scopes[t], s.Summed)
		j.work[t] = p.problem.entries(j.vars[t])
		for _, v := range s.Summed {
			j.top[v] = t
		}
	}
	return j
}

func (j *joiner) has(table int32, v Var) bool {
	return slices.ContainsFunc(j.vars[table], func(u Var) bool { return j.name[u] == v })
}

// path returns the steps that must take on a variable for its copies a and b to be one, with their work and the table
// that would sum it. It gives up once the work is past a bound.
func (j *joiner) path(a, b Var, bound float64) (tables []int32, work float64, top int32) {
	x, y := j.top[a], j.top[b]
	for x != y && work <= bound {
		// A table comes before its parent, so the two meet if the earlier one always climbs.
		if y < x {
			x, y, a, b = y, x, b, a
		}
		if j.has(x, b) {
			break
		}
		if x = j.parent[x]; x != y && !j.has(x, b) || x == y && !j.has(x, a) && !j.has(x, b) && !slices.Contains(tables, x) {
			tables, work = append(tables, x), work+j.work[x]
		}
	}
	return tables, work, max(x, y)
}

// rejoin joins copies to the strongest copy of their variable, from the strongest on, as far as some work allows.
func (r *Relaxation) rejoin(ctx context.Context, work float64) {
	const (
		// No one copy takes more than this share of the work that is left.
		share = 0.25
		// This bounds the time that a deep tree takes.
		mostSteps = 1 << 23
	)
	j, strength, copies := newJoiner(r.Plan), r.totalStrengths(), lists.UpTo[Var](len(r.Sizes))
	copies = slices.DeleteFunc(copies, func(v Var) bool { return strength[v] == 0 })
	slices.SortStableFunc(copies, func(a, b Var) int { return cmp.Compare(strength[b], strength[a]) })
	strongest, left, steps := map[Var]Var{}, work-r.Plan.Work, 0
	for _, v := range copies {
		main, known := strongest[r.Origin[v]]
		if !known {
			strongest[r.Origin[v]] = v
			continue
		}
		growth := float64(r.Sizes[v] - 1)
		tables, before, top := j.path(v, main, share*left/growth)
		if steps += len(tables); steps > mostSteps {
			break
		}
		if before*growth > share*left {
			continue
		}
		for _, t := range tables {
			j.vars[t], j.work[t] = append(j.vars[t], main), j.work[t]*(1+growth)
		}
		j.name[v], j.top[main], left = main, top, left-before*growth
	}
	r.unshare()
	for _, scope := range r.Scopes {
		for i, v := range scope {
			scope[i] = j.name[v]
		}
	}
	r.replan(ctx)
}
