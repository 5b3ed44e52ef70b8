// A CSV table in long form: a column for each wire, one of numbers, and a row for each entry.

package table

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// A longForm says where the parts of a table in long form are.
type longForm struct {
	body    []row
	labels  labelColumns
	numbers []int // the columns that may hold them
}

// namesWire reports whether a heading is the name of w, with or without the name of the file that declares it.
func namesWire(heading string, w *diagram.Wire) bool {
	heading = fold(withoutHash(heading))
	return heading == fold(w.Name) || heading == fold(w.Name[strings.LastIndexByte(w.Name, '.')+1:])
}

// longByName returns the long form that a header spells out: it names each wire, and has another column
// of numbers, or the one that is wanted.
func (g grid) longByName(wanted string) (l longForm, ok bool) {
	wires := slices.Concat(g.in, g.out)
	for i, header := range g.rows[:min(len(g.rows), titleRows)] {
		var columns []int
		for _, w := range wires {
			for column, heading := range header.cells {
				if !slices.Contains(columns, column) && namesWire(heading, w) {
					columns = append(columns, column)
					break
				}
			}
		}
		others := otherColumns(header, columns)
		if wanted != "" {
			others = slices.DeleteFunc(columnsNamed(header, wanted), func(column int) bool { return slices.Contains(columns, column) })
		}
		if len(columns) < len(wires) || i+1 == len(g.rows) {
			continue
		}
		if len(others) > 1 { // columns of notes
			others = slices.DeleteFunc(others, func(column int) bool {
				return !slices.ContainsFunc(g.rows[i+1:], func(r row) bool { return isNumber(r.cell(column)) })
			})
		}
		if len(others) > 0 {
			return longForm{g.rows[i+1:], labelColumns{indexEach(wires), columns}, others}, true
		}
	}
	return longForm{}, false
}

// otherColumns returns the columns of a header that are not taken, but for a first one with no heading: its cells are row numbers.
func otherColumns(header row, taken []int) (others []int) {
	for column, heading := range header.cells {
		if !slices.Contains(taken, column) && (column > 0 || !isEmpty(heading)) {
			others = append(others, column)
		}
	}
	return others
}

// longByLabels returns a long form whose headings, if any, are not all names of wires. Each wire takes the first
// column that has only its labels. Numbers could be labels of anything, so where a wire is numbered every entry needs a row.
func (g grid) longByLabels(wanted string) (l longForm, ok bool) {
	wires, last := slices.Concat(g.in, g.out), g.rows[len(g.rows)-1]
	start := slices.IndexFunc(g.rows, func(r row) bool { return len(r.cells) == len(last.cells) })
	header := row{cells: slices.Repeat([]string{"?"}, len(last.cells))}
	if !slices.ContainsFunc(g.rows[start].cells, isNumber) || isEmpty(g.rows[start].cell(0)) {
		header, start = g.rows[start], start+1
	}
	l.body, l.labels.indices = g.rows[start:], indexEach(wires)
	hasWords := func(w *diagram.Wire) bool { return !allNumbers(w.Labels) }
	if len(l.body) == 0 || len(l.body) != g.height*g.width && len(slices.DeleteFunc(slices.Clone(wires), hasWords)) > 0 {
		return l, false
	}
	free, chosen := otherColumns(header, nil), columnsNamed(header, wanted)
	if wanted != "" {
		free = otherColumns(header, chosen)
	}
	for _, index := range l.labels.indices {
		fitting := slices.DeleteFunc(slices.Clone(free), func(column int) bool {
			return slices.ContainsFunc(l.body, func(r row) bool { return index.find(r.cell(column)) < 0 }) ||
				!namesWire(header.cells[column], index.wire) &&
					slices.ContainsFunc(wires, func(w *diagram.Wire) bool { return namesWire(header.cells[column], w) })
		})
		if len(fitting) == 0 {
			return l, false
		}
		l.labels.columns = append(l.labels.columns, fitting[0])
		free = slices.DeleteFunc(free, func(column int) bool { return column == fitting[0] })
	}
	if wanted != "" {
		free = chosen
	}
	if len(free) != 1 {
		return l, false
	}
	l.numbers = free
	return l, true
}

// long reads a table in long form. An entry that has no row is 0, as where counts were grouped.
func (g grid) long(l longForm) (entries, error) {
	if len(l.numbers) > 1 {
		return entries{}, g.cellAt(l.body[0], l.numbers[1]).Errorf("the table is ambiguous: several columns have numbers").
			WithHint(`name one, as in load("table.csv", "column")`)
	}
	column := l.numbers[0]
	read, lines := newEntries(g.height*g.width), make([]int32, g.height*g.width)
	for _, r := range l.body {
		entry, err := l.labels.flatIndex(g.sheet, r)
		if err != nil {
			return entries{}, err
		}
		if first := lines[entry]; first != 0 {
			return entries{}, g.at(r).Errorf("the entry (%s) is already given on line %d",
				textio.Listed(slices.Concat(g.in, g.out).Labels(entry)), g.file.LineOf(first-1))
		}
		lines[entry] = r.Start + 1
		if err := g.setEntry(&read, entry, r, column); err != nil {
			return entries{}, err
		}
	}
	if left := len(lines) - len(l.body); left > 0 {
		missing := slices.Index(lines, 0)
		if len(g.in) == 0 || len(g.out) == 0 {
			return entries{}, g.at(l.body[len(l.body)-1]).Errorf("%s is missing", dense.RowName(slices.Concat(g.in, g.out), missing))
		}
		read.notice = "0 is taken for the " + source.Count(left, "row") + " that the file lacks, such as (" +
			textio.Listed(slices.Concat(g.in, g.out).Labels(missing)) + ")"
	}
	return read, g.checkDecimalMarks(l.body, column, column+1)
}
