package typecheck

// This file checks let, as a statement and in an expression.

import (
	"slices"

	"sdc/ast"
	"sdc/typecheck/typed"
)

func (c *Checker) letStmt(s *ast.Let) typed.Action {
	var v value
	var let *typed.Let
	c.settled(func() { v, let = c.letValue(s) })
	c.declare(s.Name, v)
	if let == nil {
		return nil
	}
	let.Symbol.Kind = typed.Snapshot
	// A table or a sample is known by this name from now on, to simplify and to counterexamples.
	switch e := let.Value.Args[0]; e.Op {
	case typed.OpTable:
		e.Table.Box.Name = let.Symbol.Name
	case typed.OpSample:
		e.Symbol = let.Symbol
	default:
	}
	if t, ok := v.(*term); ok {
		if t.in, t.out = c.resolved(t.in), c.resolved(t.out); t.model != nil {
			c.scope.lastModel = t
		}
	}
	return let
}

// local checks let x = a in b.
func (c *Checker) local(e *ast.LetExpr) value {
	outer := c.scope
	let := c.enterLet(e.Let)
	v := c.asValue(e.Body, c.expr(e.Body))
	c.scope = outer
	if let == nil {
		return v
	}
	return c.under(e, let, v)
}

// enterLet declares a local name in a new scope. It returns the binding that its symbol needs, if any.
func (c *Checker) enterLet(s *ast.Let) *typed.Let {
	v, let := c.letValue(s)
	if t, ok := v.(*term); ok && let != nil && c.formula != nil { // a formula binds no symbols
		t.expr, let = let.Value.Args[0], nil
	} else if let != nil && c.formula != nil {
		c.failf(s, "marginals cannot be named inside a formula")
	}
	c.scope = newScope(c.scope)
	c.declare(s.Name, v)
	return let
}

// under returns v in the reach of a let.
func (c *Checker) under(e *ast.LetExpr, let *typed.Let, v value) value {
	wrap := func(body *typed.Expr) *typed.Expr {
		return &typed.Expr{Op: typed.OpLet, Place: c.place(e), Symbol: let.Symbol, Args: []*typed.Expr{let.Value, body}}
	}
	switch v := v.(type) {
	case marginals:
		v.expr = wrap(v.expr)
		return v
	case *literal:
		inner := *v
		inner.lets = append(slices.Clip(v.lets), wrap)
		return &inner
	}
	if !isDiagram(v) {
		return v
	}
	t := *c.asTerm(e.Body, v)
	t.expr, t.position = wrap(t.expr), nil
	return &t
}

// letValue returns what a let's name stands for and, if that is a diagram, the binding of its symbol.
func (c *Checker) letValue(s *ast.Let) (value, *typed.Let) {
	if s.Type != nil {
		return c.named(s.Name, c.declaredAs(s.Value, c.signature(s.Type), s.Name.Name))
	}
	v := c.asValue(s.Value, c.expr(s.Value))
	switch {
	case c.hasArrays() && !isDiagram(v) && !is[text](v) && !is[series](v):
		return c.array(s.Value, v, 0), nil
	case is[*number](v), is[text](v), is[series](v), isDatum(v): // a datum may be missing, which only its use judges
		return v, nil
	case is[marginals](v):
		return c.namedMarginals(s.Name, v.(marginals))
	case is[wires](v):
		c.fail(c.errorf(s.Value, "%s is a type, which let cannot name", c.source(s.Value)).
			WithHint("write: wire " + s.Name.Name + " = " + c.source(s.Value)))
	}
	return c.named(s.Name, c.modelOrTerm(s.Value, v))
}

// named returns a term that stands for t under a name, and the binding that it needs.
func (c *Checker) named(name *ast.Ident, t *term) (*term, *typed.Let) {
	symbol := &typed.Symbol{Name: c.prefix + name.Name, Kind: typed.Local}
	symbol.Value = &typed.Expr{Op: typed.OpNamed, Place: c.place(name), Symbol: symbol, Args: []*typed.Expr{t.expr}}
	reference := *t
	reference.expr = c.reference(name, symbol)
	return &reference, &typed.Let{Symbol: symbol, Value: symbol.Value}
}

func (c *Checker) reference(node ast.Node, symbol *typed.Symbol) *typed.Expr {
	return &typed.Expr{Op: typed.OpSymbol, Place: c.place(node), Symbol: symbol}
}
