package lang

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func table(digits int) string {
	random := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	text.WriteString("box f : X -> X = [\n")
	for range 1000 {
		text.WriteString("  [")
		for range 1000 {
			fmt.Fprintf(&text, "%.*g, ", digits, random.Float64())
		}
		text.WriteString("],\n")
	}
	return text.String() + "]\n"
}

func benchmark(b *testing.B, run func(text string) error) {
	for _, input := range []struct{ name, text string }{
		{"small", read(b, "../testdata/cases/hold/language.sd")},
		{"table", table(3)},
		{"precise table", table(17)},
		{"table of digits", "state w : X = [" + strings.Repeat("0, 1, ", 500_000) + "]"},
		{"labelled table", "function f : X -> Y = {" + strings.Repeat("(rain, on): wet,\n", 200_000) + "}"},
		{"chain", "print f" + strings.Repeat(" ; f", 1_000_000)},
		{"chain of calls", "print f" + strings.Repeat(" ; g(x) * (f ; S[0])", 200_000)},
		{"statements", strings.Repeat("let next = belief ; B\ncheck next == belief\n", 10_000)},
	} {
		b.Run(input.name, func(b *testing.B) {
			b.SetBytes(int64(len(input.text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := run(input.text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	benchmark(b, func(text string) error {
		_, err := Parse(fileOf(text))
		return err
	})
}

func BenchmarkFormat(b *testing.B) {
	benchmark(b, func(text string) error {
		_, err := Format(fileOf(text))
		return err
	})
}
