package gauss

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestRotationsCancelAlikeAtAnyLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 20 {
		x, y := make([]float64, n), make([]float64, n)
		for i := range x {
			if x[i], y[i] = random.NormFloat64(), random.NormFloat64(); i%3 == 0 {
				y[i] = x[i] * 0.8 / 0.6
			}
		}
		wantX, wantY := slices.Clone(x), slices.Clone(y)
		rotatePlainly(wantX, wantY, 0.6, 0.8)
		if rotate(x, y, 0.6, 0.8); !floats.EqualApprox(x, wantX, 1e-15) || !floats.EqualApprox(y, wantY, 1e-15) {
			t.Fatalf("got %v and %v, want %v and %v", x, y, wantX, wantY)
		}
		for i := 0; i < n; i += 3 {
			if y[i] != 0 {
				t.Fatalf("entry %d of %d is %v, but should have cancelled", i, n, y[i])
			}
		}
	}
}

func TestAnEliminationAllocatesNothing(t *testing.T) {
	// Two soft rows on (x, y): x = 1 and y = x, each with standard deviation 1.
	rows := []float64{1, 0, -1, soft, -1, 1, 0, soft, 0, 0, 0}
	k := &Kernel{Routine: &Elimination{Factors: []Input{{2, []int{0, 1}}}, Eliminated: 1, Kept: 1, Rows: 1}}
	w, out, args := &Workspace{}, make([]float64, k.Length()), [][]float64{rows}
	var err error
	if allocations := testing.AllocsPerRun(10, func() { err = w.Run(k, out, args) }); allocations > 0 || err != nil {
		t.Errorf("%v allocations, and the error %v", allocations, err)
	}
	if mean, variance := -out[1]/out[0], 1/(out[0]*out[0]); !floats.EqualApprox([]float64{mean, variance}, []float64{1, 2}, 1e-14) {
		t.Errorf("y has mean %v and variance %v, want 1 and 2", mean, variance)
	}
}
