// A CSV table of numbers: titles, then a header or none, then rows that start with labels or not.

package table

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

func allNumbers(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !isNumber(cell) })
}

// A layout says where the parts of a table of numbers are.
type layout struct {
	header row // blank if there is none
	body   []row
	// columns has the output of each column of numbers, if the header gives them.
	columns []int
}

// numbers reads the table, and reports whether it has a header of labels.
func (g grid) numbers() (read entries, labelled bool, err error) {
	l, err := g.layout()
	labelled = l.columns != nil
	if err != nil {
		return entries{}, labelled, err
	}
	labelCount, err := g.countLabelColumns(&l)
	if err != nil {
		return entries{}, labelled, err
	}
	order, err := g.rowOrder(l.header, l.body, labelCount)
	if err != nil {
		return entries{}, labelled, err
	}
	read = newEntries(g.height * g.width)
	for i, r := range l.body {
		for column := range g.width {
			output := column
			if labelled {
				output = l.columns[column]
			}
			if err := g.setEntry(&read, order[i]*g.width+output, r, labelCount+column); err != nil {
				return entries{}, labelled, err
			}
		}
	}
	return read, labelled, g.checkDecimalMarks(l.body, labelCount, labelCount+g.width)
}

// setEntry reads the cell of r in a column into an entry.
func (g grid) setEntry(read *entries, entry int, r row, column int) error {
	cell := r.cell(column)
	if read.set(entry, cell) {
		return nil
	}
	if number, _ := entryText(cell); !read.set(entry, number) {
		return notANumber(cell, g.cellAt(r, column))
	}
	return nil
}

// lastCells returns the cells of r that would stand over or hold the numbers.
func (g grid) lastCells(r row) []string { return r.cells[max(len(r.cells)-g.width, 0):] }

// bodyStart returns the first row that is wide enough and has a number, or else has only numbers.
func (g grid) bodyStart() int {
	isEntry := func(cell string) bool { return isNumber(cell) || isMask(cell) }
	start := slices.IndexFunc(g.rows, func(r row) bool {
		return len(r.cells) >= g.width && slices.ContainsFunc(g.lastCells(r), isEntry) || allNumbers(r.cells) ||
			len(r.cells) > 2 && allNumbers(r.cells[1:])
	})
	if start >= 0 {
		return start
	}
	if _, ok := truthValue(g.lastCells(g.rows[len(g.rows)-1])[0]); ok {
		return max(len(g.rows)-g.height, 0)
	}
	return len(g.rows) - 1
}

func (g grid) layout() (layout, error) {
	start := g.bodyStart()
	var outputs *labelIndex
	if len(g.out) > 0 && slices.ContainsFunc(g.rows, func(r row) bool { return len(r.cells) >= g.width }) {
		outputs = indexLabels(jointWire(g.out))
		// A header's labels may be numbers, and so may a part of a narrower title above it.
		for _, i := range []int{len(g.rows) - g.height - 1, start - 1, start} {
			if i < 0 || i > start && allNumbers(g.lastCells(g.rows[start])) && len(g.rows[start].cells) >= len(g.rows[i].cells) {
				continue
			}
			if columns := g.columnOrder(g.rows[i], outputs); columns != nil && g.isHeader(i) {
				return layout{g.rows[i], g.rows[i+1:], columns}, g.checkHeader(g.rows[i], columns)
			}
		}
	}
	return g.layoutInOrder(start, outputs)
}

// layoutInOrder is the layout of a table that has no header of labels, so that its columns keep their order.
func (g grid) layoutInOrder(start int, outputs *labelIndex) (layout, error) {
	if len(g.rows)-start-1 == g.height && g.hasCorner(g.rows[start]) {
		start++
	}
	l := layout{body: g.rows[start:]}
	if start == 0 {
		return l, nil
	}
	if above := g.rows[start-1]; len(above.cells) == 1 && len(g.rows[start].cells) > 1 {
		return l, g.checkTitle(above, outputs)
	}
	l.header = g.rows[start-1]
	// A row of another width is a title, unless it has labels in it.
	fits := len(l.header.cells) == len(l.body[0].cells) || len(l.header.cells) == g.width
	if outputs == nil || !fits && !outputs.findsAny(l.header.cells) {
		return l, nil
	}
	return l, g.checkFreeHeader(l.header, outputs)
}

// checkTitle refuses a title that is a header with another separator, if it would put the columns in another order.
func (g grid) checkTitle(title row, outputs *labelIndex) error {
	if outputs == nil {
		return nil
	}
	words := strings.FieldsFunc(title.cells[0], func(r rune) bool { return strings.ContainsRune(" \t,;|#", r) })
	if slices.IsSorted(g.columnOrder(row{cells: words}, outputs)) {
		return nil
	}
	return g.at(title).Errorf("this line is ambiguous: it may be a title, or a header with the labels of %s in another order", g.out).
		WithHint("give it the separator of the rows below, or remove it")
}

// withoutHash returns a cell without the mark with which numpy.savetxt starts a header.
func withoutHash(cell string) string { return strings.TrimPrefix(cell, "# ") }

// hasCorner reports whether r starts as a header does: with an empty cell, or the names of the inputs.
func (g grid) hasCorner(r row) bool {
	_, named := columnsByName(g.in, r, 0)
	return len(g.in) > 0 && len(r.cells) > g.width && (named || isEmpty(r.cells[0]))
}

// columnOrder returns the output that each of the last cells of r names, or nil unless they name each once.
func (g grid) columnOrder(r row, outputs *labelIndex) []int {
	cells := g.lastCells(r)
	if len(cells) < g.width {
		return nil
	}
	columns, seen := make([]int, g.width), make([]bool, g.width)
	for i, cell := range cells {
		// Looking in place first also tells apart two joint labels that are spelt alike.
		if columns[i] = i; cell != asText(outputs.wire.Label(i)) {
			columns[i] = outputs.findJoint(withoutHash(cell))
		}
		if columns[i] < 0 || seen[columns[i]] {
			return nil
		}
		seen[columns[i]] = true
	}
	return columns
}

// isHeader reports whether row i, which ends in the labels of the outputs, is no row of numbers.
func (g grid) isHeader(i int) bool {
	r := g.rows[i]
	switch {
	case !allNumbers(g.lastCells(r)):
		return true
	case len(g.in) == 0 || len(r.cells)-g.width < len(g.in):
		return len(g.rows)-i-1 == g.height
	case g.hasCorner(r) && len(g.rows)-i-1 == g.height:
		return true
	}
	return !slices.ContainsFunc(indexEach(g.in), func(index *labelIndex) bool { return index.find(r.cells[0]) >= 0 })
}

// checkHeader refuses the one header that is as likely to be a row too many.
func (g grid) checkHeader(header row, columns []int) error {
	if len(header.cells) == 2 && fold(header.cells[0]) == "1" && fold(header.cells[1]) == "0" && !slices.IsSorted(columns) {
		return g.at(header).Errorf("this row is ambiguous: it may be a header, or a row too many for %s", g.declared).
			WithHint("put the columns in order, or start each row with its label")
	}
	return nil
}

// checkFreeHeader checks a header that is not the labels of the outputs. Only numbered wires may have one.
func (g grid) checkFreeHeader(header row, outputs *labelIndex) error {
	cells := g.lastCells(header)
	numbered := !slices.ContainsFunc(g.out, func(w *diagram.Wire) bool { return w.Labels != nil })
	if numbered && !outputs.findsAny(cells) && !allNumbers(cells) {
		return nil
	}
	seen := map[int]bool{}
	for i, cell := range cells {
		output := outputs.findJoint(cell)
		if output < 0 {
			return outputs.unknown(cell, g.cellAt(header, len(header.cells)-len(cells)+i))
		}
		if seen[output] {
			return g.cellAt(header, len(header.cells)-len(cells)+i).Errorf("the column %s is given twice", textio.Shown(cell))
		}
		seen[output] = true
	}
	return g.at(header).Errorf("the header has %s, but %s needs %d", source.Count(len(cells), "label"), g.declared, g.width)
}

func (x *labelIndex) findsAny(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return x.findJoint(cell) >= 0 })
}

// countLabelColumns checks that all rows are equally wide, and drops the row numbers that pandas and R put first.
func (g grid) countLabelColumns(l *layout) (int, error) {
	if len(l.body) == 0 {
		return 0, nil
	}
	first := l.body[0]
	count := len(first.cells) - g.width
	if count == len(g.in)+1 && len(l.header.cells) == len(first.cells) && isEmpty(l.header.cells[0]) &&
		(l.columns != nil || len(g.in) > 0) {
		l.header, l.body = l.header.withoutMargin(1), slices.Clone(l.body)
		for i, r := range l.body {
			l.body[i] = r.withoutMargin(1)
		}
		count--
	}
	if count != 0 && count != len(g.in) && (count != 1 || len(g.in) == 0) {
		return 0, g.at(first).Errorf("this row has %s, but %s needs %s in a row",
			source.Count(len(first.cells), "cell"), g.declared, source.Count(g.width, "number"))
	}
	for _, r := range l.body {
		if len(r.cells) != count+g.width {
			return 0, g.at(r).Errorf("this row has %s, but the first has %d", source.Count(len(r.cells), "cell"), count+g.width)
		}
	}
	return count, nil
}
