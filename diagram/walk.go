package diagram

// This file visits the nodes of a diagram.

import (
	"iter"
	"slices"
)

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

// Replace returns d with another diagram of the same type and sign wherever old stands in it.
func Replace(d, old, replacement *Diagram) *Diagram {
	made := map[*Diagram]*Diagram{}
	var replace func(*Diagram) *Diagram
	replace = func(d *Diagram) *Diagram {
		switch {
		case d == old, d.Op == OpBox && d.Box == old.Box:
			return replacement
		case made[d] != nil:
			return made[d]
		}
		made[d] = d
		changed := false
		for part := range d.children() {
			changed = replace(part) != part || changed
		}
		if !changed {
			return d
		}
		fresh := *d
		fresh.Parts = slices.Clone(d.Parts)
		for i, part := range d.Parts {
			fresh.Parts[i] = replace(part)
		}
		if d.Op == OpNet {
			net := *d.Net
			net.Edges = slices.Clone(net.Edges)
			for i, edge := range net.Edges {
				net.Edges[i].Of = replace(edge.Of)
			}
			fresh.Net = &net
		}
		made[d] = &fresh
		return &fresh
	}
	return replace(d)
}
