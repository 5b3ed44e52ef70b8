package typecheck

// This file checks the bodies of defs that have statements, and keeps track of what a piece of a script uses from outside it.

import (
	"maps"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/source"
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

// statements checks a body with statements. A call of it is one box.
func (c *Checker) statements(d *def, body *ast.DefBody, in *instance) value {
	faults, before := len(c.faults), len(c.required)
	c.body = c.closure
	in.Stmts = c.stmts(body.Stmts, []typed.Stmt{})
	if len(c.faults) > faults {
		panic(abandon{})
	}
	var t *term
	c.settled(func() {
		if d.Result == nil || numberKind(d.Result) != "" {
			t = c.term(body.Result)
		} else {
			t = c.declaredAs(body.Result, c.signature(d.Result), "the result of "+d.Name.Name)
		}
	})
	if d.Result != nil && numberKind(d.Result) != "" && !t.isScalar() {
		c.failf(body.Result, "the result of %s is a number, but %s is %s", d.Name.Name, c.source(body.Result), c.show(t.signature))
	}
	for _, action := range append(slices.Clip(c.required[before:]), &typed.Return{Value: t.expr}) {
		in.Stmts = append(in.Stmts, typed.Stmt{Place: c.file.At(body.Return.To(body.Result.Range())), Action: action})
	}
	c.required = c.required[:before]
	in.Result, in.Free, in.Samples = &diagram.Box{}, c.closure.symbols(), c.closure.samples
	c.store(&in.Result.In, t.in)
	c.store(&in.Result.Out, t.out)
	if t.signed {
		in.Result.Kind = diagram.Extended
	}
	result := &term{expr: t.expr, signature: t.signature}
	for b := range c.scope.bindings {
		if r, ok := b.value.(*record); ok {
			if result.records == nil {
				result.records = map[string]*record{}
			}
			result.records[b.name], in.Records = r, append(in.Records, r.Record)
			c.particular++ // each call has its own rounds
		}
	}
	return result
}

// callRecord checks run.value, a record of a call.
func (c *Checker) callRecord(e *ast.Select, call *term) *record {
	r := call.records[e.Name.Name]
	if r == nil {
		c.failBecause(badName, c.errorf(e.Name, "%s has no record %s", c.source(e.X), e.Name.Name).
			WithHint(source.Suggest(e.Name.Name, maps.Keys(call.records))))
	}
	expr := &typed.Expr{Op: typed.OpRecorded, Place: c.place(e), Args: []*typed.Expr{call.expr}, Symbol: r.Symbol}
	return &record{Record: r.Record, signature: signature{c.concrete(r.in), c.concrete(r.out), r.signed}, expr: expr, ofCall: true}
}

// callsItself reports whether a def is to see its own name. A def of the name that it hides wins, unless the
// body has a condition to stop at, and every call of the name fits this def.
func (c *Checker) callsItself(d *def) bool {
	hasCount := false
	for i := range d.Params {
		hasCount = hasCount || numberKind(d.paramType(i)) == "int"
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
		if numberKind(d.paramType(i)) == "int" {
			c.static(nodes[i], arg.(*number))
		}
	}
	if c.closure.depth >= deepest {
		c.postponed = true
		c.fail((&source.Site{Place: c.place(e), Caller: c.caller.Outermost()}).Errorf("%s calls itself past the limit of 1,000 deep", d.Name.Name).
			WithHint("an int parameter must decide when it stops, as in: if n == 0 then … else …"))
	}
}
