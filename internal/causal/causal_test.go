package causal_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sdc/internal/causal"
	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// graphOf reads words such as "y:xU", each a variable and its parents. Capitals are hidden.
func graphOf(text string) (g causal.Graph, set func(letters string) causal.Set) {
	var names []string
	set = func(letters string) (s causal.Set) {
		for _, letter := range letters {
			s = append(s, slices.Index(names, string(letter)))
		}
		return causal.SetOf(s)
	}
	for word := range strings.FieldsSeq(text) {
		name, parents, _ := strings.Cut(word, ":")
		names, g = append(names, name), append(g, causal.Variable{Name: name, Hidden: name < "a", Parents: set(parents)})
	}
	return g, set
}

func TestTextbookFormulas(t *testing.T) {
	for _, c := range []struct{ graph, given, want string }{
		{"x m:x y:m", "", "P(y | do(x)) = P(y | x)"},
		{"y x:y", "", "P(y | do(x)) = P(y)"},
		{"z x:z y:xz", "", "P(y | do(x)) = Σ_z P(z) P(y | z, x)"},
		{"z x:z y:xz", "z", "P(y | do(x), z) = P(y | z, x)"},
		{"U V z:UV x:U y:xV", "", "P(y | do(x)) = P(y | x)"},
		{"U x:U z:x y:zU", "", "P(y | do(x)) = Σ_z P(z | x) Σ_x' P(x') P(y | x', z)"},
		{"U V w:UV z:w x:zU y:xV", "", "P(y | do(x)) = [Σ_w P(w) P(x | w, z) P(y | w, z, x)] / [Σ_w P(w) P(x | w, z)], for any z"},
		{"U x:U y:xU", "", "P(y | do(x)) is not identifiable: x and y are confounded by U"},
		{"U V:U z x:zV y:xV", "z", "P(y | do(x), z) is not identifiable: x and y are confounded by V"},
	} {
		g, set := graphOf(c.graph)
		effect, err := causal.Identify(g, causal.Query{Of: set("y"), Do: set("x"), Given: set(c.given)})
		got := fmt.Sprint(err)
		if err == nil {
			got = effect.String()
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.graph, got, c.want)
		}
	}
}

// chain returns a hidden cause and its n children, each also a child of the one before.
func chain(n int) causal.Graph {
	g := causal.Graph{{Name: "u", Hidden: true}}
	for v := 1; v <= n; v++ {
		g = append(g, causal.Variable{Name: fmt.Sprint("v", v), Parents: []int{0, v - 1}})
	}
	return g
}

func TestALongHedgeIsNamedBriefly(t *testing.T) {
	_, err := causal.Identify(chain(300), causal.Query{Of: causal.Set{300}, Do: causal.Set{1}})
	if hedge := (*causal.Hedge)(nil); !errors.As(err, &hedge) || len(hedge.Confounded) != 300 || len(err.Error()) > 200 {
		t.Error(err)
	}
}

func TestAHedgeNeedsNoFormula(t *testing.T) {
	_, err := causal.Identify(chain(20_000), causal.Query{Of: causal.Set{20_000}, Do: causal.Set{1}})
	if _, ok := errors.AsType[*causal.Hedge](err); !ok {
		t.Error(err)
	}
}

func TestAHugeFormulaIsRefused(t *testing.T) {
	if _, err := causal.Identify(chain(20_000), causal.Query{Of: causal.Set{20_000}}); !errors.Is(err, causal.ErrTooLarge) {
		t.Error(err)
	}
}

const declarations = `
wire B = {no, yes}
dist u : B = random
channel f : B -> B = random
channel g : B * B -> B = random
channel two : B -> B * B = random
box loose : B -> B = random
model back() -> (z, x, y) { z <- u  x <- f(z)  y <- g(x, z) }
state gap : B * B * B = [[[8, 1], [2, 3]], [[0, 0], [5, 2]]]
`

func TestConditionsOfEveryKind(t *testing.T) {
	const models = `
model front() -> (x, m, y) { h <- u  x <- f(h)  m <- f(x)  y <- g(m, h) }
model inner(a : B) -> (b, c) { b <- f(a)  c <- f(a) }
model nested() -> (z, x, y) { z <- u  x, w <- inner(z) as i  y <- g(x, w) }
model long() -> (s[1..3]) { s[1] <- u  for t in 2..3 { s[t] <- f(s[t-1]) } }
`
	text := declarations + models + "check identify(back, gap, y | do x = yes) ; flip(B.yes) == 2/3 * 3/5 + 1/3 * 2/7\n"
	for _, query := range []string{
		"front, y, m | do x", "front, x, y | do x", "front, y | do x = u", "front, y | do x = u, m = yes", "front, m | do x, y ~ [0.2, 0.7]",
		"front, y | do m, x", "front, y | y = no, do x", "back, y, y | z, do x = no", "back, z", "nested, y | do x", "long, s[3] | do s[1..2] = [no, yes]",
	} {
		model, rest, _ := strings.Cut(query, ",")
		text += fmt.Sprintf("check identify(%s, %[1]s,%s) == infer(%s)\n", model, rest, query)
	}
	results, _ := scripttest.Run(t, text)
	for _, r := range results {
		if !r.Claim.Verdict.OK() {
			t.Errorf("%s: %s", r.Place.Text(), r.Claim.Reason)
		}
	}
}

func TestErrors(t *testing.T) {
	for statement, want := range map[string]string{
		"identify(back, gap, y | do x)":                                                           "needs P(y | z, x), which the data leaves empty at (yes, no)",
		"identify(back, gap)":                                                                     "identify needs a model, a state",
		"identify(gap, gap, y)":                                                                   "without named variables",
		"identify(back, u, y | do x)":                                                             "the state on the outputs of back",
		"identify(model (x : B) -> (y) { y <- f(x) }, u, y | do x)":                               "closed model",
		"identify(model () -> (y) { h <- u  y <- f(h) }, u, y | do h)":                            "h is no output",
		"identify(model () -> (y) { h <- u  y <- loose(h) }, u, y)":                               "what sets y is not known to be a channel",
		"identify(model () -> (y) { y <- u  factor flip(u)(y) }, u, y)":                           "has a factor",
		"identify(model () -> (z, x, y) { z <- u  x, w <- two(z)  y <- g(x, w) }, gap, y | do x)": "x and y are confounded by a hidden cause that has no name",
	} {
		_, _, err := scripttest.Try(t, &source.File{Name: "test.sd", Text: declarations + "print " + statement}, script.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", statement, err, want)
		}
	}
}

func TestSimplifyGivesTheFormula(t *testing.T) {
	const e = "identify(back, gap, y | do x = yes)"
	results, _ := scripttest.Run(t, declarations+"simplify "+e)
	text := results[0].Simplified.Text()
	if !strings.HasPrefix(text, "# P(y | do(x)) = Σ_z P(z) P(y | z, x)\n") {
		t.Error(text)
	}
	if results, _ = scripttest.Run(t, declarations+"check "+e+" ==\n"+text); !results[0].Claim.Verdict.OK() {
		t.Errorf("%s: %s", text, results[0].Claim.Reason)
	}
}

func TestAnExplanationWritesIdentifyAsItWasWritten(t *testing.T) {
	const e = "identify(back, back, y | do x)"
	if got := scripttest.Diagram(t, declarations, e).Query.Source(false); got != e {
		t.Error(got)
	}
}
