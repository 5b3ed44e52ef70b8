package claims

// This file looks for tables that satisfy the rules and break the claim.

import (
	"context"
	"maps"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/internal/unparse"
)

const (
	// searchBudget bounds the work of looking for a counterexample, and again that of shrinking it.
	searchBudget = 3e7
	searchRounds = 40
	// longestWalk is how many changes are made to one draw of the tables, on the way to satisfying the rules.
	longestWalk = 200
)

// search returns a setup whose tables are a counterexample, or nil.
func (x *experiment) search(ctx context.Context) *setup {
	for round := 0; round < searchRounds && x.spent < searchBudget; round++ {
		b, err := x.setup(ctx, x.sizesOfRound(round))
		if err != nil {
			break // even the smallest sizes are past a limit
		}
		if b.search(ctx, 2*trialsPerSetup) {
			return b
		}
	}
	return x.stress(ctx, proveStress)
}

// search draws tables until they are a counterexample: so many times at most, and within a share of the budget.
func (b *setup) search(ctx context.Context, draws int) bool {
	if len(b.boxes) == 0 {
		return b.isCounterexample(ctx)
	}
	for end := b.spent + searchBudget/8; draws > 0 && b.spent < end; draws-- {
		if b.drawAll(); b.walk(ctx, end) {
			return true
		}
	}
	return false
}

// walk changes the tables a little at a time, never breaking the rules in more entries than before,
// and tries the claim wherever they hold.
func (b *setup) walk(ctx context.Context, end float64) bool {
	violations := b.violations(ctx)
	for step, moved := 0, true; ; step++ {
		if violations == 0 && moved && b.breaksClaim(ctx) {
			return true
		}
		if len(b.rules) == 0 || step == longestWalk || b.spent > end {
			return false
		}
		box := b.boxes[b.random.IntN(len(b.boxes))]
		before := b.fillings[box]
		b.change(ctx, box)
		now := b.violations(ctx)
		if moved = now <= violations; moved {
			violations = now
		} else {
			b.fillings[box] = before
		}
	}
}

// change gives a box a new row, a new table, or the table that a rule defines it to have.
func (b *setup) change(ctx context.Context, box *diagram.Box) {
	choice := b.random.IntN(8)
	if box.IsPoint() || choice == 0 {
		b.draw(box, b.anyStyle())
		return
	}
	if choice < 4 && b.define(ctx, box) {
		return
	}
	data, length := slices.Clone(b.fillings[box].entries), b.rowLength(box)
	index, s := b.random.IntN(len(data)/length), function
	if choice == 7 {
		s = b.anyStyle()
	}
	row := data[index*length:][:length]
	clear(row)
	b.drawRow(box, s, row, index)
	b.fill(box, data)
}

// define fills a box that is one whole side of a rule with the value of the other side, if that is of its kind.
func (b *setup) define(ctx context.Context, box *diagram.Box) bool {
	for _, rule := range b.assumed {
		for i, side := range []*diagram.Diagram{rule.Left, rule.Right} {
			if side.Unnamed().Box != box {
				continue
			}
			r, err := b.read(ctx, rule)
			if err != nil || r.violations == 0 {
				continue
			}
			if data, exact := r.tables[1-i].Floats(); exact && b.fits(box, data) {
				b.fill(box, data)
				return true
			}
		}
	}
	return false
}

// violations counts the entries in which the tables break the rules. A rule without a value is broken badly.
func (b *setup) violations(ctx context.Context) int {
	total := 0
	for _, rule := range b.assumed {
		r, err := b.read(ctx, rule)
		if err != nil {
			return math.MaxInt
		}
		total += r.violations
	}
	return total
}

// isCounterexample reports whether the tables satisfy the rules and break the claim.
func (b *setup) isCounterexample(ctx context.Context) bool {
	return b.violations(ctx) == 0 && b.breaksClaim(ctx)
}

// breaksClaim reports whether the claim fails, and not through rounding.
func (b *setup) breaksClaim(ctx context.Context) bool {
	r, err := b.read(ctx, b.claim)
	return err == nil && r.violations > 0 && b.isSteady(ctx, r) && (!b.redrawsConcrete && !b.exactOnly || b.isConfirmed(ctx, r))
}

// isSteady reports whether a failure stays when the tables are shaken in their last digits.
// One that rounding made does not: ties go another way, and what was left of a cancellation changes.
func (b *setup) isSteady(ctx context.Context, r reading) bool {
	const shakes = 8
	still := b.fillings
	defer func() { b.fillings = still }()
	b.fillings = maps.Clone(still)
	g, left, right := b.claim.gauge(), r.tables[0].At(r.worst), r.tables[1].At(r.worst)
	leeway := max(min(math.Abs(g.gap(left, right)), 1)/4, usualTolerance/10)
	for range shakes {
		for _, box := range b.boxes {
			if box.Kind != diagram.Function && box.Range == nil { // a param may sit at an end of its range
				b.fill(box, b.shaken(still[box].entries))
			}
		}
		shaken, err := b.read(ctx, b.claim)
		if err != nil || shaken.violations == 0 {
			return false
		}
		if math.Abs(g.gap(shaken.tables[0].At(r.worst), left))+math.Abs(g.gap(shaken.tables[1].At(r.worst), right)) > leeway {
			return false
		}
	}
	return true
}

func (b *setup) shaken(data []float64) []float64 {
	shaken := make([]float64, len(data))
	for i, x := range data {
		shaken[i] = x * (1 + 1e-13*(b.random.Float64()-0.5))
	}
	return shaken
}

// report shrinks the counterexample on the setup, and writes it out.
func (b *setup) report(ctx context.Context, verdict Verdict) (Outcome, error) {
	b = b.shrink(ctx)
	r, err := b.read(ctx, b.claim)
	if err != nil {
		return Outcome{}, err
	}
	claim := unparse.Claim{Left: b.claim.Left, Right: b.claim.Right, Op: b.claim.Op, Within: b.claim.Within}
	for _, rule := range b.rules {
		claim.Rules = append(claim.Rules, unparse.Rule{Name: rule.name, Left: rule.first, Op: rule.Op(), Right: rule.last()})
	}
	reason := b.claim.describe(r, b)
	if replaced := slices.IndexFunc(b.boxes, func(box *diagram.Box) bool { return !box.Abstract && !box.Param }); replaced >= 0 {
		reason += "; prove reads no table, so this gives " + b.boxes[replaced].Name + " a new one: to use its own, write check"
	}
	return Outcome{Verdict: verdict, Reason: reason, Counterexample: unparse.Script(claim, b)}, nil
}
