package rewrite

// Finding a sum again after it was multiplied out: to cancel it against its reciprocal, or to apply a rule to it.

import (
	"slices"

	"sdc/internal/lists"
	"sdc/rewrite/arith"
)

// A quotient is a group that is a sum, to a negative power.
type quotient struct {
	sum   *symbol
	power string
}

// regroupAnchors is how many terms of a sum are looked for, to find the others from.
const regroupAnchors = 3

// regroup uses S^q · S = S^(q+1) for sums S, and the rules whose side is a sum, for as long as it can.
func (n *normaliser) regroup(f *form) *form {
	for len(f.terms) > 1 && !n.regrouping {
		next := n.regroupOnce(f)
		if next == nil {
			break
		}
		f = next
	}
	return f
}

func (n *normaliser) regroupOnce(f *form) *form {
	for i, t := range f.terms {
		for _, e := range t.edges {
			if e.cost || e.symbol.kind != kindGroup || len(e.symbol.inner.terms) < 2 || e.power.Sign() >= 0 ||
				!n.has(lawCancel) || len(e.symbol.inner.terms) > len(f.terms) {
				continue
			}
			if next := n.exchangeSum(f, i, n.cancelling(e)); next != nil {
				return next
			}
		}
		for _, rule := range n.rules {
			if len(rule.patterns) < 2 || n.fuel <= 0 {
				continue
			}
			if next := n.exchangeSum(f, i, rule); next != nil {
				n.fuel, n.last = n.fuel-1, rule
				return next
			}
		}
	}
	return nil
}

func (n *normaliser) exchangeSum(f *form, i int, rule *production) *form {
	host := n.load(f.terms[i])
	for _, p := range rule.patterns[:min(regroupAnchors, len(rule.patterns))] {
		for _, at := range p.matches(host) {
			if next := n.exchange(f, i, n.hole(f.terms[i], p, at), rule, false); next != nil {
				return next
			}
		}
	}
	return nil
}

// cancelling returns the production from S^q times the terms of S, to S^(q+1), where e is S^q.
func (env *environment) cancelling(e edge) *production {
	key := quotient{e.symbol, e.power.Rat().String()}
	if env.quotients[key] == nil {
		from := &form{wires: e.symbol.wires, terms: lists.Map(e.symbol.inner.terms, func(t *term) *term {
			return t.withEdges(append(slices.Clip(t.edges), edge{symbol: e.symbol, args: t.ports, power: e.power}))
		})}
		env.quotients[key] = newProduction("", from, ofEdge(edge{symbol: e.symbol, power: e.power.Plus(arith.One)}))
	}
	return env.quotients[key]
}

// addedUp returns the non-negative sum f with fewer terms, if some of its weights are known to add up: numbers
// such as w and 1 - w, or an entry at each label of a wire.
func (n *normaliser) addedUp(f *form) *form {
	if len(f.terms) < 2 {
		return f
	}
	if opened := n.openConstants(f, false); len(opened.terms) < len(f.terms) && !opened.signed() {
		f = opened
	}
	for n.labelled && n.has(lawSum) && !n.has(lawCases) && len(f.terms) <= smallPart {
		next := n.withoutLabels(f)
		if next == nil {
			break
		}
		f = next
	}
	return f
}

// withoutLabels finds terms that differ only in the label of one variable, and have every label, and makes them one.
func (n *normaliser) withoutLabels(f *form) *form {
	for i, t := range f.terms {
		for j, e := range t.edges {
			if e.symbol.kind != kindLabel || e.symbol.written.Count > 0 || e.symbol.wires[0].Size > min(len(f.terms), mostLabels) {
				continue
			}
			wire := e.symbol.wires[0]
			labels := &form{wires: e.symbol.wires}
			for position := range wire.Size {
				labels.terms = append(labels.terms, ofSymbol(n.label(wire, position)).terms[0])
			}
			rule := newProduction("", labels, single(&term{wires: labels.wires, ports: firstVariables(1)}))
			rest := t.without(j)
			rest.ports = slices.Concat(t.ports, e.args)
			if next := n.exchange(f, i, hole{rest, len(t.ports)}, rule, false); next != nil && len(next.terms) < len(f.terms) {
				return next
			}
		}
	}
	return nil
}
