package rewrite_test

import (
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

// written returns the number that a formula in reverse Polish notation gives, with any rounded value.
func written(rounded float64, formula string) d {
	var stack []*diagram.Exact
	for word := range strings.FieldsSeq(formula) {
		x := &diagram.Exact{Op: diagram.Operation(word)}
		arity := 1
		switch {
		case word == "pi":
			arity = 0
		case word[0] >= '0' && word[0] <= '9':
			x.Op, x.Text, arity = diagram.Literal, word, 0
		case word[0] < 'a' || word == "min" || word == "max":
			arity = 2
		}
		x.Args = append(x.Args, stack[len(stack)-arity:]...)
		stack = append(stack[:len(stack)-arity], x)
	}
	return diagram.Rounded(tensor.NumberOf(rounded), stack[0])
}

func TestNumbersAreExact(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{"1 0.9 -", "0.1", true}, {"1e16 1 + 1e16 -", "1", true}, {"0.5 2000 ^ 2 1999 ^ *", "0.5", true},
		{"10 log", "2 log 5 log +", true}, {"1.5 log exp", "1.5", true}, {"2 sqrt 2 sqrt *", "2", true},
		{"8 sqrt", "2 2 sqrt *", true}, {"800 neg exp log", "800 neg", true}, {"8 log 2 log /", "3", true},
		{"pi pi /", "1", true}, {"pi floor", "3", true}, {"7 neg 3 %", "2", true}, {"2 neg 3 ^", "8 neg", true},
		{"1 sin 1 sin +", "2 1 sin *", true}, {"4 sin abs", "4 sin neg", true}, {"pi 3 max", "pi", true},
		{"2 2 log ^", "2 log 2 log * exp", true}, {"1 1 exp - 1 1 exp - /", "1", true}, {"2 log 0.7 <", "1", true},
		{"0.1 0.2 + 0.3 ==", "1", true}, {"pi log exp", "pi", true}, {"0.5 lgamma", "1 2 / lgamma", true},

		{"1 exp", "2.718281828459045", false}, {"0.5 2000 ^", "0", false}, {"1 3 /", "0.3333333333333333", false},
		{"0.10000000000000000001", "0.1", false}, {"pi sin", "pi sin abs", false}, {"1 sin", "1 cos", false},
		{"1 0.1 0.2 + 0.3 - / 0 *", "0", false}, {"1e-30 neg sqrt 2 ^", "1e-30", false}, {"pi sin pi sin /", "1", false},
	} {
		if got := prove(t, written(1, c.a), written(1, c.b)).Proved; got != c.equal {
			t.Errorf("%s == %s: proved is %v", c.a, c.b, got)
		}
	}
}

func TestIrrationalNumbersAreWeights(t *testing.T) {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	p, q := newBox("p", diagram.Channel, nil, x), newBox("q", diagram.Channel, nil, x)
	ten := norm(ones(wires{{Name: "Ten", Size: 10}}))
	w, rest, log2 := written(0.4, "1.5 log"), written(0.6, "1 1.5 log -"), written(0.7, "2 log")
	for _, sides := range [][2]d{
		{surprise(ten, ten), written(2.3, "10 log")},
		{norm(par(w, p)), p},
		{total(sum(par(w, p), par(rest, q))), diagram.Number(1)},
		{norm(sum(par(w, p), par(rest, q))), sum(par(w, p), par(rest, q))},
		{par(log2, diagram.Quotient(nil, surprise(p, q), log2)), surprise(p, q)},
		{sum(par(w, surprise(p, q)), par(rest, surprise(p, q))), surprise(p, q)},
	} {
		if !prove(t, sides[0], sides[1]).Proved {
			t.Errorf("not proved: %s", equation(sides[0], sides[1]))
		}
	}
}

// Rounded, this number is positive, so it may stand under norm. Exactly, it is negative.
func TestASignThatRoundingGaveIsNotTrusted(t *testing.T) {
	x := written(5e-17, "0.1 0.2 + 0.3 - 1e-20 -")
	p := newBox("p", diagram.Channel, nil, wires{{Name: "X", Kind: diagram.AbstractWire}})
	for _, sides := range [][2]d{
		{norm(par(x, p)), p}, {diagram.Support(x), diagram.Number(1)}, {exp(diagram.Log(x)), x},
		{diagram.Argmax(nil, par(x, p)), diagram.Argmax(nil, p)},
	} {
		if prove(t, sides[0], sides[1]).Proved {
			t.Errorf("proved: %s", equation(sides[0], sides[1]))
		}
	}
}

func TestSimplifyWritesNumbersExactly(t *testing.T) {
	for formula, want := range map[string]string{
		"1 0.9 -": "0.1", "1 3 /": "1/3", "0.5 2000 ^": "2^(-2000)", "1e-400 3 *": "3e-400", "8 sqrt": "2 * sqrt(2)",
		"4 log": "2 * log(2)", "800 neg exp": "exp(-800)", "1e16 1 +": "10000000000000001", "1 pi /": "1/pi",
	} {
		simple, err := rewrite.Simplify(t.Context(), written(1, formula), nil)
		if got := unparse.Expr(simple); err != nil || got != want {
			t.Errorf("%s is written as %s, not %s (%v)", formula, got, want, err)
		}
	}
}

func TestProductsOfSignedFactors(t *testing.T) {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	a, b, c := newBox("a", diagram.Real, nil, x), newBox("b", diagram.Real, nil, x), newBox("c", diagram.Real, x, nil)
	p, q := newBox("p", diagram.Channel, nil, x), newBox("q", diagram.Channel, nil, x)
	mask, zero := newBox("mask", diagram.Extended, x, nil), diagram.Number(0)
	less := func(a, b d) d { return sum(a, diagram.Negate(b)) }
	h, cost := surprise(p, p), diagram.LogBox(q)
	for _, c := range []struct {
		a, b  d
		equal bool
	}{
		{seq(less(a, b), c), less(seq(a, c), seq(b, c)), true},
		{times(sum(a, b), less(a, b)), less(times(a, a), times(b, b)), true},
		{par(sum(h, h), h), by(2, par(h, h)), true},
		{seq(times(a, b), cost), seq(times(b, a), cost), true},
		{seq(less(a, a), mask), zero, true},
		{seq(a, diagram.LogBox(times(p, q))), seq(a, sum(diagram.LogBox(p), cost)), true},
		{times(a, a), a, false},
		{exp(seq(less(a, b), cost)), par(exp(seq(a, cost)), exp(diagram.Negate(seq(b, cost)))), false},
		{seq(a, diagram.LogBox(diagram.Support(q))), diagram.Negate(seq(a, diagram.LogBox(diagram.Support(q)))), false},
	} {
		if got := prove(t, c.a, c.b).Proved; got != c.equal {
			t.Errorf("proved is %v: %s", got, equation(c.a, c.b))
		}
	}
	for _, d := range []d{seq(a, cost), seq(less(p, p), cost), seq(a, mask), less(seq(p, mask), seq(p, mask))} {
		if certain, _ := rewrite.HasValue(t.Context(), d); certain {
			t.Errorf("%s may be ∞ − ∞", unparse.Expr(d))
		}
	}
}
