// Package gradient differentiates a Func of the IR, in one pass from IR to IR.
//
// The result runs a copy of the Func forwards, and then each block backwards. What the way back needs of a loop or a
// branch waits on a tape: a list for each such value. An adjoint is the derivative of the output by a value.
package gradient

import (
	"errors"
	"fmt"
	"slices"

	"sdc/eval/ir"
)

// Options say what is wanted of a derivative.
type Options struct {
	// ZerosMove asks for the one-sided derivatives at entries that are 0, which may be infinite, as that of x·log x is.
	// Without it they are finite and arbitrary, which is faster, and right wherever zeros stay zeros.
	ZerosMove bool
	// Probe weighs a made-up slope that only a change in the rank of a singular covariance can feel. With 0 there is none,
	// and with NaN the derivative is NaN wherever it passes through such a covariance.
	Probe float64
}

// ErrNoDerivative reports an instruction that cannot be differentiated.
var ErrNoDerivative = errors.New("this has no derivative")

// Of returns a Func with the inputs of f. Its outputs are those of f, and then the derivative of the first of them,
// a scalar, by each of the inputs listed.
func Of(f *ir.Func, by []int, options Options) (*ir.Func, error) {
	d := &differentiator{Options: options, callees: map[callee]*ir.Func{}}
	result := d.differentiate(f, by, false)
	return result, d.err
}

// A differentiator has what the passes over a Func and over its callees share.
type differentiator struct {
	Options
	callees map[callee]*ir.Func
	err     error
}

// A callee is a Func, and the inputs by which it is differentiated.
type callee struct {
	f  *ir.Func
	by string
}

// A pass differentiates one Func. Its slices go by the IDs of the original values.
type pass struct {
	*differentiator
	b      *ir.Builder
	active []bool
	// inCell is set for a selection from what a cell still holds.
	inCell []bool
	// forward has the copy of each value, and restored the value as the way back has it.
	forward, restored []*ir.Value
	adjoints          []adjoint
	// copies has the copy of each block, and mirrors the block that runs it backwards.
	copies, mirrors map[*ir.Block]*ir.Block
	tapes           []*ir.Value
}

// differentiate returns the gradient of f. If it is seeded, it has one more input for each output of f, the adjoint of that
// output, and gives only the adjoints of the inputs.
func (d *differentiator) differentiate(f *ir.Func, by []int, seeded bool) *ir.Func {
	roots := f.Outputs
	if !seeded {
		roots = roots[:1]
	}
	p := &pass{
		differentiator: d, b: ir.NewBuilder("gradient of " + f.Name), active: activeValues(f, by, roots), inCell: selectionsInCells(f),
		forward: make([]*ir.Value, f.Values), restored: make([]*ir.Value, f.Values), adjoints: make([]adjoint, f.Values),
		copies: map[*ir.Block]*ir.Block{}, mirrors: map[*ir.Block]*ir.Block{},
	}
	f.Body.Walk(func(v *ir.Value) {
		if v.Op == ir.OpHost && v.Smooth && p.active[v.ID] {
			p.refuse(v, v.Name)
		}
	})
	for _, input := range f.Inputs {
		p.forward[input.ID] = p.b.Input(input.Name, input.Len)
	}
	p.copyBlock(f.Body)
	p.mirrors[f.Body] = p.b.Block()
	var outputs []*ir.Value
	for _, root := range roots {
		seed := ir.Float(1)
		if seeded {
			seed = p.b.Input("adjoint", root.Len)
		}
		p.add(root, seed)
	}
	if !seeded {
		outputs = p.copiesOf(f.Outputs)
	}
	p.reverseBlock(f.Body)
	for _, i := range by {
		outputs = append(outputs, p.totalOrZeros(f.Inputs[i]))
	}
	result := p.b.Finish(outputs...)
	// The tapes were wanted last, but are needed first.
	isTape := make([]bool, result.Values)
	for _, tape := range p.tapes {
		isTape[tape.ID] = true
	}
	result.Body.Values = slices.Concat(p.tapes, slices.DeleteFunc(result.Body.Values, func(v *ir.Value) bool { return isTape[v.ID] }))
	return result
}

func (p *pass) refuse(v *ir.Value, what string) {
	if p.err == nil {
		p.err = errors.Join(v.Site.Errorf("%s has no derivative here", what), ErrNoDerivative)
	}
}

func (p *pass) copyOf(v *ir.Value) *ir.Value {
	if v == nil || v.Op == ir.OpConst {
		return v
	}
	return p.forward[v.ID]
}

func (p *pass) copiesOf(values []*ir.Value) []*ir.Value {
	copies := make([]*ir.Value, len(values))
	for i, v := range values {
		copies[i] = p.copyOf(v)
	}
	return copies
}

func (p *pass) copyBlock(block *ir.Block) {
	p.copies[block] = p.b.Block()
	for _, v := range block.Values {
		if v.Op == ir.OpInput {
			continue
		}
		c := *v
		c.Args = p.copiesOf(v.Args)
		switch {
		case v.Op == ir.OpFor || v.Op == ir.OpIf:
			detail := *v.Detail
			detail.Blocks, detail.Loop.Stop = nil, p.copyOf(v.Loop.Stop)
			for _, inner := range v.Blocks {
				detail.Blocks = append(detail.Blocks, p.b.Within(func() { p.copyBlock(inner) }))
			}
			c.Detail = &detail
		case v.Op == ir.OpMap && v.Fn == ir.FiniteLog && p.ZerosMove:
			c.Fn = ir.Log // its weight is 0 wherever they differ, so only the derivative by that weight changes
		case v.Op == ir.OpCell && v.Number == ir.Lasting:
			c.Number = 0 // the way back needs what each run does
		}
		if p.forward[v.ID] = p.b.Emit(&c); c.Op == ir.OpCell && c.Number == ir.Cache {
			p.b.Store(p.forward[v.ID], zeroTable(c.Len)) // the way back loads it even if no round has filled it
		}
	}
}

func (p *pass) reverseBlock(block *ir.Block) {
	p.mirrors[block] = p.b.Block()
	for _, v := range slices.Backward(block.Values) {
		if p.matters(v) {
			p.b.At(v.Site)
			p.reverse(v)
		}
	}
}

// matters reports whether the way back has anything to do at v.
func (p *pass) matters(v *ir.Value) bool {
	switch v.Op {
	case ir.OpFor, ir.OpIf:
		return slices.ContainsFunc(v.Blocks, func(block *ir.Block) bool { return slices.ContainsFunc(block.Values, p.matters) })
	case ir.OpStore, ir.OpPut, ir.OpAccumulate, ir.OpPush, ir.OpPop:
		return p.isActive(v.Args[0])
	case ir.OpInput, ir.OpCell, ir.OpResult:
		return false
	default:
		return p.isActive(v)
	}
}

func (p *pass) isActive(v *ir.Value) bool { return v.Op != ir.OpConst && p.active[v.ID] }

func (p *pass) reverseLoop(v *ir.Value) {
	b, body, count := p.b, v.Blocks[0], p.primal(v)
	last := b.Map(ir.Sub, count, ir.Float(1))
	b.For(ir.Loop{}, count, func(round *ir.Value) {
		if first := body.Values[0]; first.Op == ir.OpRound {
			p.restored[first.ID] = b.Map(ir.Sub, last, round)
		}
		p.reverseBlock(body)
	})
}

func (p *pass) reverseBranch(v *ir.Value) {
	p.b.If(p.primal(v.Args[0]), func() { p.reverseBlock(v.Blocks[0]) }, func() { p.reverseBlock(v.Blocks[1]) })
}

// reverseInvoke runs the callee again, with its own way back, so that no tape need pass between Funcs.
func (p *pass) reverseInvoke(v *ir.Value) {
	var by []int
	for i, arg := range v.Args {
		if p.isActive(arg) {
			by = append(by, i)
		}
	}
	key := callee{v.Callee, fmt.Sprint(by)}
	if p.callees[key] == nil {
		p.callees[key] = p.differentiate(v.Callee, by, true)
	}
	seeds := make([]*ir.Value, len(v.Callee.Outputs))
	for _, result := range v.Block.Values {
		if result.Op == ir.OpResult && result.Args[0] == v {
			seeds[result.Number] = p.totalOrZeros(result)
		}
	}
	for i, output := range v.Callee.Outputs {
		if seeds[i] == nil {
			seeds[i] = p.b.Load(p.b.Cell("zeros", output.Len))
		}
	}
	for i, adjoint := range p.b.Invoke(p.callees[key], append(p.primals(v.Args), seeds...)...) {
		p.add(v.Args[by[i]], adjoint)
	}
}
