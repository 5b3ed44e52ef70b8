package claims_test

import (
	"strings"
	"testing"

	"sdc/ast"
	"sdc/diagram"
	"sdc/eval"
	"sdc/internal/claims"
	"sdc/internal/diagramtest"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/rewrite"
)

func refute(t *testing.T, seed uint64, left, right *diagram.Diagram, rules []rewrite.Rule) claims.Outcome {
	t.Helper()
	judge := claims.NewJudge(nil, nil, eval.Options{Memory: 1 << 28, Work: 1e13, Threads: 1}, seed) // prove reads no table
	link := claims.Link{Op: ast.Equal, To: right}
	for _, rule := range rules {
		link.By = append(link.By, claims.NewLemma(rule.Name, rule.Left, []claims.Link{{Op: ast.Equal, To: rule.Right}}))
	}
	outcome, err := claims.Refute(judge, t.Context(), left, []claims.Link{link})
	if err != nil {
		t.Fatal(err)
	}
	mustFail(t, outcome)
	return outcome
}

// A counterexample declares its rules, and a false rule is an error, so running it shows that they hold.
func TestCounterexamplesSatisfyTheRules(t *testing.T) {
	_, session := scripttest.Run(t, "wire X  box m : X * X -> X  state u : X  box f, g, h : X -> X  channel B : X -> X  dist p, q : X")
	sides := func(equation string) []*diagram.Diagram {
		diagrams, err := session.Diagrams(t.Context(), &source.File{Name: "equation", Text: equation})
		if err != nil {
			t.Fatal(err)
		}
		return diagrams
	}
	const assoc, unit, comm = "m * id ; m == id * m ; m", "u * id ; m == id", "swap ; m == m"
	for _, c := range []struct {
		claim string
		rules []string
		want  claims.Verdict
	}{
		{comm, []string{assoc}, claims.Refuted},
		{comm, []string{assoc, unit}, claims.Refuted},
		{assoc, []string{comm}, claims.Refuted},
		{assoc, []string{comm, unit}, claims.Refuted},
		{"copy ; m == id", []string{assoc, unit, comm}, claims.Refuted},
		{"q ; B == q", []string{"p ; B == p"}, claims.Refuted},
		{"h == g ; f + g", []string{"h == f ; g + g"}, claims.Refuted},
		{"f == g", []string{"f ; g == id"}, claims.Refuted},
		{"B ; B == B", []string{"ones ; B == ones"}, claims.Refuted},
		{"g ; f == id", []string{"f ; g == id"}, claims.Unknown},
		{"f == g", []string{"p == 2 * p"}, claims.Unknown},
	} {
		var rules []rewrite.Rule
		for _, rule := range c.rules {
			rules = append(rules, rewrite.Rule{Name: "law", Left: sides(rule)[0], Right: sides(rule)[1]})
		}
		for seed := range uint64(2) {
			got := refute(t, seed, sides(c.claim)[0], sides(c.claim)[1], rules)
			if got.Verdict != c.want || c.want == claims.Refuted && strings.Count(got.Counterexample, "rule law") != len(rules) {
				t.Errorf("%s by %q, seed %d: %s\n%s", c.claim, c.rules, seed, got.Verdict, got.Counterexample)
			}
		}
	}
}

func TestRandomCounterexamplesRun(t *testing.T) {
	const seeds = 150
	refuted := 0
	for seed := range uint64(seeds) {
		w := diagramtest.New(seed)
		in, out, signed := w.Type(1), w.Type(2), w.IntN(2) == 0
		if refute(t, seed, w.Diagram(in, out, signed, 2), w.Diagram(in, out, signed, 2), nil).Verdict == claims.Refuted {
			refuted++
		}
	}
	if refuted < seeds/2 {
		t.Errorf("only %d of %d pairs of random diagrams were told apart", refuted, seeds)
	}
}

func TestTrueClaimsAreNeverRefuted(t *testing.T) {
	for seed := range uint64(25) {
		w := diagramtest.New(seed)
		d := w.Diagram(w.Type(1), w.Type(2), false, 2)
		rounded := diagram.Sum(nil, diagram.Par(diagram.Number(0.25), diagram.Exp(nil, diagram.Log(d))), diagram.Par(diagram.Number(0.75), d))
		if got := refute(t, seed, diagram.Argmax(nil, d), diagram.Argmax(nil, rounded), nil); got.Verdict == claims.Refuted {
			t.Errorf("seed %d:\n%s", seed, got.Counterexample)
		}
	}
}
