package gauss

// This file has the exact and support rows of a system settle their columns. A small pivot would swamp the other rows,
// so pivots are chosen by how much a row says about a column, beside what the soft rows say.

import (
	"cmp"
	"math"
	"slices"
)

// constrainAll has each row of a kind settle a column, one of the first k if it can.
func (s *system) constrainAll(kind float64, k int) {
	s.waiting = s.waiting[:0]
	for i := range s.kinds {
		if s.kinds[i] != kind {
			continue
		}
		row := s.row(i)[:s.n]
		if j := leading(row); j < 0 || leading(row[j+1:]) < 0 { // a point needs no choice
			s.constrain(i, j, k)
		} else {
			s.waiting = append(s.waiting, i)
		}
	}
	graded := false
	if len(s.waiting) > 0 {
		s.measure()
		graded = s.graded()
	}
	for len(s.waiting) > 0 {
		next := s.bestRow(k)
		i := s.waiting[next]
		j := s.bestColumn(s.row(i), 0, k)
		if j < 0 {
			s.measure() // the soft rows have by now been moved onto these columns
			j = s.bestColumn(s.row(i), k, s.n)
		} else {
			s.concentrate(i, j, graded)
		}
		s.constrain(i, j, k)
		s.waiting = slices.Delete(s.waiting, next, next+1)
	}
}

// measure sets the scales of the columns.
func (s *system) measure() {
	s.scales, s.exactScales = append(s.scales[:0], make([]float64, s.n)...), append(s.exactScales[:0], make([]float64, s.n)...)
	for i, kind := range s.kinds {
		scales := s.exactScales
		if kind == soft {
			scales = s.scales
		}
		for j := 0; j < s.n && kind != absent; j++ {
			if x := math.Abs(s.entries[i*(s.n+1)+j]); x > scales[j] {
				scales[j] = x
			}
		}
	}
}

// bestRow returns the place among those waiting of the row that is most about the first k columns.
func (s *system) bestRow(k int) (best int) {
	greatest := 0.0
	for place := 0; place < len(s.waiting) && len(s.waiting) > 1 && k > 0; place++ {
		var first, all float64
		for j, x := range s.row(s.waiting[place])[:s.n] {
			if x = math.Abs(x) / cmp.Or(s.scales[j], s.exactScales[j]); x > all {
				all = x
			}
			if j == k-1 {
				first = all
			}
		}
		if first == all && first > 0 {
			return place
		}
		if first/all > greatest {
			best, greatest = place, first/all
		}
	}
	return best
}

// bestColumn returns the column in a range that a row says most about, or -1 if the row is 0 there.
func (s *system) bestColumn(row []float64, from, to int) int {
	best := -1
	for j := from; j < to; j++ {
		switch x := math.Abs(row[j]); {
		case x == 0:
		case best < 0:
			best = j
		case !s.inOrder:
			if y := math.Abs(row[best]); x*s.scales[best] > y*s.scales[j] || x*s.scales[best] == y*s.scales[j] && x > y {
				best = j
			}
		}
	}
	return best
}

// concentrate leaves only one soft row with an entry in column j. What a constraint substitutes there then goes into
// that row alone, and need not cancel between several. Graded rows could swamp each other, so of those it takes only
// the ones that the constraint would swamp.
func (s *system) concentrate(constraint, j int, graded bool) {
	first, gain := 0, s.greatestIn(constraint)/math.Abs(s.row(constraint)[j])
	for i, kind := range s.kinds {
		switch {
		case kind != soft || s.entries[i*(s.n+1)+j] == 0:
		case graded && gain*math.Abs(s.row(i)[j]) < apart*s.greatestIn(i):
		case first == 0:
			first = i
		default:
			s.rotate(first, i, j, 0)
		}
	}
}

// constrain has an exact or support row settle column j, and clears that column in the other rows. If j is -1, the
// row has only its constant.
func (s *system) constrain(i, j, k int) {
	row, kind := s.row(i), s.kinds[i]
	if j < 0 {
		const slack = 64 * cancelled
		s.zero = s.zero || math.Abs(row[s.n]) > slack*s.sizes[i]
		s.repeats, s.kinds[i] = s.repeats || kind == exact, absent
		return
	}
	if j < k && kind == support { // an integral over a set of measure 0
		s.zero = true
	}
	s.divide(i, row[j])
	s.pivots[j] = i
	for other, itsKind := range s.kinds {
		if x := s.entries[other*(s.n+1)+j]; x != 0 && other != i && (kind == exact || itsKind != exact) {
			s.subtract(other, i, j, x)
		}
	}
}
