package rewrite

// Equality of forms. Hashes and colours only guide the search: the map that it finds is checked in full.

import (
	"slices"

	"sdc/rewrite/iso"
)

func (env *environment) sameForm(a, b *form) bool {
	_, ok := env.isomorphism(a, b, true)
	return ok
}

// alike reports whether two terms with the same ports differ at most in their scales.
func (env *environment) alike(a, b *term) bool {
	rescaled := *b
	rescaled.scale = a.scale
	return len(a.edges) == len(b.edges) && env.sameForm(single(a), single(&rescaled))
}

// isomorphism returns the port of b that each port of a goes to. If ordered, that is the same port.
func (env *environment) isomorphism(a, b *form, ordered bool) ([]int32, bool) {
	count := vertexCount(a)
	if len(a.wires) != len(b.wires) || len(a.terms) != len(b.terms) || count != vertexCount(b) {
		return nil, false
	}
	env.spend(1 + count/4)
	image := make([]int32, count)
	for v := range image {
		image[v] = int32(v)
	}
	if !env.preserves(a, b, image, ordered) {
		if image = graphOf(ordered, a, b).PairHalves(env.spend); image == nil {
			return nil, false
		}
		for v := range image {
			image[v] -= int32(count)
		}
		if !env.preserves(a, b, image, ordered) {
			return nil, false
		}
	}
	return image[:len(a.wires)], true
}

// vertexCount counts the vertices of a form: its ports, then for each term itself, its variables and its edges.
func vertexCount(f *form) int {
	count := len(f.wires)
	for _, t := range f.terms {
		count += 1 + len(t.wires) + len(t.edges)
	}
	return count
}

func graphOf(ordered bool, forms ...*form) *iso.Graph {
	colours := make([]uint64, 0, len(forms)*vertexCount(forms[0]))
	for _, f := range forms {
		for i := range f.wires {
			if !ordered {
				i = 0
			}
			colours = append(colours, mix(1, uint64(i)))
		}
		for _, t := range f.terms {
			colours = append(colours, mix(2, hashRatio(t.scale)))
			for range t.wires {
				colours = append(colours, 0)
			}
			for i := range t.edges {
				colours = append(colours, t.edges[i].hash())
			}
		}
	}
	return iso.New(colours, func(link func(a, b int32, label uint32)) { eachLink(forms, link) })
}

func eachLink(forms []*form, link func(a, b int32, label uint32)) {
	next := int32(0)
	for _, f := range forms {
		ports := next
		next += int32(len(f.wires))
		for _, t := range f.terms {
			self, vars := next, next+1
			next = vars + int32(len(t.wires))
			for i, v := range t.ports {
				link(ports+int32(i), vars+int32(v), 0)
			}
			for _, e := range t.edges {
				for place, v := range e.args {
					link(next, vars+int32(v), uint32(mix(e.symbol.class(place), 0)))
				}
				next++
			}
			for member := vars; member < next && len(f.terms) > 1; member++ {
				link(self, member, 0)
			}
		}
	}
}

// preserves reports whether a map of vertices is an isomorphism from a to b.
func (env *environment) preserves(a, b *form, image []int32, ordered bool) bool {
	hit := make([]bool, len(image))
	for _, v := range image {
		if v < 0 || int(v) >= len(hit) || hit[v] {
			return false
		}
		hit[v] = true
	}
	places := image[:len(a.wires)]
	for i, place := range places {
		if int(place) >= len(places) || ordered && int(place) != i || a.wires[i] != b.wires[place] {
			return false
		}
	}
	starts, next := make([]int32, len(b.terms)), len(places)
	for i, t := range b.terms {
		starts[i] = int32(next)
		next += 1 + len(t.wires) + len(t.edges)
	}
	image = image[len(places):]
	for _, t := range a.terms {
		i, ok := slices.BinarySearch(starts, image[0])
		if !ok || !env.preservesTerm(t, b.terms[i], image[1:], starts[i]+1, places) {
			return false
		}
		image = image[1+len(t.wires)+len(t.edges):]
	}
	return true
}

func (env *environment) preservesTerm(a, b *term, image []int32, firstVariable int32, places []int32) bool {
	if !a.scale.Equal(b.scale) || len(a.wires) != len(b.wires) || len(a.edges) != len(b.edges) {
		return false
	}
	moved := func(v variable) variable { return variable(image[v] - firstVariable) }
	for v, wire := range a.wires {
		if to := moved(variable(v)); to < 0 || int(to) >= len(b.wires) || b.wires[to] != wire {
			return false
		}
	}
	for i, v := range a.ports {
		if moved(v) != b.ports[places[i]] {
			return false
		}
	}
	var args []variable
	for i, e := range a.edges {
		to := int(image[len(a.wires)+i]-firstVariable) - len(b.wires)
		if to < 0 || to >= len(b.edges) {
			return false
		}
		args = args[:0]
		for _, v := range e.args {
			args = append(args, moved(v))
		}
		other := &b.edges[to]
		if e.symbol != other.symbol || e.cost != other.cost || !e.power.Equal(other.power) || !env.sameArgs(e.symbol, args, other.args) {
			return false
		}
	}
	return true
}

// portClasses gives the ports of f that refinement cannot tell apart the same number. It returns nil if it tells all apart.
func (env *environment) portClasses(f *form) []int32 {
	if len(f.wires) < 2 {
		return nil
	}
	return graphOf(false, f).Classes(len(f.wires), env.spend)
}
