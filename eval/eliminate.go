package eval

// This file integrates real variables out of a hybrid network, one clique after another.

import (
	"cmp"
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/order"
)

// A clique is a step of elimination: some factors, multiplied and integrated over some variables, or passed along a scan.
type clique struct {
	factors []gaussian
	gone    []Var
	pass    *realPass
	// message is the factor that the step leaves, and conditional, if it was asked for, the channel to what is gone.
	message, conditional gaussian
}

// elimination returns the routine that multiplies factors and integrates out some variables, and its arguments.
// The factors have no variables but those and the kept ones, which are all distinct.
func elimination(h *hybrid, factors []gaussian, gone, kept []Var) (*gauss.Elimination, []records) {
	e := &gauss.Elimination{Eliminated: h.dimensionAt(gone), Kept: h.dimensionAt(kept)}
	first, n := make(map[Var]int, len(gone)+len(kept)), 0
	for _, v := range slices.Concat(gone, kept) {
		first[v], n = n, n+h.dimensions[v]
	}
	var args, known []records
	knownNumbers := 0
	for _, g := range factors {
		columns := make([]int, 0, dimensionOf(g.slots))
		for _, s := range g.slots {
			for j := range s.dimension {
				if s.known == nil {
					columns = append(columns, first[s.v]+j)
				} else {
					columns = append(columns, ^(knownNumbers + j))
				}
			}
			if s.known != nil {
				known, e.Known, knownNumbers = append(known, records{table: s.known}), append(e.Known, s.dimension), knownNumbers+s.dimension
			}
		}
		args, e.Factors, e.Rows = append(args, g.records), append(e.Factors, gauss.Input{Rows: g.rows, Columns: columns}), e.Rows+g.rows
	}
	e.Rows = max(0, min(e.Rows-e.Eliminated, e.Kept))
	return e, append(args, known...)
}

// combine returns the product of some factors, integrated over some variables, as a factor on the kept ones.
// If asked, it also returns the conditional of the former given the latter.
func (c *compiler) combine(h *hybrid, factors []gaussian, gone, kept []Var, conditional bool) (marginal, given gaussian) {
	e, args := elimination(h, factors, gone, kept)
	e.Conditional = conditional && len(gone) > 0
	return c.eliminated(h, e, args, gone, kept)
}

func (c *compiler) eliminated(h *hybrid, e *gauss.Elimination, args []records, gone, kept []Var) (marginal, given gaussian) {
	both := c.routine(h.sizes, e, args...)
	marginal = gaussian{records: both, rows: e.Rows, slots: h.slotsOf(kept)}
	if e.Conditional {
		length := gauss.Length(e.Rows, e.Kept)
		marginal.records = c.part(h.sizes, both, 0, run(length))
		given = gaussian{c.part(h.sizes, both, length, run(both.length-length)), e.Eliminated, h.slotsOf(slices.Concat(gone, kept)), nil}
		for i := range gone {
			given.slots[i].out = true
		}
	}
	return marginal, given
}

// wholeProduct returns the product of some factors as one on some variables, integrated over any others.
// It has room for a full set of rows.
func (c *compiler) wholeProduct(h *hybrid, factors []gaussian, vars []Var) gaussian {
	gone := c.except(realsOf(factors), vars)
	e, args := elimination(h, factors, gone, vars)
	e.Rows = e.Kept
	product, _ := c.eliminated(h, e, args, gone, vars)
	return product
}

// realsOf returns the distinct real variables of some factors.
func realsOf(factors []gaussian) []Var {
	var slots []slot
	for _, g := range factors {
		slots = append(slots, g.slots...)
	}
	return freeIn(slots)
}

// integrate integrates out every real variable that is not kept. What no longer has one becomes a finite factor.
func (c *compiler) integrate(h *hybrid, kept []bool) {
	h.pruneReals(union(h.needed(), kept))
	c.eliminateAll(h, kept, false)
	c.weigh(h)
}

// union returns the variables that are in either set, of which the second may be shorter.
func union(a, b []bool) []bool {
	a = slices.Clone(a)
	for v, in := range b {
		a[v] = a[v] || in
	}
	return a
}

// eliminateAll passes a message along each scan, and eliminates every real variable that is not kept.
// If they are taped, the scans keep their messages for a pass back.
func (c *compiler) eliminateAll(h *hybrid, kept []bool, taped bool) (cliques []clique) {
	for {
		stays := union(make([]bool, len(h.sizes)), kept)
		for _, s := range h.scans {
			for _, v := range s.vars {
				stays[v] = true
			}
		}
		if cliques = append(cliques, c.eliminate(h, stays, false)...); len(h.scans) == 0 {
			return cliques
		}
		cliques = append(cliques, c.passRealMessage(h, kept, taped))
	}
}

// eliminate integrates out the real variables that do not stay, which no scan has.
func (c *compiler) eliminate(h *hybrid, stays []bool, conditionals bool) (cliques []clique) {
	problem := &order.Problem{Sizes: h.dimensions, Kept: stays}
	touching, uses := make([][]int, len(h.sizes)), make([]int, len(h.sizes))
	note := func(i int) {
		problem.Scopes = append(problem.Scopes, freeIn(h.gaussians[i].slots))
		for _, v := range problem.Scopes[i] {
			touching[v], uses[v] = append(touching[v], i), uses[v]+1
		}
	}
	for i := range h.gaussians {
		note(i)
	}
	sequence := order.LeastDegree(problem)
	for v, n := range h.dimensions {
		if n > 0 && !stays[v] && uses[v] == 0 { // its integral diverges
			sequence = append(sequence, Var(v))
		}
	}
	// If all factors order their columns alike, each stays triangular in the next product.
	turn := slices.Repeat([]int{len(sequence)}, len(h.sizes))
	for i, v := range sequence {
		turn[v] = i
	}
	for _, v := range sequence {
		if h.dimensions[v] == 0 {
			continue
		}
		var factors []gaussian
		vars := []Var{v}
		for _, i := range touching[v] {
			if h.gaussians[i].table != nil {
				factors, vars, h.gaussians[i] = append(factors, h.gaussians[i]), append(vars, problem.Scopes[i]...), gaussian{}
				for _, u := range problem.Scopes[i] {
					uses[u]--
				}
			}
		}
		slices.SortFunc(vars, func(a, b Var) int { return cmp.Or(turn[a]-turn[b], int(a-b)) })
		slices.SortStableFunc(factors, func(f, g gaussian) int { return g.rows - f.rows })
		var gone, separator []Var
		for _, u := range slices.Compact(vars) {
			if uses[u] == 0 && !stays[u] {
				gone = append(gone, u)
			} else {
				separator = append(separator, u)
			}
		}
		marginal, conditional := c.combine(h, factors, gone, separator, conditionals)
		for _, u := range gone {
			h.dimensions[u] = 0
		}
		h.gaussians = append(h.gaussians, marginal)
		note(len(h.gaussians) - 1)
		cliques = append(cliques, clique{factors: factors, gone: gone, message: marginal, conditional: conditional})
	}
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool { return g.table == nil })
	return cliques
}

// condition integrates out the private real variables of h, and then its outputs, which follow so many inputs. It returns
// the conditionals of the outputs, parents first. Their variables are then real again, though h has no factor on them.
// What is left in h is the totals.
func (c *compiler) condition(h *hybrid, inputs int) (conditionals []gaussian) {
	c.integrate(h, h.isPort())
	dimensions, isInput := slices.Clone(h.dimensions), make([]bool, len(h.sizes))
	for _, v := range h.ports[:inputs] {
		isInput[v] = true
	}
	channels := h.pruneReals(isInput)
	for _, k := range slices.Backward(c.eliminate(h, isInput, true)) {
		conditionals = append(conditionals, k.conditional)
	}
	h.dimensions = dimensions
	return append(conditionals, channels...)
}
