package eval

// This file has guards: the checks that a diagram has a value.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A guard is some checks, after those of the parts inside it.
type guard struct {
	before []*guard
	// checks makes the steps that fail if there is no value. It may be nil.
	checks func() []*step
	step   *step
}

// allOf returns the conditions of a diagram that has these parts.
func allOf(parts ...conditions) (all conditions) {
	for zero := range all.guards {
		var before []*guard
		for _, part := range parts {
			if g := part.guards[zero]; g != nil && (before == nil || g != before[len(before)-1]) {
				before = append(before, g)
			}
		}
		if len(before) == 1 {
			all.guards[zero] = before[0]
		} else if before != nil {
			all.guards[zero] = &guard{before: before}
		}
	}
	for _, part := range slices.Backward(parts) {
		if part.sum != nil {
			all.sum = part.sum
		}
	}
	return all
}

// require adds checks for the given meanings of Zero.
func (when *conditions) require(checks func() []*step, zeros ...Zero) {
	for _, zero := range zeros {
		g := &guard{checks: checks}
		if before := when.guards[zero]; before != nil {
			g.before = []*guard{before}
		}
		when.guards[zero] = g
	}
}

// always adds a check for both meanings of Zero.
func (when *conditions) always(check func() *step) {
	when.require(func() []*step { return []*step{check()} }, ZeroIsError, ZeroIsZero)
}

// guardSteps returns a step that runs all of g, or none if g is nil.
func (c *compiler) guardSteps(g *guard) []*step {
	if g == nil {
		return nil
	}
	if g.step == nil {
		var steps []*step
		for _, before := range g.before {
			steps = append(steps, c.guardSteps(before)...)
		}
		if g.checks != nil {
			steps = append(steps, g.checks()...)
		}
		g.step = cacheable(c.step(barrier{}, 0, 0, steps...))
	}
	return []*step{g.step}
}

// check returns the step that fails unless the table of s passes a test.
func (c *compiler) check(s *step, test ir.Test, fault ir.Fault) *step {
	return c.step(&check{test, fault}, 0, 0, s)
}

// checkNonZero returns the step that fails if x is all zero.
func (c *compiler) checkNonZero(x operand, fault ir.Fault) *step {
	if x.scale.IsZero() || x.step == nil {
		x = c.unscaled(x)
	}
	return c.check(x.step, ir.NonZero, fault)
}

// checkDefined returns the step that fails, at the site of a sum, if some entry of a table is ∞ − ∞.
func (c *compiler) checkDefined(s *step, entries entryNamer, sum *source.Site) *step {
	return c.check(s, ir.Defined, func(args []*tensor.Table) error { return entries.errUndefined(args[0], sum) })
}

// An entryNamer names the entries of a table whose axes are some ports of a diagram.
type entryNamer struct {
	d     *diagram.Diagram
	sizes []int
	ports []Var
}

func (e entryNamer) name(index int) string {
	at := make([]int, len(e.sizes))
	for _, v := range slices.Backward(e.ports) {
		at[v], index = index%e.sizes[v], index/e.sizes[v]
	}
	return entryName(slices.Concat(e.d.In, e.d.Out), at)
}

// errUndefined returns the error for a table in which some entry is ∞ − ∞.
func (e entryNamer) errUndefined(t *tensor.Table, sum *source.Site) error {
	return errNoValue(sum, "the terms add up to ∞ − ∞%s, which has no value", e.name(t.Undefined()))
}
