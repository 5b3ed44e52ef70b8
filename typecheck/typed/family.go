package typed

// This file has the families of a model's variables. Members are kept as ranges of indices, never one by one.

import (
	"iter"
	"slices"
	"strconv"

	"sdc/diagram"
)

// A Span is the whole numbers From..To.
type Span struct{ From, To int }

// Len returns how many numbers s has.
func (s Span) Len() int { return max(s.To-s.From+1, 0) }

// A Region is the indices with a span for each subscript, such as those of x[1..2, 3].
// They are in index order when the last subscript varies fastest.
type Region []Span

// Single returns the region of one index.
func Single(index []int) Region {
	r := make(Region, len(index))
	for d, i := range index {
		r[d] = Span{i, i}
	}
	return r
}

// Size returns how many indices r has. It saturates, far above any limit.
func (r Region) Size() int {
	size := 1.0
	for _, s := range r {
		size *= float64(s.Len())
	}
	return int(min(size, 1<<52))
}

// Meets reports whether two regions of one rank share an index.
func (r Region) Meets(other Region) bool {
	for d, s := range r {
		if s.To < other[d].From || other[d].To < s.From {
			return false
		}
	}
	return true
}

// Meet returns the indices that two regions share.
func (r Region) Meet(other Region) Region {
	shared := make(Region, len(r))
	for d, s := range r {
		shared[d] = Span{max(s.From, other[d].From), min(s.To, other[d].To)}
	}
	return shared
}

// Corner returns the first index of r.
func (r Region) Corner() []int {
	index := make([]int, len(r))
	for d, s := range r {
		index[d] = s.From
	}
	return index
}

// Offset returns how many indices of r come before the corner of a part of it.
func (r Region) Offset(part Region) (offset int) {
	for d, s := range r {
		offset = offset*s.Len() + part[d].From - s.From
	}
	return offset
}

// At returns the index that has some number of others before it.
func (r Region) At(offset int) []int {
	index := make([]int, len(r))
	for d, s := range slices.Backward(r) {
		index[d], offset = s.From+offset%s.Len(), offset/s.Len()
	}
	return index
}

// Each yields each index in order, as a region that it reuses.
func (r Region) Each(yield func(Region) bool) {
	at := Single(r.Corner())
	for range r.Size() {
		if !yield(at) {
			return
		}
		for d, s := range slices.Backward(r) {
			if next := at[d].From + 1; next <= s.To {
				at[d] = Span{next, next}
				break
			}
			at[d] = Span{s.From, s.From}
		}
	}
}

// Halves splits a region of several indices into the earlier ones and the later.
func (r Region) Halves() (first, second Region) {
	d := slices.IndexFunc(r, func(s Span) bool { return s.Len() > 1 })
	first, second = slices.Clone(r), slices.Clone(r)
	second[d].From += r[d].Len() / 2
	first[d].To = second[d].From - 1
	return first, second
}

// A Family is the variables of one name. Those without a name are in families called "".
type Family struct {
	Name string
	Rank int
	// Regions do not overlap. Each has one of Blocks.
	Regions Regions
	Blocks  []Block
	// First is the number of its first member among the variables of the model.
	First int
}

// A Block is members of a family that are set together, or one after another.
type Block struct {
	// Type is that of each member: one wire or, for a type parameter, any number.
	Type diagram.Type
	// First counts the members of the blocks before it. Its own follow in index order.
	First int
}

// Find returns the number of the member at one index, and the position of its block, or -1 if there is none.
func (f *Family) Find(index Region) (number, block int) {
	for i := range f.Regions.Meeting(index) {
		return f.First + f.Blocks[i].First + f.Regions.List[i].Offset(index), i
	}
	return -1, -1
}

// Parts yields the position of each block that has members in r, and their region.
func (f *Family) Parts(r Region) iter.Seq2[int, Region] {
	return func(yield func(int, Region) bool) {
		for i := range f.Regions.Meeting(r) {
			if !yield(i, r.Meet(f.Regions.List[i])) {
				return
			}
		}
	}
}

// Name writes a name with its index, such as s[1, 2].
func Name(family string, index []int) string {
	if len(index) == 0 || family == "" {
		return family
	}
	text, separator := []byte(family), "["
	for _, i := range index {
		text, separator = strconv.AppendInt(append(text, separator...), int64(i), 10), ", "
	}
	return string(append(text, ']'))
}
