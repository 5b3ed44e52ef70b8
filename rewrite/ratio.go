package rewrite

// Exact coefficients and exponents.

import (
	"math/big"

	"sdc/eval/tensor"
)

// A Ratio is an immutable rational number. Its zero value is 1, which nearly all are.
type ratio struct{ other *big.Rat }

// The commonest ratios.
var (
	zeroRatio     = integer(0)
	oneRatio      = ratio{}
	minusOneRatio = integer(-1)
)

func ratioOf(r *big.Rat) ratio {
	if r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 {
		return ratio{}
	}
	return ratio{r}
}

func integer(n int) ratio { return ratioOf(big.NewRat(int64(n), 1)) }

func (r ratio) rat() *big.Rat {
	if r.other == nil {
		return big.NewRat(1, 1)
	}
	return r.other
}

func (r ratio) isOne() bool { return r.other == nil }

func (r ratio) sign() int {
	if r.isOne() {
		return 1
	}
	return r.other.Sign()
}

func (r ratio) equal(s ratio) bool {
	return r == s || !r.isOne() && !s.isOne() && r.other.Cmp(s.other) == 0
}

func (r ratio) less(s ratio) bool   { return r.rat().Cmp(s.rat()) < 0 }
func (r ratio) plus(s ratio) ratio  { return ratioOf(new(big.Rat).Add(r.rat(), s.rat())) }
func (r ratio) minus(s ratio) ratio { return ratioOf(new(big.Rat).Sub(r.rat(), s.rat())) }
func (r ratio) negated() ratio      { return ratioOf(new(big.Rat).Neg(r.rat())) }
func (r ratio) abs() ratio          { return ratioOf(new(big.Rat).Abs(r.rat())) }

func (r ratio) times(s ratio) ratio {
	switch {
	case r.isOne():
		return s
	case s.isOne():
		return r
	}
	return ratioOf(new(big.Rat).Mul(r.other, s.other))
}

func (r ratio) over(s ratio) ratio {
	if s.isOne() {
		return r
	}
	return ratioOf(new(big.Rat).Quo(r.rat(), s.other))
}

func (r ratio) inverse() ratio { return oneRatio.over(r) }

func (r ratio) pow(n int) ratio {
	exponent := big.NewInt(int64(max(n, -n)))
	above, below := new(big.Int).Exp(r.rat().Num(), exponent, nil), new(big.Int).Exp(r.rat().Denom(), exponent, nil)
	if n < 0 {
		above, below = below, above
	}
	return ratioOf(new(big.Rat).SetFrac(above, below))
}

// floor returns the greatest integer that is not above r, if it is small.
func (r ratio) floor() (int, bool) {
	n := new(big.Int).Div(r.rat().Num(), r.rat().Denom())
	return int(n.Int64()), n.BitLen() < 31
}

// count returns r if it is a small positive integer, and otherwise 0.
func (r ratio) count() int {
	switch {
	case r.isOne():
		return 1
	case !r.other.IsInt() || r.other.Sign() <= 0 || r.other.Num().BitLen() > 30:
		return 0
	}
	return int(r.other.Num().Int64())
}

// bits is about the length of r, and 0 for 0, 1 and -1.
func (r ratio) bits() int {
	if r.isOne() {
		return 0
	}
	return max(r.other.Num().BitLen()+r.other.Denom().BitLen()-2, 0)
}

// greatestPrime bounds trial division. What is left after it counts as one prime.
const greatestPrime = 1000

// primes calls visit with each prime in the positive number r, and its exponent.
func (r ratio) primes(visit func(prime *big.Int, exponent int)) {
	if r.isOne() {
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

// nearest returns r rounded, whatever its size.
func (r ratio) nearest() tensor.Number {
	var fraction big.Float
	exponent := new(big.Float).SetPrec(53).SetRat(r.rat()).MantExp(&fraction)
	frac, _ := fraction.Float64()
	return tensor.Number{Frac: frac, Exp: int64(exponent)}
}
