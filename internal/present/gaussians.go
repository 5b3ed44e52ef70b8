package present

// This file writes results on real wires: means and standard deviations by component, with correlations.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/script"
)

// mostCorrelated is how many components may have their correlations shown.
const mostCorrelated = 8

func float(x float64) string { return scalar(tensor.NumberOf(x)) }

func floatCell(x float64) cell { return number(tensor.NumberOf(x), false) }

// zeroIfRounding returns x, or 0 if it is only rounding next to a number of some size.
func zeroIfRounding(x, size float64) float64 {
	const rounding = 1e-14
	if math.Abs(x) < rounding*size {
		return 0
	}
	return x
}

// realPoint writes the value on each wire: a label, a number, or a list of numbers.
func realPoint(p *script.RealPoint) string {
	var values []string
	for w, numbers := range p.Each {
		if len(values) == mostLabels {
			return fmt.Sprintf("%s, … and %d more; --json shows all", strings.Join(values, ", "), len(p.Wires)-mostLabels)
		}
		parts := make([]string, len(numbers))
		for i, x := range numbers {
			if parts[i] = "_"; !math.IsNaN(x) {
				parts[i] = float(x)
			}
		}
		switch {
		case w.Kind != diagram.RealWire:
			values = append(values, printable(w.Label(int(numbers[0]))))
		case w.Axis == nil:
			values = append(values, parts[0])
		default:
			values = append(values, "["+strings.Join(parts, ", ")+"]")
		}
	}
	return strings.Join(values, ", ")
}

func (p *Printer) gaussians(v *script.Gaussians) []string {
	g, names := &grid{stream: p.out}, script.ComponentNames(v.Box.In, v.Box.Out)
	count := min(v.Len(), mostRows)
	if v.Box.Signed() {
		g.quadratics(v, names, count)
	} else if numbers, ok := v.Points(); ok {
		g.add(append(headings(v.Finite()), headingsOf(names)...)...)
		for entry := range count {
			cells := labels(v.Finite(), entry)
			for _, x := range numbers[entry*len(names):][:len(names)] {
				cells = append(cells, floatCell(x))
			}
			g.add(cells...)
		}
	} else {
		g.terms(v, names, count)
	}
	lines := g.lines()
	if left := v.Len() - count; left > 0 {
		lines = append(lines, fmt.Sprintf("the first %d rows; %d left out", count, left))
	}
	return lines
}

func headingsOf(names []string) []cell {
	cells := make([]cell, len(names))
	for i, name := range names {
		cells[i] = heading(name)
	}
	return cells
}

// terms writes the Gaussians of some entries, with a line for each component and for each further factor.
func (g *grid) terms(v *script.Gaussians, names []string, count int) {
	entries, weighted, normal := make([][]gauss.Term, count), false, false
	for entry := range entries {
		entries[entry] = v.Terms(entry)
		weighted = weighted || len(entries[entry]) != 1 || !script.IsWhole(entries[entry][0].Weight)
		normal = normal || slices.ContainsFunc(entries[entry], func(t gauss.Term) bool { return t.Normal && len(t.Mean) > 0 })
	}
	inputs, outputs := names[:v.Box.In.Dimension()], names[v.Box.In.Dimension():]
	top := headings(v.Finite())
	if weighted {
		top = append(top, heading("weight"))
	}
	if normal {
		top = append(top, cell{}, heading("mean"), heading("sd"))
		if 1 < len(outputs) && len(outputs) <= mostCorrelated {
			top = append(top, heading("correlation"))
		}
	}
	if len(top) > 0 {
		g.add(top...)
	}
	for entry, terms := range entries {
		start := labels(v.Finite(), entry)
		if len(terms) == 0 {
			g.add(append(start, floatCell(0))...)
		}
		for _, t := range terms[:min(len(terms), greatestRows)] {
			lead := start
			if weighted {
				lead = append(lead, number(t.Weight, false))
			}
			for _, line := range linesOf(t, inputs, outputs) {
				g.add(slices.Concat(lead, line)...)
				lead = make([]cell, len(lead))
			}
			start = make([]cell, len(start))
		}
		if left := len(terms) - greatestRows; left > 0 {
			g.add(append(start, label(fmt.Sprintf("… %d more", left)))...)
		}
	}
}

// linesOf returns the cells of one Gaussian: its normal distribution, if it has one, and the factors beside that.
func linesOf(t gauss.Term, inputs, outputs []string) (lines [][]cell) {
	names := slices.Concat(inputs, outputs)
	if t.Normal {
		names = inputs
		for i, row := range t.Mean {
			mean := floatCell(zeroIfRounding(row[len(inputs)], math.Sqrt(t.Cov[i][i])))
			if len(inputs) > 0 {
				mean = label(linear(row, inputs))
			}
			lines = append(lines, append([]cell{label(outputs[i]), mean}, spread(t.Cov, i)...))
		}
	}
	var factors []string
	for _, row := range t.Soft {
		factors = append(factors, "exp(-("+linear(row, names)+")²/2)")
	}
	if t.Slope != nil {
		factors = append(factors, "exp("+linear(t.Slope, names)+")")
	}
	for _, row := range t.Exact {
		factors = append(factors, "δ("+linear(row, names)+")")
	}
	for _, row := range t.Support {
		factors = append(factors, "[where "+linear(row, names)+" = 0]")
	}
	for _, factor := range factors {
		if len(lines) > 0 {
			factor = "× " + factor
		}
		lines = append(lines, []cell{label(factor)})
	}
	if lines == nil {
		return [][]cell{{label("flat")}}
	}
	return lines
}

// spread returns the standard deviation of a component, and its correlation with each before it.
func spread(cov [][]float64, i int) []cell {
	sd := func(i int) float64 { return math.Sqrt(cov[i][i]) }
	cells := []cell{floatCell(sd(i))}
	for j := 0; j < i && len(cov) <= mostCorrelated; j++ {
		correlation := 0.0
		if sd(i) > 0 && sd(j) > 0 {
			correlation = math.Round(cov[i][j]/sd(i)/sd(j)*1e4) / 1e4
		}
		if correlation == 0 { // it may be −0
			correlation = 0
		}
		text := fmt.Sprintf("%.4f", correlation)
		cells = append(cells, cell{text: text, point: strings.Index(text, ".")})
	}
	return cells
}

// linear writes a row of coefficients, the last of which is that of the number 1.
func linear(row []float64, names []string) string {
	return polynomial(row, append(slices.Clip(names), ""))
}

// polynomial writes a sum of named monomials.
func polynomial(coefficients []float64, names []string) string {
	var text strings.Builder
	greatest := floats.Norm(coefficients, math.Inf(1))
	for i, x := range coefficients {
		if zeroIfRounding(x, greatest) == 0 {
			continue
		}
		switch {
		case text.Len() == 0 && x < 0:
			text.WriteString("-")
		case x < 0:
			text.WriteString(" - ")
		case text.Len() > 0:
			text.WriteString(" + ")
		}
		if size := float(math.Abs(x)); size != "1" || names[i] == "" {
			text.WriteString(strings.TrimSpace(size + " " + names[i]))
		} else {
			text.WriteString(names[i])
		}
	}
	if text.Len() == 0 {
		return "0"
	}
	return text.String()
}

func (g *grid) quadratics(v *script.Gaussians, names []string, count int) {
	if len(v.Finite()) > 0 {
		g.add(headings(v.Finite())...)
	}
	for entry := range count {
		q, n := v.Quadratic(entry), len(names)
		var coefficients []float64
		var monomials []string
		for i := range n {
			coefficients, monomials = append(coefficients, q[i][i]), append(monomials, names[i]+"²")
			for j := i + 1; j < n; j++ {
				coefficients, monomials = append(coefficients, q[i][j]+q[j][i]), append(monomials, names[i]+" "+names[j])
			}
		}
		for i := range n {
			coefficients, monomials = append(coefficients, q[i][n]+q[n][i]), append(monomials, names[i])
		}
		g.add(append(labels(v.Finite(), entry), label(linear(append(coefficients, q[n][n]), monomials)))...)
	}
}

// realMarginal writes a line for each component of a variable.
func (g *grid) realMarginal(m script.Marginal) {
	mean, cov := m.Moments()
	for i, name := range script.Components(m.Name, m.Wire) {
		cells := spread(cov, i)
		g.add(label(name), heading("mean"), floatCell(zeroIfRounding(mean[i], math.Sqrt(cov[i][i]))), heading("sd"), cells[0])
		if last := &g.rows[len(g.rows)-1]; len(cells) > 1 {
			*last = slices.Concat(*last, []cell{heading("correlation")}, cells[1:])
		}
	}
}
