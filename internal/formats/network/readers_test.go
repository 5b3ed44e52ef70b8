package network

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sdc/internal/formats/internal/filetest"
	"sdc/internal/formats/internal/textio"
)

func kiln() *Network {
	return &Network{
		Name: "kiln",
		Variables: []Variable{
			{"Clay", 2, []string{"red", "white"}}, {"Heat", 3, []string{"<900", "900/1100", "1100+"}},
			{"Pot", 2, []string{"whole", "cracked"}}, {"Sold", 2, []string{"0", "1"}},
		},
		Factors: []Factor{
			{nil, 0, []float64{0.25, 0.75}, true, nil},
			{nil, 1, []float64{0.5, 0.3, 0.2}, true, nil},
			{[]int{0, 1}, 2, []float64{0.9, 0.1, 0.7, 0.3, 0, 1, 0.9, 0.1, 0.9, 0.1, 0.4, 0.6}, true, nil},
			{[]int{2, 0}, 3, []float64{0.2, 0.8, 0.1, 0.9, 1, 0, 0.95, 0.05}, true, nil},
		},
		Outputs: []int{0, 1, 2, 3},
	}
}

// asNumbers returns n as a UAI file holds it.
func asNumbers(n *Network) *Network {
	result := &Network{Name: n.Name, Factors: slices.Clone(n.Factors), Outputs: n.Outputs}
	for i, v := range n.Variables {
		result.Variables = append(result.Variables, Variable{Name: strconv.Itoa(i), Size: v.Size})
	}
	for i := range result.Factors {
		result.Factors[i].Channel = false
	}
	return result
}

// byOutput checks that the factors of n come after their parents, and then sorts them by their outputs.
func byOutput(t *testing.T, n *Network) *Network {
	t.Helper()
	for i, f := range n.Factors {
		if slices.ContainsFunc(n.Factors[i:], func(later Factor) bool { return slices.Contains(f.Inputs, later.Output) }) {
			t.Errorf("factor %d comes before a parent", i)
		}
	}
	sorted := *n
	sorted.Factors = slices.SortedStableFunc(slices.Values(n.Factors), func(f, g Factor) int { return f.Output - g.Output })
	return &sorted
}

func read(t *testing.T, path, text string) *Network {
	t.Helper()
	n, err := Read(filetest.Holding(text), path)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return byOutput(t, n)
}

// The samples differ in the order of their rows, axes and scopes.
func TestOneNetworkInEachFormat(t *testing.T) {
	for _, path := range []string{"kiln.bif", "kiln.xmlbif", "kiln.net", "kiln.xdsl", "kiln.dne", "kiln.dsc", "kiln.uai"} {
		want, text := kiln(), filetest.Contents(t, "testdata/"+path)
		if path == "kiln.uai" {
			want = asNumbers(want)
		}
		filetest.Near(t, path, want, read(t, path, text))
		filetest.Near(t, path+" from Windows", want, read(t, "kiln"+strings.ToUpper(path[4:]), "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")))
	}
}

func TestDOT(t *testing.T) {
	filetest.Same(t, "kiln.dot", &Network{
		Name:      "kiln",
		Variables: []Variable{{Name: "Clay"}, {Name: "Heat"}, {Name: "Pot"}, {Name: "Sold"}},
		Factors:   []Factor{{nil, 1, nil, true, nil}, {[]int{0, 1}, 2, nil, true, nil}, {[]int{2, 0}, 3, nil, true, nil}},
		Inputs:    []int{0},
		Outputs:   []int{2, 3},
	}, read(t, "a.dot", filetest.Contents(t, "testdata/kiln.dot")))
	filetest.Same(t, "unmarked", []int{0, 1}, read(t, "a.gv", "digraph { -1.5 -> é }").Outputs)
	filetest.Same(t, "ordered", []int{2, 0}, read(t, "a.dot", "digraph { a [output=2] b; c [output=1] }").Outputs)
}

func TestNoBreakSpaces(t *testing.T) {
	text := strings.ReplaceAll("variable ° { type discrete [1] { \"a b\" }; } probability (°) { table 1 ; }", " ", textio.NoBreakSpace)
	filetest.Same(t, "variables", []Variable{{"°", 1, []string{"a\u00a0b"}}}, read(t, "a.bif", text).Variables)
}

func TestTablesOfUAIAreTakenAsWritten(t *testing.T) {
	filetest.Same(t, "MARKOV", []Factor{{[]int{1, 0}, -1, []float64{1e200, 3e200}, false, nil}, {nil, -1, []float64{7}, false, nil}},
		read(t, "a.uai", "MARKOV 3 2 1 5  2  2 1 0  0  2 1e200 3e200  1 7").Factors)
	filetest.Same(t, "BAYES", []float64{0.5, 0.499}, read(t, "a.uai", "BAYES 1 2 1 1 0 2 0.5 0.499").Factors[0].Table)
}

func xdsl(nodes string) string {
	return `<smile><nodes><cpt id="a"><state id="x"/><state id="y"/><state id="z"/><probabilities>1 0 0</probabilities></cpt>` +
		"\n" + nodes + "</nodes></smile>"
}

func TestXDSLNodes(t *testing.T) {
	n := read(t, "a.xdsl", xdsl(`<deterministic id="b"><state id="on"/><state id="off"/><parents>a</parents><resultingstates>off on off</resultingstates></deterministic>
		<noisymax id="c"><state id="high"/><state id="low"/><state id="none"/><parents>a b</parents><strengths>1 2 0  0 1</strengths>
		<parameters>0.5 0.25 0.25  0 0.5 0.5  0 0 1    0.2 0 0.8  0 0 1    0 0.1 0.9</parameters></noisymax>`))
	filetest.Same(t, "deterministic", []float64{0, 1, 1, 0, 0, 1}, n.Factors[1].Table)
	filetest.Near(t, "noisy MAX", []float64{
		0.2, 0.08, 0.72, 0, 0.1, 0.9, // x is the distinguished state
		0.6, 0.22, 0.18, 0.5, 0.275, 0.225,
		0.2, 0.44, 0.36, 0, 0.55, 0.45,
	}, chainTable(n.Factors[2].Chain))
}

func TestXMLAsDeclared(t *testing.T) {
	for encoding, state := range map[string]string{"ISO-8859-1": "³ó", "ISO-8859-2": "łó", "windows-1251": "іу", "GB2312": "丑"} {
		text := `<?xml version="1.0" encoding="` + encoding + `"?>` + strings.ReplaceAll(xdsl(""), `"x"`, "\"\xb3\xf3\"")
		filetest.Same(t, encoding, state, read(t, "a.xdsl", text).Variables[0].States[0])
	}
}

func TestBrokenNetworks(t *testing.T) {
	const (
		bif    = "variable rain { type discrete [2] { yes, no }; } variable wet { type discrete [2] { yes, no }; }\n"
		rooted = bif + "probability (rain) { table 0.5, 0.5; }\n"
		net    = "net {} node a { states = (\"x\" \"y\"); }\n"
		xml    = "<BIF><NETWORK><VARIABLE><NAME>a</NAME><OUTCOME>x</OUTCOME><OUTCOME>y</OUTCOME></VARIABLE>\n"
		xmlEnd = "</NETWORK></BIF>"
	)
	var many, parents strings.Builder
	for i := range 70 {
		fmt.Fprintf(&many, "variable v%d { type discrete [2] { a, b }; }", i)
		fmt.Fprintf(&parents, " v%d", i)
	}
	for _, c := range []struct{ path, text, want string }{
		{"a.bif", "", "a.bif:1:1: the file has no variables"},
		{"a.bif", rooted, "a.bif:1:59: the variable wet has no table"},
		{"a.bif", bif + bif, "a.bif:2:10: the variable rain is already declared on line 1"},
		{"a.bif", rooted + "probability (rain) { table 1 0; }", "a.bif:3:14: rain already has a table on line 2"},
		{"a.bif", rooted + "probability (wet | rainn) { default 1 0; }", "a.bif:3:20: there is no variable rainn (did you mean rain?)"},
		{"a.bif", rooted + "probability (wet | rain) { (yess) 1 0; }", "a.bif:3:29: yess is not a state of rain (did you mean yes?)"},
		{"a.bif", rooted + "probability (wet | rain) { (yes) 1 0; }", "a.bif:3:14: in the probabilities of wet, the row no is missing"},
		{"a.bif", rooted + "probability (wet | rain) { (no) 1 0;\n(no) 1 0; }", "a.bif:4:1: in the probabilities of wet, the row no is already given on line 3"},
		{"a.bif", rooted + "probability (wet | rain) { (yes) 1 0;\n(no) 0.5 0.4; }", "a.bif:4:1: in the probabilities of wet, the row no sums to 0.9, not 1"},
		{"a.bif", rooted + "probability (wet | rain) { table 0.9 0.1 0.2 0.8; }", "would fit transposed"},
		{"a.bif", rooted + "probability (wet | rain) { table 1 1 0; }", "this table of wet has 3 numbers, but needs 4"},
		{"a.bif", rooted + "probability (wet | rain) { (yes) 1 0 0; }", "this row of wet has 3 numbers, but needs 2"},
		{"a.bif", rooted + "probability (wet | rain) { (yes, no) 1 0; }", "since wet has 1 parent"},
		{"a.bif", rooted + "probability (wet | rain) { () 1 0; }", "needs a state for each"},
		{"a.bif", rooted + "probability (wet | rain, rain) { default 1 0; }", "the variable rain twice"},
		{"a.bif", rooted + "probability (wet) { table 1.5 -0.5; }", "a.bif:3:31: -0.5 is negative"},
		{"a.bif", rooted + "probability (wet) { table 1 1e-400; }", "1e-400 is outside the range"},
		{"a.bif", rooted + "probability (wet) { table 1 NaN; }", `a.bif:3:29: expected a number or ";", but found NaN`},
		{"a.bif", rooted + "probability (wet) { table 1\n", "a.bif:3:28: expected a number or \";\", but the file ends"},
		{"a.bif", bif + "probability (rain | wet) { default 1 0; } probability (wet | rain) { default 1 0; }", "a.bif:2:14: the network has a cycle: rain -> wet -> rain"},
		{"a.bif", "variable a { type discrete [3] { x, y }; }", "should have 3 states, but lists 2"},
		{"a.bif", "variable a { type discrete [2] { x, x }; }", "a.bif:1:37: the variable a has the state x twice"},
		{"a.bif", "variable a { type continuous; }", "a.bif:1:10: a is a node of the kind continuous"},
		{"a.bif", "variable \xe9 { type discrete [1] { x }; }", "is not UTF-8"},
		{"a.bif", "/* a", "never closed"},
		{"a.bif", many.String() + "probability (" + parents.String() + ") { default 1 0; }", "past the limit of 1 GB"},
		{"a.net", net + "decision go { }", "a.net:2:10: the variable go has no states"},
		{"a.net", net + "utility pay { } potential (a) { data = (1 0); }", "a.net:2:9: the utility pay has no table"},
		{"a.net", net + "utility pay { } potential (a | pay) { data = (1 0); }", "a.net:2:32: pay is a utility, and so cannot be a parent"},
		{"a.net", net + "utility pay { } potential (pay | a) { data = (1); }", "the utility pay has 1 number, but needs 2"},
		{"a.net", net + `decision d { states = ("x"); } potential (d | a) { } potential (a | d) { data = (1 0); }`, "the network has a cycle"},
		{"a.net", net + "continuous node t { }", "a.net:2:17: t is a node of the kind continuous"},
		{"a.net", net + "potential (a) { }", "a.net:2:12: the potential of a has no data"},
		{"a.net", net + "potential (a) { data = (1 -0.01); }", "-0.01 is negative"},
		{"a.net", net + "potential (a) { data = (1 2 3); }", "a.net:2:25: these are 3 numbers, but a row of a has 2"},
		{"a.net", net + "potential (a) { data = ((1 2) (3 4)); }", "has 4 numbers, but needs 2"},
		{"a.net", net + "potential (a) { data = ((1 2); }", "matching bracket"},
		{"a.xml", xml + `<VARIABLE TYPE="continuous"><NAME>go</NAME></VARIABLE>` + xmlEnd, "a.xml:2:29: go is a node of the kind continuous"},
		{"a.xml", xml + "<DEFINITION><FOR>a</FOR><TABLE>\n0.5 0,5</TABLE></DEFINITION>" + xmlEnd, `a.xml:3:5: "0,5" is not a probability`},
		{"a.xml", xml + "<DEFINITION><FOR>a</FOR><TABLE>1</TABLE></DEFINITION>" + xmlEnd, "a.xml:2:25: the table of a has 1 number, but needs 2"},
		{"a.xml", xml + "<DEFINITION><FOR>a</FOR></DEFINITION>" + xmlEnd, "a.xml:2:1: this element has no <TABLE>"},
		{"a.xml", xml + "</BIF>", "a.xml:2:6: this is not well-formed XML"},
		{"a.xml", "<html/>", "expected one root element, <BIF>"},
		{"a.xdsl", xdsl(`<equation id="pay"/>`), "a.xdsl:2:1: pay is a node of the kind equation"},
		{"a.xdsl", xdsl(`<mau id="m"><parents>a</parents><weights>1</weights></mau>`), "m adds up a, which is neither"},
		{"a.xdsl", `<?xml version="1.0" encoding="runes"?>` + xdsl(""), "the encoding runes is not known"},
		{"a.bif", rooted + "probabilty (wet) { table 1 0; }", "a.bif:3:1: expected network, variable or probability"},
		{"a.dne", "bnet n { node a { discrete = FALSE; }; };", "a.dne:1:15: a is a node of the kind continuous"},
		{"a.dne", `bnet n { node a { states = (x, y); equation = "a() = x"; }; };`, "has an equation, but no table"},
		{"a.dne", "bnet n { node a { states = (x, y); functable = z; }; };", "z is not a state of a"},
		{"a.dsc", `belief network "n" node a { type : discrete [1] = {"x"}; } node b { type : discrete [1] = {"x"}; } probability (b | a) { (1) : 1; }`, "the positions of a are 0 to 0"},
		{"a.uai", "MARKOV 1 # nbr Nodes\n2 1 1 0 2 1 1", "their order is not known"},
		{"a.xdsl", xdsl(`<cpt id="b" dynamic="plate"/>`), "b is a node of the kind dynamic"},
		{"a.xdsl", xdsl(`<deterministic id="b"><state id="on"/><parents>a</parents><resultingstates>on</resultingstates></deterministic>`), "has 1 resulting state, but needs 3"},
		{"a.xdsl", xdsl(`<noisymax id="b"><state id="on"/><parents>a</parents><strengths>0 0 1</strengths><parameters/></noisymax>`), "each position of each parent once"},
		{"a.xdsl", xdsl(`<noisymax id="b"><state id="on"/><state id="off"/><parents>a</parents><strengths>2 1 0</strengths>
			<parameters>0 1 1 0 1 0 0 1</parameters></noisymax>`), "the weakest state of a must leave b in its last state"},
		{"a.uai", "MARKOV 1 2 1 1 1", "a.uai:1:16: there is no variable 1"},
		{"a.uai", "MARKOV 1 2 1 1 0 3 1 1 1", "is said to have 3 numbers, but its variables need 2"},
		{"a.uai", "MARKOV 1 2 1 1 0 2 1", "expected 2 numbers for factor 0, but the file ends"},
		{"a.uai", "MARKOV 1 2 1 1 0 2 1 1 1", "expected nothing after the last table"},
		{"a.uai", "MARKOV 999999999999 2", "the file ends"},
		{"a.uai", "MARKOV 2 99999 99999 1 2 0 1", "past the limit"},
		{"a.uai", "BAYES 2 2 2 1 1 0 2 1 0", `the variable 1 has no table`},
		{"a.dot", "graph { a -- b }", "expected digraph"},
		{"a.dot", "digraph { a -- b }", `a.dot:1:13: expected "->"`},
		{"a.dot", "digraph { a -> b -> c\nc -> a }", "a.dot:2:3: the network has a cycle: a -> b -> c -> a"},
		{"a.dot", "digraph { a -> a }", "cycle: a -> a"},
		{"a.dot", "digraph { a -> b; b [input=true] }", "b is an input, and so cannot have a parent"},
		{"a.dot", "digraph { a -> b [dir=both] }", "dir=both"},
		{"a.dot", "digraph { a [output=maybe] }", "expected true, false or a position"},
		{"a.dot", "digraph " + strings.Repeat("{", 5000), "nested 1000 deep"},
		{"a.txt", "", "a network is read from"},
	} {
		_, err := Read(filetest.Holding(c.text), c.path)
		filetest.Fails(t, c.text, err, c.want)
	}
}
