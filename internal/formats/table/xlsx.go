// Excel's workbooks. Each sheet is rewritten as CSV, a line for each row, so that one reader serves both.

package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// The size of a sheet in Excel.
const mostRows, mostColumns = 1 << 20, 1 << 14

// readWorkbook returns the sheets that are not empty.
func readWorkbook(open source.Opener, path string) (sheets []*sheet, err error) {
	archive, err := readArchive(open, path)
	if err != nil {
		return nil, err
	}
	b, err := openBook(path, archive)
	if err != nil {
		return nil, err
	}
	var used extent
	for _, listed := range b.sheets {
		w := sheetWriter{book: b, name: path + "[" + listed.name + "]", earlier: used, margin: mostColumns}
		if err := b.walk(listed.part, w.visit); err != nil {
			return nil, err
		}
		delete(b.parts, strings.ToLower(listed.part)) // or a short list of sheets could have one part read without end
		used = w.extent()
		s, err := splitSheet(&source.File{Name: w.name, Text: w.csv()}, ',')
		if err != nil {
			return nil, err
		}
		if s.name = listed.name; len(s.rows) > 0 {
			sheets = append(sheets, s)
		}
	}
	if len(sheets) == 0 {
		return nil, textio.Errorf(path, "the file is empty")
	}
	return sheets, nil
}

// An extent is the size of sheets as CSV. All those of a workbook share the limits of one file.
type extent struct{ lines, cells, bytes float64 }

// A sheetWriter turns the elements of a sheet into lines of CSV.
type sheetWriter struct {
	*book
	name    string
	earlier extent

	rows [][]string // each up to its last cell that is not empty
	// The columns that have cells are those from margin up to widest.
	margin, widest int
	bytes          int

	cells    []string // of the present row, up to the last that is not empty
	column   int      // of the next cell, unless that names its own
	value    []byte   // of the present cell
	inline   []byte   // its text, if that is no shared string; some writers give a value too
	computed bool     // the present cell has a formula
}

func (w *sheetWriter) extent() extent {
	lines := float64(len(w.rows))
	return extent{w.earlier.lines + lines, w.earlier.cells + lines*float64(w.widest), w.earlier.bytes + float64(w.bytes)}
}

func (w *sheetWriter) visit(e *element) error {
	switch {
	case e.is("v"):
		w.value = append(w.value, e.text...)
	case e.isText():
		w.inline = append(w.inline, e.text...)
	case e.is("f"):
		w.computed = true
	case e.is("c"):
		return w.endCell(e)
	case e.is("row") && e.isIn("sheetData"):
		return w.endRow(e)
	case e.is("mergeCell"):
		return w.fillDown(e.attribute("ref"))
	}
	return nil
}

// splitReference returns the column of a cell such as B7, from 0, and the digits of its row. The column is -1 if it is left out.
func splitReference(cell string) (column int, row string) {
	column = -1
	for ; cell != "" && !textio.IsDigit(cell[0]); cell = cell[1:] {
		const lowerCase = 'a' - 'A'
		column = min(26*(column+1)+int((cell[0]|lowerCase)-'a'), mostColumns)
	}
	return column, cell
}

func (w *sheetWriter) endCell(e *element) error {
	if column, _ := splitReference(e.attribute("r")); column >= 0 {
		w.column = column
	}
	text, ok := w.cellText(e)
	if !ok || w.column < len(w.cells) || w.column >= mostColumns {
		return textio.Errorf(w.name, "the cell %s is damaged", textio.Shown(e.attribute("r")))
	}
	if text != "" {
		w.cells = append(append(w.cells, make([]string, w.column-len(w.cells))...), text)
		w.margin = min(w.margin, w.column)
	}
	w.column, w.value, w.inline, w.computed = w.column+1, w.value[:0], w.inline[:0], false
	return w.countText(text)
}

// countText counts a cell towards the limit, since a few shared strings can stand for any amount of text.
func (w *sheetWriter) countText(text string) error {
	if w.bytes += len(text); w.extent().bytes > mostBytesOfText {
		return w.tooMuchText()
	}
	return nil
}

func (w *sheetWriter) endRow(e *element) error {
	number, err := len(w.rows)+1, error(nil)
	w.column = 0
	if written := e.attribute("r"); written != "" {
		if len(w.cells) == 0 { // it only has a style, and may be far below the table
			return nil
		}
		number, err = strconv.Atoi(written)
	}
	if err != nil || number <= len(w.rows) {
		return textio.Errorf(w.name, "the row %s is damaged", textio.Shown(e.attribute("r")))
	}
	if number > mostRows {
		return textio.Errorf(w.name, "it is past Excel's limit of %d rows", mostRows).WithHint("save the sheet as CSV")
	}
	w.rows = append(append(w.rows, make([][]string, number-1-len(w.rows))...), slices.Clone(w.cells))
	w.widest, w.cells = max(w.widest, len(w.cells)), w.cells[:0]
	if all := w.extent(); all.lines > maxLines || all.cells > maxCells {
		return tooManyCells(w.name)
	}
	return nil
}

// fillDown repeats the text of merged cells, such as A2:A5, in each of their rows. The file has it only in the first.
func (w *sheetWriter) fillDown(cells string) error {
	from, to, _ := strings.Cut(cells, ":")
	column, firstDigits := splitReference(from)
	_, lastDigits := splitReference(to)
	first, _ := strconv.Atoi(firstDigits)
	last, _ := strconv.Atoi(lastDigits)
	if first < 1 || first > len(w.rows) || column < 0 {
		return nil
	}
	text := row{cells: w.rows[first-1]}.cell(column)
	for i := first; text != "" && i < min(last, len(w.rows)); i++ {
		below := row{cells: w.rows[i]}
		if below.blank() || below.cell(column) != "" {
			break
		}
		w.rows[i] = append(below.cells, make([]string, max(column+1-len(below.cells), 0))...)
		w.rows[i][column] = text
		if err := w.countText(text); err != nil {
			return err
		}
	}
	return nil
}

func (w *sheetWriter) csv() string {
	var text strings.Builder
	text.Grow(w.bytes + len(w.rows)*w.widest)
	for _, cells := range w.rows {
		for column := w.margin; column < w.widest; column++ {
			if column > w.margin {
				text.WriteByte(',')
			}
			cell := row{cells: cells}.cell(column)
			if strings.ContainsAny(cell, ",\"\r\n") {
				cell = quoted(cell)
			}
			text.WriteString(cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// uncomputedFormula stands for a cell whose value was never saved, which must not pass for a missing one.
const uncomputedFormula = "=a formula with no saved value"

// cellText returns the present cell as a CSV file would have it, or false if it is damaged.
func (w *sheetWriter) cellText(e *element) (string, bool) {
	value, kind := string(w.value), e.attribute("t")
	switch {
	case len(w.inline) > 0:
		return withControls(string(w.inline)), true
	case w.computed && (value == "" && kind != "str" || value == "0" && w.uncomputed): // XlsxWriter saves 0 for every formula
		return uncomputedFormula, true
	case value == "":
		return "", true
	case kind == "s":
		index, err := strconv.Atoi(value)
		if err != nil || index < 0 || index >= len(w.strings) {
			return "", false
		}
		return w.strings[index], true
	case kind == "b":
		truth, err := strconv.ParseBool(value)
		return strings.ToUpper(strconv.FormatBool(truth)), err == nil
	case kind != "" && kind != "n":
		return withControls(value), true
	}
	x, length := textio.LeadingDecimal(value)
	style, _ := strconv.ParseUint(cmp.Or(e.attribute("s"), "0"), 10, 32)
	switch {
	case length < len(value) || math.IsNaN(x):
	case style < uint64(len(w.isDate)) && w.isDate[style]:
		return w.date(x), true
	case strings.Contains(value, "."):
		return strconv.FormatFloat(x, 'g', -1, 64), true // Excel writes 0.333 as 0.33300000000000002
	}
	return value, true
}

// date writes a number of days as ISO 8601 does. Less than one is a time of day.
func (b *book) date(days float64) string {
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // Excel counts a 29 February 1900
		start = start.AddDate(0, 0, 1)
	}
	whole, part := math.Modf(days)
	layout := "2006-01-02T15:04:05.999"
	switch {
	case days >= 0 && days < 1:
		layout = "15:04:05.999"
	case part == 0:
		layout = time.DateOnly
	}
	return start.AddDate(0, 0, int(whole)).Add(time.Duration(part * float64(24*time.Hour)).Round(time.Millisecond)).Format(layout)
}
