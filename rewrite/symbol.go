package rewrite

// Symbols: what edges stand for. Each is made once, so equal symbols are the same pointer.

import (
	"math/big"
	"slices"

	"sdc/diagram"
	"sdc/rewrite/arith"
)

type kind uint8

const (
	kindBox    kind = iota
	kindLabel       // a point of a concrete wire
	kindSize        // the size of an abstract wire
	kindPrime       // a prime number, for its roots and its log
	kindLog         // the log of a constant, which is positive
	kindNumber      // any other number that no law looks into
	kindGroup       // inner, which is non-negative and has no factors, held together for a power or a log
	kindExp         // exp of inner: one term that is finite, or else -weight·cost
	kindFrame       // op applied to inner, which no law looks into
)

type symbol struct {
	kind   kind
	hash   uint64
	size   int
	wires  diagram.Type
	inputs int

	// A sharp symbol has only the entries 0 and 1. An unbounded one is signed and may be infinite.
	channel, function, sharp, signed, unbounded bool

	// constant is set if the symbol stands for one number.
	constant *constant
	// sum is set for a scalar that is not negative, and equals a finite sum with coefficients of both signs.
	sum *form
	// written is the diagram of a box, label or size.
	written *diagram.Diagram
	prime   arith.Ratio
	op      diagram.Op
	inner   *form
	divisor *form // of a quotient

	// classes gives places that a symmetry of inner may exchange the same number. It is nil if there are none.
	classes    []int32
	symmetries [][]variable

	// What is known about where the symbol is 0; see support.go.
	positive, examined, bare, holdsSupport bool
	support                                *form
	implies                                []implication
}

func (s *symbol) class(place int) uint64 {
	if s.classes != nil {
		return uint64(s.classes[place])
	}
	return uint64(place)
}

func (s *symbol) isSum() bool { return s.kind == kindFrame && s.op == diagram.OpSum }

func (env *environment) register(s *symbol) *symbol {
	env.count++
	s.hash, s.size = mix(env.count, 1<<63), 1
	if s.inner != nil && s.op != diagram.OpNamed {
		s.size += s.inner.size()
	}
	return s
}

func isUnit(w *diagram.Wire) bool { return w.Size == 1 && w.Kind != diagram.RealWire }

// nonUnit returns the wires of some types that are not of size 1.
func nonUnit(types ...diagram.Type) diagram.Type {
	return slices.DeleteFunc(slices.Concat(types...), isUnit)
}

func (env *environment) box(d *diagram.Diagram) *symbol {
	b := d.Box
	s := env.boxes[b]
	if s == nil {
		s = env.register(&symbol{
			kind: kindBox, written: d, wires: nonUnit(b.In, b.Out), inputs: len(nonUnit(b.In)),
			channel: b.IsChannel(), function: b.Kind == diagram.Function, sharp: b.Kind == diagram.Function,
			signed: b.Signed(), unbounded: b.Kind == diagram.Extended && b.Range == nil,
			positive: !b.Signed() && (b.Positive || b.Range != nil && b.Range[0] > 0),
		})
		env.boxes[b] = s
	}
	return s
}

func (env *environment) label(wire *diagram.Wire, position int) *symbol {
	key := wireValue{wire, position}
	if env.values[key] == nil {
		env.labelled = true
		env.values[key] = env.register(&symbol{
			kind: kindLabel, written: diagram.Point(wire, position), wires: diagram.Type{wire},
			channel: true, function: true, sharp: true,
		})
	}
	return env.values[key]
}

func (env *environment) sizeOf(wire *diagram.Wire) *symbol {
	key := wireValue{wire, -1}
	if env.values[key] == nil {
		discard := diagram.Discard(diagram.Type{wire})
		env.values[key] = env.register(&symbol{kind: kindSize, written: diagram.Seq(diagram.Flip(discard), discard), positive: true})
	}
	return env.values[key]
}

// primeEdges returns edges whose product is the positive number r.
func (env *environment) primeEdges(r arith.Ratio) (edges []edge) {
	env.spend(r.Bits() * (1 + r.Bits()>>10))
	r.Primes(func(prime *big.Int, exponent int) {
		key := prime.String()
		if env.primes[key] == nil {
			value := arith.RatioOf(new(big.Rat).SetInt(prime))
			env.primes[key] = env.register(&symbol{
				kind: kindPrime, prime: value, positive: true, constant: &constant{exact: literal(key), value: value.Interval()},
			})
		}
		edges = append(edges, edge{symbol: env.primes[key], power: arith.Integer(exponent)})
	})
	return edges
}

// intern returns the edge for a group or an exp of inner at args. The order of inner's ports means nothing,
// so the edge has args in the order of the symbol that was made first.
func (env *environment) intern(k kind, inner *form, args []variable) edge {
	key := mix(env.hashForm(inner, false), uint64(k))
	for _, s := range env.frames[key] {
		if s.kind != k {
			continue
		}
		if places, ok := env.isomorphism(s.inner, inner, false); ok {
			return edge{symbol: s, args: pick(args, places)}
		}
	}
	s := env.register(&symbol{kind: k, wires: inner.wires, inputs: len(args), inner: inner, constant: constantOf(k, inner)})
	s.classes, s.holdsSupport = env.portClasses(inner), holdsSupport(inner)
	env.frames[key] = append(env.frames[key], s)
	return edge{symbol: s, args: args}
}

// equality returns the edge that is 1 where two variables on a wire agree.
func (env *environment) equality(wire *diagram.Wire, a, b variable) edge {
	e := env.intern(kindGroup, single(&term{wires: diagram.Type{wire}, ports: []variable{0, 0}}), []variable{a, b})
	e.symbol.sharp = true
	return e
}

// frame returns the opaque symbol for op applied to inner. Only a quotient has a divisor.
// With OpPar it is a signed factor that is kept whole; see product.go.
func (env *environment) frame(op diagram.Op, inputs int, inner, divisor *form) *symbol {
	key := mix(env.hashForm(inner, true), uint64(op))
	for _, s := range env.frames[key] {
		if s.kind == kindFrame && s.op == op && s.inputs == inputs && env.sameForm(s.inner, inner) &&
			(divisor == nil || env.sameForm(s.divisor, divisor)) {
			return s
		}
	}
	s := env.register(&symbol{kind: kindFrame, op: op, wires: inner.wires, inputs: inputs, inner: inner, divisor: divisor})
	switch op {
	case diagram.OpArgmax:
		s.channel, s.function, s.sharp = true, true, true
	case diagram.OpSupport:
		s.sharp = true
	case diagram.OpLogBox:
		s.signed = true
	case diagram.OpSum, diagram.OpNamed, diagram.OpPar, diagram.OpQuotient:
		s.signed = inner.signed() || divisor != nil && divisor.signed()
	default:
	}
	s.unbounded = s.signed
	env.frames[key] = append(env.frames[key], s)
	return s
}
