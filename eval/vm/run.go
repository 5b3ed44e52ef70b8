package vm

// This file is the machine's inner loop.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// run runs the program. A case that has done its work continues. Any other leaves the switch, for slow.
func (f *Frame) run() error {
	code, r, w := f.program.code, f.registers, f.space
	for pc := 0; ; {
		in := &code[pc]
		pc++
		dst, a := &r[in.dst], &r[in.a]
		switch in.op {
		case opReturn:
			return nil
		case opJump:
			pc = int(in.n)
			continue
		case opJumpIfZero:
			if a.x == 0 {
				pc = int(in.n)
			}
			continue
		case opJumpUnlessZero:
			if a.x != 0 {
				pc = int(in.n)
			}
			continue
		case opStart:
			if dst.x, r[in.b].x = 0, a.x; a.x != a.x {
				r[in.b].x = a.boxed.Float()
			}
			if !(r[in.b].x >= 1) {
				pc = int(in.n)
			}
			continue
		case opNext:
			if dst.x++; dst.x < r[in.b].x && a.x == 0 {
				pc = int(in.n)
			}
			if f.fuel -= int64(in.position); f.fuel < 0 {
				if err := f.check(); err != nil {
					return err
				}
			}
			continue

		case opAdd:
			if z := a.x + r[in.b].x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opSub:
			if z := a.x - r[in.b].x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opMul:
			if z := a.x * r[in.b].x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opDiv:
			if z := a.x / r[in.b].x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opEqual:
			if d := a.x - r[in.b].x; d == d {
				dst.x = bit(d == 0)
				continue
			}
		case opLess:
			if d := a.x - r[in.b].x; d == d {
				dst.x = bit(d < 0)
				continue
			}
		case opLessEqual:
			if d := a.x - r[in.b].x; d == d {
				dst.x = bit(d <= 0)
				continue
			}
		case opPosition:
			if x := a.x; x >= 0 && x < r[in.b].x && x == float64(int32(x)) {
				dst.x = x
				continue
			}
		case opFn:
			if z := in.fn.Float(a.x, r[in.b].x); tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opMove:
			if dst.x = a.x; a.x != a.x {
				dst.boxed = a.boxed
			}
			continue
		case opOffset:
			dst.x = a.x + r[in.position].x*float64(in.n)
			continue
		case opAssertScalar:
			if plainPasses(in.value.Test, a.x) {
				continue
			}

		case opEntry:
			if dst.x = a.table.Plain(in.offset(r)); dst.x == dst.x {
				continue
			}
		case opPutEntry:
			if dst.table.IsOwn() && dst.table.PutPlain(in.offset(r), a.x) {
				continue
			}
		case opAddToEntry:
			if t, i := dst.table, in.offset(r); t.IsOwn() && t.PutPlain(i, t.Plain(i)+a.x) {
				continue
			}
		case opToTable:
			tensor.ScalarInto(dst.own(w, 1), a.number())
			continue
		case opToScalar:
			if dst.x = dst.table.Plain(0); dst.x != dst.x {
				dst.setNumber(dst.table.At(0))
			}
			continue
		case opArgMax:
			dst.x = float64(a.table.ArgMax(0, in.value.Number))
			continue
		case opDraw:
			dst.x = float64(a.table.Draw(f.env.Random[in.value.Number]))
			continue
		case opPushScalar:
			if dst.table == nil && a.x == a.x && dst.list.Bytes() < f.options.Memory {
				dst.list.PushPlain(a.x)
				continue
			}
		case opPopScalar:
			if a.table == nil {
				dst.setNumber(a.list.PopNumber())
				continue
			}

		case opContract:
			if w.ContractInto(dst.own(w, in.value.Len), f.shape(dst, in), a.table, in.offset(r), r[in.b].table) && !w.Overflowed() {
				continue
			}
		case opSelect:
			if w.SelectInto(dst.own(w, in.value.Len), f.shape(dst, in), a.table, in.offset(r)) {
				continue
			}
		case opAddTables:
			by := &in.value.Coefficients
			if w.AddInto(dst.own(w, in.value.Len), f.shape(dst, in), a.table, r[in.b].table, by[0].Float(), by[1].Float()) && !w.Overflowed() {
				continue
			}
		case opScale:
			if w.ScaleInto(dst.own(w, in.value.Len), a.table, in.value.Coefficients[0].Float()) && !w.Overflowed() {
				continue
			}
		case opMap:
			if w.MapInto(dst.own(w, in.value.Len), a.table, r[in.b].table, in.fn.Floats) {
				continue
			}
		case opNormalise:
			if w.NormaliseInto(dst.own(w, in.value.Len), a.table, in.value.Number) {
				continue
			}
		case opZeros:
			tensor.ZerosInto(dst.own(w, in.value.Len))
			continue
		case opPut, opAccumulate:
			if dst.table.IsOwn() && w.UpdateInto(dst.table, in.offset(r), f.shape(&r[in.value.ID], in), a.table, in.op == opAccumulate) && !w.Overflowed() {
				continue
			}
		case opCopy:
			if dst != a && tensor.CopyInto(dst.own(w, a.table.Len()), a.table) {
				continue
			}
		case opSwap:
			dst.table, a.table = a.table, dst.table
			continue
		case opAssert:
			if passes(in.value.Test, a.table) {
				continue
			}
		case opPush:
			if dst.table == nil && dst.list.Bytes() < f.options.Memory {
				dst.list.Push(a.table)
				continue
			}
		case opPop:
			if a.table == nil {
				w.PopInto(dst.own(w, in.value.Len), a.list)
				continue
			}
		case opFree:
			f.release(in.value)
			continue
		case opGeneral, opKeep, opWatch, opUnwatch, opReserve:
		}
		if err := f.slow(in); err != nil {
			return f.explain(placed(err, in.value.Site), pc-1)
		}
	}
}

func (in *instruction) offset(r []register) int { return int(r[in.position].x) * int(in.n) }

// own returns the register's table, for an instruction to overwrite.
func (r *register) own(w *tensor.Workspace, n int) *tensor.Table {
	if !r.table.IsOwn() {
		r.table = w.Renew(r.table, n)
	}
	return r.table
}

// shape returns the prepared shape of an instruction, which the register r remembers.
func (f *Frame) shape(r *register, in *instruction) *tensor.Small {
	if r.small == nil {
		r.small = f.prepareSmall(in)
	}
	return r.small
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// plainPasses reports whether x is a plain scalar that passes a test.
func plainPasses(test ir.Test, x float64) bool {
	switch test {
	case ir.NonZero:
		return x < 0 || x > 0
	case ir.AllZero:
		return x == 0
	case ir.NonNegative:
		return x >= 0
	default:
		return x == x
	}
}

// slow does what the inner loop has left.
func (f *Frame) slow(in *instruction) error {
	dst, a, b := &f.registers[in.dst], &f.registers[in.a], &f.registers[in.b]
	switch {
	case opAdd <= in.op && in.op <= opFn:
		z := in.fn.Apply(a.number(), b.number())
		if z.IsNaN() && in.value.Op == ir.OpMap && in.value.Checked() {
			return in.value.Fault(f.kept(in.value.Args))
		}
		if dst.setNumber(z); !z.InRange() {
			return errRange()
		}
	case in.op == opEntry && uint(in.offset(f.registers)) < uint(a.table.Len()):
		dst.setNumber(a.table.At(in.offset(f.registers)))
	case in.op == opKeep:
		a.table.Keep()
	case in.op == opWatch:
		f.watch(dst, b)
	case in.op == opUnwatch:
		f.unwatch(dst)
	case in.op == opReserve:
		return f.reserve(dst, a.x*float64(in.n))
	case f.space.Overflowed():
		return errRange()
	default:
		if err := f.general(in.value); err != nil {
			return err
		}
		if isScalar(in.value) && (in.op == opContract || in.op == opSelect) { // the next instruction reads the table
			tensor.ScalarInto(dst.own(f.space, 1), dst.number())
		}
		return f.did(in.value.Work())
	}
	return nil
}

// explain lets each loop around an instruction add to its error.
func (f *Frame) explain(err error, pc int) error {
	for _, loop := range f.program.loops {
		if loop.start <= pc && pc < loop.end && loop.Loop.Explain != nil && f.ctx.Err() == nil {
			err = placed(loop.Loop.Explain(err, int(f.registers[loop.ID].x), f.kept(loop.Args)), loop.Site)
		}
	}
	return err
}
