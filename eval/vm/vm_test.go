package vm

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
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

func run(options Options, env *ir.Env, build func(b *ir.Builder) *ir.Value) (*tensor.Table, error) {
	b := ir.NewBuilder("test")
	outputs, err := NewMachine(options).NewFrame(Compile(b.Finish(build(b)))).Run(env)
	if err != nil {
		return nil, err
	}
	return outputs[0], nil
}

func constant(data ...float64) *ir.Value { return ir.Const(tensor.New(nil, data)) }

// iterate applies step to a table again and again.
func iterate(b *ir.Builder, count float64, start *ir.Value, step func(*ir.Value) *ir.Value) *ir.Value {
	cell := b.Cell("cell", start.Len)
	b.Store(cell, start)
	b.For(ir.Loop{}, ir.Float(count), func(*ir.Value) { b.Store(cell, step(b.Load(cell))) })
	return b.Load(cell)
}

// Each round cancels all but 2^-20 of each entry, so bounds that only look at the operands would let it underflow.
func TestCancellationKeepsRange(t *testing.T) {
	const nearly = 0x1p-20 - 1
	got, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
		shape := &ir.Shape{Axes: []tensor.Axis{{Size: 2, A: 1, B: 2}, {Size: 2, B: 1, C: 1}}}
		return iterate(b, 1000, constant(1, 1), func(x *ir.Value) *ir.Value { return b.Contract(shape, x, constant(1, nearly, nearly, 1)) })
	})
	if want := (tensor.Number{Frac: 0.5, Exp: -19999}); err != nil || got.At(0) != want || got.At(1) != want {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestZeroTimesInfinity(t *testing.T) {
	for _, n := range []int{1, 2, 2000} {
		got, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
			zeros := b.Load(b.Cell("zeros", n))
			return b.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, B: 1, C: 1}}}, zeros, b.Map(ir.Log, zeros))
		})
		if err != nil || !got.IsZero() {
			t.Errorf("0·log 0 at %d entries gives %v, %v", n, got, err)
		}
	}
}

func TestArgMaxTakesTheFirstOfATie(t *testing.T) {
	for _, c := range []struct {
		row  *ir.Value
		want float64
	}{{constant(0.1, 0.3, math.Nextafter(0.3, 1)), 1}, {constant(0.1, 0.3, 0.30001), 2}, {constant(1e-300, 1e300, math.Nextafter(1e300, 2e300)), 1}, {constant(1, 2, math.Inf(1)), 2}} {
		got, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
			slack := &ir.Detail{Coefficients: [2]tensor.Number{tensor.NumberOf(1e-14)}}
			return b.Emit(&ir.Value{Op: ir.OpArgMax, Len: 1, Number: 3, Args: []*ir.Value{c.row}, Detail: slack})
		})
		if err != nil || floats(got)[0] != c.want {
			t.Errorf("%v gives %v and %v, want %v", c.row, got, err, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	site := &source.Site{Place: (&source.File{Name: "a.sd", Text: "print"}).At(source.Span{End: 5})}
	square := func(start *ir.Value) func(*ir.Builder) *ir.Value {
		return func(b *ir.Builder) *ir.Value {
			return iterate(b, 70, start, func(x *ir.Value) *ir.Value { return b.Map(ir.Mul, x, x) })
		}
	}
	record := func(stops bool) func(*ir.Builder) *ir.Value {
		return func(b *ir.Builder) *ir.Value {
			list, loop := b.Cell("list", ir.Dynamic), ir.Loop{}
			if stops {
				loop.Stop = b.Cell("stop", 1)
			}
			b.For(loop, ir.Float(1e15), func(round *ir.Value) { b.Push(list, round) })
			return b.Load(list)
		}
	}
	tapes := func(b *ir.Builder) *ir.Value { // each would fit alone
		first, second := b.Cell(ir.Tape, ir.Dynamic), b.Cell(ir.Tape, ir.Dynamic)
		b.For(ir.Loop{}, ir.Float(5000), func(round *ir.Value) { b.Push(first, round); b.Push(second, round) })
		return b.Map(ir.Add, b.Pop(first, 1), b.Pop(second, 1))
	}
	for _, c := range []struct {
		build func(*ir.Builder) *ir.Value
		want  string
	}{
		{square(ir.Float(2)), "limit of range"}, {square(constant(2, 2)), "limit of range"},
		{record(false), "--memory"}, {record(true), "--memory"}, {tapes, "the way back"},
	} {
		_, err := run(Options{Memory: 1 << 16}, &ir.Env{}, func(b *ir.Builder) *ir.Value { b.At(site); return c.build(b) })
		if at, ok := errors.AsType[*source.Error](err); !ok || !strings.Contains(at.Message, c.want) || at.Place != site.Place {
			t.Errorf("got %v, want an error at the site that says %q", err, c.want)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var done, total float64
	progress := func(d, t float64) { done, total = d, t; cancel() }
	_, err := run(Options{Progress: progress}, &ir.Env{Context: ctx}, func(b *ir.Builder) *ir.Value {
		return b.For(ir.Loop{}, ir.Float(1e15), func(*ir.Value) { b.For(ir.Loop{}, ir.Float(100), func(*ir.Value) {}) })
	})
	if !errors.Is(err, context.Canceled) || done <= 0 || total != 1e15 {
		t.Errorf("got %v, after %v rounds of %v", err, done, total)
	}
}

func TestLoopsDoNotAllocate(t *testing.T) {
	allocations := func(count float64) float64 {
		b := ir.NewBuilder("loop")
		counts := b.Cell("counts", 1<<16)
		belief := iterate(b, count, constant(1, 2, 3, 4), func(x *ir.Value) *ir.Value {
			b.Accumulate(ir.Run(1, 1), counts, b.Entry(b.Load(counts), ir.Float(3)), ir.Float(5))
			return b.Normalise(b.Contract(matrixByVector, x, constant(slices.Repeat([]float64{0.25}, 16)...)), 4)
		})
		frame := NewMachine(Options{}).NewFrame(Compile(b.Finish(belief, b.Load(counts))))
		return testing.AllocsPerRun(2, func() {
			if _, err := frame.Run(&ir.Env{}); err != nil {
				t.Fatal(err)
			}
		})
	}
	if few, many := allocations(10), allocations(1000); many > few {
		t.Errorf("1000 rounds allocate %v times, and 10 rounds %v", many, few)
	}
}

func TestGoroutinesShareAProgram(t *testing.T) {
	b := ir.NewBuilder("shared")
	f := b.Finish(iterate(b, 10, b.Input("x", 4), func(x *ir.Value) *ir.Value {
		return b.Contract(matrixByVector, x, b.Map(ir.Sqrt, constant(slices.Repeat([]float64{0.25}, 16)...)))
	}))
	f.Repeated = true
	program, input := Compile(f), tensor.New(nil, []float64{1, 1, 1, 1})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			frame := NewMachine(Options{}).NewFrame(program)
			for range 3 {
				if got, err := frame.Run(&ir.Env{}, input); err != nil || floats(got[0])[3] != 1024 {
					t.Errorf("got %v and %v, want 1024s", got, err)
				}
			}
		})
	}
	group.Wait()
}
