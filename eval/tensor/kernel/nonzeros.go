// This file finds the entries of a table that are not 0.

package kernel

import (
	"slices"

	"sdc/internal/grow"
)

// NonZeros is the entries of a table that is mostly zeros, without
// those. It serves every contraction of that table.
type NonZeros struct {
	places []int
	values []float64
}

// FindNonZeros searches a. It returns nil if more than a
// fifth of the entries are not 0; usually a sample tells that at once.
func FindNonZeros(a []float64) *NonZeros { return findNonZeros(a, len(a)) }

// findNonZeros also gives up past a limit.
func findNonZeros(a []float64, limit int) *NonZeros {
	const samples, shortest = 64, 256
	if limit = min(limit, len(a)/5); len(a) < shortest || limit <= 0 {
		return nil
	}
	found := 0
	for i := range uint64(samples) {
		// Multiples of the golden ratio miss no pattern.
		if a[(i*0x9e3779b97f4a7c15>>40)*uint64(len(a))>>24] != 0 {
			found++
		}
	}
	if (found-2)*(len(a)/samples) > limit+limit/2 {
		return nil
	}

	var places []int
	var values []float64
	for i := 0; i < len(a) && len(places) <= limit; i += 8 {
		x := a[i:min(i+8, len(a))]
		if len(x) == 8 && rank(x[0])|rank(x[1])|rank(x[2])|rank(x[3])|rank(x[4])|rank(x[5])|rank(x[6])|rank(x[7]) == 0 {
			continue
		}
		for j, v := range x {
			if v != 0 {
				places, values = grow.Append(places, i+j), grow.Append(values, v)
			}
		}
	}
	if len(places) > limit {
		return nil
	}
	return &NonZeros{places, values}
}

// along returns the offsets of the entries that the nested axes reach, each with its number among values for a.
func (z *NonZeros) along(axes []Axis) []offset {
	entries := grow.Make[offset](len(z.places))[:0]
	for number, i := range z.places {
		var place offset
		for _, x := range slices.Backward(axes) {
			place = place.plus(x, min((i-place.a)/x.A, x.Size-1))
		}
		if place.a == i {
			entries = append(entries, offset{number, place.b, place.c})
		}
	}
	return entries
}
