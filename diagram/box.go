package diagram

import "sdc/eval/tensor"

// A Kind is what the declaration of a box promises about its table.
type Kind uint8

// The kinds of box.
const (
	Plain    Kind = iota // any non-negative table
	Channel              // each row sums to 1
	Function             // a channel of zeros and ones
	Real                 // any finite real table
	Extended             // a signed var or record, whose entries may be infinite
)

// A Box stands for a table, with one axis per wire, inputs first.
// Boxes are equal only if they are the same pointer.
type Box struct {
	// Name is how a script writes the box. A table or sample written in place has its source text.
	Name    string
	In, Out Type
	Kind    Kind
	// Item is set on what Unroll makes of a read whose series has no table yet: the box is that item.
	Item *Item
	// items has the boxes that Unroll has made of a series, so that an item is the same box each time.
	items map[int]*Diagram
	// Positive promises that no entry is 0.
	Positive bool
	// Abstract boxes were declared without a table.
	Abstract bool
	// Table is set once, when it is known. For a point it has the position on each output. It stays nil if the box is
	// abstract, or has another table in each round of a loop.
	Table *tensor.Table
	// Param is set for a value of a param. Its table says nothing of the values that it may yet have.
	Param bool
	// Range has the least and the greatest value of a scalar param, and is nil for any other box.
	Range *[2]float64
	// Computed is set for a number that is worked out from the entries of other boxes.
	Computed bool
	// Equals is set for a scalar that is worked out from other scalars by operations that diagrams have too.
	Equals *Diagram
	// Records has, by name, what a call has recorded. It is nil until the call has run.
	Records map[string]*Diagram
	// Posterior is set for a box that holds all the marginals of a query.
	Posterior *Posterior
	// Estimate is set for one marginal that was found by passing messages: it is the box that holds them all.
	Estimate *Box
	// Sampled is set for a point that was drawn at random.
	Sampled bool
	// Form, Terms and Curve say what the table holds if some wire is real. Curve is nil for most boxes.
	Form  Form
	Terms int
	Curve *Curve
}

// IsPoint reports whether b is a point. Its slot holds a position for each output, not a table.
func (b *Box) IsPoint() bool { return b.Kind == Function && len(b.In) == 0 && b.Form == AsPoint }

// IsChannel reports whether each row of b sums to 1.
func (b *Box) IsChannel() bool { return b.Kind == Channel || b.Kind == Function }

// Signed reports whether b may have negative entries.
func (b *Box) Signed() bool { return b.Kind == Real || b.Kind == Extended }
