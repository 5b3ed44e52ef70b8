package draw

// This file is the medium of SVG, PNG, PDF and TikZ: the size and the look of each shape, in points.

import (
	"math"

	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

const (
	boxFont, nameFont, titleFont, signFont = 12, 10, 9, 16

	lineWidth = 0.9
	boxSide   = 22
	// A point whose label is wider than triangleRoom is a box with a tip.
	triangleRoom, tipLength = 24, 9
	margin                  = 6
)

type paper struct{ leftToRight bool }

func (p paper) metrics() metrics {
	m := metrics{
		style:       layout.Style{Gap: 14, PortGap: 18, Stretch: 60, Pad: 10, RowGap: 9},
		dagStyle:    layout.Style{Gap: 18, RowGap: 24},
		leftToRight: p.leftToRight,
		size:        p.size,
		nameInset:   layout.Point{X: 3, Y: 2},
		frameInset:  layout.Point{X: 8, Y: 8},
		shortest:    60,
		frameGap:    38,
		spacing:     12,
	}
	if p.leftToRight {
		m.nameInset = layout.Point{X: 1, Y: 5}
	}
	return m
}

func (p paper) size(kind shape, label figure.Label) layout.Point {
	width := func(font float64) int { return int(math.Ceil(label.Width() * font)) }
	// page takes a width and a height on the page.
	page := func(w, h int) layout.Point {
		if p.leftToRight {
			return layout.Point{X: h, Y: w}
		}
		return layout.Point{X: w, Y: h}
	}
	switch kind {
	case shapeBox:
		return page(max(width(boxFont)+14, boxSide+2), boxSide)
	case shapePoint, shapeCopoint:
		w := width(boxFont)
		switch {
		case p.isTriangle(label) && p.leftToRight:
			return layout.Point{X: 28, Y: 2*w + 12}
		case p.isTriangle(label):
			return layout.Point{X: max(2*w+14, 30), Y: 25 + w/6}
		}
		return page(w+12, boxSide-4).Add(layout.Point{Y: tipLength})
	case shapeScalar, shapeHidden, shapeShown, shapeGiven, shapeGivenShown:
		const diameter = 26
		if w := width(boxFont); w > diameter-9 {
			return page(w+14, diameter)
		}
		return page(diameter, diameter)
	case shapeFork, shapeMerge:
		return layout.Point{Y: 3}
	case shapeDiscard, shapeOnes:
		return layout.Point{X: 14, Y: 6}
	case shapeInput, shapeOutput, shapeCup:
		if label != nil {
			return page(width(nameFont)+2, 10).Add(layout.Point{Y: 4})
		}
	case shapeName:
		return page(width(nameFont), 11)
	case shapeTitle:
		return page(width(titleFont), 10)
	case shapeSign:
		return page(width(signFont), signFont)
	case shapeRelation:
		return page(width(signFont)+12, signFont)
	case shapeEmpty:
		return page(boxSide, boxSide)
	case shapeFactor:
		return page(8, 8)
	}
	return layout.Point{}
}

func (p paper) isTriangle(label figure.Label) bool {
	if p.leftToRight {
		return label.Width()*boxFont <= triangleRoom/2
	}
	return label.Width()*boxFont <= triangleRoom
}

// A sheet is a figure that is being painted.
type sheet struct {
	paper
	*figure.Figure
	// wires are drawn as one shape.
	wires figure.Path
}

func (p paper) figure(pic picture, length int) *figure.Figure {
	s := &sheet{paper: p, Figure: &figure.Figure{Width: float64(pic.width + 2*margin), Height: float64(length + 2*margin)}}
	if p.leftToRight {
		s.Width, s.Height = s.Height, s.Width
	}
	for _, m := range pic.marks(length) {
		s.paint(m)
	}
	s.flush()
	return s.Figure
}

// at returns the place on the page of a position across and along the wires.
func (s *sheet) at(x, y float64) figure.Point {
	if s.leftToRight {
		return figure.Pt(margin+y, margin+x)
	}
	return figure.Pt(margin+x, s.Height-margin-y)
}

func (s *sheet) point(p layout.Point) figure.Point { return s.at(float64(p.X), float64(p.Y)) }

func (s *sheet) outline(p figure.Path, fill figure.Ink) {
	s.Shapes = append(s.Shapes, figure.Shape{Path: p, Fill: fill, Stroke: figure.Black(255), Width: lineWidth})
}

func (s *sheet) solid(p figure.Path) {
	s.Shapes = append(s.Shapes, figure.Shape{Path: p, Fill: figure.Black(255)})
}

func (s *sheet) flush() {
	if s.wires != nil {
		s.outline(s.wires, figure.Ink{})
		s.wires = nil
	}
}

func (s *sheet) write(label figure.Label, middle figure.Point, font float64, ink figure.Ink) {
	if label != nil {
		middle.Y += 0.29 * font
		s.Texts = append(s.Texts, figure.Text{At: middle, Label: label, Size: font, Ink: ink})
	}
}

func (s *sheet) paint(m mark) {
	var p figure.Path
	black, tint := figure.Black(255), figure.Black(10)
	a, b := s.point(m.rect.Min), s.point(m.rect.Max)
	middle := a.Towards(b, 0.5)
	frame := func(ink func(uint8) figure.Ink, opacity uint8, dash float64) {
		s.Shapes = append(s.Shapes, figure.Shape{Path: p.Rectangle(a, b, 3), Stroke: ink(opacity), Width: 1, Dash: dash})
	}
	switch m.shape {
	case shapeWire:
		s.wires = s.follow(s.wires.Move(s.point(m.route[0].To)), m.route)
		if len(s.wires) > 64 { // long paths are slow to rasterise, and too much for TeX
			s.flush()
		}
	case shapeArrow:
		s.arrow(m)
	case shapeBox:
		s.outline(p.Rectangle(a, b, 0), tint)
		s.write(m.label, middle, boxFont, black)
	case shapePoint:
		s.triangle(m, m.rect.Max.Y, m.rect.Min.Y)
	case shapeCopoint:
		s.triangle(m, m.rect.Min.Y, m.rect.Max.Y)
	case shapeScalar, shapeHidden, shapeShown, shapeGiven, shapeGivenShown:
		s.variable(m)
	case shapeFactor:
		s.solid(p.Rectangle(a, b, 0))
	case shapeFork, shapeMerge:
		s.solid(p.Circle(middle, 2.6))
	case shapeDiscard:
		s.ground(m.rect, m.rect.Min.Y, m.rect.Max.Y)
	case shapeOnes:
		s.ground(m.rect, m.rect.Max.Y, m.rect.Min.Y)
	case shapeNorm:
		frame(figure.Blue, 255, 4)
	case shapeLog:
		frame(figure.Green, 255, 0)
	case shapeFrame:
		frame(figure.Black, 120, 0)
	case shapeEmpty:
		frame(figure.Black, 90, 1.5)
	case shapeInput, shapeOutput, shapeCup, shapeName:
		s.write(m.label, middle, nameFont, figure.Black(205))
	case shapeTitle:
		s.write(m.label, middle, titleFont, figure.Black(170))
	case shapeSign, shapeRelation:
		s.write(m.label, middle, signFont, black)
	}
}

// follow adds all but the first step of a route.
func (s *sheet) follow(p figure.Path, route []layout.Step) figure.Path {
	for i := 1; i < len(route); i++ {
		from, to := route[i-1].To, route[i].To
		between := func(across, along float64) figure.Point {
			return s.at(float64(from.X)+across*float64(to.X-from.X), float64(from.Y)+along*float64(to.Y-from.Y))
		}
		switch route[i].Curve {
		case layout.Line:
			p = p.Line(s.point(to))
		case layout.Sway:
			p = p.Curve(between(0, 0.5), between(1, 0.5), s.point(to))
		case layout.Splay:
			p = p.Curve(between(0.25, 0.45), between(1, 0.4), s.point(to))
		case layout.Taper:
			p = p.Curve(between(0, 0.6), between(0.75, 0.55), s.point(to))
		case layout.Spread:
			p = p.Turn(between(1, 0), s.point(to))
		case layout.Gather:
			p = p.Turn(between(0, 1), s.point(to))
		}
	}
	return p
}

// variable draws a scalar or a node of a DAG: square if it is an input, with a second ring if it is an output.
func (s *sheet) variable(m mark) {
	radius, ink := math.Inf(1), figure.Black(10)
	if m.shape == shapeGiven || m.shape == shapeGivenShown {
		radius = 0
	}
	ring := func(inset int) figure.Path {
		low, high := m.rect.Min.Add(layout.Point{X: inset, Y: inset}), m.rect.Max.Add(layout.Point{X: -inset, Y: -inset})
		return figure.Path{}.Rectangle(s.point(low), s.point(high), radius)
	}
	if m.shape == shapeShown || m.shape == shapeGivenShown {
		ink = figure.Blue(44)
		s.Shapes = append(s.Shapes, figure.Shape{Path: ring(2), Stroke: figure.Black(255), Width: 0.5})
	}
	s.outline(ring(0), ink)
	s.write(m.label, s.point(m.rect.Min).Towards(s.point(m.rect.Max), 0.5), boxFont, figure.Black(255))
}

// triangle draws a point or its effect, between the y of its base and of its tip.
func (s *sheet) triangle(m mark, base, tip int) {
	left, right := float64(m.rect.Min.X), float64(m.rect.Max.X)
	middle, from, length := (left+right)/2, float64(base), float64(tip-base)
	shoulder, text := from, from+0.31*length
	if !s.isTriangle(m.label) {
		shoulder = float64(tip) - math.Copysign(tipLength, length)
		text = (from+shoulder)/2 + math.Copysign(1, length)
	}
	corners := []figure.Point{s.at(left, from), s.at(left, shoulder), s.at(middle, from+length), s.at(right, shoulder), s.at(right, from)}
	s.outline(figure.Path{}.Polygon(corners...), figure.Black(10))
	s.write(m.label, s.at(middle, text), boxFont, figure.Black(255))
}

// ground draws three bars that shorten from one y to another.
func (s *sheet) ground(r layout.Rect, from, to int) {
	var p figure.Path
	for _, step := range []float64{0, 0.5, 1} {
		y, inset := float64(from)+step*float64(to-from), 5*step
		p = p.Move(s.at(float64(r.Min.X)+inset, y)).Line(s.at(float64(r.Max.X)-inset, y))
	}
	s.outline(p, figure.Ink{})
}
