package pipe

// This file describes results. Their numbers follow the header, in the order in which it has them.

import (
	"errors"
	"slices"

	"sdc"
)

// A reply may have both results and errors, if an entry has stopped halfway.
type reply struct {
	Results []result `json:"results,omitempty"`
	Notices []string `json:"notices,omitempty"`
	Errors  []fault  `json:"errors,omitempty"`
	parts   [][]float64
}

// A result has the fields of its Kind.
type result struct {
	Kind    string `json:"kind"`
	Text    string `json:"text,omitempty"`
	Inputs  []wire `json:"inputs,omitempty"`
	Outputs []wire `json:"outputs,omitempty"`
	// Logs is set for a table with entries outside the range of float64. Their logarithms follow them.
	Logs bool `json:"logs,omitempty"`
	// Names are of params or of components. Parts are the tables of a fit, or the stacks of marginals.
	Names   []string     `json:"names,omitempty"`
	Parts   []result     `json:"parts,omitempty"`
	Verdict *sdc.Verdict `json:"verdict,omitempty"`
}

// A wire stands for some Copies of one. The Size of a Real one counts its components.
// If it has Loops, each comes with its position in every round.
type wire struct {
	Name   string   `json:"name"`
	Size   int      `json:"size"`
	Labels []string `json:"labels,omitempty"`
	Real   bool     `json:"real,omitempty"`
	Copies int      `json:"copies"`
	Loops  []wire   `json:"loops,omitempty"`
}

// isLike reports whether two results of a function have one description. It may miss that they do.
func (r result) isLike(other result) bool {
	same := func(a, b wire) bool {
		return a.Name == b.Name && a.Size == b.Size && a.Real == b.Real && a.Copies == b.Copies && slices.Equal(a.Labels, b.Labels) && a.Loops == nil && b.Loops == nil
	}
	return r.Kind == other.Kind && r.Logs == other.Logs && slices.Equal(r.Names, other.Names) &&
		slices.EqualFunc(r.Inputs, other.Inputs, same) && slices.EqualFunc(r.Outputs, other.Outputs, same)
}

func (out *reply) add(value sdc.Result) { out.Results = append(out.Results, out.describe(value)) }

func (out *reply) numbers(part ...float64) { out.parts = append(out.parts, part) }

func (out *reply) positions(positions []int) {
	part := make([]float64, len(positions))
	for i, position := range positions {
		part[i] = float64(position)
	}
	out.numbers(part...)
}

func (out *reply) describe(value sdc.Result) result {
	switch v := value.(type) {
	case *sdc.Table:
		return out.table(v)
	case *sdc.Point:
		r := result{Kind: "point", Outputs: out.wires(v.Axes)}
		out.positions(v.Positions)
		return r
	case *sdc.Gaussians:
		return out.gaussians(v)
	case *sdc.RealPoint:
		return out.realPoint(v)
	case *sdc.Marginals:
		return out.marginals(v)
	case *sdc.Fit:
		return out.fit(v)
	case *sdc.Verdict:
		return result{Kind: "verdict", Verdict: v}
	default:
		text, _ := value.(sdc.Text)
		return result{Kind: "text", Text: string(text)}
	}
}

func (out *reply) wires(axes []*sdc.Axis) (wires []wire) {
	for i, axis := range axes {
		if i > 0 && axis == axes[i-1] {
			wires[len(wires)-1].Copies++
			continue
		}
		w := wire{Name: axis.Name, Size: axis.Size, Labels: axis.Labels, Copies: 1}
		if axis.Components != nil {
			w.Real, w.Size = true, len(axis.Components)
		}
		for _, loop := range axis.Loops {
			w.Loops = append(w.Loops, wire{Name: loop.Variable, Size: loop.Values.Size, Labels: loop.Values.Labels, Copies: 1})
			out.positions(loop.Positions)
		}
		wires = append(wires, w)
	}
	return wires
}

func (out *reply) table(t *sdc.Table) result {
	inputs, outputs := t.Axes()
	values, inRange := t.View()
	r := result{Kind: "table", Inputs: out.wires(inputs), Outputs: out.wires(outputs), Logs: !inRange}
	if out.numbers(values...); r.Logs {
		out.numbers(t.Logs()...)
	}
	return r
}

func (out *reply) marginals(m *sdc.Marginals) result {
	r := result{Kind: "marginals"}
	out.numbers(m.LogEvidence, truth(m.Approximate), truth(m.Converged), float64(m.Cuts))
	for _, s := range m.Stacks {
		_, row := s.Rows.Axes()
		out.numbers(float64(len(s.Order)), float64(len(s.Indices)), float64(row[0].Size))
		out.positions(s.Order)
		out.positions(s.Indices)
		part := out.table(s.Rows)
		part.Text, part.Names = s.Family, s.Axis.Components
		r.Parts = append(r.Parts, part)
	}
	return r
}

func (out *reply) fit(f *sdc.Fit) result {
	r := result{Kind: "fit"}
	out.numbers(f.Value, f.Evidence, float64(f.Free), truth(f.Converged))
	for _, e := range f.Estimates {
		r.Names, r.Parts = append(r.Names, e.Name), append(r.Parts, out.table(e.Values), out.table(e.StandardErrors))
	}
	return r
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

type fault struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Hint    string `json:"hint,omitempty"`
	// Text is all of that as the command shows it.
	Text string `json:"text"`
}

func faultsOf(err error) (faults []fault) {
	const mostFaults = 20
	if err == nil {
		return nil
	}
	all := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		all = joined.Unwrap()
	}
	for _, err := range all[:min(len(all), mostFaults)] {
		e, ok := errors.AsType[*sdc.Error](err)
		if !ok {
			e = &sdc.Error{Message: err.Error()}
		}
		faults = append(faults, fault{e.Message, e.File, e.Line, e.Column, e.Hint, e.Explain()})
	}
	return faults
}
