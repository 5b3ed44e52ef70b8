package typecheck

// This file keeps the variables of a model. A family's name stands for all its members, in index order.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sdc/diagram"
	"sdc/internal/source"
	"sdc/typecheck/typed"
)

type model struct {
	typed.Model
	families map[string]*family
	// unnamed has, by rank, the families of the variables without names.
	unnamed map[int]*family
	inners  []*view
	// inputs and outputs are In and Out, with their wires.
	inputs, outputs selection
}

func newModel() *model { return &model{families: map[string]*family{}, unnamed: map[int]*family{}} }

// A view is a model as seen from outside the defs that made it.
type view struct {
	*model
	// outside replaces their type parameters. It may be nil.
	outside func(diagram.Type) diagram.Type
}

// through returns v as seen from outside one more def. A nil view stays nil.
func (v *view) through(outside func(diagram.Type) diagram.Type) *view {
	if v == nil || outside == nil {
		return v
	}
	if v.outside == nil {
		return &view{v.model, outside}
	}
	return &view{v.model, func(t diagram.Type) diagram.Type { return outside(v.outside(t)) }}
}

// seen returns some variables of the model with the types that they have outside.
func (v *view) seen(s selection) selection {
	if v.outside == nil {
		return s
	}
	s = slices.Clone(s)
	for i := range s {
		s[i].each = v.outside(s[i].each)
	}
	return s
}

// A family is the variables, or the inner models, of one name.
type family struct {
	typed.Family
	// place is where its first member is set.
	place source.Place
	count int
	// inners has, if the members are inner models, the position of each among those of the model.
	inners []int
	inner  bool
	// origins has one for each block.
	origins []origin
}

// An origin is what the checker knows of a block.
type origin struct {
	// wire may be a placeholder.
	wire  *diagram.Wire
	input bool
	// setter is nil unless the block is set in a rolled loop.
	setter *access
}

// add makes the variables in a region. Those that a loop sets one by one, in order, become one block.
func (f *family) add(r typed.Region, o origin) {
	first, last, d := f.count, len(f.Blocks)-1, len(r)-1
	f.count += r.Size()
	if last >= 0 && f.origins[last] == o && r.Size() == 1 {
		if before := f.Regions.List[last]; before[d].To+1 == r[d].From && slices.Equal(before[:d], r[:d]) {
			r[d].From = before[d].From
			f.Regions.Pop()
			f.Regions.Add(r)
			return
		}
	}
	f.Regions.Add(r)
	f.Blocks, f.origins = append(f.Blocks, typed.Block{First: first}), append(f.origins, o)
}

// remove undoes the latest add, which was in a rolled loop.
func (f *family) remove() {
	last := len(f.Blocks) - 1
	f.count = f.Blocks[last].First
	f.Regions.Pop()
	f.Blocks, f.origins = f.Blocks[:last], f.origins[:last]
}

// extent says which members there are.
func (f *family) extent() string {
	list := f.Regions.List
	if len(list) == 0 {
		return f.Name + " has no members"
	}
	last := list[len(list)-1]
	return "it has set " + typed.Name(f.Name, list[0].Corner()) + " to " + typed.Name(f.Name, last.At(last.Size()-1))
}

// hull returns the least region that has all the members. There must be one.
func (f *family) hull() typed.Region {
	hull := slices.Clone(f.Regions.List[0])
	for _, r := range f.Regions.List {
		for d, s := range r {
			hull[d] = typed.Span{From: min(hull[d].From, s.From), To: max(hull[d].To, s.To)}
		}
	}
	return hull
}

// all returns the members in index order: as one region if they fill one, and else row by row.
func (f *family) all() []typed.Region {
	list := f.Regions.List
	if len(list) <= 1 {
		return slices.Clone(list)
	}
	if hull := f.hull(); f.count == hull.Size() {
		return []typed.Region{hull}
	}
	var rows []typed.Region
	for _, r := range list {
		for start := range r[:f.Rank-1].Each {
			rows = append(rows, append(slices.Clone(start), r[f.Rank-1]))
		}
	}
	slices.SortFunc(rows, func(a, b typed.Region) int {
		return slices.CompareFunc(a, b, func(a, b typed.Span) int { return cmp.Compare(a.From, b.From) })
	})
	return rows
}

// firstWhere returns the first index of r at which a test holds, given one that holds for a region if it does anywhere in it.
func firstWhere(r typed.Region, holds func(typed.Region) bool) []int {
	for r.Size() > 1 {
		first, second := r.Halves()
		if r = second; holds(first) {
			r = first
		}
	}
	return r.Corner()
}

// A selection is some variables of a model, in order.
type selection []run

// A run is a range of variables that have one type each.
type run struct {
	typed.Range
	family *family
	each   diagram.Type
}

// selected appends the members in a region, which must all be there.
func (f *family) selected(s selection, r typed.Region) selection {
	var wire *diagram.Wire
	for i := range f.Regions.Meeting(r) {
		if wire != nil && wire != f.origins[i].wire {
			first, second := r.Halves()
			return f.selected(f.selected(s, first), second)
		}
		wire = f.origins[i].wire
	}
	return append(s, run{typed.Range{Family: &f.Family, Region: r}, f, diagram.Type{wire}})
}

// part returns the members of r in a region.
func (r run) part(region typed.Region) run {
	r.Region = region
	return r
}

func (s selection) ranges() []typed.Range {
	ranges := make([]typed.Range, len(s))
	for i, r := range s {
		ranges[i] = r.Range
	}
	return ranges
}

// count returns how many variables there are, and width how many wires.
func (s selection) count() (n int) {
	for _, r := range s {
		n += r.Region.Size()
	}
	return n
}

func (s selection) width() (n int) {
	for _, r := range s {
		n += r.Region.Size() * len(r.each)
	}
	return n
}

// singles yields each variable as a run of its own.
func (s selection) singles(yield func(run) bool) {
	for _, r := range s {
		for at := range r.Region.Each {
			if !yield(r.part(slices.Clone(at))) {
				return
			}
		}
	}
}

// showRuns writes the type of some variables without listing them.
func (c *Checker) showRuns(s selection) string {
	var parts []string
	for i := 0; i < len(s); {
		each, count := c.showType(s[i].each), 0
		for ; i < len(s) && c.showType(s[i].each) == each; i++ {
			count += s[i].Region.Size()
		}
		if count < 3 {
			parts = append(parts, slices.Repeat([]string{each}, count)...)
		} else {
			parts = append(parts, each+"^"+strconv.Itoa(count))
		}
	}
	return cmp.Or(strings.Join(parts, " * "), "1")
}
