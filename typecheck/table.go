package typecheck

// This file checks tables: lists, tables by label, and files.

import (
	"math"
	"path/filepath"
	"slices"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/formats"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

const tableHint = "a table stands where its type is known, as in: let p : 1 -> S = …"

// guessTable gives a table some inputs, and an output to be found for each further level of it.
func (c *Checker) guessTable(lit *literal, in diagram.Type) *term {
	s := signature{in: in, signed: hasMinus(lit.node)}
	levels := depth(lit.node) - len(in)
	if levels < 0 || levels > 1 || depth(lit.node) == 0 {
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
		return len(e.Params)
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
	describe := func() { c.within(lit.home, func() { c.describeTable(table, lit.node, s) }) }
	if c.decided(s.in, s.out) {
		describe()
	} else {
		c.waiting = append(c.waiting, describe)
	}
	if lit.norm != nil {
		t = c.operation(lit.norm, typed.OpNorm, s, t)
	}
	for _, let := range lit.lets {
		t.expr = let(t.expr)
	}
	return t
}

func (c *Checker) describeTable(table *typed.Table, e ast.Expr, s signature) {
	var axes []diagram.Type
	for _, w := range slices.Concat(s.in, s.out) {
		axes = append(axes, c.sized(e, diagram.Type{w}, "a table"))
	}
	if formula, ok := e.(*ast.Formula); ok {
		table.Formula = c.formulaOf(formula, axes, len(s.in))
		return
	}
	b := tableBuilder{Checker: c, box: table.Box, axes: axes, inputs: len(s.in)}
	if !isLate(table.Box.In) && !isLate(table.Box.Out) {
		if table.Value = b.build(e); table.Value != nil {
			return
		}
	}
	// The table is built when its statement runs, and its indices have values.
	home := c.surroundings
	home.again, b.running = true, true
	table.Late = func() (built *tensor.Table, err error) {
		c.faults, c.required = nil, nil
		c.try(func() { c.within(home, func() { built = b.build(e) }) })
		return built, c.errors()
	}
}

type tableBuilder struct {
	*Checker
	box *diagram.Box
	// axes has the wires of each axis; a type parameter is one axis.
	axes   []diagram.Type
	inputs int
	// running is set when indices have values. Before that, varies is set if an entry needs one.
	running, varies bool
}

// build returns the table, or nil if it depends on an index.
func (b *tableBuilder) build(e ast.Expr) *tensor.Table {
	wires := slices.Concat(b.box.In, b.box.Out)
	b.must(e, Affordable(wires.Entries(), b.options.Memory))
	var table *tensor.Table
	if call, ok := e.(*ast.Call); ok {
		table = b.load(call)
	} else {
		data := make([]float64, int(wires.Entries()))
		if b.fill(e, 0, data); b.varies && !b.running {
			return nil
		}
		table = tensor.New(wires.Sizes(), data)
	}
	table, err := Fit(b.box, table, false)
	b.must(e, err)
	return table
}

func (b *tableBuilder) load(e *ast.Call) *tensor.Table {
	outputsFirst := len(e.Args) == 2
	if len(e.Args) != 1 && (!outputsFirst || b.place(e.Args[1]).Text() != "outputs_first") {
		b.failf(e, `a table is loaded by load("file") or load("file", outputs_first)`)
	}
	table, err := formats.LoadTable(b.options.Open, b.path(e.Args[0]), b.box.In, b.box.Out, outputsFirst)
	b.must(e, err)
	return table
}

// path checks a path, which is relative to the file that holds it.
func (c *Checker) path(e ast.Expr) string {
	path := filepath.FromSlash(c.text(e))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.file.Name), path)
}

// fill writes the part of the table from an axis on.
func (b *tableBuilder) fill(e ast.Expr, axis int, block []float64) {
	if axis == len(b.axes) {
		block[0] = b.entry(e)
		return
	}
	switch e := e.(type) {
	case *ast.List:
		size := int(b.axes[axis].Entries())
		if len(e.Items) != size {
			b.fail(b.wrongLength(e, axis, size))
		}
		step := len(block) / size
		for i, item := range e.Items {
			b.fill(item, axis+1, block[i*step:(i+1)*step])
		}
	case *ast.Map:
		b.fillByLabel(e, axis, block)
	default:
		b.fillRow(e, axis, block)
	}
}

func (b *tableBuilder) wrongLength(e *ast.List, axis, size int) *source.Error {
	err := b.errorf(e, "this list has %s, but %s has %s", source.Count(len(e.Items), "item"), b.axes[axis], source.Count(size, "value"))
	if last := b.axes[len(b.axes)-1]; axis == 0 && b.inputs > 0 && int(last.Entries()) == len(e.Items) {
		err.Hint = "a table has its inputs first, one row for each; this one may be transposed"
	}
	return err
}

func (b *tableBuilder) entry(e ast.Expr) float64 {
	switch e := e.(type) {
	case *ast.Number:
		return e.Value
	case *ast.List, *ast.Map:
		if list, ok := e.(*ast.List); ok && len(b.axes) == 0 && len(list.Items) == 1 {
			return b.entry(list.Items[0])
		}
		b.failf(e, "a number is needed here: the table has %s, one for each wire", source.Count(len(b.axes), "level"))
	}
	x := b.present(b.number(e))
	if math.IsInf(x, 0) {
		b.failf(e, "no table holds an infinite number")
	}
	if x < 0 && !b.box.Signed() {
		b.fail(b.errorf(e, "this entry is negative, but the table is non-negative").WithHint(signedHint))
	}
	return x
}

// present returns the value of n, or 0 if it is too early to tell.
func (b *tableBuilder) present(n *number) float64 {
	if n.known() || b.running {
		return b.evaluate(&n.Num)
	}
	b.varies = true
	return 0
}

// fillRow writes a row that is given as the label of its one entry, or a tuple of labels.
func (b *tableBuilder) fillRow(e ast.Expr, axis int, block []float64) {
	labels := tupleItems(e)
	_, isNumber := e.(*ast.Number)
	if axis < b.inputs || axis+len(labels) != len(b.axes) || isNumber && !b.isLabel(e, b.axes[axis]) && !b.box.IsPoint() {
		b.failf(e, "a list or a table by label is needed here, over the wire %s", b.axes[axis])
	}
	flat := 0
	for i, label := range labels {
		flat = flat*int(b.axes[axis+i].Entries()) + int(b.present(b.position(label, b.axes[axis+i])))
	}
	block[flat] = 1
}

// anyPosition is the key _.
const anyPosition = -1

// fillByLabel writes the entries from the last to the first, so that the first match wins.
func (b *tableBuilder) fillByLabel(e *ast.Map, axis int, block []float64) {
	keys, values := make([][]int, len(e.Entries)), make([][]float64, len(e.Entries))
	for i, entry := range e.Entries {
		labels, size := tupleItems(entry.Key), len(block)
		if left := len(b.axes) - axis; len(labels) > left {
			b.failf(entry.Key, "this key has %s, but the table has only %s left",
				source.Count(len(labels), "label"), source.Count(left, "wire"))
		}
		for j, label := range labels {
			position := anyPosition
			if !isWildcard(label) {
				position = int(b.present(b.position(label, b.axes[axis+j])))
			}
			keys[i], size = append(keys[i], position), size/int(b.axes[axis+j].Entries())
		}
		values[i] = make([]float64, size)
		b.fill(entry.Value, axis+len(labels), values[i])
	}
	for i, key := range slices.Backward(keys) {
		b.write(key, axis, block, values[i])
	}
}

func (b *tableBuilder) write(key []int, axis int, block, value []float64) {
	if len(key) == 0 {
		copy(block, value)
		return
	}
	size := int(b.axes[axis].Entries())
	step, from, to := len(block)/size, key[0], key[0]+1
	if key[0] == anyPosition {
		from, to = 0, size
	}
	for i := from; i < to; i++ {
		b.write(key[1:], axis+1, block[i*step:(i+1)*step], value)
	}
}

func isWildcard(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "_"
}
