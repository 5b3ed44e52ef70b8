// This file holds planning by expected free energy, against NumPy written by hand.

package main

import "fmt"

// A world is a model that peers/worlds.py makes.
type world struct {
	kind                      string
	states, outcomes, actions int
}

func grid(side int) world { return world{"grid", side * side, side * side, 5} }

func dense(states, outcomes, actions int) world { return world{"dense", states, outcomes, actions} }

func (w world) String() string {
	return fmt.Sprintf("%s-%d-%d-%d", w.kind, w.states, w.outcomes, w.actions)
}

// declarations reads the world's arrays, which are in pymdp's layouts.
func (w world) declarations() string {
	return fmt.Sprintf(`wire S = %d
wire O = %d
wire U = %d
channel A : S -> O = load("A.npy", outputs_first)
channel B : S * U -> S = load("B.npy", outputs_first)
box liking : 1 ~> O = load("C.npy")
dist D : S = load("D.npy")
let C = softmax(liking)
`, w.states, w.outcomes, w.actions)
}

func (w world) policies(horizon int) string {
	return w.declarations() + fmt.Sprintf("var G = stepwise_efe(D, B, A, C, %d)\n", horizon)
}

func planningTables() []table {
	return []table{
		{
			title: "`stepwise_efe` of all policies (kind-states-outcomes-actions-horizon)",
			peer:  "NumPy", mean: 4, least: 1.5,
			cases: []benchmark{
				policies(grid(10), 5), policies(grid(10), 7), policies(grid(20), 5), policies(grid(30), 4), policies(grid(30), 6),
				policies(dense(16, 16, 3), 11), policies(dense(64, 64, 4), 8), policies(dense(100, 20, 5), 8), policies(dense(200, 200, 4), 7),
			},
		},
		{
			title: "`sophisticated_efe`, pruned at 1/16", peer: "NumPy", mean: 10, least: 10,
			cases: []benchmark{
				treeSearch(world{"tmaze", 8, 5, 4}, 6), treeSearch(world{"tmaze", 8, 5, 4}, 7),
				treeSearch(dense(10, 4, 3), 5), treeSearch(grid(5), 5),
			},
		},
		{
			title: "`sophisticated_efe` on the T-maze, against pymdp's search of the same tree", peer: "pymdp", mean: 2, least: 2,
			cases: []benchmark{searchWithPymdp(3, 1000), searchWithPymdp(4, 6000)},
		},
		{
			title: "A round of perceiving, planning two steps ahead and acting", peer: "NumPy", mean: 2, least: 2,
			cases: []benchmark{{"agent-10-states", agentRound}},
		},
		{title: "Memory of planning", cases: []benchmark{{"ten-million-policies", manyPolicies}, {"agent-memory", agentMemory}}},
	}
}

func policies(w world, horizon int) benchmark {
	return benchmark{fmt.Sprintf("%v-H%d", w, horizon), func(t *trial) measurement {
		t.write("case.sd", w.policies(horizon))
		peer, ours := t.peer("efe.py", w, horizon), t.time("case.sd")
		return t.compare(ours.run, t.once("eval", "case.sd", "G").values, peer, 1e-9)
	}}
}

func treeSearch(w world, depth int) benchmark {
	return benchmark{fmt.Sprintf("search-%v-H%d", w, depth), func(t *trial) measurement {
		const least = 0.0625
		t.write("case.sd", w.declarations()+fmt.Sprintf("var G = sophisticated_efe(D, B, A, C, %d, 16, %v)\n", depth, least))
		peer, ours := t.peer("tree_search.py", w, depth, least), t.time("case.sd")
		return t.compare(ours.run, t.once("eval", "case.sd", "G").values, peer, 1e-9)
	}}
}

// searchWithPymdp gives pymdp a tree of some nodes, which must be enough.
func searchWithPymdp(depth, nodes int) benchmark {
	return benchmark{fmt.Sprint("pymdp-search-H", depth), func(t *trial) measurement {
		const least = 0.0625
		w := world{"tmaze", 8, 5, 4}
		t.write("case.sd", w.declarations()+fmt.Sprintf("var G = sophisticated_efe(D, B, A, C, %d, 16, %v)\n", depth, least))
		peer, ours := t.peer("pymdp_search.py", w, depth, least, nodes), t.time("case.sd")
		return t.compare(ours.run, t.once("eval", "case.sd", "log(plan(uniform[U], 16 * G))").values, peer, 1e-5)
	}}
}

func manyPolicies(t *trial) measurement {
	t.write("case.sd", grid(10).policies(10))
	t.peer("worlds.py", grid(10))
	return figures(under("peak memory, 5^10 policies", t.peak("case.sd"), 1e9, megabytes))
}

// agent sees a recorded log, over and over, so that both sides must take the same actions.
const agent = `const T = 20000
data seen : O = load("seen.npy")
var belief = D
var taken = 0 * ones[U]
for t in 0..T - 1 {
  set belief = pearl(belief ; graph(A), seen[t % len(seen) + 1])
  var action = argmax(first_action[U](plan(uniform[U^2], stepwise_efe(belief, B, A, C, 2))))
  set belief = belief * action ; B
  set taken = taken + action
}
print belief
print taken / T
`

func agentRound(t *trial) measurement {
	const rounds = 20_000
	w := dense(10, 10, 3)
	t.write("case.sd", w.declarations()+agent)
	peer, ours := t.peer("agent.py", w, rounds), t.time("case.sd", "--set", fmt.Sprint("T=", rounds))
	return t.compare(ours.run/rounds, ours.values, peer, 1e-9)
}

func agentMemory(t *trial) measurement {
	w := dense(10, 10, 3)
	t.write("case.sd", w.declarations()+agent)
	t.peer("agent.py", w, 1)
	short, long := t.peak("case.sd", "--set", "T=20000"), t.peak("case.sd", "--set", "T=200000")
	return figures(under("peak memory of 200,000 rounds over that of 20,000", long/short, 1.25, times))
}
