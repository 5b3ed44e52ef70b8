package layout

// This file spends the freedom that the bounds leave on symmetry and short bends: a least-squares
// problem under difference constraints, solved by coordinate descent on its augmented Lagrangian.

import "math"

// A wish is that the mean of two positions be the mean of two others.
type wish struct {
	weight float64
	these  [2]anchor
	those  [2]anchor
}

func near(weight float64, a, b anchor) wish { return wish{weight, [2]anchor{a, a}, [2]anchor{b, b}} }

// A residual is a linear function of the positions: how far a wish is from met, or a bound from broken.
type residual struct {
	value, weight float64
	isBound       bool
	pressure      float64 // the multiplier of a bound, over its weight
}

// A share is the coefficient of one position in a residual.
type share struct {
	residual    int
	coefficient float64
}

// balance moves the positions towards the wishes. The bounds hold again when it returns.
func (s *system) balance(wishes []wish) {
	const stiffness, work, stillness = 2, 6_000_000, 0.01
	bounds := s.tightestBounds()
	residuals := make([]residual, 0, len(wishes)+len(bounds))
	shares := make([][]share, len(s.x))
	add := func(r residual, these, those [2]anchor) {
		coefficients := [4]float64{0.5, 0.5, -0.5, -0.5}
		var roots [4]int
		for i, a := range [4]anchor{these[0], these[1], those[0], those[1]} {
			roots[i] = s.root(a).unknown
			r.value += coefficients[i] * float64(s.at(a))
			for j := range i {
				if roots[j] == roots[i] {
					coefficients[i], coefficients[j] = coefficients[i]+coefficients[j], 0
				}
			}
		}
		if coefficients == [4]float64{} {
			return
		}
		for i, c := range coefficients {
			if c != 0 {
				shares[roots[i]] = append(shares[roots[i]], share{len(residuals), c})
			}
		}
		residuals = append(residuals, r)
	}
	for _, w := range wishes {
		add(residual{weight: w.weight}, w.these, w.those)
	}
	for _, b := range bounds {
		add(residual{weight: stiffness, isBound: true}, [2]anchor{b.left, b.left}, [2]anchor{b.right, b.right})
	}

	moved := make([]float64, len(s.x))
	for range min(500, work/(1+len(residuals)+len(shares))) {
		if descend(residuals, shares, moved) < stillness {
			break
		}
	}
	// Rounding relative to one position keeps equal distances equal.
	origin := moved[s.root(anchor{}).unknown]
	for v := range s.x {
		s.x[v] += int(math.Floor(moved[v] - origin + 0.45))
	}
	s.settle()
}

// tightestBounds returns the one bound that matters between each pair of classes.
func (s *system) tightestBounds() []bound {
	var bounds []bound
	latest := make([]int, len(s.x)) // for each class, 1 + the index of the last bound on it
	for _, list := range s.pushes {
		first := len(bounds)
		for _, b := range list {
			left, right := s.root(b.left), s.root(b.right)
			b = bound{left.plus(-right.offset), anchor{unknown: right.unknown}}
			if i := latest[right.unknown] - 1; i >= first {
				bounds[i].left.offset = max(bounds[i].left.offset, b.left.offset)
				continue
			}
			bounds = append(bounds, b)
			latest[right.unknown] = len(bounds)
		}
	}
	return bounds
}

// descend makes one sweep, and returns the greatest change.
func descend(residuals []residual, shares [][]share, moved []float64) (change float64) {
	for v, list := range shares {
		if len(list) == 0 {
			continue
		}
		slope, curvature := 0.0, 0.0
		for _, sh := range list {
			r := &residuals[sh.residual]
			curvature += r.weight * sh.coefficient * sh.coefficient
			if value := r.value + r.pressure; value > 0 || !r.isBound {
				slope += r.weight * sh.coefficient * value
			}
		}
		step := -1.5 * slope / curvature // over-relaxed
		for _, sh := range list {
			residuals[sh.residual].value += step * sh.coefficient
		}
		moved[v] += step
		change = max(change, math.Abs(step))
	}
	for i := range residuals {
		if r := &residuals[i]; r.isBound {
			r.pressure = max(0, r.pressure+r.value/4)
			change = max(change, r.value)
		}
	}
	return change
}
