package claims

// This file makes a counterexample small: first its wires, then its entries.

import (
	"context"
	"math"
	"slices"

	"sdc/diagram"
)

// shrink returns a setup with the smallest counterexample that it finds from the one on b.
func (b *setup) shrink(ctx context.Context) *setup {
	b.spent = 0
	for shrunk := true; shrunk; {
		shrunk = false
		for i := range b.wires {
			if smaller := b.shrinkWire(ctx, i); smaller != nil {
				b, shrunk = smaller, true
			}
		}
	}
	b.spent = 0
	for range 2 { // one tidy entry often lets an earlier one be tidier
		settled := map[*diagram.Box][]bool{}
		for _, grade := range grades {
			for _, box := range b.boxes {
				b.tidy(ctx, box, grade, settled)
			}
		}
	}
	return b
}

// shrinkWire looks for a counterexample in which one wire is smaller. It returns nil if it finds none.
func (b *setup) shrinkWire(ctx context.Context, wire int) *setup {
	const draws = 60
	sizes := slices.Clone(b.sizes)
	for sizes[wire] = 1; sizes[wire] < b.sizes[wire] && b.spent < searchBudget; sizes[wire]++ {
		if smaller, err := b.setup(ctx, sizes); err == nil && smaller.search(ctx, draws) {
			return smaller
		}
	}
	return nil
}

// A grade is a set of tidy values. Those above 0 are the multiples of 1/grade.
type grade int

const (
	zero grade = -2 // 0; in a channel, all weight on the first value
	one  grade = -1 // 1; in a channel, all weight on the likeliest value
	even grade = 0  // 1; in a channel, the uniform distribution
)

// grades has the tidiest first.
var grades = [...]grade{zero, one, even, 1, 2, 4, 10, 100, 1000, 1e6}

// tidy moves as much of a box's table to a grade as leaves it a counterexample. It moves whole rows of a
// channel, and single entries of any other box. Those that are settled at an earlier grade stay.
func (b *setup) tidy(ctx context.Context, box *diagram.Box, to grade, settled map[*diagram.Box][]bool) {
	if box.IsPoint() {
		if before := b.fillings[box]; to == zero && b.spent < searchBudget {
			b.fillings[box] = filling{point: make([]int, len(box.Out))}
			b.keepIfCounterexample(ctx, box, before)
		}
		return
	}
	if box.Positive && (to == zero || to == one && box.IsChannel()) || box.Kind == diagram.Function && to != zero {
		return
	}
	length := 1
	if box.IsChannel() {
		length = b.rowLength(box)
	}
	if settled[box] == nil {
		settled[box] = make([]bool, len(b.fillings[box].entries)/length)
	}
	done := settled[box]
	// Try many pieces at once, and halves of them if that fails.
	var move func(from, end int)
	move = func(from, end int) {
		if b.spent > searchBudget || !slices.Contains(done[from:end], false) {
			return
		}
		before := b.fillings[box]
		data := slices.Clone(before.entries)
		b.spent += float64(len(data))
		for i := from; i < end; i++ {
			if !done[i] {
				round(box, data[i*length:][:length], to)
			}
		}
		kept := slices.Equal(data, before.entries)
		if !kept && b.fits(box, data) {
			b.fill(box, data)
			kept = b.keepIfCounterexample(ctx, box, before)
		}
		switch middle := (from + end) / 2; {
		case kept:
			for i := from; i < end; i++ {
				done[i] = true
			}
		case middle > from:
			move(from, middle)
			move(middle, end)
		}
	}
	move(0, len(done))
}

func (b *setup) keepIfCounterexample(ctx context.Context, box *diagram.Box, before filling) bool {
	kept := b.isCounterexample(ctx)
	if !kept {
		b.fillings[box] = before
	}
	return kept
}

// round moves one entry, or one row of a channel, to a grade.
func round(box *diagram.Box, piece []float64, to grade) {
	greatest := slices.Index(piece, slices.Max(piece))
	switch to {
	case zero:
		clear(piece)
		if box.IsChannel() {
			piece[0] = 1
		}
	case one:
		clear(piece)
		piece[greatest] = 1
	case even:
		for i := range piece {
			piece[i] = 1 / float64(len(piece))
		}
	default:
		steps, total := float64(to), 0.0
		for i, x := range piece {
			if piece[i] = math.Round(x * steps); piece[i] == 0 && box.Positive {
				piece[i] = 1
			}
			total += piece[i]
		}
		if box.IsChannel() {
			piece[greatest] += steps - total
		}
		for i := range piece {
			piece[i] /= steps
		}
	}
}
