package typed

import (
	"slices"

	"sdc/diagram"
)

// A Model is a network of named variables. Its long regular loops are rolled, and the others written out.
type Model struct {
	Body
	In, Out []Range
	// Declared are the variables that come before those which steps set: the inputs, or all those of a network file.
	Declared []Range
	Inners   []Inner
	// Variables counts its own. Size is the most of them or of the steps, unrolled and with those of the inner models.
	Variables, Size int
	// Rolled is set if some step is a loop. Such a model becomes a diagram only by OpWrittenOut.
	Rolled bool
}

// A Body is the steps of a model or of a loop in it. Its lets are bound first, in order.
type Body struct {
	Lets  []Let
	Steps []Step
}

// A Step is a Loop, or else applies a diagram to the variables In and sets Out.
type Step struct {
	Of      *Expr
	In, Out []Ref
	// Varies is set if Of may differ between the rounds of the loops round it.
	Varies bool
	Loop   *ModelLoop
}

// A ModelLoop has a body for each value of its index.
type ModelLoop struct {
	Index *Index
	Span
	Body
}

// A Ref names one variable in each round of the loops round it.
type Ref struct {
	Family *Family
	Index  []Subscript
}

// A Subscript is Offset, plus the value of Loop unless that is nil.
type Subscript struct {
	Loop   *Index
	Offset int
}

// Region appends the indices that r reaches, given the span of each loop.
func (r Ref) Region(region Region, span func(*Index) Span) Region {
	region = slices.Grow(region, len(r.Index))
	for _, s := range r.Index {
		var over Span
		if s.Loop != nil {
			over = span(s.Loop)
		}
		region = append(region, Span{over.From + s.Offset, over.To + s.Offset})
	}
	return region
}

// RefTo returns the reference to the member at the corner of a region.
func RefTo(f *Family, at Region) Ref {
	r := Ref{f, make([]Subscript, len(at))}
	for d, s := range at {
		r.Index[d].Offset = s.From
	}
	return r
}

// A Range is some members of a family, in index order.
type Range struct {
	Family *Family
	Region Region
	// Path leads to the inner model that has the family, by positions among Inners.
	Path []int
}

// An Inner is a step's model that `as` has named, so that queries can reach its variables. The step is in no loop.
type Inner struct {
	Step  int
	Name  string
	Model *Model
	// Exposed are variables of it that the outer model reads. They follow its outputs.
	Exposed []Range
}

// A Query asks a model for some variables under conditions.
type Query struct {
	Model *Model
	// In are the inputs of the result: those of the model that are not fed, then the lone variables.
	In []Range
	// Targets is ignored if All is set, which asks for every variable that has a name.
	Targets []Range
	All     bool
	// Marginals is set if only the marginal of each target is wanted.
	Marginals  bool
	Method     diagram.Method
	Conditions []Condition
	// Text is how the query was written.
	Text *diagram.Query
}

// A Role says what a condition does to its variables.
type Role uint8

// The roles of a condition.
const (
	Observe   Role = iota // weigh by the value
	Feed                  // give an input of the model the value
	Intervene             // replace the variable's mechanism by the value
)

// A Condition gives variables a value: a State of all of them, or one of Positions each, for one range on one wire.
// Only an observed position may be Missing. With neither, the variables become inputs of the result.
type Condition struct {
	Role      Role
	Vars      []Range
	State     *Expr
	Positions []float64
	// Items is set on a real wire: the positions are then values of that data.
	Items *Data
	// Data is set if only running tells the positions. They are then its items from First on, counted from 0.
	Data  *Data
	First int
}

// NeedsPositions reports whether a query cannot be laid out until the values of the condition's Data are known.
func (c *Condition) NeedsPositions() bool {
	return c.Items != nil || c.Role != Observe && c.Data.HasGaps()
}
