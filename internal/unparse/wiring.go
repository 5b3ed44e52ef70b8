package unparse

// This file writes wiring: bare where it is one wire, and in other words where a box has taken its name.

import (
	"slices"

	"sdc/diagram"
)

func (p *printer) flip(f *diagram.Diagram) *term {
	switch f.Op {
	case diagram.OpCopy, diagram.OpCap, diagram.OpDiscard:
		return p.wiring(f, true)
	default:
		return flipOf(p.term(f))
	}
}

func flipOf(t *term) *term { return enclose("flip(", t).between(t.out, t.in) }

// wiring writes id, swap, copy, discard or cap or, if flipped, merge, ones or cup.
func (p *printer) wiring(d *diagram.Diagram, flipped bool) *term {
	if len(d.In) == 0 {
		return literal("1")
	}
	x, y := new(end), new(end)
	name, flip, types := "id", "", []diagram.Type{d.In}
	in, out := []*end{x}, []*end{x}
	switch d.Op {
	case diagram.OpSwap:
		name, types = "swap", []diagram.Type{d.In[:d.Count], d.In[d.Count:]}
		in, out = []*end{x, y}, []*end{y, x}
	case diagram.OpCopy:
		name, flip, out = "copy", "merge", []*end{x, x}
	case diagram.OpDiscard:
		name, flip, out = "discard", "ones", nil
	case diagram.OpCap:
		name, flip, types = "cap", "cup", []diagram.Type{d.In[:len(d.In)/2]}
		in, out = []*end{x, x}, nil
	default:
	}
	if flipped {
		name, flip, in, out = flip, name, out, in
	}
	switch {
	case !p.hidden[name]:
	case flip != "" && !p.hidden[flip]:
		return flipOf(p.wiring(d, !flipped))
	case d.Op == diagram.OpID && !p.hidden["swap"]:
		return p.wiring(diagram.Swap(d.In, nil), false)
	case d.Op == diagram.OpSwap:
		g := diagram.Boundary(d.In, nil)
		g.Out = slices.Concat(g.In[d.Count:], g.In[:d.Count])
		return p.net(g)
	}
	if slices.ContainsFunc(types, func(t diagram.Type) bool { return len(t) != 1 }) {
		t := known(d, word(name+p.typeArguments(types)))
		if flipped {
			t.in, t.out = t.out, t.in
		}
		return t
	}
	t := word(name).between(in, out)
	t.typeArguments = p.typeArguments(types)
	return t
}
