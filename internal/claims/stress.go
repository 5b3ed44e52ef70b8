package claims

// This file tries harder to break a claim that the usual trials did not: on larger wires, on entries of
// very different sizes, and for an inequality by climbing towards a violation.

import (
	"bytes"
	"context"
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
)

const (
	// The work that stress may spend on a check, and on a claim that was not proved.
	checkStress, proveStress = 4e6, 2e7
	// A round draws tables so many times. For an inequality it then climbs so many steps.
	drawsPerRound, stepsPerClimb = 40, 100
	// An equation gets fewer rounds, since nearly any tables break a false one.
	equationRounds, inequalityRounds = 3, 400
)

// stress returns a setup whose tables are a counterexample, or nil.
func (x *experiment) stress(ctx context.Context, budget float64) *setup {
	x.spent = 0
	if b := x.onLargerWires(ctx, budget/2); b != nil || len(x.boxes) == 0 {
		return b
	}
	// Such entries magnify rounding, so only what is confirmed exactly counts.
	x.exactOnly = true
	rounds := inequalityRounds
	if x.claim.Op == ast.Equal {
		rounds = equationRounds
	}
	for round := 0; round < rounds && x.spent < budget; round++ {
		b, err := x.alike(ctx, [...]byte{2, 3, 2, 2, 4, 2, 2, 2}[round%8])
		if err != nil {
			break
		}
		for draw := 0; draw < drawsPerRound && x.spent < budget; draw++ {
			b.drawEach(func() style { return [...]style{extreme, atoms, atoms, b.anyStyle()}[(draw+b.random.IntN(2))%4] })
			if b.isCounterexample(ctx) {
				return b
			}
		}
		if x.claim.Op != ast.Equal && round%2 == round/8%2 && b.climb(ctx, budget) {
			return b
		}
	}
	return nil
}

func (x *experiment) onLargerWires(ctx context.Context, budget float64) *setup {
	for _, size := range []byte{5, 6, 7, 8, 16, 64} {
		if len(x.wires) == 0 || x.spent > budget {
			break
		}
		b, err := x.alike(ctx, size)
		if err != nil || b.largest() < int(size) {
			break
		}
		for draw := 0; draw < trialsPerSetup && x.spent < budget; draw++ {
			if styles := []style{dense, cycle, uniform, function}; draw < len(styles) {
				b.drawEach(func() style { return styles[draw] })
			} else {
				b.drawEach(func() style { return style(b.random.IntN(int(extreme))) })
			}
			if b.isCounterexample(ctx) {
				return b
			}
		}
	}
	return nil
}

// alike returns the setup in which all abstract wires have one size, as far as that fits.
func (x *experiment) alike(ctx context.Context, size byte) (*setup, error) {
	return x.setup(ctx, bytes.Repeat([]byte{size}, len(x.wires)))
}

func (b *setup) drawEach(next func() style) {
	for _, box := range b.boxes {
		b.draw(box, next())
	}
}

// climb changes one entry at a time, and keeps each change that brings the claim no further from failing.
func (b *setup) climb(ctx context.Context, budget float64) bool {
	b.drawEach(func() style { return style(b.random.IntN(int(function))) })
	best := math.Inf(-1)
	for step := 0; step < stepsPerClimb && b.spent < budget; step++ {
		box := b.boxes[b.random.IntN(len(b.boxes))]
		before := b.fillings[box]
		b.nudge(box)
		r, err := b.read(ctx, b.claim)
		switch {
		case err != nil || r.excess < best || b.violations(ctx) > 0:
			b.fillings[box] = before
		case r.violations > 0 && b.breaksClaim(ctx):
			return true
		default:
			best = r.excess
		}
	}
	return false
}

// nudge scales one entry of a table by a small or a large factor, or draws a function anew.
func (b *setup) nudge(box *diagram.Box) {
	if box.Kind == diagram.Function {
		b.draw(box, function)
		return
	}
	data, length := slices.Clone(b.fillings[box].entries), b.rowLength(box)
	at := b.random.IntN(len(data))
	switch spread := [...]float64{0.1, 0.5, 1, 4}[b.random.IntN(4)]; {
	case data[at] == 0 || b.random.IntN(16) == 0:
		data[at] = b.entry(box, sparse)
	default:
		data[at] *= math.Exp(spread * b.random.NormFloat64())
	}
	b.fitRow(box, data[at-at%length:][:length])
	b.fill(box, data)
}

// The last guard of a proof takes claims of so many nodes at most, draws so many times, and may spend so much work.
const (
	guardNodes, guardDraws = 300, 4
	guardBudget            = 3e4
)

// guard tries a small claim that was proved on a few tables. It returns a setup that refutes it, or nil.
func (x *experiment) guard(ctx context.Context) *setup {
	isLarge := func(t diagram.Type) bool { return concreteEntries(t) > guardNodes || len(t) > widestSide/2 }
	if x.nodes > guardNodes || x.claim.Left.Weight+x.claim.Right.Weight > guardNodes || slices.ContainsFunc(x.shapes, isLarge) {
		return nil
	}
	x.exactOnly = true
	b, err := x.alike(ctx, 2)
	if err != nil {
		return nil
	}
	b.spent = 0
	for draw := 0; draw < guardDraws && b.spent < guardBudget; draw++ {
		b.drawEach(func() style { return [guardDraws]style{dense, sparse, zeroRows, function}[draw] })
		if len(b.boxes) == 0 && b.isCounterexample(ctx) || len(b.boxes) > 0 && b.walk(ctx, guardBudget*float64(draw+1)/guardDraws) {
			return b
		}
	}
	return nil
}
