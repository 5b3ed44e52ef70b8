// Package figure holds a finished picture as paths and labels, and writes it as SVG, PNG, PDF or TikZ.
//
// Lengths are in points, from the top left corner.
package figure

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Figure is a picture. Its texts lie over its shapes.
type Figure struct {
	Width, Height float64
	// Title describes the picture to those who cannot see it.
	Title  string
	Shapes []Shape
	Texts  []Text
}

// LooksLike reports whether two figures have the same labels in the same places, on sheets of one size.
func (f *Figure) LooksLike(g *Figure) bool {
	return f.Width == g.Width && f.Height == g.Height && len(f.Shapes) == len(g.Shapes) &&
		slices.EqualFunc(f.Texts, g.Texts, func(a, b Text) bool { return a.At == b.At && slices.Equal(a.Label, b.Label) })
}

// An Ink is a colour. The zero Ink leaves no mark. Inside a web page, black becomes the colour of the text.
type Ink = color.NRGBA

// Black returns black, from transparent at 0 to solid at 255.
func Black(opacity uint8) Ink { return Ink{A: opacity} }

// Blue returns a blue that shows on white and on black.
func Blue(opacity uint8) Ink { return Ink{R: 0x2f, G: 0x7d, B: 0xe1, A: opacity} }

// Green returns a green that shows on white and on black.
func Green(opacity uint8) Ink { return Ink{R: 0x1f, G: 0x9d, B: 0x55, A: opacity} }

// Orange returns an orange that shows on white and on black.
func Orange(opacity uint8) Ink { return Ink{R: 0xe0, G: 0x70, B: 0x1c, A: opacity} }

// A Shape is a path that is filled, then stroked.
type Shape struct {
	// Class says what it stands for, such as box or wire, so that a document can restyle it. It may be "".
	Class        string
	Path         Path
	Fill, Stroke Ink
	Width        float64
	// Dash is the length of the dashes, or 0 for a solid line.
	Dash float64
}

// dashGap is the space between dashes, relative to their length.
const dashGap = 0.7

// A Text is a label whose baseline has its middle at a point.
type Text struct {
	// Class is like that of a Shape. The text of a box is a label.
	Class string
	At    Point
	Label Label
	Size  float64
	Ink   Ink
	// Upwards turns the text a quarter anticlockwise.
	Upwards bool
}

// centreRise is the height of the middle of a line of text above its baseline, at size 1.
const centreRise = 0.29

// Centred returns a text that has its middle at a point.
func Centred(class string, label Label, middle Point, size float64, ink Ink) Text {
	return Text{Class: class, At: Pt(middle.X, middle.Y+centreRise*size), Label: label, Size: size, Ink: ink}
}

func (t Text) middle() Point {
	if t.Upwards {
		return Pt(t.At.X-centreRise*t.Size, t.At.Y)
	}
	return Pt(t.At.X, t.At.Y-centreRise*t.Size)
}

// A Format writes figures as one kind of file.
type Format func(io.Writer, *Figure) error

// FormatOf returns the format that the extension of a path asks for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		return writeSVG, nil
	case ".png":
		return writePNG, nil
	case ".pdf":
		return writePDF, nil
	case ".tikz":
		return writeTikZ, nil
	case ".tex":
		return writeTeX, nil
	}
	return nil, fmt.Errorf("cannot write a picture to %s: the name must end in .svg, .png, .pdf, .tikz or .tex", path)
}

func (f *Figure) tooLarge(format string) error {
	return fmt.Errorf("this picture is %.0f by %.0f points, too large for %s; write it as .svg", f.Width, f.Height, format)
}

// decimal writes x to two decimal places at most.
func decimal(x float64) string {
	hundredths := math.Round(x * 100)
	if whole := int(hundredths); whole%100 == 0 {
		return strconv.Itoa(whole / 100) // most are, and this is much quicker
	}
	return strconv.FormatFloat(hundredths/100, 'f', -1, 64)
}
