package draw_test

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

const declarations = `
wire S, O, P, X, Y
dist D : S
dist E : P
channel A : S -> O
channel T : S -> S
channel B : S * P -> S
box f, g : X -> Y
point x : X
point seen : O
wire N = 2
wire R = {near, far}
function routes : R -> N^8 = {near: (0, 0, 0, 0, 1, 1, 1, 1), far: (1, 1, 1, 1, 0, 0, 0, 0)}
box counts : N -> N = [[1, 2], [3, 4]]
var F = 1
let before = F
set F = 2
channel M1 : P -> S * O
channel M2 : P * S -> S * O
dist C : O
model m() -> (o) { s <- D  o <- A(s) }
model plate() -> (o) { s <- D  for t in 1..500 { o[t] <- A(s) } }
def hmm(n : int) = model () -> (o) {
	s[1] <- D
	for t in 2..n { s[t] <- T(s[t-1]) }
	for t in 1..n { o[t] <- A(s[t]) }
}
def agent(n : int) = model () -> (o) {
	p <- E
	s[1] <- D
	for t in 2..n { s[t] <- B(s[t-1], p) }
	for t in 1..n { o[t] <- A(s[t]) }
}
`

func sides(t *testing.T, expr string) []*diagram.Diagram {
	t.Helper()
	return expanded(t, expr, false)
}

func expanded(t *testing.T, expr string, unroll bool) []*diagram.Diagram {
	t.Helper()
	_, session := scripttest.Run(t, declarations+"let twice = T ; T\nlet four = twice ; twice")
	sides, _, err := session.Comparison(t.Context(), &source.File{Name: "expression", Text: expr}, unroll)
	if err != nil {
		t.Fatal(err)
	}
	return sides
}

func text(t *testing.T, options draw.Options, expr string) string {
	t.Helper()
	text, err := draw.Text(options, sides(t, expr)...)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// places returns where each label stands on paper.
func places(t *testing.T, options draw.Options, expr string) map[string][]figure.Point {
	t.Helper()
	f, err := draw.Figure(options, sides(t, expr)...)
	if err != nil {
		t.Fatal(err)
	}
	places := map[string][]figure.Point{}
	for _, text := range f.Texts {
		places[text.Label.String()] = append(places[text.Label.String()], text.At)
	}
	return places
}

func TestWhatIsDrawn(t *testing.T) {
	for _, c := range []struct {
		expr    string
		options draw.Options
		counts  map[string]int
	}{
		{"copy[X] ; copy * copy ; id^3 * copy", draw.Options{}, map[string]int{"●": 1, "X": 6}},
		{"merge[X] * id ; merge", draw.Options{}, map[string]int{"●": 1}},
		{"discard[X * X]", draw.Options{}, map[string]int{"╤": 2, "●": 0}},
		{"cup[X] ; cap", draw.Options{}, map[string]int{"╭": 1, "╯": 1, "X": 1, "●": 0}},
		{"swap[X^10, Y^10]", draw.Options{}, map[string]int{"₁": 0, "X": 20}},
		{"id[1]", draw.Options{}, map[string]int{"┌": 1}},
		{"x ; flip(x)", draw.Options{}, map[string]int{"▽": 1, "△": 1}},
		{"flip(f)", draw.Options{}, map[string]int{"fᵀ": 1}},
		{"f - g + 0.5 * f", draw.Options{}, map[string]int{"−": 1, "+": 1, "0.5": 1, "X": 3}},
		{"x ; (f - g)", draw.Options{}, map[string]int{"−": 1, "▽": 1}},
		{"f == g == f", draw.Options{}, map[string]int{"=": 2}},
		{"f == g", draw.Options{Relations: []ast.Op{ast.LessEqual}}, map[string]int{"≤": 1}},
		{"four", draw.Options{}, map[string]int{"twice": 2, "T": 0}},
		{"four", draw.Options{Open: []string{"twice"}}, map[string]int{"twice": 0, "T": 4}},
		{"four ; graph(A)", draw.Options{Open: []string{"four"}}, map[string]int{"twice": 2, "graph(A)": 1}},
		{"four == twice ; twice", draw.Options{}, map[string]int{"four": 1, "twice": 2}},
		{"four == twice", draw.Options{}, map[string]int{"twice": 2, "T": 2}},
		{"F <= before", draw.Options{}, map[string]int{"F": 1, "before": 1}},
		{"routes", draw.Options{Library: true, Depth: 5}, map[string]int{"┌": 1, "routes": 1}},
		{"fe_plan(E, M1, M2, seen, C)", draw.Options{}, map[string]int{"q": 0}},
		{"fe_plan(E, M1, M2, seen, C)", draw.Options{Depth: 2}, map[string]int{"q": 0}},
		{"infer(m, o | do s) == infer(m, o | s)", draw.Options{}, map[string]int{"P(o | do(s))": 1, "P(o | s)": 1, "A": 0}},
		{"infer(m, o | s) == infer(m, o | s) ; id", draw.Options{Open: []string{"m"}}, map[string]int{"P": 0, "A": 2}},
		{"infer(m, s) == infer(hmm(1), s[1])", draw.Options{}, map[string]int{"Pₘ(s)": 1}},
		{"infer(m, o | s)", draw.Options{}, map[string]int{"P": 0, "A": 1}},
		{"flip(infer(m, s))", draw.Options{}, map[string]int{"P(s)": 1, "╭": 1}},
		{"plate", draw.Options{}, map[string]int{"× 500": 1, "A": 1}},
		{"norm(plate)", draw.Options{}, map[string]int{"× 500": 1, "norm": 1}},
		{"plate", draw.Options{DAG: true}, map[string]int{"▲": 500}},
		{"novelty(counts)", draw.Options{Library: true, Depth: 3}, map[string]int{"novelty(counts)": 1, "=>": 0}},
		{"joint(m | o = seen) * D", draw.Options{}, map[string]int{"joint(o = seen)": 1}},
		{"D", draw.Options{}, map[string]int{"┌": 1, "╰": 1}},
		{"flip(D)", draw.Options{}, map[string]int{"╭": 1, "└": 1}},
		{"D ; A", draw.Options{NoWireLabels: true}, map[string]int{"S": 0, "O": 0}},
		{"hmm(2)", draw.Options{Labels: map[string]figure.Label{"s": figure.Math("σ"), "A": nil}}, map[string]int{"σ₂": 1, "A": 0}},
		{"agent(2)", draw.Options{DAG: true, Shapes: map[string]draw.Shape{"p": draw.Box, "o": draw.Diamond}}, map[string]int{"┌": 1, "╱": 4}},
		{"four", draw.Options{Depth: 1}, map[string]int{"twice": 0, "T": 4}},
		{"D ; graph(twice)", draw.Options{}, map[string]int{"graph(twice)": 1}},
		{"D ; graph(twice)", draw.Options{Library: true}, map[string]int{"graph": 0, "twice": 1}},
		{"exact_plan(E, D * id ; B ; graph(A), discard * graph(A), D ; A, D ; A)", draw.Options{Library: true}, map[string]int{"fit": 0}},
		{"agent(3)", draw.Options{DAG: true}, map[string]int{"▲": 7, "╔": 3}},
		{"B", draw.Options{DAG: true}, map[string]int{"▲": 2, "┌": 2, "╔": 1}},
	} {
		picture := text(t, c.options, c.expr)
		for part, want := range c.counts {
			if got := strings.Count(picture, part); got != want {
				t.Errorf("%s has %d of %s, want %d:\n%s", c.expr, got, part, want, picture)
			}
		}
	}
}

func TestRealWiresAreHeavy(t *testing.T) {
	finite, number := &diagram.Wire{Name: "S", Size: 2}, &diagram.Wire{Name: "Y", Kind: diagram.RealWire}
	d := diagram.ID(diagram.Type{finite, number})
	picture, err := draw.Text(draw.Options{}, d)
	if err != nil || !regexp.MustCompile("│ +┃").MatchString(picture) {
		t.Errorf("%v:\n%s", err, picture)
	}
	if f, err := draw.Figure(draw.Options{}, d); err != nil || f.Shapes[1].Width < 2*f.Shapes[0].Width {
		t.Errorf("%v: %v", err, f)
	}
}

func TestParallelBoxesShareARow(t *testing.T) {
	at := places(t, draw.Options{}, "copy[X] * id[S] ; f * g * A")
	if at["f"][0].Y != at["g"][0].Y || at["f"][0].Y != at["A"][0].Y {
		t.Errorf("the boxes are staggered: %v", at)
	}
}

func TestMarkovModelIsALadder(t *testing.T) {
	for _, expr := range []string{"hmm(6)", "joint(hmm(6) | o = seen^6)"} {
		at := places(t, draw.Options{}, expr)
		for _, rail := range [][]figure.Point{append(at["T"], at["D"]...), at["A"]} {
			if len(rail) != 6 || slices.ContainsFunc(rail, func(p figure.Point) bool { return p.X != rail[0].X }) {
				t.Errorf("%s: a rail is not straight: %v", expr, rail)
			}
		}
	}
}

func TestSidesOfAWiringLawDiffer(t *testing.T) {
	for _, law := range []string{
		"copy[X] ; swap == copy",
		"copy[X] ; copy * id == copy ; id * copy",
		"swap ; cap[X] == cap",
		"swap[X, Y] ; swap == id[X * Y]",
		"f * A ; swap == swap ; A * f",
		"id[X] * cup[X] ; cap * id == id",
	} {
		figures, err := draw.Terms(draw.Options{}, sides(t, law)...)
		if err != nil {
			t.Fatal(err)
		}
		if cmp.Equal(figures[0][0].Shapes, figures[1][0].Shapes, cmp.Exporter(func(reflect.Type) bool { return true })) {
			t.Errorf("both sides of %s look the same", law)
		}
	}
}

// TikZiT reads one picture that has only a bounding box, nodes, and edges between two of them.
func TestTikZHasOnlyWhatTikZiTReads(t *testing.T) {
	const place, options, end = `\(-?[\d.]+, -?[\d.]+\)`, `\[(?:[^]{]|\{[^;]*(?:;\})?)*\]`, `\(\d+\.[a-z]+\)`
	grammar := regexp.MustCompile(`^%.*\n\\begin\{tikzpicture\}` + options + `\n\\path \[use as bounding box\] ` + place + ` rectangle ` + place + `;\n` +
		`(?:\\node ` + options + ` \(\d+\) at ` + place + ` \{.*\};\n)+(?:\\draw \[style=sdc [^]]*\] ` + end + ` to ` + end + `;\n)+\\end\{tikzpicture\}%\n$`)
	format, _ := figure.FormatOf("a.tikz")
	for expr, options := range map[string]draw.Options{"pearl(D ; graph(A), seen) == D ; (T + twice)": {Library: true}, "agent(2)": {DAG: true}} {
		var tikz strings.Builder
		f, err := draw.Figure(options, sides(t, expr)...)
		if err != nil || format(&tikz, f) != nil || !grammar.MatchString(tikz.String()) {
			t.Errorf("%s: %v\n%s", expr, err, &tikz)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, expr := range []string{"hmm(6000)", "repeat(1000000000, T)", "repeat(1000000000, id[X])", "id[X^20000]", "agent(900)"} {
		if _, err := draw.Figure(draw.Options{}, expanded(t, expr, true)...); !errors.Is(err, draw.ErrTooLarge) {
			t.Errorf("%s: got %v, want it to be too large", expr, err)
		}
	}
	if _, err := draw.Figure(draw.Options{DAG: true}, sides(t, "f * f ; cap")...); err == nil || !strings.Contains(err.Error(), "no DAG") {
		t.Errorf("the DAG of a cap: got %v", err)
	}
}
