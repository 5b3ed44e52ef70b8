package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// named lays out tables whose axes are letters, outermost first, all of one size.
func named(size int, a, b, c string) []Axis {
	axes := make([]Axis, 26)
	lay := func(letters string, field func(*Axis) *int) {
		for i, stride := len(letters)-1, 1; i >= 0; i, stride = i-1, stride*size {
			x := &axes[letters[i]-'a']
			x.Size, *field(x) = size, stride
		}
	}
	lay(a, func(x *Axis) *int { return &x.A })
	lay(b, func(x *Axis) *int { return &x.B })
	lay(c, func(x *Axis) *int { return &x.C })
	var used []Axis
	for _, x := range axes {
		if x.Size != 0 {
			used = append(used, x)
		}
	}
	return used
}

var shapes = []struct {
	name string
	axes []Axis
}{
	{"matrix700", matrixProduct(700, 700, 700, 0)},
	{"matrix700TN", matrixProduct(700, 700, 700, 1)},
	{"matrix700NT", matrixProduct(700, 700, 700, 2)},
	{"matrix1024TT", matrixProduct(1024, 1024, 1024, 3)},
	{"matrix100", matrixProduct(100, 100, 100, 0)},
	{"matrix10", matrixProduct(10, 10, 10, 0)},
	{"matrix2", matrixProduct(2, 2, 2, 0)},
	{"tall", matrixProduct(16384, 64, 256, 0)},
	{"tallTransposed", matrixProduct(4096, 64, 64, 4)},
	{"matrix250", matrixProduct(250, 250, 250, 1)},
	{"deep", matrixProduct(36, 100000, 36, 2)},
	{"vectorMatrix48", matrixProduct(1, 48, 48, 0)},
	{"vectorMatrix160", matrixProduct(1, 160, 160, 0)},
	{"vectorMatrix400", matrixProduct(1, 400, 400, 0)},
	{"vectorMatrix3000", matrixProduct(1, 3000, 3000, 0)},
	{"matrixVector48", matrixProduct(48, 48, 1, 0)},
	{"matrixVector400", matrixProduct(400, 400, 1, 0)},
	{"entrywise48", named(48, "a", "a", "a")},
	{"transpose", named(1000, "ab", "", "ba")},
	{"total", named(1000, "ab", "", "")},
	{"latticeOuter", named(2, "abcdefghijklmnop", "cdxy", "xyabefghijklmnop")},
	{"latticeInner", named(2, "abcdefghijklmnop", "noxy", "xyabcdefghijklmp")},
	{"latticeShuffled", named(2, "abcdefghijklmnop", "noxy", "pabcxdefghijklmy")},
	{"lattice6", named(6, "abcdefg", "efxy", "xyabcdg")},
	{"ladder20", named(20, "aebf", "cfde", "abcd")},
	{"lattice14", named(14, "aebf", "cfde", "acbd")},
	{"networkSmall", named(3, "abcd", "bdx", "xabc")},
	{"networkProduct", named(3, "abcdefghijk", "bfikx", "xabcdefghijk")},
	{"networkMessage", named(3, "abcdefghijk", "bfik", "abcdefghij")},
	{"networkMarginal", named(3, "abcdefghijk", "abcdefghijk", "cj")},
	{"networkPair", named(4, "abcdefgi", "acdehjk", "hjkbcdfgi")},
}

func BenchmarkPrepare(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			for b.Loop() {
				Prepare(s.axes, Sum)
			}
		})
	}
}

// BenchmarkRun uses as many threads as -cpu says.
func BenchmarkRun(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	for reduce, name := range []string{Sum: "sum", Max: "max"} {
		for _, s := range shapes {
			b.Run(name+"/"+s.name, func(b *testing.B) {
				last := lastOffset(s.axes)
				x, y, c := randomTable(r, last.a+1, 1), randomTable(r, last.b+1, 1), make([]float64, last.c+1)
				k, w := Prepare(s.axes, Reduce(reduce)), NewWorkers(64)
				for b.Loop() {
					k.Run(w, c, x, y)
				}
				b.ReportMetric(2*float64(volume(s.axes)*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

func BenchmarkXLogX(b *testing.B) {
	const policies, actions, states = 15625, 5, 100
	r, c := rand.New(rand.NewPCG(1, 1)), make([]float64, policies*actions)
	k := PrepareXLogX([]Axis{{policies, states, 0, actions}, {actions, 0, states, 1}, {states, 1, actions * states, 0}}, []Axis{{states, 0, 1, 0}})
	for _, density := range []float64{1, 0.08} {
		b.Run(fmt.Sprint(density), func(b *testing.B) {
			beliefs, model, w := randomTable(r, policies*states, 1), randomTable(r, states*actions*states, density), NewWorkers(64)
			for b.Loop() {
				k.Run(w, c, beliefs, model, 0, [2]*NonZeros{})
			}
		})
	}
}

func BenchmarkLog(b *testing.B) {
	x, dst := randomTable(rand.New(rand.NewPCG(1, 1)), 1000, 1), make([]float64, 1000)
	for b.Loop() {
		Log(dst, x)
	}
}
