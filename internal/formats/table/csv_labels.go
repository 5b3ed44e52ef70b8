// The columns of labels in a CSV table.

package table

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/formats/dense"
	"sdc/internal/source"
)

// rowOrder returns the input that each row of the body stands for: by its labels, if it starts with any.
func (g grid) rowOrder(header row, body []row, labelColumns int) ([]int, error) {
	if len(body) != g.height && (labelColumns == 0 || len(body) == 0 || labelColumns < len(g.in)) {
		return nil, g.at(g.rows[len(g.rows)-1]).Errorf("the table has %s, but %s needs %d",
			source.Count(len(body), "row"), g.declared, g.height)
	}
	order := make([]int, len(body))
	if labelColumns == 0 {
		for i := range order {
			order[i] = i
		}
		return order, nil
	}
	wires := g.in
	if labelColumns < len(g.in) {
		wires = diagram.Type{jointWire(g.in)}
	}
	labels, seen := newLabelColumns(wires, header, 0), make([]bool, g.height)
	for i, r := range body {
		input, err := labels.flatIndex(g.sheet, r)
		if err != nil {
			return nil, err
		}
		if seen[input] {
			return nil, g.at(r).Errorf("%s is given twice", dense.RowName(g.in, input))
		}
		order[i], seen[input] = input, true
	}
	if missing := slices.Index(seen, false); missing >= 0 {
		return nil, g.at(body[len(body)-1]).Errorf("%s is missing", dense.RowName(g.in, missing))
	}
	return order, nil
}

// labelColumns are neighbouring columns that hold a label for each of some wires.
type labelColumns struct {
	indices []*labelIndex
	columns []int
}

// newLabelColumns takes the wires in order from a first column, unless the header names them in another order.
func newLabelColumns(wires diagram.Type, header row, first int) labelColumns {
	columns, named := columnsByName(wires, header, first)
	if !named {
		columns = make([]int, len(wires))
		for i := range columns {
			columns[i] = first + i
		}
	}
	return labelColumns{indexEach(wires), columns}
}

// columnsByName returns the column of each wire, if the header names them all from a first column on.
func columnsByName(wires diagram.Type, header row, first int) (columns []int, ok bool) {
	for _, spelling := range []func(string) string{strings.TrimSpace, fold} {
		free := map[string][]int{}
		for column := first; column < first+len(wires); column++ {
			name := spelling(header.cell(column))
			free[name] = append(free[name], column)
		}
		columns = nil
		for _, w := range wires {
			if name := spelling(w.Name); len(free[name]) > 0 {
				columns, free[name] = append(columns, free[name][0]), free[name][1:]
			}
		}
		if len(columns) == len(wires) {
			return columns, true
		}
	}
	return nil, false
}

func (l labelColumns) flatIndex(s *sheet, r row) (flat int, err error) {
	for i, index := range l.indices {
		cell := r.cell(l.columns[i])
		position := index.findJoint(cell)
		if position < 0 {
			return 0, index.unknown(cell, s.cellAt(r, l.columns[i]))
		}
		flat = flat*index.wire.Size + position
	}
	return flat, nil
}

// findJoint is find for a cell that may hold the labels of several wires, such as "(rain, wet)".
func (x *labelIndex) findJoint(cell string) int {
	position := x.find(cell)
	if isJoint := strings.ContainsAny(x.wire.Name, "*^"); position == noneFits && isJoint {
		return x.find(strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("(),;|'", r) }), " "))
	}
	return position
}

// fit reports whether a row has a label in each of the columns.
func (l labelColumns) fit(r row) bool {
	for i, index := range l.indices {
		if index.find(r.cell(l.columns[i])) < 0 {
			return false
		}
	}
	return true
}
