package vm

// This file runs control and cells.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

func (f *Frame) run(steps []step) error {
	for i := range steps {
		s := &steps[i]
		err := f.step(s)
		if err == nil {
			err = f.did(s.Work())
		}
		if err != nil {
			return placed(err, s.Site)
		}
		for _, id := range s.frees {
			f.release(id)
		}
	}
	return nil
}

func (f *Frame) step(s *step) (err error) {
	v := s.Value
	args := f.args[:0]
	for _, arg := range v.Args {
		args = append(args, f.table(arg))
	}
	f.args = args
	defer clear(args)
	switch v.Op {
	case ir.OpCell:
		f.define(v, f.space.Zeros(max(v.Len, 0)))
	case ir.OpLoad:
		f.define(v, f.slots[v.Args[0].ID].load().Share())
	case ir.OpStore:
		f.define(v.Args[0], args[1].Share())
	case ir.OpPut:
		f.space.Put(f.writable(&f.slots[v.Args[0].ID]), offset(v.Shape, args[2:]), v.Shape.Axes, args[1])
	case ir.OpAccumulate:
		f.space.Accumulate(f.writable(&f.slots[v.Args[0].ID]), offset(v.Shape, args[2:]), v.Shape.Axes, args[1])
	case ir.OpPush:
		list := f.list(&f.slots[v.Args[0].ID])
		if f.options.Memory > 0 && list.Bytes()+8*int64(args[1].Len()) > f.options.Memory {
			return f.errMemory()
		}
		list.Push(args[1])
	case ir.OpPop:
		f.define(v, f.space.Pop(f.list(&f.slots[v.Args[0].ID]), v.Len))
	case ir.OpFor:
		return f.loop(s)
	case ir.OpRound:
	case ir.OpIf:
		if args[0].IsZero() {
			return f.run(s.inner[1])
		}
		return f.run(s.inner[0])
	case ir.OpInvoke:
		at := &f.slots[v.ID]
		if at.callee == nil {
			at.callee = f.NewFrame(f.program.callees[v.Callee])
		}
		return at.callee.call(args)
	case ir.OpResult:
		callee := f.slots[v.Args[0].ID].callee
		f.define(v, callee.table(callee.program.f.Outputs[v.Number]).Share())
	default:
		var t *tensor.Table
		t, err = f.apply(v, &f.slots[v.ID].kernel, args)
		f.define(v, t)
	}
	return err
}

func (s *slot) load() *tensor.Table {
	if s.table == nil {
		s.table = s.list.Table()
	}
	return s.table
}

func (f *Frame) writable(s *slot) *tensor.Table {
	s.table, s.list = f.space.Writable(s.load()), nil
	return s.table
}

func (f *Frame) list(s *slot) *tensor.List {
	if s.list == nil {
		s.list = &tensor.List{}
		s.list.Push(s.table)
	}
	f.space.Free(s.table)
	s.table = nil
	return s.list
}

func (f *Frame) loop(s *step) error {
	count, round, body := position(f.table(s.Args[0])), 0, s.inner[0]
	f.loops++
	defer func() { f.loops-- }()
	for round < count {
		if f.loops == 1 {
			f.round, f.rounds = round, count
		}
		for i := range body {
			if body[i].Op == ir.OpRound {
				f.define(body[i].Value, f.whole(round))
			}
		}
		err := f.did(1)
		if err == nil {
			err = f.run(body)
		}
		if err != nil {
			if s.Loop.Explain == nil || f.ctx.Err() != nil {
				return err
			}
			args := make([]*tensor.Table, len(s.Args))
			for i, arg := range s.Args {
				args[i] = f.table(arg)
			}
			return s.Loop.Explain(err, round, kept(args))
		}
		if round++; s.Loop.Stop != nil && !f.table(s.Loop.Stop).IsZero() {
			break
		}
	}
	f.define(s.Value, f.whole(round))
	return nil
}
