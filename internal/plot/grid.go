package plot

// This file brings a chart's values down to as many as can be seen.

import (
	"math"
	"strconv"
	"strings"
)

// A grid is the values of a chart in cells. A cell that covers several holds the one of greatest size.
type grid struct {
	columns, rows int
	// across and down are how many places a cell covers.
	across, down int
	values       []float64
	// least and greatest are finite, and have 0 between them.
	least, greatest float64
}

func (c chart) grid(columns, rows int) *grid {
	g := &grid{across: (c.x.size + columns - 1) / columns, down: (c.y.size + rows - 1) / rows}
	g.columns, g.rows = (c.x.size+g.across-1)/g.across, (c.y.size+g.down-1)/g.down
	g.values = make([]float64, g.columns*g.rows)
	for x := range c.x.size {
		for y := range c.y.size {
			value, cell := c.value(x, y), &g.values[y/g.down*g.columns+x/g.across]
			if math.Abs(value) > math.Abs(*cell) {
				*cell = value
			}
			if isFinite(value) {
				g.least, g.greatest = min(g.least, value), max(g.greatest, value)
			}
		}
	}
	if g.least == g.greatest {
		g.greatest = 1
	}
	return g
}

func (g *grid) at(column, row int) float64 { return g.values[row*g.columns+column] }

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }

// strength returns a value on a scale from -1 to 1. That of a missing value is 0.
func (g *grid) strength(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return max(-1, min(1, value/max(g.greatest, -g.least)))
}

// ticks returns the places to label, at most some number. Labels that count are labelled at round numbers.
func (a axis) ticks(most int) []int {
	stride := 1
	for i := 0; (a.size+stride-1)/stride > max(most, 1); i++ {
		stride = stride * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, ...
	}
	start := 0
	if first, err := strconv.Atoi(a.label(0)); err == nil && first > 0 && a.label(a.size-1) == strconv.Itoa(first+a.size-1) {
		start = (stride - first%stride) % stride
	}
	var places []int
	for i := start; i < a.size; i += stride {
		places = append(places, i)
	}
	return places
}

// widest returns the greatest width of a few labels spread along a.
func (a axis) widest(width func(string) float64) float64 {
	widest := width(a.label(a.size - 1))
	for _, i := range a.ticks(100) {
		widest = max(widest, width(a.label(i)))
	}
	return widest
}

func short(value float64) string {
	digits := 3
	if math.Abs(value) >= 999.5 {
		digits = 6
	}
	return strings.NewReplacer("NaN", "_", "+Inf", "∞", "Inf", "∞", "e-0", "e-").Replace(strconv.FormatFloat(value, 'g', digits, 64))
}

// caption returns the unit and the note of c, as far as it has them.
func (c chart) caption() string {
	if c.unit == "" {
		return c.note
	}
	return strings.TrimSuffix("in units of "+c.unit+"; "+c.note, "; ")
}
