package eval_test

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
	"sdc/internal/unparse"
)

var seeds = flag.Uint64("seeds", 1200, "how many random diagrams each property is tested on")

var roomy = eval.Options{Memory: 1 << 30, Work: 1e13, Threads: 1}

// forSeeds tests a property in many worlds, some with extreme numbers and some with little memory, in which
// small tables take the paths of large ones. It fails if the property could be judged in too few.
func forSeeds(t *testing.T, p property) { forSomeSeeds(t, *seeds, p) }

type property func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) (judged bool)

func forSomeSeeds(t *testing.T, count uint64, property property) {
	t.Parallel()
	judged := uint64(0)
	for seed := range count {
		w, options := diagramtest.New(seed), roomy
		w.Extreme, w.Varying = seed%3 == 0, seed%2 == 0
		if seed%7 == 0 {
			w.Wires[1].Size = 5
		}
		options.Memory = []int64{1 << 30, 1 << 30, 2048, 512, 256}[seed%5]
		if property(t, w, eval.New(w, options)) {
			judged++
		}
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
	if judged < count/2 {
		t.Errorf("only %d of %d seeds could be judged", judged, count)
	}
}

func refused(err error) bool {
	return err != nil && !errors.Is(err, eval.ErrNoValue) && strings.Contains(err.Error(), "--memory")
}

// agree reports whether the two evaluators agree that there is a value, and fails the test if they differ.
func agree(t *testing.T, d *diagram.Diagram, err error, noValue bool) bool {
	t.Helper()
	if err != nil && !errors.Is(err, eval.ErrNoValue) || (err != nil) != noValue {
		t.Errorf("error %v, but lacking a value is %v, for\n%s", err, noValue, unparse.Expr(d))
	}
	return err == nil && !noValue
}

func compare(t *testing.T, d *diagram.Diagram, got *tensor.Table, want []entry) {
	t.Helper()
	if got.Len() != len(want) {
		t.Fatalf("got %d entries, want %d, for\n%s", got.Len(), len(want), unparse.Expr(d))
	}
	for i, e := range want {
		if !e.near(got.At(i)) {
			t.Errorf("entry %d is %v, want %v, for\n%s", i, got.At(i), e.value, unparse.Expr(d))
			return
		}
	}
}

// checkTable compares two rounds of the table of d with the naive ones.
func checkTable(t *testing.T, w *diagramtest.World, e *eval.Evaluator, d *diagram.Diagram) (judged bool) {
	t.Helper()
	zero := eval.Zero(w.IntN(2))
	job, err := e.Table(t.Context(), d, zero)
	if refused(err) {
		return false
	}
	for range 2 {
		oracle, want := evaluateNaively(w, d, zero)
		var got *tensor.Table
		if job != nil {
			got, err = job.Run(t.Context())
		}
		if !oracle.delicate && agree(t, d, err, oracle.noValue) {
			compare(t, d, got, want.entries)
			judged = true
		}
		w.Refill()
	}
	return judged
}

func TestTablesMatchTheNaiveOnes(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) (judged bool) {
		for range 3 { // later diagrams share parts with earlier ones
			judged = checkTable(t, w, e, w.Diagram(w.Type(2), w.Type(2), w.IntN(2) == 0, 1+w.IntN(4))) || judged
		}
		return judged
	})
}

// model returns a state on n variables, each from a channel or box on some earlier ones.
func model(w *diagramtest.World, in, out diagram.Type) *diagram.Diagram {
	g := &diagram.Graph{Wires: slices.Concat(in, out)}
	for v := range diagram.Var(len(g.Wires)) {
		if int(v) < len(in) {
			g.In = append(g.In, v)
			continue
		}
		var parents []diagram.Var
		for range min(int(v), w.IntN(4)) {
			parents = append(parents, diagram.Var(w.IntN(int(v))))
		}
		of := w.Box(diagram.Kind(w.IntN(5)%3), g.TypeOf(parents), g.Wires[v:v+1])
		g.Edges, g.Out = append(g.Edges, diagram.Edge{Of: of, In: parents, Out: []diagram.Var{v}}), append(g.Out, v)
	}
	return diagram.Net(g)
}

func longType(w *diagramtest.World, n int) (t diagram.Type) {
	for len(t) < n {
		t = append(t, w.Type(1)...)
	}
	return t
}

func TestExpectedLogsOfManyFactors(t *testing.T) {
	forSomeSeeds(t, *seeds/3, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		in, out := w.Type(1), longType(w, 7)
		p := model(w, in, out)
		// The product of several models has enough factors for their logs to share one pass.
		g := &diagram.Graph{Wires: slices.Concat(in, out)}
		for v := range diagram.Var(len(g.Wires)) {
			g.In = append(g.In, v)
		}
		g.In, g.Out = g.In[:len(in)], g.In[len(in):]
		for _, of := range []*diagram.Diagram{p, p, model(w, in, out), p, p, p, p}[w.IntN(4):] {
			g.Edges = append(g.Edges, diagram.Edge{Of: of, In: g.In, Out: g.Out})
		}
		return checkTable(t, w, e, diagramtest.Surprise([]*diagram.Diagram{p, diagram.Net(g)}[w.IntN(2)], diagram.Net(g)))
	})
}

func state(w *diagramtest.World) *diagram.Diagram {
	if w.IntN(2) == 0 {
		return model(w, nil, longType(w, 7))
	}
	return w.Diagram(nil, w.Type(5), false, 1+w.IntN(3))
}

func TestMarginalsMatchTheNaiveOnes(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		d := state(w)
		oracle, joint := evaluateNaively(w, d, eval.ZeroIsError)
		job, err := e.Marginals(t.Context(), d)
		if refused(err) || oracle.delicate {
			return false
		}
		each, sum, err := job.Run(t.Context())
		if !agree(t, d, err, oracle.noValue) {
			return false
		}
		compare(t, d, tensor.FromNumbers(nil, []tensor.Number{sum}), []entry{total(joint.entries)})
		if sum.IsZero() != (each == nil) {
			t.Errorf("the total is %v, with %d marginals", sum, len(each))
		}
		for i, got := range each {
			want, stride := make([]entry, d.Out[i].Size), int(d.Out[i+1:].Entries())
			for k, e := range joint.entries {
				want[k/stride%len(want)] = want[k/stride%len(want)].plus(exactly(e.value.Div(sum)))
			}
			compare(t, d, got, want)
		}
		return true
	})
}

func TestArgmaxOfAStateIsAGreatestEntry(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		d := state(w)
		oracle, joint := evaluateNaively(w, d, eval.ZeroIsError)
		best := diagram.Argmax(nil, d)
		job, err := e.Point(t.Context(), best, eval.ZeroIsError)
		if refused(err) || oracle.delicate || !eval.IsPoint(best) {
			return false
		}
		at, err := job.Run(t.Context())
		if !agree(t, d, err, oracle.noValue || total(joint.entries).value.IsZero()) {
			return false
		}
		got := joint.entries[flat(d.Out, func(i int) int { return at[i] })]
		if want := joint.entries[oracle.argmax(joint.entries, false)]; !want.near(got.value) {
			t.Errorf("the entry at %v is %v, but the greatest is %v, for\n%s", at, got.value, want.value, unparse.Expr(d))
		}
		return true
	})
}

func TestSamplesFollowTheState(t *testing.T) {
	forSeeds(t, func(t *testing.T, w *diagramtest.World, e *eval.Evaluator) bool {
		const draws = 60
		d := state(w)
		oracle, joint := evaluateNaively(w, d, eval.ZeroIsError)
		job, err := e.Sample(t.Context(), d, eval.ZeroIsError)
		if refused(err) || oracle.delicate {
			return false
		}
		sum, counts := total(joint.entries).value, make([]float64, len(joint.entries))
		for range draws {
			at, err := job.Run(t.Context(), w.Rand)
			if !agree(t, d, err, oracle.noValue || sum.IsZero()) {
				return false
			}
			counts[flat(d.Out, func(i int) int { return at[i] })]++
		}
		for i, count := range counts {
			// By Chernoff's bound, a count this unlikely has a chance below e^-20.
			p, q := joint.entries[i].value.Div(sum).Float(), count/draws
			if draws*(divergence(q, p)+divergence(1-q, max(1-p, 0))) > 20 {
				t.Errorf("entry %d has chance %g, but was drawn %g times in %d, for\n%s", i, p, count, draws, unparse.Expr(d))
			}
		}
		return true
	})
}

func divergence(q, p float64) float64 {
	if q == 0 {
		return 0
	}
	return q * math.Log(q/p)
}

// lattice returns a grid of boxes on neighbouring variables, with some of them as outputs.
func lattice(w *diagramtest.World, wire *diagram.Wire, side, outputs int) *diagram.Diagram {
	g := &diagram.Graph{Wires: slices.Repeat(diagram.Type{wire}, side*side)}
	for v := range diagram.Var(side * side) {
		for _, u := range []diagram.Var{v + 1, v + diagram.Var(side)} {
			if int(u) < side*side && (u != v+1 || int(u)%side > 0) {
				g.Edges = append(g.Edges, diagram.Edge{Of: w.Box(diagram.Channel, g.Wires[:1], g.Wires[:1]), In: []diagram.Var{v}, Out: []diagram.Var{u}})
			}
		}
		if int(v) < outputs {
			g.Out = append(g.Out, v)
		}
	}
	return diagram.Net(g)
}

func entriesOf(tables ...*tensor.Table) (entries []entry) {
	for _, table := range tables {
		for i := range table.Len() {
			entries = append(entries, exactly(table.At(i)))
		}
	}
	return entries
}

func TestThreadsAndMemoryChangeNothing(t *testing.T) {
	t.Parallel()
	w := diagramtest.New(1)
	d := lattice(w, &diagram.Wire{Name: "S", Size: 12}, 4, 3)
	results := func(options eval.Options) (tables []*tensor.Table, draw []int) {
		e := eval.New(w, options)
		each, _, err := must(e.Marginals(t.Context(), d))(t).Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		tables = append([]*tensor.Table{valueOf(t, e, d), valueOf(t, e, diagramtest.Surprise(d, d))}, each...)
		return tables, must(must(e.Sample(t.Context(), d, eval.ZeroIsError))(t).Run(t.Context(), rand.New(rand.NewPCG(1, 1))))(t)
	}
	want, wantDraw := results(roomy)
	got, gotDraw := results(eval.Options{Memory: roomy.Memory, Work: roomy.Work, Threads: 2})
	if !slices.Equal(entriesOf(got...), entriesOf(want...)) {
		t.Error("two threads gave other bytes")
	}
	if diff := cmp.Diff(wantDraw, gotDraw); diff != "" {
		t.Errorf("two threads drew another sample:\n%s", diff)
	}
	got, _ = results(eval.Options{Memory: 100_000, Work: roomy.Work, Threads: 1})
	for i := range want {
		compare(t, d, got[i], entriesOf(want[i]))
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func valueOf(t *testing.T, e *eval.Evaluator, d *diagram.Diagram) *tensor.Table {
	t.Helper()
	return must(must(e.Table(t.Context(), d, eval.ZeroIsError))(t).Run(t.Context()))(t)
}
