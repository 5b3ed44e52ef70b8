// Package gallery holds the pictures that the docs show. Its test checks that they are current.
package gallery

//go:generate go test . -count=1 -update

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/plot"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

var update = flag.Bool("update", false, "write the pictures again")

const (
	examples = "../../examples/"
	tour     = examples + "tour.sd"
)

// settings has the --set of each picture that needs one.
var settings = map[string]map[string]string{"tour-game.svg": {"T": "4"}}

func session(t *testing.T, path string, set map[string]string) *script.Session {
	t.Helper()
	file, err := source.Opener(nil).Text(path)
	must(t, err)
	_, s, err := scripttest.Try(t, file, script.Options{Quiet: true, Set: set})
	must(t, err)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func compare(t *testing.T, path string, f *figure.Figure) {
	t.Helper()
	format, err := figure.FormatOf(path)
	must(t, err)
	var made bytes.Buffer
	must(t, format(&made, f))
	if *update {
		must(t, os.WriteFile(path, made.Bytes(), 0o644))
	}
	if kept, _ := os.ReadFile(path); !bytes.Equal(kept, made.Bytes()) {
		t.Errorf("%s is out of date: run go generate ./docs/...", path)
	}
}

func TestDiagramsAreCurrent(t *testing.T) {
	for _, p := range []struct {
		path, script, expr string
		options            draw.Options
	}{
		{"weather.svg", examples + "weather.sd", "posterior", draw.Options{Depth: 1}},
		{"copy.svg", "gallery.sd", "copy[X] ; swap == copy", draw.Options{}},
		{"snake.svg", "gallery.sd", "id[X] * cup[X] ; cap * id == id", draw.Options{}},
		{"norm.svg", "gallery.sd", "f == copy ; (f ; discard) * norm(f)", draw.Options{}},
		{"updates.svg", "gallery.sd", "jeffrey(M, o) == pearl(M, o)", draw.Options{Depth: 1}},
		{"divergence.svg", "gallery.sd", "kl(q, D)", draw.Options{Depth: 3}},
		{"ladder.svg", "gallery.sd", "agent", draw.Options{LeftToRight: true}},
		{"ladder-dag.svg", "gallery.sd", "agent", draw.Options{LeftToRight: true, DAG: true}},
		{"clinic.svg", examples + "asia.sd", "clinic", draw.Options{}},
		{"clinic-dag.svg", examples + "asia.sd", "clinic", draw.Options{DAG: true}},
		{"tour-coin.svg", tour, "coin", draw.Options{}},
		{"tour-copy.svg", tour, "coin * coin != coin ; copy", draw.Options{}},
		{"tour-joint.svg", tour, "M", draw.Options{}},
		{"tour-posterior.svg", tour, "posterior", draw.Options{Depth: 1}},
		{"tour-order.svg", tour, "update(update(bag, a), b) == update(update(bag, b), a)", draw.Options{Depth: 3}},
		{"tour-vfe.svg", tour, "F", draw.Options{}},
		{"tour-game.svg", tour, "game", draw.Options{LeftToRight: true}},
	} {
		sides, relations, err := session(t, p.script, settings[p.path]).Comparison(t.Context(), &source.File{Name: p.path, Text: p.expr}, true)
		must(t, err)
		p.options.Relations = relations
		f, err := draw.Figure(p.options, sides...)
		must(t, err)
		compare(t, p.path, f)
	}
}

func TestPlotsAreCurrent(t *testing.T) {
	for _, p := range []struct{ path, script, expr string }{
		{"bars.svg", examples + "weather.sd", "posterior"},
		{"heat.svg", examples + "hmm.sd", "A"},
		{"lines.svg", examples + "hmm.sd", "marginals(machine, s | o = heard)"},
		{"tour-story.svg", tour, "story"},
		{"tour-hope.svg", tour, "hope"},
		{"tour-dealer.svg", tour, "dealer"},
	} {
		item, err := session(t, p.script, settings[p.path]).Eval(t.Context(), &source.File{Name: p.path, Text: p.expr})
		must(t, err)
		charts, err := plot.Of(item, plot.Auto)
		must(t, err)
		compare(t, p.path, charts.Figure())
	}
}
