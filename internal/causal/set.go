package causal

import "slices"

// A Set lists variables in rising order, which is a causal one.
type Set []int

// SetOf returns the set of the variables in some lists.
func SetOf(lists ...[]int) Set {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// Has reports whether v is in s.
func (s Set) Has(v int) bool {
	_, found := slices.BinarySearch(s, v)
	return found
}

func (s Set) where(keep func(v int) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(v int) bool { return !keep(v) })
}

// Without returns the variables of s that are not in t.
func (s Set) Without(t Set) Set { return s.where(func(v int) bool { return !t.Has(v) }) }

func (s Set) within(t Set) bool {
	return !slices.ContainsFunc(s, func(v int) bool { return !t.Has(v) })
}

func (s Set) meets(t Set) bool {
	if len(s) > len(t) {
		s, t = t, s
	}
	return slices.ContainsFunc(s, t.Has)
}

func union(s Set, of []Set) Set {
	var all []int
	for _, v := range s {
		all = append(all, of[v]...)
	}
	return SetOf(all)
}
