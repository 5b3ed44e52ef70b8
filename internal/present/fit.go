package present

// This file shows what a fit has found.

import (
	"math"
	"strconv"

	"sdc/eval/tensor"
	"sdc/internal/script"
)

func (p *Printer) fit(f *script.Fit) []string {
	const mostEntries = 60
	g, entries := grid{stream: p.out}, 0
	g.add(label("param"), label("estimate"), label("standard error"))
	for _, e := range f.Estimates {
		for i, x := range e.Values {
			if entries++; entries > mostEntries {
				continue
			}
			cells := []cell{label(e.EntryName(i)), floatCell(x)}
			if se := e.Errors[i]; !math.IsNaN(se) {
				cells = append(cells, floatCell(se))
			}
			g.add(cells...)
		}
	}
	lines := g.lines()
	if entries > mostEntries {
		lines = append(lines, "… and "+strconv.Itoa(entries-mostEntries)+" more entries")
	}
	return append(lines, FitSummary(f))
}

// FitSummary returns what a fit says beside its estimates.
func FitSummary(f *script.Fit) string {
	summary := "least value " + float(f.Value) + ", " + strconv.Itoa(f.Free) + " free"
	if !math.IsNaN(f.Evidence) {
		summary += ", log evidence " + float(f.Evidence)
	}
	if f.Converged {
		return summary + ", converged"
	}
	return summary + ", not converged"
}

func jsonFit(f *script.Fit, line int) object {
	o := newObject("fit", line).number("value", tensor.NumberOf(f.Value)).integer("free", f.Free)
	o = strconv.AppendBool(o.key("converged"), f.Converged)
	if !math.IsNaN(f.Evidence) {
		o = o.number("evidence", tensor.NumberOf(f.Evidence))
	}
	o = append(o.key("params"), '{')
	for _, e := range f.Estimates {
		for i, x := range e.Values {
			o = append(o.key(e.EntryName(i)), '{').number("estimate", tensor.NumberOf(x))
			if se := e.Errors[i]; !math.IsNaN(se) {
				o = o.key("se").float(se)
			}
			o = append(o, '}')
		}
	}
	return append(o, '}')
}
