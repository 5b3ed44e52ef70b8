package typecheck

// This file gives the prover the definitions that it may fold a diagram back into.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/typecheck/typed"
)

func (c *Checker) simplifyStmt(s *ast.Simplify) typed.Action {
	c.needIndices()
	return &typed.Simplify{Of: c.term(s.X).expr, By: c.laws(s.By), Templates: c.templates(s)}
}

// templates returns a call, on abstract wires and boxes, of each def in scope whose parameters are all diagrams.
func (c *Checker) templates(at ast.Node) (calls []*typed.Expr) {
	names := slices.Concat(slices.Sorted(c.scope.names(is[*def])), slices.Sorted(c.library.all().names(is[*def])))
	var seen []*def
	for _, name := range names {
		d, ok := c.find(name).value.(*def)
		if !ok || slices.Contains(seen, d) || !d.takesOnlyDiagrams() {
			continue
		}
		seen = append(seen, d)
		faults := len(c.faults)
		c.try(func() {
			if call := c.template(at, d); call != nil {
				calls = append(calls, call)
			}
		})
		c.faults = c.faults[:faults] // a def may need sizes that abstract wires lack
	}
	return calls
}

// template returns the call for one def, or nil if that gives no diagram.
func (c *Checker) template(at ast.Node, d *def) *typed.Expr {
	types, args := make([]diagram.Type, len(d.TypeParams)), make([]value, len(d.Params))
	for i := range types {
		types[i] = c.anyType(i)
	}
	call := &typed.Expr{Op: typed.OpCall, Place: c.place(at)}
	p := c.patternOf(d, c.site(at), args)
	for i, s := range p.params {
		s.in, s.out = c.concrete(c.substitute(at, s.in, p.parameters, types)), c.concrete(c.substitute(at, s.out, p.parameters, types))
		box := diagram.Of(&diagram.Box{Name: d.Params[i].Name.Name, In: s.in, Out: s.out, Kind: kindOf(s), Abstract: true})
		arg := &term{expr: &typed.Expr{Op: typed.OpReady, Diagram: box, Place: call.Place}, signature: s}
		args[i], call.Args = arg, append(call.Args, arg.expr)
	}
	in := c.instantiate(d, c.site(at), types, args)
	if call.Def = &in.Def; in.Body == nil {
		return nil
	}
	return call
}
