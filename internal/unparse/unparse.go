// Package unparse writes diagrams back as .sd source: one expression, or a script that stands alone.
package unparse

import (
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
)

// Expr returns d as one expression, valid where its boxes and wires are in scope by their names.
// It calls the standard library where d did. It writes the norm of an infer as a plain norm.
func Expr(d *diagram.Diagram) string { return newPrinter().expr(d).String() }

// AsWritten is Expr for people to read. It keeps the names of lets, calls and queries, and breaks long lines.
func AsWritten(d *diagram.Diagram) string {
	p := newPrinter()
	p.asWritten = true
	return Wrapped(p.expr(d).String())
}

func (p *printer) expr(d *diagram.Diagram) *term {
	wires, boxes := Contents(d)
	for _, w := range wires {
		p.wires[w], p.hidden[firstName(w.Name)] = w.Name, true
	}
	for _, b := range boxes {
		p.boxes[b], p.hidden[firstName(b.Name)] = b.Name, true
	}
	for name := range p.hidden {
		p.names.reserve(name)
	}
	p.survey(d)
	for _, b := range boxes {
		if isWrittenInPlace(b) {
			p.boxes[b] = p.names.fresh(wish(b))
			p.lets = append(p.lets, word("let "+p.boxes[b]+" : "+p.signature(b)+" = "+b.Name))
		}
	}
	return p.withLets(d, p.term(d))
}

const (
	// deepest is how far brackets, or lets in an expression, may nest.
	deepest = 50
	// longestRepeated is the size of the largest part that is written out again at each use.
	longestRepeated = 4
)

// A printer writes diagrams that share one scope.
type printer struct {
	names *names
	wires map[*diagram.Wire]string
	boxes map[*diagram.Box]string
	// hidden has the built-in and standard names that a wire or box may have taken.
	hidden map[string]bool
	// keepNames gives each of the user's named parts a let, shared or not.
	keepNames bool
	// asWritten writes each named part and query by its name.
	asWritten bool

	nodes map[*diagram.Diagram]*node
	lets  []*term
}

// A node is what the printer knows of one part.
type node struct {
	uses int
	// size counts the words of the part, up to a little more than longestRepeated.
	size int
	// let is its name, once it has one.
	let string
}

func newPrinter() *printer {
	return &printer{
		names:  newNames(),
		hidden: map[string]bool{},
		wires:  map[*diagram.Wire]string{},
		boxes:  map[*diagram.Box]string{},
		nodes:  map[*diagram.Diagram]*node{},
	}
}

// isCall reports whether a named part is written as its name, with any arguments.
func (p *printer) isCall(named *diagram.Diagram) bool {
	name := named.Name
	return (name.Library || name.Folded || p.asWritten) && !p.hidden[name.Text]
}

// survey counts the uses of each part that will be written, and returns the size of d.
func (p *printer) survey(d *diagram.Diagram) int {
	if n := p.nodes[d]; n != nil {
		n.uses++
		return n.size
	}
	n := &node{uses: 1, size: 1}
	p.nodes[d] = n
	if p.asWritten && d.Query != nil {
		return n.size
	}
	parts := d.Parts
	switch d.Op {
	case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpCap:
		n.size += len(d.In) / 3
	case diagram.OpLog:
		parts = d.Parts[0].Parts
	case diagram.OpNamed:
		if p.isCall(d) {
			p.names.reserve(d.Name.Text)
			parts = d.Name.Args
		}
	case diagram.OpNet:
		n.size += longestRepeated
		for _, edge := range d.Net.Edges {
			p.survey(edge.Of)
		}
	case diagram.OpSeq, diagram.OpPar:
		parts = slices.Compact(slices.Clone(parts)) // a run is written once
	default:
	}
	for _, part := range parts {
		n.size = min(n.size+p.survey(part), longestRepeated+1)
	}
	return n.size
}

// needsLet reports whether d is written once, under a name.
func (p *printer) needsLet(d *diagram.Diagram) bool {
	n := p.nodes[d]
	switch {
	case n == nil || d.Unnamed().Op == diagram.OpNumber || p.asWritten && d.Op == diagram.OpNamed && p.isCall(d):
		return false
	case d.Op == diagram.OpNamed && p.keepNames && !p.isCall(d):
		return true
	}
	return n.uses > 1 && n.size > longestRepeated
}

// term writes d, or its name.
func (p *printer) term(d *diagram.Diagram) *term {
	n := p.nodes[d]
	if n != nil && n.let != "" {
		return known(d, word(n.let))
	}
	t := p.spell(d)
	if n == nil || !p.needsLet(d) && t.depth < deepest {
		return t
	}
	n.let = "part"
	if d.Op == diagram.OpNamed && !p.isCall(d) {
		n.let = d.Name.Text
	}
	n.let = p.names.fresh(n.let)
	p.lets = append(p.lets, join(sumLevel, word("let "+n.let+" = "), asDiagram(t)))
	return known(d, word(n.let))
}

// known gives t the wires of d. Whatever wiring is inside t gets no help from outside it.
func known(d *diagram.Diagram, t *term) *term {
	return t.between(make([]*end, len(d.In)), make([]*end, len(d.Out)))
}

func (p *printer) spell(d *diagram.Diagram) *term {
	if p.asWritten && d.Query != nil {
		return known(d, word(d.Query.Source(d.Required)))
	}
	switch d.Op {
	case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpCap:
		return p.wiring(d, false)
	case diagram.OpFlip:
		return p.flip(d.Parts[0])
	case diagram.OpSeq:
		return p.sequence(d)
	case diagram.OpPar:
		return p.product(d.Parts)
	case diagram.OpSum:
		return p.sum(d)
	case diagram.OpQuotient:
		return quotient(p.term(d.Parts[0]), p.term(d.Parts[1]))
	case diagram.OpRepeat:
		return repeat(d.Count, p.term(d.Parts[0]))
	case diagram.OpNet:
		return p.net(d.Net)
	case diagram.OpNamed:
		if p.isCall(d) {
			return known(d, p.call(d.Name))
		}
		return p.term(d.Parts[0])
	case diagram.OpBox:
		if d.Box.Equals != nil {
			return p.spell(d.Box.Equals)
		}
		return known(d, word(p.boxes[d.Box]))
	case diagram.OpPoint:
		return known(d, word(p.point(d.Out[0], d.Count)))
	case diagram.OpNumber:
		return numberOf(d)
	case diagram.OpLogBox:
		inner := p.term(d.Parts[0])
		return enclose("logbox(", inner).between(slices.Concat(inner.in, inner.out), nil)
	case diagram.OpLog:
		return frame("log(", asDiagram(p.term(d.Parts[0].Parts[0])))
	case diagram.OpExp:
		return frame("exp(", asDiagram(p.term(d.Parts[0])))
	case diagram.OpSupport:
		return frame("support(", p.term(d.Parts[0]))
	case diagram.OpArgmax:
		return frame("argmax(", p.term(d.Parts[0]))
	case diagram.OpCollapse:
		return frame("collapse(", p.term(d.Parts[0]))
	case diagram.OpMean:
		return known(d, enclose("mean(", p.term(d.Parts[0])))
	case diagram.OpCov:
		return known(d, enclose("cov(", p.term(d.Parts[0])))
	case diagram.OpNorm:
		return frame("norm(", p.term(d.Parts[0]))
	default: // a loop that was too long to write out
		return known(d, word("…"))
	}
}

func frame(opening string, inner *term) *term {
	return enclose(opening, inner).between(inner.in, inner.out)
}

func (p *printer) call(name *diagram.Name) *term {
	head := name.Text
	if len(name.Types) > 0 && !p.argumentsDecide(name) {
		head += p.typeArguments(name.Types)
	}
	if name.Args == nil {
		return word(head)
	}
	args := make([]*term, len(name.Args))
	for i, arg := range name.Args {
		args[i] = p.term(arg)
	}
	return enclose(head+"(", commas(args)...)
}

// argumentsDecide reports whether a library call can do without its type arguments. It can if each is
// one wire, since no other choice has as few that are 1. The input of a closed model may be 1 as well;
// it never comes last. A reader also needs no type that is all the inputs, or outputs, of an argument.
func (p *printer) argumentsDecide(name *diagram.Name) bool {
	if len(name.Args) == 0 {
		return false
	}
	closed := len(name.Args[0].In) == 0
	for i, t := range name.Types {
		switch {
		case len(t) == 0 && closed && i < len(name.Types)-1:
			closed = false
		case p.asWritten && len(t) > 1 && slices.ContainsFunc(name.Args, func(arg *diagram.Diagram) bool {
			return slices.Equal(t, arg.In) || slices.Equal(t, arg.Out)
		}):
		case len(t) != 1:
			return false
		}
	}
	return true
}

func (p *printer) point(w *diagram.Wire, position int) string {
	if w.Labels == nil {
		return p.wires[w] + "[" + strconv.Itoa(position) + "]"
	}
	return p.wires[w] + "." + source.Quote(w.Labels[position])
}

func (p *printer) typeArguments(types []diagram.Type) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = p.typeText(t)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// typeText writes t with the names that its wires have here.
func (p *printer) typeText(t diagram.Type) string {
	renamed := make(diagram.Type, len(t))
	for i, w := range t {
		if i > 0 && w == t[i-1] {
			renamed[i] = renamed[i-1]
		} else {
			renamed[i] = &diagram.Wire{Name: p.wires[w], Kind: w.Kind}
		}
	}
	return renamed.String()
}

func (p *printer) signature(b *diagram.Box) string {
	if b.Signed() {
		return p.typeText(b.In) + " ~> " + p.typeText(b.Out)
	}
	return p.typeText(b.In) + " -> " + p.typeText(b.Out)
}

// withLets puts the lets before body, the term of d. Many go into a model, where they do not nest.
func (p *printer) withLets(d *diagram.Diagram, body *term) *term {
	if len(p.lets) > deepest {
		return p.model(around(d), []*term{body}, p.lets)
	}
	var parts []*term
	for _, let := range p.lets {
		parts = append(parts, let, word(" in\n"))
	}
	return join(sumLevel, append(parts, body)...)
}
