package typed

// This file has the rows of tables on real wires, and the numbers of data on one.

import (
	"math"
	"slices"

	"sdc/internal/source"
)

// A Row gives the real outputs of a table. It is Then if When is not 0, and else Else, which may be nil.
// Without When it is a normal distribution or, if it has no Spread, the point Mean.
type Row struct {
	When       *Num
	Then, Else *Row

	Mean []*Num
	// Spread is a square matrix row by row, or its diagonal. It is the covariance, or else L for the covariance L Lᵀ.
	Spread                   []*Num
	IsDiagonal, IsCovariance bool
	// IsTable is set if Spread is only the first entry of a table, which is the whole matrix.
	IsTable bool
	// Place is that of the spread.
	Place source.Place
}

// All returns r and the rows that it chooses between.
func (r *Row) All() (rows []*Row) {
	for ; r != nil; r = r.Else {
		rows = append(append(rows, r), r.Then.All()...)
	}
	return rows
}

// Numbers returns all those that f is made of. Some may be nil.
func (f *Formula) Numbers() []*Num {
	numbers := append([]*Num{f.Entry}, f.Outputs...)
	for _, r := range f.Row.All() {
		numbers = append(append(append(numbers, r.When), r.Mean...), r.Spread...)
	}
	return numbers
}

// Reads returns the diagrams whose entries f uses, each once.
func (f *Formula) Reads() []*Read { return ReadsOf(f.Numbers()...) }

// ReadsOf returns the diagrams whose entries some numbers use, each once. A number may be nil.
func ReadsOf(numbers ...*Num) (reads []*Read) {
	var seen map[*Num]bool
	listed := map[*Expr]bool{}
	var visit func(*Num)
	visit = func(n *Num) {
		if n == nil || !n.Reads || seen[n] {
			return
		}
		if seen == nil {
			seen = map[*Num]bool{}
		}
		seen[n] = true
		for operand := range n.Operands {
			visit(operand)
		}
		if n.Op == Entry && !listed[n.Read.Of] {
			listed[n.Read.Of], reads = true, append(reads, n.Read)
		}
	}
	for _, n := range numbers {
		visit(n)
	}
	return reads
}

// SetNumbers gives data on a real wire the components of its items, one item after another.
func (d *Data) SetNumbers(numbers []float64) {
	width := d.Wire.Dimension()
	d.Numbers, d.Values = numbers, make([]float64, len(numbers)/width)
	for row := range d.Values {
		if d.Values[row] = Missing; slices.ContainsFunc(numbers[row*width:][:width], func(x float64) bool { return !math.IsNaN(x) }) {
			d.Values[row] = float64(row)
		}
	}
}

// Source returns the data that has the Numbers of d, which may be a part of it.
func (d *Data) Source() *Data {
	for d.Whole != nil {
		d = d.Whole
	}
	return d
}

// NumbersAt returns the components of the items of data on a real wire that have some values.
func (d *Data) NumbersAt(values []float64) []float64 {
	all, width := d.Source().Numbers, d.Wire.Dimension()
	numbers := make([]float64, 0, len(values)*width)
	for _, row := range values {
		if row != Missing {
			numbers = append(numbers, all[int(row)*width:][:width]...)
			continue
		}
		for range width {
			numbers = append(numbers, math.NaN())
		}
	}
	return numbers
}

// PresentNumbers returns the components of the items that are not missing altogether.
func (d *Data) PresentNumbers() []float64 {
	return d.NumbersAt(slices.DeleteFunc(slices.Clone(d.Values), func(row float64) bool { return row == Missing }))
}

// Columns returns each component of data that has Numbers, as data of numbers.
func (d *Data) Columns() []*Data {
	width := d.Wire.Dimension()
	for k := len(d.columns); k < width; k++ {
		column := &Data{Name: d.Name, Values: make([]float64, len(d.Values))}
		if d.Wire.Axis != nil {
			column.Name = d.Name + "." + d.Wire.Axis.Label(k)
		}
		for row := range column.Values {
			column.Values[row] = d.Numbers[row*width+k]
		}
		d.columns = append(d.columns, column)
	}
	return d.columns
}
