package vm

import (
	"slices"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

func floats(t *tensor.Table) []float64 {
	data, _ := t.Floats()
	return data
}

func TestCellsAreValues(t *testing.T) {
	b := ir.NewBuilder("count")
	data := b.Input("data", ir.Dynamic)
	counts, list := b.Cell("counts", 3), b.Cell("list", ir.Dynamic)
	before := b.Load(counts)
	b.For(ir.Loop{}, b.Length(data), func(round *ir.Value) {
		b.Accumulate(ir.Run(1, 1), counts, ir.Float(1), b.Entry(data, round))
		b.Push(list, b.Entry(b.Load(counts), ir.Float(2)))
	})
	all := b.Load(list)
	last := b.Pop(list, 2)
	b.Push(list, ir.Float(9))
	f := b.Finish(before, b.Load(counts), all, last, b.Load(list))
	if err := ir.Verify(f); err != nil {
		t.Fatal(err)
	}
	frame := NewMachine(Options{Memory: 1 << 20, Threads: 1}).NewFrame(Compile(f))
	for range 3 {
		outputs, err := frame.Run(&ir.Env{}, tensor.New(nil, []float64{2, 0, 2, 2}))
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range [][]float64{{0, 0, 0}, {1, 0, 3}, {1, 1, 2, 3}, {2, 3}, {1, 1, 9}} {
			if got := floats(outputs[i]); !slices.Equal(got, want) {
				t.Errorf("output %d is %v, want %v\n%v", i, got, want, f)
			}
		}
	}
}
