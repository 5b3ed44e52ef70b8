package ir

// This file copies Funcs, and puts the body of one in place of a call.

import "slices"

// A copier emits copies of the instructions of one Func.
type copier struct {
	*Builder
	copies []*Value
	// args stand for the inputs. If it is nil, the inputs are copied too.
	args []*Value
}

// copyFunc emits the body of f, and returns its outputs.
func (b *Builder) copyFunc(f *Func, args []*Value) []*Value {
	c := copier{b, make([]*Value, f.Values), args}
	c.copyBlock(f.Body)
	if args == nil {
		b.f.Inputs = c.all(f.Inputs)
	}
	return c.all(f.Outputs)
}

func (c copier) all(values []*Value) []*Value {
	values = slices.Clone(values)
	for i, v := range values {
		if v.Op != OpConst {
			values[i] = c.copies[v.ID]
		}
	}
	return values
}

func (c copier) copyBlock(block *Block) {
	for _, v := range block.Values {
		if v.Op == OpInput && c.args != nil {
			c.copies[v.ID] = c.args[v.Number]
			continue
		}
		same := *v
		if same.Args = c.all(v.Args); len(v.Inner()) > 0 {
			same.Detail = &Detail{Loop: v.Loop, Name: v.Name}
			if v.Loop.Stop != nil {
				same.Loop.Stop = c.copies[v.Loop.Stop.ID]
			}
			for _, inner := range v.Blocks {
				same.Blocks = append(same.Blocks, c.Within(func() { c.copyBlock(inner) }))
			}
		}
		c.copies[v.ID] = c.emit(same)
	}
}

// inline replaces each call inside a loop by the callee's body, until the Func has grown by a fixed amount.
func inline(e *editor) {
	const mostLevels = 16 // each takes a pass over the whole Func
	room := 1 << 16
	for again, level := true, 0; again && level < mostLevels; level++ {
		again = false
		loops, outputs := 0, map[*Value][]*Value{}
		var visit func(*Value)
		visit = func(v *Value) {
			switch {
			case v.Op == OpInvoke && (loops > 0 || e.f.Repeated) && v.Callee.Values < room && slices.EqualFunc(v.Args, v.Callee.Inputs, sameLen):
				room, again = room-v.Callee.Values-1, true
				outputs[v] = e.copyFunc(v.Callee, append([]*Value{}, v.Args...))
			case v.Op == OpResult && outputs[v.Args[0]] != nil:
				e.replace(v, outputs[v.Args[0]][v.Number])
			case v.Op == OpFor:
				loops++
				e.descend(v, visit)
				loops--
				e.keep(v)
			default:
				e.descend(v, visit)
				e.keep(v)
			}
		}
		e.rewrite(visit)
	}
}

func sameLen(a, b *Value) bool { return a.Len == b.Len }
