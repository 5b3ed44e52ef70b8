// This file holds contractions with an operand that is mostly zeros.

package kernel

import (
	"slices"

	"sdc/internal/grow"
)

// A Sparse is a contraction with its first operand built in, without its zeros.
type Sparse struct {
	plan   plan
	values []float64
	last   offset
}

// Estimated cycles.
const (
	buildEntry, buildRow = 100, 40
	searchEntry          = 0.5
)

// Sparse is SparseFrom for one run, on an operand that has not been searched.
func (k *Contraction) Sparse(a []float64) *Sparse { return k.search(a, 1) }

// search is SparseFrom with the search for a's zeros, which must pay too.
func (k *Contraction) search(a []float64, runs int) *Sparse {
	a = a[:k.last.a+1]
	saving := float64(runs)*k.cycles - searchEntry*float64(len(a))
	return k.SparseFrom(findNonZeros(a, int(min(saving/buildEntry, float64(len(a))))), runs)
}

// SparseFrom returns the contraction with its first operand built in, or nil
// if a is nil or that would not pay within that many runs. For a sparse second
// operand, prepare with A and B exchanged.
func (k *Contraction) SparseFrom(a *NonZeros, runs int) *Sparse {
	if a == nil || k.plan == nil {
		return nil
	}
	axes := slices.Clone(k.axes)
	if k.exchanged {
		exchange(axes)
	}
	sortBy(inA, axes)
	split := slices.IndexFunc(axes, func(x Axis) bool { return x.A != 0 })
	if split < 0 || slices.ContainsFunc(axes[:split], func(x Axis) bool { return x.C == 0 }) || !nested(axes[split:]) {
		return nil
	}
	cols, own := axes[:split], axes[split:]
	sortBy(inC, cols)

	// A row is a place along a's kept axes, and a slot is one along the axes that it shares with b.
	var rows, slots []Axis
	numbering := slices.Clone(own)
	for i, x := range own {
		numbering[i].B, numbering[i].C = 0, 0
		if x.C != 0 {
			numbering[i].C, rows = volume(rows), append(rows, x)
		}
		if x.B != 0 {
			numbering[i].B, slots = volume(slots), append(slots, x)
		}
	}
	tallest := max(volume(rows), volume(slots))
	vectors := volume(cols) >= 4 && tallest <= 4*farEntries
	cycles := sparseCycles(cols, len(a.places), volume(rows), volume(slots), vectors)
	dense := k.cycles
	if k.last.a > 1<<20 {
		dense = max(dense, float64(k.last.a)) // it comes from main memory
	}
	if build := buildEntry*len(a.places) + buildRow*tallest; float64(build)/float64(runs)+cycles > 0.8*dense {
		return nil
	}

	s := &Sparse{last: k.last}
	p, slotPlaces := &s.plan, offsets(slots)
	p.rows, p.cols, p.compute = offsets(rows), 1, [...]func(*block){sparseColumnSum, sparseColumnMax}[k.reduce]
	if vectors {
		p.compute = routines().sparse[k.reduce]
		p.cutSparse(cols, slotPlaces, min(stripWidth, 32*farEntries/tallest/8*8))
	} else {
		p.addWhole(cols)
	}
	s.sortIntoRows(a.values, a.along(numbering), slotPlaces)
	p.share(cycles)
	return s
}

// sparseCycles estimates the time of a run.
func sparseCycles(cols []Axis, entries, rows, slots int, vectors bool) float64 {
	width := volume(cols)
	if !vectors {
		return 2 * float64(width) * float64(entries+rows)
	}
	cycles := float64(divideUp(width, 8)) * float64(entries+2*rows)
	for t, n := range [...]int{inB: slots, inC: rows} {
		if every(cols).contiguous(cols, table(t), table(t)).volume(cols) < min(width, stripWidth) {
			cycles += float64(width * n / 2)
		}
	}
	return cycles
}

// cutSparse takes the columns in blocks, and copies those of b or c that are not adjacent.
func (p *plan) cutSparse(cols []Axis, slots []offset, width int) {
	cols, rest := p.cut(colSide, cols, max(width, min(maxCols, nearEntries/max(len(p.rows), len(slots)))), 8)
	p.addWhole(rest)
	p.cols = volume(cols)
	all := every(cols)
	alongC := all.contiguous(cols, inC, inC) == all
	if all.contiguous(cols, inB, inB) != all || !slices.IsSortedFunc(cols, func(x, y Axis) int { return x.B - y.B }) {
		p.pack = packing(slots, offsets(cols), p.cols, p.missingCols())
	}
	if !alongC {
		p.unstage = unstaging(p.rows, offsets(cols), p.missingCols())
	}
}

// sortIntoRows lays the entries out row by row, by counting.
func (s *Sparse) sortIntoRows(a []float64, entries, slots []offset) {
	rows := s.plan.rows
	for i := range rows {
		rows[i].b = 0
	}
	for _, e := range entries {
		rows[e.c].b++
	}
	start := 0
	for i, row := range rows {
		rows[i].a, rows[i].b, start = start, start, start+row.b
	}
	s.plan.terms, s.values = grow.Make[offset](len(entries)), Make(len(entries)+1)
	for _, e := range entries {
		i := rows[e.c].b
		s.plan.terms[i], s.values[i] = offset{a: i, b: slots[e.b].b}, a[e.a]
		rows[e.c].b++
	}
}

// Run overwrites c, as [Contraction.Run] does.
func (s *Sparse) Run(w *Workers, c, b []float64) {
	if b == nil {
		b = one[:]
	}
	_, _ = b[s.last.b], c[s.last.c] // the inner loops check no bounds
	s.plan.run(w, c, s.values, b)
}

// nested reports whether each axis steps over all those before it in a, so that a place has one index.
func nested(axes []Axis) bool {
	for i, x := range axes {
		if x.A <= lastOffset(axes[:i]).a {
			return false
		}
	}
	return true
}
