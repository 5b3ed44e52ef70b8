package unparse_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/diagramtest"
	"sdc/internal/scripttest"
	"sdc/internal/unparse"
)

const seeds = 400

// valueOf returns the entries of d, or nil if it has no value.
func valueOf(t *testing.T, slots eval.Slots, d *diagram.Diagram) []float64 {
	t.Helper()
	job, err := eval.New(slots, eval.Options{Memory: 1 << 28, Work: 1e9, Threads: 1}).Table(t.Context(), d, eval.ZeroIsZero)
	if err != nil {
		t.Fatal(err)
	}
	table, err := job.Run(t.Context())
	if err != nil {
		return nil
	}
	data, _ := table.Floats()
	return data
}

// randomDiagram returns a diagram with no argmax, whose ties may go another way when it is written differently.
func randomDiagram(w *diagramtest.World) *diagram.Diagram {
	for {
		d, plain := w.Diagram(w.Type(2), w.Type(2), w.IntN(2) == 0, 1+w.IntN(4)), true
		diagram.Walk(func(part *diagram.Diagram) { plain = plain && part.Op != diagram.OpArgmax }, d)
		if plain {
			return d
		}
	}
}

// namesakes gives each box the table of a world's box of the same name.
type namesakes struct {
	*diagramtest.World
	boxes map[string]*diagram.Box
}

func (n namesakes) Table(b *diagram.Box) *tensor.Table { return n.World.Table(n.boxes[b.Name]) }

func (n namesakes) Point(b *diagram.Box) []int { return n.World.Point(n.boxes[b.Name]) }

func TestExprKeepsTypeAndValue(t *testing.T) {
	for seed := range uint64(seeds) {
		w := diagramtest.New(seed)
		d := randomDiagram(w)
		var declared strings.Builder
		declared.WriteString("wire X = {a, b}  wire Y = 3  wire Z = 2  wire One = 1\n")
		slots := namesakes{w, map[string]*diagram.Box{}}
		_, boxes := unparse.Contents(d)
		for _, b := range boxes {
			slots.boxes[b.Name] = b
			keyword, arrow := "box", "->"
			switch {
			case b.IsPoint():
				keyword = "function"
			case b.Signed():
				arrow = "~>"
			}
			fmt.Fprintln(&declared, keyword, b.Name, ":", b.In, arrow, b.Out)
		}
		text := unparse.Expr(d)
		again := scripttest.Diagram(t, declared.String(), text)
		diagram.Walk(func(part *diagram.Diagram) {
			if part.Op == diagram.OpBox {
				part.Box.Kind = slots.boxes[part.Box.Name].Kind // no declaration makes an Extended box
			}
		}, again)
		if fmt.Sprint(again.In, again.Out) != fmt.Sprint(d.In, d.Out) || again.Signed && !d.Signed {
			t.Fatalf("seed %d: the type changes:\n%s", seed, text)
		}
		if want := valueOf(t, w, d); want != nil {
			if diff := cmp.Diff(want, valueOf(t, slots, again), cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
				t.Fatalf("seed %d: the value changes:\n%s\n%s", seed, text, diff)
			}
		}
	}
}

// values gives a script the tables of a world, and of one more box.
type values struct {
	*diagramtest.World
	extra   *diagram.Box
	entries []float64
}

func (v values) Entries(b *diagram.Box) []float64 {
	if b == v.extra {
		return v.entries
	}
	data, _ := v.Table(b).Floats()
	return data
}

func TestScriptStandsAlone(t *testing.T) {
	awkward := []string{"lib.f", "lib_f", "id", "norm", "x", "X", "part", "[0.5, 0.5]", `net."a b"`, "obs[3]", "t + 1", "data", "_", "in"}
	infinite := func(x float64) bool { return math.IsInf(x, 0) }
	for seed := range uint64(seeds) {
		w := diagramtest.New(seed)
		w.Wires = append(w.Wires,
			&diagram.Wire{Name: "net.X", Size: 3, Labels: []string{"<5", "in", "_"}},
			&diagram.Wire{Name: "copy", Size: 9})
		d := randomDiagram(w)
		v := values{w, &diagram.Box{Name: "value", In: d.In, Out: d.Out, Kind: diagram.Real}, valueOf(t, w, d)}
		writable := v.entries != nil && !slices.ContainsFunc(v.entries, infinite)
		_, boxes := unparse.Contents(d)
		for _, b := range boxes {
			b.Name = awkward[w.IntN(len(awkward))]
			writable = writable && (b.IsPoint() || !slices.ContainsFunc(v.Entries(b), infinite))
		}
		if !writable {
			continue
		}
		text := unparse.Script(unparse.Claim{Left: d, Op: ast.Equal, Right: diagram.Of(v.extra), Within: -1}, v)
		if results, _ := scripttest.Run(t, text); results[0].Claim.Verdict != claims.Holds {
			t.Fatalf("seed %d: %s\n%s", seed, results[0].Claim.Reason, text)
		}
	}
}

func TestNumbersReadBackExactly(t *testing.T) {
	_, session := scripttest.Run(t, "")
	w := diagramtest.New(0)
	for range seeds {
		for _, x := range []float64{float64(w.IntN(50)) / float64(1+w.IntN(50)), math.Ldexp(w.Float64(), w.IntN(2000)-1000), w.Float64()} {
			text := unparse.Expr(diagram.Number(x))
			if got := read(t, session, text); got.Op != diagram.OpNumber || got.Value.Float() != x {
				t.Fatalf("%v is written as %s", x, text)
			}
		}
	}
}

func TestNumbersKeepTheirRange(t *testing.T) {
	huge, two := diagram.Number(1e300), diagram.Number(2)
	for want, d := range map[string]*diagram.Diagram{
		"1e300 * 1e300":      diagram.Par(huge, huge),
		"2 / (0 * id[1])":    diagram.Quotient(nil, two, diagram.Number(0)),
		"2 * id[1] - 1e300":  diagram.Sum(nil, two, diagram.Negate(huge)),
		"exp(1e300 * id[1])": diagram.Exp(nil, huge),
	} {
		if got := unparse.Expr(d); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		scripttest.Diagram(t, "", want)
	}
}
