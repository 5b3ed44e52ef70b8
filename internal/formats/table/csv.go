// A CSV table: which of its layouts a file has.

package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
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
	// wanted is the heading of the column of numbers, if one was named.
	wanted string
}

func (f *Files) sheetTable(r Ref, in, out diagram.Type, outputsFirst bool) (entries, error) {
	if size := in.Entries() * out.Entries(); size > dense.MaxEntries {
		return entries{}, textio.Errorf(r.Path, "a table for %s has %.3g entries, which is past the limit of 1 GB", arrow(in, out), size)
	}
	_, kept := f.sheets[r.Path]
	s, names, err := f.sheet(f.withTableSheet(r), 1)
	if err != nil {
		return entries{}, err
	}
	if !kept && s.name == "" && len(names) == 0 {
		delete(f.sheets, r.Path) // the file is one table, so nothing else will be asked of it
	}
	g := grid{in: in, out: out, height: int(in.Entries()), width: int(out.Entries()), declared: arrow(in, out)}
	if len(names) > 0 {
		g.wanted = names[0]
	}
	if !outputsFirst {
		return g.readAnySplit(s)
	}
	g.declared += " with outputs_first"
	read, err := g.transposed().readAnySplit(s)
	return read.transposed(g.width, g.height), err
}

// readAnySplit tries another separator too: numpy.savetxt puts spaces between cells, and a lone column may have decimal commas.
func (g grid) readAnySplit(s *sheet) (entries, error) {
	read, err := g.readSheet(s)
	if err == nil || s.separator != ',' || s.name != "" {
		return read, err
	}
	other, file := s.bySpaces(), s.file
	if strings.Contains(file.Text, ",") {
		if other, _ = splitSheet(file, ';'); other == nil {
			return entries{}, err
		}
	}
	read, otherErr := g.readSheet(other)
	if otherErr != nil {
		return entries{}, err
	}
	// Unlike 0,25, a line such as 3,25 may well be two numbers.
	if found := regexp.MustCompile(`(?m)^\s*-?[1-9]\d*,`).FindStringIndex(file.Text); found != nil {
		comma := file.At(textio.Span(found[1]-1, found[1]))
		return entries{}, comma.Errorf("this comma is ambiguous: the table fits %s only if it is a decimal mark", g.declared).
			WithHint("if it is one, start the file with the line sep=;")
	}
	return read, nil
}

// readSheet takes a layout that the header spells out. Failing that it takes the usual one, and then any other that fits.
func (g grid) readSheet(s *sheet) (entries, error) {
	if g.sheet, g.rows = s, s.trimmed(); len(g.rows) == 0 {
		return entries{}, textio.Errorf(s.file.Name, "the file is empty")
	}
	l, isLong := g.longByName(g.wanted)
	if g.wanted != "" {
		return g.readColumn(l, isLong)
	}
	var longErr error
	if isLong && len(g.in)+len(g.out) > 1 && len(g.out) > 0 {
		read, err := g.long(l)
		if longErr = err; err == nil {
			return read, nil
		}
	}
	if g.outputsHeadRows() {
		if read, labelled, err := g.transposed().numbers(); err == nil && labelled {
			return read.transposed(g.width, g.height), nil
		}
	}
	if record, ok := g.withoutLoops(); ok {
		g = record
	}
	read, err := g.read()
	if err == nil {
		return read, nil
	}
	for _, other := range slices.Concat(g.withoutCounters(), g.withInputsFirst(), g.withoutNotes()) {
		if read, err := other.read(); err == nil {
			return read, nil
		}
	}
	if l, ok := g.longByLabels(""); ok && longErr == nil {
		if read, err := g.long(l); err == nil {
			return read, nil
		}
	}
	return entries{}, cmp.Or(longErr, err)
}

// readColumn reads a table in long form whose numbers are in the column that is wanted.
func (g grid) readColumn(l longForm, found bool) (entries, error) {
	if _, err := g.named(g.wanted); err != nil {
		return entries{}, err
	}
	if !found {
		l, found = g.longByLabels(g.wanted)
	}
	if !found {
		return entries{}, textio.Errorf(g.file.Name, "to take %s from the column %s, the file needs a column of labels for each wire",
			g.declared, textio.Shown(g.wanted)).WithHint("head those columns with the names of the wires")
	}
	return g.long(l)
}

// withInputsFirst returns the grid with the columns that are headed by the names of the inputs in front, if they are not.
func (g grid) withInputsFirst() []grid {
	if len(g.rows) <= g.height {
		return nil
	}
	g.rows = slices.Clone(g.rows)
	rows, next := g.rows[len(g.rows)-g.height-1:], 0
	header, moved := rows[0].cells, false
	for column, heading := range header {
		if next == len(g.in) || !slices.ContainsFunc(g.in, func(w *diagram.Wire) bool { return namesWire(heading, w) }) {
			continue
		}
		for i, r := range rows {
			if column < len(r.cells) {
				rows[i].cells = slices.Concat(r.cells[:next], r.cells[column:column+1], r.cells[next:column], r.cells[column+1:])
			}
		}
		moved = moved || column > next
		next++
	}
	if !moved {
		return nil
	}
	return []grid{g}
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
