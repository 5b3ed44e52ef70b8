package gradient

// This file has the derivative of each instruction.

import (
	"math"
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// reverse passes the adjoint of v back to its arguments.
func (p *pass) reverse(v *ir.Value) {
	switch v.Op {
	case ir.OpFor:
		p.reverseLoop(v)
	case ir.OpIf:
		p.reverseBranch(v)
	case ir.OpInvoke:
		p.reverseInvoke(v)
	case ir.OpStore, ir.OpPut, ir.OpAccumulate, ir.OpPush, ir.OpPop:
		p.reverseCell(v)
	default:
		if dv := p.total(v); dv != nil {
			p.reverseTable(v, dv)
		}
	}
}

func (p *pass) reverseTable(v, dv *ir.Value) {
	a := v.Args[0]
	switch v.Op {
	case ir.OpLoad:
		p.add(a, dv)
	case ir.OpContract:
		if v.Shape.Reduce == tensor.Max {
			p.refuse(v, "a maximum")
		}
		p.reverseProduct(v, v.Shape.Axes, dv)
	case ir.OpAdd:
		for i, arg := range v.Args {
			if p.isActive(arg) {
				back := restrided(v.Shape, func(x tensor.Axis) tensor.Axis { return tensor.Axis{Size: x.Size, A: x.C, C: [2]int{x.A, x.B}[i]} })
				p.addMade(arg, back.Axes, nil, func(axes []tensor.Axis) *ir.Value { return p.scale(p.contract(axes, nil, dv), v.Coefficients[i]) })
			}
		}
	case ir.OpScale:
		p.add(a, p.scale(dv, v.Coefficients[0]))
	case ir.OpMap:
		for i, arg := range v.Args {
			if p.isActive(arg) {
				p.add(arg, p.reverseMap(v, i, dv))
			}
		}
	case ir.OpNormalise:
		p.add(a, p.reverseNormalise(v, dv))
	case ir.OpXLogX:
		p.reverseXLogX(v, dv)
	case ir.OpSelect:
		if p.inCell[v.ID] {
			a = a.Args[0]
		}
		back := restrided(v.Shape, func(x tensor.Axis) tensor.Axis { return tensor.Axis{Size: x.Size, A: x.C, C: x.A} })
		p.addProduct(a, back.Axes, &place{v.Shape.Strides, p.primals(v.Args[1:])}, dv)
	case ir.OpScatter:
		p.gather(a, v.Shape, dv, p.primals(v.Args[1:]))
	case ir.OpJoin:
		p.addParts(v.Args, dv)
	case ir.OpGauss:
		if v.Kernel.Reversed {
			p.refuse(v, "the derivative of a Gaussian")
			return
		}
		reversed := *v.Kernel
		reversed.Reversed = true
		if spread, ok := reversed.Routine.(gauss.Spread); ok {
			spread.ZerosMove, spread.Probe = p.ZerosMove, p.Probe
			reversed.Routine = spread
		}
		p.addParts(v.Args, p.b.Gauss(&reversed, append(p.primals(v.Args), dv)...))
	default:
		p.refuse(v, "this instruction")
	}
}

// addParts passes back a table that has the adjoints of some values, one after another.
func (p *pass) addParts(parts []*ir.Value, adjoints *ir.Value) {
	offset := 0
	for _, part := range parts {
		if p.isActive(part) {
			p.add(part, p.b.Select(ir.Run(part.Len, 1), adjoints, ir.Float(float64(offset))))
		}
		offset += part.Len
	}
}

// reverseProduct passes back the adjoint of the contraction of v's arguments. Each is the same product with the strides exchanged.
func (p *pass) reverseProduct(v *ir.Value, axes []tensor.Axis, dv *ir.Value) {
	a, shape := v.Args[0], &ir.Shape{Axes: axes}
	var at *place
	if len(v.Args) > 2 {
		at = &place{v.Shape.Strides, p.primals(v.Args[2:])}
	}
	if p.isActive(a) {
		args := []*ir.Value{dv}
		if len(v.Args) > 1 {
			args = append(args, p.primal(v.Args[1]))
		}
		p.addProduct(a, restrided(shape, func(x tensor.Axis) tensor.Axis { return tensor.Axis{Size: x.Size, A: x.C, B: x.B, C: x.A} }).Axes, at, args...)
	}
	if len(v.Args) > 1 && p.isActive(v.Args[1]) {
		back := restrided(shape, func(x tensor.Axis) tensor.Axis { return tensor.Axis{Size: x.Size, A: x.A, B: x.C, C: x.B} })
		p.addMade(v.Args[1], back.Axes, nil, func(axes []tensor.Axis) *ir.Value { return p.contract(axes, at, p.primal(a), dv) })
	}
}

// reverseNormalise returns (dy − Σ dy·y) / Σ x along each row.
func (p *pass) reverseNormalise(v, dv *ir.Value) *ir.Value {
	b, columns := p.b, v.Number
	rows := v.Len / columns
	along := func(row, column tensor.Axis) []tensor.Axis {
		row.Size, column.Size = rows, columns
		return slices.DeleteFunc([]tensor.Axis{row, column}, func(x tensor.Axis) bool { return x.Size == 1 })
	}
	mean := p.contract(along(tensor.Axis{A: columns, B: columns, C: 1}, tensor.Axis{A: 1, B: 1}), nil, dv, p.primal(v))
	totals := p.contract(along(tensor.Axis{A: columns, C: 1}, tensor.Axis{A: 1}), nil, p.primal(v.Args[0]))
	byRow := along(tensor.Axis{A: columns, B: 1, C: columns}, tensor.Axis{A: 1, C: 1})
	return p.contract(byRow, nil, p.sum(byRow, dv, mean, -1), b.Map(ir.Recip, totals))
}

// reverseXLogX makes the table of x after all. The derivative of x·log x is log x + 1.
func (p *pass) reverseXLogX(v, dv *ir.Value) {
	var whole, spread []tensor.Axis
	stride, all := 1, slices.Concat(v.Shape.Axes, v.Shape.Over)
	for i, x := range slices.Backward(all) {
		if i < len(v.Shape.Axes) && x.C == 0 {
			whole = append(whole, x)
			continue
		}
		whole = append(whole, tensor.Axis{Size: x.Size, A: x.A, B: x.B, C: stride})
		spread = append(spread, tensor.Axis{Size: x.Size, A: stride, B: x.C, C: stride})
		stride *= x.Size
	}
	slices.Reverse(whole)
	slices.Reverse(spread)
	x, log := p.scale(p.contract(whole, nil, p.primals(v.Args)...), v.Coefficients[0]), ir.FiniteLog
	if p.ZerosMove {
		log = ir.Log
	}
	p.reverseProduct(v, whole, p.contract(spread, nil, p.plus(p.b.Map(log, x), 1), p.scale(dv, v.Coefficients[0])))
}

// reverseMap returns what the adjoint of a function's result passes to one of its arguments.
func (p *pass) reverseMap(v *ir.Value, arg int, dv *ir.Value) *ir.Value {
	b := p.b
	x := func() *ir.Value { return p.primal(v.Args[0]) }
	y := func() *ir.Value { return p.primal(v.Args[1]) }
	times := func(slope *ir.Value) *ir.Value { return b.Map(ir.Mul, dv, slope) }
	switch v.Fn {
	case ir.Add:
		return dv
	case ir.Neg:
		return b.Map(ir.Neg, dv)
	case ir.Sub:
		if arg == 0 {
			return dv
		}
		return b.Map(ir.Neg, dv)
	case ir.Mul:
		return times(p.primal(v.Args[1-arg]))
	case ir.Div:
		if arg == 0 {
			return b.Map(ir.Div, dv, y())
		}
		return b.Map(ir.Neg, b.Map(ir.Div, times(p.primal(v)), y()))
	case ir.Mod:
		if arg == 0 {
			return dv
		}
		return b.Map(ir.Neg, times(b.Map(ir.Floor, b.Map(ir.Div, x(), y()))))
	case ir.Pow:
		if arg == 0 {
			return times(b.Map(ir.Mul, y(), b.Map(ir.Pow, x(), p.plus(y(), -1))))
		}
		return times(b.Map(ir.Mul, p.primal(v), b.Map(ir.Log, x())))
	case ir.Min, ir.Max: // a tie goes to the first
		first := b.Map(ir.Equal, p.primal(v), x())
		if arg == 1 {
			first = b.Map(ir.Not, first)
		}
		return times(first)
	default:
		return times(p.slope(v))
	}
}

// slope returns the derivative of a function of one entry.
func (p *pass) slope(v *ir.Value) *ir.Value {
	b, arg := p.b, v.Args[0]
	squared := func() *ir.Value { return b.Map(ir.Mul, p.primal(v), p.primal(v)) }
	switch v.Fn {
	case ir.Abs:
		return b.Map(ir.Mul, p.primal(arg), b.Map(ir.Recip, p.primal(v)))
	case ir.Sqrt:
		return p.scale(p.reciprocal(p.primal(v)), tensor.NumberOf(0.5))
	case ir.Log, ir.FiniteLog:
		return p.reciprocal(p.primal(arg))
	case ir.Exp:
		return p.primal(v)
	case ir.Recip:
		return b.Map(ir.Neg, squared())
	case ir.Sin:
		return b.Map(ir.Cos, p.primal(arg))
	case ir.Cos:
		return b.Map(ir.Neg, b.Map(ir.Sin, p.primal(arg)))
	case ir.Tanh:
		return p.plus(b.Map(ir.Neg, squared()), 1)
	case ir.LogGamma:
		return b.Map(ir.Digamma, p.primal(arg))
	case ir.Digamma:
		return b.Map(ir.Trigamma, p.primal(arg))
	default:
		p.refuse(v, v.Fn.String())
		return p.primal(v)
	}
}

// reciprocal returns 1/x, which is +∞ at 0 if zeros move.
func (p *pass) reciprocal(x *ir.Value) *ir.Value {
	if !p.ZerosMove {
		return p.b.Map(ir.Recip, x)
	}
	return p.b.Map(ir.Add, p.b.Map(ir.Recip, x), p.scale(p.b.Map(ir.Not, x), tensor.NumberOf(math.Inf(1))))
}

var one = tensor.NumberOf(1)

func (p *pass) scale(a *ir.Value, by tensor.Number) *ir.Value {
	if by == one {
		return a
	}
	return p.b.Scale(a, by)
}

// sum returns a + times·b, over some axes.
func (p *pass) sum(axes []tensor.Axis, a, b *ir.Value, times float64) *ir.Value {
	return p.b.Add(&ir.Shape{Axes: axes}, [2]tensor.Number{one, tensor.NumberOf(times)}, a, b)
}

// plus adds a number to each entry.
func (p *pass) plus(a *ir.Value, x float64) *ir.Value {
	if a.Len == 1 {
		return p.b.Map(ir.Add, a, ir.Float(x))
	}
	return p.sum(ir.Run(a.Len).Axes, a, ir.Float(1), x)
}
