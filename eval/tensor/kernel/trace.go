// This file follows a most likely path back.

package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// A Trace has what each round of the way back needs. Round i multiplies row i of Y, entry by entry, by the run of X
// from Offsets[i] + Positions[i]·Stride. Positions[i+1] is then the first product that is below the greatest by at most
// the share Slack. No bounds are checked.
type Trace struct {
	X, Y, Positions *float64
	Offsets         *int32
	Width, Stride   int
	Slack           float64
}

// Run does so many rounds.
//
// A round must wait for the one before, which leaves the processor idle. But paths from different positions soon meet.
// So several stretches go side by side, each from a guess, and only their starts are done again.
func (t *Trace) Run(rounds int) {
	const stretches, guess = 6, 0
	trace, positions, length := routines().trace, unsafe.Slice(t.Positions, rounds+1), rounds/stretches
	for k := 1; k < stretches && length > 0; k++ {
		positions[k*length] = guess
	}
	trace(t, 0, length, stretches)
	for k := 1; k < stretches; k++ {
		for i, was := k*length, float64(guess); i < (k+1)*length && positions[i] != was; i++ {
			was = positions[i+1]
			trace(t, i, 1, 1)
		}
	}
	trace(t, stretches*length, rounds-stretches*length, 1)
}

// trace does some stretches of one length, which follow one another from a round on: first the first round of each.
func trace(t *Trace, from, length, stretches int) {
	end := from + length*stretches
	positions, offsets, rows := unsafe.Slice(t.Positions, end+1), unsafe.Slice(t.Offsets, end), unsafe.Slice(t.Y, end*t.Width)
	var few [64]float64
	products := slices.Grow(few[:0], t.Width)[:t.Width]
	for first := from; first < from+length; first++ {
		for i := first; i < end; i += length {
			start := int(offsets[i]) + int(positions[i])*t.Stride
			for k, x := range unsafe.Slice(t.X, start+t.Width)[start:] {
				products[k] = x * rows[i*t.Width+k]
			}
			greatest := slices.Max(products)
			least := greatest - float64(t.Slack*math.Abs(greatest))
			positions[i+1] = float64(slices.IndexFunc(products, func(x float64) bool { return x >= least }))
		}
	}
}
