package vm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// filter multiplies a vector by the matrix for each datum, from the last to the first, and gives the end and the tape.
func filter(random *rand.Rand, n int, reduce tensor.Reduce, spread float64, data []float64) *ir.Func {
	entries := func(count int) *ir.Value {
		x := make([]float64, count)
		for i := range x {
			x[i] = math.Exp(-spread*random.Float64()) * float64(min(random.IntN(9), 1)+(i+1)%2)
		}
		return ir.Const(tensor.New(nil, x))
	}
	b := ir.NewBuilder("filter")
	cell, tape, matrices := b.Cell("", n), b.Cell("", ir.Dynamic), entries(3*n*n)
	b.Store(cell, entries(n))
	b.For(ir.Loop{Explain: func(_ error, round int, _ []*tensor.Table) error { return fmt.Errorf("round %d", round) }}, ir.Float(float64(len(data))), func(round *ir.Value) {
		datum := b.Entry(ir.Const(tensor.New(nil, data)), b.Map(ir.Sub, ir.Float(float64(len(data)-1)), round))
		datum = b.Map(ir.Position, datum, ir.Float(3))
		b.Assert(ir.Defined, func([]*tensor.Table) error { return errRange() }, datum)
		x := b.Load(cell)
		shape := &ir.Shape{Reduce: reduce, Axes: []tensor.Axis{{Size: n, A: n, B: 1}, {Size: n, A: 1, C: 1}}}
		next := b.Contract(shape, b.Select(ir.Run(n*n, n*n), matrices, datum), x)
		b.Push(tape, x)
		b.Store(cell, next)
	})
	return b.Finish(b.Load(cell), b.Load(tape))
}

func TestRecurrence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 60 {
		data := make([]float64, 1+random.IntN(1200))
		for i := range data {
			data[i] = float64(random.IntN(3))
		}
		if trial%7 == 0 {
			data[random.IntN(len(data))] = 3
		}
		f := filter(random, 2+trial%5, tensor.Reduce(trial%2), []float64{1, 30, 300, 600}[random.IntN(4)], data)
		program := Compile(f)
		if len(program.recurrences) != 1 {
			t.Fatalf("no recurrence in %v", program.f)
		}
		got, err := NewMachine(Options{}).NewFrame(program).Run(nil)
		want, wantErr := runNaively(f, seeded(), nil)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("trial %d: got error %v, want %v", trial, err, wantErr)
		}
		for k := range got {
			if got[k].Len() != len(want[k]) {
				t.Fatalf("trial %d: got %d entries, want %d", trial, got[k].Len(), len(want[k]))
			}
			for i, x := range want[k] {
				if !closeTo(got[k].At(i), x) {
					t.Fatalf("trial %d, entry %d of output %d: got %v, want %v", trial, i, k, got[k].At(i), x)
				}
			}
		}
	}
}
