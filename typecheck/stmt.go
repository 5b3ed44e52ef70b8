package typecheck

// This file checks statements, other than declarations of wires and boxes.

import (
	"slices"

	"sdc/ast"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

func (c *Checker) block(block *ast.Block) []typed.Stmt {
	outer := c.scope
	c.scope = newScope(outer)
	stmts := c.stmts(block.Stmts, nil)
	c.scope = outer
	return stmts
}

// stmts appends what some statements do.
func (c *Checker) stmts(list []ast.Stmt, stmts []typed.Stmt) []typed.Stmt {
	for i, s := range list {
		if c.loop == nil {
			c.spent = 0
		} else if c.loop.unrolled && surelyBreaks(stmts) {
			c.skip(s, func() { c.stmts(list[i:], nil) }, badName)
			break
		}
		var actions []typed.Action
		before := len(c.required)
		ok := c.statement(func() { actions = c.stmt(s) })
		actions, c.required = slices.Insert(actions, 0, c.required[before:]...), c.required[:before]
		if !ok {
			c.markBroken(s)
			continue
		}
		for _, action := range actions {
			if action != nil {
				stmts = append(stmts, typed.Stmt{Place: c.place(s), Action: action})
			}
		}
	}
	return stmts
}

// markBroken declares what a statement with an error would have declared.
func (c *Checker) markBroken(s ast.Stmt) {
	for _, name := range declaredBy(s) {
		if name == nil {
			continue
		}
		if b := c.scope.own(name.Name); b == nil {
			c.declare(name, broken{})
		} else if b.place == c.place(name) {
			b.value = broken{}
		}
	}
	if use, ok := s.(*ast.Use); ok && use.As == nil {
		c.scope.incomplete = true
	}
}

func declaredBy(s ast.Stmt) []*ast.Ident {
	switch s := s.(type) {
	case *ast.Wire:
		return s.Names
	case *ast.Box:
		return s.Names
	case *ast.Bad:
		return s.Names
	case *ast.Independence:
		return []*ast.Ident{s.Name}
	case *ast.ScalarParam:
		return []*ast.Ident{s.Name}
	case *ast.BoxParam:
		return s.Box.Names
	case *ast.Minimise:
		return []*ast.Ident{s.As}
	case *ast.Const:
		return []*ast.Ident{s.Name}
	case *ast.Let:
		return []*ast.Ident{s.Name}
	case *ast.Def:
		return []*ast.Ident{s.Name}
	case *ast.Var:
		return []*ast.Ident{s.Name}
	case *ast.Data:
		return []*ast.Ident{s.Name}
	case *ast.ModelDecl:
		return []*ast.Ident{s.Name}
	case *ast.Rule:
		return []*ast.Ident{s.Name}
	case *ast.Prove:
		return []*ast.Ident{s.Name}
	case *ast.Use:
		return []*ast.Ident{s.As}
	}
	return nil
}

// stmt returns what a statement does. Only a declaration of several boxes does more than one thing.
func (c *Checker) stmt(s ast.Stmt) []typed.Action {
	if box, ok := s.(*ast.Box); ok {
		return c.boxStmt(box)
	}
	return []typed.Action{c.action(s)}
}

func (c *Checker) action(s ast.Stmt) typed.Action {
	switch s := s.(type) {
	case *ast.Wire:
		return c.wireStmt(s)
	case *ast.Const:
		return c.constStmt(s)
	case *ast.Data:
		return c.dataStmt(s)
	case *ast.Def:
		return c.defStmt(s)
	case *ast.Let:
		return c.letStmt(s)
	case *ast.ModelDecl:
		let := c.letStmt(&ast.Let{Span: s.Span, Name: s.Name, Value: s.Model})
		let.(*typed.Let).Symbol.Kind = typed.NamedModel
		return let
	case *ast.Var:
		return c.varStmt(s)
	case *ast.Set:
		return c.setStmt(s)
	case *ast.ScalarParam:
		return c.scalarParam(s)
	case *ast.BoxParam:
		return c.boxParam(s.Box)
	case *ast.Minimise:
		return c.minimiseStmt(s)
	case *ast.Record:
		return c.recordStmt(s)
	case *ast.Use:
		return c.useStmt(s)
	case *ast.For:
		return c.forStmt(s)
	case *ast.If:
		return c.ifStmt(s)
	case *ast.Break:
		if c.loop == nil {
			c.failf(s, "break stands only in a loop")
		}
		return &typed.Break{}
	case *ast.Print:
		items := make([]typed.Item, len(s.Args))
		c.each(len(items), func(i int) { items[i] = c.item(s.Args[i]) })
		return &typed.Print{Items: items}
	case *ast.Check:
		return c.checkStmt(s)
	case *ast.Prove:
		return c.proveStmt(s)
	case *ast.Rule:
		return c.ruleStmt(s)
	case *ast.Independence:
		return c.independenceStmt(s)
	case *ast.Simplify:
		return c.simplifyStmt(s)
	case *ast.Mechanism, *ast.Factor:
		c.failf(s, "this stands only in a model")
	case *ast.Bad:
	default:
		c.failf(s, "this statement cannot stand here")
	}
	panic(abandon{}) // the parser has reported it
}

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

func (c *Checker) varStmt(s *ast.Var) typed.Action {
	var t *term
	c.settled(func() {
		if s.Type != nil {
			t = c.declaredAs(s.Value, c.signature(s.Type), s.Name.Name)
		} else {
			t = c.term(s.Value)
		}
	})
	kept := signature{c.resolved(t.in), c.resolved(t.out), t.signed}
	symbol := c.opaque(s.Name, kept)
	symbol.Kind = typed.Var
	c.declare(s.Name, variable{&term{expr: c.reference(s.Name, symbol), signature: kept}})
	return &typed.Set{Var: symbol, Signed: t.signed, Value: t.expr, Declares: true}
}

func (c *Checker) setStmt(s *ast.Set) typed.Action {
	target := c.ident(s.Name)
	v, ok := target.(variable)
	if !ok {
		c.fail(c.errorf(s.Name, "%s is %s, and only a var or a param can be set", s.Name.Name, target.noun()).
			WithHint("declare it as: var " + s.Name.Name + " = …"))
	}
	if c.body != nil && c.find(s.Name.Name).order <= c.body.start {
		c.failBecause(badName, c.errorf(s.Name, "a def cannot set %s, which is declared outside it", s.Name.Name).
			WithHint("return the new value, and set "+s.Name.Name+" to the call"))
	}
	if v.expr.Symbol.Kind == typed.Parameter {
		return &typed.Set{Var: v.expr.Symbol, Signed: v.signed, Value: c.paramValue(s, v)}
	}
	t := c.declaredAs(s.Value, v.signature, "the var "+s.Name.Name)
	return &typed.Set{Var: v.expr.Symbol, Signed: v.signed, Value: t.expr}
}

func (c *Checker) item(e ast.Expr) typed.Item {
	switch v := c.expr(e).(type) {
	case text:
		return typed.Item{Text: string(v)}
	case series:
		return typed.Item{Data: v.Data}
	case fitted:
		return typed.Item{Fit: v.Symbol}
	case marginals:
		if v.prefix != "" {
			c.failf(e, "%s is an inner model: name one of its variables", c.source(e))
		}
		return typed.Item{Of: v.expr}
	case *number: // it may turn out to be infinite
		return typed.Item{Of: &typed.Expr{Op: typed.OpNumber, Num: &v.Num, Place: c.place(e)}}
	default:
		return typed.Item{Of: c.asTerm(e, v).expr}
	}
}

func (c *Checker) ifStmt(s *ast.If) typed.Action {
	result := &typed.If{}
	ok := c.statement(func() { result.Test = c.condition(s) })
	branch := func(block *ast.Block, when bool) []typed.Stmt {
		if block == nil {
			return nil
		}
		if !ok || !isKnown(result.Test) || !result.Test.Num.Value.IsZero() == when {
			return c.block(block)
		}
		// The condition may be what keeps an index in range or, in an unrolled loop, the types right.
		causes := []cause{badName, badType}
		for l := c.loop; l != nil; l = l.outer {
			if l.unrolled {
				causes = causes[:1]
			}
		}
		c.skip(block, func() { c.block(block) }, causes...)
		return nil
	}
	result.Then, result.Else = branch(s.Then, true), branch(s.Else, false)
	if !ok {
		panic(abandon{})
	}
	result.Sets = typed.Sets(result.Then, result.Else)
	result.Breaks = slices.ContainsFunc(result.Then, typed.Stmt.Breaks) || slices.ContainsFunc(result.Else, typed.Stmt.Breaks)
	return result
}

// condition checks the condition of an if statement.
func (c *Checker) condition(s *ast.If) *typed.Test {
	if s.Within == nil {
		return c.test(s.Cond)
	}
	e, ok := s.Cond.(*ast.Chain)
	if !ok || len(e.Ops) != 1 || !e.Ops[0].Op.Compares() {
		c.failf(s.Within, "within stands only after one comparison")
	}
	return &typed.Test{Comparison: c.comparison(e.Operands, c.exprs(e.Operands), e.Ops[0].Op, s.Within)}
}

// test checks a number, or comparisons as in check.
func (c *Checker) test(e ast.Expr) *typed.Test {
	t, _ := c.testOrNumber(e)
	return t
}

func (c *Checker) testOrNumber(e ast.Expr) (*typed.Test, *number) {
	numeric := func(n *number) (*typed.Test, *number) { return &typed.Test{Num: &n.Num}, n }
	switch e := e.(type) {
	case *ast.Paren:
		return c.testOrNumber(e.X)
	case *ast.Unary:
		if e.Op == ast.Not {
			t, n := c.testOrNumber(e.X)
			if n != nil {
				return numeric(c.unary(e, ir.Not, n))
			}
			return &typed.Test{Op: ast.Not, Parts: []*typed.Test{t}}, nil
		}
	case *ast.Chain:
		if op := e.Ops[0]; op.Op == ast.And || op.Op == ast.Or {
			t, n := c.testOrNumber(e.Operands[0])
			for _, operand := range e.Operands[1:] {
				if n != nil && decides(op.Op, n) {
					c.skip(operand, func() { c.test(operand) }, badName)
				} else if next, m := c.testOrNumber(operand); n != nil && m != nil {
					t, n = numeric(c.arithmetic(op, n, m))
				} else {
					t, n = &typed.Test{Op: op.Op, Parts: []*typed.Test{t, next}}, nil
				}
			}
			return t, n
		} else if op.Op.Compares() && len(e.Ops) == 1 {
			values := c.exprs(e.Operands)
			if slices.ContainsFunc(values, isDiagram) {
				return &typed.Test{Comparison: c.comparison(e.Operands, values, op.Op, nil)}, nil
			}
			return numeric(c.chainOf(e, values).(*number))
		}
	}
	return numeric(c.number(e))
}
