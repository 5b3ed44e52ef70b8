package diagram

// This file has real wires, and says how the tables of boxes on them are laid out.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/internal/source"
)

// NewRealWire returns a real wire, with a component for each value of axis, or one if that is nil. Its Size is 1,
// so that the entries of a type count the values of its finite wires.
func NewRealWire(name string, axis *Wire) *Wire {
	return &Wire{Name: name, Kind: RealWire, Size: 1, Axis: axis}
}

// Dimension returns the number of components of a real wire, and 0 for any other.
func (w *Wire) Dimension() int {
	switch {
	case w.Kind != RealWire:
		return 0
	case w.Axis == nil:
		return 1
	}
	return w.Axis.Size
}

// Dimension returns the number of components of all the real wires of t.
func (t Type) Dimension() (n int) {
	for _, w := range t {
		n += w.Dimension()
	}
	return n
}

// Continuous reports whether t has a real wire, also inside a bundle.
func (t Type) Continuous() bool {
	return slices.ContainsFunc(t, func(w *Wire) bool { return w.Kind == RealWire || w.Of.Continuous() })
}

// A Form says what the table of a box with real wires holds.
//
// But for a point, the table has one record for each value of the finite wires, in table order. Below, x is the
// components of the real inputs, y those of the real outputs, and z is x, then y, then the number 1. Matrices go row by row.
type Form uint8

// The forms. Those from Affine to NormalCov are channels, and have no finite output.
const (
	// AsPoint has, wire by wire, a position or the components. A component that is NaN is missing: the box is flat
	// along it, and its Kind is then Plain. This is the form of every box that IsPoint.
	AsPoint Form = iota
	// Affine has the matrix [A b] of the function y = A x + b.
	Affine
	// NormalSD has [A b], and then a square matrix L: y is normal, with mean A x + b and covariance L Lᵀ.
	NormalSD
	// NormalCov has [A b], and then the covariance.
	NormalCov
	// Mixture has, for each of Box.Terms, a weight and then a factor of package gauss on x and y.
	Mixture
	// Quadratic has a square matrix Q. The box is signed, and its entry is zᵀ Q z.
	Quadratic
	// Weights has one number. Only a box with a Curve has this form, and it has no real output.
	Weights
)

// A Curve gives the table of a box whose formula has no Form until some of its real inputs are known.
// The box's own table holds what else the formula reads.
type Curve struct {
	// Held is the length of the box's own table. If it is 0, the box has none.
	Held int
	// Check returns an error unless it is enough to know the marked inputs. It has a mark for each input of the box.
	Check func(known []bool) error
	// Emit builds the table of the box's Form, given its own table and, for each input, the components or nil.
	// The result is that of a box without the known inputs.
	Emit func(b *ir.Builder, held *ir.Value, inputs []*ir.Value) *ir.Value
}

// Continuous reports whether b has a real wire.
func (b *Box) Continuous() bool { return b.In.Continuous() || b.Out.Continuous() }

// PointLength returns the length of the table of a point on t.
func (t Type) PointLength() (n int) {
	for _, w := range t {
		n += max(w.Dimension(), 1)
	}
	return n
}

// RecordLength returns the length of a record, or of one term of a mixture, given the lengths of x and y.
func (f Form) RecordLength(x, y int) int {
	switch n := x + y; f {
	case AsPoint:
		return y
	case Affine:
		return y * (x + 1)
	case NormalSD, NormalCov:
		return y * (n + 1)
	case Mixture:
		return 1 + n*(n+2) + n + 1
	case Quadratic:
		return (n + 1) * (n + 1)
	default:
		return 1
	}
}

// Length returns the length of the table that b holds, whatever its wires.
func (b *Box) Length() int {
	switch {
	case b.Curve != nil:
		return b.Curve.Held
	case b.IsPoint() || b.Continuous() && b.Form == AsPoint:
		return b.Out.PointLength()
	case !b.Continuous():
		return int(b.In.Entries() * b.Out.Entries())
	}
	return int(b.In.Entries()*b.Out.Entries()) * max(b.Terms, 1) * b.Form.RecordLength(b.In.Dimension(), b.Out.Dimension())
}

// Holding returns a box for a table of some length that package eval has made of d, which has a real wire at an end.
func Holding(name string, d *Diagram, length int) *Box {
	b := &Box{Name: name, In: d.In, Out: d.Out.Spread(), Form: Mixture}
	if d.Signed {
		b.Form, b.Kind = Quadratic, Extended
	} else {
		b.Terms = length / b.Length()
	}
	return b
}

// Moment returns mean(f) or cov(f), where f has finite inputs and one real output. The outputs are that wire's axis,
// once or twice, or none if it has no axis.
func Moment(at *source.Site, op Op, f *Diagram) *Diagram {
	var out Type
	if axis := f.Out[0].Axis; axis != nil && op == OpMean {
		out = Type{axis}
	} else if axis != nil {
		out = Type{axis, axis}
	}
	d := node(op, f.In, out, f)
	d.Site, d.Signed = at, true
	return d
}

// Collapse returns collapse(f). With no real wire at an end there is no mixture, so that is f.
func Collapse(at *source.Site, f *Diagram) *Diagram {
	if !f.HasRealEnd() {
		return f
	}
	return frame(OpCollapse, at, f)
}

// Axes returns the wire of the components of a real wire, or no wire if it is one number.
func (w *Wire) Axes() Type {
	if w.Axis == nil {
		return nil
	}
	return Type{w.Axis}
}

// Reals returns the real wires of t.
func (t Type) Reals() Type {
	return slices.DeleteFunc(slices.Clone(t), func(w *Wire) bool { return w.Kind != RealWire })
}

// Finite returns the other wires of t.
func (t Type) Finite() Type {
	return slices.DeleteFunc(slices.Clone(t), func(w *Wire) bool { return w.Kind == RealWire })
}

// HasRealEnd reports whether d has a real wire at an end, so that its value is no table of entries.
func (d *Diagram) HasRealEnd() bool { return d.Continuous && (d.In.Continuous() || d.Out.Continuous()) }
