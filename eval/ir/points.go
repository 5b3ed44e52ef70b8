package ir

// This file works with points by their positions, so that their tables need not be made.

import (
	"slices"

	"sdc/eval/tensor"
)

// alongPoint takes apart some axes, whose strides B are in a table that is zero but for one entry. It returns the
// axis that goes with each position of that entry, and the axes that the table lacks.
func alongPoint(axes []tensor.Axis, point *Value) (fixed, free []tensor.Axis, ok bool) {
	if point.Op != OpScatter || len(point.Shape.Axes) > 0 || point.Args[0].Len != 1 {
		return nil, nil, false
	}
	fixed = make([]tensor.Axis, len(point.Positions()))
	covered := 1
	for _, x := range axes {
		switch i := slices.Index(point.Shape.Strides, x.B); {
		case x.Size == 1:
		case x.B == 0:
			free = append(free, x)
		case i < 0 || fixed[i].Size != 0:
			return nil, nil, false
		default:
			fixed[i], covered = x, covered*x.Size
		}
	}
	return fixed, free, covered == point.Len && !slices.Contains(fixed, tensor.Axis{})
}

// timesPoint returns the product of a and b as a selection from a, if b is a point, and else nil.
func (e *editor) timesPoint(shape *Shape, a, b *Value) *Value {
	if b.Op == OpScatter && a.Len == 1 && !b.Shape.Reduces() && b.Args[0].Len > 0 &&
		shape.swapped().inOrder() && shape.Entries() == b.Len { // a weight goes with what is scattered
		return e.Scatter(b.Len, b.Shape, e.times(b.Args[0], a), b.Positions()...)
	}
	fixed, free, ok := alongPoint(shape.Axes, b)
	if !ok || (&Shape{Axes: free}).Reduces() {
		return nil
	}
	selecting, scattering, size := &Shape{}, &Shape{}, 1
	// The selection has its axes in the order of the result's, so it is the result if that has no others.
	slices.SortFunc(free, func(x, y tensor.Axis) int { return x.C - y.C })
	for _, x := range free {
		selecting.Axes = append(selecting.Axes, tensor.Axis{Size: x.Size, A: x.A, C: size})
		scattering.Axes = append(scattering.Axes, tensor.Axis{Size: x.Size, A: size, C: x.C})
		size *= x.Size
	}
	var from, to []*Value
	for i, x := range fixed {
		if x.A != 0 {
			selecting.Strides, from = append(selecting.Strides, x.A), append(from, b.Positions()[i])
		}
		if x.C != 0 {
			scattering.Strides, to = append(scattering.Strides, x.C), append(to, b.Positions()[i])
		}
	}
	part := a
	if from != nil || size != a.Len || !selecting.inOrder() {
		part = e.Select(selecting, a, from...)
	}
	if part = e.times(part, b.Args[0]); to == nil {
		return part
	}
	return e.scatter(shape.Entries(), scattering, part, to)
}

func (e *editor) times(a, weight *Value) *Value {
	switch {
	case weight.is(1):
		return a
	case a.is(1):
		return weight
	}
	return e.Contract(Run(a.Len), a, weight)
}

// scatter is Scatter, which makes one point of a point that is scattered.
func (e *editor) scatter(n int, shape *Shape, a *Value, positions []*Value) *Value {
	fixed, free, ok := alongPoint(shape.swapped().Axes, a)
	if !ok || free != nil {
		return e.Scatter(n, shape, a, positions...)
	}
	strides := slices.Clone(shape.Strides)
	for _, x := range fixed {
		strides = append(strides, x.C)
	}
	return e.Scatter(n, Run(1, strides...), a.Args[0], slices.Concat(positions, a.Positions())...)
}
