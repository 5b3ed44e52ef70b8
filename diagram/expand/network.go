package expand

// This file applies conditions to a model that is written out.

import (
	"slices"
	"sort"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A Network is a model's graph with its named inner models opened, ready to take conditions.
type Network struct {
	diagram.Graph
	parts  []*part
	points *diagram.Points
	// fed marks the variables that a condition has given a value, or moved: they are inputs no longer.
	fed map[diagram.Var]bool
	// cut marks the variables that are intervened on. Their mechanisms write to variables that nothing reads.
	cut    map[diagram.Var]bool
	asked  []diagram.Var
	values []diagram.Edge
	// seen are the variables that are observed at the positions seenAt.
	seen   []diagram.Var
	seenAt []int
}

// A part is the model, or an inner one, whose variables start at first.
type part struct {
	first  diagram.Var
	prefix string
	graph  *diagram.Graph
	*numbering
	inners []*part
}

// NetworkOf returns the network of d, which is the expansion of m.
func NetworkOf(m *typed.Model, d *diagram.Diagram) (*Network, error) {
	n := &Network{points: &diagram.Points{}, fed: map[diagram.Var]bool{}, cut: map[diagram.Var]bool{}}
	g := d.Unnamed().Net
	n.In, n.Out = g.In, g.Out
	if m.Size >= diagram.Limit {
		return nil, diagram.ErrTooLarge
	}
	n.open(m, g, "")
	n.NameOf = namer(n.parts)
	return n, nil
}

func namer(parts []*part) func(diagram.Var) string {
	return func(v diagram.Var) string {
		p := parts[sort.Search(len(parts), func(i int) bool { return parts[i].first > v })-1]
		if v -= p.first; int(v) >= len(p.graph.Wires) {
			return ""
		}
		name := p.graph.NameOf(v)
		if name == "" {
			return ""
		}
		return p.prefix + name
	}
}

func (n *Network) open(m *typed.Model, g *diagram.Graph, prefix string) *part {
	first := diagram.Var(len(n.Wires))
	p := &part{first: first, prefix: prefix, graph: g, numbering: numberingOf(m)}
	if n.parts = append(n.parts, p); len(n.parts) == 1 && len(m.Inners) == 0 {
		n.Wires, n.Edges = slices.Clip(g.Wires), g.Edges
		return p
	}
	n.Wires = append(n.Wires, g.Wires...)
	edges, inners := g.Edges, m.Inners
	for i := range m.Steps {
		count := edgeCount(m.Steps[i : i+1])
		for _, edge := range edges[:count] {
			n.Edges = append(n.Edges, diagram.Edge{Of: edge.Of, In: shifted(edge.In, first), Out: shifted(edge.Out, first)})
		}
		if edges = edges[count:]; len(inners) == 0 || inners[0].Step != i {
			continue
		}
		// An identity on each side keeps the inner variables apart, so that do reaches only the one it names.
		edge := n.Edges[len(n.Edges)-1]
		start, inside := diagram.Var(len(n.Wires)), edge.Of.Unnamed().Net
		n.Edges[len(n.Edges)-1] = diagram.Edge{Of: diagram.ID(edge.Of.In), In: edge.In, Out: shifted(inside.In, start)}
		p.inners = append(p.inners, n.open(inners[0].Model, inside, prefix+inners[0].Name+"."))
		n.Edges = append(n.Edges, diagram.Edge{Of: diagram.ID(edge.Of.Out), In: shifted(inside.Out, start), Out: edge.Out})
		inners = inners[1:]
	}
	return p
}

// edgeCount returns how many edges some steps are, once written out.
func edgeCount(steps []typed.Step) (count int) {
	for _, step := range steps {
		if step.Loop == nil {
			count++
		} else {
			count += step.Loop.Len() * edgeCount(step.Loop.Steps)
		}
	}
	return count
}

// Vars returns the variables of some ranges.
func (n *Network) Vars(ranges ...typed.Range) (vars []diagram.Var) {
	for _, r := range ranges {
		p := n.parts[0]
		for _, inner := range r.Path {
			p = p.inners[inner]
		}
		vars = append(vars, shifted(p.vars(nil, r), p.first)...)
	}
	return vars
}

func shifted(vars []diagram.Var, by diagram.Var) []diagram.Var {
	if by == 0 {
		return vars
	}
	moved := make([]diagram.Var, len(vars))
	for i, v := range vars {
		moved[i] = v + by
	}
	return moved
}

// Clone returns a network that takes conditions of its own. N must have none yet.
func (n *Network) Clone() *Network {
	clone := *n
	clone.fed, clone.cut = map[diagram.Var]bool{}, map[diagram.Var]bool{}
	return &clone
}

// Named returns the variables that have a name.
func (n *Network) Named() []diagram.Var {
	var vars []diagram.Var
	for v := range diagram.Var(len(n.Wires)) {
		if n.NameOf(v) != "" {
			vars = append(vars, v)
		}
	}
	return vars
}

// Fix gives each variable the value at its position.
func (n *Network) Fix(role typed.Role, vars []diagram.Var, positions []int) {
	if role == typed.Observe {
		n.seen, n.seenAt = append(n.seen, vars...), append(n.seenAt, positions...)
		return
	}
	for i, v := range vars {
		n.give(role, vars[i:i+1], n.points.State(n.Wires[v], positions[i]))
	}
}

// give applies a condition. If state is nil, the variables become inputs.
func (n *Network) give(role typed.Role, vars []diagram.Var, state *diagram.Diagram) {
	for _, v := range vars {
		if role != typed.Observe { // do on a whole family may reach an input too
			n.fed[v] = true
		}
		if role == typed.Intervene {
			n.cut[v] = true
		}
	}
	switch {
	case state == nil:
		n.asked = append(n.asked, vars...)
	case role == typed.Observe:
		n.values = append(n.values, diagram.Edge{Of: diagram.Flip(state), In: vars})
	default:
		n.values = append(n.values, diagram.Edge{Of: state, Out: vars})
	}
}

// Joint returns the unnormalised diagram into the targets, under the conditions so far.
func (n *Network) Joint(targets []diagram.Var) *diagram.Diagram {
	g := n.Graph
	g.Wires = slices.Clip(g.Wires)
	g.In = slices.DeleteFunc(slices.Clone(n.In), func(v diagram.Var) bool { return n.fed[v] })
	g.In, g.Out = append(g.In, n.asked...), targets
	g.Edges = make([]diagram.Edge, 0, len(n.Edges)+len(n.values)+len(n.seen))
	// Each variable is still set before its use: given values come first, and evidence last.
	for _, edge := range n.values {
		if len(edge.Out) > 0 {
			g.Edges = append(g.Edges, edge)
		}
	}
	for _, edge := range n.Edges {
		for i, v := range edge.Out {
			if n.cut[v] {
				edge.Out = slices.Clone(edge.Out)
				edge.Out[i], g.Wires = diagram.Var(len(g.Wires)), append(g.Wires, g.Wires[v])
			}
		}
		g.Edges = append(g.Edges, edge)
	}
	for _, edge := range n.values {
		if len(edge.Out) == 0 {
			g.Edges = append(g.Edges, edge)
		}
	}
	for i, v := range n.seen {
		g.Edges = append(g.Edges, diagram.Edge{Of: n.points.Effect(n.Wires[v], n.seenAt[i]), In: n.seen[i : i+1 : i+1]})
	}
	return diagram.Net(&g)
}

func (n *Network) condition(c typed.Condition, state *diagram.Diagram) {
	vars := n.Vars(c.Vars...)
	if c.Positions == nil {
		n.give(c.Role, vars, state)
		return
	}
	for i, position := range c.Positions {
		if position != typed.Missing && c.Items != nil {
			n.give(c.Role, vars[i:i+1], realItem(c.Items, position))
		} else if position != typed.Missing {
			n.Fix(c.Role, vars[i:i+1], []int{int(position)})
		}
	}
}
