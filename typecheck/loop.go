package typecheck

// This file checks the body of any loop: once if it can, or else round by round.

import (
	"math"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

// A domain is the values of a loop: from..to, or a list.
type domain struct {
	node     ast.Expr
	from, to *number
	list     []*number
	// over is set for a loop over the points of some wires, which are concrete behind any type parameters.
	over, concrete diagram.Type
}

func (c *Checker) domain(e ast.Expr) domain {
	switch e := e.(type) {
	case *ast.Interval:
		return domain{node: e, from: c.early(e.From, c.whole(e.From)), to: c.early(e.To, c.whole(e.To))}
	case *ast.List:
		s := domain{node: e}
		for _, item := range e.Items {
			s.list = append(s.list, c.early(item, c.number(item)))
		}
		return s
	}
	if !c.isType(e) {
		c.failf(e, "a loop runs over a range, as 1..T, a list of numbers, as [0.5, 1], or a wire")
	}
	over := c.wires(e)
	concrete := c.sized(e, over, "a loop")
	return domain{node: e, from: constant(0), to: c.binary(e, ir.Sub, c.sizeOf(e, concrete), constant(1)), over: over, concrete: concrete}
}

// loopValue returns what the variable of a loop stands for at a value of its index.
func (c *Checker) loopValue(name *ast.Ident, s domain, index *number) value {
	if s.over == nil {
		return index
	}
	return c.pointAt(name, s.concrete, s.over, index)
}

func (s domain) numbers() []*number {
	if s.from != nil {
		return []*number{s.from, s.to}
	}
	return s.list
}

func (s domain) bounds() typed.Bounds {
	if s.from != nil {
		return typed.Spanning(s.from.Low, max(s.from.Low, s.to.High))
	}
	if len(s.list) == 0 {
		return typed.Bounds{}
	}
	b := s.list[0].Bounds
	for _, n := range s.list {
		b = b.Or(n.Bounds)
	}
	return b
}

// length returns how many values there are.
func (c *Checker) length(s domain) *number {
	if s.from == nil {
		return constant(float64(len(s.list)))
	}
	beyond := c.binary(s.node, ir.Add, s.to, constant(1))
	return c.binary(s.node, ir.Max, c.binary(s.node, ir.Sub, beyond, s.from), constant(0))
}

func (s domain) typed(i *index) *typed.Loop {
	loop := &typed.Loop{Index: &i.Index}
	if s.from != nil {
		loop.From, loop.To = &s.from.Num, &s.to.Num
	}
	for _, n := range s.list {
		loop.List = append(loop.List, &n.Num)
	}
	return loop
}

// once checks a loop's body with its index unknown. It reports false, leaving no trace, if the body needs the index.
func (c *Checker) once(loop ast.Node, name *ast.Ident, s domain, body func(*index)) bool {
	// inf is signed, unlike the other values of a list.
	if c.unrolled[loop] != nil || slices.ContainsFunc(s.list, func(n *number) bool { return math.IsInf(n.Low, 1) }) {
		return false
	}
	faults, open, i := len(c.faults), c.mark(), c.indexOver(name, s)
	ok := c.withIndex(name, s, i, body)
	if i.needed || i.wanted && len(c.faults) > faults {
		c.faults = c.faults[:faults]
		c.forget(open)
		c.unrolled[loop] = i
		return false
	}
	if !ok {
		panic(abandon{})
	}
	return true
}

// indexOver returns the index of a loop, with its value unknown.
func (c *Checker) indexOver(name *ast.Ident, s domain) *index {
	i := newIndex(name, s.bounds(), c.formula)
	i.Whole, i.Over, i.Library = s.from != nil, s.concrete, c.file.Library
	return i
}

// withIndex checks a loop's body in a scope that has its index, and reports whether that came to its end.
func (c *Checker) withIndex(name *ast.Ident, s domain, i *index, body func(*index)) bool {
	outer := c.environment
	c.scope, c.indices = newScope(c.scope), append(slices.Clip(c.indices), i)
	c.declare(name, c.loopValue(name, s, i.number))
	ok := c.try(func() { body(i) })
	c.environment = outer
	return ok
}

// unroll checks a loop's body for each value of its index, up to the first round that has an error or is the last.
func (c *Checker) unroll(name *ast.Ident, s domain, body func(value *number) (last bool)) {
	rounds := int(c.static(s.node, c.length(s)))
	outer, faults, spent := c.environment, len(c.faults), c.spent
	var value *number
	defer func() {
		c.nameRound(faults, &typed.Index{Name: name.Name, Over: s.concrete, Library: c.file.Library}, value)
	}()
	for round := 0; round < rounds && len(c.faults) == faults; round++ {
		value = s.at(round)
		c.scope, c.unobserved = newScope(outer.scope), outer.unobserved || round > 0
		if c.declare(name, c.loopValue(name, s, value)); body(value) {
			break
		}
		if len(c.faults) == faults {
			value = nil // the limit is about the whole loop
			c.spend(s.node, rounds, float64(c.spent+1-spent)/float64(round+1))
		}
	}
	c.environment = outer
}

func (s domain) at(round int) *number {
	if s.from != nil {
		return constant(s.from.float() + float64(round))
	}
	return s.list[round]
}

// wiresPerRound wires of a type take about the memory of an unrolled round.
const wiresPerRound = 16

// spend counts an unrolled round. Once much has been spent, it refuses a loop that is heading far past the limit.
func (c *Checker) spend(node ast.Node, rounds int, perRound float64) {
	const betweenChecks = 1 << 12
	c.spent++
	heading := c.spent > diagram.Limit/10 && perRound*float64(rounds) > 2*diagram.Limit
	if rounds > diagram.Limit || c.spent > diagram.Limit || heading {
		c.failf(node, "%v", diagram.ErrTooLarge)
	}
	if c.spent%betweenChecks == 0 && c.ctx.Err() != nil {
		panic(abandon{})
	}
}
