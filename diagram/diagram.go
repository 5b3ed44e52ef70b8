// Package diagram is the one representation of a string diagram.
//
// A Diagram keeps the form in which it was written, as immutable nodes that share their parts, so that
// composing copies nothing. Open turns it into a Graph, an open hypergraph in which the laws of wiring
// hold by construction. The constructors trust their callers to have checked types.
package diagram

import (
	"iter"
	"slices"
	"strings"

	"sdc/eval/tensor"
	"sdc/internal/source"
)

// Limit is the most boxes, or wires, that one diagram may have.
const Limit = 10_000_000

// An Op says what a node is.
type Op uint8

// Wiring and composition, which Open dissolves.
const (
	OpID      Op = iota
	OpSwap       // moves the first Count wires to the end
	OpCopy       // X -> X * X
	OpDiscard    // X -> 1
	OpCap        // X * X -> 1
	OpFlip       // the transpose of Parts[0]
	OpSeq        // Parts in sequence
	OpPar        // Parts side by side
	OpRepeat     // Parts[0], Count times in sequence
	OpNet        // Net: a model, or any diagram written with named wires
	OpNamed      // Parts[0], as the let, model or call Name
	OpLog        // log(f), where Parts[0] is logbox(f)

	// Rolled loops, which Open unrolls.

	OpScan    // Parts[0] for each step of Loop, in sequence
	OpSumOver // Parts[0] for each step of Loop, added
	OpSpread  // Parts[0], with the wires that its bundles stand for

	// Atoms, which are the edges of an opened Graph.

	OpBox
	OpPoint    // the value of Out[0] at position Count
	OpNumber   // the scalar Value
	OpSum      // Parts added entry by entry
	OpNorm     // each row of Parts[0] over its sum
	OpSupport  // 1 where Parts[0] is not 0
	OpLogBox   // -log of Parts[0], its outputs bent into inputs
	OpExp      // exp of Parts[0], entry by entry
	OpQuotient // Parts[0] over the scalar Parts[1]; it has no value if that is 0
	OpArgmax   // the function to the greatest entry of each row of Parts[0]
	OpMean     // the mean of norm(Parts[0])
	OpCov      // its covariance
	OpCollapse // one Gaussian with the moments of Parts[0], for each value of the finite wires
)

// IsAtom reports whether op is never opened.
func (op Op) IsAtom() bool {
	switch op {
	case OpBox, OpPoint, OpNumber, OpSum, OpNorm, OpSupport, OpLogBox, OpExp, OpQuotient, OpArgmax, OpMean, OpCov, OpCollapse:
		return true
	case OpID, OpSwap, OpCopy, OpDiscard, OpCap, OpFlip, OpSeq, OpPar, OpRepeat, OpNet, OpNamed, OpLog, OpScan, OpSumOver, OpSpread:
	}
	return false
}

// A Diagram is a node of a written diagram. Make one with the constructors, and never change it.
//
// Among parts joined in sequence, side by side or in a net, at most one that is not a number is signed.
type Diagram struct {
	Op Op
	// Signed diagrams may have negative or infinite entries.
	Signed bool
	// Abstract is set if some wire in it has no size, or some box no table.
	Abstract bool
	// Required marks the norm that infer makes: it has no value if it is all zero, even in a claim.
	Required bool
	// Rolled is set if it holds a rolled loop.
	Rolled bool
	// Continuous is set if some wire in it is real.
	Continuous bool

	In, Out Type
	Parts   []*Diagram
	// Weight is the number of nodes that Open visits if it opens everything. It saturates.
	Weight int64

	Count int
	Value tensor.Number
	// Exact is how a number was written. If it is nil, the number is the shortest decimal that reads back as Value.
	Exact *Exact
	Box   *Box
	Net   *Graph
	Name  *Name
	Loop  *Loop
	// Query is set on what infer or joint gives. It is only a label.
	Query *Query
	// Template is set on a model with rolled loops. If the node is an OpID, it only stands in for that model.
	Template Template
	// Site is where to report that a sum, norm, exp, quotient or argmax has no value. It may be nil.
	Site *source.Site
}

// A Name says how a named diagram was written.
type Name struct {
	// Text is the name of the let, model or def.
	Text string
	// Types are the type arguments of a def, all of them.
	Types []Type
	// Args are the arguments of a def, a number as an OpNumber. It is nil if there are no round brackets.
	Args []*Diagram
	// Library is set for a def of the standard library.
	Library bool
	// Folded is set for a call that the prover has folded a diagram back into. Its def declares nothing.
	Folded bool
	// OneBox is set for a box whose table is kept in parts: the edges of the net that it names.
	OneBox bool
}

// A Query is the text of infer(Model, Targets | Conditions), or of a joint.
type Query struct {
	Model, Targets string
	Conditions     []string
	// Data and Formula are set for identify: its state, and the effect as a textbook writes it.
	Data, Formula string
}

// Source returns the query as a call of identify, of infer or, if it is not normalised, of joint.
func (q *Query) Source(normalised bool) string {
	text := "joint(" + q.Model
	if q.Data != "" {
		text = "identify(" + q.Model + ", " + q.Data
	} else if normalised {
		text = "infer(" + q.Model
	}
	if q.Targets != "" {
		text += ", " + q.Targets
	}
	if len(q.Conditions) > 0 {
		text += " | " + strings.Join(q.Conditions, ", ")
	}
	return text + ")"
}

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

// Named returns f under a name.
func Named(name *Name, f *Diagram) *Diagram {
	d := node(OpNamed, f.In, f.Out, f)
	d.Name = name
	return d
}

// InParts returns a box whose table is the product of the edges of g.
func InParts(name string, g *Graph) *Diagram { return Named(&Name{Text: name, OneBox: true}, Net(g)) }

// Unnamed returns what d stands for, under any names.
func (d *Diagram) Unnamed() *Diagram {
	for d.Op == OpNamed {
		d = d.Parts[0]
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

// children yields the parts of d, or the edges of its net.
func (d *Diagram) children() iter.Seq[*Diagram] {
	return func(yield func(*Diagram) bool) {
		for _, part := range d.Parts {
			if !yield(part) {
				return
			}
		}
		if d.Op != OpNet {
			return
		}
		for _, edge := range d.Net.Edges {
			if !yield(edge.Of) {
				return
			}
		}
	}
}

// Walk calls visit once on each distinct node of the diagrams, inside atoms too, parts before wholes.
// It also visits the series that loops read, as boxes.
func Walk(visit func(*Diagram), roots ...*Diagram) {
	seen := map[*Diagram]bool{}
	var walk func(*Diagram)
	walk = func(d *Diagram) {
		if seen[d] {
			return
		}
		seen[d] = true
		for part := range d.children() {
			walk(part)
		}
		if d.Loop != nil {
			for _, read := range d.Loop.Reads {
				if read.Series != nil {
					visit(Of(read.Series))
				}
			}
		}
		visit(d)
	}
	for _, root := range roots {
		walk(root)
	}
}
