package script

// This file compiles loops, branches and their conditions.

import (
	"errors"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/claims"
	"sdc/typecheck/typed"
)

// nesting is what a compiler knows of the loops and branches that it is inside.
type nesting struct {
	depth int
	// runs is the product of the counts of those loops that are known, or 0 outside any.
	runs float64
	// stop is the cell that break sets.
	stop *ir.Value
	// cells hold the vars that those loops and branches set.
	cells map[*typed.Symbol]*varCells
	// decisions have been made by the splits around here. repeated counts the statements compiled under splits.
	decisions        []expand.Decision
	splits, repeated int
	// abandoned is the reason why the whole Func is given up, if it is.
	abandoned error
}

// inside returns what fills a block in which some vars may have changed. An error in it is raised only if it runs.
func (c *compiler) inside(vars []*typed.Symbol, compile func() error) func() {
	return func() {
		if c.abandoned != nil {
			return
		}
		c.depth++
		c.reload(vars)
		place := c.place
		err := compile()
		c.at(place)
		if c.depth--; errors.Is(err, errIrregular) || c.ctx.Err() != nil {
			c.abandoned = c.placed(errIrregular, place)
		} else if err != nil {
			c.b.Fail(c.placed(err, place))
		}
	}
}

// loop compiles the rounds of a loop after the first few.
func (c *compiler) loop(a *typed.For, skipped int) error {
	if c.called.result == nil {
		return c.rounds(a, skipped)
	}
	return c.recordingInside(a.Records, func() error { return c.rounds(a, skipped) })
}

func (c *compiler) rounds(a *typed.For, skipped int) error {
	b, index := c.b, a.Loop.Index
	outerStop, outerScope, outerRuns := c.stop, c.scope, c.runs
	defer func() { c.stop, c.scope, c.runs = outerStop, outerScope, outerRuns }()
	if c.stop = b.Cell("stop", 1); a.Unrolled {
		return c.changing(a.Sets, func() { c.unrolled(a, a.Rounds) })
	}
	values := c.numbers(c.scope, c.called.caller).Range(a.Loop)
	if rounds := c.writtenOut(a, values); rounds != nil {
		return c.changing(a.Sets, func() { c.unrolled(a, rounds) })
	}
	start, all := ir.Float(float64(skipped)), values.First
	if all == nil {
		all = b.Join(values.Items...)
	}
	loop := ir.Loop{Explain: func(err error, round int, args []*tensor.Table) error {
		if a.Loop.From == nil {
			return formula.Where(err, index, args[1].At(skipped+round))
		}
		return formula.Where(err, index, args[1].At(0).Add(tensor.NumberOf(float64(skipped+round))))
	}}
	if slices.ContainsFunc(append(slices.Concat(a.Cases...), a.Body...), typed.Stmt.Breaks) {
		loop.Stop = c.stop
	}
	if count, known := values.Count.Known(); known && count.IsZero() {
		return nil
	} else if known {
		c.runs = max(c.runs, 1) * count.Float()
	}
	return c.changing(a.Sets, func() {
		b.For(loop, b.Map(ir.Sub, values.Count, start), func(round *ir.Value) {
			if skipped > 0 {
				round = b.Map(ir.Add, round, start)
			}
			body := func(stmts []typed.Stmt) {
				// Rows are picked in the block that has the index, so each case has its own.
				c.scope = outerScope.With(index, values.At(b, round))
				c.inside(a.Sets, func() error { return c.block(stmts) })()
			}
			if a.Cases == nil {
				body(a.Body)
				return
			}
			c.choose(b.Entry(ir.Const(tensor.New(nil, a.CaseOf)), round), 0, float64(len(a.Cases)-1), func(k float64) { body(a.Cases[int(k)]) })
		}, all)
	})
}

// writtenOut returns the rounds of a loop if they are to be compiled one by one, and else nil.
func (c *compiler) writtenOut(a *typed.For, values formula.Range) (rounds []typed.Round) {
	const mostRounds = 20_000
	count, known := values.Count.Known()
	if c.rigour < writtenLoops || !known || c.written+int(count.Float()) > mostRounds {
		return nil
	}
	for round := range int(count.Float()) {
		value, known := values.At(c.b, ir.Float(float64(round))).Known()
		if rounds = append(rounds, typed.Round{Value: value, Body: a.BodyOf(round)}); !known {
			return nil
		}
	}
	c.written += len(rounds)
	return rounds
}

// unrolled compiles each round as a loop of its own, which runs once unless an earlier round has broken off.
func (c *compiler) unrolled(a *typed.For, rounds []typed.Round) {
	outer := c.scope
	for _, round := range rounds {
		c.scope = outer.With(a.Loop.Index, ir.Number(round.Value))
		loop := ir.Loop{Explain: func(err error, _ int, _ []*tensor.Table) error { return formula.Where(err, a.Loop.Index, round.Value) }}
		c.b.For(loop, c.b.Map(ir.Not, c.b.Load(c.stop)), func(*ir.Value) {
			c.inside(a.Sets, func() error { return c.block(round.Body) })()
		})
	}
}

// unlessBroken compiles the statements after one that may break.
func (c *compiler) unlessBroken(rest []typed.Stmt) error {
	if len(rest) == 0 {
		return nil
	}
	vars := typed.Sets(rest)
	return c.changing(vars, func() { c.b.If(c.b.Load(c.stop), nil, c.inside(vars, func() error { return c.block(rest) })) })
}

func (c *compiler) branch(a *typed.If) error {
	condition, err := c.test(a.Test)
	if err != nil {
		return err
	}
	arm := func(stmts []typed.Stmt) func() { return c.inside(a.Sets, func() error { return c.block(stmts) }) }
	return c.changing(a.Sets, func() { c.b.If(condition, arm(a.Then), arm(a.Else)) })
}

// test returns a scalar that is 0 unless a condition holds.
func (c *compiler) test(t *typed.Test) (*ir.Value, error) {
	switch {
	case t.Num != nil && !t.Num.Reads:
		return c.numbers(c.scope, c.called.caller).Number(t.Num), nil
	case t.Num != nil:
		return c.scalarOf([]*typed.Expr{numberExpr(t.Num)}, func(d []*diagram.Diagram) (*ir.Value, error) { return c.emitTable(d[0], computing) })
	case t.Comparison != nil:
		return c.scalarOf(sidesOf(t.Comparison), func(d []*diagram.Diagram) (*ir.Value, error) { return c.compare(t.Comparison, d) })
	}
	first, err := c.test(t.Parts[0])
	switch {
	case err != nil:
		return nil, err
	case t.Op == ast.Not:
		return c.b.Map(ir.Not, first), nil
	case c.depth == 0:
		holds, err := c.now(first)
		if err != nil || holds.IsZero() == (t.Op == ast.And) {
			return ir.Number(holds), err
		}
		return c.test(t.Parts[1])
	}
	result := c.b.Cell("holds", 1)
	c.b.Store(result, first)
	second := c.inside(nil, func() error {
		holds, err := c.test(t.Parts[1])
		if err == nil {
			c.b.Store(result, holds)
		}
		return err
	})
	if t.Op == ast.And {
		c.b.If(first, second, nil)
	} else {
		c.b.If(first, nil, second)
	}
	return c.b.Load(result), c.abandoned
}

// scalarOf returns the scalar that compile makes of some expressions, whichever shape they have.
func (c *compiler) scalarOf(exprs []*typed.Expr, compile func([]*diagram.Diagram) (*ir.Value, error)) (scalar *ir.Value, err error) {
	var cell *ir.Value
	if c.depth > 0 {
		cell = c.b.Cell("holds", 1)
	}
	err = c.expand(computing, nil, exprs, func(e *expansion) (err error) {
		if scalar, err = compile(e.Diagrams); err == nil && cell != nil {
			c.b.Store(cell, scalar)
		}
		return err
	})
	if cell != nil {
		scalar = c.b.Load(cell)
	}
	return scalar, err
}

// compare returns 1 if a comparison holds between two sides, and else 0. A third diagram is the tolerance.
func (c *compiler) compare(how *typed.Comparison, diagrams []*diagram.Diagram) (_ *ir.Value, err error) {
	left, right, b := diagrams[0], diagrams[1], c.b
	if left.HasRealEnd() {
		return c.compareReal(how, diagrams)
	}
	equality := how.Op == ast.Equal || how.Op == ast.NotEqual
	ofPoints := equality && how.Within == nil && len(left.Out) > 0 && eval.IsPoint(left) && eval.IsPoint(right)
	values := make([]*ir.Value, len(diagrams))
	for i, d := range diagrams {
		if ofPoints {
			values[i], err = c.emitPoint(d, computing)
		} else {
			values[i], err = c.emitTable(d, computing)
		}
		if err != nil {
			return nil, err
		}
	}
	x, y := values[0], values[1]
	if how.Op == ast.Greater || how.Op == ast.GreaterEqual {
		x, y = y, x
	}
	var offences *ir.Value
	switch {
	case ofPoints:
		offences = b.Map(ir.NotEqual, x, y)
	case equality || how.Within != nil:
		return b.Host("compare", 1, tolerantComparison(how.Op, how.Signed || left.Signed || right.Signed), values...), nil
	case how.Op == ast.Less || how.Op == ast.Greater:
		offences = b.Map(ir.LessEqual, y, x)
	default:
		offences = b.Map(ir.Less, y, x)
	}
	if offences.Len > 1 {
		offences = b.Contract(&ir.Shape{Axes: []tensor.Axis{{Size: offences.Len, A: 1}}, Reduce: tensor.Sum}, offences)
	}
	if how.Op == ast.NotEqual {
		return offences, nil
	}
	return b.Map(ir.Not, offences), nil
}

// tolerantComparison compares two tables as check does. A third is the tolerance.
func tolerantComparison(op ast.Op, signed bool) ir.Host {
	return func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) {
		within, err := tolerance(args[2:])
		if err == nil && claims.Compare(op, within, signed, args[0], args[1]) {
			return tensor.Scalar(tensor.NumberOf(1)), nil
		}
		return tensor.Scalar(tensor.Number{}), err
	}
}
