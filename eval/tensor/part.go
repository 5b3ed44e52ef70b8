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
	all := NewWorkspace(1, 0).Join(tables)
	all.Keep()
	return all
}

// Join returns the entries of some tables, one table after another.
func (w *Workspace) Join(tables []*Table) *Table {
	total, alike := 0, true
	for _, t := range tables {
		total, alike = total+t.Len(), alike && t.exps == nil && t.exp == tables[0].exp
	}
	if !alike || total == 0 {
		all := List{data: kernel.Make(total)[:0]}
		for _, t := range tables {
			all.Push(t)
		}
		return all.Table()
	}
	all := w.lend(total)
	rest := all.data
	for _, t := range tables {
		rest = rest[copy(rest, t.data):]
		all.exp, all.lo, all.hi, all.infinite = t.exp, min(all.lo, t.lo), max(all.hi, t.hi), all.infinite || t.infinite
	}
	return all
}
