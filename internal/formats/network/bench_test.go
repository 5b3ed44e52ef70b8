package network

import (
	"io"
	"math/rand/v2"
	"strconv"
	"testing"

	"sdc/internal/formats/internal/filetest"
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
		filetest.BenchmarkFile(b, name, func(w io.Writer) error { return Write(w, name, n) }, func(path string) error {
			_, err := Read(nil, path)
			return err
		})
	}
}
