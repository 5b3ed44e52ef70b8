package claims_test

import (
	"slices"
	"strings"
	"testing"

	"sdc/ast"
	"sdc/eval"
	"sdc/internal/claims"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

func TestVerdictsNameWhatTheyRestOn(t *testing.T) {
	got := last(t, algebra+"prove right : id * u ; m == id by comm, unit  prove id * u ; m ; f == g by right, twin, unit")
	if want := []string{"comm", "unit", "twin"}; !slices.Equal(got.Assumes, want) || got.Grounds() != "assuming comm, unit, twin" {
		t.Errorf("it assumes %v, not %v", got.Assumes, want)
	}
	if got := last(t, abstract+"prove argmax(p) == argmax(p + p)"); got.Grounds() != "assuming no ties in argmax" {
		t.Errorf("an argmax is proved %s", got.Grounds())
	}
	for claim, fromTrials := range map[string]bool{"check norm(p) == p": true, "check p != q": true, "check fixed == fixed": false} {
		if got := last(t, abstract+claim); strings.HasSuffix(got.Grounds(), " trials") != fromTrials {
			t.Errorf("%s holds %s", claim, got.Grounds())
		}
	}
}

func TestARefutationSaysThatItReplacedTables(t *testing.T) {
	verdicts(t, abstract, "prove fixed ; fixed == fixed   # refuted: gives fixed a new one: to use its own, write check")
	if got := last(t, abstract+"prove p == q"); strings.Contains(got.Reason, "check") {
		t.Error(got.Reason)
	}
}

func TestCounterexamplesAreExact(t *testing.T) {
	verdicts(t, `
wire B = 2
wire X
channel k : B -> B
box a, b : X ~> 1
dist p : X
rule settled : repeat(40, k) == repeat(41, k)
rule faint : 1e-12 * exp(a) - 1e-12 * exp(b) == 0
`, `
prove k ; k == k by settled                                    # unknown
prove argmax(flip(a)) == argmax(flip(exp(b))) by faint         # unknown
prove argmax((1e16 + 1 - 1e16) * p + p) == argmax(log(p))      # unknown
`)
}

func TestARuleIsHeldToItsOwnSize(t *testing.T) {
	const tables = `wire B = 2
box a : 1 ~> B = [1e-10, 0]
box b : 1 ~> B = [0, 1e-10]
box c : 1 ~> B = [1, 1e-10]
box d : 1 ~> B = [1, -1e-10]
wire T = 3
box e : T ~> 1 = [0.1, 0.2, -0.3]
dist p : B = norm((i) => exp(i))
`
	for rule, isTrue := range map[string]bool{
		"a == b": false, "c == d": false, "a - b == 0": false, "c <= d": false, "1e-20 * entropy(p) == 0": false,
		"d <= c": true, "ones ; e == 0": true, "mutual_information(p * p) == 0": true, "kl(p, norm(3 * p)) == 0": true,
	} {
		_, _, err := scripttest.Try(t, &source.File{Text: tables + "rule r : " + rule}, script.Options{})
		if (err == nil) != isTrue || err != nil && !strings.Contains(err.Error(), "false of its tables") {
			t.Errorf("%s: %v", rule, err)
		}
	}
}

func TestTheLastGuardStopsAFalseProof(t *testing.T) {
	_, session := scripttest.Run(t, abstract)
	judge := claims.NewJudge(nil, nil, eval.Options{Memory: 1 << 28, Work: 1e13, Threads: 1}, 0)
	for claim, want := range map[string]claims.Verdict{
		"0 * id[1] == 1": claims.Refuted, "p == q": claims.Refuted, "norm(f) ; discard == discard": claims.Refuted,
		"kl(p, q) == kl(q, p)": claims.Refuted, "(f + 1e20 * c) - 1e20 * c == f": claims.Proved,
	} {
		sides, err := session.Diagrams(t.Context(), &source.File{Text: claim})
		if err != nil {
			t.Fatal(err)
		}
		got, err := claims.Guard(t.Context(), judge, claims.NewLemma("", sides[0], []claims.Link{{Op: ast.Equal, To: sides[1]}}))
		if err != nil || got.Verdict != want {
			t.Errorf("%s: %s, %v", claim, got.Verdict, err)
		}
	}
}

func TestStressFindsWhatMildTrialsMiss(t *testing.T) {
	verdicts(t, abstract+`
positive dist u, v : X
dist J : X * X * X * X
model m() -> (a, b, c, d) { a, b, c, d <- J }
let ab = entropy(joint(m, a, b))  let ac = entropy(joint(m, a, c))  let ad = entropy(joint(m, a, d))
let bc = entropy(joint(m, b, c))  let bd = entropy(joint(m, b, d))  let cd = entropy(joint(m, c, d))
let abc = entropy(joint(m, a, b, c))  let abd = entropy(joint(m, a, b, d))
let singles = entropy(joint(m, a)) + entropy(joint(m, b))
`, `
check entropy(p) <= 2.5                                  # fails
check kl(u, v) <= 20                                     # fails
check u ; logbox(u) >= 1e-6 * (cup[X] ; cap - 1)         # fails
check (p ; copy ; cap) - (p * p ; cap) <= 0.9            # fails
prove singles + cd + abc + abd <= ab + ac + ad + bc + bd # refuted
check (f + full) - full == f                             # holds
check u ; flip(u) > 0                                    # holds
check kl(u, v) >= 0                                      # holds
check log(exp(r)) == r                                   # holds
check kl(p ; c, q ; c) <= kl(p, q)                       # holds
`)
}

func TestParamsStayInTheirRange(t *testing.T) {
	verdicts(t, abstract+"param α in 0..1 = 0.5  param β in 2..3 = 2  param bias = 0", `
prove α * p == (1 - α) * p                      # refuted
prove norm(α * p) == p                          # refuted
prove norm((1 - α) * p) == p                    # refuted
prove support((1 - α) * p) == support(p)        # refuted
prove β * p <= 2.5 * p                          # refuted
prove bias * p == 0 * p                         # refuted
prove support(α * p) == (α / α) * support(p) == support(p)   # refuted
prove sqrt(α) * sqrt(α) * p == α * p            # unknown
prove argmax(log(β * p)) == argmax(p)           # unknown
`)
}
