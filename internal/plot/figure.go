package plot

// This file draws charts with gonum/plot.

import (
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sdc/internal/draw/figure"
)

const tickFont, titleFont, margin = 10, 11, 8

// A panel is one chart, ready to draw. Its key, if it has one, stands on its right.
type panel struct {
	*plot.Plot
	// room is the width that it and its key should keep within.
	room                    float64
	width, height, keyWidth float64
	key                     func(draw.Canvas)
}

// narrow makes p fit its room, but leaves it some width for its labels and more for its data.
func (p *panel) narrow(labels float64) {
	const leastData = 90
	p.width = min(p.width, max(p.room-p.keyWidth, labels+leastData))
}

// Figure draws the charts of p for a page.
func (p *Plot) Figure() *figure.Figure { return p.FigureWithin(560) }

// FigureWithin draws the charts of p in as many columns as fit a width. Only long labels make it wider.
func (p *Plot) FigureWithin(pageWidth float64) *figure.Figure {
	f := &figure.Figure{}
	panels, corners := make([]panel, len(p.charts)), make([]figure.Point, len(p.charts))
	var titles []string
	at := figure.Pt(margin, margin)
	for i, c := range p.charts {
		panels[i] = c.panel(pageWidth-2*margin, len(p.charts) > 1)
		width := panels[i].width + panels[i].keyWidth
		if at.X+width > pageWidth && at.X > margin {
			at = figure.Pt(margin, f.Height+margin)
		}
		corners[i], at.X = at, at.X+width+2*margin
		f.Width, f.Height = max(f.Width, at.X-margin), max(f.Height, at.Y+panels[i].height+margin)
		titles = append(titles, strings.TrimSuffix(c.x.title+" and "+c.y.title, " and "))
	}
	f.Title = "Plot of " + strings.Join(titles, "; ")
	if p.note != "" {
		// Each clause has a line, so that the note fits a narrow plot.
		for line := range strings.SplitSeq(strings.NewReplacer("; ", ";\n", ": ", ":\n").Replace(p.note), "\n") {
			f.Height += 1.4 * tickFont
			foot := figure.Pt(f.Width/2, f.Height-margin)
			f.Texts = append(f.Texts, figure.Text{At: foot, Label: figure.Plain(line), Size: tickFont, Ink: figure.Black(170)})
		}
	}
	page := newCanvas(f)
	area := func(left, top, width, height float64) draw.Canvas {
		corner := vg.Point{X: vg.Length(left), Y: vg.Length(f.Height - top - height)}
		size := vg.Point{X: vg.Length(width), Y: vg.Length(height)}
		return draw.Canvas{Canvas: page, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(size)}}
	}
	for i, panel := range panels {
		main := area(corners[i].X, corners[i].Y, panel.width, panel.height)
		panel.Draw(main)
		if panel.key != nil {
			key := area(corners[i].X+panel.width+margin, corners[i].Y, panel.keyWidth-margin, panel.height)
			data := panel.DataCanvas(main)
			key.Min.Y, key.Max.Y = data.Min.Y, data.Max.Y
			panel.key(key)
		}
	}
	return f
}

func textWidth(text string) float64 { return figure.Plain(text).Width() * tickFont }

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.TextStyle.Font.Size, p.Title.TextStyle.Color, p.Title.Padding = tickFont, figure.Black(170), 4
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font.Size, a.Label.TextStyle.Font.Style, a.Label.Padding = titleFont, xfont.StyleItalic, 4
		a.Tick.Label.Font.Size, a.Tick.Length, a.Padding = tickFont, 4, 3
		a.Color, a.Tick.Color = figure.Black(150), figure.Black(150)
	}
	return p
}

// mark labels an axis of gonum's with at most some of the places of a, of which each unit covers several.
func (a axis) mark(target *plot.Axis, most, covered int) {
	var ticks plot.ConstantTicks
	for _, i := range a.ticks(most) {
		ticks = append(ticks, plot.Tick{Value: (float64(i)+0.5)/float64(covered) - 0.5, Label: a.label(i)})
	}
	target.Label.Text, target.Tick.Marker = a.title, ticks
}

func (a axis) markAcross(target *plot.Axis, width float64, covered int) {
	a.mark(target, int(width/(a.widest(textWidth)+8)), covered)
}

func downwards(target *plot.Axis) {
	target.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
}

func (c chart) panel(room float64, small bool) panel {
	p := panel{Plot: newPlot(), room: room}
	switch {
	case c.kind == Heat:
		c.drawHeat(&p)
	case c.kind == curves || c.kind == Lines:
		c.drawCurves(&p, small)
	case c.x.size > 16 && c.x.numbered():
		c.drawColumns(&p)
	default:
		c.drawBars(&p, small)
	}
	if p.Title.Text = c.caption(); p.Title.Text != "" {
		p.height += tickFont + 6
	}
	p.width = max(p.width, textWidth(p.Title.Text), 1.2*textWidth(p.X.Label.Text)+c.y.widest(textWidth))
	return p
}

// barChart gives an infinite entry the greatest length.
func (c chart) barChart(g *grid, width float64) *plotter.BarChart {
	values := make(plotter.Values, c.x.size)
	for i := range values {
		values[i] = g.strength(c.value(i, 0)) * max(g.greatest, -g.least)
	}
	return &plotter.BarChart{Values: values, Width: vg.Length(width), Color: figure.Blue(210)}
}

func labels(p *plot.Plot, places plotter.XYs, texts []string, align text.XAlignment) *plotter.Labels {
	style := p.X.Tick.Label
	style.XAlign, style.YAlign = align, -0.42
	l := &plotter.Labels{XYs: places, Labels: texts}
	for range texts {
		l.TextStyle = append(l.TextStyle, style)
	}
	return l
}

// drawBars draws bars that lie on their sides, each with its label and its value.
func (c chart) drawBars(p *panel, small bool) {
	const pitch = 17
	bars := c.barChart(c.grid(1, 1), pitch-5)
	bars.Horizontal = true
	var ends plotter.XYs
	var values []string
	for i, length := range bars.Values {
		ends, values = append(ends, plotter.XY{X: max(length, 0), Y: float64(i)}), append(values, short(c.value(i, 0)))
	}
	written := labels(p.Plot, ends, values, text.XLeft)
	written.Offset.X = 4
	p.Add(bars, written)
	c.x.mark(&p.Y, c.x.size, 1)
	downwards(&p.Y)
	p.Y.Min, p.Y.Max, p.Y.Tick.Length, p.Y.Width = -0.5, float64(c.x.size)-0.5, 0, 0
	p.X.Max = max(p.X.Max, 1e-9)
	p.X.Label, p.Y.Label.Text = p.Y.Label, ""
	p.X.Label.TextStyle.YAlign = text.YBottom
	p.width, p.height = c.x.widest(textWidth)+230, float64(pitch*c.x.size+40)
	if small {
		p.width, p.X.Max = max(p.width-100, 165), max(p.X.Max, 1)
	}
	p.narrow(c.x.widest(textWidth))
}

func (c chart) drawColumns(p *panel) {
	p.width, p.height = min(380, p.room), 190
	p.Add(c.barChart(c.grid(1, 1), 0.8*(p.width-40)/float64(c.x.size)))
	c.x.markAcross(&p.X, p.width/2, 1)
}

var inks = []figure.Ink{
	figure.Blue(255), figure.Orange(255), figure.Green(255), {R: 0xc2, G: 0x4f, B: 0xb0, A: 255},
	{R: 0x8a, G: 0x8f, B: 0x98, A: 255}, {R: 0xd9, G: 0x41, B: 0x41, A: 255},
	{R: 0x1c, G: 0xaf, B: 0xbd, A: 255}, {R: 0xb0, G: 0x98, B: 0x1a, A: 255},
}

func newLegend(title string) *plot.Legend {
	legend := plot.NewLegend()
	legend.Top, legend.Left, legend.TextStyle.Font.Size, legend.ThumbnailWidth, legend.Padding = true, true, tickFont, 14, 3
	legend.Add(title)
	return &legend
}
