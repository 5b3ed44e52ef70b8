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

// tooSharp returns a column from k on whose spread is too small, or -1.
func (s *system) tooSharp(k int) int {
	column, greatest := -1, float64(greatestSoft)
	for _, i := range s.pivots[k:] {
		if s.kinds[i] != soft {
			continue
		}
		for j, x := range s.row(i)[k:s.n] {
			if x = math.Abs(x); x > greatest {
				column, greatest = k+j, x
			}
		}
	}
	return column
}

// harden has an exact row settle column j, in place of one of the soft rows that settle the columns from k on. Several
// may have a huge entry there, so it first gathers those in one. The rest keep what they say about the other columns.
func (s *system) harden(j, k int) {
	s.waiting = s.waiting[:0]
	sharp := 0
	for l := k; l < s.n; l++ {
		i := s.pivots[l]
		if s.kinds[i] != soft {
			continue
		}
		s.pivots[l] = 0
		if sharp == 0 && s.row(i)[j] != 0 {
			sharp = i
			continue
		}
		if s.row(i)[j] != 0 {
			s.rotate(sharp, i, j, 0)
		}
		s.waiting = append(s.waiting, i)
	}
	s.kinds[sharp] = exact
	s.row(0)[s.n] += logRootTwoPi
	s.constrain(sharp, j, k)
	for _, i := range s.waiting {
		s.insert(i)
	}
}

// detach takes out of the exact rows that settle the columns from k on each soft row that gives them too small a spread.
// That leaves the mean as it is.
func (s *system) detach(k int) {
	for _, i := range s.pivots[k:] {
		for j := k; j < s.n && s.kinds[i] == exact; j++ {
			if p, x := s.pivots[j], s.row(i)[j]; x != 0 && s.kinds[p] == soft {
				if spread := x / s.row(p)[j]; math.Abs(spread) < leastSpread {
					s.subtract(i, p, j, spread)
				}
			}
		}
	}
}
