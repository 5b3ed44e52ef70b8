package table

import (
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"sdc/eval/tensor"
	"sdc/internal/formats/internal/filetest"
)

func BenchmarkTable(b *testing.B) {
	random, side, data := rand.New(rand.NewPCG(1, 1)), wires(numbered("N", 1000)), make([]float64, 1e6)
	for i := range data {
		data[i] = math.Sqrt(random.Float64())
	}
	table := tensor.New([]int{1000, 1000}, data)
	for _, name := range []string{"a.npy", "a.csv", "a.json"} {
		filetest.BenchmarkFile(b, name, func(w io.Writer) error { return SaveTable(w, name, side, side, table) }, func(path string) error {
			_, err := loadTable(nil, path, side, side, false)
			return err
		})
	}
}

func BenchmarkLog(b *testing.B) {
	open := filetest.Holding("time,seen\n" + strings.Repeat("1,wet\n2,dry\n", 500_000))
	for b.Loop() {
		_, err := loadLog(open, "a.csv", "seen", grass)
		filetest.Must(b, err)
	}
}
