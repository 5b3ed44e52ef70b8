package vm

// This file finds which instructions are needed, when each value is last used, and which loads need no copy.

import (
	"slices"

	"sdc/eval/ir"
	"sdc/internal/grow"
)

// A life is what is known of one value. Times count backwards from the end of the Func, which is 1.
type life struct {
	// until is the time of the last use, or 0 if there is none. A use in a loop lasts until the loop ends.
	until int32
	// written is the time of the next write to a cell, or 0.
	written int32
	// last is the last instruction of the value's own block that uses it, or nil if it is an output.
	last *ir.Value
	// The values whose last is this one are a list, from dying and through next.
	dying, next *ir.Value
}

type liveness struct {
	lives []life
	// homes has each value's register. A load has its cell's, if nothing writes that while the load is in use.
	homes []slot
	now   int32
	// around has the loops and branches that enclose the instruction in hand, outermost first.
	around []enclosure
}

type enclosure struct {
	*ir.Value
	end int32
}

func analyse(f *ir.Func) *liveness {
	l := &liveness{lives: grow.Make[life](f.Values), homes: grow.Make[slot](f.Values), now: 1}
	for _, v := range f.Outputs {
		if v.Op != ir.OpConst {
			l.lives[v.ID].until = 1
		}
	}
	l.block(f.Body)
	return l
}

func (l *liveness) needed(v *ir.Value) bool {
	return l.lives[v.ID].until != 0 || !v.Pure() && v.Op != ir.OpInput
}

func (l *liveness) block(block *ir.Block) {
	for _, v := range slices.Backward(block.Values) {
		if l.homes[v.ID] = own(v); !l.needed(v) {
			continue
		}
		l.now++
		if l.lives[v.ID].until == 0 {
			l.lives[v.ID].last = v
		}
		l.around = append(l.around, enclosure{v, l.now})
		for _, arg := range v.Args {
			if v.Op != ir.OpIf {
				l.use(arg)
			}
		}
		if v.Op == ir.OpFor && v.Loop.Stop != nil {
			l.use(v.Loop.Stop)
		}
		for _, inner := range slices.Backward(v.Inner()) {
			l.block(inner)
		}
		if v.Op == ir.OpIf { // the condition is read before either branch
			l.now++
			l.use(v.Args[0])
		}
		l.around = l.around[:len(l.around)-1]
		l.define(v)
	}
}

func (l *liveness) use(v *ir.Value) {
	if v.Op == ir.OpConst || l.lives[v.ID].until != 0 {
		return
	}
	life := &l.lives[v.ID]
	life.until = l.now
	for _, e := range slices.Backward(l.around) {
		if e.Op == ir.OpFor {
			life.until = e.end
		}
		if life.last = e.Value; e.Block == v.Block {
			break
		}
	}
}

// define deals with v itself, now that all its uses are known.
func (l *liveness) define(v *ir.Value) {
	life := &l.lives[v.ID]
	if v.Writes() {
		l.lives[v.Args[0].ID].written = l.now
	}
	if v.Op == ir.OpLoad && l.mayShare(v, v.Args[0]) {
		cell := &l.lives[v.Args[0].ID]
		if l.homes[v.ID] = own(v.Args[0]); v.Block == v.Args[0].Block && life.until < cell.until {
			cell.until, cell.last = life.until, life.last
		}
		return
	}
	if life.last != nil && (v.Op != ir.OpCell || v.Number != ir.Lasting) {
		life.next, l.lives[life.last.ID].dying = l.lives[life.last.ID].dying, v
	}
}

// mayShare reports whether a load can use the register of its cell.
func (l *liveness) mayShare(load, cell *ir.Value) bool {
	switch life := l.lives[load.ID]; {
	case load.Len != cell.Len, cell.Len == ir.Dynamic && cell.Number == 0: // a list must first become a table
		return false
	case cell.Number == ir.Lasting && life.last == nil: // an output's register is emptied after the run
		return false
	default:
		return l.lives[cell.ID].written < life.until
	}
}
