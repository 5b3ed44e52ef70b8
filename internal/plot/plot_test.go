package plot

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/plotter"

	"sdc/diagram"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

const declarations = `
wire S = {rain, "<b>&_%$\\"}
wire N = 300
wire K = 30
wire One = 1
dist p : S = [0.25, 0.75]
channel c : S -> S = [[1, 0], [0.5, 0.5]]
box r : S ~> 1 = [-1, 3]
state ramp : N = (n) => n
state hill : K = (k) => k
model hmm() -> () {
	s[1] <- p
	for t in 2..5 { s[t] <- c(s[t-1]) }
	other <- c(s[5])
}
for t in 1..2000 {
	record spike = (t == 1234) * 7
	record gaps = log(t % 3 * p)
}
for t in 1..3 { record wide = K[t] }
for t in 1..3 { record path = S[t % 2] }
for sky in S { record each = sky ; flip(p) }
data holed : real = [1, _, 3, -2]
data void : real = [_, _]
for t in 1..1 { record once = p }
`

func plotsOf(t *testing.T) func(expr string, kind Kind) (*Plot, error) {
	_, session := scripttest.Run(t, declarations)
	return func(expr string, kind Kind) (*Plot, error) {
		item, err := session.Eval(t.Context(), &source.File{Name: "expression", Text: expr})
		if err != nil {
			t.Fatal(err)
		}
		return Of(item, kind)
	}
}

func TestCharts(t *testing.T) {
	of := plotsOf(t)
	for _, c := range []struct {
		expr   string
		kind   Kind
		charts string
		// text is in both the terminal's plot and the figure.
		text string
	}{
		{"p", Auto, "bars 2x1", "0.75"},
		{"path", Auto, "heat 3x2", "rain"},
		{"r", Auto, "bars 2x1", "-1"},
		{"3", Auto, "bars 1x1", "3"},
		{"0 * p", Auto, "bars 2x1", "rain"},
		{"ones[One]", Heat, "bars 1x1", "One"},
		{"hill", Auto, "bars 30x1", "K"},
		{"ramp", Auto, "lines 300x1", "N"},
		{"ramp * p", Auto, "bars 20x1", "the 20 greatest of 600 entries"},
		{"1e-200 * p * 1e-200", Auto, "bars 2x1", "in units of 1e-401"},
		{"logbox(S.rain)", Auto, "bars 2x1", "∞"},
		{"c", Auto, "heat 2x2", "0.5"},
		{"c", Lines, "lines 2x2", "rain"},
		{"c", Bars, "bars 4x1", "rain, rain"},
		{"p * hill", Heat, "heat 30x2", "K"},
		{"log(id[N])", Auto, "heat 300x300", "N"},
		{"spike", Auto, "lines 2000x1", "spike.round"},
		{"gaps", Auto, "lines 2000x2", "1000"},
		{"each", Auto, "bars 2x1", "rain"},
		{"holed", Auto, "lines 4x1", "item"},
		{"holed", Bars, "bars 4x1", "_"},
		{"holed", Heat, "heat 4x1", "-2"},
		{"void", Auto, "lines 2x1", "item"},
		{"void", Bars, "bars 2x1", "_"},
		{"K[3] * p", Auto, "bars 2x1", "the 2 greatest of 60 entries"},
		{"once", Auto, "lines 1x2", "rain"},
		{"wide", Auto, "heat 3x30", "wide.round"},
		{"marginals(hmm)", Auto, "lines 5x2, bars 2x1", "other"},
		{"argmax(joint(hmm, s))", Auto, "heat 5x2", "step"},
	} {
		p, err := of(c.expr, c.kind)
		if err != nil {
			t.Fatalf("%s: %v", c.expr, err)
		}
		var charts []string
		for _, chart := range p.charts {
			charts = append(charts, fmt.Sprintf("%s %dx%d", chart.kind, chart.x.size, chart.y.size))
		}
		if diff := cmp.Diff(c.charts, strings.Join(charts, ", ")); diff != "" {
			t.Errorf("%s: %s", c.expr, diff)
		}
		for _, output := range []string{p.Text(80), p.Text(1), p.Figure().InlineSVG()} {
			if strings.Contains(output, "NaN") || strings.Contains(output, "Inf") {
				t.Errorf("%s has a value that is no number:\n%s", c.expr, output)
			}
		}
		if text, svg := p.Text(80), p.Figure().InlineSVG(); !strings.Contains(text, c.text) || !strings.Contains(svg, c.text) || strings.Contains(svg, "<b>") {
			t.Errorf("%s lacks %q, or has a tag:\n%s\n%s", c.expr, c.text, text, svg)
		}
	}
}

func TestBarsAreToScale(t *testing.T) {
	p, _ := plotsOf(t)("r", Auto)
	want := "S\n    rain █████│ -1\n<b>&_%$\\      │███████████████ 3\n"
	if diff := cmp.Diff(want, p.Text(40)); diff != "" {
		t.Error(diff)
	}
}

func TestThinningKeepsASpike(t *testing.T) {
	p, _ := plotsOf(t)("spike", Auto)
	peaks := slices.DeleteFunc(p.charts[0].curves[0].strokes[0], func(p plotter.XY) bool { return p.Y == 0 })
	if diff := cmp.Diff(plotter.XYs{{X: 1233, Y: 7}}, peaks); diff != "" {
		t.Error(diff)
	}
	if g := p.charts[0].grid(10, 10); g.at(6, 0) != 7 {
		t.Errorf("the cells are %v", g.values)
	}
}

func TestRefusals(t *testing.T) {
	of := plotsOf(t)
	for expr, want := range map[string]string{"wide": "too many", `"text"`: "can be plotted", "sample(p * hill)": "all the same"} {
		if _, err := of(expr, Lines); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", expr, err, want)
		}
	}
}

func TestLabelsOfAJointStateDiffer(t *testing.T) {
	w := &diagram.Wire{Name: "W", Size: 2, Labels: []string{"a_label_that_is_much_too_long_1", "a_label_that_is_much_too_long_2"}}
	move := &diagram.Wire{Name: "Move", Size: 2, Labels: []string{"rightwards", "downwards"}}
	for _, wires := range []diagram.Type{{w}, {w, w, w}, slices.Repeat(diagram.Type{move}, 8)} {
		a, seen := axisOf(wires), map[string]bool{}
		for i := range a.size {
			seen[a.label(i)] = true
		}
		if len(seen) != a.size {
			t.Errorf("%s has %d different labels for %d entries", wires, len(seen), a.size)
		}
	}
}

func TestEllipsesAreOfTheHeaviestNormals(t *testing.T) {
	unit := [][]float64{{1, 0}, {0, 1}}
	light := slices.Repeat([]normal{{1e-9, []float64{0, 0}, unit}}, 50)
	got := ellipses(mixture{normals: append(light, normal{1, []float64{2, 3}, unit})})
	if diff := cmp.Diff(plotter.XYs{{X: 2, Y: 3}}, got.dots); diff != "" {
		t.Error(diff)
	}
}
