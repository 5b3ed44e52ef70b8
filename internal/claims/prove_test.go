package claims_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sdc/internal/claims"
	"sdc/internal/testfiles"
)

func TestFalseClaimsAreRefuted(t *testing.T) {
	paths := testfiles.Glob(t, "../../testdata/cases/false/*.sd")
	untidy := regexp.MustCompile(`\d{3}|wire \w+ = [4-9]`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, outcome := range outcomes(t, string(text)) {
			if outcome.Verdict != claims.Refuted || untidy.MatchString(outcome.Counterexample) {
				t.Errorf("%s, claim %d: %s: %s\n%s", path, i+1, outcome.Verdict, outcome.Reason, outcome.Counterexample)
			}
			mustFail(t, outcome)
		}
	}
}

func TestCounterexamplesAreSmallest(t *testing.T) {
	for claim, want := range map[string]string{
		"prove f + f == f":               "wire X = 1\nwire Y = 1\nbox f : X -> Y = [[1]]\ncheck f + f == f\n",
		"prove p ; copy == p * p":        "wire X = 2\ndist p : X = [0.5, 0.5]\ncheck p ; copy == p * p\n",
		"prove cup[X] ; cap == 1":        "wire X = 2\ncheck cup[X] ; cap == 1\n",
		"prove start ; fixed == start":   "wire S = {a, b}\ndist start : S = [1, 0]\nchannel fixed : S -> S = [[0, 1], [1, 0]]\ncheck start ; fixed == start\n",
		"prove norm(s * full) == smooth": "wire X = 1\nwire Y = 1\nbox s : 1 -> 1 = 0\npositive box full : X -> Y = [[1]]\npositive channel smooth : X -> Y = [[1]]\ncheck norm(s * full) == smooth\n",
	} {
		if diff := cmp.Diff(want, last(t, abstract+claim).Counterexample); diff != "" {
			t.Errorf("%s:\n%s", claim, diff)
		}
	}
}

func TestConcreteBoxesGetNewTables(t *testing.T) {
	verdicts(t, `
wire N = 300
wire S = {a, b}
channel stay : N -> N = (m, n) => m == n
dist even : S = [0.5, 0.5]
data seen : S = [a, b]
box cost : S ~> 1 = [1, 1]
var belief = even
`, `
prove stay == id                                  # refuted
prove stay * stay == stay * id[N]                 # refuted
prove even == uniform[S]                          # refuted
prove belief == even                              # refuted
prove cost == discard                             # refuted
prove pearl(even ; copy, [0.5, 0.5]) == even      # refuted
prove S.a == S.b                                  # refuted
`)
}

func TestCounterexampleOnLargeWiresIsShort(t *testing.T) {
	for _, claim := range []string{"prove T ; T == T", "prove T ; T ; discard == T ; discard + discard", "prove wide == 2 * wide"} {
		got := last(t, "wire N = 300  wire X  channel T : N -> N  box wide : X^1200 * N -> X\n"+claim)
		if got.Verdict != claims.Refuted || len(got.Counterexample) > 100_000 {
			t.Errorf("%s: %s, in %d bytes", claim, got.Verdict, len(got.Counterexample))
		}
	}
}

const algebra = `
wire X
box m : X * X -> X
state u : X
box f, g, h : X -> X
channel B : X -> X
rule assoc : m * id ; m == id * m ; m
rule unit : u * id ; m == id
rule comm : swap ; m == m
rule twin : f == g
`

func TestChains(t *testing.T) {
	verdicts(t, algebra, `
prove u * m ; m == m by unit == swap ; m by comm                  # proved
prove u * m ; m == m by unit == swap ; m                          # refuted
prove swap ; m == m by assoc                                      # refuted
prove f == g == f                                                 # unknown: link 1 of 2 is false
prove f == f ; id == g == f                                       # unknown: link 2 of 3 is false
prove wrong : f == g  prove f ; h == g ; h by wrong               # unknown: it cites wrong, which was not proved
prove wrong : f == g  prove f == f by wrong                       # unknown
prove right : id * u ; m == id by comm, unit  prove id * u ; m ; f == f by right   # proved
`)
}

func TestNoProofPassesThroughATermWithoutAValue(t *testing.T) {
	verdicts(t, `
wire X
state s, t : 1
dist p, q, r : X
positive dist full : X
state w : X
box f, g, h : X -> X
rule fg : f == g
rule gh : g == h
model m() -> (x) { x <- w }
model n() -> (x) { x <- full }
`, `
prove support(s) == s / s == 1                                                  # refuted
prove norm(w) ; discard == infer(m, x) ; discard == 1                           # refuted
prove norm(w) ; discard == infer(m, x) ; discard == support(w ; discard)        # proved
prove support(w ; discard) == argmax(w) ; discard == 1                          # refuted
prove support(s) == exp(logbox(s)) * s == 1                                     # refuted
prove one : support(s) == s / s  prove two : s / s == 1  prove support(s) == 1 by one, two   # unknown
prove f / s == g / s by fg == h / s by gh                                       # proved
prove f == g * (infer(n, x) ; discard) by fg == h by gh                         # proved
prove kl(p ; f, q) == kl(p ; g, q) by fg == kl(p ; h, q) by gh                  # proved
prove same : kl(p ; f, q) == kl(p ; g, q) by fg  prove 2 * kl(p ; f, q) == 2 * kl(p ; g, q) by same   # proved
prove same : kl(p, q) - kl(r, q) == kl(p, q) - kl(r, q)  prove f ; g == id by same   # refuted
`)
}

func TestRoundingIsNoCounterexample(t *testing.T) {
	const declarations = "wire X, Y  dist p, q : X  channel c : X -> Y  state s : 1\n"
	for _, claim := range []string{
		"prove argmax(uniform[X] ; c) == argmax(exp(log(uniform[X] ; c)))",
		"prove 1e20 * entropy(p) - 1e20 * entropy(exp(log(0.3 * p + 0.7 * p))) == 0",
		"prove argmax(0.1 * p + 0.2 * p + 0.3 * q) == argmax(p + q)",
	} {
		if got := last(t, declarations+claim); got.Verdict == claims.Refuted {
			t.Errorf("%s is refuted by\n%s", claim, got.Counterexample)
		}
	}
}

func TestInequalityOnALongChain(t *testing.T) {
	got := last(t, "wire X  channel c, d, e : X -> X  let a = repeat(10000, c ; d)  prove a <= a + e")
	if got.Verdict != claims.Proved {
		t.Errorf("the verdict is %v: %s", got.Verdict, got.Reason)
	}
}

func TestUnknownLeavesOutWhatIsTooLong(t *testing.T) {
	chain := "c" + strings.Repeat(" ; d ; d ; c", 10_000)
	got := last(t, "wire X  channel c, d : X -> X  prove 1.000000000001 * ("+chain+") == "+chain)
	if got.Verdict != claims.Unknown || len(got.Left) > 100_000 {
		t.Errorf("the verdict is %v, and %d bytes are left", got.Verdict, len(got.Left))
	}
}

func TestUnknownShowsWhatIsLeft(t *testing.T) {
	got := last(t, algebra+"prove 1.000000000001 * (g ; f ; B ; discard) == g ; g ; discard by twin")
	if got.Verdict != claims.Unknown || got.Counterexample != "" {
		t.Fatalf("got %+v", got)
	}
	for side, want := range map[string]string{got.Left: "1.000000000001 * (g ; f ; discard)", got.Right: "g ; g ; discard"} {
		if again := last(t, algebra+"prove "+side+" == "+want+" by twin"); again.Verdict != claims.Proved {
			t.Errorf("%s is left, which is not %s", side, want)
		}
	}
}
