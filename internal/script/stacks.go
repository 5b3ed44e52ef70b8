package script

// This file gives marginals many at a time, to a program that would be slowed by millions of names.

import (
	"sdc/diagram"
	"sdc/eval/tensor"
)

// A Stack is the posteriors of some variables of one family. Its table has a row for each.
type Stack struct {
	Family string
	Wire   *diagram.Wire
	// Order has the number of each variable among all, and Indices the subscripts of each in turn.
	Order, Indices []int
	Table          *tensor.Table
}

// Stacks returns all the posteriors.
func (m *Marginals) Stacks() []Stack {
	stacks := make([]Stack, len(m.stacks))
	for variable, r := range m.rows {
		order := &stacks[r.stack].Order
		*order = append(*order, make([]int, max(int(r.number)+1-len(*order), 0))...)
		(*order)[r.number] = variable
	}
	for i, from := range m.stacks {
		s := &stacks[i]
		s.Family, s.Wire, s.Table = from.Family, from.Wire, from.table
		for number := range s.Order {
			s.Indices = append(s.Indices, from.IndexOf(number)...)
		}
	}
	return stacks
}
