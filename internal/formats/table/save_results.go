// Saving results that are no table: a point, and the marginals of several variables.

package table

import (
	"io"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// SavePoint saves a point as labels in CSV, or as an array in .npy. If all its wires are the same, as in a path,
// the CSV is a log of one column; a negative position is a missing value.
func SavePoint(w io.Writer, path string, wires diagram.Type, positions []int) error {
	if source.Extension(path) == ".npy" {
		return savePointAsArray(w, path, wires, positions)
	}
	cells := newCSVWriter(w, path)
	if cells == nil {
		return textio.Errorf(path, onlyAsText)
	}
	inColumn := isPower(wires)
	if inColumn {
		cells.texts(wires[0].Name)
	} else {
		cells.texts(namesOf(wires)...)
	}
	cells.endLine()
	for i, position := range positions {
		if cells.value(wires[i], position); inColumn || i == len(wires)-1 {
			cells.endLine()
		}
	}
	return cells.Flush()
}

const onlyAsText = "this result is saved as .csv, .tsv or .json"

// isPower reports whether t is one wire, once or many times.
func isPower(t diagram.Type) bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(w *diagram.Wire) bool { return w != t[0] })
}

// isPath reports whether t is one wire, more than once.
func isPath(t diagram.Type) bool { return len(t) > 1 && isPower(t) }

// A State is the distribution of one variable.
type State struct {
	Name  string
	Wire  *diagram.Wire
	Table *tensor.Table
}

// A Remark is a column that has the same text in every row.
type Remark struct{ Name, Text string }

// SaveStates saves a CSV row for each value of each of some variables, with its number under a heading.
func SaveStates(w io.Writer, path, heading string, count int, state func(int) State, remarks ...Remark) error {
	cells := newCSVWriter(w, path)
	if cells == nil {
		return textio.Errorf(path, onlyAsText)
	}
	cells.texts("variable", "value", heading)
	for _, remark := range remarks {
		cells.texts(remark.Name)
	}
	cells.endLine()
	for k := range count {
		s := state(k)
		for i := range s.Table.Len() {
			cells.texts(s.Name, s.Wire.Label(i))
			cells.number(s.Table.At(i))
			for _, remark := range remarks {
				cells.texts(remark.Text)
			}
			cells.endLine()
		}
	}
	return cells.Flush()
}
