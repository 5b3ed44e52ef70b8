package gauss

// This file keeps derivatives accurate along a series with little noise.
//
// Adjoints that come back along such a series have run the model backwards, so their rounding errors grow in the
// directions that are known best. But row operations change no density, and that ties the adjoints to one another:
//
//	exact row · adjoint of a soft row or of the slope = 0
//	soft row a · adjoint of row b = soft row b · adjoint of row a
//	soft row · adjoint of the slope = −adjoint of that row's constant
//
// So the part that has lost its digits can be worked out afresh from a part that has not.

import (
	"math"
	"slices"
)

// steady mends the adjoints d of the slope and of the soft rows that settle the columns from k on.
func (w *Workspace) steady(d matrix, k int) {
	s := &w.system
	targets, mended := w.matrix(s.n+1, s.n), w.zeros(s.n)
	for j := k; j < s.n; j++ {
		if a := s.pivots[j]; s.kinds[a] == soft {
			targets.row(s.n)[j] = -d.row(a)[s.n]
		}
	}
	for l := k; l < s.n; l++ {
		b := s.pivots[l]
		for j := k; j < s.n && s.kinds[b] == soft; j++ {
			switch a := s.pivots[j]; s.kinds[a] {
			case exact:
				mended[l] = 1
			case soft:
				const margin = 16
				own, ownSize := sizedDot(s.row(a)[k:], d.row(b)[k:])
				other, otherSize := sizedDot(s.row(b)[k:], d.row(a)[k:])
				if targets.row(l)[j] = own; margin*otherSize < ownSize {
					targets.row(l)[j], mended[l] = other, 1
				}
			}
		}
	}
	for l, is := range mended {
		if is != 0 {
			s.fit(d.row(s.pivots[l]), targets.row(l), k)
		}
	}
	s.fit(d.row(0), targets.row(s.n), k)
}

// sizedDot also returns the sum of the magnitudes of the terms, to which the rounding error is in proportion.
func sizedDot(x, y []float64) (sum, size float64) {
	for i, a := range x {
		sum, size = sum+a*y[i], size+math.Abs(a*y[i])
	}
	return sum, size
}

// fit sets the entries of an adjoint in the settled columns from k on, so that its product with the row of each is a target.
func (s *system) fit(adjoint, targets []float64, k int) {
	for _, kind := range [2]float64{soft, exact} {
		for _, j := range slices.Backward(s.order[k:]) {
			if i := s.pivots[j]; s.kinds[i] == kind {
				adjoint[j] = 0
				adjoint[j] = (targets[j] - dot(s.row(i)[k:], adjoint[k:])) / s.row(i)[j]
			}
		}
	}
}
