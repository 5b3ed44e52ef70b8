package ir

// This file builds a Func, and its instructions on tables.

import (
	"slices"

	"sdc/eval/gauss"
	"sdc/eval/tensor"
	"sdc/internal/grow"
	"sdc/internal/source"
)

// A Builder appends instructions to the block that it is in. It works out arithmetic on constants at once.
type Builder struct {
	f     *Func
	block *Block
	site  *source.Site

	values  grow.Slab[Value]
	args    grow.Slab[*Value]
	details map[[2]tensor.Number]*Detail
}

// NewBuilder returns a builder at the start of a new Func.
func NewBuilder(name string) *Builder {
	body := &Block{}
	return &Builder{f: &Func{Name: name, Body: body}, block: body}
}

// Finish returns the Func, with some outputs. The builder is not used again.
func (b *Builder) Finish(outputs ...*Value) *Func {
	b.f.Outputs = outputs
	return b.f
}

// At sets the site of the instructions that follow, and returns the one that it replaces.
func (b *Builder) At(site *source.Site) (was *source.Site) {
	was, b.site = b.site, site
	return was
}

// Sees reports whether v can be an argument here.
func (b *Builder) Sees(v *Value) bool {
	for block := b.block; block != nil && v != nil; block = block.Parent {
		if v.Block == block {
			return true
		}
	}
	return v != nil && v.Op == OpConst
}

// Emit appends an instruction that the caller has filled in, but for its ID and block.
func (b *Builder) Emit(v *Value) *Value { return b.emitIn(b.block, v) }

// emit is Emit for a copy of an instruction, which comes from the slab.
func (b *Builder) emit(filled Value) *Value {
	v := b.values.New()
	*v = filled
	return b.Emit(v)
}

func (b *Builder) emitIn(block *Block, v *Value) *Value {
	v.ID, v.Block = int32(b.f.Values), block
	b.f.Values++
	if v.Site == nil {
		v.Site = b.site
	}
	block.Values = grow.Append(block.Values, v)
	return v
}

// listOf returns the arguments of an instruction: some first ones, and then a list.
func (b *Builder) listOf(rest []*Value, first ...*Value) []*Value { return b.args.Copy(first, rest) }

// Const returns a table as a value. It is in no block and has no ID, so every Func may use it.
func Const(t *tensor.Table) *Value { return &Value{Op: OpConst, ID: -1, Len: t.Len(), Table: t} }

// Number returns a constant scalar.
func Number(n tensor.Number) *Value { return Const(tensor.Scalar(n)) }

// Float is Number for a float64.
func Float(x float64) *Value { return Number(tensor.NumberOf(x)) }

// Known returns the value of a constant scalar.
func (v *Value) Known() (n tensor.Number, ok bool) {
	if v.Op != OpConst || v.Len != 1 {
		return n, false
	}
	return v.Table.At(0), true
}

// Input adds an input of some length to the Func. It is visible everywhere.
func (b *Builder) Input(name string, length int) *Value {
	// An enclosing loop or branch joins its block only when it is complete, so this comes before it.
	v := b.emitIn(b.f.Body, &Value{Op: OpInput, Len: length, Number: len(b.f.Inputs), Detail: &Detail{Name: name}})
	b.f.Inputs = append(b.f.Inputs, v)
	return v
}

// Map applies a function to each entry of one table, or of two.
func (b *Builder) Map(fn Fn, args ...*Value) *Value { return b.CheckedMap(fn, nil, args...) }

// CheckedMap is Map, which fails where the function has no value, unless fault is nil.
func (b *Builder) CheckedMap(fn Fn, fault Fault, args ...*Value) *Value {
	if x, ok := args[0].Known(); ok {
		if y, ok := args[len(args)-1].Known(); ok {
			if z := fn.Apply(x, y); !z.IsNaN() && z.InRange() {
				return Number(z)
			}
		}
	}
	v := Value{Op: OpMap, Fn: fn, Len: args[0].Len, Args: b.listOf(args)}
	if fault != nil {
		v.Detail = &Detail{Fault: fault}
	}
	return b.emit(v)
}

// Scale multiplies a table by a number.
func (b *Builder) Scale(a *Value, by tensor.Number) *Value {
	return b.emit(Value{Op: OpScale, Len: a.Len, Args: b.listOf(nil, a), Detail: b.coefficients(by, tensor.Number{})})
}

// Add adds two tables, each times its coefficient.
func (b *Builder) Add(shape *Shape, coefficients [2]tensor.Number, x, y *Value) *Value {
	detail := b.coefficients(coefficients[0], coefficients[1])
	return b.emit(Value{Op: OpAdd, Len: shape.Entries(), Shape: shape, Args: b.listOf(nil, x, y), Detail: detail})
}

// ArgMax finds the first entry in each row that is the greatest, or is below it by no more than a share.
func (b *Builder) ArgMax(a *Value, columns int, slack float64) *Value {
	detail := b.coefficients(tensor.NumberOf(slack), tensor.Number{})
	return b.emit(Value{Op: OpArgMax, Len: a.Len / columns, Number: columns, Args: b.listOf(nil, a), Detail: detail})
}

// coefficients returns a Detail with only those. Instructions share it, since long runs of them have the same few.
func (b *Builder) coefficients(first, second tensor.Number) *Detail {
	both := [2]tensor.Number{first, second}
	detail := b.details[both]
	if detail == nil {
		if detail = (&Detail{Coefficients: both}); b.details == nil {
			b.details = map[[2]tensor.Number]*Detail{}
		}
		b.details[both] = detail
	}
	return detail
}

// Run returns the shape of n entries in a row, at the offset that some strides give.
func Run(n int, strides ...int) *Shape {
	if n == 1 {
		return &Shape{Strides: strides}
	}
	return &Shape{Axes: []tensor.Axis{{Size: n, A: 1, C: 1}}, Strides: strides}
}

// Entries returns the size of a result that is laid out densely along the axes that it has.
func (s *Shape) Entries() int {
	n := 1
	for _, x := range s.Axes {
		if x.C != 0 {
			n *= x.Size
		}
	}
	return n
}

// Contract multiplies one table or two.
func (b *Builder) Contract(shape *Shape, args ...*Value) *Value {
	return b.emit(Value{Op: OpContract, Len: shape.Entries(), Shape: shape, Args: b.listOf(args)})
}

// Select takes part of a table.
func (b *Builder) Select(shape *Shape, a *Value, positions ...*Value) *Value {
	if n := shape.Entries(); n == 1 && a.Op == OpConst {
		if offset, ok := knownOffset(shape, positions); ok {
			return Number(a.Table.At(offset))
		}
	}
	return b.emit(Value{Op: OpSelect, Len: shape.Entries(), Shape: shape, Args: b.listOf(positions, a)})
}

func knownOffset(shape *Shape, positions []*Value) (offset int, ok bool) {
	for i, p := range positions {
		n, known := p.Known()
		if !known {
			return 0, false
		}
		offset += int(n.Float()) * shape.Strides[i]
	}
	return offset, true
}

// Entry returns the entry of a table at a flat position.
func (b *Builder) Entry(a, position *Value) *Value {
	if a.Len == 1 {
		return a
	}
	return b.Select(Run(1, 1), a, position)
}

// Scatter returns a table of n zeros, with a added in one place.
func (b *Builder) Scatter(n int, shape *Shape, a *Value, positions ...*Value) *Value {
	return b.emit(Value{Op: OpScatter, Len: n, Shape: shape, Args: b.listOf(positions, a)})
}

// Join returns tables of known lengths as one.
func (b *Builder) Join(parts ...*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	v := Value{Op: OpJoin, Args: b.listOf(parts)}
	for _, part := range parts {
		v.Len += part.Len
	}
	if slices.ContainsFunc(parts, func(part *Value) bool { return part.Op != OpConst || part.Len != 1 }) {
		return b.emit(v)
	}
	entries := make([]tensor.Number, len(parts))
	for i, part := range parts {
		entries[i], _ = part.Known()
	}
	return Const(tensor.FromNumbers(nil, entries))
}

// Normalise divides each row of a table by its sum.
func (b *Builder) Normalise(a *Value, columns int) *Value {
	return b.emit(Value{Op: OpNormalise, Len: a.Len, Number: columns, Args: b.listOf(nil, a)})
}

// ExpRows is the exp of each entry, for a table whose rows will be normalised. So that no score is too large, each
// row may be scaled by a positive number. It is an OpMap whose Number is the length of a row.
func (b *Builder) ExpRows(a *Value, columns int) *Value {
	if a.Op == OpConst {
		entries, inRange := make([]tensor.Number, a.Len), true
		for i := range entries {
			entries[i] = a.Table.At(i).Exponential()
			inRange = inRange && entries[i].InRange()
		}
		if inRange {
			return Const(tensor.FromNumbers(nil, entries))
		}
	}
	return b.emit(Value{Op: OpMap, Fn: Exp, Len: a.Len, Number: columns, Args: []*Value{a}})
}

// Length returns how many entries a table has.
func (b *Builder) Length(a *Value) *Value {
	if a.Len != Dynamic {
		return Float(float64(a.Len))
	}
	return b.emit(Value{Op: OpLength, Len: 1, Args: []*Value{a}})
}

// Gauss applies a kernel of package gauss.
func (b *Builder) Gauss(k *gauss.Kernel, args ...*Value) *Value {
	length := k.Records() * k.Length()
	if k.Reversed {
		length = 0
		for _, arg := range args[:len(args)-1] {
			length += arg.Len
		}
	}
	return b.emit(Value{Op: OpGauss, Len: length, Args: args, Detail: &Detail{Kernel: k, Name: k.Name()}})
}
