package typecheck

// This file checks defs that call themselves.

import (
	"sdc/ast"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// callsItself reports whether a def is to see its own name. A def of the name that it hides wins, unless the
// body has a condition to stop at, and every call of the name fits this def.
func (c *Checker) callsItself(d *def) bool {
	hasCount := false
	for i := range d.Params {
		hasCount = hasCount || d.paramKind(i) == IntParam
	}
	calls, misfits, branches := 0, 0, 0
	ast.Inspect(d.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.If, *ast.IfExpr:
			branches++
		case *ast.Call:
			if name, _ := rootName(n.Fun); name == d.Name.Name {
				if calls++; len(n.Args) != len(d.Params) {
					misfits++
				}
			}
		}
		return true
	})
	return d.Result != nil && hasCount && calls > 0 && (c.find(d.Name.Name) == nil || branches > 0 && misfits == 0)
}

// descend refuses a call of a def from inside itself that may never end.
func (c *Checker) descend(e ast.Expr, d *def, nodes []ast.Expr, args []value) {
	const deepest = 1000
	if d.active == 0 {
		return
	}
	for i, arg := range args {
		if d.paramKind(i) == IntParam {
			c.static(nodes[i], arg.(*number))
		}
	}
	if c.closure.depth >= deepest {
		c.postponed = true
		c.fail((&source.Site{Place: c.place(e), Caller: c.caller.Outermost()}).Errorf("%s calls itself past the limit of 1,000 deep", d.Name.Name).
			WithHint("an int parameter must decide when it stops, as in: if n == 0 then … else …"))
	}
}

// widened returns n with only the bounds 0 and 1, if it has those, so that the calls of a recursion can share instances.
func widened(n *number) *number {
	wide := *n
	if wide.Bounds = typed.Unbounded(); n.Low >= 0 {
		wide.Low = 0
	}
	if n.High <= 1 {
		wide.High = 1
	}
	return &wide
}
