package script

// This file runs an expression as a function of some params, with its slopes, as a search and a standard error need it.

import (
	"context"
	"slices"
	"sync"

	"sdc/eval/ir"
	"sdc/eval/ir/gradient"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/lists"
	"sdc/typecheck/typed"
)

// A differentiable is a Func whose first inputs are some params. It may be used on many goroutines.
type differentiable struct {
	f      *ir.Func
	params []*typed.Symbol
	memory int64
	// derivative gives the value, and then the slopes by each param. It and its program are made when they are first needed.
	derivative func() (*ir.Func, error)
	program    func() *vm.Program
	frames     sync.Pool
}

// An objective is a differentiable, with the tables of its last inputs.
type objective struct {
	*differentiable
	given []*tensor.Table
}

// objective compiles a dependence outside any compiled loop. If a loop that runs round by round has had the same Func
// for it in the last round, that is not differentiated again.
func (c *compiler) objective(d dependence) (o objective, err error) {
	d.rowsAsInputs = true
	f, err := c.checkedFunction(d)
	if err != nil {
		return o, err
	}
	for _, input := range f.captured(c) {
		if input.Op != ir.OpConst {
			return o, errIrregular
		}
		o.given = append(o.given, input.Table)
	}
	if o.differentiable = c.lastCompiled[d.of]; o.differentiable == nil || !ir.Same(o.f, f.compiled) {
		o.differentiable = newDifferentiable(f.compiled, d.params, c.options.Memory)
	}
	const mostKept = 64 // each round of an unrolled loop has expressions of its own
	if len(c.lastCompiled) >= mostKept {
		clear(c.lastCompiled)
	}
	c.lastCompiled[d.of] = o.differentiable
	return o, nil
}

func newDifferentiable(f *ir.Func, params []*typed.Symbol, memory int64) *differentiable {
	d := &differentiable{f: f, params: params, memory: memory}
	d.derivative = sync.OnceValues(func() (*ir.Func, error) {
		derivative, err := gradient.Of(readied(f), lists.UpTo[int](len(params)), gradient.Options{})
		derivative.Repeated = true
		return derivative, err
	})
	d.program = sync.OnceValue(func() *vm.Program {
		derivative, _ := d.derivative()
		return vm.Compile(derivative)
	})
	return d
}

// show shows the derivative of an objective that is to run here, as Options.Compiled asks.
func (c *compiler) show(o objective) {
	if derivative, err := o.derivative(); err == nil && c.options.Compiled != nil {
		c.options.Compiled(derivative)
	}
}

// at is a fit.Objective.
func (o objective) at(ctx context.Context, x, slopes []float64) (float64, error) {
	if _, err := o.derivative(); err != nil {
		return 0, err
	}
	frame, _ := o.frames.Get().(*vm.Frame)
	if frame == nil {
		frame = vm.NewMachine(vm.Options{Memory: o.memory, Threads: 1}).NewFrame(o.program())
	}
	results, err := frame.Run(&ir.Env{Context: ctx}, append(split(o.params, x), o.given...)...)
	if err != nil {
		return 0, err
	}
	for _, table := range results[1:] {
		entries, _ := table.Floats()
		slopes = slopes[copy(slopes, entries):]
	}
	value := results[0].At(0).Float()
	o.frames.Put(frame)
	return value, nil
}

// same reports whether two objectives compute the same.
func (o objective) same(other objective) bool {
	sameTable := func(a, b *tensor.Table) bool { return ir.SameArgument(ir.Const(a), ir.Const(b)) }
	return ir.Same(o.f, other.f) && slices.EqualFunc(o.given, other.given, sameTable)
}

// split returns the table of each param, given all their entries.
func split(params []*typed.Symbol, x []float64) []*tensor.Table {
	tables, x := make([]*tensor.Table, len(params)), slices.Clone(x)
	for i, param := range params {
		n := param.Declared.Length()
		tables[i], x = tensor.New(nil, x[:n:n]), x[n:]
	}
	return tables
}
