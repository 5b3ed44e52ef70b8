package expand

// This file expands identify: it reads a model as a causal graph, and a query as sets of its variables.

import (
	"errors"
	"slices"

	"sdc/diagram"
	"sdc/internal/causal"
	"sdc/typecheck/typed"
)

// A causalModel is a network as a graph, with the node of each variable.
type causalModel struct {
	*Network
	graph causal.Graph
	nodes map[diagram.Var]int
}

func (x *expander) identify(e *typed.Expr, model *diagram.Diagram) *diagram.Diagram {
	data := causal.Data{State: x.expr(e.Args[1]), Site: x.site(e)}
	conditions, states := x.conditions(e)
	if t := templateOf(model); t != nil {
		model = t.writeOut(x)
	}
	m := x.causalModel(e, x.network(e, model, conditions, states))
	targets := m.Vars(e.Query.Targets...)
	query := m.query(targets)
	for _, v := range causal.SetOf(query.Of, query.Do, query.Given) {
		if m.graph[v].Hidden {
			x.failf(e, "%s is no output of %s, so it is hidden, and the data says nothing of it", m.graph[v].Name, e.Query.Text.Model)
		}
	}
	effect, err := causal.Identify(m.graph, query)
	if hedge := (*causal.Hedge)(nil); errors.As(err, &hedge) {
		panic(failure{x.site(e).Errorf("%v", err).WithHint("models with this graph can agree on the outputs and differ on the effect")})
	} else if err != nil {
		x.failf(e, "%v", err)
	}
	for _, v := range m.Out {
		data.Variables = append(data.Variables, m.nodes[v])
	}
	g, at := m.conditionsOn(query, targets)
	isConditioned := len(g.Edges) > 0
	if err := effect.Attach(g, at, data); err != nil {
		x.failf(e, "%v", err)
	}
	d := diagram.Net(g)
	if isConditioned {
		d = diagram.Infer(x.site(e), d)
	}
	text := *e.Query.Text
	text.Formula, d.Query = effect.String(), &text
	return d
}

func (x *expander) causalModel(e *typed.Expr, n *Network) *causalModel {
	m := &causalModel{Network: n, nodes: map[diagram.Var]int{}}
	isSet, isOutput := make([]bool, len(n.Wires)), make([]bool, len(n.Wires))
	for _, v := range n.Out {
		isOutput[v] = true
	}
	// origins has the node that each variable is read as. A hidden copy of an observed variable confounds nothing.
	channels, origins := channelsOf(n.Edges), make([]int, len(n.Wires))
	for _, edge := range n.Edges {
		switch {
		case edge.Of.Op == diagram.OpID:
		case len(edge.Out) == 0:
			x.failf(e, "identify needs a causal model, but %s has a factor", e.Query.Text.Model)
		case !channels[edge.Of]:
			panic(failure{x.site(e).Errorf("identify needs a causal model, but what sets %s is not known to be a channel", n.NameOf(edge.Out[0])).
				WithHint("declare it as a channel or a dist, or take its norm")})
		}
		var inputs []int
		for _, v := range edge.In {
			inputs = append(inputs, origins[v])
		}
		if len(edge.Out) > 1 && edge.Of.Op != diagram.OpID {
			inputs, m.graph = append(inputs, len(m.graph)), append(m.graph, causal.Variable{Hidden: true})
		}
		for i, v := range edge.Out {
			parents := inputs
			isSet[v], m.nodes[v], origins[v] = true, len(m.graph), len(m.graph)
			if edge.Of.Op == diagram.OpID {
				if parents = inputs[i : i+1]; !isOutput[v] {
					origins[v] = inputs[i]
				}
			}
			m.graph = append(m.graph, causal.Variable{Name: n.NameOf(v), Hidden: !isOutput[v], Parents: parents})
		}
	}
	if free := slices.Index(isSet, false); free >= 0 {
		x.failf(e, "identify needs a causal model, but no channel sets %s", n.NameOf(diagram.Var(free)))
	}
	return m
}

// channelsOf says of each part of some edges whether it is made of channels. A norm counts as one.
func channelsOf(edges []diagram.Edge) map[*diagram.Diagram]bool {
	channels := map[*diagram.Diagram]bool{}
	isOther := func(d *diagram.Diagram) bool { return !channels[d] }
	diagram.Walk(func(d *diagram.Diagram) {
		switch d.Op {
		case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpPoint, diagram.OpNorm, diagram.OpArgmax:
			channels[d] = true
		case diagram.OpBox:
			channels[d] = d.Box.IsChannel()
		case diagram.OpSeq, diagram.OpPar, diagram.OpRepeat, diagram.OpNamed, diagram.OpScan, diagram.OpSpread:
			channels[d] = !slices.ContainsFunc(d.Parts, isOther)
		case diagram.OpNet:
			channels[d] = !slices.ContainsFunc(d.Net.Edges, func(edge diagram.Edge) bool { return isOther(edge.Of) })
		default:
		}
	}, diagram.Net(&diagram.Graph{Edges: edges}))
	return channels
}

func (m *causalModel) nodesOf(vars []diagram.Var) []int {
	nodes := make([]int, len(vars))
	for i, v := range vars {
		nodes[i] = m.nodes[v]
	}
	return nodes
}

// query sorts the variables. Soft evidence weighs the joint effect on its variables, so they count as targets. So do
// all observed variables if an intervention is random, since they tell which value it took.
func (m *causalModel) query(targets []diagram.Var) causal.Query {
	var do, soft []diagram.Var
	for v := range m.cut {
		do = append(do, v)
	}
	hard, isRandom := slices.Concat(m.asked, m.seen), false
	for _, edge := range m.values {
		switch {
		case len(edge.Out) > 0:
			isRandom = isRandom || !isPoint(edge.Of)
		case isPoint(edge.Of.Parts[0]):
			hard = append(hard, edge.In...)
		default:
			soft = append(soft, edge.In...)
		}
	}
	if isRandom {
		soft = append(soft, hard...)
	}
	q := causal.Query{Do: causal.SetOf(m.nodesOf(do))}
	q.Of = causal.SetOf(m.nodesOf(targets), m.nodesOf(soft)).Without(q.Do)
	q.Given = causal.SetOf(m.nodesOf(hard)).Without(q.Do).Without(q.Of)
	return q
}

func isPoint(d *diagram.Diagram) bool {
	d = d.Unnamed()
	if d.Op == diagram.OpPar {
		return !slices.ContainsFunc(d.Parts, func(part *diagram.Diagram) bool { return !isPoint(part) })
	}
	return d.Op == diagram.OpPoint || d.Op == diagram.OpBox && d.Box.IsPoint()
}

// conditionsOn returns a net with the variables of a query and the values that it gives them, and the variable of each node.
func (m *causalModel) conditionsOn(q causal.Query, targets []diagram.Var) (*diagram.Graph, map[int]diagram.Var) {
	nodes := causal.SetOf(q.Of, q.Do, q.Given)
	g := &diagram.Graph{Wires: make(diagram.Type, len(nodes)), NameOf: func(v diagram.Var) string { return m.graph[nodes[v]].Name }}
	at := map[int]diagram.Var{}
	for i, node := range nodes {
		at[node] = diagram.Var(i)
	}
	moved := func(vars []diagram.Var) []diagram.Var {
		vars = slices.Clone(vars)
		for i, v := range vars {
			vars[i] = at[m.nodes[v]]
			g.Wires[vars[i]] = m.Wires[v]
		}
		return vars
	}
	g.In, g.Out = moved(m.asked), moved(targets)
	for _, edge := range m.values {
		g.Edges = append(g.Edges, diagram.Edge{Of: edge.Of, In: moved(edge.In), Out: moved(edge.Out)})
	}
	for i, v := range m.seen {
		g.Edges = append(g.Edges, diagram.Edge{Of: m.points.Effect(m.Wires[v], m.seenAt[i]), In: moved(m.seen[i : i+1])})
	}
	return g, at
}
