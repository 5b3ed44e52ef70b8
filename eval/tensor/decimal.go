package tensor

// This file reads and writes Numbers in decimal, with their true exponents.

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// precision, in bits, keeps a power of ten right to far more places than a float64 has.
const precision = 192

// ParseNumber reads a number as strconv does, but also outside the range of float64.
func ParseNumber(s string) (Number, error) {
	x, err := strconv.ParseFloat(s, 64)
	if err == nil && math.Abs(x) >= 0x1p-1022 {
		return NumberOf(x), nil
	}
	digits, power, found := strings.Cut(strings.ToLower(s), "e")
	if !found {
		power = "0"
	}
	frac, _, errDigits := big.ParseFloat(digits, 10, precision, big.ToNearestEven)
	tens, errPower := strconv.ParseInt(power, 10, 64)
	if errors.Is(err, strconv.ErrSyntax) || errDigits != nil || errPower != nil || tens > GreatestExp/3 || tens < -GreatestExp/3 {
		return Number{}, fmt.Errorf("%q is not a number", s)
	}
	exp := timesPowerOfTen(frac, tens)
	x, _ = frac.Float64()
	return scaled(x, exp), nil
}

// timesPowerOfTen multiplies x by 10^tens, leaving a fraction in x, and returns the power of two taken out.
func timesPowerOfTen(x *big.Float, tens int64) int64 {
	square := big.NewFloat(10).SetPrec(precision)
	if tens < 0 {
		square.Quo(big.NewFloat(1), square)
		tens = -tens
	}
	exp, squareExp := int64(x.MantExp(x)), int64(0)
	for ; tens > 0; tens >>= 1 {
		if tens&1 == 1 {
			exp += squareExp + int64(x.Mul(x, square).MantExp(x))
		}
		squareExp = 2*squareExp + int64(square.Mul(square, square).MantExp(square))
	}
	return exp
}

// Append writes n as strconv's format 'g' does. With digits -1 it reads back exactly.
func (n Number) Append(buf []byte, digits int) []byte {
	n = scaled(n.Frac, n.Exp).shown()
	switch {
	case math.IsInf(n.Frac, 1):
		return append(buf, "inf"...)
	case math.IsInf(n.Frac, -1):
		return append(buf, "-inf"...)
	case -1021 <= n.Exp && n.Exp <= 1024:
		return strconv.AppendFloat(buf, n.Float(), 'g', digits, 64)
	case digits >= 0:
		return append(buf, n.scientific(max(digits, 1))...)
	}
	for digits = 15; ; digits++ {
		text := n.scientific(digits)
		if back, _ := ParseNumber(text); back == n || digits == 17 {
			return append(buf, text...)
		}
	}
}

// String returns n in full precision.
func (n Number) String() string { return string(n.Append(nil, -1)) }

func (n Number) scientific(digits int) string {
	tens := int64(float64(n.Exp) * (math.Ln2 / math.Ln10)) // near enough: Text gives the rest
	x := big.NewFloat(n.Frac).SetPrec(precision)
	exp := n.Exp + timesPowerOfTen(x, -tens)
	text, power, _ := strings.Cut(x.SetMantExp(x, int(exp)).Text('e', digits-1), "e")
	rest, _ := strconv.ParseInt(power, 10, 64)
	if digits > 1 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return fmt.Sprintf("%se%+d", text, tens+rest)
}
