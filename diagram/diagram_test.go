package diagram

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	x = Type{{Name: "X", Size: 2, Labels: []string{"a", "b"}}}
	y = Type{{Name: "Y", Size: 3}}
	f = Of(&Box{Name: "f", In: x, Out: y})
	g = Of(&Box{Name: "g", In: x, Out: x})
)

// sketch writes the graph of d as its wires, its boundary and its edges.
func sketch(t *testing.T, d *Diagram, keep func(*Diagram) bool) string {
	t.Helper()
	graph, err := Open(d, keep)
	if err != nil {
		t.Fatal(err)
	}
	parts := []string{fmt.Sprintf("%s: %v>%v", graph.Wires, graph.In, graph.Out)}
	for _, e := range graph.Edges {
		name := map[Op]string{OpNorm: "norm", OpNumber: "number", OpLogBox: "logbox", OpNamed: "named"}[e.Of.Op]
		if e.Of.Box != nil {
			name = e.Of.Box.Name
		}
		parts = append(parts, fmt.Sprintf("%s%v>%v", name, e.In, e.Out))
	}
	return strings.Join(parts, " ")
}

func TestOpen(t *testing.T) {
	cup := Flip(Cap(x))
	loop := Net(&Graph{Wires: x, Edges: []Edge{{Of: g, In: []Var{0}, Out: []Var{0}}}, Out: []Var{0, 0}})
	for name, c := range map[string]struct {
		d    *Diagram
		want string
	}{
		"the snake is a wire":         {Seq(Par(ID(x), cup), Par(Cap(x), ID(x))), "X: [0]>[0]"},
		"a copy and a discard":        {Seq(Copy(x), Par(Discard(x), f)), "X * Y: [0]>[1] f[0]>[1]"},
		"a swap":                      {Swap(x, y), "X * Y: [0 1]>[1 0]"},
		"a merge joins its inputs":    {Flip(Copy(x)), "X: [0 0]>[0]"},
		"a circle keeps its variable": {Seq(cup, Cap(x)), "X: []>[]"},
		"a flipped box":               {Flip(f), "Y * X: [0]>[1] f[1]>[0]"},
		"a repeat":                    {Repeat(2, g), "X^3: [0]>[2] g[0]>[1] g[1]>[2]"},
		"a repeat of none":            {Repeat(0, g), "X: [0]>[0]"},
		"a frame stays closed":        {Norm(nil, Seq(g, f)), "X * Y: [0]>[1] norm[0]>[1]"},
		"a log is a negated log-box":  {Log(f), "X * Y: [0]>[1] number[]>[] logbox[0 1]>[]"},
		"each use of a net is new":    {Par(loop, loop), "X * X: []>[0 0 1 1] g[0]>[0] g[1]>[1]"},
	} {
		if diff := cmp.Diff(c.want, sketch(t, c.d, nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func doubled(d *Diagram, times int) *Diagram {
	for range times {
		d = Seq(d, d)
	}
	return d
}

func TestAHugeDiagramOpensOnlyWithPartsKept(t *testing.T) {
	huge := Named(&Name{Text: "huge"}, doubled(g, 100))
	if _, err := Open(huge, nil); !errors.Is(err, ErrTooLarge) {
		t.Errorf("opening it gave %v", err)
	}
	got := sketch(t, Seq(huge, f), func(d *Diagram) bool { return d == huge })
	if diff := cmp.Diff("X * X * Y: [0]>[2] named[0]>[1] f[1]>[2]", got); diff != "" {
		t.Error(diff)
	}
}

func TestWalkVisitsEachPartOnceBeforeItsWholes(t *testing.T) {
	var visited []*Diagram
	whole := Norm(nil, doubled(g, 100))
	Walk(func(d *Diagram) { visited = append(visited, d) }, whole, g)
	if len(visited) != 102 || visited[0] != g || visited[101] != whole {
		t.Errorf("%d visits, or in the wrong order", len(visited))
	}
}

func TestPropertiesPassToTheWhole(t *testing.T) {
	for name, c := range map[string]struct {
		d    *Diagram
		want [2]bool // signed, abstract
	}{
		"boxes":            {Seq(g, f), [2]bool{}},
		"a log-box":        {Seq(ID(x), Copy(x), LogBox(g)), [2]bool{true, false}},
		"exp of a log":     {Exp(nil, Log(f)), [2]bool{}},
		"a negation":       {Negate(f), [2]bool{true, false}},
		"an abstract wire": {Par(f, ID(Type{{Name: "A", Kind: AbstractWire}})), [2]bool{false, true}},
	} {
		if diff := cmp.Diff(c.want, [2]bool{c.d.Signed, c.d.Abstract}); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLabelsRunFastestOnTheLastWire(t *testing.T) {
	if diff := cmp.Diff([]string{"b", "1", "a"}, Type{x[0], y[0], x[0]}.Labels(8)); diff != "" {
		t.Error(diff)
	}
}
