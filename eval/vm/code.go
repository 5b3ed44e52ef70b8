package vm

// This file defines the machine's own instructions, and its registers.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A register holds one value of the IR, or what a cell holds.
type register struct {
	// x is a scalar that is plain (see tensor.IsPlain). Any other is in boxed, and x is then NaN, so that
	// float64 arithmetic needs to check only its result.
	x     float64
	boxed tensor.Number
	// table is a value of any other length. For a list, it is nil if that has changed since it was loaded.
	table *tensor.Table
	// list is a list's entries, while table is nil.
	list *tensor.List
	// small is the shape of the instruction that has this register's number, once that has run.
	small *tensor.Small
}

func (r *register) number() tensor.Number {
	if r.x == r.x {
		return tensor.NumberOf(r.x)
	}
	return r.boxed
}

func (r *register) setNumber(n tensor.Number) { r.x, r.boxed = n.Plain(), n }

// An instruction has registers dst, a and b. Most are a quick way to do value, and where that will not serve,
// as for a wide table, the machine does value in the general way.
type instruction struct {
	op opcode
	fn ir.Fn
	// An offset into a table is the scalar in position, times n.
	dst, a, b, position int32
	// n is that stride, or where to jump to.
	n     int32
	value *ir.Value
}

type opcode uint8

const (
	opGeneral opcode = iota
	opFree           // dst is no longer needed
	opKeep           // the table in a will last, so kernels may study it
	opReturn

	// Control.

	opJump
	opJumpIfZero     // a
	opJumpUnlessZero // a
	opStart          // sets the round dst to 0 and the count b from a, and jumps if there are no rounds
	opNext           // counts the round dst, and jumps back unless it has reached b or a is set; position is a round's work
	opWatch          // the loop with the round dst and the count b is an outermost one
	opUnwatch
	opReserve // makes room in the list dst for a rounds that each push n entries

	// On scalars. Each of the first few is an fn, done in line.

	opAdd
	opSub
	opMul
	opDiv
	opEqual
	opLess
	opLessEqual
	opPosition
	opFn
	opMove
	opOffset // dst is a + position·n
	opAssertScalar

	// Between scalars and tables.

	opEntry
	opPutEntry
	opAddToEntry
	opToTable
	opToScalar
	opArgMax
	opDraw
	opPushScalar
	opPopScalar

	// On small tables.

	opContract
	opSelect
	opAddTables
	opScale
	opMap
	opNormalise
	opZeros
	opPut
	opAccumulate
	opCopy
	opSwap
	opAssert
	opPush
	opPop
)

// Limits on what is small: the entries of a result, and the operations that make it.
const (
	smallLen  = 1 << 10
	smallWork = 1 << 13
)

func isScalar(v *ir.Value) bool { return v.Len == 1 }

// isSmall reports whether v is a scalar or a small table.
func isSmall(v *ir.Value) bool { return 0 < v.Len && v.Len <= smallLen }
