package script

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/internal/source"
)

// A Result is what one run of one statement has to show. Exactly one of its other fields is set.
type Result struct {
	// Place is the whole statement.
	Place source.Place

	// Printed are the arguments of a print.
	Printed    []Item
	Claim      *Claim
	Simplified *Simplified
	// Declared comes only with Options.Trace, for a box, let, var, model or rule outside any loop or used file.
	Declared *Declared
}

// An Item is one printed thing: a Text, a *Value, a *Point, *Gaussians, a *RealPoint, *Marginals, an *Explanation or a *Fit.
type Item interface{ item() }

// A Text is a printed string.
type Text string

// A Value is a diagram and its table, whose axes are In and then Out.
type Value struct {
	In, Out diagram.Type
	Table   *tensor.Table
	// Diagram is what was evaluated.
	Diagram *diagram.Diagram
	// Rounds is set if the first input is the round of a record.
	Rounds bool
}

// A Point is a sample, the argmax of a state, or data. A position of -1 is a missing datum.
type Point struct {
	Wires     diagram.Type
	Positions []int
}

// An Explanation is the most likely joint value of some variables.
type Explanation struct {
	Names []string
	Point
	// Probability is that of the value given the evidence, and Evidence the weight of the evidence.
	Probability, Evidence tensor.Number
	// Approximation is nil unless messages were asked for. Weight is then that of the value and the evidence together,
	// and no value has more than Bound.
	Approximation *Approximation
	Weight, Bound tensor.Number
}

func (Text) item()       {}
func (*Value) item()     {}
func (*Point) item()     {}
func (*Marginals) item() {}

// A Fit is what minimise found. Evidence, and each standard error, is NaN if the fit is past their limit.
type Fit struct {
	Estimates       []Estimate
	Value, Evidence float64
	Free            int
	Converged       bool
}

// An Estimate has the value and the standard error of each entry of a param.
type Estimate struct {
	Name           string
	In, Out        diagram.Type
	Values, Errors []float64
}

// EntryName returns the name of an entry, such as B(rain, sun).
func (e Estimate) EntryName(entry int) string {
	if len(e.In)+len(e.Out) == 0 {
		return e.Name
	}
	return e.Name + "(" + strings.Join(slices.Concat(e.In, e.Out).Labels(entry), ", ") + ")"
}

func (*Fit) item() {}

// A Claim is the outcome of a check or a prove.
type Claim struct {
	// Keyword is check or prove.
	Keyword string
	// Sides are two diagrams, or more in a chain, and Relation stands between each and the next.
	Sides    []*diagram.Diagram
	Relation string
	// Relations has the relation of each link, where Relation is that of the first side to the last.
	Relations []ast.Op
	claims.Outcome
}

// Simplified is the outcome of simplify.
type Simplified = claims.Simplified

// Declared describes a declaration.
type Declared struct {
	Name string
	// Sides is the declared diagram, or the two sides of a rule.
	Sides []*diagram.Diagram
	// Value is nil unless the declaration has a table.
	Value *Value
}
