package cone

// Non-negative least squares, by Lawson and Hanson's active set. The residual falls at every step, so it does not
// stall as the simplex method does on these problems, in which nearly every constraint passes through 0.

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// noise is the length of a residual, or the size of a weight, that is taken for 0. All columns have length 1.
	noise = 1e-12
	// leastAngle is how far a column must be from the span of the chosen ones, and from a right angle to the residual.
	leastAngle = 1e-7
	// flopsPerStep converts arithmetic to the caller's steps of work.
	flopsPerStep = 128
)

// A column is a sparse vector of length 1.
type column struct {
	rows   []int
	values []float64
}

// columnOf returns the direction of v, which is not 0. It gives rows to the atoms that have none.
func columnOf(v Vector, rows map[Atom]int) (c column) {
	atoms := slices.Sorted(maps.Keys(v))
	// Scaling by the greatest exponent keeps any coefficient within the range of a float.
	greatest := math.MinInt
	for _, x := range v {
		greatest = max(greatest, x.Num().BitLen()-x.Denom().BitLen())
	}
	for _, a := range atoms {
		if _, ok := rows[a]; !ok {
			rows[a] = len(rows)
		}
		x := new(big.Float).SetRat(v[a])
		value, _ := x.SetMantExp(x, -greatest).Float64()
		c.rows, c.values = append(c.rows, rows[a]), append(c.values, value)
	}
	floats.Scale(1/floats.Norm(c.values, 2), c.values)
	return c
}

func (c column) dense(rows int) []float64 {
	v := make([]float64, rows)
	for i, row := range c.rows {
		v[row] = c.values[i]
	}
	return v
}

func (c column) dot(v []float64) (sum float64) {
	for i, row := range c.rows {
		sum += c.values[i] * v[row]
	}
	return sum
}

// nonNegativeFit returns independent columns of which the goal is a positive combination, or nil if it finds none.
func nonNegativeFit(columns []column, goal []float64, spend func(int)) []int {
	var active activeSet
	refused := make([]bool, len(columns))
	for residual := goal; floats.Norm(residual, 2) > noise; {
		spend(1 + len(columns)/8 + 16*len(goal)*len(active.chosen)/flopsPerStep)
		best, steepest := -1, leastAngle*floats.Norm(residual, 2)
		for j, c := range columns {
			// Of columns that are equally good but for rounding, the first is taken on every machine.
			if slope := c.dot(residual); !refused[j] && slope > steepest*(1+leastAngle) {
				best, steepest = j, slope
			}
		}
		if best < 0 {
			return nil
		}
		if active.add(best, columns[best].dense(len(goal))) {
			active.fit(goal)
			residual, _ = active.project(goal)
		}
		// Rounding may throw out the column that has just come in. It would then come in for ever.
		refused[best] = !slices.Contains(active.chosen, best)
	}
	return active.chosen
}

// An activeSet holds some columns, their weights, and their QR factorisation. r[k] is a column of R, down to the diagonal.
type activeSet struct {
	chosen  []int
	weights []float64
	q, r    [][]float64
}

// project returns the part of v that is at right angles to the chosen columns, and the coordinates of the other part.
func (s *activeSet) project(v []float64) (rest, coordinates []float64) {
	rest, coordinates = slices.Clone(v), make([]float64, len(s.q))
	// The second pass takes out what rounding left of the first.
	for range 2 {
		for k, q := range s.q {
			along := floats.Dot(q, rest)
			floats.AddScaled(rest, -along, q)
			coordinates[k] += along
		}
	}
	return rest, coordinates
}

// add chooses a column, with weight 0, unless it depends on those already chosen.
func (s *activeSet) add(index int, v []float64) bool {
	rest, coordinates := s.project(v)
	length := floats.Norm(rest, 2)
	if length < leastAngle {
		return false
	}
	floats.Scale(1/length, rest)
	s.chosen, s.weights = append(s.chosen, index), append(s.weights, 0)
	s.q, s.r = append(s.q, rest), append(s.r, append(coordinates, length))
	return true
}

// remove takes out the k-th chosen column, and makes R triangular again by Givens rotations.
func (s *activeSet) remove(k int) {
	s.chosen, s.weights, s.r = slices.Delete(s.chosen, k, k+1), slices.Delete(s.weights, k, k+1), slices.Delete(s.r, k, k+1)
	for ; k < len(s.r); k++ {
		length := math.Hypot(s.r[k][k], s.r[k][k+1])
		cos, sin := s.r[k][k]/length, s.r[k][k+1]/length
		rotate := func(x, y *float64) { *x, *y = cos**x+sin**y, cos**y-sin**x }
		for _, r := range s.r[k:] {
			rotate(&r[k], &r[k+1])
		}
		for row := range s.q[k] {
			rotate(&s.q[k][row], &s.q[k+1][row])
		}
		s.r[k] = s.r[k][:k+1]
	}
	s.q = s.q[:len(s.r)]
}

// fit moves the weights towards those of least squares, and removes each column whose weight reaches 0 on the way.
func (s *activeSet) fit(goal []float64) {
	for {
		target := s.leastSquares(goal)
		blocking, share := -1, math.Inf(1)
		for k, weight := range s.weights {
			if reach := weight / max(weight-target[k], noise); target[k] <= noise && reach < share {
				blocking, share = k, reach
			}
		}
		if blocking < 0 {
			s.weights = target
			return
		}
		for k, weight := range s.weights {
			s.weights[k] = max(weight+min(share, 1)*(target[k]-weight), 0)
		}
		s.remove(blocking)
	}
}

func (s *activeSet) leastSquares(goal []float64) []float64 {
	weights := make([]float64, len(s.q))
	for k, q := range s.q {
		weights[k] = floats.Dot(q, goal)
	}
	for k, r := range slices.Backward(s.r) {
		weights[k] /= r[k]
		floats.AddScaled(weights[:k], -weights[k], r[:k])
	}
	return weights
}
