// Excel's workbooks. Each sheet is rewritten as CSV, a line for each row, so that one reader serves both.

package table

import (
	"math"
	"strconv"
	"strings"
	"time"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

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
		w := sheetWriter{book: b, name: path + "[" + listed.name + "]", earlier: used}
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

	lines  []string
	widths []int // of each line, in cells
	widest int
	bytes  int

	cells    []string // of the present row, up to the last that is not empty
	column   int      // of the next cell, unless that names its own
	value    []byte   // of the present cell
	computed bool     // the present cell has a formula
}

func (w *sheetWriter) extent() extent {
	lines := float64(len(w.lines))
	return extent{w.earlier.lines + lines, w.earlier.cells + lines*float64(w.widest), w.earlier.bytes + float64(w.bytes)}
}

func (w *sheetWriter) visit(e element) error {
	switch {
	case e.name == "v" || e.isText():
		w.value = append(w.value, e.text...)
	case e.name == "f":
		w.computed = true
	case e.name == "c":
		return w.endCell(e)
	case e.name == "row" && e.parent == "sheetData":
		return w.endRow(e)
	}
	return nil
}

func (w *sheetWriter) endCell(e element) error {
	const mostColumns = 1 << 14
	if letters := strings.TrimRight(strings.ToUpper(e.attribute("r")), "0123456789"); letters != "" {
		w.column = -1
		for _, letter := range letters {
			w.column = min(26*(w.column+1)+max(int(letter-'A'), 0), mostColumns)
		}
	}
	text, ok := w.cellText(e)
	if !ok || w.column < len(w.cells) || w.column >= mostColumns {
		return textio.Errorf(w.name, "the cell %s is damaged", textio.Shown(e.attribute("r")))
	}
	if text != "" {
		w.cells = append(append(w.cells, make([]string, w.column-len(w.cells))...), text)
	}
	w.column, w.value, w.computed, w.bytes = w.column+1, w.value[:0], false, w.bytes+len(text)
	if w.extent().bytes > mostBytesOfText { // a few shared strings can stand for any amount
		return w.tooMuchText()
	}
	return nil
}

func (w *sheetWriter) endRow(e element) error {
	number, err := strconv.Atoi(e.attribute("r"))
	if e.attribute("r") == "" {
		number, err = len(w.lines)+1, nil
	} else if len(w.cells) == 0 { // it only has a style, and may be far below the table
		w.column = 0
		return nil
	}
	if err != nil || number <= len(w.lines) {
		return textio.Errorf(w.name, "the row %s is damaged", textio.Shown(e.attribute("r")))
	}
	w.widest = max(w.widest, len(w.cells), 1)
	if w.earlier.lines+float64(number) > maxLines || w.earlier.cells+float64(number)*float64(w.widest) > maxCells {
		return tooManyCells(w.name)
	}
	for len(w.lines) < number-1 {
		w.lines, w.widths = append(w.lines, ""), append(w.widths, 1)
	}
	for i, text := range w.cells {
		if strings.ContainsAny(text, ",\"\r\n") {
			w.cells[i] = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
	}
	w.lines, w.widths = append(w.lines, strings.Join(w.cells, ",")), append(w.widths, max(len(w.cells), 1))
	w.cells, w.column = w.cells[:0], 0
	return nil
}

func (w *sheetWriter) csv() string {
	var text strings.Builder
	text.Grow(w.bytes + len(w.lines)*w.widest)
	for i, line := range w.lines {
		text.WriteString(line)
		text.WriteString(strings.Repeat(",", w.widest-w.widths[i]))
		text.WriteByte('\n')
	}
	return text.String()
}

// cellText returns the present cell as a CSV file would have it, or false if it is damaged.
func (w *sheetWriter) cellText(e element) (string, bool) {
	value, kind := string(w.value), e.attribute("t")
	switch {
	case value == "" && w.computed && kind != "str":
		return "=a formula with no saved value", true // which must not pass for a missing one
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
		return value, true
	}
	x, err := strconv.ParseFloat(value, 64)
	style, _ := strconv.Atoi(e.attribute("s"))
	switch {
	case err == nil && 0 <= style && style < len(w.isDate) && w.isDate[style]:
		return w.date(x), true
	case err == nil && strings.Contains(value, "."):
		return strconv.FormatFloat(x, 'g', -1, 64), true // Excel writes 0.333 as 0.33300000000000002
	}
	return value, true
}

// date writes a number of days as ISO 8601 does.
func (b *book) date(days float64) string {
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	whole, part := math.Modf(days)
	day := start.AddDate(0, 0, int(whole))
	if part == 0 {
		return day.Format(time.DateOnly)
	}
	return day.Add(time.Duration(part * float64(24*time.Hour)).Round(time.Millisecond)).Format("2006-01-02T15:04:05.999")
}
