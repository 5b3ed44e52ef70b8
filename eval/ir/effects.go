package ir

// This file says what an instruction reads and does, beside giving its value.

// Inner returns the blocks of a loop or branch.
func (v *Value) Inner() []*Block {
	if v.Detail == nil {
		return nil
	}
	return v.Blocks
}

// Positions returns the arguments that Shape.Strides go with.
func (v *Value) Positions() []*Value {
	switch v.Op {
	case OpSelect, OpScatter:
		return v.Args[1:]
	case OpContract, OpPut, OpAccumulate:
		return v.Args[min(len(v.Args), 2):]
	default:
		return nil
	}
}

// Checked reports whether v has a Fault.
func (v *Value) Checked() bool { return v.Detail != nil && v.Fault != nil }

// Writes reports whether v changes the cell that is its first argument.
func (v *Value) Writes() bool {
	return v.Op == OpStore || v.Op == OpPut || v.Op == OpAccumulate || v.Op == OpPush || v.Op == OpPop
}

// Pure reports whether v does nothing but give a value, so that it may be dropped if nothing uses that.
func (v *Value) Pure() bool {
	switch v.Op {
	case OpConst, OpContract, OpAdd, OpScale, OpNormalise, OpXLogX, OpSelect, OpScatter, OpJoin, OpLength, OpArgMax,
		OpCell, OpLoad, OpRound, OpResult:
		return true
	case OpMap:
		return !v.Checked()
	default:
		return false
	}
}

// Walk calls visit on each instruction, in order, and before those inside it.
func (b *Block) Walk(visit func(*Value)) {
	for _, v := range b.Values {
		visit(v)
		for _, inner := range v.Inner() {
			inner.Walk(visit)
		}
	}
}

// Work estimates the operations that v takes, not counting the blocks inside it.
func (v *Value) Work() float64 {
	if v.Shape == nil {
		return float64(max(v.Len, 1))
	}
	work := 1.0
	for _, x := range v.Shape.Axes {
		work *= float64(x.Size)
	}
	for _, x := range v.Shape.Over {
		work *= float64(x.Size)
	}
	return max(work, float64(v.Len))
}
