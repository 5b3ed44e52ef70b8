package fit_test

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/eval/ir"
	"sdc/internal/fit"
)

var inf = math.Inf(1)

func free(start ...float64) fit.Param { return fit.Param{Start: start, Low: -inf, High: inf} }

func minimise(t *testing.T, f func(x, g []float64) (float64, error), params ...fit.Param) *fit.Result {
	t.Helper()
	var results [2]*fit.Result
	for i := range results {
		var err error
		objective := func(_ context.Context, x, g []float64) (float64, error) { return f(x, g) }
		problem := fit.Problem{Params: params, Objective: objective, Threads: 1 + 2*i}
		if results[i], err = fit.Minimise(t.Context(), problem); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(results[0].X, results[1].X); diff != "" {
		t.Errorf("the threads changed the result: %s", diff)
	}
	return results[0]
}

func expect[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-6, 1e-8)); diff != "" {
		t.Error(diff)
	}
}

func standardErrors(t *testing.T, r *fit.Result) (errors []float64) {
	if err := r.Measure(t.Context()); err != nil {
		t.Fatal(err)
	}
	for i := range r.X {
		gradient := make([]float64, len(r.X))
		gradient[i] = 1
		errors = append(errors, r.StandardError(gradient))
	}
	return errors
}

func TestRosenbrockAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-12, 1, 1e12} {
		r := minimise(t, func(x, g []float64) (float64, error) {
			a, b := 1-x[0], x[1]-x[0]*x[0]
			g[0], g[1] = scale*(-2*a-400*x[0]*b), scale*200*b
			return scale * (a*a + 100*b*b), nil
		}, free(-1.2, 1))
		expect(t, []float64{1, 1}, r.X)
		expect(t, []fit.Trouble{fit.None, fit.None}, r.Troubles)
	}
}

func TestCountsOfARow(t *testing.T) {
	counts := []float64{6, 0, 2, 5}
	r := minimise(t, func(x, g []float64) (value float64, _ error) {
		for i, n := range counts[:3] {
			if g[i] = 0; n > 0 {
				value, g[i] = value-n*math.Log(x[i]), -n/x[i]
			}
		}
		return value, nil
	}, fit.Param{Start: []float64{0.2, 0.5, 0.3, 0}, High: 1, Columns: 4, KeepsZeros: true})
	expect(t, []float64{0.75, 0, 0.25, 0}, r.X)
	expect(t, 2, r.Free)
	se := math.Sqrt(0.75 * 0.25 / 8)
	expect(t, []float64{se, inf, se, 0}, standardErrors(t, r))
	expect(t, -r.Value+math.Log(2*math.Pi*se*se)/2, r.Evidence())
}

func TestALargeRowWithManyZeros(t *testing.T) {
	const n, counted = 3000, 300
	r := minimise(t, func(x, g []float64) (value float64, _ error) {
		clear(g)
		for i := range counted {
			value, g[i] = value-math.Log(x[i]), -1/x[i]
		}
		return value, nil
	}, fit.Param{Start: slices.Repeat([]float64{1.0 / n}, n), High: 1, Columns: n})
	se := math.Sqrt((1 - 1.0/counted) / counted / counted)
	expect(t, append(slices.Repeat([]float64{se}, counted), slices.Repeat([]float64{inf}, n-counted)...), standardErrors(t, r))
}

func TestTroubles(t *testing.T) {
	r := minimise(t, func(x, g []float64) (float64, error) {
		sum := x[0] + x[1] - 3
		g[0], g[1], g[2], g[3] = 2*sum, 2*sum, -math.Exp(-x[2]), 4*(x[3]-2)
		return sum*sum + math.Exp(-x[2]) + 2*(x[3]-2)*(x[3]-2) + 5, nil
	}, free(0, 0), fit.Param{Start: []float64{1}, High: inf}, free(0))
	expect(t, []fit.Trouble{fit.NotPinned, fit.NotPinned, fit.RunsOff, fit.None}, r.Troubles)
	expect(t, []float64{inf, inf, inf, 0.5}, standardErrors(t, r))
}

// However many entries run off, finding them takes few trials.
func TestManyEntriesRunOff(t *testing.T) {
	const n = 5000
	var trials atomic.Int64
	r := minimise(t, func(x, g []float64) (value float64, _ error) {
		trials.Add(1)
		for i := range x {
			if g[i] = 2 * (x[i] - 1); i%2 == 0 {
				value += (x[i] - 1) * (x[i] - 1)
			} else {
				value, g[i] = value+math.Exp(-x[i]), -math.Exp(-x[i])
			}
		}
		return value + 1, nil
	}, free(make([]float64, n)...))
	expect(t, slices.Repeat([]fit.Trouble{fit.None, fit.RunsOff}, n/2), r.Troubles)
	if trials.Load() > n/2 {
		t.Errorf("two fits took %d trials", trials.Load())
	}
}

// The value of a long sum is noisy near its least, but its slope still leads there.
func TestNoiseInTheValue(t *testing.T) {
	var trials atomic.Int64
	r := minimise(t, func(x, g []float64) (float64, error) {
		trials.Add(1)
		a, b := x[0]-2, x[1]+1
		g[0], g[1] = 2*a+4*a*a*a, 200*b
		return 1000*(1+1e-11*math.Sin(1e15*(x[0]+x[1]))) + a*a + a*a*a*a + 100*b*b, nil
	}, free(0, 0))
	expect(t, []float64{2, -1}, r.X)
	if trials.Load() > 300 {
		t.Errorf("two fits took %d trials", trials.Load())
	}
}

func TestNoValueTurnsTheSearchBack(t *testing.T) {
	r := minimise(t, func(x, g []float64) (float64, error) {
		if x[0] <= 0 {
			return 0, ir.ErrNoValue
		}
		g[0] = 100 - 1/x[0]
		return 100*x[0] - math.Log(x[0]), nil
	}, free(5))
	expect(t, []float64{0.01}, r.X)
}
