package eval

// This file gives argmax its form: points for a state, and otherwise the table of a function.

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/ir"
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
			n.make = func() *step { return c.step(oneHotRows(entriesOf(outputs)), n.entries, n.entries, best()) }
			f.factors = []factor{{n, c.proper(f.sizes, f.ports)}}
		}
		return f
	}
	best := sync.OnceValue(func() *step { return c.greatest(d, inside) })
	f.always(best)
	ports := c.proper(f.sizes, f.ports)
	f.factors = make([]factor, 0, len(ports))
	for i, point := range c.pointsAt(f.sizes, varies, best) {
		f.factors = append(f.factors, factor{point, ports[i : i+1]})
	}
	return f
}

// greatest returns the step that gives the position of each output of the argmax d of a state.
// Of equal entries in a small table, it is the first.
func (c *compiler) greatest(d *diagram.Diagram, inside *form) *step {
	entries, signed := entriesOf(inside.sizes), d.Parts[0].Signed
	if entries <= min(small, 2*c.budget) || signed && c.fits(entries) {
		index := c.greatestInRows(d, inside)
		return cacheable(c.joined(c.digits(index, inside.sizes), index))
	}
	var guards []*step
	if signed {
		// The greatest sum of small terms is the greatest product of their exps.
		inside = c.form(diagram.Exp(d.Site, d.Parts[0]))
		guards = c.guardSteps(inside.guards[ZeroIsZero])
	}
	how := chooser{reduce: tensor.Max, ifZero: func([]*tensor.Table) error { return errArgmaxOfZeros(d, "") }}
	return cacheable(c.choosePorts(inside, how, guards...))
}

func errArgmaxOfZeros(d *diagram.Diagram, row string) error {
	return errNoValue(d.Site, "argmax has no value%s, since every entry is 0", row)
}

// greatestInRows returns the step that finds the greatest entry in each row of the table of inside.
func (c *compiler) greatestInRows(d *diagram.Diagram, inside *form) *step {
	table := c.table(inside)
	rows, columns := entriesOf(inside.sizes[:len(d.In)]), entriesOf(inside.sizes[len(d.In):])
	var check *step
	switch {
	case d.Parts[0].Signed:
		check = c.checkDefined(table, entryNamer{d, inside.sizes, newClasses(len(inside.sizes))}, inside.sum)
	case len(d.In) == 0:
		check = c.check(table, ir.NonZero, func([]*tensor.Table) error { return errArgmaxOfZeros(d, "") })
	default:
		sizes, x := []int{int(rows), int(columns)}, operand{table, []Var{0, 1}, one}
		sums := c.multiply(sizes, x, operand{scale: one}, x.vars[:1], x.vars[1:], tensor.Sum).step
		names := entryNamer{&diagram.Diagram{In: d.In}, inside.sizes, newClasses(len(d.In))}
		check = c.check(c.apply(ir.Not, sums, nil), ir.AllZero, func(isZero []*tensor.Table) error {
			return errArgmaxOfZeros(d, names.name(isZero[0].ArgMax(0, isZero[0].Len())))
		})
	}
	return c.step(maximising(columns), rows, table.entries, table, check)
}
