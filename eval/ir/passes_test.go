package ir

// That the passes keep results is tested in package vm. These tests show that each does its job.

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"sdc/eval/tensor"
)

func halves(n int) *Value { return Const(tensor.New(nil, slices.Repeat([]float64{0.5}, n))) }

func failure([]*tensor.Table) error { return errors.New("failed") }

func TestPasses(t *testing.T) {
	double := NewBuilder("double")
	x := double.Input("x", 1)
	callee := double.Finish(double.Map(Add, x, x))
	byMatrix := &Shape{Axes: []tensor.Axis{{Size: 2, A: 1, B: 2}, {Size: 2, B: 1, C: 1}}}
	for _, c := range []struct {
		name string
		size int
		body func(b *Builder, cell, x, round *Value)
		// want has the instructions of the loop's body, other than its round.
		want string
	}{
		{"a count is added in place", 5000, func(b *Builder, cell, _, round *Value) {
			b.Store(cell, b.Map(Add, b.Load(cell), b.Scatter(5000, Run(1, 1), Float(1), round)))
		}, "accumulate"},
		{"so is a weight times two points", 5000, func(b *Builder, cell, x, round *Value) {
			row, column := b.Scatter(50, Run(1, 1), Float(1), round), b.Scatter(100, Run(1, 1), Float(1), round)
			both := b.Contract(&Shape{Axes: []tensor.Axis{{Size: 50, A: 1, C: 100}, {Size: 100, B: 1, C: 1}}}, row, column)
			b.Store(cell, b.Map(Add, b.Load(cell), b.Contract(Run(5000), both, x)))
		}, "accumulate"},
		{"a call is inlined, and equal values are shared", 1, func(b *Builder, cell, _, round *Value) {
			b.Store(cell, b.Map(Mul, b.Invoke(callee, round)[0], b.Map(Add, round, round)))
		}, "map map store"},
		{"a store is forwarded, and then overtaken", 1, func(b *Builder, cell, _, round *Value) {
			b.Store(cell, round)
			b.Store(cell, b.Map(Sqrt, b.Load(cell)))
		}, "map store"},
		{"what cannot fail leaves the loop", 1, func(b *Builder, cell, x, round *Value) {
			b.Store(cell, b.Map(Add, b.Map(Log, x), round))
		}, "map store"},
		{"what can fail runs behind a flag", 1, func(b *Builder, cell, x, round *Value) {
			b.Store(cell, b.Map(Add, b.CheckedMap(Sqrt, failure, x), round))
		}, "load if load map store"},
		{"a product with a point is a selection", 2, func(b *Builder, cell, _, round *Value) {
			b.Store(cell, b.Contract(byMatrix, b.Scatter(2, Run(1, 1), Float(1), round), halves(4)))
		}, "select store"},
		{"a step of a filter is one product", 2, func(b *Builder, cell, _, round *Value) {
			column := b.Select(&Shape{Axes: []tensor.Axis{{Size: 2, A: 3, C: 1}}, Strides: []int{1}}, halves(6), round)
			b.Store(cell, b.Contract(&Shape{Axes: []tensor.Axis{{Size: 2, A: 1, B: 1, C: 1}}}, b.Contract(byMatrix, b.Load(cell), halves(4)), column))
		}, "load contract store"},
	} {
		b := NewBuilder(c.name)
		x, cell := b.Input("x", 1), b.Cell("cell", c.size)
		b.For(Loop{}, x, func(round *Value) { c.body(b, cell, x, round) })
		original := b.Finish(b.Load(cell))
		before, f := original.String(), Optimise(original, Passes)
		if err := Verify(f); err != nil || original.String() != before {
			t.Errorf("%s: the original has changed, or %v", c.name, err)
		}
		var ops []string
		loop := f.Body.Values[slices.IndexFunc(f.Body.Values, func(v *Value) bool { return v.Op == OpFor })]
		for _, v := range loop.Blocks[0].Values[1:] {
			ops = append(ops, v.Op.String())
		}
		if got := strings.Join(ops, " "); got != c.want {
			t.Errorf("got %q, want %q, in\n%v", got, c.want, f)
		}
	}
}

func TestVerifyRefuses(t *testing.T) {
	for want, build := range map[string]func(b *Builder) *Value{
		"not visible": func(b *Builder) *Value {
			var inner *Value
			b.For(Loop{}, Float(2), func(round *Value) { inner = round })
			return b.Map(Neg, inner)
		},
		"is a cell":   func(b *Builder) *Value { return b.Map(Neg, b.Cell("c", 1)) },
		"do not fit":  func(b *Builder) *Value { return b.Select(Run(3), halves(2)) },
		"not a table": func(b *Builder) *Value { return b.Cell("c", 1) },
	} {
		b := NewBuilder("bad")
		if err := Verify(b.Finish(build(b))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}
