package gradient

// This file adds up the adjoint of a value, and passes adjoints through cells and through parts of tables.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// An adjoint is a sum of what the users of a value have passed back. Either part may be nil.
type adjoint struct {
	// sum has whole tables from the value's own block, and cell all the rest.
	sum, cell *ir.Value
}

// add adds a whole table to the adjoint of v.
func (p *pass) add(v, table *ir.Value) {
	if !p.isActive(v) {
		return
	}
	switch a := &p.adjoints[v.ID]; {
	case v.Op == ir.OpCell || p.b.Block() != p.mirrors[v.Block]:
		cell := p.cellOf(v)
		if v.Len == ir.Dynamic {
			p.b.For(ir.Loop{}, p.b.Length(table), func(i *ir.Value) { p.b.Accumulate(ir.Run(1, 1), cell, p.b.Entry(table, i), i) })
		} else {
			p.b.Accumulate(ir.Run(v.Len), cell, table)
		}
	case a.sum == nil:
		a.sum = table
	default:
		a.sum = p.b.Map(ir.Add, a.sum, table)
	}
}

// cellOf returns the cell of the adjoint of v. It starts as zeros each time that the mirror of v's block runs.
func (p *pass) cellOf(v *ir.Value) *ir.Value {
	a := &p.adjoints[v.ID]
	if a.cell == nil {
		p.b.In(p.mirrors[v.Block], func() { a.cell = p.zeros(v) })
	}
	return a.cell
}

// zeros returns a cell with a zero for each entry that v has at the end of its block.
func (p *pass) zeros(v *ir.Value) *ir.Value {
	b, cell := p.b, p.b.Cell("adjoint", v.Len)
	if v.Len != ir.Dynamic {
		return cell
	}
	length := func() *ir.Value {
		if v.Op == ir.OpCell {
			return b.Length(b.Load(p.forward[v.ID]))
		}
		return b.Length(p.forward[v.ID])
	}
	var count *ir.Value
	if v.Block.Parent == nil {
		count = length()
	} else {
		count = p.taped(v.Block, 1, length)
	}
	b.For(ir.Loop{}, count, func(*ir.Value) { b.Push(cell, ir.Float(0)) })
	return cell
}

// total returns the adjoint of v once all its users have been passed, or nil if it is zero.
func (p *pass) total(v *ir.Value) *ir.Value {
	switch a := p.adjoints[v.ID]; {
	case a.cell == nil:
		return a.sum
	case a.sum == nil:
		return p.b.Load(a.cell)
	default:
		return p.b.Map(ir.Add, a.sum, p.b.Load(a.cell))
	}
}

func (p *pass) totalOrZeros(v *ir.Value) *ir.Value {
	if total := p.total(v); total != nil {
		return total
	}
	return p.b.Load(p.zeros(v))
}

// reverseCell passes adjoints back through an instruction that changes a cell.
func (p *pass) reverseCell(v *ir.Value) {
	b, cell := p.b, p.cellOf(v.Args[0])
	switch v.Op {
	case ir.OpStore:
		if v.Args[0].Len == ir.Dynamic {
			p.refuse(v, "a list that is replaced")
		}
		p.add(v.Args[1], b.Load(cell))
		b.Store(cell, zeroTable(max(cell.Len, 0)))
	case ir.OpPut, ir.OpAccumulate:
		positions := p.primals(v.Args[2:])
		p.gather(v.Args[1], v.Shape, b.Load(cell), positions)
		if v.Op == ir.OpPut {
			b.Put(restrided(v.Shape, func(x tensor.Axis) tensor.Axis { return tensor.Axis{Size: x.Size, C: x.C} }), cell, ir.Float(0), positions...)
		}
	case ir.OpPush:
		if v.Args[1].Len == ir.Dynamic {
			p.refuse(v, "a list inside a list")
			return
		}
		p.add(v.Args[1], b.Pop(cell, v.Args[1].Len))
	default: // a pop
		b.Push(cell, p.totalOrZeros(v))
	}
}

func zeroTable(n int) *ir.Value { return ir.Const(tensor.New(nil, make([]float64, n))) }

// selectionsInCells tells of each value of f, by its ID, whether it selects from a load whose cell has not changed since.
// Its adjoint can then go straight to that of the cell, and costs nothing for the other entries.
func selectionsInCells(f *ir.Func) []bool {
	// versions counts the changes of each cell, and has for each load the count that it saw.
	inCell, versions := make([]bool, f.Values), make([]int, f.Values)
	change := func(v *ir.Value) {
		if v.Writes() {
			versions[v.Args[0].ID]++
		}
	}
	f.Body.Walk(func(v *ir.Value) {
		switch change(v); v.Op {
		case ir.OpFor: // an earlier round may have changed them
			v.Blocks[0].Walk(change)
		case ir.OpLoad:
			versions[v.ID] = versions[v.Args[0].ID]
		case ir.OpSelect:
			load := v.Args[0]
			inCell[v.ID] = load.Op == ir.OpLoad && load.Len > 1 && versions[load.ID] == versions[load.Args[0].ID]
		default:
		}
	})
	return inCell
}

func restrided(shape *ir.Shape, change func(tensor.Axis) tensor.Axis) *ir.Shape {
	changed := &ir.Shape{Strides: shape.Strides}
	for _, x := range shape.Axes {
		changed.Axes = append(changed.Axes, change(x))
	}
	return changed
}

// gather passes back to v the part of an adjoint that v was scattered to, with a shape and at some positions.
func (p *pass) gather(v *ir.Value, shape *ir.Shape, adjoint *ir.Value, positions []*ir.Value) {
	if !p.isActive(v) {
		return
	}
	taken, back := &ir.Shape{Strides: shape.Strides}, make([]tensor.Axis, len(shape.Axes))
	stride := 1
	for i, x := range slices.Backward(shape.Axes) {
		taken.Axes = slices.Insert(taken.Axes, 0, tensor.Axis{Size: x.Size, A: x.C, C: stride})
		back[i], stride = tensor.Axis{Size: x.Size, A: stride, C: x.A}, stride*x.Size
	}
	p.addProduct(v, back, nil, p.b.Select(taken, adjoint, positions...))
}

// A place is where a part of a table starts.
type place struct {
	strides   []int
	positions []*ir.Value
}

// addProduct adds to the adjoint of v a contraction, whose axes have the strides of v as their C, at a place that may be nil.
func (p *pass) addProduct(v *ir.Value, axes []tensor.Axis, at *place, args ...*ir.Value) {
	p.addMade(v, axes, at, func(axes []tensor.Axis) *ir.Value { return p.contract(axes, nil, args...) })
}

// addMade is addProduct for a contraction that build emits, given its axes.
func (p *pass) addMade(v *ir.Value, axes []tensor.Axis, at *place, build func([]tensor.Axis) *ir.Value) {
	dense, spread := slices.Clone(axes), &ir.Shape{}
	slices.SortStableFunc(dense, func(x, y tensor.Axis) int { return y.C - x.C })
	stride, inPlace := 1, at == nil
	for i, x := range slices.Backward(dense) {
		if x.C != 0 {
			spread.Axes = slices.Insert(spread.Axes, 0, tensor.Axis{Size: x.Size, A: stride, C: x.C})
			inPlace = inPlace && x.C == stride
			dense[i].C, stride = stride, stride*x.Size
		}
	}
	table := build(dense)
	if inPlace && stride == v.Len {
		p.add(v, table)
		return
	}
	if at == nil {
		at = &place{}
	}
	spread.Strides = at.strides
	p.b.Accumulate(spread, p.cellOf(v), table, at.positions...)
}

// contract emits a contraction whose first operand is read at a place that may be nil, unless it would change nothing.
func (p *pass) contract(axes []tensor.Axis, at *place, args ...*ir.Value) *ir.Value {
	shape := &ir.Shape{Axes: axes, Reduce: tensor.Sum}
	if at != nil {
		shape.Strides, args = at.strides, append(args, at.positions...)
	}
	if len(args) == 1 && shape.Entries() == args[0].Len && !slices.ContainsFunc(axes, func(x tensor.Axis) bool { return x.A != x.C || x.C == 0 }) {
		return args[0]
	}
	return p.b.Contract(shape, args...)
}
