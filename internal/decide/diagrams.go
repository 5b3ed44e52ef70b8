package decide

// This file makes the diagrams of a network's stages.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/network"
)

// A model is a network as boxes, with its evidence.
type model struct {
	// wires has one for each variable, and then for each link of a chain.
	wires diagram.Type
	// factors has the boxes of each factor, and gains has the utilities and then the value of each stage so far.
	factors [][]box
	gains   []box
	fixed   map[int]int
}

// A box is a table on some variables of the network.
type box struct {
	*diagram.Diagram
	in, out []int
}

func newModel(n *network.Network, fixed map[int]int) *model {
	m := &model{factors: make([][]box, len(n.Factors)), fixed: fixed}
	for _, v := range n.Variables {
		m.wires = append(m.wires, v.Wire())
	}
	for i, f := range n.Factors {
		links := []network.Factor{f}
		if f.Chain != nil {
			links = f.Links(func() int {
				m.wires = append(m.wires, m.wires[f.Output])
				return len(m.wires) - 1
			})
		}
		for _, link := range links {
			kind := diagram.Plain
			if link.Channel {
				kind = diagram.Channel
			}
			m.factors[i] = append(m.factors[i], m.box(kind, link.Inputs, []int{link.Output}, tensor.New(nil, link.Table)))
		}
	}
	for _, u := range n.Utilities {
		m.addGain(u.Inputs, tensor.New(nil, u.Table))
	}
	return m
}

func (m *model) typeOf(variables []int) diagram.Type {
	t := make(diagram.Type, len(variables))
	for i, v := range variables {
		t[i] = m.wires[v]
	}
	return t
}

func (m *model) box(kind diagram.Kind, in, out []int, table *tensor.Table) box {
	b := &diagram.Box{In: m.typeOf(in), Out: m.typeOf(out), Kind: kind}
	b.Table = table.Shaped(slices.Concat(b.In, b.Out).Sizes())
	return box{diagram.Of(b), in, out}
}

func (m *model) addGain(on []int, table *tensor.Table) {
	m.gains = append(m.gains, m.box(diagram.Real, on, nil, table))
}

// joint returns the weight of some variables and of the evidence, given what a stage knows and then its decision.
func (m *model) joint(s network.Stage, targets []int) *diagram.Diagram {
	g, local := &diagram.Graph{}, map[int]diagram.Var{}
	varsOf := func(variables ...int) []diagram.Var {
		vars := make([]diagram.Var, len(variables))
		for i, v := range variables {
			if _, found := local[v]; !found {
				local[v], g.Wires = diagram.Var(len(g.Wires)), append(g.Wires, m.wires[v])
			}
			vars[i] = local[v]
		}
		return vars
	}
	if g.In, g.Out = varsOf(s.Given...), varsOf(targets...); s.Decision >= 0 {
		g.In = append(g.In, varsOf(s.Decision)...)
	}
	for _, factor := range s.Factors {
		for _, b := range m.factors[factor] {
			g.Edges = append(g.Edges, diagram.Edge{Of: b.Diagram, In: varsOf(b.in...), Out: varsOf(b.out...)})
		}
	}
	for _, v := range s.Evidence {
		g.Edges = append(g.Edges, diagram.Edge{Of: diagram.Flip(diagram.Point(m.wires[v], m.fixed[v])), In: varsOf(v)})
	}
	return diagram.Net(g)
}

// expectedGain returns the expected sum of the gains of a stage, as an effect on the inputs of its joint.
// It is 0 where those cannot happen.
func (m *model) expectedGain(s network.Stage) *diagram.Diagram {
	if len(s.Gains) == 0 {
		return diagram.Par(diagram.Number(0), m.joint(s, nil))
	}
	terms := make([]*diagram.Diagram, len(s.Gains))
	for i, gain := range s.Gains {
		terms[i] = diagram.Seq(diagram.Norm(nil, m.joint(s, m.gains[gain].in)), m.gains[gain].Diagram)
	}
	return diagram.Sum(nil, terms...)
}
