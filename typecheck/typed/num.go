package typed

import (
	"sdc/diagram"
	"sdc/internal/source"
)

// A NumOp says what a Num is.
type NumOp uint8

// The operations on numbers. Unless a comment says otherwise, the operands are A and B.
const (
	Const   NumOp = iota // Value
	Current              // the value of Index
	Add
	Sub
	Mul
	Div
	Mod
	Pow
	Min
	Max
	Equal
	NotEqual
	Less
	LessEqual
	And
	Or
	Neg
	Not
	Abs
	Floor
	Sqrt
	Log
	Exp
	Digamma
	Whole   // A, which must be a whole number
	Within  // A, which must be a position on Wires
	Choose  // Rest[0] if A is not 0, else Rest[1]
	Total   // A added over Loop
	Entry   // of Read, at the positions Rest
	Datum   // the position at item A of Data
	Absent  // 1 if item A of Data is missing
	SizeOf  // the number of values of Wires
	LabelOf // the position on Wires[0] of Label
)

// An Index is the variable of a loop or a formula.
type Index struct {
	Name  string
	Value float64
}

// A Num is an expression whose value is a float64.
type Num struct {
	Op    NumOp
	Value float64
	A, B  *Num
	Index *Index
	Place source.Place
	*NumDetail
}

// NumDetail has the fields of the rarer operations.
type NumDetail struct {
	Rest  []*Num
	Loop  *Loop
	Read  *Read
	Data  *Data
	Wires diagram.Type
	Label string
}

// Uses reports whether n reads an index for which free returns true. The index of a sum inside n does not count.
func (n *Num) Uses(free func(*Index) bool) bool {
	switch {
	case n == nil:
		return false
	case n.Op == Current:
		return free(n.Index)
	case n.NumDetail == nil:
		return n.A.Uses(free) || n.B.Uses(free)
	}
	operands := n.Rest
	if loop := n.Loop; loop != nil {
		operands = append([]*Num{loop.From, loop.To}, loop.List...)
		outer := free
		free = func(index *Index) bool { return index != loop.Index && outer(index) }
	}
	for _, operand := range operands {
		if operand.Uses(free) {
			return true
		}
	}
	return n.A.Uses(free)
}
