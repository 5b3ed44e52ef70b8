package typecheck

// This file checks a loop whose types depend on the lengths of some data, as a model of each subject's trials does.
// Rounds in which that data has the same lengths share one body, so n rows in all need fewer than √(2n) bodies.

import (
	"maps"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/typecheck/typed"
)

// A roundGroup is some rounds of a loop, by the values of its index.
type roundGroup struct {
	values []float64
	// lengths has, for each of them, the length of the first data that was found to differ among them. It may be nil.
	lengths []float64
}

// parts returns a group for each of the lengths.
func (g *roundGroup) parts() (parts []*roundGroup) {
	byLength := map[float64][]float64{}
	for k, length := range g.lengths {
		byLength[length] = append(byLength[length], g.values[k])
	}
	for _, length := range slices.Sorted(maps.Keys(byLength)) {
		parts = append(parts, &roundGroup{values: byLength[length]})
	}
	return parts
}

// forEachLength checks the body of a loop for all its rounds, and splits them by length for as long as that fails.
// It returns nil, leaving no trace, if the body needs more than lengths.
func (c *Checker) forEachLength(s *ast.For, values domain, l *loop) *typed.For {
	tried, count := c.unrolled[s], c.length(values)
	if tried == nil || tried.needed || !tried.picksData || values.from == nil {
		return nil
	}
	if !values.from.known() || !count.known() || count.float() < 2 || count.float() > diagram.Limit {
		return nil
	}
	first, all := values.from.float(), &roundGroup{}
	for round := range int(count.float()) {
		all.values = append(all.values, first+float64(round))
	}
	i, faults, start, unobserved := c.indexOver(s.Var, values), len(c.faults), c.mark(), c.unobserved
	defer func() { c.unobserved = unobserved }()
	result := &typed.For{Loop: values.typed(i), CaseOf: make([]float64, len(all.values))}
	for groups := []*roundGroup{all}; len(groups) > 0 && c.ctx.Err() == nil; groups = groups[1:] {
		var body []typed.Stmt
		i.group, c.unobserved = groups[0], unobserved || result.Cases != nil
		open, records := c.mark(), len(l.outermost().records)
		ok := c.withIndex(s.Var, values, i, func(*index) {
			l.index, l.value, c.loop = &i.Index, i.number, l
			body = c.block(s.Body)
		})
		if ok && len(c.faults) == faults && !i.needed {
			for _, value := range i.group.values {
				result.CaseOf[int(value-first)] = float64(len(result.Cases))
			}
			result.Cases = append(result.Cases, body)
			continue
		}
		if c.faults = c.faults[:faults]; i.needed || i.group.lengths == nil {
			c.forget(start)
			return nil
		}
		c.forget(open)
		l.outermost().records = l.outermost().records[:records]
		groups = append(groups, i.group.parts()...)
	}
	result.Sets = typed.Sets(result.Cases...)
	return result
}

// lengthInGroup returns the length of some data. That is known if it is the same in all the rounds that are being checked.
func (c *Checker) lengthInGroup(e ast.Expr, data series) *number {
	if data.length.known() || len(data.needs.free) != 1 || data.needs.late {
		return data.length
	}
	i := data.needs.free[0]
	if i.picksData = true; i.group == nil {
		return data.length
	}
	lengths, err := formula.Lengths(c.ctx, data.Data, &i.Index, i.group.values, c.site(e))
	switch {
	case err != nil: // it comes again in its round, if that reaches it
	case slices.Min(lengths) == slices.Max(lengths):
		return constant(lengths[0])
	case i.group.lengths == nil:
		i.group.lengths = lengths
	}
	return data.length
}
