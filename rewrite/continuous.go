package rewrite

// Claims on real wires. A density may exceed 1, a point has none, and an integral may diverge,
// so only the laws that hold for all kernels are used.

import (
	"slices"

	"sdc/diagram"
)

// kernelLaws are the laws that hold on real wires too.
const kernelLaws = lawChannel | lawFunction | lawSum | lawSignedSum | lawUnshare

// Continuous reports whether some diagrams, or some rules, have a real wire.
func Continuous(rules []Rule, diagrams ...*diagram.Diagram) bool {
	return slices.ContainsFunc(diagrams, func(d *diagram.Diagram) bool { return d.Continuous }) ||
		slices.ContainsFunc(rules, func(r Rule) bool { return r.Left.Continuous || r.Right.Continuous })
}

// isKernel reports whether d is made of channels with no wire bent back, so that no integral in it can diverge.
func isKernel(d *diagram.Diagram) bool {
	kernel := true
	diagram.Walk(func(part *diagram.Diagram) {
		switch part.Op {
		case diagram.OpID, diagram.OpSwap, diagram.OpCopy, diagram.OpDiscard, diagram.OpSeq, diagram.OpPar,
			diagram.OpRepeat, diagram.OpNamed, diagram.OpPoint:
		case diagram.OpBox:
			kernel = kernel && part.Box.IsChannel()
		default:
			kernel = false
		}
	}, d)
	return kernel
}

// A summary is the mean, the covariance or the collapse of a normal form.
type summary struct {
	of     *form
	symbol *symbol
}

// summary returns the symbol for such an atom. No law looks inside it, so it is a box, but the same for equal insides.
func (n *normaliser) summary(d *diagram.Diagram) *symbol {
	inner := n.formOf(d.Parts[0])
	for _, s := range n.summaries {
		if like := s.symbol.written; like.Op == d.Op && slices.Equal(like.In, d.In) && slices.Equal(like.Out, d.Out) && n.sameForm(s.of, inner) {
			return s.symbol
		}
	}
	s := n.register(&symbol{kind: kindBox, written: d, wires: nonUnit(d.In, d.Out), inputs: len(nonUnit(d.In)), signed: d.Signed})
	n.summaries = append(n.summaries, summary{inner, s})
	return s
}
