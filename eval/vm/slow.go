package vm

// This file takes over from the inner loop where a quick instruction will not serve, or has failed.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// slow does what the inner loop has left.
func (f *Frame) slow(in *instruction) error {
	r := &f.registers[0]
	dst, a, b := in.dst.in(r), in.a.in(r), in.b.in(r)
	switch {
	case in.op == opGauss:
		return f.gauss(in.value)
	case in.op.isArithmetic():
		z := in.fn.Apply(a.number(), b.number())
		if z.IsNaN() && in.value.Op == ir.OpMap && in.value.Checked() {
			return in.value.Fault(f.kept(in.value.Args))
		}
		if a.number().IsFaint() {
			f.noteLog(in.value)
		}
		if dst.setNumber(z); z.Overflows() {
			return ir.ErrRange()
		}
	case in.op == opEntry && uint(in.offset(r)) < uint(a.table.Len()):
		dst.setNumber(a.table.At(in.offset(r)))
	case in.op == opPutEntry || in.op == opAddToEntry:
		n, i := a.number(), in.offset(r)
		if dst.table = f.space.Writable(dst.table); in.op == opAddToEntry {
			n = n.Add(dst.table.At(i))
		}
		if f.space.Set(dst.table, i, n); f.space.Overflowed() {
			return ir.ErrRange()
		}
	case in.op == opPushScalar:
		if err := f.reserve(in.value.Args[0], 1); err != nil {
			return err
		}
		dst.list.PushNumber(a.number())
	case in.op == opAssertScalar && !a.number().IsInf() && plainPasses(in.value.Test, a.number().Frac):
	case in.op == opNext:
		return f.check()
	case in.op == opBatch:
		return f.runBatch(in)
	case in.op == opKeep:
		a.table.Keep()
	case in.op == opWatch:
		f.watch(dst, b)
	case in.op == opUnwatch:
		f.unwatch(dst)
	case in.op == opReserve:
		return f.reserve(in.value.Args[0], a.x*float64(in.n))
	case f.space.Overflowed():
		return ir.ErrRange()
	default:
		if err := f.general(in.value); err != nil {
			return err
		}
		if isScalar(in.value) && (in.op == opContract || in.op == opSelect) { // the next instruction reads the table
			tensor.ScalarInto(f.table(dst, 1), dst.number())
		}
		return f.did(in.value.Work())
	}
	return nil
}

// explain places the error of an instruction, and lets each loop around it add to that.
func (f *Frame) explain(err error, in *instruction) error {
	pc := 0
	for &f.program.code[pc] != in {
		pc++
	}
	err = placed(err, in.value.Site)
	for _, loop := range f.program.loops {
		if loop.start <= pc && pc < loop.end && loop.Loop.Explain != nil && f.ctx.Err() == nil {
			err = placed(loop.Loop.Explain(err, int(f.registers[loop.ID].x), f.kept(loop.Args)), loop.Site)
		}
	}
	return err
}
