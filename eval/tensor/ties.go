package tensor

// This file finds the greatest entry of a row where rounding may have split a tie.

import "math"

// TieSlack is how far below the greatest entry a computed one may be, in proportion, and still tie with it.
// Equal products differ by this much if they are multiplied in different orders.
const TieSlack = 0x1p-45

// FirstNearMax returns the first position in a row whose entry is below the greatest by at most slack, in proportion.
func (t *Table) FirstNearMax(row, columns int, slack float64) int {
	if t.exps == nil && !t.infinite {
		if first := firstNearPositiveMax(t.data[row*columns:][:columns], slack); first >= 0 {
			return first
		}
	}
	start, best := row*columns, t.ArgMax(row, columns)
	if t.exps == nil {
		greatest := t.data[start+best]
		least := greatest - slack*math.Abs(greatest)
		for i, x := range t.data[start : start+best] {
			if x >= least && finite(greatest) {
				return i
			}
		}
		return best
	}
	greatest := t.At(start + best)
	if greatest.IsFaint() || !finite(greatest.Frac) {
		return best
	}
	least := greatest.Sub(greatest.Abs().Mul(NumberOf(slack)))
	for i := range best {
		if t.At(start+i).Cmp(least) >= 0 {
			return i
		}
	}
	return best
}

// firstNearPositiveMax is FirstNearMax for finite entries, or -1 if none is positive. It compares their bits as
// integers, which takes no branch: where the greatest is cannot be foreseen.
func firstNearPositiveMax(row []float64, slack float64) int {
	var top int64
	for _, x := range row {
		top = max(top, int64(math.Float64bits(x)))
	}
	if top == 0 {
		return -1
	}
	greatest := math.Float64frombits(uint64(top))
	least, first := int64(math.Float64bits(greatest-slack*greatest)), len(row)
	for i, x := range row {
		below := int((int64(math.Float64bits(x)) - least) >> 63) // all ones, or 0
		below |= int(int64(math.Float64bits(x)) >> 63)
		first = min(first, i|below&math.MaxInt)
	}
	return first
}
