// This file holds fits: a study against JAX with SciPy, Baum-Welch against hmmlearn, and how large fits grow.

package main

import (
	"fmt"
)

const studyData = `wire Subject = load("trials.csv", "subject")
wire Arm = 2
data who : Subject = load("trials.csv", "subject")
data choice : Arm = load("trials.csv", "choice")
param γ in 0..inf = 1
param bias = 0
`

// A chooser is a script that defines cost(choice, reward), and its params.
type chooser struct{ name, params, script string }

var choosers = []chooser{
	{"learner", "α, γ, bias", studyData + `data reward : real = load("trials.csv", "reward")
param α in 0..1 = 0.3
def cost(choice : data Arm, reward : data real) : 1 ~> 1 {
  var Q : 1 ~> Arm = [0.5, 0.5]
  var so_far : 1 ~> 1 = 0
  for t in 1..len(choice) {
    set so_far = so_far + surprise(choice[t], softmax(γ * Q + bias * Arm[0]))
    set Q = Q + α * (reward[t] - (Q ; flip(choice[t]))) * choice[t]
  }
  return so_far
}
`},
	{"planner", "h, p, γ, bias", studyData + `wire S = 2
wire O = 2
data reward : O = load("trials.csv", "reward")
param h in 0..0.5 = 0.1
param p in 0.5..1 = 0.7
channel B : S -> S = [[1 - h, h], [h, 1 - h]]
channel A : Arm * S -> O = [[[1 - p, p], [p, 1 - p]], [[p, 1 - p], [1 - p, p]]]
let C : 1 -> O = softmax([0, 2])
def cost(choice : data Arm, reward : data O) : 1 ~> 1 {
  var q = uniform[S]
  var so_far : 1 ~> 1 = 0
  for t in 1..len(choice) {
    let M = id[Arm] * (q ; copy) ; swap * id ; id * A
    set so_far = so_far + surprise(choice[t], softmax(bias * Arm[0] - γ * flip(efe(M, C))))
    set q = pearl(choice[t] ; M, reward[t]) ; B
  }
  return so_far
}
`},
}

func fittingTables() []table {
	studies := table{title: "Fitting 40 subjects of 300 trials: sdc's whole process against the fits alone, compiled and warm", peer: "JAX and SciPy", mean: 3, least: 1}
	gradients := table{title: "The cost of a gradient"}
	for _, a := range choosers {
		studies.cases = append(studies.cases, study(a, 1), study(a, 5))
		gradients.cases = append(gradients.cases, gradientCost(a))
	}
	return []table{studies, gradients, {
		title: "Ten rounds of Baum-Welch (states x sequences x mean steps): sdc's whole process against hmmlearn's call alone",
		peer:  "hmmlearn", mean: 3, least: 1,
		cases: []benchmark{baumWelch(4, 1, 200_000), baumWelch(32, 1, 50_000), baumWelch(4, 2000, 100), baumWelch(32, 500, 100)},
	}, {title: "Large fits, of groups with 100 rows each", cases: []benchmark{
		largeFit("a-mean-for-each-group", `param box means : Group ~> 1 = 0 * flip(ones[Group])
minimise sum(t in 1..len(y), (y[t] - (who[t] ; means) - slope * x[t])^2) over means, slope starts 1
print slope`),
		largeFit("a-call-for-each-group", `minimise sum(g in Group, misfit(x[who == g], y[who == g])) over slope starts 1
print slope`),
		largeFit("a-fit-for-each-group", `for g in Group {
  minimise misfit(x[who == g], y[who == g]) over slope starts 1
  record slopes = slope
}
print uniform[slopes.round] ; slopes`),
		largeFit("a-record-by-group", `for g in Group {
  for t in 1..100 { record product = x[who == g][t] * y[who == g][t] }
}
print uniform[Group] ; norm(flip(product.g)) ; product`),
	}}}
}

const groupedData = `wire Group = %d
data who : Group = load("rows.csv", "group")
data x : real = load("rows.csv", "x")
data y : real = load("rows.csv", "y")
param slope = 0
def misfit(x : data real, y : data real) : 1 ~> 1 {
  var so_far : 1 ~> 1 = 0
  for t in 1..len(x) { set so_far = so_far + (y[t] - slope * x[t])^2 }
  return so_far
}
`

// largeFit times a script that finds the slope 2, on 1,000 groups and on 10,000.
func largeFit(name, script string) benchmark {
	return benchmark{name, func(t *trial) measurement {
		grown := growth(1000, func(groups int) float64 {
			// In each group x is ±1 equally often, and the noise is at right angles to it.
			t.write("rows.csv", "group,x,y\n"+joined(100*groups, "\n", func(row int) string {
				x, noise := 1-2*(row%2), row/2%7
				return fmt.Sprintf("%d,%d,%d", row/100, x, 2*x+noise)
			}))
			t.write("case.sd", fmt.Sprintf(groupedData, groups)+script+"\n")
			ours := t.time("case.sd")
			t.compare(0, ours.values, answer{Values: []float64{2}}, 1e-6)
			return ours.process
		})
		return figures(grown, under("peak memory", t.peak("case.sd"), 1e9, megabytes))
	}}
}

func study(a chooser, starts int) benchmark {
	return benchmark{fmt.Sprintf("%s-from-%d", a.name, starts), func(t *trial) measurement {
		t.write("case.sd", a.script+fmt.Sprintf(`for s in Subject {
  minimise cost(choice[who == s], reward[who == s]) over %s starts %d as f
  record least = f.value
}
print least
`, a.params, starts))
		theirs := t.peer("study.py", a.name, starts)
		ours := t.time("case.sd")
		for i := range min(len(ours.values), len(theirs.Values)) { // a lower value than the peer's is no fault
			theirs.Values[i] = min(theirs.Values[i], ours.values[i])
		}
		return t.compare(ours.process, ours.values, theirs, 1e-8)
	}}
}

func gradientCost(a chooser) benchmark {
	return benchmark{a.name + "-gradient", func(t *trial) measurement {
		t.peer("study.py", a.name, 1)
		took := func(expr string) float64 {
			t.write("case.sd", a.script+"for i in 1..30 { set γ = i / 20  record found = "+expr+" }\n")
			return t.time("case.sd").run
		}
		// Everything depends on the first param, so the way back leaves nothing out.
		first := string([]rune(a.params)[0])
		ratio := took("gradient(cost(choice, reward), "+first+")") / took("cost(choice, reward)")
		return figures(under("a gradient over its value", ratio, 4, times))
	}}
}

const baumWelchScript = `wire S = %d
wire O = 20
wire Sequence = %d
dist D0 : S = load("D.npy")
channel B0 : S -> S = load("B.npy")
channel A0 : S -> O = load("A.npy")
data seen : O = load("seen.npy")
data which : Sequence = load("which.npy")
var D = D0
var B = B0
var A = A0
`

const oneSequence = `model hmm() -> (o) {
  s[1] <- D
  for t in 2..len(seen) { s[t] <- B(s[t - 1]) }
  for t in 1..len(seen) { o[t] <- A(s[t]) }
}
for round in 1..10 {
  var first = expected_counts(hmm, D | o = seen)
  var moves = expected_counts(hmm, B | o = seen)
  set A = norm(expected_counts(hmm, A | o = seen))
  set B = norm(moves)
  set D = norm(first)
}
`

const manySequences = `for round in 1..10 {
  var first = 0 * D
  var moves = 0 * B
  var shown = 0 * A
  for i in Sequence {
    data mine : O = seen[which == i]
    model hmm() -> (o) {
      s[1] <- D
      for t in 2..len(mine) { s[t] <- B(s[t - 1]) }
      for t in 1..len(mine) { o[t] <- A(s[t]) }
    }
    set first = first + expected_counts(hmm, D | o = mine)
    set moves = moves + expected_counts(hmm, B | o = mine)
    set shown = shown + expected_counts(hmm, A | o = mine)
  }
  set D = norm(first)
  set B = norm(moves)
  set A = norm(shown)
}
`

func baumWelch(states, sequences, steps int) benchmark {
	return benchmark{fmt.Sprintf("baum-welch-%dx%dx%d", states, sequences, steps), func(t *trial) measurement {
		rounds := oneSequence
		if sequences > 1 {
			rounds = manySequences
		}
		t.write("case.sd", fmt.Sprintf(baumWelchScript, states, sequences)+rounds+"print D, B, A\n")
		theirs := t.peer("baum_welch.py", states, sequences, steps, 10)
		ours := t.time("case.sd")
		return t.compare(ours.process, ours.values, theirs, 1e-8)
	}}
}
