// Package vm runs the Funcs of package ir.
//
// A Program is immutable, and may be shared. All that a run changes is in a Frame, and in the Machine that lends it
// memory and threads.
package vm

import (
	"context"
	"fmt"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// Options are a Machine's limits.
type Options struct {
	// Memory limits a list, in bytes, unless it is 0.
	Memory  int64
	Threads int
	// Progress, if it is not nil, is called now and then during long work.
	Progress func(done, total float64)
}

// A Machine is for one goroutine at a time. A Host may run another frame of the same machine.
type Machine struct {
	options   Options
	space     *tensor.Workspace
	kernels   map[*ir.Shape]*kernel
	gaussians gaussians
	// env and ctx are those of the innermost Run.
	env *ir.Env
	ctx context.Context
	progress
	batches  batches
	notedLog bool
}

// NewMachine returns a machine, cheaply.
func NewMachine(options Options) *Machine {
	if options.Memory <= 0 {
		options.Memory = 1 << 40
	}
	return &Machine{options: options, space: tensor.NewWorkspace(options.Threads, options.Memory/4)}
}

// A Frame holds the values of one run of a program. It may run it again and again.
type Frame struct {
	*Machine
	program   *Program
	registers []register
	args      []*tensor.Table
	// callees has the frame of each call until its results are taken. That then joins idle, which all these frames share,
	// so a recursion needs frames for its depth, not for each of its calls.
	callees map[*ir.Value]*Frame
	idle    map[*Program]*[]*Frame

	// faintInput is set once an input has had a faint entry, and fromNorm has the values that may leave with one.
	faintInput bool
	fromNorm   map[*ir.Value]bool
}

// NewFrame returns a frame for p.
func (m *Machine) NewFrame(p *Program) *Frame {
	f := &Frame{Machine: m, program: p, registers: grow.Make[register](p.f.Values + len(p.constants))}
	for i, t := range p.constants {
		r := &f.registers[p.f.Values+i]
		if r.table = t; t != nil && t.Len() == 1 {
			r.setNumber(t.At(0))
		}
	}
	return f
}

// Run returns the outputs, which the caller may keep. They have no dims.
func (f *Frame) Run(env *ir.Env, inputs ...*tensor.Table) ([]*tensor.Table, error) {
	m := f.Machine
	outer, outerProgress := m.env, m.progress
	defer func() { m.begin(outer); m.progress = outerProgress }()
	m.begin(env)
	m.progress = progress{fuel: workBetweenChecks, total: f.program.work}
	if err := m.ctx.Err(); err != nil {
		return nil, err
	}
	if err := f.call(inputs); err != nil {
		return nil, err
	}
	outputs := f.kept(f.program.f.Outputs)
	for i, t := range outputs {
		if t.Dims() != nil {
			outputs[i] = t.Shaped(nil)
		}
	}
	f.releaseOutputs()
	if err := f.checkLeaving(f.program.f.Outputs, outputs); err != nil {
		return nil, err
	}
	return outputs, nil
}

func (m *Machine) begin(env *ir.Env) {
	if m.env, m.ctx = env, context.Background(); env != nil && env.Context != nil {
		m.ctx = env.Context
	}
	m.space.Begin(m.ctx)
}

// call runs the body, and leaves the outputs in their registers.
func (f *Frame) call(inputs []*tensor.Table) error {
	if len(f.registers) > mostRegisters {
		return fmt.Errorf("%s has more than %d instructions", f.program.f.Name, mostRegisters)
	}
	for _, v := range f.program.inputs {
		t := inputs[v.Number]
		if v.Len != ir.Dynamic && t.Len() != v.Len {
			return fmt.Errorf("%s has %d entries, but %s needs %d", v.Name, t.Len(), f.program.f.Name, v.Len)
		}
		f.faintInput = f.faintInput || t.HasFaint()
		f.give(v, t.Share())
	}
	err := f.run()
	if err != nil {
		clear(f.registers[:f.program.f.Values])
	}
	return err
}

func (f *Frame) releaseOutputs() {
	for _, v := range f.program.f.Outputs {
		if v.Op != ir.OpConst {
			f.release(v)
		}
	}
}
