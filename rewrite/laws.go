package rewrite

// The laws that rewrite one term. Each keeps its value exactly.

import (
	"slices"
)

// A law is a set of the laws that can be switched on. Those of wiring always hold.
type law uint32

const (
	lawChannel law = 1 << iota
	lawFunction
	lawSignedSum
	lawSum
	lawNorm
	lawCancel
	lawSupport
	lawLog
	lawExp
	// lawUnshare writes out shared parts, however large. Without it a large part is one opaque frame.
	lawUnshare
	// lawCases writes a sum over a small concrete wire label by label.
	lawCases

	// These are never switched off; they only record what a use of lawNorm came to.
	noteLift
	noteSplit
	noteNormChannel
	noteArgmax

	allLaws = lawCases - 1
	// frameLaws are those that open norm, support, logbox and exp.
	frameLaws = lawNorm | lawCancel | lawSupport | lawLog | lawExp
)

func (n *normaliser) has(l law) bool { return n.laws&l != 0 }

// settle applies laws and rules until none applies.
func (m *mesh) settle() {
	m.drain()
	// Going back and forth lets one sweep follow a cascade in either direction.
	for backwards, changed := true, m.has(lawCancel); changed; backwards = !backwards {
		changed = false
		count := int32(len(m.edges))
		for step := int32(0); step < count && !m.zero; step++ {
			i := step
			if backwards {
				i = count - 1 - step
			}
			if m.edges[i].symbol != nil && (m.cancel(i) || m.has(lawSupport) && m.useSupport(i)) {
				changed = true
				m.drain()
			}
		}
		m.spend(int(count) / 8)
	}
}

// drain applies the laws that look only at one edge and its neighbours, and then the rules.
func (m *mesh) drain() {
	for !m.zero {
		switch {
		case len(m.queue) > 0:
			i := pop(&m.queue)
			m.queued[i] = false
			if m.edges[i].symbol != nil {
				m.visit(i)
			}
			if len(m.rules) > 0 && !m.factsOnly {
				m.unmatched = append(m.unmatched, i)
			}
		case m.factsOnly:
			return
		case len(m.loose) > 0:
			m.countSize(pop(&m.loose))
		case len(m.unmatched) > 0:
			slices.Reverse(m.unmatched[min(m.seen, len(m.unmatched)):])
			i := pop(&m.unmatched)
			m.seen = len(m.unmatched)
			m.useRules(i)
		default:
			return
		}
	}
}

func pop[T any](stack *[]T) T {
	last := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return last
}

// countSize replaces a variable that nothing touches by the size of its wire.
func (m *mesh) countSize(v variable) {
	wire := m.wires[v]
	if wire == nil || m.nodes[v].degree > 0 || m.nodes[v].port {
		return
	}
	m.wires[v] = nil
	if wire.Sized() {
		m.multiply(whole(wire.Size))
	} else {
		m.add(edge{symbol: m.sizeOf(wire)})
	}
}

// mostUnfolded bounds the edges that a whole power of a group is written out as.
const mostUnfolded = 1 << 12

func (m *mesh) visit(i int32) {
	m.spend(1)
	e := &m.edges[i]
	s := e.symbol
	if s.sharp {
		e.power = ratio{}
	}
	switch {
	case s.channel && s.inputs == len(s.wires) && m.has(lawChannel):
		m.zero = m.remove(i).cost // a channel with no output is 1, so its log is 0
		m.fired |= lawChannel
	case !m.factsOnly && (s.kind == kindGroup || s.kind == kindExp) && repeats(e.args):
		m.replaceInside(i, m.identified(s.inner, e.args))
	case e.cost:
		m.tidyCost(i)
	case s.signed, m.joinTwin(i):
	case s.kind == kindLabel && m.labelAt(e.args[0], i) != nil:
		m.zero = true
		m.fired |= lawFunction
	case m.factsOnly:
	case s.kind == kindPrime:
		m.tidyPrime(i)
	case s.kind == kindGroup && (e.power.isOne() || e.power.count() > 0 && e.power.count()*s.size <= mostUnfolded):
		group := m.remove(i)
		for range group.power.count() {
			m.insert(s.inner, group.args)
		}
	case s.channel && e.power.isOne() && m.has(lawChannel):
		m.dropChannel(i)
	}
}

// dropChannel removes a channel whose outputs are distinct, private and unused.
func (m *mesh) dropChannel(i int32) {
	outputs := m.edges[i].outputs()
	for _, v := range outputs {
		if m.nodes[v].degree > 1 || m.nodes[v].port {
			return
		}
	}
	m.remove(i)
	for _, v := range outputs {
		m.wires[v] = nil
	}
	m.fired |= lawChannel
}

// joinTwin merges an edge into an equal one: powers add, and equal functions of equal inputs have equal outputs.
func (m *mesh) joinTwin(i int32) bool {
	s := m.edges[i].symbol
	isFunction := s.function && m.has(lawFunction)
	keys := len(s.wires)
	if isFunction {
		keys = s.inputs
	}
	twin := m.twinOf(i, keys)
	if twin < 0 {
		return false
	}
	kept, gone := min(i, twin), m.remove(max(i, twin))
	m.push(kept)
	if isFunction {
		m.fired |= lawFunction
		for place := keys; place < len(gone.args); place++ {
			m.merge(m.edges[kept].args[place], gone.args[place])
		}
		return true
	}
	if m.edges[kept].power.sign() != gone.power.sign() {
		m.fired |= lawCancel
	}
	m.edges[kept].power = m.edges[kept].power.plus(gone.power)
	return true
}

// twinOf returns another edge with the same symbol at the same first few variables, or -1.
func (m *mesh) twinOf(i int32, keys int) int32 {
	s, args := m.edges[i].symbol, m.edges[i].args[:keys]
	isTwin := func(j int32) bool {
		other := &m.edges[j]
		return j != i && other.symbol == s && !other.cost && m.sameArgs(s, args, other.args[:keys])
	}
	if v := m.quietest(args); v != unset && m.nodes[v].degree <= crowd {
		for j := range m.around(v) {
			if isTwin(j) {
				return j
			}
		}
		return -1
	}
	key := s.hash
	for place, v := range args {
		key += mix(uint64(v), s.class(place))
	}
	if j, ok := m.twins[key]; ok && isTwin(j) {
		return j
	}
	if m.twins == nil {
		m.twins = map[uint64]int32{}
	}
	m.twins[key] = i
	return -1
}

// labelAt returns the label that an edge other than skip gives v, or nil.
func (m *mesh) labelAt(v variable, skip int32) *symbol {
	if !m.labelled || !m.has(lawFunction) {
		return nil
	}
	for i := range m.around(v) {
		m.spend(1)
		if e := &m.edges[i]; i != skip && e.symbol.kind == kindLabel && !e.cost && (skip < 0 || e.symbol != m.edges[skip].symbol) {
			return e.symbol
		}
	}
	return nil
}

// tidyPrime moves the whole part of a prime's power into the scale.
func (m *mesh) tidyPrime(i int32) {
	e := &m.edges[i]
	floor, ok := e.power.floor()
	if !ok || max(floor, -floor)*e.symbol.prime.bits() > mostBits {
		return
	}
	m.multiply(m.raised(e.symbol.prime, floor))
	if e.power = e.power.minus(whole(floor)); e.power.sign() == 0 {
		m.remove(i)
	}
}

// tidyCost leaves a cost with the power 1, -1 or 0. The sign cannot come out: at 0 each of the three is +∞.
func (m *mesh) tidyCost(i int32) {
	if e := &m.edges[i]; !e.power.isOne() && e.power.sign() != 0 {
		m.multiply(e.power.abs())
		e.power = whole(e.power.sign())
	}
}

// identified returns f with the ports merged that have the same variable in args. The later ones are then unused.
func (n *normaliser) identified(f *form, args []variable) *form {
	firstOf := map[variable]variable{}
	ports := firstVariables(len(args))
	places := mapped(ports, func(place variable) variable {
		if _, ok := firstOf[args[place]]; !ok {
			firstOf[args[place]] = place
		}
		return firstOf[args[place]]
	})
	return n.product(&term{wires: f.wires, ports: ports}, f, places)
}

// inside returns the form that an edge applies its frame, power or log to.
func inside(e *edge) *form {
	if e.symbol.inner != nil {
		return e.symbol.inner
	}
	return lone(edge{symbol: e.symbol})
}

// replaceInside gives an edge another inside, with the same ports.
func (m *mesh) replaceInside(i int32, inner *form) {
	e := m.remove(i)
	m.insert(m.rebuilt(e, inner), e.args)
}

// rebuilt returns what e would be with another inside.
func (n *normaliser) rebuilt(e edge, inner *form) *form {
	switch s := e.symbol; s.kind {
	case kindExp:
		inner = n.exp(inner)
	case kindFrame:
		inner = n.apply(s.op, s.inputs, inner, s.divisor)
	}
	if inner = n.power(inner, e.power); e.cost {
		return n.cost(inner)
	}
	return inner
}

// useLabels drops the terms inside an edge that make two of its variables equal when they have distinct labels.
func (m *mesh) useLabels(i int32) bool {
	e := m.edges[i]
	if !m.labelled || e.symbol.kind != kindGroup && e.symbol.kind != kindExp {
		return false
	}
	inner := e.symbol.inner
	terms := slices.DeleteFunc(slices.Clone(inner.terms), func(t *term) bool {
		if !repeats(t.ports) {
			return false
		}
		labels := make([]*symbol, len(t.wires))
		for place, v := range t.ports {
			if label := m.labelAt(e.args[place], -1); label != nil {
				if labels[v] != nil && labels[v] != label {
					return true
				}
				labels[v] = label
			}
		}
		return false
	})
	if len(terms) == len(inner.terms) {
		return false
	}
	m.replaceInside(i, &form{wires: inner.wires, terms: terms})
	return true
}
