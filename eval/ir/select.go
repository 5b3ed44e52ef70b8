package ir

// This file takes the part that is wanted of a table before the work on its entries, and not after.

import (
	"slices"

	"sdc/eval/tensor"
)

// selectEarly moves a selection inside what nothing else uses. So the log of one entry of a row takes one log.
// It comes after hoist, since a table that is made once is better than a part of it that is made in each round.
func selectEarly(e *editor) {
	uses := e.f.uses()
	isPrivate := func(a *Value) bool { return a.Block == e.block && (int(a.ID) >= len(uses) || uses[a.ID] == 1) }
	var take func(shape *Shape, a *Value, positions []*Value) *Value
	take = func(shape *Shape, a *Value, positions []*Value) *Value {
		switch {
		case !isPrivate(a) || !a.passesSelection():
			return e.Select(shape, a, positions...)
		case a.Op == OpSelect:
			return take(shape.within(a.Shape), a.Args[0], slices.Concat(positions, a.Positions()))
		}
		part := &Value{Op: a.Op, Fn: a.Fn, Len: shape.Entries(), Site: a.Site, Detail: a.Detail}
		for _, arg := range a.Args {
			part.Args = append(part.Args, take(shape, arg, positions))
		}
		return e.Emit(part)
	}
	changed := false
	var visit func(*Value)
	visit = func(v *Value) {
		if v.Op == OpSelect && e.block != e.f.Body && !v.Shape.Reduces() && v.Len < v.Args[0].Len && isPrivate(v.Args[0]) && v.Args[0].passesSelection() {
			e.replace(v, take(v.Shape, v.Args[0], v.Positions()))
			changed = true
			return
		}
		e.descend(v, visit)
		e.keep(v)
	}
	if e.rewrite(visit); changed {
		dropDead(e)
	}
}

// passesSelection reports whether a part of v can be made from parts of its arguments.
func (v *Value) passesSelection() bool {
	// What has been loaded would live longer, and its cell could then not be changed in place.
	if slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Op == OpLoad && arg.Block == v.Block && !arg.small() }) {
		return false
	}
	switch v.Op {
	case OpMap: // exp and powers may be past the limit of range, which is an error in any entry
		return v.Number == 0 && !v.Checked() && v.Fn != Exp && v.Fn != Pow
	case OpScale:
		return true
	case OpSelect:
		return len(v.Shape.Axes) == 1 && v.Shape.Axes[0].C == 1
	default:
		return false
	}
}

// within returns the shape of a selection from what another gives, along one axis, as a selection from the other's table.
func (s *Shape) within(other *Shape) *Shape {
	stride := other.Axes[0].A
	both := &Shape{}
	for _, x := range s.Axes {
		both.Axes = append(both.Axes, tensor.Axis{Size: x.Size, A: x.A * stride, C: x.C})
	}
	for _, by := range s.Strides {
		both.Strides = append(both.Strides, by*stride)
	}
	both.Strides = append(both.Strides, other.Strides...)
	return both
}
