package rewrite

// From a form back to a written diagram, which has a value wherever the form has.

import (
	"cmp"
	"math"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
	"sdc/rewrite/readback"
)

type writer struct{ *normaliser }

// A shownSymbol is a symbol as a diagram. Its wires of size above 1 are the symbol's places in some order.
type shownSymbol struct {
	diagram *diagram.Diagram
	places  []variable
}

func (env *environment) written(f *form, in, out diagram.Type) *diagram.Diagram {
	env.grant(vertexCount(f))
	return writer{env.normaliser(0)}.form(f, in, out)
}

func (w writer) form(f *form, in, out diagram.Type) *diagram.Diagram {
	if len(f.terms) == 0 {
		wires := nonUnit(in, out)
		return w.term(&term{scale: arith.Zero, wires: wires, ports: firstVariables(len(wires))}, in, out)
	}
	terms := slices.Concat(lists.Map(f.terms, withoutReciprocalCost)...)
	slices.SortStableFunc(terms, func(a, b *term) int { return cmp.Compare(b.scale.Sign(), a.scale.Sign()) })
	return diagram.Sum(nil, lists.Map(terms, func(t *term) *diagram.Diagram { return w.term(t, in, out) })...)
}

// withoutReciprocalCost writes cost(N^-1) as cost(support N) - support(N)·cost(N), which needs no reciprocal.
func withoutReciprocalCost(t *term) []*term {
	i := t.signedEdge()
	if i < 0 || t.edges[i].power.Sign() >= 0 {
		return []*term{t}
	}
	cost, weight := t.edges[i], t.without(i).edges
	support := edge{symbol: cost.symbol, args: cost.args, power: arith.Zero}
	infinite := support
	infinite.cost, cost.power = true, arith.One
	return []*term{t.withEdges(slices.Concat(weight, []edge{infinite})), t.withEdges(append(weight, support, cost)).scaled(arith.MinusOne)}
}

func (w writer) term(t *term, in, out diagram.Type) *diagram.Diagram {
	t = w.foldNorms(t)
	w.spend(8 * (1 + len(t.edges)))
	g := &diagram.Graph{Wires: slices.Clone(t.wires)}
	// Each wire of size 1 comes back as one variable.
	units := map[*diagram.Wire]variable{}
	withUnits := func(in, out diagram.Type, args []variable) (inputs, outputs []variable) {
		all := lists.Map(slices.Concat(in, out), func(wire *diagram.Wire) (v variable) {
			if !isUnit(wire) {
				v, args = args[0], args[1:]
				return v
			}
			if _, ok := units[wire]; !ok {
				units[wire], g.Wires = variable(len(g.Wires)), append(g.Wires, wire)
			}
			return units[wire]
		})
		return all[:len(in):len(in)], all[len(in):]
	}
	g.In, g.Out = withUnits(in, out, t.ports)
	scale := t.scale
	for i, e := range t.edges {
		if isConstant(e) {
			g.Edges = append(g.Edges, diagram.Edge{Of: w.constant(e)})
			continue
		}
		shown := w.symbol(e.symbol)
		args, factors := pick(e.args, shown.places), w.raised(shown.diagram, e)
		if d := factors[0]; d.Op == diagram.OpLogBox &&
			onlySetter(t, i, args[len(args)-min(len(args), len(d.Parts[0].Out)):], len(nonUnit(in))) {
			factors[0], scale = diagram.Log(d.Parts[0]), scale.Negated()
		}
		for _, d := range factors {
			inputs, outputs := withUnits(d.In, d.Out, args)
			g.Edges = append(g.Edges, diagram.Edge{Of: d, In: inputs, Out: outputs})
		}
	}
	return scaledBy(scale, readback.LayOut(g, w.identical))
}

// constant writes an edge that is a number.
func (w writer) constant(e edge) *diagram.Diagram {
	value := e.enclosure()
	if !value.Known {
		panic(boundSign)
	}
	d := diagram.Rounded(value.Near, e.exact())
	d.Signed = e.signed()
	return d
}

// onlySetter reports whether some variables of an edge are neither inputs of t nor outputs of another edge.
// A log then reads better than a log-box.
func onlySetter(t *term, i int, vars []variable, inputs int) bool {
	isSet := t.marked(t.ports[:inputs])
	for j, e := range t.edges {
		for _, v := range e.outputs() {
			isSet[v] = isSet[v] || j != i
		}
	}
	return len(vars) > 0 && !slices.ContainsFunc(vars, func(v variable) bool { return isSet[v] })
}

// mostRepeated is the greatest power that is written as that many edges.
const mostRepeated = 64

// raised returns diagrams whose product is an edge, given that of its symbol.
func (w writer) raised(d *diagram.Diagram, e edge) []*diagram.Diagram {
	count, closed := e.power.Count(), len(d.In)+len(d.Out) == 0
	switch {
	case e.cost && e.power.IsOne():
		return []*diagram.Diagram{logBox(d, e.symbol)}
	case e.cost:
		return []*diagram.Diagram{diagram.LogBox(diagram.Support(d))}
	case e.symbol.kind == kindExp && (e.power.Sign() > 0 || w.isPositive(e.symbol)):
		return []*diagram.Diagram{diagram.Exp(nil, w.form(e.symbol.inner.scaled(e.power), d.In, nil))}
	case count > 0 && (count <= mostRepeated || closed && count <= mostParts):
		return slices.Repeat([]*diagram.Diagram{d}, count)
	case e.power.Sign() == 0:
		return []*diagram.Diagram{diagram.Support(d)}
	case closed && e.power.Negated().IsOne() && w.isPositive(e.symbol):
		return []*diagram.Diagram{diagram.Quotient(nil, diagram.Number(1), d)}
	case e.power.Sign() > 0 || w.isPositive(e.symbol):
		return []*diagram.Diagram{diagram.Exp(nil, scaledBy(e.power, diagram.Log(d)))}
	}
	// A negative power must be 0 at 0. The support inside keeps exp away from +∞.
	guarded := w.entrywise([]*diagram.Diagram{diagram.Support(d), diagram.Log(d)})
	return []*diagram.Diagram{diagram.Support(d), diagram.Exp(nil, scaledBy(e.power, guarded))}
}

func logBox(d *diagram.Diagram, s *symbol) *diagram.Diagram {
	if s.kind == kindGroup && len(s.inner.terms) == 0 {
		return diagram.Number(math.Inf(1))
	}
	return diagram.LogBox(d)
}

// entrywise returns diagrams of one type multiplied entry by entry.
func (w writer) entrywise(factors []*diagram.Diagram) *diagram.Diagram {
	g := diagram.Boundary(factors[0].In, factors[0].Out)
	g.Edges = lists.Map(factors, func(d *diagram.Diagram) diagram.Edge { return diagram.Edge{Of: d, In: g.In, Out: g.Out} })
	return readback.LayOut(g, w.identical)
}

func (w writer) symbol(s *symbol) shownSymbol {
	shown, ok := w.shown[s]
	if ok {
		return shown
	}
	shown = shownSymbol{s.written, firstVariables(len(s.wires))}
	switch s.kind {
	case kindBox, kindLabel, kindSize, kindPrime, kindLog, kindNumber:
	case kindExp:
		shown.diagram = diagram.Exp(nil, w.form(s.inner, s.wires, nil))
	case kindGroup:
		shown = w.group(s)
	case kindFrame:
		if s.op != diagram.OpLogBox {
			shown.diagram = w.frame(s)
			break
		}
		shown = w.group(s)
		shown.diagram = diagram.LogBox(shown.diagram)
	}
	w.shown[s] = shown
	return shown
}

// group shows as outputs the ports that its edges give out.
func (w writer) group(s *symbol) shownSymbol {
	var inputs, outputs []variable
	for _, t := range s.inner.terms[:min(1, len(s.inner.terms))] {
		t = w.foldNorms(t)
		given := t.marked(slices.Concat(lists.Map(t.edges, func(e edge) []variable { return e.outputs() })...))
		for place, v := range t.ports {
			if given[v] {
				outputs = append(outputs, variable(place))
			} else {
				inputs, given[v] = append(inputs, variable(place)), true
			}
		}
	}
	if len(s.inner.terms) == 0 {
		inputs = firstVariables(len(s.wires))
	}
	places := slices.Concat(inputs, outputs)
	return shownSymbol{w.form(s.inner.reordered(places), pick(s.wires, inputs), pick(s.wires, outputs)), places}
}

func (w writer) frame(s *symbol) *diagram.Diagram {
	inner := w.form(s.inner, s.wires[:s.inputs], s.wires[s.inputs:])
	switch s.op {
	case diagram.OpNorm:
		return diagram.Norm(nil, inner)
	case diagram.OpSupport:
		return diagram.Support(inner)
	case diagram.OpExp:
		return diagram.Exp(nil, inner)
	case diagram.OpArgmax:
		return diagram.Argmax(nil, inner)
	case diagram.OpQuotient:
		return diagram.Quotient(nil, inner, w.form(s.divisor, nil, nil))
	default:
		return inner
	}
}

func scaledBy(scale arith.Ratio, d *diagram.Diagram) *diagram.Diagram {
	switch {
	case d.Op == diagram.OpID && len(d.In) == 0:
		return number(scale)
	case scale.IsOne():
		return d
	}
	return diagram.Par(number(scale), d)
}
