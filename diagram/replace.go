package diagram

import "slices"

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
