//go:build !amd64

package gauss

func rotate(x, y []float64, c, s float64) { rotatePlainly(x, y, c, s) }
