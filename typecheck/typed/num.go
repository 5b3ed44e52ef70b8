package typed

import (
	"math"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A NumOp says what a Num is.
type NumOp uint8

// The operations on numbers.
const (
	Const    NumOp = iota // Value, which is Exact rounded
	Current               // the value of Index
	Apply                 // Fn of A, or of A and B
	Within                // A, which must be a position on Wires
	Choose                // Rest[0] if A is not 0, else Rest[1]
	Total                 // A added over Loop
	Entry                 // of Read, at the positions Rest
	Datum                 // item A of Data
	Absent                // 1 if item A of Data is missing
	LengthOf              // the number of items of Data
	SizeOf                // the number of values of Wires
	LabelOf               // the position on Wires[0] of Label
)

// An Index is the variable of a loop or a formula.
type Index struct {
	Name string
	// Whole is set unless it takes the values of a list.
	Whole bool
	// Over is set if it is a flat position on the wires that a loop runs over.
	Over diagram.Type
	// Library is set if the script's author never wrote it, so that errors leave it out.
	Library bool
}

// Show returns a value of the index as a script writes it.
func (i *Index) Show(value tensor.Number) string {
	if i.Over == nil {
		return ShowNumber(value)
	}
	return strings.Join(i.Over.Labels(int(value.Float())), ",")
}

// A Num is an expression whose value is a number.
type Num struct {
	Op NumOp
	Fn ir.Fn
	// Reads is set if an Entry is in it, and Real if a formula's variable on a real wire is.
	Reads, Real bool
	Value       tensor.Number
	Exact       *diagram.Exact
	A, B        *Num
	Index       *Index
	Bounds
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

// A Read is a diagram whose entries a number uses.
type Read struct {
	Of *Expr
	// Axes has the wires of each position. A type parameter makes one axis of several wires.
	Axes []diagram.Type
}

// Operands yields the numbers that n is made of.
func (n *Num) Operands(yield func(*Num) bool) {
	each := func(operands ...*Num) bool {
		for _, operand := range operands {
			if operand != nil && !yield(operand) {
				return false
			}
		}
		return true
	}
	if each(n.A, n.B) && n.NumDetail != nil && each(n.Rest...) && n.Loop != nil && each(n.Loop.From, n.Loop.To) {
		each(n.Loop.List...)
	}
}

// Show returns a number as messages and labels write it.
func Show(x float64) string { return ShowNumber(tensor.NumberOf(x)) }

// ShowNumber is Show for a number of any range.
func ShowNumber(n tensor.Number) string {
	if x := n.Float(); n.IsWhole() && math.Abs(x) < 1e15 {
		return strconv.FormatInt(int64(x), 10)
	}
	return n.String()
}

// ReadsOf returns the diagrams whose entries some numbers use, each once. A number may be nil.
func ReadsOf(numbers ...*Num) (reads []*Read) {
	var seen map[*Num]bool
	listed := map[*Expr]bool{}
	var visit func(*Num)
	visit = func(n *Num) {
		if n == nil || !n.Reads || seen[n] {
			return
		}
		if seen == nil {
			seen = map[*Num]bool{}
		}
		seen[n] = true
		for operand := range n.Operands {
			visit(operand)
		}
		if n.Op == Entry && !listed[n.Read.Of] {
			listed[n.Read.Of], reads = true, append(reads, n.Read)
		}
	}
	for _, n := range numbers {
		visit(n)
	}
	return reads
}
