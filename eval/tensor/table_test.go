package tensor_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/eval/tensor"
)

func numbersOf(t *tensor.Table) []tensor.Number {
	numbers := make([]tensor.Number, t.Len())
	for i := range numbers {
		numbers[i] = t.At(i)
	}
	return numbers
}

func TestTablesKeepEveryFloat(t *testing.T) {
	for _, data := range [][]float64{{0.5, 0, 2}, {1e300, 3e300}, {5e-324, 1e-310}, {1e308, 5e-324, 0, math.Inf(-1)}, {0, 0}} {
		table := tensor.New([]int{len(data)}, data)
		got, exact := tensor.Concat([]*tensor.Table{table, tensor.New(table.Dims(), make([]float64, len(data)))}).Floats()
		if diff := cmp.Diff(data, got[:len(data)]); diff != "" || !exact {
			t.Errorf("exact is %v, and\n%s", exact, diff)
		}
	}
	if _, exact := tensor.FromNumbers(nil, []tensor.Number{{Frac: 0.5, Exp: -2000}}).Floats(); exact {
		t.Error("2^-2001 was taken for a float64")
	}
}

// randomTable has entries that are not negative, in a few ranges, and sometimes mostly zeros.
func randomTable(r *rand.Rand, n int, infinities bool) *tensor.Table {
	exps, zeros := []int64{0, 0, 0, 470, -470, 1000, -5000}[:1+r.IntN(7)], []float64{0, 0.3, 0.97}[r.IntN(3)]
	numbers := make([]tensor.Number, n)
	for i := range numbers {
		switch {
		case r.Float64() < zeros:
		case infinities && r.IntN(n/2) == 0:
			numbers[i] = tensor.NumberOf(math.Inf(r.IntN(2) - 1))
		default:
			numbers[i] = tensor.NumberOf(r.Float64()).Mul(tensor.Number{Frac: 1, Exp: exps[r.IntN(len(exps))]})
		}
	}
	return tensor.FromNumbers([]int{n}, numbers)
}

var nearly = cmp.Comparer(func(a, b tensor.Number) bool {
	if a.IsInf() || b.IsInf() || math.IsNaN(a.Frac) || math.IsNaN(b.Frac) {
		return a == b || math.IsNaN(a.Frac) && math.IsNaN(b.Frac)
	}
	return a.Sub(b).Abs().Cmp(a.Abs().Add(b.Abs()).Mul(tensor.NumberOf(1e-11))) <= 0
})

func TestMatrixProductsInEveryRange(t *testing.T) {
	const rows, inner, columns = 12, 70, 9
	axes := []tensor.Axis{{Size: inner, A: 1, B: columns}, {Size: rows, A: inner, C: columns}, {Size: columns, B: 1, C: 1}}
	r, w := rand.New(rand.NewPCG(3, 0)), tensor.NewWorkspace(1, 1<<20)
	for round := range 120 {
		reduce := []tensor.Reduce{tensor.Sum, tensor.Sum, tensor.Max}[round%3]
		a, b := randomTable(r, rows*inner, false), randomTable(r, inner*columns, round%3 == 0)
		want := make([]tensor.Number, rows*columns)
		for i := range want {
			for k := range inner {
				if term := a.At(i/columns*inner + k).Mul(b.At(k*columns + i%columns)); reduce == tensor.Sum {
					want[i] = want[i].Add(term)
				} else if term.Cmp(want[i]) > 0 {
					want[i] = term
				}
			}
		}
		// A table that comes again may be taken in another form.
		for p, again := tensor.NewProduct(axes, reduce), 0; again < 3; again++ {
			got := w.Contract(p, a, b)
			if diff := cmp.Diff(want, numbersOf(got), nearly); diff != "" {
				t.Fatalf("round %d:\n%s", round, diff)
			}
			w.Free(got)
		}
	}
}

func TestExpUndoesLog(t *testing.T) {
	r, w := rand.New(rand.NewPCG(4, 0)), tensor.NewWorkspace(1, 1<<20)
	for range 100 {
		a := randomTable(r, 20, false)
		if diff := cmp.Diff(numbersOf(a), numbersOf(w.Exp(w.Log(a))), nearly); diff != "" {
			t.Fatal(diff)
		}
	}
	if !w.Exp(tensor.New(nil, []float64{-1e30})).HasFaint() || w.Overflowed() {
		t.Error("e^-1e30 is not faint")
	}
	if w.Exp(tensor.New(nil, []float64{1e30})); !w.Overflowed() {
		t.Error("e^1e30 was taken to be in range")
	}
}

func TestEntropyOfNearlyAPoint(t *testing.T) {
	rare := tensor.Number{Frac: 0.5, Exp: -3000}
	shape := tensor.NewXLogX(nil, []tensor.Axis{{Size: 2, A: 1}})
	state := tensor.FromNumbers(nil, []tensor.Number{rare, tensor.NumberOf(1)})
	got := tensor.NewWorkspace(1, 0).XLogX(shape, state, tensor.New(nil, []float64{1}), tensor.NumberOf(1))
	if diff := cmp.Diff([]tensor.Number{rare.Mul(tensor.NumberOf(rare.Log()))}, numbersOf(got), nearly); diff != "" {
		t.Error(diff)
	}
}
