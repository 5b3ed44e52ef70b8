package script

// This file has the posteriors of a model's variables. Those of a rolled loop stay one table.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/grow"
	"sdc/typecheck/typed"
)

// Marginals are the posteriors of a model's variables, which are numbered in the order of the query.
type Marginals struct {
	// Evidence is the weight of the conditions.
	Evidence tensor.Number
	// Approximation is nil unless messages were asked for. For the mean field, Evidence is a lower bound.
	Approximation *Approximation

	// table has all the stacks.
	table  *tensor.Table
	stacks []stack
	// rows says where each variable is.
	rows []row
}

// A stack is some variables, and a table with a row for each.
type stack struct {
	diagram.Stack
	table *tensor.Table
}

type row struct{ stack, number int32 }

// A Marginal is the posterior of one variable, such as s[1]. On a real wire its table has the mean, and then the covariance.
type Marginal struct {
	Name  string
	Wire  *diagram.Wire
	Table *tensor.Table
}

// Len returns the number of variables.
func (m *Marginals) Len() int { return len(m.rows) }

// Wire returns the wire of a variable.
func (m *Marginals) Wire(variable int) *diagram.Wire { return m.stacks[m.rows[variable].stack].Wire }

// Name returns the name of a variable.
func (m *Marginals) Name(variable int) string {
	s := &m.stacks[m.rows[variable].stack]
	return typed.Name(s.Family, s.IndexOf(int(m.rows[variable].number)))
}

// Entry returns one from the table of a variable. On a finite wire it is the posterior of a value.
func (m *Marginals) Entry(variable, position int) tensor.Number {
	r := m.rows[variable]
	return m.stacks[r.stack].table.At(int(r.number)*m.stacks[r.stack].Each + position)
}

// At returns the posterior of a variable.
func (m *Marginals) At(variable int) Marginal {
	s, number := &m.stacks[m.rows[variable].stack], int(m.rows[variable].number)
	return Marginal{m.Name(variable), s.Wire, s.table.Part(number*s.Each, (number+1)*s.Each)}
}

// Continuous reports whether some variable is on a real wire.
func (m *Marginals) Continuous() bool {
	return slices.ContainsFunc(m.stacks, func(s stack) bool { return s.Wire.Kind == diagram.RealWire })
}

// All yields the posterior of each variable.
func (m *Marginals) All(yield func(Marginal) bool) {
	for variable := range m.rows {
		if !yield(m.At(variable)) {
			return
		}
	}
}

// Stacked returns one table with a row for each variable, or nil unless all are on one wire.
func (m *Marginals) Stacked() *tensor.Table {
	if m.Len() == 0 || slices.ContainsFunc(m.stacks, func(s stack) bool { return s.Wire != m.stacks[0].Wire }) {
		return nil
	}
	var parts []*tensor.Table
	size := m.stacks[0].Each
	from := m.stacks[m.rows[0].stack].Start + int(m.rows[0].number)*size
	to := from
	for _, r := range m.rows {
		if start := m.stacks[r.stack].Start + int(r.number)*size; start != to {
			parts, from, to = append(parts, m.table.Part(from, to)), start, start
		}
		to += size
	}
	return tensor.Concat(append(parts, m.table.Part(from, to))).Shaped([]int{m.Len(), size})
}

// place notes the rows of a stack along some of its axes, from a position on. It returns the next row.
func (m *Marginals) place(r row, axes []diagram.Axis, position int) row {
	if len(axes) == 0 {
		m.rows[position] = r
		return row{r.stack, r.number + 1}
	}
	for k := range axes[0].Count {
		r = m.place(r, axes[1:], position+k*axes[0].Stride)
	}
	return r
}

// marginalsOf names the marginals in a table.
func marginalsOf(layout *diagram.Posterior, table *tensor.Table) *Marginals {
	m, count := &Marginals{Evidence: evidenceIn(table), Approximation: approximationOf(layout.Method, table), table: table}, 0
	for _, s := range layout.Stacks {
		m.stacks, count = append(m.stacks, stack{s, table.Part(s.Start, s.Start+s.Count*s.Each)}), count+s.Count
	}
	m.rows = grow.Make[row](count)
	for i, s := range m.stacks {
		m.place(row{stack: int32(i)}, s.Axes, s.Position)
	}
	return m
}
