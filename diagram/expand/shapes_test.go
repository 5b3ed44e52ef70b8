package expand_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"sdc/internal/script"
	"sdc/internal/scripttest"
	"sdc/internal/source"
)

// withSteps returns a script after the declarations, T, and logs of T items.
func withSteps(steps int, text string) *source.File {
	log := func(items ...string) string {
		list := make([]string, steps)
		for t := range list {
			list[t] = items[t*t%7%len(items)]
		}
		return "[" + strings.Join(list, ", ") + "]"
	}
	return &source.File{Name: "shape.sd", Text: fmt.Sprintf("%sconst T = %d\ndata os : O = %s\ndata gaps : O = %s\ndata us : S = %s\n%s",
		declarations, steps, log("0", "1", "2"), log("2", "_", "0"), log("0", "1"), text)}
}

const hmm = "model m() -> (o) { s[0] <- D  for t in 1..T { s[t] <- B(s[t - 1])  o[t] <- A(s[t]) } }\n"

var regularShapes = []string{
	hmm + "print joint(m | o = os), marginals(m | o = gaps), argmax(infer(m, s | o = os))",
	hmm + "print infer(m, s[100] | o[2..T] = os[2..T], do s[T - 100] = 1, s[200] ~ [0.3, 0.4])",
	hmm + "let post = infer(m, s | o = os)  print argmax(post)",
	"model m(u[1..T] : S) -> (o) { s[0] <- D  for t in 1..T { s[t] <- C(s[t - 1], u[t])  o[t] <- A(s[t]) } }\nprint joint(m | u = us, o = os)",
	"model m() -> (o) { s[1] <- D  s[2] <- D  for t in 3..T { s[t] <- C(s[t - 2], s[t - 1]) }  for t in 1..T { o[t] <- A(s[t]) } }\nprint marginals(m, s | o = os)",
	"model m() -> (o) { for t in 1..T { if t > 1 { s[t] <- B(s[t - 1]) } else { s[t] <- D }  o[t] <- A(s[t]) } }\nprint joint(m | o = os)",
	"model m() -> (o) { g <- D  for t in 1..T { s[t] <- B(g)  o[t] <- A(s[t]) } }\nprint infer(m, g | o = gaps)",
	"model m() -> (o) { for i in 1..T / 4 { s[i, 0] <- D  for t in 1..4 { s[i, t] <- B(s[i, t - 1])  o[i, t] <- A(s[i, t]) } } }\nprint argmax(joint(m, s | o = os))",
	"model m() -> (o) { for i in 1..T / 80 { s[i, 1] <- D  for t in 2..80 { s[i, t] <- B(s[i, t - 1]) }  for t in 1..80 { o[i, t] <- A(s[i, t]) } } }\n" +
		"print argmax(joint(m, s | o = os)), marginals(m | o = gaps)",
	"model m() -> (s[T]) { s[0] <- D  for t in 1..T { let f = mixed(t)  s[t] <- f(s[t - 1]) } }\nprint m",
	"model m() -> () { s[0] <- D  for t in 1..T { s[t] <- C(s[t - 1], us[T + 1 - t])  factor (A ; flip(os[t]))(s[t]) } }\nprint m",
	"model m() -> (s[T]) { s[0] <- D  for t in 1..T { s[t] <- C(s[t - 1], S[t % 2]) } }\nprint m",
	"def make[X](d : 1 -> X, f : X -> X) = model () -> (s) { s[0] <- d  for t in 1..T { s[t] <- f(s[t - 1]) } }\nprint infer(make(D, B), s[T] | s[T - 2] = 1)",
	"var f = B\nmodel m() -> (s[T]) { s[0] <- D  for t in 1..T { s[t] <- f(s[t - 1]) } }\nlet before = m\nfor k in 1..3 { set f = f ; mixed(k)  print m, before }",
	"print D ; chain(t in 1..T, B ; copy ; id * (A ; flip(os[t])))",
	"model m() -> (s[T]) { s[0] <- D  for t in 1..T { s[t] <- (if t % 2 == 0 then B else id[S])(s[t - 1]) } }\nprint m",
	"print sum(t in 1..T, os[t]), sum(t in 2..T, os[t - 1] * os[t]), sum(t in 1..T, 1 / t * os[t])",
	"print tensor(t in 1..T, D ; A ; flip(os[t])), sum(t in 1..T, log(D ; A ; flip(os[t])))",
	"for k in 1..3 { print sum(t in 1..T - 3, os[t + k]) }",
	"print D ; chain(t in 1..T, norm(B ; copy ; id * (A ; flip(os[t]))))",
}

// A regular loop makes nothing for each step.
func TestRegularLoopsStayRolled(t *testing.T) {
	for _, text := range regularShapes {
		compare(t, withSteps(400, text), 49, 1e-300)
		if short, long := allocations(t, withSteps(4000, text)), allocations(t, withSteps(8000, text)); long-short > 4000 {
			t.Errorf("%d allocations at 4000 steps, but %d at 8000: %s", short, long, text)
		}
	}
}

// allocations counts those of running a script that has been checked.
func allocations(t *testing.T, file *source.File) int {
	session := script.NewSession(script.Options{})
	program, err := session.Load(t.Context(), file)
	var before, after runtime.MemStats
	if runtime.ReadMemStats(&before); err == nil {
		err = session.Run(t.Context(), program, func(script.Result) {})
	}
	if runtime.ReadMemStats(&after); err != nil {
		t.Fatalf("%v\nin: %s", err, file.Text[strings.LastIndex(file.Text, "data us"):])
	}
	return int(after.Mallocs - before.Mallocs)
}

func TestIrregularLoopsGiveTheSame(t *testing.T) {
	for _, text := range []string{
		"model m() -> (s[T]) { s[1] <- D  for t in 2..T { s[t] <- B(s[floor(t / 2)]) } }\nprint m",
		"model m() -> (s[T]) { for t in 1..T { if t == 1 { s[t] <- D } else { s[t] <- C(s[t - 1], s[1]) } } }\nprint m",
		"model m() -> (s[T]) { s[0] <- D  for t in 1..T { s[t] <- C(s[t - 1], sample(D)) } }\nprint m, m, infer(m, s[5])",
		"print D ; chain(t in 1..T, if t > 1 then B * (D ; A ; flip(os[t - 1])) else B)",
		"model m() -> (o) { for i in 1..3 { s[i, 0] <- D  for t in 1..10 * i { s[i, t] <- B(s[i, t - 1])  o[i, t] <- A(s[i, t]) } } }\nprint marginals(m | o = os)",
		hmm + "model outer() -> (y) { o[1..T] <- m as low  y <- B(low.s[7]) }\nprint infer(outer, y, low.s[9] | o = os), marginals(outer | o = gaps)",
		hmm + "model outer() -> (y[T]) { z <- D  o[1..T] <- m as low  y[0] <- B(z)  for t in 1..T { y[t] <- B(y[t - 1]) } }\nprint infer(outer, y[9] | o = os), infer(outer, low.s[2] | o = os)",
		hmm + "print m ; flip(tensor(t in 1..T, os[t])), entropy(joint(m, s, o)), marginals(m, s[3], s | o = os)",
		"model m(u[1..T] : S) -> (s[T]) { s[0] <- D  for t in 1..T { s[t] <- C(s[t - 1], u[t]) } }\nprint joint(m, s[T] | u[1..T - 2] = us[3..T], s[T - 1])",
		"def two[X](d : 1 -> X) = model () -> (s[T]) { s[0] <- d  for t in 1..T { s[t] <- id[X](s[t - 1]) } }\nprint infer(two(D * D), s[5])",
		"let a = chain(t in 1..T, 1 / t * B)\nprove a == chain(t in 1..T, 1 / t * B)\ncheck a == chain(t in 1..T, B) * tensor(t in 1..T, 1 / t)",
		"wire X  channel f : X -> X  dist d : X\nmodel m() -> (s[T]) { s[0] <- d  for t in 1..T { s[t] <- f(s[t - 1]) } }\nprove m == d ; repeat(T, f)\ncheck m == d ; repeat(T, f)",
	} {
		if _, _, err := scripttest.Try(t, withSteps(60, text), script.Options{}); err != nil {
			t.Errorf("%v\nin: %s", err, text)
		}
		compare(t, withSteps(60, text), 4, 1e-300)
	}
}

// An error in a long loop names one variable, without the loop being written out.
func TestErrorsInLongLoops(t *testing.T) {
	for body, want := range map[string]string{
		"for t in 1..N { s[t] <- B(s[t - 1]) }":                                                   "the model has no variable s here",
		"s[0] <- D  for t in 1..N { s[t] <- B(s[t]) }":                                            "the model has no variable s[1] here",
		"s[0] <- D  for t in 1..N { s[t] <- B(s[t - 1])  o[t] <- A(s[t + 1]) }":                   "the model has no variable s[2] here",
		"for t in 1..N { s[t] <- D }  for t in 1..N { o[t] <- A(s[t + 1]) }":                      "the model has no variable s[50000001] here",
		"s[N] <- D  for t in 1..N { s[t] <- D }":                                                  "s[50000000] is set twice",
		"for t in 1..N { s[t] <- D }  for t in N..N + 100 { s[t] <- D }":                          "s[50000000] is set twice",
		"for t in 1..N { s[t] <- D  s[t + 1] <- D }":                                              "s[2] is set twice",
		"for t in 1..N { s <- D }":                                                                "s is set twice",
		"for t in 1..N { s[t] <- D }  s[N + 1] <- A(s[1])  for t in 1..N + 1 { y[t] <- B(s[t]) }": "this line gives O, but B takes S",
		"for t in 1..N { s[t] <- D  if t == N { o <- A(s[t], s[t]) } }":                           "this line gives S * S, but A takes S",
		"for t in 1..3 * N { s[t] <- D }":                                                         "limit of 100 million steps",
	} {
		file := &source.File{Name: "long.sd", Text: declarations + "const N = 50000000\nmodel m() -> () { " + body + " }"}
		if _, _, err := scripttest.Try(t, file, script.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func TestMarginalsOfAFamilyAreOneTable(t *testing.T) {
	results, _ := scripttest.Run(t, `wire S = 2
channel flips : S -> S = [[0, 1], [1, 0]]
model m() -> () { s[0] <- S[0]  for t in 1..100000 { s[t] <- flips(s[t - 1]) } }
print marginals(m)`)
	m := results[0].Printed[0].(*script.Marginals)
	rows := m.Stacked()
	if got := fmt.Sprint(rows.Dims(), m.Name(77777), rows.At(2*77777), rows.At(2*77777+1), m.Entry(4, 0)); got != "[100001 2]s[77777]0 1 1" {
		t.Errorf("got %s", got)
	}
}
