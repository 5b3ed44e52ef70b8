// Logs: a column of observations or of numbers, one for each time.

package table

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

const missingValue = -1

func notALog(path string) error {
	return textio.Errorf(path, "a log is read from .csv, .tsv, .txt, .xlsx, .npy or .npz")
}

// column returns the one column that r names, or the only one.
func (f *Files) column(r Ref, d domain) (column, error) {
	if !r.isSheet() {
		return column{}, notALog(r.Path)
	}
	s, names, err := f.sheet(r, 1)
	if err != nil {
		return column{}, err
	}
	if len(names) == 1 {
		return s.named(names[0])
	}
	return s.lone(d)
}

// vector returns an array that has one axis, leaving aside those of length 1.
func (f *Files) vector(r Ref) ([]float64, error) {
	a, err := f.array(r)
	if err == nil && len(dense.LongAxes(a.shape)) > 1 {
		return nil, textio.Errorf(r.Path, "the array has shape %s, but a log has one axis", dense.Tuple(a.shape))
	}
	return a.data, err
}

// Series reads a log of values of w, as positions, with -1 for a missing value.
func (f *Files) Series(r Ref, w *diagram.Wire) ([]float64, error) {
	positions, err := f.positions(r, w)
	if err != nil {
		return nil, err
	}
	size := float64(w.Size)
	for i, x := range positions {
		switch {
		case x >= 0 && x < size && x == float64(int(x)):
		case math.IsNaN(x):
			positions[i] = missingValue
		default:
			return nil, textio.Errorf(r.Path, "value %d is %v, but the positions of %s are 0 to %d", i+1, x, w.Name, w.Size-1)
		}
	}
	return positions, nil
}

func (f *Files) positions(r Ref, w *diagram.Wire) ([]float64, error) {
	if r.isArray() {
		return f.vector(r)
	}
	values := wireValues{indexLabels(w)}
	c, err := f.column(r, values)
	if err != nil {
		return nil, err
	}
	return c.read(values)
}

// wireValues is the domain of the positions of a wire.
type wireValues struct{ *labelIndex }

func (v wireValues) parse(cell string) (float64, bool) {
	if position, ok := v.known[cell]; ok && cell != "" && v.wire.Labels[position] == cell {
		return float64(position), true
	}
	switch strings.TrimSpace(cell) {
	case "", "_", "NA":
		return math.NaN(), true
	}
	position := v.find(cell)
	if position == noneFits {
		return math.NaN(), isMissing(cell)
	}
	return float64(position), position >= 0
}

func (v wireValues) refuse(cell string, at source.Place) *source.Error { return v.unknown(cell, at) }

func (v wireValues) heads(cell string) bool {
	return cell == v.wire.Name || fold(cell) == fold(v.wire.Name) && !slices.Contains(v.wire.Labels, cell)
}

func (v wireValues) nearly(cell string) bool {
	return isNumber(cell) || v.find(cell) == severalFit || source.Suggest(cell, slices.Values(v.wire.Labels)) != ""
}

// Numbers reads a log of numbers, with NaN for a missing one. For a vector, components is the wire of its components,
// and the result has them side by side for each time. For single numbers it is nil.
func (f *Files) Numbers(r Ref, components *diagram.Wire) ([]float64, error) {
	width := 1
	if components != nil {
		width = components.Size
	}
	if r.isArray() {
		return f.rowsOfArray(r, width)
	}
	columns, err := f.columns(r, components)
	if err != nil {
		return nil, err
	}
	if first := columns[0]; mayHavePandasHeader(first) {
		return nil, first.at(first.body[0]).Errorf("this line is ambiguous: it may be numbers, or the header that pandas gives to columns without names").
			WithHint(`name the column, as in load("log.csv", "0"), or write 0.0`)
	}
	var all []float64
	for i, c := range columns {
		values, err := c.read(numbers{})
		if err = cmp.Or(err, c.checkDecimalMarks(c.body, c.index, c.index+1)); err != nil {
			return nil, err
		}
		if i == 0 {
			all = make([]float64, len(values)*width)
		}
		if len(values)*width != len(all) {
			return nil, textio.Errorf(r.Path, "the columns %s are not under one header", textio.Listed(r.Names))
		}
		for t, x := range values {
			all[t*width+i] = x
		}
	}
	return all, nil
}

// mayHavePandasHeader reports whether a file starts with 0, 1 and so on, though all its other numbers have a decimal point.
func mayHavePandasHeader(c column) bool {
	hasPlainCell := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return !strings.Contains(cell, ".") && !isMissing(cell) })
	}
	return len(c.body) > 2 && len(c.body) == len(c.rows) && c.body[0].cell(0) == "0" && countsColumns(c.body[0].cells) &&
		!slices.ContainsFunc(c.body[1:], hasPlainCell)
}

// columns returns those that r names, or else those named as the components are, or else all.
func (f *Files) columns(r Ref, components *diagram.Wire) ([]column, error) {
	if components == nil || !r.isSheet() || components.Size == 1 && (components.Labels == nil || len(r.Names) > 0) {
		c, err := f.column(r, numbers{})
		return []column{c}, err
	}
	s, names, err := f.sheet(r, components.Size)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if !slices.ContainsFunc(components.Labels, s.hasColumn) && !slices.ContainsFunc(components.Labels, s.bySpaces().hasColumn) {
			return s.all(components.Size)
		}
		names = components.Labels
	}
	if len(names) != components.Size {
		return nil, textio.Errorf(r.Path, "%s cannot give %s", source.Count(len(names), "column"), source.Count(components.Size, "component")).
			WithHint("name a column for each component")
	}
	columns := make([]column, len(names))
	for i, name := range names {
		if columns[i], err = s.named(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (f *Files) rowsOfArray(r Ref, width int) ([]float64, error) {
	a, err := f.array(r)
	if err != nil {
		return nil, err
	}
	if len(a.data)%width != 0 || !slices.Equal(dense.LongAxes(a.shape), dense.LongAxes([]int{len(a.data) / width, width})) {
		return nil, textio.Errorf(r.Path, "the array has shape %s, but the log needs a row of %s for each time",
			dense.Tuple(a.shape), source.Count(width, "number"))
	}
	if i := slices.IndexFunc(a.data, func(x float64) bool { return math.IsInf(x, 0) }); i >= 0 {
		return nil, textio.Errorf(r.Path, "row %d has %v, which is not a finite number", i/width+1, a.data[i])
	}
	return a.data, nil
}

// numbers is the domain of the finite numbers.
type numbers struct{}

func (numbers) parse(cell string) (float64, bool) {
	if x, length := textio.LeadingDecimal(cell); length > 0 && length == len(cell) {
		return x, !math.IsNaN(x)
	}
	if text, ok := entryText(cell); ok {
		x, _ := textio.LeadingDecimal(text)
		return x, !math.IsNaN(x)
	}
	return math.NaN(), isMissing(cell)
}

func (numbers) refuse(cell string, at source.Place) *source.Error {
	if isNumber(cell) {
		return at.Errorf("%s is outside the range of float64", textio.Shown(cell))
	}
	return notANumber(cell, at)
}

func (numbers) heads(string) bool { return false }

func (numbers) nearly(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789+-.,' ") == "" || strings.EqualFold(strings.TrimLeft(cell, "+-"), "inf")
}
