package eval

// This file remembers what each step has become in one Func.

import "sdc/eval/ir"

// A result is the value of a step in a Func.
type result struct {
	// value only marks the block, for a step that gives nothing.
	value *ir.Value
	// constant is set if it is the same in every run of every Func.
	constant bool
}

// results maps steps to their results. Nearly every step is emitted by only one emitter, and a Go map of millions of
// them would be slow, so a step itself holds its place in the list of the first.
type results struct {
	owner  int32
	list   []result
	others map[*step]result
}

// of returns the result of s, whose value is nil if it has none.
func (r *results) of(s *step) result {
	if s.owner == r.owner {
		return r.list[s.slot]
	}
	return r.others[s]
}

func (r *results) set(s *step, to result) {
	switch s.owner {
	case r.owner:
		r.list[s.slot] = to
	case 0:
		s.owner, s.slot, r.list = r.owner, int32(len(r.list)), append(r.list, to)
	default:
		if r.others == nil {
			r.others = map[*step]result{}
		}
		r.others[s] = to
	}
}
