package rewrite

// Finding a sum again after it was multiplied out: to cancel it against its reciprocal, or to apply a rule to it.

import "slices"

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
			if e.cost || e.symbol.kind != kindGroup || len(e.symbol.inner.terms) < 2 || e.power.sign() >= 0 ||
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
	key := quotient{e.symbol, e.power.rat().String()}
	if env.quotients[key] == nil {
		from := &form{wires: e.symbol.wires, terms: mapped(e.symbol.inner.terms, func(t *term) *term {
			return t.withEdges(append(slices.Clip(t.edges), edge{symbol: e.symbol, args: t.ports, power: e.power}))
		})}
		env.quotients[key] = newProduction("", from, ofEdge(edge{symbol: e.symbol, power: e.power.plus(ratio{})}))
	}
	return env.quotients[key]
}
