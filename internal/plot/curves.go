package plot

// This file draws charts whose axes are numbers, for a page and for the terminal.

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sdc/internal/draw/figure"
)

// curves is the kind of a chart on real wires.
const curves Kind = "curves"

// A curve is what a chart draws in one ink.
type curve struct {
	name           string
	strokes, areas []plotter.XYs
	dots           plotter.XYs
}

// extent returns the corners of a box around some curves. It is never flat.
func extent(all []curve) (least, greatest plotter.XY) {
	least, greatest = plotter.XY{X: math.Inf(1), Y: math.Inf(1)}, plotter.XY{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, c := range all {
		for _, p := range slices.Concat(slices.Concat(c.strokes...), slices.Concat(c.areas...), c.dots) {
			least, greatest = plotter.XY{X: min(least.X, p.X), Y: min(least.Y, p.Y)}, plotter.XY{X: max(greatest.X, p.X), Y: max(greatest.Y, p.Y)}
		}
	}
	widen := func(low, high *float64) {
		if *low > *high {
			*low, *high = 0, 0
		}
		if margin := max(math.Abs(*low)/10, 1); *low == *high {
			*low, *high = *low-margin, *high+margin
		}
	}
	widen(&least.X, &greatest.X)
	widen(&least.Y, &greatest.Y)
	return least, greatest
}

// An area is a shape that is filled, and has no outline.
type area struct {
	corners plotter.XYs
	ink     figure.Ink
}

func (a area) Plot(c draw.Canvas, p *plot.Plot) {
	across, up := p.Transforms(&c)
	corners := make([]vg.Point, len(a.corners))
	for i, corner := range a.corners {
		corners[i] = vg.Point{X: across(corner.X), Y: up(corner.Y)}
	}
	c.FillPolygon(a.ink, corners)
}

func (c chart) drawCurves(p *panel, small bool) {
	if p.width, p.height = 380, 190; small && !c.overSteps {
		p.width, p.height = 250, 170
	}
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: figure.Black(28), Width: 0.5}})
	legend, widest := newLegend(c.key), textWidth(c.key)
	for i, each := range c.curves {
		style, shade := draw.LineStyle{Color: inks[i], Width: 1.4}, inks[i]
		shade.A = 45
		for _, corners := range each.areas {
			p.Add(area{corners, shade})
		}
		for _, stroke := range each.strokes {
			p.Add(&plotter.Line{XYs: stroke, LineStyle: style})
		}
		p.Add(&plotter.Scatter{XYs: each.dots, GlyphStyle: draw.GlyphStyle{Color: inks[i], Radius: 2, Shape: draw.CircleGlyph{}}})
		legend.Add(each.name, &plotter.Line{LineStyle: style})
		widest = max(widest, textWidth(each.name))
	}
	if len(c.curves) > 1 {
		p.keyWidth, p.key = widest+2*margin+14, legend.Draw
	}
	least, greatest := extent(c.curves)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = least.X, greatest.X, least.Y, greatest.Y
	p.X.Label.Text = c.x.title
	switch {
	case c.kind == curves:
		p.Y.Label.Text = c.y.title
	case len(c.curves) > 1: // they are most often probabilities
		if p.Y.Min = min(p.Y.Min, 0); 0.5 < p.Y.Max && p.Y.Max < 1 {
			p.Y.Max = 1
		}
	}
	if p.narrow(40); c.overSteps {
		p.X.Min, p.X.Max = 0, float64(max(c.x.size-1, 1))
		c.x.markAcross(&p.X, p.width*2/3, 1)
	}
}

// writeCurves gives each curve a strip of its own, on one scale, since a terminal may have no colour.
// The edges of a band are dotted.
func (c chart) writeCurves(b *strings.Builder, width int) {
	least, greatest := extent(c.curves)
	if c.overSteps {
		least.X, greatest.X = 0, float64(max(c.x.size-1, 1))
	}
	indent := max(figure.Columns(short(least.Y)), figure.Columns(short(greatest.Y)))
	longestName := 0
	for _, each := range c.curves {
		longestName = max(longestName, figure.Columns(each.name))
	}
	cells, rows := max(10, min(width-indent-longestName-4, 64)), max(3, 10/len(c.curves))
	across := func(x float64) float64 { return (x - least.X) / (greatest.X - least.X) * float64(2*cells-1) }
	down := func(y float64) float64 { return (greatest.Y - y) / (greatest.Y - least.Y) * float64(4*rows-1) }
	writeLine(b, figure.Plain(c.y.title).String())
	for _, each := range c.curves {
		dots := newDots(cells, rows)
		for _, stroke := range each.strokes {
			for i, p := range stroke[1:] {
				dots.line(across(stroke[i].X), down(stroke[i].Y), across(p.X), down(p.Y))
			}
		}
		single := each.dots
		if c.overSteps {
			single = slices.Concat(single, slices.Concat(each.areas...))
		}
		for _, p := range single {
			dots.line(across(p.X), down(p.Y), across(p.X), down(p.Y))
		}
		dots.write(b, indent, least.Y, greatest.Y, each.name)
	}
	if c.overSteps {
		c.x.writeRuler(b, indent+2, cells*2/3, func(i int) int { return int(math.Round(across(float64(i)))) / 2 })
		return
	}
	const marks = 5
	ruler := axis{c.x.title, marks, func(i int) string { return short(least.X + (greatest.X-least.X)*float64(i)/(marks-1)) }}
	ruler.writeRuler(b, indent+2, cells, func(i int) int { return i * (cells - 1) / (marks - 1) })
}
