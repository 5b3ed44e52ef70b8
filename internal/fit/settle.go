package fit

// This file finishes the best descent: it finds the entries that end on a bound or run off, and polishes the others.

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// nearBound is how close to its bound an entry must be, as a share of where it started or of its range, to be tried on it.
const nearBound = 1e-2

// staysPut is a move of each coordinate after which what was found of the entries still holds.
const staysPut = 1e-3

func (s *search) settle(best descent) (*Result, error) {
	whole := s.space
	r := &Result{Free: whole.free(), Troubles: make([]Trouble, len(whole.fixed))}
	polish := func() {
		s.space = whole.without(best.x, func(entry int) bool { return r.Troubles[entry] != None })
		if d, _ := s.descend(s.space.locate(best.x), closely); d.value <= best.value+noise*best.scale() {
			d.drop += best.drop
			best = d
		}
	}
	// Holding some entries may bring others to their bounds.
	again := s.findTroubles(whole, &best, r.Troubles) || best.course == nil
	if again {
		polish()
	} else {
		rough := s.space.locate(best.x)
		best = s.goOn(best, closely)
		again = floats.Distance(rough, s.space.locate(best.x), math.Inf(1)) > staysPut
	}
	for again && s.err == nil && s.findTroubles(whole, &best, r.Troubles) {
		polish()
	}
	r.X, r.Value, r.Converged = best.x, best.value, best.converged && !slices.Contains(r.Troubles, RunsOff)
	r.space, r.scale = s.space, best.scale()
	return r, s.err
}

// findTroubles marks entries that are as good on a bound, and puts them there, or as good much farther out. It reports whether it found any.
func (s *search) findTroubles(whole *space, best *descent, troubles []Trouble) bool {
	var onBounds, others []suspect
	for _, c := range s.space.byDistance(whole.fixed, best.x) {
		at, start := best.x[c.entry], whole.fixed[c.entry]
		switch bound, near := c.nearestBound(at, start); {
		case troubles[c.entry] != None:
		case near && !c.open:
			onBounds = append(onBounds, suspect{c, OnBound, bound})
		case near:
			others = append(others, suspect{c, OnBound, bound})
		case c.runsAway(at, start):
			others = append(others, suspect{c, RunsOff, at + 2*(at-start)})
		}
	}
	found := s.sift(onBounds, best, troubles) + s.sift(others, best, troubles)
	s.space.markLast(troubles)
	return found > 0
}

// sift marks the suspects that are confirmed, and counts them. Each try costs a trial, so those that have gone farthest
// come first, and a run of sound ones ends the search. Once many have been found, they are tried in blocks that grow.
func (s *search) sift(suspects []suspect, best *descent, troubles []Trouble) (found int) {
	const mostSound, fewestForBlocks = 20, 16
	sound := 0
	for size := 1; len(suspects) > 0 && sound <= mostSound; {
		block := suspects[:min(size, len(suspects))]
		switch {
		case s.confirm(block, best):
			for _, e := range block {
				troubles[e.entry] = e.trouble
			}
			if suspects, found, sound = suspects[len(block):], found+len(block), 0; found >= fewestForBlocks {
				size *= 2
			}
		case len(block) > 1:
			size = len(block) / 2
		default:
			suspects, sound = suspects[1:], sound+1
		}
	}
	return found
}

// A suspect is an entry that has some trouble if the value is no worse with that entry at a target.
type suspect struct {
	coordinate
	trouble Trouble
	target  float64
}

// confirm reports whether some suspects are no worse at their targets. If they reach their bounds, which all or none do, it puts them there.
func (s *search) confirm(suspects []suspect, best *descent) bool {
	try := func(beside bool) ([]float64, float64) {
		x := slices.Clone(best.x)
		for _, e := range suspects {
			if x[e.entry] = e.target; beside && e.trouble == OnBound {
				x[e.entry] += (best.x[e.entry] - e.target) / 2
			}
		}
		if !s.space.refill(x, best.x) {
			return x, math.NaN()
		}
		return x, s.at(x, make([]float64, len(x)))
	}
	noWorse := func(value float64) bool { return value <= best.value+negligible*best.scale() }
	if first := suspects[0]; first.trouble == OnBound && !first.open {
		x, value := try(false)
		if noWorse(value) {
			best.x, best.value = x, value
		}
		if !math.IsInf(value, 1) {
			return noWorse(value)
		}
	}
	_, value := try(true) // where the bound itself will not do, the entry stays beside it
	return noWorse(value)
}

// byDistance returns the coordinates, with those that differ most between two places first.
func (s *space) byDistance(from, to []float64) []coordinate {
	start, end, distance := s.locate(from), s.locate(to), make([]float64, len(from))
	for i, c := range s.coordinates {
		distance[c.entry] = math.Abs(end[i] - start[i])
	}
	return slices.SortedStableFunc(slices.Values(s.coordinates), func(a, b coordinate) int { return cmp.Compare(distance[b.entry], distance[a.entry]) })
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
