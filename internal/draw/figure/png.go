package figure

// This file writes PNG.

import (
	"image/png"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
)

// writePNG uses three pixels to the point, and for a large figure as few as one.
func writePNG(w io.Writer, f *Figure) error {
	const usualPixels, greatestPixels, longestSide = 6e6, 100e6, 60_000
	area, side := f.Width*f.Height, max(f.Width, f.Height)
	if area > greatestPixels || side > longestSide {
		return f.tooLarge("PNG")
	}
	scale := max(1, min(3, math.Sqrt(usualPixels/area), longestSide/side))
	c := gg.NewContext(int(math.Ceil(f.Width*scale)), int(math.Ceil(f.Height*scale)))
	c.SetRGB(1, 1, 1)
	c.Clear()
	c.SetLineCapButt()
	c.Scale(scale, scale)
	for _, s := range f.outlines() {
		s.Path.trace(c)
		if s.Fill.A > 0 {
			c.SetColor(s.Fill)
			c.FillPreserve()
		}
		if s.Stroke.A > 0 {
			c.SetColor(s.Stroke)
			c.SetLineWidth(s.Width * scale)
			if c.SetDash(); s.Dash > 0 {
				c.SetDash(s.Dash*scale, s.Dash*dashGap*scale)
			}
			c.StrokePreserve()
		}
		c.ClearPath()
	}
	encoder := png.Encoder{}
	if area*scale*scale >= usualPixels/2 {
		encoder.CompressionLevel = png.BestSpeed
	}
	return encoder.Encode(w, c.Image())
}
