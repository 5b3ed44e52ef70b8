// Logs: a column of observations, one for each time.

package formats

import (
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

const missingValue = -1

// LoadSeries reads a log of values of w, as positions, with -1 for a missing value.
// The column may be "" if the file has only one.
func LoadSeries(open source.Opener, path, column string, w *diagram.Wire) ([]float64, error) {
	switch source.Extension(path) {
	case ".npy":
		if column != "" {
			return nil, fileErrorf(path, "a .npy file has no column names").WithHint("leave out " + shown(column))
		}
		return loadNpyLog(open, path, w)
	case ".csv", ".tsv", ".txt":
		return loadCSVLog(open, path, column, w)
	}
	return nil, fileErrorf(path, "a log is read from .csv, .tsv, .txt or .npy")
}

// LoadData is LoadSeries with the positions as integers.
func LoadData(open source.Opener, path, column string, w *diagram.Wire) ([]int, error) {
	series, err := LoadSeries(open, path, column, w)
	positions := make([]int, len(series))
	for i, x := range series {
		positions[i] = int(x)
	}
	return positions, err
}

func loadNpyLog(open source.Opener, path string, w *diagram.Wire) ([]float64, error) {
	a, err := readNpy(open, path)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(a.shape, len(a.data)) {
		return nil, fileErrorf(path, "the array has shape %s, but a log has one axis", tuple(a.shape))
	}
	size := float64(w.Size)
	for i, x := range a.data {
		switch {
		case x >= 0 && x < size && x == float64(int(x)):
		case math.IsNaN(x):
			a.data[i] = missingValue
		default:
			return nil, fileErrorf(path, "value %d is %v, but the positions of %s are 0 to %d", i+1, x, w.Name, w.Size-1)
		}
	}
	return a.data, nil
}

// A logSheet is a sheet whose cells are values of one wire.
type logSheet struct {
	*sheet
	labels *labelIndex
}

// titleRows is how far down a header is looked for.
const titleRows = 50

func loadCSVLog(open source.Opener, path, name string, w *diagram.Wire) ([]float64, error) {
	file, err := readText(open, path)
	if err != nil {
		return nil, err
	}
	s, err := splitSheet(file, separatorOf(file.Text))
	if err != nil {
		return nil, err
	}
	for len(s.rows) > 0 && s.rows[0].blank() && s.at(s.rows[0]).Text() != `""` {
		s.rows = s.rows[1:]
	}
	if len(s.rows) == 0 {
		return nil, fileErrorf(path, "the file is empty")
	}
	log := logSheet{s, indexLabels(w)}
	if name == "" {
		start, err := log.firstValue()
		if err != nil {
			return nil, err
		}
		return log.column(s.rows[start:], 0, 1)
	}
	header, column, err := log.findColumn(name)
	if err != nil {
		return nil, err
	}
	return log.column(s.rows[header+1:], column, len(s.rows[header].cells))
}

// value returns the position that a cell names or missingValue, and whether it is either.
func (l logSheet) value(cell string) (position int, ok bool) {
	position = l.labels.find(cell)
	if position >= 0 && l.labels.wire.Labels != nil && l.labels.wire.Labels[position] == cell && cell != "" {
		return position, true
	}
	switch strings.TrimSpace(cell) {
	case "", "_", "NA":
		return missingValue, true
	}
	if position == noneFits {
		return missingValue, slices.Contains([]string{"na", "n/a", "#n/a", "nan", "null"}, fold(cell))
	}
	return position, position >= 0
}

// column reads one of the columns of some rows.
func (l logSheet) column(rows []row, column, columns int) ([]float64, error) {
	positions := make([]float64, 0, len(rows))
	for _, r := range rows {
		if columns > 1 && r.blank() && r.written <= 1 {
			continue // only a lone column's empty cell is a blank line
		}
		if len(r.cells) > columns || !r.blank() && int(r.written) <= column {
			return nil, l.at(r).Errorf("this row has %s, but the log has %s",
				source.Count(int(r.written), "cell"), source.Count(columns, "column"))
		}
		position, ok := l.value(r.cell(column))
		if !ok {
			return nil, l.labels.unknown(r.cell(column), l.cellAt(r, column))
		}
		positions = append(positions, float64(position))
	}
	if last := len(rows) - 1; last >= 2 && len(positions) > 0 {
		if positions[0] == missingValue && l.standsOut(rows[0], rows[1:]) {
			return nil, l.at(rows[0]).Errorf("this row is ambiguous: it may give units, or a missing value").WithHint(notATime)
		}
		if positions[len(positions)-1] == missingValue && l.standsOut(rows[last], rows[:last]) {
			return nil, l.at(rows[last]).Errorf("this row is ambiguous: it may give totals, or a missing value").WithHint(notATime)
		}
	}
	return positions, nil
}

const notATime = "remove it, or make its other cells like those of the other rows"

// standsOut reports whether r has a word in a column where all the other rows have numbers or dates.
func (l logSheet) standsOut(r row, others []row) bool {
	startsWithDigit := func(cell string) bool {
		cell = strings.TrimLeft(cell, " +-.")
		return cell != "" && isDigit(cell[0])
	}
	for column, cell := range r.cells {
		if _, isValue := l.value(cell); !isValue && !startsWithDigit(cell) &&
			!slices.ContainsFunc(others, func(other row) bool { return !startsWithDigit(other.cell(column)) }) {
			return true
		}
	}
	return false
}

const nameTheColumn = `name the column, as in load("log.csv", "column")`

// firstValue returns the row at which the values of a lone column start, below any titles and header.
func (l logSheet) firstValue() (int, error) {
	wire, header := l.labels.wire, -1
	if last := l.rows[len(l.rows)-1]; len(last.cells) > 1 {
		return 0, l.at(last).Errorf("the log has %d columns", len(last.cells)).WithHint(nameTheColumn)
	}
	for i, r := range l.rows[:min(len(l.rows), titleRows)] {
		if r.blank() {
			continue
		}
		cell := strings.TrimSpace(r.cells[0])
		_, isValue := l.value(cell)
		namesWire := len(r.cells) == 1 && (cell == wire.Name || fold(cell) == fold(wire.Name) && !slices.Contains(wire.Labels, cell))
		switch {
		case namesWire && isValue:
			return 0, l.at(r).Errorf("%s is ambiguous: it may be a header or a value", shown(cell)).WithHint(nameTheColumn)
		case namesWire:
			return i + 1, nil
		case len(r.cells) > 1 && (l.labels.find(cell) >= 0 || i+1 < len(l.rows) && len(l.rows[i+1].cells) > 1):
			return 0, l.at(r).Errorf("the log has %d columns", len(r.cells)).WithHint(nameTheColumn)
		case len(r.cells) == 1 && (isValue || l.isWrongValue(cell)):
			return l.belowHeader(header, i)
		case header >= 0 && header == i-1 && !l.isProse(header):
			return header + 1, nil // a second bare word is a wrong value
		}
		header = i
	}
	return 0, nil
}

// isWrongValue reports whether a cell that is no value is too like one to be a header.
func (l logSheet) isWrongValue(cell string) bool {
	return isNumber(cell) || l.labels.find(cell) == severalFit || source.Suggest(cell, slices.Values(l.labels.wire.Labels)) != ""
}

func (l logSheet) isProse(i int) bool {
	return strings.ContainsAny(strings.TrimSpace(l.at(l.rows[i]).Text()), " ,;:#")
}

// belowHeader returns where the values start. Blank lines below a header are missing values; below a title they are not.
func (l logSheet) belowHeader(header, firstValue int) (int, error) {
	if header >= 0 && header+1 < firstValue && l.isProse(header) {
		return 0, l.at(l.rows[header]).Errorf("this line is ambiguous: it may be a title, or a header above a missing value").
			WithHint("remove the blank line below it, or write _ there")
	}
	return header + 1, nil
}

// findColumn returns the row of the header that has a name, and the name's column.
func (l logSheet) findColumn(name string) (header, column int, err error) {
	header, widest := -1, 0
	for i, r := range l.rows[:min(len(l.rows), titleRows)] {
		if len(r.cells) > len(l.rows[widest].cells) {
			widest = i
		}
		// A title may have the name too, but it has fewer cells.
		if columns := columnsNamed(r, name); len(columns) > 0 && (header < 0 || len(l.rows[header].cells) == 1 && len(r.cells) > 1) {
			if header, column = i, columns[0]; len(columns) > 1 {
				return 0, 0, l.cellAt(r, columns[1]).Errorf("the column name %s is ambiguous: it fits columns %d and %d",
					shown(name), column+1, columns[1]+1)
			}
		}
	}
	if header < 0 {
		r := l.rows[widest]
		return 0, 0, l.at(r).Errorf("there is no column %s", shown(name)).WithHint(source.Choices(name, r.cells, "the columns"))
	}
	return header, column, nil
}

// columnsNamed returns the columns of r that are spelt as name, or else those that differ only in form.
func columnsNamed(r row, name string) (columns []int) {
	bare := func(cell string) string { return fold(withoutHash(cell)) }
	for _, spelling := range []func(string) string{strings.TrimSpace, fold, bare} {
		for column, cell := range r.cells {
			if spelling(cell) == spelling(name) {
				columns = append(columns, column)
			}
		}
		if columns != nil {
			break
		}
	}
	return columns
}
