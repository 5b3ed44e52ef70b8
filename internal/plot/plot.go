// Package plot turns results into bars, lines and heat maps, for a file or for the terminal.
package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/draw/figure"
	"sdc/internal/formats/table"
	"sdc/internal/script"
)

// A Kind is a kind of chart.
type Kind string

// The kinds of chart. Only what has two axes can be Lines or Heat.
const (
	Auto  Kind = "auto"
	Bars  Kind = "bars"
	Lines Kind = "lines"
	Heat  Kind = "heat"
)

// Limits past which a chart could not be read.
const (
	mostBars, mostNumberedBars = 40, 120
	mostLines, mostCharts      = 8, 24
)

// An axis is a list of labelled places.
type axis struct {
	title string
	size  int
	label func(int) string
}

// A chart shows a value for each place on x and on y. Lines have one y each; bars have only one y.
type chart struct {
	kind Kind
	x, y axis
	// value is in the unit, which is "" or a power of ten.
	value func(x, y int) float64
	unit  string
	// note says what was left out.
	note string
	// Curves have no value. Their axes are numbers, but for x if they go over its steps. The key has a title.
	curves    []curve
	key       string
	overSteps bool
}

// A Plot is the charts of one result.
type Plot struct {
	charts []chart
	note   string
}

// Of returns the plot of a printed item.
func Of(item script.Item, kind Kind) (*Plot, error) {
	switch item := item.(type) {
	case *script.Value:
		c, err := ofValue(item, kind)
		return &Plot{charts: []chart{c}}, err
	case *script.Marginals:
		p, err := ofMarginals(item, kind)
		if err == nil && item.Approximation.Approximate() {
			p.note = strings.TrimPrefix(p.note+"; "+item.Approximation.String(), "; ")
		}
		return p, err
	case *script.Point:
		return ofPoint(item)
	case *script.Gaussians:
		return ofGaussians(item, kind)
	case *script.RealPoint:
		return ofRealPoint(item, kind)
	}
	return nil, errors.New("only a table, a path or marginals can be plotted")
}

const longestLabel = 24

func tidy(text string, longest int) string {
	return figure.Plain(figure.Shorten(text, longest)).String()
}

// distinctLength returns a length, no less than some, at which the labels of w can be cut and still differ.
func distinctLength(w *diagram.Wire, length int) int {
	for ; ; length += 1 + length/4 {
		cut, whole := map[string]bool{}, true
		for _, label := range w.Labels {
			short := figure.Shorten(label, length)
			cut[short], whole = true, whole && short == label
		}
		if whole || len(cut) == len(w.Labels) {
			return length
		}
	}
}

// axisOf labels each entry by all its wires. The longer the list, the shorter each label in it.
func axisOf(wires diagram.Type) axis {
	lengths := make([]int, len(wires))
	for i, w := range wires {
		lengths[i] = longestLabel
		if w.Labels != nil {
			lengths[i] = distinctLength(w, max(min(longestLabel, 2*longestLabel/len(wires)), 5))
		}
	}
	a := axis{size: int(wires.Entries()), label: func(entry int) string {
		labels := wires.Labels(entry)
		for i, label := range labels {
			labels[i] = tidy(label, lengths[i])
		}
		return strings.Join(labels, ", ")
	}}
	if len(wires) > 0 {
		a.title = wires.String()
	}
	return a
}

func ofValue(v *script.Value, kind Kind) (chart, error) {
	rows, columns := v.In, v.Out
	wires := slices.Concat(v.In, v.Out)
	switch {
	case v.Rounds:
		rows, columns = wires[:1], wires[1:]
	case len(rows) == 0 || len(columns) == 0:
		if kind == Auto || len(wires) < 2 && kind == Heat {
			kind = Bars
		}
		cut := min(1, len(wires))
		rows, columns = wires[:cut], wires[cut:]
	}
	if kind == Bars {
		return bars(axisOf(wires), v.Table), nil
	}
	c := chart{x: axisOf(rows), y: axisOf(columns)}
	value, unit := scaled(v.Table)
	width := c.y.size
	c.value, c.unit = func(x, y int) float64 { return value(x*width + y) }, unit
	if _, isPath := table.Points(v.In, v.Out, v.Table); isPath && kind == Auto {
		kind = Heat // lines between labels would mean nothing
	}
	if v.Rounds || kind == Lines {
		return c.overTime(kind)
	}
	// A channel reads like its table: a row for each input.
	c.kind, c.x, c.y, c.value = Heat, c.y, c.x, func(x, y int) float64 { return value(y*width + x) }
	return c, nil
}

func (c chart) overTime(kind Kind) (chart, error) {
	c.kind = Lines
	switch {
	case kind == Lines && c.y.size > mostLines:
		return c, fmt.Errorf("%d lines are too many to tell apart (the limit is %d); plot a heat map", c.y.size, mostLines)
	case kind == Heat || c.y.size > mostLines:
		c.kind = Heat
	}
	return c, nil
}

// Greatest returns the greatest finite size of an entry of t.
func Greatest(t *tensor.Table) (greatest tensor.Number) {
	for i := range t.Len() {
		if size := t.At(i).Abs(); !size.IsInf() && size.Cmp(greatest) > 0 {
			greatest = size
		}
	}
	return greatest
}

// scaled returns the entries of t in a unit that brings the greatest near 1, if it is far from it.
func scaled(t *tensor.Table) (value func(int) float64, unit string) {
	greatest := Greatest(t)
	divisor := tensor.NumberOf(1)
	if power := math.Floor(greatest.Log() / math.Ln10); !greatest.IsZero() && (power < -3 || power > 5) {
		unit = "1e" + strconv.FormatFloat(power, 'f', 0, 64)
		divisor, _ = tensor.ParseNumber(unit) // it is the size of a number that exists
	}
	return func(i int) float64 { return t.At(i).Div(divisor).Float() }, unit
}

// bars has a bar for each entry of t or, if they are too many, for the greatest.
func bars(x axis, t *tensor.Table) chart {
	value, unit := scaled(t)
	c := chart{kind: Bars, x: x, y: axisOf(nil), unit: unit, value: func(x, _ int) float64 { return value(x) }}
	switch {
	case x.size <= mostBars || x.numbered() && x.size <= mostNumberedBars:
		return c
	case x.numbered():
		c.kind = Lines
		return c
	}
	var greatest []int
	for i := range x.size {
		place, _ := slices.BinarySearchFunc(greatest, math.Abs(value(i)), func(j int, size float64) int {
			return cmp.Or(cmp.Compare(size, math.Abs(value(j))), -1)
		})
		if place < mostBars/2 {
			greatest = slices.Insert(greatest[:min(len(greatest), mostBars/2-1)], place, i)
		}
	}
	c.x = axis{x.title, len(greatest), func(i int) string { return x.label(greatest[i]) }}
	c.value = func(x, _ int) float64 { return value(greatest[x]) }
	c.note = fmt.Sprintf("the %d greatest of %d entries", len(greatest), x.size)
	return c
}

func (a axis) numbered() bool { return a.label(a.size-1) == strconv.Itoa(a.size-1) }

// ofMarginals has a chart over time for each family, and bars for each other variable.
func ofMarginals(m *script.Marginals, kind Kind) (*Plot, error) {
	type key struct {
		name string
		wire *diagram.Wire
	}
	var families [][]int
	places := map[key]int{}
	for v := range m.Len() {
		k := key{m.Name(v), m.Wire(v)}
		if name, _, ok := splitIndex(k.name); ok && kind != Bars {
			k.name = name
		}
		if _, ok := places[k]; !ok {
			places[k], families = len(families), append(families, nil)
		}
		families[places[k]] = append(families[places[k]], v)
	}
	if len(families) == 0 {
		return nil, errors.New("there is no variable to plot")
	}
	var groups [][]int
	for _, family := range families {
		if kind == Auto && len(family) < 3 { // two steps show no course
			groups = slices.AppendSeq(groups, slices.Chunk(family, 1))
		} else {
			groups = append(groups, family)
		}
	}
	p, families := &Plot{}, groups
	if len(families) > mostCharts {
		p.note = fmt.Sprintf("the first %d of %d variables", mostCharts, len(families))
		families = families[:mostCharts]
	}
	for _, family := range families {
		if m.Wire(family[0]).Kind == diagram.RealWire {
			p.charts = append(p.charts, ofRealFamily(m, family)...)
			continue
		}
		c, err := ofFamily(m, family, kind)
		if err != nil {
			return nil, err
		}
		p.charts = append(p.charts, c)
	}
	return p, nil
}

// splitIndex takes the first index out of a name: low[2].s gives low[].s and 2.
func splitIndex(name string) (family, index string, ok bool) {
	before, rest, _ := strings.Cut(name, "[")
	index, after, ok := strings.Cut(rest, "]")
	return before + "[]" + after, index, ok
}

// timeOf returns the axis of the first index of a family, and the name of the family at t.
func timeOf(m *script.Marginals, family []int) (time axis, name string) {
	name, _, _ = splitIndex(m.Name(family[0]))
	return axis{"t", len(family), func(i int) string {
		_, index, _ := splitIndex(m.Name(family[i]))
		return tidy(index, longestLabel)
	}}, strings.Replace(name, "[]", "[t]", 1)
}

func ofFamily(m *script.Marginals, family []int, kind Kind) (chart, error) {
	first := m.At(family[0])
	values := axisOf(diagram.Type{first.Wire})
	if len(family) == 1 {
		values.title = first.Name
		return bars(values, first.Table), nil
	}
	time, name := timeOf(m, family)
	values.title = name + " : " + values.title
	return chart{
		x:     time,
		y:     values,
		value: func(x, y int) float64 { return m.Entry(family[x], y).Float() },
	}.overTime(kind)
}

// ofPoint marks the value at each step of a path.
func ofPoint(p *script.Point) (*Plot, error) {
	if len(p.Wires) == 0 || slices.ContainsFunc(p.Wires, func(w *diagram.Wire) bool { return w != p.Wires[0] }) {
		return nil, errors.New("a point can be plotted only if its wires are all the same, as in a path; print it instead")
	}
	return &Plot{charts: []chart{{
		kind: Heat,
		x:    axis{"step", len(p.Wires), func(i int) string { return strconv.Itoa(i + 1) }},
		y:    axisOf(p.Wires[:1]),
		value: func(x, y int) float64 {
			if p.Positions[x] == y {
				return 1
			}
			return 0
		},
	}}}, nil
}
