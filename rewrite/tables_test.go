package rewrite_test

// Evaluating diagrams on random tables with zeros, to test what the prover says about them.

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/tensor"
	"sdc/internal/unparse"
)

var effort = flag.Int("effort", 1, "multiply the number of random cases")

// A trial gives sizes to wires and tables to boxes, as they are asked for.
type trial struct {
	*rand.Rand
	// zeros is the share of entries that are 0.
	zeros  float64
	size   int
	sizes  map[*diagram.Wire]int
	tables map[*diagram.Box]*tensor.Table
	points map[*diagram.Box][]int
}

func newTrial(seed uint64) *trial {
	r := &trial{Rand: rand.New(rand.NewPCG(seed, 1)), sizes: map[*diagram.Wire]int{}}
	r.tables, r.points = map[*diagram.Box]*tensor.Table{}, map[*diagram.Box][]int{}
	r.zeros = []float64{0, 0.15, 0.35, 0.6}[seed%4]
	return r
}

func (r *trial) Size(w *diagram.Wire) int {
	if w.Sized() {
		return w.Size
	}
	if r.sizes[w] == 0 {
		r.sizes[w] = max(r.size, []int{1, 2, 2, 2, 3, 3}[r.IntN(6)])
	}
	return r.sizes[w]
}

func (r *trial) dims(t diagram.Type) (dims []int, entries int) {
	entries = 1
	for _, w := range t {
		dims, entries = append(dims, r.Size(w)), entries*r.Size(w)
	}
	return dims, entries
}

func (r *trial) Point(b *diagram.Box) []int {
	if r.points[b] == nil {
		for _, w := range b.Out {
			r.points[b] = append(r.points[b], r.IntN(r.Size(w)))
		}
	}
	return r.points[b]
}

func (r *trial) Table(b *diagram.Box) *tensor.Table {
	if r.tables[b] == nil {
		in, rows := r.dims(b.In)
		out, columns := r.dims(b.Out)
		data := make([]float64, rows*columns)
		for row := range rows {
			r.fill(b, data[row*columns:][:columns])
		}
		r.tables[b] = tensor.New(append(in, out...), data)
	}
	return r.tables[b]
}

func (r *trial) fill(b *diagram.Box, row []float64) {
	total := 0.0
	for i := range row {
		if b.Kind != diagram.Function && (b.Positive || r.Float64() >= r.zeros) {
			row[i] = 0.2 + r.Float64()
		}
		if total += row[i]; b.Signed() && r.IntN(2) == 0 {
			row[i] = -row[i]
		}
	}
	if !b.IsChannel() {
		return
	}
	if total == 0 {
		row[r.IntN(len(row))], total = 1, 1
	}
	for i := range row {
		row[i] /= total
	}
}

// value returns the entries of d, or nil if it has no value.
func (r *trial) value(t testing.TB, d *diagram.Diagram) []float64 {
	t.Helper()
	job, err := eval.New(r, eval.Options{Memory: 1 << 30, Work: 1e10, Threads: 1}).Table(t.Context(), d, eval.ZeroIsZero)
	var table *tensor.Table
	if err == nil {
		table, err = job.Run(t.Context())
	}
	if errors.Is(err, eval.ErrNoValue) {
		return nil
	} else if err != nil {
		t.Fatalf("%v in %s", err, unparse.Expr(d))
	}
	entries := make([]float64, table.Len())
	for i := range entries {
		entries[i] = table.At(i).Float()
	}
	return entries
}

func near(a, b []float64) bool {
	for i, x := range a {
		y := b[i]
		if x != y && (math.IsInf(x, 0) || math.IsInf(y, 0) || !(math.Abs(x-y) <= 1e-6*max(1, math.Abs(x), math.Abs(y)))) {
			return false
		}
	}
	return true
}

// differ reports whether some trials tell two diagrams apart, where both have a value.
func differ(t testing.TB, a, b *diagram.Diagram, trials int) bool {
	t.Helper()
	for seed := range uint64(trials) {
		r := newTrial(seed)
		if x, y := r.value(t, a), r.value(t, b); x != nil && y != nil && !near(x, y) {
			return true
		}
	}
	return false
}

// requireRefines fails unless after has the value of before in each trial in which that has one.
func requireRefines(t testing.TB, before, after *diagram.Diagram, trials int) {
	t.Helper()
	for seed := range uint64(trials) {
		r := newTrial(seed)
		if x, y := r.value(t, before), r.value(t, after); x != nil && (y == nil || !near(x, y)) {
			t.Fatalf("in trial %d\n%s\nis %v, but\n%s\nis %v", seed, unparse.Expr(before), x, unparse.Expr(after), y)
		}
	}
}
