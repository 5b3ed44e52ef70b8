package tensor

import "sdc/eval/tensor/kernel"

// Part returns the entries of t from one offset up to another, as a table of one axis that shares them.
func (t *Table) Part(from, to int) *Table {
	t.Keep()
	part := *t
	part.dims, part.data = []int{to - from}, t.data[from:to:to]
	if t.exps != nil {
		part.exps = t.exps[from:to:to]
	}
	return &part
}

// Concat returns the entries of one or more tables, one table after another.
func Concat(tables []*Table) *Table {
	if len(tables) == 1 {
		return tables[0]
	}
	total := 0
	for _, t := range tables {
		total += t.Len()
	}
	all := List{data: kernel.Make(total)[:0]}
	for _, t := range tables {
		all.Push(t)
	}
	return all.Table()
}
