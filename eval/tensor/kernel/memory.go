// This file allocates tables.

package kernel

import (
	"sync"
	"sync/atomic"

	"sdc/internal/grow"
)

// Make returns n zeros, on huge pages if they are many.
func Make(n int) []float64 {
	const leastFromStock, line = 2 << 10, 8
	if n >= leastFromStock {
		taken := int64(n+line-1) / line * line
		if end := stockUsed.Load() + taken; end <= int64(len(stock())) && stockUsed.CompareAndSwap(end-taken, end) {
			return stock()[end-taken:][:n:n]
		}
	}
	return grow.Make[float64](n)
}

// The first tables of a process share a few huge pages, or a short run would mostly wait for fresh memory.
var (
	stock     = sync.OnceValue(func() []float64 { return grow.Lasting(1 << 20) })
	stockUsed atomic.Int64
)

// MakeExps is Make for exponents.
func MakeExps(n int) []int64 { return grow.Make[int64](n) }
