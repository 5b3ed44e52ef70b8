package gauss

import "golang.org/x/sys/cpu"

// rotate is rotatePlainly, four entries at a time where it can be.
func rotate(x, y []float64, c, s float64) {
	if n := len(x) &^ 3; n > 0 && cpu.X86.HasAVX {
		rotateAVX(x[:n], y[:n], c, s, cancelled)
		x, y = x[n:], y[n:]
	}
	rotatePlainly(x, y, c, s)
}

//go:noescape
func rotateAVX(x, y []float64, c, s, cancelled float64)
