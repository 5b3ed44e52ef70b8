package present

// This file writes what is printed. Strings, scalars and points share a line; a table stands apart.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/table"
	"sdc/internal/lists"
	"sdc/internal/script"
	"sdc/internal/source"
)

const (
	// A table of up to mostRows is shown whole; of a larger one, greatestRows.
	mostRows, greatestRows = 130, 20
	// A table with inputs has a column for each output if there are up to mostColumns.
	mostColumns, mostColumnsWithBars = 12, 6
	mostLabels                       = 1000
	// The columns of marginals line up for this many variables at a time.
	alignedVariables  = 10_000
	longBar, shortBar = 20, 5
)

func (p *Printer) items(place source.Place, items []script.Item) {
	var words []string
	for _, item := range items {
		if word, ok := inline(item); ok {
			words = append(words, word)
			continue
		}
		title := strings.Join(words, " ")
		if len(items) == 1 && place.File != nil {
			title = statement(place)
		}
		lines := p.block(item)
		if title != "" {
			lines = slices.Insert(lines, 0, p.out.paint(bold, title))
		}
		p.paragraph(lines)
		words = nil
	}
	if words != nil {
		p.line(strings.Join(words, " "))
	}
}

func inline(item script.Item) (string, bool) {
	switch item := item.(type) {
	case script.Text:
		return string(item), true
	case *script.RealPoint:
		return realPoint(item), true
	case *script.Point:
		var labels []string
		for i, position := range item.Positions[:min(len(item.Positions), mostLabels)] {
			if labels = append(labels, "_"); position >= 0 {
				labels[i] = printable(item.Wires[i].Label(position))
			}
		}
		if left := len(item.Positions) - mostLabels; left > 0 {
			labels = append(labels, fmt.Sprintf("… and %d more; --json shows all", left))
		}
		return strings.Join(labels, ", "), true
	case *script.Value:
		if len(item.In)+len(item.Out) == 0 {
			return scalar(item.Table.At(0)), true
		}
	}
	return "", false
}

func scalar(x tensor.Number) string {
	const digits, wholeDigits = 6, 15
	if f := x.Float(); f == math.Trunc(f) && f != 0 && math.Abs(f) < 1e15 {
		return string(x.Append(nil, wholeDigits))
	}
	return string(x.Append(nil, digits))
}

func (p *Printer) block(item script.Item) []string {
	switch item := item.(type) {
	case *script.Gaussians:
		return p.gaussians(item)
	case *script.Fit:
		return p.fit(item)
	case *script.Marginals:
		return p.marginals(item)
	case *script.Explanation:
		g := grid{stream: p.out}
		for i, name := range item.Names {
			g.add(label(name), label(item.Wires[i].Label(item.Positions[i])))
		}
		return append(g.lines(), explanationLines(item)...)
	}
	return p.table(item.(*script.Value))
}

func (p *Printer) marginals(m *script.Marginals) []string {
	g := grid{stream: p.out}
	var lines []string
	for variable := range m.Len() {
		if variable%alignedVariables == 0 && variable > 0 {
			lines, g = append(lines, g.lines()...), grid{stream: p.out}
		}
		v := m.At(variable)
		if v.Wire.Kind == diagram.RealWire {
			g.realMarginal(v)
			continue
		}
		name, entries := v.Name, shown(v.Table, 2*greatestRows)
		for _, i := range entries {
			g.add(label(name), label(v.Wire.Label(i)), number(v.Table.At(i), false), bar(v.Table.At(i), longBar))
			name = ""
		}
		if left := v.Table.Len() - len(entries); left > 0 {
			g.add(label(""), label(fmt.Sprintf("… %d more", left)))
		}
	}
	called := "probability"
	if m.Continuous() {
		called = "density"
	}
	return slices.Concat(lines, g.lines(), evidenceLines(called, m.Evidence, m.Approximation))
}

// table returns the lines of a labelled table.
func (p *Printer) table(v *script.Value) []string {
	g := &grid{stream: p.out}
	rows, columns := int(v.In.Entries()), int(v.Out.Entries())
	if len(v.In) > 0 {
		if points, ok := table.Points(v.In, v.Out, v.Table); ok {
			return g.points(v, points)
		}
	}
	whole, probabilities := describe(v.Table, columns)
	if len(v.In) == 0 || len(v.Out) == 0 || columns > mostColumns || rows > mostRows {
		return g.entries(v, whole, probabilities && len(v.Out) > 0)
	}
	bars := probabilities && columns <= mostColumnsWithBars
	top := headings(v.In)
	top[len(top)-1].text += ` \ ` + printable(v.Out.String())
	for column := range columns {
		top = append(top, heading(strings.Join(v.Out.Labels(column), ",")))
		if bars {
			top = append(top, cell{})
		}
	}
	g.add(top...)
	for row := range rows {
		cells := labels(v.In, row)
		for i := row * columns; i < (row+1)*columns; i++ {
			if cells = append(cells, number(v.Table.At(i), whole)); bars {
				cells = append(cells, bar(v.Table.At(i), shortBar))
			}
		}
		g.add(cells...)
	}
	return g.lines()
}

// describe reports whether all entries are whole numbers, and whether each row is part of a distribution.
func describe(t *tensor.Table, columns int) (whole, probabilities bool) {
	data, exact := t.Floats()
	whole, probabilities = exact, true
	for row := range slices.Chunk(data, columns) {
		sum := 0.0
		for _, x := range row {
			sum += x
			whole, probabilities = whole && x == math.Trunc(x), probabilities && x >= 0
		}
		probabilities = probabilities && sum < 1+1e-9
	}
	return whole, probabilities
}

// entries writes one line for each entry, or for the greatest of a large table. If that is signed, the least matter
// as much: they are the best of some costs.
func (g *grid) entries(v *script.Value, whole, bars bool) []string {
	wires, list := slices.Concat(v.In, v.Out), shown(v.Table, mostRows)
	which := fmt.Sprintf("the %d greatest", len(list))
	if len(list) < v.Table.Len() && v.Diagram != nil && v.Diagram.Signed {
		least := extremes(v.Table, -1)
		least = slices.DeleteFunc(least, func(i int) bool { return slices.Contains(list, i) })
		slices.Reverse(least)
		list, which = append(list, least...), fmt.Sprintf("%s and the %d least", which, len(least))
	}
	g.add(headings(wires)...)
	for _, i := range list {
		cells := append(labels(wires, i), number(v.Table.At(i), whole))
		if bars {
			cells = append(cells, bar(v.Table.At(i), longBar))
		}
		g.add(cells...)
	}
	if left := v.Table.Len() - len(list); left > 0 {
		return append(g.lines(), fmt.Sprintf("%s entries; %d left out", which, left))
	}
	return g.lines()
}

// points writes a function as labels, one line for each input.
func (g *grid) points(v *script.Value, points []int) []string {
	g.add(headings(slices.Concat(v.In, v.Out))...)
	for row, column := range points[:min(len(points), mostLabels)] {
		g.add(append(labels(v.In, row), labels(v.Out, column)...)...)
	}
	if left := len(points) - mostLabels; left > 0 {
		return append(g.lines(), fmt.Sprintf("the first %d rows; %d left out", mostLabels, left))
	}
	return g.lines()
}

// shown returns every position of a table of up to most entries, and else those of its greatest, in order of size.
func shown(t *tensor.Table, most int) []int {
	if t.Len() > most {
		return extremes(t, 1)
	}
	return lists.UpTo[int](t.Len())
}

// extremes returns the positions of the greatest entries if sign is 1, and of the least if it is -1, the most extreme first.
func extremes(t *tensor.Table, sign int) (list []int) {
	for i := range t.Len() {
		x, place := t.At(i), len(list)
		for place > 0 && sign*x.Cmp(t.At(list[place-1])) > 0 {
			place--
		}
		if place < greatestRows {
			list = slices.Insert(list[:min(len(list), greatestRows-1)], place, i)
		}
	}
	return list
}

func headings(wires diagram.Type) []cell {
	cells := make([]cell, len(wires))
	for i, w := range wires {
		cells[i] = heading(w.Name)
	}
	return cells
}

func labels(wires diagram.Type, index int) []cell {
	cells := make([]cell, len(wires))
	for i, text := range wires.Labels(index) {
		cells[i] = label(text)
	}
	return cells
}
