package report

// This file chooses how much of a diagram to show, and puts its picture in the page.

import (
	"fmt"

	"sdc/diagram"
	"sdc/internal/draw"
	"sdc/internal/draw/figure"
)

// Library calls are opened while the picture stays small. A tall one is laid on its side.
const (
	mostOpenedNodes, mostNodes = 60, 300
	tallest                    = 420
	mostPictures               = 1000
)

// draw returns the pictures of the terms of each side, or nil if they have more than some nodes.
func (r *reporter) draw(most int, sides ...*diagram.Diagram) [][]*figure.Figure {
	if r.pictures++; r.pictures > mostPictures {
		return nil
	}
	options := draw.Options{Library: true, Limit: mostOpenedNodes}
	figures, err := draw.Terms(options, sides...)
	if err != nil && most > mostOpenedNodes {
		options = draw.Options{Limit: most}
		figures, _ = draw.Terms(options, sides...)
	}
	if height(figures) > tallest {
		options.LeftToRight = true
		if turned, err := draw.Terms(options, sides...); err == nil && height(turned) < height(figures)/2 {
			return turned
		}
	}
	return figures
}

func (r *reporter) equation(m *markup, relation string, sides ...*diagram.Diagram) {
	for _, d := range sides {
		r.drawn[d.Unnamed()] = true
	}
	m.equation(relation, r.draw(mostNodes, sides...))
}

func (m *markup) equation(relation string, sides [][]*figure.Figure) {
	if sides == nil {
		m.note("(too much to draw)")
		return
	}
	m.raw(`<div class="equation">`)
	for i, side := range sides {
		m.raw(`<div class="side">`)
		if i > 0 {
			m.element(`span class="relation"`, draw.Sign(relation))
		}
		m.raw(`<div class="terms">`)
		for _, f := range side {
			m.figure(f)
		}
		m.raw("</div></div>")
	}
	m.raw("</div>")
}

func height(sides [][]*figure.Figure) (height float64) {
	for _, side := range sides {
		for _, f := range side {
			height = max(height, f.Height)
		}
	}
	return height
}

// figure writes a picture that shrinks a little on a narrow screen, and then scrolls.
func (m *markup) figure(f *figure.Figure) {
	m.raw(fmt.Sprintf(`<div class="picture" style="--least:%.0fpt">`, 0.65*f.Width), f.InlineSVG(), "</div>")
}

// formula writes names as they stand in pictures.
func (m *markup) formula(text string) {
	const size = 12
	label := figure.Math(text)
	width := (label.Width() + 0.5) * size
	m.figure(&figure.Figure{Width: width, Height: 2 * size, Texts: []figure.Text{
		{At: figure.Pt(width/2, 1.3*size), Label: label, Size: size, Ink: figure.Black(255)},
	}})
}
