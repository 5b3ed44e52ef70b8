package expand

// This file expands what follows the index of a rolled loop, into a box that the loop reads at each step.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// A cursor is an index whose value is first, plus the number of the step of a loop.
type cursor struct {
	index *typed.Index
	first int
	loop  *diagram.Loop
}

// irregular unwinds the expander to tryRolled, from what cannot stay rolled.
type irregular struct{}

// tryRolled returns what roll makes, or nil if that meets something irregular.
func (x *expander) tryRolled(roll func() *diagram.Diagram) (d *diagram.Diagram) {
	if x.unrolled {
		return nil
	}
	scope, caller, cursors, redrawn := x.scope, x.caller, x.cursors, x.redrawn
	defer func() {
		x.scope, x.caller, x.cursors, x.redrawn = scope, caller, cursors, redrawn
		if r := recover(); r != nil && r != (irregular{}) {
			panic(r)
		}
	}()
	if d = roll(); d.Abstract && !x.env.Drawing || !d.Rolled {
		return nil
	}
	return d
}

// rolledJoin returns a long chain, sum or tensor of scalars as a loop, or nil.
func (x *expander) rolledJoin(e *typed.Expr, count int) *diagram.Diagram {
	if e.Loop.From == nil || e.Loop.Index == nil || count < diagram.LeastRolled || count > diagram.StepLimit {
		return nil
	}
	return x.tryRolled(func() *diagram.Diagram {
		loop := &diagram.Loop{Steps: count}
		x.cursors = append(slices.Clip(x.cursors), cursor{e.Loop.Index, int(x.number(e.Loop.From)), loop})
		body := x.expr(e.Args[0])
		if e.Join == typed.OpSum {
			return diagram.SumOver(x.site(e), loop, body)
		}
		if body.Signed || e.Join == typed.OpPar && len(body.In)+len(body.Out) > 0 {
			panic(irregular{})
		}
		loop.Carried = len(body.In)
		return diagram.Scan(loop, body)
	})
}

// eachNumber visits each distinct part of some numbers, which may be nil.
func eachNumber(numbers []*typed.Num, visit func(*typed.Num)) {
	seen := map[*typed.Num]bool{}
	var walk func(*typed.Num) bool
	walk = func(n *typed.Num) bool {
		if n != nil && n.Op != typed.Const && !seen[n] {
			seen[n] = true
			visit(n)
			n.Operands(walk)
		}
		return true
	}
	for _, n := range numbers {
		walk(n)
	}
}

// following returns the cursors that some numbers follow, the outermost first.
func (x *expander) following(numbers ...*typed.Num) (cursors []cursor) {
	if len(x.cursors) == 0 {
		return nil
	}
	used := map[*typed.Index]bool{}
	eachNumber(numbers, func(n *typed.Num) {
		if used[n.Index] = true; n.NumDetail != nil && n.Data != nil {
			for _, index := range n.Data.Free {
				used[index] = true
			}
		}
	})
	for _, c := range x.cursors {
		if used[c.index] {
			cursors = append(cursors, c)
		}
	}
	return cursors
}

// A course is a number that is start at the first step of some loops, and goes up by a stride at each step of each.
type course struct {
	start   int
	loops   []*diagram.Loop
	strides []int
}

// courseOf returns the course of a linear number, unless only running tells one of its indices.
func (x *expander) courseOf(l typed.Linear) (c course, ok bool) {
	c.start = l.Constant
	for _, term := range l.Terms {
		if !slices.ContainsFunc(x.cursors, func(at cursor) bool { return at.index == term.Index }) {
			value, known := x.known(&typed.Num{Op: typed.Current, Index: term.Index})
			if !known {
				return c, false
			}
			c.start += term.Stride * int(value.Float())
		}
	}
	for _, at := range x.cursors {
		if i := slices.IndexFunc(l.Terms, func(t typed.Term) bool { return t.Index == at.index }); i >= 0 {
			c.start += l.Terms[i].Stride * at.first
			c.loops, c.strides = append(c.loops, at.loop), append(c.strides, l.Terms[i].Stride)
		}
	}
	return c, true
}

// span returns the least and the greatest value.
func (c course) span() typed.Span {
	s := typed.Span{From: c.start, To: c.start}
	for i, loop := range c.loops {
		travel := c.strides[i] * (loop.Steps - 1)
		s.From, s.To = s.From+min(travel, 0), s.To+max(travel, 0)
	}
	return s
}

// read has the innermost loop of a course give a box its item of a series. The others read the base of that item.
func (c course) read(box diagram.Box, series *diagram.Box, gaps bool) *diagram.Diagram {
	last := len(c.loops) - 1
	read := diagram.Read{Box: &box, Series: series, Offset: c.start, Stride: c.strides[last], Gaps: gaps}
	if last > 0 {
		outer := course{0, c.loops[:last], c.strides[:last]}
		span := outer.span()
		outer.start, read.Offset = -span.From, c.start+span.From
		base := diagram.Box{Name: "base", Out: diagram.Type{{Name: "item", Size: span.Len()}}, Kind: diagram.Function}
		read.Base = outer.read(base, nil, false).Box
	}
	c.loops[last].Reads = append(c.loops[last].Reads, read)
	return diagram.Of(&box)
}

// seriesOf returns the box that has some items for a box, one after another.
func seriesOf(box *diagram.Box, items int) diagram.Box {
	series := diagram.Box{Name: box.Name, In: slices.Concat(diagram.Type{{Name: "item", Size: items}}, box.In), Out: box.Out}
	switch {
	case box.Continuous(): // its table is only numbers
		series.In, series.Out, series.Kind = series.In[:1], diagram.Type{{Name: "number", Size: box.Length()}}, diagram.Extended
	case box.Signed():
		series.Kind = box.Kind
	case box.IsPoint(): // its table has a position for each wire
		series.Out = diagram.Type{{Name: "wire", Size: len(box.Out)}}
	}
	return series
}

// positionsOf returns the series of some positions on a wire, which it does not copy.
func positionsOf(name string, w *diagram.Wire, positions []float64) *diagram.Box {
	series := seriesOf(&diagram.Box{Name: name, Out: diagram.Type{w}, Kind: diagram.Function}, len(positions))
	series.Table = tensor.New([]int{len(positions)}, positions)
	return &series
}

// stepPoint returns a point such as obs[t - 1] or S[t], if it is sure to be there at every step, and else nil.
func (x *expander) stepPoint(e *typed.Expr) *diagram.Diagram {
	if len(x.cursors) == 0 || len(e.Wires) != 1 {
		return nil
	}
	line, ok := e.Num.Linear()
	if !ok {
		return nil
	}
	c, ok := x.courseOf(line)
	if !ok || c.loops == nil {
		return nil
	}
	box, span := diagram.Box{Name: e.Place.Text(), Out: e.Wires, Kind: diagram.Function}, c.span()
	if e.Op == typed.OpPoint {
		if span.From < 0 || span.To >= e.Wires[0].Size {
			return nil
		}
		return c.read(box, nil, false)
	}
	if e.Data.Part != nil || span.From < 1 || span.To > len(e.Data.Values) {
		return nil
	}
	positions := e.Data.Values[span.From-1 : span.To]
	if slices.Contains(positions, typed.Missing) {
		return nil
	}
	c.start -= span.From
	return c.read(box, positionsOf(e.Data.Name, e.Wires[0], positions), false)
}

// stepChoice returns if c then f else g, where c follows a cursor, as c * f + (not c) * g. That works out both
// branches at every step, so each must be a name or wiring that is small and sure to have a value.
func (x *expander) stepChoice(e *typed.Expr) *diagram.Diagram {
	const mostEntries = 1 << 12
	terms := make([]*diagram.Diagram, 2)
	for i, fn := range []ir.Fn{ir.Support, ir.Not} {
		require(e.Args[i].Op == typed.OpSymbol || e.Args[i].Op == typed.OpReady || e.Args[i].Op == typed.OpID)
		f := x.expr(e.Args[i])
		require(!f.Signed && f.In.Entries()*f.Out.Entries() <= mostEntries)
		diagram.Walk(func(part *diagram.Diagram) { require(part.Site == nil) }, f)
		taken := &typed.Num{Op: typed.Apply, Fn: fn, A: e.Num, Reads: e.Num.Reads, Bounds: zeroOrOne, Place: e.Num.Place}
		terms[i] = diagram.Par(x.define(e, diagram.Box{}, Definition{Num: taken, Reads: x.reads(taken)}), f)
	}
	return diagram.Sum(x.site(e), terms...)
}

// mustNotRoll has the loops around a box written out, since its table cannot be made for all their steps at once.
func (x *expander) mustNotRoll() {
	require(len(x.cursors) == 0)
}

// require gives up on rolling unless something holds.
func require(holds bool) {
	if !holds {
		panic(irregular{})
	}
}
