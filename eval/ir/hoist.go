package ir

// This file makes a loop compute only once what is the same in every round.
//
// What is cheap and cannot fail moves out of the loop. The rest stays where it is, since a branch or an empty loop may
// never need it and its errors must come in order, but runs only the first time: it fills cells, and sets a flag.

import (
	"math"
	"slices"
)

type hoister struct {
	*nest
	// cached has the loads that stand for instructions which run only the first time.
	cached map[*Value]*Value
	// open is the group of such instructions that the next may join, or nil.
	open *group
}

// A group is instructions that run together, once for each run of the loop at some depth.
type group struct {
	depth int
	block *Block
}

func hoist(e *editor) {
	h := &hoister{nest: newNest(e), cached: map[*Value]*Value{}}
	e.rewrite(h.visit)
	// Lasting cells must come before the branches that fill them.
	isLasting := func(v *Value) bool { return v.Op == OpCell && v.Number == Lasting }
	if values := e.f.Body.Values; e.f.Repeated {
		cells := slices.DeleteFunc(slices.Clone(values), func(v *Value) bool { return !isLasting(v) })
		e.f.Body.Values = slices.Concat(cells, slices.DeleteFunc(values, isLasting))
	}
	dropDead(e) // the caches that nothing outside their group reads
}

func (h *hoister) visit(v *Value) {
	depth := h.note(v)
	switch {
	case depth == len(h.loops):
		h.stay(v)
	case v.harmless(h.cheap(depth)) && h.loops[depth].before != h.block && !slices.ContainsFunc(v.Args, func(arg *Value) bool { return h.cached[arg] != nil }):
		h.loops[depth].before.add(v)
	default:
		h.cache(v, depth)
	}
}

// cheap returns the work that may be wasted before the loop at some depth: little, or an operation for each of its rounds.
// None is wasted if the instruction in hand is sure to run.
func (h *hoister) cheap(depth int) float64 {
	const little, most = 256, 1 << 13
	if h.surelyRuns(depth) {
		return math.Inf(1)
	}
	if count := h.loops[depth].count; count != nil && count.Op == OpConst {
		return max(little, min(count.Table.At(0).Float(), most))
	}
	return little
}

// surelyRuns reports whether the present block is in no branch, and in no loop that may be empty, from some depth down.
func (h *hoister) surelyRuns(depth int) bool {
	block := h.block
	for _, loop := range slices.Backward(h.loops[depth:]) {
		if loop.count == nil || loop.count.Op != OpConst || loop.count.Table.At(0).Float() < 1 || block.Parent != loop.before {
			return false
		}
		block = block.Parent
	}
	return true
}

// harmless reports whether v may run where it is not needed, given the work that is cheap.
func (v *Value) harmless(cheap float64) bool {
	switch {
	case !v.Pure() || v.Len == Dynamic:
		return false
	case v.Op == OpMap && (v.Fn == Exp || v.Fn == Pow): // the result may be past the limit of range
		return false
	case v.Op == OpScatter && len(v.Positions()) > 0: // a guard may keep them in range
		return false
	case v.Op == OpArgMax:
		return float64(v.Len*v.Number) <= cheap
	default:
		return v.Op == OpLoad || v.Work() <= cheap
	}
}

func (h *hoister) stay(v *Value) {
	if !v.Pure() && !v.Writes() { // later instructions must not fail before this one runs
		h.open = nil
	}
	h.inside(v, func(block *Block) {
		h.rewriteBlock(block, h.visit)
		h.open = nil
	})
	h.keep(v)
}

func (h *hoister) cache(v *Value, depth int) {
	before, flag, kind := h.loops[depth].before, 0, Cache
	if h.loops[depth].count == nil {
		flag, kind = Lasting, Lasting
	}
	if h.open == nil || h.open.depth != depth {
		done := h.emitIn(before, &Value{Op: OpCell, Len: 1, Number: flag, Detail: &Detail{Name: "done"}})
		h.If(h.Load(done), nil, func() {
			h.open = &group{depth, h.block}
			h.Store(done, Float(1))
		})
	}
	for i, arg := range v.Args {
		if original := h.cached[arg]; original != nil && original.Block == h.open.block {
			v.Args[i] = original
		}
	}
	if h.open.block.add(v); v.Len == 0 {
		return
	}
	cell := h.emitIn(before, &Value{Op: OpCell, Len: v.Len, Number: kind, Detail: &Detail{}})
	h.emitIn(h.open.block, &Value{Op: OpStore, Args: []*Value{cell, v}})
	load := h.Load(cell)
	h.depths[load], h.cached[load] = depth, v
	h.replace(v, load)
}
