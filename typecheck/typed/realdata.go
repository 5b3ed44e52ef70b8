package typed

// This file has the numbers of data on a real wire.

import (
	"math"
	"slices"
)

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
