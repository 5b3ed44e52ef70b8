// The graph of a network as a diagram, for drawing.

package network

import (
	"slices"

	"sdc/diagram"
)

// DAG returns n as abstract boxes. Each decision is set from its parents, and each utility is a variable too.
// Only a network that hides some variable has outputs.
func (n *Network) DAG() *diagram.Diagram {
	g := &diagram.Graph{}
	for _, v := range n.Variables {
		g.Wires = append(g.Wires, Variable{Name: v.Name}.Wire())
	}
	factors := slices.Clone(n.Factors)
	for _, d := range n.Decisions {
		factors = append(factors, Factor{Inputs: d.Parents, Output: d.Variable})
	}
	for _, u := range n.Utilities {
		factors, g.Wires = append(factors, Factor{Inputs: u.Inputs, Output: len(g.Wires)}), append(g.Wires, Variable{Name: u.Name}.Wire())
	}
	setBy := slices.Repeat([]int{-1}, len(g.Wires))
	for i, f := range factors {
		if f.Output >= 0 {
			setBy[f.Output] = i
		}
	}
	for v, factor := range setBy {
		if factor < 0 && !slices.Contains(n.Inputs, v) {
			setBy[v], factors = len(factors), append(factors, Factor{Output: v})
		}
	}
	ordered, _ := parentsFirst(factors, func(v int) int { return setBy[v] })
	for _, f := range ordered {
		edge := diagram.Edge{In: vars(f.Inputs), Out: vars(f.scope()[len(f.Inputs):])}
		edge.Of = diagram.Of(&diagram.Box{In: g.TypeOf(edge.In), Out: g.TypeOf(edge.Out), Abstract: true})
		g.Edges = append(g.Edges, edge)
	}
	if g.In = vars(n.Inputs[len(n.Decisions):]); len(n.Outputs) < len(n.Variables) {
		g.Out = vars(n.Outputs)
	}
	g.NameOf = func(v diagram.Var) string { return g.Wires[v].Name }
	return diagram.Net(g)
}

func vars(indices []int) []diagram.Var {
	list := make([]diagram.Var, len(indices))
	for i, v := range indices {
		list[i] = diagram.Var(v)
	}
	return list
}
