package rewrite

// From a diagram to its normal form, from the inside out.
//
// A normal form has the diagram's value wherever the diagram has one, and may have a value in more places:
// like terms cancel even if they may be infinite, and exp(+∞) and division by 0 become 0.

import (
	"slices"

	"sdc/diagram"
	"sdc/rewrite/arith"
)

// A normaliser brings diagrams to normal form under some laws and rules.
type normaliser struct {
	*environment
	laws law
	// rules are applied wherever they match, at most fuel times in all. last is the latest to be applied.
	rules []*production
	fuel  int
	last  *production
	// regrouping is set while regroup runs, which must see the terms that it looks for.
	regrouping bool

	forms, atoms map[*diagram.Diagram]*form
	renewed      map[*symbol]*form
	// fired has the laws that changed something.
	fired law
	// sideConditions counts the places at which a value may be lacking, and finite has costs with no ports that must be finite for there to be one.
	sideConditions int
	finite         []*term
}

func (env *environment) normaliser(laws law) *normaliser {
	if env.continuous {
		laws &= kernelLaws
	}
	return &normaliser{
		environment: env, laws: laws,
		forms: map[*diagram.Diagram]*form{}, atoms: map[*diagram.Diagram]*form{}, renewed: map[*symbol]*form{},
	}
}

// formOf returns the normal form of d.
func (n *normaliser) formOf(d *diagram.Diagram) *form {
	if f := n.forms[d]; f != nil {
		return f
	}
	if d.Rolled {
		panic(boundSize) // a caller unrolls what it can
	}
	if atom := d.Unnamed(); atom.Op.IsAtom() && len(atom.Parts) > 0 && len(n.rules) == 0 {
		return n.atom(atom)
	}
	g := n.open(d)
	var buffer []variable
	nonUnitArgs := func(in, out []variable) []variable {
		buffer = append(append(buffer[:0], in...), out...)
		return slices.DeleteFunc(buffer, func(v variable) bool { return isUnit(g.Wires[v]) })
	}
	h := n.newHypergraph(g.Wires, slices.Clone(nonUnitArgs(g.In, g.Out)), len(g.Edges))
	var signed []factor
	var rationals powers
	cancelled := 0
	for _, e := range g.Edges {
		args := nonUnitArgs(e.In, e.Out)
		switch atom := e.Of; {
		case atom.Op == diagram.OpBox && !atom.Signed && atom.Box.Equals == nil:
			h.add(edge{symbol: n.box(atom), args: args})
		case atom.Op == diagram.OpPoint:
			if len(args) > 0 {
				h.add(edge{symbol: n.label(atom.Out[0], atom.Count), args: args})
			}
		case atom.Op == diagram.OpNumber && rationals.count(n.numberOf(atom)):
		case n.atom(atom).changesSign():
			signed = append(signed, factor{n.atom(atom), slices.Clone(args)})
		default:
			if h.insert(n.atom(atom), args); atom.Signed && atom.Op != diagram.OpNumber {
				cancelled++
			}
		}
	}
	h.insertSigned(signed, len(signed)+cancelled)
	for _, r := range rationals.bases {
		h.multiply(n.raised(r, rationals.exponents[r]))
	}
	n.forms[d] = n.reduce(nonUnit(d.In, d.Out), h)
	return n.forms[d]
}

// powers counts equal rational factors, since a power costs far less than a long product.
type powers struct {
	bases     []arith.Ratio
	exponents map[arith.Ratio]int
}

// count takes in x, and reports whether it is rational.
func (p *powers) count(x scalar) bool {
	r, ok := x.ratio()
	if !ok {
		return false
	}
	if p.exponents == nil {
		p.exponents = map[arith.Ratio]int{}
	}
	if p.exponents[r]++; p.exponents[r] == 1 {
		p.bases = append(p.bases, r)
	}
	return true
}

// atom returns the normal form of an edge of an opened diagram.
func (n *normaliser) atom(d *diagram.Diagram) *form {
	if f := n.atoms[d]; f != nil {
		return f
	}
	var f *form
	switch inputs := len(nonUnit(d.In)); {
	case !d.Op.IsAtom():
		f = n.apply(diagram.OpNamed, inputs, n.formOf(d), nil)
	case d.Op == diagram.OpBox && d.Box.Equals != nil:
		f = n.computed(d)
	case d.Op == diagram.OpBox:
		f = ofSymbol(n.box(d))
	case d.Op == diagram.OpNumber:
		if x := n.numberOf(d); x.form == nil {
			f = n.cost(&form{}).scaled(arith.Integer(x.infinite))
		} else {
			f = n.withOneSign(x.form)
		}
	case d.Op == diagram.OpSum:
		var terms []*term
		for _, part := range d.Parts {
			terms = append(terms, n.formOf(part).terms...)
		}
		f = n.apply(d.Op, inputs, n.regroup(&form{wires: nonUnit(d.In, d.Out), terms: n.collect(terms)}), nil)
	case d.Op == diagram.OpMean, d.Op == diagram.OpCov, d.Op == diagram.OpCollapse:
		f = ofSymbol(n.summary(d))
	case d.Op == diagram.OpQuotient:
		f = n.apply(d.Op, inputs, n.formOf(d.Parts[0]), n.formOf(d.Parts[1]))
	case d.Op == diagram.OpArgmax && !d.Parts[0].Signed && n.has(lawNorm) && !n.formOf(d.Parts[0]).signed():
		f = n.argmax(n.formOf(d.Parts[0]), inputs)
	default:
		inner := n.formOf(d.Parts[0])
		if d.Op != diagram.OpExp && d.Op != diagram.OpArgmax && inner.signed() {
			panic(boundNegative) // its type came from a rounded number
		}
		if d.Required {
			n.require(n.marginal(inner, 0))
		}
		if d.Op == diagram.OpExp {
			for _, t := range n.infinitiesOf(inner).plus {
				n.finite = append(n.finite, &term{wires: t.wires, edges: t.edges})
			}
		}
		f = n.apply(d.Op, inputs, inner, nil)
	}
	n.atoms[d] = f
	return f
}

// apply returns op of inner, whose first few ports are inputs: by the laws of op if they are on, or else as a frame.
func (n *normaliser) apply(op diagram.Op, inputs int, inner, divisor *form) *form {
	if !n.has(lawUnshare) && op != diagram.OpNamed && op != diagram.OpSum && !inner.signed() {
		inner = n.apply(diagram.OpNamed, inputs, inner, nil)
	}
	switch {
	case op == diagram.OpSum && (len(inner.terms) < 2 || n.distributes(inner.signed())),
		op == diagram.OpNamed && isSmall(inner):
		return inner
	case op == diagram.OpNorm && n.has(lawNorm):
		return n.norm(inner, inputs)
	case op == diagram.OpNorm && n.continuous:
		if total, ok := n.marginal(inner, inputs).constant(); ok {
			n.fired |= lawChannel
			return inner.scaled(total.Inverse())
		}
	case op == diagram.OpSupport && n.has(lawNorm):
		return n.power(inner, arith.Zero)
	case op == diagram.OpLogBox && n.has(lawLog):
		n.fired |= lawLog
		return n.cost(inner)
	case op == diagram.OpExp && n.has(lawExp):
		n.fired |= lawExp
		return n.exp(inner)
	case op == diagram.OpQuotient:
		if value, ok := divisor.constant(); ok {
			return inner.scaled(value.Inverse())
		}
		if sign, known := n.sign(divisor); known && divisor.signed() && n.has(lawNorm) {
			inner, divisor = inner.scaled(arith.Integer(sign)), n.withOneSign(divisor).scaled(arith.Integer(sign))
		}
		if n.require(divisor); !divisor.signed() && n.has(lawNorm) {
			return n.times(inner, n.power(divisor, arith.MinusOne))
		}
	case op == diagram.OpArgmax:
		if slices.ContainsFunc(inner.terms, n.mayBeInfinite) || !inner.signed() && !n.neverZero(n.marginal(inner, inputs)) {
			n.sideConditions++
		}
	}
	s := n.frame(op, inputs, inner, divisor)
	if (op == diagram.OpSum || op == diagram.OpNamed) && !s.signed && !s.channel {
		total, ok := n.marginal(inner, inputs).constant()
		s.channel = ok && total.IsOne()
	}
	return ofSymbol(s)
}

// require notes that there is no value if a scalar is 0.
func (n *normaliser) require(scalar *form) {
	switch {
	case scalar.signed():
		n.sideConditions++
	case !n.neverZero(scalar):
		n.sideConditions++
		cost := n.intern(kindGroup, scalar, nil)
		cost.cost = true
		n.finite = append(n.finite, &term{edges: []edge{cost}})
	}
}

// norm is f times the reciprocal of its total (10).
func (n *normaliser) norm(f *form, inputs int) *form {
	before := n.fired
	n.fired = 0
	total := n.marginal(f, inputs)
	if n.fired&lawChannel != 0 {
		before |= noteNormChannel
	}
	recip := n.power(total, arith.MinusOne)
	n.fired |= before | lawNorm
	return n.times(f, recip)
}
