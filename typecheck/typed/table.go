package typed

import (
	"fmt"

	"sdc/diagram"
	"sdc/internal/source"
)

// A Table says how to work out the table of a box when its statement runs. Exactly one of Formula, File, Random
// and Of is set, unless the box has its table already.
type Table struct {
	Place source.Place
	// Box is the declaration that the table must fit.
	Box *diagram.Box

	Formula *Formula
	File    *File
	Random  bool
	Of      *Expr
	// Given is set instead for an argument from outside the script.
	Given bool
	// UnderNorm is set if nothing but a norm reads the table, so that only the ratios within a row matter.
	UnderNorm bool
	// IsExponent is set if the box is the logarithm of what was written.
	IsExponent bool
}

// A Formula gives a table entry by entry, or a function input by input.
type Formula struct {
	// Indices range over the positions of Axes. Those that the script does not write have no name.
	Indices []*Index
	// Axes has the wires of each input, then of each output. A type parameter makes one axis of several wires.
	Axes []diagram.Type
	// Entry is nil for a function, which has one of Outputs for each axis that has no index.
	Entry   *Num
	Outputs []*Num
	// On real wires, Axes has only the finite ones. Real has, for each real wire that the formula names, an index for
	// each component. Row gives real outputs, and Free has the indices that the formula takes from outside.
	Real [][]*Index
	Row  *Row
	Free []*Index
	// Expanded has its numbers as polynomials in all of Real. It is nil if they are too curved for that.
	Expanded *Expander
	// Lists are those that were written over wires whose size only running tells.
	Lists []List
	// Cost is about how many steps one entry, or one input, takes.
	Cost float64
	// Fixed is set if it uses no index but its own, and reads nothing.
	Fixed bool
}

// A List must have one item for each value of its wires.
type List struct {
	Place source.Place
	Wires diagram.Type
	Items int
}

// Misfit says that the list has too many items, or too few.
func (l List) Misfit() string {
	return fmt.Sprintf("this list has %s, but %s has %s", source.Count(l.Items, "item"), l.Wires, source.Count(int(l.Wires.Entries()), "value"))
}

// A File is where a table or data is loaded from. A table over the rounds of a record is read only once those are known.
type File struct {
	Path string
	// Names pick a sheet, an array or columns.
	Names        []string
	OutputsFirst bool
}

// Numbers returns all those that f is made of. Some may be nil.
func (f *Formula) Numbers() []*Num {
	numbers := append([]*Num{f.Entry}, f.Outputs...)
	for _, r := range f.Row.All() {
		numbers = append(append(append(numbers, r.When), r.Mean...), r.Spread...)
	}
	return numbers
}

// Reads returns the diagrams whose entries f uses, each once.
func (f *Formula) Reads() []*Read { return ReadsOf(f.Numbers()...) }

// A Row gives the real outputs of a table. It is Then if When is not 0, and else Else, which may be nil.
// Without When it is a normal distribution or, if it has no Spread, the point Mean.
type Row struct {
	When       *Num
	Then, Else *Row

	Mean []*Num
	// Spread is a square matrix row by row, or its diagonal. It is the covariance, or else L for the covariance L Lᵀ.
	Spread                   []*Num
	IsDiagonal, IsCovariance bool
	// IsTable is set if Spread is only the first entry of a table, which is the whole matrix.
	IsTable bool
	// Place is that of the spread.
	Place source.Place
}

// All returns r and the rows that it chooses between.
func (r *Row) All() (rows []*Row) {
	for ; r != nil; r = r.Else {
		rows = append(append(rows, r), r.Then.All()...)
	}
	return rows
}
