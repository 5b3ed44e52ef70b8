package claims_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/claims"
	"sdc/internal/scripttest"
)

// outcomes runs a script and returns the outcome of each claim.
func outcomes(t *testing.T, text string) []claims.Outcome {
	t.Helper()
	results, _ := scripttest.Run(t, text)
	var list []claims.Outcome
	for _, result := range results {
		if result.Claim != nil {
			list = append(list, result.Claim.Outcome)
		}
	}
	return list
}

// last returns the outcome of a script's last claim. It also runs the counterexample, if there is one.
func last(t *testing.T, text string) claims.Outcome {
	t.Helper()
	list := outcomes(t, text)
	outcome := list[len(list)-1]
	mustFail(t, outcome)
	return outcome
}

func mustFail(t *testing.T, outcome claims.Outcome) {
	t.Helper()
	if outcome.Counterexample == "" {
		if outcome.Verdict == claims.Refuted {
			t.Errorf("refuted with no counterexample: %s", outcome.Reason)
		}
		return
	}
	if again := outcomes(t, outcome.Counterexample); len(again) != 1 || again[0].Verdict != claims.Fails {
		t.Errorf("this counterexample gives %v:\n%s", again, outcome.Counterexample)
	}
}

// verdicts runs each line of claims by itself after some declarations.
// A line ends in a remark with the verdict, and then perhaps a colon and part of the reason.
func verdicts(t *testing.T, declarations, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		claim, remark, _ := strings.Cut(strings.TrimSpace(line), " # ")
		verdict, reason, _ := strings.Cut(remark, ": ")
		t.Run(strings.TrimSpace(claim), func(t *testing.T) {
			got := last(t, declarations+"\n"+claim)
			unforeseen := got.Verdict.OK() && reason == "" && got.Reason != ""
			if string(got.Verdict) != verdict || !strings.Contains(got.Reason, reason) || unforeseen {
				t.Errorf("got %s: %s\nwant %s\n%s", got.Verdict, got.Reason, remark, got.Counterexample)
			}
		})
	}
}

const weather = `
wire S = {rain, "dry spell"}
dist p : S = [0.25, 0.75]
channel c : S -> S = [[0.9, 0.1], [0.2, 0.8]]
state small : 1 = 1e-200
let tiny = small^20
`

func TestTolerances(t *testing.T) {
	verdicts(t, weather, `
check p == [0.25, 0.7500000001]                   # holds
check p == [0.25, 0.75000001]                     # fails: at S."dry spell" the left side is 0.75 and the right side is 0.75000001
check c == [[0.89, 0.1], [0.4, 0.8]]              # fails: at S."dry spell" -> S.rain the left side is 0.2 and
check p == [0.26, 0.74] within 0.011              # holds
check p == [0.26, 0.74] within 0.009              # fails
check p == p within 0                             # holds
check 1e-20 * p == 2e-20 * p                      # fails
check -1e-20 * p == 2e-20 * p                     # holds
check -1e20 * p == -1.0000000001e20 * p           # holds
check tiny * p == p * tiny                        # holds
check tiny * p == tiny * (p ; c)                  # fails: at S.rain the left side is 2.5e-4001 and the right side is 3.75e-4001
check tiny == 0                                   # fails
check tiny == 0 within 1e-300                     # holds
check tiny == 0 within 0                          # fails
check tiny > 0                                    # holds
check tiny < 2 * tiny                             # holds
check p <= [0.25, 0.7499999999]                   # holds
check p <= [0.25, 0.7499]                         # fails
check p < [0.3, 0.7500000001]                     # fails
check p < [0.3, 0.76]                             # holds
check p < [0.3, 0.76] within 0.02                 # fails
check p >= [0.26, 0] within 0.02                  # holds
check p > 0.25                                    # fails: at S.rain
check p != [0.25, 0.7]                            # holds
check p != [0.25, 0.7500000001]                   # fails: equal in every entry
check kl(p, S.rain) == inf                        # holds
check kl(p, S.rain) <= inf                        # holds
check kl(p, S.rain) < inf                         # fails
check kl(p, S.rain) == -inf                       # fails: the left side is inf and the right side is -inf
check kl(p, S.rain) == 1e300 within 1e300         # fails
check entropy(p) < inf                            # holds
`)
}

func TestPointsAreNotTabulated(t *testing.T) {
	verdicts(t, weather+"wire One = 1 wire X point x, y : X", `
check argmax(p^1000) == S."dry spell"^1000                    # holds
check argmax(p^1000) == S."dry spell"^999 * S.rain            # fails: output 1000 is S."dry spell" on the left and S.rain on the right
check argmax(p^1000) != S.rain^1000                           # holds
check S.rain^1000 <= S.rain^1000                              # holds
check S.rain^1000 < S.rain^1000                               # fails: the same point
check S.rain == S."dry spell" within 1                        # holds
check One[0] == One[0]                                        # holds
check x^100 == y^100                                          # fails
`)
}

const abstract = `
wire X, Y
wire S = {a, b}
box f : X -> Y
box r : X ~> Y
box s : 1 -> 1
channel c : X -> Y
function h : X -> Y
point x : X
dist p, q : X
positive box full : X -> Y
positive channel smooth : X -> Y
channel fixed : S -> S = [[0.9, 0.1], [0.2, 0.8]]
dist start : S
`

func TestTrials(t *testing.T) {
	verdicts(t, abstract, `
check c ; discard == discard                            # holds
check h ; copy == copy ; h * h                          # holds
check x ; copy == x * x                                 # holds
check full > 0                                          # holds
check smooth > 0                                        # holds
check smooth ; discard == discard                       # holds
check c > 0                                             # fails
check f ; discard > 0                                   # fails
check f <= 1                                            # fails
check r >= 0                                            # fails
check r < inf                                           # holds
check cup[X] ; cap <= 4                                 # fails
check cup[X] ; cap <= 3                                 # fails
check (cup[X] ; cap) - (cup[Y] ; cap) < 3               # fails
check (cup[Y] ; cap) - (cup[X] ; cap) < 3               # fails
check p != q                                            # holds
check p != norm(p)                                      # fails: equal in all 200 trials
check start ; fixed ; flip(S.a) >= 0.2                  # holds
check start ; fixed ; flip(S.a) >= 0.3                  # fails
check s * f / s == f                                    # holds
check f / (0 * s) == f                                  # fails: only 0 of 200 trials
check f / (0 * s) != f                                  # fails: only 0 of 200 trials
`)
}

func TestWideTypes(t *testing.T) {
	verdicts(t, abstract+"box ten : X^10 -> X", `
check p^40 ; c^40 == (p ; c)^40                         # holds
check p^40 == p^39 * q                                  # fails
check id[X^40] == swap[X, X^39]                         # fails
check p^8 == p^7 * q                                    # fails
check p^10 ; ten == q^10 ; ten                          # fails
`)
}

func TestFailedTrialIsShownAsDeclarations(t *testing.T) {
	got := last(t, abstract+"let next = start ; fixed  check next ; flip(S.a) >= 0.3 within 0.01")
	want := `wire S = {a, b}
dist start : S = [0, 1]
channel fixed : S -> S = [[0.9, 0.1], [0.2, 0.8]]
let next = start ; fixed
check next ; flip(S.a) >= 0.3 within 0.01
`
	if diff := cmp.Diff(want, got.Counterexample); diff != "" {
		t.Error(diff)
	}
}

func TestOutcomeDoesNotDependOnEarlierClaims(t *testing.T) {
	const claim = "check kl(p, q) <= kl(q, p) + 0.5\n"
	list := outcomes(t, abstract+claim+"prove f + f == f\n"+claim)
	if diff := cmp.Diff(list[0], list[2]); diff != "" {
		t.Error(diff)
	}
}
