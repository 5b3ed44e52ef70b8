package expand

// This file lines factors up in time: it finds the axis along which each runs, and by how much it is shifted.

import (
	"slices"

	"sdc/typecheck/typed"
)

// A clock gives each of some factors an index, whose value plus a shift is the time.
type clock struct {
	factors []*factor
	indices []*typed.Index
	shifts  []int
	windows map[*typed.Family]window
	// lag is the most steps between two touches of one variable.
	lag int
}

// A window says that a step touches the members of a family whose subscript is its time plus From to To.
type window struct {
	subscript int
	typed.Span
	// wide is set if one step touches many at one time, along another axis.
	wide bool
}

func widened(s typed.Span, to int) typed.Span {
	return typed.Span{From: min(s.From, to), To: max(s.To, to)}
}

// times returns when a factor is active.
func (c *clock) times(i int) typed.Span {
	span := c.factors[i].axisOf(c.indices[i]).Span
	return typed.Span{From: span.From + c.shifts[i], To: span.To + c.shifts[i]}
}

// at returns a factor at one time.
func (c *clock) at(i, time int) *factor {
	return c.factors[i].over(c.indices[i], typed.Span{From: time - c.shifts[i], To: time - c.shifts[i]})
}

// clockFor returns a clock for a group. It tries the first subscripts first, since that keeps targets in order.
func clockFor(factors []*factor) *clock {
	first := factors[0]
	var candidates []*typed.Index
	for _, ref := range first.ports() {
		for _, s := range ref.Index {
			candidates = append(candidates, s.Loop)
		}
	}
	for _, a := range first.axes {
		candidates = append(candidates, a.index)
	}
	for k, index := range candidates {
		if first.isFree(index) && !slices.Contains(candidates[:k], index) {
			if c := tryClock(factors, index); c != nil {
				return c
			}
		}
	}
	panic(irregular{})
}

// tryClock returns the clock on which the first factor runs along an index, or nil if there is none.
func tryClock(factors []*factor, index *typed.Index) *clock {
	c := &clock{factors: factors, indices: make([]*typed.Index, len(factors)), shifts: make([]int, len(factors)), windows: map[*typed.Family]window{}}
	if !c.join(0, index) {
		return nil
	}
	for slices.Contains(c.indices, nil) {
		for i, f := range factors {
			for _, ref := range f.ports() {
				w, timed := c.windows[ref.Family]
				if c.indices[i] == nil && timed && f.region(ref).Size() > 1 && !c.join(i, ref.Index[w.subscript].Loop) {
					return nil
				}
			}
		}
	}
	for _, w := range c.windows {
		if c.lag = max(c.lag, w.Len()-1); c.lag > greatestLag || w.wide && w.Len() > 1 {
			return nil
		}
	}
	return c
}

// A touch is a reference that moves with time.
type touch struct {
	family            *typed.Family
	subscript, offset int
}

// join has a factor run along an index, with the shift that widens the windows least.
func (c *clock) join(i int, index *typed.Index) bool {
	f := c.factors[i]
	if !f.isFree(index) {
		return false
	}
	var touches []touch
	wide, shifts := map[*typed.Family]bool{}, []int{0}
	for _, ref := range f.ports() {
		size := f.region(ref).Size()
		if size == 1 {
			continue
		}
		d := slices.IndexFunc(ref.Index, func(s typed.Subscript) bool { return s.Loop == index })
		if d < 0 {
			return false
		}
		touches = append(touches, touch{ref.Family, d, ref.Index[d].Offset})
		wide[ref.Family] = wide[ref.Family] || size > f.axisOf(index).Len()
		if w, timed := c.windows[ref.Family]; timed {
			shifts = append(shifts, ref.Index[d].Offset-w.To, ref.Index[d].Offset-w.From)
		}
	}
	shift := slices.MinFunc(shifts, func(a, b int) int { return c.widening(touches, a) - c.widening(touches, b) })
	for _, t := range touches {
		w, timed := c.windows[t.family]
		if !timed {
			w = window{subscript: t.subscript, Span: typed.Span{From: t.offset - shift, To: t.offset - shift}}
		} else if w.subscript != t.subscript {
			return false
		}
		c.windows[t.family] = window{w.subscript, widened(w.Span, t.offset-shift), w.wide || wide[t.family]}
	}
	c.indices[i], c.shifts[i] = index, shift
	return true
}

// widening returns by how many steps some touches would widen the windows.
func (c *clock) widening(touches []touch, shift int) (steps int) {
	for _, t := range touches {
		if w, timed := c.windows[t.family]; timed {
			steps += widened(w.Span, t.offset-shift).Len() - w.Len()
		}
	}
	return steps
}
