package rewrite

// Reading a diagram's numbers as they were written, and writing numbers that read back the same.

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// numberOf returns the exact value of a number. The sign of its rounded Value, and so its type, is not trusted.
func (env *environment) numberOf(d *diagram.Diagram) scalar {
	switch {
	case d.Exact != nil:
		return env.read(d.Exact)
	case d.Value.IsInf():
		return scalar{infinite: int(math.Copysign(1, d.Value.Frac))}
	}
	if _, ok := env.decimals[d.Value]; !ok {
		env.decimals[d.Value] = env.literal(string(d.Value.Append(nil, -1)))
	}
	return env.decimals[d.Value]
}

func (env *environment) read(x *diagram.Exact) scalar {
	value, ok := env.exacts[x]
	if ok {
		return value
	}
	switch x.Op {
	case diagram.Literal:
		value = env.literal(x.Text)
	case diagram.Opaque:
		s := env.numberSymbol("opaque "+x.Text, nil, func() *constant { return &constant{exact: x} })
		value = scalar{form: ofSymbol(s)}
	default:
		value = env.arithmetic().apply(x.Op, lists.Map(x.Args, env.read))
	}
	env.exacts[x] = value
	return value
}

func (env *environment) literal(text string) scalar {
	digits, exponent, hasExponent := strings.Cut(strings.ToLower(text), "e")
	if strings.HasSuffix(digits, "inf") {
		if strings.HasPrefix(digits, "-") {
			return scalar{infinite: -1}
		}
		return scalar{infinite: 1}
	}
	const bitsPerDigit = 4
	env.afford(bitsPerDigit * len(digits))
	value, ok := new(big.Rat).SetString(digits)
	tens, err := strconv.ParseInt(exponent, 10, 32)
	if !ok || hasExponent && err != nil {
		panic(boundNumber)
	}
	return rational(arith.RatioOf(value).Times(env.raised(arith.Integer(10), int(tens))))
}

// sameExact reports whether two numbers are written alike.
func (env *environment) sameExact(a, b *diagram.Exact) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	pair := [2]*diagram.Exact{a, b}
	same, ok := env.comparedExacts[pair]
	if !ok {
		same = a.Op == b.Op && a.Text == b.Text && slices.EqualFunc(a.Args, b.Args, env.sameExact)
		env.comparedExacts[pair] = same
	}
	return same
}

func operation(op diagram.Operation, args ...*diagram.Exact) *diagram.Exact {
	return &diagram.Exact{Op: op, Args: args}
}

func literal(text string) *diagram.Exact { return &diagram.Exact{Op: diagram.Literal, Text: text} }

// joined returns the sum or product of one or more numbers.
func joined(op diagram.Operation, args []*diagram.Exact) *diagram.Exact {
	result := args[0]
	for _, next := range args[1:] {
		result = operation(op, result, next)
	}
	return result
}

// exactOf writes a form that is a number.
func exactOf(f *form) *diagram.Exact {
	if len(f.terms) == 0 {
		return literal("0")
	}
	return joined("+", lists.Map(f.terms, func(t *term) *diagram.Exact {
		factors := lists.Map(t.edges, func(e edge) *diagram.Exact { return e.exact() })
		if size := t.scale.Abs(); !size.IsOne() || len(factors) == 0 {
			factors = slices.Insert(factors, 0, exactRatio(size))
		}
		if t.scale.Sign() < 0 {
			return operation("neg", joined("*", factors))
		}
		return joined("*", factors)
	}))
}

func (e *edge) exact() *diagram.Exact {
	x := e.symbol.constant.exact
	switch {
	case e.power.IsOne():
	case e.symbol.kind == kindExp:
		x = operation("exp", exactOf(e.symbol.inner.scaled(e.power)))
	case e.power.Negated().IsOne():
		x = operation("/", literal("1"), x)
	case e.power.Equal(half):
		x = operation("sqrt", x)
	default:
		x = operation("^", x, exactRatio(e.power))
	}
	if e.cost {
		return operation("neg", operation("log", x))
	}
	return x
}

// exactRatio writes r in its shortest way: as a decimal, a fraction or, if those are long, a product of powers.
func exactRatio(r arith.Ratio) *diagram.Exact {
	const shortDecimal, long = len("0.0625"), 40
	if r.Sign() < 0 {
		return operation("neg", exactRatio(r.Negated()))
	}
	above, below := r.Rat().Num().String(), r.Rat().Denom().String()
	best, length := operation("/", literal(above), literal(below)), len(above)+1+len(below)
	if places, ends := r.Rat().FloatPrec(); ends {
		if text := withExponent(r.Rat().FloatString(places)); len(text) <= max(length, shortDecimal) {
			best, length = literal(text), len(text)
		}
	}
	if length <= long {
		return best
	}
	var powers []*diagram.Exact
	r.Primes(func(prime *big.Int, exponent int) {
		power := literal(prime.String())
		if length -= len(power.Text) + len(" * ^-1000"); exponent != 1 {
			power = operation("^", power, exactRatio(arith.Integer(exponent)))
		}
		powers = append(powers, power)
	})
	if length > 0 {
		return joined("*", powers)
	}
	return best
}

// withExponent writes a decimal with an exponent, if it starts or ends with many zeros.
func withExponent(decimal string) string {
	const mostZeros = 6
	whole, fraction, _ := strings.Cut(decimal, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	exponent := len(digits) - len(fraction) - 1
	if digits = strings.TrimRight(digits, "0"); len(whole+fraction)-len(digits) < mostZeros {
		return decimal
	}
	return strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "e" + strconv.Itoa(exponent)
}

// number returns r as a diagram.
func number(r arith.Ratio) *diagram.Diagram { return diagram.Rounded(r.Nearest(), exactRatio(r)) }
