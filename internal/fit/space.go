package fit

// This file maps coordinates without bounds to the entries of params, so that no trial leaves their ranges.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// A link is the way from a coordinate to its entry.
type link uint8

const (
	linear   link = iota // no bound
	above                // low + e^z
	below                // high − e^−z
	logistic             // between low and high
	share                // e^z over the sum of its row's
)

// A coordinate moves one entry.
type coordinate struct {
	link
	entry     int
	low, high float64
	// unit is the scale of a linear coordinate.
	unit float64
	open bool
}

// A space is the coordinates of the entries that are free.
type space struct {
	// fixed has the value of each entry that has no coordinate.
	fixed       []float64
	coordinates []coordinate
	// rows has the first coordinate of each row that sums to 1, and the one after its last.
	rows [][2]int
}

func newSpace(params []Param) *space {
	s := &space{}
	for _, p := range params {
		first := len(s.fixed)
		s.fixed = append(s.fixed, p.Start...)
		width := cmp.Or(p.Columns, len(p.Start))
		for row := 0; row < len(p.Start); row += width {
			var free []coordinate
			for i, x := range p.Start[row : row+width] {
				if !(p.KeepsZeros && x == 0) && !math.IsInf(x, 0) && p.Low < p.High {
					free = append(free, coordinate{p.link(), first + row + i, p.Low, p.High, max(1, math.Abs(x)), p.Open})
				}
			}
			s.add(free, p.Columns > 0)
		}
	}
	return s
}

func (p Param) link() link {
	switch hasLow, hasHigh := !math.IsInf(p.Low, 0), !math.IsInf(p.High, 0); {
	case p.Columns > 0:
		return share
	case hasLow && hasHigh:
		return logistic
	case hasLow:
		return above
	case hasHigh:
		return below
	}
	return linear
}

// add adds coordinates, which may be those of one row. The only entry of a row is 1, and so not free.
func (s *space) add(free []coordinate, isRow bool) {
	if isRow && len(free) < 2 {
		return
	}
	if isRow {
		s.rows = append(s.rows, [2]int{len(s.coordinates), len(s.coordinates) + len(free)})
	}
	s.coordinates = append(s.coordinates, free...)
}

// without returns the space in which some entries stay as they are in x.
func (s *space) without(x []float64, held func(entry int) bool) *space {
	rest := &space{fixed: slices.Clone(x)}
	free := func(from, to int) []coordinate {
		return slices.DeleteFunc(slices.Clone(s.coordinates[from:to]), func(c coordinate) bool { return held(c.entry) })
	}
	next := 0
	for _, row := range s.rows {
		rest.add(free(next, row[0]), false)
		rest.add(free(row[0], row[1]), true)
		next = row[1]
	}
	rest.add(free(next, len(s.coordinates)), false)
	return rest
}

// free counts the numbers that can be chosen.
func (s *space) free() int { return len(s.coordinates) - len(s.rows) }

// farthest keeps a coordinate where its entry is still a float64.
const farthest = 600

// entries writes the entries at z.
func (s *space) entries(z, x []float64) {
	copy(x, s.fixed)
	for i, c := range s.coordinates {
		switch t := max(-farthest, min(z[i], farthest)); c.link {
		case linear:
			x[c.entry] = c.unit * z[i]
		case above:
			x[c.entry] = c.low + math.Exp(t)
		case below:
			x[c.entry] = c.high - math.Exp(-t)
		case logistic:
			x[c.entry] = min(c.low+(c.high-c.low)/(1+math.Exp(-t)), c.high)
		case share:
		}
	}
	for _, row := range s.rows {
		greatest, total, left := slices.Max(z[row[0]:row[1]]), 0.0, 0.0
		for i := row[0]; i < row[1]; i++ {
			entry := s.coordinates[i].entry
			x[entry] = math.Exp(max(z[i]-greatest, -farthest))
			total, left = total+x[entry], left+s.fixed[entry]
		}
		for _, c := range s.coordinates[row[0]:row[1]] {
			x[c.entry] *= left / total
		}
	}
}

// pullBack writes the gradient by the coordinates, given that by the entries at x.
func (s *space) pullBack(x, gradient, byZ []float64) {
	for i, c := range s.coordinates {
		byZ[i] = times(c.slope(x[c.entry]), gradient[c.entry])
	}
	for _, row := range s.rows {
		mean, total := floats.Sum(byZ[row[0]:row[1]]), 0.0
		for _, c := range s.coordinates[row[0]:row[1]] {
			total += x[c.entry]
		}
		for i := row[0]; i < row[1]; i++ {
			byZ[i] -= x[s.coordinates[i].entry] / total * mean
		}
	}
}

// times is a product in which 0·∞ is 0.
func times(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

// slope returns how fast an entry moves with its coordinate.
func (c coordinate) slope(x float64) float64 {
	switch c.link {
	case linear:
		return c.unit
	case logistic:
		return (x - c.low) * (c.high - x) / (c.high - c.low)
	case below:
		return c.high - x
	default:
		return x - c.low
	}
}

// locate returns the coordinates of x. An entry on a bound is moved a little inside.
func (s *space) locate(x []float64) []float64 {
	const inside = 1e-3
	z := make([]float64, len(s.coordinates))
	for i, c := range s.coordinates {
		switch at := x[c.entry]; c.link {
		case linear:
			z[i] = at / c.unit
		case logistic:
			z[i] = math.Log(cmp.Or(at-c.low, inside*(c.high-c.low)) / cmp.Or(c.high-at, inside*(c.high-c.low)))
		case below:
			z[i] = -math.Log(cmp.Or(c.high-at, inside))
		case above, share:
			z[i] = math.Log(cmp.Or(at-c.low, inside))
		}
	}
	return z
}

// starts returns the declared start, and then seeded ones. Each four of those have each coordinate once in each quarter of its spread.
func (s *space) starts(count int, random *rand.Rand) [][]float64 {
	const strata = 4
	starts := [][]float64{s.locate(s.fixed)}
	for len(starts) < count {
		batch := make([][]float64, strata)
		for i, c := range s.coordinates {
			for k, stratum := range random.Perm(strata) {
				batch[k] = append(batch[k], c.spread(starts[0][i], (float64(stratum)+0.1+0.8*random.Float64())/strata))
			}
		}
		starts = append(starts, batch...)
	}
	return starts
}

// spread returns a coordinate at a quantile of where its starts may be, given the declared one.
func (c coordinate) spread(declared, quantile float64) float64 {
	switch c.link {
	case logistic:
		return math.Log(quantile / (1 - quantile))
	case share:
		return math.Log(-math.Log(quantile))
	case linear:
		return declared + 2*mathext.NormalQuantile(quantile)
	default:
		return declared + mathext.NormalQuantile(quantile)
	}
}
