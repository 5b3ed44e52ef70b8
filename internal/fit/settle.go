package fit

// This file finishes the best descent: it finds the entries that end on a bound or run off, and polishes the others.

import (
	"cmp"
	"math"
	"slices"
)

// nearBound is how close to its bound an entry must be, as a share of where it started or of its range, to be tried on it.
const nearBound = 1e-2

func (s *search) settle(best descent) (*Result, error) {
	whole := s.space
	r := &Result{Free: whole.free(), Troubles: make([]Trouble, len(whole.fixed))}
	polish := func() {
		s.space = whole.without(best.x, func(entry int) bool { return r.Troubles[entry] != None })
		if d, _ := s.descend(s.space.locate(best.x), closely); d.value <= best.value+negligible*best.scale() {
			d.drop += best.drop
			best = d
		}
	}
	// Holding some entries may bring others to their bounds.
	if s.findTroubles(whole, &best, r.Troubles) || best.course == nil {
		polish()
	} else {
		best = s.goOn(best, closely)
	}
	for s.err == nil && s.findTroubles(whole, &best, r.Troubles) {
		polish()
	}
	r.X, r.Value, r.Converged = best.x, best.value, best.converged && !slices.Contains(r.Troubles, RunsOff)
	if s.err == nil {
		s.measureCurvature(r, best.scale())
	}
	return r, s.err
}

// findTroubles marks entries that are as good on a bound, and puts them there, or as good much farther out. It reports whether it found any.
func (s *search) findTroubles(whole *space, best *descent, troubles []Trouble) (found bool) {
	const mostTried = 1000
	x, gradient := slices.Clone(best.x), make([]float64, len(best.x))
	noWorse := func() (float64, bool) {
		value := s.at(x, gradient)
		return value, value <= best.value+negligible*best.scale()
	}
	tried := 0
	for i, c := range s.space.coordinates {
		at, start := best.x[c.entry], whole.fixed[c.entry]
		copy(x, best.x)
		bound, near := c.nearestBound(at, start)
		switch {
		case tried > mostTried:
			return found
		case near:
			s.space.put(x, i, bound)
			value, ok := math.Inf(1), false
			if !c.open {
				value, ok = noWorse()
			}
			if ok {
				best.x, best.value = slices.Clone(x), value
			} else if math.IsInf(value, 1) { // the bound itself will not do, so the entry stays beside it
				s.space.put(x, i, bound+(at-bound)/2)
				_, ok = noWorse()
			}
			if tried++; ok {
				troubles[c.entry], found = OnBound, true
			}
		case c.runsAway(at, start):
			x[c.entry] = at + 2*(at-start)
			if _, ok := noWorse(); ok {
				troubles[c.entry], found = RunsOff, true
			}
			tried++
		}
	}
	s.space.markLast(troubles)
	return found
}

// nearestBound returns the bound that an entry is nearer to, and whether it is near enough to be tried there.
func (c coordinate) nearestBound(at, start float64) (bound float64, near bool) {
	bound, reach := c.low, c.high-c.low
	if c.link != share && c.high-at < at-c.low {
		bound = c.high
	}
	if math.IsInf(reach, 0) {
		reach = cmp.Or(math.Abs(start-bound), 1)
	}
	return bound, c.link != linear && math.Abs(at-bound) <= nearBound*reach
}

// runsAway reports whether an entry has gone some way from its start towards a side that has no bound.
func (c coordinate) runsAway(at, start float64) bool {
	open := at > start && math.IsInf(c.high, 1) || at < start && math.IsInf(c.low, -1)
	return open && math.Abs(at-start) > min(c.slope(start), c.slope(at))/2
}

// put gives the entry of a coordinate a value. The others of its row make up the difference.
func (s *space) put(x []float64, coordinate int, value float64) {
	entry := s.coordinates[coordinate].entry
	was := x[entry]
	for _, row := range s.rows {
		if coordinate < row[0] || coordinate >= row[1] {
			continue
		}
		others := -was
		for _, c := range s.coordinates[row[0]:row[1]] {
			others += x[c.entry]
		}
		for _, c := range s.coordinates[row[0]:row[1]] {
			x[c.entry] *= 1 + (was-value)/others
		}
	}
	x[entry] = value
}

// markLast marks the one entry that is left of a row whose others are all on their bounds.
func (s *space) markLast(troubles []Trouble) {
	for _, row := range s.rows {
		left := slices.DeleteFunc(slices.Clone(s.coordinates[row[0]:row[1]]), func(c coordinate) bool { return troubles[c.entry] != None })
		if len(left) == 1 {
			troubles[left[0].entry] = OnBound
		}
	}
}
