// The rows and cells of a CSV file.

package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A line or a cell takes far more memory than its text may.
const maxLines, maxCells = 20_000_000, 50_000_000

// A sheet is a CSV file split into cells.
type sheet struct {
	file      *source.File
	separator rune
	rows      []row  // blank ones too, but not at the end
	name      string // in a workbook
	spaced    *sheet // the same text split at spaces, once that was needed
}

// A row has its cells as they are written, up to the last that is not empty.
type row struct {
	cells []string
	source.Span
	written int32 // the number of cells, empty ones too
}

func (r row) blank() bool { return len(r.cells) == 0 }

// cell returns the text in a column, which is empty past the end of the row.
func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func isEmpty(cell string) bool { return strings.TrimSpace(cell) == "" }

// separatorOf returns the separator that most of the first lines have. A comma comes last, since it
// may be a decimal mark.
func separatorOf(text string) rune {
	if rest, ok := strings.CutPrefix(text, "sep="); ok && strings.IndexAny(rest, ",;\t|") == 0 {
		return rune(rest[0])
	}
	lines, having := countSeparators(text)
	for _, separator := range "\t;" {
		if n := having[separator]; n > 0 && (n >= having[','] || 2*n > lines) {
			return separator
		}
	}
	if having[','] < having['|'] && 2*having['|'] > lines {
		return '|'
	}
	return ','
}

// countSeparators returns the number of lines in a sample of a text, and how many have each separator outside quotes.
func countSeparators(text string) (lines int, having map[rune]int) {
	const sample, longestLine = 100, 1 << 12
	var unquoted []byte
	inQuotes := false
	having = map[rune]int{}
	for line := range strings.Lines(text) {
		for _, c := range []byte(strings.TrimSpace(line)) {
			previous := byte(',')
			if len(unquoted) > 0 {
				previous = unquoted[len(unquoted)-1]
			}
			switch {
			case c == '"' && (inQuotes || strings.IndexByte(",;\t|\" ", previous) >= 0):
				inQuotes, unquoted = !inQuotes, append(unquoted, c)
			case inQuotes, c == '\t' && (previous == ',' || previous == ';'): // such a tab is padding
			default:
				unquoted = append(unquoted, c)
			}
		}
		if inQuotes || len(unquoted) == 0 {
			continue
		}
		for _, separator := range "\t;|," {
			if bytes.ContainsRune(unquoted, separator) {
				having[separator]++
			}
		}
		if lines++; lines == sample || len(unquoted) > longestLine && lines > 2 {
			break
		}
		unquoted = unquoted[:0]
	}
	return lines, having
}

func cellReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t'
	r.ReuseRecord = true
	return r
}

func tooManyCells(name string) error {
	return textio.Errorf(name, "it is past the limit of 20 million lines or 50 million cells").WithHint("save the numbers as .npy")
}

func splitSheet(file *source.File, separator rune) (*sheet, error) {
	text := file.Text
	lines := strings.Count(text, "\n") + 1
	cells := lines + strings.Count(text, string(separator))
	if lines > maxLines || cells > maxCells {
		return nil, tooManyCells(file.Name)
	}
	s := &sheet{file: file, separator: separator, rows: make([]row, 0, lines)}
	if separator != ' ' && !strings.Contains(text, `"`) {
		s.splitPlain(make([]string, 0, cells))
	} else if err := s.splitQuoted(make([]string, 0, cells)); err != nil {
		return nil, err
	}
	for len(s.rows) > 0 && s.isBlankLine(s.rows[len(s.rows)-1]) {
		s.rows = s.rows[:len(s.rows)-1]
	}
	if strings.HasPrefix(text, "sep="+string(separator)) {
		s.rows = s.rows[1:]
	}
	return s, nil
}

// isBlankLine tells a blank row from the "" that pandas writes for a missing value in a lone column.
func (s *sheet) isBlankLine(r row) bool { return r.blank() && s.at(r).Text() != `""` }

// addRow adds the row that is written from start to end.
func (s *sheet) addRow(cells []string, start, end int) {
	used := len(cells)
	for used > 0 && isEmpty(cells[used-1]) {
		used--
	}
	s.rows = append(s.rows, row{cells[:used:used], textio.Span(start, end), int32(len(cells))})
}

// splitPlain splits a text that has no quotes, several times faster than a CSV reader. All rows share the room in cells.
func (s *sheet) splitPlain(cells []string) {
	start, separator := 0, byte(s.separator)
	for line := range strings.Lines(s.file.Text) {
		next, first := start+len(line), len(cells)
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		cellStart := 0
		for i := range len(line) + 1 {
			if i == len(line) || line[i] == separator {
				for cellStart < i && line[cellStart] == ' ' && separator != '\t' {
					cellStart++
				}
				cells, cellStart = append(cells, line[cellStart:i]), i+1
			}
		}
		s.addRow(cells[first:], start, start+len(line))
		start = next
	}
}

func (s *sheet) splitQuoted(cells []string) error {
	text, start := s.file.Text, 0
	r := cellReader(text, s.separator)
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		// A quote inside a cell, as in 5" disk, is text, and so that row is read again leniently.
		if errors.Is(err, csv.ErrBareQuote) {
			lenient := cellReader(text[start:r.InputOffset()], s.separator)
			lenient.LazyQuotes = true
			record, err = lenient.Read()
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return s.file.At(s.file.LineSpan(fault.StartLine)).Errorf("a quoted cell must end with a quote just before the next cell").
				WithHint(`write a quote inside a quoted cell as ""`)
		}
		// The reader passes over blank lines, which matter in a log.
		for strings.HasPrefix(text[start:], "\n") || strings.HasPrefix(text[start:], "\r\n") {
			s.addRow(nil, start, start)
			start += strings.IndexByte(text[start:], '\n') + 1
		}
		if s.separator == ' ' && len(record) > 1 && record[0] == "#" { // numpy.savetxt starts a header so
			record = record[1:]
		}
		cells = append(cells, record...)
		end := int(r.InputOffset())
		s.addRow(cells[len(cells)-len(record):], start, start+len(strings.TrimRight(text[start:end], "\r\n")))
		start = end
	}
}

// bySpaces returns the sheet with spaces as its separator, if it has no other. Otherwise it returns s.
func (s *sheet) bySpaces() *sheet {
	if s.spaced == nil {
		s.spaced = s
		if s.name == "" && !slices.ContainsFunc(s.rows, func(r row) bool { return r.written > 1 }) {
			if spaced, err := splitSheet(s.file, ' '); err == nil && len(spaced.rows) > 0 {
				s.spaced = spaced
			}
		}
	}
	return s.spaced
}

// trimmed returns the rows that are not blank, without the empty columns at their left.
func (s *sheet) trimmed() []row {
	rows, margin := slices.DeleteFunc(slices.Clone(s.rows), row.blank), maxCells
	for _, r := range rows {
		margin = min(margin, slices.IndexFunc(r.cells, func(cell string) bool { return !isEmpty(cell) }))
	}
	for i, r := range rows {
		rows[i] = r.withoutMargin(margin)
	}
	return rows
}

func (s *sheet) at(r row) source.Place { return s.file.At(r.Span) }

// cellAt returns the place of a cell, or of its row where that is hard to tell.
func (s *sheet) cellAt(r row, column int) source.Place {
	text := s.at(r).Text()
	reader := cellReader(text, s.separator)
	record, err := reader.Read()
	column += len(record) - int(r.written) // a margin may have been cut off
	if err != nil || column < 0 || column >= len(record) || strings.Contains(text, "\n") {
		return s.at(r)
	}
	_, offset := reader.FieldPos(column)
	start := min(int(r.Start)+offset-1, int(r.End))
	return s.file.At(textio.Span(start, min(start+len(record[column]), int(r.End))))
}

// withoutMargin returns a row without its first cells.
func (r row) withoutMargin(columns int) row {
	r.cells, r.written = r.cells[min(columns, len(r.cells)):], r.written-int32(columns)
	return r
}
