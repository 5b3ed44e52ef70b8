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
	n.scan, n.materialised, n.rolled = &s, false, true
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
		panic(abort{ir.ErrRange()})
	}
	for _, part := range scanParts(d, body) {
		f.factors = append(f.factors, factor{c.scanNode(part.scan), slices.Concat(part.inPorts, part.sharedPorts, part.outPorts, part.bundlePorts)})
	}
	betterUnrolled := func(f factor) bool { return f.signed || c.isWide(f.scan) }
	if d.Weight <= diagram.Limit/8 && slices.ContainsFunc(f.factors, betterUnrolled) {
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
