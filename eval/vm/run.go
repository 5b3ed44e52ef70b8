package vm

// This file is the machine's inner loop.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// run runs the program. A case that has done its work continues. Any other leaves the switch, for slow.
func (f *Frame) run() error {
	r := &f.registers[0]
	for in := &f.program.code[0]; ; in = in.after(1) {
		dst, a := in.dst.in(r), in.a.in(r)
		switch in.op {
		case opReturn:
			return nil
		case opJump:
			in = in.after(in.n)
			continue
		case opJumpIfZero:
			if a.x == 0 {
				in = in.after(in.n)
			}
			continue
		case opJumpUnlessZero:
			if a.x != 0 {
				in = in.after(in.n)
			}
			continue
		case opStart:
			if dst.x, in.b.in(r).x = 0, a.x; a.x != a.x {
				in.b.in(r).x = a.boxed.Float()
			}
			if !(in.b.in(r).x >= 1) {
				in = in.after(in.n)
			}
			continue
		case opNext:
			if f.fuel -= int64(in.size) * workOfAnInstruction; f.fuel < 0 {
				break
			}
			in = in.next(dst, a, in.b.in(r))
			continue
		case opBatch:
			if a.x < dst.x {
				continue
			}

		case opAdd:
			if z := a.x + in.b.in(r).x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opSub:
			if z := a.x - in.b.in(r).x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opMul:
			if z := a.x * in.b.in(r).x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opDiv:
			if z := a.x / in.b.in(r).x; tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opEqual:
			if d := a.x - in.b.in(r).x; d == d {
				dst.x = bit(d == 0)
				continue
			}
		case opLess:
			if d := a.x - in.b.in(r).x; d == d {
				dst.x = bit(d < 0)
				continue
			}
		case opLessEqual:
			if d := a.x - in.b.in(r).x; d == d {
				dst.x = bit(d <= 0)
				continue
			}
		case opPosition:
			if x := a.x; x >= 0 && x < in.b.in(r).x && x == float64(int32(x)) {
				dst.x = x
				continue
			}
		case opFn:
			if z := in.fn.Float(a.x, in.b.in(r).x); tensor.IsPlain(z) {
				dst.x = z
				continue
			}
		case opMove:
			if dst.x = a.x; a.x != a.x {
				dst.boxed = a.boxed
			}
			continue
		case opOffset:
			dst.x = a.x + in.position.in(r).x*float64(in.n)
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
			tensor.ScalarInto(f.table(dst, 1), a.number())
			continue
		case opToScalar:
			if dst.x = dst.table.Plain(0); dst.x != dst.x {
				dst.setNumber(dst.table.At(0))
			}
			continue
		case opArgMax:
			if !a.table.HasFaint() {
				dst.x = float64(argMax(in.value, a.table, 0))
				continue
			}
		case opDraw:
			if !a.table.HasFaint() {
				dst.x = float64(a.table.Draw(f.env.Random[in.value.Number]))
				continue
			}
		case opPushScalar:
			if dst.table == nil && a.x == a.x && dst.list.Bytes() < f.options.Memory {
				dst.list.PushPlain(a.x)
				continue
			}
		case opPopScalar:
			if a.table == nil {
				if dst.x = a.list.PopPlain(); dst.x != dst.x {
					dst.setNumber(a.list.PopNumber())
				}
				continue
			}

		case opContract:
			if f.space.ContractInto(f.table(dst, int(in.size)), f.shape(dst, in.value), a.table, in.offset(r), in.b.in(r).table) {
				continue
			}
		case opSelect:
			if f.space.SelectInto(f.table(dst, int(in.size)), f.shape(dst, in.value), a.table, in.offset(r)) {
				continue
			}
		case opAddTables:
			by := &in.value.Coefficients
			if f.space.AddInto(f.table(dst, int(in.size)), f.shape(dst, in.value), a.table, in.b.in(r).table, by[0].Float(), by[1].Float()) {
				continue
			}
		case opScale:
			if f.space.ScaleInto(f.table(dst, int(in.size)), a.table, in.value.Coefficients[0].Float()) {
				continue
			}
		case opMap:
			if f.space.MapInto(f.table(dst, int(in.size)), a.table, in.b.in(r).table, in.fn.Floats) {
				continue
			}
		case opNormalise:
			if f.space.NormaliseInto(f.table(dst, int(in.size)), a.table, in.value.Number) {
				continue
			}
		case opZeros:
			tensor.ZerosInto(f.table(dst, int(in.size)))
			continue
		case opPut, opAccumulate:
			if dst.table.IsOwn() && f.space.UpdateInto(dst.table, in.offset(r), f.shape(own(in.value).in(r), in.value), a.table, in.op == opAccumulate) {
				continue
			}
		case opCopy:
			if dst != a && tensor.CopyInto(f.table(dst, a.table.Len()), a.table) {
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
				f.space.PopInto(f.table(dst, int(in.size)), a.list)
				continue
			}
		case opFree:
			f.release(in.value)
			continue
		case opGeneral, opGauss, opKeep, opWatch, opUnwatch, opReserve:
		}
		if err := f.slow(in); err != nil {
			return f.explain(err, in)
		}
		if in.op == opNext {
			in = in.next(in.dst.in(r), in.a.in(r), in.b.in(r))
		}
	}
}

func (in *instruction) offset(r *register) int { return int(in.position.in(r).x) * int(in.n) }

// next ends a round of a loop, and returns the instruction before the next to run.
func (in *instruction) next(round, stop, count *register) *instruction {
	if round.x++; round.x < count.x && stop.x == 0 {
		return in.after(in.n)
	}
	return in
}

// table returns a register's table of n entries, for an instruction to overwrite.
func (f *Frame) table(r *register, n int) *tensor.Table {
	if !r.table.IsOwn() {
		f.renew(r, n)
	}
	return r.table
}

// renew is kept out of line, so that table is short enough to be inlined.
//
//go:noinline
func (f *Frame) renew(r *register, n int) { r.table = f.space.Renew(r.table, n) }

// shape returns the prepared shape of v, which its own register r remembers.
func (f *Frame) shape(r *register, v *ir.Value) *tensor.Small {
	if r.small == nil {
		r.small = f.prepareSmall(v)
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
