// Graphviz's DOT as an open DAG (Definition 7): each node is an abstract wire, and each that is no input
// has an abstract channel from its parents. The attributes input and output mark the boundary.

package network

import (
	"cmp"
	"strings"

	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

const (
	maxNesting = 1000
	maxEdges   = 10_000_000
)

// dotAttributes are the attributes that have a meaning here. One that is not given has no text.
type dotAttributes struct{ input, output, dir, latent, selected textio.Word }

type dotNode struct {
	dotAttributes
	parents []int
	edge    source.Span // the last one into the node
}

type dotReader struct {
	*textio.Scanner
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
		Scanner: textio.NewScanner(file, textio.Syntax{
			Punctuation: "{}[]=:-+<>()&|*,", Separators: ";", LineComment: '#', CComments: true, Unescape: unescaper.Replace,
		}),
		b: newBuilder(file), subgraphs: map[subgraphName]*subgraph{},
	}
	r.AcceptKeyword("strict")
	if r.isDagitty = r.AcceptKeyword("dag"); !r.isDagitty && !r.AcceptKeyword("digraph") {
		r.Unexpected("digraph or dag, since a network is directed")
	}
	if !r.At('{') {
		r.b.Name = r.id(`"{"`).Text
	}
	if r.block(&dotScope{}); !r.AtEnd() {
		r.Unexpected("only one graph")
	}
	return r.openDAG()
}

// id = word | numeral | string { "+" string } | "<" html ">"
func (r *dotReader) id(expected string) textio.Word {
	start := r.Offset
	switch {
	case r.At('<'):
		return r.html()
	case r.At('-') && start+1 < len(r.Text) && (textio.IsDigit(r.Text[start+1]) || r.Text[start+1] == '.'):
		r.Expect('-')
		end := r.Word(expected).End
		return textio.Word{Text: r.Text[start:end], Span: textio.Span(start, int(end))}
	}
	quoted, w := r.At('"'), r.Word(expected)
	if !quoted || !r.At('+') {
		return w
	}
	parts := []string{w.Text}
	for r.Accept('+') {
		more := r.Word("a string")
		parts, w.End = append(parts, more.Text), more.End
	}
	return textio.Word{Text: strings.Join(parts, ""), Span: w.Span}
}

func (r *dotReader) html() textio.Word {
	start, depth := r.Offset, 0
	for i := start; i < len(r.Text); i++ {
		switch r.Text[i] {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				r.MoveTo(i + 1)
				return textio.Word{Text: r.Text[start+1 : i], Span: textio.Span(start, i+1)}
			}
		}
	}
	textio.Failf(r.Here(), `this "<" is never closed`)
	return textio.Word{}
}

// block = "{" { ( "graph" | "node" | "edge" ) attributes | id "=" id | nodes { "->" nodes } attributes } "}"
func (r *dotReader) block(scope *dotScope) {
	if scope.depth+1 >= maxNesting {
		textio.Failf(r.Here(), "subgraphs are nested %d deep, which is the limit", maxNesting)
	}
	r.Expect('{')
	for !r.Accept('}') {
		switch {
		case r.AcceptKeyword("graph"):
			r.attributes(&dotAttributes{})
		case r.AcceptKeyword("node"):
			r.attributes(&scope.node)
		case r.AcceptKeyword("edge"):
			r.attributes(&scope.edge)
		case !r.graphAttribute():
			r.statement(*scope)
		}
	}
}

func (r *dotReader) graphAttribute() bool {
	start := r.Offset
	if r.At('{') {
		return false
	}
	if r.id(`a node or "}"`); !r.Accept('=') {
		r.MoveTo(start)
		return false
	}
	r.id("a value")
	return true
}

// attributes = { "[" { id [ "=" id ] } "]" }
func (r *dotReader) attributes(a *dotAttributes) {
	for r.Accept('[') {
		for !r.Accept(']') {
			name := r.id(`an attribute or "]"`)
			value := textio.Word{Text: "true", Span: name.Span}
			if r.Accept('=') {
				value = r.id("a value")
			}
			r.Accept(',')
			switch name.Text {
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

func (r *dotReader) atEdge() bool { return r.At('-') || r.isDagitty && r.At('<') }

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
			textio.Failf(r.File.At(arrow.Span), "the graph has more than the limit of 10 million edges")
		}
		switch arrow.Text {
		case "->":
			r.join(left, right, arrow.Span)
		case "<-":
			r.join(right, left, arrow.Span)
		default:
			r.confound(left, right, arrow.Span)
		}
		left = right
	}
	if r.attributes(&scope.edge); isEdge && scope.edge.dir.Text != "" && scope.edge.dir.Text != "forward" {
		source.Fail(r.File.At(scope.edge.dir.Span).Errorf("an edge with dir=%s does not point from a parent to its child",
			scope.edge.dir.Text).
			WithHint("write each edge as parent -> child, and a hidden common cause as a node"))
	}
}

func (r *dotReader) arrow() textio.Word {
	for _, arrow := range []string{"->", "<->", "<-"} {
		if start := r.Offset; strings.HasPrefix(r.Text[start:], arrow) {
			r.MoveTo(start + len(arrow))
			return textio.Word{Text: arrow, Span: textio.Span(start, start+len(arrow))}
		}
	}
	source.Fail(r.Here().Errorf(`expected "->"`).WithHint("a network has only directed edges, and a name with - in it needs quotes"))
	return textio.Word{}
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
			name := textio.Word{Text: strings.Join(r.b.names([]int{min(u, v), max(u, v)}), " <-> "), Span: arrow}
			r.join([]int{r.node(name, dotAttributes{latent: textio.Word{Text: "true", Span: arrow}})}, []int{u, v}, arrow)
		}
	}
}

// node returns the node with a name, which gets some attributes if it is new.
func (r *dotReader) node(name textio.Word, attributes dotAttributes) int {
	v, known := r.b.byName[name.Text]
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
	if r.AcceptKeyword("subgraph") && !r.At('{') {
		name = r.id(`"{"`).Text
		if !r.At('{') {
			r.Unexpected(`"{"`)
		}
	}
	if r.At('{') {
		return r.subgraph(name, scope), false
	}
	for more := true; more; more = r.Accept(',') {
		name := r.id("a node")
		for r.Accept(':') {
			r.id("a port")
		}
		r.mentioned = append(r.mentioned, r.node(name, scope.node))
	}
	return r.mentioned[first:], true
}
