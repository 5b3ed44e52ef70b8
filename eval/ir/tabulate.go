package ir

// This file turns two small contractions in a loop into one.
//
// In (x·M)·R, M and R may each be the same in every round, or a slice of such a table at some position. Then M·R is
// found once for every position, and a round only multiplies x by its slice of that. So a hidden Markov model
// takes one product a step, by the matrix for the symbol that it has seen.

import (
	"cmp"
	"slices"

	"sdc/eval/tensor"
)

const (
	// greatestTabulation is what stays in the nearest cache, in entries.
	greatestTabulation = 5 << 10
	// leastRepeats is how many rounds pay for preparing one more contraction.
	leastRepeats = 200
)

func tabulate(e *editor) {
	n, uses := newNest(e), e.f.uses()
	once := func(v *Value) bool { return int(v.ID) >= len(uses) || uses[v.ID] == 1 }
	var visit func(*Value)
	visit = func(v *Value) {
		n.note(v)
		n.inside(v, func(block *Block) { e.rewriteBlock(block, visit) })
		for i := 0; i < 2 && len(n.loops) > 0 && v.isProduct(); i++ {
			if first := v.Args[i]; first.isProduct() && first.Block == e.block && once(first) &&
				(n.tabulated(v, i, 0) || n.tabulated(v, i, 1)) {
				break
			}
		}
		e.keep(v)
	}
	e.rewrite(visit)
	dropDead(e)
}

func (v *Value) isProduct() bool { return v.Op == OpContract && len(v.Args) == 2 }

// facing returns the shape of a product with its operand i first.
func (v *Value) facing(i int) *Shape {
	if i == 1 {
		return v.Shape.swapped()
	}
	return v.Shape
}

// Reduces reports whether a shape has an axis that its result lacks.
func (s *Shape) Reduces() bool {
	return slices.ContainsFunc(s.Axes, func(x tensor.Axis) bool { return x.C == 0 && x.Size > 1 })
}

// A jointAxis is an axis of (x·M)·R, with its strides in each table and in the result.
type jointAxis struct{ size, x, m, r, result int }

// tabulated rewrites v, whose operand i is a product of which operand j is x, and reports whether it has.
func (n *nest) tabulated(v *Value, i, j int) bool {
	first := v.Args[i]
	if n.depths[first.Args[j]] < len(n.loops) { // all of the first product may be hoisted
		return false
	}
	m, r := n.sliceOf(first.Args[1-j], first.facing(1-j)), n.sliceOf(v.Args[1-i], v.facing(1-i))
	if m == nil || r == nil || !n.pays(max(n.depths[m.table], n.depths[r.table]), m.choices*r.choices) {
		return false
	}
	reduce := v.Shape.Reduce
	if first.Shape.Reduces() {
		// R moves inside the first reduction, which is right unless it is negative or infinite.
		if v.Shape.Reduces() && reduce != first.Shape.Reduce || !r.table.isWeights() {
			return false
		}
		reduce = first.Shape.Reduce
	}
	axes, work := joint(m.axes, r.axes), 1.0
	for _, x := range axes {
		work *= float64(x.size)
	}
	if axes == nil || work > max(first.Work(), v.Work()) || work*float64(m.choices*r.choices) > greatestTabulation {
		return false
	}
	// The result's axes come last in the table, where the vector kernels want them.
	slices.SortStableFunc(axes, func(x, y jointAxis) int { return cmp.Compare(uint(x.result-1), uint(y.result-1)) })
	table, product, size := &Shape{}, &Shape{Reduce: reduce}, 1
	for _, x := range axes {
		stride := 0
		if x.m != 0 || x.r != 0 {
			stride, size = size, size*x.size
			table.Axes = append(table.Axes, tensor.Axis{Size: x.size, A: x.m, B: x.r, C: stride})
		}
		product.Axes = append(product.Axes, tensor.Axis{Size: x.size, A: stride, B: x.x, C: x.result})
	}
	slices.Reverse(product.Axes)
	selection, positions := Run(size), []*Value(nil)
	for k, s := range []*slice{m, r} {
		if s.position != nil {
			table.Axes = append(table.Axes, tensor.Axis{Size: s.choices, A: s.stride * (1 - k), B: s.stride * k, C: size})
			selection.Strides, positions = append(selection.Strides, size), append(positions, s.position)
			size *= s.choices
		}
	}
	factor := n.Contract(table, m.table, r.table)
	if n.note(factor); positions != nil {
		factor = n.Select(selection, factor, positions...)
		n.note(factor)
	}
	v.Shape, v.Args = product, []*Value{factor, first.Args[j]}
	return true
}

// pays reports whether a table of some depth is worth making, if each round uses one of so many slices of it.
func (n *nest) pays(depth, choices int) bool {
	const leastUses = 2
	return n.repeats(0) >= leastRepeats && n.repeats(depth) >= float64(leastUses*choices)
}

// isWeights reports whether the entries of v are known to be finite and not negative.
func (v *Value) isWeights() bool {
	return v.Op == OpNormalise || v.Op == OpInput && v.Weights ||
		v.Op == OpConst && v.Len <= greatestTabulation && v.Table.IsFinite() && v.Table.IsNonNegative()
}

// A slice is the first operand of a product, as part of a table that the innermost loop does not change.
type slice struct {
	table *Value
	// axes are the product's, with the strides A in the table.
	axes []tensor.Axis
	// position is nil if the part is always the same. Otherwise it has so many choices, stride apart.
	position        *Value
	choices, stride int
}

func (n *nest) sliceOf(v *Value, product *Shape) *slice {
	if n.depths[v] < len(n.loops) {
		return &slice{table: v, axes: product.Axes, choices: 1}
	}
	if v.Op != OpSelect || len(v.Args) != 2 || n.depths[v.Args[0]] == len(n.loops) {
		return nil
	}
	through := product.through(v.Shape)
	if through == nil || v.choices() == 0 {
		return nil
	}
	return &slice{v.Args[0], through.Axes, v.Args[1], v.choices(), v.Shape.Strides[0]}
}

// joint returns the axes of M·x, and those of R times that, as one list. It returns nil if they do not match.
func joint(first, second []tensor.Axis) (axes []jointAxis) {
	second = slices.DeleteFunc(slices.Clone(second), func(x tensor.Axis) bool { return x.Size == 1 })
	for _, x := range first {
		if x.Size == 1 {
			continue
		}
		axis := jointAxis{size: x.Size, m: x.A, x: x.B}
		if x.C != 0 {
			k := slices.IndexFunc(second, func(y tensor.Axis) bool { return y.B == x.C && y.Size == x.Size })
			if k < 0 {
				return nil
			}
			axis.r, axis.result = second[k].A, second[k].C
			second = slices.Delete(second, k, k+1)
		}
		axes = append(axes, axis)
	}
	for _, y := range second {
		if y.B != 0 {
			return nil
		}
		axes = append(axes, jointAxis{size: y.Size, r: y.A, result: y.C})
	}
	return axes
}
