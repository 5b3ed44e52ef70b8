// Saving as CSV.

package table

import (
	"bufio"
	"io"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A csvWriter writes cells. The first fault in writing comes from Flush.
type csvWriter struct {
	*bufio.Writer
	separator byte
	// begun is set once the present line has a cell.
	begun bool
}

// newCSVWriter returns nil unless path names a CSV file.
func newCSVWriter(w io.Writer, path string) *csvWriter {
	separator, ok := map[string]byte{".csv": ',', ".tsv": '\t'}[source.Extension(path)]
	if !ok {
		return nil
	}
	return &csvWriter{Writer: bufio.NewWriterSize(w, textio.WriteBuffer), separator: separator}
}

func (w *csvWriter) nextCell() {
	if w.begun {
		w.WriteByte(w.separator)
	}
	w.begun = true
}

func (w *csvWriter) texts(cells ...string) {
	for _, cell := range cells {
		// Any separator is quoted, since a spreadsheet splits at that of its own country.
		if cell = asText(cell); strings.ContainsAny(cell, ",;|\t\r\n\"") || cell != strings.TrimSpace(cell) {
			cell = quoted(cell)
		}
		w.nextCell()
		w.WriteString(cell)
	}
}

func quoted(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

func (w *csvWriter) number(x tensor.Number) {
	w.nextCell()
	w.Write(x.Append(w.AvailableBuffer(), -1))
}

// value writes a label, or for a missing value an empty cell that is no blank line.
func (w *csvWriter) value(wire *diagram.Wire, position int) {
	if position == missingValue {
		w.nextCell()
		w.WriteString(`""`)
	} else {
		w.texts(wire.Label(position))
	}
}

func (w *csvWriter) endLine() {
	w.WriteByte('\n')
	w.begun = false
}
