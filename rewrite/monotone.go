package rewrite

// Monotone contexts: two diagrams that are written alike but for some parts are in the order of those parts.

import (
	"slices"

	"sdc/diagram"
)

// byMonotonicity compares the parts of two diagrams with the same operation at the top.
func (env *environment) byMonotonicity(low, high *diagram.Diagram, cited citations) *argument {
	m := &comparer{environment: env, cited: cited}
	if !m.byParts(low, high) {
		return nil
	}
	return &argument{moves: []move{{reason: combined(m.reasons, ", in a monotone context")}}}
}

// A comparer collects the reasons why parts are in order.
type comparer struct {
	*environment
	cited   citations
	reasons []reason
}

func (m *comparer) inOrder(low, high *diagram.Diagram) bool {
	before := len(m.reasons)
	if m.identical(low, high) || m.byParts(low, high) {
		return true
	}
	m.reasons = m.reasons[:before]
	found := m.normaliser(allLaws).atMost(low, high, m.cited)
	if found != nil {
		m.reasons = append(m.reasons, found.summary())
	}
	return found != nil
}

func (m *comparer) byParts(low, high *diagram.Diagram) bool {
	low, high = low.Unnamed(), high.Unnamed()
	if lows := m.asFactors(low, high); lows != nil {
		return m.byFactors(lows, high.Parts)
	}
	if highs := m.asFactors(high, low); highs != nil {
		return m.byFactors(low.Parts, highs)
	}
	sameType := func(a, b *diagram.Diagram) bool { return slices.Equal(a.In, b.In) && slices.Equal(a.Out, b.Out) }
	if low.Op != high.Op || low.Count != high.Count || !slices.EqualFunc(low.Parts, high.Parts, sameType) {
		return false
	}
	switch low.Op {
	case diagram.OpSum, diagram.OpFlip, diagram.OpExp, diagram.OpSupport:
		return slices.EqualFunc(low.Parts, high.Parts, m.inOrder)
	case diagram.OpLogBox, diagram.OpLog: // a log holds the log-box, which is its negative
		return m.inOrder(high.Parts[0], low.Parts[0])
	case diagram.OpRepeat:
		return !m.isSigned(low.Parts[0]) && m.inOrder(low.Parts[0], high.Parts[0])
	case diagram.OpSeq, diagram.OpPar:
		return m.byFactors(low.Parts, high.Parts)
	default:
		return false
	}
}

// asFactors writes d with the shape of a product that has signed factors, if it is 0 or is the product without its
// scalars. Otherwise it returns nil.
func (m *comparer) asFactors(d, product *diagram.Diagram) []*diagram.Diagram {
	signed := slices.IndexFunc(product.Parts, func(part *diagram.Diagram) bool { return part.Signed })
	if product.Op != diagram.OpPar || signed < 0 {
		return nil
	}
	factors := slices.Clone(product.Parts)
	if len(m.builtIn.formOf(d).terms) == 0 {
		factors[signed] = zeroLike(factors[signed])
		return factors
	}
	kept := slices.IndexFunc(factors, func(part *diagram.Diagram) bool { return m.identical(part, d) })
	if kept < 0 {
		return nil
	}
	// The kept factor has all the wires, so the others are scalars.
	for i := range factors {
		if i != kept {
			factors[i] = diagram.Number(1)
		}
	}
	return factors
}

func zeroLike(d *diagram.Diagram) *diagram.Diagram {
	return diagram.Par(diagram.Number(0), diagram.Discard(d.In), diagram.Flip(diagram.Discard(d.Out)))
}

// isSigned asks the normal form too, since a number that rounds to 0 may be negative.
func (m *comparer) isSigned(d *diagram.Diagram) bool { return d.Signed || m.builtIn.formOf(d).signed() }

// byFactors compares two products. The factors that they share must each have one sign. Of the others, either there is
// just one or none is signed.
func (m *comparer) byFactors(lows, highs []*diagram.Diagram) bool {
	var below, above []*diagram.Diagram
	reversed := false
	for i, d := range lows {
		switch zero := zeroLike(d); {
		case !m.identical(d, highs[i]):
			below, above = append(below, d), append(above, highs[i])
		case !m.isSigned(d) || m.inOrder(zero, d):
		case m.inOrder(d, zero):
			reversed = !reversed
		default:
			return false
		}
	}
	if len(below) > 1 && slices.ContainsFunc(slices.Concat(below, above), m.isSigned) {
		return false
	}
	if reversed {
		below, above = above, below
	}
	return slices.EqualFunc(below, above, m.inOrder)
}
