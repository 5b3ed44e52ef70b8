package typecheck

// This file checks tables that are written in place, or loaded, once their wires are known.

import (
	"path/filepath"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats/dense"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

const tableHint = "a table stands where its type is known, as in: let p : 1 -> S = …"

// guessTable gives a table some inputs, and an output to be found for each further level of it.
func (c *Checker) guessTable(lit *literal, in diagram.Type) *term {
	s := signature{in: in, signed: hasMinus(lit.node)}
	all := c.depthOf(lit)
	levels := all - len(in)
	if levels < 0 || levels > 1 || all == 0 {
		c.fail(c.errorf(lit.node, "the type of this table is not known here").WithHint(tableHint))
	}
	if levels == 1 {
		s.out = c.unknown(lit.node, tableHint)
	}
	return c.expect(lit.node, lit, s, "")
}

// depth returns how many wires a table seems to have.
func depth(e ast.Expr) int {
	switch e := e.(type) {
	case *ast.List:
		if len(e.Items) > 0 {
			return 1 + depth(e.Items[0])
		}
	case *ast.Map:
		if len(e.Entries) > 0 {
			return len(tupleItems(e.Entries[0].Key)) + depth(e.Entries[0].Value)
		}
	case *ast.Formula:
		if calls(e.Body, "normal") {
			return len(e.Params) + 1
		}
		return len(e.Params)
	case *ast.Call:
		if calls(e, "normal") {
			return 1
		}
	}
	return 0
}

// hasMinus reports whether a list or a table by label has an entry with a minus sign.
func hasMinus(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.List:
		return slices.ContainsFunc(e.Items, hasMinus)
	case *ast.Map:
		return slices.ContainsFunc(e.Entries, func(entry ast.Entry) bool { return hasMinus(entry.Value) })
	case *ast.Unary:
		return e.Op == ast.Minus
	}
	return false
}

func tupleItems(e ast.Expr) []ast.Expr {
	if tuple, ok := e.(*ast.Tuple); ok {
		return tuple.Items
	}
	return []ast.Expr{e}
}

// tableTerm returns the term of a box whose table is still to be described.
func (c *Checker) tableTerm(place source.Place, s signature, box *diagram.Box) *term {
	c.store(&box.In, s.in)
	c.store(&box.Out, s.out)
	e := &typed.Expr{Op: typed.OpTable, Place: place, Table: &typed.Table{Place: place, Box: box}}
	return &term{expr: e, signature: s}
}

// table checks a literal as the table of a box, as soon as its wires are known.
func (c *Checker) table(lit *literal, s signature, box *diagram.Box) *term {
	t := c.tableTerm(lit.place(), s, box)
	table := t.expr.Table
	describe := func() { c.within(lit.env, func() { c.describeTable(table, lit.node, s) }) }
	if c.decided(s.in, s.out) {
		describe()
	} else {
		c.waiting = append(c.waiting, describe)
	}
	if lit.norm != nil {
		table.UnderNorm = true
		t = c.operation(lit.norm, typed.OpNorm, s, t)
	}
	for _, let := range lit.lets {
		t.expr = let(t.expr)
	}
	return t
}

func (c *Checker) describeTable(table *typed.Table, e ast.Expr, s signature) {
	if c.concrete(slices.Concat(s.in, s.out)).Continuous() {
		c.describeRealTable(table, e, s)
		return
	}
	if c.isBuiltinCall(e, "normal") {
		c.tabled(e, s.out, "normal")
		c.fail(c.errorf(e, "normal needs a real wire, but here it is %s", c.show(s)).WithHint("declare one: wire Y = real"))
	}
	var axes []diagram.Type
	for _, w := range slices.Concat(s.in, s.out) {
		axes = append(axes, c.sized(e, diagram.Type{w}, "a table"))
	}
	if formula, ok := e.(*ast.Formula); ok {
		table.Formula = c.formulaOf(formula, axes, len(s.in))
		return
	}
	box := table.Box
	late := isLate(box.In) || isLate(box.Out)
	wires := slices.Concat(box.In, box.Out)
	c.must(e, Affordable(wires.Entries(), c.options.Memory))
	b := tableBuilder{Checker: c, box: box, axes: axes, inputs: len(s.in)}
	if call, ok := e.(*ast.Call); ok {
		if file := c.tableFile(call); late {
			table.File = &file
		} else {
			loaded, err := c.options.Loader.Table(file, box.In, box.Out)
			c.must(e, err)
			c.fit(e, box, loaded.Table, loaded.Slack)
		}
		return
	}
	if !late {
		data := make([]float64, int(wires.Entries()))
		if b.fill(e, 0, data); !b.unknown {
			c.fit(e, box, tensor.New(wires.Sizes(), data), dense.WrittenIn(c.place(e).Text()))
			return
		}
	}
	table.Formula = b.formulaOf(e)
}

// fit gives a box a table, which must be of its kind.
func (c *Checker) fit(node ast.Node, box *diagram.Box, table *tensor.Table, slack dense.Slack) {
	table, err := Fit(box, table, slack)
	c.must(node, err)
	Give(box, table)
}

// tableFile checks load("file"), which may also name an array or sheet, and may end in outputs_first.
func (c *Checker) tableFile(e *ast.Call) typed.File {
	last := len(e.Args) - 1
	outputsFirst := last > 0 && c.place(e.Args[last]).Text() == "outputs_first"
	if outputsFirst {
		last--
	}
	if last > 0 && c.isUnknownName(e.Args[last]) {
		c.failf(e, `a table is loaded by load("file"), load("file", "array") or load("file", outputs_first)`)
	}
	file := c.ref(e, e.Args[:last+1])
	file.OutputsFirst = outputsFirst
	return file
}

func (c *Checker) isUnknownName(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && c.find(name.Name) == nil
}

// depthOf returns how many wires a literal seems to have.
func (c *Checker) depthOf(lit *literal) (levels int) {
	call, isLoad := lit.node.(*ast.Call)
	if !isLoad || calls(call, "normal") {
		return depth(lit.node)
	}
	c.within(lit.env, func() { levels = c.options.Loader.Rank(c.tableFile(call)) })
	return levels
}

// path checks a path, which is relative to the file that holds it.
func (c *Checker) path(e ast.Expr) string {
	path := filepath.FromSlash(c.text(e))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.file.Name), path)
}
