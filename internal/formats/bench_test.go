package formats

import (
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"sdc/eval/tensor"
)

func BenchmarkNetwork(b *testing.B) {
	random, n := rand.New(rand.NewPCG(1, 1)), &Network{}
	for v := range 2000 {
		f := Factor{Output: v, Channel: true}
		for parent := max(v-3, 0); parent < v; parent++ {
			f.Inputs = append(f.Inputs, parent)
		}
		for range 1 << (2 * len(f.Inputs)) {
			x, y := float64(random.IntN(5000)), float64(random.IntN(5000))
			f.Table = append(f.Table, x/1e4, y/1e4, (1e4-x-y)/1e4, 0)
		}
		n.Variables = append(n.Variables, Variable{"v" + strconv.Itoa(v), 4, []string{"none", "mild", "moderate", "severe"}})
		n.Factors, n.Outputs = append(n.Factors, f), append(n.Outputs, v)
	}
	for _, name := range []string{"a.bif", "a.xmlbif", "a.net", "a.uai"} {
		benchmarkFile(b, name, func(w io.Writer) error { return WriteNetwork(w, name, n) }, func(path string) error {
			_, err := ReadNetwork(nil, path)
			return err
		})
	}
}

func BenchmarkTable(b *testing.B) {
	random, side, data := rand.New(rand.NewPCG(1, 1)), wires(numbered("N", 1000)), make([]float64, 1e6)
	for i := range data {
		data[i] = math.Sqrt(random.Float64())
	}
	table := tensor.New([]int{1000, 1000}, data)
	for _, name := range []string{"a.npy", "a.csv", "a.json"} {
		benchmarkFile(b, name, func(w io.Writer) error { return SaveTable(w, name, side, side, table) }, func(path string) error {
			_, err := LoadTable(nil, path, side, side, false)
			return err
		})
	}
}

func BenchmarkLog(b *testing.B) {
	open := holding("time,seen\n" + strings.Repeat("1,wet\n2,dry\n", 500_000))
	for b.Loop() {
		_, err := LoadData(open, "a.csv", "seen", grass)
		must(b, err)
	}
}

func benchmarkFile(b *testing.B, name string, write func(io.Writer) error, read func(path string) error) {
	path := filepath.Join(b.TempDir(), name)
	must(b, WriteFile(b.Context(), path, write))
	info, err := os.Stat(path)
	must(b, err)
	b.Run("write "+name, func(b *testing.B) {
		b.SetBytes(info.Size())
		for b.Loop() {
			must(b, write(io.Discard))
		}
	})
	b.Run("read "+name, func(b *testing.B) {
		b.SetBytes(info.Size())
		for b.Loop() {
			must(b, read(path))
		}
	})
}
