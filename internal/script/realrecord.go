package script

// This file has what is special about records on real wires: their rounds may have different numbers of Gaussians.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// recordedTable returns the table that a record keeps of d.
func (c *compiler) recordedTable(record *typed.Record, d *diagram.Diagram) (*ir.Value, error) {
	if !d.HasRealEnd() {
		return c.emitTable(d, computing)
	}
	box := boxOf(record)
	table, err := c.hold(d, box, false)
	if err == nil && box.Terms > 1 && c.called.lists[record] != nil {
		return nil, errIrregular // inside a Func, a record has one Gaussian for each entry
	}
	return table, err
}

// evenOut gives every entry of a record as many Gaussians as the one with the most, by adding some of weight 0.
func (kept *recording) evenOut(box *diagram.Box, memory int64) error {
	lengths, _ := tensor.Concat(kept.lengths).Floats()
	longest, entries := int(slices.Max(lengths)), int(box.In[1:].Entries()*box.Out.Entries())
	if box.Terms = longest * len(lengths) / box.Length(); slices.Min(lengths) == float64(longest) {
		return nil
	}
	if err := typecheck.Affordable(float64(box.Length()), memory); err != nil {
		return err
	}
	values, next := tensor.Concat(kept.values), 0
	kept.values = nil
	nothing := make([]float64, diagram.Mixture.RecordLength(box.In.Dimension(), box.Out.Dimension()))
	nothing[len(nothing)-1] = math.Inf(-1) // the log of its weight
	for _, length := range lengths {
		each := int(length) / entries
		padding := tensor.New(nil, slices.Repeat(nothing, (longest/entries-each)/len(nothing)))
		for range entries {
			kept.values, next = append(kept.values, values.Part(next, next+each), padding), next+each
		}
	}
	return nil
}

// giveRealData gives data the values of a record, each of which must be a point.
func giveRealData(a *typed.Require, record *diagram.Box) error {
	numbers, ok := gaussiansOf(record, record.Table).Points()
	if !ok {
		return a.Record.Place.Errorf("%s is no record of points, so it cannot stand for data", a.Data.Name).
			WithHint("one of its rounds is " + a.Data.Name + ".round[0] ; " + a.Data.Name)
	}
	a.Data.Give(nil)
	a.Data.SetNumbers(numbers)
	return nil
}
