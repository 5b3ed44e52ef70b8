package vm

// This file chooses the quick instructions for cells and lists.

import "sdc/eval/ir"

// update emits the writing of argument i of v into the table in dst, or its adding.
func (c *compiler) update(v *ir.Value, dst slot, i int, add bool) {
	in, entry, part := instruction{dst: dst, value: v}, opPutEntry, opPut
	if add {
		entry, part = opAddToEntry, opAccumulate
	}
	if isScalar(v.Args[i]) && single(v.Shape) {
		in.op, in.a = entry, c.register(v.Args[i])
	} else {
		in.op, in.a = part, c.operand(v, i)
	}
	c.emit(c.placed(in))
}

func (c *compiler) quickCell(v *ir.Value) bool {
	switch {
	case v.Op == ir.OpCell && v.Number != 0: // the passes' cells need no zeros
	case v.Op == ir.OpCell && isScalar(v):
		c.emit(instruction{op: opMove, dst: own(v), a: c.zero})
	case v.Op == ir.OpCell && isSmall(v):
		c.emit(instruction{op: opZeros, dst: own(v), value: v})
	case v.Op == ir.OpCell:
		return false
	case v.Op == ir.OpLoad:
		return c.register(v) != own(v) || c.copy(v, v, v.Args[0])
	case v.Op == ir.OpStore:
		return c.store(v)
	case v.Op == ir.OpPush && isScalar(v.Args[1]):
		c.emit(instruction{op: opPushScalar, dst: own(v.Args[0]), a: c.register(v.Args[1]), value: v})
	case v.Op == ir.OpPush && isSmall(v.Args[1]):
		c.emit(instruction{op: opPush, dst: own(v.Args[0]), a: c.register(v.Args[1]), value: v})
	case v.Op == ir.OpPop && isScalar(v):
		c.emit(instruction{op: opPopScalar, dst: own(v), a: own(v.Args[0]), value: v})
	case v.Op == ir.OpPop && isSmall(v):
		c.emit(instruction{op: opPop, dst: own(v), a: own(v.Args[0]), value: v})
	case v.Op == ir.OpPush || v.Op == ir.OpPop || v.Args[0].Len == ir.Dynamic || !fitsSmall(v):
		return false
	case !isScalar(v.Args[0]):
		c.update(v, own(v.Args[0]), 1, v.Op == ir.OpAccumulate)
	case v.Op == ir.OpAccumulate && isScalar(v.Args[1]) && single(v.Shape):
		c.arithmetic(v, ir.Add, own(v.Args[0]), own(v.Args[0]), c.register(v.Args[1]))
	default:
		return false
	}
	return true
}

// store needs no copy if nothing else will use the value. A table changes places with the cell's old one,
// and a scalar that has just been computed goes straight to the cell.
func (c *compiler) store(v *ir.Value) bool {
	cell, a := v.Args[0], v.Args[1]
	if a.Op == ir.OpConst || a.Len != cell.Len || c.lives[a.ID].last != v || c.register(a) != own(a) {
		return c.copy(v, cell, a)
	}
	if a.Len > 1 {
		c.emit(instruction{op: opSwap, dst: own(cell), a: own(a)})
		return true
	}
	if last := len(c.code) - 1; last >= 0 && c.code[last].value == a && c.code[last].op.isArithmetic() {
		c.code[last].dst = own(cell)
		return true
	}
	return c.copy(v, cell, a)
}

func (c *compiler) copy(v, to, from *ir.Value) bool {
	if to.Len != from.Len || !isSmall(to) {
		return false
	}
	op := opCopy
	if isScalar(to) {
		op = opMove
	}
	c.emit(instruction{op: op, dst: own(to), a: c.register(from), value: v})
	return true
}
