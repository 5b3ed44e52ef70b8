// This file holds models with real wires, against statsmodels and hmmlearn.

package main

import "fmt"

const seriesScript = `wire X = real[%d]
wire Y = real[%d]
box F : X.axis ~> X.axis = load("F.npy")
box Q : X.axis ~> X.axis = load("Q.npy")
box H : Y.axis ~> X.axis = load("H.npy")
dist D : X = normal(0, sd: 1)
channel B : X -> X = (x) => normal(F @ x, cov: Q)
channel A : X -> Y = (x) => normal(H @ x, sd: 1)
`

const gaussianOutputsScript = `wire X = %d
wire Y = real
box means : 1 ~> X = load("means.npy")
let D = uniform[X]
channel B : X -> X = load("B.npy")
channel A : X -> Y = (x) => normal(means(x), sd: 2)
`

const observedChain = `data seen : Y = load("seen.npy")
const T = len(seen)
model m() -> (y) {
  x[1] <- D
  for t in 2..T { x[t] <- B(x[t - 1]) }
  for t in 1..T { y[t] <- A(x[t]) }
}
`

func gaussianTables() []table {
	series := table{title: "Series with gaps (dimensions x steps): whole processes", peer: "statsmodels", mean: 2, least: 1}
	outputs := table{title: "Hidden Markov models with Gaussian outputs (states x steps): whole processes", peer: "hmmlearn", mean: 3, least: 1}
	for _, task := range []string{"likelihood", "marginals"} {
		for _, size := range [][2]int{{1, 300_000}, {4, 100_000}, {16, 10_000}, {64, 1_000}} {
			series.cases = append(series.cases, observed("series", task, fmt.Sprintf(seriesScript, size[0], max(1, size[0]/2)), size[0], size[1]))
		}
		for _, size := range [][2]int{{2, 1_000_000}, {16, 200_000}} {
			outputs.cases = append(outputs.cases, observed("hmm", task, fmt.Sprintf(gaussianOutputsScript, size[0]), size[0], size[1]))
		}
	}
	return []table{series, outputs}
}

func observed(model, task, declarations string, size, steps int) benchmark {
	return benchmark{fmt.Sprintf("%s-%s-%dx%d", model, task, size, steps), func(t *trial) measurement {
		t.write("case.sd", declarations+observedChain)
		theirs := t.peer("gaussians.py", model, task, size, steps)
		if task == "likelihood" {
			ours := t.time("eval", "case.sd", "log(joint(m | y = seen))")
			return t.compare(ours.process, ours.values, theirs, 1e-9)
		}
		ours := t.time("eval", "case.sd", "marginals(m, x | y = seen)", "-o", "result.npy")
		return t.compare(ours.process, t.peer("gaussians.py", model, task, size, steps, "summarise").Values, theirs, 1e-8)
	}}
}
