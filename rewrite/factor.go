package rewrite

// Splitting a form into factors, once its functions have been moved out of it.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A lifter rewrites the terms of a form over one set of variables. Those that the ports decide are visible,
// and the functions that compute them become the edges of outer.
type lifter struct {
	*normaliser
	outer   term
	visible []bool
	lifted  map[uint64]int
	// done counts the variables that belong to terms already split.
	done int
}

func (n *normaliser) lifter(wires diagram.Type) *lifter {
	l := &lifter{normaliser: n, visible: slices.Repeat([]bool{true}, len(wires))}
	l.outer = term{wires: slices.Clone(wires), ports: firstVariables(len(wires))}
	return l
}

func (l *lifter) fresh(wire *diagram.Wire, visible bool) variable {
	l.outer.wires, l.visible = append(l.outer.wires, wire), append(l.visible, visible)
	return variable(len(l.visible) - 1)
}

func (l *lifter) isVisible(v variable) bool { return l.visible[v] }

// outputsOf returns the variables that hold the function s of some visible inputs.
func (l *lifter) outputsOf(s *symbol, inputs []variable) []variable {
	key := s.hash
	for _, v := range inputs {
		key = mix(key, uint64(v))
	}
	if i, ok := l.lifted[key]; ok && l.outer.edges[i].symbol == s && slices.Equal(l.outer.edges[i].inputs(), inputs) {
		return l.outer.edges[i].outputs()
	}
	if l.lifted == nil {
		l.lifted = map[uint64]int{}
	}
	outputs := lists.Map(s.wires[s.inputs:], func(wire *diagram.Wire) variable { return l.fresh(wire, true) })
	l.lifted[key] = len(l.outer.edges)
	l.outer.edges = append(l.outer.edges, edge{symbol: s, args: slices.Concat(inputs, outputs)})
	l.fired |= noteLift
	return outputs
}

// lift returns the edges of t that stay inside. A variable that is decided twice leaves an equality among them.
func (l *lifter) lift(t *term) (inner []edge) {
	l.spend(4 + 2*len(t.edges))
	local, moved := unsetVariables(len(t.wires)), make([]bool, len(t.edges))
	var decided []variable
	decide := func(vars, as []variable) {
		for i, v := range vars {
			if local[v] == unset {
				local[v], decided = as[i], append(decided, v)
			} else if local[v] != as[i] {
				inner = append(inner, l.equality(t.wires[v], local[v], as[i]))
			}
		}
	}
	decide(t.ports, l.outer.ports)
	if slices.ContainsFunc(t.edges, func(e edge) bool { return e.symbol.function }) {
		try := func(i int32) {
			e := &t.edges[i]
			if moved[i] || !e.symbol.function || e.cost {
				return
			}
			if inputs := pick(local, e.inputs()); !slices.Contains(inputs, unset) {
				moved[i] = true
				decide(e.outputs(), l.outputsOf(e.symbol, inputs))
			}
		}
		for i := range t.edges {
			try(int32(i))
		}
		for incidence := t.incidence(); len(decided) > 0; {
			for _, i := range incidence[lists.Pop(&decided)] {
				try(i)
			}
		}
	}
	inner, l.outer.wires = slices.Grow(inner, len(t.edges)), slices.Grow(l.outer.wires, len(t.wires))
	for v, wire := range t.wires {
		if local[v] == unset {
			local[v] = l.fresh(wire, false)
		}
	}
	for i, e := range t.edges {
		if !moved[i] {
			e.args = pick(local, e.args)
			inner = append(inner, e)
		}
	}
	return inner
}

// split returns factors at visible variables whose product is the sum of some edges over their hidden variables.
func (l *lifter) split(edges []edge) (factors []edge) {
	leader := firstVariables(len(edges))
	find := func(i variable) variable { return diagram.Root(leader, i) }
	firstAt := unsetVariables(len(l.visible) - l.done)
	hidden := make([]bool, len(edges))
	for i, e := range edges {
		for _, v := range e.args {
			if l.visible[v] {
				continue
			}
			first := &firstAt[int(v)-l.done]
			if hidden[i] = true; *first == unset {
				*first = variable(i)
			}
			diagram.Unite(leader, *first, variable(i))
		}
	}
	l.done = len(l.visible)
	order := firstVariables(len(edges))
	slices.SortStableFunc(order, func(a, b variable) int { return int(find(a) - find(b)) })
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && find(order[end]) == order[start] {
			end++
		}
		if !hidden[order[start]] {
			factors = append(factors, edges[order[start]])
			continue
		}
		t, args := l.subterm(&l.outer, pick(edges, order[start:end]), l.isVisible)
		factors = append(factors, l.intern(kindGroup, single(t), args))
	}
	return factors
}

// with returns the lifted functions times some edges at visible variables.
func (l *lifter) with(edges ...edge) *term {
	t := l.outer.withEdges(slices.Concat(l.outer.edges, edges))
	t.wires = slices.Clone(t.wires)
	for v, visible := range l.visible {
		if !visible {
			t.wires[v] = nil
		}
	}
	return t
}

// factorise returns factors at visible variables and a scale whose product is f, which is non-negative.
func (l *lifter) factorise(f *form) (factors []edge, scale arith.Ratio) {
	products := lists.Map(f.terms, func(t *term) []edge { return l.split(l.lift(t)) })
	switch len(products) {
	case 0:
		never := l.intern(kindGroup, &form{}, nil)
		never.symbol.sharp = true
		return []edge{never}, scale
	case 1:
		return products[0], f.terms[0].scale
	}
	factors = l.commonFactors(products)
	// What is left is one sum, scaled so that its coefficients add up to 1.
	scale = arith.Zero
	for _, t := range f.terms {
		scale = scale.Plus(t.scale)
	}
	all, args := l.subterm(&l.outer, slices.Concat(products...), l.isVisible)
	terms, rest := make([]*term, len(products)), all.edges
	for i, product := range products {
		terms[i] = all.withEdges(rest[:len(product)])
		terms[i].scale, rest = f.terms[i].scale.Over(scale), rest[len(product):]
	}
	return append(factors, l.intern(kindGroup, l.reduceTerms(all.wires, terms), args)), scale
}

// commonFactors takes out of some products the least power of each factor that is in them all.
func (l *lifter) commonFactors(products [][]edge) (common []edge) {
	for _, factor := range slices.Clone(products[0]) {
		var places []int
		for _, product := range products {
			l.spend(len(product))
			place := slices.IndexFunc(product, func(e edge) bool {
				return e.symbol == factor.symbol && l.sameArgs(e.symbol, e.args, factor.args)
			})
			if place < 0 {
				break
			}
			if places = append(places, place); product[place].power.Less(factor.power) {
				factor.power = product[place].power
			}
		}
		if len(places) < len(products) {
			continue
		}
		common = append(common, factor)
		for i, place := range places {
			e := &products[i][place]
			if e.power = e.power.Minus(factor.power); e.power.Sign() == 0 {
				products[i] = slices.Delete(products[i], place, place+1)
			}
		}
	}
	return common
}
