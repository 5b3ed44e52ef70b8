package gauss

// This file has the little linear algebra that routines share.

import (
	"math"

	"sdc/eval/tensor/kernel"
)

// A matrix is a view of rows that lie at a fixed distance from each other.
type matrix struct {
	data                  []float64
	rows, columns, stride int
}

func (w *Workspace) matrix(rows, columns int) matrix {
	return matrix{w.zeros(rows * columns), rows, columns, columns}
}

func (m matrix) row(i int) []float64 { return m.data[i*m.stride:][:m.columns] }

// between returns some columns of m.
func (m matrix) between(from, to int) matrix {
	return matrix{m.data[min(from, len(m.data)):], m.rows, to - from, m.stride}
}

func dot(x, y []float64) (sum float64) {
	for i, a := range x {
		sum += a * y[i]
	}
	return sum
}

// addScaled adds times·x to y.
func addScaled(y, x []float64, times float64) {
	const leastForVectors = 12
	switch {
	case times == 0:
	case len(x) >= leastForVectors:
		kernel.AddScaled(y, x, times)
	default:
		for i, a := range x {
			y[i] += times * a
		}
	}
}

func scale(x []float64, by float64) {
	for i := range x {
		x[i] *= by
	}
}

// cancelled is how far below its terms a sum must fall to be taken for 0. Every rank is decided by this test, which
// looks at no other entry, and so does not depend on the units of any variable.
const cancelled = 0x1p-41

// sum returns a + b, or 0 if they cancel but for rounding.
func sum(a, b float64) float64 {
	if s := a + b; !(math.Abs(s) < cancelled*math.Abs(a)) {
		return s
	}
	return 0
}

// rotatePlainly replaces x and y by c·x + s·y and c·y − s·x.
func rotatePlainly(x, y []float64, c, s float64) {
	y = y[:len(x)]
	for i, a := range x {
		x[i], y[i] = sum(c*a, s*y[i]), sum(c*y[i], -s*a)
	}
}

// polar returns the length and the direction of the vector (a, b), which is not 0.
func polar(a, b float64) (length, cos, sin float64) {
	// The tie between the ends of a long series fades into subnormal numbers. Their length has too few digits to divide
	// by, so they are scaled first.
	unit := 1.0
	if squares := a*a + b*b; !(0x1p-900 < squares && squares < 0x1p900) {
		unit = max(math.Abs(a), math.Abs(b))
		a, b = a/unit, b/unit
	}
	length = math.Sqrt(a*a + b*b)
	return length * unit, a / length, b / length
}

// A logProduct is the log of a product of magnitudes. It takes one logarithm for many of them.
type logProduct struct{ log, product float64 }

func (p *logProduct) times(x float64) {
	x = math.Abs(x)
	if next := p.product * x; 0x1p-900 < next && next < 0x1p900 {
		p.product = next
	} else {
		p.log += math.Log(x)
	}
}

func (p *logProduct) value() float64 {
	if p.product == 1 {
		return p.log
	}
	return p.log + math.Log(p.product)
}
