package eval

// This file has steps: the instructions that lowering has decided on, before they have a place in a Func.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A step is one operation on the results of earlier steps. Steps form a graph that belongs to no Func, so one
// plan serves every statement that needs it, and a step that no result needs is never emitted.
type step struct {
	op operation
	// args has the operands, and any other steps that must come first, such as checks.
	args []*step
	pair [2]*step // room for args

	// entries is the size of the result, and largest that of any table made on the way to it.
	entries, largest float64
	// work counts operations, and scratch the entries held only while the step runs.
	work, scratch float64

	id int32
	// parameters has the ids of those that the step depends on, and that no loop among its arguments binds.
	parameters []int32
	// visit is the last pass over steps that came here.
	visit int32

	// owner is the first emitter to have emitted the step, or 0, and slot is where that has its result.
	owner, slot int32

	// cacheable is set if later statements are likely to need the result. They find it in cached.
	cacheable bool
	cached    *tensor.Table

	// users lists, through sibling, the steps whose youngest argument is this one.
	users, sibling *step
}

// An operation emits the instructions of a step, given the values of its arguments. It returns nil if the step
// has no result. Operations can be compared.
type operation interface {
	emit(em *Emitter, s *step, args []*ir.Value) *ir.Value
}

// step returns a new step. Arguments that are nil are left out.
func (c *compiler) step(op operation, entries, work float64, args ...*step) *step {
	s := c.stepSlab.New()
	s.op, s.entries, s.largest, s.work, s.id = op, entries, entries, work, c.next()
	s.args = slices.Grow(s.pair[:0], len(args))
	for _, arg := range args {
		if arg != nil {
			s.args = append(s.args, arg)
			s.parameters, s.largest = unionOf(s.parameters, arg.parameters), max(s.largest, arg.largest)
		}
	}
	return s
}

// unionOf returns the union of two sets, without changing them.
func unionOf(a, b []int32) []int32 {
	if a == nil {
		return b
	}
	for _, id := range b {
		if !slices.Contains(a, id) {
			a = append(slices.Clip(a), id)
		}
	}
	return a
}

// shared is step, but returns one that was made lately if it is the same. So terms that are planned
// apart still share the tables that their plans have in common.
func (c *compiler) shared(op operation, entries, work float64, a, b *step) *step {
	const recent = 16
	youngest := a
	if b != nil && b.id > a.id {
		youngest = b
	}
	for s, i := youngest.users, 0; s != nil && i < recent; s, i = s.sibling, i+1 {
		if s.pair == [2]*step{a, b} && s.op == op {
			return s
		}
	}
	s := c.step(op, entries, work, a, b)
	s.sibling, youngest.users = youngest.users, s
	return s
}

func cacheable(s *step) *step {
	s.cacheable = true
	return s
}

// literal returns the step of a known scalar.
func (c *compiler) literal(n tensor.Number) *step {
	s := c.literals[n]
	if s == nil {
		s = c.step(constant{ir.Number(n)}, 0, 0)
		c.literals[n] = s
	}
	return s
}

// integer returns the step of a known position or count.
func (c *compiler) integer(n int) *step { return c.literal(tensor.NumberOf(float64(n))) }

// apply returns a function of each entry of a, or of a and b, which have one length.
func (c *compiler) apply(fn ir.Fn, a, b *step) *step {
	return c.shared(mapping(fn), a.entries, a.entries, a, b)
}

// linear returns slope·x + offset, for a scalar x.
func (c *compiler) linear(x *step, slope, offset int) *step {
	switch {
	case slope == -1:
		return c.apply(ir.Sub, c.integer(offset), x)
	case slope != 1:
		x = c.apply(ir.Mul, x, c.integer(slope))
	}
	if offset == 0 {
		return x
	}
	return c.apply(ir.Add, x, c.integer(offset))
}

// broadcast returns a table of so many copies of a scalar.
func (c *compiler) broadcast(x *step, entries float64) *step {
	if entries == 1 {
		return x
	}
	return c.shared(contraction{c.shape([]tensor.Axis{{Size: int(entries), C: 1}}, tensor.Sum)}, entries, entries, x, nil)
}

// row returns the row at a position of a table whose rows have some length.
func (c *compiler) row(table, position *step, length float64) *step {
	return c.step(selecting{c.shape(ir.Run(int(length)).Axes, tensor.Sum, int(length))}, length, length, table, position)
}

// entry returns one entry of the table of s.
func (c *compiler) entry(s *step, index int) *step {
	return c.step(entryAt{}, 1, 0, s, c.integer(index))
}

// joined returns the tables of some steps as one, after some other steps. Each part has at least one entry.
func (c *compiler) joined(parts []*step, after ...*step) *step {
	entries := 0.0
	for _, part := range parts {
		entries += part.length()
	}
	return c.step(joining(len(parts)), entries, 0, slices.Concat(after, parts)...)
}

// digits splits a flat index into a position on each of some axes, of which the last varies fastest.
func (c *compiler) digits(index *step, sizes []int) []*step {
	positions := make([]*step, len(sizes))
	for i, size := range slices.Backward(sizes) {
		if positions[i] = index; i > 0 {
			positions[i] = c.apply(ir.Mod, index, c.integer(size))
			index = c.apply(ir.Div, c.apply(ir.Sub, index, positions[i]), c.integer(size))
		}
	}
	return positions
}
