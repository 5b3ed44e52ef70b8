package draw

// This file follows a diagram, as it was written, from its inputs to its outputs.

import (
	"slices"

	"sdc/diagram"
	"sdc/internal/draw/figure"
)

// A tracer builds one network.
type tracer struct {
	*artist
	network
	literal bool
}

func (a *artist) trace(d *diagram.Diagram, depth int) *network {
	t := &tracer{artist: a, literal: a.literal && !a.DAG}
	if !a.fits(len(d.In) + len(d.Out)) {
		return &t.network
	}
	var in []strand
	for _, v := range variables(d.In) {
		in = append(in, t.add(node{shape: shapeInput, out: []*variable{v}}, nil)...)
	}
	for _, s := range t.follow(d, in, depth) {
		t.add(node{shape: shapeOutput}, []strand{s})
	}
	return &t.network
}

// follow adds d to the network. Once the budget is spent, the network is of no use and it returns nothing.
func (t *tracer) follow(d *diagram.Diagram, in []strand, depth int) []strand {
	if !t.spend(0, 1+len(d.In)+len(d.Out)) {
		return nil
	}
	switch d.Op {
	case diagram.OpID:
		return in
	case diagram.OpSwap:
		in = t.comb(in)
		return t.comb(slices.Concat(in[d.Count:], in[:d.Count]))
	case diagram.OpCopy:
		out := make([]strand, 2*len(in))
		for i, s := range in {
			out[i], out[len(in)+i] = t.copy(s)
		}
		return out
	case diagram.OpDiscard:
		for i := range in {
			t.add(node{shape: shapeDiscard}, in[i:i+1])
		}
		return nil
	case diagram.OpCap:
		for i, s := range in[:len(in)/2] {
			t.cap(s, in[len(in)/2+i])
		}
		return nil
	case diagram.OpFlip:
		return t.flipped(d.Parts[0], in, depth)
	case diagram.OpSeq:
		return t.sequence(d.Parts, in, depth)
	case diagram.OpRepeat:
		for i := 0; i < d.Count && t.err == nil; i++ {
			in = t.follow(d.Parts[0], in, depth)
		}
		return in
	case diagram.OpPar:
		var out []strand
		for _, part := range d.Parts {
			out = append(out, t.follow(part, in[:len(part.In)], depth)...)
			in = in[len(part.In):]
		}
		return out
	case diagram.OpNet:
		return t.net(d.Net, in, depth)
	case diagram.OpNamed:
		if open, left := t.opens(d, depth); open {
			return t.follow(d.Parts[0], in, left)
		}
	}
	n := atom(d)
	n.out, n.depth = variables(d.Out), depth
	if d.Op == diagram.OpNorm && n.inside.Op == diagram.OpNet { // a query
		nameEnds(n.inside.Net, in, n.out)
	}
	return t.add(n, in)
}

// comb holds strands in their order, in a literal drawing. Two combs keep a swap where it was written.
func (t *tracer) comb(in []strand) []strand {
	if !t.literal || len(in) < 2 {
		return in
	}
	n := node{shape: shapeComb}
	for _, s := range in {
		n.out = append(n.out, s.variable)
	}
	return t.add(n, in)
}

// sequence keeps an effect below the state that follows it, by a link that is not drawn.
func (t *tracer) sequence(parts []*diagram.Diagram, in []strand, depth int) []strand {
	for i, part := range parts {
		last := len(t.nodes) - 1
		in = t.follow(part, in, depth)
		if i > 0 && len(parts[i-1].In) > 0 && len(part.In) == 0 && len(part.Out) > 0 && !t.DAG && t.err == nil {
			t.stack(last, last+1)
		}
	}
	return in
}

// atom returns the node of something that is drawn in one piece.
func atom(d *diagram.Diagram) node {
	frame := func(kind shape, title string, inside *diagram.Diagram) node {
		return node{shape: kind, label: figure.Plain(title), inside: inside}
	}
	switch d.Op {
	case diagram.OpNorm:
		return frame(shapeNorm, "", d.Parts[0])
	case diagram.OpLogBox:
		if f := d.Parts[0]; len(f.In) == 0 {
			return frame(shapeLog, "", diagram.Flip(f))
		}
		return frame(shapeLog, "", asEffect(d.Parts[0]))
	case diagram.OpLog:
		return frame(shapeLog, "log", d.Parts[0].Parts[0])
	case diagram.OpExp, diagram.OpSupport, diagram.OpArgmax:
		return frame(shapeFrame, functionName(d.Op), d.Parts[0])
	case diagram.OpSum, diagram.OpQuotient:
		return frame(shapeFrame, "", d)
	}
	n := node{shape: shapeBox, label: boxLabel(d)}
	switch plain := d.Unnamed(); {
	case len(d.In)+len(d.Out) == 0:
		n.shape = shapeScalar
	case plain.Op == diagram.OpPoint, plain.Op == diagram.OpBox && plain.Box.IsPoint():
		n.shape = shapePoint
	}
	return n
}

// asEffect bends the outputs of f down into inputs.
func asEffect(f *diagram.Diagram) *diagram.Diagram {
	return diagram.Seq(diagram.Par(f, diagram.ID(f.Out)), diagram.Cap(f.Out))
}

// flipped adds the mirror image of d.
func (t *tracer) flipped(d *diagram.Diagram, in []strand, depth int) []strand {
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
	case diagram.OpNamed:
		if open, left := t.opens(d, depth); open {
			return t.follow(diagram.Flip(d.Parts[0]), in, left)
		}
	case diagram.OpBox, diagram.OpPoint, diagram.OpNumber, diagram.OpLogBox:
	default:
		return t.follow(mirror(d), in, depth)
	}
	n := atom(d)
	n.out, n.depth = variables(d.In), depth
	switch {
	case n.inside != nil:
		n.inside = diagram.Flip(n.inside)
	case n.shape == shapePoint:
		n.shape = shapeCopoint
	case len(d.In) > 0 && len(d.Out) > 0:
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
	}
	// Norm and argmax work row by row, so they stay upright and their wires bend round them.
	x := diagram.ID(d.In)
	return diagram.Seq(diagram.Par(diagram.Flip(diagram.Cap(d.In)), diagram.ID(d.Out)), diagram.Par(x, asEffect(d)))
}
