package eval

// This file cuts the wires of a cluster until its plan is cheap, and runs that plan with a message into each variable.

import (
	"slices"

	"sdc/eval/order"
	"sdc/eval/tensor"
)

// A relaxed cluster has several copies of some variables, which only messages tie together.
type relaxed struct {
	*cluster
	plan *order.Plan
	// holder has the smallest table with each variable, or -1.
	holder []int
}

// relax cuts k so that its plan takes some work and memory at most, for all rows together. Strengths has those of
// each table's links, as order.Cut takes them.
func (c *compiler) relax(k *cluster, strengths [][]float64, work, entries float64) *relaxed {
	vars, rows := len(k.views), float64(k.rows())
	problem := &order.Problem{Sizes: k.sizes[:vars], Kept: make([]bool, vars)}
	for _, x := range k.tables {
		problem.Scopes = append(problem.Scopes, k.scope(x))
	}
	cut := order.Cut(c.ctx, problem, strengths, work/rows, entries/rows)
	c.checkContext()
	r := &relaxed{cluster: &cluster{sizes: append(slices.Clone(cut.Sizes), k.rows())}, plan: cut.Plan}
	for i, x := range k.tables {
		if batched := len(x.vars) > len(cut.Scopes[i]); batched {
			x.vars = r.along(cut.Scopes[i]...)
		} else {
			x.vars = cut.Scopes[i]
		}
		r.tables = append(r.tables, x)
	}
	for _, origin := range cut.Origin {
		r.views = append(r.views, k.views[origin])
	}
	r.holder = r.holders()
	return r
}

// holders returns the smallest table that has each variable, or -1.
func (k *cluster) holders() []int {
	holder := slices.Repeat([]int{-1}, len(k.sizes))
	for i, x := range k.tables {
		for _, v := range k.scope(x) {
			if h := holder[v]; h < 0 || entriesAt(k.sizes, k.scope(x)) < entriesAt(k.sizes, k.scope(k.tables[h])) {
				holder[v] = i
			}
		}
	}
	return holder
}

// heldBy lists the variables that a table is the holder of.
func (r *relaxed) heldBy(table int) []Var {
	return slices.DeleteFunc(slices.Clone(r.scope(r.tables[table])), func(v Var) bool { return r.holder[v] != table })
}

// A sweep is one run of the plan of a relaxed cluster.
type sweep struct {
	*relaxed
	tree   *tree
	reduce tensor.Reduce
	// adjoints is nil until the pass back.
	adjoints []operand
}

// newSweep returns a sweep whose tree has its leaves: the tables, times the message into each variable, if there are any.
func (c *compiler) newSweep(r *relaxed, messages []*step, reduce tensor.Reduce) *sweep {
	leaves := slices.Clone(r.tables)
	for i, x := range leaves {
		// The product of the messages comes first, so that a large table is multiplied only once.
		all := operand{scale: one}
		for _, v := range r.heldBy(i) {
			if messages != nil {
				all = c.multiply(r.sizes, all, operand{messages[v], r.along(v), one}, r.along(append(slices.Clip(r.scope(all)), v)...), nil, reduce)
			}
		}
		if all.step != nil {
			leaves[i] = c.multiply(r.sizes, x, all, r.along(r.scope(x)...), nil, reduce)
		}
	}
	return &sweep{relaxed: r, reduce: reduce, tree: c.treeOf(&network{r.sizes, productOf(), []Var{r.row()}}, leaves, r.plan, one)}
}

// weights runs the plan forward, and returns the result for each row.
func (c *compiler) weights(s *sweep) *step {
	return c.laidOut(s.sizes, c.forward(s.tree, s.reduce), s.along())
}

// onto returns the product of two tables, reduced over all but some variables and the row. It is laid out on those of
// them that it has.
func (c *compiler) onto(s *sweep, a, b operand, vars []Var) operand {
	all := c.union(a, b, nil)
	out := slices.DeleteFunc(s.along(slices.Clone(c.except(vars, []Var{s.row()}))...), func(v Var) bool { return !slices.Contains(all, v) })
	if slices.Contains(vars, s.row()) && len(out) == len(vars) {
		out = vars
	}
	return c.multiply(s.sizes, a, b, out, c.except(all, out), s.reduce)
}

// back gives each table of a sweep its adjoint, after the pass forward.
func (c *compiler) back(s *sweep) {
	t := s.tree
	s.adjoints = make([]operand, len(t.tables))
	s.adjoints[len(t.tables)-1].scale = one
	for i, step := range slices.Backward(t.Steps) {
		a, b := operands(t.tables, step)
		s.adjoints[step.A] = c.onto(s, s.adjoints[t.leaves+i], b, a.vars)
		if step.B != order.None {
			s.adjoints[step.B] = c.onto(s, s.adjoints[t.leaves+i], a, b.vars)
		}
	}
}

// sweptMarginals returns the marginal of each variable in each row, by variable, after the pass back.
func (c *compiler) sweptMarginals(s *sweep) []*step {
	marginals := make([]*step, len(s.views))
	// Halving the variables reads a large table twice, however many it has.
	var split func(a, b operand, vars []Var)
	split = func(a, b operand, vars []Var) {
		for _, half := range [2][]Var{vars[:len(vars)/2], vars[len(vars)/2:]} {
			if len(half) == 1 {
				marginals[half[0]] = c.laidOut(s.sizes, c.onto(s, a, b, half), s.along(half...))
			} else if len(half) > 1 {
				split(c.onto(s, a, b, half), operand{scale: one}, half)
			}
		}
	}
	for i := range s.tables {
		split(s.tree.tables[i], s.adjoints[i], s.heldBy(i))
	}
	return marginals
}

// beliefIn returns the normalised marginal of some variables of one of the tables, in each row.
func (c *compiler) beliefIn(s *sweep, table int, vars ...Var) *step {
	joint := c.laidOut(s.sizes, c.onto(s, s.tree.tables[table], s.adjoints[table], vars), s.along(vars...))
	return c.normalisedRows(joint, int(entriesAt(s.sizes, vars)))
}
