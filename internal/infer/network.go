package infer

// This file turns the last model of a session into a network, for the writers of other formats.

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sdc/diagram"
	"sdc/internal/formats/network"
	"sdc/internal/script"
)

// Network returns the session's last model, with each mechanism evaluated to a table.
func Network(ctx context.Context, session *script.Session) (*network.Network, error) {
	q, err := newInquiry(ctx, session)
	if err != nil {
		return nil, err
	}
	g := &q.network.Graph
	if len(q.named) < len(g.Wires) {
		return nil, fmt.Errorf("a network names every variable, but the model has one without a name; give each argument a line of its own")
	}
	n := &network.Network{Name: q.diagram.Name.Text, Inputs: indices(g.In), Outputs: indices(g.Out)}
	for v, w := range g.Wires {
		n.Variables = append(n.Variables, network.Variable{Name: q.names.Labels[v], Size: w.Size, States: w.Labels})
	}
	tables := map[*diagram.Diagram]network.Factor{}
	for _, edge := range g.Edges {
		for _, part := range separate(g, edge) {
			if len(part.Out) > 1 {
				return nil, fmt.Errorf("a network has one table for each variable, but %s and %s are set together",
					g.NameOf(part.Out[0]), g.NameOf(part.Out[1]))
			}
			factor, ok := tables[part.Of]
			if !ok {
				if factor, err = q.factor(part.Of); err != nil {
					return nil, err
				}
				tables[part.Of] = factor
			}
			factor.Inputs, factor.Output = indices(part.In), -1
			if len(part.Out) == 1 {
				factor.Output = int(part.Out[0])
			}
			n.Factors = append(n.Factors, factor)
		}
	}
	return n, nil
}

func indices(vars []diagram.Var) []int {
	list := make([]int, len(vars))
	for i, v := range vars {
		list[i] = int(v)
	}
	return list
}

// separate returns an edge as edges that read each variable once. An identity gives one for each wire.
func separate(g *diagram.Graph, edge diagram.Edge) (parts []diagram.Edge) {
	if edge.Of.Op == diagram.OpID {
		for i := range edge.In {
			parts = append(parts, diagram.Edge{Of: diagram.ID(edge.Of.In[i : i+1]), In: edge.In[i : i+1], Out: edge.Out[i : i+1]})
		}
		return parts
	}
	var distinct []diagram.Var
	local := func(vars []diagram.Var) (numbered []diagram.Var) {
		for _, v := range vars {
			if !slices.Contains(distinct, v) {
				distinct = append(distinct, v)
			}
			numbered = append(numbered, diagram.Var(slices.Index(distinct, v)))
		}
		return numbered
	}
	in := local(edge.In)
	inputs := slices.Clone(distinct)
	if len(inputs) < len(edge.In) {
		inner := &diagram.Graph{In: local(inputs), Out: local(edge.Out)}
		inner.Wires, inner.Edges = g.TypeOf(distinct), []diagram.Edge{{Of: edge.Of, In: in, Out: inner.Out}}
		edge = diagram.Edge{Of: diagram.Net(inner), In: inputs, Out: edge.Out}
	}
	return []diagram.Edge{edge}
}

// factor evaluates a mechanism, unless it is abstract.
func (q *inquiry) factor(d *diagram.Diagram) (network.Factor, error) {
	if d.Abstract {
		return network.Factor{Channel: len(d.Out) > 0}, nil
	}
	table, err := q.table(d)
	if err != nil {
		return network.Factor{}, err
	}
	data, exact := table.Floats()
	if !exact {
		return network.Factor{}, fmt.Errorf("a table of the model has an entry too small or too large for a network file")
	}
	const rounding = 1e-12
	factor := network.Factor{Table: data, Channel: len(d.Out) > 0}
	for row := range slices.Chunk(data, int(d.Out.Entries())) {
		factor.Channel = factor.Channel && math.Abs(floats.Sum(row)-1) < rounding
	}
	return factor, nil
}
