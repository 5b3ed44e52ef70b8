package plot

// This file turns values over time into curves.

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
)

// asLines returns c with a line for each place on y.
func (c chart) asLines() chart {
	c.kind, c.overSteps, c.key = Lines, true, c.y.title
	for y := range c.y.size {
		line := series(c.x.size, func(x int) (mean, sd float64) { return c.value(x, y), 0 })
		line.name = c.y.label(y)
		c.curves = append(c.curves, line)
	}
	return c
}

// series draws a mean, and its band if it has a spread. What is missing or infinite is a gap.
// A long one is drawn by the extremes of each stretch, so that no spike is lost.
func series(count int, at func(x int) (mean, sd float64)) (c curve) {
	const mostStretches, mostDots = 500, 30
	var line, lows, highs plotter.XYs
	hasBand := false
	endLine := func() {
		if len(line) == 1 || count <= mostDots {
			c.dots = append(c.dots, line...)
		}
		if slices.Reverse(lows); hasBand && len(line) > 0 {
			c.areas = append(c.areas, slices.Concat(highs, lows))
		}
		if len(line) > 1 {
			c.strokes = append(c.strokes, line)
		}
		line, lows, highs = nil, nil, nil
	}
	for from, each := 0, (count+mostStretches-1)/mostStretches; from < count; from += each {
		extremes, low, high := stretch(from, min(from+each, count), at)
		if extremes == nil {
			endLine()
			continue
		}
		hasBand = hasBand || high > max(extremes[0].Y, extremes[len(extremes)-1].Y)
		line = append(line, extremes...)
		for _, p := range extremes {
			lows, highs = append(lows, plotter.XY{X: p.X, Y: low}), append(highs, plotter.XY{X: p.X, Y: high})
		}
	}
	endLine()
	return c
}

// stretch returns the least and the greatest mean of some steps, in their order, and the edges of the band round them.
func stretch(from, to int, at func(x int) (mean, sd float64)) (extremes plotter.XYs, low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	least, greatest := plotter.XY{Y: low}, plotter.XY{Y: high}
	for x := from; x < to; x++ {
		mean, sd := at(x)
		if !isFinite(mean + sd) {
			continue
		}
		if mean < least.Y {
			least = plotter.XY{X: float64(x), Y: mean}
		}
		if mean > greatest.Y {
			greatest = plotter.XY{X: float64(x), Y: mean}
		}
		low, high = min(low, mean-2*sd), max(high, mean+2*sd)
	}
	switch {
	case low > high:
	case least.X < greatest.X:
		extremes = plotter.XYs{least, greatest}
	default:
		extremes = slices.Compact(plotter.XYs{greatest, least})
	}
	return extremes, low, high
}
