package report

// This file chooses how much of a diagram to show, and puts its picture in the page.

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/plot"
)

// Library calls are opened while the picture stays small.
const (
	mostOpenedNodes, mostNodes = 60, 600
	mostPictures               = 1000
)

// The room for a picture, in points, before its text is too small to read. A tall one is laid on its side.
const wideRoom, narrowRoom, tallest = 900, 330, 420

// A drawing has the figures of the terms of each side of an equation.
type drawing [][]*figure.Figure

func (d drawing) size() (width, height float64) {
	for _, f := range slices.Concat(d...) {
		width, height = max(width, f.Width), max(height, f.Height)
	}
	return width, height
}

// draw returns a drawing for a wide page and one for a narrow page, or nil if that is the same.
// Both are nil if there is too much to draw.
func (r *reporter) draw(options draw.Options, sides ...*diagram.Diagram) (wide, narrow drawing) {
	if r.pictures++; r.pictures > mostPictures {
		return nil, nil
	}
	options.Library, options.Limit = true, mostOpenedNodes
	figures, err := draw.Terms(options, sides...)
	if _, height := drawing(figures).size(); err != nil || height > tallest {
		options.Library, options.Limit = false, mostNodes
		figures, _ = draw.Terms(options, sides...)
	}
	upright := drawing(figures)
	width, height := upright.size()
	if width <= narrowRoom && height <= tallest {
		return upright, nil
	}
	options.LeftToRight = true
	if figures, err = draw.Terms(options, sides...); err != nil {
		return upright, nil
	}
	turned := drawing(figures)
	turnedWidth, turnedHeight := turned.size()
	isTooTall := height > tallest && turnedHeight < height/2 && turnedWidth <= 1.2*wideRoom && turnedWidth <= max(wideRoom, 1.2*height)
	turnsWide := isTooTall || width > wideRoom && turnedWidth < width
	turnsNarrow := width > narrowRoom && turnedWidth < width || turnsWide && turnedWidth <= narrowRoom
	switch {
	case turnsWide && turnsNarrow:
		return turned, nil
	case turnsWide:
		return turned, upright
	case turnsNarrow:
		return upright, turned
	}
	return upright, nil
}

// equation draws some diagrams, with relations between them.
func (r *reporter) equation(m *markup, options draw.Options, sides ...*diagram.Diagram) {
	for _, d := range sides {
		r.drawn[d.Unnamed()] = true
	}
	wide, narrow := r.draw(options, sides...)
	signs := make([]markup, len(sides))
	for i := 1; i < len(sides); i++ {
		signs[i].element(`span class="relation"`, options.SignBefore(i))
	}
	m.drawings(signs, wide, narrow)
}

// drawings writes the sides of an equation, each after its sign.
func (m *markup) drawings(signs []markup, wide, narrow drawing) {
	switch {
	case wide == nil:
		m.raw(signs[0].String())
		m.note("(too much to draw here; a smaller const may show its shape, and sdc draw takes larger pictures)")
	case narrow == nil:
		m.equation("equation", signs, wide)
	default:
		m.equation("equation wide", signs, wide)
		m.equation("equation narrow", signs, narrow)
	}
}

// equation keeps each sign on one line with the term that follows it.
func (m *markup) equation(class string, signs []markup, sides drawing) {
	m.raw(`<div class="`, class, `">`)
	for i, side := range sides {
		m.raw(`<div class="side"><div class="term">`, signs[i].String())
		for j, f := range side {
			if isSign := len(f.Shapes) == 0; isSign && j > 0 {
				m.raw(`</div><div class="term">`)
			}
			m.figure("", f)
		}
		m.raw("</div></div>")
	}
	m.raw("</div>")
}

// figure writes a picture that shrinks to fit the page. A click shows a wide one at its own size.
func (m *markup) figure(class string, f *figure.Figure) {
	m.raw(`<label class="`, strings.TrimSpace("picture "+class), `">`)
	if f.Width > narrowRoom {
		m.raw(`<input type="checkbox" aria-label="Show at full size"/>`)
	}
	m.raw(f.InlineSVG(), "</label>")
}

func (m *markup) plot(p *plot.Plot) {
	wide := p.Figure()
	if wide.Width <= narrowRoom {
		m.figure("", wide)
		return
	}
	m.figure("wide", wide)
	m.figure("narrow", p.FigureWithin(0.9*narrowRoom))
}

// formula writes names as they stand in pictures.
func (m *markup) formula(text string) {
	const size = 12
	label := figure.Math(text)
	width := (label.Width() + 0.5) * size
	m.figure("", &figure.Figure{Width: width, Height: 2 * size, Texts: []figure.Text{
		{At: figure.Pt(width/2, 1.3*size), Label: label, Size: size, Ink: figure.Black(255)},
	}})
}
