// What programs put round a table that is no label: counted rows and columns, notes, and a record's loop variables.

package table

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
)

// outputsHeadRows reports whether the corner of the header names the outputs, as in a cross-tabulation with a row for each.
func (g grid) outputsHeadRows() bool {
	if len(g.in) == 0 || len(g.out) == 0 || len(g.rows) <= g.width {
		return false
	}
	header := g.rows[len(g.rows)-g.width-1]
	if len(header.cells) > 1 && isEmpty(header.cells[0]) {
		header = header.withoutMargin(1)
	}
	names := func(wires diagram.Type) bool {
		corner := slices.Clone(header.cells[:min(len(wires), len(header.cells))])
		if cut := strings.IndexAny(header.cell(len(wires)-1), `\/`); cut >= 0 { // rows \ columns
			corner[len(wires)-1] = corner[len(wires)-1][:cut]
		}
		return !slices.ContainsFunc(wires, func(w *diagram.Wire) bool {
			return !slices.ContainsFunc(corner, func(heading string) bool { return namesWire(heading, w) })
		})
	}
	return names(g.out) && !names(g.in)
}

// withoutCounters returns the grid in each way that it can lose a first column of row numbers with no heading,
// and a header that only counts the columns. R and pandas write both for a bare matrix.
func (g grid) withoutCounters() (grids []grid) {
	if len(g.rows) < 2 {
		return nil
	}
	header, body, width := g.rows[0], g.rows[1:], len(g.rows[1].cells)
	numbered := countsRows(body) && hasMoreCellsThan(1, g.rows[1:]) && (isEmpty(header.cell(0)) || len(header.cells) == width-1)
	with := func(rows []row) grid {
		g.rows = rows
		return g
	}
	if numbered {
		body = slices.Clone(body)
		for i, r := range body {
			body[i] = r.withoutMargin(1)
		}
		if len(header.cells) == width {
			header = header.withoutMargin(1)
		}
		if !header.blank() {
			grids = append(grids, with(append([]row{header}, body...)))
		}
	}
	headings, hasCorner := header.cells, numbered || isEmpty(header.cell(0))
	if !numbered && hasCorner {
		headings = headings[1:]
	}
	// Without a corner, 0,1 may as well be a row of the table.
	if countsColumns(headings) && (hasCorner || len(headings) > 2 || !allNumbers(headings)) {
		grids = append(grids, with(body))
	}
	return grids
}

// withoutNotes returns the grid without the columns to the right of a header of labels, if they have no numbers.
func (g grid) withoutNotes() []grid {
	if len(g.out) == 0 || len(g.rows) <= g.height {
		return nil
	}
	g.rows = slices.Clone(g.rows)
	rows, outputs := g.rows[len(g.rows)-g.height-1:], indexLabels(jointWire(g.out))
	width := len(rows[0].cells)
	for width > 0 && outputs.findJoint(rows[0].cells[width-1]) < 0 {
		width--
	}
	if width < g.width {
		return nil
	}
	for i, r := range rows {
		end := min(width, len(r.cells))
		if end == 0 || slices.ContainsFunc(r.cells[end:], isNumber) {
			return nil
		}
		rows[i].cells = r.cells[:end]
	}
	return []grid{g}
}

func hasMoreCellsThan(count int, rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) <= count })
}

// countsColumns reports whether some headings are those that R or pandas makes up.
func countsColumns(headings []string) bool {
	counts := func(prefix string, first int) bool {
		for i, heading := range headings {
			if strings.TrimSpace(heading) != prefix+strconv.Itoa(first+i) {
				return false
			}
		}
		return true
	}
	return counts("", 0) || counts("V", 1) || counts("X", 1) || slices.Equal(headings, []string{"x"})
}

// withoutLoops returns the grid of a saved record without the columns of its loop variables, if the table's one input
// counts rounds: the rows are then in order.
func (g grid) withoutLoops() (grid, bool) {
	if len(g.in) != 1 || len(g.rows) != g.height+1 || strings.HasSuffix(g.rows[0].cell(0), ".round") {
		return g, false
	}
	header := g.rows[0]
	loops := len(header.cells) - g.width
	if len(g.out) > 0 && g.namesOutputs(header) {
		loops = len(header.cells) - len(g.out)
	}
	if !strings.HasSuffix(g.in[0].Name, ".round") || loops < 1 || !hasMoreCellsThan(loops, g.rows) {
		return g, false
	}
	g.rows = slices.Clone(g.rows)
	for i, r := range g.rows {
		g.rows[i] = r.withoutMargin(loops)
	}
	return g, true
}
