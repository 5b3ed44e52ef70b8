package draw

// This file follows a diagram, as it was written, from its inputs to its outputs.

import (
	"slices"
	"strconv"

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
	if d, depth = t.unfold(d, depth); isFolded(d) {
		return t.piece(d, in, depth)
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
	case diagram.OpSpread: // other parts read its wires one by one
		if d = t.unrolled(d); t.err != nil {
			return nil
		}
		return t.follow(d, in, depth)
	default:
		return t.piece(d, in, depth)
	}
}

// piece adds something that is drawn in one piece.
func (t *tracer) piece(d *diagram.Diagram, in []strand, depth int) []strand {
	n := t.atom(d)
	n.out, n.depth = variables(d.Out), depth
	model := d
	if d.Op == diagram.OpNorm {
		model = d.Parts[0]
	}
	if model.Op == diagram.OpNet {
		nameEnds(model.Net, in, n.out)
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
func (a *artist) atom(d *diagram.Diagram) node {
	frame := func(kind shape, title string, inside *diagram.Diagram) node {
		return node{shape: kind, label: figure.Plain(title), inside: inside}
	}
	if isFolded(d) {
		return a.box(d)
	}
	switch d.Op {
	case diagram.OpScan:
		return frame(shapePlate, "× "+strconv.Itoa(d.Loop.Steps), d.Parts[0])
	case diagram.OpSumOver:
		return frame(shapePlate, "sum of "+strconv.Itoa(d.Loop.Steps), d.Parts[0])
	case diagram.OpNorm:
		return frame(shapeNorm, "", d.Parts[0])
	case diagram.OpLogBox:
		if f := d.Parts[0]; len(f.In) == 0 {
			return frame(shapeLog, "", diagram.Flip(f))
		}
		return frame(shapeLog, "", asEffect(d.Parts[0]))
	case diagram.OpLog:
		return frame(shapeLog, "log", d.Parts[0].Parts[0])
	case diagram.OpExp, diagram.OpSupport, diagram.OpArgmax, diagram.OpCollapse:
		return frame(shapeFrame, functionName(d.Op), d.Parts[0])
	case diagram.OpSum, diagram.OpQuotient:
		return frame(shapeFrame, "", d)
	default:
		return a.box(d)
	}
}

func (a *artist) box(d *diagram.Diagram) node {
	n := node{shape: shapeBox, label: a.boxLabel(d)}
	switch plain := d.Unnamed(); {
	case len(d.In)+len(d.Out) == 0:
		n.shape = shapeScalar
	case plain.Op == diagram.OpPoint, plain.Op == diagram.OpBox && plain.Box.IsPoint():
		n.shape = shapePoint
	case len(d.In) == 0:
		n.shape = shapeState
	case len(d.Out) == 0:
		n.shape = shapeEffect
	}
	n.reshape(a.Shapes[nameOf(d)], d)
	return n
}

// asEffect bends the outputs of f down into inputs.
func asEffect(f *diagram.Diagram) *diagram.Diagram {
	return diagram.Seq(diagram.Par(f, diagram.ID(f.Out)), diagram.Cap(f.Out))
}
