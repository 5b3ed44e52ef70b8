package vm

// This file lays a Func out as one list of instructions, with jumps.

import (
	"math"

	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/internal/grow"
)

// A Program is a Func that is ready to run.
type Program struct {
	f    *ir.Func
	code []instruction
	// homes has the register of each value. The registers after the values' own start with constants.
	homes     []slot
	constants []*tensor.Table
	// inputs and tapes are those that are used.
	inputs, tapes []*ir.Value
	// loops are listed inner before outer.
	loops      []loopSpan
	batchPlans []*batchPlan
	// callees has every Func that is called from here, however indirectly, so that each is compiled once.
	callees map[*ir.Func]*Program
	// work estimates the operations of a run, with each loop's body counted once.
	work float64
}

// A loopSpan says which instructions are a loop's body.
type loopSpan struct {
	*ir.Value
	start, end int
}

// Compile readies a Func, which it does not change. For straight code that runs once it costs little.
func Compile(f *ir.Func) *Program { return compile(ir.Optimise(f, ir.Passes), nil) }

type compiler struct {
	*Program
	*liveness
	// loop is the block of the innermost loop around the instruction in hand, or nil.
	loop *ir.Block
	// These registers hold 0 and 1, and what passes from one instruction to the next.
	zero, one, offset slot
	scratch           [2]slot
	constantHomes     map[*tensor.Table]slot
}

// reserved is what the compiler's own registers start with.
var reserved = []*tensor.Table{tensor.Scalar(tensor.Number{}), one, nil, nil, nil}

func compile(f *ir.Func, callees map[*ir.Func]*Program) *Program {
	first := f.Values
	c := compiler{
		Program:  &Program{f: f, code: grow.Make[instruction](2*f.Values + 1)[:0], constants: reserved, callees: callees},
		liveness: analyse(f), constantHomes: map[*tensor.Table]slot{},
		zero: slotOf(first), one: slotOf(first + 1), offset: slotOf(first + 2), scratch: [2]slot{slotOf(first + 3), slotOf(first + 4)},
	}
	c.Program.homes = c.liveness.homes
	c.block(f.Body)
	c.emit(instruction{op: opReturn})
	return c.Program
}

func (c *compiler) emit(in instruction) (at int) {
	if in.value != nil && isSmall(in.value) && in.op != opNext {
		in.size = uint16(in.value.Len)
	}
	c.code = grow.Append(c.code, in)
	return len(c.code) - 1
}

// land makes an earlier jump come here.
func (c *compiler) land(jump int) { c.code[jump].n = int32(len(c.code) - 1 - jump) }

// fresh returns a new register, which starts with t if that is not nil.
func (c *compiler) fresh(t *tensor.Table) slot {
	c.constants = grow.Append(c.constants, t)
	return slotOf(c.f.Values + len(c.constants) - 1)
}

func (c *compiler) register(v *ir.Value) slot {
	if v.Op != ir.OpConst {
		return c.liveness.homes[v.ID]
	}
	home, known := c.constantHomes[v.Table]
	if !known {
		home = c.fresh(v.Table)
		c.constantHomes[v.Table] = home
	}
	return home
}

func (c *compiler) block(block *ir.Block) {
	for _, v := range block.Values {
		if !c.needed(v) {
			continue
		}
		if c.work += v.Work(); v.Op == ir.OpCell && v.Name == ir.Tape {
			c.tapes = append(c.tapes, v)
		}
		switch v.Op {
		case ir.OpInput:
			c.inputs = append(c.inputs, v)
		case ir.OpFor:
			c.repeat(v)
		case ir.OpIf:
			c.branch(v)
		case ir.OpRound:
		case ir.OpGauss:
			c.emit(instruction{op: opGauss, value: v})
		case ir.OpInvoke:
			c.invoke(v)
		default:
			if !c.quick(v) {
				c.general(v)
			}
		}
		// In a loop, a small table stays in its register for the next round to overwrite.
		for dead := c.lives[v.ID].dying; dead != nil; dead = c.lives[dead.ID].next {
			if dead.Op == ir.OpInvoke || dead.Len != 0 && !isScalar(dead) && (c.loop == nil || !isSmall(dead)) {
				c.emit(instruction{op: opFree, value: dead})
			}
		}
	}
}

func (c *compiler) general(v *ir.Value) {
	if c.loop != nil && (v.Op == ir.OpContract || v.Op == ir.OpXLogX) {
		for _, arg := range v.Args {
			if !isSmall(arg) && c.lasts(arg) {
				c.emit(instruction{op: opKeep, a: c.register(arg)})
			}
		}
	}
	c.emit(instruction{op: opGeneral, value: v})
}

// lasts reports whether v is the same table in every round of the innermost loop.
func (c *compiler) lasts(v *ir.Value) bool {
	for block := c.loop.Parent; block != nil; block = block.Parent {
		if v.Block == block {
			return true
		}
	}
	return v.Op == ir.OpLoad && v.Args[0].Number != 0
}

func (c *compiler) invoke(v *ir.Value) {
	if c.callees == nil {
		c.callees = map[*ir.Func]*Program{}
	}
	if c.callees[v.Callee] == nil {
		c.callees[v.Callee] = compile(ir.Optimise(v.Callee, ir.Passes), c.callees)
	}
	c.work += c.callees[v.Callee].work
	c.general(v)
}

func (c *compiler) branch(v *ir.Value) {
	first, second, skip := v.Blocks[0], v.Blocks[1], opJumpIfZero
	if len(first.Values) == 0 {
		first, second, skip = second, first, opJumpUnlessZero
	}
	jump := c.emit(instruction{op: skip, a: c.register(v.Args[0])})
	if c.block(first); len(second.Values) > 0 {
		past := c.emit(instruction{op: opJump})
		c.land(jump)
		c.block(second)
		jump = past
	}
	c.land(jump)
}

// repeat lays out a loop. Its own register counts the rounds.
func (c *compiler) repeat(v *ir.Value) {
	body, outer, count, stop := v.Blocks[0], c.loop, c.fresh(nil), c.zero
	for _, round := range body.Values {
		if round.Op == ir.OpRound {
			c.liveness.homes[round.ID] = own(v)
		}
	}
	skip := c.emit(instruction{op: opStart, dst: own(v), a: c.register(v.Args[0]), b: count})
	if v.Loop.Stop != nil {
		stop = c.register(v.Loop.Stop)
	} else {
		c.reserve(v, count)
	}
	if outer == nil {
		c.emit(instruction{op: opWatch, dst: own(v), b: count})
	}
	start, before := len(c.code), c.work
	plan := c.planBatches(v)
	if plan != nil {
		c.emit(instruction{op: opBatch, dst: c.fresh(nil), a: own(v), b: count, position: c.fresh(nil), n: int32(len(c.batchPlans)), value: v})
		c.batchPlans = append(c.batchPlans, plan)
	}
	c.loop = body
	c.block(body)
	c.loop = outer
	size := uint16(min((c.work-before)/workOfAnInstruction+float64(len(c.code)-start+1), math.MaxUint16))
	end := c.emit(instruction{op: opNext, dst: own(v), a: stop, b: count, size: size, n: int32(start - 1 - len(c.code)), value: v})
	if plan != nil { // what is left of a wait goes on in the next run of the loop
		c.code[start].size = size
		c.emit(instruction{op: opOffset, dst: c.code[start].dst, a: c.code[start].dst, position: count, n: -1})
	}
	c.loops = append(c.loops, loopSpan{v, start, end})
	if outer == nil {
		c.emit(instruction{op: opUnwatch, dst: own(v)})
	}
	c.land(skip)
}

// reserve makes room at once for what every round of a loop will push, or refuses it before any has run.
func (c *compiler) reserve(loop *ir.Value, count slot) {
	body := loop.Blocks[0]
	var pushes []*ir.Value
	entries := map[*ir.Value]int{}
	for _, v := range body.Values {
		if v.Op == ir.OpPush && v.Args[0].Block != body && v.Args[1].Len > 0 {
			if entries[v.Args[0]] == 0 {
				pushes = append(pushes, v)
			}
			entries[v.Args[0]] += v.Args[1].Len
		}
	}
	if len(pushes) == 0 {
		return
	}
	body.Walk(func(v *ir.Value) {
		if v.Writes() && v.Op != ir.OpPush {
			delete(entries, v.Args[0])
		}
	})
	for _, push := range pushes {
		if n := entries[push.Args[0]]; n > 0 {
			c.emit(instruction{op: opReserve, dst: own(push.Args[0]), a: count, n: int32(min(n, 1<<30)), value: push})
		}
	}
}
