package report

// This file shows a value: as a table if it is small, and else as a plot with the numbers folded away.

import (
	"fmt"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/plot"
	"sdc/internal/present"
	"sdc/internal/script"
)

const mostRows, mostColumns = 16, 8

func (m *markup) item(item script.Item) {
	if fit, isFit := item.(*script.Fit); isFit {
		m.fit(fit)
		return
	}
	v, isValue := item.(*script.Value)
	switch {
	case isValue && !isBlock(v):
		m.element(`pre class="printed"`, asText(v))
		return
	case !isValue || v.Rounds:
	case m.table(v):
		return
	}
	p, err := plot.Of(item, plot.Auto)
	if err != nil {
		m.element(`pre class="printed"`, asText(item))
		return
	}
	m.raw(`<div class="plot">`)
	m.plot(p)
	m.folded("Numbers", func() { m.element(`pre class="printed"`, asText(item)) })
	m.raw("</div>")
}

// table writes a value if it is small enough, and reports whether it was.
func (m *markup) table(v *script.Value) bool {
	const mostListedPairs = 6
	rows, columns, wires := v.In, v.Out, slices.Concat(v.In, v.Out)
	if len(rows) == 0 || len(columns) == 0 {
		rows, columns = wires[:1], wires[1:] // on two wires, such as those of a grid, it reads best as a matrix
		if len(wires) != 2 || v.Table.Len() <= mostListedPairs || columns.Entries() > mostColumns {
			rows, columns = wires, nil
		}
	}
	switch {
	case rows.Entries() > mostRows || columns.Entries() > mostColumns:
		return false
	case columns == nil:
		m.entries(rows, v.Table)
	default:
		m.matrix(rows, columns, v.Table)
	}
	return true
}

// fit writes a row for each entry of the params, and then what the fit says of itself.
func (m *markup) fit(f *script.Fit) {
	m.raw(`<div class="table"><table><tr><th class="wire">param</th><th class="wire">estimate</th><th class="wire">standard error</th></tr>`)
	rows := 0
	for _, e := range f.Estimates {
		for i, x := range e.Values {
			if rows++; rows > mostLines {
				continue
			}
			m.raw("<tr>")
			m.element(`th scope="row"`, e.EntryName(i))
			m.element("td", digits(tensor.NumberOf(x)))
			if !math.IsNaN(e.Errors[i]) {
				m.element("td", digits(tensor.NumberOf(e.Errors[i])))
			}
			m.raw("</tr>")
		}
	}
	m.raw("</table>")
	if rows > mostLines {
		m.note(fmt.Sprintf("%d more entries are left out.", rows-mostLines))
	}
	m.note(present.FitSummary(f))
	m.raw("</div>")
}

func (m *markup) headings(wires diagram.Type) {
	for _, w := range wires {
		m.element(`th class="wire"`, w.Name)
	}
}

func (m *markup) labels(wires diagram.Type, index int) {
	for _, label := range wires.Labels(index) {
		m.element(`th scope="row"`, label)
	}
}

func digits(x tensor.Number) string {
	if f := math.Abs(x.Float()); f >= 1e4 && f < 1e9 {
		return fmt.Sprintf("%.0f", x.Float())
	}
	return string(x.Append(nil, 4))
}

// shares returns each entry's share of the greatest finite size, as a style and, if it is negative, a class.
func shares(t *tensor.Table) []string {
	greatest := plot.Greatest(t)
	attributes := make([]string, t.Len())
	for i := range attributes {
		if x := t.At(i); !x.IsZero() && !x.IsInf() {
			share := x.Div(greatest).Float()
			attributes[i] = fmt.Sprintf(` style="--share:%.3f"`, math.Abs(share))
			if share < 0 {
				attributes[i] += ` class="negative"`
			}
		}
	}
	return attributes
}

// entries writes a row, with a bar, for each entry.
func (m *markup) entries(wires diagram.Type, t *tensor.Table) {
	m.raw(`<div class="table"><table><tr>`)
	m.headings(wires)
	m.raw(`<td colspan="2"></td></tr>`)
	for i, share := range shares(t) {
		m.raw("<tr>")
		m.labels(wires, i)
		m.element("td", digits(t.At(i)))
		m.raw(`<td class="bar"><div`, share, "></div></td></tr>")
	}
	m.raw("</table></div>")
}

// matrix writes a row for each input and a column for each output, shaded by size.
func (m *markup) matrix(in, out diagram.Type, t *tensor.Table) {
	columns := int(out.Entries())
	m.raw(`<div class="table"><table class="matrix">`)
	for i, w := range out {
		m.raw("<tr>")
		m.element(fmt.Sprintf(`th class="wire across" colspan="%d"`, len(in)), w.Name)
		for column := range columns {
			m.element(`th scope="col"`, out.Labels(column)[i])
		}
		m.raw("</tr>")
	}
	m.raw(`<tr class="inputs">`)
	m.headings(in)
	for i, share := range shares(t) {
		if i%columns == 0 {
			m.raw("</tr><tr>")
			m.labels(in, i/columns)
		}
		m.element("td"+share, digits(t.At(i)))
	}
	m.raw("</tr></table></div>")
}
