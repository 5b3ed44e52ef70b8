// Package expand turns typed expressions into diagrams.
//
// What a statement only learns when it runs (a table, a sample, a number that follows a loop index) becomes
// a box, with a Fill that says how to fill its slot. So a statement in a loop is expanded once, and its
// diagrams serve every round for which they stay Valid.
package expand

import (
	"context"
	"errors"

	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A Mode describes the statement that is expanded.
type Mode struct {
	// Repeats is set inside a loop.
	Repeats bool
	// Keeps is set if the diagrams outlive the statement, and so must keep the values that vars have now.
	Keeps bool
}

// An Expansion is the diagrams of some expressions.
type Expansion struct {
	Diagrams []*diagram.Diagram
	// Fills must be done, in order, each time the statement runs.
	Fills []Fill

	symbols []symbolGuard
	numbers []numberGuard
}

// A Fill says what goes into the slot of a box.
type Fill struct {
	Box *diagram.Box
	// Expr is an OpScalar or OpNumber (whose magnitude goes in), OpPoint, OpDatum, OpTable, OpSample or OpSymbol.
	Expr *typed.Expr
	// From is what is sampled, evaluated or copied, or what a formula reads.
	From []*diagram.Diagram
	// Caller is the call of the def in which Expr stands, if any.
	Caller *source.Site
	// Shared is set if other statements may use the box too. It needs filling only once.
	Shared bool

	indices *indexValue
}

// Enter gives the indices around the expression the values that they had there.
func (f *Fill) Enter() { f.indices.restore() }

// An indexValue is an entry in the stack of the indices of chain, tensor and sum.
type indexValue struct {
	index *typed.Index
	value float64
	outer *indexValue
}

func (v *indexValue) restore() {
	for ; v != nil; v = v.outer {
		v.index.Value = v.value
	}
}

func (v *indexValue) lacks(index *typed.Index) bool {
	for v != nil && v.index != index {
		v = v.outer
	}
	return v == nil
}

type symbolGuard struct {
	symbol *typed.Symbol
	was    *diagram.Diagram
}

type numberGuard struct {
	num     *typed.Num
	was     float64
	indices *indexValue
}

// Valid reports whether expanding again now would give the same diagrams.
func (e *Expansion) Valid() bool {
	for _, guard := range e.symbols {
		if guard.symbol.Diagram != guard.was {
			return false
		}
	}
	var calc typed.Calculator
	for _, guard := range e.numbers {
		guard.indices.restore()
		if calc.Of(guard.num) != guard.was || calc.Err != nil {
			return false
		}
	}
	return true
}

// Exprs expands the expressions of one statement.
func Exprs(ctx context.Context, mode Mode, exprs ...*typed.Expr) (*Expansion, error) {
	x := &expander{ctx: ctx, mode: mode}
	return x.run(exprs)
}

// ErrShapeUnknown reports that the shape of a diagram depends on an index or argument that is not known yet.
var ErrShapeUnknown = errors.New("the boxes of this diagram are not known before it runs")

// Shape returns a diagram with the boxes and wiring of e, before anything has run. It cannot be evaluated.
func Shape(e *typed.Expr, caller *source.Site) (*diagram.Diagram, error) {
	x := &expander{ctx: context.Background(), mode: Mode{Repeats: true}, shapeOnly: true, caller: caller}
	expansion, err := x.run([]*typed.Expr{e})
	if err != nil {
		return nil, err
	}
	return expansion.Diagrams[0], nil
}

type expander struct {
	Expansion
	ctx       context.Context
	mode      Mode
	shapeOnly bool

	bound   map[*typed.Symbol]*diagram.Diagram
	tables  map[*typed.Table]*diagram.Diagram
	calls   map[callKey]*callMemo
	points  Points
	caller  *source.Site
	indices *indexValue
	// draws counts what is random: a part that draws is expanded anew each time, never shared.
	draws int
	spent int
}

// A failure unwinds the expander to run.
type failure struct{ err error }

func (x *expander) run(exprs []*typed.Expr) (expansion *Expansion, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			expansion, err = nil, r.err
		default:
			panic(r)
		}
	}()
	x.bound = map[*typed.Symbol]*diagram.Diagram{}
	x.Diagrams = x.all(exprs)
	result := x.Expansion // a copy, so that the memos can be collected
	return &result, nil
}

func (x *expander) site(e *typed.Expr) *source.Site {
	return &source.Site{Place: e.Place, Caller: x.caller}
}

func (x *expander) failf(e *typed.Expr, format string, args ...any) {
	panic(failure{x.site(e).Errorf(format, args...)})
}

// nodeCost is the cost of a new node, in uses of a node that exists.
const nodeCost = 4

// spend counts work towards the limit on the size of a diagram.
func (x *expander) spend(e *typed.Expr, cost int) {
	const betweenChecks = 1 << 16
	before := x.spent
	if x.spent += cost; x.spent > nodeCost*diagram.Limit {
		x.tooLarge(e)
	}
	if before/betweenChecks != x.spent/betweenChecks && x.ctx.Err() != nil {
		panic(failure{x.ctx.Err()})
	}
}

func (x *expander) tooLarge(e *typed.Expr) {
	if x.caller != nil { // the outermost call is to blame, not the place where the count ran out
		for x.caller.Caller != nil {
			x.caller = x.caller.Caller
		}
		panic(failure{x.caller.Errorf("%v", diagram.ErrTooLarge)})
	}
	x.failf(e, "%v", diagram.ErrTooLarge)
}
