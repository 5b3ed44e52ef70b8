package figure

// This file writes SVG, with its text as text.

import (
	"fmt"
	"html"
	"io"
	"strings"
)

// writeSVG writes a file. It brings its own white sheet, so that it can be read on any page.
func writeSVG(w io.Writer, f *Figure) error {
	sheet := `<rect width="100%" height="100%" rx="6" fill="#fff"/>` + "\n"
	_, err := io.WriteString(w, f.svg(` xmlns="http://www.w3.org/2000/svg" color="#000"`, sheet))
	return err
}

// InlineSVG returns an element for a web page, from which it takes its background and its colour.
func (f *Figure) InlineSVG() string { return f.svg("", "") }

func (f *Figure) svg(attributes, sheet string) string {
	var b svgWriter
	if f.Title != "" {
		attributes += ` role="img" aria-label="` + html.EscapeString(strings.Map(printable, f.Title)) + `"`
	}
	fmt.Fprintf(&b, `<svg%s width="%[2]spt" height="%[3]spt" viewBox="0 0 %[2]s %[3]s" `+
		`fill="none" stroke-linejoin="round" text-anchor="middle" font-family="Liberation Serif,Times New Roman,Times,serif">`+"\n%s",
		attributes, decimal(f.Width), decimal(f.Height), sheet)
	for _, s := range f.Shapes {
		b.shape(s)
	}
	for _, t := range f.Texts {
		b.text(t)
	}
	b.WriteString("</svg>\n")
	return b.String()
}

type svgWriter struct{ strings.Builder }

func (b *svgWriter) command(letter byte, numbers ...float64) {
	b.WriteByte(letter)
	for i, x := range numbers {
		if i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(decimal(x))
	}
}

func (b *svgWriter) MoveTo(x, y float64)                  { b.command('M', x, y) }
func (b *svgWriter) LineTo(x, y float64)                  { b.command('L', x, y) }
func (b *svgWriter) CubicTo(x1, y1, x2, y2, x, y float64) { b.command('C', x1, y1, x2, y2, x, y) }
func (b *svgWriter) ClosePath()                           { b.command('Z') }

func (b *svgWriter) attribute(name, value string) { b.WriteString(" " + name + `="` + value + `"`) }

func (b *svgWriter) paint(name string, ink Ink) {
	switch ink {
	case Ink{}:
		return
	case Black(ink.A):
		b.attribute(name, "currentColor")
	default:
		b.attribute(name, fmt.Sprintf("#%02x%02x%02x", ink.R, ink.G, ink.B))
	}
	if ink.A < 255 {
		b.attribute(name+"-opacity", decimal(float64(ink.A)/255))
	}
}

func (b *svgWriter) shape(s Shape) {
	b.WriteString(`<path d="`)
	s.Path.trace(b)
	b.WriteByte('"')
	if s.Class != "" {
		b.attribute("class", "sdc-"+strings.ReplaceAll(s.Class, " ", "-"))
	}
	b.paint("fill", s.Fill)
	b.paint("stroke", s.Stroke)
	if s.Stroke.A > 0 && s.Width != 1 {
		b.attribute("stroke-width", decimal(s.Width))
	}
	if s.Dash > 0 {
		b.attribute("stroke-dasharray", decimal(s.Dash)+" "+decimal(s.Dash*dashGap))
	}
	b.WriteString("/>\n")
}

func (b *svgWriter) text(t Text) {
	x, y := decimal(t.At.X), decimal(t.At.Y)
	b.WriteString("<text")
	b.attribute("x", x)
	b.attribute("y", y)
	b.attribute("font-size", decimal(t.Size))
	b.paint("fill", t.Ink)
	if width := t.Label.Width(); width > 1 { // a reader without the font gets another, squeezed to fit
		b.attribute("textLength", decimal(width*t.Size))
		b.attribute("lengthAdjust", "spacingAndGlyphs")
	}
	if t.Upwards {
		b.attribute("transform", "rotate(-90 "+x+" "+y+")")
	}
	b.WriteByte('>')
	rise := 0.0
	for i, r := range t.Label {
		b.WriteString("<tspan")
		if r.italic {
			b.attribute("font-style", "italic")
		}
		if r.level != baseline {
			b.attribute("font-size", decimal(t.Size*r.scale()))
		}
		if lead := t.Label.lead(i); lead > 0 {
			b.attribute("dx", decimal(lead*t.Size))
		}
		if r.rise() != rise {
			b.attribute("dy", decimal((rise-r.rise())*t.Size))
			rise = r.rise()
		}
		b.WriteString(">" + html.EscapeString(r.text) + "</tspan>")
	}
	b.WriteString("</text>\n")
}
