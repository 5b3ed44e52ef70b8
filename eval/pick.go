package eval

// This file has the laws of points and functions: they select from tables, and move inside those that are large.

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// A partial is a node with some axes fixed: a number times a factor on the other axes, or just a number.
type partial struct {
	scale tensor.Number
	factor
}

// applyPoints fixes each variable that has a point. Only a port keeps its point.
func (c *compiler) applyPoints(n *network, isPort []bool) {
	at := make([]*node, len(n.sizes))
	var kept []factor
	n.factors = slices.DeleteFunc(n.factors, func(f factor) bool {
		if f.kind != kindPoint || at[f.vars[0]] != nil {
			return false
		}
		v := f.vars[0]
		if at[v] = f.node; isPort[v] {
			kept = grow.Append(kept, f)
		} else {
			n.sizes[v] = 1
		}
		return true
	})
	n.product = c.fix(n.product, at, n.factors[:0])
	n.factors = append(n.factors, kept...)
}

// fix returns p with each variable v fixed at the point at[v], if there is one. It appends the factors to room.
func (c *compiler) fix(p product, at []*node, room []factor) product {
	fixed := product{p.scale, room}
	var points []*node
	for _, f := range p.factors {
		if !slices.ContainsFunc(f.vars, func(v Var) bool { return at[v] != nil }) {
			fixed.factors = append(fixed.factors, f)
			continue
		}
		points = points[:0]
		for _, v := range f.vars {
			points = append(points, at[v])
		}
		part := c.pick(f.node, points)
		if fixed.scale = c.times(fixed.scale, part.scale); part.node != nil {
			fixed.factors = append(fixed.factors, c.through(part.factor, f.vars))
		}
	}
	return fixed
}

// pick returns n with each axis fixed at its point, if that is not nil.
func (c *compiler) pick(n *node, points []*node) partial {
	c.key = binary.AppendUvarint(c.key[:0], uint64(n.id))
	for _, p := range points {
		if c.key = append(c.key, 0); p != nil {
			c.key = binary.AppendUvarint(c.key[:len(c.key)-1], uint64(p.id))
		}
	}
	part, found := c.picks[string(c.key)]
	if !found {
		key := string(c.key)
		part = c.newPick(n, slices.Clone(points))
		c.picks[key] = part
	}
	return part
}

func (c *compiler) newPick(n *node, points []*node) partial {
	switch {
	case n.kind == kindScan:
		return partial{one, c.pickScan(n, points)}
	case n.kind == kindLookup:
		return c.pickLookup(n, points[0], points[1])
	case n.kind == kindPoint:
		return c.agreement(n, points[0])
	case n.kind == kindEqual && points[0] == nil:
		return partial{one, factor{points[1], []Var{0}}}
	case n.kind == kindEqual && points[1] == nil:
		return partial{one, factor{points[0], []Var{1}}}
	case n.kind == kindEqual:
		return c.agreement(points[0], points[1])
	}
	varies := slices.ContainsFunc(points, func(p *node) bool { return p != nil && p.varies })
	// In a loop, a table that is made once is better than a part of it that is made in each round.
	if n.materialised || varies && !n.varies && !n.rolled && c.within(entriesOf(n.sizes), moderate/4) {
		return partial{one, c.selection(n, points, varies)}
	}
	at, outer := make([]*node, len(n.sizes)), make([]bool, len(n.sizes))
	for axis := range n.axes {
		at[axis], outer[axis] = points[axis], true
	}
	terms := make([]product, len(n.terms))
	for i, t := range n.terms {
		terms[i] = c.fix(t, at, make([]factor, 0, len(t.factors)))
	}
	return partial{one, c.compose(n.kind, n.sizes, outer, terms...)}
}

// agreement returns 1 if two points are at the same position, and 0 if not.
func (c *compiler) agreement(p, q *node) partial {
	switch {
	case p == q:
		return partial{scale: one}
	case p.at >= 0 && q.at >= 0:
		return partial{}
	}
	n := c.leaf(kindLeaf, nil)
	n.varies = p.varies || q.varies
	n.make = func() *step { return c.step(mapping(ir.Equal), 1, 1, p.position(), q.position()) }
	return partial{one, factor{node: n}}
}

// selection returns the entries of the table of n at some points.
func (c *compiler) selection(n *node, points []*node, varies bool) factor {
	var free []Var
	var sizes []int
	var outs uint64
	for axis, p := range points {
		if p == nil {
			if n.isOut(axis) {
				outs |= 1 << len(free)
			}
			free, sizes = append(free, Var(axis)), append(sizes, n.sizes[axis])
		}
	}
	part := c.leaf(kindLeaf, sizes)
	part.signed, part.varies, part.roundings = n.signed, n.varies || varies, n.roundings
	part.infinite, part.selected, part.points = n.infinite, n, points
	if bits.OnesCount64(outs) == bits.OnesCount64(n.outs) {
		part.outs, part.function = outs, n.function
	}
	part.make = func() *step { return c.laidOut(n.sizes, c.fixOperand(n.sizes, c.lower(n), points), free) }
	return factor{part, free}
}

// fixOperand returns x with each variable v fixed at the point at[v], if there is one.
func (c *compiler) fixOperand(sizes []int, x operand, at []*node) operand {
	return c.selectAt(sizes, x, func(v Var) *step {
		if at[v] == nil {
			return nil
		}
		return at[v].position()
	})
}

// selectAt returns x with each variable fixed at its position, if that is not nil.
func (c *compiler) selectAt(sizes []int, x operand, position func(Var) *step) operand {
	args, free := []*step{x.step}, c.newVars(len(x.vars))
	var strides []int
	for _, v := range x.vars {
		if at := position(v); at == nil {
			free = append(free, v)
		} else {
			strides, args = append(strides, x.stride(sizes, v)), append(args, at)
		}
	}
	if strides == nil {
		return x
	}
	op, entries := selecting{c.shape(c.axesOf(sizes, x, operand{}, free, nil), tensor.Sum, strides...)}, entriesAt(sizes, free)
	return operand{c.step(op, entries, entries, args...), free, x.scale}
}

// pushFunctions moves functions inside each large entrywise factor that they make smaller: f(p, u)·log N(u) is
// f(p, u)·log (f N)(p). So a cost of all policies, read at a few chosen ones, is only computed at those.
func (c *compiler) pushFunctions(n *network) {
	const greatestAxes = small // substitute is quadratic in them
	isLarge := func(f factor) bool { return f.kind.entrywise() && !f.materialised && f.axes <= greatestAxes }
	if !slices.ContainsFunc(n.factors, isLarge) {
		return
	}
	var setBy []factor
	for _, f := range n.factors {
		if !f.function || f.kind == kindPoint || f.kind == kindEqual {
			continue
		}
		if setBy == nil {
			setBy = make([]factor, len(n.sizes))
		}
		for axis, v := range f.vars {
			if f.isOut(axis) {
				setBy[v] = f
			}
		}
	}
	for i, f := range n.factors {
		if setBy != nil && isLarge(f) {
			n.factors[i] = c.substitute(n.sizes, f, setBy)
		}
	}
}

// substitute returns f in terms of the inputs of the functions that set its variables, if that is much smaller.
func (c *compiler) substitute(sizes []int, f factor, setBy []factor) factor {
	var replaced, left []Var
	var functions []factor
	for _, v := range f.vars {
		g := setBy[v]
		switch {
		case slices.Contains(replaced, v) || slices.Contains(left, v):
		case g.node == nil || len(distinct(g.vars)) < len(g.vars):
			left = append(left, v)
		default:
			g = c.output(g, v)
			replaced, functions = append(replaced, v), append(functions, g)
			left = append(left, c.except(g.vars, []Var{v})...)
		}
	}
	left = distinct(left)
	if len(c.except(left, replaced)) < len(left) || entriesAt(sizes, left) > f.entries/4 {
		return f
	}
	outer := make([]bool, len(sizes))
	for _, v := range left {
		outer[v] = true
	}
	inside := c.termsOf(f)[0]
	inside.factors = append(functions, inside.factors...)
	return c.entrywise(f.kind, sizes, productOf(c.compose(kindNet, sizes, outer, inside)))
}

// output returns the function that gives the one output v of the function f.
func (c *compiler) output(f factor, v Var) factor {
	outer, own := make([]bool, f.axes), make([]Var, f.axes)
	for axis := range own {
		outer[axis], own[axis] = !f.isOut(axis) || f.vars[axis] == v, Var(axis)
	}
	part := c.compose(kindNet, f.sizes, outer, productOf(factor{f.node, own}))
	part.materialised = part.materialised || f.materialised
	return c.through(part, f.vars)
}

func distinct(vars []Var) []Var {
	list := make([]Var, 0, len(vars))
	for _, v := range vars {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}

// except returns those of vars that are not among others.
func (c *compiler) except(vars, others []Var) []Var {
	list := c.newVars(len(vars))
	for _, v := range vars {
		if !slices.Contains(others, v) {
			list = append(list, v)
		}
	}
	return list
}
