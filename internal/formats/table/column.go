// Finding a column of a log, and reading its cells.

package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// titleRows is how far down a header is looked for.
const titleRows = 50

// A domain is what the cells of a column stand for: the values of a wire, or numbers.
type domain interface {
	// parse returns the value of a cell, which is NaN if it is missing, and whether the cell is either.
	parse(cell string) (float64, bool)
	// refuse returns the error for a cell that parse does not take.
	refuse(cell string, at source.Place) *source.Error
	// heads reports whether a cell is the domain's own name, and nearly whether it is too like a value to be a header.
	heads(cell string) bool
	nearly(cell string) bool
}

// isMissing reports whether a cell is one of the usual marks of a missing value.
func isMissing(cell string) bool {
	cell = strings.TrimSpace(cell)
	return len(cell) <= len("#N/A") && slices.Contains([]string{"", "_", "na", "<na>", "n/a", "#n/a", "nan", "null"}, strings.ToLower(cell))
}

// A column is one of so many in the rows below a header.
type column struct {
	*sheet
	body         []row
	index, width int
}

// read returns the value of each row.
func (c column) read(d domain) ([]float64, error) {
	values := make([]float64, 0, len(c.body))
	isCounted := sync.OnceValue(c.hasCounter)
	for _, r := range c.body {
		switch {
		case c.width == 1 || !r.blank(): // a lone column's blank line is its empty cell
		case r.written <= 1, c.name != "" && isCounted():
			continue
		case c.name != "": // in a workbook, a blank line and a row of empty cells look alike
			return nil, c.at(r).Errorf("this row is ambiguous: it may be a blank line, or a time at which every value is missing").
				WithHint("delete the row, or write _ in its cells")
		}
		if len(r.cells) > c.width || !r.blank() && int(r.written) <= c.index {
			return nil, c.at(r).Errorf("this row has %s, but the log has %s",
				source.Count(int(r.written), "cell"), source.Count(c.width, "column"))
		}
		x, ok := d.parse(r.cell(c.index))
		if !ok {
			return nil, d.refuse(r.cell(c.index), c.cellAt(r, c.index))
		}
		values = append(values, x)
	}
	return values, c.checkEnds(values)
}

// hasCounter reports whether some column numbers the rows that are not blank, perhaps afresh for each group.
// A blank row then stands for no time, since it has no number.
func (c column) hasCounter() bool {
	rows := slices.DeleteFunc(slices.Clone(c.body), row.blank)
	for column := range c.width {
		if len(rows) > 1 && countsInGroups(rows, column) {
			return true
		}
	}
	return false
}

// countsInGroups reports whether a column counts up from 0 or 1, and starts again only after it has gone up.
func countsInGroups(rows []row, column int) bool {
	first, err := strconv.Atoi(rows[0].cell(column))
	if err != nil || first != 0 && first != 1 {
		return false
	}
	last := first
	for _, r := range rows[1:] {
		n, err := strconv.Atoi(r.cell(column))
		if err != nil || n != last+1 && (n != first || last == first) {
			return false
		}
		last = n
	}
	return true
}

// checkEnds refuses a first row that may give units, and a last that may give totals.
func (c column) checkEnds(values []float64) error {
	const notATime = "remove it, or make its other cells like those of the other rows"
	last := len(c.body) - 1
	if last < 2 || len(values) == 0 || c.width == 1 {
		return nil
	}
	if math.IsNaN(values[0]) && standsOut(c.body[0], c.body[1:]) {
		return c.at(c.body[0]).Errorf("this row is ambiguous: it may give units, or a missing value").WithHint(notATime)
	}
	if math.IsNaN(values[len(values)-1]) && standsOut(c.body[last], c.body[:last]) || namesTotal(c.body[last], c.body[:last]) {
		return c.at(c.body[last]).Errorf("this row is ambiguous: it may give totals, or one more time").WithHint(notATime)
	}
	return nil
}

// standsOut reports whether r has a word in a column where all the other rows have numbers or dates.
func standsOut(r row, others []row) bool {
	startsWithDigit := func(cell string) bool {
		cell = strings.TrimLeft(cell, " +-.")
		return cell != "" && textio.IsDigit(cell[0])
	}
	for column, cell := range r.cells {
		if !isMissing(cell) && !startsWithDigit(cell) &&
			!slices.ContainsFunc(others, func(other row) bool { return !startsWithDigit(other.cell(column)) }) {
			return true
		}
	}
	return false
}

// namesTotal reports whether r starts with a word such as Total, which no other row has there.
func namesTotal(r row, others []row) bool {
	first := slices.IndexFunc(r.cells, func(cell string) bool { return !isEmpty(cell) })
	return first >= 0 && slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, fold(r.cells[first])) &&
		!slices.ContainsFunc(others, func(other row) bool { return other.cell(first) == r.cells[first] })
}

// top returns the rows among which a header is looked for.
func (s *sheet) top() []row { return s.rows[:min(len(s.rows), titleRows)] }

func (s *sheet) hasColumn(name string) bool {
	return slices.ContainsFunc(s.top(), func(r row) bool { return len(columnsNamed(r, name)) > 0 })
}

// named returns the column that has a name in the header.
func (s *sheet) named(name string) (column, error) {
	if !s.hasColumn(name) && s.bySpaces().hasColumn(name) {
		s = s.bySpaces()
	}
	header, index, widest := -1, 0, 0
	for i, r := range s.top() {
		if len(r.cells) > len(s.rows[widest].cells) {
			widest = i
		}
		// A title may have the name too, but it has fewer cells.
		if found := columnsNamed(r, name); len(found) > 0 && (header < 0 || len(s.rows[header].cells) == 1 && len(r.cells) > 1) {
			if header, index = i, found[0]; len(found) > 1 {
				return column{}, s.cellAt(r, found[1]).Errorf("the column name %s is ambiguous: it fits columns %d and %d",
					textio.Shown(name), index+1, found[1]+1)
			}
		}
	}
	if header < 0 {
		r := s.rows[widest]
		return column{}, s.at(r).Errorf("there is no column %s", textio.Shown(name)).WithHint(source.Choices(name, r.cells, "the columns"))
	}
	c := column{s, s.rows[header+1:], index, len(s.rows[header].cells)}
	// R's write.table has no heading over its row numbers.
	if len(c.body) > 0 && int(c.body[0].written) == int(s.rows[header].written)+1 && strings.HasPrefix(s.at(c.body[0]).Text(), `"`) &&
		countsRows(c.body) {
		c.index, c.width = c.index+1, c.width+1
	}
	return c, nil
}

// countsRows reports whether the first cells of some rows count them, from 0 or from 1.
func countsRows(rows []row) bool {
	first := 0
	if len(rows) > 0 && strings.TrimSpace(rows[0].cell(0)) == "1" {
		first = 1
	}
	for i, r := range rows {
		if n, err := strconv.Atoi(strings.TrimSpace(r.cell(0))); err != nil || n != first+i {
			return false
		}
	}
	return len(rows) > 0
}

// columnsNamed returns the columns of r that are spelt as name, or else those that differ only in form.
func columnsNamed(r row, name string) (columns []int) {
	bare := func(cell string) string { return fold(withoutHash(cell)) }
	for _, spelling := range []func(string) string{strings.TrimSpace, fold, bare} {
		wanted := spelling(name)
		for column, cell := range r.cells {
			if spelling(cell) == wanted {
				columns = append(columns, column)
			}
		}
		if columns != nil {
			break
		}
	}
	return columns
}

const nameTheColumn = `name the column, as in load("log.csv", "column")`

// lone returns the only column, which has no name to go by. Row numbers with no heading do not count as one.
func (s *sheet) lone(d domain) (column, error) {
	rows := s.rows
	for len(rows) > 1 && s.isBlankLine(rows[0]) {
		rows = rows[1:]
	}
	if len(rows[0].cells) == 2 && isEmpty(rows[0].cells[0]) && countsRows(rows[1:]) {
		return column{s, rows[1:], 1, 2}, nil
	}
	start, err := s.firstValue(rows, d)
	return column{s, rows[start:], 0, 1}, err
}

// firstValue returns the row at which the values of a lone column start, below any titles and header.
func (s *sheet) firstValue(rows []row, d domain) (int, error) {
	if last := rows[len(rows)-1]; len(last.cells) > 1 {
		return 0, s.at(last).Errorf("the log has %d columns", len(last.cells)).WithHint(nameTheColumn)
	}
	header := -1
	for i, r := range rows[:min(len(rows), titleRows)] {
		if r.blank() {
			continue
		}
		cell := strings.TrimSpace(r.cells[0])
		_, isValue := d.parse(cell)
		switch heads := len(r.cells) == 1 && d.heads(cell); {
		case heads && isValue:
			return 0, s.at(r).Errorf("%s is ambiguous: it may be a header or a value", textio.Shown(cell)).WithHint(nameTheColumn)
		case heads:
			return i + 1, nil
		case len(r.cells) > 1 && (isValue && !isMissing(cell) || i+1 < len(rows) && len(rows[i+1].cells) > 1):
			return 0, s.at(r).Errorf("the log has %d columns", len(r.cells)).WithHint(nameTheColumn)
		case len(r.cells) == 1 && (isValue || d.nearly(cell)):
			// Blank lines below a header are missing values; below a title they are not.
			if header >= 0 && header+1 < i && s.isProse(rows[header]) {
				return 0, s.at(rows[header]).Errorf("this line is ambiguous: it may be a title, or a header above a missing value").
					WithHint("remove the blank line below it, or write _ there")
			}
			return header + 1, nil
		case header >= 0 && header == i-1 && !s.isProse(rows[header]):
			return header + 1, nil // a second bare word is a wrong value
		}
		header = i
	}
	return 0, nil
}

func (s *sheet) isProse(r row) bool {
	return strings.ContainsAny(strings.TrimSpace(s.at(r).Text()), " ,;:#")
}

// all returns every column of a sheet of numbers, which must have so many. A header and row numbers are passed over.
func (s *sheet) all(count int) ([]column, error) {
	if len(s.rows[len(s.rows)-1].cells) == 1 {
		s = s.bySpaces()
	}
	start := max(slices.IndexFunc(s.top(), func(r row) bool { return !r.blank() && isNumber(r.cells[len(r.cells)-1]) && !isEmpty(r.cells[0]) }), 0)
	for start > 0 && !s.rows[start-1].blank() && !slices.ContainsFunc(s.rows[start-1].cells, isWord) && !s.headsRowNumbers(start-1) {
		start-- // a row with missing values
	}
	width, first := int(s.rows[start].written), 0
	if start > 0 && s.headsRowNumbers(start-1) {
		first = 1
	}
	if width != first+count {
		return nil, s.at(s.rows[start]).Errorf("the log has %s, but %d are needed", source.Count(width-first, "column"), count).
			WithHint(`name them, as in load("log.csv", "x", "y")`)
	}
	columns := make([]column, count)
	for i := range columns {
		columns[i] = column{s, s.rows[start:], first + i, width}
	}
	return columns, nil
}

func isWord(cell string) bool { return !isNumber(cell) && !isMissing(cell) }

// headsRowNumbers reports whether a row is a header with an empty corner, above row numbers.
func (s *sheet) headsRowNumbers(i int) bool {
	return len(s.rows[i].cells) > 1 && isEmpty(s.rows[i].cells[0]) && countsRows(s.rows[i+1:])
}
