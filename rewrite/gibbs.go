package rewrite

// Instances of the log-sum inequality: Gibbs' inequality against the kernels that a claim suggests, and log r ≤ r - 1.

import (
	"math/big"
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
	"sdc/rewrite/cone"
)

// fewChoices is the most variables of which every subset is tried.
const fewChoices = 4

// gibbs states that no kernel predicts some variables better than their true conditional does. The kernel is part over
// total. The ports of total are the first few of part's, and part summed over its other ports is at most total.
func (j *joint) gibbs(part, total *form, args []variable) {
	given := args[:len(total.wires)]
	fact := j.relate(j.expectedCost(total, given), j.expectedCost(part, args))
	if !j.mayApply(fact) {
		return
	}
	fact.Sum.AddScaled(big.NewRat(-1, 1), j.mention(args))
	fact.Sum.AddScaled(big.NewRat(1, 1), j.mention(given))
	j.add(fact, j.gibbsReason(part, total, args))
}

// kernels uses Gibbs' inequality for each symbol whose cost is expected. The joint's own marginals would add nothing
// to Shannon's inequalities, unless the joint is an extended one.
func (j *joint) kernels() {
	var edges []edge
	for _, cost := range j.costs {
		if j.extended || !j.own[cost.atom] {
			edges = append(edges, cost.edge)
		}
	}
	if j.extended {
		edges = append(edges, j.weight.edges...)
	}
	for _, e := range edges {
		j.overArguments(e)
		if e.symbol.kind == kindGroup {
			j.overSummands(e)
		}
	}
	j.uniformKernels()
}

// overArguments normalises a symbol over some of its arguments.
func (j *joint) overArguments(e edge) {
	f, places := ofSymbol(e.symbol), firstVariables(len(e.args))
	for _, outputs := range append(subsets(places), places[e.symbol.inputs:]) {
		if len(outputs) == 0 {
			continue
		}
		inputs := slices.DeleteFunc(slices.Clone(places), func(v variable) bool { return slices.Contains(outputs, v) })
		order := slices.Concat(inputs, outputs)
		j.gibbs(j.marginalOn(f, order), j.marginalOn(f, inputs), pick(e.args, order))
	}
}

// overSummands divides what a group adds up by the group, which gives a kernel on some of the variables summed over.
func (j *joint) overSummands(e edge) {
	total := e.symbol.inner
	for _, t := range total.terms {
		isPort := t.marked(t.ports)
		summed := slices.DeleteFunc(firstVariables(len(t.wires)), func(v variable) bool { return isPort[v] })
		for _, outputs := range subsets(summed) {
			opened := t.withPorts(slices.Concat(t.ports, outputs))
			part := j.reduce(t.wiresOf(opened.ports), j.load(opened))
			for _, args := range j.placements(opened, e.args) {
				j.gibbs(part, total, args)
			}
		}
	}
}

// means bounds the cost of each sum by Jensen's inequality: a mean of its terms is at least their geometric mean.
// It tries the sum's own coefficients as the shares, and equal ones.
func (j *joint) means() {
	for _, cost := range j.costs {
		if cost.symbol.kind != kindGroup || len(cost.symbol.inner.terms) < 2 {
			continue
		}
		sum, total := cost.symbol.inner, arith.Zero
		for _, t := range sum.terms {
			total = total.Plus(t.scale)
		}
		j.mean(cost.edge, func(t *term) arith.Ratio { return t.scale.Over(total) })
		j.mean(cost.edge, func(*term) arith.Ratio { return arith.Integer(len(sum.terms)).Inverse() })
	}
}

// mean takes positive shares that add up to 1.
func (j *joint) mean(group edge, shareOf func(*term) arith.Ratio) {
	sum, args := group.symbol.inner, group.args
	var costs []*term
	for _, t := range sum.terms {
		share := shareOf(t)
		costs = append(costs, j.weighted(j.weight.scaled(share), j.cost(single(t.scaled(share.Inverse()))), args)...)
	}
	if fact := j.relate(j.expectedCost(sum, args), costs); j.mayApply(fact) {
		j.add(fact, j.about("Jensen's inequality", group.symbol))
		for _, a := range fact.Needs {
			j.cover(a)
		}
	}
}

// uniformKernels bounds the entropy of each variable by the log of its size, if the claim has anything to set against that.
func (j *joint) uniformKernels() {
	isConstant := func(t *term) bool {
		i := t.signedEdge()
		return i < 0 || len(t.edges[i].args) == 0
	}
	if !slices.ContainsFunc(j.atoms.terms, isConstant) {
		return
	}
	for _, v := range j.random(firstVariables(len(j.weight.wires))) {
		wires := diagram.Type{j.weight.wires[v]}
		ones := single(&term{wires: wires, ports: []variable{0}})
		j.gibbs(ones, j.marginal(ones, 0), []variable{v})
	}
}

// subsets returns all subsets of a few variables. Of more, it returns the whole, none, and each alone.
func subsets(vars []variable) [][]variable {
	if len(vars) > fewChoices {
		return append([][]variable{vars, nil}, slices.Collect(slices.Chunk(vars, 1))...)
	}
	all := [][]variable{nil}
	for _, v := range vars {
		for _, set := range all {
			all = append(all, append(slices.Clip(set), v))
		}
	}
	return all
}

// A weightedRatio is a product of edges at the variables of a non-negative weight.
type weightedRatio struct {
	weight *term
	edges  []edge
}

// tangent states that weight·r ≥ weight·(1 + log r), added over some weights and products r. Adding first lets the
// terms of a sum meet again and cancel its reciprocal.
func (l *linear) tangent(parts ...weightedRatio) {
	var weights, costs, products []*term
	for _, part := range parts {
		weights = append(weights, part.weight)
		for _, e := range part.edges {
			costs = append(costs, l.weighted(part.weight, l.cost(ofEdge(e)), e.args)...)
		}
		products = append(products, part.weight.withEdges(slices.Concat(part.weight.edges, part.edges)))
	}
	above := l.reduceTerms(l.wires, lists.Map(l.settled(products), withoutSupports))
	l.add(l.relate(l.settled(weights), append(costs, l.settled(above.terms)...)), l.because("log x <= x - 1", costs...))
}

// tangents uses log r ≤ r - 1 on all the costs of the goal at once, on each alone, and on each exp.
func (l *linear) tangents(joints []*joint) {
	var whole []weightedRatio
	taken := map[cone.Atom]bool{}
	for _, j := range joints {
		var edges []edge
		var least arith.Ratio
		for _, cost := range j.costs {
			times := l.problem.Goal[cost.atom]
			if times == nil || taken[cost.atom] {
				continue
			}
			taken[cost.atom] = true
			e := edge{symbol: cost.symbol, args: cost.args, power: arith.RatioOf(times)}
			if len(edges) == 0 || e.power.Abs().Less(least) {
				least = e.power.Abs()
			}
			edges = append(edges, e)
		}
		for i, e := range edges {
			edges[i].power, e.power = e.power.Over(least), arith.Integer(e.power.Sign())
			l.tangent(weightedRatio{j.weight, []edge{e}})
		}
		if len(edges) > 0 {
			whole = append(whole, weightedRatio{j.weight.scaled(least), edges})
		}
	}
	l.tangent(whole...)
	for _, a := range atomsOf(l.problem.Goal) {
		t := l.atom(a)
		exps, rest := lists.Partition(t.edges, isExp)
		if len(exps) > 0 && t.signedEdge() < 0 {
			l.tangent(weightedRatio{t.withEdges(rest), exps})
		}
	}
}
