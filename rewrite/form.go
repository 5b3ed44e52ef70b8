package rewrite

// Normal forms: sums of terms, each an open hypergraph with an exact coefficient.
// Wires of size 1 are left out everywhere.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

type variable = diagram.Var

// unset marks a variable that is not yet known.
const unset variable = -1

// An edge is a symbol at some variables, raised to a power. Every power of 0 is 0, so power -1 is the
// reciprocal that norm needs and power 0 is the support. With cost set, the edge is -log of all that.
type edge struct {
	symbol *symbol
	args   []variable
	power  arith.Ratio
	cost   bool
}

func (e *edge) signed() bool { return e.cost || e.symbol.signed }

// plain reports whether e is just its symbol.
func (e *edge) plain() bool { return !e.cost && e.power.IsOne() }

func (e *edge) isSupport() bool { return !e.cost && e.power.Sign() == 0 }

func isExp(e edge) bool { return e.symbol.kind == kindExp }

func (e *edge) inputs() []variable  { return e.args[:e.symbol.inputs] }
func (e *edge) outputs() []variable { return e.args[e.symbol.inputs:] }

// A term is scale times the product of its edges, summed over its private variables: those that are not ports.
// The edges that are not signed are its weight. A variable that is several ports makes them equal.
type term struct {
	scale arith.Ratio
	wires diagram.Type // nil for a variable that is gone
	edges []edge
	ports []variable
}

func (t *term) scaled(by arith.Ratio) *term {
	scaled := *t
	scaled.scale = t.scale.Times(by)
	return &scaled
}

func (t *term) withEdges(edges []edge) *term {
	return &term{scale: t.scale, wires: t.wires, edges: edges, ports: t.ports}
}

func (t *term) withPorts(ports []variable) *term {
	return &term{scale: t.scale, wires: t.wires, edges: t.edges, ports: ports}
}

// without returns t with one edge left out.
func (t *term) without(i int) *term { return t.withEdges(slices.Concat(t.edges[:i], t.edges[i+1:])) }

// signedEdge returns the index of the first signed edge, or -1.
func (t *term) signedEdge() int {
	return slices.IndexFunc(t.edges, func(e edge) bool { return e.signed() })
}

func (t *term) wiresOf(vars []variable) diagram.Type {
	wires := make(diagram.Type, len(vars))
	for i, v := range vars {
		wires[i] = t.wires[v]
	}
	return wires
}

// marked returns a flag for each variable, set for those in vars.
func (t *term) marked(vars []variable) []bool { return lists.Marks(len(t.wires), vars) }

// incidence returns the edges at each variable.
func (t *term) incidence() [][]int32 {
	degrees, total := make([]int32, len(t.wires)), 0
	for _, e := range t.edges {
		total += len(e.args)
		for _, v := range e.args {
			degrees[v]++
		}
	}
	lists, block := make([][]int32, len(t.wires)), make([]int32, total)
	for v, degree := range degrees {
		lists[v], block = block[:0:degree], block[degree:]
	}
	for i, e := range t.edges {
		for _, v := range e.args {
			lists[v] = append(lists[v], int32(i))
		}
	}
	return lists
}

// A form is a sum of terms with the same ports. A diagram's ports are its inputs, then its outputs.
type form struct {
	wires diagram.Type
	terms []*term
	// sum is the form as one opaque symbol, once that is needed.
	sum *symbol
}

func single(t *term) *form { return &form{wires: t.wiresOf(t.ports), terms: []*term{t}} }

// ofEdge returns the form of one edge, with a port for each of its places.
func ofEdge(e edge) *form {
	e.args = firstVariables(len(e.symbol.wires))
	return single(&term{wires: e.symbol.wires, edges: []edge{e}, ports: e.args})
}

func ofSymbol(s *symbol) *form { return ofEdge(edge{symbol: s}) }

// reordered returns f with only some of its ports, in a new order. The others are summed over.
func (f *form) reordered(places []variable) *form {
	return &form{wires: pick(f.wires, places), terms: lists.Map(f.terms, func(t *term) *term { return t.withPorts(pick(t.ports, places)) })}
}

func (f *form) scaled(by arith.Ratio) *form {
	return &form{wires: f.wires, terms: lists.Map(f.terms, func(t *term) *term { return t.scaled(by) })}
}

func (f *form) signed() bool {
	return slices.ContainsFunc(f.terms, func(t *term) bool { return t.scale.Sign() < 0 || t.signedEdge() >= 0 })
}

// constant returns the value of f if every entry is one number that is not 0.
func (f *form) constant() (arith.Ratio, bool) {
	if len(f.terms) != 1 || len(f.terms[0].edges) > 0 || lists.Repeats(f.terms[0].ports) {
		return arith.One, false
	}
	return f.terms[0].scale, true
}

// size counts terms and edges, inside frames too. It saturates.
func (f *form) size() int {
	size := len(f.terms)
	for _, t := range f.terms {
		for _, e := range t.edges {
			size = min(size+max(e.power.Count(), 1)*e.symbol.size, 1<<30)
		}
	}
	return size
}

func firstVariables(n int) []variable { return lists.UpTo[variable](n) }

func unsetVariables(n int) []variable { return slices.Repeat([]variable{unset}, n) }

// pick returns the items at some indices.
func pick[T any, I ~int32](items []T, indices []I) []T {
	return lists.Map(indices, func(i I) T { return items[i] })
}

func distinct(vars []variable) []variable { return slices.Compact(slices.Sorted(slices.Values(vars))) }

// subterm makes a term of its own from some edges at variables of t. It keeps the slice. Its ports are the
// variables that are shared, in the order in which they are first met; they are also returned as variables of t.
func (env *environment) subterm(t *term, edges []edge, shared func(variable) bool) (part *term, args []variable) {
	if len(env.numbers) < len(t.wires) {
		env.numbers = make([]variable, 2*len(t.wires))
	}
	places := 0
	for _, e := range edges {
		places += len(e.args)
	}
	part = &term{edges: edges}
	block, met := make([]variable, 0, places), make([]variable, 0, min(places, len(t.wires)))
	for i, e := range edges {
		for _, v := range e.args {
			if env.numbers[v] == 0 {
				met = append(met, v)
				if env.numbers[v] = variable(len(met)); shared(v) {
					part.ports, args = append(part.ports, env.numbers[v]-1), append(args, v)
				}
			}
			block = append(block, env.numbers[v]-1)
		}
		edges[i].args = slices.Clip(block[len(block)-len(e.args):])
	}
	for _, v := range met {
		env.numbers[v] = 0
	}
	part.wires = t.wiresOf(met)
	return part, args
}
