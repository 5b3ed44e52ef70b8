package formula

// This file lowers the rows that a condition picks out of some data.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// filtered returns the items for which a condition holds. They are picked once for each value of the indices that
// they depend on, outside the loops that do not matter to them, and are remembered by the innermost of those indices.
func (l *Lowering) filtered(data *typed.Data, at source.Place) view {
	var innermost *Scope
	var block *ir.Block
	for s := l.Scope; s != nil; s = s.outer {
		if slices.Contains(data.Free, s.index) {
			innermost = cmp.Or(innermost, s)
			block = cmp.Or(block, s.value.Block)
		}
	}
	if slices.ContainsFunc(data.Free, func(i *typed.Index) bool { return !l.knows(i) }) {
		return wholeOf(l.Builder, l.Builder.Input("unknown", ir.Dynamic))
	}
	if innermost != nil && l.Builder.Sees(innermost.picked[data].length) && l.Builder.Sees(innermost.picked[data].table) {
		return innermost.picked[data]
	}
	var rows view
	if block != nil {
		l.Builder.In(block, func() { rows = l.filter(data, at) })
	} else if known, err := l.filterNow(data, at); err == nil {
		rows = wholeOf(l.Builder, ir.Const(known))
	} else {
		return l.filter(data, at) // it fails again, if it is reached
	}
	if innermost == nil {
		return rows
	}
	if innermost.picked == nil {
		innermost.picked = map[*typed.Data]view{}
	}
	innermost.picked[data] = rows
	return rows
}

func (l *Lowering) knows(index *typed.Index) bool {
	s := l.Scope.find(index)
	known := s != nil && l.Builder.Sees(s.value)
	l.unknown = l.unknown || !known
	return known
}

// filterNow picks the items of data whose indices are all known.
func (l *Lowering) filterNow(data *typed.Data, at source.Place) (*tensor.Table, error) {
	apart := Lowering{Builder: ir.NewBuilder("rows"), Scope: l.Scope, Caller: l.Caller}
	rows := apart.filter(data, at)
	if apart.unknown {
		return nil, errUnknown
	}
	first, knowsFirst := rows.first.Known()
	if length, known := rows.length.Known(); known && knowsFirst && len(apart.Builder.Block().Values) == 0 {
		return rows.table.Table.Part(int(first.Float()), int(first.Add(length).Float())), nil
	}
	return run(context.Background(), apart.Builder.Finish(rows.copied(apart.Builder)))
}

var errUnknown = errors.New("only running tells this")

func (l *Lowering) filter(data *typed.Data, at source.Place) view {
	b, part := l.Builder, data.Part
	count := l.view(part.Of, at).length
	for _, other := range part.Alike {
		length := l.view(other, at).length
		b.If(b.Map(ir.NotEqual, count, length), func() {
			b.Assert(ir.NonZero, l.fault(at, func(args []*tensor.Table) string {
				return fmt.Sprintf("%s has %s items, but %s has %s", part.Of.Name, show(args[1]), other.Name, show(args[2]))
			}), ir.Float(0), count, length)
		}, nil)
	}
	rowAt := func(round *ir.Value) *ir.Value { return b.Map(ir.Add, round, ir.Float(1)) }
	if key, groups := finestKey(part); groups != nil { // only one group of rows need be looked at
		value := l.Number(key.Value)
		group := b.Map(ir.Max, b.Map(ir.Min, value, ir.Float(typed.GreatestKey)), ir.Float(-typed.GreatestKey))
		group = b.Map(ir.Mod, b.Map(ir.Floor, group), ir.Float(float64(groups.Count)))
		first := b.Entry(ir.Const(groups.Starts), group)
		count = b.Map(ir.Sub, b.Entry(ir.Const(groups.Starts), b.Map(ir.Add, group, ir.Float(1))), first)
		if part.IsOnly(key) && groups.Values != nil && len(part.Of.Values) == len(key.By.Values) { // it is all of that group, or none
			count = b.Map(ir.Mul, count, b.Map(ir.Equal, value, b.Entry(ir.Const(groups.Values), group)))
			return view{ir.Const(groups.Sorted(part.Of)), first, count, false}
		}
		rowAt = func(round *ir.Value) *ir.Value { return b.Entry(ir.Const(groups.Rows), b.Map(ir.Add, first, round)) }
	}
	list := b.Cell(data.Name, ir.Dynamic)
	b.For(ir.Loop{}, count, func(round *ir.Value) {
		row := rowAt(round)
		b.If(l.inScope(l.Scope.With(part.Row, row), part.Where), func() { b.Push(list, l.item(part.Of, row, at)) }, nil)
	})
	return wholeOf(b, b.Load(list))
}

// finestKey returns the key of a condition that parts the rows into the most groups, if it has any.
func finestKey(part *typed.Part) (finest typed.Key, groups *typed.Groups) {
	for _, key := range part.Keys() {
		if key.By.Values != nil && (groups == nil || key.Groups().Filled > groups.Filled) {
			finest, groups = key, key.Groups()
		}
	}
	return finest, groups
}
