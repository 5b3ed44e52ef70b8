package draw

// This file draws the outlines that are no plain rectangle, on paper.

import (
	"math"

	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// variable draws a scalar or a node of a DAG: square if it is an input, with a second ring if it is an output.
func (s *sheet) variable(m mark) {
	class, radius := "variable", math.Inf(1)
	switch m.shape {
	case shapeGiven, shapeGivenShown:
		class, radius = "input", 0
	case shapeScalar:
		class = "scalar"
	default:
	}
	ring := func(inset int) figure.Path {
		low, high := m.rect.Min.Add(layout.Point{X: inset, Y: inset}), m.rect.Max.Add(layout.Point{X: -inset, Y: -inset})
		return figure.Path{}.Rectangle(s.point(low), s.point(high), radius)
	}
	middle := middleOf(m.rect)
	s.body(class, ring(0), m.label, s.at(middle.x, middle.y))
	if m.shape == shapeShown || m.shape == shapeGivenShown {
		s.Shapes = append(s.Shapes, figure.Shape{Class: "output", Path: ring(2), Fill: figure.Blue(36), Stroke: figure.Black(255), Width: 0.5})
	}
}

// bevelled draws a state or an effect, between the y of its wires and of the side whose corners are cut off.
func (s *sheet) bevelled(class string, m mark, wires, back int) {
	left, right, front, rear := float64(m.rect.Min.X), float64(m.rect.Max.X), float64(wires), float64(back)
	across, along := float64(bevel), math.Copysign(bevel, rear-front)
	s.body(class, figure.Path{}.Polygon(
		s.at(left, front), s.at(left, rear-along), s.at(left+across, rear), s.at(right-across, rear), s.at(right, rear-along), s.at(right, front),
	), m.label, s.at((left+right)/2, (front+rear)/2))
}

// triangle draws a point or its effect, between the y of its base and of its tip. Some wires may meet its slopes.
func (s *sheet) triangle(m mark, base, tip int, wires []int) {
	left, right := float64(m.rect.Min.X), float64(m.rect.Max.X)
	middle, from, length := (left+right)/2, float64(base), float64(tip-base)
	shoulder, text := from, from+0.31*length
	if !s.isTriangle(m.label) {
		shoulder = float64(tip) - math.Copysign(tipLength, length)
		text = (from+shoulder)/2 + math.Copysign(1, length)
	}
	s.toSlopes(m.rect, wires, float64(tip), shoulder)
	s.body("point", figure.Path{}.Polygon(
		s.at(left, from), s.at(left, shoulder), s.at(middle, from+length), s.at(right, shoulder), s.at(right, from),
	), m.label, s.at(middle, text))
}

func (s *sheet) diamond(m mark) {
	middle, low, high := middleOf(m.rect), vectorOf(m.rect.Min), vectorOf(m.rect.Max)
	s.toSlopes(m.rect, m.in, low.y, middle.y)
	s.toSlopes(m.rect, m.out, high.y, middle.y)
	s.body("diamond", figure.Path{}.Polygon(
		s.at(low.x, middle.y), s.at(middle.x, low.y), s.at(high.x, middle.y), s.at(middle.x, high.y),
	), m.label, s.at(middle.x, middle.y))
}

// toSlopes draws wires on from the y of a tip, to the slopes that fall from it to the y of the shoulders.
func (s *sheet) toSlopes(r layout.Rect, wires []int, tip, shoulder float64) {
	for _, wire := range wires {
		x := float64(wire)
		if fall := math.Abs(x-middleOf(r).x) / halfOf(r).x; fall > 0 {
			s.wire(figure.Path{}.Move(s.at(x, tip)).Line(s.at(x, tip+fall*(shoulder-tip))), false)
		}
	}
}

// dot draws a small circle, and bends its wires in towards it.
func (s *sheet) dot(m mark) {
	middle, radius := middleOf(m.rect), float64(dotDiameter(m.label))/2
	legs := func(wires []int, y int) {
		for _, wire := range wires {
			port := vector{float64(wire), float64(y)}
			knee := vector{port.x, middle.y + (port.y-middle.y)/4}
			towards := knee.plus(-1, middle)
			rim := middle.plus(radius/math.Hypot(towards.x, towards.y), towards)
			if math.Abs(towards.x) < radius {
				rim = vector{port.x, middle.y + math.Copysign(math.Sqrt(radius*radius-towards.x*towards.x), towards.y)}
				knee = rim
			}
			s.wire(figure.Path{}.Move(s.at(port.x, port.y)).Turn(s.at(knee.x, knee.y), s.at(rim.x, rim.y)), false)
		}
	}
	legs(m.in, m.rect.Min.Y)
	legs(m.out, m.rect.Max.Y)
	s.body("dot", figure.Path{}.Circle(s.at(middle.x, middle.y), radius), m.label, s.at(middle.x, middle.y))
}

// ground draws three bars that shorten from one y to another.
func (s *sheet) ground(r layout.Rect, from, to int) {
	var p figure.Path
	for _, step := range []float64{0, 0.5, 1} {
		y, inset := float64(from)+step*float64(to-from), 5*step
		p = p.Move(s.at(float64(r.Min.X)+inset, y)).Line(s.at(float64(r.Max.X)-inset, y))
	}
	s.outline("discard", p, figure.Ink{})
}
