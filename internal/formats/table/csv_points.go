// A CSV table of points: each row has the labels of an input, or none, and then those of its output.

package table

import (
	"slices"

	"sdc/internal/source"
)

// pointsHeader returns the row above the last rows, if it could head a table of points.
func (g grid) pointsHeader() (header row, ok bool) {
	if len(g.out) == 0 || len(g.rows) <= g.height {
		return row{}, false
	}
	header = g.rows[len(g.rows)-g.height-1]
	if len(header.cells) != len(g.rows[len(g.rows)-1].cells) || isNumber(header.cells[len(header.cells)-1]) {
		return row{}, false
	}
	return header, true
}

func (g grid) namesOutputs(header row) bool {
	first := len(header.cells) - len(g.out)
	if first < 0 {
		return false
	}
	_, named := columnsByName(g.out, header, first)
	return named
}

// mayBePoints reports whether the rows have the width of points. Several columns of bare numbers need a
// header too, or else a table of the wrong shape could pass for points.
func (g grid) mayBePoints(headed bool) bool {
	last := g.rows[len(g.rows)-1].cells
	return len(g.out) > 0 && (len(last) == len(g.out) || len(last) == len(g.in)+len(g.out)) &&
		(headed || len(last) == 1 || !allNumbers(last))
}

func (g grid) points() (entries, error) {
	last := g.rows[len(g.rows)-1]
	labelCount := len(last.cells) - len(g.out)
	if labelCount != 0 && labelCount != len(g.in) {
		return entries{}, g.at(last).Errorf("this row has %s, which does not fit %s", source.Count(len(last.cells), "cell"), g.declared)
	}
	header, headed := g.pointsHeader()
	outputs := newLabelColumns(g.out, header, labelCount)
	// The body is the last rows, and any above them that hold an output too: those are too many.
	start := max(len(g.rows)-g.height, 0)
	if !headed && g.namesOutputs(g.rows[start]) && !outputs.fit(g.rows[start]) {
		start++
	}
	above := g.rows[:start]
	if headed && g.namesOutputs(header) {
		above = above[:start-1]
	}
	if extra := slices.IndexFunc(above, outputs.fit); extra >= 0 {
		start = extra
	}
	body := g.rows[start:]
	order, err := g.rowOrder(header, body, labelCount)
	if err != nil {
		return entries{}, err
	}
	read := entries{floats: make([]float64, g.height*g.width)}
	for i, r := range body {
		if len(r.cells) != len(last.cells) {
			return entries{}, g.at(r).Errorf("this row has %s, but the last has %d", source.Count(len(r.cells), "cell"), len(last.cells))
		}
		output, err := outputs.flatIndex(g.sheet, r)
		if err != nil {
			return entries{}, err
		}
		read.floats[order[i]*g.width+output] = 1
	}
	return read, nil
}

// pointInColumn reads a path as SavePoint writes it: a header, and then a line for each of its equal wires.
func (g grid) pointInColumn() (entries, bool) {
	if len(g.in) > 0 || !isPower(g.out) || len(g.rows) != len(g.out)+1 {
		return entries{}, false
	}
	labels, flat := indexLabels(g.out[0]), 0
	for i, r := range g.rows {
		position := labels.find(r.cells[0])
		if len(r.cells) > 1 || i > 0 && position < 0 || i == 0 && position >= 0 && r.cells[0] != g.out[0].Name {
			return entries{}, false
		}
		if i > 0 {
			flat = flat*g.out[0].Size + position
		}
	}
	read := entries{floats: make([]float64, g.width)}
	read.floats[flat] = 1
	return read, true
}
