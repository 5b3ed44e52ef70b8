package diagram

import "slices"

// A Var is a variable of a Graph: one connected wire, however often it is copied or bent.
type Var int32

// An Edge attaches a diagram to variables. In and Out match Of.In and Of.Out, and may repeat a variable.
type Edge struct {
	Of      *Diagram
	In, Out []Var
}

// A Graph is an open hypergraph. Its entry at values of In and Out is the sum, over all values of the
// variables that agree with them, of the product of the edges. A variable that nothing touches counts its size.
type Graph struct {
	// Wires has the wire of each variable.
	Wires   Type
	Edges   []Edge
	In, Out []Var
	// NameOf gives the name of a model's variable, or "" if it has none. It may be nil.
	NameOf func(Var) string
	// Members is set for the marginals of a rolled model. It has one for each of Out.
	Members []Members
	// Redundant is set by Open if some real variable is made equal to itself, which has no value.
	Redundant bool
}

// Boundary returns a graph without edges, which has a variable for each input and then for each output.
func Boundary(in, out Type) *Graph {
	vars := make([]Var, len(in)+len(out))
	for i := range vars {
		vars[i] = Var(i)
	}
	return &Graph{Wires: slices.Concat(in, out), In: vars[:len(in):len(in)], Out: vars[len(in):]}
}

// Add returns a new variable for each wire of t.
func (g *Graph) Add(t Type) []Var {
	vars := make([]Var, len(t))
	for i := range vars {
		vars[i] = Var(len(g.Wires) + i)
	}
	g.Wires = append(g.Wires, t...)
	return vars
}

// TypeOf returns the wires of some variables.
func (g *Graph) TypeOf(vars []Var) Type {
	t := make(Type, len(vars))
	for i, v := range vars {
		t[i] = g.Wires[v]
	}
	return t
}

// Root returns the root of v in a union-find forest, and halves the path to it.
func Root(parent []Var, v Var) Var {
	for ; parent[v] != v; v = parent[v] {
		parent[v] = parent[parent[v]]
	}
	return v
}

// Unite makes one tree of those of x and y. The lesser root stays, so a parent is never later than its child.
func Unite(parent []Var, x, y Var) {
	x, y = Root(parent, x), Root(parent, y)
	parent[max(x, y)] = min(x, y)
}
