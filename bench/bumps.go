// This file holds tables of wide range: Gaussian bumps on a line, against NumPy in plain float64.

package main

import "fmt"

const bumpScript = `wire S = %d
channel bump : S -> S = norm((s, t) => exp(-(s - t)^2 / 2))
data seen : S = load("seen.npy")
const T = len(seen)
model track() -> (o) {
  s[1] <- uniform[S]
  for t in 2..T { s[t] <- bump(s[t - 1]) }
  for t in 1..T { o[t] <- bump(s[t]) }
}
%s
`

const bumpFilter = `var q : 1 -> S = pearl(uniform[S] ; graph(bump), seen[1])
for t in 2..T { set q = pearl(q ; bump ; graph(bump), seen[t]) }`

func bumpTables() []table {
	return []table{{
		title: "Gaussian bumps (positions x steps): sdc's whole process against a NumPy loop, which loses the tails",
		peer:  "NumPy", mean: 1, least: 1,
		cases: []benchmark{
			tracking("filter", bumpFilter, "q", 50_000),
			tracking("likelihood", "", "log(joint(track | o = seen))", 50_000),
			tracking("viterbi", "", "argmax(joint(track, s | o = seen))", 10_000),
			tracking("marginals", "", "marginals(track, s | o = seen)", 20_000),
		},
	}}
}

func tracking(task, statements, expr string, steps int) benchmark {
	const positions = 300
	return benchmark{fmt.Sprintf("%s-%dx%d", task, positions, steps), func(t *trial) measurement {
		t.write("case.sd", fmt.Sprintf(bumpScript, positions, statements))
		theirs, ours := t.peer("bumps.py", task, positions, steps), t.time("eval", "case.sd", expr, "-o", "result.npy")
		return t.compare(ours.process, t.peer("bumps.py", task, positions, steps, "result.npy").Values, theirs, 1e-9)
	}}
}
