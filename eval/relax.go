package eval

// This file cuts the wires of a cluster until its plan is cheap, and runs that plan with a message at each cut end.

import (
	"slices"

	"sdc/eval/order"
	"sdc/eval/tensor"
)

// A relaxed cluster has several copies of some variables, which only messages tie together.
type relaxed struct {
	*cluster
	plan *order.Plan
	// ends lists the variables that take a message, and holder has the smallest table with each variable.
	ends   []Var
	holder []int
}

// relax cuts k so that its plan takes some work and memory at most, for all rows together. A variable is an end if it is
// cut, or if isShared says that other clusters or rows have it too. It also returns the number of cuts.
func (c *compiler) relax(k *cluster, work, entries float64, isShared func(view) bool) (r *relaxed, cuts int) {
	vars, rows := len(k.views), float64(k.rows())
	problem := &order.Problem{Sizes: k.sizes[:vars], Kept: make([]bool, vars)}
	for _, x := range k.tables {
		problem.Scopes = append(problem.Scopes, k.scope(x))
	}
	cut := order.Cut(c.ctx, problem, work/rows, entries/rows)
	c.checkContext()
	r = &relaxed{cluster: &cluster{sizes: append(slices.Clone(cut.Sizes), k.rows())}, plan: cut.Plan}
	for i, x := range k.tables {
		if batched := len(x.vars) > len(cut.Scopes[i]); batched {
			x.vars = r.along(cut.Scopes[i]...)
		} else {
			x.vars = cut.Scopes[i]
		}
		r.tables = append(r.tables, x)
	}
	r.holder = r.holders()
	copies := make([]int, vars)
	for _, v := range cut.Origin {
		copies[v]++
	}
	for v, origin := range cut.Origin {
		if r.views = append(r.views, k.views[origin]); r.holder[v] >= 0 && (copies[origin] > 1 || isShared(k.views[origin])) {
			r.ends = append(r.ends, Var(v))
		}
	}
	return r, (len(cut.Origin) - vars) * k.rows()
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

// A sweep is one run of the plan of a relaxed cluster.
type sweep struct {
	*relaxed
	tree   *tree
	reduce tensor.Reduce
	// messages has the one into each end, and before the table that it was multiplied into.
	messages, before []operand
	// adjoints is nil until the pass back.
	adjoints []operand
}

// newSweep returns a sweep whose tree has its leaves: the tables, times a message into each end.
func (c *compiler) newSweep(r *relaxed, messages []*step, reduce tensor.Reduce) *sweep {
	s, leaves := &sweep{relaxed: r, reduce: reduce}, slices.Clone(r.tables)
	for i, v := range r.ends {
		message, leaf := operand{messages[i], r.along(v), one}, &leaves[r.holder[v]]
		s.messages, s.before = append(s.messages, message), append(s.before, *leaf)
		*leaf = c.multiply(r.sizes, *leaf, message, r.along(r.scope(*leaf)...), nil, reduce)
	}
	s.tree = c.treeOf(&network{r.sizes, productOf(), []Var{r.row()}}, leaves, r.plan, one)
	return s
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

// back gives each table of a sweep its adjoint, after the pass forward. It returns the message out of each end: the
// product of everything but the message into it.
func (c *compiler) back(s *sweep) (outgoing []*step) {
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
	outgoing = make([]*step, len(s.ends))
	adjoints := slices.Clone(s.adjoints[:t.leaves])
	for i, v := range slices.Backward(s.ends) {
		adjoint := &adjoints[s.holder[v]]
		outgoing[i] = c.laidOut(s.sizes, c.onto(s, *adjoint, s.before[i], []Var{v}), s.along(v))
		*adjoint = c.onto(s, *adjoint, s.messages[i], s.before[i].vars)
	}
	return outgoing
}

// beliefIn returns the normalised marginal of some variables of one of the tables, in each row.
func (c *compiler) beliefIn(s *sweep, table int, vars ...Var) *step {
	joint := c.laidOut(s.sizes, c.onto(s, s.tree.tables[table], s.adjoints[table], vars), s.along(vars...))
	return c.normalisedRows(joint, int(entriesAt(s.sizes, vars)))
}

// iterate closes a loop that ends when a scalar is 1, or when its tables have taken some work. It returns the cell of that
// scalar. However little the work, there are the planned rounds, if they take no more than half the compiler's limit.
func (c *compiler) iterate(l *loop, done *step, work float64) *cell {
	l.stop = l.result(done)
	var roots []*step
	for _, x := range l.cells {
		roots = append(roots, x.next)
	}
	body := c.schedule(roots, func(s *step) bool { return s.dependsOn(l.round) })
	const share = 0.45 // there may be two such loops
	affordable := share * c.options.Work / (body.work + workOfAStep*float64(len(body.steps)))
	l.count = int(max(1, min(max(work/body.work, plannedRounds), affordable, mostRounds)))
	l.close()
	return l.stop
}

// keepIf returns a cell that keeps the table of s from the last round in which a scalar was 1.
func (l *loop) keepIf(which, s *step) *cell {
	x := l.result(s)
	x.next = l.c.choice(which, s, x.current)
	return x
}

// result returns a cell that keeps the table of s from the last round.
func (l *loop) result(s *step) *cell {
	x := l.carry(l.c.filled(0, s.length()))
	x.next = s
	return x
}
