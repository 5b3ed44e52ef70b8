package typecheck

// This file checks the declarations of wires, constants and boxes.

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/internal/formats/given"
	"sdc/internal/source"
	"sdc/lang"
	"sdc/typecheck/typed"
)

func (c *Checker) wireStmt(s *ast.Wire) typed.Action {
	for _, name := range s.Names {
		w := &diagram.Wire{Name: c.prefix + name.Name}
		t := wires{w}
		switch a, isGiven := c.givenFor(name); {
		case isGiven:
			var err error
			w.Size, w.Labels, err = given.Wire(a)
			c.mustTake(name, name.Name, err)
		case s.Labels != nil:
			w.Labels = c.wireLabels(s.Labels)
			w.Size = len(w.Labels)
		case c.isRealWire(s.Value):
			c.makeReal(w, s.Value)
		case s.Value == nil:
			w.Kind = diagram.AbstractWire
		case c.isLoad(s.Value):
			var err error
			w.Labels, err = c.options.Loader.Labels(c.ref(s.Value.(*ast.Call), s.Value.(*ast.Call).Args))
			c.must(s.Value, err)
			w.Size = len(w.Labels)
		case c.isType(s.Value):
			t = wires(c.wires(s.Value))
		default:
			if w.Size = c.integer(s.Value); w.Size < 1 {
				c.failf(s.Value, "a wire has at least 1 value, not %d", w.Size)
			}
		}
		c.declare(name, t)
	}
	return nil
}

func (c *Checker) isLoad(e ast.Expr) bool { return c.isBuiltinCall(e, "load") }

func (c *Checker) wireLabels(written []ast.Expr) []string {
	labels, seen := make([]string, len(written)), make(map[string]bool, len(written))
	for i, e := range written {
		if isWildcard(e) {
			c.fail(c.errorf(e, "_ stands for any label, so it cannot be one").WithHint(`write it as a string: "_"`))
		}
		if labels[i], _ = labelText(e); seen[labels[i]] {
			c.failf(e, "the label %s is listed twice", source.Quote(labels[i]))
		}
		seen[labels[i]] = true
	}
	return labels
}

func (c *Checker) constStmt(s *ast.Const) typed.Action {
	v := c.asValue(s.Value, c.expr(s.Value))
	if !is[*number](v) && !is[text](v) {
		c.fail(c.errorf(s.Value, "a const is a number or a string, but %s is %s", c.source(s.Value), v.noun()).
			WithHint("let names a diagram"))
	}
	if setting, ok := c.settingFor(s.Name); ok {
		v = c.setting(s.Name, setting, v)
	}
	c.declare(s.Name, v)
	return nil
}

// setting returns what --set makes of a constant, which stays a number or a string.
func (c *Checker) setting(name *ast.Ident, setting string, was value) (v value) {
	if is[text](was) {
		return text(setting)
	}
	file, faults := &source.File{Name: "--set", Text: setting}, len(c.faults)
	if e, err := lang.ParseExpr(file); err == nil {
		c.try(func() {
			c.within(environment{file: file, scope: newScope(nil), unobserved: true}, func() { v = c.number(e) })
		})
	}
	if c.faults = c.faults[:faults]; v == nil {
		c.failf(name, "%s is a number, so it cannot be set to %q", name.Name, setting)
	}
	return v
}

func (c *Checker) boxStmt(s *ast.Box) []typed.Action {
	if len(s.Names) > 1 && s.Table != nil {
		c.failf(s.Names[1], "only boxes without a table can share a line")
	}
	declared, kind := c.boxType(s)
	actions := make([]typed.Action, len(s.Names))
	for i, name := range s.Names {
		box := &diagram.Box{Name: c.prefix + name.Name, In: declared.in, Out: declared.out, Kind: kind, Positive: s.Positive}
		symbol := &typed.Symbol{Name: box.Name, Value: c.boxValue(name, s.Table, declared, box)}
		c.declare(name, &term{expr: c.reference(name, symbol), signature: declared})
		actions[i] = &typed.Let{Symbol: symbol, Value: symbol.Value}
	}
	return actions
}

func (c *Checker) boxType(s *ast.Box) (signature, diagram.Kind) {
	declared, kind := c.signature(s.Type), diagram.Plain
	general := "box"
	switch s.Keyword {
	case "channel", "dist":
		kind, general = diagram.Channel, "channel"
	case "function", "point":
		kind, general = diagram.Function, "function"
	}
	alone := s.Type.In == nil
	switch {
	case s.Keyword == "effect" && alone:
		declared.in, declared.out = declared.out, nil
	case s.Keyword == "effect" && len(declared.out) > 0, s.Keyword != "effect" && s.Keyword != general && len(declared.in) > 0:
		c.fail(c.errorf(s.Type, "the type of %s is one list of wires, without an arrow", article(s.Keyword)).
			WithHint("with inputs and outputs, declare it as " + article(general)))
	}
	if declared.signed {
		if kind != diagram.Plain || s.Positive {
			c.fail(c.errorf(s.Type, "only a plain box may be signed").WithHint(signedHint))
		}
		kind = diagram.Real
	}
	return declared, kind
}

func article(noun string) string {
	if strings.HasPrefix(noun, "e") {
		return "an " + noun
	}
	return "a " + noun
}

// boxValue checks what follows = in the declaration of a box.
func (c *Checker) boxValue(name *ast.Ident, e ast.Expr, s signature, box *diagram.Box) *typed.Expr {
	if a, ok := c.givenFor(name); ok {
		return c.givenTable(name, a, s, box)
	}
	return c.tableValue(name, e, s, box)
}

// tableValue checks an expression, which may be nil, as the table of a box.
func (c *Checker) tableValue(name *ast.Ident, e ast.Expr, s signature, box *diagram.Box) *typed.Expr {
	if e == nil {
		box.Abstract = true
		return &typed.Expr{Op: typed.OpReady, Place: c.place(name), Diagram: diagram.Of(box)}
	}
	all := c.tabled(e, slices.Concat(s.in, s.out), "a table")
	if split := c.splitFunction(name, e, s, box); split != nil {
		return split
	}
	word, isWord := e.(*ast.Ident)
	isLabel := len(s.in) == 0 && c.isLabel(e, all) && (box.IsPoint() || !isWord || c.scope.lookup(word.Name) == nil)
	if isLabel || isTuple(e) {
		return c.table(&literal{node: e, env: c.snapshot()}, s, box).expr
	}
	t := c.tableTerm(c.place(e), s, box)
	if c.isRandom(e) {
		c.sized(e, all, "random")
		c.closure.draws()
		t.expr.Table.Random = true
		return t.expr
	}
	v := c.expr(e)
	if box.IsPoint() && len(all) > 0 && (is[*number](v) || is[text](v)) {
		v = &literal{node: e, env: c.snapshot()}
	}
	if all.Continuous() && box.IsPoint() && isDiagram(v) && len(c.concrete(c.asTerm(e, v).out).Reals()) == 0 { // it gives the numbers
		v = &literal{node: e, env: c.snapshot()}
	}
	if lit, ok := v.(*literal); !ok {
		s.signed = s.signed || c.asTerm(e, v).signed // a signed diagram will do if its values fit
	} else if lit.norm == nil {
		return c.table(lit, s, box).expr
	}
	t.expr.Table.Of = c.expect(e, v, s, name.Name).expr
	return t.expr
}

func (c *Checker) isRandom(e ast.Expr) bool {
	word, ok := e.(*ast.Ident)
	return ok && word.Name == "random" && c.scope.lookup(word.Name) == nil
}

func isTuple(e ast.Expr) bool { return len(tupleItems(e)) > 1 }
