package gradient

// This file finds the active values: those that depend smoothly on a chosen input, and that an output depends on.

import "sdc/eval/ir"

// flows lists for each value of f, by its ID, those that depend smoothly on it in one step, and those that it depends on.
func flows(f *ir.Func) (users, sources [][]int32) {
	users, sources = make([][]int32, f.Values), make([][]int32, f.Values)
	f.Body.Walk(func(v *ir.Value) {
		to, from := flow(v)
		for _, source := range from {
			if source.Op != ir.OpConst {
				users[source.ID], sources[to.ID] = append(users[source.ID], to.ID), append(sources[to.ID], source.ID)
			}
		}
	})
	return users, sources
}

// activeValues tells of each value of f, by its ID, whether it is active.
func activeValues(f *ir.Func, by []int, outputs []*ir.Value) []bool {
	users, sources := flows(f)
	inputs := make([]*ir.Value, len(by))
	for i, input := range by {
		inputs[i] = f.Inputs[input]
	}
	active, useful := reached(users, inputs), reached(sources, outputs)
	for id := range active {
		active[id] = active[id] && useful[id]
	}
	return active
}

// flow returns the value or cell that v changes, and the arguments that it depends on smoothly.
func flow(v *ir.Value) (to *ir.Value, from []*ir.Value) {
	switch v.Op {
	case ir.OpContract, ir.OpAdd, ir.OpXLogX:
		return v, v.Args[:min(len(v.Args), 2)]
	case ir.OpScale, ir.OpNormalise, ir.OpSelect, ir.OpScatter, ir.OpLoad, ir.OpPop, ir.OpResult:
		return v, v.Args[:1]
	case ir.OpJoin, ir.OpInvoke, ir.OpGauss:
		return v, v.Args
	case ir.OpMap:
		if isSmooth(v.Fn) {
			return v, v.Args
		}
	case ir.OpHost:
		if v.Smooth {
			return v, v.Args
		}
	case ir.OpStore, ir.OpPut, ir.OpAccumulate, ir.OpPush:
		return v.Args[0], v.Args[1:2]
	default:
	}
	return v, nil
}

func isSmooth(fn ir.Fn) bool {
	switch fn {
	case ir.Not, ir.Floor, ir.Support, ir.Shift, ir.Whole, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual, ir.Position:
		return false
	default:
		return true
	}
}

func reached(next [][]int32, from []*ir.Value) []bool {
	seen := make([]bool, len(next))
	var stack []int32
	for _, v := range from {
		if v.Op != ir.OpConst {
			stack = append(stack, v.ID)
		}
	}
	for len(stack) > 0 {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[id] {
			seen[id], stack = true, append(stack, next[id]...)
		}
	}
	return seen
}
