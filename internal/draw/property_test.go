package draw

// These tests read the marks of random pictures as a person would: by where they are.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/diagram"
	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// eachPicture draws random diagrams on both media, in both directions, tidily and literally.
func eachPicture(t *testing.T, sums bool, check func(s specimen, m metrics, p picture) error) {
	for seed := range uint64(240) {
		g := newGenerator(seed, sums)
		s := g.layers(g.wiresUpTo(3), 2)
		m := paper{seed&1 == 1}.metrics()
		if seed&2 == 2 {
			m = terminal{seed&1 == 1}.metrics()
		}
		a := newArtist(Options{Limit: 5000}, m)
		a.literal = seed%12 < 4
		p := a.wired(a.trace(s.framed, 0), setting{named: true})
		if a.err != nil {
			t.Fatalf("seed %d: %v", seed, a.err)
		}
		if err := check(s, m, p); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func isFrame(m mark) bool {
	return m.shape == shapeNorm || m.shape == shapeLog || m.shape == shapeFrame
}

// isSolid reports whether m has an inside that nothing else may enter.
func isSolid(m mark) bool {
	return m.label != nil || m.shape == shapeDiscard || m.shape == shapeOnes || m.shape == shapeEmpty
}

func touch(a, b layout.Rect) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

func within(a, b layout.Rect) bool {
	return b.Min.X < a.Min.X && a.Max.X < b.Max.X && b.Min.Y < a.Min.Y && a.Max.Y < b.Max.Y
}

func TestNothingOverlaps(t *testing.T) {
	eachPicture(t, true, func(_ specimen, _ metrics, p picture) error {
		marks := slices.DeleteFunc(p.marks(p.length), func(m mark) bool { return !isSolid(m) && !isFrame(m) })
		page := layout.Rect{Min: layout.Point{X: -1, Y: -1}, Max: layout.Point{X: p.width + 1, Y: p.length + 1}}
		for i, a := range marks {
			if !within(a.rect, page) {
				return fmt.Errorf("%v is off the page %v", a, page)
			}
			for _, b := range marks[:i] {
				if touch(a.rect, b.rect) && (!isFrame(b) || !within(a.rect, b.rect)) {
					return fmt.Errorf("%v overlaps %v", a, b)
				}
			}
		}
		return nil
	})
}

func TestNoWireRunsThroughABoxOrLabel(t *testing.T) {
	eachPicture(t, true, func(_ specimen, _ metrics, p picture) error {
		marks := p.marks(p.length)
		solids := slices.DeleteFunc(slices.Clone(marks), func(m mark) bool { return !isSolid(m) })
		for _, wire := range marks {
			for i := 1; i < len(wire.route); i++ {
				// Each curve lies within the rectangle of its ends. It may touch the edge at which it stops.
				a, b := wire.route[i-1].To, wire.route[i].To
				span := layout.Rect{Min: layout.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)}, Max: layout.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}}
				for _, solid := range solids {
					if touch(span, solid.rect) && span.Min.Y < solid.rect.Max.Y && solid.rect.Min.Y < span.Max.Y {
						return fmt.Errorf("%v runs through %v", wire.route, solid)
					}
				}
			}
		}
		return nil
	})
}

// joints groups the ends of wires that are connected.
type joints map[layout.Point]layout.Point

func jointsOf(marks []mark) joints {
	j := joints{}
	for _, m := range marks {
		if m.shape == shapeWire {
			a, b := j.root(m.route[0].To), j.root(m.route[len(m.route)-1].To)
			j[a] = b
		}
	}
	return j
}

func (j joints) root(p layout.Point) layout.Point {
	if _, ok := j[p]; !ok {
		j[p] = p
	}
	for j[p] != p {
		p = j[p]
	}
	return p
}

// along returns the joints of the wires that end on one edge of a rectangle, from left to right.
func (j joints) along(r layout.Rect, y int) (roots []layout.Point) {
	for x := r.Min.X; x <= r.Max.X; x++ {
		if _, ok := j[layout.Point{X: x, Y: y}]; ok {
			roots = append(roots, j.root(layout.Point{X: x, Y: y}))
		}
	}
	return roots
}

// numbered names each variable by the order in which it first appears.
func numbered[V comparable](lists [][]V) [][]int {
	numbers, result := map[V]int{}, make([][]int, len(lists))
	for i, list := range lists {
		for _, v := range list {
			if _, ok := numbers[v]; !ok {
				numbers[v] = len(numbers)
			}
			result[i] = append(result[i], numbers[v])
		}
	}
	return result
}

// drawnPorts returns the joints at the inputs and outputs of the box of an edge, whichever way up it is.
func drawnPorts(marks []mark, j joints, e diagram.Edge) (in, out []layout.Point) {
	for _, m := range marks {
		if name, flipped := strings.CutSuffix(m.label.String(), "ᵀ"); m.shape <= shapeScalar && name == new(artist).boxLabel(e.Of).String() {
			in, out = j.along(m.rect, m.rect.Min.Y), j.along(m.rect, m.rect.Max.Y)
			if flipped || len(in) != len(e.In) {
				return out, in
			}
		}
	}
	return in, out
}

func TestDrawnConnectionsAreTheDiagrams(t *testing.T) {
	eachPicture(t, false, func(s specimen, _ metrics, p picture) error {
		g, err := diagram.Open(s.bare, nil)
		if err != nil {
			return err
		}
		marks := p.marks(p.length)
		j := jointsOf(marks)
		want, got := [][]diagram.Var{g.In, g.Out}, make([][]layout.Point, 2)
		for _, m := range marks {
			switch {
			case m.shape == shapeInput && m.label != nil:
				got[0] = append(got[0], j.along(m.rect, m.rect.Max.Y)...)
			case m.shape == shapeOutput && m.label != nil:
				got[1] = append(got[1], j.along(m.rect, m.rect.Min.Y)...)
			}
		}
		for _, e := range g.Edges {
			in, out := drawnPorts(marks, j, e)
			want, got = append(want, e.In, e.Out), append(got, in, out)
		}
		if diff := cmp.Diff(numbered(want), numbered(got)); diff != "" {
			return fmt.Errorf("connections (-want +got):\n%s", diff)
		}
		variables := map[layout.Point]bool{}
		for end := range j {
			variables[j.root(end)] = true
		}
		if len(variables) != len(g.Wires) {
			return fmt.Errorf("%d wires are drawn, of %d", len(variables), len(g.Wires))
		}
		return nil
	})
}

func TestTerminalWiresOnlyCross(t *testing.T) {
	eachPicture(t, true, func(_ specimen, m metrics, p picture) error {
		if !m.style.Square {
			return nil
		}
		type passage struct {
			at     layout.Point
			across bool
		}
		marks := p.marks(p.length)
		j, owners := jointsOf(marks), map[passage]layout.Point{}
		for _, wire := range marks {
			for i := 1; i < len(wire.route); i++ {
				a, b := wire.route[i-1].To, wire.route[i].To
				if a.X != b.X && a.Y != b.Y {
					return fmt.Errorf("%v slants", wire.route)
				}
				for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
					for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
						cell := passage{layout.Point{X: x, Y: y}, a.Y == b.Y}
						if other, ok := owners[cell]; ok && other != j.root(wire.route[0].To) {
							return fmt.Errorf("two wires share %v", cell)
						}
						owners[cell] = j.root(wire.route[0].To)
					}
				}
			}
		}
		return nil
	})
}

func TestSameInputGivesSameBytes(t *testing.T) {
	write := func(seed uint64, path string) []byte {
		g := newGenerator(seed, true)
		d := g.layers(g.wiresUpTo(3), 1).framed
		text, err := Text(Options{}, d)
		if err != nil {
			t.Fatal(err)
		}
		f, err := Figure(Options{}, d)
		if err != nil {
			t.Fatal(err)
		}
		format, _ := figure.FormatOf(path)
		out := bytes.NewBufferString(text)
		if err := format(out, f); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	for i, path := range []string{"a.png", "a.pdf", "a.pdf", "a.svg", "a.svg", "a.svg", "a.tikz", "a.tikz"} {
		if first := write(uint64(i), path); !bytes.Equal(first, write(uint64(i), path)) {
			t.Errorf("seed %d gives two different %s", i, path)
		}
	}
}

func TestEveryArrowOfADAGIsDrawn(t *testing.T) {
	drawn := 0
	for seed := range uint64(200) {
		g := newGenerator(seed, true)
		d := g.layers(g.wiresUpTo(3), 1).framed
		options := Options{DAG: true, LeftToRight: seed&1 == 1}
		text, err := Text(options, d)
		if errors.Is(err, errNoDAG) {
			continue
		}
		f, err := Figure(options, d)
		if err != nil || strings.Contains(f.InlineSVG(), "NaN") {
			t.Fatalf("seed %d: %v", seed, err)
		}
		a := newArtist(options, metrics{})
		dag, _ := a.dagOf(a.trace(d, 0))
		hidden := 0 // an arrow into a factor has no head of its own in the terminal
		for _, l := range dag.links {
			if dag.nodes[l.to.Node].shape == shapeFactor {
				hidden++
			}
		}
		if heads := strings.Count(text, "▲") + strings.Count(text, "▶"); heads != len(dag.links)-hidden {
			t.Errorf("seed %d has %d arrows, want %d:\n%s", seed, heads, len(dag.links)-hidden, text)
		}
		drawn++
	}
	if drawn < 100 {
		t.Errorf("only %d diagrams had a DAG", drawn)
	}
}
