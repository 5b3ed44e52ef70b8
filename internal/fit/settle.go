package fit

// This file finishes the best descent: it finds the entries that end on a bound or run off, and polishes the others.

import (
	"cmp"
	"math"
	"slices"
	"sort"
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
	r.space, r.scale = s.space, best.scale()
	return r, s.err
}

// findTroubles marks entries that are as good on a bound, and puts them there, or as good much farther out. It reports whether it found any.
func (s *search) findTroubles(whole *space, best *descent, troubles []Trouble) (found bool) {
	// Each try costs a trial, so the entries that have gone farthest come first, and a run of sound ones ends the search.
	const mostSound = 40
	x, gradient := slices.Clone(best.x), make([]float64, len(best.x))
	noWorse := func(c coordinate, at float64) (float64, bool) {
		copy(x, best.x)
		if x[c.entry] = at; !s.space.refill(x, best.x) {
			return math.NaN(), false
		}
		value := s.at(x, gradient)
		return value, value <= best.value+negligible*best.scale()
	}
	sound, found := 0, s.boundTogether(whole, best, troubles)
	for _, c := range s.space.byDistance(whole.fixed, best.x) {
		at, start := best.x[c.entry], whole.fixed[c.entry]
		bound, near := c.nearestBound(at, start)
		switch {
		case troubles[c.entry] != None, sound > mostSound:
		case near:
			value, ok := math.Inf(1), false
			if !c.open {
				value, ok = noWorse(c, bound)
			}
			if ok {
				best.x, best.value = slices.Clone(x), value
			} else if math.IsInf(value, 1) { // the bound itself will not do, so the entry stays beside it
				_, ok = noWorse(c, bound+(at-bound)/2)
			}
			if sound++; ok {
				troubles[c.entry], found, sound = OnBound, true, 0
			}
		case c.runsAway(at, start):
			sound++
			if _, ok := noWorse(c, at+2*(at-start)); ok {
				troubles[c.entry], found, sound = RunsOff, true, 0
			}
		}
	}
	s.space.markLast(troubles)
	return found
}

// byDistance returns the coordinates, with those that differ most between two places first.
func (s *space) byDistance(from, to []float64) []coordinate {
	start, end, distance := s.locate(from), s.locate(to), make([]float64, len(from))
	for i, c := range s.coordinates {
		distance[c.entry] = math.Abs(end[i] - start[i])
	}
	return slices.SortedStableFunc(slices.Values(s.coordinates), func(a, b coordinate) int { return cmp.Compare(distance[b.entry], distance[a.entry]) })
}

// boundTogether puts on their bounds as many of the nearest entries as are no worse there, in a few trials however many they are.
func (s *search) boundTogether(whole *space, best *descent, troubles []Trouble) (found bool) {
	const fewest = 16 // to gain from it
	bound := func(c coordinate) (float64, bool) { return c.nearestBound(best.x[c.entry], whole.fixed[c.entry]) }
	distance := func(c coordinate) float64 { b, _ := bound(c); return math.Abs(best.x[c.entry] - b) }
	near := slices.DeleteFunc(slices.Clone(s.space.coordinates), func(c coordinate) bool { _, ok := bound(c); return !ok || c.open })
	if len(near) < fewest {
		return false
	}
	slices.SortStableFunc(near, func(a, b coordinate) int { return cmp.Compare(distance(a), distance(b)) })
	gradient, better := make([]float64, len(best.x)), *best
	count := sort.Search(len(near), func(last int) bool {
		x := slices.Clone(best.x)
		for _, c := range near[:last+1] {
			x[c.entry], _ = bound(c)
		}
		if !s.space.refill(x, best.x) {
			return true
		}
		value := s.at(x, gradient)
		if value > best.value+negligible*best.scale() {
			return true
		}
		better.x, better.value = x, value
		return false
	})
	for _, c := range near[:count] {
		troubles[c.entry] = OnBound
	}
	*best = better
	return count > 0
}

// refill scales each row of x to the sum that it had before, and reports whether none is empty.
func (s *space) refill(x, before []float64) bool {
	for _, row := range s.rows {
		had, has := 0.0, 0.0
		for _, c := range s.coordinates[row[0]:row[1]] {
			had, has = had+before[c.entry], has+x[c.entry]
		}
		if has == 0 {
			return false
		}
		for _, c := range s.coordinates[row[0]:row[1]] {
			x[c.entry] *= had / has
		}
	}
	return true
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

// markLast marks the one entry that is left of a row whose others are all on their bounds.
func (s *space) markLast(troubles []Trouble) {
	for _, row := range s.rows {
		left := slices.DeleteFunc(slices.Clone(s.coordinates[row[0]:row[1]]), func(c coordinate) bool { return troubles[c.entry] != None })
		if len(left) == 1 {
			troubles[left[0].entry] = OnBound
		}
	}
}
