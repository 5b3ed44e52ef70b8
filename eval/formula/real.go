package formula

// This file lowers the formula of a table on real wires, to the records that its box holds.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// HasForm reports whether a formula has its form in the real variables of an expander, once the others are known.
func HasForm(f *typed.Formula, form diagram.Form, x *typed.Expander) bool {
	within := func(degree int, numbers ...*typed.Num) bool {
		return x.Variables() == 0 || !slices.ContainsFunc(numbers, func(n *typed.Num) bool { return n != nil && x.Polynomial(n, degree) == nil })
	}
	switch form {
	case diagram.Quadratic:
		return within(2, f.Entry)
	case diagram.Weights:
		return x.Variables() == 0
	default:
		return !slices.ContainsFunc(f.Row.All(), func(r *typed.Row) bool { return !within(0, r.When) || !within(1, r.Mean...) || !within(0, r.Spread...) })
	}
}

// A recorder lowers the records of one table.
type recorder struct {
	*Lowering
	form     diagram.Form
	expander *typed.Expander
	// unknowns counts the real variables, and length the entries of a record.
	unknowns, length int
	place            source.Place
}

// RealTable returns the table of a box whose formula has its form in the real variables of an expander.
func (l *Lowering) RealTable(f *typed.Formula, box *diagram.Box, x *typed.Expander, at source.Place) *ir.Value {
	r := recorder{l, box.Form, x, x.Variables(), box.Form.RecordLength(x.Variables(), box.Out.Dimension()), at}
	if box.Form == diagram.Quadratic { // its variables include the outputs
		r.length = box.Form.RecordLength(x.Variables(), 0)
	}
	record := func(scope *Scope) *ir.Value {
		outer, shared := l.Scope, l.shared
		l.Scope, l.shared = scope, nil
		defer func() { l.Scope, l.shared = outer, shared }()
		if f.Row == nil {
			return r.quadratic(f.Entry)
		}
		return r.row(f.Row)
	}
	b, count := l.Builder, int(slices.Concat(f.Axes...).Entries())
	if count <= mostUnrolled {
		var records []*ir.Value
		l.eachKnown(f, l.Scope, func(scope *Scope) { records = append(records, record(scope)) })
		return b.Join(records...)
	}
	list := b.Cell("records", ir.Dynamic)
	l.each(f, l.Scope, nil, func(scope *Scope, _ []*ir.Value) { b.Push(list, record(scope)) })
	return b.Pop(list, count*r.length)
}

func zeros(n int) []*ir.Value { return slices.Repeat([]*ir.Value{ir.Float(0)}, n) }

// column returns where the coefficient of a monomial's variable goes: that of the number 1 comes last.
func (r recorder) column(variable int) int { return (variable + r.unknowns) % (r.unknowns + 1) }

// finite returns some scalars as one table, which may hold no infinity.
func (r recorder) finite(entries []*ir.Value) *ir.Value {
	table := r.Builder.Join(entries...)
	r.Builder.Assert(ir.Finite, r.fault(r.place, func([]*tensor.Table) string { return "a table on real wires holds only finite numbers" }), table)
	return table
}

func (r recorder) quadratic(entry *typed.Num) *ir.Value {
	n := r.unknowns + 1
	entries := zeros(n * n)
	for _, m := range r.expander.Polynomial(entry, 2) {
		i, j, x := r.column(m.First), r.column(m.Second), r.Number(m.Coefficient)
		if i != j {
			x = r.Builder.Map(ir.Mul, x, ir.Float(0.5))
		}
		entries[i*n+j], entries[j*n+i] = x, x
	}
	return r.finite(entries)
}

func (r recorder) row(row *typed.Row) *ir.Value {
	b := r.Builder
	switch {
	case row == nil:
		b.Fail(r.site(r.place).Errorf("no key of this table matches one of its rows"))
		return b.Join(zeros(r.length)...)
	case row.When == nil && (r.form == diagram.AsPoint || r.form == diagram.Affine):
		return r.mean(row)
	case row.When == nil:
		return b.Join(r.mean(row), r.spread(row))
	}
	condition := r.Number(row.When)
	if x, known := condition.Known(); known && x.IsZero() {
		return r.row(row.Else)
	} else if known {
		return r.row(row.Then)
	}
	chosen := b.Cell("row", r.length)
	b.If(condition, func() { b.Store(chosen, r.row(row.Then)) }, func() { b.Store(chosen, r.row(row.Else)) })
	return b.Load(chosen)
}

// mean returns the matrix [A b] of a row.
func (r recorder) mean(row *typed.Row) *ir.Value {
	n := r.unknowns + 1
	entries := zeros(len(row.Mean) * n)
	for i, mean := range row.Mean {
		for _, m := range r.expander.Polynomial(mean, 1) {
			entries[i*n+r.column(m.Second)] = r.Number(m.Coefficient)
		}
	}
	return r.finite(entries)
}

// spread returns the square matrix of a row, as the form of its table has it.
func (r recorder) spread(row *typed.Row) *ir.Value {
	b, n := r.Builder, len(row.Mean)
	if row.Spread == nil {
		return ir.Const(tensor.New(nil, make([]float64, n*n)))
	}
	entries := make([]*ir.Value, len(row.Spread))
	for i, entry := range row.Spread {
		if entries[i] = r.Number(entry); row.IsTable {
			entries[i] = r.Tables[entry.Read.Of]
		}
	}
	matrix := r.finite(entries)
	if row.IsDiagonal {
		b.Assert(ir.NonNegative, r.fault(row.Place, func([]*tensor.Table) string {
			if row.IsCovariance {
				return "a covariance has no negative variance"
			}
			return "a standard deviation cannot be negative"
		}), matrix)
		if n > 1 {
			matrix = b.Scatter(n*n, &ir.Shape{Axes: []tensor.Axis{{Size: n, A: 1, C: n + 1}}}, matrix)
		}
	}
	if row.IsCovariance && !row.IsDiagonal {
		site := r.site(row.Place)
		b.Host("covariance", 0, func(_ *ir.Env, args []*tensor.Table) (*tensor.Table, error) {
			entries, _ := args[0].Floats()
			if err := gauss.CheckCovariance(n, entries); err != nil {
				return nil, ir.NoValue(site.List(err)[0])
			}
			return nil, nil
		}, matrix)
	}
	switch {
	case r.form == diagram.NormalSD || row.IsCovariance:
		return matrix
	case row.IsDiagonal || n == 1:
		return b.Map(ir.Mul, matrix, matrix)
	}
	axes := []tensor.Axis{{Size: n, A: n, C: n}, {Size: n, B: n, C: 1}, {Size: n, A: 1, B: 1}}
	return b.Contract(&ir.Shape{Axes: axes, Reduce: tensor.Sum}, matrix, matrix)
}

// Held returns the table of a box with a curve: all that its formula takes from outside. It is never empty.
func (l *Lowering) Held(f *typed.Formula) *ir.Value {
	parts := zeros(1)
	for _, index := range f.Free {
		parts = append(parts, l.index(index))
	}
	for _, read := range f.Reads() {
		parts = append(parts, l.Tables[read.Of])
	}
	return l.Builder.Join(parts...)
}

// HeldLength returns the length of that table.
func HeldLength(f *typed.Formula) int {
	length := 1 + len(f.Free)
	for _, read := range f.Reads() {
		length += int(slices.Concat(read.Axes...).Entries())
	}
	return length
}

// FromHeld returns what lowers the numbers of a formula, given the table that Held has made.
func FromHeld(b *ir.Builder, f *typed.Formula, held *ir.Value, caller *source.Site) *Lowering {
	l, next := &Lowering{Builder: b, Caller: caller, Tables: map[*typed.Expr]*ir.Value{}}, 1
	take := func(n int) *ir.Value {
		next += n
		return b.Select(ir.Run(n, 1), held, ir.Float(float64(next-n)))
	}
	for _, index := range f.Free {
		l.Scope = l.Scope.With(index, take(1))
	}
	for _, read := range f.Reads() {
		l.Tables[read.Of] = take(int(slices.Concat(read.Axes...).Entries()))
	}
	return l
}
