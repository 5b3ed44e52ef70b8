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
	switch {
	case d.Out.Bundled(): // a form without the bundles has its diagram unrolled
		return c.plain(d, conditions{})
	case len(d.In) == 0:
		return c.bestPoint(d, d)
	}
	inside := c.form(d.Parts[0])
	f := c.plain(d, conditions{guards: inside.guards})
	inputs, outputs := f.sizes[:len(d.In)], f.sizes[len(d.In):]
	best := sync.OnceValue(func() *step { return cacheable(c.greatestInRows(d, inside)) })
	f.always(best)
	if countProper(outputs) > 0 {
		n := c.leaf(kindLeaf, slices.DeleteFunc(slices.Clone(f.sizes), func(size int) bool { return size == 1 }))
		n.varies = inside.varies()
		n.setChannel(countProper(inputs), true)
		n.make = func() *step { return c.step(oneHotRows(entriesOf(outputs)), n.entries, n.entries, best()) }
		f.factors = []factor{{n, c.proper(f.sizes, f.ports)}}
	}
	return f
}

func (p product) varies() bool {
	return slices.ContainsFunc(p.factors, func(f factor) bool { return f.varies })
}

// bestPoint returns the form of the argmax d of a state, on the outputs of spread.
func (c *compiler) bestPoint(d, spread *diagram.Diagram) *form {
	inside := c.state(d.Parts[0], tensor.Max)
	f := c.plain(spread, conditions{guards: inside.guards})
	best := sync.OnceValue(func() *step { return c.greatest(d, inside) })
	f.always(best)
	ports := c.proper(f.sizes, f.ports)
	f.factors = make([]factor, 0, len(ports))
	for i, point := range c.pointsAt(f.sizes, inside.varies(), best) {
		f.factors = append(f.factors, factor{point, ports[i : i+1]})
	}
	return f
}

// greatest returns the step that gives the position of each output of the argmax d of a state.
// Of equal entries in a small table, it is the first.
func (c *compiler) greatest(d *diagram.Diagram, inside state) *step {
	entries, signed := entriesOf(inside.sizes), d.Parts[0].Signed
	if !inside.wires.Bundled() && (entries <= min(small, 2*c.budget) || signed && c.fits(entries)) {
		index := c.greatestInRows(d, inside.form)
		return cacheable(c.joined(c.digits(index, inside.sizes), index))
	}
	var guards []*step
	if signed {
		// The greatest sum of small terms is the greatest product of their exps.
		inside.form = c.form(diagram.Exp(d.Site, c.unrolled(d.Parts[0])))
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
		check = c.checkDefined(table, entryNamer{diagram.Spread(d), inside.sizes, newClasses(len(inside.sizes))}, inside.sum)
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
	op := maximising{int(columns), tieSlack}
	if len(inside.factors) == 1 && inside.factors[0].kind == kindLeaf && inside.factors[0].roundings == 1 {
		op.slack = 0 // the entries of a box are as they were given
	}
	return c.step(op, rows, table.entries, table, check)
}
