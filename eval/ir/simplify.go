package ir

// This file has the passes that rewrite tables: by laws, by sharing equal values, and by not copying slices.

import (
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/tensor"
)

// inOrder reports whether a shape takes each entry of its first operand to the same place in its result.
func (s *Shape) inOrder() bool {
	return !slices.ContainsFunc(s.Axes, func(x tensor.Axis) bool { return x.Size > 1 && (x.A != x.C || x.C == 0) })
}

// swapped returns a shape with its operands exchanged.
func (s *Shape) swapped() *Shape {
	axes := slices.Clone(s.Axes)
	for i, x := range axes {
		axes[i].A, axes[i].B = x.B, x.A
	}
	return &Shape{Axes: axes, Reduce: s.Reduce}
}

func (v *Value) is(x float64) bool {
	n, known := v.Known()
	return known && n == tensor.NumberOf(x)
}

// simplify replaces single instructions by cheaper ones.
func simplify(e *editor) {
	var visit func(*Value)
	visit = func(v *Value) {
		if simpler := e.simpler(v); simpler != nil {
			e.replace(v, simpler)
			return
		}
		e.descend(v, visit)
		e.keep(v)
	}
	e.rewrite(visit)
}

func (e *editor) simpler(v *Value) *Value {
	switch {
	case v.Op == OpMap && v.Fn == Pow && v.Args[1].is(2):
		v.Fn, v.Args[1] = Mul, v.Args[0]
	case v.Op == OpMap && v.Args[0].Op == OpConst && v.Args[len(v.Args)-1].Op == OpConst && v.Len == 1:
		if z := v.Fn.Apply(v.Args[0].Table.At(0), v.Args[len(v.Args)-1].Table.At(0)); !z.IsNaN() && z.InRange() {
			return Number(z)
		}
	case v.Op == OpMap && v.Len == 1 && v.Number == 0 && !v.Checked():
		return e.shorter(v.Fn, v.Args[0], v.Args[len(v.Args)-1])
	case v.Op == OpScale && v.Coefficients[0] == unit:
		return v.Args[0]
	case (v.Op == OpContract || v.Op == OpSelect) && len(v.Args) == 1 && v.Shape.inOrder() && sameLen(v, v.Args[0]):
		return v.Args[0]
	case v.isProduct():
		if c := e.timesPoint(v.Shape, v.Args[0], v.Args[1]); c != nil {
			return c
		}
		if v.Args[0].Op == OpScatter {
			return e.timesPoint(v.Shape.swapped(), v.Args[1], v.Args[0])
		}
	}
	return nil
}

// A signature is all that the result of an instruction with few arguments depends on.
type signature struct {
	kernel       *gauss.Kernel
	op           Op
	fn           Fn
	test         Test
	checked      bool
	len, number  int
	shape        string
	coefficients [2]tensor.Number
	args         [4]operand
}

// An operand is a value, or for a constant its table, or for a constant scalar its number.
type operand struct {
	value  *Value
	table  *tensor.Table
	number tensor.Number
}

// numberValues replaces an instruction by an equal one that has run before it. So a check is made only once, too.
func numberValues(e *editor) {
	seen, shapes := map[signature]*Value{}, map[*Shape]string{nil: ""}
	var visit func(*Value)
	visit = func(v *Value) {
		// What runs only once is not worth looking up, and may be millions of instructions.
		if (e.block != e.f.Body || e.f.Repeated) && v.functional() && v.small() && len(v.Args) <= len(signature{}.args) {
			if _, ok := shapes[v.Shape]; !ok {
				shapes[v.Shape] = v.Shape.String()
			}
			key := v.signature(shapes[v.Shape])
			if earlier := seen[key]; e.Sees(earlier) {
				e.replace(v, earlier)
				return
			}
			seen[key] = v
		}
		e.descend(v, visit)
		e.keep(v)
	}
	e.rewrite(visit)
}

// functional reports whether the value of v, and whether it fails, depend only on the values of its arguments.
func (v *Value) functional() bool {
	switch v.Op {
	case OpContract, OpAdd, OpScale, OpMap, OpNormalise, OpXLogX, OpSelect, OpScatter, OpJoin, OpLength, OpArgMax, OpAssert, OpGauss:
		return true
	default:
		return false
	}
}

func (v *Value) signature(shape string) signature {
	s := signature{op: v.Op, fn: v.Fn, test: v.Test, checked: v.Checked(), len: v.Len, number: v.Number, shape: shape}
	if v.Detail != nil {
		s.coefficients, s.kernel = v.Coefficients, v.Kernel
	}
	for i, arg := range v.Args {
		if n, known := arg.Known(); known {
			s.args[i] = operand{table: anyScalar, number: n}
		} else if arg.Op == OpConst {
			s.args[i].table = arg.Table
		} else {
			s.args[i].value = arg
		}
	}
	return s
}

// anyScalar tells the constant 0 from a missing argument.
var anyScalar = tensor.Scalar(unit)

// readInPlace lets a contraction read a slice where it lies, if nothing else uses the slice.
func readInPlace(e *editor) {
	uses := e.f.uses()
	// The table that is sliced lives longer, so no update in place may come between: it would have to copy.
	updates, updatesBefore := 0, make([]int, e.f.Values)
	e.f.Body.Walk(func(v *Value) {
		if updatesBefore[v.ID] = updates; v.Writes() && v.Op != OpStore && v.Op != OpPush && v.Op != OpPop {
			updates++
		}
		if !v.isProduct() {
			return
		}
		var best *Value
		var shape *Shape
		for i, slice := range v.Args {
			if slice.Op != OpSelect || slice.Len == 1 || uses[slice.ID] > 1 || slice.Block != v.Block || updatesBefore[slice.ID] != updates {
				continue
			}
			// A copy with better strides pays if its entries are used many times.
			if through := v.facing(i).through(slice.Shape); through != nil && (best == nil || slice.Len > best.Len) &&
				(slice.Shape.inOrder() || v.Work() <= float64(max(2*slice.Len, 64))) {
				best, shape = slice, through
			}
		}
		if best != nil {
			other := v.Args[0]
			if other == best {
				other = v.Args[1]
			}
			v.Shape, v.Args = shape, slices.Concat([]*Value{best.Args[0], other}, best.Positions())
		}
	})
	dropDead(e)
}

// through returns a shape whose first operand is what a selection takes from, or nil if strides cannot say that.
func (s *Shape) through(selection *Shape) *Shape {
	axes := slices.Clone(s.Axes)
	if selection.Reduces() {
		return nil
	}
	for i, x := range axes {
		if x.A == 0 || x.Size == 1 || selection.inOrder() {
			continue
		}
		k := slices.IndexFunc(selection.Axes, func(y tensor.Axis) bool { return y.C == x.A && y.Size == x.Size })
		if k < 0 || slices.ContainsFunc(s.Axes[:i], func(y tensor.Axis) bool { return y.A == x.A && y.Size > 1 }) {
			return nil
		}
		axes[i].A = selection.Axes[k].A
	}
	return &Shape{Axes: axes, Reduce: s.Reduce, Strides: selection.Strides}
}
