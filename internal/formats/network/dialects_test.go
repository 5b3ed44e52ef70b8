package network

import (
	"strings"
	"testing"

	"sdc/internal/formats/internal/filetest"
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
	filetest.Same(t, "states", []string{"<5", "more"}, n.Variables[1].States)
	filetest.Same(t, "version 0.2", []float64{0.25, 0.75, 0.75, 0.25, 0.5, 0.5}, n.Factors[1].Table)

	current := strings.NewReplacer("VALUE", "OUTCOME", "</TYPE>", "</TYPE>\n<!- OUTCOME are unused (see above)->").Replace(old)
	filetest.Same(t, "version 0.3", []float64{0.25, 0.75, 0.5, 0.5, 0.25, 0.75}, read(t, "a.xml", current).Factors[1].Table)

	_, err := Read(filetest.Holding(strings.Replace(uneven, "</GIVEN>", "</GIVEN><ENTRY/>", 1)), "a.xml")
	filetest.Fails(t, "an entry beside a table", err, "a.xml:5:42: the probabilities of b must be in one <TABLE>")
}

// Each of these describes the same network as its writer would: c has the parents a and b.
func TestWritersOrdersOfAxes(t *testing.T) {
	const (
		agrums = " 0.1 0.9 0.4 0.6 0.2 0.8 0.5 0.5 0.3 0.7 1 0 "
		roots  = " 2 0.5 0.5 3 0.5 0.25 0.25 12"
		nodes  = `<nodes><cpt id="a"><state id="x"/><state id="y"/><probabilities>1 0</probabilities></cpt>
<cpt id="b"><state id="x"/><state id="y"/><state id="z"/><probabilities>1 0 0</probabilities></cpt>
<cpt id="c"><state id="x"/><state id="y"/><parents>a b</parents><probabilities>` + agrums + `</probabilities></cpt></nodes>`
		comment = "<!-- This network was created by pyAgrum 2.3.2 -->"
	)
	want := []float64{0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.5, 0.5, 1, 0}
	for text, path := range map[string]string{
		`<smile>` + nodes + `<extensions><genie app="aGrUM 2.3.2"/></extensions></smile>`:          "a.xdsl",
		comment + `<smile>` + nodes + `</smile>`:                                                   "a.xdsl",
		"BAYES 3 2 3 2 3\n1 0   # a\n1 1   # b\n3 0 1 2   # c\n" + roots + agrums:                  "a.uai",
		"BAYES 3 2 3 2 3 1 0 1 1 3 0 1 2" + roots + " 0.1 0.4 0.2 0.5 0.3 1 0.9 0.6 0.8 0.5 0.7 0": "a.uai",
	} {
		n := read(t, path, text)
		filetest.Same(t, text, want, n.Factors[2].Table)
		filetest.Same(t, "notices", 1, len(n.Notices))
	}
	filetest.Same(t, "saved again by GeNIe", nil, read(t, "a.xdsl", comment+`<smile>`+nodes+`<extensions><genie app="GeNIe 4"/></extensions></smile>`).Notices)
	filetest.Same(t, "other comments", nil, read(t, "a.uai", "BAYES 3 2 3 2 3\n1 0 # a\n1 1 # b\n3 0 1 2 # c\n"+roots+agrums).Notices)
	markov := read(t, "a.uai", "MARKOV\n2 # nbr Nodes\n2 3\n1 # nbr Factors\n2 0 1\n6 # {0, 1}\n1 2 3 4 5 6")
	filetest.Same(t, "MARKOV", []int{1, 0}, markov.Factors[0].Inputs)
}

func TestLooseBIF(t *testing.T) {
	n := read(t, "a.bif", `A network for the first lecture.
variable names are short
variable a { type discrete [ 3 ] { [0_1], very high (est.), very }; property "observed very" ; }
variable b { type discrete [ 2 ] { (0, 1], (1, 2] }; }
probability ( a ) { table 1, 0, 0; }
probability ( b | a ) { (very high (est.)) 0.5, 0.5; (very) 0, 1; ([0_1]) 1, 0; }`)
	filetest.Same(t, "states", []string{"[0_1]", "very high (est.)", "very", "(0, 1]", "(1, 2]"}, append(n.Variables[0].States, n.Variables[1].States...))
	filetest.Same(t, "rows", []float64{1, 0, 0.5, 0.5, 0, 1}, n.Factors[1].Table)
	filetest.Same(t, "notices", []string{"a.bif: the evidence that is saved in the file is not applied; it is on a"}, n.Notices)
}

func TestHuginCounts(t *testing.T) {
	for data, want := range map[string][]float64{"0 0": {0.5, 0.5}, "1 -1.2E-7": {1, 0}, "3 1": {0.75, 0.25}} {
		filetest.Same(t, data, want, read(t, "a.net", `node a { states = ("x" "y"); } potential (a) { data = (`+data+`); }`).Factors[0].Table)
	}
}

func TestNeticaNodes(t *testing.T) {
	n := read(t, "a.dne", `bnet n {
node title { kind = CONSTANT; discrete = FALSE; title = "A \"net\"; {"; };
node age { kind = NATURE; discrete = FALSE; levels = (0, 18, INFINITY); parents = (); probs = (0.2, 0.8); evidence = #1; };
node fee { discrete = TRUE; levels = (5, 9); parents = (age); functable = (9, #0); };
node band { discrete = FALSE; levels = (0, 10, 20); parents = (age); functable = (10, 9.5); };
node new { states = (x, y); };
node part { states = (x, y); parents = (age); probs = ((1, 0), (@imposs, @imposs))); };
};`)
	filetest.Same(t, "states", []Variable{{"age", 2, []string{"0 to 18", "18 to INFINITY"}}, {"fee", 2, []string{"5", "9"}}}, n.Variables[:2])
	filetest.Same(t, "functions", []float64{0, 1, 1, 0, 0, 1, 1, 0}, append(n.Factors[1].Table, n.Factors[2].Table...))
	filetest.Same(t, "undefined", []float64{0.5, 0.5, 1, 0, 0.5, 0.5}, append(n.Factors[3].Table, n.Factors[4].Table...))
	filetest.Same(t, "notices", 2, len(n.Notices))
}

func TestGraphDialects(t *testing.T) {
	edges := func(text string) (list []string) {
		n := read(t, "a.dot", text)
		for _, f := range n.Factors {
			for _, parent := range f.Inputs {
				list = append(list, n.Variables[parent].Name+">"+n.Variables[f.Output].Name)
			}
		}
		return append(list, n.names(n.Outputs)...)
	}
	filetest.Same(t, "a subgraph opened again", strings.Fields("c>a c>b c>d a b c d"), edges("digraph { subgraph s { a b } c -> subgraph s { d } }"))
	filetest.Same(t, "dagitty", []string{"u>x", "x <-> y>x", "x>y", "x <-> y>y", "x", "y"},
		edges("dag {\nbb=\"0,0,1,1\"\nu [latent,pos=\"1,2\"]\nx [exposure]\nx <- u\nx -> y\ny <-> x\n}"))
}

func TestOneInfluenceDiagramInEachFormat(t *testing.T) {
	want := &Network{
		Name: "picnic",
		Variables: []Variable{
			{"Weather", 2, []string{"dry", "wet"}}, {"Ask", 2, []string{"yes", "no"}},
			{"Forecast", 2, []string{"fair", "poor"}}, {"Go", 2, []string{"out", "in"}},
		},
		Factors: []Factor{
			{Output: 0, Table: []float64{0.6, 0.4}, Channel: true},
			{Inputs: []int{1, 0}, Output: 2, Table: []float64{0.9, 0.1, 0.2, 0.8, 0.5, 0.5, 0.5, 0.5}, Channel: true},
		},
		Inputs: []int{1, 3}, Outputs: []int{0, 1, 2, 3},
		Decisions: []Decision{{1, nil}, {3, []int{2}}},
		Utilities: []Utility{{"Fee", []int{1}, []float64{-1, 0}}, {"Joy", []int{3, 0}, []float64{10, -10, 2, 2}}},
	}
	for _, path := range []string{"picnic.net", "picnic.xdsl", "picnic.dne", "picnic.bifxml"} {
		filetest.Near(t, path, want, read(t, path, filetest.Contents(t, "testdata/"+path)))
	}
	var saved strings.Builder
	filetest.Must(t, Write(&saved, "a.net", want))
	filetest.Near(t, "written", want, read(t, "a.net", saved.String()))
	filetest.Fails(t, "BIF", Write(&saved, "a.bif", want), "decisions and utilities are written only as .net or .sd")
	open := read(t, "a.net", `node x { states = ("x"); } decision b { states = ("x"); } decision a { states = ("x"); } potential (x | a) { data = (1); }`)
	filetest.Same(t, "the file's order", []int{1, 2}, open.Inputs)
	filetest.Same(t, "notice", []string{"a.net: no arcs settle whether b or a is decided first, so the file's order holds"}, open.Notices)
}
