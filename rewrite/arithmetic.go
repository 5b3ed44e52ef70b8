package rewrite

// Exact arithmetic on numbers, each held as a form with no ports. Nothing is rounded: where a result
// has no value, or depends on a sign that cannot be settled, the attempt stops.

import (
	"math/big"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A scalar is a number, or an infinity.
type scalar struct {
	// form is nil for an infinity, and infinite is then its sign.
	form     *form
	infinite int
}

func rational(r arith.Ratio) scalar {
	if r.Sign() == 0 {
		return scalar{form: &form{}}
	}
	return scalar{form: &form{terms: []*term{{scale: r}}}}
}

func (a scalar) isZero() bool { return a.form != nil && len(a.form.terms) == 0 }

// ratio returns a if it is rational.
func (a scalar) ratio() (arith.Ratio, bool) {
	if a.form == nil || a.isZero() {
		return arith.Zero, a.form != nil
	}
	return a.form.constant()
}

func (a scalar) negated() scalar {
	if a.form == nil {
		return scalar{infinite: -a.infinite}
	}
	return scalar{form: a.form.scaled(arith.MinusOne)}
}

// finite returns the form of a number that must not be infinite.
func (a scalar) finite() *form {
	if a.form == nil {
		panic(boundNoValue)
	}
	return a.form
}

var half = arith.Integer(2).Inverse()

// arithmetic works out scalars by the built-in laws.
type arithmetic struct{ n *normaliser }

func (env *environment) arithmetic() arithmetic { return arithmetic{env.builtIn} }

func (m arithmetic) sign(a scalar) int {
	if a.form == nil {
		return a.infinite
	}
	sign, known := m.n.sign(a.form)
	if !known {
		panic(boundSign)
	}
	return sign
}

// compare returns the sign of a - b, and 0 for equal infinities.
func (m arithmetic) compare(a, b scalar) int {
	if a.form == nil && a == b {
		return 0
	}
	return m.sign(m.add(a, b.negated()))
}

// positive returns a form without signs for a, which must not be negative.
func (m arithmetic) positive(a scalar) *form {
	if m.sign(a) < 0 {
		panic(boundNoValue)
	}
	return m.n.withOneSign(a.finite())
}

func (m arithmetic) open(f *form) scalar { return scalar{form: m.n.openConstants(f, false)} }

func (m arithmetic) add(a, b scalar) scalar {
	x, isX := a.ratio()
	y, isY := b.ratio()
	switch {
	case isX && isY:
		m.n.afford(x.Bits() + y.Bits())
		return rational(x.Plus(y))
	case a.infinite*b.infinite < 0:
		panic(boundNoValue)
	case a.form == nil:
		return a
	case b.form == nil:
		return b
	}
	return scalar{form: m.n.regroup(&form{terms: m.n.collect(slices.Concat(a.form.terms, b.form.terms))})}
}

func (m arithmetic) multiply(a, b scalar) scalar {
	x, isX := a.ratio()
	y, isY := b.ratio()
	switch {
	case isX && isY:
		m.n.afford(x.Bits() + y.Bits())
		return rational(x.Times(y))
	case a.isZero() || b.isZero():
		return rational(arith.Zero)
	case a.form == nil || b.form == nil:
		if sign := m.sign(a) * m.sign(b); sign != 0 {
			return scalar{infinite: sign}
		}
		return rational(arith.Zero)
	}
	return scalar{form: m.n.times(a.form, b.form)}
}

func (m arithmetic) divide(a, b scalar) scalar {
	if b.form == nil && a.form != nil {
		return rational(arith.Zero)
	}
	reciprocal := m.raise(b, rational(arith.MinusOne))
	if a.form == nil || len(a.form.terms) < 2 {
		return m.multiply(a, reciprocal)
	}
	// Closed, a sum can cancel the same sum in the divisor.
	return m.open(m.multiply(scalar{form: m.n.withOneSign(a.form)}, reciprocal).form)
}

func (m arithmetic) raise(a, b scalar) scalar {
	q, isRational := b.ratio()
	switch sign := m.sign(a); {
	case b.isZero():
		return rational(arith.One)
	case sign == 0 && m.sign(b) > 0:
		return a
	case sign == 0, sign < 0 && (!isRational || !q.Rat().IsInt()):
		panic(boundNoValue)
	case sign < 0 && q.Rat().Num().Bit(0) == 1:
		return m.raise(a.negated(), b).negated()
	case sign < 0:
		return m.raise(a.negated(), b)
	case !isRational:
		return m.exp(m.multiply(b, m.log(a)))
	}
	if x, ok := a.ratio(); ok && q.Abs().Count() > 0 {
		return rational(m.n.raised(x, q.Sign()*q.Abs().Count()))
	}
	return m.open(m.n.power(m.positive(a), q))
}

func (m arithmetic) log(a scalar) scalar {
	switch {
	case a.isZero():
		return scalar{infinite: -1}
	case a.infinite > 0:
		return a
	}
	return m.open(m.n.cost(m.positive(a))).negated()
}

func (m arithmetic) exp(a scalar) scalar {
	if a.infinite < 0 {
		return rational(arith.Zero)
	}
	return m.open(m.n.exp(a.finite()))
}

func (m arithmetic) floor(a scalar) scalar {
	if r, ok := a.ratio(); ok {
		return rational(arith.RatioOf(new(big.Rat).SetInt(new(big.Int).Div(r.Rat().Num(), r.Rat().Denom()))))
	}
	value := enclosure(a.finite())
	floor := value.Low.Floor()
	if !value.Known || !floor.IsWhole() || floor.Cmp(value.High.Floor()) != 0 {
		panic(boundSign)
	}
	return rational(arith.Integer(int(floor.Float())))
}

// apply works out an operation of a script's numbers.
func (m arithmetic) apply(op diagram.Operation, args []scalar) scalar {
	fold := func(step func(a, b scalar) scalar) scalar {
		result := args[0]
		for _, next := range args[1:] {
			result = step(result, next)
		}
		return result
	}
	truth := func(holds bool) scalar {
		if holds {
			return rational(arith.One)
		}
		return rational(arith.Zero)
	}
	switch op {
	case "+":
		args = append(args, rational(arith.Zero))
		return fold(m.add)
	case "-":
		return m.add(args[0], args[1].negated())
	case "*":
		return fold(m.multiply)
	case "/":
		return fold(m.divide)
	case "%":
		return m.add(args[0], m.multiply(args[1], m.floor(m.divide(args[0], args[1]))).negated())
	case "^":
		return fold(m.raise)
	case "==", "!=":
		return truth((m.compare(args[0], args[1]) == 0) == (op == "=="))
	case "<":
		return truth(m.compare(args[0], args[1]) < 0)
	case "<=":
		return truth(m.compare(args[0], args[1]) <= 0)
	case "not":
		return truth(m.sign(args[0]) == 0)
	case "neg":
		return args[0].negated()
	case "abs":
		return m.multiply(args[0], rational(arith.Integer(m.sign(args[0]))))
	case "floor":
		return m.floor(args[0])
	case "sqrt":
		return m.raise(args[0], rational(half))
	case "log":
		return m.log(args[0])
	case "exp":
		return m.exp(args[0])
	case "min":
		return slices.MinFunc(args, m.compare)
	case "max":
		return slices.MaxFunc(args, m.compare)
	default:
		return m.opaque(op, lists.Map(args, scalar.finite))
	}
}

// opaque returns a function that no law covers, as plus or minus a symbol.
func (m arithmetic) opaque(op diagram.Operation, args []*form) scalar {
	var value arith.Interval
	switch x := lists.Map(args, enclosure); {
	case op == "pi":
		value = arith.Pi
	case op == "sin":
		value = x[0].Sin()
	case op == "cos":
		value = x[0].Plus(arith.Pi.Times(half.Interval())).Sin()
	case op == "tanh":
		value = x[0].Tanh()
	case op == "digamma" && x[0].Sign() > 0:
		value = x[0].Digamma()
	case op == "lgamma" && x[0].Sign() > 0:
		value = x[0].LogGamma()
	default:
		panic(boundNoValue) // the argument may be a pole
	}
	exact, scale := operation(op, lists.Map(args, exactOf)...), arith.One
	if value.Sign() < 0 {
		exact, scale, value = operation("neg", exact), arith.MinusOne, value.Negated()
	}
	s := m.n.numberSymbol(string(op), args, func() *constant { return &constant{exact: exact, value: value} })
	return scalar{form: ofSymbol(s).scaled(scale)}
}
