package gauss

// This file reduces soft rows that differ greatly in size, as they do where a series has no noise in some direction.
// To rotate on a small entry of a large row would add that row to a small one, and round away all that the small one
// says. So the greatest entry settles its column first (Powell and Reid, 1969).

import (
	"cmp"
	"math"
	"slices"
)

// apart is the ratio of sizes past which one row is taken to swamp another.
const apart = 0x1p16

// greatestIn returns the greatest magnitude among the numbers of row i, without its constant.
func (s *system) greatestIn(i int) (greatest float64) {
	for _, x := range s.row(i)[:s.n] {
		if x = math.Abs(x); x > greatest {
			greatest = x
		}
	}
	return greatest
}

// graded reports whether the soft rows are too far apart in size, or too large, to settle the columns as they come.
func (s *system) graded() bool {
	least, greatest := math.Inf(1), 0.0
	for i, kind := range s.kinds {
		if kind != soft {
			continue
		}
		if size := s.greatestIn(i); size > 0 {
			least, greatest = min(least, size), max(greatest, size)
		}
	}
	return greatest > apart*least || greatest > greatestSoft
}

// settleGreatestFirst has the soft rows settle the first k columns, and then the others.
func (s *system) settleGreatestFirst(k int) {
	s.waiting = s.waiting[:0]
	for i, kind := range s.kinds {
		if kind == soft {
			s.waiting = append(s.waiting, i)
		}
	}
	for _, columns := range [2][]int{s.order[:k], s.order[k:]} {
		for ; len(columns) > 0; columns = columns[1:] {
			best := s.greatestColumn(columns)
			if best < 0 {
				break
			}
			columns[0], columns[best] = columns[best], columns[0]
			s.settle(columns[0])
		}
	}
	for _, i := range s.waiting {
		s.kinds[i] = residual
	}
}

// greatestColumn returns the place among some columns of the greatest entry of the waiting rows, or -1 if all are 0.
func (s *system) greatestColumn(columns []int) int {
	best, greatest := -1, 0.0
	for _, i := range s.waiting {
		row := s.row(i)
		for place, j := range columns {
			if x := math.Abs(row[j]); x > greatest || math.IsNaN(x) {
				best, greatest = place, x
			}
		}
	}
	return best
}

// A share is the part of a row's size that one of its entries has.
type share struct {
	row  int
	part float64
}

// settle rotates column j of the waiting rows into one of them. Those that are most about that column go first, so no
// row gains more than its own size.
func (s *system) settle(j int) {
	s.shares = s.shares[:0]
	for _, i := range s.waiting {
		if x := s.row(i)[j]; x != 0 {
			s.shares = append(s.shares, share{i, math.Abs(x) / s.greatestIn(i)})
		}
	}
	slices.SortFunc(s.shares, func(a, b share) int { return cmp.Compare(b.part, a.part) })
	pivot := s.shares[0].row
	for _, other := range s.shares[1:] {
		s.rotate(pivot, other.row, j, 0)
	}
	s.pivots[j], s.waiting = pivot, slices.DeleteFunc(s.waiting, func(i int) bool { return i == pivot })
}
