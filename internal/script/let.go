package script

// This file compiles declarations, and shows them if they are to be traced.

import (
	"sdc/diagram"
	"sdc/typecheck/typed"
)

func (c *compiler) let(a *typed.Let, stmts []typed.Stmt) error {
	return c.expand(computing, stmts, []*typed.Expr{a.Value}, func(e *expansion) error {
		c.bind(a.Symbol, e.Binding(a, c.scope))
		return c.declared(a.Symbol, stmts[1:])
	})
}

// declared traces a symbol, with its table if it is a box, and compiles the statements that can see it.
func (c *compiler) declared(symbol *typed.Symbol, rest []typed.Stmt) error {
	const largestModelShown = 100_000 // variables
	if !c.trace || c.depth > 0 {
		return c.block(rest)
	}
	d := c.lookup(symbol).Diagram
	switch t := d.Unnamed().Template; {
	case d.Unnamed().Box != nil && d.Unnamed().Box.Posterior != nil:
		return c.block(rest)
	case t == nil:
		return c.traced(symbol, d)
	case t.Size() > largestModelShown:
		return c.block(rest)
	}
	model := &typed.Expr{Op: typed.OpWrittenOut, Place: c.place, Args: []*typed.Expr{{Op: typed.OpSymbol, Place: c.place, Symbol: symbol}}}
	return c.expand(use{drawing: true}, rest, []*typed.Expr{model}, func(e *expansion) error { return c.traced(symbol, e.Diagrams[0]) })
}

func (c *compiler) traced(symbol *typed.Symbol, d *diagram.Diagram) error {
	place := c.place
	return c.effect("trace", nil, func() error {
		result := &Declared{Name: symbol.Name, Sides: []*diagram.Diagram{d}}
		hasEntries := d.Op == diagram.OpBox && !d.Abstract && !d.HasRealEnd()
		if hasEntries && !d.Box.IsPoint() {
			result.Value = &Value{In: d.In, Out: d.Out, Table: d.Box.Table.Shaped(append(d.In.Sizes(), d.Out.Sizes()...)), Diagram: d}
		} else if hasEntries {
			table, _ := c.table(&job{}, d, printing) // a point too wide for a table is shown without one
			if table != nil {
				result.Value = &Value{In: d.In, Out: d.Out, Table: table, Diagram: d}
			}
		}
		c.present(Result{Place: place, Declared: result})
		return nil
	})
}
