package vm

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

const rounds = 10_000

func randomTable(n int, entry func() float64) *tensor.Table {
	data := make([]float64, n)
	for i := range data {
		data[i] = entry()
	}
	return tensor.New(nil, data)
}

func randomPositions(below int) *ir.Value {
	return ir.Const(randomTable(rounds, func() float64 { return float64(rand.IntN(below)) }))
}

// measure reports the least time of one round of the loop that build makes.
func measure(t *testing.B, build func(b *ir.Builder) *ir.Value) {
	b := ir.NewBuilder(t.Name())
	frame := NewMachine(Options{Threads: 1}).NewFrame(Compile(b.Finish(build(b))))
	least := time.Hour
	for t.Loop() {
		start := time.Now()
		if _, err := frame.Run(&ir.Env{}); err != nil {
			t.Fatal(err)
		}
		least = min(least, time.Since(start))
	}
	t.ReportMetric(float64(least.Nanoseconds())/rounds, "ns/round")
}

func BenchmarkFilter(t *testing.B) {
	const symbols = 8
	for _, reduce := range []tensor.Reduce{tensor.Sum, tensor.Max} {
		for _, n := range []int{2, 3, 4, 6, 8, 16, 48, 100} {
			t.Run(fmt.Sprint([]string{"sum", "max"}[reduce], n), func(t *testing.B) {
				measure(t, func(b *ir.Builder) *ir.Value {
					move, see := ir.Const(randomTable(n*n, rand.Float64)), ir.Const(randomTable(n*symbols, rand.Float64))
					data, belief := randomPositions(symbols), b.Cell("belief", n)
					b.Store(belief, ir.Const(randomTable(n, rand.Float64)))
					b.For(ir.Loop{}, ir.Float(rounds), func(round *ir.Value) {
						column := b.Select(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: symbols, C: 1}}, Strides: []int{1}}, see, b.Entry(data, round))
						moved := b.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, B: n}, {Size: n, B: 1, C: 1}}, Reduce: reduce}, b.Load(belief), move)
						b.Store(belief, b.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, B: 1, C: 1}}}, moved, column))
					})
					return b.Load(belief)
				})
			})
		}
	}
}

func BenchmarkLearner(t *testing.B) {
	measure(t, func(b *ir.Builder) *ir.Value {
		choices, rewards := randomPositions(2), randomPositions(2)
		values, total := b.Cell("values", 2), b.Cell("total", 1)
		b.For(ir.Loop{}, ir.Float(rounds), func(round *ir.Value) {
			choice, before := b.Entry(choices, round), b.Load(values)
			scaled := b.Emit(&ir.Value{Op: ir.OpScale, Len: 2, Args: []*ir.Value{before}, Detail: &ir.Detail{Coefficients: [2]tensor.Number{tensor.NumberOf(3)}}})
			chance := b.Entry(b.Normalise(b.Map(ir.Exp, scaled), 2), choice)
			b.Store(total, b.Map(ir.Add, b.Load(total), b.Map(ir.Log, chance)))
			surprise := b.Map(ir.Sub, b.Entry(rewards, round), b.Entry(before, choice))
			b.Accumulate(ir.Run(1, 1), values, b.Map(ir.Mul, ir.Float(0.1), surprise), choice)
		})
		return b.Load(total)
	})
}

func BenchmarkTape(t *testing.B) {
	for _, n := range []int{1, 4} {
		t.Run(fmt.Sprint(n), func(t *testing.B) {
			measure(t, func(b *ir.Builder) *ir.Value {
				tape, last := b.Cell("tape", ir.Dynamic), b.Cell("last", n)
				b.For(ir.Loop{}, ir.Float(rounds), func(*ir.Value) { b.Push(tape, ir.Const(randomTable(n, rand.Float64))) })
				b.For(ir.Loop{}, ir.Float(rounds), func(*ir.Value) { b.Store(last, b.Pop(tape, n)) })
				return b.Load(last)
			})
		})
	}
}

func BenchmarkFormula(t *testing.B) {
	measure(t, func(b *ir.Builder) *ir.Value {
		const columns = 1000
		table := b.Cell("table", rounds)
		b.For(ir.Loop{}, ir.Float(rounds/columns), func(i *ir.Value) {
			b.For(ir.Loop{}, ir.Float(columns), func(j *ir.Value) {
				square := b.Map(ir.Pow, b.Map(ir.Sub, i, j), ir.Float(2))
				b.Put(ir.Run(1, columns, 1), table, b.Map(ir.Exp, b.Map(ir.Div, b.Map(ir.Neg, square), ir.Float(1e4))), i, j)
			})
		})
		return b.Load(table)
	})
}

func BenchmarkCount(t *testing.B) {
	measure(t, func(b *ir.Builder) *ir.Value {
		data, counts := randomPositions(10_000), b.Cell("counts", 10_000)
		b.For(ir.Loop{}, ir.Float(rounds), func(round *ir.Value) {
			b.Accumulate(ir.Run(1, 1), counts, ir.Float(1), b.Entry(data, round))
		})
		return b.Load(counts)
	})
}

// smallFunc returns one update of a belief about 4 states.
func smallFunc() *ir.Func {
	b := ir.NewBuilder("update")
	moved := b.Contract(matrixByVector, b.Input("belief", 4), b.Input("move", 16))
	return b.Finish(b.Normalise(moved, 4))
}

var matrixByVector = &ir.Shape{Axes: []tensor.Axis{{Size: 4, A: 1, B: 4}, {Size: 4, B: 1, C: 1}}}

func BenchmarkCall(t *testing.B) {
	machine, env := NewMachine(Options{Threads: 1}), &ir.Env{}
	inputs := []*tensor.Table{randomTable(4, rand.Float64), randomTable(16, rand.Float64)}
	f := smallFunc()
	frame := machine.NewFrame(Compile(f))
	for name, frameOf := range map[string]func() *Frame{
		"again": func() *Frame { return frame },
		"once":  func() *Frame { return machine.NewFrame(Compile(f)) },
	} {
		t.Run(name, func(t *testing.B) {
			for t.Loop() {
				if _, err := frameOf().Run(env, inputs...); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
