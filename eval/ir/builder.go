package ir

// This file builds a Func, one instruction after another.

import (
	"slices"

	"sdc/eval/tensor"
	"sdc/internal/grow"
	"sdc/internal/source"
)

// A Builder appends instructions to the block that it is in. It works out arithmetic on constants at once.
type Builder struct {
	f     *Func
	block *Block
	site  *source.Site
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

func (b *Builder) emitIn(block *Block, v *Value) *Value {
	v.ID, v.Block = int32(b.f.Values), block
	b.f.Values++
	if v.Site == nil {
		v.Site = b.site
	}
	block.Values = grow.Append(block.Values, v)
	return v
}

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
	v := &Value{Op: OpMap, Fn: fn, Len: args[0].Len, Args: args}
	if fault != nil {
		v.Detail = &Detail{Fault: fault}
	}
	return b.Emit(v)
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
	return b.Emit(&Value{Op: OpContract, Len: shape.Entries(), Shape: shape, Args: args})
}

// Select takes part of a table.
func (b *Builder) Select(shape *Shape, a *Value, positions ...*Value) *Value {
	if n := shape.Entries(); n == 1 && a.Op == OpConst {
		if offset, ok := knownOffset(shape, positions); ok {
			return Number(a.Table.At(offset))
		}
	}
	return b.Emit(&Value{Op: OpSelect, Len: shape.Entries(), Shape: shape, Args: slices.Concat([]*Value{a}, positions)})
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
	return b.Emit(&Value{Op: OpScatter, Len: n, Shape: shape, Args: slices.Concat([]*Value{a}, positions)})
}

// Join returns tables of known lengths as one.
func (b *Builder) Join(parts ...*Value) *Value {
	if len(parts) == 1 {
		return parts[0]
	}
	v := &Value{Op: OpJoin, Args: parts}
	for _, part := range parts {
		v.Len += part.Len
	}
	if slices.ContainsFunc(parts, func(part *Value) bool { return part.Op != OpConst || part.Len != 1 }) {
		return b.Emit(v)
	}
	entries := make([]tensor.Number, len(parts))
	for i, part := range parts {
		entries[i], _ = part.Known()
	}
	return Const(tensor.FromNumbers(nil, entries))
}

// Normalise divides each row of a table by its sum.
func (b *Builder) Normalise(a *Value, columns int) *Value {
	return b.Emit(&Value{Op: OpNormalise, Len: a.Len, Number: columns, Args: []*Value{a}})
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
	return b.Emit(&Value{Op: OpMap, Fn: Exp, Len: a.Len, Number: columns, Args: []*Value{a}})
}

// Length returns how many entries a table has.
func (b *Builder) Length(a *Value) *Value {
	if a.Len != Dynamic {
		return Float(float64(a.Len))
	}
	return b.Emit(&Value{Op: OpLength, Len: 1, Args: []*Value{a}})
}

// Cell returns a cell of so many zeros, or an empty list if length is Dynamic.
func (b *Builder) Cell(name string, length int) *Value {
	return b.Emit(&Value{Op: OpCell, Len: length, Detail: &Detail{Name: name}})
}

// OuterCell is Cell for one that is made at the start of the outermost loop or branch around here, or here if there is none.
func (b *Builder) OuterCell(name string, length int) *Value {
	return b.emitIn(b.f.Body, &Value{Op: OpCell, Len: length, Detail: &Detail{Name: name}})
}

// Load returns what a cell holds.
func (b *Builder) Load(cell *Value) *Value {
	return b.Emit(&Value{Op: OpLoad, Len: cell.Len, Args: []*Value{cell}})
}

// Store replaces what a cell holds.
func (b *Builder) Store(cell, a *Value) { b.Emit(&Value{Op: OpStore, Args: []*Value{cell, a}}) }

// Put replaces part of what a cell holds.
func (b *Builder) Put(shape *Shape, cell, a *Value, positions ...*Value) {
	b.Emit(&Value{Op: OpPut, Shape: shape, Args: slices.Concat([]*Value{cell, a}, positions)})
}

// Accumulate adds to part of what a cell holds.
func (b *Builder) Accumulate(shape *Shape, cell, a *Value, positions ...*Value) {
	b.Emit(&Value{Op: OpAccumulate, Shape: shape, Args: slices.Concat([]*Value{cell, a}, positions)})
}

// Push appends a table to a list.
func (b *Builder) Push(list, a *Value) { b.Emit(&Value{Op: OpPush, Args: []*Value{list, a}}) }

// Pop takes the last n entries off a list.
func (b *Builder) Pop(list *Value, n int) *Value {
	return b.Emit(&Value{Op: OpPop, Len: n, Args: []*Value{list}})
}

// within returns a new block, which fill has built.
func (b *Builder) within(fill func()) *Block {
	block := &Block{Parent: b.block}
	b.block = block
	defer func() { b.block = block.Parent }()
	if fill != nil {
		fill()
	}
	return block
}

// For runs a body count times, and returns how many rounds ran. The others are for loop.Explain.
func (b *Builder) For(loop Loop, count *Value, body func(round *Value), others ...*Value) *Value {
	block := b.within(func() { body(b.Emit(&Value{Op: OpRound, Len: 1})) })
	args := slices.Concat([]*Value{count}, others)
	return b.Emit(&Value{Op: OpFor, Len: 1, Args: args, Detail: &Detail{Blocks: []*Block{block}, Loop: loop}})
}

// If runs then where a scalar is not 0, and else otherwise. Either may be nil. A known condition leaves no branch.
func (b *Builder) If(condition *Value, then, otherwise func()) {
	if n, known := condition.Known(); known {
		if n.IsZero() {
			then = otherwise
		}
		if then != nil {
			then()
		}
		return
	}
	blocks := []*Block{b.within(then), b.within(otherwise)}
	b.Emit(&Value{Op: OpIf, Args: []*Value{condition}, Detail: &Detail{Blocks: blocks}})
}

// Invoke runs another Func, and returns its outputs.
func (b *Builder) Invoke(callee *Func, args ...*Value) []*Value {
	call := b.Emit(&Value{Op: OpInvoke, Args: args, Detail: &Detail{Callee: callee}})
	results := make([]*Value, len(callee.Outputs))
	for i, output := range callee.Outputs {
		results[i] = b.Emit(&Value{Op: OpResult, Len: output.Len, Number: i, Args: []*Value{call}})
	}
	return results
}

// Assert fails unless a passes a test. The fault is given a and the others.
func (b *Builder) Assert(test Test, fault Fault, a *Value, others ...*Value) {
	b.Emit(&Value{Op: OpAssert, Test: test, Args: slices.Concat([]*Value{a}, others), Detail: &Detail{Fault: fault}})
}

// Fail ends the run with an error, if it comes here.
func (b *Builder) Fail(err error) {
	b.Assert(NonZero, func([]*tensor.Table) error { return err }, Float(0))
}

// Host calls Go code, whose result has some length.
func (b *Builder) Host(name string, length int, host Host, args ...*Value) *Value {
	return b.Emit(&Value{Op: OpHost, Len: length, Args: args, Detail: &Detail{Name: name, Host: host}})
}
