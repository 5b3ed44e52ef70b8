package typecheck

// This file turns a list, or a table by label, whose entries are not all known into a formula that picks each one out.

import (
	"slices"

	"sdc/ast"
	"sdc/eval/ir"
	"sdc/typecheck/typed"
)

// A picker turns written entries into a formula.
type picker struct {
	*tableBuilder
	formula *typed.Formula
	at      []*number
}

// formulaOf returns the formula whose entries are those written in e.
func (b *tableBuilder) formulaOf(e ast.Expr) *typed.Formula {
	p := picker{tableBuilder: b, formula: &typed.Formula{Axes: b.axes}}
	own := &tableFormula{Formula: p.formula}
	for _, axis := range b.axes {
		i := newIndex(&ast.Ident{}, positionsOn(axis), own)
		p.at, p.formula.Indices = append(p.at, i.number), append(p.formula.Indices, &i.Index)
	}
	entry := p.pick(e, 0)
	p.formula.Entry = &entry.Num
	own.describe(entry)
	return p.formula
}

// pick returns the entry, at the formula's indices, of the part of the table from an axis on.
func (p picker) pick(e ast.Expr, axis int) *number {
	if axis == len(p.axes) {
		return p.entry(e)
	}
	switch e := e.(type) {
	case *ast.List:
		if isLate(p.axes[axis]) && len(e.Items) > 0 {
			p.formula.Lists = append(p.formula.Lists, typed.List{Place: p.place(e), Wires: p.axes[axis], Items: len(e.Items)})
		} else {
			p.checkLength(e, axis)
		}
		return p.pickItem(e, axis, 0, len(e.Items))
	case *ast.Map:
		var matches, values []*number
		for _, entry := range e.Entries {
			key := p.key(entry.Key, axis)
			matches, values = append(matches, p.matches(entry.Key, key, axis)), append(values, p.pick(entry.Value, axis+len(key)))
		}
		entry := constant(0)
		for i, value := range slices.Backward(values) {
			entry = p.choose(e, matches[i], value, entry)
		}
		return entry
	}
	return p.matches(e, p.row(e, axis), axis)
}

// pickItem searches the items of a list, from one up to another, by halves.
func (p picker) pickItem(e *ast.List, axis, from, to int) *number {
	if to-from == 1 {
		return p.pick(e.Items[from], axis+1)
	}
	middle := (from + to) / 2
	inFirstHalf := p.binary(e, ir.Less, p.at[axis], constant(float64(middle)))
	return p.choose(e, inFirstHalf, p.pickItem(e, axis, from, middle), p.pickItem(e, axis, middle, to))
}

// matches returns 1 where the indices from an axis on are at the positions of a key.
func (p picker) matches(node ast.Node, key []*number, axis int) *number {
	all := constant(1)
	for i, position := range key {
		if position != nil {
			all = p.binary(node, ir.Min, all, p.binary(node, ir.Equal, p.at[axis+i], position))
		}
	}
	return all
}
