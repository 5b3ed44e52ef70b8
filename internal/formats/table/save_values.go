// Saving several values in one file, and records with their loop variables.

package table

import (
	"archive/zip"
	"io"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A Value is a named result: a table from In to Out or, if Table is nil, the point of Out at Positions.
type Value struct {
	Name      string
	In, Out   diagram.Type
	Table     *tensor.Table
	Positions []int
}

// loops returns the loop variables of a record, from the outermost. In CSV they stand in place of its rounds.
func (v Value) loops() []*diagram.LoopVariable {
	if len(v.In) == 0 || v.In[0].Loops == nil {
		return nil
	}
	return v.In[0].Loops()
}

// SaveValues writes values as columns side by side in CSV, or as the named arrays of a .npz file.
// The other formats of SaveTable and SavePoint hold one value.
func SaveValues(w io.Writer, path string, values []Value) error {
	for i, v := range values {
		if slices.ContainsFunc(values[:i], func(earlier Value) bool { return earlier.Name == v.Name }) {
			return textio.Errorf(path, "%s is asked for twice", textio.Shown(v.Name))
		}
	}
	first, cells := values[0], newCSVWriter(w, path)
	switch {
	case source.Extension(path) == ".npz":
		return saveArrays(w, path, values)
	case len(values) == 1 && first.Table == nil:
		return SavePoint(w, path, first.Out, first.Positions)
	case cells != nil:
		if err := cells.sideBySide(path, values); err != nil {
			return err
		}
		return cells.Flush()
	case len(values) == 1:
		return SaveTable(w, path, first.In, first.Out, first.Table)
	}
	return textio.Errorf(path, "several values are saved as .csv, .tsv, .npz or .json")
}

func saveArrays(w io.Writer, path string, values []Value) error {
	archive := zip.NewWriter(w)
	for _, v := range values {
		to, err := archive.CreateHeader(&zip.FileHeader{Name: v.Name + ".npy"})
		switch {
		case err != nil:
		case v.Table == nil:
			err = savePointAsArray(to, path, v.Out, v.Positions)
		default:
			err = saveTableAsArray(to, path, v.In, v.Out, v.Table)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// sameRows reports whether two values have a row for the same things.
func (v Value) sameRows(other Value) bool {
	alike := func(a, b *diagram.Wire) bool { return a == b || a.Size == b.Size && slices.Equal(a.Labels, b.Labels) }
	sameLoop := func(a, b *diagram.LoopVariable) bool {
		return a.Name == b.Name && alike(a.Wire, b.Wire) && slices.Equal(a.Positions, b.Positions)
	}
	return slices.EqualFunc(v.In, other.In, alike) && (v.loops() == nil || other.loops() == nil || slices.EqualFunc(v.loops(), other.loops(), sameLoop))
}

// A band is the columns of one value.
type band struct {
	headings []string
	write    func(row int)
}

// sideBySide writes a header, then a row for each input: its labels, then each value's numbers or the labels of its point.
func (w *csvWriter) sideBySide(path string, values []Value) error {
	first := values[0]
	if !slices.ContainsFunc(values, func(v Value) bool { return v.Table != nil || !isPath(v.Out) || len(v.Out) != len(first.Out) }) {
		w.paths(values)
		return nil
	}
	bands := []band{w.inputs(first)}
	for _, v := range values {
		if !first.sameRows(v) {
			return textio.Errorf(path, "%s and %s cannot stand side by side, since their inputs or loops differ", textio.Shown(first.Name), textio.Shown(v.Name)).
				WithHint("save them as .npz, or each in a file of its own")
		}
		b := w.outputs(v)
		for i := 0; len(values) > 1 && i < len(b.headings); i++ {
			if b.headings[i] = v.Name + "." + b.headings[i]; len(b.headings) == 1 {
				b.headings[i] = v.Name
			}
		}
		bands = append(bands, b)
	}
	w.bands(bands, int(first.In.Entries()))
	return nil
}

// paths writes points that are equally long, each as a log.
func (w *csvWriter) paths(values []Value) {
	bands := make([]band, len(values))
	for i, v := range values {
		bands[i] = band{[]string{v.Name}, func(row int) { w.value(v.Out[0], v.Positions[row]) }}
	}
	w.bands(bands, len(values[0].Out))
}

func (w *csvWriter) bands(bands []band, rows int) {
	for _, b := range bands {
		w.texts(b.headings...)
	}
	w.endLine()
	for row := range rows {
		for _, b := range bands {
			b.write(row)
		}
		w.endLine()
	}
}

func (w *csvWriter) inputs(v Value) band {
	loops := v.loops()
	if len(loops) == 0 {
		return band{namesOf(v.In), func(row int) { w.texts(v.In.Labels(row)...) }}
	}
	var headings []string
	for _, loop := range loops {
		headings = append(headings, loop.Name)
	}
	rest := v.In[1:]
	perRound := int(rest.Entries())
	return band{append(headings, namesOf(rest)...), func(row int) {
		for _, loop := range loops {
			w.value(loop.Wire, loop.Positions[row/perRound])
		}
		w.texts(rest.Labels(row % perRound)...)
	}}
}

func (w *csvWriter) outputs(v Value) band {
	if v.Table == nil {
		return band{namesOf(v.Out), func(int) {
			for i, position := range v.Positions {
				w.value(v.Out[i], position)
			}
		}}
	}
	if points, ok := Points(v.In, v.Out, v.Table); ok {
		return band{namesOf(v.Out), func(row int) { w.texts(v.Out.Labels(points[row])...) }}
	}
	headings := make([]string, int(v.Out.Entries()))
	for column := range headings {
		if headings[column] = jointLabel(v.Out, column); len(v.Out) == 0 {
			headings[column] = "value"
		}
	}
	return band{headings, func(row int) {
		for column := range headings {
			w.number(v.Table.At(row*len(headings) + column))
		}
	}}
}

func namesOf(t diagram.Type) []string {
	names := make([]string, len(t))
	for i, wire := range t {
		names[i] = wire.Name
	}
	return names
}
