package rewrite_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
	"sdc/internal/testfiles"
	"sdc/internal/unparse"
)

// eachProof runs the scripts that match some patterns, and visits each of their proves.
func eachProof(t *testing.T, visit func(t *testing.T, statement string, claim *script.Claim), patterns ...string) {
	for _, pattern := range patterns {
		paths := testfiles.Glob(t, pattern)
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				text, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				results, _, err := scripttest.Try(t, &source.File{Name: path, Text: string(text)}, script.Options{Explain: true})
				if err != nil {
					t.Fatal(err)
				}
				for _, result := range results {
					if result.Claim != nil && result.Claim.Keyword == "prove" {
						visit(t, result.Place.Text(), result.Claim)
					}
				}
			})
		}
	}
}

func TestTheoremsAreProvedAndHoldOnTables(t *testing.T) {
	eachProof(t, func(t *testing.T, statement string, claim *script.Claim) {
		if claim.Verdict != claims.Proved {
			t.Errorf("%s: %s", claim.Verdict, statement)
		}
		// Random tables do not satisfy rules, which TestProofsByRulesHoldInModels covers; nor do the largest models fit in one.
		if first := claim.Sides[0]; !strings.Contains(statement, " by ") && len(first.In)+len(first.Out) < 8 {
			if differ(t, first, claim.Sides[1], 8**effort) {
				t.Errorf("proved, but false: %s", statement)
			}
			for _, step := range claim.Steps {
				if differ(t, first, step.After, 4**effort) {
					t.Errorf("%s is wrong in %s", step.Law, statement)
				}
			}
		}
	}, "testdata/*.sd", "../testdata/cases/hold/paper*.sd", "../testdata/cases/hold/rules.sd")
}

func TestFalseClaimsAreNotProved(t *testing.T) {
	eachProof(t, func(t *testing.T, statement string, claim *script.Claim) {
		if claim.Verdict == claims.Proved || strings.Contains(claim.Reason, "a fault in sdc") {
			t.Errorf("proved: %s", statement)
		}
	}, "testdata/false/*.sd", "../testdata/cases/false/*.sd")
}

const declarations = `
wire X, Y, Z
wire B = {no, yes}
box f : X -> Y
box g : Y -> Z
box h, k : X -> X
channel c : X -> Y
channel d : Y -> Z
function t : X -> Y
dist p, q : X
dist M : X * Y
point y : Y
box m : X * X -> X
state u : X
rule assoc : m * id ; m == id * m ; m
rule unit : u * id ; m == id
rule comm : swap ; m == m
`

func TestSimplifiedSource(t *testing.T) {
	const defs = "def noisy(a : X -> X) = a ; h + a  def drawn[A](a : 1 -> A) = sample(a)\n"
	for expression, want := range map[string]string{
		"id ; f ; id ; g":               "f ; g",
		"copy ; f * c ; id * discard":   "f",
		"copy ; t * t":                  "t ; copy",
		"h * f ; swap ; swap ; f * g":   "(h ; f) * (f ; g)",
		"flip(f ; g)":                   "flip(g) ; flip(f)",
		"copy ; h * k ; merge":          "times(h, k)",
		"h ; h ; h ; h ; h ; k":         "repeat(5, h) ; k",
		"norm(norm(f) ; d)":             "norm(f) ; d",
		"norm(f * g)":                   "norm(f) * norm(g)",
		"norm(f ; norm(g))":             "norm(f ; norm(g))",
		"norm(f) ; discard":             "support(f ; discard)",
		"jeffrey(M, y)":                 "pearl(M, y)",
		"p ; c ; inverse(c, p)":         "p",
		"repeat(50, h ; id ; k) ; h":    "repeat(50, h ; k) ; h",
		"uniform[B]":                    "0.5 * ones[B]",
		"0.1 * f + 0.2 * f":             "0.3 * f",
		"(f + c) ; g":                   "f ; g + c ; g",
		"p ; logbox(q) - p ; logbox(p)": "kl(p, q)",
		"2 * surprise(p ; c, q ; c) - 2 * entropy(p ; c)": "2 * kl(p ; c, q ; c)",
		"norm((p ; copy ; id * c) * id ; id * cap) ; h":   "inverse(c, p) ; h",
		"norm(M * id ; id * cap)":                         "conditional(M)",
		"M ; id * discard":                                "M ; id * discard",
		"k + k ; h":                                       "noisy(k)",
		"exp(log(f))":                                     "f",
		"log(f)":                                          "log(f)",
		"repeat(10^9, h) ; id":                            "repeat(1000000000, h)",
		"u * (u * id ; m) ; m by unit":                    "id[X]",
		"swap ; m by comm":                                "m",
		"id * u ; m by comm, unit":                        "id[X]",
		"m * id ; m by assoc":                             "id * m ; m",
	} {
		results, _ := scripttest.Run(t, declarations+defs+"simplify "+expression)
		if diff := cmp.Diff(want, results[0].Simplified.Source); diff != "" {
			t.Errorf("simplify %s:\n%s", expression, diff)
		}
	}
}

func TestStepsNameTheirLaws(t *testing.T) {
	for claim, want := range map[string][]string{
		"norm(f ; d) == norm(f) ; d":             {"a channel leaves norm (12)"},
		"norm(f * g) == norm(f) * norm(g)":       {"norm splits over independent parts (11)"},
		"t ; norm(g) == norm(t ; g)":             {"points and functions pass through norm (9)"},
		"p ; c ; discard == 1":                   {"a discarded channel goes "},
		"u * (u * id ; m) ; m == id by unit":     {"unit ", "unit "},
		"norm(swap ; m) == norm(m) by comm":      {"comm "},
		"copy ; t * t ; id * d == t ; graph(d) ": {"points and functions copy (3)"},
	} {
		results, _, err := scripttest.Try(t, &source.File{Text: declarations + "prove " + claim}, script.Options{Explain: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, step := range results[0].Claim.Steps {
			got = append(got, step.Law+" "+step.Equation)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("prove %s:\n%s", claim, diff)
		}
	}
}

func TestStepsAreOneReadableChain(t *testing.T) {
	for claim, want := range map[string][]string{
		"jeffrey(M, y) == pearl(M, y)":                                                    {"== pearl(M, y)"},
		"kl(p, q) >= kl(p ; c, q ; c)":                                                    {">= kl(p ; c, q ; c)", "against inverse(c, q)"},
		"u * m ; m == m by unit == swap ; m by comm":                                      {"== m", "== swap ; m"},
		"entropy(M) == entropy(M ; discard * id) + M ; discard * entropy(conditional(M))": {"logbox(conditional(M))"},
	} {
		results, _, err := scripttest.Try(t, &source.File{Text: declarations + "prove " + claim}, script.Options{Explain: true})
		if err != nil {
			t.Fatal(err)
		}
		got, text := results[0].Claim, ""
		for _, step := range got.Steps {
			text += step.Title() + "\n" + step.Relation + " " + unparse.AsWritten(step.After) + "\n"
		}
		for _, part := range want {
			if !strings.Contains(text, part) || got.Steps[len(got.Steps)-1].After != got.Sides[len(got.Sides)-1] {
				t.Errorf("prove %s should show %q, and end at its last side:\n%s", claim, part, text)
			}
		}
	}
}

// Each side is built from the one before it, many times over, and then the two are compared.
func TestNestedDefinitions(t *testing.T) {
	for _, c := range []struct {
		first, left, right string
		depth              int
	}{
		{"h", "%[1]s ; %[1]s", "%[1]s ; id ; %[1]s", 60},
		{"h", "%[1]s + %[1]s ; k", "%[1]s ; k + %[1]s", 60},
		{"h", "norm(%[1]s ; %[1]s)", "norm(%[1]s ; id ; %[1]s)", 60},
		{"p", "pearl(%s ; h ; graph(c), y)", "jeffrey(%s ; h ; graph(c), y)", 100},
		{"p", "jeffrey(%s ; graph(c), q ; c)", "jeffrey(%s ; copy ; id * c, q ; c)", 300},
	} {
		text := fmt.Sprintf("%slet a0 = %s let b0 = a0\n", declarations, c.first)
		for i := range c.depth {
			text += fmt.Sprintf("let a%d = %s\n", i+1, fmt.Sprintf(c.left, fmt.Sprint("a", i)))
			text += fmt.Sprintf("let b%d = %s\n", i+1, fmt.Sprintf(c.right, fmt.Sprint("b", i)))
		}
		left := scripttest.Diagram(t, text, fmt.Sprintf("a%d - b%[1]d", c.depth)).Unnamed()
		if proof := prove(t, left.Parts[0], left.Parts[1].Parts[1]); !proof.Proved {
			t.Errorf("%s is not proved: %s", c.left, proof.GaveUp)
		}
	}
}
