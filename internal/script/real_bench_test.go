package script_test

import (
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// BenchmarkLargeNormal declares a channel whose mean and covariance are dense matrices.
func BenchmarkLargeNormal(b *testing.B) {
	file := &source.File{Name: "large.sd", Text: `
wire X = real[128]
box F : X.axis ~> X.axis = random
box Q : X.axis ~> X.axis = random
channel B : X -> X = (x) => normal(F @ x, sd: Q)`}
	for b.Loop() {
		if _, _, err := scripttest.Try(b, file, script.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
