package rewrite

// Irrational constants. A script's log(2) is a float64, while the log-box of 2 is exact.

import (
	"math"
	"slices"
)

// floatOf returns the value of an edge that is an irrational constant: a prime's root or log, or a power of e.
func floatOf(e edge) (value float64, ok bool) {
	power, _ := e.power.rat().Float64()
	switch s := e.symbol; {
	case s.kind == kindPrime:
		prime, _ := s.prime.rat().Float64()
		if e.cost {
			return -power * math.Log(prime), true
		}
		return math.Pow(prime, power), true
	case isConstant(e):
		return e.enclosure().near.Float(), true
	case s.kind == kindExp && vertexCount(s.inner) == 1:
		return math.Exp(power), true
	}
	return 0, false
}

// roundingError is the relative error that a few steps of arithmetic on float64 may have.
const roundingError = 0x1p-51

// mostRoundedInSum bounds a rounded coefficient in a sum, where terms may cancel and leave only its error.
const mostRoundedInSum = 1 << 16

// A fraction of up to plainBits, or a decimal of up to plainDigits, means itself, however near an irrational is.
const (
	plainBits   = 32
	plainDigits = 9
)

func isPlain(x float64) bool { return digitsOf(x) <= plainDigits || exactly(x).bits() <= plainBits }

// agreeWhenRounded reports whether two forms differ only in having, as the coefficient of a finite term, an
// irrational constant on the one hand and a rational that it rounds to on the other.
func (env *environment) agreeWhenRounded(left, right *form) bool {
	isFloat := func(e edge) bool {
		_, ok := floatOf(e)
		return ok
	}
	hasConstant := func(t *term) bool { return slices.ContainsFunc(t.edges, isFloat) }
	if len(left.terms)+len(right.terms) > smallPart || left.size()+right.size() > fewParts ||
		!slices.ContainsFunc(left.terms, hasConstant) && !slices.ContainsFunc(right.terms, hasConstant) {
		return false
	}
	difference := tally{environment: env}
	for _, t := range slices.Concat(left.terms, right.scaled(integer(-1)).terms) {
		difference.add(t)
	}
	type coefficient struct {
		rational, irrational float64
		rounded              bool
	}
	rests, coefficients := tally{environment: env}, map[int]coefficient{}
	for _, t := range difference.total() {
		rest := t.withEdges(slices.DeleteFunc(slices.Clone(t.edges), isFloat))
		if env.mayBeInfinite(rest) {
			return false
		}
		value, _ := t.scale.rat().Float64()
		rounded := !isPlain(value)
		for _, e := range t.edges {
			if constant, ok := floatOf(e); ok {
				value *= constant
			}
		}
		i := rests.find(rest)
		c := coefficients[i]
		c.rounded = c.rounded || rounded
		if hasConstant(t) {
			c.irrational += value
		} else {
			c.rational += value
		}
		coefficients[i] = c
	}
	largest := math.MaxFloat64
	if len(left.terms) != 1 || len(right.terms) != 1 {
		largest = mostRoundedInSum
	}
	for _, c := range coefficients {
		if size := math.Abs(c.rational); !c.rounded || size < 0x1p-1000 || size > largest ||
			!(math.Abs(c.rational+c.irrational) <= roundingError*size) {
			return false
		}
	}
	return true
}
