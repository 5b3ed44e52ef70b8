// Package expand turns typed expressions into diagrams.
//
// What a statement only learns when it runs (a formula, a sample, a number that follows a loop's index) becomes a
// box, with a Definition that says how to work out its table. So one expansion serves every round of a loop.
package expand

import (
	"context"
	"errors"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// An Environment is what the expressions of a statement are expanded in.
type Environment struct {
	// Lookup returns what a statement has bound a symbol to, or nil if that has not run.
	Lookup func(*typed.Symbol) *Binding
	// Scope has the indices of the loops around the statement.
	Scope *formula.Scope
	// Decisions give the numbers that the shape of a diagram may depend on, and that only running tells.
	Decisions []Decision
	// Caller is the call of the def in which the statement stands, if any.
	Caller *source.Site
	// Resume is the expansion of the same statement that stopped for the last decision, if one did.
	Resume *Expansion
	// Signs makes the sign of a number part of the shape, so that a diagram is signed only if it must be.
	Signs bool
	// Unrolled has every loop written out.
	Unrolled bool
	// Drawing keeps a loop rolled even if it could not be evaluated so: if it is abstract, or a model with many outputs.
	Drawing bool
}

// An Expansion is the diagrams of some expressions.
type Expansion struct {
	Diagrams []*diagram.Diagram
	// Definitions are to be worked out in order. Those of a resumed expansion are not repeated.
	Definitions []Definition
	// Undecided is set, in place of Diagrams, if the expansion cannot go on until a number is decided.
	Undecided *Decision

	// Waiting is set instead if it cannot go on until its definitions have been worked out.
	Waiting bool
	// Refreshed has the names that were expanded again, since what they follow had changed.
	Refreshed map[*typed.Symbol]*Binding

	// defined has the box of each definition, resumed ones too.
	defined []*diagram.Diagram
	dependencies
}

// ErrIrregular says that some statements cannot be compiled as one Func, but must run one by one.
var ErrIrregular = errors.New("the rounds of this loop differ in shape")

// Exprs expands the expressions of one statement.
func Exprs(ctx context.Context, env Environment, exprs ...*typed.Expr) (*Expansion, error) {
	x := &expander{ctx: ctx, env: env, locals: locals{scope: env.Scope, caller: env.Caller}, unrolled: env.Unrolled}
	return x.run(exprs)
}

// ErrShapeUnknown reports that the shape of a diagram depends on an index or argument that is not known yet.
var ErrShapeUnknown = errors.New("the boxes of this diagram are not known before it runs")

// Shape returns a diagram with the boxes and wiring of e, before anything has run. It cannot be evaluated.
func Shape(e *typed.Expr, caller *source.Site) (*diagram.Diagram, error) {
	x := &expander{ctx: context.Background(), shapeOnly: true, unrolled: true, locals: locals{caller: caller}}
	expansion, err := x.run([]*typed.Expr{e})
	if err != nil {
		return nil, err
	}
	return expansion.Diagrams[0], nil
}

type expander struct {
	Expansion
	ctx       context.Context
	env       Environment
	shapeOnly bool

	locals
	tables map[*typed.Table]*diagram.Diagram
	points diagram.Points
	// draws counts what is random: a part that draws is expanded anew each time, never shared.
	draws int
	spent int
	// recursing counts the different calls inside the outermost one of a def that calls itself. Outside any it is 0.
	recursing int
	// unrolled is set where no loop is to stay rolled, and cursors has the indices of those that are being rolled.
	unrolled bool
	cursors  []cursor
}

// locals are what the names and indices inside an expression stand for.
type locals struct {
	bound  map[*typed.Symbol]*diagram.Diagram
	calls  map[callKey]*callMemo
	caller *source.Site
	// scope has the indices of chain, tensor and sum too.
	scope *formula.Scope
	// repeating is set while a name is expanded again. It then has the vars that it captured, and the samples that it drew.
	repeating bool
	captured  []reading
	redrawn   []*diagram.Diagram
}

// A failure unwinds the expander to run. It has no error if a number is undecided.
type failure struct{ err error }

func (x *expander) run(exprs []*typed.Expr) (expansion *Expansion, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
		result := x.Expansion // a copy, so that the memos can be collected
		expansion = &result
	}()
	x.bound = map[*typed.Symbol]*diagram.Diagram{}
	x.Diagrams = x.all(exprs)
	return nil, nil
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
		panic(failure{x.caller.Outermost().Errorf("%v", diagram.ErrTooLarge)})
	}
	x.failf(e, "%v", diagram.ErrTooLarge)
}
