package infer

// This file finds the inputs of a model that an answer does not depend on, such as a decision that comes later.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// feedIdleInputs gives any value to each input that has none and that neither the evidence nor a target depends on.
// Unless the targets were listed, it leaves those inputs out of them. It fails if some other input has no value.
func (q *inquiry) feedIdleInputs(evidence []setting, targets []diagram.Var, listed bool) ([]diagram.Var, error) {
	if len(q.network.In) == 0 {
		return targets, nil
	}
	g := q.joint(evidence, targets).Net
	if !listed {
		targets = slices.DeleteFunc(slices.Clone(targets), func(v diagram.Var) bool { return slices.Contains(g.In, v) })
	}
	matters := make([]bool, len(g.Wires))
	for _, v := range targets {
		matters[v] = true
	}
	// A channel whose outputs do not matter sums to 1, whatever its inputs are.
	for _, edge := range slices.Backward(g.Edges) {
		if !isChannel(edge.Of) || slices.ContainsFunc(edge.Out, func(v diagram.Var) bool { return matters[v] }) {
			for _, v := range slices.Concat(edge.In, edge.Out) {
				matters[v] = true
			}
		}
	}
	for _, v := range g.In {
		if name := q.network.NameOf(v); matters[v] || len(targets) == 0 {
			return nil, source.Place{}.Errorf("%s is an input of the model, so it needs a value", name).
				WithHint("give it one: -e " + name + "=…")
		}
		q.given = append(q.given, setting{typed.Feed, v, 0})
	}
	return targets, nil
}

// isChannel reports whether d is plainly made of channels.
func isChannel(d *diagram.Diagram) bool {
	switch op := d.Op; {
	case op == diagram.OpBox:
		return d.Box.IsChannel()
	case op == diagram.OpNamed && d.Name.OneBox:
		return !slices.ContainsFunc(d.Unnamed().Net.Edges, func(edge diagram.Edge) bool { return !isChannel(edge.Of) })
	case op == diagram.OpNamed:
		return isChannel(d.Unnamed())
	}
	return d.Op == diagram.OpID || d.Op == diagram.OpPoint
}
