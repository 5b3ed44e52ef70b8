package given

// This file reads an array as data, or as a point.

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/table"
	"sdc/internal/lists"
	"sdc/internal/source"
)

// missing is the position of a missing value.
const missing = -1

// An Index finds the values of a wire. It is safe for concurrent use.
type Index struct {
	wire      *diagram.Wire
	positions map[string]int
	// numbers has the labels that are numbers. If there are none, a number is a position.
	numbers map[float64]int
}

// NewIndex returns the index of a wire.
func NewIndex(w *diagram.Wire) Index {
	x := Index{w, w.Positions(), map[float64]int{}}
	for position, label := range slices.Backward(w.Labels) {
		if n, err := strconv.ParseFloat(label, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
			x.numbers[n] = position
		}
	}
	return x
}

// A search looks up the values of one column. What is spelt otherwise than a label is found as it is in a file.
type search struct {
	Index
	loosely func(string) int
}

func (s *search) label(label string) (int, error) {
	if position, ok := s.wire.Find(s.positions, label); ok {
		return position, nil
	}
	if label == "" || label == "_" || label == "NA" {
		return missing, nil
	}
	if s.loosely == nil {
		s.loosely = table.LabelFinder(s.wire)
	}
	if position := s.loosely(label); position >= 0 {
		return position, nil
	}
	return 0, s.unknown(source.Quote(label), label)
}

func (s *search) unknown(shown, label string) error {
	return source.Place{}.Errorf("%s has no label %s", s.wire.Name, shown).WithHint(s.wire.Hint(label))
}

// at returns the position of one value of a column.
func (s *search) at(c Column, i int) (int, error) {
	if c.Numbers == nil {
		return s.label(c.Labels[i])
	}
	switch x := c.Numbers[i]; {
	case math.IsNaN(x), c.Labels != nil && x == missing:
		return missing, nil
	case c.Labels != nil:
		return s.label(c.Labels[int(x)])
	case c.Kind == Truths:
		return s.label(spell(x, Truths))
	case len(s.numbers) > 0:
		if position, ok := s.numbers[x]; ok {
			return position, nil
		}
	case x >= 0 && x < float64(s.wire.Size) && x == math.Trunc(x):
		return int(x), nil
	}
	label := spell(c.Numbers[i], c.Kind)
	return 0, s.unknown(label, label)
}

// positions returns the position on a wire of each value of a column.
func positions(c Column, w *diagram.Wire) ([]float64, error) {
	s, found := search{Index: NewIndex(w)}, make([]float64, Len(c))
	for i := range found {
		position, err := s.at(c, i)
		if err != nil {
			return nil, err
		}
		found[i] = float64(position)
	}
	return found, nil
}

// Series returns an array as data: positions on w, with -1 for a missing one, or numbers if w is nil.
// On a real wire it is the components of each item in turn.
func Series(a Array, w *diagram.Wire) ([]float64, error) {
	switch {
	case w != nil && w.Dimension() > 1:
		if n := w.Dimension(); Len(a.Column)%n != 0 || len(a.Shape) > 2 || len(a.Shape) == 2 && a.Shape[1] != n {
			return nil, fmt.Errorf("the array has shape %s, but data on %s has a row of %d numbers for each item", dense.Tuple(a.Shape), w.Name, n)
		}
	case len(dense.LongAxes(a.Shape)) > 1:
		return nil, fmt.Errorf("the array has shape %s, but data has one axis", dense.Tuple(a.Shape))
	case w != nil && w.Kind != diagram.RealWire:
		return positions(a.Column, w)
	}
	numbers, err := numbersOf(a.Column)
	if i := slices.IndexFunc(numbers, func(x float64) bool { return math.IsInf(x, 0) }); i >= 0 {
		return nil, fmt.Errorf("a number in data is finite, but that at index %d is %v", i, numbers[i])
	}
	if err != nil || w == nil {
		return numbers, err
	}
	return byComponent(numbers, a, 1, w)
}

// byComponent puts the numbers of some vectors in the order of a real wire's components, if an axis of their array has labels.
func byComponent(numbers []float64, a Array, axis int, w *diagram.Wire) ([]float64, error) {
	at := slices.IndexFunc(a.Levels, func(l Level) bool { return l.Axis == axis })
	if at < 0 || w.Axis == nil || w.Axis.Labels == nil {
		return numbers, nil
	}
	order, err := positions(a.Levels[at].Column, w.Axis)
	if err != nil {
		return nil, err
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(order))); len(distinct) != w.Axis.Size || distinct[0] == missing {
		return nil, fmt.Errorf("its array does not name each component of %s once", w.Name)
	}
	sorted := make([]float64, len(numbers))
	for i, x := range numbers {
		sorted[i-i%len(order)+int(order[i%len(order)])] = x
	}
	return sorted, nil
}

// RealPoint returns an array as the components of a point on some real wires.
func RealPoint(a Array, wires diagram.Type) ([]float64, error) {
	numbers, err := numbersOf(a.Column)
	switch {
	case err != nil:
		return nil, err
	case len(wires.Finite()) > 0 || len(numbers) != wires.Dimension():
		return nil, fmt.Errorf("a point on %s is not given by an array of shape %s", wires, dense.Tuple(a.Shape))
	case slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }):
		return nil, fmt.Errorf("the components of a point are finite numbers")
	case len(wires) == 1:
		return byComponent(numbers, a, 0, wires[0])
	}
	return numbers, nil
}

// numbersOf returns the numbers of a column, which may be written as labels.
func numbersOf(c Column) ([]float64, error) {
	if c.Labels == nil {
		return c.Numbers, nil
	}
	numbers := make([]float64, Len(c))
	for i := range numbers {
		label := ""
		if c.Numbers == nil {
			label = c.Labels[i]
		} else if c.Numbers[i] >= 0 {
			label = c.Labels[int(c.Numbers[i])]
		}
		var err error
		if label == "" {
			numbers[i] = math.NaN()
		} else if numbers[i], err = strconv.ParseFloat(label, 64); err != nil {
			return nil, fmt.Errorf("it takes numbers, so it cannot have %q", label)
		}
	}
	return numbers, nil
}

// IsPoint reports whether an array for a diagram of some type names a point: by labels, by one number alone,
// or by an integer for each output where that cannot be the table.
func IsPoint(a Array, in, out diagram.Type) bool {
	if a.Labels != nil || len(in) == 0 && out.Continuous() {
		return true
	}
	n := len(a.Numbers)
	return len(in) == 0 && n == len(out) && a.Levels == nil &&
		(len(a.Shape) == 0 || a.Kind != Reals && n > 1 && float64(n) != out.Entries())
}

// Point returns the positions of a point, given the index of each of its wires.
func Point(a Array, indices []Index) ([]float64, error) {
	if n := Len(a.Column); n != len(indices) {
		return nil, fmt.Errorf("a point on its wires takes %s, not %d", source.Count(len(indices), "label"), n)
	}
	found := make([]float64, len(indices))
	for i, index := range indices {
		s := search{Index: index}
		position, err := s.at(a.Column, i)
		if err != nil {
			return nil, err
		}
		if found[i] = float64(position); position == missing {
			return nil, fmt.Errorf("the value of %s is missing, and only data may have gaps", index.wire.Name)
		}
	}
	return found, nil
}

// Indices returns the index of each wire of a type.
func Indices(t diagram.Type) []Index {
	return lists.MapRuns(t, NewIndex)
}
