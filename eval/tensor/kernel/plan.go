// This file turns a method into blocks that fit the caches.

package kernel

import "slices"

// Limits of a block.
const (
	maxRows, maxCols, maxTerms = 1024, 512, 384

	nearEntries = 4 << 10  // fit the first-level cache
	farEntries  = 36 << 10 // fit the second-level cache with room to spare
	stripWidth  = 32       // columns are best a multiple of this
)

const (
	taskCycles        = 12_000    // the least work that is worth handing to another thread
	mostSharedOutputs = 128 << 10 // of a contraction whose terms are shared, as each task needs its own copy
	enoughTasks       = 12        // blocks are not made smaller to have more tasks than this
)

// A block is the argument of an inner loop. The assembly reads it too.
type block struct {
	c, a, b     []float64
	rows, terms []offset
	cols        int
	panel       int  // for tile: the distance in b from one panel of columns to the next
	add         bool // combine with what c holds

	outputs []offset // for scalar: the places of the columns
}

// A plan computes a contraction block by block. Each entry of c is reduced by
// one thread in one order.
type plan struct {
	nest
	axes          []Axis // merged, and exchanged if the method says so
	exchanged     bool
	compute       func(*block)
	rows, terms   []offset
	outputs       []offset
	cols, panel   int
	pack, unstage *transfer
	tasks         int
	fold          *Contraction // if not nil, each task reduces some of the terms, and this combines their results
}

// newPlan plans for the axes as choose has left them.
func newPlan(axes []Axis, m method, reduce Reduce) *plan {
	r := routines()
	p := &plan{axes: axes, exchanged: m.exchanged, compute: r.blocks[reduce][m.form], panel: r.panel}
	var space [32]Axis
	if kept := having(inC, axes); m.form == scalar {
		p.cutForScalar(kept.appendTo(space[:0:16], axes), (every(axes)&^kept).appendTo(space[16:16], axes))
	} else {
		p.cutForVectors(m)
	}
	p.share(m.cycles)
	outputs := lastOffset(axes).c + 1
	if tasks := min(rounds(p.reduced), int(m.cycles/taskCycles), enoughTasks); tasks > 2*p.tasks && outputs <= mostSharedOutputs {
		p.tasks, p.fold = tasks, Prepare([]Axis{{outputs, 1, 0, 1}, {tasks, outputs, 0, 0}}, reduce)
	}
	return p
}

// share sets the number of tasks, from the estimated time.
func (p *plan) share(cycles float64) { p.tasks = min(rounds(p.kept), int(cycles/taskCycles), 64) }

// cutForScalar takes the columns along the largest table and the rows along the
// next, so that a transpose uses whole cache lines of both.
func (p *plan) cutForScalar(kept, reduced []Axis) {
	cols, kept := p.cut(colSide, kept, 64, 4)
	sortBy(largestFirst(p.axes)[1], kept)
	terms, reduced := p.cut(termSide, reduced, max(64, 512/volume(cols)), 1)
	rows, kept := p.cut(rowSide, kept, min(64, 4*nearEntries/(volume(cols)*volume(terms))), 1)
	p.addWhole(kept)
	p.addWhole(reduced)
	p.rows, p.outputs, p.terms, p.cols = offsets(rows), offsets(cols), offsets(terms), volume(cols)
}

func (p *plan) cutForVectors(m method) {
	all, kept := every(p.axes), having(inC, p.axes)
	var space [4][8]Axis
	rows, cols := m.rows.appendTo(space[0][:0], p.axes), m.cols.appendTo(space[1][:0], p.axes)
	terms := (all &^ kept &^ m.cols).appendTo(space[2][:0], p.axes)
	others := (kept &^ m.rows &^ m.cols).appendTo(space[3][:0], p.axes)
	switch {
	case m.form == dots:
		sortBy(inA, cols)
	case m.staged:
		sortBy(inB, cols)
	default:
		sortBy(inC, cols)
	}
	if m.form == tile && volume(terms) >= 8 {
		sortBy(inA, rows)
	}

	limit := p.limits(m, volume(rows), volume(cols), volume(terms))
	cols, otherCols := p.cut(colSide, cols, limit[colSide], stripWidth/2)
	terms, otherTerms := p.cut(termSide, terms, limit[termSide], 1)
	rows, otherRows := p.cut(rowSide, rows, limit[rowSide], 6)
	for _, axes := range [...][]Axis{otherCols, otherTerms, otherRows, others} {
		p.addWhole(axes)
	}
	if len(p.kept) > 1 {
		// The larger operand is read in order, and a block of it is used up before the next.
		t := larger(p.axes)
		slices.SortStableFunc(p.kept, func(x, y loop) int { return x.stride(t) - y.stride(t) })
	}

	p.rows, p.terms, p.cols = offsets(rows), offsets(terms), volume(cols)
	if m.packed {
		width := p.cols
		if m.panels {
			width = p.panel
			p.panel *= len(p.terms)
		}
		p.pack = packing(p.terms, offsets(cols), width, p.missingCols())
	}
	if m.staged {
		p.unstage = unstaging(p.rows, offsets(cols), p.missingCols())
	}
}

// limits returns the most entries that a block may have on each side.
func (p *plan) limits(m method, rows, cols, terms int) [3]int {
	outputs := having(inC, p.axes).volume(p.axes)
	deep := volume(p.axes)/outputs >= 2*enoughTasks*maxTerms && outputs <= mostSharedOutputs
	rows, terms = min(rows, maxRows), min(terms, maxTerms)
	switch {
	case m.packed && rows >= 12 && terms >= 16:
		cols = min(cols, maxCols, farEntries/terms)
	case m.packed:
		terms = min(terms, nearEntries/min(cols, 2*stripWidth))
		cols = min(cols, maxCols, nearEntries/terms)
	case m.staged:
		cols = min(cols, maxCols)
	case terms*cols > 8*farEntries:
		// Memory delivers a few long rows faster than many short ones.
		terms, cols = min(terms, 16), min(cols, nearEntries/2)
	default:
		cols = min(cols, nearEntries, max(farEntries/terms, stripWidth))
	}
	if m.staged {
		rows = min(rows, farEntries/cols)
	}

	// Large work needs enough blocks for the threads to share, unless they can share the terms.
	for tasks := min(enoughTasks, int(m.cycles/taskCycles)); tasks > 1 && (!deep || m.form == dots); {
		switch {
		case m.form == dots && rows > 1 && !m.packed && outputs < tasks*rows:
			rows = divideUp(rows, 2)
		case m.form == dots || outputs >= tasks*rows*cols:
			tasks = 0
		case cols > 3*stripWidth || cols >= 2*stripWidth && (rows <= 96 || m.packed && rows*terms <= 3*farEntries):
			cols = divideUp(cols, 2*stripWidth) * stripWidth
		case rows > 96 || rows > 6 && !m.packed: // each block of rows packs b anew
			rows = divideUp(rows, 2)
		default:
			tasks = 0
		}
	}
	return [3]int{rowSide: rows, colSide: cols, termSide: terms}
}

// missingCols returns how many columns the last block lacks.
func (n *nest) missingCols() int {
	for _, loops := range [...][]loop{n.kept, n.reduced} {
		for _, l := range loops {
			if l.side == colSide && l.missingEntries != 0 {
				return l.missingEntries
			}
		}
	}
	return 0
}
