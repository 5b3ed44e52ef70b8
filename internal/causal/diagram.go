package causal

// Formulas as diagrams.

import (
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/internal/source"
)

// Data is the observed distribution: a state, and the variable of the graph that each of its outputs is.
type Data struct {
	State     *diagram.Diagram
	Variables []int
	// Site is where to report a conditional that the state leaves empty.
	Site *source.Site
}

// Attach multiplies a net by the effect. At gives the net's variable for each one of the query.
// The net then has no value if it gives weight to a conditional that the data leaves empty. The error is ErrTooLarge.
func (e *Effect) Attach(g *diagram.Graph, at map[int]diagram.Var, data Data) (err error) {
	defer stopAtLimit(&err)
	b := &builder{Data: data, budget: mostSteps, graph: e.Graph, factors: map[*Factor]*diagram.Diagram{}, wires: map[int]*diagram.Wire{}}
	for i, v := range data.Variables {
		b.wires[v] = data.State.Out[i]
	}
	n := b.binding(net{*g, at}, e.Any)
	if len(e.Any) > 0 {
		// Any value will do, so take their mean under the data.
		n = b.times(n, Product{probability(e.Any, nil)})
	}
	if len(e.Formula) == 1 && len(e.Given) > 0 && e.Formula[0].Kind == Quotient {
		// This divisor is 0 only if the query's own condition is impossible, which is for the caller to report.
		b.guardBody(n, e.Formula[0])
	} else {
		b.guard(n, e.Formula)
	}
	*g = b.times(n, e.Formula).Graph
	if len(b.guards) > 0 {
		// A factor of 1 + 0 * guards is 1 where the guards have a value, and has none elsewhere.
		guards := diagram.Par(append(b.guards, diagram.Number(0))...)
		g.Edges = append(g.Edges, diagram.Edge{Of: diagram.Named(&diagram.Name{Text: "rows_exist"}, diagram.Sum(nil, diagram.Number(1), guards))})
	}
	return nil
}

type builder struct {
	Data
	budget
	graph   Graph
	wires   map[int]*diagram.Wire
	factors map[*Factor]*diagram.Diagram
	guards  []*diagram.Diagram
}

// A net is a diagram in the making. Its methods leave it as it was.
type net struct {
	diagram.Graph
	at map[int]diagram.Var
}

func (n net) vars(s Set) []diagram.Var {
	vars := make([]diagram.Var, len(s))
	for i, v := range s {
		vars[i] = n.at[v]
	}
	return vars
}

func (n net) with(d *diagram.Diagram, in, out []diagram.Var) net {
	n.Edges = append(slices.Clip(n.Edges), diagram.Edge{Of: d, In: in, Out: out})
	return n
}

// between returns n as a diagram from some of its variables to others.
func (b *builder) between(n net, in, out Set) *diagram.Diagram {
	const widestTable = 24
	for _, edge := range n.Edges {
		wires := len(edge.In) + len(edge.Out)
		if wires > widestTable { // it never becomes a table, so each use of it is a copy of the data's diagram
			wires += int(min(b.State.Weight, mostSteps))
		}
		b.spend(wireCost * (1 + wires))
	}
	n.In, n.Out = n.vars(in), n.vars(out)
	return diagram.Net(&n.Graph)
}

// binding returns n with a new variable for each of some.
func (b *builder) binding(n net, s Set) net {
	if len(s) == 0 {
		return n
	}
	at := map[int]diagram.Var{}
	maps.Copy(at, n.at)
	n.at, n.Wires = at, slices.Clip(n.Wires)
	first, outer := diagram.Var(len(n.Wires)), n.NameOf
	for _, v := range s {
		n.at[v], n.Wires = diagram.Var(len(n.Wires)), append(n.Wires, b.wires[v])
	}
	n.NameOf = func(v diagram.Var) string {
		switch {
		case v >= first && int(v-first) < len(s):
			return b.graph[s[v-first]].Name
		case v < first && outer != nil:
			return outer(v)
		}
		return ""
	}
	return n
}

func (b *builder) times(n net, p Product) net {
	for _, f := range p {
		n = n.with(b.factor(f), n.vars(f.Given), n.vars(f.Of))
	}
	return n
}

// factor returns f as a diagram from f.Given to f.Of.
func (b *builder) factor(f *Factor) *diagram.Diagram {
	if b.factors[f] == nil {
		if b.factors[f] = b.unnormalised(f, f.Of); f.Kind != Sum {
			b.factors[f] = diagram.Norm(b.Site, b.factors[f])
		}
	}
	return b.factors[f]
}

// unnormalised returns f before any division, as a diagram from f.Given to some of f.Of.
func (b *builder) unnormalised(f *Factor, out Set) *diagram.Diagram {
	if f.Kind != Probability {
		return b.between(b.times(b.binding(net{}, SetOf(f.Given, f.Of, f.Over)), f.Body), f.Given, out)
	}
	n := b.binding(net{}, SetOf(b.Variables))
	return b.between(n.with(b.State, nil, n.vars(b.Variables)), f.Given, out)
}

// guard requires each divisor in p not to be 0 wherever the net, and the factors before it, are not.
func (b *builder) guard(n net, p Product) {
	for _, f := range p {
		b.guardBody(n, f)
		if f.Kind != Sum {
			b.require(n, f)
		}
		n = b.times(n, Product{f})
	}
}

func (b *builder) guardBody(n net, f *Factor) {
	if f.Kind == Quotient {
		n = b.binding(n, f.Of)
	}
	b.guard(b.binding(n, f.Over), f.Body)
}

// require adds a guard. The log-box of a support is 0 or +∞, so its exp is 1 or has no value.
func (b *builder) require(n net, f *Factor) {
	site := *b.Site
	site.Reason = "the effect needs " + conditional(b.graph.names(f.Of), b.graph.names(f.Given)) + ", which the data leaves empty"
	cost := n.with(diagram.LogBox(diagram.Support(b.unnormalised(f, nil))), n.vars(f.Given), nil)
	guard := diagram.Exp(&site, b.between(cost, f.Given, nil))
	b.guards = append(b.guards, diagram.Seq(diagram.Flip(diagram.Discard(guard.In)), guard))
}
