package eval

// This file gives the body of a rolled loop what it reads at each step. Where steps differ only by a few data, it
// does the work once for each value of those, and not once for each step.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// An item is what a box of a loop's body stands for at one step.
type item struct {
	// parameter has the box's table or positions. With gaps it has one position, which may be diagram.Gap.
	parameter *step
	gaps      bool
}

// bodyOf returns the form of the body of a rolled loop, whose guards hold at every step.
func (c *compiler) bodyOf(d *diagram.Diagram) (*form, conditions) {
	c.noteReads(d.Loop)
	c.bodies++
	body := c.form(d.Parts[0])
	c.bodies--
	return body, c.atEveryStep(d.Loop, body.conditions)
}

// noteReads gives each box that a loop reads its item. On a real wire, the components themselves mark the gaps.
func (c *compiler) noteReads(steps *diagram.Loop) {
	for _, read := range steps.Reads {
		if _, known := c.items[read.Box]; !known {
			c.items[read.Box] = item{c.parameter(c.itemLength(read)), read.Gaps && !read.Box.Continuous()}
		}
	}
}

// atEveryStep returns the conditions of a loop, given those of its body.
func (c *compiler) atEveryStep(steps *diagram.Loop, body conditions) conditions {
	when := conditions{sum: body.sum}
	for zero, g := range body.guards {
		if g != nil {
			when.require(func() []*step {
				l, _ := c.overSteps(steps, false)
				l.checks = c.guardSteps(g)
				return []*step{l.close()}
			}, Zero(zero))
		}
	}
	return when
}

func (c *compiler) itemLength(read diagram.Read) float64 {
	if read.Box.Continuous() {
		return float64(read.Box.Length())
	}
	if read.Gaps || read.Box.IsPoint() {
		return float64(len(read.Box.Out))
	}
	return entriesOf(c.sizesOf(read.Box.In, read.Box.Out))
}

// contents returns the step that gives the table of a box, or the positions of a point.
func (c *compiler) contents(b *diagram.Box) *step {
	it, read := c.items[b]
	if of := b.Item; of != nil {
		length := c.itemLength(diagram.Read{Box: b, Gaps: of.Gaps})
		it, read = item{c.row(c.series(of.Series), c.integer(of.Number), length), of.Gaps && !b.Continuous()}, true
	}
	switch {
	case !read:
		return c.step(reading{b}, 0, 0)
	case !it.gaps:
		return it.parameter
	}
	sizes := c.sizesOf(b.Out)
	size, at := entriesOf(sizes), c.apply(ir.Max, it.parameter, c.integer(0))
	point := c.step(scattering{ir.Run(1, 1)}, size, size, c.literal(one), at)
	return c.apply(ir.Max, point, c.broadcast(c.apply(ir.Less, it.parameter, c.integer(0)), size))
}

// overSteps opens a loop with a round for each step, from the first or from the last. It also returns the step's number.
func (c *compiler) overSteps(steps *diagram.Loop, backward bool, after ...*step) (l *loop, number *step) {
	l = c.newLoop(steps.Steps, after...)
	linear := func(offset, stride int) *step {
		if backward {
			offset, stride = offset+stride*(steps.Steps-1), -stride
		}
		return c.linear(l.round, stride, offset)
	}
	for _, read := range steps.Reads {
		parameter, value := c.items[read.Box].parameter, linear(read.Offset, read.Stride)
		if read.Base != nil {
			value = c.apply(ir.Add, value, c.contents(read.Base))
		}
		if read.Series != nil {
			value = c.row(c.series(read.Series), value, parameter.length())
		}
		l.bind(parameter, value)
	}
	return l, linear(0, 1)
}

func (c *compiler) series(b *diagram.Box) *step {
	if b.Table != nil {
		return c.step(constant{ir.Const(b.Table)}, 0, 0)
	}
	return c.step(reading{b}, 0, 0)
}

// data lists the positions that some steps of a body depend on. Together they are the digits of one flat index.
type data struct {
	items []item
	// sizes has a size for each position. A gap is one more value.
	sizes []int
}

// dataOf returns what s takes from the reads of a loop, if that is only positions, and far fewer than the steps.
func (c *compiler) dataOf(steps *diagram.Loop, s *step) (d data, few bool) {
	const leastUses = 4
	for _, read := range steps.Reads {
		it := c.items[read.Box]
		switch {
		case !s.dependsOn(it.parameter):
			continue
		case read.Box.Continuous():
			return d, false
		case read.Gaps:
			d.sizes = append(d.sizes, c.sizesOf(read.Box.Out)[0]+1)
		case read.Box.IsPoint():
			d.sizes = append(d.sizes, c.sizesOf(read.Box.Out)...)
		default:
			return d, false
		}
		d.items = append(d.items, it)
	}
	return d, c.within(entriesOf(d.sizes), float64(steps.Steps)/leastUses)
}

// indexOf returns the flat index of the data of the present step.
func (c *compiler) indexOf(d data) (index *step) {
	sizes := d.sizes
	for _, it := range d.items {
		for i := range int(it.parameter.entries) {
			digit := c.entry(it.parameter, i)
			if it.gaps {
				digit = c.linear(digit, 1, -diagram.Gap)
			}
			if index != nil {
				digit = c.apply(ir.Add, c.linear(index, sizes[0], 0), digit)
			}
			index, sizes = digit, sizes[1:]
		}
	}
	return index
}

// overValues opens a loop with a round for each flat index of some data.
func (c *compiler) overValues(d data) *loop {
	l := c.newLoop(int(entriesOf(d.sizes)))
	digits := c.digits(l.round, d.sizes)
	for _, it := range d.items {
		n := int(it.parameter.entries)
		if it.gaps {
			digits[0] = c.linear(digits[0], 1, diagram.Gap)
		}
		l.bind(it.parameter, c.joined(digits[:n]))
		digits = digits[n:]
	}
	return l
}

// overDistinct opens a loop in which s takes each value that it has at some step, in any order. If times is not
// nil, it says how many steps a round stands for, which may be 0.
func (c *compiler) overDistinct(steps *diagram.Loop, s *step) (l *loop, times *step) {
	d, few := c.dataOf(steps, s)
	if few && d.sizes == nil {
		return c.overValues(d), c.integer(steps.Steps)
	}
	if l, _ = c.overSteps(steps, false); !few {
		return l, nil
	}
	counts := l.add(&cell{entries: entriesOf(d.sizes), write: ir.OpAccumulate, next: c.literal(one), shape: ir.Run(1, 1), at: []*step{c.indexOf(d)}})
	l.close()
	l = c.overValues(d)
	return l, c.row(counts.last, l.round, 1)
}

// productOver returns the product of the tables that s has at all the steps, entry by entry.
func (c *compiler) productOver(steps *diagram.Loop, s *step) *step {
	l, times := c.overDistinct(steps, s)
	if times != nil {
		s = c.apply(ir.Pow, s, c.broadcast(times, s.length()))
	}
	product := l.carry(c.broadcast(c.literal(one), s.length()))
	n := product.entries
	product.next = c.step(contraction{c.shape([]tensor.Axis{{Size: int(n), A: 1, B: 1, C: 1}}, tensor.Sum)}, n, n, product.current, s)
	l.close()
	return product.last
}

// tabulatedBody returns the factors of a scan's body, with what depends only on a few data computed beforehand.
func (c *compiler) tabulatedBody(s *scan) []factor {
	body := (&network{s.sizes, productOf(s.factors...), newClasses(len(s.sizes))}).clone()
	c.applyPoints(body, body.isPort())
	if body.scale != one {
		body.factors = append(body.factors, c.compose(kindNet, nil, nil, product{scale: body.scale}))
	}
	for i, f := range body.factors {
		if f.materialised && f.kind != kindPoint && !f.signed {
			body.factors[i] = c.tabulated(s.steps, f)
		}
	}
	return body.factors
}

// tabulated returns a factor of a loop's body as a row of a table with a row for each value of its data, if that
// saves work and the table is not too large.
func (c *compiler) tabulated(steps *diagram.Loop, f factor) factor {
	const greatestEntries = 1 << 20
	if !c.within(f.entries, small) {
		return f
	}
	s := c.laidOut(f.sizes, c.lower(f.node), newClasses(f.axes))
	d, few := c.dataOf(steps, s)
	if !few || d.sizes == nil || !c.within(entriesOf(d.sizes)*f.entries, greatestEntries) {
		return f
	}
	each := c.schedule([]*step{s}, func(s *step) bool {
		return slices.ContainsFunc(d.items, func(it item) bool { return s.dependsOn(it.parameter) })
	})
	if each.work <= f.entries {
		return f // it is such a row already
	}
	l := c.overValues(d)
	rows := l.stack(s, l.round)
	l.close()
	row := c.factorOf(c.row(rows.last, c.indexOf(d), f.entries), f.sizes, newClasses(f.axes))
	row.outs, row.function = f.outs, f.function
	return factor{row.node, f.vars}
}
