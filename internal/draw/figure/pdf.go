package figure

// This file writes PDF, with its text as outlines.

import (
	"io"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

type pdfTracer struct{ *fpdf.Fpdf }

func (t pdfTracer) CubicTo(x1, y1, x2, y2, x, y float64) { t.CurveBezierCubicTo(x1, y1, x2, y2, x, y) }

func writePDF(w io.Writer, f *Figure) error {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: f.Width, Ht: f.Height}})
	// A fixed date and order make one figure always give the same bytes.
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetCatalogSort(true)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	paint := func(p Path, ink Ink, style string) {
		doc.SetAlpha(float64(ink.A)/255, "Normal")
		p.trace(pdfTracer{doc})
		doc.DrawPath(style)
	}
	for _, s := range f.outlines() {
		if len(s.Path) == 0 {
			continue
		}
		if ink := s.Fill; ink.A > 0 {
			doc.SetFillColor(int(ink.R), int(ink.G), int(ink.B))
			paint(s.Path, ink, "F")
		}
		if ink := s.Stroke; ink.A > 0 {
			var dashes []float64
			if s.Dash > 0 {
				dashes = []float64{s.Dash, s.Dash * dashGap}
			}
			doc.SetDashPattern(dashes, 0)
			doc.SetLineWidth(s.Width)
			doc.SetDrawColor(int(ink.R), int(ink.G), int(ink.B))
			paint(s.Path, ink, "D")
		}
	}
	return doc.Output(w)
}
