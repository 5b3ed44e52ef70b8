package eval

// This file takes scans out of a network, by passing a message along each from one end to the other.

import (
	"slices"

	"sdc/eval/tensor"
)

// A pass sends a message along a scan. The message starts as the product of the factors beyond one end. Its axes are
// the scan's shared variables, any others that those factors share with the rest of the network, and the carried ones.
type pass struct {
	*scan
	backward bool
	// These are variables of the network, and so are those of the factors.
	shared, others, from, to, bundles []Var
	// side has the factors at the start, and rest all the others but the scan.
	side, rest []factor

	// end is the message after the last step, as the factor that takes the place of the scan and its side.
	end factor
	// tape, if it is not nil, has the message before each step.
	tape *cell
}

// A round is one step of a pass, on the variables of the body and then one for each of the pass's others.
type round struct {
	sizes []int
	// lasting has the axes of a message that all steps share, and from and to those before and after this one.
	lasting, from, to []Var
}

func (p *pass) round(sizes []int) round {
	r := round{slices.Concat(p.sizes, sizesAt(sizes, p.others)), slices.Clone(p.scan.shared), p.in, p.out}
	for i := range p.others {
		r.lasting = append(r.lasting, Var(len(p.sizes)+i))
	}
	if p.backward {
		r.from, r.to = r.to, r.from
	}
	return r
}

func (r round) before() []Var { return slices.Concat(r.lasting, r.from) }
func (r round) after() []Var  { return slices.Concat(r.lasting, r.to) }
func (p *pass) start() []Var  { return slices.Concat(p.shared, p.others, p.from) }

// with returns the body of a scan times some factors.
func (s *scan) with(factors ...factor) product { return productOf(append(factors, s.body()...)...) }

// bodyTimes returns the body of a scan times a message on some of its variables. The kernels multiply a vector by a matrix
// fastest along its rows, so each table that is the same at every step is laid out with those variables first.
func (c *compiler) bodyTimes(s *scan, sizes []int, message *step, vars []Var) product {
	p := s.with(c.factorOf(message, sizes, vars))
	for i, f := range p.factors {
		const leastColumns = 8
		later := c.except(distinct(f.vars), vars)
		if i == 0 || !f.materialised || f.signed || entriesAt(sizes, later) < leastColumns || !c.fits(2*f.entries) {
			continue
		}
		x, layout := c.operandOf(sizes, f), append(c.except(distinct(f.vars), later), later...)
		if x.step != nil && x.step.parameters == nil && !slices.Equal(x.vars, layout) {
			p.factors[i] = c.factorOf(c.laidOut(sizes, x, layout), sizes, layout)
		}
	}
	return p
}

// passing says how to pass messages.
type passing struct {
	// Under tensor.Max only scans with bundles are passed. Any other is summed within its own table.
	reduce tensor.Reduce
	// taped, if it is not nil, says which scans keep their messages for a pass back.
	taped func(*scan) bool
	// after, if it is not nil, keeps the passes in the loop in which their tapes are popped.
	after *step
}

func (how passing) takes(f factor) bool {
	return f.kind == kindScan && (how.reduce == tensor.Sum || f.bundled())
}

// divergent returns the shared variables of some long scan in n, or nil. At their several values a message would
// drift too far apart in size for the fast kernels, so it is better to take one value at a time.
func (how passing) divergent(n *network) []Var {
	const long = 24
	for _, f := range n.factors {
		if s := f.scan; how.takes(f) && len(s.in) > 0 && len(s.shared) > 0 && s.steps.Steps >= long {
			return distinct(f.vars[len(s.in):][:len(s.shared)])
		}
	}
	return nil
}

// passMessages replaces each scan in n by the message at its end, and returns the passes in order. It leaves each
// variable that they have reduced with size 1.
func (c *compiler) passMessages(n *network, isPort []bool, how passing) (passes []*pass) {
	for slices.ContainsFunc(n.factors, how.takes) {
		p := c.cheapestPass(n, isPort, how)
		c.send(p, n.sizes, how)
		for _, v := range append(varsOf(p.side), p.from...) {
			if !slices.Contains(p.end.vars, v) {
				n.sizes[v] = 1
			}
		}
		n.factors, passes = slices.Concat(p.rest, []factor{p.end}), append(passes, p)
	}
	return passes
}

// cheapestPass returns the pass along some scan of n with the smallest message.
func (c *compiler) cheapestPass(n *network, isPort []bool, how passing) (best *pass) {
	// Choices run against the message, so ties go to the first entry in table order if that comes from the last step.
	first := how.reduce == tensor.Max
	for i, f := range n.factors {
		if !how.takes(f) {
			continue
		}
		for _, way := range [...]struct{ backward, withSide bool }{{first, true}, {!first, true}, {first, false}} {
			p := newPass(n, i, isPort, how, way.backward, way.withSide)
			if p.others == nil {
				return p
			}
			if best == nil || entriesAt(n.sizes, p.others) < entriesAt(n.sizes, best.others) {
				best = p
			}
		}
		c.checkContext()
	}
	return best
}

// newPass returns a pass along the scan that is factor i of n.
func newPass(n *network, i int, isPort []bool, how passing, backward, withSide bool) *pass {
	f := n.factors[i]
	p, vars := &pass{scan: f.scan, backward: backward}, f.vars
	take := func(list []Var) (taken []Var) {
		taken, vars = vars[:len(list)], vars[len(list):]
		return taken
	}
	p.from, p.shared, p.to = take(p.in), take(p.scan.shared), take(p.out)
	if p.bundles = vars; backward {
		p.from, p.to = p.to, p.from
	}
	// The side ends at the variables that something else needs.
	needed := make([]bool, len(n.sizes))
	copy(needed, isPort)
	need := func(vars []Var) {
		for _, v := range vars {
			needed[v] = true
		}
	}
	need(p.shared)
	if need(p.to); !withSide {
		need(p.from)
	}
	factors := slices.Delete(slices.Clone(n.factors), i, i+1)
	for _, g := range factors {
		if how.takes(g) {
			need(g.vars)
		}
	}
	atStart := func(g factor) bool {
		return slices.ContainsFunc(g.vars, func(v Var) bool { return !needed[v] && slices.Contains(p.from, v) })
	}
	for part := range components(factors, needed) {
		if slices.ContainsFunc(part, atStart) {
			p.side = append(p.side, part...)
		} else {
			p.rest = append(p.rest, part...)
		}
	}
	for _, v := range append(varsOf(p.side), p.from...) {
		if needed[v] && !slices.Contains(p.shared, v) && !slices.Contains(p.others, v) {
			p.others = append(p.others, v)
		}
	}
	return p
}

// send makes the loop of a pass.
func (c *compiler) send(p *pass, sizes []int, how passing) {
	r, taped := p.round(sizes), how.taped != nil && how.taped(p.scan)
	if entries := entriesAt(r.sizes, r.after()); entries > c.budget {
		c.refuseMemory("what this loop carries from step to step", entries)
	}
	var end *step
	if len(r.from) == 0 && !taped {
		c.repeating(p.steps.Steps, func() { end = c.reduced(r.sizes, p.with(), r.lasting, p.given(), how.reduce) })
		end = c.productOver(p.steps, end)
	} else {
		l, _ := c.overSteps(p.steps, p.backward, how.after)
		message := l.carry(c.reduced(sizes, productOf(p.side...), p.start(), nil, how.reduce))
		c.repeating(l.count, func() {
			message.next = c.reduced(r.sizes, c.bodyTimes(p.scan, r.sizes, message.current, r.before()), r.after(), p.given(), how.reduce)
		})
		if taped {
			p.tape = l.tape(message.current)
		}
		l.close()
		end = message.last
	}
	p.end = c.factorOf(end, sizes, slices.Concat(p.shared, p.others, p.to))
}

// repeating plans steps that will run so many times.
func (c *compiler) repeating(times int, plan func()) {
	before := c.repeats
	c.repeats *= float64(times)
	plan()
	c.repeats = before
}

// factorOf returns the table of a step as a factor on some variables.
func (c *compiler) factorOf(s *step, sizes []int, vars []Var) factor {
	n := c.leaf(kindLeaf, sizesAt(sizes, vars))
	n.varies, n.make = true, func() *step { return s }
	return factor{n, vars}
}

// compact returns a network of p alone, in which ports, which are distinct, are numbered first. Its other variables
// are those that p touches, and some more. It also returns the number that each variable had.
func (c *compiler) compact(sizes []int, p product, ports, more []Var) (n *network, was []Var) {
	local := slices.Repeat([]Var{-1}, len(sizes))
	number := func(vars []Var) {
		for _, v := range vars {
			if local[v] < 0 {
				local[v], was = Var(len(was)), append(was, v)
			}
		}
	}
	number(ports)
	for _, f := range p.factors {
		number(f.vars)
	}
	number(more)
	return &network{sizesAt(sizes, was), c.rename([]product{p}, local)[0], newClasses(len(ports))}, was
}

// reduced returns the step whose table is p on vars, which may repeat. It is reduced over all its other variables,
// and over some more that it may not touch.
func (c *compiler) reduced(sizes []int, p product, vars, more []Var, reduce tensor.Reduce) *step {
	n, was := c.compact(sizes, p, distinct(vars), more)
	sizes, ports, axes := slices.Clone(n.sizes), c.proper(n.sizes, n.ports), c.newVars(len(vars))
	for _, v := range vars {
		if axis := Var(slices.Index(was, v)); sizes[axis] > 1 {
			axes = append(axes, axis)
		}
	}
	if reduce == tensor.Sum {
		return c.onAxes(sizes, c.contract(n), ports, axes)
	}
	return c.onAxes(sizes, c.maximum(n), ports, axes)
}

// maximum is contract, with the greatest entry in place of a sum over the private variables of n.
func (c *compiler) maximum(n *network) operand {
	ports := n.ports
	n.ports = newClasses(len(n.sizes)) // the laws of sums must leave them alone
	c.tidy(n)
	c.openWhere(n, factor.isBundledNet)
	n.ports = ports
	c.passMessages(n, n.isPort(), passing{reduce: tensor.Max})
	t := c.plan(n, c.leaves(n), 1)
	t.scale = n.scale // a variable that no table has does not count its size
	return c.forward(t, tensor.Max)
}

func (f factor) isBundledNet() bool { return f.kind == kindNet && f.bundled() }
