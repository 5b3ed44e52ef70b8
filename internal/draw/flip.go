package draw

// This file traces the mirror image of a diagram.

import (
	"slices"

	"sdc/diagram"
)

// flipped adds the mirror image of d.
func (t *tracer) flipped(d *diagram.Diagram, in []strand, depth int) []strand {
	if d, depth = t.unfold(d, depth); isFolded(d) {
		return t.flippedPiece(d, in, depth)
	}
	switch d.Op {
	case diagram.OpCopy:
		out := make([]strand, len(in)/2)
		for i := range out {
			out[i] = t.merge(in[i], in[len(out)+i])
		}
		return out
	case diagram.OpDiscard:
		var out []strand
		for _, v := range variables(d.In) {
			out = append(out, t.add(node{shape: shapeOnes, out: []*variable{v}}, nil)...)
		}
		return out
	case diagram.OpCap:
		out := make([]strand, len(d.In))
		for i, v := range variables(d.In[:len(out)/2]) {
			out[i], out[len(out)/2+i] = t.spread(shapeCup, v)
		}
		return out
	case diagram.OpBox, diagram.OpPoint, diagram.OpNumber, diagram.OpLogBox:
		return t.flippedPiece(d, in, depth)
	default:
		return t.follow(mirror(d), in, depth)
	}
}

func (t *tracer) flippedPiece(d *diagram.Diagram, in []strand, depth int) []strand {
	n := t.atom(d)
	n.out, n.depth = variables(d.In), depth
	mirrored, hasMirror := map[shape]shape{shapeState: shapeEffect, shapeEffect: shapeState, shapePoint: shapeCopoint, shapeCopoint: shapePoint}[n.shape]
	switch {
	case n.inside != nil:
		n.inside = diagram.Flip(n.inside)
	case hasMirror:
		n.shape = mirrored
	case len(d.In) > 0 && len(d.Out) > 0 && n.label != nil:
		n.label = n.label.Transposed()
	}
	return t.add(n, in)
}

// mirror returns flip(d) with the flip moved one level in.
func mirror(d *diagram.Diagram) *diagram.Diagram {
	parts := make([]*diagram.Diagram, len(d.Parts))
	for i, part := range d.Parts {
		parts[i] = diagram.Flip(part)
	}
	switch d.Op {
	case diagram.OpID:
		return d
	case diagram.OpSwap:
		return diagram.Swap(d.In[d.Count:], d.In[:d.Count])
	case diagram.OpFlip:
		return d.Parts[0]
	case diagram.OpSeq:
		slices.Reverse(parts)
		return diagram.Seq(parts...)
	case diagram.OpPar:
		return diagram.Par(parts...)
	case diagram.OpRepeat:
		return diagram.Repeat(d.Count, parts[0])
	case diagram.OpNet:
		return diagram.Net(mirrorNet(d.Net))
	case diagram.OpSum:
		return diagram.Sum(nil, parts...)
	case diagram.OpSupport:
		return diagram.Support(parts[0])
	case diagram.OpExp:
		return diagram.Exp(nil, parts[0])
	case diagram.OpLog:
		return diagram.Log(diagram.Flip(d.Parts[0].Parts[0]))
	case diagram.OpQuotient:
		if len(d.In)+len(d.Out) == 0 {
			return d
		}
		return diagram.Quotient(nil, parts[0], d.Parts[1])
	default:
		// Norm and argmax work row by row, so they stay upright and their wires bend round them.
		x := diagram.ID(d.In)
		return diagram.Seq(diagram.Par(diagram.Flip(diagram.Cap(d.In)), diagram.ID(d.Out)), diagram.Par(x, asEffect(d)))
	}
}
