package network

import (
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"sdc/internal/formats/internal/filetest"
)

// fuzzNetwork checks that whatever is read is well formed, and reads back from another format that can hold it.
func fuzzNetwork(f *testing.F, sample, other string) {
	filetest.Seed(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		n, err := Read(filetest.Holding(text), sample)
		if filetest.Refused(t, err) {
			return
		}
		filetest.Must(t, Write(io.Discard, "a.sd", n))
		n = n.withoutChains()
		for _, factor := range n.Factors {
			filetest.Same(t, "entries", int(n.wires(factor.scope()...).Entries()), len(factor.Table))
			if slices.ContainsFunc(factor.Table, func(x float64) bool { return !(x >= 0) || math.IsInf(x, 1) }) {
				t.Errorf("entries: %v", factor.Table)
			}
		}
		var saved strings.Builder
		if !filetest.Refused(t, Write(&saved, other, n)) {
			back := read(t, other, saved.String())
			filetest.Near(t, "factors", byOutput(t, n).Factors, back.Factors)
			filetest.Same(t, "outputs", n.names(n.Outputs), back.names(back.Outputs))
		}
	})
}

func FuzzBIF(f *testing.F)       { fuzzNetwork(f, "kiln.bif", "a.net") }
func FuzzXMLBIF(f *testing.F)    { fuzzNetwork(f, "kiln.xmlbif", "a.bif") }
func FuzzHugin(f *testing.F)     { fuzzNetwork(f, "kiln.net", "a.xml") }
func FuzzUAI(f *testing.F)       { fuzzNetwork(f, "kiln.uai", "a.uai") }
func FuzzNetica(f *testing.F)    { fuzzNetwork(f, "kiln.dne", "a.net") }
func FuzzDSC(f *testing.F)       { fuzzNetwork(f, "kiln.dsc", "a.net") }
func FuzzDecisions(f *testing.F) { fuzzNetwork(f, "picnic.net", "a.net") }

func FuzzDOT(f *testing.F) {
	f.Add("dag { u [latent] a <- u -> b; subgraph s { a } c <-> subgraph s { b } }")
	fuzzNetwork(f, "kiln.dot", "a.dot")
}

func FuzzXDSL(f *testing.F) {
	f.Add(xdsl(`<deterministic id="b"><state id="c"/><parents>a</parents><resultingstates>c c c</resultingstates></deterministic>` +
		`<noisymax id="c"><state id="x"/><state id="y"/><parents>b</parents><strengths>0</strengths><parameters>0 1 1 0</parameters></noisymax>`))
	fuzzNetwork(f, "kiln.xdsl", "a.net")
}
