package typed

// This file finds, among many regions, those that meet a given one.

import (
	"iter"
	"slices"
)

// Regions is a list of regions of one rank, hashed by those subscripts that have only one value.
// So x[5] is found at once among a million single members, and x[3, 1..T] among the rows of a ragged family.
type Regions struct {
	List   []Region
	shapes []*shape
}

// A shape has the regions in which the same subscripts have one value.
type shape struct {
	single  []bool
	members []int
	// latest has, for each hash, the position in members of the latest with it, and earlier the one before each.
	latest  map[uint64]int
	earlier []int
}

// fewRegions are searched one by one.
const fewRegions = 8

// Add appends a region.
func (rs *Regions) Add(r Region) {
	rs.List = append(rs.List, r)
	if rs.shapes != nil {
		rs.enter(len(rs.List) - 1)
	} else if len(rs.List) > fewRegions {
		for i := range rs.List {
			rs.enter(i)
		}
	}
}

func (rs *Regions) enter(i int) {
	s := rs.shapeOf(rs.List[i])
	key := s.hash(rs.List[i])
	s.members, s.earlier = append(s.members, i), append(s.earlier, s.latest[key])
	s.latest[key] = len(s.members) // counted from 1, so that 0 is none
}

// Pop removes the last region.
func (rs *Regions) Pop() {
	r := rs.List[len(rs.List)-1]
	if rs.List = rs.List[:len(rs.List)-1]; rs.shapes != nil {
		s := rs.shapeOf(r)
		last := len(s.members) - 1
		s.latest[s.hash(r)], s.members, s.earlier = s.earlier[last], s.members[:last], s.earlier[:last]
	}
}

func (rs *Regions) shapeOf(r Region) *shape {
	for _, s := range rs.shapes {
		if slices.EqualFunc(s.single, r, func(single bool, span Span) bool { return single == (span.Len() == 1) }) {
			return s
		}
	}
	s := &shape{single: make([]bool, len(r)), latest: map[uint64]int{}}
	for d, span := range r {
		s.single[d] = span.Len() == 1
	}
	rs.shapes = append(rs.shapes, s)
	return s
}

func (s *shape) hash(r Region) (key uint64) {
	for d, single := range s.single {
		if single {
			key = key*0x9e3779b97f4a7c15 + uint64(r[d].From)
		}
	}
	return key
}

// Meeting yields the position in List of each region that meets r, in no set order.
func (rs *Regions) Meeting(r Region) iter.Seq[int] {
	return func(yield func(int) bool) {
		if rs.shapes == nil {
			for i, other := range rs.List {
				if other.Meets(r) && !yield(i) {
					return
				}
			}
		}
		for _, s := range rs.shapes {
			if !rs.search(s, r, yield) {
				return
			}
		}
	}
}

// search looks up each key that r has in a shape or, if that is less work, tries each member.
func (rs *Regions) search(s *shape, r Region, yield func(int) bool) bool {
	if r.Size() == 1 {
		return rs.lookUp(s, r, r, yield)
	}
	keys := slices.Clone(r)
	for d, single := range s.single {
		if !single {
			keys[d].To = keys[d].From
		}
	}
	if keys.Size() > len(s.members) {
		return !slices.ContainsFunc(s.members, func(i int) bool { return rs.List[i].Meets(r) && !yield(i) })
	}
	for key := range keys.Each {
		if !rs.lookUp(s, key, r, yield) {
			return false
		}
	}
	return true
}

func (rs *Regions) lookUp(s *shape, key, r Region, yield func(int) bool) bool {
	for at := s.latest[s.hash(key)]; at > 0; at = s.earlier[at-1] {
		i := s.members[at-1]
		if s.agree(rs.List[i], key) && rs.List[i].Meets(r) && !yield(i) {
			return false
		}
	}
	return true
}

// agree tells equal keys from those that only hash alike.
func (s *shape) agree(a, b Region) bool {
	for d, single := range s.single {
		if single && a[d].From != b[d].From {
			return false
		}
	}
	return true
}

// Count returns how many indices of r are in the regions, which must not overlap.
func (rs *Regions) Count(r Region) (count int) {
	for i := range rs.Meeting(r) {
		count += r.Meet(rs.List[i]).Size()
	}
	return count
}
