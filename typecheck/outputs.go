package typecheck

// This file splits a function with many outputs into one function for each, so that a list of
// ten policies out of U^30 needs no table of 10 · 3^30 entries.

import (
	"fmt"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// splitFunction returns a large function as its outputs side by side, or nil if it is small or its rows are no tuples.
func (c *Checker) splitFunction(name *ast.Ident, e ast.Expr, s signature, box *diagram.Box) *typed.Expr {
	const small = 1 << 16 // entries
	if box.Kind != diagram.Function || len(s.out) < 2 || s.out.Continuous() || s.out.Entries() <= small/s.in.Entries() {
		return nil
	}
	outputs := make([]ast.Expr, len(s.out))
	for i := range outputs {
		if c.isRandom(e) {
			outputs[i] = e
		} else if outputs[i] = outputOf(e, i, len(outputs)); outputs[i] == nil {
			return nil
		}
	}
	result := &typed.Expr{Op: typed.OpOutputs, Place: c.place(e), Symbol: &typed.Symbol{Name: box.Name}}
	for i, output := range outputs {
		// Its name is source for it.
		before, after := s.out[:i:i], s.out[i+1:]
		part := &diagram.Box{Name: fmt.Sprintf("(%s ; discard[%s] * id * discard[%s])", box.Name, before, after), Kind: diagram.Function}
		result.Args = append(result.Args, c.boxValue(name, output, signature{in: s.in, out: s.out[i : i+1]}, part))
	}
	return result
}

// outputOf returns a table or formula with output i of n in place of each tuple, or nil if some row is no such tuple.
func outputOf(e ast.Expr, i, n int) ast.Expr {
	whole := true
	replace := func(part *ast.Expr) {
		*part = outputOf(*part, i, n)
		whole = whole && *part != nil
	}
	var result ast.Expr
	switch e := e.(type) {
	case *ast.Tuple:
		if len(e.Items) == n {
			result = e.Items[i]
		}
	case *ast.Paren:
		result = outputOf(e.X, i, n)
	case *ast.List:
		list := &ast.List{Span: e.Span, Items: slices.Clone(e.Items)}
		for k := range list.Items {
			replace(&list.Items[k])
		}
		result = list
	case *ast.Map:
		table := &ast.Map{Span: e.Span, Entries: slices.Clone(e.Entries)}
		for k := range table.Entries {
			replace(&table.Entries[k].Value)
		}
		result = table
	case *ast.Formula:
		formula := *e
		replace(&formula.Body)
		result = &formula
	case *ast.IfExpr:
		choice := *e
		replace(&choice.Then)
		replace(&choice.Else)
		result = &choice
	case *ast.LetExpr:
		let := *e
		replace(&let.Body)
		result = &let
	}
	if !whole {
		return nil
	}
	return result
}
