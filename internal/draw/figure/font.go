package figure

// This file measures labels in Liberation Serif, which has the widths of Times, and turns them into outlines.

import (
	"fmt"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A glyph is a character at size 1, with its origin on the baseline.
type glyph struct {
	advance float64
	outline Path
}

type glyphKey struct {
	character rune
	italic    bool
}

// typeface holds the fonts and their glyphs, from when they are first needed.
var typeface struct {
	sync.Mutex
	upright, italic *sfnt.Font
	glyphs          map[glyphKey]glyph
}

func glyphOf(character rune, italic bool) glyph {
	typeface.Lock()
	defer typeface.Unlock()
	if typeface.glyphs == nil {
		typeface.glyphs = map[glyphKey]glyph{}
		// The fonts are part of the program, and the tests parse them.
		typeface.upright, _ = sfnt.Parse(liberationserifregular.TTF)
		typeface.italic, _ = sfnt.Parse(liberationserifitalic.TTF)
	}
	key := glyphKey{character, italic}
	g, known := typeface.glyphs[key]
	if !known {
		face := typeface.upright
		if italic {
			face = typeface.italic
		}
		g = loadGlyph(face, character)
		typeface.glyphs[key] = g
	}
	return g
}

func loadGlyph(face *sfnt.Font, character rune) glyph {
	const em = 2048 << 6
	index, err := face.GlyphIndex(nil, character)
	if index == 0 || err != nil {
		return standIn(character)
	}
	advance, _ := face.GlyphAdvance(nil, index, em, font.HintingNone)
	segments, _ := face.LoadGlyph(nil, index, em, nil)
	point := func(p fixed.Point26_6) Point { return Pt(float64(p.X)/em, float64(p.Y)/em) }
	var p Path
	for _, s := range segments {
		switch a, b := point(s.Args[0]), point(s.Args[1]); s.Op {
		case sfnt.SegmentOpMoveTo:
			p = p.Move(a)
		case sfnt.SegmentOpLineTo:
			p = p.Line(a)
		case sfnt.SegmentOpQuadTo:
			p = p.Curve(p.end().Towards(a, 2.0/3), b.Towards(a, 2.0/3), b)
		case sfnt.SegmentOpCubeTo:
			p = p.Curve(a, b, point(s.Args[2]))
		}
	}
	return glyph{float64(advance) / em, p}
}

// standIn shows the code of a character that the font lacks, so that different names stay different.
func standIn(character rune) glyph {
	code := fmt.Sprintf("%04X", character)
	columns := (len(code) + 1) / 2
	var p Path
	for i, digit := range code {
		origin := Pt(0.1+0.8*float64(i%columns)/float64(columns), -0.35+0.45*float64(i/columns))
		p = p.include(loadGlyph(typeface.upright, digit).outline, func(q Point) Point {
			return Pt(origin.X+q.X/2, origin.Y+q.Y/2)
		})
	}
	return glyph{1, p}
}

// include adds another path, with each point moved.
func (p Path) include(other Path, move func(Point) Point) Path {
	for _, s := range other {
		p = append(p, segment{s.verb, move(s.c1), move(s.c2), move(s.to)})
	}
	return p
}

// lead is the space before run i, which keeps an italic letter from leaning into it.
func (l Label) lead(i int) float64 {
	if i > 0 && l[i-1].italic && l[i-1].level == baseline && l[i].level != lowered {
		if l[i-1].text == "f" {
			return 0.2
		}
		return 0.08
	}
	return 0
}

// Width returns the width of l at size 1.
func (l Label) Width() float64 {
	return l.eachGlyph(func(glyph, run, float64) {})
}

func (l Label) eachGlyph(visit func(g glyph, r run, x float64)) (width float64) {
	for i, r := range l {
		width += l.lead(i)
		for _, character := range r.text {
			g := glyphOf(character, r.italic)
			visit(g, r, width)
			width += g.advance * r.scale()
		}
	}
	return width
}

// outline returns t as a shape, which needs no font.
func (t Text) outline() Shape {
	var p Path
	middle := t.Label.Width() / 2
	t.Label.eachGlyph(func(g glyph, r run, x float64) {
		p = p.include(g.outline, func(q Point) Point {
			dx, dy := (x-middle+q.X*r.scale())*t.Size, (q.Y*r.scale()-r.rise())*t.Size
			if t.Upwards {
				dx, dy = dy, -dx
			}
			return Pt(t.At.X+dx, t.At.Y+dy)
		})
	})
	return Shape{Class: "letters", Path: p, Fill: t.Ink}
}

// outlines returns all of f as shapes.
func (f *Figure) outlines() []Shape {
	shapes := f.Shapes[:len(f.Shapes):len(f.Shapes)]
	for _, t := range f.Texts {
		shapes = append(shapes, t.outline())
	}
	return shapes
}
