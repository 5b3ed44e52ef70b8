package vm

// This file defines the machine's own instructions, and its registers.

import (
	"math"
	"unsafe"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A register holds one value of the IR, or what a cell holds.
type register struct {
	// x is a scalar that is plain (see tensor.IsPlain). Any other is in boxed, and x is then NaN, so that
	// float64 arithmetic needs to check only its result. For a list, x is the bytes that were last reserved.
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
	// size is the length of a small result, or for opNext and opBatch the work of a round, in units of workOfAnInstruction.
	size uint16
	// An offset into a table is the scalar in position, times n.
	dst, a, b, position slot
	// n is that stride, or how many instructions a jump passes over.
	n     int32
	value *ir.Value
}

// A slot is the place of a register in its frame, in bytes. The inner loop finds registers and instructions by
// address: with checked indices, that took more time than the arithmetic.
type slot uint32

const registerSize = unsafe.Sizeof(register{})

// mostRegisters is as many as slots can tell apart.
const mostRegisters = int(math.MaxUint32 / registerSize)

func slotOf(number int) slot { return slot(number) * slot(registerSize) }

// own returns the register that has the number of v.
func own(v *ir.Value) slot { return slotOf(int(v.ID)) }

// in returns the register at s, given the first of the frame.
func (s slot) in(first *register) *register { return (*register)(unsafe.Add(unsafe.Pointer(first), s)) }

// after returns the instruction that is n further on.
func (in *instruction) after(n int32) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(in), int(n)*int(unsafe.Sizeof(*in))))
}

type opcode uint8

const (
	opGeneral opcode = iota
	opFree           // dst is no longer needed
	opKeep           // the table in a will last, so kernels may study it
	opGauss
	opReturn

	// Control.

	opJump
	opJumpIfZero     // a
	opJumpUnlessZero // a
	opStart          // sets the round dst to 0 and the count b from a, and jumps if there are no rounds
	opNext           // counts the round dst, and jumps back unless it has reached b or a is set
	opWatch          // the loop with the round dst and the count b is an outermost one
	opUnwatch
	opBatch   // runs rounds by batch plan n, if the round a has reached dst; b is the count, and position the next wait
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

func (op opcode) isArithmetic() bool { return opAdd <= op && op <= opFn }

// Limits on what is small: the entries of a result, and the operations that make it.
const (
	smallLen  = 1 << 10
	smallWork = 1 << 13
)

func isScalar(v *ir.Value) bool { return v.Len == 1 }

// isSmall reports whether v is a scalar or a small table.
func isSmall(v *ir.Value) bool { return 0 < v.Len && v.Len <= smallLen }
