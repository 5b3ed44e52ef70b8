package rewrite

// The laws that rewrite one term. Each keeps its value exactly.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/lists"
	"sdc/rewrite/arith"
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
func (h *hypergraph) settle() {
	h.drain()
	// Going back and forth lets one sweep follow a cascade in either direction.
	for backwards, changed := true, h.has(lawCancel); changed; backwards = !backwards {
		changed = false
		count := int32(len(h.edges))
		for step := int32(0); step < count && !h.zero; step++ {
			i := step
			if backwards {
				i = count - 1 - step
			}
			if h.edges[i].symbol != nil && (h.cancel(i) || h.has(lawSupport) && h.useSupport(i)) {
				changed = true
				h.drain()
			}
		}
		h.spend(int(count) / 8)
	}
}

// drain applies the laws that look only at one edge and its neighbours, and then the rules.
func (h *hypergraph) drain() {
	for !h.zero {
		switch {
		case len(h.queue) > 0:
			i := lists.Pop(&h.queue)
			h.queued[i] = false
			if h.edges[i].symbol != nil {
				h.visit(i)
			}
			if len(h.rules) > 0 && !h.factsOnly {
				h.unmatched = append(h.unmatched, i)
			}
		case h.factsOnly:
			return
		case len(h.loose) > 0:
			h.countSize(lists.Pop(&h.loose))
		case len(h.unmatched) > 0:
			slices.Reverse(h.unmatched[min(h.seen, len(h.unmatched)):])
			i := lists.Pop(&h.unmatched)
			h.seen = len(h.unmatched)
			h.useRules(i)
		default:
			return
		}
	}
}

// countSize replaces a variable that nothing touches by the size of its wire.
func (h *hypergraph) countSize(v variable) {
	wire := h.wires[v]
	if wire == nil || h.nodes[v].degree > 0 || h.nodes[v].port {
		return
	}
	h.wires[v] = nil
	if wire.Sized() && wire.Kind != diagram.RealWire {
		h.multiply(arith.Integer(wire.Size))
	} else {
		h.add(edge{symbol: h.sizeOf(wire)})
	}
}

// mostUnfolded bounds the edges that a whole power of a group is written out as.
const mostUnfolded = 1 << 12

func (h *hypergraph) visit(i int32) {
	h.spend(1)
	e := &h.edges[i]
	s := e.symbol
	if s.sharp {
		e.power = arith.One
	}
	switch {
	case s.channel && s.inputs == len(s.wires) && h.has(lawChannel):
		h.zero = h.remove(i).cost // a channel with no output is 1, so its log is 0
		h.fired |= lawChannel
	case !h.factsOnly && (s.kind == kindGroup || s.kind == kindExp) && lists.Repeats(e.args):
		h.replaceInside(i, h.identified(s.inner, e.args))
	case e.cost:
		h.tidyCost(i)
	case s.signed, h.joinTwin(i):
	case s.kind == kindLabel && h.labelAt(e.args[0], i) != nil:
		h.zero = true
		h.fired |= lawFunction
	case h.factsOnly:
	case s.kind == kindPrime:
		h.tidyPrime(i)
	case s.kind == kindGroup && (e.power.IsOne() || e.power.Count() > 0 && e.power.Count()*s.size <= mostUnfolded):
		group := h.remove(i)
		for range group.power.Count() {
			h.insert(s.inner, group.args)
		}
	case s.channel && e.power.IsOne() && h.has(lawChannel):
		h.dropChannel(i)
	}
}

// dropChannel removes a channel whose outputs are distinct, private and unused.
func (h *hypergraph) dropChannel(i int32) {
	outputs := h.edges[i].outputs()
	for _, v := range outputs {
		if h.nodes[v].degree > 1 || h.nodes[v].port {
			return
		}
	}
	h.remove(i)
	for _, v := range outputs {
		h.wires[v] = nil
	}
	h.fired |= lawChannel
}

// joinTwin merges an edge into an equal one: powers add, and equal functions of equal inputs have equal outputs.
func (h *hypergraph) joinTwin(i int32) bool {
	s := h.edges[i].symbol
	isFunction := s.function && h.has(lawFunction)
	keys := len(s.wires)
	if isFunction {
		keys = s.inputs
	}
	twin := h.twinOf(i, keys)
	if twin < 0 {
		return false
	}
	kept, gone := min(i, twin), h.remove(max(i, twin))
	h.push(kept)
	if isFunction {
		h.fired |= lawFunction
		for place := keys; place < len(gone.args); place++ {
			h.merge(h.edges[kept].args[place], gone.args[place])
		}
		return true
	}
	if h.edges[kept].power.Sign() != gone.power.Sign() {
		h.fired |= lawCancel
	}
	h.edges[kept].power = h.edges[kept].power.Plus(gone.power)
	return true
}

// twinOf returns another edge with the same symbol at the same first few variables, or -1.
func (h *hypergraph) twinOf(i int32, keys int) int32 {
	s, args := h.edges[i].symbol, h.edges[i].args[:keys]
	isTwin := func(j int32) bool {
		other := &h.edges[j]
		return j != i && other.symbol == s && !other.cost && h.sameArgs(s, args, other.args[:keys])
	}
	if v := h.leastDegree(args); v != unset && h.nodes[v].degree <= fewEdges {
		for j := range h.around(v) {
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
	if j, ok := h.twins[key]; ok && isTwin(j) {
		return j
	}
	if h.twins == nil {
		h.twins = map[uint64]int32{}
	}
	h.twins[key] = i
	return -1
}

// labelAt returns the label that an edge other than skip gives v, or nil.
func (h *hypergraph) labelAt(v variable, skip int32) *symbol {
	if !h.labelled || !h.has(lawFunction) {
		return nil
	}
	for i := range h.around(v) {
		h.spend(1)
		if e := &h.edges[i]; i != skip && e.symbol.kind == kindLabel && !e.cost && (skip < 0 || e.symbol != h.edges[skip].symbol) {
			return e.symbol
		}
	}
	return nil
}

// tidyPrime moves the whole part of a prime's power into the scale.
func (h *hypergraph) tidyPrime(i int32) {
	e := &h.edges[i]
	floor, ok := e.power.Floor()
	if !ok || max(floor, -floor)*e.symbol.prime.Bits() > mostBits {
		return
	}
	h.multiply(h.raised(e.symbol.prime, floor))
	if e.power = e.power.Minus(arith.Integer(floor)); e.power.Sign() == 0 {
		h.remove(i)
	}
}

// tidyCost leaves a cost with the power 1, -1 or 0. The sign cannot come out: at 0 each of the three is +∞.
func (h *hypergraph) tidyCost(i int32) {
	if e := &h.edges[i]; !e.power.IsOne() && e.power.Sign() != 0 {
		h.multiply(e.power.Abs())
		e.power = arith.Integer(e.power.Sign())
	}
}

// identified returns f with the ports merged that have the same variable in args. The later ones are then unused.
func (n *normaliser) identified(f *form, args []variable) *form {
	firstOf := map[variable]variable{}
	ports := firstVariables(len(args))
	places := lists.Map(ports, func(place variable) variable {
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
	return ofSymbol(e.symbol)
}

// replaceInside gives an edge another inside, with the same ports.
func (h *hypergraph) replaceInside(i int32, inner *form) {
	e := h.remove(i)
	h.insert(h.rebuilt(e, inner), e.args)
}

// rebuilt returns what e would be with another inside.
func (n *normaliser) rebuilt(e edge, inner *form) *form {
	switch s := e.symbol; s.kind {
	case kindExp:
		inner = n.exp(inner)
	case kindFrame:
		inner = n.apply(s.op, s.inputs, inner, s.divisor)
	default:
	}
	if inner = n.power(inner, e.power); e.cost {
		return n.cost(inner)
	}
	return inner
}

// useLabels drops the terms inside an edge that make two of its variables equal when they have distinct labels.
func (h *hypergraph) useLabels(i int32) bool {
	e := h.edges[i]
	if !h.labelled || e.symbol.kind != kindGroup && e.symbol.kind != kindExp {
		return false
	}
	inner := e.symbol.inner
	terms := slices.DeleteFunc(slices.Clone(inner.terms), func(t *term) bool {
		if !lists.Repeats(t.ports) {
			return false
		}
		labels := make([]*symbol, len(t.wires))
		for place, v := range t.ports {
			if label := h.labelAt(e.args[place], -1); label != nil {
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
	h.replaceInside(i, &form{wires: inner.wires, terms: terms})
	return true
}
