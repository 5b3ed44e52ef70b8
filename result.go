package sdc

// This file has the kinds of result, other than tables.

import (
	"strconv"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/script"
)

// A Result is a *Table, a *Point, *Gaussians, a *RealPoint, *Marginals, a *Fit, a *Verdict or a Text.
type Result interface{ result() }

func (*Table) result()     {}
func (*Point) result()     {}
func (*Marginals) result() {}
func (*Fit) result()       {}
func (*Verdict) result()   {}
func (Text) result()       {}

// A Text is a printed string, or the source that simplify gives.
type Text string

// A Point has a position on each of its axes. It is a sample, the argmax of a state, or data, where -1 is a missing value.
type Point struct {
	Axes      []*Axis
	Positions []int
}

// Labels returns the label on each axis, or "" for a missing value.
func (p *Point) Labels() []string {
	labels := make([]string, len(p.Positions))
	for i, position := range p.Positions {
		switch axis := p.Axes[i]; {
		case position < 0:
		case axis.Labels == nil:
			labels[i] = strconv.Itoa(position)
		default:
			labels[i] = axis.Labels[position]
		}
	}
	return labels
}

// Marginals are the posteriors of a model's variables.
type Marginals struct {
	// Stacks has all of them, many at a time.
	Stacks []Stack
	// Names are in the model's order, and written as in s[1]. Only Session.Marginals sets Names, Of and Normals,
	// which take time for a long series.
	Names []string
	// Of has the posterior of each name on a finite wire, and Normals the mean and covariance of each on a real one.
	Of      map[string]*Table
	Normals map[string]Normal
	// LogEvidence is the logarithm of the weight of the conditions.
	LogEvidence float64
	// Approximate is set for mean_field(…), and for propagate(…) if it cut any wire. Cuts counts those, and Converged says
	// whether the messages across them settled.
	Approximate, Converged bool
	Cuts                   int
}

// A Stack is the posteriors of some variables of one family, on one wire.
type Stack struct {
	// Family is the whole name of a variable that is alone in its stack, if there are no Indices.
	Family string
	Axis   *Axis
	// Order has the place of each variable among all, and Indices the subscripts of each in turn.
	Order, Indices []int
	// Rows has a row for each. On a real wire that is the mean, and then the covariance.
	Rows *Table
}

// A Fit is what minimise found.
type Fit struct {
	// Estimates are in the order in which the params were listed.
	Estimates []Estimate
	// Value is the least value, and Evidence Laplace's log evidence, or NaN if the fit is too large for that.
	Value, Evidence float64
	// Free counts the numbers that were free.
	Free      int
	Converged bool
}

// An Estimate is one param of a fit. A standard error is +Inf if the entry is on a bound or not pinned down, and NaN
// if the fit is too large for them.
type Estimate struct {
	Name                   string
	Values, StandardErrors *Table
}

// A Verdict is the outcome of a check or a prove.
type Verdict struct {
	// Claim is the statement as it is written, and Line where it starts.
	Claim string
	Line  int
	// Verdict is holds, fails, proved, refuted or unknown. OK is set for holds and proved.
	Verdict string
	OK      bool
	// Reason is one line for people, and Counterexample a script whose check fails. Either may be "".
	Reason, Counterexample string
	// Assumes names the rules and other assumptions that a proof rests on.
	Assumes []string
}

func resultsOf(r script.Result) []Result {
	switch {
	case r.Claim != nil:
		c := r.Claim
		return []Result{&Verdict{
			Claim: r.Place.Text(), Line: r.Place.Line(), Verdict: string(c.Verdict), OK: c.Verdict.OK(),
			Reason: c.Reason, Counterexample: c.Counterexample, Assumes: c.Assumes,
		}}
	case r.Simplified != nil:
		return []Result{Text(r.Simplified.Source)}
	}
	results := make([]Result, len(r.Printed))
	for i, item := range r.Printed {
		results[i] = resultOf(item)
	}
	return results
}

func resultOf(item script.Item) Result {
	switch item := item.(type) {
	case *script.Value:
		return &Table{in: item.In, out: item.Out, entries: item.Table}
	case *script.Point:
		return &Point{axesOf(item.Wires), item.Positions}
	case *script.Gaussians:
		return gaussiansOf(item)
	case *script.RealPoint:
		return realPointOf(item)
	case *script.Marginals:
		return marginalsOf(item)
	case *script.Fit:
		return fitOf(item)
	default:
		return Text(item.(script.Text))
	}
}

func marginalsOf(found *script.Marginals) *Marginals {
	m := &Marginals{LogEvidence: found.Evidence.Log()}
	if m.Converged = true; found.Approximation.Approximate() {
		m.Approximate, m.Converged, m.Cuts = true, found.Approximation.Converged, found.Approximation.Cuts
	}
	for _, s := range found.Stacks() {
		rows, row := &diagram.Wire{Name: "variable", Size: len(s.Order)}, s.Wire
		if n := row.Dimension(); n > 0 {
			row = &diagram.Wire{Name: "moment", Size: n + n*n}
		}
		m.Stacks = append(m.Stacks, Stack{s.Family, axisOf(s.Wire), s.Order, s.Indices, &Table{in: diagram.Type{rows}, out: diagram.Type{row}, entries: s.Table}})
	}
	return m
}

// namedMarginals is marginalsOf with each variable by its name.
func namedMarginals(found *script.Marginals) *Marginals {
	m := marginalsOf(found)
	m.Of, m.Normals = make(map[string]*Table, found.Len()), map[string]Normal{}
	for v := range found.All {
		if m.Names = append(m.Names, v.Name); v.Wire.Kind == diagram.RealWire {
			mean, cov := v.Moments()
			m.Normals[v.Name] = Normal{mean, cov}
		} else {
			m.Of[v.Name] = &Table{out: diagram.Type{v.Wire}, entries: v.Table}
		}
	}
	return m
}

func fitOf(found *script.Fit) *Fit {
	f := &Fit{Value: found.Value, Evidence: found.Evidence, Free: found.Free, Converged: found.Converged}
	for _, e := range found.Estimates {
		table := func(entries []float64) *Table { return &Table{in: e.In, out: e.Out, entries: tensor.New(nil, entries)} }
		f.Estimates = append(f.Estimates, Estimate{e.Name, table(e.Values), table(e.Errors)})
	}
	return f
}
