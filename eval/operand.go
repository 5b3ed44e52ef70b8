package eval

// This file makes steps: products, sums and rearrangements of operands.

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// An operand is a number times the table of a step, which is laid out on distinct variables. It is the
// same at all values of any other variable. With no step, it is just the number.
type operand struct {
	step  *step
	vars  []Var
	scale tensor.Number
}

// stride returns the distance between the entries at two values of v.
func (x operand) stride(sizes []int, v Var) (total int) {
	stride := 1
	for _, u := range slices.Backward(x.vars) {
		if u == v {
			total += stride
		}
		stride *= sizes[u]
	}
	return total
}

// axesOf returns the axes of a step from a and b to a table on out. They are good until the next call.
func (c *compiler) axesOf(sizes []int, a, b operand, out, summed []Var) []tensor.Axis {
	c.axes = c.axes[:0]
	for _, vars := range [2][]Var{summed, out} {
		for _, v := range vars {
			c.axes = append(c.axes, tensor.Axis{Size: sizes[v], A: a.stride(sizes, v), B: b.stride(sizes, v)})
		}
	}
	for i, stride := len(c.axes)-1, 1; i >= len(summed); i-- {
		c.axes[i].C, stride = stride, stride*c.axes[i].Size
	}
	return c.axes
}

// shape returns the one shape with some axes, reduction and strides of positions, so that steps share their kernels.
func (c *compiler) shape(axes []tensor.Axis, reduce tensor.Reduce, strides ...int) *ir.Shape {
	c.key = binary.AppendUvarint(append(c.key[:0], byte(reduce)), uint64(len(axes)))
	for _, x := range axes {
		for _, n := range [4]int{x.Size, x.A, x.B, x.C} {
			c.key = binary.AppendUvarint(c.key, uint64(n))
		}
	}
	for _, n := range strides {
		c.key = binary.AppendUvarint(c.key, uint64(n))
	}
	shape := c.shapes[string(c.key)]
	if shape == nil {
		shape = &ir.Shape{Axes: slices.Clone(axes), Reduce: reduce, Strides: slices.Clone(strides)}
		c.shapes[string(c.key)] = shape
		c.next()
	}
	return shape
}

// multiply returns the product of a and b laid out on out, reduced over summed, which are all their other variables.
func (c *compiler) multiply(sizes []int, a, b operand, out, summed []Var, reduce tensor.Reduce) operand {
	x := operand{vars: out, scale: c.times(a.scale, b.scale)}
	lacked := func(v Var) bool { return !slices.Contains(a.vars, v) && !slices.Contains(b.vars, v) }
	if slices.ContainsFunc(summed, lacked) {
		summed = slices.DeleteFunc(slices.Clone(summed), func(v Var) bool {
			if lacked(v) && reduce == tensor.Sum {
				x.scale = c.times(x.scale, tensor.NumberOf(float64(sizes[v])))
			}
			return lacked(v)
		})
	}
	if a.step == nil {
		a, b = b, a
	}
	if b.step == nil && slices.Equal(a.vars, out) {
		x.step = a.step
		return x
	}
	entries := entriesAt(sizes, out)
	op := contraction{c.shape(c.axesOf(sizes, a, b, out, summed), reduce)}
	x.step = c.shared(op, entries, entries*entriesAt(sizes, summed), c.tableOf(a), b.step)
	return x
}

// tableOf returns the step of x, or else a table that is 1.
func (c *compiler) tableOf(x operand) *step {
	if x.step != nil {
		return x.step
	}
	return c.literal(one)
}

// arrange returns x laid out on out, which has all its variables.
func (c *compiler) arrange(sizes []int, x operand, out []Var) operand {
	return c.multiply(sizes, x, operand{scale: one}, out, nil, tensor.Sum)
}

// unscaled returns x as the table of a step alone.
func (c *compiler) unscaled(x operand) operand {
	switch {
	case x.scale == one:
		x.step = c.tableOf(x)
	case x.step == nil:
		x.step = c.literal(x.scale)
	default:
		x.step = c.shared(scaling{x.scale}, x.step.entries, x.step.entries, x.step, nil)
	}
	x.scale = one
	return x
}

// laidOut returns the step whose table is x, on out.
func (c *compiler) laidOut(sizes []int, x operand, out []Var) *step {
	return c.unscaled(c.arrange(sizes, c.unscaled(x), out)).step
}

// union lists the variables of a and b but for some.
func (c *compiler) union(a, b operand, but []Var) []Var {
	vars := c.newVars(len(a.vars) + len(b.vars))
	for _, v := range b.vars {
		if !slices.Contains(a.vars, v) && !slices.Contains(but, v) {
			vars = append(vars, v)
		}
	}
	for _, v := range a.vars {
		if !slices.Contains(but, v) {
			vars = append(vars, v)
		}
	}
	return vars
}

func (c *compiler) add(sizes []int, a, b operand) operand {
	switch {
	case a.scale.IsZero():
		return b
	case b.scale.IsZero():
		return a
	}
	out := c.union(a, b, nil)
	switch len(out) {
	case len(b.vars):
		out = b.vars
	case len(a.vars):
	default:
		slices.Sort(out)
	}
	entries := entriesAt(sizes, out)
	if entries > greatestEntries {
		c.refuseMemory("a table that this needs", entries)
	}
	op := addition{c.shape(c.axesOf(sizes, a, b, out, nil), tensor.Sum), [2]tensor.Number{a.scale, b.scale}}
	s := c.shared(op, entries, entries, c.tableOf(a), c.tableOf(b))
	if !slices.Equal(a.vars, out) && !slices.Equal(b.vars, out) {
		s.scratch = entries // both are first laid out as the result is
	}
	return operand{s, out, one}
}

// greatestEntries keeps strides within an int.
const greatestEntries = 1 << 60

// addAll adds the smallest first, so that a term is not spread over variables that it ignores until it must be.
func (c *compiler) addAll(sizes []int, terms []operand) (total operand) {
	slices.SortStableFunc(terms, func(a, b operand) int {
		return cmp.Compare(entriesAt(sizes, a.vars), entriesAt(sizes, b.vars))
	})
	for _, term := range terms {
		total = c.add(sizes, total, term)
	}
	return total
}
