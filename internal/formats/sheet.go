// The rows and cells of a CSV file, and the numbers in them.

package formats

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"sdc/internal/source"
)

// A line or a cell takes far more memory than its text may.
const maxLines, maxCells = 20_000_000, 50_000_000

// A sheet is a CSV file split into cells.
type sheet struct {
	file      *source.File
	separator rune
	rows      []row // blank ones too, but not at the end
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

func splitSheet(file *source.File, separator rune) (*sheet, error) {
	text, start := file.Text, 0
	lines := strings.Count(text, "\n") + 1
	if lines > maxLines || lines+strings.Count(text, string(separator)) > maxCells {
		return nil, fileErrorf(file.Name, "it is past the limit of 20 million lines or 50 million cells").
			WithHint("save the numbers as .npy")
	}
	s := &sheet{file, separator, make([]row, 0, lines)}
	r := cellReader(text, separator)
	var cells []string // shared by many rows
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		// A quote inside a cell, as in 5" disk, is text, and so that row is read again leniently.
		if errors.Is(err, csv.ErrBareQuote) {
			lenient := cellReader(text[start:r.InputOffset()], separator)
			lenient.LazyQuotes = true
			record, err = lenient.Read()
		}
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, file.At(file.LineSpan(fault.StartLine)).Errorf("a quoted cell must end with a quote just before the next cell").
				WithHint(`write a quote inside a quoted cell as ""`)
		}
		// The reader passes over blank lines, which matter in a log.
		for strings.HasPrefix(text[start:], "\n") || strings.HasPrefix(text[start:], "\r\n") {
			s.rows = append(s.rows, row{Span: span(start, start)})
			start += strings.IndexByte(text[start:], '\n') + 1
		}
		used := len(record)
		for used > 0 && isEmpty(record[used-1]) {
			used--
		}
		if used > cap(cells)-len(cells) {
			cells = make([]string, 0, max(used, min(len(text), 4096)))
		}
		cells = append(cells, record[:used]...)
		end := int(r.InputOffset())
		line := strings.TrimRight(text[start:end], "\r\n")
		s.rows = append(s.rows, row{slices.Clip(cells[len(cells)-used:]), span(start, start+len(line)), int32(len(record))})
		start = end
	}
	// pandas writes a missing value in a lone column as "", and that is no blank row.
	for len(s.rows) > 0 && s.rows[len(s.rows)-1].blank() && s.at(s.rows[len(s.rows)-1]).Text() != `""` {
		s.rows = s.rows[:len(s.rows)-1]
	}
	if strings.HasPrefix(text, "sep="+string(separator)) {
		s.rows = s.rows[1:]
	}
	return s, nil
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
	return s.file.At(span(start, min(start+len(record[column]), int(r.End))))
}

// withoutMargin returns a row without its first cells.
func (r row) withoutMargin(columns int) row {
	r.cells, r.written = r.cells[min(columns, len(r.cells)):], r.written-int32(columns)
	return r
}

// plainNumber returns a cell as a script writes numbers, and whether it is one.
func plainNumber(cell string) (string, bool) {
	if isDecimal(cell) {
		return cell, true
	}
	text, percent := strings.CutSuffix(strings.TrimSpace(cell), "%")
	text = strings.Replace(strings.Replace(strings.TrimSpace(text), ",", ".", 1), "−", "-", 1)
	if percent {
		text += "e-2"
	}
	return text, isDecimal(text)
}

func isNumber(cell string) bool {
	_, ok := plainNumber(cell)
	return ok
}

// mayBeThousands reports whether a number is like 1,234 or 1.234, which differ from country to country.
func mayBeThousands(number string) bool {
	number = strings.TrimPrefix(strings.TrimSpace(number), "-")
	mark := len(number) - 4
	return mark >= 1 && mark <= 3 && (number[mark] == '.' || number[mark] == ',') && number[0] != '0' &&
		strings.Trim(number[:mark]+number[mark+1:], "0123456789") == ""
}

// checkDecimalMarks refuses a number such as 1,234 unless the other numbers, or else the separator,
// show that its mark is a decimal one. The numbers start at a given column.
func (s *sheet) checkDecimalMarks(rows []row, first int) error {
	const marks = ".,"
	var certain [len(marks)]bool
	var doubtful [len(marks)]source.Place
	for _, r := range rows {
		for column, cell := range r.cells[first:] {
			for m := range marks {
				switch {
				case strings.IndexByte(cell, marks[m]) < 0:
				case !mayBeThousands(cell):
					certain[m] = true
				case doubtful[m].File == nil:
					doubtful[m] = s.cellAt(r, first+column)
				}
			}
		}
	}
	for m, at := range doubtful {
		usual := (marks[m] == ',') == (s.separator == ';')
		if at.File != nil && (certain[1-m] || !certain[m] && !usual) {
			return at.Errorf("this number is ambiguous: its %q may be a decimal mark or may set off thousands", marks[m:m+1]).
				WithHint("save the table without thousands separators, and with one kind of decimal mark")
		}
	}
	return nil
}
