package plot

// This file draws heat maps with gonum/plot.

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg/draw"

	"sdc/internal/draw/figure"
)

// shades is a palette from solid orange through clear to solid blue, which suits a light page and a dark one.
type shades struct{}

func (shades) Colors() []color.Color {
	const steps, strongest = 32, 216
	inks := make([]color.Color, 2*steps+1)
	for i := range steps + 1 {
		opacity := uint8(strongest * i / steps)
		inks[steps-i], inks[steps+i] = figure.Orange(opacity), figure.Blue(opacity)
	}
	return inks
}

// cells is a grid as gonum reads it.
type cells struct{ *grid }

func (g cells) Dims() (columns, rows int) { return g.columns, g.rows }
func (g cells) X(column int) float64      { return float64(column) }
func (g cells) Y(row int) float64         { return float64(row) }
func (g cells) Z(column, row int) float64 { return g.strength(g.at(column, row)) }

func (g *grid) heatMap() *plotter.HeatMap {
	return &plotter.HeatMap{GridXYZ: cells{g}, Palette: shades{}, Min: -1, Max: 1}
}

// drawHeat writes the values in the cells if they are few, and else adds a scale. A path needs neither.
func (c chart) drawHeat(p *panel) {
	g := c.grid(120, 60)
	p.Add(g.heatMap())
	var places plotter.XYs
	var values []string
	cell, rowLabels := c.x.widest(textWidth), c.y.widest(textWidth)+26
	for i, value := range g.values {
		if value != 0 {
			places = append(places, plotter.XY{X: float64(i % g.columns), Y: float64(i / g.columns)})
			values = append(values, short(value))
			cell = max(cell, textWidth(short(value)))
		}
	}
	width, height := float64(g.columns)*max(cell+12, 34), float64(g.rows)*22
	isSmall := g.columns <= 12 && g.rows <= 16 && g.across*g.down == 1 && (width+rowLabels <= p.room || g.columns <= 3)
	switch {
	case c.isPath:
	case isSmall:
		p.Add(labels(p.Plot, places, values, text.XCenter))
	default:
		p.keyWidth, p.key = 2*margin+18+max(textWidth(short(g.greatest)), textWidth(short(g.least))), g.drawScale
	}
	if !isSmall {
		p.width = min(float64(g.columns)*max(18, c.x.widest(textWidth)+8), 400) + rowLabels
		p.narrow(rowLabels)
		width, height = p.width-rowLabels, max(min(float64(g.rows)*16, 260), 64)
	}
	c.x.markAcross(&p.X, width, g.across)
	c.y.mark(&p.Y, int(height/13), g.down)
	downwards(&p.Y)
	p.X.Width, p.Y.Width, p.X.Padding, p.Y.Padding = 0, 0, 0, 0
	p.width, p.height = width+rowLabels, height+34
}

func (g *grid) drawScale(area draw.Canvas) {
	const steps = 32
	scale := &grid{columns: 1, rows: steps, least: g.least, greatest: g.greatest}
	for i := range steps {
		scale.values = append(scale.values, g.least+(g.greatest-g.least)*float64(i)/(steps-1))
	}
	p := newPlot()
	p.Add(scale.heatMap())
	p.HideX()
	p.Y.Padding, p.X.Padding = 0, 0
	p.Y.Tick.Marker = plot.ConstantTicks{{Value: -0.5, Label: short(g.least)}, {Value: steps - 0.5, Label: short(g.greatest)}}
	p.Draw(area)
}
