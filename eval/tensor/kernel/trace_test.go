package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small whole numbers make many ties, and rows with no positive product.
func TestTrace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	whole := func(n int) []float64 {
		x := make([]float64, n)
		for i := range x {
			x[i] = float64(random.IntN(12) - 3)
		}
		return x
	}
	for width := 1; width <= 21; width++ {
		rounds, slack := 1+random.IntN(100), 0.25*float64(width%2)
		x, y, offsets := whole(width*width+2), whole(width*rounds), make([]int32, rounds)
		got, want := make([]float64, rounds+1), []float64{float64(width - 1)}
		for i := range offsets {
			offsets[i] = random.Int32N(3)
			products := slices.Clone(x[int(offsets[i])+int(want[i])*width:][:width])
			for k := range products {
				products[k] *= y[i*width+k]
			}
			top := slices.Max(products)
			want = append(want, float64(slices.IndexFunc(products, func(p float64) bool { return top-p <= slack*max(top, -top) })))
		}
		got[0] = want[0]
		(&Trace{&x[0], &y[0], &got[0], &offsets[0], width, width, slack}).Run(rounds)
		if !slices.Equal(got, want) {
			t.Errorf("width %d: got %v, want %v", width, got, want)
		}
	}
}
