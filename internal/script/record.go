package script

// This file keeps the values of record statements, and makes their tables.

import (
	"math"
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/diagram/expand"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/formats/table"
	"sdc/internal/source"
	"sdc/typecheck"
	"sdc/typecheck/typed"
)

// recordLists gather a record inside one Func. For each round, rounds has the number of its nest of loops, and then their indices.
// On real wires, lengths has that of each value.
type recordLists struct{ values, rounds, lengths *ir.Value }

// A recording is a record whose loop is still running. It has the lists of each Func that has added to it.
type recording struct {
	values, rounds, lengths []*tensor.Table
	held                    []expand.Held
}

func (c *compiler) record(a *typed.Keep) error {
	return c.expand(computing, nil, []*typed.Expr{a.Value}, func(e *expansion) error {
		table, err := c.recordedTable(a.Record, e.Diagrams[0])
		if err != nil {
			return err
		}
		if c.called.result != nil {
			if list := c.called.lists[a.Record]; list != nil {
				c.b.Push(list, table)
			}
			return nil
		}
		lists, numbers := c.listsOf(a.Record), c.numbers(c.scope, nil)
		kept := c.records[a.Record]
		kept.held = expand.Merge(kept.held, e.Frozen(a.Record.Symbol)...)
		if c.b.Push(lists.values, table); e.Diagrams[0].HasRealEnd() {
			c.b.Push(lists.lengths, ir.Float(float64(table.Len)))
		}
		c.b.Push(lists.rounds, ir.Float(float64(a.Nest)))
		for _, index := range a.Round {
			c.b.Push(lists.rounds, numbers.Number(index))
		}
		return nil
	})
}

// uncounted is what a record stands for inside a Func, unless its rounds are taken to be those that it last had.
var uncounted = &expand.Binding{}

// recordingInside compiles the loop of some records of a def, inside the Func of its call.
func (c *compiler) recordingInside(records []*typed.Record, compile func() error) error {
	for _, record := range records {
		if c.bind(record.Symbol, uncounted); c.rigour >= countedRecords && record.Round.Sized() {
			c.called.lists[record] = c.b.Cell(record.Symbol.Name, ir.Dynamic)
		}
	}
	err := compile()
	for _, record := range records {
		list := c.called.lists[record]
		if list == nil {
			continue
		}
		box := boxOf(record)
		n := box.Length()
		c.b.Assert(ir.NonZero, func([]*tensor.Table) error {
			return ir.NoValue(source.Place{}.Errorf("the number of rounds of %s changes with the params", box.Name))
		}, c.b.Map(ir.Equal, c.b.Length(c.b.Load(list)), ir.Float(float64(n))))
		c.fill(box, c.b.Pop(list, n), keepTable)
		c.bind(record.Symbol, &expand.Binding{Diagram: diagram.Of(box)})
	}
	return err
}

func boxOf(record *typed.Record) *diagram.Box {
	box := &diagram.Box{Name: record.Symbol.Name, In: slices.Concat(diagram.Type{record.Round}, record.In), Out: record.Out}
	if record.Signed {
		box.Kind = diagram.Extended
	}
	if box.Continuous() && record.Signed {
		box.Form = diagram.Quadratic
	} else if box.Continuous() {
		box.Form, box.Terms = diagram.Mixture, 1
	}
	return box
}

// require fails if a record never ran. It gives data the record's values.
func (c *compiler) require(a *typed.Require) error {
	return c.expand(computing, nil, []*typed.Expr{a.Record}, func(e *expansion) error {
		record := e.Diagrams[0]
		if a.Data == nil {
			return nil
		}
		if record.Box.Table == nil {
			return errIrregular
		}
		if record.HasRealEnd() {
			return giveRealData(a, record.Box)
		}
		values, exact := record.Box.Table.Floats()
		if a.Data.Wire != nil {
			positions, ok := table.Points(record.In, record.Out, record.Box.Table)
			if !ok {
				return a.Record.Place.Errorf("%s is no record of points, so it cannot stand for data", a.Data.Name).
					WithHint("to read each round, write: for r in " + a.Data.Name + ".round { … r ; " + a.Data.Name + " … }")
			}
			values, exact = typecheck.Positions(positions).Floats()
		}
		if !exact || slices.ContainsFunc(values, func(x float64) bool { return math.IsInf(x, 0) }) {
			return a.Record.Place.Errorf("%s cannot stand for data, whose numbers are finite and within the range of a float64", a.Data.Name)
		}
		a.Data.Give(values)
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
	lists = recordLists{c.b.OuterCell(record.Symbol.Name, ir.Dynamic), c.b.OuterCell("rounds", ir.Dynamic), c.b.OuterCell("lengths", ir.Dynamic)}
	c.output(lists.lengths, func(t *tensor.Table) { kept.lengths = append(kept.lengths, t) })
	c.output(lists.values, func(t *tensor.Table) { kept.values = append(kept.values, t) })
	c.output(lists.rounds, func(t *tensor.Table) { kept.rounds = append(kept.rounds, t) })
	c.lists[record] = lists
	return lists
}

// complete turns what a record has kept into its table.
func (r *runner) complete(record *typed.Record) error {
	kept := r.records[record]
	delete(r.locals, record.Symbol)
	if delete(r.records, record); kept == nil {
		return nil
	}
	labels := roundLabels(record, kept.rounds)
	if labels == nil {
		return nil
	}
	const overhead = 4 // of a round's label, in entries
	if err := typecheck.Affordable(float64(len(labels))*(record.In.Entries()*record.Out.Entries()+overhead), r.options.Memory); err != nil {
		return err
	}
	record.Round.Labels, record.Round.Size = labels, len(labels)
	rounds, box := kept.rounds, boxOf(record)
	record.Round.Loops = sync.OnceValue(func() []*diagram.LoopVariable { return loopVariables(record, rounds) })
	if box.Form == diagram.Mixture {
		if err := kept.evenOut(box, r.options.Memory); err != nil {
			return err
		}
	}
	return r.compileAndRun(func(c *compiler) error {
		var parts []*ir.Value
		for _, values := range kept.values {
			if values.Len() > 0 {
				parts = append(parts, ir.Const(values))
			}
		}
		c.fill(box, c.b.Join(parts...), keepTable)
		c.bind(record.Symbol, &expand.Binding{Diagram: diagram.Of(box), Held: kept.held})
		return nil
	})
}
