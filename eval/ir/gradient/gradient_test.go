package gradient_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/eval/vm"
)

func run(t *testing.T, f *ir.Func, x []float64) (outputs [][]float64) {
	t.Helper()
	if err := ir.Verify(f); err != nil {
		t.Fatalf("%v\n%s", err, f)
	}
	machine := vm.NewMachine(vm.Options{Memory: 1 << 30, Threads: 1})
	tables, err := machine.NewFrame(vm.Compile(f)).Run(&ir.Env{Context: t.Context()}, tensor.New(nil, x))
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range tables {
		entries, _ := table.Floats()
		outputs = append(outputs, entries)
	}
	return outputs
}

// product multiplies the entries of x that are above 0, until it passes 100. It goes through a list, and a call.
func product() *ir.Func {
	inner := ir.NewBuilder("times")
	times := inner.Finish(inner.Map(ir.Mul, inner.Input("x", 1), inner.Input("y", 1)))

	b := ir.NewBuilder("product")
	x, list, total, stop := b.Input("x", ir.Dynamic), b.Cell("list", ir.Dynamic), b.Cell("total", 1), b.Cell("stop", 1)
	b.For(ir.Loop{}, b.Length(x), func(i *ir.Value) {
		entry := b.Entry(x, i)
		b.If(b.Map(ir.Less, ir.Float(0), entry), func() { b.Push(list, entry) }, nil)
	})
	kept := b.Load(list)
	b.Store(total, ir.Float(1))
	b.For(ir.Loop{Stop: stop}, b.Length(kept), func(i *ir.Value) {
		next := b.Invoke(times, b.Load(total), b.Entry(kept, i))[0]
		b.Store(total, next)
		b.Store(stop, b.Map(ir.Less, ir.Float(100), next))
	})
	return b.Finish(b.Load(total))
}

func TestLoopsListsAndCalls(t *testing.T) {
	g, err := gradient.Of(product(), []int{0}, gradient.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := [][]float64{{120}, {60, 0, 40, 6, 0}}
	if diff := cmp.Diff(want, run(t, g, []float64{2, -1, 3, 20, 7})); diff != "" {
		t.Error(diff)
	}
}

func TestSecondDerivative(t *testing.T) {
	first, err := gradient.Of(product(), []int{0}, gradient.Options{})
	if err != nil {
		t.Fatal(err)
	}
	b := ir.NewBuilder("slope")
	slope := b.Finish(b.Entry(b.Invoke(first, b.Input("x", ir.Dynamic))[1], ir.Float(0)))
	second, err := gradient.Of(slope, []int{0}, gradient.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([][]float64{{15}, {0, 5, 3}}, run(t, second, []float64{2, 3, 5})); diff != "" {
		t.Error(diff)
	}
}

func TestEachFunction(t *testing.T) {
	at := []float64{0.7, 1.9}
	for fn := ir.Neg; fn <= ir.LessEqual; fn++ {
		if fn == ir.Trigamma || fn == ir.Whole {
			continue
		}
		b := ir.NewBuilder(fn.String())
		x := b.Input("x", 2)
		args := []*ir.Value{b.Entry(x, ir.Float(1))}
		if fn >= ir.Add {
			args = append(args, b.Entry(x, ir.Float(0)))
		}
		f := b.Finish(b.Map(fn, args...))
		g, err := gradient.Of(f, []int{0}, gradient.Options{})
		if err != nil {
			t.Fatal(err)
		}
		const h = 1e-6
		want := []float64{
			(run(t, f, []float64{at[0] + h, at[1]})[0][0] - run(t, f, []float64{at[0] - h, at[1]})[0][0]) / (2 * h),
			(run(t, f, []float64{at[0], at[1] + h})[0][0] - run(t, f, []float64{at[0], at[1] - h})[0][0]) / (2 * h),
		}
		if diff := cmp.Diff(want, run(t, g, at)[1], cmpopts.EquateApprox(1e-7, 1e-9)); diff != "" {
			t.Errorf("%s: %s", fn, diff)
		}
	}
}

func TestZerosThatMove(t *testing.T) {
	b := ir.NewBuilder("x log x")
	x := b.Input("x", 1)
	g, err := gradient.Of(b.Finish(b.Map(ir.Mul, x, b.Map(ir.FiniteLog, x))), []int{0}, gradient.Options{ZerosMove: true})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([][]float64{{0}, {math.Inf(-1)}}, run(t, g, []float64{0})); diff != "" {
		t.Error(diff)
	}
}
