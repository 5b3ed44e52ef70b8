package readback

// Joining layers in sequence, with repeat for those that come again and again.

import (
	"math"
	"slices"

	"sdc/diagram"
)

const (
	// leastRun is the fewest times in a row that are written with repeat.
	leastRun = 4
	// longestPeriod is the most layers inside one repeat.
	longestPeriod = 8
)

// A run is a diagram some times in sequence.
type run struct {
	of    *diagram.Diagram
	count int
}

func (same Same) sequence(layers []*diagram.Diagram) *diagram.Diagram {
	layers = same.joinRuns(layers)
	var parts []*diagram.Diagram
	for len(layers) > 0 {
		period, count := same.leadingPeriod(layers)
		parts, layers = append(parts, diagram.Repeat(count, diagram.Seq(layers[:period:period]...))), layers[period*count:]
	}
	return diagram.Seq(parts...)
}

// joinRuns counts equal layers in a row, and lets a repeat take in more of the same that follow it.
func (same Same) joinRuns(layers []*diagram.Diagram) (joined []*diagram.Diagram) {
	asRun := func(d *diagram.Diagram) run {
		if d.Op == diagram.OpRepeat {
			return run{d.Parts[0], d.Count}
		}
		return run{d, 1}
	}
	for len(layers) > 0 {
		r := asRun(layers[0])
		for layers = layers[1:]; len(layers) > 0; {
			next, length := asRun(layers[0]), 1
			if parts := r.of.Parts; r.of.Op == diagram.OpSeq &&
				slices.EqualFunc(parts, layers[:min(len(parts), len(layers))], same) {
				next, length = run{r.of, 1}, len(parts)
			}
			if r.count > math.MaxInt-next.count || !same(r.of, next.of) {
				break
			}
			r.count, layers = r.count+next.count, layers[length:]
		}
		if r.count < leastRun {
			joined = append(joined, slices.Repeat([]*diagram.Diagram{r.of}, r.count)...)
		} else {
			joined = append(joined, diagram.Repeat(r.count, r.of))
		}
	}
	return joined
}

// leadingPeriod returns how many of the first layers come again and again, and how often. If none do, both are 1.
func (same Same) leadingPeriod(layers []*diagram.Diagram) (period, count int) {
	for period := 2; period <= longestPeriod; period++ {
		end := period
		for end < len(layers) && same(layers[end], layers[end-period]) {
			end++
		}
		if end/period >= leastRun {
			return period, end / period
		}
	}
	return 1, 1
}
