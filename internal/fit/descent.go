package fit

// This file goes downhill from one start, by gonum's quasi-Newton directions and a line search that turns back where
// there is no value.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
)

// A descent is where one search ended.
type descent struct {
	x []float64
	// value is the least that was found, and drop how far that is below the start's.
	value, drop float64
	converged   bool
	// noValue says why the start had no value, if it had none.
	noValue error
	*course
}

// A course is what a descent has learnt of the way, so that it can go on.
type course struct {
	method     optimize.NextDirectioner
	here, next *trial
	direction  []float64
	length     float64
	// fresh is set while the direction is only the steepest.
	fresh bool
}

func (c *course) turn(fresh bool) {
	if c.fresh = fresh; fresh {
		c.length = c.method.InitDirection(&c.here.Location, c.direction)
	} else {
		c.length = c.method.NextDirection(&c.here.Location, c.direction)
	}
}

// scale is the size against which a change of the value is small or not. A least value of 0 gives none by itself.
func (d descent) scale() float64 { return max(math.Abs(d.value), min(1e-3*d.drop, 1)) }

// A descent ends once the next step promises less than one of these shares of the value's scale.
const (
	roughly = 1e-9
	closely = 1e-19
	// negligible is a change that rounding could have made.
	negligible = 1e-13
	// noise is what rounding can make of a sum of millions of terms.
	noise = 1e-10
)

// remembered is how many steps a large search takes its curvature from.
const remembered = 20

// A trial is a place, with the value and the gradient there.
type trial struct {
	optimize.Location
	x, byEntry []float64
}

func (s *search) newTrial() *trial {
	n, entries := len(s.space.coordinates), len(s.space.fixed)
	return &trial{optimize.Location{X: make([]float64, n), Gradient: make([]float64, n)}, make([]float64, entries), make([]float64, entries)}
}

func (s *search) evaluate(t *trial) {
	s.space.entries(t.X, t.x)
	if t.F = s.at(t.x, t.byEntry); math.IsInf(t.F, 1) {
		return
	}
	s.space.pullBack(t.x, t.byEntry, t.Gradient)
	if total := floats.Norm(t.Gradient, 1); math.IsNaN(total) || math.IsInf(total, 0) {
		t.F = math.Inf(1)
	}
}

func (s *search) descend(start []float64, precision float64) (descent, error) {
	const mostDense = 300
	c := &course{method: &optimize.BFGS{}, here: s.newTrial(), next: s.newTrial(), direction: make([]float64, len(start))}
	copy(c.here.X, start)
	if s.evaluate(c.here); math.IsInf(c.here.F, 1) || len(start) == 0 {
		return descent{x: c.here.x, value: c.here.F, converged: true, noValue: s.noValue}, s.err
	}
	if len(start) > mostDense {
		c.method = &optimize.LBFGS{Store: remembered}
	}
	c.turn(true)
	return s.goOn(descent{value: c.here.F, course: c}, precision), s.err
}

// goOn takes a descent further.
func (s *search) goOn(d descent, precision float64) descent {
	const mostSteps = 3000
	first, stalls := d.value+d.drop, 0
	for step := 0; step < mostSteps && s.err == nil; step++ {
		promise := -floats.Dot(d.here.Gradient, d.direction)
		steep := floats.Norm(d.here.Gradient, math.Inf(1))
		if d.converged = steep == 0 || !d.fresh && promise >= 0 && promise <= precision*d.scale() && steep <= math.Sqrt(precision)*d.scale(); d.converged {
			break
		}
		moved := promise > 0 && s.along(d.here, d.next, d.direction, d.length, d.scale())
		if moved {
			d.here, d.next = d.next, d.here
		}
		if stalls++; d.value-d.here.F > negligible*d.scale() {
			stalls = 0
		}
		// With no way down that rounding leaves visible, this is a least value, though perhaps at a kink or an edge.
		d.value, d.drop = d.here.F, first-d.here.F
		d.converged = !moved && d.fresh || stalls > 5
		if d.turn(!moved || d.converged); d.converged {
			break
		}
		if s.tick != nil {
			s.tick(1 - 1/(1+float64(step)/100))
		}
	}
	d.x = slices.Clone(d.here.x)
	return d
}

// along finds a step that meets Wolfe's conditions, or else is the longest that goes down, and reports whether there is one.
func (s *search) along(from, to *trial, direction []float64, length, scale float64) bool {
	const enoughDescent, enoughCurvature, mostTrials = 1e-4, 0.9, 50
	slope, longest := floats.Dot(from.Gradient, direction), s.longestStep(from.X, direction)
	try := func(length float64) {
		floats.AddScaledTo(to.X, from.X, length, direction)
		s.evaluate(to)
	}
	short, long := 0.0, math.Inf(1)
	length = min(length, longest)
	for trials := 0; trials < mostTrials && s.err == nil; trials++ {
		try(length)
		now := floats.Dot(to.Gradient, direction)
		// Close to the least value, only the slope still tells a step down from a step up.
		down := to.F <= from.F+enoughDescent*length*slope || to.F <= from.F+negligible*scale && now <= -enoughCurvature*slope ||
			to.F <= from.F+noise*scale && -length*slope <= noise*scale && math.Abs(now) <= -slope/2
		switch {
		case slices.Equal(to.X, from.X):
			return false
		case !down:
			long = length
		case now >= enoughCurvature*slope || length == longest:
			return true
		default:
			short = length
		}
		switch {
		case math.IsInf(long, 1):
			length = min(4*length, longest)
		case short == 0 && !math.IsInf(to.F, 1): // the least point of the parabola through what is known
			length *= max(0.1, min(-slope*length/(2*(to.F-from.F-slope*length)), 0.5))
		default:
			length = (short + long) / 2
		}
	}
	if short > 0 {
		try(short)
	}
	return short > 0
}

// longestStep keeps a step from leaping to where an entry is so near its bound that the way back is flat.
func (s *search) longestStep(z, direction []float64) float64 {
	longest := math.Inf(1)
	for i, c := range s.space.coordinates {
		reach := 3.0
		if c.link == linear {
			reach = 10 * (1 + math.Abs(z[i]))
		}
		longest = min(longest, reach/math.Abs(direction[i]))
	}
	return longest
}
