// This file holds the products that are too small to pay for a plan.

package kernel

// A ShortLine sets c[i] to the sum or maximum over the terms t of matrix[t[0]+i]·vector[t[1]], and returns Range(c).
// It checks no bounds.
type ShortLine func(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)

// ShortLineFor returns the routine for so many columns, or nil if this processor has none that suits.
func ShortLineFor(columns int, reduce Reduce) ShortLine {
	if columns < 4 || columns > 64 {
		return nil
	}
	return routines().shortLine[reduce]
}

// A ShortZip sets c[i] to a[i]·b[i], and returns Range(c). It checks no bounds.
type ShortZip func(c []float64, a, b *float64) (least, greatest float64)

// ShortZipFor returns the routine for so many entries, or nil if this processor has none that suits.
func ShortZipFor(entries int) ShortZip {
	if entries < 8 {
		return nil
	}
	return routines().shortZip
}

// A ShortChain multiplies x, whose entries after the first n are 0, by the n by n matrix at each offset in turn. It stops
// after a product with an entry that is neither 0 nor between 2^-480 and 2^479 in magnitude. Before each product it
// writes all of x to the tape, and moves that on by the stride. It checks no bounds.
type ShortChain func(x *[4]float64, n int, matrices *float64, offsets []int32, tape *float64, stride int) (done int)

// ShortChainFor returns the routine for a vector of n entries, or nil if this processor has none that suits.
func ShortChainFor(n int, reduce Reduce) ShortChain {
	if n < 2 || n > 4 {
		return nil
	}
	return routines().shortChain[reduce]
}
