package ir

// This file has the passes on cells: they turn stores into updates in place, and remove loads and stores.

import (
	"slices"

	"sdc/eval/tensor"
)

// followWrites is rewrite for a pass that knows things about cells. It calls changed wherever a cell may have come to
// hold something else by way of a loop or branch, and visit on all other instructions.
func (e *editor) followWrites(changed func(cell *Value), visit func(*Value)) {
	var follow func(*Value)
	follow = func(v *Value) {
		if len(v.Inner()) == 0 {
			visit(v)
			return
		}
		if v.Op == OpFor {
			v.eachWrite(changed)
		}
		for _, block := range v.Blocks {
			e.rewriteBlock(block, follow)
			for _, inner := range block.Values {
				inner.eachWrite(changed)
			}
		}
		e.keep(v)
	}
	e.rewrite(follow)
}

// forward replaces a load by the value that the cell is known to hold.
func forward(e *editor) {
	held := make([]*Value, e.f.Values)
	e.followWrites(func(cell *Value) { held[cell.ID] = nil }, func(v *Value) {
		switch {
		case v.Op == OpLoad:
			// A large table that is held in one branch could not be changed in place in the other.
			if a := held[v.Args[0].ID]; e.Sees(a) && a.Len == v.Len && (a.small() || a.Block == e.block) {
				e.replace(v, a)
				return
			}
			held[v.Args[0].ID] = v
		case v.Op == OpStore && held[v.Args[0].ID] == v.Args[1]:
			return
		case v.Op == OpStore:
			held[v.Args[0].ID] = v.Args[1]
		case v.Op == OpCell && v.Len == 1 && v.Number == 0:
			held[v.ID] = Float(0)
		case v.Op == OpAccumulate && v.Args[0].Len == 1 && v.Work() == 1 && v.Args[1].Len == 1 && e.Sees(held[v.Args[0].ID]):
			sum := e.apply(Add, held[v.Args[0].ID], v.Args[1])
			held[v.Args[0].ID] = sum
			e.Store(v.Args[0], sum)
			return
		case v.addsWhole() && held[v.Args[0].ID].isZeros(): // the sum keeps the table's own exponent
			held[v.Args[0].ID] = v.Args[1]
			e.Store(v.Args[0], v.Args[1])
			return
		case v.Writes():
			held[v.Args[0].ID] = nil
		}
		e.keep(v)
	})
}

// addsWhole reports whether v adds a table to a cell, entry by entry.
func (v *Value) addsWhole() bool {
	return v.Op == OpAccumulate && len(v.Args) == 2 && v.Shape.inOrder() && v.Shape.Entries() == v.Args[0].Len && sameLen(v.Args[0], v.Args[1])
}

func (v *Value) isZeros() bool { return v != nil && v.Op == OpConst && v.Table.IsZero() }

// accumulate adds scattered tables straight into a cell, which then costs nothing for the entries that they leave.
func accumulate(e *editor) {
	// versions counts the changes of each cell, and has for each load the count that it saw.
	versions := make([]int, e.f.Values)
	e.followWrites(func(cell *Value) { versions[cell.ID]++ }, func(v *Value) {
		var terms []term
		switch {
		case v.Op == OpLoad:
			versions[v.ID] = versions[v.Args[0].ID]
		case v.Op == OpAssert && v.Test == Defined && e.checkIfInfinite(v):
			return
		case v.addsWhole():
			terms = termsOf(nil, term{v.Args[1], unit})
		case v.Op == OpStore && v.Args[0].Len > 1:
			all := termsOf(nil, term{v.Args[1], unit})
			if i := slices.IndexFunc(all, func(t term) bool {
				return t.Op == OpLoad && t.Args[0] == v.Args[0] && t.times == unit && versions[t.ID] == versions[v.Args[0].ID]
			}); i >= 0 {
				terms = slices.Delete(all, i, i+1)
			}
		}
		if v.Writes() {
			versions[v.Args[0].ID]++
		}
		if len(terms) == 0 || slices.ContainsFunc(terms, func(t term) bool { return t.Op != OpScatter }) {
			e.keep(v)
			return
		}
		for _, t := range terms {
			e.Accumulate(t.Shape, v.Args[0], e.scale(t.Args[0], t.times), t.Positions()...)
		}
	})
}

// checkIfInfinite has a large sum checked for ∞ − ∞ only when that may be there, if it adds one entry to what a Defined
// cell holds. It reports whether it has.
func (e *editor) checkIfInfinite(check *Value) bool {
	const few = 64
	terms := termsOf(nil, term{check.Args[0], unit})
	if check.Args[0].Len <= few || len(terms) != 2 {
		return false
	}
	if terms[1].Op == OpLoad {
		slices.Reverse(terms)
	}
	held, added := terms[0], terms[1]
	if held.Op != OpLoad || !held.Args[0].Defined || added.Op != OpScatter || added.Args[0].Len != 1 {
		return false
	}
	x := added.Args[0]
	e.If(e.Map(Equal, e.Map(Sub, x, x), Float(0)), nil, func() {
		scattered := e.Scatter(added.Len, added.Shape, e.scale(x, added.times), added.Positions()...)
		e.Assert(Defined, check.Fault, e.Map(Add, e.scale(held.Value, held.times), scattered), check.Args[1:]...)
	})
	return true
}

var unit = tensor.NumberOf(1)

type term struct {
	*Value
	times tensor.Number
}

// termsOf appends tables, with finite coefficients, that add up to t entry by entry.
func termsOf(terms []term, t term) []term {
	const most = 16
	var split func(t term, depth int)
	split = func(t term, depth int) {
		var times []tensor.Number
		switch {
		case depth > most || len(terms) > most:
		case t.Op == OpScale:
			times = t.Coefficients[:1]
		case t.Op == OpAdd && t.Shape.inOrder() && t.Shape.swapped().inOrder() && sameLen(t.Value, t.Args[0]) && sameLen(t.Value, t.Args[1]):
			times = t.Coefficients[:]
		case t.Op == OpMap && t.Fn == Add && !t.Checked():
			times = []tensor.Number{unit, unit}
		}
		if times == nil || slices.ContainsFunc(times, func(n tensor.Number) bool { return n.IsInf() || n.IsZero() }) {
			terms = append(terms, t)
			return
		}
		for i, n := range times {
			split(term{t.Args[i], n.Mul(t.times)}, depth+1)
		}
	}
	split(t, 0)
	return terms
}

func (e *editor) scale(a *Value, by tensor.Number) *Value {
	if by == unit {
		return a
	}
	return e.Scale(a, by)
}

// sinkStores moves each store of a small table down to where the cell is next used. What was loaded before then needs
// no copy, nor does what is stored, and a store that another overtakes is dropped.
func sinkStores(e *editor) {
	var sink func(*Block)
	sink = func(block *Block) {
		const most = 64
		var waiting []*Value
		values := block.Values
		block.Values = make([]*Value, 0, len(values))
		for _, v := range values {
			if len(v.Inner()) > 0 || len(waiting) > most {
				block.Values, waiting = append(block.Values, waiting...), waiting[:0]
			}
			if i := slices.IndexFunc(waiting, func(store *Value) bool { return len(v.Args) > 0 && store.Args[0] == v.Args[0] }); i >= 0 {
				if v.Op != OpStore {
					block.add(waiting[i])
				}
				waiting = slices.Delete(waiting, i, i+1)
			}
			if v.Op == OpStore && v.Args[0].small() && v.Args[1].Op != OpLoad {
				waiting = append(waiting, v)
				continue
			}
			for _, inner := range v.Inner() {
				sink(inner)
			}
			block.add(v)
		}
		block.Values = append(block.Values, waiting...)
	}
	sink(e.f.Body)
}

// dropDead removes what no output or effect depends on, which includes the writes to a cell that nothing reads.
func dropDead(e *editor) {
	live, writes := make([]bool, e.f.Values), map[*Value][]*Value{}
	pending := slices.Clone(e.f.Outputs)
	e.f.Body.Walk(func(v *Value) {
		switch {
		case v.Writes():
			writes[v.Args[0]] = append(writes[v.Args[0]], v)
		case v.Op == OpFor && v.Loop.Stop != nil:
			pending = append(pending, v, v.Loop.Stop)
		case !v.Pure():
			pending = append(pending, v)
		}
	})
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; v.Op != OpConst && !live[v.ID] {
			live[v.ID] = true
			if pending = append(pending, v.Args...); v.Op == OpCell {
				pending = append(pending, writes[v]...)
			}
		}
	}
	var visit func(*Value)
	visit = func(v *Value) {
		if e.descend(v, visit); live[v.ID] && (v.Op != OpIf || len(v.Blocks[0].Values)+len(v.Blocks[1].Values) > 0) {
			e.keep(v)
		}
	}
	e.rewrite(visit)
}
