package rewrite

// Irrational constants. Each is a positive symbol with no places, so it may stand wherever a weight may.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A constant is what is known of a symbol that stands for one number.
type constant struct {
	exact *diagram.Exact
	value arith.Interval
	// base is what a kindLog is the log of: a constant to the power 1 or -1, whichever is above 1.
	base edge
	// log is the kindLog of this constant, once that is needed.
	log *symbol
}

func isConstant(e edge) bool { return e.symbol.constant != nil }

// isNumber reports whether f is made of constants alone.
func isNumber(f *form) bool {
	return len(f.wires) == 0 && !slices.ContainsFunc(f.terms, func(t *term) bool {
		return slices.ContainsFunc(t.edges, func(e edge) bool { return !isConstant(e) })
	})
}

// constantOf returns the constant that a group or an exp of inner is, or nil.
func constantOf(k kind, inner *form) *constant {
	switch {
	case len(inner.terms) == 0 || !isNumber(inner):
		return nil
	case k == kindExp:
		return &constant{exact: operation("exp", exactOf(inner)), value: enclosure(inner).Exp()}
	}
	return &constant{exact: exactOf(inner), value: enclosure(inner)}
}

// enclosure returns an interval that holds f, if it is a number.
func enclosure(f *form) arith.Interval {
	if !isNumber(f) {
		return arith.Interval{}
	}
	sum := arith.Interval{Known: true}
	for _, t := range f.terms {
		product := t.scale.Interval()
		for _, e := range t.edges {
			product = product.Times(e.enclosure())
		}
		sum = sum.Plus(product)
	}
	return sum
}

func (e *edge) enclosure() arith.Interval {
	value := e.symbol.constant.value.Raised(e.power)
	if e.cost {
		return value.Log().Negated()
	}
	return value
}

// sign returns the sign of f, if it is a number and that can be settled.
func (env *environment) sign(f *form) (sign int, known bool) {
	if len(f.terms) == 0 {
		return 0, true
	}
	sign = f.terms[0].scale.Sign()
	if isNumber(f) && !slices.ContainsFunc(f.terms, func(t *term) bool { return t.scale.Sign() != sign || t.signedEdge() >= 0 }) {
		return sign, true
	}
	sign = enclosure(f).Sign()
	return sign, sign != 0
}

// logOf returns a scale and a positive symbol whose product is the log of e, if e is a constant that is not too near 1.
func (env *environment) logOf(e edge) (scale arith.Ratio, log *symbol) {
	c := e.symbol.constant
	if c == nil || c.value.Log().Sign() == 0 {
		return scale, nil
	}
	if c.log == nil {
		base := edge{symbol: e.symbol, power: arith.Integer(c.value.Log().Sign())}
		c.log = env.register(&symbol{kind: kindLog, positive: true, constant: &constant{
			exact: operation("log", base.exact()), value: base.enclosure().Log(), base: base,
		}})
	}
	return e.power.Times(c.log.constant.base.power), c.log
}

// withOneSign returns the number f with no coefficients of both signs, if its own sign can be settled.
// Otherwise it would make a weight look signed, and turn an infinity into ∞ − ∞.
func (env *environment) withOneSign(f *form) *form {
	sign, known := env.sign(f)
	size := f.scaled(arith.Integer(sign))
	if !known || !size.signed() {
		return f
	}
	scale := f.commonScale().Abs()
	sum := size.scaled(scale.Inverse())
	s := env.numberSymbol("", []*form{sum}, func() *constant {
		return &constant{exact: exactOf(sum), value: enclosure(sum)}
	})
	s.signed, s.positive, s.sum = false, true, sum
	return ofSymbol(s).scaled(scale.Times(arith.Integer(sign)))
}

// An application is a function of numbers that no law looks into, and its symbol.
type application struct {
	args   []*form
	symbol *symbol
}

// numberSymbol returns the one symbol for a function of some numbers. It is signed unless its value is positive.
func (env *environment) numberSymbol(function string, args []*form, describe func() *constant) *symbol {
	env.spend(len(env.applications[function]))
	for _, a := range env.applications[function] {
		if slices.EqualFunc(a.args, args, env.sameForm) {
			return a.symbol
		}
	}
	c := describe()
	s := env.register(&symbol{kind: kindNumber, constant: c, positive: c.value.Sign() > 0, signed: c.value.Sign() <= 0})
	env.applications[function] = append(env.applications[function], application{args, s})
	return s
}

// computed returns the form of a scalar box that is worked out from others. If the range of a param
// makes a difference such as 1 - α non-negative, that stays one symbol, which may be a weight.
func (n *normaliser) computed(d *diagram.Diagram) *form {
	f := n.formOf(d.Box.Equals)
	if d.Signed || !f.signed() {
		return f
	}
	sum := n.builtIn.formOf(d.Box.Equals)
	if !n.isFinite(sum) {
		return ofSymbol(n.box(d))
	}
	const function = "computed"
	known := n.applications[function]
	i := slices.IndexFunc(known, func(a application) bool { return n.sameForm(a.args[0], sum) })
	if i < 0 {
		s := n.register(&symbol{kind: kindBox, written: d, sum: sum})
		i, n.applications[function] = len(known), append(known, application{[]*form{sum}, s})
	}
	return ofSymbol(n.applications[function][i].symbol)
}

func holdsSum(e edge) bool {
	return e.symbol.sum != nil && !e.cost && e.power.Count() > 0
}

// openConstants multiplies out the sums that withOneSign and computed closed. An infinite term may then become ∞ − ∞,
// so it does that to such terms only if the result is just to be compared.
func (n *normaliser) openConstants(f *form, infiniteToo bool) *form {
	opens := func(t *term) bool {
		return slices.ContainsFunc(t.edges, holdsSum) && (infiniteToo || !n.mayBeInfinite(t))
	}
	for slices.ContainsFunc(f.terms, opens) {
		f = n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph {
			h := n.load(t)
			if opens(t) {
				i := slices.IndexFunc(t.edges, holdsSum)
				h.reducePower(int32(i), arith.One)
				h.insert(t.edges[i].symbol.sum, nil)
			}
			return h
		})...)
	}
	return f
}
