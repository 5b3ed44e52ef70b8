package typecheck

// This file checks lists of statements, and the statements that need no file of their own.

import (
	"slices"

	"sdc/ast"
	"sdc/diagram"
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

func (c *Checker) varStmt(s *ast.Var) typed.Action {
	var t *term
	c.settled(func() {
		if s.Type != nil {
			t = c.declaredAs(s.Value, c.signature(s.Type), s.Name.Name)
		} else {
			t = c.term(s.Value)
		}
	})
	declared := signature{c.resolved(t.in), c.resolved(t.out), t.signed}
	symbol := c.opaque(s.Name, declared)
	symbol.Kind = typed.Var
	c.declare(s.Name, variable{&term{expr: c.reference(s.Name, symbol), signature: declared}})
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

// opaque returns the symbol of a var or record, which total takes as one box.
func (c *Checker) opaque(name *ast.Ident, s signature) *typed.Symbol {
	box := &diagram.Box{Name: c.prefix + name.Name, In: c.concrete(s.in), Out: c.concrete(s.out)}
	return &typed.Symbol{Name: box.Name, Value: &typed.Expr{Op: typed.OpReady, Place: c.place(name), Diagram: diagram.Of(box)}}
}
