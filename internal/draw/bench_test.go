package draw_test

import (
	"io"
	"testing"

	"sdc/internal/draw"
	"sdc/internal/draw/figure"
	"sdc/internal/scripttest"
)

func BenchmarkThousandBoxes(b *testing.B) {
	for _, c := range []struct{ name, expr, path string }{
		{"ladder.svg", "hmm(500)", "a.svg"},
		{"ladder.pdf", "hmm(500)", "a.pdf"},
		{"ladder.png", "hmm(500)", "a.png"},
		{"policy.svg", "agent(500)", "a.svg"},
		{"grid.svg", "repeat(25, T^40)", "a.svg"},
		{"grid.png", "repeat(25, T^40)", "a.png"},
		{"tangle.svg", "tangle", "a.svg"},
	} {
		d := scripttest.Diagram(b, declarations+`
			box both : S * S -> S
			model tangle() -> (x[1000]) {
				for t in 1..40 { x[t] <- D }
				for t in 41..1000 { x[t] <- both(x[t - 1 - t * t % 37], x[t - 1 - t * 7 % 40]) }
			}`, c.expr)
		format, _ := figure.FormatOf(c.path)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				f, err := draw.Figure(draw.Options{}, d)
				if err == nil {
					err = format(io.Discard, f)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
