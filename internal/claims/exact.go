package claims

// This file confirms in exact arithmetic what was found in floating point.

import (
	"context"
	"math"
	"math/big"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// fractions reads tables as a script that lists their entries would be read, if nothing were rounded.
type fractions struct{ eval.Slots }

// Fractions implements rewrite.Tables.
func (f fractions) Fractions(box *diagram.Box) []*big.Rat {
	data := f.floats(box)
	if data == nil || slices.ContainsFunc(data, func(x float64) bool { return math.IsInf(x, 0) }) {
		return nil
	}
	table := make([]*big.Rat, len(data))
	for i, x := range data {
		table[i] = unparse.Entry(x)
	}
	if !box.IsChannel() {
		return table
	}
	for row := range slices.Chunk(table, int(entries(box.Out, f))) {
		total := new(big.Rat)
		for _, x := range row {
			total.Add(total, x)
		}
		for _, x := range row {
			x.Quo(x, total)
		}
	}
	return table
}

// floats returns the entries of a small table, or nil.
func (f fractions) floats(box *diagram.Box) []float64 {
	count := entries(box.In, f) * entries(box.Out, f)
	switch {
	case count > mostEntriesAboveTwo:
		return nil
	case box.IsPoint():
		data, index := make([]float64, int(count)), 0
		for i, position := range f.Point(box) {
			index = index*f.Size(box.Out[i]) + position
		}
		data[index] = 1
		return data
	}
	if data, exact := f.Table(box).Floats(); exact {
		return data
	}
	return nil
}

// satisfies reports whether a left side less a right side with some sign meets a relation. It treats != as ==.
func satisfies(op ast.Op, sign int) bool {
	switch op {
	case ast.Less:
		return sign < 0
	case ast.LessEqual:
		return sign <= 0
	case ast.Greater:
		return sign > 0
	case ast.GreaterEqual:
		return sign >= 0
	default:
		return sign == 0
	}
}

// holdsExactly reports whether a comparison is known to hold with no tolerance, and the work that it took to tell.
func (c Comparison) holdsExactly(ctx context.Context, slots eval.Slots) (holds bool, work int) {
	differences, ending, work := rewrite.Differences(ctx, c.Left, c.Right, fractions{slots})
	return ending == rewrite.Settled && !slices.ContainsFunc(differences, func(d rewrite.Difference) bool { return !satisfies(c.Op, d.Sign) }), work
}

// exactCost is what a step of exact work counts for.
const exactCost = 8

// isConfirmed reports whether the tables meet each rule exactly, and break the claim exactly as a reading says.
// If the claim is too large for that, the reading stands, unless exactOnly is set.
func (b *setup) isConfirmed(ctx context.Context, r reading) bool {
	for _, rule := range b.assumed {
		holds, work := rule.holdsExactly(ctx, b)
		if b.spent += exactCost * float64(work); !holds {
			return false
		}
	}
	if r.points[0] != nil || b.tooLarge {
		return !b.exactOnly
	}
	differences, ending, work := rewrite.Differences(ctx, b.claim.Left, b.claim.Right, fractions{b})
	if b.spent += exactCost * float64(work); ending != rewrite.Settled {
		b.tooLarge = ending == rewrite.TooLarge
		return b.tooLarge && !b.exactOnly
	}
	exact, rounded := differences[r.worst], r.tables[0].At(r.worst).Sub(r.tables[1].At(r.worst)).Abs()
	return !satisfies(b.claim.Op, exact.Sign) && (rounded.IsNaN() || exact.Size.Mul(tensor.NumberOf(2)).Cmp(rounded) >= 0)
}
