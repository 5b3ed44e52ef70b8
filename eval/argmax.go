package eval

// This file gives argmax its form: points for a state, and otherwise the table of a function.

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/tensor"
)

func (c *compiler) argmax(d *diagram.Diagram) *form {
	inside := c.form(d.Parts[0])
	f := c.plain(d, inside.conditions)
	f.sum = nil
	inputs, outputs := f.sizes[:len(d.In)], f.sizes[len(d.In):]
	varies := slices.ContainsFunc(inside.factors, func(f factor) bool { return f.varies })
	if len(d.In) > 0 {
		best := sync.OnceValue(func() *step { return c.greatestInRows(d, inside) })
		f.always(best)
		if countProper(outputs) > 0 {
			n := c.leaf(kindLeaf, slices.DeleteFunc(slices.Clone(f.sizes), func(size int) bool { return size == 1 }))
			n.varies = varies
			n.setChannel(countProper(inputs), true)
			n.make = func() *step { return c.step(oneHotRows{best().op.(*rowMaxima)}, n.entries, n.entries, best()) }
			f.factors = []factor{{n, c.proper(f.sizes, f.ports)}}
		}
		return f
	}
	var at []*int
	var s *step
	best := func() *step {
		if s == nil {
			at, s = c.greatest(d, inside)
		}
		return s
	}
	f.always(best)
	ports := c.proper(f.sizes, f.ports)
	f.factors = make([]factor, 0, len(ports))
	for i, point := range c.pointsAt(f.sizes, varies, func(i int) position {
		from := best()
		return position{at[i], from}
	}) {
		f.factors = append(f.factors, factor{point, ports[i : i+1]})
	}
	return f
}

// greatest returns the position of each output of the argmax d of a state, and the step that fills them.
// Of equal entries in a small table, it is the first.
func (c *compiler) greatest(d *diagram.Diagram, inside *form) ([]*int, *step) {
	entries, signed := entriesOf(inside.sizes), d.Parts[0].Signed
	at := make([]*int, len(inside.sizes))
	if entries <= min(small, 2*c.budget) || signed && c.fits(entries) {
		s := c.greatestInRows(d, inside)
		op := s.op.(*rowMaxima)
		op.digits = make([]int, len(at))
		for i := range at {
			at[i] = &op.digits[i]
		}
		return at, s
	}
	var guards []*step
	if signed {
		// The greatest sum of small terms is the greatest product of their exps.
		inside = c.form(diagram.Exp(d.Site, d.Parts[0]))
		guards = c.guardSteps(inside.guards[ZeroIsZero])
	}
	byVar, s := c.choose(inside.open(), chooser{tensor.Max, func() error { return errArgmaxOfZeros(d, "") }})
	for i, v := range inside.ports {
		at[i] = byVar[v]
	}
	return at, c.step(pass{}, 0, 0, append(guards, s)...)
}

func errArgmaxOfZeros(d *diagram.Diagram, row string) error {
	return errNoValue(d.Site, "argmax has no value%s, since every entry is 0", row)
}

// greatestInRows returns the step that finds the greatest entry in each row of the table of inside.
func (c *compiler) greatestInRows(d *diagram.Diagram, inside *form) *step {
	table := c.table(inside)
	op := &rowMaxima{d: d, inside: inside, columns: int(entriesOf(inside.sizes[len(d.In):]))}
	return c.step(op, 0, table.entries, table)
}

type rowMaxima struct {
	d       *diagram.Diagram
	inside  *form
	columns int
	// best has the column for each row. digits, if it is not nil, has the first row's for each output.
	best, digits []int
}

func (op *rowMaxima) run(_ *machine, s *step) error {
	t, sizes := s.args[0].value, op.inside.sizes
	if op.d.Parts[0].Signed {
		if err := (entryNamer{op.d, sizes, newClasses(len(sizes))}).defined(t, op.inside.sum); err != nil {
			return err
		}
	}
	op.best = op.best[:0]
	for row := range t.Len() / op.columns {
		best := t.ArgMax(row, op.columns)
		if !op.d.Parts[0].Signed && t.At(row*op.columns+best).IsZero() {
			at := make([]int, len(op.d.In))
			digitsOf(row, sizes, at)
			return errArgmaxOfZeros(op.d, entryName(op.d.In, at))
		}
		op.best = append(op.best, best)
	}
	digitsOf(op.best[0], sizes, op.digits)
	return nil
}

// digitsOf splits a flat index into a position on each of the first few sizes.
func digitsOf(index int, sizes, at []int) {
	for i := len(at) - 1; i >= 0; i-- {
		at[i], index = index%sizes[i], index/sizes[i]
	}
}

type oneHotRows struct{ rows *rowMaxima }

func (op oneHotRows) run(m *machine, s *step) error {
	s.value = m.OneHot(op.rows.columns, op.rows.best...)
	return nil
}
