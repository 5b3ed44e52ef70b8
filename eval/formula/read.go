package formula

// This file lowers the numbers that are read from somewhere: positions, labels and the entries of diagrams.

import (
	"fmt"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

// Position returns x, which must be a flat position on some wires.
func (l *Lowering) Position(wires diagram.Type, x *ir.Value, at source.Place) *ir.Value {
	if wires.Abstract() { // the rounds of a record that is not complete
		return l.standIn()
	}
	return l.Builder.CheckedMap(ir.Position, l.fault(at, func(args []*tensor.Table) string {
		return NoPosition(wires, args[0].At(0))
	}), x, ir.Float(wires.Entries()))
}

// NoPosition says that a number is no flat position on some wires.
func NoPosition(wires diagram.Type, x tensor.Number) string {
	return fmt.Sprintf("%s is not a position on %s, whose positions are 0 to %s", typed.ShowNumber(x), wires, typed.Show(wires.Entries()-1))
}

// Split returns the position on each of some wires, given a flat one.
func Split(b *ir.Builder, wires diagram.Type, flat *ir.Value) []*ir.Value {
	positions := make([]*ir.Value, len(wires))
	for i, w := range slices.Backward(wires) {
		if positions[i] = flat; i > 0 {
			size := ir.Float(float64(w.Size))
			positions[i] = b.Map(ir.Mod, flat, size)
			flat = b.Map(ir.Div, b.Map(ir.Sub, flat, positions[i]), size)
		}
	}
	return positions
}

func (l *Lowering) entry(n *typed.Num) *ir.Value {
	table := l.Tables[n.Read.Of]
	if table == nil {
		return l.standIn()
	}
	if len(n.Rest) == 0 {
		return table
	}
	positions, strides := make([]*ir.Value, len(n.Rest)), stridesOf(n.Read.Axes)
	for axis, wires := range n.Read.Axes {
		if positions[axis] = l.Number(n.Rest[axis]); !surelyPosition(n.Rest[axis], wires) {
			positions[axis] = l.Position(wires, positions[axis], n.Place)
		}
	}
	return l.Builder.Select(ir.Run(1, strides...), table, positions...)
}

// surelyPosition reports whether n is a whole index that stays on some wires.
func surelyPosition(n *typed.Num, wires diagram.Type) bool {
	return n.Op == typed.Current && n.Index.Whole && n.Low >= 0 && n.High < wires.Entries()
}

func stridesOf(axes []diagram.Type) []int {
	strides, stride := make([]int, len(axes)), 1
	for i, wires := range slices.Backward(axes) {
		strides[i], stride = stride, stride*int(wires.Entries())
	}
	return strides
}

func (l *Lowering) label(n *typed.Num) *ir.Value {
	if n.Wires.Abstract() {
		return l.standIn()
	}
	position := slices.Index(n.Wires[0].Labels, n.Label)
	if position < 0 {
		l.Builder.Fail(l.site(n.Place).Errorf("%s has no label %s", n.Wires, source.Quote(n.Label)))
	}
	return ir.Float(float64(max(position, 0)))
}
