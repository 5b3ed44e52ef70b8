package script

// This file compiles a def once for each kind of arguments, so that another program can call it again and again.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"sdc/diagram"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/eval/vm"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// A Function is a def of a session. It is compiled again once the session has run more statements, which may set its vars.
// Find and Call are safe for concurrent use, but Compile uses the session.
type Function struct {
	session *Session
	name    *source.File
	params  []typecheck.Parameter
	// scope is where the name was looked up, so a later def of that name is another function.
	scope *typecheck.Scope

	instances atomic.Pointer[[]*Instance]
	// calls seeds the samples of each call.
	calls atomic.Uint64
}

// Function returns the def of a name, which may have types in square brackets.
func (s *Session) Function(ctx context.Context, name string) (*Function, error) {
	f := &Function{session: s, scope: s.scope, name: &source.File{Name: "<call>", Text: name}}
	f.instances.Store(new([]*Instance))
	var err error
	f.params, err = s.checker.Parameters(ctx, f.name, s.scope)
	return f, err
}

// Parameters returns the names of the parameters.
func (f *Function) Parameters() []string {
	names := make([]string, len(f.params))
	for i, param := range f.params {
		names[i] = param.Name
	}
	return names
}

// An Instance is a def that has been compiled for one kind of arguments.
type Instance struct {
	function *Function
	// runs is that of the session when it was compiled.
	runs    uint64
	inputs  []input
	program *vm.Program
	in, out diagram.Type
	dims    []int
	isPoint bool
	// like is the box that would hold the result, if that has a real wire.
	like   *diagram.Box
	frames sync.Pool
}

// A callFrame is all that one call changes.
type callFrame struct {
	*vm.Frame
	env    ir.Env
	seed   *rand.PCG
	tables []*tensor.Table
}

// Find returns the instance for some arguments, or nil if none has been compiled.
func (f *Function) Find(args []Argument) *Instance {
	for _, in := range *f.instances.Load() {
		if in.runs == f.session.runs.Load() && slices.EqualFunc(in.inputs, args, input.fits) {
			return in
		}
	}
	return nil
}

// Compile returns the instance for some arguments.
func (f *Function) Compile(ctx context.Context, args []Argument) (*Instance, error) {
	const mostInstances = 64
	if in := f.Find(args); in != nil {
		return in, nil
	}
	if len(args) != len(f.params) {
		return nil, fmt.Errorf("%s takes %s, not %d", f.name.Text, source.Count(len(f.params), "argument"), len(args))
	}
	in, err := f.compile(ctx, args, false, plain)
	if err != nil && slices.ContainsFunc(f.params, func(p typecheck.Parameter) bool { return p.Kind == "real" }) {
		in, err = f.compile(ctx, args, true, plain) // a real number may decide a type or a shape too
	}
	if errors.Is(err, errIrregular) {
		in, err = f.compile(ctx, args, true, writtenLoops)
	}
	if errors.Is(err, errIrregular) {
		err = errors.New("the shape of this def's diagram depends on the entries of its arguments, so it cannot be compiled once")
	}
	if err != nil {
		return nil, err
	}
	earlier := *f.instances.Load()
	holdsData := slices.ContainsFunc(f.params, func(p typecheck.Parameter) bool { return p.Kind == "data" })
	if holdsData || len(earlier) > 0 && earlier[0].runs != in.runs {
		earlier = nil // they may hold much, and are seldom or never used again
	}
	all := slices.Concat([]*Instance{in}, earlier[:min(len(earlier), mostInstances)])
	f.instances.Store(&all)
	return in, nil
}

func (f *Function) compile(ctx context.Context, args []Argument, knownReals bool, rigour rigour) (*Instance, error) {
	s, inputs := f.session, make([]typecheck.Input, len(args))
	for i, a := range args {
		var err error
		if inputs[i], err = a.input(f.params[i], knownReals); err != nil {
			return nil, err
		}
	}
	call, err := s.checker.Call(ctx, f.name, f.scope, f.params, inputs)
	if err != nil {
		return nil, err
	}
	session := &compiler{runner: s.newRunner(ctx, nil), unit: &unit{rigour: rigour}}
	session.quiet = true
	c := session.newCallee(f.name.Text)
	in := &Instance{function: f, runs: s.runs.Load(), inputs: make([]input, len(inputs))}
	for i, checked := range inputs {
		if in.inputs[i], err = c.argument(checked, f.params[i]); err != nil {
			return nil, err
		}
	}
	result, err := c.result(call, in)
	if err != nil {
		return nil, c.placed(err, call.Place)
	}
	body := c.b.Finish(result)
	body.Repeated = true
	in.program, in.dims = vm.Compile(body), slices.Concat(in.in, in.out).Sizes()
	in.frames.New = func() any {
		machine, seed := vm.NewMachine(vm.Options{Memory: s.options.Memory, Threads: s.options.Threads}), rand.NewPCG(0, 0)
		return &callFrame{Frame: machine.NewFrame(in.program), seed: seed, env: ir.Env{Random: []*rand.Rand{rand.New(seed)}}}
	}
	return in, nil
}

// result compiles a call, and notes its type in the instance.
func (c *compiler) result(call *typed.Expr, in *Instance) (result *ir.Value, err error) {
	var cell *ir.Value
	err = c.expand(computing, nil, []*typed.Expr{call}, func(e *expansion) (err error) {
		d := e.Diagrams[0]
		in.in, in.out, in.isPoint = d.In, d.Out, c.splits == 0 && len(d.Out) > 0 && eval.IsPoint(d)
		if d.HasRealEnd() {
			if c.called.real == nil {
				c.called.real = &realResult{box: &diagram.Box{In: d.In, Out: d.Out, Kind: kindLike(d)}}
			}
			in.like = c.called.real.box
			err = c.storeResult(d)
			cell = c.called.real.cell
		} else if in.isPoint {
			result, err = c.emitPoint(d, computing)
		} else if result, err = c.emitTable(d, computing); err == nil && c.splits > 0 {
			if cell == nil {
				cell = c.b.OuterCell("result", result.Len)
			}
			c.b.Store(cell, result)
		}
		return err
	})
	if cell != nil {
		result = c.b.Load(cell)
	} else if result == nil { // every case fails
		result = ir.Float(0)
	}
	return result, err
}

// Call returns the *Value or the *Point of the def at some arguments, which are of the instance's kind.
func (in *Instance) Call(ctx context.Context, args []Argument) (Item, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	frame := in.frames.Get().(*callFrame)
	frame.tables = frame.tables[:0]
	for i, a := range args {
		if in.inputs[i].Box == nil {
			continue
		}
		table, err := in.inputs[i].table(a)
		if err != nil {
			return nil, err
		}
		frame.tables = append(frame.tables, table)
	}
	frame.env.Context = ctx
	frame.seed.Seed(in.function.session.options.Seed, (2+in.function.calls.Add(1))*0x9e3779b97f4a7c15)
	results, err := frame.Run(&frame.env, frame.tables...)
	if err != nil {
		return nil, err
	}
	table := results[0]
	in.frames.Put(frame)
	if in.like != nil {
		return realItem(in.like, table), nil
	}
	if in.isPoint {
		return &Point{Wires: in.out, Positions: table.Positions()}, nil
	}
	return &Value{In: in.in, Out: in.out, Table: table.Shaped(in.dims)}, nil
}
