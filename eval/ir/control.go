package ir

// This file builds cells, loops, branches and calls.

import "sdc/eval/tensor"

// Cell returns a cell of so many zeros, or an empty list if length is Dynamic.
func (b *Builder) Cell(name string, length int) *Value {
	return b.emit(Value{Op: OpCell, Len: length, Detail: &Detail{Name: name}})
}

// OuterCell is Cell for one that is made at the start of the outermost loop or branch around here, or here if there is none.
func (b *Builder) OuterCell(name string, length int) *Value {
	return b.emitIn(b.f.Body, &Value{Op: OpCell, Len: length, Detail: &Detail{Name: name}})
}

// Load returns what a cell holds.
func (b *Builder) Load(cell *Value) *Value {
	return b.emit(Value{Op: OpLoad, Len: cell.Len, Args: []*Value{cell}})
}

// Store replaces what a cell holds.
func (b *Builder) Store(cell, a *Value) { b.emit(Value{Op: OpStore, Args: []*Value{cell, a}}) }

// Put replaces part of what a cell holds.
func (b *Builder) Put(shape *Shape, cell, a *Value, positions ...*Value) {
	b.emit(Value{Op: OpPut, Shape: shape, Args: b.listOf(positions, cell, a)})
}

// Accumulate adds to part of what a cell holds.
func (b *Builder) Accumulate(shape *Shape, cell, a *Value, positions ...*Value) {
	b.emit(Value{Op: OpAccumulate, Shape: shape, Args: b.listOf(positions, cell, a)})
}

// Push appends a table to a list.
func (b *Builder) Push(list, a *Value) { b.emit(Value{Op: OpPush, Args: []*Value{list, a}}) }

// Pop takes the last n entries off a list.
func (b *Builder) Pop(list *Value, n int) *Value {
	return b.emit(Value{Op: OpPop, Len: n, Args: []*Value{list}})
}

// Within returns a new block inside the present one, which fill has built. The caller gives it to a loop or a branch.
func (b *Builder) Within(fill func()) *Block {
	block := &Block{Parent: b.block}
	b.block = block
	defer func() { b.block = block.Parent }()
	if fill != nil {
		fill()
	}
	return block
}

// In has fill append to the end of another block.
func (b *Builder) In(block *Block, fill func()) {
	was := b.block
	b.block = block
	fill()
	b.block = was
}

// Block returns the block that the builder is in.
func (b *Builder) Block() *Block { return b.block }

// For runs a body count times, and returns how many rounds ran. The others are for loop.Explain.
func (b *Builder) For(loop Loop, count *Value, body func(round *Value), others ...*Value) *Value {
	block := b.Within(func() { body(b.emit(Value{Op: OpRound, Len: 1})) })
	args := b.listOf(others, count)
	return b.emit(Value{Op: OpFor, Len: 1, Args: args, Detail: &Detail{Blocks: []*Block{block}, Loop: loop}})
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
	blocks := []*Block{b.Within(then), b.Within(otherwise)}
	b.emit(Value{Op: OpIf, Args: []*Value{condition}, Detail: &Detail{Blocks: blocks}})
}

// Invoke runs another Func, and returns its outputs.
func (b *Builder) Invoke(callee *Func, args ...*Value) []*Value {
	call := b.emit(Value{Op: OpInvoke, Args: args, Detail: &Detail{Callee: callee}})
	results := make([]*Value, len(callee.Outputs))
	for i, output := range callee.Outputs {
		results[i] = b.emit(Value{Op: OpResult, Len: output.Len, Number: i, Args: []*Value{call}})
	}
	return results
}

// Assert fails unless a passes a test. The fault is given a and the others.
func (b *Builder) Assert(test Test, fault Fault, a *Value, others ...*Value) {
	b.emit(Value{Op: OpAssert, Test: test, Args: b.listOf(others, a), Detail: &Detail{Fault: fault}})
}

// Fail ends the run with an error, if it comes here.
func (b *Builder) Fail(err error) {
	b.Assert(NonZero, func([]*tensor.Table) error { return err }, Float(0))
}

// Host calls Go code, whose result has some length.
func (b *Builder) Host(name string, length int, host Host, args ...*Value) *Value {
	return b.emit(Value{Op: OpHost, Len: length, Args: args, Detail: &Detail{Name: name, Host: host}})
}
