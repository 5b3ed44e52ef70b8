package vm

import (
	"slices"
	"strings"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

func TestColumnsInALoopBecomeRows(t *testing.T) {
	const rows, columns, rounds = 9, 5, 52
	entries, want := make([]float64, rows*columns), make([]float64, rows)
	for i := range entries {
		entries[i] = float64(i * i)
	}
	for i := range rows * rounds {
		want[i%rows] += entries[i%rows*columns+i/rows%columns]
	}
	b := ir.NewBuilder("columns")
	total := b.Cell("", rows)
	b.For(ir.Loop{}, ir.Float(rounds), func(round *ir.Value) {
		column := &ir.Shape{Axes: []tensor.Axis{{Size: rows, A: columns, C: 1}}, Strides: []int{1}}
		b.Accumulate(ir.Run(rows), total, b.Select(column, ir.Const(tensor.New(nil, entries)), b.Map(ir.Mod, round, ir.Float(columns))))
	})
	program := Compile(b.Finish(b.Load(total)))
	if !strings.Contains(program.f.String(), "by 9") {
		t.Errorf("no row is selected in %v", program.f)
	}
	outputs, err := NewMachine(Options{}).NewFrame(program).Run(nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := outputs[0].Floats(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
