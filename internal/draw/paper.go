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
	// bevel is how much of the corners of a state or an effect is cut off, and legRoom the room for wires to reach a dot.
	bevel, legRoom = 7, 10
	margin         = 6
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
	case shapeState, shapeEffect:
		return page(max(width(boxFont)+18, boxSide+8), boxSide)
	case shapeDot:
		return layout.Point{X: dotDiameter(label), Y: dotDiameter(label) + 2*legRoom}
	case shapeDiamond, shapeUtility:
		return page(max(width(boxFont)*3/2+16, 32), 32+width(boxFont)/8)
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
	default:
	}
	return layout.Point{}
}

func (p paper) isTriangle(label figure.Label) bool {
	if p.leftToRight {
		return label.Width()*boxFont <= triangleRoom/2
	}
	return label.Width()*boxFont <= triangleRoom
}

func dotDiameter(label figure.Label) int {
	if label == nil {
		return 10
	}
	return max(int(label.Width()*boxFont)+8, 20) &^ 1
}

// A sheet is a figure that is being painted.
type sheet struct {
	paper
	*figure.Figure
}

func (p paper) figure(pic picture, length int) *figure.Figure {
	s := &sheet{paper: p, Figure: &figure.Figure{Width: float64(pic.width + 2*margin), Height: float64(length + 2*margin)}}
	if p.leftToRight {
		s.Width, s.Height = s.Height, s.Width
	}
	for _, m := range pic.marks(length) {
		s.paint(m)
	}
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

func (s *sheet) outline(class string, p figure.Path, fill figure.Ink) {
	s.Shapes = append(s.Shapes, figure.Shape{Class: class, Path: p, Fill: fill, Stroke: figure.Black(255), Width: lineWidth})
}

func (s *sheet) solid(class string, p figure.Path) {
	s.Shapes = append(s.Shapes, figure.Shape{Class: class, Path: p, Fill: figure.Black(255)})
}

// wire adds a wire to the shape of those just before it, until that is long and so slow to rasterise.
func (s *sheet) wire(p figure.Path, heavy bool) {
	const longestPath = 64
	wire := figure.Shape{Class: "wire", Path: p, Stroke: figure.Black(255), Width: lineWidth}
	if heavy {
		wire.Class, wire.Width = "real wire", 2.5*lineWidth
	}
	if n := len(s.Shapes) - 1; n >= 0 && s.Shapes[n].Class == wire.Class && len(s.Shapes[n].Path) < longestPath {
		s.Shapes[n].Path = append(s.Shapes[n].Path, p...)
		return
	}
	s.Shapes = append(s.Shapes, wire)
}

func (s *sheet) write(class string, label figure.Label, middle figure.Point, font float64, ink figure.Ink) {
	if label != nil {
		s.Texts = append(s.Texts, figure.Centred(class, label, middle, font, ink))
	}
}

// body draws a tinted outline with a label.
func (s *sheet) body(class string, p figure.Path, label figure.Label, at figure.Point) {
	s.outline(class, p, figure.Black(10))
	s.write("label", label, at, boxFont, figure.Black(255))
}

func (s *sheet) paint(m mark) {
	var p figure.Path
	a, b := s.point(m.rect.Min), s.point(m.rect.Max)
	middle := a.Towards(b, 0.5)
	frame := func(class string, ink figure.Ink, dash float64) {
		s.Shapes = append(s.Shapes, figure.Shape{Class: class, Path: p.Rectangle(a, b, 3), Stroke: ink, Width: 1, Dash: dash})
	}
	switch m.shape {
	case shapeWire:
		s.wire(s.follow(p.Move(s.point(m.route[0].To)), m.route), m.heavy)
	case shapeArrow:
		s.arrow(m)
	case shapeBox:
		s.body("box", p.Rectangle(a, b, 0), m.label, middle)
	case shapeState:
		s.bevelled("state", m, m.rect.Max.Y, m.rect.Min.Y)
	case shapeEffect:
		s.bevelled("effect", m, m.rect.Min.Y, m.rect.Max.Y)
	case shapePoint:
		s.triangle(m, m.rect.Max.Y, m.rect.Min.Y, m.in)
	case shapeCopoint:
		s.triangle(m, m.rect.Min.Y, m.rect.Max.Y, m.out)
	case shapeDot:
		s.dot(m)
	case shapeDiamond, shapeUtility:
		s.diamond(m)
	case shapeScalar, shapeHidden, shapeShown, shapeGiven, shapeGivenShown:
		s.variable(m)
	case shapeFactor:
		s.solid("factor", p.Rectangle(a, b, 0))
	case shapeFork, shapeMerge:
		s.solid("copy", p.Circle(middle, 2.6))
	case shapeDiscard:
		s.ground(m.rect, m.rect.Min.Y, m.rect.Max.Y)
	case shapeOnes:
		s.ground(m.rect, m.rect.Max.Y, m.rect.Min.Y)
	case shapeNorm:
		frame("norm frame", figure.Blue(255), 4)
	case shapeLog:
		frame("log frame", figure.Green(255), 0)
	case shapeFrame:
		frame("frame", figure.Black(120), 0)
	case shapePlate:
		frame("plate frame", figure.Orange(255), 0)
	case shapeEmpty:
		frame("empty frame", figure.Black(90), 1.5)
	case shapeInput, shapeOutput, shapeCup, shapeName:
		s.write("wire label", m.label, middle, nameFont, figure.Black(205))
	case shapeTitle:
		s.write("frame label", m.label, middle, titleFont, figure.Black(170))
	case shapeSign, shapeRelation:
		s.write("sign", m.label, middle, signFont, figure.Black(255))
	case shapeCap, shapeComb:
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
