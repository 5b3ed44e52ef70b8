package given

// This file reads an array as the table of a diagram.

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/eval/tensor/kernel"
	"sdc/internal/formats/dense"
	"sdc/internal/source"
)

// Table returns an array as a table of some type, which the caller has found room for. It may keep the array's numbers.
func Table(a Array, in, out diagram.Type) (*tensor.Table, error) {
	entries, err := a.Numbers, error(nil)
	switch {
	case IsPoint(a, in, out):
		entries, err = oneHot(a, in, out)
	case a.Levels != nil:
		entries, err = byLabels(a, slices.Concat(in, out))
	default:
		err = checkShape(a, in, out)
	}
	if err != nil {
		return nil, err
	}
	// The total is far quicker to take than a look at each entry.
	isRefused := func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 1) }
	if isRefused(kernel.Total(entries)) {
		if i := slices.IndexFunc(entries, isRefused); i >= 0 {
			return nil, fmt.Errorf("its table has %v at index %d", entries[i], i)
		}
	}
	return tensor.New(nil, entries), nil
}

func oneHot(a Array, in, out diagram.Type) ([]float64, error) {
	if len(in) > 0 || len(out) == 0 {
		return nil, fmt.Errorf("it is %s -> %s, so it takes numbers and no label", in, out)
	}
	point, err := Point(a, Indices(out))
	if err != nil {
		return nil, err
	}
	entries, flat := make([]float64, int(out.Entries())), 0
	for i, w := range out {
		flat = flat*w.Size + int(point[i])
	}
	entries[flat] = 1
	return entries, nil
}

// checkShape accepts an axis for each wire, a matrix from the inputs to the outputs, and a flat list.
// Axes of length 1 are passed over.
func checkShape(a Array, in, out diagram.Type) error {
	rows, columns := int(in.Entries()), int(out.Entries())
	if len(a.Shape) < 2 {
		if len(a.Numbers) != rows*columns {
			return fmt.Errorf("it is %s -> %s, with %d entries, but its table has %d", in, out, rows*columns, len(a.Numbers))
		}
		return nil
	}
	has := func(shape []int) bool { return slices.Equal(dense.LongAxes(a.Shape), dense.LongAxes(shape)) }
	want := slices.Concat(in, out).Sizes()
	if has(want) || has([]int{rows, columns}) || has([]int{rows * columns}) {
		return nil
	}
	err := source.Place{}.Errorf("it is %s -> %s, of shape %s, but its array has shape %s", in, out, dense.Tuple(want), dense.Tuple(a.Shape))
	if has(slices.Concat(out, in).Sizes()) {
		return err.WithHint("this array has its outputs first; the inputs come first here")
	}
	return err
}

// byLabels puts each number where the labels of its axes say. An entry that is left out is 0.
func byLabels(a Array, wires diagram.Type) ([]float64, error) {
	levels := allLevels(a)
	if len(levels) != len(wires) {
		return nil, fmt.Errorf("it has %s, %s, but its array is labelled for %d", source.Count(len(wires), "wire"), wires, len(levels))
	}
	offsets := make([][]int, len(a.Shape))
	for axis, size := range a.Shape {
		offsets[axis] = make([]int, size)
	}
	for i, wire := range wireOrder(levels, wires) {
		if err := addOffsets(offsets[levels[i].Axis], levels[i], wires[wire], int(wires[wire+1:].Entries())); err != nil {
			return nil, err
		}
	}
	for _, along := range offsets {
		if len(slices.Compact(slices.Sorted(slices.Values(along)))) < len(along) {
			return nil, errors.New("its array has two entries with the same labels")
		}
	}
	entries := make([]float64, int(wires.Entries()))
	scatter(entries, a.Numbers, offsets)
	return entries, nil
}

// allLevels returns the levels of an array, with an empty one for each axis that has none.
func allLevels(a Array) []Level {
	var levels []Level
	for axis := range a.Shape {
		before := len(levels)
		for _, level := range a.Levels {
			if level.Axis == axis {
				levels = append(levels, level)
			}
		}
		if len(levels) == before {
			levels = append(levels, Level{Axis: axis})
		}
	}
	return levels
}

// wireOrder returns the wire of each level: the one that it names or else, in order, those that no level names.
func wireOrder(levels []Level, wires diagram.Type) []int {
	order, names := make([]int, len(levels)), axisNames(wires)
	for i, level := range levels {
		wire := slices.Index(names, level.Name)
		isRepeated := slices.ContainsFunc(levels[i+1:], func(l Level) bool { return l.Name == level.Name })
		if order[i] = wire; isRepeated || slices.Contains(order[:i], wire) {
			order[i] = -1
		}
		if isRepeated && wire >= 0 {
			names[wire] = "\x00" // a name that two levels have tells neither apart
		}
	}
	free := 0
	for i := range order {
		if order[i] < 0 {
			for slices.Contains(order, free) {
				free++
			}
			order[i] = free
		}
	}
	return order
}

// axisNames returns the name of each wire of a table. One that comes again has a prime for each time before.
func axisNames(wires diagram.Type) []string {
	names, taken := make([]string, len(wires)), map[string]bool{}
	for i, w := range wires {
		for names[i] = w.Name; taken[names[i]]; {
			names[i] += "'"
		}
		taken[names[i]] = true
	}
	return names
}

func addOffsets(offsets []int, level Level, w *diagram.Wire, stride int) error {
	if Len(level.Column) == 0 {
		if len(offsets) != w.Size {
			return fmt.Errorf("%s has %d values, but its axis of the array has %d", w.Name, w.Size, len(offsets))
		}
		for i := range offsets {
			offsets[i] += i * stride
		}
		return nil
	}
	found, err := positions(level.Column, w)
	if slices.Contains(found, missing) {
		return fmt.Errorf("a label for %s is missing", w.Name)
	}
	for i, position := range found {
		offsets[i] += int(position) * stride
	}
	return err
}

func scatter(to, from []float64, offsets [][]int) {
	for i, offset := range offsets[0] {
		if each := len(from) / len(offsets[0]); len(offsets) > 1 {
			scatter(to[offset:], from[i*each:(i+1)*each], offsets[1:])
		} else {
			to[offset] = from[i]
		}
	}
}
