package eval_test

import (
	"slices"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/diagramtest"
)

// coarse returns a box whose entries are a few powers of two, so that many products of them are exactly equal.
func coarse(w *diagramtest.World, in, out diagram.Type) *diagram.Diagram {
	data := make([]float64, int(in.Entries()*out.Entries()))
	for i := range data {
		data[i] = []float64{0.5, 1, 1, 2}[w.IntN(4)]
	}
	return diagram.Of(&diagram.Box{Name: "coarse", In: in, Out: out, Table: tensor.New(nil, data)})
}

func TestTiesGoToTheFirstEntry(t *testing.T) {
	t.Parallel()
	for seed := range *seeds / 20 {
		w := diagramtest.New(seed)
		g := diagram.Boundary(nil, slices.Repeat(w.Wires[:1], 13)) // too large for a table of its own
		for range 14 {
			vars := []diagram.Var{diagram.Var(w.IntN(13)), diagram.Var(w.IntN(13))}
			g.Edges = append(g.Edges, diagram.Edge{Of: coarse(w, g.TypeOf(vars), nil), In: vars})
		}
		d, e := diagram.Net(g), eval.New(w, roomy)
		got := must(must(e.Point(t.Context(), diagram.Argmax(nil, d), eval.ZeroIsError))(t).Run(t.Context()))(t)
		table := valueOf(t, e, d)
		if want := d.Out.AppendPositions(nil, table.ArgMax(0, table.Len())); !slices.Equal(got, want) {
			t.Fatalf("with seed %d, got %v, want %v", seed, got, want)
		}
	}
}

func TestRolledTiesGoToTheFirstEntry(t *testing.T) {
	t.Parallel()
	for seed := range *seeds / 20 {
		w := diagramtest.New(seed)
		wire := w.Wires[1:2]
		scan := diagram.Scan(&diagram.Loop{Steps: 7, Carried: 1}, diagram.Seq(coarse(w, wire, wire), diagram.Copy(wire)), 1)
		g := &diagram.Graph{Wires: slices.Concat(wire, scan.Out), Out: []diagram.Var{0, 2}}
		g.Edges = []diagram.Edge{{Of: coarse(w, nil, wire), Out: g.Out[:1]}, {Of: scan, In: g.Out[:1], Out: []diagram.Var{1, 2}}}
		d, e := diagram.Spread(diagram.Net(g)), eval.New(w, roomy)
		got := must(must(e.Point(t.Context(), diagram.Argmax(nil, d), eval.ZeroIsError))(t).Run(t.Context()))(t)
		table := valueOf(t, e, d)
		if want := d.Out.AppendPositions(nil, table.ArgMax(0, table.Len())); !slices.Equal(got, want) {
			t.Fatalf("with seed %d, got %v, want %v", seed, got, want)
		}
	}
}
