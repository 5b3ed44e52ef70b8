// Package arith holds the numbers that a proof may rely on: exact ratios, for coefficients and exponents, and
// intervals, which settle the sign of an irrational constant.
package arith

import (
	"math/big"

	"sdc/eval/tensor"
)

// A Ratio is an immutable rational number. Its zero value is 1, which nearly all are.
type Ratio struct{ other *big.Rat }

// The commonest ratios.
var (
	Zero     = Integer(0)
	One      = Ratio{}
	MinusOne = Integer(-1)
)

// RatioOf returns r as a Ratio. The caller must not change r afterwards.
func RatioOf(r *big.Rat) Ratio {
	if r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 {
		return Ratio{}
	}
	return Ratio{r}
}

// Integer returns n as a Ratio.
func Integer(n int) Ratio { return RatioOf(big.NewRat(int64(n), 1)) }

// Rat returns r as a big.Rat, which the caller must not change.
func (r Ratio) Rat() *big.Rat {
	if r.other == nil {
		return big.NewRat(1, 1)
	}
	return r.other
}

// IsOne reports whether r is 1.
func (r Ratio) IsOne() bool { return r.other == nil }

// Sign returns -1, 0 or 1.
func (r Ratio) Sign() int {
	if r.IsOne() {
		return 1
	}
	return r.other.Sign()
}

// Equal reports whether r is s.
func (r Ratio) Equal(s Ratio) bool {
	return r == s || !r.IsOne() && !s.IsOne() && r.other.Cmp(s.other) == 0
}

// Less reports whether r is below s.
func (r Ratio) Less(s Ratio) bool { return r.Rat().Cmp(s.Rat()) < 0 }

// Plus returns r + s.
func (r Ratio) Plus(s Ratio) Ratio { return RatioOf(new(big.Rat).Add(r.Rat(), s.Rat())) }

// Minus returns r - s.
func (r Ratio) Minus(s Ratio) Ratio { return RatioOf(new(big.Rat).Sub(r.Rat(), s.Rat())) }

// Negated returns -r.
func (r Ratio) Negated() Ratio { return RatioOf(new(big.Rat).Neg(r.Rat())) }

// Abs returns the size of r.
func (r Ratio) Abs() Ratio { return RatioOf(new(big.Rat).Abs(r.Rat())) }

// Times returns r * s.
func (r Ratio) Times(s Ratio) Ratio {
	switch {
	case r.IsOne():
		return s
	case s.IsOne():
		return r
	}
	return RatioOf(new(big.Rat).Mul(r.other, s.other))
}

// Over returns r / s, where s is not 0.
func (r Ratio) Over(s Ratio) Ratio {
	if s.IsOne() {
		return r
	}
	return RatioOf(new(big.Rat).Quo(r.Rat(), s.other))
}

// Inverse returns 1 / r, where r is not 0.
func (r Ratio) Inverse() Ratio { return One.Over(r) }

// Pow returns r to the power n.
func (r Ratio) Pow(n int) Ratio {
	exponent := big.NewInt(int64(max(n, -n)))
	above, below := new(big.Int).Exp(r.Rat().Num(), exponent, nil), new(big.Int).Exp(r.Rat().Denom(), exponent, nil)
	if n < 0 {
		above, below = below, above
	}
	return RatioOf(new(big.Rat).SetFrac(above, below))
}

// Floor returns the greatest integer that is not above r, if it is small.
func (r Ratio) Floor() (int, bool) {
	n := new(big.Int).Div(r.Rat().Num(), r.Rat().Denom())
	return int(n.Int64()), n.BitLen() < 31
}

// Count returns r if it is a small positive integer, and otherwise 0.
func (r Ratio) Count() int {
	switch {
	case r.IsOne():
		return 1
	case !r.other.IsInt() || r.other.Sign() <= 0 || r.other.Num().BitLen() > 30:
		return 0
	}
	return int(r.other.Num().Int64())
}

// Bits is about the length of r, and 0 for 0, 1 and -1.
func (r Ratio) Bits() int {
	if r.IsOne() {
		return 0
	}
	return max(r.other.Num().BitLen()+r.other.Denom().BitLen()-2, 0)
}

// greatestPrime bounds trial division. What is left after it counts as one prime.
const greatestPrime = 1000

// Primes calls visit with each prime in the positive number r, and its exponent.
func (r Ratio) Primes(visit func(prime *big.Int, exponent int)) {
	if r.IsOne() {
		return
	}
	for side, part := range []*big.Int{r.other.Num(), r.other.Denom()} {
		rest, sign := new(big.Int).Set(part), 1-2*side
		var quotient, remainder big.Int
		for p := int64(2); p < greatestPrime && rest.BitLen() > 1; p++ {
			prime, exponent := big.NewInt(p), 0
			for quotient.QuoRem(rest, prime, &remainder); remainder.Sign() == 0; quotient.QuoRem(rest, prime, &remainder) {
				rest.Set(&quotient)
				exponent += sign
			}
			if exponent != 0 {
				visit(prime, exponent)
			}
		}
		if rest.BitLen() > 1 {
			visit(rest, sign)
		}
	}
}

// Nearest returns r rounded, whatever its size.
func (r Ratio) Nearest() tensor.Number {
	var fraction big.Float
	exponent := new(big.Float).SetPrec(53).SetRat(r.Rat()).MantExp(&fraction)
	frac, _ := fraction.Float64()
	return tensor.Number{Frac: frac, Exp: int64(exponent)}
}
