package eval

// This file gives diagrams their forms: wiring, boxes, and parts that are shared.

import (
	"slices"
	"sync"

	"sdc/diagram"
	"sdc/internal/grow"
	"sdc/internal/source"
)

// A form is a diagram as a product of factors on its ports, inputs first. It has no private variables: a
// variable has the number of the first port that it is attached to.
type form struct {
	network
	conditions
}

// conditions say when a diagram has no value. They outlive any law that drops the part that they are about.
type conditions struct {
	// guards has the guard for each meaning of Zero.
	guards [2]*guard
	// sum is where to report ∞ − ∞.
	sum *source.Site
}

// countUses notes how often each part of d has been used, in this job and before.
func (c *compiler) countUses(d *diagram.Diagram) {
	if d.Parts == nil && d.Net == nil {
		return
	}
	c.uses[d]++
	if c.uses[d] > 1 {
		return
	}
	c.next()
	for _, part := range d.Parts {
		if c.countUses(part); d.Op == diagram.OpRepeat {
			c.countUses(part)
		}
	}
	if d.Net != nil {
		for _, e := range d.Net.Edges {
			c.countUses(e.Of)
		}
	}
}

// staysClosed reports whether a part gets a form of its own.
func (c *compiler) staysClosed(d *diagram.Diagram) bool {
	if d.Loop != nil || d.Op == diagram.OpSpread {
		return true
	}
	return (d.Parts != nil || d.Net != nil) && (c.uses[d] > 1 || d.Op == diagram.OpRepeat && c.worthSquaring(d))
}

// formOf returns the form of a whole diagram, with its bundles spread.
func (c *compiler) formOf(d *diagram.Diagram) *form {
	d = diagram.Spread(d)
	c.countUses(d)
	return c.form(d)
}

func (c *compiler) form(d *diagram.Diagram) *form {
	f := c.forms[d]
	if f == nil {
		c.deeper(func() { f = c.newForm(d) })
		c.forms[d] = f
		c.weight += 64 * float64(4+len(f.ports)+len(f.factors))
	}
	return f
}

func (c *compiler) newForm(d *diagram.Diagram) *form {
	switch d.Op {
	case diagram.OpNamed:
		return c.form(d.Parts[0])
	case diagram.OpRepeat:
		if c.worthSquaring(d) {
			return c.power(d.Parts[0], d.Count)
		}
		return c.composite(d)
	case diagram.OpSum:
		return c.sum(d)
	case diagram.OpNorm:
		return c.norm(d)
	case diagram.OpSupport:
		return c.support(d)
	case diagram.OpLogBox:
		return c.logBox(d)
	case diagram.OpExp:
		return c.exp(d)
	case diagram.OpQuotient:
		return c.quotient(d)
	case diagram.OpArgmax:
		return c.argmax(d)
	case diagram.OpScan:
		return c.scanForm(d)
	case diagram.OpSumOver:
		return c.sumOver(d)
	case diagram.OpSpread:
		return c.spreadForm(d)
	case diagram.OpMean, diagram.OpCov:
		return c.moment(d)
	default:
		return c.composite(d)
	}
}

// An assembly is a network that is being put together from the edges of a graph.
type assembly struct {
	network
	joined classes
	parts  []conditions
}

func (c *compiler) composite(d *diagram.Diagram) *form {
	if d.Continuous {
		return c.integrated(d)
	}
	g := c.graph(d)
	a := assembly{network: network{c.sizesOf(g.Wires), product{one, make([]factor, 0, len(g.Edges))}, slices.Concat(g.In, g.Out)}}
	var ports []Var
	for _, e := range g.Edges {
		ports = append(append(ports[:0], e.In...), e.Out...)
		c.attach(&a, e.Of, ports)
		if len(a.factors) > diagram.Limit {
			panic(abort{errTooLarge()})
		}
	}
	return c.finish(&a)
}

// finish returns the form of an assembly, which it uses up.
func (c *compiler) finish(a *assembly) *form {
	if a.joined != nil {
		c.merge(&a.network, a.joined)
	}
	c.tidy(&a.network)
	c.joinRecurring(&a.network)
	a.factors = c.group(&a.network)

	f := &form{network{make([]int, len(a.ports)), a.product, make([]Var, len(a.ports))}, allOf(a.parts...)}
	first := make([]Var, len(a.sizes))
	for i, v := range slices.Backward(a.ports) {
		first[v] = Var(i)
	}
	for i, v := range a.ports {
		f.sizes[i], f.ports[i] = a.sizes[v], first[v]
	}
	for i, part := range f.factors {
		f.factors[i] = c.through(part, first)
	}
	return f
}

// graph returns d opened as far as its atoms and the parts that stay closed.
func (c *compiler) graph(d *diagram.Diagram) *diagram.Graph {
	if d.Net != nil && !slices.ContainsFunc(d.Net.Edges, func(e diagram.Edge) bool { return !e.Of.Op.IsAtom() && !c.staysClosed(e.Of) }) {
		return d.Net
	}
	g, err := diagram.Open(d, c.staysClosed)
	if err != nil {
		panic(abort{errTooLarge()})
	}
	return g
}

// attach adds the factors of d at some ports.
func (c *compiler) attach(a *assembly, d *diagram.Diagram, ports []Var) {
	switch d.Op {
	case diagram.OpNumber:
		a.scale = c.times(a.scale, d.Value)
	case diagram.OpPoint:
		if size := a.sizes[ports[0]]; size > 1 {
			a.factors = grow.Append(a.factors, factor{c.constantPoint(size, d.Count), append(c.newVars(1), ports[0])})
		}
	case diagram.OpBox:
		vars := c.proper(a.sizes, ports)
		for _, n := range c.box(d.Box) {
			a.factors, vars = grow.Append(a.factors, factor{n, vars[:n.axes:n.axes]}), vars[n.axes:]
		}
	default:
		c.attachForm(a, c.form(d), ports)
	}
}

func (c *compiler) attachForm(a *assembly, f *form, ports []Var) {
	a.scale = c.times(a.scale, f.scale)
	a.factors = slices.Grow(a.factors, len(f.factors))
	for _, part := range f.factors {
		a.factors = grow.Append(a.factors, c.through(part, ports))
	}
	for i, v := range f.ports {
		if v != Var(i) {
			a.join(ports[i], ports[v])
		}
	}
	if f.conditions != (conditions{}) {
		a.parts = append(a.parts, f.conditions)
	}
}

func (a *assembly) join(x, y Var) {
	if a.joined == nil {
		a.joined = newClasses(len(a.sizes))
	}
	diagram.Unite(a.joined, x, y)
}

// proper returns those of vars that have more than one value.
func (c *compiler) proper(sizes []int, vars []Var) []Var {
	list := c.newVars(len(vars))
	for _, v := range vars {
		if sizes[v] > 1 {
			list = append(list, v)
		}
	}
	return list
}

// box returns the nodes that share out the wires of b: a point for each, or one table, or none if that is all ones.
func (c *compiler) box(b *diagram.Box) []*node {
	nodes, found := c.boxes[b]
	if found {
		return nodes
	}
	varies, sizes := c.options.AllVary || b.Table == nil && (c.repeated || c.bodies > 0), c.sizesOf(b.In, b.Out)
	if b.IsPoint() {
		nodes = c.pointsAt(sizes, varies, sync.OnceValue(func() *step { return c.contents(b) }))
	} else if outputs := countProper(sizes[len(b.In):]); outputs > 0 || !b.IsChannel() {
		n := c.leaf(kindLeaf, slices.DeleteFunc(sizes, func(size int) bool { return size == 1 }))
		n.signed, n.infinite, n.varies = b.Signed(), b.Kind == diagram.Extended, varies
		if b.IsChannel() {
			n.setChannel(n.axes-outputs, b.Kind == diagram.Function)
		}
		n.make = func() *step { return c.contents(b) }
		nodes = []*node{n}
	}
	c.boxes[b] = nodes
	return nodes
}

func countProper(sizes []int) (count int) {
	for _, size := range sizes {
		if size > 1 {
			count++
		}
	}
	return count
}

// pointsAt returns a point for each size but 1, given the step of a table with a position for every size.
func (c *compiler) pointsAt(sizes []int, varies bool, positions func() *step) []*node {
	points := make([]*node, 0, len(sizes))
	for i, size := range sizes {
		if size > 1 {
			points = append(points, c.point(size, varies, func() *step { return c.entry(positions(), i) }))
		}
	}
	return points
}

// plain returns a form with the ports of d, all distinct, and no factors yet.
func (c *compiler) plain(d *diagram.Diagram, when conditions) *form {
	sizes := c.sizesOf(d.In, d.Out)
	return &form{network{sizes, productOf(), newClasses(len(sizes))}, when}
}

// spread returns the product of f with a variable for each port, and so with a factor for each two that are equal.
func (c *compiler) spread(f *form) product {
	p := product{f.scale, slices.Clip(f.factors)}
	for i, v := range f.ports {
		if v != Var(i) && f.sizes[i] > 1 {
			p.factors = append(p.factors, c.equal(f.sizes[i], v, Var(i)))
		}
	}
	return p
}

// open returns a network for f that may be changed.
func (f *form) open() *network {
	n := f.clone()
	n.ports = make([]Var, 0, len(f.ports))
	for i, v := range f.ports {
		if v == Var(i) {
			n.ports = append(n.ports, v)
		} else {
			n.sizes[i] = 1
		}
	}
	return n
}
