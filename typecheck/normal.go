package typecheck

// This file checks tables on real wires. Each row of one is normal(…), or the numbers of a point.

import (
	"slices"
	"strings"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A realTable is a table on real wires that is being checked. Its axes are the finite wires.
type realTable struct {
	picker
	own *tableFormula
	// in and out have the concrete wires of each input and output.
	in, out []diagram.Type
	numbers []*number
	// isFormula is set unless the rows are listed.
	isFormula bool
}

// describeRealTable checks a table that has a real wire.
func (c *Checker) describeRealTable(table *typed.Table, e ast.Expr, s signature) {
	if c.isLoad(e) && table.Box.Kind != diagram.Function {
		c.fail(c.errorf(e, "a table on real wires is not loaded whole").WithHint(`load its numbers, as in normal(load("mean.csv"), cov: load("cov.csv"))`))
	}
	f := &typed.Formula{}
	t := &realTable{picker: picker{tableBuilder: &tableBuilder{Checker: c, box: table.Box}, formula: f}, own: &tableFormula{Formula: f, onReals: true}}
	t.in, t.out = c.realAxes(e, s.in), c.realAxes(e, s.out)
	for i, axis := range slices.Concat(t.in, t.out) {
		if !axis.Continuous() {
			if f.Axes = append(f.Axes, axis); i < len(t.in) {
				t.inputs++
			}
		}
	}
	outer := c.environment
	t.axes, c.scope, c.formula = f.Axes, newScope(c.scope), t.own
	if formula, ok := e.(*ast.Formula); ok {
		t.isFormula = true
		t.formulaRows(formula)
	} else {
		inputs := slices.Concat(t.axes[:t.inputs]...)
		if isLate(inputs) {
			c.fail(c.errorf(e, "on real wires, a table over the rounds of a record is written as a formula").
				WithHint("for example (r) => normal(h(r), sd: 1)"))
		}
		c.must(e, Affordable(inputs.Entries(), c.options.Memory))
		for _, axis := range t.axes[:t.inputs] {
			i := newIndex(&ast.Ident{}, positionsOn(axis), t.own)
			t.at, f.Indices = append(t.at, i.number), append(f.Indices, &i.Index)
		}
		if s := slices.Concat(t.in...); s.Continuous() {
			t.ignoreInputs(s.Reals())
		}
		f.Row = t.rows(e, 0)
	}
	c.environment = outer
	t.own.describe(t.numbers...)
	for _, n := range t.numbers {
		for _, i := range n.free {
			if i.formula != t.own && !slices.Contains(f.Free, &i.Index) {
				f.Free = append(f.Free, &i.Index)
			}
		}
	}
	table.Formula = f
	c.giveForm(table, c.site(e))
}

// realAxes returns the concrete wires behind each of t: one real wire, or finite ones.
func (c *Checker) realAxes(e ast.Expr, t diagram.Type) (axes []diagram.Type) {
	for _, w := range t {
		axis := c.tabled(e, diagram.Type{w}, "a table")
		if !axis.Continuous() {
			axes = append(axes, axis)
			continue
		}
		axes = slices.AppendSeq(axes, slices.Chunk(axis, 1))
	}
	return axes
}

// use returns some numbers as the formula holds them.
func (t *realTable) use(numbers ...*number) []*typed.Num {
	nums := make([]*typed.Num, len(numbers))
	for i, n := range numbers {
		nums[i] = &n.Num
	}
	t.numbers = append(t.numbers, numbers...)
	return nums
}

// formulaRows checks a formula with a variable for each input, or for each wire.
func (t *realTable) formulaRows(e *ast.Formula) {
	f, wires := t.formula, slices.Concat(t.in, t.out)
	if len(e.Params) != len(t.in) && len(e.Params) != len(wires) {
		t.fail(t.errorf(e, "this formula has %s, but the table has %s", source.Count(len(e.Params), "variable"), source.Count(len(t.in), "input")).
			WithHint("a formula on real wires has one variable for each input, as in (x, u) => normal(x + u, sd: 1)"))
	}
	for i, name := range e.Params {
		if w := t.oneReal(wires[i]); w != nil {
			f.Real = append(f.Real, t.declareReal(name, w))
		} else {
			f.Indices = append(f.Indices, &t.declareIndex(name, positionsOn(wires[i])).Index)
		}
	}
	switch out := slices.Concat(t.out...); {
	case len(e.Params) == len(wires):
		f.Entry = t.use(t.number(e.Body))[0]
		if out.Continuous() && t.box.IsChannel() {
			t.fail(t.errorf(e, "a channel to a real wire is not written by its density").WithHint("write it with normal(…), and a variable for each input alone"))
		}
	case !out.Continuous():
		f.Outputs = t.use(t.outputs(e.Body, t.out)...)
	default:
		f.Row = t.row(e.Body)
	}
}

// declareReal declares a formula's variable on a real wire, and returns an index for each of its components.
func (t *realTable) declareReal(name *ast.Ident, w *diagram.Wire) []*typed.Index {
	whole := newIndex(name, typed.Unbounded(), t.own)
	whole.number.Real = true
	indices, items := make([]*typed.Index, w.Dimension()), make([]*number, w.Dimension())
	for i := range items {
		component := *whole.number
		indices[i] = &typed.Index{}
		component.Index, items[i] = indices[i], &component
	}
	t.declare(name, numberOrVector(w, items))
	return indices
}

// ignoreInputs gives the real inputs of a table that is no formula their variables, which nothing reads.
func (t *realTable) ignoreInputs(wires diagram.Type) {
	for _, w := range wires {
		t.formula.Real = append(t.formula.Real, t.declareReal(&ast.Ident{Name: "_"}, w))
	}
}

// rows checks the part of a list, or of a table by label, from one finite input on.
func (t *realTable) rows(e ast.Expr, axis int) *typed.Row {
	if axis == t.inputs {
		return t.row(e)
	}
	switch e := e.(type) {
	case *ast.List:
		t.checkLength(e, axis)
		return t.listedRows(e, axis, 0, len(e.Items))
	case *ast.Map:
		return t.labelledRows(e, axis)
	}
	t.fail(t.errorf(e, "a list or a table by label is needed here, over the wire %s", t.axes[axis]).
		WithHint("give each value its row, as in {low: normal(0, sd: 1), _: normal(3, sd: 1)}, or write a formula"))
	return nil
}

func (t *realTable) listedRows(e *ast.List, axis, from, to int) *typed.Row {
	if to-from == 1 {
		return t.rows(e.Items[from], axis+1)
	}
	middle := (from + to) / 2
	inFirstHalf := t.binary(e, ir.Less, t.at[axis], constant(float64(middle)))
	return &typed.Row{When: t.use(inFirstHalf)[0], Then: t.listedRows(e, axis, from, middle), Else: t.listedRows(e, axis, middle, to)}
}

func (t *realTable) labelledRows(e *ast.Map, axis int) *typed.Row {
	var first *typed.Row
	next, matched := &first, make([]bool, int(slices.Concat(t.axes[axis:t.inputs]...).Entries()))
	t.axes, t.unknown = t.axes[:t.inputs], false
	spelt, zeros := true, make([]float64, len(matched)) // only which rows a key matches is wanted, and no entries
	for i, entry := range e.Entries {
		key := t.key(entry.Key, axis)
		spelt = spelt && t.isSpelt(entry.Key, axis)
		rest := int(slices.Concat(t.axes[axis+len(key):]...).Entries())
		if !t.write(key, axis, zeros, matched, zeros[:rest]) && spelt {
			t.refuseKey(entry.Key, e.Entries[:i])
		}
		*next = &typed.Row{When: t.use(t.matches(entry.Key, key, axis))[0], Then: t.rows(entry.Value, axis+len(key))}
		next = &(*next).Else
	}
	if left := slices.Index(matched, false); left >= 0 && (spelt || first == nil) {
		t.fail(t.errorf(e, "this table has no row for %s", strings.Join(slices.Concat(t.axes[axis:]...).Labels(left), ", ")).
			WithHint("on real wires every row is written; _ stands for all the others"))
	}
	return first
}

// row checks normal(…) or the numbers of a point, which conditions may choose between.
func (t *realTable) row(e ast.Expr) *typed.Row {
	switch e := e.(type) {
	case *ast.Paren:
		return t.row(e.X)
	case *ast.LetExpr:
		outer := t.scope
		t.enterLet(e.Let)
		row := t.row(e.Body)
		t.scope = outer
		return row
	case *ast.IfExpr:
		condition := t.number(e.Cond)
		if !condition.known() {
			return &typed.Row{When: t.use(condition)[0], Then: t.row(e.Then), Else: t.row(e.Else)}
		}
		taken, other := branches(e, condition)
		t.skip(other, func() { t.expr(other) }, badName)
		return t.row(taken)
	}
	out := slices.Concat(t.out...)
	if len(out) == 0 || len(out.Reals()) < len(out) {
		t.fail(t.errorf(e, "a table like this has only real outputs, but here they are %s", out).
			WithHint("draw the finite outputs first, as in D ; graph(E); with no real output, write a formula"))
	}
	if t.isBuiltinCall(e, "normal") {
		return t.normal(e.(*ast.Call))
	}
	if !t.isFormula && t.box.Kind != diagram.Function && !t.isPoint(e) {
		t.fail(t.errorf(e, "a row on a real wire is normal(…), or a point such as %s", examplePoint(out[0])).
			WithHint("for example normal(0, sd: 1); a table of plain numbers is declared as a point or a function"))
	}
	return &typed.Row{Mean: t.use(t.mean(e, false)...)}
}

func (t *realTable) isPoint(e ast.Expr) bool {
	if isTuple(e) {
		return false
	}
	v := t.expr(e)
	return isDiagram(v) && t.isRealState(t.asTerm(e, v))
}

func (t *realTable) dimension() int { return slices.Concat(t.out...).Dimension() }

// mean checks a number for each component of the outputs. If it spreads, one known number stands for them all.
func (t *realTable) mean(e ast.Expr, spreads bool) (numbers []*number) {
	for _, item := range tupleItems(e) {
		v := t.arrayOf(item, 0)
		if is[matrix](v) {
			t.failf(item, "%s is %s, where a number or a vector is needed", t.source(item), shape(v))
		}
		numbers = append(numbers, numbersOf(v)...)
	}
	switch n := t.dimension(); {
	case spreads && len(numbers) == 1 && numbers[0].known():
		return slices.Repeat(numbers, n)
	case len(numbers) != n:
		t.failf(e, "%s has %s, but this gives %s", slices.Concat(t.out...), source.Count(n, "component"), source.Count(len(numbers), "number"))
	}
	return numbers
}

const normalHint = "write normal(mean, sd: …) with a standard deviation, or normal(mean, cov: …) with a variance"

// normal checks normal(mean, sd: …) and normal(mean, cov: …).
func (t *realTable) normal(e *ast.Call) *typed.Row {
	t.expr(e.Fun) // so that an editor can describe it
	var spread *ast.NamedArg
	if len(e.Args) == 2 && !isNamed(e.Args[0]) {
		spread, _ = e.Args[1].(*ast.NamedArg)
	}
	switch {
	case spread == nil || spread.Name.Name != "sd" && spread.Name.Name != "cov":
		t.fail(t.errorf(e, "normal takes a mean, and then either sd: or cov:").WithHint(normalHint))
	case t.box.Kind == diagram.Function:
		t.fail(t.errorf(e, "a function or a point has no noise").WithHint("declare it as a channel, or a dist"))
	}
	n := t.dimension()
	row := &typed.Row{Mean: t.use(t.mean(e.Args[0], true)...), IsCovariance: spread.Name.Name == "cov", Place: t.place(spread)}
	v := t.expr(spread.Value)
	if isDiagram(v) {
		table := t.asTerm(spread.Value, v)
		if wires := t.concrete(slices.Concat(table.in, table.out)); !wires.Continuous() && slices.Equal(wires.Sizes(), []int{n, n}) {
			row.Spread, row.IsTable = t.use(t.entryOf(spread.Value, table, &typed.Read{Of: table.expr, Axes: []diagram.Type{wires}}, 0)), true
			return row
		}
	}
	v = t.array(spread.Value, v, n)
	numbers := numbersOf(v)
	m, isMatrix := v.(matrix)
	switch {
	case isMatrix && len(m.rows) == n && (len(m.rows[0]) == n || len(m.rows[0]) < n && !row.IsCovariance):
		for _, entries := range m.rows {
			row.Spread = append(row.Spread, t.use(slices.Concat(entries, slices.Repeat([]*number{constant(0)}, n-len(entries)))...)...)
		}
	case !isMatrix && (len(numbers) == n || len(numbers) == 1 && is[*number](v)):
		row.Spread, row.IsDiagonal = t.use(slices.Repeat(numbers, n/len(numbers))...), true
	default:
		t.fail(t.errorf(spread.Value, "%s has %s, but this is %s", slices.Concat(t.out...), source.Count(n, "component"), shape(v)).
			WithHint(spread.Name.Name + ": takes a number, a list with one for each component, or a square matrix"))
	}
	return row
}

func isNamed(e ast.Expr) bool {
	_, ok := e.(*ast.NamedArg)
	return ok
}
