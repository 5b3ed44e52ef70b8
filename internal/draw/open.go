package draw

// This file decides which names and queries are opened, and which are drawn as one box.

import (
	"slices"
	"strings"

	"sdc/diagram"
)

// isFolded reports whether d is one box unless it is opened.
func isFolded(d *diagram.Diagram) bool { return d.Op == diagram.OpNamed || d.Query != nil }

// isName reports whether d is a name that can be opened. A table that is kept in parts is still one box, and
// so is a library call with a formula, which would show as the library's own text.
func (a *artist) isName(d *diagram.Diagram) bool {
	return d.Op == diagram.OpNamed && !d.Name.OneBox && (!d.Name.Library || !a.hasFormula(d.Parts[0], d.Name.Args))
}

// hasFormula reports whether the body of a library call writes a table as a formula, apart from its arguments and calls.
func (a *artist) hasFormula(d *diagram.Diagram, args []*diagram.Diagram) bool {
	if !a.spend(0, 1) || slices.Contains(args, d) || d.Op == diagram.OpNamed && d.Name.Library {
		return false
	}
	return d.Op == diagram.OpBox && strings.Contains(d.Box.Name, "=>") ||
		slices.ContainsFunc(d.Parts, func(part *diagram.Diagram) bool { return a.hasFormula(part, args) })
}

// open returns what a name or a query holds.
func (a *artist) open(d *diagram.Diagram) *diagram.Diagram {
	if d.Query != nil {
		contents := *d
		contents.Query = nil
		return &contents
	}
	if d.Name.Library {
		a.markInternal(d.Parts[0], d.Name.Args)
	}
	return d.Parts[0]
}

// unfold opens d as far as the options and a depth allow, and returns how many levels are then left.
func (a *artist) unfold(d *diagram.Diagram, depth int) (*diagram.Diagram, int) {
	for d.Query != nil || a.isName(d) {
		switch {
		case a.internal[d], a.Library && d.Query == nil && d.Name.Library, slices.Contains(a.Open, nameOf(d)):
		case depth > 0:
			depth--
		default:
			return d, depth
		}
		d = a.open(d)
	}
	return d, depth
}

// openOutermost opens the names round all the sides alike, so that no side is drawn deeper than another.
// A diagram that stands alone is opened even if it is a query.
func (a *artist) openOutermost(sides []*diagram.Diagram) []*diagram.Diagram {
	stays := func(d *diagram.Diagram) bool {
		return !a.isName(d) && (d.Query == nil || len(sides) > 1 || a.KeepQuery)
	}
	for sides = slices.Clone(sides); ; {
		for i := range sides {
			sides[i] = rolled(sides[i])
		}
		if slices.ContainsFunc(sides, stays) {
			return sides
		}
		for i := range sides {
			sides[i] = a.open(sides[i])
		}
	}
}

// rolled returns d with the outputs of each long loop as one wire.
func rolled(d *diagram.Diagram) *diagram.Diagram {
	if d.Op != diagram.OpSpread {
		return d
	}
	inside := *d.Parts[0]
	if d.Query != nil {
		inside.Query = d.Query
	}
	return &inside
}

// markInternal finds the names in the body of a library call that did not come in with its arguments.
// The reader has never seen them, so they are always opened.
func (a *artist) markInternal(d *diagram.Diagram, args []*diagram.Diagram) {
	if !a.spend(0, 10) || a.internal[d] || slices.Contains(args, d) {
		return
	}
	parts := d.Parts
	switch {
	case d.Op == diagram.OpNet:
		for _, e := range d.Net.Edges {
			a.markInternal(e.Of, args)
		}
	case d.Op != diagram.OpNamed:
	case d.Name.Library:
		parts = d.Name.Args
	default:
		a.internal[d] = true
	}
	for _, part := range parts {
		a.markInternal(part, args)
	}
}
