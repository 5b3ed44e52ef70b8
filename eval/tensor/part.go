package tensor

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
	total, alike, someWide := 0, true, false
	for _, t := range tables {
		total, alike, someWide = total+t.Len(), alike && t.exp == tables[0].exp, someWide || t.exps != nil
	}
	if total == 0 {
		return &Table{}
	}
	all, start := w.lend(total), 0
	if someWide || !alike {
		all.exps = w.lendExps(total)
	}
	for _, t := range tables {
		copy(all.data[start:], t.data)
		switch {
		case all.exps == nil:
			all.exp, all.lo, all.hi = t.exp, min(all.lo, t.lo), max(all.hi, t.hi)
		case t.exps != nil:
			copy(all.exps[start:], t.exps)
		default:
			for i := range t.data {
				all.set(start+i, t.At(i))
			}
		}
		start, all.infinite = start+t.Len(), all.infinite || t.infinite
		all.extreme = all.extreme || all.exps != nil && !t.isModerate()
	}
	if all.exps != nil && !someWide {
		all.narrow()
	}
	return all
}
