// Backward induction on the graph of an influence diagram: what matters to each decision. It reads no table.

package network

import (
	"slices"

	"sdc/internal/formats/internal/textio"
)

// A Stage is one decision, or at the very start none, with what is needed to weigh its options.
type Stage struct {
	Decision int // or -1
	// Given are the variables that are known by then and that matter, apart from the evidence.
	Given []int
	// Gains are the utilities that the decision can affect. Those past the network's own are the values of later stages.
	Gains []int
	// Factors are the tables that matter, in order, and Evidence the observed variables that do.
	Factors, Evidence []int
	// free are the variables that those tables read but do not set.
	free []int
}

// An induction goes from the last decision to the first. Each stage replaces the utilities that its decision can
// affect by one, their expected sum under the best choice. That is exact because nothing is forgotten (Shachter, 1986).
type induction struct {
	*Network
	setBy    []int   // the factor of each variable, or -1
	children [][]int // by variable
	scopes   [][]int // of the utilities, and then of each stage's value
	live     []int   // the utilities that no stage has replaced
}

// Stages returns a stage for each decision that is not fixed, from the last, and then one for the start.
func (n *Network) Stages(fixed map[int]int) (stages []Stage) {
	in := newInduction(n)
	// knownAt has the first decision that knows each variable. A decision knows itself.
	knownAt := slices.Repeat([]int{textio.NoLimit}, len(n.Variables))
	for i, d := range slices.Backward(n.Decisions) {
		for _, v := range append(slices.Clip(d.Parents), d.Variable) {
			knownAt[v] = i
		}
	}
	for v := range fixed {
		knownAt[v] = -1
	}
	for i, d := range slices.Backward(n.Decisions) {
		if _, isFixed := fixed[d.Variable]; isFixed {
			continue
		}
		affected := in.descendants(d.Variable)
		s := Stage{Decision: d.Variable}
		in.live = slices.DeleteFunc(in.live, func(u int) bool {
			isAffected := slices.ContainsFunc(in.scopes[u], func(v int) bool { return affected[v] })
			if isAffected {
				s.Gains = append(s.Gains, u)
			}
			return isAffected
		})
		in.findRequisite(&s, knownAt, i)
		stages, in.live, in.scopes = append(stages, s), append(in.live, len(in.scopes)), append(in.scopes, s.Given)
	}
	start := Stage{Decision: -1, Gains: in.live}
	in.findRequisite(&start, knownAt, -1)
	return append(stages, start)
}

func newInduction(n *Network) *induction {
	in := &induction{Network: n, setBy: slices.Repeat([]int{-1}, len(n.Variables)), children: make([][]int, len(n.Variables))}
	for i, f := range n.Factors {
		in.setBy[f.Output] = i
		for _, parent := range f.Inputs {
			in.children[parent] = append(in.children[parent], f.Output)
		}
	}
	for i, u := range n.Utilities {
		in.scopes, in.live = append(in.scopes, u.Inputs), append(in.live, i)
	}
	return in
}

// descendants returns v and the chance variables that it can affect.
func (in *induction) descendants(v int) map[int]bool {
	reached := map[int]bool{v: true}
	for queue := []int{v}; len(queue) > 0; queue = queue[1:] {
		for _, child := range in.children[queue[0]] {
			if !reached[child] {
				reached[child], queue = true, append(queue, child)
			}
		}
	}
	return reached
}

// findRequisite fills in what the gains of a stage depend on, by the Bayes-ball algorithm (Shachter, 1998).
// A variable is known if it was so by the decision with the given index.
func (in *induction) findRequisite(s *Stage, knownAt []int, index int) {
	type ball struct {
		at        int
		fromChild bool
	}
	var balls []ball
	for _, u := range s.Gains {
		for _, v := range in.scopes[u] {
			balls = append(balls, ball{v, true})
		}
	}
	reached, wentUp, wentDown := map[int]bool{}, map[int]bool{}, map[int]bool{}
	for ; len(balls) > 0; balls = balls[1:] {
		v, isKnown := balls[0].at, knownAt[balls[0].at] <= index
		if isKnown && !reached[v] && v != s.Decision {
			if reached[v] = true; knownAt[v] < 0 {
				s.Evidence = append(s.Evidence, v)
			} else {
				s.Given = append(s.Given, v)
			}
		}
		// A known variable sends back a ball from a parent. An unknown one passes on a ball from a child.
		if isKnown != balls[0].fromChild && !wentUp[v] && in.setBy[v] >= 0 {
			wentUp[v], s.Factors = true, append(s.Factors, in.setBy[v])
			for _, parent := range in.Factors[in.setBy[v]].Inputs {
				balls = append(balls, ball{parent, true})
			}
		}
		if !isKnown && !wentDown[v] {
			wentDown[v] = true
			for _, child := range in.children[v] {
				balls = append(balls, ball{child, false})
			}
		}
	}
	slices.Sort(s.Factors)
	slices.Sort(s.Given)
	slices.Sort(s.Evidence)
	s.free = slices.DeleteFunc(slices.Concat(s.Evidence, s.Given), func(v int) bool { return wentUp[v] })
	if s.Decision >= 0 {
		s.free = append(s.free, s.Decision)
	}
}

// Affecting returns a decision that is not among the fixed variables and that can affect one of them, or -1 for both.
func (n *Network) Affecting(fixed []int) (decision, variable int) {
	in := newInduction(n)
	for _, d := range n.Inputs {
		if len(fixed) == 0 || slices.Contains(fixed, d) {
			continue
		}
		affected := in.descendants(d)
		if i := slices.IndexFunc(fixed, func(v int) bool { return affected[v] }); i >= 0 {
			return d, fixed[i]
		}
	}
	return -1, -1
}
