package sdc

// This file has the results that have real wires.

import (
	"context"
	"slices"

	"sdc/diagram"
	"sdc/internal/script"
)

// Gaussians are the value of a diagram with a real wire at an end. They can be given to a Function again.
type Gaussians struct {
	// Axes are the finite wires, inputs first.
	Axes []*Axis
	// Inputs and Outputs name the components of the real wires, as in X.place.
	Inputs, Outputs []string
	// Entries has a sum of terms for each value of the axes, the last varying fastest. It is nil for a signed diagram.
	Entries [][]Term
	// Quadratics has instead a matrix Q for each. The entry is zᵀ Q z, where z has the inputs, the outputs and then 1.
	Quadratics [][][]float64

	value *script.Gaussians
}

// A Normal is a normal distribution. Its covariance may be singular.
type Normal struct {
	Mean []float64
	Cov  [][]float64
}

// A Term is a weight times a normal distribution of the real outputs, whose mean is Mean plus Slopes times the real inputs.
//
// A term that is improper, or that constrains its inputs, has further factors. Each is a row r, of which z is the
// inputs, then the outputs if Mean is nil, and then 1.
type Term struct {
	// LogWeight is the logarithm of the weight.
	LogWeight float64
	Normal
	Slopes [][]float64
	// Soft rows give exp(−(r·z)²/2), Exact rows δ(r·z), and Support rows 1 where r·z is 0. Tilt gives exp(r·z).
	Soft, Exact, Support [][]float64
	Tilt                 []float64
}

// A RealPoint is a point that has a real wire, or data on one. It can be given to a Function again.
type RealPoint struct {
	// Axes has each wire, and Values its components or, for a finite wire, its position.
	// A missing component is NaN.
	Axes   []*Axis
	Values [][]float64

	wires diagram.Type
}

func (*Gaussians) result() {}
func (*RealPoint) result() {}

func (g *Gaussians) argument() script.Argument { return g.value.Argument() }

func (p *RealPoint) argument() script.Argument {
	return (&script.RealPoint{Wires: p.wires, Numbers: slices.Concat(p.Values...)}).Argument()
}

// Gaussians returns the value of a diagram with a real wire at an end, unless that is a point.
func (s *Session) Gaussians(ctx context.Context, expr string) (*Gaussians, error) {
	item, err := s.eval(ctx, expr)
	if err != nil {
		return nil, err
	}
	if v, ok := item.(*script.Gaussians); ok {
		return gaussiansOf(v), nil
	}
	return nil, wrongKind(expr, "a sum of Gaussians", item)
}

func gaussiansOf(v *script.Gaussians) *Gaussians {
	names, inputs := script.ComponentNames(v.Box.In, v.Box.Out), v.Box.In.Dimension()
	g := &Gaussians{Axes: axesOf(v.Finite()), Inputs: names[:inputs:inputs], Outputs: names[inputs:], value: v}
	for entry := range v.Len() {
		if v.Box.Signed() {
			var rows [][]float64
			for _, row := range v.Quadratic(entry) {
				rows = append(rows, slices.Clone(row))
			}
			g.Quadratics = append(g.Quadratics, rows)
			continue
		}
		var terms []Term
		for _, t := range v.Terms(entry) {
			mean, slopes := script.SplitMean(t)
			terms = append(terms, Term{t.Weight.Log(), Normal{mean, t.Cov}, slopes, t.Soft, t.Exact, t.Support, t.Slope})
		}
		g.Entries = append(g.Entries, terms)
	}
	return g
}

func realPointOf(point *script.RealPoint) *RealPoint {
	p := &RealPoint{Axes: axesOf(point.Wires), wires: point.Wires}
	for _, numbers := range point.Each {
		p.Values = append(p.Values, slices.Clone(numbers))
	}
	return p
}
