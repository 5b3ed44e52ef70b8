package expand

// This file expands total.

import (
	"sdc/diagram"
	"sdc/typecheck/typed"
)

// total keeps as outputs, first, every wire that leaves a box and is not an output already (13).
func (x *expander) total(e *typed.Expr, f *diagram.Diagram) *diagram.Diagram {
	if f.Weight > nodeCost*diagram.Limit {
		x.tooLarge(e)
	}
	g, err := diagram.Open(diagram.Named(&diagram.Name{}, f), func(d *diagram.Diagram) bool {
		return d.Op == diagram.OpCap || d.Op == diagram.OpFlip && !permutes(d.Parts[0]) || d.Op == diagram.OpNamed && d.Name.OneBox
	})
	if err != nil {
		x.tooLarge(e)
	}
	x.spend(e, nodeCost*len(g.Edges))
	isOutput := make([]bool, len(g.Wires))
	for _, v := range g.Out {
		isOutput[v] = true
	}
	var hidden []diagram.Var
	for _, edge := range g.Edges {
		if bends(edge.Of) {
			x.failf(e, "total needs a diagram without cap, cup or merge")
		}
		for _, v := range edge.Out {
			if !isOutput[v] {
				hidden = append(hidden, v)
			}
		}
	}
	g.Out = append(hidden, g.Out...)
	return diagram.Net(g)
}

func permutes(d *diagram.Diagram) bool {
	op := d.Unnamed().Op
	return op == diagram.OpID || op == diagram.OpSwap
}

// bends reports whether d is a cap, cup or merge of at least one wire.
func bends(d *diagram.Diagram) bool {
	if d.Op == diagram.OpFlip {
		d = d.Parts[0].Unnamed()
	}
	return (d.Op == diagram.OpCap || d.Op == diagram.OpCopy) && len(d.In) > 0
}
