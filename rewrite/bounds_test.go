package rewrite_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"sdc/diagram"
	"sdc/internal/scripttest"
	"sdc/rewrite"
)

func TestNumbersAreReadExactly(t *testing.T) {
	for _, c := range []struct {
		a, b, sum float64
		equal     bool
	}{
		{0.1, 0.2, 0.3, true}, {1.0 / 3, 2.0 / 3, 1, false}, // with no Exact, a number is its shortest decimal
		{0.123456789012, 0.876543210988, 1, true}, {1e-300, 1e-300, 2e-300, true}, {1e300, 2e300, 3e300, true},
		{0.1, 0.2, math.Nextafter(0.3, 1), false}, {1, 1e-17, 1, false}, {0.333, 0.666, 1, false},
		{math.SmallestNonzeroFloat64, math.MaxFloat64, math.MaxFloat64, false},
	} {
		if got := prove(t, sum(diagram.Number(c.a), diagram.Number(c.b)), diagram.Number(c.sum)).Proved; got != c.equal {
			t.Errorf("%v + %v == %v: proved is %v", c.a, c.b, c.sum, got)
		}
	}
}

func TestLongCoefficientsAreWrittenExactly(t *testing.T) {
	for _, expression := range []string{"1e20 * f + f", "f / 99999989 / 99999971 - f / 3"} {
		f := scripttest.Diagram(t, declarations, expression)
		simple, err := rewrite.Simplify(t.Context(), f, nil)
		if err != nil || simple == f || !prove(t, f, simple).Proved {
			t.Errorf("%v: %s", err, equation(f, simple))
		}
	}
}

func TestHasValue(t *testing.T) {
	for expression, want := range map[string]bool{
		"norm(f)": true, "kl(p, q)": true, "mutual_information(M)": true, "softmax(log(f))": true, "p / (q ; discard)": true,
		"argmax(c)": true, "argmax(f)": false, "p / (u ; discard)": false, "exp(logbox(p))": false,
		"logbox(p) - logbox(q)": false, "logbox(p) - logbox(p)": false, "0 * (p / (u ; discard))": false,
	} {
		if got, err := rewrite.HasValue(t.Context(), scripttest.Diagram(t, declarations, expression)); got != want || err != nil {
			t.Errorf("%s: %v, %v", expression, got, err)
		}
	}
}

func TestBoundsAreNamed(t *testing.T) {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	f, g := newBox("f", diagram.Plain, x, x), newBox("g", diagram.Plain, x, x)
	undefined := sum(diagram.Log(f), diagram.Negate(diagram.Log(f)))
	for want, proof := range map[string]*rewrite.Proof{
		"8 million parts":  prove(t, diagram.Repeat(1e9, f), diagram.Repeat(1e9+1, f)),
		"much larger":      prove(t, f, g, rewrite.Rule{Name: "twice", Left: f, Right: seq(f, f)}),
		"too many digits":  prove(t, diagram.Repeat(20_000, by(0.123456789, f)), f),
		"may lack a value": prove(t, f, g, rewrite.Rule{Name: "void", Left: undefined, Right: sum(f, diagram.Negate(g))}),
	} {
		if proof.Proved || !strings.Contains(proof.GaveUp, want) {
			t.Errorf("want %q; proved is %v, gave up %q", want, proof.Proved, proof.GaveUp)
		}
	}
}

func TestResidueIsEqualToEachSide(t *testing.T) {
	eachSeed(t, 100, func(t *testing.T, g *generator) {
		a, b := g.around(g.types(), g.types(), g.IntN(3) == 0, g.IntN(3), g.law(false))
		left, right := prove(t, a, b).Residue()
		requireRefines(t, a, left, 4)
		requireRefines(t, b, right, 4)
	})
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	left, right, rules := largeClaims()[0].make(1000)
	if proof, err := rewrite.Prove(ctx, left, right, rules, false); proof.Proved || !errors.Is(err, context.Canceled) {
		t.Errorf("proved is %v, with the error %v", proof.Proved, err)
	}
}
