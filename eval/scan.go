package eval

// This file gives rolled loops their forms. The body is formed once, however many steps there are.
//
// A bundle is a variable of size 1 here, so a product or a sum over variables sums out what the steps give. Only
// marginals and choices look inside it, and they find its scan by the factor that has it as an axis.

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
)

// A scan is a body that runs at each step of a loop. Its node has an axis for each of in, shared and out,
// and then one for each bundle.
type scan struct {
	steps *diagram.Loop
	// sizes has the variables of the body. The lists below are of those, and may overlap.
	sizes   []int
	factors []factor
	// The out of one step is the in of the next.
	in, shared, out []Var
	// bundles has the variables that each step adds to each bundle.
	bundles [][]Var
	// body returns the factors as each round computes them.
	body func() []factor
}

func (s *scan) given() []Var { return slices.Concat(s.bundles...) }

// bundled reports whether some axis of n is a bundle.
func (n *node) bundled() bool { return n.rolled && slices.Contains(n.sizes[:n.axes], 1) }

func (c *compiler) scanNode(s scan) *node {
	s.body = sync.OnceValue(func() []factor { return c.tabulatedBody(&s) })
	sizes := sizesAt(s.sizes, slices.Concat(s.in, s.shared, s.out))
	n := c.leaf(kindScan, append(sizes, slices.Repeat([]int{1}, len(s.bundles))...))
	n.scan, n.whole, n.rolled = &s, false, true
	for _, f := range s.factors {
		n.signed, n.infinite, n.varies = n.signed || f.signed, n.infinite || f.infinite, n.varies || f.varies
		n.roundings += f.roundings * float64(s.steps.Steps)
	}
	return n
}

// scanForm makes a scan of each part of the body that shares no carried variable with the others. A form that leaves
// some bundle without a factor says that the diagram must be unrolled.
func (c *compiler) scanForm(d *diagram.Diagram) *form {
	carried, bundled := d.Loop.Carried, d.Out.Bundled()
	if len(d.Loop.Reads) == 0 && len(d.In) == carried && !bundled && d.Loop.Steps > small {
		if repeat := diagram.Repeat(d.Loop.Steps, d.Parts[0]); c.worthSquaring(repeat) {
			c.countUses(repeat)
			return c.form(repeat)
		}
	}
	body, when := c.bodyOf(d)
	f := c.plain(d, when)
	if bundled && !body.hasBundlesOf(d.Parts[0]) {
		return f
	}
	if f.scale = body.scale.Pow(tensor.NumberOf(float64(d.Loop.Steps))); !f.scale.InRange() {
		panic(abort{errRange()})
	}
	for _, part := range c.scanParts(d, body) {
		f.factors = append(f.factors, factor{c.scanNode(part.scan), slices.Concat(part.ports[:]...)})
	}
	if d.Weight <= diagram.Limit/8 && slices.ContainsFunc(f.factors, func(f factor) bool { return f.signed || c.isWide(f.scan) }) {
		if unrolled, err := diagram.Unroll(d); err == nil && bundled {
			f.factors = nil
		} else if err == nil {
			c.countUses(unrolled)
			return c.form(unrolled)
		}
	}
	return f
}

// isWide reports whether a scan carries so many variables that a plan of all its steps could be much better.
func (c *compiler) isWide(s *scan) bool {
	boundary := distinct(slices.Concat(s.in, s.shared))
	return len(boundary) > 2 && entriesAt(s.sizes, boundary) > small || !c.fits(entriesAt(s.sizes, boundary))
}

// A scanPart is a scan, and the ports of its diagram to which its in, shared, out and bundles are attached.
type scanPart struct {
	scan
	ports [4][]Var
}

func (c *compiler) scanParts(d *diagram.Diagram, body *form) (parts []*scanPart) {
	carried, inputs := d.Loop.Carried, len(d.In)
	isShared, joined := make([]bool, len(body.sizes)), newClasses(len(body.sizes))
	for _, v := range body.ports[carried:inputs] {
		isShared[v] = true
	}
	// The body is kept whole if it has bundles, or makes one of its shared variables equal to another variable.
	whole := d.Out.Bundled()
	for i, v := range body.ports[:inputs+carried] {
		whole = whole || isShared[v] != (carried <= i && i < inputs) || isShared[v] && v != Var(i)
	}
	ownVars := func(f factor) []Var {
		return slices.DeleteFunc(slices.Clone(f.vars), func(v Var) bool { return isShared[v] })
	}
	for i := range carried {
		diagram.Unite(joined, body.ports[i], body.ports[inputs+i])
	}
	for _, f := range body.factors {
		own := ownVars(f)
		for _, v := range own {
			diagram.Unite(joined, own[0], v)
		}
	}
	byClass := map[Var]*scanPart{}
	partOf := func(vars ...Var) *scanPart {
		class := Var(-1 - len(parts)) // a factor on shared variables alone is a plate of its own
		if whole {
			class = 0
		} else if len(vars) > 0 {
			class = joined.find(vars[0])
		}
		if byClass[class] == nil {
			byClass[class] = &scanPart{scan: scan{steps: d.Loop, sizes: body.sizes}}
			parts = append(parts, byClass[class])
		}
		return byClass[class]
	}
	for _, f := range body.factors {
		p := partOf(ownVars(f)...)
		p.factors = append(p.factors, f)
	}
	for i, v := range body.ports[:carried] {
		if body.sizes[v] > 1 {
			p := partOf(v)
			p.in, p.ports[0] = append(p.in, v), append(p.ports[0], Var(i))
			p.out, p.ports[2] = append(p.out, body.ports[inputs+i]), append(p.ports[2], Var(inputs+i))
		}
	}
	if whole {
		p, given := partOf(), body.ports[inputs+carried:]
		for i, w := range d.Out[carried:] {
			p.bundles, p.ports[3] = append(p.bundles, given[:len(w.Of)]), append(p.ports[3], Var(inputs+carried+i))
			given = given[len(w.Of):]
		}
	}
	for _, p := range parts {
		for i := carried; i < inputs; i++ {
			v := body.ports[i]
			touches := func(f factor) bool { return slices.Contains(f.vars, v) }
			if body.sizes[v] > 1 && (whole || slices.ContainsFunc(p.factors, touches)) {
				p.shared, p.ports[1] = append(p.shared, v), append(p.ports[1], Var(i))
			}
		}
	}
	return parts
}

// hasBundlesOf reports whether each bundle of d is an axis of some factor of its form.
func (f *form) hasBundlesOf(d *diagram.Diagram) bool {
	for i, w := range d.Out {
		has := func(part factor) bool { return slices.Contains(part.vars, f.ports[len(d.In)+i]) }
		if w.Kind == diagram.BundleWire && !slices.ContainsFunc(f.factors, has) {
			return false
		}
	}
	return true
}

// pickScan returns the scan n with each axis fixed at its point, if that is not nil. A shared point moves into the
// body. One at either end becomes a plain table beside the scan, from which a message can start.
func (c *compiler) pickScan(n *node, points []*node) factor {
	s, outer := *n.scan, make([]bool, n.axes)
	s.factors, s.shared = slices.Clip(s.factors), nil
	var axes []Var
	var ends []factor
	for axis, point := range points {
		shared := axis - len(s.in)
		isShared := 0 <= shared && shared < len(n.scan.shared)
		switch {
		case isShared && point != nil:
			s.factors = append(s.factors, factor{point, n.scan.shared[shared : shared+1]})
			continue
		case isShared:
			s.shared = append(s.shared, n.scan.shared[shared])
		case point != nil:
			end := c.leaf(kindLeaf, point.sizes)
			end.varies, end.make = point.varies, func() *step { return c.lower(point).step }
			end.setChannel(0, true)
			ends = append(ends, factor{end, []Var{Var(axis)}})
		}
		axes, outer[axis] = append(axes, Var(axis)), point == nil
	}
	return c.compose(kindNet, n.sizes, outer, productOf(append(ends, factor{c.scanNode(s), axes})...))
}

// sumOver returns the form of a rolled sum. Where a term is a point, it is added in one place, so counting
// observations costs nothing for the size of their wires.
func (c *compiler) sumOver(d *diagram.Diagram) *form {
	body, when := c.bodyOf(d)
	f := c.plain(d, when)
	if !c.within(entriesOf(f.sizes), 16*moderate) {
		if unrolled, err := diagram.Unroll(d); err == nil {
			c.countUses(unrolled)
			return c.form(unrolled)
		}
	}
	ports := c.proper(f.sizes, f.ports)
	n := c.leaf(kindLeaf, sizesAt(f.sizes, ports))
	n.signed, n.infinite, n.roundings = d.Signed, d.Signed, float64(d.Loop.Steps)
	n.make = func() *step {
		total, layout := &cell{entries: n.entries, write: ir.OpAccumulate}, operand{vars: c.proper(body.sizes, body.ports)}
		var strides []int
		rest, free := product{scale: body.scale}, distinct(layout.vars)
		for _, part := range body.factors {
			if part.kind != kindPoint {
				rest.factors = append(rest.factors, part)
				continue
			}
			strides, total.at = append(strides, layout.stride(body.sizes, part.vars[0])), append(total.at, part.position())
			free = c.except(free, part.vars)
		}
		total.next = c.reduced(body.sizes, rest, free, nil, tensor.Sum)
		l, times := c.overDistinct(d.Loop, c.step(barrier{}, 0, 0, append([]*step{total.next}, total.at...)...))
		term := operand{total.next, free, one}
		if times != nil {
			total.next = c.multiply(body.sizes, term, operand{times, nil, one}, free, nil, tensor.Sum).step
		}
		axes := c.axesOf(body.sizes, term, operand{}, free, nil)
		for i, v := range free {
			axes[i].C = layout.stride(body.sizes, v)
		}
		total.shape = c.shape(axes, tensor.Sum, strides...)
		l.add(total)
		l.close()
		return total.last
	}
	if f.factors = []factor{{n, ports}}; d.Signed && d.Site != nil {
		f.sum = d.Site
	}
	return f
}

// spreadForm returns the form of a diagram whose bundles are spread. Only an argmax of a state stays rolled.
func (c *compiler) spreadForm(d *diagram.Diagram) *form {
	if best := d.Parts[0].Unnamed(); best.Op == diagram.OpArgmax && len(d.In) == 0 {
		return c.bestPoint(best, d)
	}
	return c.form(c.unrolled(d))
}

// unrolled returns d with no loops, or stops the compiler.
func (c *compiler) unrolled(d *diagram.Diagram) *diagram.Diagram {
	if !d.Rolled {
		return d
	}
	d, err := diagram.Unroll(d)
	if err != nil {
		panic(abort{source.Place{}.Errorf("%v", err)})
	}
	c.countUses(d)
	return d
}
