package tensor

// This file finds the greatest entry of a row where rounding may have split a tie.

import "math"

// FirstNearMax returns the first position in a row whose entry is below the greatest by at most slack, in proportion.
func (t *Table) FirstNearMax(row, columns int, slack float64) int {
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
