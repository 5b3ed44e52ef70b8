package ir

// This file checks that a Func is well formed.

import (
	"errors"
	"fmt"

	"sdc/eval/tensor"
)

// Verify returns the first thing that is wrong with f, or nil. It is for tests of whatever builds a Func.
func Verify(f *Func) error {
	c := verifier{visible: make([]*Value, f.Values), numbered: make([]bool, f.Values)}
	if err := c.block(f.Body); err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	for _, v := range f.Outputs {
		if !c.sees(v) || v.Op == OpCell {
			return fmt.Errorf("%s: the output %v is not a table of the body", f.Name, v)
		}
	}
	return nil
}

type verifier struct {
	visible  []*Value
	numbered []bool
}

func (c *verifier) sees(v *Value) bool {
	return v != nil && (v.Op == OpConst || int(v.ID) < len(c.visible) && c.visible[v.ID] == v)
}

func (c *verifier) block(block *Block) error {
	for _, v := range block.Values {
		if err := c.instruction(block, v); err != nil {
			return fmt.Errorf("%v (%v%s): %w", v, v.Op, names(v.Args), err)
		}
		for _, inner := range v.Inner() {
			if inner.Parent != block {
				return fmt.Errorf("%v has a block with the wrong parent", v)
			}
			if err := c.block(inner); err != nil {
				return err
			}
			for _, local := range inner.Values {
				c.visible[local.ID] = nil
			}
		}
		c.visible[v.ID] = v
	}
	return nil
}

func (c *verifier) instruction(block *Block, v *Value) error {
	if v.Block != block || v.ID < 0 || int(v.ID) >= len(c.numbered) || c.numbered[v.ID] {
		return errors.New("it has the wrong block or ID")
	}
	c.numbered[v.ID] = true
	for i, arg := range v.Args {
		switch {
		case !c.sees(arg):
			return fmt.Errorf("%v is not visible here", arg)
		case (arg.Op == OpCell) != (i == 0 && (v.Writes() || v.Op == OpLoad)):
			return fmt.Errorf("%v is a cell where a table is needed, or the reverse", arg)
		}
	}
	if v.Op == OpFor && v.Detail != nil && v.Loop.Stop != nil && !c.sees(v.Loop.Stop) {
		return errors.New("its stop cell is not visible here")
	}
	if !wellFormed(v) {
		return errors.New("its arguments, length and shape do not fit")
	}
	return nil
}

func wellFormed(v *Value) bool {
	n, detailed := len(v.Args), v.Detail != nil
	switch v.Op {
	case OpConst:
		return false
	case OpInput:
		return n == 0 && v.Block.Parent == nil
	case OpContract, OpXLogX:
		return n > 0 && fits(v.Shape, v.Args[0], v.Args[min(n, 2)-1], v, v.Positions()) && v.Len == v.Shape.Entries() &&
			(detailed || v.Op == OpContract)
	case OpAdd:
		return n == 2 && detailed && fits(v.Shape, v.Args[0], v.Args[1], v, nil) && v.Len == v.Shape.Entries()
	case OpScale:
		return n == 1 && detailed && v.Len == v.Args[0].Len
	case OpMap:
		return (n == 1 && v.Fn < Add || n == 2 && v.Fn >= Add) && v.Len == v.Args[0].Len && agree(v.Len, v.Args[n-1].Len)
	case OpNormalise:
		return n == 1 && v.Number > 0 && v.Len == v.Args[0].Len && (v.Len == Dynamic || v.Len%v.Number == 0)
	case OpSelect:
		return n > 0 && fits(v.Shape, v.Args[0], nil, v, v.Args[1:]) && v.Len == v.Shape.Entries()
	case OpScatter:
		return n > 0 && fits(v.Shape, v.Args[0], nil, v, v.Args[1:])
	case OpPut, OpAccumulate:
		return n > 1 && fits(v.Shape, v.Args[1], nil, v.Args[0], v.Args[2:])
	case OpArgMax:
		return n == 1 && v.Number > 0 && agree(v.Args[0].Len, v.Len*v.Number)
	case OpLength, OpDraw, OpUniform:
		return n == 1 && v.Len == 1
	case OpJoin, OpCell, OpRound:
		return true
	case OpLoad:
		return n == 1 && agree(v.Len, v.Args[0].Len)
	case OpStore:
		return n == 2 && agree(v.Args[0].Len, v.Args[1].Len)
	case OpPush:
		return n == 2 && v.Args[0].Len == Dynamic
	case OpPop:
		return n == 1 && v.Args[0].Len == Dynamic && v.Len > 0
	case OpFor:
		return n > 0 && v.Args[0].Len == 1 && len(v.Inner()) == 1
	case OpIf:
		return n == 1 && v.Args[0].Len == 1 && len(v.Inner()) == 2
	case OpInvoke:
		return detailed && v.Callee != nil && n == len(v.Callee.Inputs)
	case OpResult:
		return n == 1 && v.Args[0].Op == OpInvoke && v.Number < len(v.Args[0].Callee.Outputs)
	case OpAssert:
		return n > 0 && v.Checked()
	case OpGauss:
		return detailed && v.Kernel != nil && v.Len > 0
	case OpHost:
		return detailed && v.Host != nil
	}
	return false
}

// agree reports whether two lengths may be equal.
func agree(m, n int) bool { return m == n || m < 0 || n < 0 }

// fits reports whether a shape stays inside its operands and its result. An operand that is nil is not looked at.
func fits(s *Shape, a, b, result *Value, positions []*Value) bool {
	if s == nil || len(s.Strides) != len(positions) {
		return false
	}
	for _, p := range positions {
		if p.Len != 1 {
			return false
		}
	}
	var last tensor.Axis
	for _, axes := range [][]tensor.Axis{s.Axes, s.Over} {
		for _, x := range axes {
			last.A, last.B, last.C = last.A+(x.Size-1)*x.A, last.B+(x.Size-1)*x.B, last.C+(x.Size-1)*x.C
		}
	}
	inside := func(i int, v *Value) bool { return v == nil || v.Len == Dynamic || i < v.Len }
	return inside(last.A, a) && inside(last.B, b) && inside(last.C, result)
}
