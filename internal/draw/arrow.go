package draw

// This file draws an arrow of a DAG on paper. It points from the middle of one node at the middle of the
// next, and curves only where a straight line would be too flat to clear their neighbours.

import (
	"math"

	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// A vector is a position or a direction, across and along.
type vector struct{ x, y float64 }

func vectorOf(p layout.Point) vector { return vector{float64(p.X), float64(p.Y)} }

func (v vector) plus(scale float64, w vector) vector { return vector{v.x + scale*w.x, v.y + scale*w.y} }

func middleOf(r layout.Rect) vector {
	return vector{float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2}
}

func halfOf(r layout.Rect) vector { return vectorOf(r.Max).plus(-1, middleOf(r)) }

// focus returns the point on the long axis of a rounded node from which it faces another point.
func focus(node layout.Rect, towards vector) vector {
	middle, half := middleOf(node), halfOf(node)
	radius := min(half.x, half.y)
	lean := func(distance, room float64) float64 { return max(-room, min(room, distance)) }
	return middle.plus(1, vector{lean((towards.x-middle.x)/3, half.x-radius), lean(towards.y-middle.y, half.y-radius)})
}

// leave returns where a line from the focus of a node towards a point crosses its outline, and its direction.
func (s *sheet) leave(node layout.Rect, from, towards vector) (at, direction vector) {
	flattest := 2.2 // across, for each unit along
	if s.leftToRight {
		flattest = 1
	}
	slope := max(-flattest, min(flattest, (towards.x-from.x)/math.Abs(towards.y-from.y)))
	direction = vector{}.plus(1/math.Hypot(slope, 1), vector{slope, math.Copysign(1, towards.y-from.y)})
	half := halfOf(node)
	if half.x > half.y && math.Abs(from.x-middleOf(node).x+slope*half.y) <= half.x-half.y {
		return from.plus(half.y/math.Abs(direction.y), direction), direction // through the straight side
	}
	// It meets the circle at the nearer end.
	end := focus(node, from.plus(math.MaxInt32, direction))
	offset, radius := from.plus(-1, end), min(half.x, half.y)
	along := offset.x*direction.x + offset.y*direction.y
	return from.plus(math.Sqrt(along*along+radius*radius-offset.x*offset.x-offset.y*offset.y)-along, direction), direction
}

// edge follows a line from where it crosses the rounded outline of a node to where it crosses the true one.
func edge(kind shape, node layout.Rect, at, direction vector) vector {
	middle, half := middleOf(node), halfOf(node)
	switch kind {
	case shapeHidden, shapeShown:
		return at
	case shapeUtility:
		const step = 0.25
		outside := func(v vector) bool { return math.Abs(v.x-middle.x)/half.x+math.Abs(v.y-middle.y)/half.y > 1 }
		for range int(min(half.x, half.y) / step) {
			if outside(at) {
				at = at.plus(-step, direction)
			}
		}
		return at
	default:
		distance := (half.y - math.Abs(at.y-middle.y)) / math.Abs(direction.y)
		if direction.x != 0 {
			distance = min(distance, (half.x-math.Abs(at.x-middle.x))/math.Abs(direction.x))
		}
		return at.plus(distance, direction)
	}
}

func (s *sheet) arrow(m mark) {
	const headLength, headWidth = 6, 2.3
	at := func(v vector) figure.Point { return s.at(v.x, v.y) }
	bend := func(p figure.Path, from, out, to, back vector) figure.Path {
		pull := math.Abs(to.y-from.y) / 2.2
		return p.Curve(at(from.plus(pull, out)), at(to.plus(pull, back)), at(to))
	}
	first, last := middleOf(m.target), middleOf(m.rect)
	if len(m.route) > 0 {
		first, last = vectorOf(m.route[0].To), vectorOf(m.route[len(m.route)-1].To)
	}
	from, to := focus(m.rect, first), focus(m.target, last)
	if len(m.route) == 0 {
		first, last = to, from
	}
	tail, out := s.leave(m.rect, from, first)
	tip, back := s.leave(m.target, to, last)
	tail, tip = edge(m.tail, m.rect, tail, out), edge(m.head, m.target, tip, back)
	neck := tip.plus(headLength, back)
	p := figure.Path{}.Move(at(tail))
	if len(m.route) == 0 {
		p = bend(p, tail, out, neck, back)
	} else {
		p = bend(s.follow(bend(p, tail, out, first, vector{0, -1}), m.route), last, vector{0, 1}, neck, back)
	}
	s.outline("arrow", p, figure.Ink{})
	side := vector{back.y, -back.x}
	s.solid("arrowhead", figure.Path{}.Polygon(at(tip), at(neck.plus(headWidth, side)), at(neck.plus(-headWidth, side))))
}
