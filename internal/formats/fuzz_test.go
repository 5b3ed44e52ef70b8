package formats

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/internal/source"
)

func seed(f *testing.F, sample string) {
	text, err := os.ReadFile("testdata/" + sample)
	must(f, err)
	f.Add(string(text))
}

// refused reports whether err is an error, which must then be one that can be shown to a user.
func refused(t *testing.T, err error) bool {
	if err == nil {
		return false
	}
	e, ok := errors.AsType[*source.Error](err)
	if !ok || e.Error() == "" || e.File != nil && (e.Start < 0 || e.Start > e.End || int(e.End) > len(e.File.Text)) {
		t.Fatalf("a malformed error: %#v", err)
	}
	return true
}

// fuzzNetwork checks that whatever is read is well formed, and reads back from another format that can hold it.
func fuzzNetwork(f *testing.F, sample, other string) {
	seed(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		n, err := ReadNetwork(holding(text), sample)
		if refused(t, err) {
			return
		}
		for _, factor := range n.Factors {
			same(t, "entries", int(n.wires(factor.scope()...).Entries()), len(factor.Table))
			if slices.ContainsFunc(factor.Table, func(x float64) bool { return !(x >= 0) || math.IsInf(x, 1) }) {
				t.Errorf("entries: %v", factor.Table)
			}
		}
		must(t, WriteNetwork(io.Discard, "a.sd", n))
		var saved strings.Builder
		if !refused(t, WriteNetwork(&saved, other, n)) {
			back := read(t, other, saved.String())
			near(t, "factors", byOutput(t, n).Factors, back.Factors)
			same(t, "outputs", n.names(n.Outputs), back.names(back.Outputs))
		}
	})
}

func FuzzBIF(f *testing.F)    { fuzzNetwork(f, "kiln.bif", "a.net") }
func FuzzXMLBIF(f *testing.F) { fuzzNetwork(f, "kiln.xmlbif", "a.bif") }
func FuzzHugin(f *testing.F)  { fuzzNetwork(f, "kiln.net", "a.xml") }
func FuzzUAI(f *testing.F)    { fuzzNetwork(f, "kiln.uai", "a.uai") }
func FuzzDOT(f *testing.F)    { fuzzNetwork(f, "kiln.dot", "a.dot") }

func FuzzXDSL(f *testing.F) {
	f.Add(xdsl(`<deterministic id="b"><state id="c"/><parents>a</parents><resultingstates>c c c</resultingstates></deterministic>` +
		`<noisymax id="c"><state id="x"/><state id="y"/><parents>b</parents><strengths>0</strengths><parameters>0 1 1 0</parameters></noisymax>`))
	fuzzNetwork(f, "kiln.xdsl", "a.net")
}

func FuzzPOMDP(f *testing.F) {
	seed(f, "door.pomdp")
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := ReadPOMDP(holding(text), "a.pomdp"); !refused(t, err) {
			rows := float64(p.S.Size * p.U.Size)
			within(t, 1e-6, "totals", []float64{1, rows, rows}, []float64{sum(p.D), sum(p.B), sum(p.A)})
		}
	})
}

func FuzzEvidence(f *testing.F) {
	f.Add(`{"a": "x", "b": 1, "c": null}`)
	f.Add("2 0 1 3 0")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"a.json", "a.evid"} {
			if observations, err := ReadEvidence(holding(text), path); !refused(t, err) {
				for _, o := range observations {
					refused(t, o.Place.Errorf("its place is in the file"))
				}
			}
		}
	})
}

func fuzzTable(f *testing.F, path string, seeds ...string) {
	types := []diagram.Type{nil, wires(weather), wires(two), wires(weather, bit), wires(numbered("One", 1))}
	for i, text := range seeds {
		f.Add(text, byte(1), byte(2))
		f.Add(text, byte(i), byte(i+1))
	}
	f.Fuzz(func(t *testing.T, text string, i, o byte) {
		in, out := types[int(i)%len(types)], types[int(o)%len(types)]
		if table, err := LoadTable(holding(text), path, in, out, i > 127); !refused(t, err) {
			same(t, "entries", int(in.Entries()*out.Entries()), table.Len())
		}
	})
}

func FuzzCSV(f *testing.F) {
	fuzzTable(f, "a.csv", "rain\n", "title\n\nx;0;1\nsun;0,5;5%\n\"rain\";1;1e-400\n", "Weather,Two\nrain,0\nsun,1\n", "sep=,\n,,a,b\n,0,1,0\n,1,0,1\n")
}

func FuzzJSON(f *testing.F) {
	fuzzTable(f, "a.json", `{"inputs":[{"labels":["sun","rain"]}],"outputs":[{"labels":["0","1"]}],"values":[1,2,3,1e-400]}`)
}

func FuzzNpy(f *testing.F) {
	fuzzTable(f, "a.npy", npy("<f8", "False", "(2, 2)", 1., 2, 3, 4), npy[int16](">i2", "True", "(2, 2)", 1, 2, 3, 4))
}

func FuzzLog(f *testing.F) {
	f.Add("A title\n\nseen\nwet\n\n\"\"\nNA\n")
	f.Add("t;seen\n1;wet\n2;\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, column := range []string{"", "seen"} {
			positions, err := LoadData(holding(text), "a.csv", column, grass)
			if !refused(t, err) && slices.ContainsFunc(positions, func(p int) bool { return p < -1 || p >= grass.Size }) {
				t.Errorf("positions: %v", positions)
			}
		}
	})
}
