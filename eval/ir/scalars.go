package ir

// This file turns the tiny tables of a loop into scalars. An instruction on a table costs about as much as ten on
// scalars, and entries that are 0, 1 or unused then cost nothing.
//
// Each table becomes a join of its entries. What takes it apart again reads the join's arguments, so most joins die.

import "slices"

// Scalars is a pass that is not among Passes, since it rounds sums in another way. It pays most before a Func is differentiated.
var Scalars = Pass{"scalars", func(e *editor) {
	s := &scalariser{editor: e, parts: map[*Value][]*Value{}, totals: map[*Value]*Value{}}
	s.choose()
	e.rewrite(s.visit)
	dropDead(e)
}}

const (
	// tinyWork is the most operations of an instruction that is written out, and worthWork the most on average in its loop.
	tinyWork, worthWork = 32, 10
	// fewPlaces is the most places among which a position chooses by arithmetic.
	fewPlaces = 4
)

type scalariser struct {
	*editor
	// loops are the outermost ones that are written out, and inside is set in those.
	loops  map[*Value]bool
	inside bool
	// split has the cells that become one for each entry, and parts those.
	split map[*Value]bool
	parts map[*Value][]*Value
	// totals has the sum that a normalised row was divided by.
	totals map[*Value]*Value
}

func (s *scalariser) choose() {
	s.loops, s.split = map[*Value]bool{}, map[*Value]bool{}
	whole := map[*Value]bool{}
	var visit func(block *Block, looping, written bool)
	visit = func(block *Block, looping, written bool) {
		for _, v := range block.Values {
			if v.Op == OpFor && !looping {
				s.loops[v] = worthWritingOut(v.Blocks[0])
			}
			for _, inner := range v.Inner() {
				visit(inner, looping || v.Op == OpFor, written || s.loops[v])
			}
			if v.Op == OpLoad || v.Writes() {
				cell := v.Args[0]
				plain := v.Op == OpLoad || v.Op == OpStore && sameLen(cell, v.Args[1])
				whole[cell] = whole[cell] || !plain || looping && !written || cell.Len < 2 || cell.Len > tinyWork
				s.split[cell] = (s.split[cell] || written) && !whole[cell]
			}
		}
	}
	visit(s.f.Body, false, false)
}

// worthWritingOut reports whether a loop would be faster on scalars.
func worthWritingOut(body *Block) bool {
	gain, shrinks := 0.0, false
	body.Walk(func(v *Value) {
		switch {
		case v.Op == OpStore:
			shrinks = shrinks || v.Args[0].Len > 1 && isMultipleOf(v.Args[1], v.Args[0], 8)
		case v.Len == 1 && v.Work() == 1:
		case v.tiny():
			gain += worthWork - v.Work()
		case v.functional():
			gain -= float64(min(v.Len, tinyWork))
		}
	})
	return gain > 0 && !shrinks
}

// isMultipleOf reports whether v is what a cell held, times other tables. Round by round such a product leaves the range of
// a float64, which costs a table nothing, and scalars much.
func isMultipleOf(v, cell *Value, depth int) bool {
	if v.Op == OpLoad {
		return v.Args[0] == cell
	}
	product := v.Op == OpContract || v.Op == OpScale || v.Op == OpSelect || v.Op == OpMap && v.Fn == Mul
	return product && depth > 0 && slices.ContainsFunc(v.Args, func(arg *Value) bool { return isMultipleOf(arg, cell, depth-1) })
}

// tiny reports whether v can be written out entry by entry.
func (v *Value) tiny() bool {
	switch v.Op {
	case OpContract:
		return v.Work() <= tinyWork && len(v.Args) <= 2
	case OpAdd, OpScale, OpNormalise, OpXLogX, OpSelect, OpJoin:
		return v.Len > 0 && v.Work() <= tinyWork
	case OpMap:
		return v.Len > 1 && v.Len <= tinyWork && !v.Checked()
	case OpScatter:
		return v.Work() <= tinyWork && len(placesOf(v, v.Len)) <= fewPlaces
	case OpAssert:
		return v.Args[0].Len > 1 && v.Args[0].Len <= tinyWork
	default:
		return false
	}
}

func (s *scalariser) visit(v *Value) {
	switch {
	case v.Op == OpCell && s.split[v]:
		for range v.Len {
			s.parts[v] = append(s.parts[v], s.Cell(v.Name, 1))
		}
	case v.Op == OpLoad && s.split[v.Args[0]]:
		var entries []*Value
		for _, part := range s.parts[v.Args[0]] {
			entries = append(entries, s.Load(part))
		}
		s.replace(v, s.Join(entries...))
	case v.Op == OpStore && s.split[v.Args[0]]:
		for i, part := range s.parts[v.Args[0]] {
			s.Store(part, s.entry(v.Args[1], i))
		}
	case s.inside && v.tiny() && v.Op == OpAssert:
		s.assert(v)
	case s.inside && v.tiny():
		s.replace(v, s.written(v))
	default:
		outer := s.inside
		s.inside = outer || s.loops[v]
		s.descend(v, s.visit)
		s.inside = outer
		s.keep(v)
	}
}

// JoinsScalars reports whether v is a table whose entries are its arguments.
func (v *Value) JoinsScalars() bool {
	return v.Op == OpJoin && !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Len != 1 })
}

func (s *scalariser) entry(a *Value, i int) *Value {
	if a.JoinsScalars() {
		return a.Args[i]
	}
	return s.Entry(a, Float(float64(i)))
}

func (s *scalariser) entries(a *Value) []*Value {
	entries := make([]*Value, a.Len)
	for i := range entries {
		entries[i] = s.entry(a, i)
	}
	return entries
}
