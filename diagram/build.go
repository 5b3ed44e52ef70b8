package diagram

// This file has the constructors of diagrams.

import (
	"slices"

	"sdc/eval/tensor"
	"sdc/internal/source"
)

const greatestWeight = 1 << 60

func node(op Op, in, out Type, parts ...*Diagram) *Diagram {
	d := &Diagram{Op: op, In: in, Out: out, Parts: parts, Weight: 1}
	for _, part := range parts {
		d.include(part)
	}
	if op.IsAtom() {
		d.Weight = 1
	}
	return d
}

func (d *Diagram) include(part *Diagram) {
	d.Signed = d.Signed || part.Signed
	d.Abstract = d.Abstract || part.Abstract
	d.Rolled = d.Rolled || part.Rolled
	d.Continuous = d.Continuous || part.Continuous
	d.Weight = min(d.Weight+part.Weight, greatestWeight)
}

func leaf(op Op, in, out Type) *Diagram {
	d := node(op, in, out)
	d.Abstract = in.Abstract() || out.Abstract()
	d.Continuous = in.Continuous() || out.Continuous()
	return d
}

// ID returns id[t].
func ID(t Type) *Diagram { return leaf(OpID, t, t) }

// Swap returns swap[x, y].
func Swap(x, y Type) *Diagram {
	d := leaf(OpSwap, slices.Concat(x, y), slices.Concat(y, x))
	d.Count = len(x)
	return d
}

// Copy returns copy[t].
func Copy(t Type) *Diagram { return leaf(OpCopy, t, slices.Concat(t, t)) }

// Discard returns discard[t].
func Discard(t Type) *Diagram { return leaf(OpDiscard, t, nil) }

// Cap returns cap[t].
func Cap(t Type) *Diagram { return leaf(OpCap, slices.Concat(t, t), nil) }

// Flip returns the transpose of f. The flips of copy, cap and discard are merge, cup and ones.
func Flip(f *Diagram) *Diagram { return node(OpFlip, f.Out, f.In, f) }

// Seq returns one or more parts in sequence. It keeps the slice.
func Seq(parts ...*Diagram) *Diagram {
	if len(parts) == 1 {
		return parts[0]
	}
	return node(OpSeq, parts[0].In, parts[len(parts)-1].Out, parts...)
}

// Par returns parts side by side; of none, the empty diagram. It keeps the slice.
func Par(parts ...*Diagram) *Diagram {
	switch len(parts) {
	case 0:
		return ID(nil)
	case 1:
		return parts[0]
	}
	var in, out Type
	for _, part := range parts {
		in, out = append(in, part.In...), append(out, part.Out...)
	}
	return node(OpPar, slices.Clip(in), slices.Clip(out), parts...)
}

// Repeat returns f, n times in sequence.
func Repeat(n int, f *Diagram) *Diagram {
	switch n {
	case 0:
		return ID(f.In)
	case 1:
		return f
	}
	d := node(OpRepeat, f.In, f.Out, f)
	d.Count = n
	d.Weight = int64(min(1+float64(n)*float64(f.Weight), greatestWeight))
	return d
}

// Net returns the diagram that g describes.
func Net(g *Graph) *Diagram {
	d := node(OpNet, g.TypeOf(g.In), g.TypeOf(g.Out))
	d.Net = g
	d.Abstract, d.Continuous = g.Wires.Abstract(), g.Wires.Continuous()
	for _, edge := range g.Edges {
		d.include(edge.Of)
	}
	return d
}

// Of returns the diagram of one box.
func Of(b *Box) *Diagram {
	d := leaf(OpBox, b.In, b.Out)
	d.Box = b
	d.Signed = b.Signed()
	d.Abstract = d.Abstract || b.Abstract
	return d
}

// Point returns the point of w at a position.
func Point(w *Wire, position int) *Diagram {
	d := leaf(OpPoint, nil, Type{w})
	d.Count = position
	return d
}

// Number returns a scalar. It is signed if it is negative or infinite.
func Number(value float64) *Diagram { return Rounded(tensor.NumberOf(value), nil) }

// Rounded is Number for a value of any range, to which some exact number rounds.
func Rounded(value tensor.Number, exact *Exact) *Diagram {
	d := leaf(OpNumber, nil, nil)
	d.Value, d.Exact = value, exact
	d.Signed = value.Frac < 0 || value.IsInf()
	return d
}

// Sum returns one or more terms added. It keeps the slice.
func Sum(at *source.Site, terms ...*Diagram) *Diagram {
	if len(terms) == 1 {
		return terms[0]
	}
	d := node(OpSum, terms[0].In, terms[0].Out, terms...)
	d.Site = at
	return d
}

// Negate returns -f, which is the number -1 beside f.
func Negate(f *Diagram) *Diagram { return Par(Number(-1), f) }

func frame(op Op, at *source.Site, f *Diagram) *Diagram {
	if spread := f.Unnamed(); spread.Op == OpSpread && (op == OpNorm || op == OpArgmax) {
		return node(OpSpread, f.In, f.Out, frame(op, at, spread.Parts[0]))
	}
	d := node(op, f.In, f.Out, f)
	d.Site, d.Signed = at, false
	return d
}

// Norm returns norm(f).
func Norm(at *source.Site, f *Diagram) *Diagram { return frame(OpNorm, at, f) }

// Infer returns norm(f), which has no value if f is all zero.
func Infer(at *source.Site, f *Diagram) *Diagram {
	d := Norm(at, f)
	if d.Op == OpSpread {
		d.Parts[0].Required = true
	} else {
		d.Required = true
	}
	return d
}

// Support returns support(f).
func Support(f *Diagram) *Diagram { return frame(OpSupport, nil, f) }

// Exp returns exp(a).
func Exp(at *source.Site, a *Diagram) *Diagram { return frame(OpExp, at, a) }

// Argmax returns argmax(f).
func Argmax(at *source.Site, f *Diagram) *Diagram { return frame(OpArgmax, at, f) }

// LogBox returns logbox(f).
func LogBox(f *Diagram) *Diagram {
	d := node(OpLogBox, slices.Concat(f.In, f.Out), nil, f)
	d.Signed = true
	return d
}

// Log returns log(f).
func Log(f *Diagram) *Diagram { return node(OpLog, f.In, f.Out, LogBox(f)) }

// Quotient returns f over a scalar. Unless both are signed, that is f beside the quotient of 1.
func Quotient(at *source.Site, f, scalar *Diagram) *Diagram {
	if f.Op != OpNumber && (!f.Signed || !scalar.Signed) {
		return Par(f, Quotient(at, Number(1), scalar))
	}
	d := node(OpQuotient, f.In, f.Out, f, scalar)
	d.Site = at
	return d
}
