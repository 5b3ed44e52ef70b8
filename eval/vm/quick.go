package vm

// This file chooses the quick instructions for scalars and small tables.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// quick emits quick instructions for v, and reports whether there are any that do it.
func (c *compiler) quick(v *ir.Value) bool {
	switch v.Op {
	case ir.OpCell, ir.OpLoad, ir.OpStore, ir.OpPut, ir.OpAccumulate, ir.OpPush, ir.OpPop:
		return c.quickCell(v)
	case ir.OpAssert:
		op := opAssert
		if isScalar(v.Args[0]) {
			op = opAssertScalar
		}
		c.emit(instruction{op: op, a: c.register(v.Args[0]), value: v})
		return true
	case ir.OpArgMax, ir.OpDraw:
		if !isScalar(v) || isScalar(v.Args[0]) {
			return false
		}
		op := opArgMax
		if v.Op == ir.OpDraw {
			op = opDraw
		}
		c.emit(instruction{op: op, dst: own(v), a: c.register(v.Args[0]), value: v})
		return true
	default:
		return isScalar(v) && c.quickScalar(v) || isSmall(v) && fitsSmall(v) && c.quickTable(v)
	}
}

// fitsSmall reports whether the shape of v, if it has one, is small in its work and its offsets.
func fitsSmall(v *ir.Value) bool {
	if v.Shape == nil {
		return true
	}
	far := 0
	for _, x := range v.Shape.Axes {
		far += (x.Size - 1) * max(x.A, x.B, x.C)
	}
	for _, stride := range v.Shape.Strides {
		far = max(far, stride)
	}
	return v.Work() <= smallWork && far <= math.MaxInt32
}

// single reports whether a shape covers just one entry.
func single(s *ir.Shape) bool {
	return !slices.ContainsFunc(s.Axes, func(x tensor.Axis) bool { return x.Size > 1 })
}

var inLine = [ir.Position + 1]opcode{
	ir.Add: opAdd, ir.Sub: opSub, ir.Mul: opMul, ir.Div: opDiv,
	ir.Equal: opEqual, ir.Less: opLess, ir.LessEqual: opLessEqual, ir.Position: opPosition,
}

// arithmetic emits fn of two scalars as part of v, and returns dst.
func (c *compiler) arithmetic(v *ir.Value, fn ir.Fn, dst, a, b slot) slot {
	op := opFn
	if int(fn) < len(inLine) && inLine[fn] != opGeneral {
		op = inLine[fn]
	}
	c.emit(instruction{op: op, fn: fn, dst: dst, a: a, b: b, value: v})
	return dst
}

func (c *compiler) quickScalar(v *ir.Value) bool {
	if v.Op == ir.OpSelect && single(v.Shape) && fitsSmall(v) && !isScalar(v.Args[0]) {
		c.emit(c.placed(instruction{op: opEntry, dst: own(v), a: c.register(v.Args[0]), value: v}))
		return true
	}
	if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isScalar(arg) }) || v.Shape != nil && !single(v.Shape) {
		return false
	}
	term := func(i int, dst slot) slot {
		return c.arithmetic(v, ir.Mul, dst, c.register(v.Args[i]), c.fresh(tensor.Scalar(v.Coefficients[i])))
	}
	switch {
	case v.Op == ir.OpMap && v.Fn == ir.Neg:
		c.arithmetic(v, ir.Sub, own(v), c.zero, c.register(v.Args[0]))
	case v.Op == ir.OpMap && v.Number == 0:
		c.arithmetic(v, v.Fn, own(v), c.register(v.Args[0]), c.register(v.Args[len(v.Args)-1]))
	case v.Op == ir.OpContract && len(v.Args) == 2:
		c.arithmetic(v, ir.Mul, own(v), c.register(v.Args[0]), c.register(v.Args[1]))
	case v.Op == ir.OpScale:
		term(0, own(v))
	case v.Op == ir.OpAdd:
		var terms [2]slot
		for i := range terms {
			if v.Coefficients[i] == tensor.NumberOf(1) {
				terms[i] = c.register(v.Args[i])
			} else {
				terms[i] = term(i, c.scratch[i])
			}
		}
		c.arithmetic(v, ir.Add, own(v), terms[0], terms[1])
	default:
		return false
	}
	return true
}

// placed returns in with the offset that the positions of its value give.
func (c *compiler) placed(in instruction) instruction {
	var positions []slot
	var strides []int32
	known := 0.0
	for i, p := range in.value.Positions() {
		if n, ok := p.Known(); ok {
			known += n.Float() * float64(in.value.Shape.Strides[i])
		} else {
			positions, strides = append(positions, c.register(p)), append(strides, int32(in.value.Shape.Strides[i]))
		}
	}
	if known == 0 && len(positions) == 1 {
		in.position, in.n = positions[0], strides[0]
		return in
	}
	in.position, in.n = c.zero, 1
	if known != 0 {
		in.position = c.fresh(tensor.Scalar(tensor.NumberOf(known)))
	} else if i := slices.Index(strides, 1); i >= 0 {
		in.position = positions[i]
		positions, strides = slices.Delete(positions, i, i+1), slices.Delete(strides, i, i+1)
	}
	for i, p := range positions {
		c.emit(instruction{op: opOffset, dst: c.offset, a: in.position, position: p, n: strides[i]})
		in.position = c.offset
	}
	return in
}

// operand returns a register that has argument i of v as a table.
func (c *compiler) operand(v *ir.Value, i int) slot {
	arg := v.Args[i]
	if !isScalar(arg) || arg.Op == ir.OpConst {
		return c.register(arg)
	}
	c.emit(instruction{op: opToTable, dst: c.scratch[i], a: c.register(arg)})
	return c.scratch[i]
}

// isFactor reports whether a coefficient is plain, and not 0.
func isFactor(n tensor.Number) bool { return !n.IsZero() && !math.IsNaN(n.Plain()) }

func (c *compiler) quickTable(v *ir.Value) bool {
	in := instruction{dst: own(v), b: c.one, fn: v.Fn, value: v}
	switch {
	case v.Op == ir.OpContract && len(v.Args) > 1:
		in.op, in.b = opContract, c.operand(v, 1)
	case v.Op == ir.OpContract || v.Op == ir.OpSelect:
		if in.op = opSelect; v.Shape.Reduces() {
			in.op = opContract
		}
	case isScalar(v):
		return false
	case v.Op == ir.OpAdd && isFactor(v.Coefficients[0]) && isFactor(v.Coefficients[1]):
		in.op, in.b = opAddTables, c.operand(v, 1)
	case v.Op == ir.OpScale && isFactor(v.Coefficients[0]):
		in.op = opScale
	case v.Op == ir.OpMap && !mapsByVectors(v):
		in.op, in.b = opMap, c.register(v.Args[len(v.Args)-1])
	case v.Op == ir.OpNormalise:
		in.op = opNormalise
	case v.JoinsScalars():
		c.emit(instruction{op: opZeros, dst: own(v), value: v})
		for i, entry := range v.Args {
			c.emit(instruction{op: opPutEntry, dst: own(v), a: c.register(entry), position: c.one, n: int32(i), value: v})
		}
		return true
	case v.Op == ir.OpScatter:
		c.emit(instruction{op: opZeros, dst: own(v), value: v})
		c.update(v, own(v), 0, true)
		return true
	default:
		return false
	}
	if in.a = c.operand(v, 0); in.op == opContract || in.op == opSelect {
		in = c.placed(in)
	}
	if c.emit(in); isScalar(v) {
		c.emit(instruction{op: opToScalar, dst: own(v)})
	}
	return true
}

// mapsByVectors reports whether v is an exp or a log so long that the vector kernels pay for the general way's overhead.
func mapsByVectors(v *ir.Value) bool {
	const leastForVectors = 10
	return v.Len >= leastForVectors && (v.Fn == ir.Exp || v.Fn == ir.Log || v.Fn == ir.FiniteLog)
}
