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

// A ShortChain multiplies a row of n entries by the n by n matrix at each offset in turn, and writes each product as the
// next row. It stops after one with an entry that is neither 0 nor between 2^-240 and 2^240 in magnitude. It may write
// up to four entries from the start of a row, and checks no bounds.
type ShortChain func(rows *float64, n int, matrices *float64, offsets []int32) (done int)

// ShortChainFor returns the routine for a vector of n entries, or nil if this processor has none that suits.
func ShortChainFor(n int, reduce Reduce) ShortChain {
	if n < 2 || n > 4 {
		return nil
	}
	return routines().shortChain[reduce]
}
