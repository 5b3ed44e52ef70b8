package eval

// This file has the operations of steps, and the instructions that each becomes.

import (
	"math"
	"slices"

	"sdc/diagram"
	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// barrier does nothing but come after its arguments.
type barrier struct{}

func (barrier) emit(*Emitter, *step, []*ir.Value) *ir.Value { return nil }

type constant struct{ value *ir.Value }

func (op constant) emit(*Emitter, *step, []*ir.Value) *ir.Value { return op.value }

// reading gives the table of a box, or the positions of a point.
type reading struct{ box *diagram.Box }

func (op reading) emit(em *Emitter, _ *step, _ []*ir.Value) *ir.Value {
	if em.evaluator.options.knows(op.box) {
		return ir.Const(op.box.Table)
	}
	return em.valueOf(op.box)
}

// contraction multiplies one table or two.
type contraction struct{ shape *ir.Shape }

func (op contraction) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Contract(op.shape, args...)
}

// selecting takes part of a table, at some positions.
type selecting struct{ shape *ir.Shape }

func (op selecting) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Select(op.shape, args[0], args[1:]...)
}

// entryAt takes one entry of a table, at a position.
type entryAt struct{}

func (entryAt) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Entry(args[0], args[1])
}

// scattering puts a table among zeros, at some positions.
type scattering struct{ shape *ir.Shape }

func (op scattering) emit(em *Emitter, s *step, args []*ir.Value) *ir.Value {
	return em.b.Scatter(int(s.entries), op.shape, args[0], args[1:]...)
}

// joining puts tables one after another: so many of its last arguments.
type joining int

func (op joining) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Join(args[len(args)-int(op):]...)
}

type scaling struct{ by tensor.Number }

func (op scaling) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Scale(args[0], op.by)
}

type addition struct {
	shape        *ir.Shape
	coefficients [2]tensor.Number
}

func (op addition) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Add(op.shape, op.coefficients, args[0], args[1])
}

// mapping applies a function to each entry of one table or two.
type mapping ir.Fn

func (op mapping) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Map(ir.Fn(op), args...)
}

// normalising divides rows of this length by their sums.
type normalising int

func (op normalising) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Normalise(args[0], int(op))
}

// exponentiating takes exp of rows of this length, each of which it may scale.
type exponentiating int

func (op exponentiating) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.ExpRows(args[0], int(op))
}

type xLogX struct {
	shape *ir.Shape
	scale tensor.Number
}

func (op xLogX) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	detail := &ir.Detail{Coefficients: [2]tensor.Number{op.scale}}
	return em.b.Emit(&ir.Value{Op: ir.OpXLogX, Len: op.shape.Entries(), Shape: op.shape, Args: slices.Clone(args), Detail: detail})
}

// maximising finds the first entry in each row that is the greatest, or is below it by no more than a proportion.
type maximising struct {
	columns int
	slack   float64
}

func (op maximising) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.ArgMax(args[0], op.columns, op.slack)
}

// drawing takes a position from a random stream, by ir.OpDraw or ir.OpUniform.
type drawing struct {
	op     ir.Op
	stream int
}

func (op drawing) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	return em.b.Emit(&ir.Value{Op: op.op, Len: 1, Number: op.stream, Args: []*ir.Value{args[0]}})
}

// oneHotRows makes a row of this length for each position, with 1 there and 0 elsewhere.
type oneHotRows int

func (op oneHotRows) emit(em *Emitter, s *step, args []*ir.Value) *ir.Value {
	b, rows := em.b, em.b.Cell("rows", int(s.entries))
	b.For(ir.Loop{}, b.Length(args[0]), func(row *ir.Value) {
		b.Put(ir.Run(1, int(op), 1), rows, ir.Float(1), row, b.Entry(args[0], row))
	})
	return b.Load(rows)
}

// check fails unless its argument passes a test.
type check struct {
	test  ir.Test
	fault ir.Fault
}

func (op *check) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	em.b.Assert(op.test, op.fault, args[0])
	return nil
}

// checkRatio fails if its second argument is infinite, and some entry of its first is not finite.
type checkRatio struct{ fault ir.Fault }

func (op *checkRatio) emit(em *Emitter, _ *step, args []*ir.Value) *ir.Value {
	b := em.b
	b.If(b.Map(ir.Equal, b.Map(ir.Abs, args[1]), ir.Float(math.Inf(1))), func() { b.Assert(ir.Finite, op.fault, args[0]) }, nil)
	return nil
}
