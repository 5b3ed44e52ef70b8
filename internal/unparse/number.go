package unparse

// This file writes numbers: as short as they can be, and read back exactly.

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/eval/tensor"
)

// longestNumber is the most operations in a number that is written as it was worked out.
const longestNumber = 1000

// numberOf writes the exact value of a number, or else the nearest decimal.
func numberOf(d *diagram.Diagram) *term {
	left := longestNumber
	if d.Exact != nil && canWrite(d.Exact, &left) {
		return exact(d.Exact)
	}
	return decimal(d.Value)
}

func canWrite(x *diagram.Exact, left *int) bool {
	if *left--; *left < 0 || x.Op == diagram.Opaque {
		return false
	}
	return !slices.ContainsFunc(x.Args, func(arg *diagram.Exact) bool { return !canWrite(arg, left) })
}

func decimal(x tensor.Number) *term {
	switch {
	case x.Frac < 0:
		return negate(decimal(x.Neg()))
	case x.IsInf() || tensor.NumberOf(x.Float()) == x && x.Exp > -1000:
		return literal(decimalText(x.Float()))
	}
	return literal(strings.Replace(string(x.Append(nil, -1)), "e+", "e", 1))
}

func literal(text string) *term {
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return negate(literal(digits))
	}
	return asNumber(word(text))
}

func asNumber(t *term) *term {
	t.isNumber = true
	return t
}

func exact(x *diagram.Exact) *term {
	args := make([]*term, len(x.Args))
	for i, arg := range x.Args {
		args[i] = exact(arg)
	}
	between := func(at, operands level) *term {
		parts := []*term{args[0].atLeast(at)}
		for _, arg := range args[1:] {
			parts = append(parts, word(" "+string(x.Op)+" "), arg.atLeast(operands))
		}
		return asNumber(join(at, parts...))
	}
	switch x.Op {
	case diagram.Literal:
		return literal(x.Text)
	case "pi":
		return literal("pi")
	case "neg":
		return negate(args[0])
	case "+":
		if len(args) == 0 {
			return literal("0")
		}
		return asNumber(add(args))
	case "-":
		return between(sumLevel, seqLevel)
	case "/":
		if len(args) == 2 && args[0].level == atomLevel && args[1].level == atomLevel {
			return asNumber(join(productLevel, args[0], word("/"), args[1]))
		}
		return between(productLevel, powerLevel)
	case "*", "%":
		return between(productLevel, powerLevel)
	case "^":
		return asNumber(join(powerLevel, args[0].atLeast(atomLevel), word("^"), args[1].atLeast(atomLevel)))
	case "==", "!=", "<", "<=":
		return asNumber(enclose("(", between(sumLevel, sumLevel)))
	case "not":
		return asNumber(enclose("(not ", args[0]))
	default:
		return asNumber(enclose(string(x.Op)+"(", commas(args)...))
	}
}

// Entry returns the number that an entry of a table stands for, once it is written in a script.
func Entry(x float64) *big.Rat {
	value, _ := new(big.Rat).SetString(numberText(x))
	return value
}

// numberText writes an entry of a table: as a decimal or, if that is shorter, a fraction that rounds to it.
func numberText(x float64) string {
	const shortDecimal = len("0.0625")
	if x < 0 {
		return "-" + numberText(-x)
	}
	text := decimalText(x)
	if len(text) > shortDecimal && !strings.Contains(text, "e") {
		if fraction := fractionText(x); fraction != "" && len(fraction) < len(text) {
			return fraction
		}
	}
	return text
}

// decimalText writes the shortest decimal that rounds to x, which is not negative.
func decimalText(x float64) string {
	switch {
	case x == 0:
		return "0"
	case math.IsInf(x, 0):
		return "inf"
	case x < 1e-5 || x >= 1e15:
		return strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', -1, 64))
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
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
