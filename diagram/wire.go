package diagram

import (
	"math"
	"slices"
	"strconv"
	"strings"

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
	// Function is from the rounds to that wire, as a box, and Lookup the same without a table. Each is made when it is first needed.
	Function, Lookup *Diagram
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
