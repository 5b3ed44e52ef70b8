package figure

// This file builds paths of lines and cubic curves.

import (
	"math"
	"slices"
)

// A Point is a position.
type Point struct{ X, Y float64 }

// Pt returns a point.
func Pt(x, y float64) Point { return Point{x, y} }

// Towards returns the point a fraction of the way from p to q.
func (p Point) Towards(q Point, fraction float64) Point {
	return Point{p.X + (q.X-p.X)*fraction, p.Y + (q.Y-p.Y)*fraction}
}

func (p Point) distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

type verb uint8

const (
	moveTo verb = iota
	lineTo
	curveTo
	closePath
)

type segment struct {
	verb       verb
	c1, c2, to Point
}

// A Path is a list of lines and curves. Its methods return it extended, as append does.
type Path []segment

// Move starts a new stroke.
func (p Path) Move(to Point) Path { return append(p, segment{verb: moveTo, to: to}) }

// Line adds a straight line.
func (p Path) Line(to Point) Path { return append(p, segment{verb: lineTo, to: to}) }

// Curve adds a cubic Bézier curve.
func (p Path) Curve(c1, c2, to Point) Path { return append(p, segment{curveTo, c1, c2, to}) }

// Turn adds a quarter of an ellipse that sets off towards a corner and arrives from it.
func (p Path) Turn(corner, to Point) Path {
	const roundness = 0.5523
	return p.Curve(p.end().Towards(corner, roundness), to.Towards(corner, roundness), to)
}

// Close joins the stroke to its start.
func (p Path) Close() Path { return append(p, segment{verb: closePath}) }

func (p Path) end() Point { return p[len(p)-1].to }

// Polygon adds a closed figure with straight sides.
func (p Path) Polygon(corners ...Point) Path {
	p = p.Move(corners[0])
	for _, corner := range corners[1:] {
		p = p.Line(corner)
	}
	return p.Close()
}

// Rectangle adds the rectangle between two opposite corners, rounded to a radius as far as it has room.
func (p Path) Rectangle(a, b Point, radius float64) Path {
	left, right, top, bottom := min(a.X, b.X), max(a.X, b.X), min(a.Y, b.Y), max(a.Y, b.Y)
	if radius == 0 {
		return p.Polygon(Pt(left, top), Pt(right, top), Pt(right, bottom), Pt(left, bottom))
	}
	r := min(radius, (right-left)/2, (bottom-top)/2)
	return p.Move(Pt(left+r, top)).
		Line(Pt(right-r, top)).Turn(Pt(right, top), Pt(right, top+r)).
		Line(Pt(right, bottom-r)).Turn(Pt(right, bottom), Pt(right-r, bottom)).
		Line(Pt(left+r, bottom)).Turn(Pt(left, bottom), Pt(left, bottom-r)).
		Line(Pt(left, top+r)).Turn(Pt(left, top), Pt(left+r, top)).Close()
}

// Circle adds a circle.
func (p Path) Circle(centre Point, radius float64) Path {
	return p.Rectangle(Pt(centre.X-radius, centre.Y-radius), Pt(centre.X+radius, centre.Y+radius), radius)
}

// Bounds returns the corners of a rectangle that holds p.
func (p Path) Bounds() (low, high Point) {
	low, high = Pt(math.Inf(1), math.Inf(1)), Pt(math.Inf(-1), math.Inf(-1))
	for _, s := range p {
		for _, q := range []Point{s.to, s.c1, s.c2}[:[...]int{moveTo: 1, lineTo: 1, curveTo: 3, closePath: 0}[s.verb]] {
			low, high = Pt(min(low.X, q.X), min(low.Y, q.Y)), Pt(max(high.X, q.X), max(high.Y, q.Y))
		}
	}
	return low, high
}

// cornerRadius reports whether p is just what Rectangle or Circle adds, and how round its corners are.
func (p Path) cornerRadius() (radius float64, isRectangle bool) {
	low, high := p.Bounds()
	radius = p[0].to.X - low.X
	return radius, slices.EqualFunc(p, Path{}.Rectangle(low, high, radius), func(a, b segment) bool {
		return a.verb == b.verb && a.to.distance(b.to) < 1e-6
	})
}

// A tracer is told the segments of a path in turn.
type tracer interface {
	MoveTo(x, y float64)
	LineTo(x, y float64)
	CubicTo(x1, y1, x2, y2, x, y float64)
	ClosePath()
}

func (p Path) trace(t tracer) {
	var at Point
	for _, s := range p {
		switch s.verb {
		case moveTo:
			t.MoveTo(s.to.X, s.to.Y)
		case lineTo:
			if s.to != at {
				t.LineTo(s.to.X, s.to.Y)
			}
		case curveTo:
			t.CubicTo(s.c1.X, s.c1.Y, s.c2.X, s.c2.Y, s.to.X, s.to.Y)
		case closePath:
			t.ClosePath()
		}
		at = s.to
	}
}
