// This file holds long regular loops of several shapes, against NumPy.

package main

import (
	"fmt"
	"slices"
)

// loopDeclarations load what peers/loops.py writes.
const loopDeclarations = `wire S = 3
wire U = 2
wire O = 20
dist D : S = load("D.npy")
dist P : U = load("P.npy")
channel B : S -> S = load("B.npy")
channel BU : S * U -> S = load("BU.npy")
channel BS : S * S -> S = load("BS.npy")
channel A : S -> O = load("A.npy")
channel AS : S * S -> O = load("AS.npy")
data seen : O = load("seen.npy")
const T = len(seen)
`

const plainModel = `model m() -> (o) {
  s[0] <- D
  for t in 1..T { s[t] <- B(s[t - 1])  o[t] <- A(s[t]) }
}
`

const likelihood = "print log(joint(m | o = seen))"

func loopTables() []table {
	return []table{{
		title: "Regular loops (steps): the likelihood, sdc's whole process against NumPy's loop alone",
		peer:  "NumPy", mean: 10, least: 10,
		cases: []benchmark{
			regular("inputs", 500_000, `data acts : U = load("acts.npy")
model m(u[1..T] : U) -> (o) {
  s[0] <- D
  for t in 1..T { s[t] <- BU(s[t - 1], u[t])  o[t] <- A(s[t]) }
}
print log(joint(m | u = acts, o = seen))`),
			regular("second-order", 500_000, `model m() -> (o) {
  s[-1] <- D  s[0] <- D
  for t in 1..T { s[t] <- BS(s[t - 2], s[t - 1])  o[t] <- A(s[t]) }
}
`+likelihood),
			regular("coupled", 500_000, `model m() -> (o) {
  x[0] <- D  y[0] <- D
  for t in 1..T { x[t] <- BS(x[t - 1], y[t - 1])  y[t] <- BS(y[t - 1], x[t - 1])  o[t] <- AS(x[t], y[t]) }
}
`+likelihood),
			regular("gaps", 500_000, plainModel+likelihood),
			regular("hierarchy", 500_000, `model m() -> (o) {
  g <- P  s[0] <- D
  for t in 1..T { s[t] <- BU(s[t - 1], g)  o[t] <- A(s[t]) }
}
`+likelihood),
			regular("sequences", 2_000_000, `const N = 10000
model m() -> (o) {
  for i in 1..N {
    s[i, 0] <- D
    for t in 1..T / N { s[i, t] <- B(s[i, t - 1])  o[i, t] <- A(s[i, t]) }
  }
}
`+likelihood),
		},
	}, {
		title: "Regular loops: three ways to write one, and counting",
		cases: []benchmark{{"model-chain-for", threeWays}, {"sum", counting}, {"count-into-var", countingIntoVar}},
	}}
}

func regular(shape string, steps int, script string) benchmark {
	return benchmark{fmt.Sprintf("%s-%d", shape, steps), func(t *trial) measurement {
		t.write("case.sd", loopDeclarations+script)
		peer, ours := t.peer("loops.py", shape, steps), t.time("case.sd")
		return t.compare(ours.process, ours.values, peer, 1e-9)
	}}
}

func threeWays(t *trial) measurement {
	peer := t.peer("loops.py", "plain", 1_000_000)
	var took []float64
	for _, script := range []string{
		plainModel + likelihood,
		"print log(D ; chain(t in 1..T, B ; copy ; id[S] * (A ; flip(seen[t]))) ; discard)",
		"var q = D\nfor t in 1..T { set q = q ; B ; copy ; id[S] * (A ; flip(seen[t])) }\nprint log(q ; discard)",
	} {
		t.write("case.sd", loopDeclarations+script)
		ours := t.time("case.sd")
		took = append(took, t.compare(ours.process, ours.values, peer, 1e-9).sdc)
	}
	what := fmt.Sprintf("the slowest of %s, %s and %s, over the fastest", seconds(took[0]), seconds(took[1]), seconds(took[2]))
	return figures(under(what, slices.Max(took)/slices.Min(took), 2, times))
}

func counting(t *trial) measurement {
	t.write("case.sd", loopDeclarations+"print sum(t in 1..T, seen[t])")
	peer, ours := t.peer("loops.py", "count", 1_000_000), t.time("case.sd")
	return figures(under("a million observations", t.compare(ours.process, ours.values, peer, 0).sdc, 0.05, seconds))
}

// countingIntoVar adds a count in each round, to a table of 400 entries and to one of 40,000.
func countingIntoVar(t *trial) measurement {
	t.peer("loops.py", "count", 1_000_000)
	timeOf := func(size int) float64 {
		t.write("case.sd", loopDeclarations+fmt.Sprintf(`wire K = %d
var counts = ones[K * O]
for t in 1..T { set counts = counts + K[t %% size(K)] * seen[t] }
print counts ; discard[K * O]`, size))
		return t.time("case.sd").process
	}
	small, large := timeOf(20), timeOf(2000)
	return figures(under(fmt.Sprintf("%s into 40,000 entries, over %s into 400", seconds(large), seconds(small)), large/small, 1.5, times))
}
