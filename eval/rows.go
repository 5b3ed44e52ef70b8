package eval

// This file has arithmetic on whole tables of rows, such as messages and beliefs.

import (
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// known returns the step of a table of some entries.
func (c *compiler) known(entries []float64) *step { return c.constant(tensor.New(nil, entries)) }

func (c *compiler) constant(t *tensor.Table) *step {
	return c.step(constant{ir.Const(t)}, float64(t.Len()), 0)
}

func (c *compiler) float(x float64) *step { return c.literal(tensor.NumberOf(x)) }

// filled returns a table that has one number throughout.
func (c *compiler) filled(x, entries float64) *step {
	return c.broadcast(c.float(x), entries)
}

// slice returns some entries of the table of s.
func (c *compiler) slice(s *step, first, entries float64) *step {
	if entries == s.length() {
		return s
	}
	op := selecting{c.shape(ir.Run(int(entries)).Axes, tensor.Sum, 1)}
	return c.shared(op, entries, entries, s, c.integer(int(first)))
}

// padded returns the table of s among zeros.
func (c *compiler) padded(s *step, first, entries float64) *step {
	if entries == s.length() {
		return s
	}
	op := scattering{c.shape(ir.Run(int(s.length())).Axes, tensor.Sum, 1)}
	return c.step(op, entries, entries, s, c.integer(int(first)))
}

// plus returns the sum of two tables of one length, of which the first may be nil.
func (c *compiler) plus(a, b *step) *step {
	if a == nil {
		return b
	}
	if a.length() == 1 {
		return c.apply(ir.Add, a, b)
	}
	return c.shared(addition{c.alike(a), [2]tensor.Number{one, one}}, a.entries, a.entries, a, b)
}

// entrywiseProduct returns that of two tables of one length.
func (c *compiler) entrywiseProduct(a, b *step) *step {
	return c.shared(contraction{c.alike(a)}, a.length(), a.length(), a, b)
}

// alike returns the shape that pairs each entry of s with the same one of another table.
func (c *compiler) alike(s *step) *ir.Shape {
	return c.shape([]tensor.Axis{{Size: int(s.length()), A: 1, B: 1, C: 1}}, tensor.Sum)
}

// scaled returns a number times the table of s.
func (c *compiler) scaled(s *step, by float64) *step {
	return c.shared(scaling{tensor.NumberOf(by)}, s.length(), s.length(), s, nil)
}

// inRows returns the sum or the maximum of each row of the table of s.
func (c *compiler) inRows(s *step, columns int, reduce tensor.Reduce) *step {
	if columns == 1 {
		return s
	}
	sizes := []int{int(s.length()) / columns, columns}
	return c.multiply(sizes, operand{s, c.proper(sizes, []Var{0, 1}), one}, operand{scale: one}, c.proper(sizes, []Var{0}), []Var{1}, reduce).step
}

// total returns the sum of the entries of s.
func (c *compiler) total(s *step) *step { return c.inRows(s, int(s.length()), tensor.Sum) }

// distance returns the greatest difference between the entries of two tables.
func (c *compiler) distance(a, b *step) *step {
	return c.inRows(c.apply(ir.Abs, c.apply(ir.Sub, a, b), nil), int(a.length()), tensor.Max)
}

func (c *compiler) normalisedRows(s *step, columns int) *step {
	return c.shared(normalising(columns), s.entries, s.entries, s, nil)
}

// softmax returns the exp of each row of scores, times a mask that may be nil, and normalised.
func (c *compiler) softmax(scores, mask *step, columns int) *step {
	s := c.shared(exponentiating(columns), scores.entries, scores.entries, scores, nil)
	if mask != nil {
		s = c.entrywiseProduct(s, mask)
	}
	return c.normalisedRows(s, columns)
}

// choice returns a where a scalar is 1, and b where it is 0.
func (c *compiler) choice(which, a, b *step) *step {
	return c.mixed(c.broadcast(which, a.length()), a, b)
}

// mixed returns share·a + (1 − share)·b, entry by entry.
func (c *compiler) mixed(share, a, b *step) *step {
	rest := c.apply(ir.Sub, c.filled(1, a.length()), share)
	if a.length() == 1 { // it may be an infinite log
		return c.apply(ir.Add, c.apply(ir.Mul, share, a), c.apply(ir.Mul, rest, b))
	}
	return c.plus(c.entrywiseProduct(share, a), c.entrywiseProduct(rest, b))
}
