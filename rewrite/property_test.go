package rewrite_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"sdc/diagram"
	"sdc/eval/tensor"
	"sdc/internal/unparse"
	"sdc/rewrite"
)

func prove(t testing.TB, a, b d, rules ...rewrite.Rule) *rewrite.Proof {
	t.Helper()
	proof, err := rewrite.Prove(t.Context(), a, b, rules, false)
	if err != nil {
		t.Fatal(err)
	}
	return proof
}

func equation(a, b d) string { return unparse.Expr(a) + "\n  == " + unparse.Expr(b) }

// eachSeed runs a case for some seeds, each as a test that can be run alone.
func eachSeed(t *testing.T, count int, run func(t *testing.T, g *generator)) {
	t.Parallel()
	for seed := range count * *effort {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { run(t, newGenerator(seed)) })
	}
}

func TestNormalFormsKeepTheValue(t *testing.T) {
	eachSeed(t, 150, func(t *testing.T, g *generator) {
		f := g.diagram(g.types(), g.types(), g.IntN(3) == 0, 2+g.IntN(3))
		for _, normal := range rewrite.NormalForms(t.Context(), f) {
			requireRefines(t, f, normal, 8)
		}
	})
}

func TestWhatIsSaidToHaveAValueHasOne(t *testing.T) {
	eachSeed(t, 300, func(t *testing.T, g *generator) {
		f := g.diagram(g.types(), g.types(), g.IntN(2) == 0, 3)
		certain, _ := rewrite.HasValue(t.Context(), f)
		for seed := range uint64(12) {
			if certain && newTrial(seed).value(t, f) == nil {
				t.Fatalf("no value in trial %d: %s", seed, unparse.Expr(f))
			}
		}
	})
}

func TestWiringIsAlwaysDecided(t *testing.T) {
	eachSeed(t, 200, func(t *testing.T, g *generator) {
		g.plainOnly = true
		if a, b := g.around(g.types(), g.types(), false, g.IntN(6), g.law(true)); !prove(t, a, b).Proved {
			t.Errorf("not proved: %s", equation(a, b))
		}
	})
}

func TestTrueLawsAreProvedInAnyContext(t *testing.T) {
	eachSeed(t, 200, func(t *testing.T, g *generator) {
		g.oneSignedFactor = true
		a, b := g.around(g.types(), g.types(), g.IntN(3) == 0, g.IntN(4), g.law(true))
		proof, err := rewrite.Prove(t.Context(), a, b, nil, true)
		if err != nil || !proof.Proved {
			t.Fatalf("not proved (%s, %v): %s", proof.GaveUp, err, equation(a, b))
		}
		for _, step := range proof.Steps {
			if differ(t, a, step.After, 4) {
				t.Fatalf("%s is wrong: %s", step.Law, equation(a, step.After))
			}
		}
	})
}

func TestFalseLawsAreNeverProved(t *testing.T) {
	eachSeed(t, 300, func(t *testing.T, g *generator) {
		a, b := g.around(g.types(), g.types(), g.IntN(3) == 0, g.IntN(4), g.law(false))
		if prove(t, a, b).Proved && differ(t, a, b, 24) {
			t.Errorf("proved, but false: %s", equation(a, b))
		}
	})
}

// Diagrams that agree on positive tables can differ only at zeros and infinities, where a fault is likeliest.
func TestNearMissesAreNeverProved(t *testing.T) {
	eachSeed(t, 3, func(t *testing.T, g *generator) {
		in, out, signed := g.types(), g.types(), g.IntN(2) == 0
		dense, alike := newTrial(0), map[string][]d{}
		dense.size = 3
		for range 400 {
			f := g.diagram(in, out, signed, 1+g.IntN(3))
			key := fmt.Sprintf("%.6g", dense.value(t, f))
			for _, other := range alike[key][max(0, len(alike[key])-3):] {
				if prove(t, f, other).Proved && differ(t, f, other, 12) {
					t.Errorf("proved, but false: %s", equation(f, other))
				}
			}
			alike[key] = append(alike[key], f)
		}
	})
}

func TestSimplifyGivesAnEqualDiagram(t *testing.T) {
	eachSeed(t, 300, func(t *testing.T, g *generator) {
		f := g.diagram(g.types(), g.types(), g.IntN(3) == 0, 1+g.IntN(3))
		simple, err := rewrite.Simplify(t.Context(), f, nil)
		if err != nil || !slices.Equal(f.In, simple.In) || !slices.Equal(f.Out, simple.Out) || simple.Signed && !f.Signed {
			t.Fatalf("another type (%v): %s", err, equation(f, simple))
		}
		if !prove(t, f, simple).Proved {
			t.Errorf("not proved: %s", equation(f, simple))
		}
		requireRefines(t, f, simple, 6)
	})
}

// The rule is C[k] == C[e], for a random context C. It holds if the table of k is that of e wherever C can see it.
func TestRulesKeepTheValue(t *testing.T) {
	eachSeed(t, 150, func(t *testing.T, g *generator) {
		var k, e d
		left, right := g.around(g.types(), g.types(), g.IntN(4) == 0, g.IntN(3), func(in, out wires, signed bool) (a, b d) {
			k, e = newBox("k", diagram.Plain, in, out), g.diagram(in, out, false, g.IntN(2))
			if signed {
				return diagram.Log(k), diagram.Log(e)
			}
			return k, e
		})
		host, _ := g.around(g.types(), g.types(), left.Signed || g.IntN(3) == 0, g.IntN(3), func(in, out wires, signed bool) (a, b d) {
			side := []d{left, right}[g.IntN(2)]
			if side.Signed && !signed {
				side = exp(side)
			}
			return seq(g.leaf(in, side.In), side, g.leaf(side.Out, out)), g.leaf(in, out)
		})
		results := rewrite.Rewritten(t.Context(), host, []rewrite.Rule{{Name: "rule", Left: left, Right: right}}, 6)
		for seed := range uint64(6) {
			r := newTrial(seed)
			if !r.satisfy(t, k, e, left, right) {
				continue
			}
			want := r.value(t, host)
			for _, result := range results {
				if got := r.value(t, result); want != nil && (got == nil || !near(want, got)) {
					t.Fatalf("in trial %d, by %s\nnot %s\n%v, %v", seed, equation(left, right), equation(host, result), want, got)
				}
			}
		}
	})
}

// The rule is as above, or else k == e with k on one side alone.
func TestConsequencesFollow(t *testing.T) {
	eachSeed(t, 200, func(t *testing.T, g *generator) {
		var k, e d
		left, right := g.around(g.types(), g.types(), false, g.IntN(3), func(in, out wires, _ bool) (a, b d) {
			k, e = newBox("k", diagram.Plain, in, out), g.diagram(in, out, false, g.IntN(3))
			return k, e
		})
		if certain, _ := rewrite.HasValue(t.Context(), sum(left, right)); !certain {
			return
		}
		consequences := rewrite.Consequences(t.Context(), rewrite.Rule{Left: left, Right: right})
		for seed := range uint64(4) {
			r := newTrial(seed)
			if !r.satisfy(t, k, e, left, right) {
				continue
			}
			for _, sides := range consequences[:min(len(consequences), 12)] {
				if a, b := r.value(t, sides[0]), r.value(t, sides[1]); len(a) < 1000 && (a == nil || b == nil || !near(a, b)) {
					t.Fatalf("in trial %d, from %s\nit does not follow that %s\n%v, %v", seed, equation(left, right), equation(sides[0], sides[1]), a, b)
				}
			}
		}
	})
}

// satisfy gives k the table of e, and then changes each entry that it can while the two sides stay equal.
func (r *trial) satisfy(t *testing.T, k, e, left, right d) bool {
	entries := r.value(t, e)
	if entries == nil || slices.ContainsFunc(entries, func(x float64) bool { return math.IsInf(x, 0) }) {
		return false
	}
	dims, _ := r.dims(slices.Concat(k.In, k.Out))
	holds := func() bool {
		r.tables[k.Box] = tensor.New(dims, slices.Clone(entries))
		a, b := r.value(t, left), r.value(t, right)
		return a != nil && b != nil && slices.EqualFunc(a, b, func(x, y float64) bool {
			return x == y || math.Abs(x-y) < 1e-13*min(math.Abs(x), math.Abs(y))
		})
	}
	for i := range min(len(entries), 6) {
		if entries[i]++; !holds() {
			entries[i] = r.value(t, e)[i]
		}
	}
	return holds()
}

// On positive tables each of these is the same constant, so only the reasoning about zeros tells them apart.
func TestZerosAndInfinities(t *testing.T) {
	x := wires{{Name: "X", Kind: diagram.AbstractWire}}
	p, q, w := newBox("p", diagram.Channel, nil, x), newBox("q", diagram.Channel, nil, x), newBox("w", diagram.Plain, nil, x)
	c, h := newBox("c", diagram.Channel, x, x), newBox("h", diagram.Function, x, x)
	eachSeed(t, 200, func(t *testing.T, g *generator) {
		var state func(depth int) d
		state = func(depth int) d {
			if depth == 0 || g.IntN(3) == 0 {
				return []d{p, p, q, q, w}[g.IntN(5)]
			}
			a, b := state(depth-1), state(depth-1)
			geometric := exp(seq(a, diagram.Log(c)))
			return []d{seq(a, c), seq(a, c), seq(a, h), times(a, b), sum(a, b), norm(a), geometric, seq(a, diagram.Flip(c))}[g.IntN(8)]
		}
		kind, states := g.IntN(3), []d{state(1), state(2), state(2)}
		part := func() d {
			a, b := states[g.IntN(3)], states[g.IntN(3)]
			guard := surprise(a, diagram.Support(b))
			switch kind {
			case 0:
				return by([]float64{1, 1, 2, -1}[g.IntN(4)], guard)
			case 1:
				return exp(by([]float64{-1, -1, 1}[g.IntN(3)], guard))
			}
			return diagram.Support(total(times(a, b)))
		}
		join := []func(...d) d{sum, par, par}[kind]
		shared := part()
		if a, b := join(shared, part(), part()), join(part(), shared); prove(t, a, b).Proved && differ(t, a, b, 32) {
			t.Errorf("proved, but false: %s", equation(a, b))
		}
	})
}
