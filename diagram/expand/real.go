package expand

// This file expands what only real wires have: their data, the numbers of their points, and tangents.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// datumBox returns the box of some items of data on a real wire. It is a point unless a component is missing.
func datumBox(name string, w *diagram.Wire, numbers []float64) diagram.Box {
	box := diagram.Box{Name: name, Out: diagram.Type{w}}
	if !slices.ContainsFunc(numbers, math.IsNaN) {
		box.Kind = diagram.Function
	}
	return box
}

// realItem returns the item of data on a real wire that has a value.
func realItem(data *typed.Data, value float64) *diagram.Diagram {
	numbers := data.NumbersAt([]float64{value})
	box := datumBox(typed.Name(data.Source().Name, []int{int(value) + 1}), data.Wire, numbers)
	box.Table = tensor.New(nil, numbers)
	return diagram.Of(&box)
}

// realDatum expands seen[t], given the number that is its value.
func (x *expander) realDatum(e *typed.Expr, value *typed.Num) *diagram.Diagram {
	if known, ok := x.known(value); ok {
		return realItem(e.Data, known.Float())
	}
	source := e.Data.Source()
	if source.Late && source.Values == nil {
		panic(failure{ErrIrregular})
	}
	return x.define(e, datumBox("", source.Wire, source.PresentNumbers()), Definition{Num: value, Reads: x.reads(value), Items: source})
}

// coordinates returns the numbers of a point on one real wire, as a signed state on its axis.
func (x *expander) coordinates(e *typed.Expr, point *diagram.Diagram) *diagram.Diagram {
	return x.define(e, diagram.Box{Out: point.Out[0].Axes(), Kind: diagram.Real, Computed: true}, Definition{Point: point})
}

// declaredReal expands the declaration of a box on real wires as some diagram. That stays as it is written, since
// it may hold a curve, which has no table.
func (x *expander) declaredReal(e *typed.Expr) *diagram.Diagram {
	box, d := e.Table.Box, x.expr(e.Table.Of)
	if d.Signed && !box.Signed() {
		x.failf(e, "on real wires, a signed diagram cannot stand for a non-negative one")
	}
	if box.IsChannel() && !x.shapeOnly && !channelsOf([]diagram.Edge{{Of: d}})[d] {
		// The total of each row is tested, at one value of the real inputs.
		inputs := make([]*diagram.Diagram, len(d.In))
		for i, w := range d.In {
			if inputs[i] = diagram.ID(d.In[i : i+1]); w.Kind == diagram.RealWire {
				ones := tensor.New(nil, slices.Repeat([]float64{1}, w.Dimension()))
				inputs[i] = diagram.Of(&diagram.Box{Name: box.Name, Out: d.In[i : i+1], Kind: diagram.Function, Table: ones})
			}
		}
		totals := diagram.Seq(diagram.Par(inputs...), d, diagram.Discard(d.Out))
		x.define(e, diagram.Box{In: totals.In, Kind: diagram.Channel}, Definition{Table: &typed.Table{Place: e.Place}, Of: totals})
	}
	return diagram.Named(&diagram.Name{Text: box.Name}, d)
}

// linearise returns f with each curve replaced by its tangent at the point Args[1].
func (x *expander) linearise(e *typed.Expr, f *diagram.Diagram) *diagram.Diagram {
	x.mustNotRoll()
	point := x.expr(e.Args[1])
	g, err := diagram.Open(f, nil)
	if err != nil {
		x.tooLarge(e)
	}
	at := map[diagram.Var]*diagram.Diagram{}
	for _, v := range g.In {
		if k := len(at); g.Wires[v].Kind == diagram.RealWire {
			others := diagram.Par(diagram.Discard(point.Out[:k]), diagram.ID(point.Out[k:k+1]), diagram.Discard(point.Out[k+1:]))
			at[v] = x.coordinates(e.Args[1], diagram.Seq(point, others))
		}
	}
	for i, edge := range g.Edges {
		if edge.Of.Op == diagram.OpBox && edge.Of.Box.Curve != nil {
			g.Edges[i].Of = x.tangent(e, edge, at)
		}
	}
	if f.Unnamed().Op == diagram.OpBox {
		return g.Edges[0].Of
	}
	return diagram.Net(g)
}

// tangent returns the box that stands for the curve of an edge, given the numbers of some variables.
func (x *expander) tangent(e *typed.Expr, edge diagram.Edge, at map[diagram.Var]*diagram.Diagram) *diagram.Diagram {
	curve := edge.Of.Box
	if curve.Form == diagram.Weights || curve.Form == diagram.Quadratic {
		x.failf(e, "linearise needs a normal or a function, but %s has no mean", curve.Name)
	}
	def := Definition{Curve: curve, At: make([]*diagram.Diagram, len(edge.In))}
	for i, v := range edge.In {
		if def.At[i] = at[v]; at[v] == nil && curve.In[i].Kind == diagram.RealWire {
			panic(failure{x.site(e).Errorf("the point of linearise is not on the inputs of %s", curve.Name).
				WithHint("linearise " + curve.Name + " alone, and then compose")})
		}
	}
	return x.define(e, diagram.Box{In: curve.In, Out: curve.Out, Kind: curve.Kind, Form: curve.Form}, def)
}
