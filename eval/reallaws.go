package eval

// This file has the cheap laws of hybrid networks: a point moves into the Gaussians, and a channel that nothing reads goes.

import "slices"

// applyRealPoints puts the value of each variable that has a point into the Gaussians, which then no longer connect
// through it. The point stays only if something else needs the variable.
func (c *compiler) applyRealPoints(h *hybrid) {
	finite, known, needed := make([]*node, len(h.sizes)), make([]*step, len(h.sizes)), h.needed()
	for _, f := range h.factors {
		if f.kind == kindPoint {
			finite[f.vars[0]] = f.node
		}
	}
	position := func(v Var) *step {
		if finite[v] == nil {
			return nil
		}
		return finite[v].position()
	}
	var kept []gaussian
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool {
		if g.point == nil || known[g.slots[0].v] != nil {
			return false
		}
		v := g.slots[0].v
		if known[v] = g.point; needed[v] {
			kept = append(kept, g)
		} else {
			h.dimensions[v] = 0
		}
		return true
	})
	for i, g := range h.gaussians {
		g.records = c.chosen(h.sizes, g.records, position)
		h.gaussians[i] = g.given(known)
	}
	h.gaussians = append(h.gaussians, kept...)
}

// given returns g with the numbers of those variables that are known.
func (g gaussian) given(known []*step) gaussian {
	isKnown := func(s slot) bool { return s.known == nil && known[s.v] != nil }
	if !slices.ContainsFunc(g.slots, isKnown) {
		return g
	}
	channel := !slices.ContainsFunc(g.slots, func(s slot) bool { return s.out && isKnown(s) })
	g.slots, g.point = slices.Clone(g.slots), nil
	for i, s := range g.slots {
		if g.slots[i].out = s.out && channel; isKnown(s) {
			g.slots[i].known = known[s.v]
		}
	}
	return g
}

// needed reports, for each variable, whether something other than a Gaussian or a finite factor has it.
func (h *hybrid) needed() []bool {
	needed := h.isPort()
	for _, s := range h.scans {
		for _, v := range s.vars {
			needed[v] = true
		}
	}
	if h.quadratic != nil {
		for _, s := range h.quadratic.slots {
			needed[s.v] = true
		}
	}
	return needed
}

// pruneReals removes each Gaussian channel whose outputs nothing else has, and returns them, parents first.
func (h *hybrid) pruneReals(needed []bool) (barren []gaussian) {
	uses, setBy := make([]int, len(h.sizes)), make([]int, len(h.sizes))
	var waiting []int
	for i, g := range h.gaussians {
		for _, s := range g.slots {
			if s.known == nil {
				uses[s.v]++
			}
			if s.out {
				setBy[s.v], waiting = i, append(waiting, i)
			}
		}
	}
	for len(waiting) > 0 {
		i := waiting[len(waiting)-1]
		g := h.gaussians[i]
		waiting = waiting[:len(waiting)-1]
		if !slices.ContainsFunc(g.slots, func(s slot) bool { return s.out }) ||
			slices.ContainsFunc(g.slots, func(s slot) bool { return s.out && (needed[s.v] || uses[s.v] > 1) }) {
			continue
		}
		barren, h.gaussians[i] = append(barren, g), gaussian{}
		for _, s := range g.slots {
			if s.out {
				h.dimensions[s.v] = 0
			} else if s.known == nil {
				uses[s.v]--
				waiting = append(waiting, setBy[s.v])
			}
		}
	}
	h.gaussians = slices.DeleteFunc(h.gaussians, func(g gaussian) bool { return g.table == nil })
	slices.Reverse(barren)
	return barren
}
