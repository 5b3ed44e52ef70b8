package typecheck

// This file checks for statements.

import (
	"sdc/ast"
	"sdc/typecheck/typed"
)

// A loop is a for statement around the present one.
type loop struct {
	outer *loop
	// value is that of its index in the present round.
	index *typed.Index
	value *number
	// unrolled is set if each round is checked on its own.
	unrolled bool
	// records are those of an outermost loop.
	records []loopRecord
}

func (l *loop) outermost() *loop {
	for l.outer != nil {
		l = l.outer
	}
	return l
}

func (c *Checker) forStmt(s *ast.For) typed.Action {
	var values domain
	c.settled(func() { values = c.domain(s.Over) })
	l, faults := &loop{outer: c.loop}, len(c.faults)
	records := len(l.outermost().records)
	// Each way is tried only if the one before it fails.
	var result *typed.For
	for _, check := range []func(*ast.For, domain, *loop) *typed.For{c.forAllRounds, c.forEachLength, c.forEachRound} {
		if result = check(s, values, l); result != nil {
			break
		}
		l.outermost().records = l.outermost().records[:records]
	}
	if c.length(values).High == 0 { // the range may be what keeps an index in range
		c.keepFaults(faults, badName, badType)
	}
	for _, r := range l.records {
		if r.record != nil {
			result.Records = append(result.Records, r.Record)
			c.declare(r.name, r.record)
		} else if len(c.faults) > 0 { // else its statement cannot run, and a use of it needs an error of its own
			c.declare(r.name, broken{})
		}
	}
	return result
}

// forAllRounds checks the body of a loop once. It returns nil if the body needs the index.
func (c *Checker) forAllRounds(s *ast.For, values domain, l *loop) (result *typed.For) {
	if !c.once(s, s.Var, values, func(i *index) {
		l.index, l.value, c.loop = &i.Index, i.number, l
		result = &typed.For{Loop: values.typed(i), Body: c.block(s.Body)}
	}) {
		return nil
	}
	result.Sets = typed.Sets(result.Body)
	return result
}

// forEachRound checks the body of a loop for each value of its index.
func (c *Checker) forEachRound(s *ast.For, values domain, l *loop) *typed.For {
	result := &typed.For{Loop: &typed.Loop{Index: &typed.Index{Name: s.Var.Name, Over: values.concrete, Library: c.file.Library}}, Unrolled: true}
	l.unrolled = true
	var bodies [][]typed.Stmt
	c.unroll(s.Var, values, func(value *number) bool {
		l.index, l.value, c.loop = result.Loop.Index, value, l
		round := c.block(s.Body)
		result.Rounds, bodies = append(result.Rounds, typed.Round{Value: value.Value, Body: round}), append(bodies, round)
		return surelyBreaks(round)
	})
	result.Sets = typed.Sets(bodies...)
	return result
}

// surelyBreaks reports whether the last of some statements is known to leave its loop.
func surelyBreaks(stmts []typed.Stmt) bool {
	if len(stmts) == 0 {
		return false
	}
	switch a := stmts[len(stmts)-1].Action.(type) {
	case *typed.Break:
		return true
	case *typed.If: // a branch that is ruled out is empty
		return isKnown(a.Test) && (surelyBreaks(a.Then) || surelyBreaks(a.Else))
	}
	return false
}

// needIndices has every loop around the present statement unrolled, so that it sees their indices as numbers.
func (c *Checker) needIndices() {
	for _, i := range c.indices {
		i.needed = true
	}
}
