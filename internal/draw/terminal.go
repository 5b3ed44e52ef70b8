package draw

// This file is the medium of the terminal: the size and the look of each shape, in character cells.

import (
	"fmt"
	"image"
	"strings"

	"sdc/internal/draw/figure"
	"sdc/internal/draw/layout"
)

type terminal struct{ leftToRight bool }

func (t terminal) metrics() metrics {
	m := metrics{
		style:       layout.Style{Gap: 4, PortGap: 4, Stretch: 14, Pad: 2, RowGap: 1, Square: true, TrackGap: 1},
		dagStyle:    layout.Style{Gap: 3, PortGap: 2, Pad: 2, RowGap: 3, Square: true, TrackGap: 1},
		leftToRight: t.leftToRight,
		size:        t.size,
		nameInset:   layout.Point{X: 1, Y: 1},
		frameInset:  layout.Point{X: 2, Y: 1},
		shortest:    3,
		spacing:     3,
		normTitle:   "norm",
		logBoxTitle: "−log",
	}
	if t.leftToRight {
		m.style = layout.Style{Gap: 2, PortGap: 2, Stretch: 4, Pad: 1, RowGap: 2, Square: true, TrackGap: 2}
		m.dagStyle = layout.Style{Gap: 2, PortGap: 2, Pad: 1, RowGap: 4, Square: true, TrackGap: 2}
		m.nameInset, m.frameInset = layout.Point{X: 1, Y: 2}, layout.Point{X: 1, Y: 2}
	}
	return m
}

// size counts from the middle of the first cell to the middle of the last.
func (t terminal) size(kind shape, label figure.Label) layout.Point {
	w := figure.Columns(label.String())
	cells := func(w, h int) layout.Point {
		if t.leftToRight {
			return layout.Point{X: h - 1, Y: w - 1}
		}
		return layout.Point{X: w - 1, Y: h - 1}
	}
	switch kind {
	case shapeBox, shapeState, shapeEffect, shapePoint, shapeCopoint, shapeDot, shapeDiamond, shapeScalar,
		shapeHidden, shapeShown, shapeGiven, shapeGivenShown, shapeUtility, shapeEmpty:
		return cells(w+4, 3)
	case shapeInput, shapeOutput, shapeCup:
		if w > 0 && t.leftToRight {
			return cells(w+2, 1)
		}
	default:
	}
	return cells(max(w, 1), 1)
}

// The directions in which lines leave a cell.
const (
	north = 1 << iota
	east
	south
	west
)

type cell struct {
	// text is a character, or covered for the second half of a wide one.
	text  string
	lines uint8
	// joined is set if some line turns or ends here. Lines that only pass do not meet.
	joined bool
	// heavy is set where a real wire passes.
	heavy bool
}

const covered = "\x00"

// A screen is a grid that is being painted.
type screen struct {
	terminal
	cells  []cell
	bounds image.Rectangle
}

func (t terminal) text(p picture) (string, error) {
	const greatestArea = 4_000_000
	if p.width*p.length > greatestArea {
		return "", fmt.Errorf("%w in a terminal", ErrTooLarge)
	}
	s, marks := &screen{terminal: t}, p.marks(p.length)
	include := func(p layout.Point) {
		s.bounds = s.bounds.Union(image.Rectangle{Min: s.at(p), Max: s.at(p).Add(image.Pt(1, 1))})
	}
	for _, m := range marks {
		for _, step := range m.route {
			include(step.To)
		}
		if m.route == nil {
			include(m.rect.Min)
			include(m.rect.Max)
		}
	}
	s.cells = make([]cell, s.bounds.Dx()*s.bounds.Dy())
	for _, m := range marks {
		for i := 1; i < len(m.route); i++ {
			s.line(m.route, i, m.heavy)
		}
	}
	for _, m := range marks {
		s.paint(m)
	}
	return s.String(), nil
}

func (s *screen) at(p layout.Point) image.Point {
	if s.leftToRight {
		return image.Pt(p.Y, p.X)
	}
	return image.Pt(p.X, -p.Y)
}

// cell returns the cell at a place. Off the screen it is one that nobody sees.
func (s *screen) cell(at image.Point) *cell {
	if !at.In(s.bounds) {
		return &cell{}
	}
	at = at.Sub(s.bounds.Min)
	return &s.cells[at.Y*s.bounds.Dx()+at.X]
}

func heading(from, to image.Point) (step image.Point, ahead, behind uint8) {
	switch {
	case to.X > from.X:
		return image.Pt(1, 0), east, west
	case to.X < from.X:
		return image.Pt(-1, 0), west, east
	case to.Y > from.Y:
		return image.Pt(0, 1), south, north
	}
	return image.Pt(0, -1), north, south
}

// line draws step i of a route.
func (s *screen) line(route []layout.Step, i int, heavy bool) {
	from, to := s.at(route[i-1].To), s.at(route[i].To)
	step, ahead, behind := heading(from, to)
	for at := from; at != to; at = at.Add(step) {
		s.cell(at).lines |= ahead
		s.cell(at.Add(step)).lines |= behind
		s.cell(at).heavy, s.cell(at.Add(step)).heavy = heavy, heavy
	}
	s.cell(from).joined = true
}

func (s *screen) put(at image.Point, text string) { s.cell(at).text = text }

// write sets text in the middle of an area.
func (s *screen) write(text string, area image.Rectangle) {
	at := image.Pt(area.Min.X+(area.Dx()+1-figure.Columns(text))/2, area.Min.Y+area.Dy()/2)
	last := at
	for _, r := range text {
		switch figure.Columns(string(r)) {
		case 0:
			s.cell(last).text += string(r)
			continue
		case 2:
			s.put(at.Add(image.Pt(1, 0)), covered)
		}
		s.put(at, string(r))
		last, at.X = at, at.X+figure.Columns(string(r))
	}
}

// A border has the corners, from the top left in reading order; the horizontal and vertical sides; and what
// a side becomes where a wire leaves it to the north, east, south and west.
type border string

const (
	squareBorder  border = "┌┐└┘─│┴├┬┤"
	roundBorder   border = "╭╮╰╯─│┴├┬┤"
	diamondBorder border = "╱╲╲╱─│┴├┬┤"
	dashedBorder  border = "┌┐└┘╌╎┴├┬┤"
	heavyBorder   border = "┏┓┗┛━┃┷┠┯┨"
	doubleBorder  border = "╔╗╚╝═║╧╟╤╢"
)

func (s *screen) outline(area image.Rectangle, b border) {
	parts := strings.Split(string(b), "")
	side := func(at image.Point, plain string) {
		switch s.cell(at).lines {
		case 0:
			s.put(at, plain)
		case north:
			s.put(at, parts[6])
		case east:
			s.put(at, parts[7])
		case south:
			s.put(at, parts[8])
		case west:
			s.put(at, parts[9])
		}
	}
	for x := area.Min.X + 1; x < area.Max.X; x++ {
		side(image.Pt(x, area.Min.Y), parts[4])
		side(image.Pt(x, area.Max.Y), parts[4])
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		side(image.Pt(area.Min.X, y), parts[5])
		side(image.Pt(area.Max.X, y), parts[5])
	}
	for i, at := range []image.Point{area.Min, {area.Max.X, area.Min.Y}, {area.Min.X, area.Max.Y}, area.Max} {
		s.put(at, parts[i])
	}
}

// turned chooses between the forms of a character for the two directions.
func (s *screen) turned(upright, onItsSide string) string {
	if s.leftToRight {
		return onItsSide
	}
	return upright
}

func (s *screen) paint(m mark) {
	area := image.Rectangle{Min: s.at(m.rect.Min), Max: s.at(m.rect.Max)}.Canon()
	middle := (m.rect.Min.X + m.rect.Max.X) / 2
	switch m.shape {
	case shapeGivenShown:
		s.outline(area, heavyBorder)
	case shapeBox, shapeFrame, shapePlate, shapeGiven:
		s.outline(area, squareBorder)
	case shapeState:
		s.outline(area, border(s.turned("┌┐╰╯", "╭┐╰┘")+"─│┴├┬┤"))
	case shapeEffect:
		s.outline(area, border(s.turned("╭╮└┘", "┌╮└╯")+"─│┴├┬┤"))
	case shapeDiamond, shapeUtility:
		s.outline(area, diamondBorder)
	case shapePoint:
		s.outline(area, squareBorder)
		s.put(s.at(layout.Point{X: middle, Y: m.rect.Min.Y}), s.turned("▽", "◁"))
	case shapeCopoint:
		s.outline(area, squareBorder)
		s.put(s.at(layout.Point{X: middle, Y: m.rect.Max.Y}), s.turned("△", "▷"))
	case shapeScalar, shapeDot, shapeHidden:
		s.outline(area, roundBorder)
	case shapeNorm, shapeEmpty:
		s.outline(area, dashedBorder)
	case shapeLog, shapeShown:
		s.outline(area, doubleBorder)
	case shapeFork, shapeMerge:
		s.put(area.Min, "●")
	case shapeDiscard:
		s.put(area.Min, s.turned("╤", "╢"))
	case shapeOnes:
		s.put(area.Min, s.turned("╧", "╟"))
	case shapeFactor:
		for x := m.rect.Min.X; x <= m.rect.Max.X; x++ {
			s.put(s.at(layout.Point{X: x, Y: m.rect.Min.Y}), "■")
		}
	case shapeArrow:
		s.put(s.at(m.route[len(m.route)-1].To), s.turned("▲", "▶"))
		s.cell(s.at(m.route[len(m.route)-1].To)).lines = north | south // so that the outline leaves it
	case shapeInput, shapeOutput:
		if m.label != nil && s.leftToRight {
			s.write(" "+m.label.String()+" ", area)
		}
	default:
	}
	s.write(m.label.String(), area)
}

func (s *screen) String() string {
	lines, heavyLines := strings.Split(" │─╰││╭├─╯─┴╮┤┬┼", ""), strings.Split(" ┃━┗┃┃┏┣━┛━┻┓┫┳╋", "")
	var b strings.Builder
	for y := s.bounds.Min.Y; y < s.bounds.Max.Y; y++ {
		var row strings.Builder
		for x := s.bounds.Min.X; x < s.bounds.Max.X; x++ {
			switch c := s.cell(image.Pt(x, y)); {
			case c.text == covered:
			case c.text != "":
				row.WriteString(c.text)
			case c.lines == north|east|south|west && !c.joined:
				row.WriteString(s.turned("│", "─"))
			case c.heavy:
				row.WriteString(heavyLines[c.lines])
			default:
				row.WriteString(lines[c.lines])
			}
		}
		b.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return b.String()
}
