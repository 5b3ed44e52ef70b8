package script

// This file keeps the values of record statements, and makes their tables.

import (
	"slices"
	"strings"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// recordLists gather a record inside one Func. For each round, rounds has how many loops are around it, and then their indices.
type recordLists struct{ values, rounds *ir.Value }

// A recording is a record whose loop is still running. It has the lists of each Func that has added to it.
type recording struct{ values, rounds []*tensor.Table }

func (c *compiler) record(a *typed.Keep) error {
	return c.expand(computing, nil, []*typed.Expr{a.Value}, func(e *expansion) error {
		table, err := c.emitTable(e.Diagrams[0], computing)
		if err != nil {
			return err
		}
		lists, numbers := c.listsOf(a.Record), formula.Lowering{Builder: c.b, Scope: c.scope}
		c.b.Push(lists.values, table)
		c.b.Push(lists.rounds, ir.Float(float64(len(a.Round))))
		for _, index := range a.Round {
			c.b.Push(lists.rounds, numbers.Number(index))
		}
		return nil
	})
}

func (c *compiler) listsOf(record *typed.Record) recordLists {
	lists, ok := c.lists[record]
	if ok {
		return lists
	}
	if c.lists == nil {
		c.lists = map[*typed.Record]recordLists{}
	}
	if c.records == nil {
		c.records = map[*typed.Record]*recording{}
	}
	if c.records[record] == nil {
		c.records[record] = &recording{}
	}
	kept := c.records[record]
	lists = recordLists{c.b.OuterCell(record.Symbol.Name, ir.Dynamic), c.b.OuterCell("rounds", ir.Dynamic)}
	c.output(lists.values, func(t *tensor.Table) { kept.values = append(kept.values, t) })
	c.output(lists.rounds, func(t *tensor.Table) { kept.rounds = append(kept.rounds, t) })
	c.lists[record] = lists
	return lists
}

// complete turns what a record has kept into its table.
func (r *runner) complete(record *typed.Record) error {
	kept := r.records[record]
	if delete(r.records, record); kept == nil {
		return nil
	}
	labels := roundLabels(kept.rounds)
	if labels == nil {
		return nil
	}
	const overhead = 4 // of a round's label, in entries
	if err := typecheck.Affordable(float64(len(labels))*(record.In.Entries()*record.Out.Entries()+overhead), r.options.Memory); err != nil {
		return err
	}
	record.Round.Labels, record.Round.Size = labels, len(labels)
	box := &diagram.Box{Name: record.Symbol.Name, In: slices.Concat(diagram.Type{record.Round}, record.In), Out: record.Out}
	if record.Signed {
		box.Kind = diagram.Extended
	}
	return r.compileAndRun(func(c *compiler) error {
		var parts []*ir.Value
		for _, values := range kept.values {
			if values.Len() > 0 {
				parts = append(parts, ir.Const(values))
			}
		}
		c.fill(box, c.b.Join(parts...), keepTable)
		c.bind(record.Symbol, &expand.Binding{Diagram: diagram.Of(box)})
		return nil
	})
}

// roundLabels returns the label of each round, such as 3 or 2,0.5.
func roundLabels(lists []*tensor.Table) (labels []string) {
	var indices []string
	for _, list := range lists {
		for i := 0; i < list.Len(); i += 1 + len(indices) {
			indices = indices[:0]
			for k := range int(list.At(i).Float()) {
				indices = append(indices, typed.ShowNumber(list.At(i+1+k)))
			}
			labels = append(labels, strings.Join(indices, ","))
		}
	}
	return labels
}
