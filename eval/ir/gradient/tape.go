package gradient

// This file gives the way back the values of the forward run: from a tape, or by computing them again where that is cheaper.

import (
	"slices"

	"sdc/eval/ir"
)

// primal returns a value of the forward run, where the way back is now.
func (p *pass) primal(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpConst:
		return v
	case v.Block.Parent == nil:
		return p.forward[v.ID]
	case isCached(v):
		return p.cached(v.Args[0])
	case p.restored[v.ID] != nil:
		return p.restored[v.ID]
	}
	p.b.In(p.mirrors[v.Block], func() {
		switch {
		case v.Op == ir.OpSelect && p.outlastsRound(v.Args[0], v) && (v.Len > 1 || p.atHand(v, 3)): // taking it again costs no memory
			p.restored[v.ID] = p.b.Select(v.Shape, p.primal(v.Args[0]), p.primals(v.Args[1:])...)
		case v.Op == ir.OpMap && v.Fn == ir.Position && v.Checked() && p.atHand(v, 3): // it has passed its check
			p.restored[v.ID] = p.primal(v.Args[0])
		case v.Op == ir.OpMap && p.atHand(v, 3):
			p.restored[v.ID] = p.b.Map(v.Fn, p.primals(v.Args)...)
		default:
			p.restored[v.ID] = p.taped(v.Block, v.Len, func() *ir.Value { return p.forward[v.ID] })
		}
	})
	return p.restored[v.ID]
}

// isCached reports whether v loads what a loop computes only the first time. A flag that says so is no such value.
func isCached(v *ir.Value) bool {
	return v.Op == ir.OpLoad && (v.Args[0].Number == ir.Cache || v.Args[0].Number == ir.Lasting && v.Len > 1)
}

// cached returns what a cache held at the end of its block, which is what every round found in it.
func (p *pass) cached(cell *ir.Value) *ir.Value {
	if p.restored[cell.ID] == nil {
		load := func() *ir.Value { return p.b.Load(p.forward[cell.ID]) }
		p.b.In(p.mirrors[cell.Block], func() {
			if cell.Block.Parent == nil {
				p.restored[cell.ID] = load()
			} else {
				p.restored[cell.ID] = p.taped(cell.Block, cell.Len, load)
			}
		})
	}
	return p.restored[cell.ID]
}

// outlastsRound reports whether a table is the same in all the rounds of the innermost loop round a value that uses it.
func (p *pass) outlastsRound(table, user *ir.Value) bool {
	if table.Op == ir.OpConst || table.Block.Parent == nil || isCached(table) {
		return true
	}
	for block := user.Block; block != table.Block; block = block.Parent {
		if block.Values[0].Op == ir.OpRound {
			return true
		}
	}
	return false
}

var quickFns = []ir.Fn{ir.Add, ir.Sub, ir.Mul, ir.Equal, ir.Position}

// atHand reports whether a few quick steps give the scalar v from what the way back has already, which is faster than a tape.
func (p *pass) atHand(v *ir.Value, steps int) bool {
	lacks := func(arg *ir.Value) bool {
		return arg.Op != ir.OpConst && arg.Block.Parent != nil && p.restored[arg.ID] == nil && !isCached(arg) && !p.atHand(arg, steps-1)
	}
	switch {
	case v.Len != 1 || steps == 0:
		return false
	case v.Op == ir.OpSelect:
		return p.outlastsRound(v.Args[0], v) && !slices.ContainsFunc(v.Args, lacks)
	}
	return v.Op == ir.OpMap && slices.Contains(quickFns, v.Fn) && !slices.ContainsFunc(v.Args, lacks)
}

func (p *pass) primals(values []*ir.Value) []*ir.Value {
	list := make([]*ir.Value, len(values))
	for i, v := range values {
		list[i] = p.primal(v)
	}
	return list
}

// taped has a value pushed at the end of the copy of a block, and pops it here, in that block's mirror.
func (p *pass) taped(block *ir.Block, length int, value func() *ir.Value) *ir.Value {
	b, tape := p.b, p.b.OuterCell(ir.Tape, ir.Dynamic)
	p.tapes = append(p.tapes, tape)
	b.In(p.copies[block], func() {
		v := value()
		if b.Push(tape, v); length == ir.Dynamic {
			b.Push(tape, b.Length(v))
		}
	})
	if length != ir.Dynamic {
		return b.Pop(tape, length)
	}
	reversed, list, count := b.Cell("reversed", ir.Dynamic), b.Cell("restored", ir.Dynamic), b.Pop(tape, 1)
	b.For(ir.Loop{}, count, func(*ir.Value) { b.Push(reversed, b.Pop(tape, 1)) })
	b.For(ir.Loop{}, count, func(*ir.Value) { b.Push(list, b.Pop(reversed, 1)) })
	return b.Load(list)
}
