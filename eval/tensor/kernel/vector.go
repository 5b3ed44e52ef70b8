// This file holds the operations on whole vectors. They run on one thread.
// dst may be the same slice as an operand, and is as long as it.

package kernel

// Log sets dst to the natural logarithm of x: -Inf for 0, and right on
// subnormals and +Inf.
func Log(dst, x []float64) { routines().log(dst[:len(x)], x) }

// Exp sets dst to e^x: 0 for -Inf, and +Inf on overflow.
func Exp(dst, x []float64) { routines().exp(dst[:len(x)], x) }

// Total returns the sum of x.
func Total(x []float64) float64 {
	// Halving keeps the rounding error of a long sum small.
	if half := len(x) / 2; half > nearEntries {
		return Total(x[:half]) + Total(x[half:])
	}
	return routines().total(x)
}

// Scale sets dst to factor·x.
func Scale(dst, x []float64, factor float64) { routines().scale(dst[:len(x)], x, factor) }

// AddScaled adds factor·x to dst.
func AddScaled(dst, x []float64, factor float64) { routines().addScaled(dst[:len(x)], x, factor) }

// Range returns the least magnitude in x that is not 0 (+Inf if there is none)
// and the greatest (0 if there is none). x holds no NaN.
func Range(x []float64) (least, greatest float64) {
	if len(x) < 8 {
		return bounds(x)
	}
	return routines().bounds(x)
}

// CountNonZero returns how many entries of x are not 0.
func CountNonZero(x []float64) int {
	n := 0
	for _, v := range x {
		if rank(v)<<1 != 0 {
			n++
		}
	}
	return n
}

// RowsXLogY cuts x and y into len(dst) equal rows, and sets dst to each row's
// sum of x·(log y + shift). A term is 0 where x is 0, whatever y is. Pass the
// same slice twice for x·log x.
func RowsXLogY(dst, x, y []float64, shift float64) {
	routines().rowsXLogY(dst, x, y[:len(x)], len(x)/len(dst), shift)
}
