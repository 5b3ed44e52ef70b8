// Saving as CSV.

package formats

import (
	"bufio"
	"io"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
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
	return &csvWriter{Writer: bufio.NewWriterSize(w, writeBuffer), separator: separator}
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
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		w.nextCell()
		w.WriteString(cell)
	}
}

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

// table writes a header, then a row for each input: its labels, then its numbers or the labels of its point.
func (w *csvWriter) table(in, out diagram.Type, t *tensor.Table) {
	points, arePoints := Points(in, out, t)
	width := int(out.Entries())
	w.names(in)
	switch {
	case arePoints:
		w.names(out)
	case len(out) == 0:
		w.texts("value")
	default:
		for column := range width {
			w.texts(jointLabel(out, column))
		}
	}
	w.endLine()
	for r := range int(in.Entries()) {
		w.texts(in.Labels(r)...)
		if arePoints {
			w.texts(out.Labels(points[r])...)
		} else {
			for column := range width {
				w.number(t.At(r*width + column))
			}
		}
		w.endLine()
	}
}

func (w *csvWriter) names(t diagram.Type) {
	for _, wire := range t {
		w.texts(wire.Name)
	}
}
