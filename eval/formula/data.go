package formula

// This file lowers data: its length and its items.

import (
	"context"
	"fmt"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// A view is some consecutive entries of a table.
type view struct {
	table, first, length *ir.Value
	whole                bool
}

func wholeOf(b *ir.Builder, table *ir.Value) view {
	return view{table, ir.Float(0), b.Length(table), true}
}

// copied returns the entries as a table of their own.
func (v view) copied(b *ir.Builder) *ir.Value {
	if v.whole {
		return v.table
	}
	list := b.Cell("items", ir.Dynamic)
	b.For(ir.Loop{}, v.length, func(round *ir.Value) { b.Push(list, b.Entry(v.table, b.Map(ir.Add, v.first, round))) })
	return b.Load(list)
}

func (l *Lowering) view(data *typed.Data, at source.Place) view {
	b, part := l.Builder, data.Part
	switch {
	case data.Late && data.Values == nil:
		return view{l.standIn(), ir.Float(0), l.standIn(), true}
	case part == nil:
		return wholeOf(b, ir.Const(data.Table()))
	case part.Where != nil:
		rows := l.filtered(data, at)
		if rows.whole && rows.table.Op == ir.OpConst && l.Rows != nil {
			return wholeOf(b, l.Rows(rows.table.Table))
		}
		return rows
	}
	of, from, to := l.view(part.Of, at), l.Number(part.From), l.Number(part.To)
	length := b.Map(ir.Max, b.Map(ir.Add, b.Map(ir.Sub, to, from), ir.Float(1)), ir.Float(0))
	b.If(length, func() {
		l.row(part.Of, of, from, part.From.Place)
		l.row(part.Of, of, to, part.To.Place)
	}, nil)
	return view{of.table, b.Map(ir.Add, of.first, b.Map(ir.Sub, from, ir.Float(1))), length, false}
}

// row returns where item number x of some data is in its table. Items are counted from 1.
func (l *Lowering) row(data *typed.Data, v view, x *ir.Value, at source.Place) *ir.Value {
	b := l.Builder
	row := b.CheckedMap(ir.Position, l.fault(at, func(args []*tensor.Table) string {
		return NoItem(data, args[0].At(0).Add(tensor.NumberOf(1)), int(args[1].At(0).Float()))
	}), b.Map(ir.Sub, x, ir.Float(1)), v.length)
	if first, known := v.first.Known(); known && first.IsZero() {
		return row
	}
	return b.Map(ir.Add, v.first, row)
}

// NoItem says that data of some length has no item of a number.
func NoItem(data *typed.Data, x tensor.Number, length int) string {
	return fmt.Sprintf("%s has no item %s: its items are 1 to %d", data.Name, typed.ShowNumber(x), length)
}

// item returns item number x of some data, which may be missing.
func (l *Lowering) item(data *typed.Data, x *ir.Value, at source.Place) *ir.Value {
	v := l.view(data, at)
	row := l.row(data, v, x, at)
	if v.table.Len == 0 {
		return row // which has failed
	}
	return l.Builder.Entry(v.table, row)
}

func (l *Lowering) absent(data *typed.Data, x *ir.Value, at source.Place) *ir.Value {
	item := l.item(data, x, at)
	if data.Wire != nil {
		return l.Builder.Map(ir.Less, item, ir.Float(0))
	}
	if n, known := item.Known(); known {
		return ir.Number(ir.NotEqual.Apply(n, n))
	}
	return l.Builder.Map(ir.NotEqual, item, item)
}

// datum returns item number x of some data, which must not be missing.
func (l *Lowering) datum(data *typed.Data, x *ir.Value, at source.Place) *ir.Value {
	item, test := l.item(data, x, at), ir.NonNegative
	if value, known := item.Known(); known && !data.IsMissing(value.Float()) || !known && !data.HasGaps() {
		return item
	}
	if data.Wire == nil {
		test = ir.Defined
	}
	l.Builder.Assert(test, l.fault(at, func(args []*tensor.Table) string {
		return fmt.Sprintf("%s[%s] is missing; outside a query, test missing(%[1]s[…]) first", data.Name, show(args[1]))
	}), item, x)
	if _, known := item.Known(); known {
		return ir.Float(0) // so that nothing is worked out from what is missing
	}
	return item
}

// Items returns n items of some data, from one that is counted from 0. The data must have them.
// It is nil if the data is not there yet, as that of a record is not while its loop is compiled.
func (l *Lowering) Items(data *typed.Data, first, n int, at source.Place) *ir.Value {
	b, v := l.Builder, l.view(data, at)
	if l.unknown {
		return nil
	}
	return b.Select(ir.Run(n, 1), v.table, b.Map(ir.Add, v.first, ir.Float(float64(first))))
}

// Lengths returns that of some data at each of some values of the one index that it depends on.
func Lengths(ctx context.Context, data *typed.Data, index *typed.Index, values []float64, site *source.Site) ([]float64, error) {
	b := ir.NewBuilder("lengths")
	lengths := b.Cell("lengths", ir.Dynamic)
	b.For(ir.Loop{}, ir.Float(float64(len(values))), func(round *ir.Value) {
		scope := (*Scope)(nil).With(index, b.Entry(ir.Const(tensor.New(nil, values)), round))
		b.Push(lengths, (&Lowering{Builder: b, Scope: scope, Caller: site.Caller}).view(data, site.Place).length)
	})
	table, err := run(ctx, b.Finish(b.Load(lengths)))
	if err != nil {
		return nil, err
	}
	numbers, _ := table.Floats()
	return numbers, nil
}

// Values returns those of some data, if they depend on nothing but the known indices of a scope.
func Values(ctx context.Context, data *typed.Data, scope *Scope, site *source.Site) (values []float64, known bool, err error) {
	if data.Part == nil {
		return data.Values, data.Values != nil || !data.Late, nil
	}
	l := Lowering{Builder: ir.NewBuilder("data"), Scope: scope, Caller: site.Caller}
	f := l.Builder.Finish(l.view(data, site.Place).copied(l.Builder))
	if l.unknown {
		return nil, false, nil
	}
	table, err := run(ctx, f)
	if err != nil {
		return nil, true, err
	}
	values, _ = table.Floats()
	return values, true, nil
}
