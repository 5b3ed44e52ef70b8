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
