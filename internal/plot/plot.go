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
	// isPath is set for a heat map that only marks one place on y for each x.
	isPath bool

	// Lines are drawn as curves too. The axes of curves are numbers, but for x if they go over its steps. The key has a title.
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
	c := chart{x: axisOf(rows), y: axisOf(columns)}
	if groups, ok := groupsOf(v); ok {
		if c.x = groups; len(columns) == 0 && kind != Lines && kind != Heat {
			return bars(groups, v.Table), nil
		}
	}
	if kind == Bars {
		return bars(axisOf(wires), v.Table), nil
	}
	value, unit := scaled(v.Table)
	width := c.y.size
	c.value, c.unit = func(x, y int) float64 { return value(x*width + y) }, unit
	if _, c.isPath = table.Points(v.In, v.Out, v.Table); c.isPath && kind == Auto {
		kind = Heat // lines between labels would mean nothing
	}
	if v.Rounds || kind == Lines {
		return c.overTime(kind)
	}
	// A channel reads like its table: a row for each input.
	c.kind, c.x, c.y, c.value = Heat, c.y, c.x, func(x, y int) float64 { return value(y*width + x) }
	return c, nil
}

// groupsOf returns the axis of a record that has a round for each of some words, such as subjects, and so no course in time.
func groupsOf(v *script.Value) (axis, bool) {
	if !v.Rounds || v.In[0].Loops == nil {
		return axis{}, false
	}
	loops := v.In[0].Loops()
	if len(loops) != 1 || slices.ContainsFunc(loops[0].Positions, func(position int) bool { return position < 0 }) {
		return axis{}, false
	}
	values := axisOf(diagram.Type{loops[0].Wire})
	groups := axis{loops[0].Name, v.In[0].Size, func(round int) string { return values.label(loops[0].Positions[round]) }}
	_, err := strconv.ParseFloat(values.label(0), 64)
	return groups, err != nil
}

func (c chart) overTime(kind Kind) (chart, error) {
	switch {
	case kind == Lines && c.y.size > mostLines:
		return c, fmt.Errorf("%d lines are too many to tell apart (the limit is %d); plot a heat map", c.y.size, mostLines)
	case kind == Heat || c.y.size > mostLines:
		c.kind = Heat
		return c, nil
	}
	return c.asLines(), nil
}

// Greatest returns the greatest finite size of an entry of t.
func Greatest(t *tensor.Table) (greatest tensor.Number) {
	for i := range t.Len() {
		if size := t.At(i).Abs(); isFinite(size.Frac) && !size.IsInf() && size.Cmp(greatest) > 0 {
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
		return c.asLines()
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
	if zeros := slices.IndexFunc(greatest, func(i int) bool { return value(i) == 0 }); zeros > 0 {
		greatest = greatest[:zeros]
	}
	c.x = axis{x.title, len(greatest), func(i int) string { return x.label(greatest[i]) }}
	c.value = func(x, _ int) float64 { return value(greatest[x]) }
	c.note = fmt.Sprintf("the %d greatest of %d entries", len(greatest), x.size)
	return c
}

func (a axis) numbered() bool { return a.label(a.size-1) == strconv.Itoa(a.size-1) }

var errNoPath = errors.New("a point can be plotted only if its wires are all the same, as in a path; print it instead")

// ofPoint marks the value at each step of a path.
func ofPoint(p *script.Point) (*Plot, error) {
	if len(p.Wires) == 0 || slices.ContainsFunc(p.Wires, func(w *diagram.Wire) bool { return w != p.Wires[0] }) {
		return nil, errNoPath
	}
	return &Plot{charts: []chart{{
		kind: Heat, isPath: true, x: steps(len(p.Wires)), y: axisOf(p.Wires[:1]),
		value: func(x, y int) float64 {
			if p.Positions[x] == y {
				return 1
			}
			return 0
		},
	}}}, nil
}
