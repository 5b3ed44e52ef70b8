// Graphviz's DOT as an open DAG (Definition 7): each node is an abstract wire, and each that is no input
// has an abstract channel from its parents. The attributes input and output mark the boundary.

package formats

import (
	"cmp"
	"strings"

	"sdc/internal/source"
)

const (
	maxNesting = 1000
	maxEdges   = 10_000_000
)

// dotAttributes are the attributes that have a meaning here. One that is not given has no text.
type dotAttributes struct{ input, output, dir, latent, selected word }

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
	subgraphs map[subgraphName]*subgraph
	// isDagitty is set for a dag of that program, which also has the edges <- and <->.
	isDagitty bool
}

// A subgraph may be opened again by its name, and then still has its nodes and its defaults.
type subgraph struct {
	nodes []int
	scope dotScope
}

type subgraphName struct {
	parent *subgraph
	name   string
}

// dotScope holds the defaults of a graph or subgraph.
type dotScope struct {
	node, edge dotAttributes
	depth      int
	owner      *subgraph
}

// graph = [ "strict" ] ( "digraph" | "dag" ) [ id ] block
func readDOT(file *source.File) *Network {
	unescaper := strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "\\\n", "", "\\\r\n", "")
	r := &dotReader{
		scanner: newScanner(file, syntax{
			punctuation: "{}[]=:-+<>()&|*,", separators: ";", lineComment: '#', cComments: true, unescape: unescaper.Replace,
		}),
		b: newBuilder(file), subgraphs: map[subgraphName]*subgraph{},
	}
	r.acceptKeyword("strict")
	if r.isDagitty = r.acceptKeyword("dag"); !r.isDagitty && !r.acceptKeyword("digraph") {
		r.unexpected("digraph or dag, since a network is directed")
	}
	if !r.at('{') {
		r.b.Name = r.id(`"{"`).text
	}
	if r.block(&dotScope{}); !r.atEnd() {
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
func (r *dotReader) block(scope *dotScope) {
	if scope.depth+1 >= maxNesting {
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
			r.statement(*scope)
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
			case "latent", "unobserved", "u":
				a.latent = value
			case "selected":
				a.selected = value
			}
		}
	}
}

func (r *dotReader) atEdge() bool { return r.at('-') || r.isDagitty && r.at('<') }

func (r *dotReader) statement(scope dotScope) {
	left, isNode := r.endpoint(scope)
	isEdge := r.atEdge()
	if isNode && !isEdge {
		var given dotAttributes
		r.attributes(&given)
		for _, v := range left {
			node := &r.nodes[v]
			node.input, node.output = cmp.Or(given.input, node.input), cmp.Or(given.output, node.output)
			node.latent, node.selected = cmp.Or(given.latent, node.latent), cmp.Or(given.selected, node.selected)
		}
		return
	}
	for r.atEdge() {
		arrow := r.arrow()
		right, _ := r.endpoint(scope)
		if r.edges += len(left) * len(right); r.edges > maxEdges {
			failf(r.file.At(arrow.Span), "the graph has more than the limit of 10 million edges")
		}
		switch arrow.text {
		case "->":
			r.join(left, right, arrow.Span)
		case "<-":
			r.join(right, left, arrow.Span)
		default:
			r.confound(left, right, arrow.Span)
		}
		left = right
	}
	if r.attributes(&scope.edge); isEdge && scope.edge.dir.text != "" && scope.edge.dir.text != "forward" {
		source.Fail(r.file.At(scope.edge.dir.Span).Errorf("an edge with dir=%s does not point from a parent to its child",
			scope.edge.dir.text).
			WithHint("write each edge as parent -> child, and a hidden common cause as a node"))
	}
}

func (r *dotReader) arrow() word {
	for _, arrow := range []string{"->", "<->", "<-"} {
		if start := r.offset; strings.HasPrefix(r.text[start:], arrow) {
			r.moveTo(start + len(arrow))
			return word{arrow, span(start, start+len(arrow))}
		}
	}
	source.Fail(r.here().Errorf(`expected "->"`).WithHint("a network has only directed edges, and a name with - in it needs quotes"))
	return word{}
}

func (r *dotReader) join(tails, heads []int, arrow source.Span) {
	for _, head := range heads {
		r.nodes[head].parents, r.nodes[head].edge = append(r.nodes[head].parents, tails...), arrow
	}
}

// confound gives each pair a hidden common cause, named as the edge is written.
func (r *dotReader) confound(left, right []int, arrow source.Span) {
	for _, u := range left {
		for _, v := range right {
			name := word{strings.Join(r.b.names([]int{min(u, v), max(u, v)}), " <-> "), arrow}
			r.join([]int{r.node(name, dotAttributes{latent: word{"true", arrow}})}, []int{u, v}, arrow)
		}
	}
}

// node returns the node with a name, which gets some attributes if it is new.
func (r *dotReader) node(name word, attributes dotAttributes) int {
	v, known := r.b.byName[name.text]
	if !known {
		v, r.nodes = r.b.add(name, 0), append(r.nodes, dotNode{dotAttributes: attributes})
	}
	return v
}

// subgraph reads a block, and returns all the nodes that the subgraph of that name has had.
func (r *dotReader) subgraph(name string, outer dotScope) []int {
	key, first := subgraphName{outer.owner, name}, len(r.mentioned)
	s := r.subgraphs[key]
	if s == nil {
		s = &subgraph{scope: outer}
		s.scope.owner, s.scope.depth = s, outer.depth+1
	}
	if r.block(&s.scope); name == "" {
		return r.mentioned[first:]
	}
	r.subgraphs[key], s.nodes = s, append(s.nodes, r.mentioned[first:]...)
	return s.nodes
}

// nodes = id [ ":" id [ ":" id ] ] { "," id } | [ "subgraph" [ id ] ] block
func (r *dotReader) endpoint(scope dotScope) (nodes []int, isNode bool) {
	first, name := len(r.mentioned), ""
	if r.acceptKeyword("subgraph") && !r.at('{') {
		name = r.id(`"{"`).text
		if !r.at('{') {
			r.unexpected(`"{"`)
		}
	}
	if r.at('{') {
		return r.subgraph(name, scope), false
	}
	for more := true; more; more = r.accept(',') {
		name := r.id("a node")
		for r.accept(':') {
			r.id("a port")
		}
		r.mentioned = append(r.mentioned, r.node(name, scope.node))
	}
	return r.mentioned[first:], true
}
