package vm

// This file runs the instructions that make a table from tables, of any size and range.

import (
	"fmt"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A kernel is a Shape, prepared for whichever instructions use it.
type kernel struct {
	product  *tensor.Product
	addition *tensor.Addition
	xLogX    *tensor.XLogX
}

// prepare returns the kernel of v, and remembers it at a place of v's own.
func (m *Machine) prepare(v *ir.Value, at **kernel) *kernel {
	const mostKernels = 1 << 12
	if *at != nil {
		return *at
	}
	k := m.kernels[v.Shape]
	if k == nil {
		if m.kernels == nil || len(m.kernels) > mostKernels {
			m.kernels = map[*ir.Shape]*kernel{}
		}
		k = &kernel{}
		m.kernels[v.Shape] = k
	}
	switch s := v.Shape; {
	case v.Op == ir.OpAdd && k.addition == nil:
		k.addition = tensor.NewAddition(s.Axes)
	case v.Op == ir.OpXLogX && k.xLogX == nil:
		k.xLogX = tensor.NewXLogX(s.Axes, s.Over)
	case k.product == nil:
		k.product = tensor.NewProduct(s.Axes, s.Reduce)
	}
	*at = k
	return k
}

var one = tensor.Scalar(tensor.NumberOf(1))

// apply returns the value of v, or nil if it has none.
func (m *Machine) apply(v *ir.Value, at **kernel, args []*tensor.Table) (*tensor.Table, error) {
	w := m.space
	var a, b *tensor.Table
	if len(args) > 0 {
		a = args[0]
	}
	if len(args) > 1 {
		b = args[1]
	}
	switch v.Op {
	case ir.OpContract:
		return w.Contract(m.prepare(v, at).product, a, b), nil
	case ir.OpAdd:
		return w.Add(m.prepare(v, at).addition, tensor.Term{Table: a, Coefficient: v.Coefficients[0]},
			tensor.Term{Table: b, Coefficient: v.Coefficients[1]}), nil
	case ir.OpScale:
		return w.Scale(a, v.Coefficients[0]), nil
	case ir.OpMap:
		c := m.mapEntries(v.Fn, a, args[len(args)-1])
		if v.Checked() && c.Undefined() >= 0 {
			return nil, v.Fault(kept(args))
		}
		return c, nil
	case ir.OpNormalise:
		return w.Normalise(a, v.Number), nil
	case ir.OpXLogX:
		if b == nil {
			b = one
		}
		return w.XLogX(m.prepare(v, at).xLogX, a, b, v.Coefficients[0]), nil
	case ir.OpSelect:
		if len(v.Shape.Axes) == 0 {
			return m.scalar(a.At(offset(v.Shape, args[1:]))), nil
		}
		return w.ContractFrom(m.prepare(v, at).product, a, offset(v.Shape, args[1:]), nil, 0), nil
	case ir.OpScatter:
		c := w.Zeros(v.Len)
		if slices.ContainsFunc(v.Shape.Axes, func(x tensor.Axis) bool { return x.C == 0 }) {
			w.Accumulate(c, offset(v.Shape, args[1:]), v.Shape.Axes, a)
		} else {
			w.Put(c, offset(v.Shape, args[1:]), v.Shape.Axes, a)
		}
		return c, nil
	case ir.OpJoin:
		var all tensor.List
		for _, part := range args {
			all.Push(part)
		}
		return all.Table(), nil
	case ir.OpLength:
		return m.whole(a.Len()), nil
	case ir.OpArgMax:
		c := w.Zeros(a.Len() / v.Number)
		for row := range c.Len() {
			w.Set(c, row, tensor.NumberOf(float64(a.ArgMax(row, v.Number))))
		}
		return c, nil
	case ir.OpDraw:
		return m.whole(a.Draw(m.env.Random[v.Number])), nil
	case ir.OpUniform:
		return m.whole(m.env.Random[v.Number].IntN(position(a))), nil
	case ir.OpAssert:
		if !passes(v.Test, a) {
			return nil, v.Fault(kept(args))
		}
		return nil, nil
	case ir.OpHost:
		return v.Host(m.env, kept(args))
	default:
		return nil, fmt.Errorf("%v is no operation on tables", v.Op)
	}
}

// mapEntries takes the vector kernels where they give what fn.Apply would.
func (m *Machine) mapEntries(fn ir.Fn, a, b *tensor.Table) *tensor.Table {
	switch w := m.space; {
	case a.Len() == 0:
		return a
	case fn == ir.Log && a.IsFinite() && a.IsNonNegative():
		return w.Log(a)
	case fn == ir.FiniteLog && a.IsFinite() && a.IsNonNegative():
		return w.FiniteLog(a)
	case fn == ir.Exp && passes(ir.BoundAbove, a):
		return w.Exp(a)
	case fn == ir.Recip && a.IsFinite():
		return w.Recip(a)
	case fn == ir.Support:
		return w.Support(a)
	default:
		return w.Map(fn.Apply, a, b)
	}
}

func passes(test ir.Test, t *tensor.Table) bool {
	switch test {
	case ir.NonZero:
		return !t.IsZero()
	case ir.AllZero:
		return t.IsZero()
	case ir.Defined:
		return t.Undefined() < 0
	case ir.BoundAbove:
		return t.Undefined() < 0 && t.PlusInfinity() < 0
	case ir.Finite:
		return t.IsFinite()
	case ir.NonNegative:
		return t.IsNonNegative()
	}
	return false
}

// kept returns tables for code outside the machine, which may hold on to them.
func kept(args []*tensor.Table) []*tensor.Table {
	for _, t := range args {
		t.Keep()
	}
	return slices.Clone(args)
}

func (m *Machine) scalar(n tensor.Number) *tensor.Table {
	t := m.space.Zeros(1)
	m.space.Set(t, 0, n)
	return t
}

func (m *Machine) whole(i int) *tensor.Table { return m.scalar(tensor.NumberOf(float64(i))) }

func position(t *tensor.Table) int { return int(min(t.At(0).Float(), 1<<62)) }

func offset(s *ir.Shape, positions []*tensor.Table) (offset int) {
	for i, p := range positions {
		offset += position(p) * s.Strides[i]
	}
	return offset
}
