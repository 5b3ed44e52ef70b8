package sdc_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"sdc"
)

// randomTable returns a table on so many bits, of which about a share of the entries are 0.
func randomTable(random *rand.Rand, bits int, zeros float64) string {
	if bits > 0 {
		return "[" + randomTable(random, bits-1, zeros) + ", " + randomTable(random, bits-1, zeros) + "]"
	}
	if random.Float64() < zeros {
		return "0"
	}
	return fmt.Sprintf("%.3f", 0.5+random.Float64())
}

// randomField returns a model m of some bits, with a factor on each of some pairs.
func randomField(seed uint64, bits, pairs int, zeros float64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var boxes, factors strings.Builder
	for i := range pairs {
		x := random.IntN(bits)
		fmt.Fprintf(&boxes, "box f%d : Bit * Bit -> 1 = %s\n", i, randomTable(random, 2, zeros))
		fmt.Fprintf(&factors, "factor f%d(x[%d], x[%d])\n", i, x, (x+1+random.IntN(bits-1))%bits)
	}
	return fmt.Sprintf("wire Bit = 2\n%smodel m() -> () {\nfor i in 0..%d { x[i] <- uniform[Bit] }\n%s}\n", &boxes, bits-1, &factors)
}

func marginalsIn(t *testing.T, text, query string, inputs sdc.Inputs) (*sdc.Marginals, error) {
	t.Helper()
	script, err := sdc.Compile(t.Context(), "t.sd", text)
	if err != nil {
		t.Fatal(err)
	}
	return must(script.Run(t.Context(), inputs)).Marginals(t.Context(), query)
}

// farthest returns the greatest difference between two sets of marginals.
func farthest(t *testing.T, a, b *sdc.Marginals) (most float64) {
	t.Helper()
	expect(t, a.Names, b.Names)
	for _, name := range a.Names {
		for i, p := range a.Of[name].Values() {
			most = max(most, math.Abs(p-b.Of[name].Values()[i]))
		}
	}
	return most
}

func TestMeanFieldBoundsTheEvidence(t *testing.T) {
	for seed := range uint64(40) {
		text := randomField(seed, 6, 8, float64(seed%4)/10)
		exact, impossible := marginalsIn(t, text, "marginals(m)", sdc.Inputs{})
		found, err := marginalsIn(t, text, "mean_field(m)", sdc.Inputs{})
		if (err == nil) != (impossible == nil) {
			t.Fatalf("seed %d: %v, but exactly: %v", seed, err, impossible)
		}
		if err != nil {
			continue
		}
		if gap := exact.LogEvidence - found.LogEvidence; !(gap > -1e-12 && gap < 0.3) || !found.Converged || !found.Approximate {
			t.Errorf("seed %d: the bound is short by %g: %+v", seed, gap, found)
		}
		if most := farthest(t, exact, found); !(most < 0.1) {
			t.Errorf("seed %d: a marginal is out by %g", seed, most)
		}
	}
}

func TestPropagationCutsWhatIsTooWide(t *testing.T) {
	for seed := range uint64(2) {
		text := randomField(seed, 40, 240, float64(seed%2)/100)
		exact := must(marginalsIn(t, text, "marginals(m)", sdc.Inputs{}))
		low := sdc.Inputs{Work: 1e7}
		var refusal *sdc.Error
		if _, err := marginalsIn(t, text, "marginals(m)", low); !errors.As(err, &refusal) || !strings.Contains(refusal.Hint, "propagate") {
			t.Fatalf("seed %d: the refusal is %#v", seed, refusal)
		}
		found := must(marginalsIn(t, text, "propagate(m)", low))
		if most := farthest(t, exact, found); !(most < 0.05) || !(math.Abs(exact.LogEvidence-found.LogEvidence) < 0.1) || found.Cuts == 0 {
			t.Errorf("seed %d: %d cuts, out by %g; log evidence %g, not %g", seed, found.Cuts, most, found.LogEvidence, exact.LogEvidence)
		}
	}
}

// coupledChains has a shared cause, a lag of two steps and gaps in its data. Its loop stays rolled, unless it has an if.
func coupledChains(steps int, transition, step string) string {
	seen := make([]string, steps)
	for i := range seen {
		seen[i] = []string{"0", "1", "1", "_", "0"}[i*i%7%5]
	}
	return fmt.Sprintf(`wire S = 2
		dist D : S = [0.4, 0.6]
		channel B : S * S -> S = %s
		channel A : S * S * S -> S = [[[[0.8, 0.2], [0.7, 0.3]], [[0.5, 0.5], [0.6, 0.4]]], [[[0.4, 0.6], [0.5, 0.5]], [[0.2, 0.8], [0.3, 0.7]]]]
		data seen : S = [%s]
		model m() -> (o) {
			c <- D  x[0] <- D  y[0] <- D  y[1] <- D
			%s
		}`, transition, strings.Join(seen, ", "), step)
}

const (
	softTransition = "[[[0.7, 0.3], [0.6, 0.4]], [[0.4, 0.6], [0.3, 0.7]]]"
	hardTransition = "[[[1, 0], [0.6, 0.4]], [[0.4, 0.6], [0.3, 0.7]]]"
)

func stepAt(t string) string {
	return strings.ReplaceAll("x[@] <- B(x[@ - 1], y[@])  y[@ + 1] <- B(y[@], y[@ - 1])  o[@] <- A(x[@], y[@ + 1], c)\n", "@", t)
}

func TestRolledMeanFieldIsThatOfTheModelWrittenOut(t *testing.T) {
	const steps, query = 60, "mean_field(m, c, x, y | o = seen)"
	var written string
	for i := range steps {
		written += stepAt(fmt.Sprint(i + 1))
	}
	for _, transition := range []string{softTransition, hardTransition} {
		rolled := must(marginalsIn(t, coupledChains(steps, transition, "for t in 1..60 {"+stepAt("t")+"}"), query, sdc.Inputs{}))
		flat := must(marginalsIn(t, coupledChains(steps, transition, written), query, sdc.Inputs{}))
		if most := farthest(t, rolled, flat); !(most < 1e-7) || !(math.Abs(rolled.LogEvidence-flat.LogEvidence) < 1e-9) {
			t.Errorf("marginals differ by %g, and the bounds are %g and %g", most, rolled.LogEvidence, flat.LogEvidence)
		}
	}
}

func TestPropagationAlongManyChains(t *testing.T) {
	text := `wire S = 3
		dist D : S = [0.2, 0.3, 0.5]
		channel B : S * S -> S = random
		channel A : S -> S = [[0.8, 0.1, 0.1], [0, 0.7, 0.3], [0.2, 0.2, 0.6]]
		data seen : S = [` + strings.Repeat("0, 1, 1, _, 2, 0, 2, 2, 1, 0, ", 40) + `]
		model m() -> () {
			for i in 0..8 { s[i, 0] <- D }
			for t in 1..400 {
				for i in 0..8 { s[i, t] <- B(s[i, t - 1], s[(i + 1) % 9, t - 1]) }
				o[t] <- A(s[0, t])  p[t] <- A(s[4, t])
			}
		}`
	exact := must(marginalsIn(t, text, "marginals(m, s | o = seen, p = seen)", sdc.Inputs{}))
	found := must(marginalsIn(t, text, "propagate(m, s | o = seen, p = seen)", sdc.Inputs{Work: 1e8}))
	if most := farthest(t, exact, found); !(most < 0.05) || !(math.Abs(exact.LogEvidence/found.LogEvidence-1) < 0.01) || !found.Converged || found.Cuts == 0 {
		t.Errorf("%d cuts, settled %v, out by %g; log evidence %g, not %g", found.Cuts, found.Converged, most, found.LogEvidence, exact.LogEvidence)
	}
}

// A magnet has two modes. Messages settle in one, so only their mixture is near to the truth.
func TestPropagationMixesModes(t *testing.T) {
	text := `wire Bit = 2
		box alike : Bit * Bit -> 1 = [[2, 1], [1, 2]]
		dist D : Bit = [0.49, 0.51]
		model m() -> () {
			for i in 1..22 { x[i] <- D }
			for i in 2..22 { for j in 1..i - 1 { factor alike(x[i], x[j]) } }
		}`
	exact := must(marginalsIn(t, text, "marginals(m)", sdc.Inputs{}))
	found := must(marginalsIn(t, text, "propagate(m)", sdc.Inputs{Work: 3e6}))
	if most := farthest(t, exact, found); !(most < 1e-3) || !(math.Abs(exact.LogEvidence-found.LogEvidence) < 1e-3) || found.Cuts == 0 {
		t.Errorf("%d cuts, out by %g; log evidence %g, not %g", found.Cuts, most, found.LogEvidence, exact.LogEvidence)
	}
}

// A ladder of strong, frustrated links is narrow. Weak links make it wide, and only those may be cut.
func TestPropagationCutsWeakLinks(t *testing.T) {
	text := `wire Bit = 2
		box alike : Bit * Bit -> 1 = [[50, 1], [1, 40]]
		box apart : Bit * Bit -> 1 = [[1, 30], [60, 1]]
		box weak : Bit * Bit -> 1 = [[1.01, 1], [1, 1.01]]
		model m() -> () {
			for i in 0..19 { x[i] <- uniform[Bit] }
			for i in 2..19 { factor alike(x[i], x[i - 1])  factor apart(x[i], x[i - 2]) }
			for i in 3..19 { for j in 0..i - 3 { factor weak(x[i], x[j]) } }
		}`
	exact := must(marginalsIn(t, text, "marginals(m)", sdc.Inputs{}))
	found := must(marginalsIn(t, text, "propagate(m)", sdc.Inputs{Work: 3e5}))
	if most := farthest(t, exact, found); !(most < 0.01) || !found.Converged || found.Cuts == 0 {
		t.Errorf("%d cuts, settled %v, out by %g", found.Cuts, found.Converged, most)
	}
}

func TestGradientPassesThroughPropagation(t *testing.T) {
	text := `wire Bit = 2
		param dist D : Bit = [0.4, 0.6]
		box alike : Bit * Bit -> 1 = [[1.1, 1], [1, 1.1]]
		model m() -> () {
			for i in 1..18 { x[i] <- D }
			for i in 2..18 { for j in 1..i - 1 { factor alike(x[i], x[j]) } }
		}
		let slope = gradient(propagate(m).x[1] ; flip(Bit[0]), D)`
	script := must(sdc.Compile(t.Context(), "t.sd", text))
	slope := func(inputs sdc.Inputs) float64 {
		return must(must(script.Run(t.Context(), inputs)).Eval(t.Context(), "slope")).Values()[0]
	}
	if exact, found := slope(sdc.Inputs{}), slope(sdc.Inputs{Work: 1e5}); exact == found || !(math.Abs(found/exact-1) < 0.15) {
		t.Errorf("the slope is %g, and without cuts %g", found, exact)
	}
}

func TestMeanFieldFitsItsRoundsToTheWork(t *testing.T) {
	text := randomField(1, 6, 8, 0)
	full, low := must(marginalsIn(t, text, "mean_field(m)", sdc.Inputs{})), must(marginalsIn(t, text, "mean_field(m)", sdc.Inputs{Work: 1e6}))
	if most := farthest(t, full, low); !(most < 1e-6) || !low.Converged {
		t.Errorf("settled %v, out by %g", low.Converged, most)
	}
}
