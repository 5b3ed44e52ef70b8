package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The exponents here lie within the range of float64, but far enough apart for tiles to be skipped.
func TestWideMatrices(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(7, 7))
		draw := func(exp int) float64 { return math.Ldexp(float64(min(r.IntN(4), 1))*(1+r.Float64()), max(exp, -450)) }
		split := func(x float64) (float64, int64) {
			frac, exp := math.Frexp(x)
			return frac, int64(exp)
		}
		for round := range 60 {
			rows, columns, steepness, reduce := 1+r.IntN(150), 1+r.IntN(150), r.IntN(8), Reduce(round%2)
			x, matrix, want := make([]float64, rows), make([]float64, rows*columns), make([]float64, columns)
			for i := range x {
				x[i] = draw(-steepness * i)
				for j := range columns {
					matrix[i*columns+j] = draw(-steepness * (i - j) * (i - j) / 16)
					if term := x[i] * matrix[i*columns+j]; reduce == Sum {
						want[j] += term
					} else {
						want[j] = max(want[j], term)
					}
				}
			}
			m := NewWideMatrix(rows, columns, func(i, j int) (float64, int64) { return split(matrix[i*columns+j]) })
			for i := range x {
				frac, exp := split(x[i])
				m.In[i/Side].Set(i%Side, frac, exp)
			}
			m.Multiply(reduce)
			got := make([]float64, columns)
			for j := range got {
				if s := &m.Out[j/Side]; s.Frac[j%Side] != 0 {
					got[j] = math.Ldexp(s.Frac[j%Side], int(s.Exp[j%Side]))
				}
			}
			expect(t, "product", want, got, 1e-14)
		}
	})
}
