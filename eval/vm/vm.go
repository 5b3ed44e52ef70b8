// Package vm runs the Funcs of package ir.
//
// A Program is immutable, and may be shared. All that a run changes is in a Frame, and in the Machine that lends it
// memory and threads.
package vm

import (
	"context"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// Options are a Machine's limits.
type Options struct {
	// Memory limits a list, in bytes.
	Memory  int64
	Threads int
	// Progress, if it is not nil, is called now and then during long work.
	Progress func(done, total float64)
}

// A Machine is for one goroutine at a time. A Host may run another frame of the same machine.
type Machine struct {
	options Options
	space   *tensor.Workspace
	kernels map[*ir.Shape]*kernel
	// env and ctx are those of the innermost Run.
	env *ir.Env
	ctx context.Context
	progress
}

// NewMachine returns a machine, cheaply.
func NewMachine(options Options) *Machine {
	return &Machine{options: options, space: tensor.NewWorkspace(options.Threads, options.Memory/4)}
}

// A Frame holds the values of one run of a program. It may run it again and again.
type Frame struct {
	*Machine
	program *Program
	slots   []slot
	args    []*tensor.Table
}

// A slot is what a frame keeps for one instruction.
type slot struct {
	// table is the value, or what a cell holds. It is nil for a list that has changed since it was loaded.
	table  *tensor.Table
	list   *tensor.List
	kernel *kernel
	callee *Frame
}

// NewFrame returns a frame for p.
func (m *Machine) NewFrame(p *Program) *Frame {
	return &Frame{Machine: m, program: p, slots: make([]slot, p.f.Values)}
}

// Run returns the outputs, which the caller may keep. They have no dims.
func (f *Frame) Run(env *ir.Env, inputs ...*tensor.Table) ([]*tensor.Table, error) {
	m := f.Machine
	outer, outerProgress := m.env, m.progress
	defer func() { m.begin(outer); m.progress = outerProgress }()
	m.begin(env)
	m.progress = progress{total: f.program.work}
	if err := f.call(inputs); err != nil {
		return nil, err
	}
	outputs := make([]*tensor.Table, len(f.program.f.Outputs))
	for i, v := range f.program.f.Outputs {
		if outputs[i] = f.table(v); outputs[i].Dims() != nil {
			outputs[i] = outputs[i].Shaped(nil)
		}
		outputs[i].Keep()
	}
	f.releaseOutputs()
	return outputs, nil
}

func (m *Machine) begin(env *ir.Env) {
	if m.env, m.ctx = env, context.Background(); env != nil && env.Context != nil {
		m.ctx = env.Context
	}
	m.space.Begin(m.ctx)
}

// call runs the body, and leaves the outputs in their slots.
func (f *Frame) call(inputs []*tensor.Table) error {
	for i, v := range f.program.f.Inputs {
		if f.program.live[v.ID] {
			f.define(v, inputs[i].Share())
		}
	}
	err := f.run(f.program.body)
	if err != nil {
		for id := range f.slots {
			f.release(int32(id))
		}
	}
	return err
}

func (f *Frame) releaseOutputs() {
	for _, v := range f.program.f.Outputs {
		if v.Op != ir.OpConst {
			f.release(v.ID)
		}
	}
}

func (f *Frame) table(v *ir.Value) *tensor.Table {
	if v.Op == ir.OpConst {
		return v.Table
	}
	return f.slots[v.ID].table
}

func (f *Frame) define(v *ir.Value, t *tensor.Table) {
	f.release(v.ID)
	f.slots[v.ID].table = t
}

func (f *Frame) release(id int32) {
	s := &f.slots[id]
	f.space.Free(s.table)
	if s.table, s.list = nil, nil; s.callee != nil {
		s.callee.releaseOutputs()
	}
}
