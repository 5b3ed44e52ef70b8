// A CSV table: which of its layouts a file has.

package formats

import (
	"regexp"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

// A grid is the rows of a sheet that are not blank, to be read as a table from in to out.
type grid struct {
	*sheet
	rows    []row
	in, out diagram.Type
	// height and width are the numbers of inputs and of outputs.
	height, width int
	// declared is the type of the box, which stays as it is when the grid is transposed.
	declared string
}

func loadCSV(open source.Opener, path string, in, out diagram.Type, outputsFirst bool) (entries, error) {
	if size := in.Entries() * out.Entries(); size > maxEntries {
		return entries{}, fileErrorf(path, "a table for %s has %.3g entries, which is past the limit of 1 GB", arrow(in, out), size)
	}
	file, err := readText(open, path)
	if err != nil {
		return entries{}, err
	}
	g := grid{in: in, out: out, height: int(in.Entries()), width: int(out.Entries()), declared: arrow(in, out)}
	if !outputsFirst {
		return g.readFile(file)
	}
	g.declared += " with outputs_first"
	read, err := g.transposed().readFile(file)
	return read.transposed(g.width, g.height), err
}

func (g grid) readFile(file *source.File) (entries, error) {
	separator := separatorOf(file.Text)
	read, err := g.readSplit(file, separator)
	if err == nil || separator != ',' {
		return read, err
	}
	// numpy.savetxt puts spaces between cells, and a lone column may have decimal commas.
	other := ' '
	if strings.Contains(file.Text, ",") {
		other = ';'
	}
	read, otherErr := g.readSplit(file, other)
	if otherErr != nil {
		return entries{}, err
	}
	// Unlike 0,25, a line such as 3,25 may well be two numbers.
	if found := regexp.MustCompile(`(?m)^\s*-?[1-9]\d*,`).FindStringIndex(file.Text); other == ';' && found != nil {
		comma := file.At(span(found[1]-1, found[1]))
		return entries{}, comma.Errorf("this comma is ambiguous: the table fits %s only if it is a decimal mark", g.declared).
			WithHint("if it is one, start the file with the line sep=;")
	}
	return read, nil
}

func (g grid) readSplit(file *source.File, separator rune) (entries, error) {
	s, err := splitSheet(file, separator)
	if err != nil {
		return entries{}, err
	}
	rows := slices.DeleteFunc(s.rows, row.blank)
	if len(rows) == 0 {
		return entries{}, fileErrorf(file.Name, "the file is empty")
	}
	margin := len(rows[0].cells)
	for _, r := range rows {
		margin = min(margin, slices.IndexFunc(r.cells, func(cell string) bool { return !isEmpty(cell) }))
	}
	for i, r := range rows {
		rows[i] = r.withoutMargin(margin)
	}
	g.sheet, g.rows = s, rows
	read, err := g.read()
	if err != nil && g.moveInputsFirst() {
		if read, err := g.read(); err == nil {
			return read, nil
		}
	}
	return read, err
}

// moveInputsFirst moves the columns that are headed by the names of the inputs, and reports whether any moved.
func (g grid) moveInputsFirst() bool {
	if len(g.rows) <= g.height {
		return false
	}
	rows, next := g.rows[len(g.rows)-g.height-1:], 0
	header, moved := rows[0].cells, false
	for column := range header {
		if !slices.ContainsFunc(g.in, func(w *diagram.Wire) bool { return fold(w.Name) == fold(header[column]) }) || next == len(g.in) {
			continue
		}
		for _, r := range rows {
			if column < len(r.cells) {
				cell := r.cells[column]
				copy(r.cells[next+1:column+1], r.cells[next:])
				r.cells[next] = cell
			}
		}
		moved = moved || column > next
		next++
	}
	return moved
}

func (g grid) transposed() grid {
	g.in, g.out, g.height, g.width = g.out, g.in, g.width, g.height
	return g
}

// read takes the table as numbers or as points, whichever fits. On numbered wires both may.
func (g grid) read() (entries, error) {
	header, headed := g.pointsHeader()
	if headed && g.namesOutputs(header) {
		if read, err := g.points(); err == nil {
			return read, nil
		}
	}
	read, labelled, err := g.numbers()
	if err == nil {
		if headed && !labelled {
			if points, err := g.points(); err == nil && !slices.Equal(points.floats, read.floats) {
				return entries{}, g.at(header).Errorf("the table is ambiguous: its cells may be entries, or values of %s", g.out).
					WithHint("head the columns with the values of " + g.out.String() +
						" for entries, or with the names of the wires for points")
			}
		}
		return read, nil
	}
	// A state may stand in a column, and an effect in a row.
	other, _, otherErr := g.transposed().numbers()
	isVector := len(g.in) == 0 || len(g.out) == 0
	if isVector && otherErr == nil {
		return other, nil
	}
	if point, ok := g.pointInColumn(); ok {
		return point, nil
	}
	last := g.rows[len(g.rows)-1].cells
	if g.mayBePoints(headed) {
		points, pointsErr := g.points()
		if pointsErr == nil || !slices.ContainsFunc(last[len(last)-len(g.out):], isNumber) && !labelled {
			return points, pointsErr
		}
	}
	inColumn := len(g.rows) > 1 && (len(last) == 1 || !isNumber(last[0]))
	if isVector && !labelled && inColumn == (len(g.in) == 0) {
		return entries{}, otherErr
	}
	if otherErr == nil {
		fault := source.List(err, source.Place{})[0]
		fault.Message += "; the table would fit transposed"
		return entries{}, fault.WithHint("a table has one row for each input, or with outputs_first one for each output")
	}
	return entries{}, err
}
