package rewrite

// Best-first search with rules, from both sides at once, until they meet in one normal form.

import (
	"container/heap"
	"iter"
	"slices"

	"sdc/internal/lists"
)

const (
	// searchWork is shared by the searches for one claim.
	searchWork = 10_000_000
	// A state may be larger than both sides by the growth of mostDetours uses of a rule, and detourSlack more.
	mostDetours = 2
	detourSlack = 4
	// Each search with consequences first gets quickHypothesisWork, and at last hypothesisWork.
	quickHypothesisWork, hypothesisWork = 30_000, 1_500_000
	// It follows states that are so many times larger than those of the other searches.
	hypothesisGrowth = 4
)

// A state is what some uses of rules have made of one side.
type state struct {
	form, normal *form
	parent       *state
	rule         *production
	// priority is lower for a smaller state that is more like the other side. Ties go to the older.
	priority, age int
}

// path returns the states that led to s, without the first.
func (s *state) path() (states []*state) {
	for ; s.parent != nil; s = s.parent {
		states = append(states, s)
	}
	slices.Reverse(states)
	return states
}

type frontier []*state

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(s any)   { *f = append(*f, s.(*state)) }
func (f *frontier) Pop() any     { return lists.Pop((*[]*state)(f)) }
func (f frontier) Less(i, j int) bool {
	return f[i].priority < f[j].priority || f[i].priority == f[j].priority && f[i].age < f[j].age
}

// A stateSet holds states by one of their forms, up to isomorphism.
type stateSet map[uint64][]*state

type searchSide struct {
	frontier
	seen, normals stateSet
	// goal counts the colours of the other side's edges.
	goal map[uint64]int
}

type search struct {
	// The states are forms under n's laws, and are compared under those of full.
	n, full *normaliser
	rules   []*production
	sides   [2]searchSide
	count   int
	// substitutes is set if each step uses a rule at all its matches.
	substitutes bool
	// largest is the size of the largest state that is followed. pruned is set once a larger one was met.
	largest int
	pruned  bool
}

func newSearch(n *normaliser, rules []*production, start ...*form) *search {
	s := &search{n: n, full: n, rules: rules}
	growth := 0
	for _, rule := range rules {
		growth = max(growth, bulk(rule.to)-bulk(rule.from))
	}
	s.largest = slices.Max(lists.Map(start, bulk)) + mostDetours*growth + detourSlack
	for i := range s.sides {
		s.sides[i] = searchSide{seen: stateSet{}, normals: stateSet{}}
	}
	return s
}

// bulk counts the digits of coefficients too, since a rule about sums can change those without end.
func bulk(f *form) int {
	total := f.size()
	for _, t := range f.terms {
		total += t.scale.Bits()
	}
	return total
}

// meet returns a state from each side with the same normal form, if there are any.
func (s *search) meet(start [2]*form) (ends [2]*state, ok bool) {
	for side, f := range start {
		s.sides[1-side].goal = s.features(f)
	}
	reach := func(side int, next *state) bool {
		if s.enter(side, next) {
			ends[side], ends[1-side] = next, s.opposite(side, next)
		}
		return ends[0] != nil && ends[1] != nil
	}
	if reach(0, &state{form: start[0]}) || reach(1, &state{form: start[1]}) {
		return ends, true
	}
	for side := 0; s.sides[0].Len()+s.sides[1].Len() > 0; side = 1 - side {
		if s.sides[side].Len() == 0 {
			continue
		}
		from := heap.Pop(&s.sides[side].frontier).(*state)
		for f, rule := range s.steps(from.form) {
			if reach(side, &state{form: f, parent: from, rule: rule}) {
				return ends, true
			}
		}
	}
	return ends, false
}

func (s *search) steps(f *form) iter.Seq2[*form, *production] {
	if s.substitutes {
		return s.n.substitutions(f, s.rules)
	}
	return s.n.rewrites(f, s.rules, place{maySign: true})
}

// enter adds a state to a side, unless it is already there.
func (s *search) enter(side int, next *state) bool {
	own := &s.sides[side]
	key := s.n.hashForm(next.form, true)
	if slices.ContainsFunc(own.seen[key], func(old *state) bool { return s.n.sameForm(old.form, next.form) }) {
		return false
	}
	s.count++
	next.age, next.priority = s.count, sizeWeight*bulk(next.form)
	for colour, count := range s.features(next.form) {
		next.priority -= min(count, own.goal[colour])
	}
	own.seen[key] = append(own.seen[key], next)
	if bulk(next.form) <= s.largest {
		heap.Push(&own.frontier, next)
	} else {
		s.pruned = true
	}
	return true
}

// opposite notes the normal form of a state, and returns a state of the other side that shares it, or nil.
func (s *search) opposite(side int, next *state) *state {
	if next.normal = next.form; s.full != s.n {
		next.normal = s.full.renew(next.form)
	}
	key := s.n.hashForm(next.normal, true)
	s.sides[side].normals[key] = append(s.sides[side].normals[key], next)
	for _, other := range s.sides[1-side].normals[key] {
		if s.n.sameForm(other.normal, next.normal) {
			return other
		}
	}
	return nil
}

// The priority of a state weighs its size against the features that it shares with its goal.
const (
	sizeWeight    = 4
	featureRounds = 2
)

// features counts the colours of the edges in the first few rounds.
func (s *search) features(f *form) map[uint64]int {
	counts := map[uint64]int{}
	for _, t := range f.terms {
		s.n.colour(t, true, func(round int, colour uint64) {
			if round < featureRounds {
				counts[colour]++
			}
		})
	}
	return counts
}
