package figure

// This file writes TikZ that needs no other package. It has only nodes, and edges between them, which is what
// TikZiT reads. Each has a named style, and TeX sets the labels in the document's own font.

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

const (
	// tikzUnit is the unit of coordinates, in points. It makes a box about one square of TikZiT's grid.
	tikzUnit = 20

	tikzAdvice = "% \\input this in a document that loads tikz. To restyle it, first say \\tikzset{sdc box/.style={...}} or the like.\n"
	// outlineKey draws a path about the middle of a node.
	outlineKey = `sdc outline/.style={path picture={\pgftransformshift{\pgfpointanchor{path picture bounding box}{center}}#1}}`
	// A .tex file can also be compiled as it is, on a page of its own size.
	texHead = `\ifdefined\tikzpicture\def\sdcend{}\else
\documentclass{article}\usepackage{tikz}\pagestyle{empty}
\paperwidth=%sbp \paperheight=%sbp \hoffset=-1in \voffset=-1in
\def\sdcend{\egroup\end{document}}\begin{document}\shipout\hbox\bgroup\fi
`
)

func writeTikZ(w io.Writer, f *Figure) error { return f.tikz(w, "", "%") }

func writeTeX(w io.Writer, f *Figure) error {
	return f.tikz(w, fmt.Sprintf(texHead, decimal(f.Width), decimal(f.Height)), `\sdcend`)
}

type tikzWriter struct {
	height               float64
	styles, nodes, edges strings.Builder
	// named has the name of each style, by its class and options; classes counts the styles of each class.
	named   map[[2]string]string
	classes map[string]int
	// anchors has the node, and its anchor, at each point where an edge may end.
	anchors map[Point]string
	count   int
}

func (f *Figure) tikz(w io.Writer, head, foot string) error {
	const greatestLength = 16000 // TeX has no greater dimension
	if max(f.Width, f.Height) > greatestLength {
		return f.tooLarge("TeX")
	}
	b := &tikzWriter{height: f.Height, named: map[[2]string]string{}, classes: map[string]int{}, anchors: map[Point]string{}}
	shapes, labels := f.Shapes[:len(f.Shapes):len(f.Shapes)], map[Point]Text{}
	for _, t := range f.Texts {
		if _, ok := t.Label.tex(); !ok {
			shapes = append(shapes, t.outline())
		} else if t.Class == "label" {
			labels[t.middle().rounded()] = t
		}
	}
	// A label in the middle of a shape is the text of its node.
	inNode := map[Point]bool{}
	for _, s := range shapes {
		if low, high := s.Path.Bounds(); !s.isLine() && len(s.Path) > 0 {
			middle := low.Towards(high, 0.5).rounded()
			b.shape(s, labels[middle])
			_, labelled := labels[middle]
			inNode[middle] = inNode[middle] || labelled
			delete(labels, middle)
		}
	}
	for _, t := range f.Texts {
		if tex, ok := t.Label.tex(); ok && (t.Class != "label" || !inNode[t.middle().rounded()]) {
			b.node(t.middle(), tex, "style="+b.textStyle(t))
		}
	}
	for _, s := range shapes {
		if s.isLine() {
			b.line(s)
		}
	}
	_, err := fmt.Fprintf(w, "%s%s\\begin{tikzpicture}[reset cm, x=%dbp, y=%[3]dbp, line join=round, inner sep=0, outer sep=0,\n"+
		"  none/.prefix style={}, %s%s]\n\\path [use as bounding box] (0, 0) rectangle %s;\n%s%s\\end{tikzpicture}%s\n",
		tikzAdvice, head, tikzUnit, outlineKey, &b.styles, b.coordinate(Pt(f.Width, 0)), &b.nodes, &b.edges, foot)
	return err
}

func (s Shape) isLine() bool {
	return s.Class == "wire" || s.Class == "real wire" || s.Class == "arrow"
}

func (p Point) rounded() Point { return Pt(math.Round(10*p.X)/10, math.Round(10*p.Y)/10) }

func (b *tikzWriter) coordinate(p Point) string {
	units := func(x float64) string { return strconv.FormatFloat(math.Round(x/tikzUnit*1000)/1000+0, 'f', -1, 64) }
	return "(" + units(p.X) + ", " + units(b.height-p.Y) + ")"
}

// style returns the name of a style, and defines it if it is new. What a document says of it comes after these options.
func (b *tikzWriter) style(class string, options ...string) string {
	key := [2]string{class, strings.Join(options, ", ")}
	if b.named[key] == "" {
		b.named[key] = "sdc " + class
		if b.classes[class]++; b.classes[class] > 1 {
			b.named[key] += " " + strconv.Itoa(b.classes[class])
		}
		fmt.Fprintf(&b.styles, ",\n  %s/.prefix style={%s}", b.named[key], key[1])
	}
	return b.named[key]
}

func tikzInk(use string, ink Ink) string {
	option := use + "=black"
	if ink != Black(ink.A) {
		option = fmt.Sprintf("%s={rgb,255:red,%d;green,%d;blue,%d}", use, ink.R, ink.G, ink.B)
	}
	if ink.A < 255 {
		option += ", " + use + " opacity=" + decimal(float64(ink.A)/255)
	}
	return option
}

func (b *tikzWriter) shapeStyle(s Shape) string {
	var options []string
	switch {
	case s.Fill.A == 0:
	case s.Fill == Black(s.Fill.A): // a grey and no opacity, so that a document need only name another colour
		options = append(options, fmt.Sprintf("fill=black!%.0f", float64(s.Fill.A)/2.55))
	default:
		options = append(options, tikzInk("fill", s.Fill))
	}
	if s.Stroke.A > 0 {
		options = append(options, tikzInk("draw", s.Stroke), "line width="+decimal(s.Width)+"bp")
	}
	if s.Dash > 0 {
		options = append(options, "dash pattern=on "+decimal(s.Dash)+"bp off "+decimal(s.Dash*dashGap)+"bp")
	}
	return b.style(cmp.Or(s.Class, "shape"), options...)
}

func (b *tikzWriter) textStyle(t Text) string {
	const narrowing = 0.9 // Computer Modern is wider than the font that was measured
	size := t.Size * narrowing
	// The fixed height and depth put the baseline where the other formats have it.
	options := []string{
		fmt.Sprintf(`font=\fontsize{%s}{%[1]s}\selectfont`, decimal(math.Round(size))),
		fmt.Sprintf("text height=%sbp, text depth=0bp", decimal(2*centreRise*t.Size)), tikzInk("text", t.Ink),
	}
	if t.Upwards {
		options = append(options, "rotate=90")
	}
	return b.style(cmp.Or(t.Class, "text"), options...)
}

// node adds a node, and returns its name.
func (b *tikzWriter) node(at Point, text string, options ...string) string {
	name := strconv.Itoa(b.count)
	b.count++
	fmt.Fprintf(&b.nodes, "\\node [%s] (%s) at %s {%s};\n", strings.Join(options, ", "), name, b.coordinate(at), text)
	return name
}

// shape adds one node. Unless it is a rectangle or a circle, it carries its outline as a picture.
func (b *tikzWriter) shape(s Shape, label Text) {
	low, high := s.Path.Bounds()
	middle, margin := low.Towards(high, 0.5), 0.0
	var options []string
	switch radius, isRectangle := s.Path.cornerRadius(); {
	case isRectangle && radius == 0:
		options = []string{"style=" + b.shapeStyle(s)}
	case isRectangle && 2*radius > max(high.X-low.X, high.Y-low.Y)-0.01:
		options = []string{"style=" + b.shapeStyle(s), "circle"}
	case isRectangle:
		options = []string{"style=" + b.shapeStyle(s), "rounded corners=" + decimal(radius) + "bp"}
	default:
		outline := tikzOutline{middle: middle}
		s.Path.trace(&outline)
		margin = 2 // the picture is clipped to its node
		options = []string{"style=none", "outer sep=-2bp", fmt.Sprintf(`sdc outline={\path[%s]%s;}`, b.shapeStyle(s), &outline)}
	}
	options = append(options, "minimum width="+decimal(high.X-low.X+2*margin)+"bp", "minimum height="+decimal(high.Y-low.Y+2*margin)+"bp")
	tex, _ := label.Label.tex()
	if tex != "" {
		options = append([]string{b.textStyle(label)}, options...)
	}
	name := b.node(middle, tex, options...)
	for anchor, at := range map[string]Point{
		"center": middle, "north": Pt(middle.X, low.Y), "south": Pt(middle.X, high.Y), "west": Pt(low.X, middle.Y), "east": Pt(high.X, middle.Y),
	} {
		if low.X < high.X && low.Y < high.Y && !strings.HasSuffix(s.Class, "frame") {
			b.anchors[at.rounded()] = name + "." + anchor
		}
	}
}

// A tikzOutline is a path in points from the middle of its node.
type tikzOutline struct {
	strings.Builder
	middle Point
}

func (o *tikzOutline) at(x, y float64) string {
	return "(" + decimal(x-o.middle.X) + "bp," + decimal(o.middle.Y-y) + "bp)"
}

func (o *tikzOutline) MoveTo(x, y float64) { o.WriteString("\n  " + o.at(x, y)) }
func (o *tikzOutline) LineTo(x, y float64) { o.WriteString(" -- " + o.at(x, y)) }
func (o *tikzOutline) ClosePath()          { o.WriteString(" -- cycle") }
func (o *tikzOutline) CubicTo(x1, y1, x2, y2, x, y float64) {
	o.WriteString(" .. controls " + o.at(x1, y1) + " and " + o.at(x2, y2) + " .. " + o.at(x, y))
}

// line adds an edge for each stretch of a wire or an arrow.
func (b *tikzWriter) line(s Shape) {
	style := b.shapeStyle(s)
	anchor := func(at Point) string {
		if b.anchors[at.rounded()] == "" {
			b.anchors[at.rounded()] = b.node(at, "", "style=none") + ".center"
		}
		return b.anchors[at.rounded()]
	}
	for i, to := range s.Path {
		if to.verb == moveTo || to.to == s.Path[i-1].to {
			continue
		}
		from, bend := s.Path[i-1].to, ""
		if to.verb == curveTo {
			bend = handle("out", from, to.c1, to.to) + handle("in", to.to, to.c2, from)
		}
		fmt.Fprintf(&b.edges, "\\draw [style=%s%s] (%s) to (%s);\n", style, bend, anchor(from), anchor(to.to))
	}
}

// handle gives the control point at one end of a curve as TikZ's angle and looseness.
func handle(side string, end, control, otherEnd Point) string {
	const usualLength = 0.3915 // of a handle, relative to the distance between the ends
	angle := math.Atan2(end.Y-control.Y, control.X-end.X) * 180 / math.Pi
	return fmt.Sprintf(", %s=%d, %[1]s looseness=%[3]s", side, int(math.Round(angle)), decimal(end.distance(control)/end.distance(otherEnd)/usualLength))
}
