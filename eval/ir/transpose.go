package ir

// This file lays a fixed table out again, if a loop keeps taking slices of it whose entries lie far apart.

import "sdc/eval/tensor"

func transpose(e *editor) {
	n := newNest(e)
	var visit func(*Value)
	visit = func(v *Value) {
		n.note(v)
		n.inside(v, func(block *Block) { e.rewriteBlock(block, visit) })
		if v.Op == OpSelect && len(v.Args) == 2 {
			n.transposed(v)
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
