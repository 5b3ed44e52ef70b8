package eval_test

// This file holds rolled loops to the same loops unrolled.

import (
	"errors"
	"math"
	"slices"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
)

// A loops makes random rolled diagrams.
type loops struct {
	*diagramtest.World
	// steps bounds the steps of a loop.
	steps int
	// giveAll has every variable be an output or in a bundle.
	giveAll bool
}

func (w loops) pick(vars []diagram.Var, n int) (some []diagram.Var) {
	for range min(n, len(vars)) {
		some = append(some, vars[w.IntN(len(vars))])
	}
	return some
}

// read returns a box that a loop reads: a point, a point with gaps, or a table.
func (w loops) read(loop *diagram.Loop, wire *diagram.Wire, base *diagram.Box) *diagram.Diagram {
	read := diagram.Read{Box: &diagram.Box{Name: "item", Out: diagram.Type{wire}}, Offset: w.IntN(2), Stride: 1 + w.IntN(2), Base: base}
	items := read.Offset + read.Stride*loop.Steps + 2*w.steps
	if w.IntN(4) == 0 {
		read.Offset, read.Stride = read.Offset+read.Stride*(loop.Steps-1), -read.Stride
	}
	var data []float64
	for kind := w.IntN(4); items > 0; items-- {
		switch kind {
		case 0:
			for range wire.Size {
				data = append(data, 0.1+w.Float64())
			}
		case 1:
			read.Gaps, data = true, append(data, float64(w.IntN(wire.Size+1)+diagram.Gap))
		default:
			read.Box.Kind, data = diagram.Function, append(data, float64(w.IntN(wire.Size)))
		}
	}
	read.Series = &diagram.Box{Name: "series", Table: tensor.New(nil, data)}
	loop.Reads = append(loop.Reads, read)
	return diagram.Of(read.Box)
}

// box returns a box that seldom has zeros, since long loops would then nearly always be impossible.
func (w loops) box(in, out diagram.Type) *diagram.Diagram {
	d := w.Box(diagram.Kind(w.IntN(2)), in, out)
	if w.IntN(8) > 0 {
		d = diagram.Sum(nil, d, diagram.Par(diagram.Discard(in), diagram.Flip(diagram.Discard(out))))
	}
	if w.IntN(6) == 0 {
		d = diagram.Norm(nil, d)
	}
	return d
}

// grow adds variables, observations and loops to g, and returns the variables that could be its outputs.
func (w loops) grow(g *diagram.Graph, loop *diagram.Loop, base *diagram.Box, wires diagram.Type, depth int) (set, bundles []diagram.Var) {
	known := slices.Clone(g.In)
	add := func(d *diagram.Diagram, in []diagram.Var) []diagram.Var {
		out := g.Add(d.Out)
		g.Edges = append(g.Edges, diagram.Edge{Of: d, In: in, Out: out})
		return out
	}
	for _, wire := range wires {
		parents := w.pick(known, w.IntN(3))
		if loop != nil && w.IntN(4) == 0 {
			parents = append(parents, add(w.read(loop, w.Wires[0], base), nil)...)
		}
		v := add(w.box(g.TypeOf(parents), diagram.Type{wire}), parents)
		known, set = append(known, v...), append(set, v...)
		if loop != nil && w.IntN(2) == 0 {
			seen := w.Wires[w.IntN(2)]
			add(diagram.Seq(w.box(g.TypeOf(v), diagram.Type{seen}), diagram.Flip(w.read(loop, seen, base))), v)
		}
		if depth > 0 && (loop == nil || w.IntN(3) == 0) {
			in := w.pick(known, w.IntN(4))
			carried := w.IntN(min(len(in), 2) + 1)
			out := add(w.scan(g.TypeOf(in), carried, loop, depth-1), in)
			known, bundles = append(known, out[:carried]...), append(bundles, out[carried:]...)
			if !w.giveAll {
				set = append(set, out[:carried]...)
			}
		}
	}
	return set, bundles
}

func (w loops) scan(in diagram.Type, carried int, outer *diagram.Loop, depth int) *diagram.Diagram {
	loop, g := &diagram.Loop{Steps: 1 + w.IntN(w.steps), Carried: carried}, diagram.Boundary(in, nil)
	var base *diagram.Box
	if outer != nil {
		base = &diagram.Box{Name: "row", Out: diagram.Type{{Name: "Row", Size: outer.Steps}}, Kind: diagram.Function}
		outer.Reads = append(outer.Reads, diagram.Read{Box: base, Stride: 1})
	}
	set, bundles := w.grow(g, loop, base, slices.Concat(in[:carried], w.Type(1)), depth)
	for i, wire := range in[:carried] {
		candidates := slices.DeleteFunc(slices.Concat(set, g.In), func(v diagram.Var) bool { return g.Wires[v] != wire })
		g.Out = append(g.Out, candidates[w.IntN(1+(len(candidates)-1)*(w.IntN(2+i)/2+w.IntN(4)/3)/2)])
	}
	if !w.giveAll {
		set = w.pick(slices.Concat(set, g.In), w.IntN(3))
	}
	given := slices.Concat(set, bundles)
	g.Out = append(g.Out, given...)
	if cut := w.IntN(len(given) + 1); cut > 0 && cut < len(given) {
		return diagram.Scan(loop, diagram.Net(g), cut, len(given)-cut)
	} else if len(given) > 0 {
		return diagram.Scan(loop, diagram.Net(g), len(given))
	}
	return diagram.Scan(loop, diagram.Net(g))
}

// state returns a state with some scans in it.
func (w loops) state() *diagram.Diagram {
	g := &diagram.Graph{}
	set, bundles := w.grow(g, nil, nil, longType(w.World, 1+w.IntN(2)), 1+w.IntN(2))
	if !w.giveAll {
		set = w.pick(set, w.IntN(3))
	}
	g.Out = slices.Concat(set, bundles)
	if w.IntN(2) == 0 {
		return diagram.Infer(nil, diagram.Net(g))
	}
	return diagram.Net(g)
}

// forLoops is forSeeds with enough memory for the tapes, and loops long enough for data to repeat in some.
func forLoops(t *testing.T, property func(t *testing.T, w loops, e *eval.Evaluator) (judged bool)) {
	t.Parallel()
	judged := uint64(0)
	for seed := range *seeds / 2 {
		w := loops{diagramtest.New(seed), []int{2, 4, 4, 30}[seed%4], seed%3 == 0}
		w.Varying, w.Extreme = seed%2 == 0, seed%5 == 0
		if property(t, w, eval.New(w, roomy).KeepSamplesRolled()) {
			judged++
		}
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
	if judged < *seeds/4 {
		t.Errorf("only %d seeds could be judged", judged)
	}
}

func unroll(t *testing.T, d *diagram.Diagram) *diagram.Diagram { return must(diagram.Unroll(d))(t) }

// bothHaveValues fails the test if only one of two runs has a value.
func bothHaveValues(t *testing.T, got, want error) bool {
	t.Helper()
	if (got == nil) != (want == nil) || got != nil && !errors.Is(got, eval.ErrNoValue) {
		t.Errorf("rolled gives the error %v, and unrolled %v", got, want)
	}
	return got == nil && want == nil
}

func sameTables(t *testing.T, got, want []*tensor.Table) {
	t.Helper()
	a, b := entriesOf(got...), entriesOf(want...)
	if !slices.EqualFunc(a, b, func(x, y entry) bool { return y.near(x.value) }) {
		t.Errorf("rolled gives\n%v\nand unrolled\n%v", a, b)
	}
}

func TestRolledTables(t *testing.T) {
	forLoops(t, func(t *testing.T, w loops, e *eval.Evaluator) bool {
		g, loop := diagram.Boundary(w.Type(2), nil), &diagram.Loop{Steps: 1 + w.IntN(w.steps)}
		set, _ := w.grow(g, loop, nil, longType(w.World, 2), 0)
		g.Out = append(w.pick(set, w.IntN(3)), g.Add(w.Wires[1:2])...)
		g.Edges = append(g.Edges, diagram.Edge{Of: w.read(loop, w.Wires[1], nil), Out: g.Out[len(g.Out)-1:]})
		d := diagram.SumOver(nil, loop, diagram.Net(g))
		for w.IntN(4) > 0 && d.Op == diagram.OpSumOver || d.Out.Bundled() {
			g = diagram.Boundary(w.Type(2), nil)
			set, bundles := w.grow(g, nil, nil, longType(w.World, 1+w.IntN(2)), 1+w.IntN(2))
			w.giveAll, g.Out = false, append(w.pick(set, w.IntN(3)), bundles...)
			d = diagram.Net(g)
		}
		got, err := must(e.Table(t.Context(), d, eval.ZeroIsError))(t).Run(t.Context())
		want, wantErr := must(e.Table(t.Context(), unroll(t, d), eval.ZeroIsError))(t).Run(t.Context())
		if !bothHaveValues(t, err, wantErr) {
			return false
		}
		sameTables(t, []*tensor.Table{got}, []*tensor.Table{want})
		return true
	})
}

func TestRolledMarginals(t *testing.T) {
	forLoops(t, func(t *testing.T, w loops, e *eval.Evaluator) bool {
		d := w.state()
		if w.IntN(3) == 0 {
			d = diagram.Spread(d)
		}
		got, total, err := must(e.Marginals(t.Context(), d))(t).Run(t.Context())
		want, wantTotal, wantErr := must(e.Marginals(t.Context(), unroll(t, d)))(t).Run(t.Context())
		if !bothHaveValues(t, err, wantErr) {
			return false
		}
		if got != nil && len(got) != len(d.Out) {
			t.Errorf("%d marginals for %v", len(got), d.Out)
		}
		sameTables(t, append(got, tensor.Scalar(total)), append(want, tensor.Scalar(wantTotal)))
		return got != nil
	})
}

// entryAt returns the entry of an unrolled state at some positions.
func entryAt(t *testing.T, e *eval.Evaluator, d *diagram.Diagram, at []int) *tensor.Table {
	points := make([]*diagram.Diagram, len(d.Out))
	for i, wire := range d.Out {
		points[i] = diagram.Point(wire, at[i])
	}
	return valueOf(t, e, diagram.Seq(d, diagram.Flip(diagram.Par(points...))))
}

func TestRolledArgmax(t *testing.T) {
	forLoops(t, func(t *testing.T, w loops, e *eval.Evaluator) bool {
		w.giveAll = w.giveAll || w.steps > 4
		d := w.state()
		flat := unroll(t, d)
		job, err := e.Point(t.Context(), diagram.Argmax(nil, flat), eval.ZeroIsError)
		if err != nil || job.Work() > 1e6 {
			return false
		}
		want, wantErr := job.Run(t.Context())
		got, err := must(e.Point(t.Context(), diagram.Argmax(nil, diagram.Spread(d)), eval.ZeroIsError))(t).Run(t.Context())
		if !bothHaveValues(t, err, wantErr) {
			return false
		}
		sameTables(t, []*tensor.Table{entryAt(t, e, flat, got)}, []*tensor.Table{entryAt(t, e, flat, want)})
		return true
	})
}

func TestRolledSamplesFollowTheMarginals(t *testing.T) {
	forLoops(t, func(t *testing.T, w loops, e *eval.Evaluator) bool {
		const draws = 100
		w.steps = min(w.steps, 4)
		d := w.state()
		flat := unroll(t, d)
		want, _, err := must(e.Marginals(t.Context(), flat))(t).Run(t.Context())
		if err != nil || want == nil {
			return false
		}
		job, counts := must(e.Sample(t.Context(), d, eval.ZeroIsError))(t), map[[2]int]float64{}
		for i := range draws {
			at := must(job.Run(t.Context(), w.Rand))(t)
			if i < 3 && entryAt(t, e, flat, at).IsZero() {
				t.Errorf("%v is impossible", at)
			}
			for wire, position := range at {
				counts[[2]int{wire, position}]++
			}
		}
		for key, count := range counts {
			p, q := want[key[0]].At(key[1]).Float(), count/draws
			if draws*(divergence(q, p)+divergence(1-q, math.Max(1-p, 0))) > 22 {
				t.Errorf("%v has chance %g, but was drawn %g times in %d", key, p, count, draws)
			}
		}
		return true
	})
}

func TestRolledArgmaxIsAPointInOtherDiagrams(t *testing.T) {
	w := diagramtest.New(0)
	e, d := eval.New(w, roomy), hiddenMarkov(w, 3, 60, true)
	rolled, flat := diagram.Spread(d), unroll(t, d)
	got := valueOf(t, e, diagram.Seq(diagram.Argmax(nil, rolled), diagram.Flip(rolled)))
	sameTables(t, []*tensor.Table{got}, []*tensor.Table{valueOf(t, e, diagram.Seq(diagram.Argmax(nil, flat), diagram.Flip(flat)))})
}

// delayed returns a scan in which each state depends on the one that came some steps before.
func delayed(w *diagramtest.World, delay, steps int) *diagram.Diagram {
	wire := w.Wires[1:2]
	carried := slices.Repeat(wire, delay)
	body := diagram.Seq(diagram.Par(coarse(w, wire, wire), diagram.ID(carried[1:])), diagram.Swap(wire, carried[1:]))
	scan := diagram.Scan(&diagram.Loop{Steps: steps, Carried: delay}, body)
	return diagram.Seq(diagram.Flip(diagram.Discard(carried)), scan, diagram.Discard(carried))
}

func TestAScanThatCarriesTooMuchIsUnrolled(t *testing.T) {
	w := diagramtest.New(0)
	e, d := eval.New(w, roomy), delayed(w, 30, 100)
	sameTables(t, []*tensor.Table{valueOf(t, e, d)}, []*tensor.Table{valueOf(t, e, unroll(t, d))})
}

func TestLongScansArePlannedOrRefusedAtOnce(t *testing.T) {
	w := diagramtest.New(0)
	wire := diagram.Type{{Name: "S", Size: 40}}
	long := func(body *diagram.Diagram, groups ...int) *diagram.Diagram {
		scan := diagram.Scan(&diagram.Loop{Steps: diagram.StepLimit, Carried: 1}, body, groups...)
		g := &diagram.Graph{Wires: slices.Concat(wire, scan.Out), Out: []diagram.Var{0, 2}}
		g.Edges = []diagram.Edge{{Of: scan, In: g.Out[:1], Out: []diagram.Var{1, 2}}}
		return diagram.Net(g)
	}
	e, d := eval.New(w, roomy), long(diagram.Seq(coarse(w, wire, wire), diagram.Copy(wire)), 1)
	_, ofMarginals := e.Marginals(t.Context(), d)
	_, ofPath := e.Point(t.Context(), diagram.Argmax(nil, d), eval.ZeroIsError)
	_, ofSample := e.Sample(t.Context(), d, eval.ZeroIsError)
	_, ofTable := e.Table(t.Context(), d, eval.ZeroIsError)
	for _, err := range []error{ofMarginals, ofPath, ofSample, ofTable} {
		if !refused(err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestSeriesMayBeKnownOnlyWhenAJobRuns(t *testing.T) {
	w := diagramtest.New(0)
	w.Varying = true
	wire := w.Wires[1:2]
	series := w.Box(diagram.Plain, diagram.Type{{Name: "T", Size: 5}, wire[0]}, wire).Box
	series.Table = nil
	read := diagram.Read{Box: &diagram.Box{Name: "step", In: wire, Out: wire}, Series: series, Stride: 1}
	d := diagram.Scan(&diagram.Loop{Steps: 5, Carried: 1, Reads: []diagram.Read{read}}, diagram.Of(read.Box))
	steps := make([]*diagram.Diagram, 5)
	for i := range steps {
		steps[i] = diagram.Seq(diagram.Par(diagram.Point(series.In[0], i), diagram.ID(wire)), diagram.Of(series))
	}
	e := eval.New(w, roomy)
	want := valueOf(t, e, diagram.Seq(steps...))
	sameTables(t, []*tensor.Table{valueOf(t, e, d), valueOf(t, e, unroll(t, d))}, []*tensor.Table{want, want})
}
