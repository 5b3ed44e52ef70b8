package ir

// This file tells whether two Funcs compute the same.

import (
	"reflect"
	"slices"
)

// Same reports whether two Funcs have the same instructions. It cannot look into Go code. It takes faults, and hosts of one
// name that only check something, to be alike, and hosts that give a value to differ.
func Same(f, g *Func) bool { return comparison{}.funcs(f, g) }

// A comparison has the pairs of Funcs that are known to be the same.
type comparison map[[2]*Func]bool

func (c comparison) funcs(f, g *Func) bool {
	if pair := [2]*Func{f, g}; f != g && !c[pair] {
		c[pair] = f != nil && g != nil && c.blocks(f.Body, g.Body) && slices.EqualFunc(f.Outputs, g.Outputs, SameArgument)
		return c[pair]
	}
	return true
}

func (c comparison) blocks(a, b *Block) bool { return slices.EqualFunc(a.Values, b.Values, c.values) }

func (c comparison) values(v, w *Value) bool {
	if v.Op != w.Op || v.Fn != w.Fn || v.Test != w.Test || v.ID != w.ID || v.Len != w.Len || v.Number != w.Number ||
		!slices.EqualFunc(v.Args, w.Args, SameArgument) || !sameShape(v.Shape, w.Shape) {
		return false
	}
	if v.Detail == nil || w.Detail == nil {
		return v.Detail == w.Detail
	}
	return v.Coefficients == w.Coefficients && v.Checked() == w.Checked() && (v.Op != OpHost || v.Len == 0 && v.Name == w.Name) &&
		reflect.DeepEqual(v.Kernel, w.Kernel) && SameArgument(v.Loop.Stop, w.Loop.Stop) && slices.EqualFunc(v.Blocks, w.Blocks, c.blocks) && c.funcs(v.Callee, w.Callee)
}

func sameShape(s, t *Shape) bool {
	if s == nil || t == nil {
		return s == t
	}
	return s.Reduce == t.Reduce && slices.Equal(s.Axes, t.Axes) && slices.Equal(s.Over, t.Over) && slices.Equal(s.Strides, t.Strides)
}

// SameArgument reports whether two values have one ID, or are equal constants.
func SameArgument(v, w *Value) bool {
	switch {
	case v == nil || w == nil:
		return v == w
	case v.ID != w.ID || v.Len != w.Len:
		return false
	case v.Op != OpConst || v.Table == w.Table:
		return true
	}
	for i := range v.Len {
		if x, y := v.Table.At(i), w.Table.At(i); x != y && (!x.IsNaN() || !y.IsNaN()) {
			return false
		}
	}
	return true
}
