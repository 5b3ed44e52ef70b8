// Package ir is the one form in which everything is computed: diagrams, formulas and the loops of a script.
//
// A Func is plain data, so it can be printed, rewritten and differentiated. Package vm runs it.
//
// Every value is a flat table of numbers of any range. A scalar is a table of one entry, and so is a position on
// a wire. A value never changes once it is made, and is visible in the rest of its block and in the blocks inside
// that. What changes, or leaves a block, goes through a cell.
package ir

import (
	"context"
	"math/rand/v2"

	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// An Op says what an instruction does.
type Op uint8

// The instructions. Each comment names the arguments, in order, and the fields that it uses.
const (
	OpConst Op = iota // Table
	OpInput           // input Number of the Func

	// Tables from tables. In a product, 0 times anything is 0. NaN stands for ∞ − ∞, and spreads.
	// OpContract may lack b. Only the passes give it positions, which say where a is read from, as in OpSelect.
	// What is selected from outside a table is NaN, so the passes may move a selection past its guard.

	OpContract  // a, b, positions…: their product over Shape.Axes, reduced along the axes that the result lacks
	OpAdd       // a, b: Coefficients[0]·a + Coefficients[1]·b, over Shape.Axes
	OpScale     // a: Coefficients[0]·a
	OpMap       // a, or a, b of one length: Fn of each entry; with a Fault, a result that is NaN fails; see ExpRows
	OpNormalise // a: each row of Number entries over its sum; a zero row stays zero
	OpXLogX     // a, b: x·log x summed along Shape.Over, where x is Coefficients[0] times their contraction
	OpSelect    // a, positions…: the entries of a along Shape.Axes, from the offset that Shape.Strides give
	OpScatter   // a, positions…: zeros, with a added along Shape.Axes from the offset that Shape.Strides give
	OpJoin      // parts…: their entries, one part after another
	OpLength    // a: how many entries it has

	// Choices, which give positions.

	OpArgMax  // a: in each row of Number entries, the first position within a share Coefficients[0] of the greatest
	OpDraw    // a: a position, with a chance in proportion to its entry, from the random stream Number
	OpUniform // n: a position below n, from the random stream Number

	// Gaussian factors.

	OpGauss // arguments…: what Kernel makes of them; it may fail

	// Cells.

	OpCell       // a cell of Len zeros, or an empty list if Len is Dynamic; it is made afresh each time this runs
	OpLoad       // cell: what it holds now
	OpStore      // cell, a
	OpPut        // cell, a, positions…: writes a where OpScatter would add it, and leaves the rest
	OpAccumulate // cell, a, positions…: adds what OpScatter would give
	OpPush       // list, a: appends the entries of a
	OpPop        // list: removes its last Len entries, and gives them

	// Control.

	OpFor    // count, others…: runs Blocks[0] count times, or until Loop.Stop is set; gives how many rounds ran
	OpRound  // the round of the loop whose block it starts, counted from 0
	OpIf     // condition: runs Blocks[0] if that is not 0, and else Blocks[1]
	OpInvoke // arguments…: runs Callee on them
	OpResult // invoke: its output Number
	OpAssert // a, others…: fails with Fault unless a passes Test
	OpHost   // arguments…: calls Host, which may show something; it has no derivative
)

// The Numbers of cells that the passes make, for what is computed only once. Any other cell has 0.
const (
	Cache   = 1 // it is stored to before it is read
	Lasting = 2 // it is made once for each frame, not for each run
)

// Tape is the Name of a list that a later loop pops, on its way back.
const Tape = "tape"

// Dynamic is the Len of a list, and of a table whose length only running tells.
const Dynamic = -1

// A Value is an instruction, and the table or cell that it gives.
type Value struct {
	Op   Op
	Fn   Fn
	Test Test
	// ID numbers the values of a Func from 0.
	ID int32
	// Len is the number of entries: 0 if there is no result, or Dynamic.
	Len    int
	Number int
	Args   []*Value
	Block  *Block
	// Site is where an error of this instruction is put, if it has no place of its own. It may be nil.
	Site *source.Site

	Shape *Shape
	Table *tensor.Table
	*Detail
}

// Detail has the fields of the rarer instructions.
type Detail struct {
	Coefficients [2]tensor.Number
	Blocks       []*Block
	Loop         Loop
	Callee       *Func
	Kernel       *gauss.Kernel
	Fault        Fault
	Host         Host
	// Unseen is set for a Host whose arguments are no results, and so may be past the range on their way to a norm.
	Unseen bool
	// Smooth is set for a Host whose result varies with its arguments, so that to take its derivative as 0 would be wrong.
	Smooth bool
	// Weights is set for an input whose entries are always finite and not negative.
	Weights bool
	// Defined is set for a cell that never holds NaN.
	Defined bool
	// Name is for people who read the printed form.
	Name string
}

// A Shape says how entries line up. Instructions may share one, and then share its prepared kernel.
type Shape struct {
	// Axes have strides A and B in the operands, and C in the result or cell.
	Axes, Over []tensor.Axis
	Reduce     tensor.Reduce
	// Strides has one for each position among the arguments. Whoever builds a position keeps it in range.
	Strides []int
}

// A Block is instructions that run in order.
type Block struct {
	Values []*Value
	// Parent is nil for the body of a Func.
	Parent *Block
}

// A Func is a block with inputs and outputs. Once built it is never changed, so many goroutines may run it.
type Func struct {
	Name string
	Body *Block
	// Inputs and Outputs are values of Body.
	Inputs, Outputs []*Value
	// Values is one more than the greatest ID.
	Values int
	// Repeated says that one frame will run it many times, so that it is worth treating as the body of a loop.
	Repeated bool
}

// A Loop is what an OpFor has beside its count.
type Loop struct {
	// Stop is a cell of one entry, or nil. The loop ends after a round that leaves it other than 0.
	Stop *Value
	// Explain may be nil. It adds to an error from inside the loop, given the round and the loop's arguments.
	Explain func(err error, round int, args []*tensor.Table) error
}

// A Test is what an OpAssert asks of a table.
type Test uint8

// The tests.
const (
	NonZero     Test = iota // some entry is not 0
	AllZero                 // every entry is 0
	Defined                 // no entry is NaN
	BoundAbove              // no entry is NaN or +∞
	Finite                  // no entry is NaN or infinite
	NonNegative             // no entry is NaN or below 0
)

// A Fault words the error of an instruction that has failed, given its arguments.
type Fault func(args []*tensor.Table) error

// A Host is Go code that an instruction calls. It may keep its arguments. It returns nil if the Len is 0.
type Host func(env *Env, args []*tensor.Table) (*tensor.Table, error)

// An Env is what one run takes from outside, beside its inputs.
type Env struct {
	Context context.Context
	// Random has the streams that OpDraw and OpUniform name.
	Random []*rand.Rand
	// Notice, if it is not nil, is told of what is worth a line but is no error.
	Notice func(message string)
}
