package diagram

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A WireKind says what a wire stands for.
type WireKind uint8

// The kinds of wire.
const (
	FiniteWire      WireKind = iota // Size values
	AbstractWire                    // any non-empty finite set
	RoundsWire                      // the rounds of a record, which are counted when its loop ends
	PlaceholderWire                 // a wire that the type checker has yet to find; no diagram has one
	BundleWire                      // many wires as one: see Bundle
	RealWire                        // a real number, or a vector of them
)

// A Wire is a declared set. Wires are equal only if they are the same pointer.
type Wire struct {
	// Name is how a script writes the wire, such as S or asia.smoke.
	Name string
	Kind WireKind
	// Size is the number of values, if the wire is Sized.
	Size int
	// Labels is nil for a numbered or abstract wire.
	Labels []string
	// Loops is set for the rounds of a record. It gives the variables of the loops that every round was in.
	Loops func() []*LoopVariable
	// A bundle stands for Copies times the wires Of.
	Of     Type
	Copies int
	// Axis is the finite wire of the components of a real wire. It is nil for one number.
	Axis *Wire
}

// A LoopVariable has the position on a wire that the variable of a loop had in each round of a record.
type LoopVariable struct {
	Name      string
	Wire      *Wire
	Positions []int
	// Function is from the rounds to that wire. It is made when it is first needed.
	Function *Diagram
}

// Sized reports whether the number of values of w is known.
func (w *Wire) Sized() bool {
	return w.Kind == FiniteWire || w.Kind == RealWire || w.Kind == RoundsWire && w.Labels != nil || w.Kind == BundleWire && !w.Of.Abstract()
}

// Label returns the name of the value at a position.
func (w *Wire) Label(position int) string {
	if w.Labels == nil {
		return strconv.Itoa(position)
	}
	return w.Labels[position]
}

// Positions returns an index of the labels of w, for Find. A record's rounds may repeat a label, and then the first is meant.
func (w *Wire) Positions() map[string]int {
	positions := make(map[string]int, len(w.Labels))
	for position, label := range slices.Backward(w.Labels) {
		positions[label] = position
	}
	return positions
}

// Find returns the position of a label, given the index that Positions made. The labels of a numbered wire are its positions.
func (w *Wire) Find(index map[string]int, label string) (position int, ok bool) {
	if w.Labels != nil {
		position, ok = index[label]
		return position, ok
	}
	position, err := strconv.Atoi(label)
	return position, err == nil && 0 <= position && position < w.Size
}

// Hint helps with a label that w lacks.
func (w *Wire) Hint(label string) string {
	if w.Labels == nil {
		return "its values are the numbers 0 to " + strconv.Itoa(w.Size-1)
	}
	return source.Choices(label, w.Labels, "its labels")
}

// A Type is a list of wires. It is never changed once made.
type Type []*Wire

// String writes t as a script does, with a run of three or more as a power.
func (t Type) String() string {
	if len(t) == 0 {
		return "1"
	}
	var parts []string
	for i := 0; i < len(t); {
		run := 1
		for i+run < len(t) && t[i+run] == t[i] {
			run++
		}
		if run < 3 {
			parts = append(parts, t[i].Name)
			i++
			continue
		}
		parts = append(parts, t[i].Name+"^"+strconv.Itoa(run))
		i += run
	}
	return strings.Join(parts, " * ")
}

// Sizes returns the size of each wire.
func (t Type) Sizes() []int {
	sizes := make([]int, len(t))
	for i, w := range t {
		sizes[i] = w.Size
	}
	return sizes
}

// Entries returns the product of the sizes, which may be far more than an int holds.
func (t Type) Entries() float64 {
	entries := 1.0
	for _, w := range t {
		if w.Kind == BundleWire {
			entries *= math.Pow(w.Of.Entries(), float64(w.Copies))
		} else {
			entries *= float64(w.Size)
		}
	}
	return entries
}

// Abstract reports whether some wire of t has no size.
func (t Type) Abstract() bool {
	for _, w := range t {
		if !w.Sized() {
			return true
		}
	}
	return false
}

// AppendPositions appends the position on each wire of the entry at a flat index, the last wire varying fastest.
func (t Type) AppendPositions(list []int, index int) []int {
	list = append(list, make([]int, len(t))...)
	positions := list[len(list)-len(t):]
	for i := len(t) - 1; i >= 0; i-- {
		positions[i], index = index%t[i].Size, index/t[i].Size
	}
	return list
}

// Labels returns the labels of the entry at a flat index.
func (t Type) Labels(index int) []string {
	labels := make([]string, len(t))
	for i, position := range t.AppendPositions(nil, index) {
		labels[i] = t[i].Label(position)
	}
	return labels
}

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
