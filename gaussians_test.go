package sdc_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc"
)

const tracker = `
wire X = real{place, speed}
wire Y = real
dist    start : X      = normal([0, 0], sd: 1)
channel look  : X -> Y = (x) => normal(x.place + 1, sd: 1)
data seen : X = [[1, 2]]
def update(q : 1 -> X, y : 1 -> Y) : 1 -> X = pearl(q ; graph(look), y)
def best(q : 1 -> X) : 1 -> X = argmax(q)
model m() -> (y) { x <- start  y <- look(x) }`

func near[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}

func TestGaussiansAreReadAndGivenBack(t *testing.T) {
	ctx, s := t.Context(), sessionOf(t, tracker, sdc.Inputs{})
	look := must(s.Gaussians(ctx, "look"))
	expect(t, []string{"X.place", "X.speed"}, look.Inputs)
	near(t, [][]sdc.Term{{{Normal: sdc.Normal{Mean: []float64{1}, Cov: [][]float64{{1}}}, Slopes: [][]float64{{1, 0}}}}}, look.Entries)

	update, belief := must(s.Function(ctx, "update")), must(s.Gaussians(ctx, "start"))
	for _, y := range []float64{3, 5} {
		belief = must(update.Value(ctx, belief, sdc.Number(y))).(*sdc.Gaussians)
	}
	near(t, sdc.Normal{Mean: []float64{2, 0}, Cov: [][]float64{{1.0 / 3, 0}, {0, 1}}}, belief.Entries[0][0].Normal)
	best := must(s.Function(ctx, "best"))
	point := must(best.Value(ctx, belief)).(*sdc.RealPoint)
	near(t, [][]float64{{2, 0}}, point.Values)
	near(t, point.Values, must(best.Value(ctx, point)).(*sdc.RealPoint).Values)
	if _, err := update.Call(ctx, belief, sdc.Number(1)); err == nil {
		t.Error("a Gaussian was read as a table")
	}

	near(t, []float64{1, 0}, must(s.Marginals(ctx, "marginals(m | y = 3)")).Normals["x"].Mean)
}

func TestDataOnARealWireIsGiven(t *testing.T) {
	rows := sdc.Array{Shape: []int{2, 2}}
	rows.Numbers = []float64{3, math.NaN(), 5, 6}
	s := sessionOf(t, tracker, sdc.Inputs{Arrays: map[string]sdc.Array{"seen": rows}})
	near(t, [][]float64{{3, math.NaN()}, {5, 6}}, must(s.Value(t.Context(), "seen")).(*sdc.RealPoint).Values)
}
