package pomdp

import (
	"testing"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/filetest"
	"sdc/internal/formats/network"
)

func TestPOMDP(t *testing.T) {
	p, err := Read(nil, "testdata/door.pomdp")
	filetest.Must(t, err)
	filetest.Near(t, "door.pomdp", &POMDP{
		S: network.Variable{Name: "S", Size: 3, States: []string{"shut", "ajar", "open"}}, U: network.Variable{Name: "U", Size: 2, States: nil}, O: network.Variable{Name: "O", Size: 2, States: []string{"dark", "shut"}},
		D: []float64{0.5, 0.5, 0},
		B: []float64{1, 0, 0, 0, 0.25, 0.75, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0.5, 0.5, 0},
		A: []float64{0.5, 0.5, 1, 0, 0.5, 0.5, 0.25, 0.75, 0.5, 0.5, 0, 1},
		// A later entry replaces an earlier one, for just the observations that it names.
		R:        []float64{-1, -(0.25*4 + 0.75*9), -1, -1, -3, -(0.5*1 + 0.5*4)},
		Discount: 0.5,
	}, p)
	const preamble = "discount: 1 values: reward states: a b actions: go observations: 1\n"
	for start, want := range map[string][]float64{
		"": {0.5, 0.5}, "start: uniform": {0.5, 0.5}, "start: b": {0, 1}, "start: 0": {1, 0}, "start: 0 1": {0, 1},
		"start: 0.25 0.75": {0.25, 0.75}, "start include: 1": {0, 1},
	} {
		p, err := Read(filetest.Holding(preamble+start+"\nT: go identity O: go uniform"), "a.pomdp")
		filetest.Must(t, err)
		filetest.Same(t, start, want, p.D)
	}
	for text, want := range map[string]string{
		preamble + "T: og identity":                                          "a.pomdp:2:4: og is not one of the 1 actions",
		preamble + "T: go : 2 uniform":                                       "a.pomdp:2:9: 2 is not one of the 2 states",
		preamble + "T: go 1 0 0":                                             "a.pomdp:2:7: expected 4 numbers, but found 3",
		preamble + "T: go identity":                                          "O has no entry for the action go and the state a",
		preamble + "T: go identity\nT: go : b : a 0.5":                       "a.pomdp:3:1: the row of T for the action go and the state b sums to 1.5",
		preamble + "start: 0.5 0.4":                                          "in the start, the table sums to 0.9",
		preamble + "start exclude: a b":                                      "no state is left",
		preamble + "R: go : a 1":                                             "expected a reward",
		"discount: 1 values: reward states: 2 actions: 2":                    "expected observations",
		"discount: 2":                                                        "from 0 to 1",
		"discount: 1 values: cost states: 999999 actions: 9 observations: 9": "past the limit",
	} {
		_, err := Read(filetest.Holding(text), "a.pomdp")
		filetest.Fails(t, text, err, want)
	}
}
func TestPOMDPDialects(t *testing.T) {
	const preamble = "discount: 1 values: costs states: a b actions: go observations: 1\n"
	p, err := Read(filetest.Holding(preamble+"T: go : * : b : 1\nO: go : * : 0 : 1\nR: go : a : * : * : 3\nR: go : b : * : * - 2"), "a.pomdp")
	filetest.Must(t, err)
	filetest.Same(t, "B", []float64{0, 1, 0, 1}, p.B)
	filetest.Same(t, "R", []float64{-3, 2}, p.R)
	for _, first := range []string{"T: go : * reset", "start: a"} {
		_, err = Read(filetest.Holding(preamble+first+"\nstart: b"), "a.pomdp")
		filetest.Fails(t, first, err, "a.pomdp:3:1: the start must be given once, and before any reset")
	}
}

func FuzzPOMDP(f *testing.F) {
	filetest.Seed(f, "door.pomdp")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Read(filetest.Holding(text), "a.pomdp"); !filetest.Refused(t, err) {
			rows := float64(p.S.Size * p.U.Size)
			filetest.Within(t, 1e-6, "totals", []float64{1, rows, rows}, []float64{dense.Sum(p.D), dense.Sum(p.B), dense.Sum(p.A)})
		}
	})
}
