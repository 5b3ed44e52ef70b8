package unparse

// This file writes numbers: as short as they can be, and read back exactly.

import (
	"math"
	"strconv"
	"strings"
)

func number(value float64) *term {
	if value < 0 {
		return negate(number(-value))
	}
	t := word(numberText(value))
	if strings.Contains(t.text, "/") {
		t.level = productLevel
	}
	t.isNumber, t.value = true, value
	return t
}

func numberText(x float64) string {
	const shortDecimal = len("0.0625")
	switch {
	case x == 0:
		return "0"
	case x < 0:
		return "-" + numberText(-x)
	case math.IsInf(x, 0):
		return "inf"
	case x < 1e-5 || x >= 1e15:
		return strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', -1, 64))
	}
	decimal := strconv.FormatFloat(x, 'f', -1, 64)
	if len(decimal) > shortDecimal {
		if fraction := fractionText(x); fraction != "" && len(fraction) < len(decimal) {
			return fraction
		}
	}
	return decimal
}

// fractionText returns a fraction with a small denominator that is exactly x in float64, or "".
// It tries the convergents of x's continued fraction.
func fractionText(x float64) string {
	const greatestDenominator = 100_000
	before, under := 0.0, 1.0
	for rest := x; under <= greatestDenominator; {
		if over := math.Round(x * under); over/under == x {
			return strconv.FormatFloat(over, 'f', 0, 64) + "/" + strconv.Itoa(int(under))
		}
		rest = 1 / (rest - math.Floor(rest))
		before, under = under, math.Floor(rest)*under+before
	}
	return ""
}
