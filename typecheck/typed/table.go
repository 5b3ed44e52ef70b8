package typed

import (
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A Table says how to fill a box. Exactly one of Value, Late, Formula, Random and Of is set.
type Table struct {
	Place source.Place
	// Box is the declaration that the table must fit.
	Box *diagram.Box

	// Value was known early, and already fits.
	Value *tensor.Table
	// Late builds a table that depends on a loop index or on the length of a record.
	Late    func() (*tensor.Table, error)
	Formula *Formula
	Random  bool
	Of      *Expr
}

// A Formula gives a table entry by entry, or a function input by input.
type Formula struct {
	// Indices range over the positions of Axes.
	Indices []*Index
	// Axes has the wires of each input, then of each output. A type parameter makes one axis of several wires.
	Axes []diagram.Type
	// Entry is nil for a function, which has one of Outputs for each axis that has no index.
	Entry   *Num
	Outputs []*Num
	Reads   []*Read
	// Cost is about how many steps one entry, or one input, takes.
	Cost float64
	// Fixed is set if it uses no index but its own, and reads nothing.
	Fixed bool
}

// A Read is a diagram whose entries a formula uses.
type Read struct {
	Of   *Expr
	Axes []diagram.Type
	// Entries and Sizes are those of the diagram and its axes, while the formula runs.
	Entries []float64
	Sizes   []int
}
