// Package given reads the arrays that another program gives for a script's declarations and a def's parameters.
// An array does not say what it is: the declaration that takes it decides.
package given

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/formats/dense"
)

// A Kind says what the numbers of a column were in the program that gave them.
type Kind uint8

// The kinds of number.
const (
	Reals Kind = iota
	Integers
	Truths // 0 is false, and 1 is true
)

// A Column is a flat list of numbers, or of labels. NaN is a missing value.
type Column struct {
	Numbers []float64
	Kind    Kind
	// Labels, if not nil, are the values. With Numbers too, each number is an index into them, or -1 for a missing value.
	Labels []string
}

// An Array is values with a shape, the last axis fastest. One value alone has no Shape.
type Array struct {
	Column
	Shape []int
	// Levels label the axes, as the index and the columns of a data frame do. They are in the order of their axes.
	Levels []Level
}

// A Level gives each place along an axis a value of one wire. An axis with several levels spans several wires.
type Level struct {
	Column
	Axis int
	Name string
}

// Flat returns the array of some numbers, with one axis.
func Flat(numbers []float64) Array {
	return Array{Column: Column{Numbers: numbers}, Shape: []int{len(numbers)}}
}

// Labelled returns the array of some labels, with one axis.
func Labelled(labels []string) Array {
	return Array{Column: Column{Labels: labels}, Shape: []int{len(labels)}}
}

// Len returns the number of values in a column.
func Len(c Column) int {
	if c.Numbers == nil {
		return len(c.Labels)
	}
	return len(c.Numbers)
}

// Same reports whether two columns have the same values.
func Same(a, b Column) bool {
	sameBits := func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
	return a.Kind == b.Kind && slices.Equal(a.Labels, b.Labels) && slices.EqualFunc(a.Numbers, b.Numbers, sameBits)
}

// Setting returns the one value of an array, as it would be typed after --set.
func Setting(a Array) (string, error) {
	switch {
	case Len(a.Column) != 1:
		return "", fmt.Errorf("it takes one value, not %d", Len(a.Column))
	case a.Labels == nil:
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(a.Numbers[0], 'g', -1, 64)), "+"), nil
	case a.Numbers == nil:
		return a.Labels[0], nil
	}
	if i := a.Numbers[0]; i >= 0 && i < float64(len(a.Labels)) {
		return a.Labels[int(i)], nil
	}
	return "", errors.New("its value is missing")
}

// Wire returns the size of the wire that an array describes, and its labels. One number alone is a size. Otherwise
// the labels are the array's different labels in their order, or its different numbers from the least up.
func Wire(a Array) (size int, labels []string, err error) {
	if a.Labels == nil && len(a.Shape) == 0 && len(a.Numbers) == 1 {
		if n := a.Numbers[0]; n < 1 || n > math.MaxInt32 || n != math.Trunc(n) {
			return 0, nil, fmt.Errorf("a wire has a whole number of values, at least 1, not %v", n)
		}
		return int(a.Numbers[0]), nil, nil
	}
	seen := map[string]bool{"": true}
	for _, label := range a.Labels {
		if !seen[label] {
			seen[label], labels = true, append(labels, label)
		}
	}
	if a.Labels == nil {
		numbers := map[float64]bool{}
		for _, x := range a.Numbers {
			if !math.IsNaN(x) {
				numbers[x] = true
			}
		}
		for _, x := range slices.Sorted(maps.Keys(numbers)) {
			labels = append(labels, spell(x, a.Kind))
		}
	}
	if labels == nil {
		return 0, nil, errors.New("a wire has at least 1 label")
	}
	return len(labels), labels, nil
}

// spell returns a number as a label.
func spell(x float64, kind Kind) string {
	if kind == Truths {
		return strconv.FormatBool(x != 0)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Check returns an error if the parts of an array do not fit together.
func Check(a Array) error {
	count := 1
	for _, size := range a.Shape {
		if size < 0 || size > 0 && count > math.MaxInt/size {
			return fmt.Errorf("no array has the shape %s", dense.Tuple(a.Shape))
		}
		count *= size
	}
	for _, level := range a.Levels {
		if level.Axis < 0 || level.Axis >= len(a.Shape) {
			return fmt.Errorf("an array of shape %s has no axis %d", dense.Tuple(a.Shape), level.Axis)
		}
		if err := checkColumn(level.Column, a.Shape[level.Axis]); err != nil {
			return err
		}
	}
	return checkColumn(a.Column, count)
}

func checkColumn(c Column, count int) error {
	if Len(c) != count {
		return fmt.Errorf("the shape of an array asks for %d values, but it has %d", count, Len(c))
	}
	if c.Labels != nil && slices.ContainsFunc(c.Numbers, func(i float64) bool { return !(i == missing || i >= 0 && i < float64(len(c.Labels)) || math.IsNaN(i)) }) {
		return errors.New("an array has an index that is past its labels")
	}
	return nil
}
