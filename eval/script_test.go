package eval_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// frugal limits turn a table or a plan that should not be needed into an error.
var frugal = script.Options{Memory: 4 << 20, Work: 5e7}

const coins = `wire S = {a, b}
dist p : S = [0.3, 0.7]
channel f : S -> S = [[0.9, 0.1], [0.2, 0.8]]
`

// lets returns n lets, each of which is body with the one before in place of every #.
func lets(first, body string, n int) string {
	text := "let a0 = " + first + "\n"
	for i := range n {
		text += fmt.Sprintf("let a%d = %s\n", i+1, strings.ReplaceAll(body, "#", fmt.Sprint("a", i)))
	}
	return text
}

func TestStructureIsUsed(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"structure":        string(must(os.ReadFile("testdata/structure.sd"))(t)),
		"doubling chain":   coins + lets("f^9", "# ; #", 60) + "check S.a^9 ; a60 ; flip(S.b^9) == 3^-9",
		"doubling sum":     coins + lets("f^40", "# + #", 60) + "check p^40 ; a60 ; discard[S^40] == 2^60",
		"doubling product": coins + lets("p", "times(#, #)", 55) + "check argmax(a55) == S.b",
		"deep lets":        coins + lets("p", "norm(# ; f)", 2000) + "check a2000 == [2/3, 1/3]",
	} {
		results, _, err := scripttest.Try(t, &source.File{Name: name, Text: text}, frugal)
		if err != nil || len(results) == 0 {
			t.Errorf("%s: %v", name, err)
		}
		for _, r := range results {
			if r.Claim == nil || !r.Claim.Verdict.OK() {
				t.Errorf("%v: %+v", r.Place, r.Claim)
			}
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	t.Parallel()
	clique := `effect e : S * S = [[1, 2], [2, 1]]
print model () -> () { for i in 1..70 { x[i] <- p }  for i in 1..69 { for j in i+1..70 { factor e(x[i], x[j]) } } }`
	for text, want := range map[string]string{
		"print p^40": "--memory",
		clique:       "--work",
		lets("logbox(p^40)", "# + f^40 ; #", 60) + "print p^40 ; a60": "--memory",
		lets("2 * p", "times(#, #)", 70) + "print a70":                "limit of range",
		"print norm(S.a ; copy ; id * flip(S.b)) ; discard":           "impossible",
		"print 0 * norm(0 * p)":                                       "impossible",
		"print logbox(p * S.a) - logbox(p * S.a)":                     "∞ − ∞ at (a, b)",
		"print S.a ; exp(logbox(S.a))":                                "exp of +∞ at b",
		"print p / (S.a ; flip(S.b))":                                 "divides by 0",
		"print S.a ; argmax(flip(S.a) ; p) ; discard":                 "argmax has no value at b",
		"print argmax(p^20 ; flip(p^20) * (0 * p^20))":                "argmax has no value",
		"print sample(0 * p)":                                         "impossible",
	} {
		_, _, err := scripttest.Try(t, &source.File{Name: "x.sd", Text: coins + text}, frugal)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s\ngives %v, want %q", text, err, want)
		}
	}
}

func TestImpossibleEvidenceIsAKindOfNoValue(t *testing.T) {
	w := diagramtest.New(0)
	e := eval.New(w, roomy)
	_, err := must(e.Table(t.Context(), diagram.Norm(nil, diagram.Number(0)), eval.ZeroIsError))(t).Run(t.Context())
	if _, placed := errors.AsType[*source.Error](err); !placed || !errors.Is(err, eval.ErrImpossible) || !errors.Is(err, eval.ErrNoValue) {
		t.Errorf("got %#v", err)
	}
	_, err = must(e.Table(t.Context(), diagram.Argmax(nil, diagram.Number(0)), eval.ZeroIsZero))(t).Run(t.Context())
	if errors.Is(err, eval.ErrImpossible) || !errors.Is(err, eval.ErrNoValue) {
		t.Errorf("got %#v", err)
	}
}

func TestJobsShareWhatDoesNotVary(t *testing.T) {
	w := diagramtest.New(0)
	e, wire := eval.New(w, roomy), w.Wires[1:2]
	step, d := w.Box(diagram.Channel, wire, wire), w.Box(diagram.Channel, nil, wire)
	for i := range 300 {
		d = diagram.Named(&diagram.Name{Text: "d"}, diagram.Norm(nil, diagram.Seq(d, step)))
		job := must(e.Table(t.Context(), diagramtest.Surprise(d, d), eval.ZeroIsError))(t)
		if must(job.Run(t.Context()))(t); job.Work() > 100 {
			t.Fatalf("job %d takes %g operations", i, job.Work())
		}
	}
}

func TestACancelledJobCanRunAgain(t *testing.T) {
	w, options := diagramtest.New(0), roomy
	d := lattice(w, &diagram.Wire{Name: "S", Size: 24}, 4, 1)
	want := valueOf(t, eval.New(w, options), d)
	ctx, cancel := context.WithCancel(t.Context())
	options.Progress = func(_, _ float64) { cancel() }
	options.Memory = 200_000
	job := must(eval.New(w, options).Table(ctx, d, eval.ZeroIsError))(t)
	if _, err := job.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	compare(t, d, must(job.Run(t.Context()))(t), entriesOf(want))
}

func TestIsPoint(t *testing.T) {
	for expr, want := range map[string]bool{
		"S.a * argmax(p) ; swap ; copy * discard":    true,
		"model () -> (x, x) { x <- S.b }":            true,
		"S.a ; f":                                    false,
		"S.a * S.b ; merge":                          false,
		"model () -> (x) { x <- ones[S]  y <- S.a }": false,
	} {
		if got := eval.IsPoint(scripttest.Diagram(t, coins, expr)); got != want {
			t.Errorf("IsPoint(%s) is %v", expr, got)
		}
	}
}

// exported is the slots and the diagram of an exported contraction.
type exported struct {
	*diagramtest.World
	tables map[*diagram.Box]*tensor.Table
}

func (x exported) Table(b *diagram.Box) *tensor.Table { return x.tables[b] }

func TestExportsHaveTheSameValue(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		w.Extreme = false
		d := w.Diagram(w.Type(2), w.Type(2), w.IntN(4) == 0, 1+w.IntN(3))
		oracle, want := evaluateNaively(w, d, eval.ZeroIsError)
		x, err := e.Export(t.Context(), d)
		if err != nil || oracle.delicate || oracle.noValue {
			return false
		}
		g, slots := &diagram.Graph{}, exported{w, map[*diagram.Box]*tensor.Table{}}
		for _, size := range x.Sizes {
			g.Wires = append(g.Wires, &diagram.Wire{Name: "W", Size: size})
		}
		vars := func(indices []int) (list []diagram.Var) {
			for _, index := range indices {
				list = append(list, diagram.Var(index))
			}
			return list
		}
		for i, table := range x.Tables {
			box := &diagram.Box{Name: "t", In: g.TypeOf(vars(x.Indices[i]))}
			slots.tables[box], g.Edges = table, append(g.Edges, diagram.Edge{Of: diagram.Of(box), In: vars(x.Indices[i])})
		}
		g.In, g.Out = vars(x.Output[:len(d.In)]), vars(x.Output[len(d.In):])
		back := diagram.Net(g)
		if x.Normalise {
			back = diagram.Norm(nil, back)
		}
		compare(t, d, valueOf(t, eval.New(slots, roomy), back), want.entries)
		left := len(x.Tables)
		for _, places := range x.Path {
			if slices.Max(places) >= left {
				t.Errorf("the path %v has too few tables", x.Path)
			}
			left -= len(places) - 1
		}
		return left == 1
	})
}

func TestExportLeavesTheWorkToOthers(t *testing.T) {
	w := diagramtest.New(0)
	d := lattice(w, &diagram.Wire{Name: "S", Size: 8}, 5, 1)
	x := must(eval.New(w, eval.Options{Memory: 100_000, Work: 1e4, Threads: 1}).Export(t.Context(), diagram.Norm(nil, d)))(t)
	if len(x.Tables) != len(d.Net.Edges) || len(x.Sliced) == 0 || !x.Normalise {
		t.Errorf("got %d tables, sliced at %v, with Normalise %v", len(x.Tables), x.Sliced, x.Normalise)
	}
}

func TestRepeatDoesNotDrift(t *testing.T) {
	t.Parallel()
	text := coins + `var V = f
box leaky : S -> S = [[0.5, 0.499999999999], [0.499999999999, 0.5]]
check S.a ; repeat(10^15, V) == [2/3, 1/3]
check repeat(10^15, flip(V)) ; flip(S.a) == flip(2/3 * S.a + 1/3 * S.b)
check S.a * S.b ; repeat(10^15 + 1, swap ; V * f) ; id * discard[S] == [2/3, 1/3]
check S.a ; repeat(10^12, leaky) ; discard == exp(-1) within 1e-3`
	results, _, err := scripttest.Try(t, &source.File{Name: "x.sd", Text: text}, frugal)
	if err != nil || len(results) != 4 {
		t.Fatalf("got %d results, and %v", len(results), err)
	}
	for _, r := range results {
		if !r.Claim.Verdict.OK() {
			t.Errorf("%v: %+v", r.Place, r.Claim)
		}
	}
}
