// This file holds hidden Markov models, against hmmlearn and Numba.

package main

import "fmt"

func hmmScript(states int, statement string) string {
	return fmt.Sprintf(`wire S = %d
wire O = 20
dist D : S = load("D.npy")
channel B : S -> S = load("B.npy")
channel A : S -> O = load("A.npy")
data seen : O = load("seen.npy")
const T = len(seen)
model hmm() -> (o) {
  s[1] <- D
  for t in 2..T { s[t] <- B(s[t - 1]) }
  for t in 1..T { o[t] <- A(s[t]) }
}
%s
`, states, statement)
}

// hmmTasks are the expressions that are timed. All but the likelihood are saved, as result.npy.
var hmmTasks = [][2]string{
	{"likelihood", "log(joint(hmm | o = seen))"},
	{"viterbi", "argmax(joint(hmm, s | o = seen))"},
	{"marginals", "marginals(hmm, s | o = seen)"},
}

func hmmTables() []table {
	const title = "Hidden Markov models (states x steps): sdc's whole process against "
	library := table{title: title + "hmmlearn's call alone", peer: "hmmlearn", mean: 3, least: 1}
	byHand := table{title: title + "a compiled loop written by hand", peer: "Numba"}
	for _, size := range [][2]int{{2, 2_000_000}, {4, 1_000_000}, {16, 500_000}, {48, 100_000}, {160, 20_000}, {400, 5_000}} {
		for _, task := range hmmTasks {
			library.cases = append(library.cases, decoding("hmmlearn", task[0], task[1], size[0], size[1]))
			byHand.cases = append(byHand.cases, decoding("numba", task[0], task[1], size[0], size[1]))
		}
	}
	return []table{library, byHand, {
		title: "Hidden Markov models: memory, and ten times the steps with 16 states",
		cases: []benchmark{
			{"likelihood-memory", likelihoodMemory},
			linear("marginals", "print marginals(hmm, s | o = seen)"),
			linear("entropy", "print entropy(joint(hmm, s, o))"),
			linear("vfe", "print vfe[O^T](joint(hmm, s, o), infer(hmm, s | o = seen), tensor(t in 1..T, seen[t]))"),
		},
	}}
}

func decoding(peer, task, expr string, states, steps int) benchmark {
	return benchmark{fmt.Sprintf("%s-%s-%dx%d", peer, task, states, steps), func(t *trial) measurement {
		t.write("case.sd", hmmScript(states, ""))
		theirs := t.peer("hmm.py", peer+"-"+task, states, steps)
		if task == "likelihood" {
			ours := t.time("eval", "case.sd", expr)
			return t.compare(ours.process, ours.values, theirs, 1e-9)
		}
		ours := t.time("eval", "case.sd", expr, "-o", "result.npy")
		return t.compare(ours.process, t.peer("hmm.py", "summarise", states, steps).Values, theirs, 1e-9)
	}}
}

func likelihoodMemory(t *trial) measurement {
	const states, steps = 2, 10_000_000
	t.write("case.sd", hmmScript(states, "print "+hmmTasks[0][1]))
	t.peer("hmm.py", "write", states, steps)
	return figures(under("peak memory at 10 million steps", t.peak("case.sd"), 200e6, megabytes))
}

func linear(task, statement string) benchmark {
	return benchmark{task + "-growth", func(t *trial) measurement {
		const states = 16
		t.write("case.sd", hmmScript(states, statement))
		return figures(growth(10_000, func(steps int) float64 {
			t.peer("hmm.py", "write", states, steps)
			return t.time("case.sd").process
		}))
	}}
}
