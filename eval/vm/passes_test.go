package vm

import (
	"errors"
	"math"
	"slices"
	"testing"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// unknown returns a number that no pass can see.
func unknown(b *ir.Builder, x float64) *ir.Value {
	return b.Host("unknown", 1, func(*ir.Env, []*tensor.Table) (*tensor.Table, error) { return tensor.Scalar(tensor.NumberOf(x)), nil })
}

func TestPassesKeepErrorsInOrder(t *testing.T) {
	first, second := errors.New("first"), errors.New("second")
	failing := func(err error) ir.Fault { return func([]*tensor.Table) error { return err } }
	_, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
		one, zero := unknown(b, 1), unknown(b, 0)
		b.For(ir.Loop{}, unknown(b, 3), func(round *ir.Value) {
			b.Assert(ir.NonZero, failing(second), one)
			b.Assert(ir.NonZero, failing(first), round)
			b.Assert(ir.NonZero, failing(second), zero)
		})
		return one
	})
	if !errors.Is(err, first) {
		t.Errorf("got %v, want the first error", err)
	}
}

func TestPassesRunNoOverflowThatABranchSkips(t *testing.T) {
	_, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
		huge, cell := unknown(b, 1e30), b.Cell("cell", 1)
		b.For(ir.Loop{}, unknown(b, 3), func(round *ir.Value) {
			b.If(b.Map(ir.Less, ir.Float(5), round), func() { b.Store(cell, b.Map(ir.Exp, huge)) }, nil)
		})
		return b.Load(cell)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestPassesUpdateInPlaceOnlyWhatIsTheSame(t *testing.T) {
	bump := func(b *ir.Builder, at *ir.Value) *ir.Value { return b.Scatter(3, ir.Run(1, 1), ir.Float(1), at) }
	for name, c := range map[string]struct {
		round func(b *ir.Builder, cell, round *ir.Value)
		want  []float64
	}{
		"a load from before a write": {func(b *ir.Builder, cell, round *ir.Value) {
			old := b.Load(cell)
			b.Put(ir.Run(1, 1), cell, ir.Float(7), ir.Float(2))
			b.Store(cell, b.Map(ir.Add, old, bump(b, round)))
		}, []float64{1, 1, 0}},
		"infinity times a sum that is 0": {func(b *ir.Builder, cell, round *ir.Value) {
			none := b.Map(ir.Add, bump(b, round), b.Scatter(3, ir.Run(1, 1), ir.Float(-1), round))
			scale := &ir.Detail{Coefficients: [2]tensor.Number{tensor.NumberOf(math.Inf(1))}}
			b.Store(cell, b.Map(ir.Add, b.Load(cell), b.Emit(&ir.Value{Op: ir.OpScale, Len: 3, Args: []*ir.Value{none}, Detail: scale})))
		}, []float64{0, 0, 0}},
	} {
		got, err := run(Options{}, &ir.Env{}, func(b *ir.Builder) *ir.Value {
			cell := b.Cell("cell", 3)
			b.For(ir.Loop{}, unknown(b, 2), func(round *ir.Value) { c.round(b, cell, round) })
			return b.Load(cell)
		})
		if err != nil || !slices.Equal(floats(got), c.want) {
			t.Errorf("%s: got %v, %v, want %v", name, got, err, c.want)
		}
	}
}

func TestPassesKeepALastingResultForTheNextRun(t *testing.T) {
	b := ir.NewBuilder("repeated")
	f := b.Finish(b.Map(ir.Exp, b.Normalise(constant(slices.Repeat([]float64{1}, 512)...), 512)))
	f.Repeated = true
	frame := NewMachine(Options{}).NewFrame(Compile(f))
	for range 3 {
		if got, err := frame.Run(&ir.Env{}); err != nil || math.Abs(floats(got[0])[511]-math.Exp(1.0/512)) > 1e-12 {
			t.Fatalf("got %v, %v", got, err)
		}
	}
}
