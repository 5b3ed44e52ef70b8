package plot

// This file lets gonum/plot draw on a figure, so that plots get the formats, fonts and dark mode of diagrams.

import (
	"image"
	"image/color"
	"math"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"sdc/internal/draw/figure"
)

// A pen is the state of a canvas. A point p is at origin + turn * p, as complex numbers.
type pen struct {
	ink          figure.Ink
	width, dash  float64
	origin, turn complex128
}

// A canvas is a vg.Canvas for what the charts use, which is no image and no uneven scale.
type canvas struct {
	*figure.Figure
	pen
	saved []pen
	// filling has the shape that takes the next fill of each ink.
	filling map[figure.Ink]int
}

func newCanvas(f *figure.Figure) *canvas {
	return &canvas{Figure: f, pen: pen{turn: 1}, filling: map[figure.Ink]int{}}
}

func complexOf(p vg.Point) complex128 { return complex(float64(p.X), float64(p.Y)) }

func (c *canvas) at(p vg.Point) figure.Point {
	z := c.origin + c.turn*complexOf(p)
	return figure.Pt(real(z), c.Height-imag(z))
}

func (c *canvas) SetLineWidth(width vg.Length) { c.width = float64(width) }

func (c *canvas) SetLineDash(pattern []vg.Length, _ vg.Length) {
	if c.dash = 0; len(pattern) > 0 {
		c.dash = float64(pattern[0])
	}
}

func (c *canvas) SetColor(ink color.Color) {
	if c.ink = figure.Black(255); ink != nil {
		c.ink = color.NRGBAModel.Convert(ink).(color.NRGBA)
	}
}

func (c *canvas) Rotate(angle float64)                { c.turn *= complex(math.Cos(angle), math.Sin(angle)) }
func (c *canvas) Translate(p vg.Point)                { c.origin += c.turn * complexOf(p) }
func (c *canvas) Scale(x, _ float64)                  { c.turn *= complex(x, 0) }
func (c *canvas) Push()                               { c.saved = append(c.saved, c.pen) }
func (c *canvas) Pop()                                { c.pen, c.saved = c.saved[len(c.saved)-1], c.saved[:len(c.saved)-1] }
func (c *canvas) DrawImage(vg.Rectangle, image.Image) {}

func (c *canvas) path(p figure.Path, parts vg.Path) figure.Path {
	for _, part := range parts {
		switch part.Type {
		case vg.MoveComp:
			p = p.Move(c.at(part.Pos))
		case vg.ArcComp: // only markers have arcs, and they are whole circles
			p = p.Circle(c.at(part.Pos), float64(part.Radius))
		case vg.CloseComp:
			p = p.Close()
		default:
			p = p.Line(c.at(part.Pos))
		}
	}
	return p
}

func (c *canvas) Stroke(parts vg.Path) {
	if c.width > 0 && c.ink.A > 0 {
		c.Shapes = append(c.Shapes, figure.Shape{Path: c.path(nil, parts), Stroke: c.ink, Width: c.width, Dash: c.dash})
	}
}

// Fill gathers the cells of one ink into few shapes, which keeps a heat map small.
func (c *canvas) Fill(parts vg.Path) {
	const longestPath = 500
	if c.ink.A == 0 {
		return
	}
	i, ok := c.filling[c.ink]
	if !ok || len(c.Shapes[i].Path) > longestPath {
		i = len(c.Shapes)
		c.filling[c.ink], c.Shapes = i, append(c.Shapes, figure.Shape{Fill: c.ink})
	}
	c.Shapes[i].Path = c.path(c.Shapes[i].Path, parts)
}

// FillString sets text as a name from a script if its font is italic, and else as it is.
func (c *canvas) FillString(face font.Face, start vg.Point, text string) {
	label := figure.Plain(text)
	if face.Font.Style == xfont.StyleItalic {
		label = figure.Math(text)
	}
	if label != nil {
		start.X += face.Width(text) / 2
		c.Texts = append(c.Texts, figure.Text{
			At: c.at(start), Label: label, Size: float64(face.Font.Size), Ink: c.ink, Upwards: imag(c.turn) > 0.5,
		})
	}
}
