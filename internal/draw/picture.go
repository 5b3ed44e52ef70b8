package draw

// This file composes pictures: sums, equations and frames. It knows a medium only by its metrics.

import (
	"sdc/diagram"
	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

// A mark is one thing to paint. As in package layout, x runs across the wires and y along them.
type mark struct {
	shape shape
	label figure.Label
	// rect is its place. For an arrow it is the node at the tail, and target the node at the head.
	rect, target layout.Rect
	route        []layout.Step
	// tail and head are the shapes at the ends of an arrow.
	tail, head shape
	// in and out have the x of each wire that meets a box.
	in, out []int
	// heavy is set for a wire of real numbers.
	heavy bool
}

// A picture has been laid out, but not yet put anywhere.
type picture struct {
	width, length int
	// in and out have the x of each wire that reaches an end of the picture.
	in, out []int
	// paint puts the picture in the middle of a length that starts at a corner, and draws its wires out to fit.
	paint func(marks *[]mark, corner layout.Point, length int)
}

func (p picture) closed() bool { return len(p.in)+len(p.out) == 0 }

func (p picture) marks(length int) []mark {
	marks := make([]mark, 0, 32)
	p.paint(&marks, layout.Point{}, length)
	return marks
}

// metrics are the distances of a medium.
type metrics struct {
	style, dagStyle layout.Style
	leftToRight     bool
	// size returns the least extent of a shape, across and along.
	size func(shape, figure.Label) layout.Point
	// nameInset is from a port to the name of its wire; frameInset from a frame to what it holds.
	nameInset, frameInset layout.Point
	// spacing parts the terms of a sum on the page.
	spacing int
	// shortest is the least length of a picture from inputs to outputs.
	shortest int
	// frameGap parts the wires that cross a frame.
	frameGap int
	// normTitle and logBoxTitle name the frames that colour alone would mark.
	normTitle, logBoxTitle string
}

func rectAt(corner, size layout.Point) layout.Rect {
	return layout.Rect{Min: corner, Max: corner.Add(size)}
}

func (m metrics) symbol(kind shape, label figure.Label) picture {
	size := m.size(kind, label)
	return picture{width: size.X, length: size.Y, paint: func(marks *[]mark, corner layout.Point, length int) {
		corner.Y += (length - size.Y) / 2
		*marks = append(*marks, mark{shape: kind, label: label, rect: rectAt(corner, size)})
	}}
}

// line sets pictures in a line of text, from left to right on the page.
func (m metrics) line(parts []picture) picture {
	if len(parts) == 1 {
		return parts[0]
	}
	if !m.leftToRight {
		return abreast(parts, m.spacing)
	}
	line := picture{length: -m.spacing}
	for _, p := range parts {
		line.width, line.length = max(line.width, p.width), line.length+p.length+m.spacing
	}
	line.paint = func(marks *[]mark, corner layout.Point, length int) {
		y := corner.Y + (length-line.length)/2
		for _, p := range parts {
			p.paint(marks, layout.Point{X: corner.X + (line.width-p.width)/2, Y: y}, p.length)
			y += p.length + m.spacing
		}
	}
	return line
}

// abreast sets pictures side by side, with their wires drawn out to the same length.
func abreast(parts []picture, gap int) picture {
	row := picture{width: -gap}
	for _, p := range parts {
		for _, x := range p.in {
			row.in = append(row.in, row.width+gap+x)
		}
		for _, x := range p.out {
			row.out = append(row.out, row.width+gap+x)
		}
		row.width, row.length = row.width+gap+p.width, max(row.length, p.length)
	}
	row.paint = func(marks *[]mark, corner layout.Point, length int) {
		for _, p := range parts {
			p.paint(marks, corner, length)
			corner.X += p.width + gap
		}
	}
	return row
}

// A term is a part of a sum or quotient, with the sign that stands before it.
type term struct {
	sign  string
	d     *diagram.Diagram
	depth int
}

// terms splits d into what is written between signs. A sum within a sum is spliced in.
func (a *artist) terms(d *diagram.Diagram, depth int) []term {
	if !a.spend(0, 100) {
		return nil
	}
	switch d, depth = a.unfold(d, depth); d.Op {
	case diagram.OpQuotient:
		return []term{{"+", d.Parts[0], depth}, {"/", d.Parts[1], depth}}
	case diagram.OpNumber:
		if d.Value.Float() < 0 {
			return []term{{"−", diagram.Number(-d.Value.Float()), depth}}
		}
	case diagram.OpPar:
		if first := d.Parts[0]; first.Op == diagram.OpNumber && first.Value.Float() == -1 {
			return []term{{"−", diagram.Par(d.Parts[1:]...), depth}}
		}
		// diagram.Quotient writes f / s as f beside 1 / s.
		if last := d.Parts[1]; len(d.Parts) == 2 && last.Op == diagram.OpQuotient &&
			last.Parts[0].Op == diagram.OpNumber && last.Parts[0].Value.Float() == 1 {
			return []term{{"+", d.Parts[0], depth}, {"/", last.Parts[1], depth}}
		}
	case diagram.OpSum:
		var terms []term
		for _, part := range d.Parts {
			terms = append(terms, a.terms(part, depth)...)
		}
		return terms
	default:
	}
	return []term{{"+", d, depth}}
}

// summands returns the pictures of some terms, and of the signs between them.
func (a *artist) summands(terms []term) []picture {
	var parts []picture
	for i, t := range terms {
		if i > 0 || t.sign != "+" {
			parts = append(parts, a.symbol(shapeSign, figure.Plain(t.sign)))
		}
		parts = append(parts, a.wired(a.trace(t.d, t.depth), setting{named: true}))
	}
	return parts
}

// frame returns the picture of all that is within a frame. Wires pass through a frame round one term.
// They stop at a frame round a sum, in which each term has wires of its own, and at a plate that bundles several as one.
func (a *artist) frame(n node, rooms []int) picture {
	title := n.label
	switch {
	case n.shape == shapeNorm:
		title = figure.Plain(a.normTitle)
	case n.shape == shapeLog && title == nil:
		title = figure.Plain(a.logBoxTitle)
	}
	var inner picture
	terms := a.terms(n.inside, n.depth)
	through := len(terms) == 1 && len(n.inside.Out) <= len(rooms)
	if through {
		inner = a.wired(a.trace(n.inside, n.depth), setting{rooms: rooms})
	} else {
		a.alone = false
		inner = abreast(a.summands(terms), a.style.Gap*3/4)
	}

	titleSize := a.size(shapeTitle, title)
	start, end := a.frameInset, a.frameInset
	if title != nil {
		start.X += titleSize.X + a.nameInset.X
	}
	if through && len(inner.in) > 0 {
		start.Y = 0
	}
	if through && len(inner.out) > 0 {
		end.Y = 0
	}
	p := picture{width: start.X + inner.width + end.X, length: max(start.Y+inner.length+end.Y, titleSize.Y+2*a.frameInset.Y)}
	if through {
		p.in, p.out = shifted(inner.in, start.X), shifted(inner.out, start.X)
	}
	p.paint = func(marks *[]mark, corner layout.Point, _ int) {
		if title != nil {
			at := layout.Point{X: (a.frameInset.X + 1) / 2, Y: (a.frameInset.Y + 1) / 2}
			if !a.leftToRight {
				at.Y = p.length - at.Y - titleSize.Y
			}
			*marks = append(*marks, mark{shape: shapeTitle, label: title, rect: rectAt(corner.Add(at), titleSize)})
		}
		inner.paint(marks, corner.Add(start), p.length-start.Y-end.Y)
	}
	return p
}

func shifted(positions []int, by int) []int {
	moved := make([]int, len(positions))
	for i, x := range positions {
		moved[i] = x + by
	}
	return moved
}
