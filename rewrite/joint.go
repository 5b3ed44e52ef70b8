package rewrite

// Joint weights. Terms whose weights are marginals of one weight are expectations under it, so that inequalities
// about its entropies bear on them all. The facts hold of any weight: a poor choice can only miss a proof.

import (
	"cmp"
	"fmt"
	"slices"

	"sdc/rewrite/arith"
	"sdc/rewrite/cone"
)

const (
	mostJoints = 32
	// mostPlacements bounds the ways in which one term is laid on the variables of a joint.
	mostPlacements = 32
)

// A joint is a non-negative term. The claim's ports have fixed values, and its other variables are random.
type joint struct {
	*linear
	weight *term
	// host has the edges of the weight and the symbols of the costs, for matching.
	host *hypergraph
	// costs has the ways in which atoms are expected costs. covered has each atom that was tried.
	costs   []expectation
	covered map[cone.Atom]bool
	// sets has the sets of variables whose entropies matter.
	sets [][]variable
	// setsDone and blocksDone say for how many of each Shannon's inequalities have been stated.
	setsDone, blocksDone int
	// entropies is a cache, and own has the atoms in it.
	entropies map[string]cone.Vector
	own       map[cone.Atom]bool
	// extended is set if the weight has more in it than any term of the claim.
	extended bool
}

// An expectation is an edge at variables of a joint, and the atom that its expected value is.
type expectation struct {
	edge
	atom cone.Atom
}

func (l *linear) newJoint(weight *term) *joint {
	return &joint{
		linear: l, weight: weight, host: l.load(weight),
		covered: map[cone.Atom]bool{}, entropies: map[string]cone.Vector{}, own: map[cone.Atom]bool{},
	}
}

// signedAtoms returns the signed atoms so far: those of the goal first, and then the largest first.
func (l *linear) signedAtoms() (atoms []cone.Atom) {
	for a, t := range l.atoms.terms {
		if t.signedEdge() >= 0 && !isMixed(t) && !isUnbounded(t) {
			atoms = append(atoms, cone.Atom(a))
		}
	}
	size := func(a cone.Atom) int { return len(l.atom(a).edges) + len(l.atom(a).wires) }
	inGoal := func(a cone.Atom) int {
		if l.problem.Goal[a] != nil {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(atoms, func(a, b cone.Atom) int { return cmp.Or(inGoal(b)-inGoal(a), size(b)-size(a)) })
	return atoms
}

// jointsFor returns joints under which all of some signed atoms are expectations.
func (l *linear) jointsFor(atoms []cone.Atom) (joints []*joint) {
	for _, a := range atoms {
		if t := l.atom(a); len(joints) < mostJoints && !slices.ContainsFunc(joints, func(j *joint) bool { return j.cover(a) }) {
			joints = append(joints, l.newJoint(t.without(t.signedEdge())))
		}
	}
	for _, j := range joints {
		for _, a := range atoms {
			j.cover(a)
		}
	}
	return joints
}

// cover reports whether an atom is the expectation of its signed edge at some variables, and notes where.
func (j *joint) cover(a cone.Atom) bool {
	if found, ok := j.covered[a]; ok {
		return found
	}
	j.covered[a] = false
	t := j.atom(a)
	i := t.signedEdge()
	if i < 0 || isMixed(t) {
		return false
	}
	pattern, e := t.without(i), t.edges[i]
	pattern.ports = slices.Concat(t.ports, e.args)
	for _, image := range j.matchesOf(pattern, j.weight.ports) {
		e.args = image[len(t.ports):]
		terms := j.weighted(j.weight, ofEdge(e), e.args)
		if len(terms) != 1 || !j.alike(t, terms[0]) {
			continue
		}
		if j.covered[a] = true; e.cost {
			j.costs = append(j.costs, expectation{e, a})
			j.host.add(edge{symbol: e.symbol, args: e.args})
			j.mention(e.args)
		}
	}
	return j.covered[a]
}

// matchesOf returns where the ports of t go in maps of its edges to those of the host. The first few are given.
func (j *joint) matchesOf(t *term, given []variable) (images [][]variable) {
	x := newMatcher(j.host, t, j.plan(t, t.ports[:len(given)], -1))
	isPort := t.marked(t.ports)
	for v, edges := range t.incidence() {
		if len(edges) == 0 && !isPort[v] {
			x.image[v] = 0 // it does not matter where this goes
		}
	}
	x.fits = func(_, _ int32) bool { return true }
	x.found = func() bool {
		image := pick(x.image, t.ports)
		if !slices.ContainsFunc(images, func(other []variable) bool { return slices.Equal(image, other) }) {
			images = append(images, image)
		}
		return len(images) == mostPlacements
	}
	if x.bindAll(t.ports, given) {
		x.search(0)
	}
	return images
}

// placements returns likely variables for the ports of t: those at which the host has the same symbols, or else any.
func (j *joint) placements(t *term, given []variable) [][]variable {
	shared := slices.DeleteFunc(slices.Clone(t.edges), func(e edge) bool { return len(j.host.usesOf(e.symbol)) == 0 })
	if images := j.matchesOf(t.withEdges(shared), given); images != nil {
		return images
	}
	return j.matchesOf(t.withEdges(nil), given)
}

// expectedCost returns the terms of the expectation of -log f, with the ports of f at args.
func (j *joint) expectedCost(f *form, args []variable) []*term {
	return j.weighted(j.weight, j.cost(f), args)
}

// random returns the variables among some that are no ports, as a sorted set.
func (j *joint) random(vars []variable) []variable {
	return slices.DeleteFunc(distinct(vars), func(v variable) bool { return slices.Contains(j.weight.ports, v) })
}

// mention notes that the entropy of some variables matters, and returns it.
func (j *joint) mention(vars []variable) cone.Vector {
	set := j.random(vars)
	if !slices.ContainsFunc(j.sets, func(other []variable) bool { return slices.Equal(set, other) }) {
		j.sets = append(j.sets, set)
	}
	return j.entropy(set)
}

// marginalAt returns the weight summed over all variables but its ports and some others.
func (j *joint) marginalAt(vars []variable) (f *form, args []variable) {
	t := j.weight.withPorts(slices.Concat(j.weight.ports, vars))
	return j.reduce(t.wiresOf(t.ports), j.load(t)), t.ports
}

// entropy returns the expected cost of the marginal on some variables. The weight need not add up to 1, so that of
// no variables need not be 0. A marginal is positive wherever the weight is, so all its terms are finite.
func (j *joint) entropy(vars []variable) cone.Vector {
	set := j.random(vars)
	key := fmt.Sprint(set)
	if j.entropies[key] == nil {
		fact := j.relate(nil, j.expectedCost(j.marginalAt(set)))
		for _, a := range slices.Concat(fact.Needs, fact.Gives) {
			j.problem.Finite[a], j.own[a] = true, true
		}
		j.entropies[key] = fact.Sum
	}
	return j.entropies[key]
}

// largerJoints returns joints with variables that no weight of the claim has together.
func (l *linear) largerJoints(joints []*joint, atoms []cone.Atom) (larger []*joint) {
	var weights []*term
	for i, j := range joints {
		glued := j.weight
		for _, other := range joints[i+1:] {
			glued = glue(glued, other.weight)
		}
		if glued != j.weight {
			weights = append(weights, glued)
		}
		for _, cost := range j.costs {
			if times := l.problem.Goal[cost.atom]; times != nil && times.Sign() > 0 && isSummed(cost.symbol) {
				weights = append(weights, j.withPosterior(cost.edge))
			}
		}
	}
	for _, weight := range weights[:min(len(weights), mostJoints)] {
		j := l.newJoint(weight)
		for _, a := range atoms {
			j.cover(a)
		}
		j.extended, larger = true, append(larger, j)
	}
	return larger
}

// isSummed reports whether s is one product, summed over some variables.
func isSummed(s *symbol) bool {
	return s.kind == kindGroup && len(s.inner.terms) == 1 && len(s.inner.terms[0].wires) > len(s.wires)
}

// withPosterior draws the variables that a group sums over, in proportion to what they add to it. That is where the
// variational bound on its log is tight.
func (j *joint) withPosterior(group edge) *term {
	h := j.load(j.weight)
	h.splice(group.symbol.inner.terms[0], group.args)
	h.add(edge{symbol: group.symbol, args: group.args, power: arith.MinusOne})
	return h.export()
}

// glue joins two networks of channels along the start that they share. It returns a if they share none, or all of b.
func glue(a, b *term) *term {
	glued := &term{wires: slices.Clone(a.wires), edges: slices.Clone(a.edges), ports: a.ports}
	image, taken := unsetVariables(len(b.wires)), make([]bool, len(a.edges))
	for place, v := range b.ports {
		image[v] = a.ports[place]
	}
	for waiting := slices.Clone(b.edges); len(waiting) > 0; {
		next := slices.IndexFunc(waiting, func(e edge) bool { return !slices.Contains(pick(image, e.inputs()), unset) })
		if next < 0 {
			return a
		}
		e := waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		args := pick(image, e.inputs())
		for i, twin := range a.edges {
			if !taken[i] && twin.symbol == e.symbol && slices.Equal(twin.inputs(), args) {
				taken[i], args = true, twin.args
				break
			}
		}
		if len(args) < len(e.args) {
			for _, wire := range e.symbol.wires[len(args):] {
				args, glued.wires = append(args, variable(len(glued.wires))), append(glued.wires, wire)
			}
			glued.edges = append(glued.edges, edge{symbol: e.symbol, args: args, power: e.power})
		}
		for place, v := range e.args {
			image[v] = args[place]
		}
	}
	if !slices.Contains(taken, true) || len(glued.edges) == len(a.edges) {
		return a
	}
	return glued
}
