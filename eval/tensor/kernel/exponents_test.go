package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorsWithExponents(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(8, 8))
		for n := range 200 {
			choices := []float64{0, math.Copysign(0, -1), 1, -3, 0x1p-1022, math.MaxFloat64, 0x3p-1074, -inf, math.NaN()}
			frac, exps, origin := make([]float64, n/4), make([]int64, n/4), r.Int64N(1<<62)-1<<61
			wantFrac, wantExps, wantFlat, wantFinite := slices.Clone(frac), slices.Clone(exps), slices.Clone(frac), true
			wantLeast, wantGreatest := int64(math.MaxInt64), int64(math.MinInt64)
			for i := range frac {
				frac[i], exps[i] = choices[r.IntN(len(choices)-n%4)], origin+r.Int64N(21)-10
				f, exp := math.Frexp(frac[i])
				if wantFrac[i] = f; math.IsInf(f, 0) || math.IsNaN(f) {
					wantFinite = false
				} else if f != 0 {
					wantExps[i] = exps[i] + int64(exp)
				}
				if wantFlat[i] = 3 * f; origin-4 <= wantExps[i] && wantExps[i] <= origin+5 {
					wantFlat[i] = math.Ldexp(f, int(wantExps[i]-origin))
				}
				if f != 0 {
					if wantLeast = min(wantLeast, wantExps[i]); wantExps[i] <= origin {
						wantGreatest = max(wantGreatest, wantExps[i])
					}
				}
			}
			if finite := Normalise(frac, exps); finite != wantFinite || !slices.Equal(exps, wantExps) {
				t.Fatalf("the exponents are %v, not %v; finite: %v", exps, wantExps, finite)
			}
			expect(t, "fractions", wantFrac, frac, 0)
			if least, greatest := ExpRange(frac, exps, origin); least != wantLeast || greatest != wantGreatest {
				t.Fatalf("the range is %d to %d, not %d to %d", least, greatest, wantLeast, wantGreatest)
			}
			flat := result(t, len(frac), func(dst []float64) { Window{origin, -4, 5}.Flatten(dst, frac, exps, 3) })
			expect(t, "flattened", wantFlat, flat, 0)
		}
	})
}
