package script

// This file compiles a Func apart from the one that runs it.

import (
	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A callee compiles a Func of its own. What it needs from the Func that runs it becomes further inputs.
type callee struct {
	*compiler
	compiled *ir.Func
	// captures give those inputs, in the Func of any compiler.
	captures []func(*compiler) *ir.Value
}

// newCallee returns a compiler that sees the names of c, and whose Func may run on any goroutine.
func (c *compiler) newCallee(name string) *callee {
	f := &callee{}
	f.compiler = &compiler{
		runner: c.runner, place: c.place, outer: c, called: call{caller: c.called.caller},
		unit:    &unit{b: ir.NewBuilder(name), rigour: c.rigour},
		nesting: nesting{depth: 1}, // nothing is run while it is compiled
	}
	f.capture = func(box *diagram.Box) *ir.Value {
		value := c.valueOf(box)
		if value == nil || value.Op == ir.OpConst {
			return value
		}
		f.captures = append(f.captures, func(caller *compiler) *ir.Value { return caller.valueOf(box) })
		return f.inputFor(box, value.Len)
	}
	limits := c.options.limits()
	limits.NoReuse, limits.Progress = true, nil
	f.emit = eval.New(nil, limits).Into(f.b, f.valueOf)
	f.at(c.place)
	return f
}

// inputFor adds an input for the table of a box.
func (f *callee) inputFor(box *diagram.Box, length int) *ir.Value {
	input := f.b.Input(box.Name, length)
	input.Weights = !box.Signed() && !box.Continuous()
	return input
}

// input makes a box an input of the Func, and returns the binding of a name that stands for it.
func (f *callee) input(box *diagram.Box) *expand.Binding {
	f.fill(box, f.inputFor(box, box.Length()), keepTable)
	return &expand.Binding{Diagram: diagram.Of(box)}
}

// takeRowsAsInputs makes an input of each list of rows that a known condition picks.
func (f *callee) takeRowsAsInputs() {
	inputs := map[*tensor.Table]*ir.Value{}
	f.rows = func(rows *tensor.Table) *ir.Value {
		if inputs[rows] == nil {
			f.captures = append(f.captures, func(*compiler) *ir.Value { return ir.Const(rows) })
			inputs[rows] = f.b.Input("rows", ir.Dynamic)
		}
		return inputs[rows]
	}
}

// capturedScope returns a scope of the caller as the Func sees it.
func (f *callee) capturedScope(scope *formula.Scope) *formula.Scope {
	return scope.Replacing(func(index *typed.Index) *ir.Value {
		f.captures = append(f.captures, func(caller *compiler) *ir.Value { return caller.scope.Of(index) })
		return f.b.Input(index.Name, 1)
	})
}

func (f *callee) captured(caller *compiler) []*ir.Value {
	values := make([]*ir.Value, len(f.captures))
	for i, capture := range f.captures {
		values[i] = capture(caller)
	}
	return values
}
