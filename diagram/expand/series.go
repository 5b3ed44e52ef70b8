package expand

// This file defines a box of a rolled loop's body for all the steps at once, as a series.

import (
	"maps"
	"slices"

	"sdc/diagram"
	"sdc/typecheck/typed"
)

// Rounds are the values of one index, which follows the steps of a loop.
type Rounds struct {
	Index *typed.Index
	typed.Span
	// Reads are those of that loop whose boxes the definition needs.
	Reads []diagram.Read
}

// defineEachStep returns a box whose definition follows some cursors, or nil if it follows none.
func (x *expander) defineEachStep(e *typed.Expr, box diagram.Box, def Definition) *diagram.Diagram {
	require(!x.readsSteps(def.Point))
	followed, needed := x.followedBy(def), x.boxesOfSteps(def.diagrams()...)
	c, items := course{}, 1
	for _, at := range slices.Backward(x.cursors) {
		rounds := Rounds{Index: at.index, Span: typed.Span{From: at.first, To: at.first + at.loop.Steps - 1}}
		for _, read := range at.loop.Reads {
			if needed[read.Box] {
				rounds.Reads, needed[read.Base] = append(rounds.Reads, read), true
			}
		}
		if rounds.Reads == nil && !slices.Contains(followed, at) {
			continue
		}
		def.Over = slices.Insert(def.Over, 0, rounds)
		c.loops, c.strides = slices.Insert(c.loops, 0, at.loop), slices.Insert(c.strides, 0, items)
		items *= at.loop.Steps
		require(items <= diagram.StepLimit)
	}
	if def.Over == nil {
		return nil
	}
	// A call's result on real wires has no known length until the call is compiled.
	require(def.Call == nil || !box.Continuous())
	if box.Name == "" {
		box.Name = e.Place.Text()
	}
	def.Each = &box
	return c.read(box, x.define(e, seriesOf(&box, items), def).Box, false)
}

// followedBy returns the cursors whose indices a definition may use.
func (x *expander) followedBy(def Definition) []cursor {
	numbers := []*typed.Num{def.Num}
	switch {
	case def.Call != nil && !def.Call.IsClosed():
		return x.cursors
	case def.Table != nil && def.Table.Formula != nil:
		numbers = def.Table.Formula.Numbers()
	case def.Member != nil:
		numbers = def.Member.Index
	}
	return x.following(numbers...)
}

// diagrams returns those from which a number, a table or a call is worked out.
func (def *Definition) diagrams() (all []*diagram.Diagram) {
	if def.Of != nil {
		all = append(all, def.Of)
	}
	for _, read := range def.Reads {
		all = append(all, read.Diagram)
	}
	for _, name := range def.arguments() {
		all = append(all, def.Names[name].Diagram)
	}
	return all
}

// arguments returns the parameters of a call that stand for diagrams.
func (def *Definition) arguments() (names []*typed.Symbol) {
	if def.Call == nil {
		return nil
	}
	for _, param := range def.Call.Params {
		if param.Symbol != nil {
			names = append(names, param.Symbol)
		}
	}
	return names
}

// Replacing returns the definition with another box wherever its diagrams have old.
func (def Definition) Replacing(old, replacement *diagram.Box) Definition {
	replace := func(d *diagram.Diagram) *diagram.Diagram {
		return diagram.Replace(d, diagram.Of(old), diagram.Of(replacement))
	}
	if def.Of != nil {
		def.Of = replace(def.Of)
	}
	def.Reads, def.Names = slices.Clone(def.Reads), maps.Clone(def.Names)
	for i, read := range def.Reads {
		def.Reads[i].Diagram = replace(read.Diagram)
	}
	for _, name := range def.arguments() {
		def.Names[name] = &Binding{Diagram: replace(def.Names[name].Diagram), Held: def.Names[name].Held}
	}
	return def
}

// boxesOfSteps returns the boxes in some diagrams that the loops being rolled read. It gives up rolling if a loop inside
// the diagrams counts its items from one of them.
func (x *expander) boxesOfSteps(diagrams ...*diagram.Diagram) map[*diagram.Box]bool {
	isRead := func(box *diagram.Box) bool {
		return slices.ContainsFunc(x.cursors, func(at cursor) bool {
			return slices.ContainsFunc(at.loop.Reads, func(r diagram.Read) bool { return r.Box == box })
		})
	}
	boxes := map[*diagram.Box]bool{}
	diagram.Walk(func(part *diagram.Diagram) {
		if isRead(part.Box) {
			boxes[part.Box] = true
		}
		if part.Loop != nil {
			require(!slices.ContainsFunc(part.Loop.Reads, func(r diagram.Read) bool { return isRead(r.Base) }))
		}
	}, diagrams...)
	return boxes
}

// readsSteps reports whether d, which may be nil, has a box that one of the loops being rolled reads.
func (x *expander) readsSteps(d *diagram.Diagram) bool { return d != nil && len(x.boxesOfSteps(d)) > 0 }
