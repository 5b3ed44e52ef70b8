package rewrite

// Hashes that are the same for isomorphic terms.

import "sdc/rewrite/arith"

func mix(a, b uint64) uint64 {
	h := (a*0x9e3779b97f4a7c15 + b + 0x632be59bd9b4e019) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>31) * 0x94d049bb133111eb
	return h ^ h>>29
}

func hashRatio(r arith.Ratio) uint64 {
	if r.IsOne() {
		return 0
	}
	h := uint64(r.Sign() + 2)
	for _, word := range r.Rat().Num().Bits() {
		h = mix(h, uint64(word))
	}
	for _, word := range r.Rat().Denom().Bits() {
		h = mix(h, uint64(word))
	}
	return h
}

func (e *edge) hash() uint64 {
	h := e.symbol.hash + hashRatio(e.power)
	if e.cost {
		return ^h
	}
	return h
}

// hash is the same for terms that are isomorphic but for their scales: a few rounds of colour refinement.
func (env *environment) hash(t *term, ordered bool) uint64 { return env.colour(t, ordered, nil) }

// colour returns the hash of t. If visit is not nil, it is given each edge's colour in each round.
func (env *environment) colour(t *term, ordered bool, visit func(round int, colour uint64)) uint64 {
	rounds := 2
	if len(t.edges) <= 256 {
		rounds = min(2+len(t.edges)/2, 12)
	}
	env.spend(1 + rounds*len(t.edges)/2)
	both := make([]uint64, 2*len(t.wires))
	colours, next := both[:len(t.wires)], both[len(t.wires):]
	for i, v := range t.ports {
		if !ordered {
			i = 0
		}
		colours[v] += mix(1, uint64(i))
	}
	var sum uint64
	for round := range rounds {
		copy(next, colours)
		for i := range t.edges {
			e := &t.edges[i]
			h := e.hash()
			for place, v := range e.args {
				h += mix(colours[v], e.symbol.class(place))
			}
			if sum += mix(h, 0); visit != nil {
				visit(round, h)
			}
			for place, v := range e.args {
				next[v] += mix(h, e.symbol.class(place))
			}
		}
		colours, next = next, colours
	}
	for _, colour := range colours {
		sum += mix(colour, 1)
	}
	return sum
}

func (env *environment) hashForm(f *form, ordered bool) uint64 {
	var sum uint64
	for _, t := range f.terms {
		sum += mix(env.hash(t, ordered), hashRatio(t.scale))
	}
	return sum
}
