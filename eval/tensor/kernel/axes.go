// This file orders and merges axes, and cuts them into blocks and the loops around those.

package kernel

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"sdc/internal/grow"
)

// An offset is a place in each of the three tables.
type offset struct{ a, b, c int }

func (o offset) plus(x Axis, steps int) offset {
	return offset{o.a + steps*x.A, o.b + steps*x.B, o.c + steps*x.C}
}

func lastOffset(axes []Axis) (last offset) {
	for _, x := range axes {
		last = last.plus(x, x.Size-1)
	}
	return last
}

// offsets lists every place along the axes, the first of which runs fastest.
func offsets(axes []Axis) []offset { return fillOffsets(grow.Make[offset](volume(axes)), axes) }

func fillOffsets(list []offset, axes []Axis) []offset {
	n := 1
	for _, x := range axes {
		for i := n; i < n*x.Size; i++ {
			list[i] = list[i-n].plus(x, 1)
		}
		n *= x.Size
	}
	return list
}

func volume(axes []Axis) int {
	n := 1
	for _, x := range axes {
		n *= x.Size
	}
	return n
}

func exchange(axes []Axis) {
	for i, x := range axes {
		axes[i].A, axes[i].B = x.B, x.A
	}
}

// A table names an operand or the result.
type table uint8

const (
	inA table = iota
	inB
	inC
)

func (x Axis) stride(t table) int { return [...]int{x.A, x.B, x.C}[t] }

// largestFirst orders the three tables by size.
func largestFirst(axes []Axis) [3]table {
	last := lastOffset(axes)
	size, order := [...]int{last.a, last.b, last.c}, [...]table{inC, inA, inB}
	for _, i := range [...]int{0, 1, 0} {
		if size[order[i]] < size[order[i+1]] {
			order[i], order[i+1] = order[i+1], order[i]
		}
	}
	return order
}

// larger returns the larger operand.
func larger(axes []Axis) table {
	if last := lastOffset(axes); last.b > last.a {
		return inB
	}
	return inA
}

func sortBy(t table, axes []Axis) {
	slices.SortStableFunc(axes, func(x, y Axis) int { return cmp.Compare(x.stride(t), y.stride(t)) })
}

// Merged returns the axes that matter, innermost in the largest table first,
// with those that follow one another in all three tables made one.
func Merged(axes []Axis) []Axis {
	axes = slices.DeleteFunc(slices.Clone(axes), func(x Axis) bool { return x.Size == 1 })
	order := largestFirst(axes)
	for _, t := range slices.Backward(order[:]) {
		sortBy(t, axes)
	}
	list := axes[:0]
	for _, x := range axes {
		if i := len(list) - 1; i >= 0 && (offset{}).plus(list[i], list[i].Size) == (offset{x.A, x.B, x.C}) {
			list[i].Size *= x.Size
		} else {
			list = append(list, x)
		}
	}
	return list
}

// A set picks some of a list of axes. There are fewer than 64, as each has a size of 2 or more.
type set uint64

func every(axes []Axis) set { return 1<<len(axes) - 1 }

func (s set) first() int { return bits.TrailingZeros64(uint64(s)) }

func (s set) volume(axes []Axis) int {
	n := 1
	for ; s != 0; s &= s - 1 {
		n *= axes[s.first()].Size
	}
	return n
}

func (s set) appendTo(list, axes []Axis) []Axis {
	for ; s != 0; s &= s - 1 {
		list = append(list, axes[s.first()])
	}
	return list
}

// having returns the axes that a table has.
func having(t table, axes []Axis) (s set) {
	for i, x := range axes {
		if x.stride(t) != 0 {
			s |= 1 << i
		}
	}
	return s
}

// contiguous returns as many of s as make one run of adjacent entries in both tables.
func (s set) contiguous(axes []Axis, t, u table) set { return s.shortRun(axes, t, u, math.MaxInt) }

// shortRun is contiguous, but takes no more axes once it has enough entries.
func (s set) shortRun(axes []Axis, t, u table, enough int) (run set) {
	n := 1
	for left := s; left != 0 && n < enough; {
		i := left.first()
		left &= left - 1
		if x := &axes[i]; x.stride(t) == n && x.stride(u) == n {
			run, n = run|1<<i, n*x.Size
			left = s &^ run
		}
	}
	return run
}

// A side is one of the three directions of a block.
type side uint8

const (
	rowSide side = iota
	colSide
	termSide
)

// A loop steps from block to block. If it cuts an axis into unequal parts, the
// last lacks some steps of that axis, and so some entries on one side.
type loop struct {
	Axis
	side           side
	missingEntries int
	missingSteps   offset
}

// A nest is the loops around a block, innermost first.
type nest struct{ kept, reduced []loop }

func (n *nest) add(l loop) {
	if l.C != 0 {
		n.kept = append(n.kept, l)
	} else {
		n.reduced = append(n.reduced, l)
	}
}

func (n *nest) addWhole(axes []Axis) {
	for _, x := range axes {
		n.add(loop{Axis: x})
	}
}

// cut divides the axes into those of one side of a block, with about limit
// entries at most, and the rest. It may cut one axis into parts, and then adds
// the loop over those. It takes up to twice the limit to reach a multiple of unit.
func (n *nest) cut(s side, axes []Axis, limit, unit int) (inner, rest []Axis) {
	entries := 1
	for i, x := range axes {
		if entries*x.Size <= limit {
			entries *= x.Size
			continue
		}
		part := limit / entries
		if part < 2 {
			return axes[:i], axes[i:]
		}
		part = divideUp(x.Size, divideUp(x.Size, part))
		for whole := part; whole <= min(2*part, x.Size); whole++ {
			if entries*whole%unit == 0 {
				part = whole
				break
			}
		}
		parts := divideUp(x.Size, part)
		missing := parts*part - x.Size
		n.add(loop{Axis{parts, part * x.A, part * x.B, part * x.C}, s, missing * entries, offset{}.plus(x, missing)})
		axes[i].Size = part
		return axes[:i+1], axes[i+1:]
	}
	return axes, nil
}

func divideUp(x, y int) int { return (x + y - 1) / y }

func rounds(loops []loop) int {
	n := 1
	for i := range loops {
		n *= loops[i].Size
	}
	return n
}

// A cursor says where a block starts, and how many entries it lacks on each side.
type cursor struct {
	offset
	missing [3]int
}

// advance moves the cursor to round i of the loops. With overlap, a short block
// is moved back to be whole, so that it is its first entries that are surplus.
func (at *cursor) advance(loops []loop, i int, overlap bool) {
	for j := 0; i > 0; j++ {
		l := &loops[j]
		step := i % l.Size
		i /= l.Size
		at.offset = at.plus(l.Axis, step)
		if step == l.Size-1 && l.missingEntries != 0 {
			at.missing[l.side] = l.missingEntries
			if overlap {
				at.offset = offset{at.a - l.missingSteps.a, at.b - l.missingSteps.b, at.c - l.missingSteps.c}
			}
		}
	}
}
