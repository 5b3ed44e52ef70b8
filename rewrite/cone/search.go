package cone

// The search for a certificate. Floats choose the facts, and exact elimination then gives their multiples.

import (
	"maps"
	"math/big"
	"slices"
)

// A search keeps what is left of a problem.
type search struct {
	*Problem
	spend func(work int)
	// usable has the facts whose needs are met, each after those that meet them.
	usable []int
	// givenBy is the first fact to show an atom finite.
	givenBy map[Atom]int
	// open has the facts whose multiples are not yet known, and rest is the goal less the others.
	open  []int
	rest  Vector
	times map[int]*big.Rat
}

// Search looks for a certificate, which the caller should verify. It reports its work to spend, which may panic to stop it.
func Search(p *Problem, spend func(work int)) (Certificate, bool) {
	s := &search{Problem: p, spend: spend, givenBy: map[Atom]int{}, rest: maps.Clone(p.Goal), times: map[int]*big.Rat{}}
	if !s.findUsable() || !s.presolve() || len(s.rest) > 0 && !s.solveExactly(s.choose()) {
		return nil, false
	}
	return s.certificate(), true
}

// findUsable follows the facts from what is finite, and reports whether that reaches what the goal needs.
func (s *search) findUsable() bool {
	finite, taken := slices.Clone(s.Finite), make([]bool, len(s.Facts))
	for before := -1; before < len(s.givenBy); {
		before = len(s.givenBy)
		s.spend(len(s.Facts))
		for i, fact := range s.Facts {
			if taken[i] || !all(finite, fact.Needs) {
				continue
			}
			taken[i], s.usable = true, append(s.usable, i)
			for _, a := range fact.Gives {
				if !finite[a] {
					finite[a], s.givenBy[a] = true, i
				}
			}
		}
	}
	s.open = slices.Clone(s.usable)
	return all(finite, s.Needs)
}

// presolve settles the multiples that one atom decides. That is exact, so coefficients of very different sizes do no harm.
// It returns false if there is no solution.
func (s *search) presolve() bool {
	for before := -1; before != len(s.open); {
		before = len(s.open)
		// with lists the open facts in which each atom has a negative, and a positive, coefficient.
		with := make([][2][]int, len(s.Finite))
		for _, i := range s.open {
			s.spend(1 + len(s.Facts[i].Sum)/2)
			for a, coefficient := range s.Facts[i].Sum {
				side := max(coefficient.Sign(), 0)
				with[a][side] = append(with[a][side], i)
			}
		}
		settled := make([]bool, len(s.Facts))
		for a, sides := range with {
			facts, wanted := slices.Concat(sides[0], sides[1]), s.rest[Atom(a)]
			switch {
			case wanted == nil && (sides[0] == nil || sides[1] == nil):
				for _, i := range facts {
					settled[i] = true
				}
			case wanted == nil:
			case sides[max(wanted.Sign(), 0)] == nil:
				return false
			case len(facts) == 1 && !settled[facts[0]]:
				sum := s.Facts[facts[0]].Sum
				times := new(big.Rat).Quo(wanted, sum[Atom(a)])
				settled[facts[0]], s.times[facts[0]] = true, times
				s.rest.AddScaled(new(big.Rat).Neg(times), sum)
			}
		}
		s.open = slices.DeleteFunc(s.open, func(i int) bool { return settled[i] || len(s.Facts[i].Sum) == 0 })
	}
	return true
}

// choose returns independent facts of which the rest of the goal seems to be a positive combination, or nil.
func (s *search) choose() []int {
	rows := map[Atom]int{}
	columns := make([]column, len(s.open))
	for j, i := range s.open {
		columns[j] = columnOf(s.Facts[i].Sum, rows)
	}
	goal := columnOf(s.rest, rows)
	chosen := nonNegativeFit(columns, goal.dense(len(rows)), s.spend)
	for j := range chosen {
		chosen[j] = s.open[chosen[j]]
	}
	return chosen
}

// solveExactly finds the multiples of some independent facts that add up to the rest of the goal, by Gaussian elimination.
func (s *search) solveExactly(facts []int) bool {
	// An equation for each atom says that its entries add up to 0. Entry k is multiplied by the multiple of facts[k].
	constant := Atom(len(facts))
	equations := make([]Vector, len(s.Finite))
	enter := func(k Atom, sum Vector, sign int64) {
		for a, coefficient := range sum {
			if equations[a] == nil {
				equations[a] = Vector{}
			}
			equations[a][k] = new(big.Rat).Mul(coefficient, big.NewRat(sign, 1))
		}
	}
	enter(constant, s.rest, -1)
	for k, i := range facts {
		enter(Atom(k), s.Facts[i].Sum, 1)
	}
	pivots := make([]Vector, len(facts))
	for range facts {
		equations = slices.DeleteFunc(equations, func(e Vector) bool { return len(e) == 0 })
		if len(equations) == 0 {
			return false
		}
		// The shortest equation keeps the others short.
		pivot := maps.Clone(slices.MinFunc(equations, func(a, b Vector) int { return len(a) - len(b) }))
		k := slices.Min(slices.Collect(maps.Keys(pivot)))
		if k == constant {
			return false
		}
		for _, e := range slices.Concat(equations, pivots) {
			if e[k] != nil {
				s.spend(4 * len(pivot))
				times := new(big.Rat).Quo(e[k], pivot[k])
				e.AddScaled(times.Neg(times), pivot)
			}
		}
		pivots[k] = pivot
	}
	for k, pivot := range pivots {
		if value := pivot[constant]; value != nil {
			times := new(big.Rat).Quo(value, pivot[Atom(k)])
			if s.times[facts[k]] = times.Neg(times); times.Sign() < 0 {
				return false
			}
		}
	}
	return !slices.ContainsFunc(equations, func(e Vector) bool { return len(e) > 0 })
}

// certificate lists the facts that have a multiple, and those that make them and the goal finite.
func (s *search) certificate() (c Certificate) {
	need := func(atoms []Atom) {
		for _, a := range atoms {
			if i, ok := s.givenBy[a]; ok && s.times[i] == nil {
				s.times[i] = new(big.Rat)
			}
		}
	}
	need(s.Needs)
	for _, i := range slices.Backward(s.usable) {
		if s.times[i] != nil {
			need(s.Facts[i].Needs)
			c = append(c, Use{i, s.times[i]})
		}
	}
	slices.Reverse(c)
	return c
}
