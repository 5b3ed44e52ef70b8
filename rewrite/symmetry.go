package rewrite

// Symmetries: the permutations of its places that leave a symbol the same.

import "slices"

// sameArgs reports whether s has the same value at a as at b, by a symmetry if need be.
func (env *environment) sameArgs(s *symbol, a, b []variable) bool {
	if slices.Equal(a, b) {
		return true
	}
	if s.classes == nil {
		return false
	}
	placeOf := make(map[variable]variable, len(a))
	for i, v := range a {
		placeOf[v] = variable(i)
	}
	places := make([]variable, len(b))
	for i, v := range b {
		place, ok := placeOf[v]
		if !ok || s.classes[place] != s.classes[i] {
			return false
		}
		places[i] = place
		delete(placeOf, v)
	}
	return env.isSymmetry(s, places)
}

func (env *environment) isSymmetry(s *symbol, places []variable) bool {
	return env.sameForm(s.inner, s.inner.reordered(places))
}

// mostSymmetries bounds the permutations of one symbol's places that matching tries.
const mostSymmetries = 24

// symmetriesOf returns some permutations of its places that leave s the same.
func (env *environment) symmetriesOf(s *symbol) [][]variable {
	if s.symmetries != nil {
		return s.symmetries
	}
	var found [][]variable
	tries, taken := 0, make([]bool, len(s.classes))
	var extend func(places []variable)
	extend = func(places []variable) {
		env.spend(len(s.classes))
		if len(places) == len(s.classes) {
			if tries++; env.isSymmetry(s, places) {
				found = append(found, slices.Clone(places))
			}
			return
		}
		for place, class := range s.classes {
			if tries < mostSymmetries && class == s.classes[len(places)] && !taken[place] {
				taken[place] = true
				extend(append(places, variable(place)))
				taken[place] = false
			}
		}
	}
	extend(nil)
	s.symmetries = found
	return found
}
