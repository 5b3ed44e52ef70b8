package gauss

// This file drops a spread that is about to leave the range of float64, as it does where noise dies away along a
// series. The other directions keep theirs.

import "math"

const (
	// greatestSoft bounds the entries of a soft row.
	greatestSoft = 0x1p450
	// leastSpread bounds what an exact row passes on from a soft one. It is well above 1 / greatestSoft, so that solving
	// the exact row for another of its columns gives no soft row past that bound.
	leastSpread = 0x1p-440
)

// harden makes exact each soft row that settles a column from k on with too great an entry. The greatest come first,
// so the rows that stay soft are 0 in that column, and lose nothing.
func (s *system) harden(k int) {
	for _, j := range s.order[k:] {
		if i := s.pivots[j]; s.kinds[i] == soft && math.Abs(s.row(i)[j]) > greatestSoft {
			s.kinds[i] = exact
			s.row(0)[s.n] += logRootTwoPi
			s.constrain(i, j, k)
		}
	}
}

// detach takes out of the exact rows that settle the columns from k on each soft row that gives them too small a spread.
// That leaves the mean as it is.
func (s *system) detach(k int) {
	for _, i := range s.pivots[k:] {
		if s.kinds[i] != exact {
			continue
		}
		for _, j := range s.order[k:] {
			if p, x := s.pivots[j], s.row(i)[j]; x != 0 && s.kinds[p] == soft {
				if spread := x / s.row(p)[j]; math.Abs(spread) < leastSpread {
					s.subtract(i, p, j, spread)
				}
			}
		}
	}
}
