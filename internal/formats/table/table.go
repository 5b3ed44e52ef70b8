// Tables in files: choosing the format, and what the formats share.

package table

import (
	"bufio"
	"io"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// leastNormal is the least float64 that has all its digits.
const leastNormal = 0x1p-1022

// A Loaded is a table that was read from a file.
type Loaded struct {
	Table *tensor.Table
	// Slack is what ScaleRows needs if the table is a channel's.
	Slack dense.Slack
}

// Table reads the table of a box from in to out. It checks the shape, and that the entries are finite or -inf.
// With outputsFirst, the file has the axes of out before those of in.
func (f *Files) Table(r Ref, in, out diagram.Type, outputsFirst bool) (Loaded, error) {
	wires := slices.Concat(in, out)
	if wires.Abstract() {
		return Loaded{}, textio.Errorf(r.Path, "a table needs wires with sizes, and %s has an abstract one", wires)
	}
	var read entries
	var err error
	switch {
	case r.isArray():
		read, err = f.arrayTable(r, in, out, outputsFirst)
	case r.isSheet():
		read, err = f.sheetTable(r, in, out, outputsFirst)
	case source.Extension(r.Path) != ".json":
		err = textio.Errorf(r.Path, "a table is read from .npy, .npz, .csv, .tsv, .txt, .xlsx or .json")
	case outputsFirst:
		err = textio.Errorf(r.Path, "a JSON table names its own inputs and outputs").WithHint("leave out outputs_first")
	default:
		if err = r.atMost(0); err == nil {
			read, err = loadJSON(f.Open, r.Path, in, out)
		}
	}
	if err != nil {
		return Loaded{}, err
	}
	if read.notice != "" {
		f.noticef(r.Path, "%s", read.notice)
	}
	return Loaded{Table: read.table(wires.Sizes()), Slack: read.slack()}, nil
}

// Rank returns how many axes a table seems to have where no wires are given, or 1 if the file cannot be read.
func (f *Files) Rank(r Ref) int {
	switch {
	case r.isArray():
		a, _ := f.array(r)
		return max(len(dense.LongAxes(a.shape)), 1)
	case !r.isSheet():
		return max(rankOfJSON(f.Open, r.Path), 1)
	}
	s, _, err := f.sheet(f.withTableSheet(r), 1)
	if err != nil {
		return 1
	}
	if len(s.rows[len(s.rows)-1].cells) == 1 {
		s = s.bySpaces()
	}
	// A matrix has several rows that end in several numbers. Those that only count rows or columns are no part of it.
	first, rows := 0, s.rows
	if s.headsRowNumbers(0) {
		first, rows = 1, rows[1:]
	}
	wide := 0
	for _, r := range rows {
		if n := len(r.cells); n >= first+2 && allNumbers(r.cells[n-2:]) && (wide > 0 || len(rows) > 2 || n < 3 || !countsColumns(r.cells)) {
			wide++
		}
	}
	return min(max(wide, 1), 2)
}

// SaveTable writes t in the format that path names. Files.Table reads it back exactly.
func SaveTable(w io.Writer, path string, in, out diagram.Type, t *tensor.Table) error {
	if newCSVWriter(w, path) != nil {
		return SaveValues(w, path, []Value{{In: in, Out: out, Table: t}})
	}
	switch source.Extension(path) {
	case ".npy":
		return saveTableAsArray(w, path, in, out, t)
	case ".json":
		object := bufio.NewWriterSize(w, textio.WriteBuffer)
		object.WriteString(`{"kind":"value",`)
		WriteValueFields(object, in, out, t)
		object.WriteString("}\n")
		return object.Flush()
	}
	return textio.Errorf(path, "a table is saved as .npy, .npz, .csv, .tsv or .json")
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
	// coarse is set if they were 16-bit floats.
	coarse bool
	notice string
}

// newEntries returns zeros, to be set from a sheet.
func newEntries(count int) entries {
	return entries{floats: make([]float64, count), rounding: make([]float32, count)}
}

func (e entries) slack() dense.Slack {
	if e.rounding == nil {
		// An array was computed, perhaps in low precision, or with a trace added to each entry to keep it from 0.
		least := dense.SingleSlack
		if e.coarse {
			least = dense.RowTolerance
		}
		return func(index int, row []float64) float64 { return max(least, dense.ShortestDigits(index, row)) }
	}
	rounding := e.rounding
	return func(index int, row []float64) (slack float64) {
		for _, r := range rounding[index*len(row):][:len(row)] {
			slack += float64(r)
		}
		return slack * (1 + 0x1p-23) // float32 may have rounded them down
	}
}

// set reads a decimal or -inf into entry i, and reports whether it is one.
func (e *entries) set(i int, decimal string) bool {
	if isMask(decimal) {
		e.floats[i] = math.Inf(-1)
		return true
	}
	x, length := textio.LeadingDecimal(decimal)
	if length == 0 || length < len(decimal) {
		return false
	}
	if e.rounding != nil {
		e.rounding[i] = float32(dense.Rounding(decimal))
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
	result := e
	result.floats, result.wide, result.rounding = make([]float64, len(e.floats)), map[int]tensor.Number{}, slices.Clone(e.rounding)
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
