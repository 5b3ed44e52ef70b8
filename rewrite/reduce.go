package rewrite

// Products and marginals of forms. Each result is reduced: its sums are multiplied out, and its like terms added.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// marginal sums f over all but its first few ports.
func (n *normaliser) marginal(f *form, count int) *form {
	return n.marginalOn(f, firstVariables(count))
}

// marginalOn sums f over all but some of its ports.
func (n *normaliser) marginalOn(f *form, places []variable) *form {
	f = f.reordered(places)
	return n.reduceTerms(f.wires, f.terms)
}

// times multiplies f entry by entry by g, whose ports are the first few of f's.
func (n *normaliser) times(f, g *form) *form {
	return n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph {
		h := n.load(t)
		h.insert(g, t.ports[:len(g.wires)])
		return h
	})...)
}

// product returns t times f, with the ports of f at args.
func (n *normaliser) product(t *term, f *form, args []variable) *form {
	h := n.load(t)
	h.insert(f, args)
	return n.reduce(t.wiresOf(t.ports), h)
}

func (n *normaliser) reduceTerms(wires diagram.Type, terms []*term) *form {
	return n.reduce(wires, lists.Map(terms, n.load)...)
}

func (n *normaliser) distributes(signed bool) bool {
	return n.has(lawSum) || signed && n.has(lawSignedSum)
}

// reduce returns the normal form of a sum of hypergraphs. It distributes one sum at a time, adding like terms in between.
func (n *normaliser) reduce(wires diagram.Type, hypergraphs ...*hypergraph) *form {
	var done []*term
	for len(hypergraphs) > 0 {
		var terms []*term
		assumed := hypergraphs[0].assumed
		for _, h := range hypergraphs {
			if h.settle(); !h.zero {
				terms = append(terms, h.export())
			}
		}
		hypergraphs = nil
		if len(done) > 0 {
			terms = append(done, terms...)
		}
		done = nil
		for _, t := range n.collect(terms) {
			branches := n.branches(t)
			if branches == nil {
				done = append(done, t)
			}
			for _, h := range branches {
				h.assumed = assumed
			}
			hypergraphs = append(hypergraphs, branches...)
		}
	}
	return n.regroup(&form{wires: wires, terms: done})
}

// branches returns hypergraphs that add up to t, or nil if it has no sum to distribute.
func (n *normaliser) branches(t *term) []*hypergraph {
	i := slices.IndexFunc(t.edges, func(e edge) bool {
		return e.symbol.isSum() && !e.cost && e.power.Count() > 0 && n.distributes(e.symbol.signed)
	})
	if i < 0 {
		return n.cases(t)
	}
	sum := t.edges[i]
	if len(t.edges) > 1 || !t.scale.IsOne() {
		n.fired |= lawSum
	}
	n.distributed = n.distributed || !sum.symbol.signed
	return lists.Map(sum.symbol.inner.terms, func(part *term) *hypergraph {
		h := n.load(t)
		h.reducePower(int32(i), arith.One)
		h.splice(part, sum.args)
		return h
	})
}

// collect adds like terms.
func (n *normaliser) collect(terms []*term) []*term {
	if len(terms) < 2 {
		return terms
	}
	sum := tally{environment: n.environment}
	for _, t := range terms {
		if sum.add(t) && n.mayBeInfinite(t) {
			n.sideConditions++
		}
	}
	if len(sum.terms) < len(terms) {
		n.fired |= lawSum
	}
	return sum.total()
}

// renew returns the normal form, under n's laws, of a form that was made under others.
func (n *normaliser) renew(f *form) *form {
	return n.reduce(f.wires, lists.Map(f.terms, func(t *term) *hypergraph {
		h := n.newHypergraph(t.wires, t.ports, len(t.edges))
		h.scale = t.scale
		for _, e := range t.edges {
			switch s := e.symbol; {
			case s.inner == nil && (e.plain() || len(n.rules) == 0):
				h.add(e)
			case e.plain():
				h.insert(n.renewSymbol(s), e.args)
			default:
				h.insert(n.rebuilt(edge{symbol: &symbol{}, power: e.power, cost: e.cost}, n.renewSymbol(s)), e.args)
			}
		}
		return h
	})...)
}

func (n *normaliser) renewSymbol(s *symbol) *form {
	if n.renewed[s] == nil {
		e := edge{symbol: s}
		n.renewed[s] = n.rebuilt(e, n.renew(inside(&e)))
	}
	return n.renewed[s]
}

// A tally adds up like terms.
type tally struct {
	*environment
	terms []*term
	index map[uint64][]int
}

// find returns the index of the term like t, which is added with scale 0 if there is none.
func (y *tally) find(t *term) int {
	key := y.hash(t, true)
	for _, i := range y.index[key] {
		if y.alike(y.terms[i], t) {
			return i
		}
	}
	if y.index == nil {
		y.index = map[uint64][]int{}
	}
	y.index[key] = append(y.index[key], len(y.terms))
	y.terms = append(y.terms, t.scaled(arith.Zero))
	return len(y.terms) - 1
}

// add adds t, and reports whether it met a like term of the other sign.
func (y *tally) add(t *term) (opposed bool) {
	like := y.terms[y.find(t)]
	opposed = like.scale.Sign()*t.scale.Sign() < 0
	like.scale = like.scale.Plus(t.scale)
	return opposed
}

func (y *tally) total() []*term {
	return slices.DeleteFunc(y.terms, func(t *term) bool { return t.scale.Sign() == 0 })
}
