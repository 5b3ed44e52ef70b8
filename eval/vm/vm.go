// Package vm runs the Funcs of package ir.
//
// A Program is immutable, and may be shared. All that a run changes is in a Frame, and in the Machine that lends it
// memory and threads.
package vm

import (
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
type Machine struct{ options Options }

// NewMachine returns a machine, cheaply.
func NewMachine(options Options) *Machine { return &Machine{options} }

// A Program is a Func that is ready to run.
type Program struct{ f *ir.Func }

// Compile readies a Func, which it uses up. For straight code that runs once it costs little.
func Compile(f *ir.Func) *Program { return &Program{f} }

// A Frame holds the values of one run of a program. It may run it again and again.
type Frame struct {
	machine *Machine
	program *Program
}

// NewFrame returns a frame for p.
func (m *Machine) NewFrame(p *Program) *Frame { return &Frame{m, p} }

// Run returns the outputs, which the caller may keep. They have no dims.
func (f *Frame) Run(env *ir.Env, inputs ...*tensor.Table) ([]*tensor.Table, error) {
	panic("not built")
}
