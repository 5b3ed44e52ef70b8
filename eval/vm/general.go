package vm

// This file does any instruction but a loop or branch in the general way, with every value as a table.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/lists"
)

func (f *Frame) home(v *ir.Value) *register { return f.program.homes[v.ID].in(&f.registers[0]) }

// take returns a value, or what a cell holds, for the caller to free.
func (f *Frame) take(v *ir.Value) *tensor.Table {
	if v.Op == ir.OpConst {
		return v.Table
	}
	r := f.home(v)
	switch {
	case isScalar(v):
		return f.scalar(r.number())
	case r.table == nil:
		r.table = r.list.Table()
	}
	return r.table.Share()
}

// give hands a table over to a value or cell.
func (f *Frame) give(v *ir.Value, t *tensor.Table) {
	r := f.home(v)
	if isScalar(v) {
		r.setNumber(t.At(0))
		f.space.Free(t)
		return
	}
	f.space.Free(r.table)
	r.table = t
}

// kept returns values for code outside the machine, which may hold on to them.
func (f *Frame) kept(values []*ir.Value) []*tensor.Table {
	tables := make([]*tensor.Table, len(values))
	for i, v := range values {
		tables[i] = f.take(v)
		tables[i].Keep()
	}
	return tables
}

func (f *Frame) release(v *ir.Value) {
	r := f.home(v)
	f.space.Free(r.table)
	if r.table = nil; r.list != nil {
		f.space.Clear(r.list)
		r.x = 0
	}
	if v.Op == ir.OpInvoke {
		f.endCall(v)
	}
}

func (f *Frame) general(v *ir.Value) error {
	switch v.Op {
	case ir.OpCell:
		if f.release(v); v.Len != ir.Dynamic {
			f.give(v, f.space.Zeros(v.Len))
		} else if r := f.home(v); r.list == nil {
			r.list = &tensor.List{}
		}
	case ir.OpLoad:
		f.give(v, f.take(v.Args[0]))
	case ir.OpStore:
		f.store(v.Args[0], f.take(v.Args[1]))
	case ir.OpPop:
		f.give(v, f.space.Pop(f.list(f.home(v.Args[0])), v.Len))
	case ir.OpResult:
		callee := f.callees[v.Args[0]]
		f.give(v, callee.take(callee.program.f.Outputs[v.Number]))
	default:
		return f.withArguments(v)
	}
	return nil
}

func (f *Frame) store(cell *ir.Value, t *tensor.Table) {
	f.release(cell)
	f.give(cell, t)
}

// withArguments does an instruction that reads its arguments, other than a cell that it writes.
func (f *Frame) withArguments(v *ir.Value) (err error) {
	args := f.args[:0]
	for i, arg := range v.Args {
		if i > 0 || !v.Writes() {
			args = append(args, f.take(arg))
		}
	}
	switch f.args = args; v.Op {
	case ir.OpPut, ir.OpAccumulate:
		t := f.take(v.Args[0])
		f.release(v.Args[0])
		if t = f.space.Writable(t); v.Op == ir.OpPut {
			f.space.Put(t, offset(v.Shape, args[1:]), v.Shape.Axes, args[0])
		} else {
			f.space.Accumulate(t, offset(v.Shape, args[1:]), v.Shape.Axes, args[0])
		}
		f.give(v.Args[0], t)
	case ir.OpPush:
		if err = f.reserve(v.Args[0], float64(args[0].Len())); err == nil {
			f.home(v.Args[0]).list.Push(args[0])
		}
	case ir.OpInvoke:
		err = f.callee(v).call(args)
	default:
		if v.Op == ir.OpHost && !v.Unseen {
			err = f.checkLeaving(v.Args, args)
		}
		if err != nil {
			break
		}
		var t *tensor.Table
		if t, err = f.apply(v, args); err == nil && t != nil {
			f.give(v, t)
		}
	}
	for _, t := range args {
		f.space.Free(t)
	}
	clear(args)
	return err
}

func (f *Frame) callee(v *ir.Value) *Frame {
	if f.callees == nil {
		f.callees = map[*ir.Value]*Frame{}
	}
	if f.idle == nil {
		f.idle = map[*Program]*[]*Frame{}
	}
	if f.callees[v] != nil {
		return f.callees[v]
	}
	p := f.program.callees[v.Callee]
	if f.idle[p] == nil {
		f.idle[p] = new([]*Frame)
	}
	var callee *Frame
	if len(*f.idle[p]) > 0 {
		callee = lists.Pop(f.idle[p])
	} else {
		callee = f.NewFrame(p)
	}
	f.callees[v], callee.idle = callee, f.idle
	return callee
}

func (f *Frame) endCall(v *ir.Value) {
	callee := f.callees[v]
	callee.releaseOutputs()
	idle := f.idle[callee.program]
	*idle, f.callees[v] = append(*idle, callee), nil
}

// list readies the register of a list for pushing and popping.
func (f *Frame) list(r *register) *tensor.List {
	if r.table != nil && r.list.Len() == 0 { // the table was stored, not loaded from the list
		r.list.Push(r.table)
	}
	f.space.Free(r.table)
	r.table = nil
	return r.list
}

// reserve makes room for more entries in a list, within the limit on memory. The tapes of a frame count together.
func (f *Frame) reserve(cell *ir.Value, entries float64) error {
	r := f.home(cell)
	list := f.list(r)
	r.x = float64(list.Bytes()) + 8*entries
	bytes := r.x
	if cell.Name == ir.Tape {
		bytes = 0
		for _, tape := range f.program.tapes {
			bytes += f.home(tape).x
		}
	}
	if bytes > float64(f.options.Memory) {
		return f.errMemory(cell)
	}
	f.space.Reserve(list, int(entries))
	return nil
}
