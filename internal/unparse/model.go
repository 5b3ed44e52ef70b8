package unparse

// This file writes a graph as a model. Where a variable is not set exactly once, ones and cap make up for it.

import (
	"slices"
	"strings"

	"sdc/diagram"
)

// net writes g as its scalars beside a model of the rest.
func (p *printer) net(g *diagram.Graph) *term {
	rest := *g
	rest.Edges = nil
	var scalars, terms []*term
	for _, edge := range g.Edges {
		if t := p.term(edge.Of); len(edge.In)+len(edge.Out) == 0 {
			scalars = append(scalars, t)
		} else {
			rest.Edges, terms = append(rest.Edges, edge), append(terms, t)
		}
	}
	if len(g.Wires) > 0 {
		scalars = append(scalars, p.model(&rest, terms, nil))
	}
	return multiply(scalars)
}

// around returns the graph whose one edge is d.
func around(d *diagram.Diagram) *diagram.Graph {
	g := diagram.Boundary(d.In, d.Out)
	g.Edges = []diagram.Edge{{Of: d, In: g.In, Out: g.Out}}
	return g
}

// A modelWriter writes the statements of one model.
type modelWriter struct {
	*printer
	graph *diagram.Graph
	// terms has the term of each edge, until it is written.
	terms []*term
	scope *names
	// name is "" for a variable that is not yet set.
	name []string
	// setter has one more than the first edge into each variable.
	setter []int
	lines  []*term
}

// model writes g, given the term of each edge and the statements that come first.
func (p *printer) model(g *diagram.Graph, terms, prelude []*term) *term {
	m := &modelWriter{
		printer: p, graph: g, terms: terms, scope: p.names.inner(), lines: prelude,
		name: make([]string, len(g.Wires)), setter: make([]int, len(g.Wires)),
	}
	for i, edge := range slices.Backward(g.Edges) {
		for _, v := range edge.Out {
			m.setter[v] = i + 1
		}
	}
	inputs, caps := m.set(g.In)
	m.lines = append(m.lines, caps...)
	for i, v := range g.In {
		inputs[i] += " : " + p.wires[g.Wires[v]]
	}
	for i := range g.Edges {
		m.edge(i)
	}
	for v := range g.Wires {
		m.read(diagram.Var(v))
	}
	head := word("model (" + strings.Join(inputs, ", ") + ") -> (" + strings.Join(m.outputs(), ", ") + ") {")
	body := join(atomLevel, m.lines...)
	if len(m.lines) == 1 && m.asWritten && body.depth == 0 {
		body = join(atomLevel, word(" "), body, word(" "))
	} else {
		body.indented = len(m.lines) > 0
	}
	t := join(atomLevel, head, body, word("}"))
	t.depth += 2
	return t.between(make([]*end, len(g.In)), make([]*end, len(g.Out)))
}

func (m *modelWriter) freshName(v diagram.Var) string {
	if m.graph.NameOf != nil {
		if name := m.graph.NameOf(v); name != "" {
			return m.scope.fresh(name)
		}
	}
	wire := m.wires[m.graph.Wires[v]]
	return m.scope.fresh(strings.ToLower(wire[strings.LastIndex(wire, ".")+1:]))
}

// on writes some wiring on the wire of v.
func (m *modelWriter) on(v diagram.Var, wiring func(diagram.Type) *diagram.Diagram) string {
	return m.spell(wiring(m.graph.Wires[v : v+1])).String()
}

func ones(t diagram.Type) *diagram.Diagram { return diagram.Flip(diagram.Discard(t)) }

// set names variables. One that is already set gets a second name, and a cap that ties the two.
func (m *modelWriter) set(vars []diagram.Var) (names []string, caps []*term) {
	for _, v := range vars {
		name := m.freshName(v)
		if m.name[v] == "" {
			m.name[v] = name
		} else {
			caps = append(caps, word("factor "+m.on(v, diagram.Cap)+"("+m.name[v]+", "+name+")"))
		}
		names = append(names, name)
	}
	return names, caps
}

// read returns the name of v, after the statement that sets it.
func (m *modelWriter) read(v diagram.Var) string {
	if m.name[v] == "" && m.setter[v] > 0 {
		m.edge(m.setter[v] - 1)
	}
	if m.name[v] == "" {
		m.name[v] = m.freshName(v)
		m.lines = append(m.lines, word(m.name[v]+" <- "+m.on(v, ones)))
	}
	return m.name[v]
}

func (m *modelWriter) edge(i int) {
	t, in, out := m.terms[i], m.graph.Edges[i].In, m.graph.Edges[i].Out
	if t == nil {
		return
	}
	m.terms[i] = nil
	if len(in) == 0 && len(out) > 0 && !slices.ContainsFunc(out, func(v diagram.Var) bool { return m.name[v] == "" }) {
		t, in, out = enclose("flip(", t), out, nil
	}
	t = t.atLeast(atomLevel)
	if len(in) > 0 {
		args := make([]string, len(in))
		for j, v := range in {
			args[j] = m.read(v)
		}
		t = join(atomLevel, t, word("("+strings.Join(args, ", ")+")"))
	}
	names, caps := m.set(out)
	start := "factor "
	if len(out) > 0 {
		start = strings.Join(names, ", ") + " <- "
	}
	m.lines = append(append(m.lines, join(atomLevel, word(start), t)), caps...)
}

// outputs names the outputs, each differently.
func (m *modelWriter) outputs() []string {
	names := make([]string, len(m.graph.Out))
	listed := make([]bool, len(m.name))
	for i, v := range m.graph.Out {
		names[i] = m.name[v]
		if listed[v] {
			names[i] = m.freshName(v)
			m.lines = append(m.lines, word(names[i]+" <- "+m.on(v, diagram.ID)+"("+m.name[v]+")"))
		}
		listed[v] = true
	}
	return names
}
