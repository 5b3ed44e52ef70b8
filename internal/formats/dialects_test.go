package formats

import (
	"strings"
	"testing"
)

func TestXMLBIFDialects(t *testing.T) {
	const old = `<?XML VERSION="1.0"?><BIF><NETWORK>
<VARIABLE><NAME>a</NAME><TYPE>discrete</TYPE><VALUE>x</VALUE><VALUE>y</VALUE><VALUE>z</VALUE></VARIABLE>
<VARIABLE><NAME>b</NAME><VALUE>&lt;<![CDATA[5]]></VALUE><VALUE>more</VALUE></VARIABLE>
<PROBABILITY><FOR>a</FOR><TABLE>1 0.&#48; 0</TABLE></PROBABILITY>
<PROBABILITY><FOR>b</FOR><GIVEN>a</GIVEN><TABLE>0.25 0.75 0.5<!-- more -->0.5 0.25 0.75</TABLE></PROBABILITY>
</NETWORK></BIF>`
	uneven := strings.Replace(old, "0.5 0.25 0.75<", "0.75 0.25 0.5<", 1)
	n := read(t, "a.xml", uneven)
	same(t, "states", []string{"<5", "more"}, n.Variables[1].States)
	same(t, "version 0.2", []float64{0.25, 0.75, 0.75, 0.25, 0.5, 0.5}, n.Factors[1].Table)

	current := strings.NewReplacer("VALUE", "OUTCOME", "</TYPE>", "</TYPE>\n<!- OUTCOME are unused (see above)->").Replace(old)
	same(t, "version 0.3", []float64{0.25, 0.75, 0.5, 0.5, 0.25, 0.75}, read(t, "a.xml", current).Factors[1].Table)

	_, err := ReadNetwork(holding(strings.Replace(uneven, "</GIVEN>", "</GIVEN><ENTRY/>", 1)), "a.xml")
	fails(t, "an entry beside a table", err, "a.xml:5:42: the probabilities of b must be in one <TABLE>")
}

func TestPOMDPDialects(t *testing.T) {
	const preamble = "discount: 1 values: costs states: a b actions: go observations: 1\n"
	p, err := ReadPOMDP(holding(preamble+"T: go : * : b : 1\nO: go : * : 0 : 1\nR: go : a : * : * : 3"), "a.pomdp")
	must(t, err)
	same(t, "B", []float64{0, 1, 0, 1}, p.B)
	same(t, "R", []float64{-3, 0}, p.R)
	for _, first := range []string{"T: go : * reset", "start: a"} {
		_, err = ReadPOMDP(holding(preamble+first+"\nstart: b"), "a.pomdp")
		fails(t, first, err, "a.pomdp:3:1: the start must be given once, and before any reset")
	}
}

func TestTextFromNumPy(t *testing.T) {
	const log = "# t,n\n2.000000000000000000e+00,0\n0.000000000000000000e+00,1\n"
	got, err := LoadData(holding(log), "log.csv", "t", three)
	must(t, err)
	same(t, "the first column", []int{2, 0}, got)
	_, err = LoadData(holding("1.000000000000000001e+00"), "log.csv", "", three)
	fails(t, "nearly 1", err, "is not a value")

	side := wires(labelled("Side", "left", "right"))
	for _, title := range []string{"# right left", "right left", "Side: right left"} {
		_, err = loaded("a.csv", title+"\n0.1,0.9\n0.8,0.2\n", side, side, false)
		fails(t, title, err, "a.csv:1:1: this line is ambiguous")
	}
	table, err := loaded("a.csv", "# left right\n0.1,0.9\n0.8,0.2\n", side, side, false)
	must(t, err)
	same(t, "labels in order", []float64{0.1, 0.9, 0.8, 0.2}, table)
	_, err = loaded("a.csv", "1,inf", nil, side, false)
	fails(t, "inf", err, "no table holds an infinity")
	table, err = loaded("a.npy", npy("<f8", "False", "(2, 1)", 1.0, 0.0), nil, side, false)
	must(t, err)
	same(t, "an axis of length 1", []float64{1, 0}, table)
}
