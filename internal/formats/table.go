// Tables in files: choosing the format, and what the formats share.

package formats

import (
	"bufio"
	"io"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// maxEntries limits the tables that one file describes, to the 1 GB that an input file may have.
const maxEntries = 1 << 27

// A Loaded is a table that was read from a file.
type Loaded struct {
	Table *tensor.Table
	// Slack is what ScaleRows needs if the table is a channel's.
	Slack   Slack
	Notices []string
}

// LoadTable is Load for a file of one table.
func LoadTable(open source.Opener, path string, in, out diagram.Type, outputsFirst bool) (*tensor.Table, error) {
	loaded, err := Load(open, path, "", in, out, outputsFirst)
	return loaded.Table, err
}

// Load reads the table of a box from in to out. It checks the shape, and that the entries are finite. The name
// picks a part of the file, and may be "". With outputsFirst, the file has the axes of out before those of in.
func Load(open source.Opener, path, name string, in, out diagram.Type, outputsFirst bool) (Loaded, error) {
	wires := slices.Concat(in, out)
	if wires.Abstract() {
		return Loaded{}, fileErrorf(path, "a table needs wires with sizes, and %s has an abstract one", wires)
	}
	if name != "" {
		return Loaded{}, fileErrorf(path, "the file has one table").WithHint("leave out " + shown(name))
	}
	var read entries
	var err error
	switch source.Extension(path) {
	case ".npy":
		read.floats, err = loadNpy(open, path, in, out, outputsFirst)
	case ".csv", ".tsv":
		read, err = loadCSV(open, path, in, out, outputsFirst)
	case ".json":
		if outputsFirst {
			return Loaded{}, fileErrorf(path, "a JSON table names its own inputs and outputs").WithHint("leave out outputs_first")
		}
		read, err = loadJSON(open, path, in, out)
	default:
		return Loaded{}, fileErrorf(path, "a table is read from .npy, .csv, .tsv or .json")
	}
	if err != nil {
		return Loaded{}, err
	}
	return Loaded{Table: read.table(wires.Sizes()), Slack: read.slack()}, nil
}

// SaveTable writes t in the format that path names. LoadTable reads it back exactly.
func SaveTable(w io.Writer, path string, in, out diagram.Type, t *tensor.Table) error {
	if cells := newCSVWriter(w, path); cells != nil {
		cells.table(in, out, t)
		return cells.Flush()
	}
	switch source.Extension(path) {
	case ".npy":
		return saveNpy(w, path, slices.Concat(in, out), t)
	case ".json":
		object := bufio.NewWriterSize(w, writeBuffer)
		object.WriteString(`{"kind":"value",`)
		WriteValueFields(object, in, out, t)
		object.WriteString("}\n")
		return object.Flush()
	}
	return fileErrorf(path, "a table is saved as .npy, .csv, .tsv or .json")
}

// Points returns the output of each row of t as a flat index, if every row is exactly a point.
func Points(in, out diagram.Type, t *tensor.Table) (flat []int, ok bool) {
	if len(out) == 0 {
		return nil, false
	}
	one, width := tensor.NumberOf(1), int(out.Entries())
	for r := range int(in.Entries()) {
		for column := range width {
			if x := t.At(r*width + column); !x.IsZero() {
				if len(flat) > r || x.Cmp(one) != 0 {
					return nil, false
				}
				flat = append(flat, column)
			}
		}
		if len(flat) == r {
			return nil, false
		}
	}
	return flat, true
}

// entries are the numbers of a table as they are read. The few that float64 cannot hold are kept apart.
type entries struct {
	floats []float64
	wide   map[int]tensor.Number
	// rounding has the Rounding of each entry, if they were read from a sheet.
	rounding []float32
}

func (e entries) slack() Slack {
	if e.rounding == nil {
		return nil
	}
	rounding := e.rounding
	return func(index int, row []float64) (slack float64) {
		for _, r := range rounding[index*len(row):][:len(row)] {
			slack += float64(r)
		}
		return slack * (1 + 0x1p-23) // float32 may have rounded them down
	}
}

// set reads a decimal into entry i, and reports whether it is one.
func (e *entries) set(i int, decimal string) bool {
	const leastNormal = 0x1p-1022
	x, length := leadingDecimal(decimal)
	if length == 0 || length < len(decimal) {
		return false
	}
	if e.rounding != nil {
		e.rounding[i] = float32(Rounding(decimal))
	}
	if x == 0 || math.Abs(x) > leastNormal {
		e.floats[i] = x
		return true
	}
	number, err := tensor.ParseNumber(decimal)
	if e.wide == nil {
		e.wide = map[int]tensor.Number{}
	}
	e.wide[i] = number
	return err == nil
}

// moved returns the entries with entry i at to(i).
func (e entries) moved(to func(int) int) entries {
	result := entries{make([]float64, len(e.floats)), make(map[int]tensor.Number, len(e.wide)), slices.Clone(e.rounding)}
	for i, r := range e.rounding {
		result.rounding[to(i)] = r
	}
	for i, x := range e.floats {
		result.floats[to(i)] = x
	}
	for i, x := range e.wide {
		result.wide[to(i)] = x
	}
	return result
}

func (e entries) transposed(rows, columns int) entries {
	return e.moved(func(i int) int { return i%columns*rows + i/columns })
}

func (e entries) table(dims []int) *tensor.Table {
	if len(e.wide) == 0 {
		return tensor.New(dims, e.floats)
	}
	numbers := make([]tensor.Number, len(e.floats))
	for i, x := range e.floats {
		numbers[i] = tensor.NumberOf(x)
	}
	for i, x := range e.wide {
		numbers[i] = x
	}
	return tensor.FromNumbers(dims, numbers)
}

// arrow writes the type of a table.
func arrow(in, out diagram.Type) string { return in.String() + " -> " + out.String() }
