package vm

// This file runs the instructions that make a table from tables, of any size and range.

import (
	"fmt"
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A kernel is a Shape, prepared for whichever instructions use it.
type kernel struct {
	product             *tensor.Product
	addition            *tensor.Addition
	xLogX               *tensor.XLogX
	small, smallProduct *tensor.Small
}

func (m *Machine) kernel(s *ir.Shape) *kernel {
	const mostKernels = 1 << 14
	k := m.kernels[s]
	if k == nil {
		if m.kernels == nil || len(m.kernels) > mostKernels {
			m.kernels = map[*ir.Shape]*kernel{}
		}
		k = &kernel{}
		m.kernels[s] = k
	}
	return k
}

// prepare returns the kernel of v, with the part that v needs.
func (m *Machine) prepare(v *ir.Value) *kernel {
	s, k := v.Shape, m.kernel(v.Shape)
	switch {
	case v.Op == ir.OpAdd && k.addition == nil:
		k.addition = tensor.NewAddition(s.Axes)
	case v.Op == ir.OpXLogX && k.xLogX == nil:
		k.xLogX = tensor.NewXLogX(s.Axes, s.Over)
	case k.product == nil:
		k.product = tensor.NewProduct(s.Axes, s.Reduce)
	}
	return k
}

// isProduct reports whether v multiplies or reduces, and so is more than a copy of some entries.
func isProduct(v *ir.Value) bool {
	return v.Op == ir.OpContract && len(v.Args) > 1 || (v.Op == ir.OpContract || v.Op == ir.OpSelect) && v.Shape.Reduces()
}

func (m *Machine) prepareSmall(v *ir.Value) *tensor.Small {
	s, k := v.Shape, m.kernel(v.Shape)
	if isProduct(v) {
		if k.smallProduct == nil {
			k.smallProduct = tensor.NewSmallProduct(s.Axes, s.Reduce)
		}
		return k.smallProduct
	}
	if k.small == nil {
		k.small = tensor.NewSmall(s.Axes)
	}
	return k.small
}

var one = tensor.Scalar(tensor.NumberOf(1))

// apply returns the value of v, or nil if it has none.
func (m *Machine) apply(v *ir.Value, args []*tensor.Table) (*tensor.Table, error) {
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
		if len(args) > 2 {
			return m.contractFrom(v, a, offset(v.Shape, args[2:]), b), nil
		}
		return w.Contract(m.prepare(v).product, a, b), nil
	case ir.OpAdd:
		return w.Add(m.prepare(v).addition, tensor.Term{Table: a, Coefficient: v.Coefficients[0]},
			tensor.Term{Table: b, Coefficient: v.Coefficients[1]}), nil
	case ir.OpScale:
		return w.Scale(a, v.Coefficients[0]), nil
	case ir.OpMap:
		if a.HasFaint() {
			m.noteLog(v)
		}
		c := m.mapEntries(v, a, args[len(args)-1])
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
		return w.XLogX(m.prepare(v).xLogX, a, b, v.Coefficients[0]), nil
	case ir.OpSelect:
		return m.contractFrom(v, a, offset(v.Shape, args[1:]), nil), nil
	case ir.OpScatter:
		c := w.Zeros(v.Len)
		if v.Shape.Reduces() {
			w.Accumulate(c, offset(v.Shape, args[1:]), v.Shape.Axes, a)
		} else {
			w.Put(c, offset(v.Shape, args[1:]), v.Shape.Axes, a)
		}
		return c, nil
	case ir.OpJoin:
		return w.Join(args), nil
	case ir.OpLength:
		return m.whole(a.Len()), nil
	case ir.OpArgMax:
		if a.HasUnorderedRow(v.Number) {
			return nil, ir.ErrRange()
		}
		c := w.Zeros(a.Len() / v.Number)
		for row := range c.Len() {
			w.Set(c, row, tensor.NumberOf(float64(argMax(v, a, row))))
		}
		return c, nil
	case ir.OpDraw:
		if a.HasUnorderedRow(a.Len()) {
			return nil, ir.ErrRange()
		}
		return m.whole(a.Draw(m.env.Random[v.Number])), nil
	case ir.OpUniform:
		return m.whole(m.env.Random[v.Number].IntN(position(a))), nil
	case ir.OpAssert:
		if !passes(v.Test, a) {
			return nil, v.Fault(kept(args))
		}
		return nil, nil
	case ir.OpHost:
		t, err := v.Host(m.env, kept(args))
		if err == nil && v.Len > 0 && (t == nil || t.Len() != v.Len) {
			return nil, fmt.Errorf("%s has not given %d entries", v.Name, v.Len)
		}
		return t, err
	default:
		return nil, fmt.Errorf("%v is no operation on tables", v.Op)
	}
}

// contractFrom does the contraction or selection v, with a read from an offset on.
func (m *Machine) contractFrom(v *ir.Value, a *tensor.Table, offset int, b *tensor.Table) *tensor.Table {
	last := 0
	for _, x := range v.Shape.Axes {
		last += (x.Size - 1) * x.A
	}
	switch {
	case offset < 0 || offset >= a.Len()-last:
		return tensor.FromNumbers(nil, slices.Repeat([]tensor.Number{{Frac: math.NaN()}}, v.Len))
	case b == nil && single(v.Shape):
		return m.scalar(a.At(offset))
	}
	return m.space.ContractFrom(m.prepare(v).product, a, offset, b, 0)
}

// mapEntries takes the vector kernels where they give what fn.Apply would.
func (m *Machine) mapEntries(v *ir.Value, a, b *tensor.Table) *tensor.Table {
	switch w, fn := m.space, v.Fn; {
	case a.Len() == 0:
		return a.Share()
	case fn == ir.Log && a.IsFinite() && a.IsNonNegative():
		return w.Log(a)
	case fn == ir.FiniteLog && a.IsFinite() && a.IsNonNegative():
		return w.FiniteLog(a)
	case fn == ir.Exp && passes(ir.BoundAbove, a):
		if v.Number > 0 {
			return w.ExpRows(a, v.Number)
		}
		return w.Exp(a)
	case fn == ir.Recip && a.IsFinite():
		return w.Recip(a)
	case fn == ir.Support:
		return w.Support(a)
	default:
		c := w.Renew(nil, a.Len())
		if w.MapInto(c, a, b, fn.Floats) {
			return c
		}
		w.Free(c)
		return w.Map(fn.Apply, a, b)
	}
}

func argMax(v *ir.Value, a *tensor.Table, row int) int {
	if v.Detail == nil {
		return a.ArgMax(row, v.Number)
	}
	return a.FirstNearMax(row, v.Number, slackOf(v))
}

// slackOf returns the share by which the choice of an OpArgMax may be below the greatest entry.
func slackOf(v *ir.Value) float64 {
	if v.Detail == nil {
		return 0
	}
	return v.Coefficients[0].Float()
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
	t := m.space.Renew(nil, 1)
	tensor.ScalarInto(t, n)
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
