package typecheck

// This file finds the free names of the body of a def, or of an expression that is compiled apart.

import (
	"slices"

	"sdc/typecheck/typed"
)

// A closure is a def's body, or an expression, that is being checked and will be compiled apart from the statement that has it.
type closure struct {
	outer *closure
	// start is how many names were declared before it, and depth how many calls it is inside.
	start, depth int
	// free has the names that it uses from outside.
	free []freeName
	// samples is set if it draws something at random.
	samples bool
}

type freeName struct {
	symbol *typed.Symbol
	order  int
}

// uses notes that the closures around here use a name.
func (c *closure) uses(name freeName) {
	for ; c != nil && name.order <= c.start; c = c.outer {
		if slices.Contains(c.free, name) {
			return
		}
		c.free = append(c.free, name)
	}
}

// draws notes that the closures around here sample.
func (c *closure) draws() {
	for ; c != nil; c = c.outer {
		c.samples = true
	}
}

// includes notes what an inner closure uses, which was checked before.
func (c *closure) includes(inner *closure) {
	for _, name := range inner.free {
		c.uses(name)
	}
	if inner.samples {
		c.draws()
	}
}

func (c *closure) symbols() []*typed.Symbol {
	symbols := make([]*typed.Symbol, len(c.free))
	for i, name := range c.free {
		symbols[i] = name.symbol
	}
	return symbols
}

// noteUse notes the symbol behind a name that is used.
func (c *Checker) noteUse(b *binding) {
	var e *typed.Expr
	switch v := b.value.(type) {
	case *term:
		e = v.expr
	case variable:
		e = v.expr
	case *record:
		e = v.expr
	case marginals:
		e = v.expr
	}
	if e != nil && e.Op == typed.OpSymbol {
		c.closure.uses(freeName{e.Symbol, b.order})
	}
}

// enclose starts a closure inside the present one.
func (c *Checker) enclose() {
	c.closure = &closure{outer: c.closure, start: c.declared}
	if outer := c.closure.outer; outer != nil {
		c.closure.depth = outer.depth
	}
}
