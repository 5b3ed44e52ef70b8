package order

// This file improves an order of elimination by simulated annealing on its elimination tree.
//
// A variable's parent in that tree is the next to be eliminated among those of the table that it leaves. Letting a
// variable change places with its parent changes only those two tables, so a move is cheap to price. Every given table
// joins in where it is first needed, so none has to be moved along, as it would in a tree of products.

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A bucket is the elimination of one variable. Sets of variables hold the numbers of their buckets.
type bucket struct {
	v        Var
	parent   int32
	children []int32
	// neighbours share a given table with v, and separator has the variables of the table that the bucket leaves.
	neighbours, separator bitset
	// size is that of v, and work is size times the entries of that table.
	size, work float64
}

// An eliminationTree has the buckets of a plan's costliest steps.
type eliminationTree struct {
	// buckets has the variables that may move, and then the kept ones, which are in no tree.
	buckets []bucket
	movable int32
	// first lists the variables of the other steps, which are eliminated before.
	first []Var
	// effort estimates the nanoseconds spent on moves.
	effort float64
	// dropped is scratch for rotate.
	dropped bitset
}

// newEliminationTree returns the tree of a plan's order, in which at most so many variables may move.
func newEliminationTree(p *Plan, most int) *eliminationTree {
	t, given, isCostly := &eliminationTree{}, len(p.problem.Scopes), p.costliest(most)
	number := slices.Repeat([]int32{None}, len(p.problem.Sizes))
	enter := func(v Var) {
		number[v] = int32(len(t.buckets))
		t.buckets = append(t.buckets, bucket{v: v, parent: None, size: float64(p.problem.Sizes[v])})
	}
	var scopes [][]Var
	for i, step := range p.Steps {
		if !isCostly[given+i] {
			t.first = append(t.first, step.Summed...)
			continue
		}
		for _, v := range step.Summed {
			enter(v)
		}
		for _, table := range [2]int32{step.A, step.B} {
			if table != None && !isCostly[table] {
				scopes = append(scopes, p.scopes[table])
			}
		}
	}
	t.movable = int32(len(t.buckets))
	for _, v := range p.scopes[len(p.scopes)-1] {
		enter(v)
	}

	words := len(t.buckets)/64 + 1
	room := make(bitset, (2*len(t.buckets)+1)*words)
	for i := range t.buckets {
		t.buckets[i].neighbours, t.buckets[i].separator, room = room[:words], room[words:2*words], room[2*words:]
	}
	t.dropped = room
	for _, scope := range scopes {
		for _, u := range scope {
			for _, v := range scope {
				t.buckets[number[u]].neighbours.add(number[v])
			}
		}
	}
	for i := range t.movable {
		t.fill(i)
	}
	return t
}

// costliest marks the tables that take most to make, with all that is under them, until their steps sum so many variables.
func (p *Plan) costliest(vars int) []bool {
	given, below := len(p.problem.Scopes), p.costsBelow()
	isCostly, q := make([]bool, len(below)), newQueue(len(below))
	q.set(Var(len(below)-1), 0)
	for len(q.heap) > 0 {
		table := int(q.pop())
		if table < given || len(p.Steps[table-given].Summed) > vars {
			continue
		}
		step := p.Steps[table-given]
		if isCostly[table], vars = true, vars-len(step.Summed); step.B != None {
			q.set(Var(step.A), -below[step.A])
			q.set(Var(step.B), -below[step.B])
		}
	}
	return isCostly
}

// fill finds the separator, work and parent of a bucket, when those before it have theirs.
func (t *eliminationTree) fill(i int32) {
	b := &t.buckets[i]
	for j := range b.neighbours.all() {
		if j > i {
			b.separator.add(j)
		}
	}
	for _, child := range b.children {
		b.separator.addAll(t.buckets[child].separator)
	}
	b.separator.remove(i)
	b.work = b.size * t.entries(b.separator)
	for j := range b.separator.all() {
		if j < t.movable {
			t.attach(i, j)
		}
		break
	}
}

func (t *eliminationTree) entries(vars bitset) float64 {
	entries := 1.0
	for i := range vars.all() {
		entries *= t.buckets[i].size
	}
	return entries
}

func (t *eliminationTree) attach(child, parent int32) {
	t.buckets[child].parent, t.buckets[parent].children = parent, append(t.buckets[parent].children, child)
}

// anneal moves variables for some effort, accepting worse moves ever less often. It returns the best order that it met.
func (t *eliminationTree) anneal(effort float64, random *rand.Rand) []Var {
	const hottest, coolest, settling = 0.6, 0.2, 0.9
	var best []Var
	for least := math.Inf(1); t.effort < effort; {
		done := t.effort / effort
		temperature := hottest + (coolest-hottest)*done
		if done > settling {
			temperature = 0
		}
		t.sweep(temperature, effort, random)
		if work := t.work(); work < least && (done > 0.5 || t.effort >= effort) {
			best, least = t.order(best[:0]), work
		}
	}
	return best
}

// sweep sends each variable up or down the tree until a move is refused. Most moves change nothing but the order within
// a clique, and a variable that chose its way afresh at each would seldom get through one.
// It stops early at some effort, since each move next to a variable with very many children is slow.
func (t *eliminationTree) sweep(temperature, effort float64, random *rand.Rand) {
	const longestRise = 30
	// A move may multiply the work by one of these, which are drawn ahead since exp is slow.
	var allowed [32]float64
	for i := range allowed {
		allowed[i] = math.Exp(temperature * random.ExpFloat64())
	}
	luck := func() float64 { return allowed[random.Uint64()%uint64(len(allowed))] }
	t.effort += 500
	for i := int32(0); i < t.movable && t.effort < effort; i++ {
		b, rises := &t.buckets[i], random.Uint64()&1 == 0
		for moves, moved := 0, true; moved; moves++ {
			if rises {
				moved = b.parent != None && moves < longestRise && t.rotate(i, luck())
			} else {
				moved = len(b.children) > 0 && t.rotate(t.costliestChild(b), luck())
			}
		}
	}
}

func (t *eliminationTree) costliestChild(b *bucket) int32 {
	best := b.children[0]
	for _, child := range b.children[1:] {
		if t.buckets[child].work > t.buckets[best].work {
			best = child
		}
	}
	return best
}

// rotate eliminates a variable after its parent, if that multiplies the work of the two by no more than allowed.
func (t *eliminationTree) rotate(up int32, allowed float64) bool {
	rising := &t.buckets[up]
	down := rising.parent
	sinking := &t.buckets[down]
	t.effort += float64((len(rising.children) + len(sinking.children) + 2) * (8 + len(t.dropped)))

	// The sinking bucket takes those children of the rising one that have its variable. It drops from its separator
	// what only the rising one and its other children have.
	for i, word := range sinking.separator {
		t.dropped[i] = word &^ sinking.neighbours[i]
	}
	for _, child := range sinking.children {
		if child != up {
			t.dropped.removeAll(t.buckets[child].separator)
		}
	}
	for _, child := range rising.children {
		if separator := t.buckets[child].separator; separator.has(down) {
			t.dropped.removeAll(separator)
		}
	}
	both := sinking.work * rising.size
	risen, sunk := both/sinking.size, both/t.entries(t.dropped)
	if risen+sunk > allowed*(rising.work+sinking.work) {
		return false
	}

	rising.work, sinking.work = risen, sunk
	for i, word := range sinking.separator {
		rising.separator[i], sinking.separator[i] = word, word&^t.dropped[i]
	}
	sinking.separator.add(up)
	if rising.parent = sinking.parent; rising.parent != None {
		siblings := t.buckets[rising.parent].children
		siblings[slices.Index(siblings, down)] = up
	}
	last := len(sinking.children) - 1
	sinking.children[slices.Index(sinking.children, up)] = sinking.children[last]
	sinking.children = sinking.children[:last]
	children := rising.children
	rising.children = children[:0]
	for _, child := range children {
		if t.buckets[child].separator.has(down) {
			t.attach(child, down)
		} else {
			t.attach(child, up)
		}
	}
	t.attach(down, up)
	return true
}

func (t *eliminationTree) work() (total float64) {
	for i := range t.movable {
		total += t.buckets[i].work
	}
	return total
}

// order appends all variables that are summed to a list, children before their parents.
func (t *eliminationTree) order(vars []Var) []Var {
	vars = append(vars, t.first...)
	var visit func(i int32)
	visit = func(i int32) {
		for _, child := range t.buckets[i].children {
			visit(child)
		}
		vars = append(vars, t.buckets[i].v)
	}
	for i := range t.movable {
		if t.buckets[i].parent == None {
			visit(i)
		}
	}
	return vars
}
