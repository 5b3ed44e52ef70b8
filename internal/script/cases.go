package script

// This file expands the expressions of a statement. If the shape of a diagram depends on a number that only running
// tells, as in `if t > 1 then f else g`, the statement is compiled once for each value of that number.

import (
	"math"
	"slices"

	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

// A use says what a statement does with its diagrams.
type use struct {
	stream stream
	zero   eval.Zero
	// signs is set if it matters that a diagram is signed only when it must be.
	signs bool
	// unrolled is set if the diagrams are to be read, and so have no rolled loops.
	unrolled bool
	// drawing is set if they are only to be drawn.
	drawing bool
}

// A stream is a source of random numbers. Declarations have their own, so that they do not depend on what is printed.
type stream int

const (
	declaring stream = iota
	showing
)

var (
	computing = use{}
	printing  = use{stream: showing}
	claiming  = use{stream: showing, zero: eval.ZeroIsZero, signs: true}
	reading   = use{unrolled: true}
	assuming  = use{zero: eval.ZeroIsZero}
)

type expansion = expand.Expansion

var errIrregular = expand.ErrIrregular

// A request is expressions to expand, and what to compile with their diagrams.
type request struct {
	use
	exprs []*typed.Expr
	// stmts are those that then compiles, if they may set a var.
	stmts []typed.Stmt
	then  func(*expansion) error
}

// expand works out the boxes of some expressions, and calls then once for each shape that they may have.
func (c *compiler) expand(u use, stmts []typed.Stmt, exprs []*typed.Expr, then func(*expansion) error) error {
	return c.resume(&request{u, exprs, stmts, then}, nil)
}

func (c *compiler) resume(r *request, past *expansion) error {
	env := expand.Environment{
		Lookup: c.lookup, Scope: c.scope, Caller: c.called.caller, Decisions: c.decisions, Resume: past,
		Signs: r.signs, Unrolled: r.unrolled || c.options.Unroll, Drawing: r.drawing,
	}
	e, err := expand.Exprs(c.ctx, env, r.exprs...)
	for i := 0; err == nil && i < len(e.Definitions); i++ {
		err = c.define(&e.Definitions[i], r.use)
	}
	switch {
	case err != nil:
		return err
	case e.Waiting:
		return c.resume(r, e)
	case e.Undecided == nil:
		for symbol, b := range e.Refreshed {
			if c.depth == 0 {
				c.bind(symbol, b)
			}
		}
		return r.then(e)
	}
	decide := func(value float64) error {
		outer, decision := c.decisions, *e.Undecided
		decision.Value = value
		c.decisions = append(slices.Clip(outer), decision)
		defer func() { c.decisions = outer }()
		return c.resume(r, e)
	}
	number := c.valueOf(e.Undecided.Box)
	if c.depth > 0 {
		return c.split(number, e.Undecided.Bounds, typed.Sets(r.stmts), decide)
	}
	value, err := c.now(number)
	if err != nil {
		return err
	}
	return decide(value.Float())
}

// split compiles a branch for each value of a whole number. The branches may set some vars.
func (c *compiler) split(number *ir.Value, bounds typed.Bounds, vars []*typed.Symbol, compile func(value float64) error) error {
	// Many cases still cost less than compiling each round, if each is used a few times.
	const fewCases, leastUses = 64, 4
	if !(bounds.High-bounds.Low < max(fewCases, c.runs/leastUses)) {
		return errIrregular
	}
	c.splits++
	defer func() { c.splits-- }()
	return c.changing(vars, func() {
		c.choose(number, math.Ceil(bounds.Low), math.Floor(bounds.High), func(value float64) {
			c.inside(vars, func() error {
				c.charge()
				return compile(value)
			})()
		})
	})
}

// choose builds a binary search for a whole number from low to high, and has fill build the block of each value.
func (c *compiler) choose(number *ir.Value, low, high float64, fill func(value float64)) {
	if low >= high {
		fill(low)
		return
	}
	middle := math.Floor((low + high) / 2)
	c.b.If(c.b.Map(ir.LessEqual, number, ir.Float(middle)),
		func() { c.choose(number, low, middle, fill) },
		func() { c.choose(number, middle+1, high, fill) })
}

// charge counts a statement that is compiled for one of several cases, and gives the loop up once there are many.
func (c *compiler) charge() {
	const mostRepeated = 4000
	if c.splits == 0 {
		return
	}
	if c.repeated++; c.repeated > mostRepeated {
		c.abandoned = errIrregular
	}
}
