package typed

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// Missing is the position of a missing datum.
const Missing = -1

// Data is a series of positions on one wire.
type Data struct {
	Name   string
	Wire   *diagram.Wire
	Values []float64

	scan  sync.Once
	table *tensor.Table
	gaps  bool
}

func (d *Data) measure() {
	d.table, d.gaps = tensor.New([]int{len(d.Values)}, d.Values), slices.Contains(d.Values, Missing)
}

// Table returns the values as a table.
func (d *Data) Table() *tensor.Table {
	d.scan.Do(d.measure)
	return d.table
}

// HasGaps reports whether some value is missing.
func (d *Data) HasGaps() bool {
	d.scan.Do(d.measure)
	return d.gaps
}
