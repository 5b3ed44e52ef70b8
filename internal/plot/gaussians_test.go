package plot

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"

	"sdc/internal/scripttest"
	"sdc/internal/source"
)

func TestChartsOnRealWires(t *testing.T) {
	_, session := scripttest.Run(t, `
wire Y = real
wire X = real{place, speed}
dist N : Y = normal(1, sd: 2)
dist D : X = normal([0, 10], cov: [[1, 1], [1, 4]])
channel walk : Y -> Y = (y) => normal(y + 1, sd: 0)
data seen : Y = [1, _, 3, 4]
model m() -> () { x[1] <- N  for t in 2..3000 { x[t] <- walk(x[t-1]) } }
for t in 1..3 { record beliefs = N ; repeat(t, walk) }`)
	for expr, want := range map[string][2]plotter.XY{
		"N":                 {{X: -7}, {X: 9, Y: 1 / math.Sqrt(8*math.Pi)}},
		"D":                 {{X: -2, Y: 6}, {X: 2, Y: 14}},
		"seen":              {{Y: 1}, {X: 3, Y: 4}},
		"beliefs":           {{Y: -2}, {X: 2, Y: 8}},
		"marginals(m)":      {{Y: -3}, {X: 2999, Y: 3004}},
		"infer(m, x[1..3])": {{Y: -3}, {X: 2, Y: 7}},
	} {
		item, err := session.Eval(t.Context(), &source.File{Text: expr})
		if err != nil {
			t.Fatal(err)
		}
		p, err := Of(item, Auto)
		if err != nil {
			t.Fatal(err)
		}
		least, greatest := extent(p.charts[0].curves)
		for i, got := range []plotter.XY{least, greatest} {
			if math.Hypot(got.X-want[i].X, got.Y-want[i].Y) > 1e-6 {
				t.Errorf("%s reaches %v, not %v", expr, got, want[i])
			}
		}
		if title := p.charts[0].y.title; !strings.Contains(p.Text(80), title) || !strings.Contains(p.Figure().Title, title) {
			t.Errorf("%s is drawn without the title %s", expr, title)
		}
	}
}
