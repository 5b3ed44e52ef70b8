package script_test

// These tests write random scripts that hold gradient to finite differences, and expected_counts to the posteriors that it adds up.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

var seeds = flag.Int("seeds", 80, "how many random scripts to try")

// A writer writes random expressions on the wires S and O.
type writer struct {
	*rand.Rand
	states, outcomes int
}

func newWriter(seed int) writer {
	r := rand.New(rand.NewPCG(uint64(seed), 13))
	return writer{r, []int{2, 2, 3, 4, 7}[r.IntN(5)], 2 + r.IntN(3)}
}

func (w writer) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// weights returns a table with some zeros off its first column and its diagonal, and a direction that keeps them.
func (w writer) weights(rows, columns int) (table, direction string) {
	zero := map[[2]int]bool{}
	entries := func(entry func() float64) string {
		return list(rows, func(i int) string {
			return list(columns, func(j int) string {
				if zero[[2]int{i, j}] {
					return "0"
				}
				return fmt.Sprintf("%.2f", entry())
			})
		})
	}
	for i := 1; i < rows; i++ {
		j := 1 + w.IntN(columns-1)
		zero[[2]int{i, j}] = j != i && w.IntN(2) == 0
	}
	return entries(func() float64 { return 0.3 + w.Float64() }), entries(func() float64 { return 2*w.Float64() - 1 })
}

// declarations returns the params x, y, F and G, a direction for each, and a model of some steps that uses them.
func (w writer) declarations(steps int) string {
	F, dF := w.weights(w.states, w.states)
	G, dG := w.weights(w.states, w.outcomes)
	seen := list(steps, func(int) string { return fmt.Sprint(w.IntN(w.outcomes)) })
	return fmt.Sprintf(`wire S = %d
wire O = %d
param x in 0..1 = 0.4
param y = -0.7
param box F : S -> S = %s
param box G : S -> O = %s
let dx = 1
let dy = 1
box dF : S ~> S = %s
box dG : S ~> O = %s
dist D : S = random
dist C : O = random
let B = norm(F)
let A = norm(G)
data seen : O = %s
data gappy : O = %s
model hmm() -> (o) {
  s[1] <- D
  for t in 2..len(seen) { s[t] <- B(s[t - 1]) }
  for t in 1..len(seen) { o[t] <- A(s[t]) }
}
`, w.states, w.outcomes, F, G, dF, dG, seen, strings.Replace(seen, " 1,", " _,", 1+steps/9))
}

// grow replaces each of the marks below by a random expression of its kind. At the last depth, those have no marks.
func (w writer) grow(text string, depth int, leaves map[string][]string) string {
	for round := 0; strings.Contains(text, "$"); round++ {
		parts := strings.Split(text, "$")
		for i, part := range parts[1:] {
			choices := leaves[part[:1]]
			if round < depth {
				choices = branches[part[:1]]
			}
			parts[i+1] = "(" + w.oneOf(choices...) + ")" + part[1:]
		}
		text = strings.Join(parts, "")
	}
	return text
}

// The marks: $p is a distribution on S with no zeros, $v a signed state on S, $n a scalar, and $o a point of O.
var branches = map[string][]string{
	"p": {
		"$p ; B", "softmax($v)", "norm(times($p, $p))", "x * $p + (1 - x) * $p", "norm($p ; F)",
		"norm(0.1 * D + pearl($p ; graph(A), $o))", "norm(D + jeffrey($p ; graph(A), C))",
	},
	"v": {"log($p)", "$n * $p", "$v + $v", "y * $p - $p", "flip(entropy(A))", "flip(kl(A, discard * C))", "log($p) ; F"},
	"n": {
		"entropy($p)", "kl($p, $p)", "surprise($o, $p ; A)", "$v ; flip($p)", "efe($p ; graph(A), C)", "tanh($n)", "sin($n) * x",
		"mutual_information[O]($p ; graph(A))", "sqrt(1 + $n^2)", "lgamma(2 + cos($n))", "exp(y * tanh($n))", "$n - $n / (2 + x)",
		"vfe[O](D ; B ; graph(discard * C), $p, $o)", "log($p ; G ; discard)",
	},
	"o": {"$o"},
}

// objective returns any declarations that it needs, and then that of the scalar e.
func (w writer) objective(kind int) string {
	leaves := map[string][]string{"p": {"D", "D ; B"}, "v": {"y * D"}, "n": {"x", "y"}, "o": {"O[0]", "O[1]"}}
	switch kind {
	case 0:
		return w.grow("let e = $n + $n + entropy($p)\n", 3, leaves)
	case 1:
		return w.grow("let e = y * $n + x * "+w.oneOf(
			"log(joint(hmm | o = seen))", "log(joint(hmm | o = gappy))", "entropy(infer(hmm, s[2] | o = gappy))",
			"(infer(hmm, s[len(seen)] | o = seen) ; flip($v))", "(marginals(hmm | o = seen).s[2] ; flip($v))",
			"(ones[S] ; expected_counts(hmm, A | o = gappy) ; flip(C))",
		)+"\n", 1, leaves)
	}
	leaves = map[string][]string{"p": {"norm(q + 0.1 * D)"}, "v": {"y * q", "Q"}, "n": {"x", "y"}, "o": {"d[t]"}}
	return w.grow(`def cost(d : data O) : 1 ~> 1 {
  var q = D
  var Q : 1 ~> S = 0 * D
  var likelihood : 1 -> S = D
  var so_far : 1 ~> 1 = 0
  for t in 1..len(d) {
    if not missing(d[t]) {
      set so_far = so_far + $n + surprise(d[t], $p ; A)
      set q = 0.5 * D + 0.5 * $p
      set Q = Q + x * (softmax($v) - Q)
      `+w.oneOf("", "", "set likelihood = times(likelihood ; B, flip(A ; flip(d[t])))")+`
    }
    `+w.oneOf("", "if t % 3 == 0 { set q = q ; B }", "if t > 40 { break }", "for k in 1..2 { set Q = 0.5 * Q + x * q }")+`
  }
  return so_far + log(likelihood ; discard) + entropy(q)
}
let e = cost(gappy)
`, 1, leaves)
}

// differences checks the derivative of e along the direction of a param, by central differences of the sixth order.
func differences(param, total string) string {
	text := fmt.Sprintf("var %s0 = %[1]s\nvar exact%[1]s = %s\nvar rough%[1]s : 1 ~> 1 = 0\n", param, total)
	for k, weight := range []int{-1, 9, -45, 0, 45, -9, 1, 0} {
		text += fmt.Sprintf("set %s = %[1]s0 + %d * 0.001 * d%[1]s\n", param, (k-3)%4)
		if weight != 0 {
			text += fmt.Sprintf("set rough%s = rough%[1]s + %d * e\n", param, weight)
		}
	}
	return text + fmt.Sprintf("check abs(exact%s - rough%[1]s / 0.06) <= 1e-8 * (1 + abs(exact%[1]s)) + 1e-10 * abs(e)\n", param)
}

func mustHold(t *testing.T, text string, options script.Options) {
	t.Helper()
	results, _, err := scripttest.Try(t, &source.File{Name: "random.sd", Text: text}, options)
	if err != nil || len(results) == 0 {
		t.Fatalf("%v\n%.6000s", err, text)
	}
	for _, r := range results {
		if !r.Claim.Verdict.OK() {
			t.Errorf("%s: %s\n%.6000s", r.Place, r.Claim.Reason, text)
		}
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w, steps := newWriter(seed), []int{3, 8, 70}[seed/3%3]
			if seed%20 == 1 || seed%20 == 2 { // the likelihood is about 1e-4000
				steps = 9000
			}
			text := w.declarations(steps) + w.objective(seed%3)
			text += differences("x", "gradient(e, x)") + differences("y", "gradient(e, y)")
			for _, table := range []string{"F", "G"} {
				text += differences(table, fmt.Sprintf("ones[S] ; copy ; gradient(e, %s) * d%[1]s ; cap", table))
			}
			mustHold(t, text, script.Options{})
		})
	}
}

// Each use of a table adds the posterior of its two variables.
func TestExpectedCountsMatchPosteriors(t *testing.T) {
	for seed := range *seeds / 6 {
		w := newWriter(seed)
		text := w.declarations([]int{2, 5, 60}[seed%3])
		text = strings.NewReplacer("let B =", "var B =", "let A =", "var A =").Replace(text) + `for round in 1..2 {
  var moves = expected_counts(hmm, B | o = gappy)
  var shown = expected_counts(hmm, A | o = seen)
  var again = expected_counts(hmm, B | o = seen)
  check ones ; graph(moves) == sum(t in 2..len(seen), infer(hmm, s[t - 1], s[t] | o = gappy))
  check ones ; graph(again) == sum(t in 2..len(seen), infer(hmm, s[t - 1], s[t] | o = seen))
  check ones ; graph(shown) == sum(t in 1..len(seen), infer(hmm, s[t] | o = seen) * seen[t])
  set A = norm(shown)
  set B = norm(moves)
}
`
		mustHold(t, text, script.Options{})
		mustHold(t, text, script.Options{Unroll: true})
	}
}
