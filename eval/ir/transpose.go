package ir

// This file lays a fixed table out again, if a loop keeps reading it along entries that lie far apart.

import (
	"slices"

	"sdc/eval/tensor"
)

func transpose(e *editor) {
	n := newNest(e)
	var visit func(*Value)
	visit = func(v *Value) {
		n.note(v)
		n.inside(v, func(block *Block) { e.rewriteBlock(block, visit) })
		if v.Op == OpSelect && len(v.Args) == 2 {
			n.transposed(v)
		}
		for i := 0; i < 2 && v.isProduct() && len(n.loops) > 0; i++ {
			n.turned(v, i)
		}
		e.keep(v)
	}
	e.rewrite(visit)
}

// transposed makes v take a row of a table with a row for each of its positions, if that pays.
func (n *nest) transposed(v *Value) {
	const leastForVectors, leastUses, greatestEntries = 8, 8, 1 << 20
	if v.Len < leastForVectors || v.Shape.inOrder() || v.Shape.Reduces() || n.depths[v] < len(n.loops) {
		return
	}
	choices := v.choices()
	if choices == 0 || choices*v.Len > min(v.Args[0].Len, greatestEntries) || n.repeats(n.depths[v.Args[0]]) < float64(leastUses*choices) {
		return
	}
	rows := &Shape{Axes: append([]tensor.Axis{{Size: choices, A: v.Shape.Strides[0], C: v.Len}}, v.Shape.Axes...)}
	table := n.Contract(rows, v.Args[0])
	n.note(table)
	v.Shape, v.Args = Run(v.Len, v.Len), []*Value{table, v.Args[1]}
}

// turned makes the product v read its operand i along rows, if that is a small fixed matrix whose columns give the entries
// of the result. The way back of a gradient has such products, and the kernels are much faster along rows.
func (n *nest) turned(v *Value, i int) {
	const greatestMatrix = 1 << 12
	vector := v.Args[1-i]
	if n.depths[vector] < len(n.loops) || v.Work() > greatestMatrix {
		return
	}
	m := n.sliceOf(v.Args[i], v.facing(i))
	if m == nil || len(m.axes) != 2 || !n.pays(n.depths[m.table], m.choices) || m.choices*int(v.Work()) > greatestTabulation {
		return
	}
	k := slices.IndexFunc(m.axes, func(x tensor.Axis) bool { return x.C == 0 })
	if k < 0 {
		return
	}
	term, out := m.axes[k], m.axes[1-k]
	if term.A == 0 || out.A <= 1 || out.B != 0 || out.C != 1 {
		return
	}
	size := term.Size * out.Size
	matrix := n.Contract(&Shape{Axes: []tensor.Axis{
		{Size: m.choices, A: m.stride, C: size}, {Size: term.Size, A: term.A, C: out.Size}, {Size: out.Size, A: out.A, C: 1},
	}}, m.table)
	if n.note(matrix); m.position != nil {
		matrix = n.Select(Run(size, size), matrix, m.position)
		n.note(matrix)
	}
	term.A, out.A = out.Size, 1
	v.Shape, v.Args = &Shape{Axes: []tensor.Axis{term, out}, Reduce: v.Shape.Reduce}, []*Value{matrix, vector}
}

// choices returns how many values the one position of a selection can have.
func (v *Value) choices() int {
	room := v.Args[0].Len - 1
	for _, x := range v.Shape.Axes {
		room -= (x.Size - 1) * x.A
	}
	if room < 0 || v.Shape.Strides[0] == 0 {
		return 0
	}
	return room/v.Shape.Strides[0] + 1
}
