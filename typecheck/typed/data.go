package typed

import (
	"math"
	"sync"
	"sync/atomic"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// Missing is the position of a missing datum. A missing number is NaN.
const Missing = -1

// Data is a series of positions on one wire, or of numbers if Wire is nil.
type Data struct {
	Name string
	Wire *diagram.Wire
	// Values are known unless the data is a Part, or is Late and has not been given them yet.
	Values []float64
	Part   *Part
	// Late is set for a record that stands for data.
	Late bool
	// Spelt is set if the values are the numbers that the labels of a wire spell.
	Spelt bool
	// On a real wire, a value is the number of a row of Numbers, which has a column for each component. A missing
	// component is NaN. Only the Source has them: any part of it points to the Whole that it was taken from.
	Numbers []float64
	Whole   *Data
	// Free has the indices on which the values depend.
	Free []*Index

	columns          []*Data
	measured         *measures
	scan             sync.Once
	byValue, byLabel atomic.Pointer[Groups]
	sorted           sortings
}

// A Part is some items of other data: those From..To, or else those for whose Row the number Where is not 0.
type Part struct {
	Of       *Data
	From, To *Num

	Row   *Index
	Where *Num
	// Alike is the data that Where reads, which must be as long as Of.
	Alike []*Data
}

type measures struct {
	table *tensor.Table
	gaps  bool
	Bounds
}

// IsKnown reports whether the values are known before anything runs.
func (d *Data) IsKnown() bool { return d.Part == nil && !d.Late }

// Give gives Late data its values.
func (d *Data) Give(values []float64) {
	*d = Data{Name: d.Name, Wire: d.Wire, Values: values, Late: true, Free: d.Free}
}

// IsMissing reports whether a value stands for none.
func (d *Data) IsMissing(x float64) bool { return d.Wire != nil && x == Missing || math.IsNaN(x) }

func (d *Data) measure() *measures {
	d.scan.Do(func() {
		m := &measures{table: tensor.New([]int{len(d.Values)}, d.Values), Bounds: Bounds{math.Inf(1), math.Inf(-1)}}
		for _, x := range d.Values {
			if d.IsMissing(x) {
				m.gaps = true
			} else if d.Wire == nil {
				m.Low, m.High = min(m.Low, x), max(m.High, x)
			}
		}
		d.measured = m
	})
	return d.measured
}

// Table returns the values as a table.
func (d *Data) Table() *tensor.Table { return d.measure().table }

// HasGaps reports whether some value may be missing.
func (d *Data) HasGaps() bool {
	if d.Part != nil {
		return d.Part.Of.HasGaps()
	}
	return d.measure().gaps
}

// Bounds returns those of the values that are not missing.
func (d *Data) Bounds() Bounds {
	switch {
	case d.Wire != nil && d.Wire.Kind == diagram.RealWire:
		return Spanning(0, math.MaxInt32)
	case d.Wire != nil:
		return Spanning(0, float64(d.Wire.Size-1))
	case d.Part != nil:
		return d.Part.Of.Bounds()
	case d.Late || d.measure().Low > d.measure().High:
		return Unbounded()
	}
	return d.measure().Bounds
}
