package formula

// This file lowers the formula of a table.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// Table returns the table of a formula that is written at some place. A function's has a row of zeros and a one for each input.
func (l *Lowering) Table(f *typed.Formula, at source.Place) *ir.Value {
	b := l.Builder
	inputs, outputs := slices.Concat(f.Axes[:len(f.Indices)]...), slices.Concat(f.Axes[len(f.Indices):]...)
	if f.Entry != nil && inputs.Entries() <= mostUnrolled {
		var entries []*ir.Value
		l.eachKnown(f, l.Scope, func(scope *Scope) { entries = append(entries, l.inScope(scope, f.Entry)) })
		return b.Join(entries...)
	}
	table, shape := b.Cell("table", int(inputs.Entries()*outputs.Entries())), ir.Run(1, stridesOf(f.Axes)...)
	l.each(f, l.Scope, nil, func(scope *Scope, positions []*ir.Value) {
		entry := ir.Float(1)
		if f.Entry != nil {
			entry = l.inScope(scope, f.Entry)
		}
		for _, output := range f.Outputs {
			positions = append(positions, l.Position(f.Axes[len(positions)], l.inScope(scope, output), at))
		}
		b.Put(shape, table, entry, positions...)
	})
	return b.Load(table)
}

// RelativeTable is Table, but each row of so many columns may be scaled by a positive number.
func (l *Lowering) RelativeTable(f *typed.Formula, columns int, at source.Place) *ir.Value {
	if f.Entry == nil || f.Entry.Op != typed.Apply || f.Entry.Fn != ir.Exp {
		return l.Table(f, at)
	}
	scores := *f
	scores.Entry, l.HasPowers = f.Entry.A, true
	return l.Builder.ExpRows(l.Table(&scores, at), columns)
}

// eachKnown calls visit with the indices of f at each entry in turn, the last one fastest.
func (l *Lowering) eachKnown(f *typed.Formula, scope *Scope, visit func(*Scope)) {
	axis := len(l.unrolled)
	if axis == len(f.Indices) {
		visit(scope)
		return
	}
	for position := range int(f.Axes[axis].Entries()) {
		inner := scope.With(f.Indices[axis], ir.Float(float64(position)))
		l.unrolled = append(l.unrolled[:axis:axis], inner)
		l.eachKnown(f, inner, visit)
	}
	l.unrolled = l.unrolled[:axis]
}

// each calls visit once, inside a loop for each index of f that has no position yet.
func (l *Lowering) each(f *typed.Formula, scope *Scope, positions []*ir.Value, visit func(*Scope, []*ir.Value)) {
	if len(positions) == len(f.Indices) {
		visit(scope, positions)
		return
	}
	index := f.Indices[len(positions)]
	loop := ir.Loop{Explain: func(err error, round int, _ []*tensor.Table) error {
		return Where(err, index, tensor.NumberOf(float64(round)))
	}}
	l.Builder.For(loop, ir.Float(f.Axes[len(positions)].Entries()), func(round *ir.Value) {
		l.each(f, scope.With(index, round), append(positions, round), visit)
	})
}
