package expand

// This file expands models, and total.

import (
	"slices"
	"sort"
	"strconv"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// A numbering maps the variables of models to those of a graph, where a type parameter may take several.
type numbering struct {
	// starts has the first graph variable of each model variable, and then the number of graph variables.
	// It is nil while they are the same.
	starts []diagram.Var
	count  diagram.Var
}

func (n *numbering) add(m *typed.Model) {
	if n.starts == nil {
		if !slices.ContainsFunc(m.Types, func(t diagram.Type) bool { return len(t) != 1 }) {
			n.count += diagram.Var(len(m.Vars))
			return
		}
		for v := range n.count + 1 {
			n.starts = append(n.starts, v)
		}
	}
	for _, v := range m.Vars {
		n.count = min(n.count+diagram.Var(len(m.Types[v.Type])), diagram.Limit+1)
		n.starts = append(n.starts, n.count)
	}
}

// vars returns the graph variables of some model variables.
func (n *numbering) vars(list []diagram.Var) (vars []diagram.Var) {
	if n.starts == nil {
		return slices.Clip(list)
	}
	for _, i := range list {
		for v := n.starts[i]; v < n.starts[i+1]; v++ {
			vars = append(vars, v)
		}
	}
	return vars
}

// name returns the name of a graph variable of the model m alone. The wires of a type parameter are x.1, x.2 and so on.
func (n *numbering) name(m *typed.Model, v diagram.Var) string {
	if n.starts == nil {
		return m.Name(v)
	}
	i := sort.Search(len(m.Vars), func(i int) bool { return n.starts[i+1] > v })
	name := m.Name(diagram.Var(i))
	if name != "" && n.starts[i+1] > n.starts[i]+1 {
		name += "." + strconv.Itoa(int(v-n.starts[i])+1)
	}
	return name
}

func (x *expander) model(e *typed.Expr) *diagram.Diagram {
	m := e.Model
	for _, let := range m.Lets {
		x.bound[let.Symbol] = x.expr(let.Value)
	}
	var n numbering
	if n.add(m); n.count > diagram.Limit {
		x.tooLarge(e)
	}
	x.spend(e, len(m.Steps)+int(n.count)/nodeCost)
	g := &diagram.Graph{In: n.vars(m.In), Out: n.vars(m.Out), Edges: make([]diagram.Edge, len(m.Steps))}
	g.Wires, g.NameOf = make(diagram.Type, 0, n.count), func(v diagram.Var) string { return n.name(m, v) }
	for _, v := range m.Vars {
		g.Wires = append(g.Wires, m.Types[v.Type]...)
	}
	shared := map[*typed.Expr]*diagram.Diagram{} // the rounds of a loop often apply one expression
	for i, step := range m.Steps {
		d, draws := shared[step.Of], x.draws
		if d == nil {
			if d = x.expr(step.Of); x.draws == draws {
				shared[step.Of] = d
			}
		}
		g.Edges[i] = diagram.Edge{Of: d, In: n.vars(m.Ports[step.In:step.Out]), Out: n.vars(m.Ports[step.Out:step.End])}
	}
	for _, inner := range m.Inners {
		if inner.Exposed != nil {
			g.Edges[inner.Step].Of = exposing(inner, g.Edges[inner.Step].Of)
		}
	}
	return diagram.Net(g)
}

// exposing returns the inner model d with the variables that the outer one reads as further outputs.
func exposing(inner typed.Inner, d *diagram.Diagram) *diagram.Diagram {
	var n numbering
	n.add(inner.Model)
	g := *d.Unnamed().Net
	g.Out = slices.Concat(g.Out, n.vars(inner.Exposed))
	return diagram.Net(&g)
}

// total keeps as outputs, first, every wire that leaves a box and is not an output already (13).
func (x *expander) total(e *typed.Expr, f *diagram.Diagram) *diagram.Diagram {
	if f.Weight > nodeCost*diagram.Limit {
		x.tooLarge(e)
	}
	g, err := diagram.Open(diagram.Named(&diagram.Name{}, f), func(d *diagram.Diagram) bool {
		return d.Op == diagram.OpCap || d.Op == diagram.OpFlip && !permutes(d.Parts[0]) || d.Op == diagram.OpNamed && d.Name.OneBox
	})
	if err != nil {
		x.tooLarge(e)
	}
	x.spend(e, nodeCost*len(g.Edges))
	isOutput := make([]bool, len(g.Wires))
	for _, v := range g.Out {
		isOutput[v] = true
	}
	var hidden []diagram.Var
	for _, edge := range g.Edges {
		if bends(edge.Of) {
			x.failf(e, "total needs a diagram without cap, cup or merge")
		}
		for _, v := range edge.Out {
			if !isOutput[v] {
				hidden = append(hidden, v)
			}
		}
	}
	g.Out = append(hidden, g.Out...)
	return diagram.Net(g)
}

func permutes(d *diagram.Diagram) bool {
	op := d.Unnamed().Op
	return op == diagram.OpID || op == diagram.OpSwap
}

// bends reports whether d is a cap, cup or merge of at least one wire.
func bends(d *diagram.Diagram) bool {
	if d.Op == diagram.OpFlip {
		d = d.Parts[0].Unnamed()
	}
	return (d.Op == diagram.OpCap || d.Op == diagram.OpCopy) && len(d.In) > 0
}
