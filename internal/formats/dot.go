// Graphviz's DOT as an open DAG (Definition 7): each node is an abstract wire, and each that is no input
// has an abstract channel from its parents. The attributes input and output mark the boundary.

package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sdc/internal/source"
)

const (
	maxNesting = 1000
	maxEdges   = 10_000_000
)

// dotAttributes are the attributes that have a meaning here. One that is not given has no text.
type dotAttributes struct{ input, output, dir word }

type dotNode struct {
	dotAttributes
	parents []int
	edge    source.Span // the last one into the node
}

type dotReader struct {
	*scanner
	b         *builder
	nodes     []dotNode
	mentioned []int // every mention of a node, so that a subgraph is a run of them
	edges     int
}

// dotScope holds the defaults of a graph or subgraph.
type dotScope struct {
	node, edge dotAttributes
	depth      int
}

// graph = [ "strict" ] "digraph" [ id ] block
func readDOT(file *source.File) *Network {
	unescaper := strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "", "\\\r\n", "")
	r := &dotReader{
		scanner: newScanner(file, syntax{
			punctuation: "{}[]=:-+<>()&|*,", separators: ";", lineComment: '#', cComments: true, unescape: unescaper.Replace,
		}),
		b: newBuilder(file),
	}
	r.acceptKeyword("strict")
	if !r.acceptKeyword("digraph") {
		r.unexpected("digraph, since a network is directed")
	}
	if !r.at('{') {
		r.b.Name = r.id(`"{"`).text
	}
	if r.block(dotScope{}); !r.atEnd() {
		r.unexpected("only one graph")
	}
	return r.openDAG()
}

// id = word | numeral | string { "+" string } | "<" html ">"
func (r *dotReader) id(expected string) word {
	start := r.offset
	switch {
	case r.at('<'):
		return r.html()
	case r.at('-') && start+1 < len(r.text) && (isDigit(r.text[start+1]) || r.text[start+1] == '.'):
		r.expect('-')
		end := r.word(expected).End
		return word{r.text[start:end], span(start, int(end))}
	}
	quoted, w := r.at('"'), r.word(expected)
	if !quoted || !r.at('+') {
		return w
	}
	parts := []string{w.text}
	for r.accept('+') {
		more := r.word("a string")
		parts, w.End = append(parts, more.text), more.End
	}
	return word{strings.Join(parts, ""), w.Span}
}

func (r *dotReader) html() word {
	start, depth := r.offset, 0
	for i := start; i < len(r.text); i++ {
		switch r.text[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				r.moveTo(i + 1)
				return word{r.text[start+1 : i], span(start, i+1)}
			}
		}
	}
	failf(r.here(), `this "<" is never closed`)
	return word{}
}

// block = "{" { ( "graph" | "node" | "edge" ) attributes | id "=" id | nodes { "->" nodes } attributes } "}"
func (r *dotReader) block(scope dotScope) {
	if scope.depth++; scope.depth >= maxNesting {
		failf(r.here(), "subgraphs are nested %d deep, which is the limit", maxNesting)
	}
	r.expect('{')
	for !r.accept('}') {
		switch {
		case r.acceptKeyword("graph"):
			r.attributes(&dotAttributes{})
		case r.acceptKeyword("node"):
			r.attributes(&scope.node)
		case r.acceptKeyword("edge"):
			r.attributes(&scope.edge)
		case !r.graphAttribute():
			r.statement(scope)
		}
	}
}

func (r *dotReader) graphAttribute() bool {
	start := r.offset
	if r.at('{') {
		return false
	}
	if r.id(`a node or "}"`); !r.accept('=') {
		r.moveTo(start)
		return false
	}
	r.id("a value")
	return true
}

// attributes = { "[" { id [ "=" id ] } "]" }
func (r *dotReader) attributes(a *dotAttributes) {
	for r.accept('[') {
		for !r.accept(']') {
			name := r.id(`an attribute or "]"`)
			value := word{"true", name.Span}
			if r.accept('=') {
				value = r.id("a value")
			}
			r.accept(',')
			switch name.text {
			case "input":
				a.input = value
			case "output":
				a.output = value
			case "dir":
				a.dir = value
			}
		}
	}
}

func (r *dotReader) statement(scope dotScope) {
	tails, isNode := r.endpoint(scope)
	if isNode && !r.at('-') {
		var given dotAttributes
		r.attributes(&given)
		for _, v := range tails {
			r.nodes[v].input, r.nodes[v].output = cmp.Or(given.input, r.nodes[v].input), cmp.Or(given.output, r.nodes[v].output)
		}
		return
	}
	isEdge := r.at('-')
	for r.at('-') {
		arrow := span(r.offset, min(r.offset+2, len(r.text)))
		if r.file.At(arrow).Text() != "->" {
			source.Fail(r.file.At(arrow).Errorf(`expected "->"`).
				WithHint("a network has only directed edges, and a name with - in it needs quotes"))
		}
		r.moveTo(int(arrow.End))
		heads, _ := r.endpoint(scope)
		if r.edges += len(tails) * len(heads); r.edges > maxEdges {
			failf(r.file.At(arrow), "the graph has more than the limit of 10 million edges")
		}
		for _, head := range heads {
			r.nodes[head].parents, r.nodes[head].edge = append(r.nodes[head].parents, tails...), arrow
		}
		tails = heads
	}
	if r.attributes(&scope.edge); isEdge && scope.edge.dir.text != "" && scope.edge.dir.text != "forward" {
		source.Fail(r.file.At(scope.edge.dir.Span).Errorf("an edge with dir=%s does not point from a parent to its child",
			scope.edge.dir.text).
			WithHint("write each edge as parent -> child, and a hidden common cause as a node"))
	}
}

// nodes = id [ ":" id [ ":" id ] ] { "," id } | [ "subgraph" [ id ] ] block
func (r *dotReader) endpoint(scope dotScope) (nodes []int, isNode bool) {
	first := len(r.mentioned)
	if r.acceptKeyword("subgraph") && !r.at('{') {
		r.id(`"{"`)
		if !r.at('{') {
			r.unexpected(`"{"`)
		}
	}
	if r.at('{') {
		r.block(scope)
		return r.mentioned[first:], false
	}
	for more := true; more; more = r.accept(',') {
		name := r.id("a node")
		for r.accept(':') {
			r.id("a port")
		}
		v, known := r.b.byName[name.text]
		if !known {
			v, r.nodes = r.b.add(name, 0), append(r.nodes, dotNode{dotAttributes: scope.node})
		}
		r.mentioned = append(r.mentioned, v)
	}
	return r.mentioned[first:], true
}

func (r *dotReader) openDAG() *Network {
	inputs, _ := r.marked(func(a dotAttributes) word { return a.input })
	outputs, anyMark := r.marked(func(a dotAttributes) word { return a.output })
	isInput := make([]bool, len(r.nodes))
	for _, v := range inputs {
		if isInput[v] = true; len(r.nodes[v].parents) > 0 {
			failf(r.file.At(r.nodes[v].edge), "%s is an input, and so cannot have a parent", shown(r.b.Variables[v].Name))
		}
	}
	lastChild := slices.Repeat([]int{-1}, len(r.nodes))
	for v, node := range r.nodes {
		f := Factor{Output: v, Channel: true}
		for _, parent := range node.parents {
			if lastChild[parent] != v { // an edge may be drawn twice
				f.Inputs, lastChild[parent] = append(f.Inputs, parent), v
			}
		}
		if !isInput[v] {
			r.b.addFactor(f, node.edge)
		}
	}
	n := r.b.network()
	if n.Inputs = inputs; anyMark {
		n.Outputs = outputs
	}
	return n
}

// marked returns the nodes whose mark is true or a number, in the order of the numbers and then of the file.
func (r *dotReader) marked(markOf func(dotAttributes) word) (nodes []int, anyMark bool) {
	ranks := make([]int, len(r.nodes))
	for v, node := range r.nodes {
		mark := markOf(node.dotAttributes)
		anyMark = anyMark || mark.text != ""
		switch rank, err := strconv.Atoi(mark.text); {
		case err == nil && rank > 0:
			nodes, ranks[v] = append(nodes, v), rank
		case strings.EqualFold(mark.text, "true"):
			nodes, ranks[v] = append(nodes, v), noLimit
		case mark.text != "" && !strings.EqualFold(mark.text, "false"):
			failf(r.file.At(mark.Span), "expected true, false or a position from 1, but found %s", shown(mark.text))
		}
	}
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(ranks[u], ranks[v]) })
	return nodes, anyMark
}
