package script

// This file keeps the values of record statements, and makes their tables.

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// A recording is a record whose loop is still running.
type recording struct {
	labels []string
	tables []*tensor.Table
}

func (r *runner) keep(a *typed.Keep) error {
	_, table, err := r.value(a.Value)
	if err != nil {
		return err
	}
	if r.records == nil {
		r.records = map[*typed.Record]*recording{}
	}
	kept := r.records[a.Record]
	if kept == nil {
		kept = &recording{}
		r.records[a.Record] = kept
	}
	var calc typed.Calculator
	round := make([]string, len(a.Round))
	for i, index := range a.Round {
		round[i] = typed.Show(calc.Of(index))
	}
	kept.labels, kept.tables = append(kept.labels, strings.Join(round, ",")), append(kept.tables, table)
	const overhead = 16 // of a round, in entries
	return typecheck.Affordable(float64(len(kept.tables))*float64(table.Len()+overhead), r.options.Memory)
}

// complete turns what a record has kept into its table.
func (r *runner) complete(record *typed.Record) {
	kept := r.records[record]
	if kept == nil {
		return
	}
	delete(r.records, record)
	record.Round.Labels, record.Round.Size = kept.labels, len(kept.labels)
	box := &diagram.Box{Name: record.Symbol.Name, In: slices.Concat(diagram.Type{record.Round}, record.In), Out: record.Out}
	if record.Signed {
		box.Kind = diagram.Extended
	}
	r.slots[box] = &slot{table: tensor.Stack(kept.tables)}
	record.Symbol.Diagram = diagram.Of(box)
}
