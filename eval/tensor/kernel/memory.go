// This file allocates tables.

package kernel

import "unsafe"

// Make is make([]float64, n), but for a large n asks the system for huge pages.
// The first touch of ordinary pages costs ten times a kernel's pass over them.
func Make(n int) []float64 {
	x := make([]float64, n)
	if n >= 256<<10 {
		adviseHugePages(x)
	}
	return x
}

// MakeExps is Make for exponents.
func MakeExps(n int) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(Make(n)))), n)
}
