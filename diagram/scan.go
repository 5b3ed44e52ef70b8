package diagram

// This file has loops that stay rolled: one body, however many steps.

import (
	"slices"
	"strconv"

	"sdc/internal/grow"
	"sdc/internal/source"
)

// StepLimit is the most steps that one rolled loop may have.
const StepLimit = 100_000_000

// LeastRolled is the fewest steps for which a loop stays rolled. Only tests change it.
var LeastRolled = 49

// A Loop says how often a body runs, and what differs in it from step to step.
type Loop struct {
	// Steps is at least 1. They are numbered from 0.
	Steps int
	// Carried counts the wires that each step hands to the next. A scan that carries nothing is a plate.
	Carried int
	Reads   []Read
	// Images is set on the loop of a Lookup.
	Images *Box
}

// A Read gives a box of a loop's body its value at each step. The box has no table, may stand anywhere in the body,
// also inside atoms and inner loops, and stands nowhere else.
//
// Step k takes the item Offset + Stride·k, plus the position of Base. That is always in range.
type Read struct {
	Box *Box
	// Series has the items, one after another, as its table: a position for each wire if Box is a point or has Gaps,
	// and else the entries of Box. If it is nil, Box is a point whose position is the item's own number.
	Series         *Box
	Offset, Stride int
	// Base is nil, or a point on one wire that a loop further out reads.
	Base *Box
	// Gaps is set if some position may be Gap. Box is then a plain state on one wire: a point, or all ones at a gap.
	Gaps bool
}

// An Item is one item of a series.
type Item struct {
	Series *Box
	Number int
	// Gaps is as in a Read.
	Gaps bool
}

// Gap is the position of a missing datum.
const Gap = -1

// Bundle returns one wire that stands for the type t, n times over. T may hold bundles itself.
//
// Only a scan sets a bundle, and no edge reads one: it leaves by the outputs of nets, and through a name, a norm
// or an argmax, until Spread. Positions or marginals of a bundle are those of its wires, in order, in one table.
func Bundle(t Type, n int) *Wire {
	return &Wire{Name: "(" + t.String() + ")^" + strconv.Itoa(n), Kind: BundleWire, Of: t, Copies: n}
}

// Bundled reports whether t has a bundle.
func (t Type) Bundled() bool {
	return slices.ContainsFunc(t, func(w *Wire) bool { return w.Kind == BundleWire })
}

// Width returns how many wires t stands for.
func (t Type) Width() int {
	width := 0
	for _, w := range t {
		if w.Kind == BundleWire {
			width += w.Copies * w.Of.Width()
		} else {
			width++
		}
	}
	return width
}

// Spread returns the wires that t stands for.
func (t Type) Spread() Type {
	if !t.Bundled() {
		return t
	}
	wires := Type(grow.Make[*Wire](t.Width())[:0])
	for _, w := range t {
		if w.Kind != BundleWire {
			wires = append(wires, w)
			continue
		}
		start, each := len(wires), w.Of.Spread()
		for end := start + w.Copies*len(each); len(wires) < end; each = wires[start:] {
			wires = append(wires, each[:min(len(each), end-len(wires))]...)
		}
	}
	return wires
}

// Scan returns the steps of a loop in sequence:
//
//	body : carried * shared -> carried * given
//	scan : carried * shared -> carried * bundles
//
// Every step has the same shared variables. The given wires fall into groups, of the lengths listed, and each
// group of all the steps is one bundle. A body may hand on a carried input, or give one variable several times.
func Scan(loop *Loop, body *Diagram, groups ...int) *Diagram {
	out, given := slices.Clone(body.Out[:loop.Carried]), body.Out[loop.Carried:]
	for _, n := range groups {
		out, given = append(out, Bundle(given[:n:n], loop.Steps)), given[n:]
	}
	d := rolled(OpScan, loop, body, out)
	d.Weight = int64(min(1+float64(loop.Steps)*float64(body.Weight), greatestWeight))
	return d
}

// SumOver returns the steps of a loop added entry by entry. The loop carries nothing, and the body has no bundle.
func SumOver(at *source.Site, loop *Loop, body *Diagram) *Diagram {
	d := rolled(OpSumOver, loop, body, body.Out)
	d.Site, d.Weight = at, 1
	return d
}

// Lookup returns the function that takes each value of a wire to its item in a series of positions on another wire.
// It is a sum with a term for each value, and so needs no table.
func Lookup(from, to *Wire, images *Box) *Diagram {
	value := &Box{Name: from.Name, Out: Type{from}, Kind: Function}
	image := &Box{Name: images.Name, Out: Type{to}, Kind: Function}
	loop := &Loop{Steps: from.Size, Reads: []Read{{Box: value, Stride: 1}, {Box: image, Series: images, Stride: 1}}, Images: images}
	return SumOver(nil, loop, Seq(Flip(Of(value)), Of(image)))
}

func rolled(op Op, loop *Loop, body *Diagram, out Type) *Diagram {
	d := node(op, body.In, out, body)
	d.Loop, d.Rolled = loop, true
	return d
}

// Spread returns f with the wires of its bundles as outputs. Only this takes room for each step.
func Spread(f *Diagram) *Diagram {
	if !f.Out.Bundled() {
		return f
	}
	return node(OpSpread, f.In, f.Out.Spread(), f)
}

// Members says which variables of a model one output of a query stands for. They are all on one wire.
type Members struct {
	Family string
	Wire   *Wire
	// Index is that of the first, and Position its place among the targets of the query.
	Index    []int
	Position int
	// Axes has one for each bundle, the outermost first.
	Axes []Axis
}

// An Axis is Count members, along which one Subscript goes up by 1 and the position by Stride.
type Axis struct{ Count, Subscript, Stride int }

// A Template is a model with rolled loops, from which package expand makes the diagram for each use.
type Template interface {
	// Size returns the most of its variables or boxes, if it is written out.
	Size() int
}
