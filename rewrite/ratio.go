package rewrite

// Exact coefficients and exponents.

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A ratio is an immutable rational number. Its zero value is 1, which nearly all are.
type ratio struct{ other *big.Rat }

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

// mostBits bounds the length of a coefficient.
const mostBits = 1 << 19

// afford pays for arithmetic on a number of some length, which takes quadratic time.
func (b *budget) afford(bits int) {
	if bits > mostBits {
		panic(boundNumber)
	}
	b.spend(4 + (bits>>9)*(bits>>9))
}

// raised returns r to a whole power, which is positive if r is 0.
func (b *budget) raised(r ratio, n int) ratio {
	if n == 1 || r.isOne() {
		return r
	}
	b.afford(r.bits() * max(n, -n))
	exponent := big.NewInt(int64(max(n, -n)))
	above, below := new(big.Int).Exp(r.rat().Num(), exponent, nil), new(big.Int).Exp(r.rat().Denom(), exponent, nil)
	if n < 0 {
		above, below = below, above
	}
	return ratioOf(new(big.Rat).SetFrac(above, below))
}

// bits is about the length of r, and 0 for 0, 1 and -1.
func (r ratio) bits() int {
	if r.isOne() {
		return 0
	}
	return max(r.other.Num().BitLen()+r.other.Denom().BitLen()-2, 0)
}

func (r ratio) hash() uint64 {
	if r.isOne() {
		return 0
	}
	h := uint64(r.sign() + 2)
	for _, word := range r.other.Num().Bits() {
		h = mix(h, uint64(word))
	}
	for _, word := range r.other.Denom().Bits() {
		h = mix(h, uint64(word))
	}
	return h
}

// typedDigits is the most digits in a decimal that is taken as it was typed.
const typedDigits = 12

// digitsOf counts the digits of the shortest decimal that rounds to the finite number x, whatever its sign.
func digitsOf(x float64) int {
	return max(strings.IndexByte(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), 'e')-1, 1)
}

// exactly reads a finite number as the short decimal, or else the simplest fraction, that rounds to it.
func exactly(x float64) ratio {
	if x < 0 {
		return exactly(-x).negated()
	}
	if digitsOf(x) <= typedDigits || x == math.Floor(x) {
		decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
		return ratioOf(decimal)
	}
	halfway := func(towards float64) *big.Rat {
		sum := new(big.Rat).SetFloat64(math.Nextafter(x, towards))
		sum.Add(sum, new(big.Rat).SetFloat64(x))
		return sum.Quo(sum, big.NewRat(2, 1))
	}
	return ratioOf(simplestBetween(halfway(0), halfway(math.Inf(1))))
}

// simplestBetween follows the continued fractions of 0 <= low < high until they part. The ends are left out.
func simplestBetween(low, high *big.Rat) *big.Rat {
	floor := new(big.Rat).SetInt(new(big.Int).Quo(low.Num(), low.Denom()))
	if next := new(big.Rat).Add(floor, big.NewRat(1, 1)); next.Cmp(high) < 0 {
		return next
	}
	low, high = new(big.Rat).Sub(low, floor), new(big.Rat).Sub(high, floor)
	high.Inv(high)
	if low.Sign() == 0 {
		low.Add(high, big.NewRat(2, 1))
	} else {
		low.Inv(low)
	}
	rest := simplestBetween(high, low)
	return floor.Add(floor, rest.Inv(rest))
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
