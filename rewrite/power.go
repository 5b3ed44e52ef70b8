package rewrite

// The laws of powers, argmax, logs and exp. Each splits its argument into factors (factor.go), and acts on each.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// power raises each entry of a non-negative form that is not 0 to the power q.
func (n *normaliser) power(f *form, q arith.Ratio) *form {
	if q.IsOne() || len(f.terms) == 0 {
		return f
	}
	l := n.lifter(f.wires)
	factors, scale := l.factorise(n.addedUp(f))
	if len(factors) > 1 {
		n.fired |= noteSplit
	}
	if floor, ok := q.Floor(); ok && q.Equal(arith.Integer(floor)) {
		scale = n.raised(scale, floor)
	} else {
		factors, scale = append(factors, n.primeEdges(scale)...), arith.One
	}
	for i := range factors {
		factors[i].power = factors[i].power.Times(q)
	}
	return n.reduce(f.wires, n.load(l.with(factors...).scaled(scale)))
}

// argmax leaves out the factors of a non-negative form that its inputs decide: where one is 0, there is no value.
func (n *normaliser) argmax(f *form, inputs int) *form {
	if !n.neverZero(n.marginal(f, inputs)) {
		n.sideConditions++
	}
	l := n.lifter(f.wires)
	factors, _ := l.factorise(f)
	decided := l.outer.marked(l.outer.ports[:inputs])
	areDecided := func(vars []variable) bool { return !slices.Contains(pick(decided, vars), false) }
	for _, function := range l.outer.edges {
		for _, v := range function.outputs() {
			decided[v] = areDecided(function.inputs())
		}
	}
	factors = slices.DeleteFunc(factors, func(e edge) bool { return areDecided(e.args) })
	f = n.reduce(f.wires, n.load(l.with(factors...)))
	n.fired |= noteArgmax
	if total, ok := n.marginal(f, inputs).constant(); ok && total.IsOne() && n.sameForm(f, n.power(f, arith.Zero)) {
		return f // it is a function already
	}
	return n.apply(diagram.OpArgmax, inputs, f, nil)
}

// cost returns -log f as the sum of the costs of its factors (Lemma 42).
func (n *normaliser) cost(f *form) *form {
	l := n.lifter(f.wires)
	factors, scale := l.factorise(n.addedUp(f))
	functions := l.with()
	return n.reduce(f.wires, lists.Map(append(factors, n.primeEdges(scale)...), func(e edge) *hypergraph {
		h := n.load(functions)
		if e.symbol.kind != kindExp {
			if scale, log := n.logOf(e); log != nil {
				h.multiply(scale.Negated())
				e = edge{symbol: log}
			} else {
				e.cost = true
			}
			h.add(e)
			return h
		}
		exponent := e.symbol.inner.terms[0]
		if i := exponent.signedEdge(); i >= 0 && exponent.edges[i].cost {
			exponent = exponent.withEdges(slices.Clone(exponent.edges))
			exponent.edges[i].power = e.power
		} else {
			h.multiply(e.power)
		}
		h.splice(exponent.scaled(arith.MinusOne), e.args)
		return h
	})...)
}

// exp returns the product of the exps of the terms of f.
func (n *normaliser) exp(f *form) *form {
	l := n.lifter(f.wires)
	var factors []edge
	for _, t := range n.openConstants(f, false).terms {
		unbounded := isUnbounded(t)
		if (unbounded || t.scale.Sign() > 0) && n.mayBeInfinite(t) {
			n.sideConditions++
		}
		if unbounded {
			factors = append(factors, edge{symbol: n.frame(diagram.OpExp, len(f.wires), single(t), nil), args: l.outer.ports})
		} else {
			factors = append(factors, l.exp(t))
		}
	}
	return n.reduce(f.wires, n.load(l.with(factors...)))
}

// exp uses exp(c·T) = exp(T)^c, exp(-cost N) = N, and exp(-W·cost N^q) = exp(-W·cost N)^q, which holds at 0 too.
func (l *lifter) exp(t *term) edge {
	edges, power := l.lift(t), t.scale
	if len(edges) == 1 && edges[0].symbol.kind == kindLog && edges[0].plain() {
		base := edges[0].symbol.constant.base
		return edge{symbol: base.symbol, power: base.power.Times(power)}
	}
	exponent, args := l.subterm(&l.outer, slices.Clone(edges), l.isVisible)
	if i := exponent.signedEdge(); i >= 0 && edges[i].cost {
		power = power.Negated().Times(edges[i].power)
		if len(edges) == 1 && len(args) == len(exponent.wires) {
			return edge{symbol: edges[0].symbol, args: edges[0].args, power: power}
		}
		exponent.scale, exponent.edges[i].power = arith.MinusOne, arith.One
	}
	exponent = l.withEqualities(exponent)
	e := l.intern(kindExp, single(exponent), args)
	e.power = power
	return e
}

// withEqualities returns t with the variables merged that its edges make equal.
func (n *normaliser) withEqualities(t *term) *term {
	if !slices.ContainsFunc(t.edges, isEquality) {
		return t
	}
	h := n.load(t)
	for i, e := range t.edges {
		if isEquality(e) {
			h.remove(int32(i))
			h.merge(e.args[0], e.args[1])
		}
	}
	return h.export()
}

func isEquality(e edge) bool {
	return e.symbol.kind == kindGroup && e.symbol.sharp && len(e.symbol.wires) == 2 && !e.cost
}
