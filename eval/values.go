package eval

// This file emits a diagram's table, a sample from it, or its point.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// compileOne is compile for one step.
func (em *Emitter) compileOne(ctx context.Context, zero Zero, lower func(*compiler) (*form, *step)) (*ir.Value, error) {
	values, err := em.compile(ctx, zero, func(c *compiler) (*form, []*step) {
		f, s := lower(c)
		return f, []*step{s}
	})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

// Table emits the table of d, with an axis for each input and then for each output. If one of those is real,
// it is the table that diagram.Holding describes.
func (em *Emitter) Table(ctx context.Context, d *diagram.Diagram, zero Zero) (*ir.Value, error) {
	return em.compileOne(ctx, zero, func(c *compiler) (*form, *step) {
		if hasRealEnd(d) {
			return c.realTable(d)
		}
		if entries := d.In.Entries() * d.Out.Entries(); d.Rolled && entries > 2*c.budget {
			c.refuseMemory("the result", entries) // before any time is spent on unrolling
		}
		f := c.formOf(d)
		table := cacheable(c.table(f))
		if !d.Signed {
			return f, table
		}
		entries := entryNamer{diagram.Spread(d), f.sizes, newClasses(len(f.sizes))}
		return f, c.joined([]*step{table}, c.checkDefined(table, entries, f.sum))
	})
}

// table returns the step whose table is that of f.
func (c *compiler) table(f *form) *step {
	if entries := entriesOf(f.sizes); entries > 2*c.budget {
		c.refuseMemory("the result", entries)
	}
	n := f.open()
	ports := c.proper(f.sizes, n.ports)
	return c.onAxes(f.sizes, c.contract(n), ports, c.proper(f.sizes, f.ports))
}

// Sample emits a draw from norm(d), for a state d that is not negative: a position for each output, from one of the
// random streams of ir.Env. It builds no table of d.
func (em *Emitter) Sample(ctx context.Context, d *diagram.Diagram, zero Zero, stream int) (*ir.Value, error) {
	how := chooser{tensor.Sum, stream, func([]*tensor.Table) error {
		return errNoValue(nil, "it is impossible to sample from a state whose entries are all 0")
	}}
	if hasRealEnd(d) {
		return em.compileOne(ctx, zero, func(c *compiler) (*form, *step) { return c.realSample(d, how) })
	}
	sample := func(unroll bool) (*ir.Value, error) {
		return em.compileOne(ctx, zero, func(c *compiler) (*form, *step) {
			of := d
			if unroll {
				of = c.unrolled(d)
			}
			c.countUses(of)
			s := c.state(of, tensor.Sum)
			return s.form, c.choosePorts(s, how)
		})
	}
	// What a seed draws follows the plan. It must not depend on whether a loop is rolled, so long as it could be unrolled.
	if d.Rolled && d.Out.Width() > 1 && !em.evaluator.samplesRolled {
		if positions, err := sample(true); err == nil {
			return positions, nil
		}
	}
	return sample(false)
}

// Point emits the position of each output of a diagram that IsPoint. It builds no table of its outputs.
func (em *Emitter) Point(ctx context.Context, d *diagram.Diagram, zero Zero) (*ir.Value, error) {
	best := d
	for best.Op == diagram.OpNamed || best.Op == diagram.OpSpread {
		best = best.Parts[0]
	}
	return em.compileOne(ctx, zero, func(c *compiler) (*form, *step) {
		if hasRealEnd(d) {
			return c.realPointTable(d)
		}
		if best.Op == diagram.OpArgmax { // alone, it needs no node for each of its outputs
			c.countUses(best.Parts[0])
			inside := c.state(best.Parts[0], tensor.Max)
			return inside.form, c.greatest(best, inside)
		}
		f := c.formOf(d)
		at := slices.Repeat([]*step{c.integer(0)}, len(f.ports))
		for _, point := range f.factors {
			at[point.vars[0]] = point.position()
		}
		return f, c.joined(stepsAt(at, f.ports))
	})
}

// IsPoint reports whether d is a state built only of points, argmax of states, and wiring that keeps it a point.
func IsPoint(d *diagram.Diagram) bool {
	return len(d.In) == 0 && keepsPoints(d, map[*diagram.Diagram]bool{})
}

// keepsPoints reports whether d makes a point of every point. Those in known do.
func keepsPoints(d *diagram.Diagram, known map[*diagram.Diagram]bool) bool {
	switch d.Op {
	case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpPoint:
		return true
	case diagram.OpBox:
		return d.Box.IsPoint() || d.Box.Form == diagram.Affine && d.In.Entries() == 1
	case diagram.OpArgmax:
		return len(d.In) == 0
	case diagram.OpSeq, diagram.OpPar, diagram.OpRepeat, diagram.OpNamed, diagram.OpSpread:
		known[d] = known[d] || !slices.ContainsFunc(d.Parts, func(part *diagram.Diagram) bool { return !keepsPoints(part, known) })
		return known[d]
	case diagram.OpNet:
		known[d] = known[d] || setsEachOnce(d.Net) &&
			!slices.ContainsFunc(d.Net.Edges, func(e diagram.Edge) bool { return !keepsPoints(e.Of, known) })
		return known[d]
	default:
		return false
	}
}

// setsEachOnce reports whether each variable of g is set once, before its use.
func setsEachOnce(g *diagram.Graph) bool {
	set := make([]bool, len(g.Wires))
	setAgain := func(v Var) bool {
		was := set[v]
		set[v] = true
		return was
	}
	unset := func(v Var) bool { return !set[v] }
	if slices.ContainsFunc(g.In, setAgain) {
		return false
	}
	for _, e := range g.Edges {
		if slices.ContainsFunc(e.In, unset) || slices.ContainsFunc(e.Out, setAgain) {
			return false
		}
	}
	return !slices.Contains(set, false)
}
