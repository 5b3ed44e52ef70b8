package vm

// This file drops dead instructions, and finds when each table is last used.

import (
	"slices"

	"sdc/eval/ir"
)

// A Program is a Func that is ready to run.
type Program struct {
	f       *ir.Func
	body    []step
	live    []bool
	callees map[*ir.Func]*Program
	work    float64
}

type step struct {
	*ir.Value
	inner [][]step
	frees []int32
}

// Compile readies a Func, which it does not change. For straight code that runs once it costs little.
func Compile(f *ir.Func) *Program {
	p := &Program{f: f, live: make([]bool, f.Values)}
	for _, v := range f.Outputs {
		if v.Op != ir.OpConst {
			p.live[v.ID] = true
		}
	}
	p.body, _ = p.block(f.Body)
	return p
}

// block goes backwards. It also returns the values from outside that it is the last to use.
func (p *Program) block(block *ir.Block) (steps []step, outer []*ir.Value) {
	var last []*ir.Value
	steps = make([]step, 0, len(block.Values))
	for _, v := range slices.Backward(block.Values) {
		if v.Op == ir.OpInput || !p.live[v.ID] && v.Pure() {
			continue
		}
		steps = append(steps, step{Value: v})
		s := &steps[len(steps)-1]
		if !p.live[v.ID] {
			s.frees = append(s.frees, v.ID)
		}
		last = last[:0]
		use := func(arg *ir.Value) {
			if arg != nil && arg.Op != ir.OpConst && !p.live[arg.ID] {
				p.live[arg.ID] = true
				last = append(last, arg)
			}
		}
		for _, arg := range v.Args {
			use(arg)
		}
		if v.Op == ir.OpFor {
			use(v.Loop.Stop)
		}
		for _, inner := range v.Inner() {
			body, used := p.block(inner)
			s.inner, last = append(s.inner, body), append(last, used...)
		}
		for _, arg := range last {
			if arg.Block == block {
				s.frees = append(s.frees, arg.ID)
			} else {
				outer = append(outer, arg)
			}
		}
		if p.work += v.Work(); v.Op == ir.OpInvoke {
			if p.callees == nil {
				p.callees = map[*ir.Func]*Program{}
			}
			if p.callees[v.Callee] == nil {
				p.callees[v.Callee] = Compile(v.Callee)
			}
			p.work += p.callees[v.Callee].work
		}
	}
	slices.Reverse(steps)
	return steps, outer
}
