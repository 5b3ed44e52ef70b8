package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var inf = math.Inf(1)

func expect(t *testing.T, name string, want, got []float64, tolerance float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(tolerance, 0), cmpopts.EquateNaNs()); diff != "" {
		t.Errorf("%s: %s", name, diff)
	}
}

func applied(t *testing.T, f func(dst, x []float64), x []float64) []float64 {
	return result(t, len(x), func(dst []float64) { f(dst, x) })
}

func TestLogAndExpAtTheEdges(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		expect(t, "log",
			[]float64{-inf, -inf, inf, 0, -1074 * math.Ln2, -1030 * math.Ln2, 1024 * math.Ln2, 0x1p-52, -0x1p-53, math.NaN(), math.NaN()},
			applied(t, Log, []float64{0, math.Copysign(0, -1), inf, 1, 0x1p-1074, 0x1p-1030, math.MaxFloat64, 1 + 0x1p-52, 1 - 0x1p-53, -2, math.NaN()}), 3e-16)
		expect(t, "exp",
			[]float64{0, inf, 1, 0, inf, 0x1p-1074, 1.7928227943945155e308, math.NaN()},
			applied(t, Exp, []float64{-inf, inf, 0, -750, 709.79, -744.5, 709.78, math.NaN()}), 5e-16)
	})
}

func TestLogAndExpAreAccurate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	powers, wantExp, wantLog := make([]float64, 2001), make([]float64, 2001), make([]float64, 2001)
	for i := range powers {
		powers[i] = (2*r.Float64() - 1) * []float64{1e-6, 1, 700}[i%3]
		wantExp[i] = math.Exp(powers[i])
		wantLog[i] = math.Log(wantExp[i])
	}
	eachPath(t, func(t *testing.T) {
		expect(t, "exp", wantExp, applied(t, Exp, powers), 7e-16)
		expect(t, "log", wantLog, applied(t, Log, wantExp), 5e-16)
	})
}

func TestVectorsOfEveryLength(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(2, 2))
		for n := range 80 {
			x := randomTable(r, n+8, 0.7)[:n]
			total, least, greatest, count := 0.0, inf, 0.0, 0
			tripled := make([]float64, n)
			for i, v := range x {
				if v != 0 {
					least, greatest, count = min(least, v), max(greatest, v), count+1
				}
				x[i] *= float64(1 - i%2*2)
				total, tripled[i] = total+x[i], 3*x[i]
			}
			gotLeast, gotGreatest := Range(x)
			expect(t, "total, range and count", []float64{total, least, greatest, float64(count)},
				[]float64{Total(x), gotLeast, gotGreatest, float64(CountNonZero(x))}, 0)
			expect(t, "scale", tripled, applied(t, func(dst, x []float64) { Scale(dst, x, 3) }, x), 0)
			expect(t, "add scaled", tripled, applied(t, func(dst, x []float64) { copy(dst, x); AddScaled(dst, x, 2) }, x), 0)
		}
		long := Make(300_001)
		Exp(long, long)
		expect(t, "long total", []float64{300_001}, []float64{Total(long)}, 0)
	})
}

func TestRowsXLogY(t *testing.T) {
	eachPath(t, func(t *testing.T) {
		rows := func(n int, x, y []float64, shift float64) []float64 {
			return result(t, n, func(dst []float64) { RowsXLogY(dst, x, y, shift) })
		}
		expect(t, "zeros", []float64{2, -inf, 0}, rows(3, []float64{0, 2, 1, 0, 0, 0}, []float64{0, 1, 0, 1, inf, 0}, 1), 0)
		r := rand.New(rand.NewPCG(3, 3))
		for n := 1; n < 80; n++ {
			x, y, want := randomTable(r, 3*n, 0.7), randomTable(r, 3*n, 1), make([]float64, 3)
			for i := range x {
				want[i/n] += x[i] * (math.Log(y[i]) + 0.5)
			}
			expect(t, "rows", want, rows(3, x, y, 0.5), 1e-14)
		}
	})
}
