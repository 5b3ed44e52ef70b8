package network

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/formats/dot"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/filetest"
	"sdc/internal/source"
	"sdc/lang"
)

var (
	plainNames = strings.Fields("a b c d e f g h low high x_1 Yes No")
	// AwkwardNames can all be written in every format.
	AwkwardNames = []string{
		"a", "A", "A_states", "p_a", "0", "1", "n_0", "<5", "12+", "a/b", "a//b", "a b", "a_b", "a-b", "in", "model", "node", "Node", "table", "default",
		"property", "data", "état", "日本", "x,y", "(0;1]", "50%", "#1", "a&b", "s[1]", `a\b`, "-1", "1e5", "it's", "network", "ones",
	}
)

// RandomNetwork returns a small Bayesian network whose variables are not in the order of its edges.
func RandomNetwork(random *rand.Rand, names []string, leastSize int) *Network {
	pick := func(count int) (picked []string) {
		for _, i := range random.Perm(len(names))[:count] {
			picked = append(picked, names[i])
		}
		return picked
	}
	n := &Network{Name: pick(1)[0]}
	for i, name := range pick(1 + random.IntN(6)) {
		size := leastSize + random.IntN(3)*random.IntN(3)
		n.Variables, n.Outputs = append(n.Variables, Variable{name, size, pick(size)}), append(n.Outputs, i)
	}
	order := random.Perm(len(n.Variables))
	for i, child := range order {
		f := Factor{Output: child, Channel: true}
		for _, parent := range random.Perm(i)[:random.IntN(min(i, 3)+1)] {
			f.Inputs = append(f.Inputs, order[parent])
		}
		f.Table = make([]float64, int(n.wires(f.scope()...).Entries()))
		for row := range slices.Chunk(f.Table, n.Variables[child].Size) {
			for i := range row {
				row[i] = []float64{0, 1e-30, 1}[random.IntN(3)] * random.Float64()
			}
			row[random.IntN(len(row))]++
			dense.ScaleToOne(row)
		}
		n.Factors = append(n.Factors, f)
	}
	return n
}

func written(t *testing.T, path string, n *Network) string {
	t.Helper()
	var text strings.Builder
	filetest.Must(t, Write(&text, path, n))
	return text.String()
}

func TestRandomNetworksSurviveEachFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		n := RandomNetwork(random, AwkwardNames, 1)
		for _, path := range []string{"a.bif", "a.xmlbif", "a.net"} {
			filetest.Same(t, path, byOutput(t, n), read(t, path, written(t, path, n)))
		}
		n.Name = "a"
		filetest.Same(t, "a.uai", asNumbers(byOutput(t, n)), read(t, "a.uai", written(t, "a.uai", n)))

		script := written(t, "a.sd", n)
		formatted, err := lang.Format(&source.File{Text: script})
		filetest.Must(t, err)
		filetest.Same(t, "a.sd, formatted", script, formatted)
	}
}

func TestRandomOpenDAGsSurviveDOT(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		n := RandomNetwork(random, append([]string{`say "a"`, `two\\`, "two\nlines"}, AwkwardNames...), 1)
		var factors []Factor
		for _, f := range n.Factors {
			n.Variables[f.Output] = Variable{Name: n.Variables[f.Output].Name}
			if f.Table = nil; len(f.Inputs) == 0 && random.IntN(2) == 0 {
				n.Inputs = append(n.Inputs, f.Output)
			} else {
				factors = append(factors, f)
			}
		}
		n.Factors, n.Outputs = factors, random.Perm(len(n.Variables))[:random.IntN(len(n.Variables)+1)]
		text := written(t, "a.dot", n)
		filetest.Same(t, text, byOutput(t, n), read(t, "a.dot", text))
		if _, err := dot.ParseString(text); err != nil {
			t.Errorf("gonum does not read it: %v\n%s", err, text)
		}
	}
}

func TestMarkovNetworkSurvivesUAI(t *testing.T) {
	const text = "MARKOV\n3\n2 1 5\n2\n2 1 0\n0\n\n2\n1e+200 3\n\n1\n7\n"
	filetest.Same(t, "a.uai", text, written(t, "a.uai", read(t, "a.uai", text)))
}

func TestUAIKeepsNamesThatAreNumbers(t *testing.T) {
	n := &Network{Variables: []Variable{{Name: "1", Size: 2}, {Name: "0", Size: 1}}, Factors: []Factor{{nil, 0, []float64{1, 3}, false, nil}, {[]int{0}, 1, []float64{5, 7}, false, nil}}}
	filetest.Same(t, "a.uai", "BAYES\n2\n1 2\n2\n2 1 0\n1 1\n\n2\n5\n7\n\n2\n1 3\n", written(t, "a.uai", n))
}

func TestNamesAreKeptOrRefused(t *testing.T) {
	if text := written(t, "a.uai", kiln()); !strings.HasSuffix(text, "# 2 is Pot: whole, cracked\n# 3 is Sold: \"0\", \"1\"\n") {
		t.Errorf("no key to the numbers in\n%s", text)
	}
	for name, refusing := range map[string]string{`a"b`: "a.bif", "a\nb": "a.bif", "\ta": "a.xml", "a\x01": "a.xml", `a\`: "a.dot", "": "all", "\xff": "all"} {
		n := kiln()
		n.Variables[1].Name = name
		for _, path := range []string{"a.bif", "a.xml", "a.net", "a.dot"} {
			var text strings.Builder
			if err := Write(&text, path, n); path == refusing || refusing == "all" {
				filetest.Fails(t, path, err, "cannot hold the name of the variable "+strconv.Quote(name))
				filetest.Same(t, "written before the error", "", text.String())
			} else {
				filetest.Same(t, path, name, read(t, path, text.String()).Variables[1].Name)
			}
		}
	}
}

func TestStructureIsKeptOrRefused(t *testing.T) {
	markov := read(t, "a.uai", "MARKOV 2 2 2 1 1 0 2 1 2")
	for _, c := range []struct {
		path string
		n    *Network
		want string
	}{
		{"a.bif", markov, "cannot write a.bif: the format holds a directed network, and the factor on (0) has no direction"},
		{"a.dot", read(t, "a.uai", "MARKOV 1 2 0"), "nothing sets the variable 0"},
		{"a.net", read(t, "a.uai", "BAYES 1 2 1 1 0 2 0.5 0.499"), "sums to 0.999"},
		{"a.xml", read(t, "a.dot", "digraph { a }"), "the variable a is abstract"},
		{"a.uai", read(t, "a.dot", "digraph { a [input=true] }"), "the format has no inputs, and a is one"},
		{"a.xdsl", kiln(), "a network is written as"},
	} {
		filetest.Fails(t, c.path, Write(new(strings.Builder), c.path, c.n), c.want)
	}
}

func TestScriptText(t *testing.T) {
	filetest.Same(t, "kiln.sd", filetest.Contents(t, "testdata/kiln.sd"), written(t, "kiln.sd", kiln()))
}

// readWithPyAgrum prints, for each file, each variable's states and its table with the file's own order of axes.
const readWithPyAgrum = `
import json, sys
import pyagrum
networks = []
for path, scopes in json.load(sys.stdin):
    bn = pyagrum.loadBN(path)
    networks.append([
        {"States": bn[scope[-1]].labels(), "Table": bn.cpt(scope[-1]).reorganize(scope[::-1]).toarray().ravel().tolist()}
        for scope in scopes])
json.dump(networks, sys.stdout)
`

func TestPyAgrumReadsWhatIsWritten(t *testing.T) {
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	if exec.Command(python, "-c", "import pyagrum").Run() != nil {
		t.Skip("needs pyagrum in $PYTHON or python3")
	}
	type node struct {
		States []string
		Table  []float64
	}
	var files [][]any
	var want, got [][]node
	random, folder := rand.New(rand.NewPCG(9, 10)), t.TempDir()
	for i := range 30 {
		n, path := RandomNetwork(random, plainNames, 2), filepath.Join(folder, strconv.Itoa(i)+[]string{".bif", ".bifxml", ".net"}[i%3])
		filetest.Must(t, os.WriteFile(path, []byte(written(t, path, n)), 0o666))
		var scopes [][]string
		var nodes []node
		for _, f := range n.Factors {
			scopes, nodes = append(scopes, n.names(f.scope())), append(nodes, node{n.Variables[f.Output].States, f.Table})
		}
		files, want = append(files, []any{path, scopes}), append(want, nodes)
	}
	request, err := json.Marshal(files)
	filetest.Must(t, err)
	command := exec.Command(python, "-c", readWithPyAgrum)
	command.Stdin, command.Stderr = strings.NewReader(string(request)), t.Output()
	answer, err := command.Output()
	filetest.Must(t, err)
	filetest.Must(t, json.Unmarshal(answer, &got))
	filetest.Within(t, 1e-6, "tables", want, got) // pyAgrum reads some formats in single precision
}

func TestLongDraftPassesThroughWhole(t *testing.T) {
	var got strings.Builder
	to := bufio.NewWriter(&got)
	d, line := &draft{to: to}, strings.Repeat("x", 1<<20)+"\n"
	for range 20 {
		_, err := io.WriteString(d, line)
		filetest.Must(t, err)
	}
	filetest.Must(t, to.Flush())
	filetest.Same(t, "passed through whole", true, d.tooLong && got.String() == strings.Repeat(line, 20))
}
