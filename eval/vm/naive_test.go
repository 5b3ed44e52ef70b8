package vm

// This file runs a Func straight from the definitions of its instructions, one Number at a time.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

type numbers = []tensor.Number

func numbersOf(t *tensor.Table) numbers {
	all := make(numbers, t.Len())
	for i := range all {
		all[i] = t.At(i)
	}
	return all
}

type naive struct {
	env    *ir.Env
	inputs []numbers
	values map[*ir.Value]numbers
	calls  map[*ir.Value][]numbers
	round  int
}

func runNaively(f *ir.Func, env *ir.Env, inputs []numbers) ([]numbers, error) {
	n := &naive{env: env, inputs: inputs, values: map[*ir.Value]numbers{}, calls: map[*ir.Value][]numbers{}}
	err := n.block(f.Body)
	return n.all(f.Outputs), err
}

func (n *naive) all(values []*ir.Value) (list []numbers) {
	for _, v := range values {
		if v.Op == ir.OpConst {
			list = append(list, numbersOf(v.Table))
		} else {
			list = append(list, n.values[v])
		}
	}
	return list
}

func (n *naive) block(block *ir.Block) (err error) {
	for _, v := range block.Values {
		if n.values[v], err = n.instruction(v, n.all(v.Args)); err != nil {
			return err
		}
	}
	return nil
}

func each(axes []tensor.Axis, a, b, c int, visit func(a, b, c int)) {
	if len(axes) == 0 {
		visit(a, b, c)
		return
	}
	for i, x := 0, axes[0]; i < x.Size; i++ {
		each(axes[1:], a+i*x.A, b+i*x.B, c+i*x.C, visit)
	}
}

func wholeNumber(i int) numbers { return numbers{tensor.NumberOf(float64(i))} }

func tablesOf(args []numbers) (tables []*tensor.Table) {
	for _, arg := range args {
		tables = append(tables, tensor.FromNumbers(nil, arg))
	}
	return tables
}

func (n *naive) instruction(v *ir.Value, args []numbers) (c numbers, err error) {
	c = make(numbers, max(v.Len, 0))
	offset := 0
	for i, p := range n.all(v.Positions()) {
		offset += int(p[0].Float()) * v.Shape.Strides[i]
	}
	switch v.Op {
	case ir.OpInput:
		c = n.inputs[v.Number]
	case ir.OpContract:
		each(v.Shape.Axes, offset, 0, 0, func(i, j, k int) {
			x, combine := args[0][i], ir.Add
			if len(args) > 1 {
				x = x.Mul(args[1][j])
			}
			if v.Shape.Reduce == tensor.Max {
				combine = ir.Max
			}
			c[k] = combine.Apply(c[k], x)
		})
	case ir.OpAdd:
		each(v.Shape.Axes, 0, 0, 0, func(i, j, k int) {
			c[k] = args[0][i].Mul(v.Coefficients[0]).Add(args[1][j].Mul(v.Coefficients[1]))
		})
	case ir.OpScale:
		for i := range c {
			c[i] = args[0][i].Mul(v.Coefficients[0])
		}
	case ir.OpMap:
		for i := range c {
			if c[i] = v.Fn.Apply(args[0][i], args[len(args)-1][i]); c[i].IsNaN() && v.Checked() {
				return nil, v.Fault(tablesOf(args))
			}
		}
	case ir.OpNormalise:
		for i := range c {
			var total tensor.Number
			for _, x := range args[0][i-i%v.Number:][:v.Number] {
				total = total.Add(x)
			}
			c[i] = args[0][i].Mul(ir.Recip.Apply(total, total))
		}
	case ir.OpSelect:
		each(v.Shape.Axes, offset, 0, 0, func(i, _, k int) { c[k] = args[0][i] })
	case ir.OpScatter:
		each(v.Shape.Axes, 0, 0, offset, func(i, _, k int) { c[k] = c[k].Add(args[0][i]) })
	case ir.OpJoin:
		c = slices.Concat(args...)
	case ir.OpLength:
		c = wholeNumber(len(args[0]))
	case ir.OpArgMax:
		c = wholeNumber(slices.Index(args[0], slices.MaxFunc(args[0], tensor.Number.Cmp)))
	case ir.OpDraw:
		c = wholeNumber(tablesOf(args)[0].Draw(n.env.Random[v.Number]))
	case ir.OpUniform:
		c = wholeNumber(n.env.Random[v.Number].IntN(int(args[0][0].Float())))
	case ir.OpCell:
	case ir.OpLoad:
		c = args[0]
	case ir.OpStore:
		n.values[v.Args[0]] = args[1]
	case ir.OpPut, ir.OpAccumulate:
		cell := slices.Clone(args[0])
		each(v.Shape.Axes, 0, 0, offset, func(i, _, k int) {
			if v.Op == ir.OpPut {
				cell[k] = tensor.Number{}
			}
			cell[k] = cell[k].Add(args[1][i])
		})
		n.values[v.Args[0]] = cell
	case ir.OpPush:
		n.values[v.Args[0]] = slices.Concat(args...)
	case ir.OpPop:
		rest := len(args[0]) - v.Len
		n.values[v.Args[0]], c = args[0][:rest], args[0][rest:]
	case ir.OpFor:
		return n.loop(v, args)
	case ir.OpRound:
		c = wholeNumber(n.round)
	case ir.OpIf:
		err = n.block(v.Blocks[int(bit(args[0][0].IsZero()))])
	case ir.OpInvoke:
		n.calls[v], err = runNaively(v.Callee, n.env, args)
	case ir.OpResult:
		c = n.calls[v.Args[0]][v.Number]
	case ir.OpAssert:
		if !passes(v.Test, tablesOf(args)[0]) {
			err = v.Fault(tablesOf(args))
		}
	case ir.OpHost:
		_, err = v.Host(n.env, tablesOf(args))
	default:
		panic(v.Op)
	}
	return c, err
}

func (n *naive) loop(v *ir.Value, args []numbers) (numbers, error) {
	round := 0
	for stopped := false; round < int(args[0][0].Float()) && !stopped; round++ {
		n.round = round
		if err := n.block(v.Blocks[0]); err != nil {
			return nil, v.Loop.Explain(err, round, tablesOf(args))
		}
		stopped = v.Loop.Stop != nil && !n.values[v.Loop.Stop][0].IsZero()
	}
	return wholeNumber(round), nil
}
