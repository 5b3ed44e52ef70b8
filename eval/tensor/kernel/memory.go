// This file allocates tables.

package kernel

import "sdc/internal/grow"

// Make returns n zeros, on huge pages if they are many.
func Make(n int) []float64 { return grow.Make[float64](n) }

// MakeExps is Make for exponents.
func MakeExps(n int) []int64 { return grow.Make[int64](n) }
