// This file chooses how to compute a contraction, by estimating each way's time.

package kernel

import "slices"

// A form is a kind of inner loop. Each works on a block of rows, columns and
// terms; vectors lie along the columns. See portable.go for what they do.
type form uint8

const (
	scalar form = iota // no vectors, and any layout
	tile               // entries of a times vectors of b that all rows share: a matrix product
	line               // entries of a times vectors of b
	zip                // vectors of a times vectors of b
	dots               // the same, with the columns reduced
)

// A method is a form, and the axes that are its columns and may be its rows.
type method struct {
	form       form
	rows, cols set
	exchanged  bool    // a and b change places
	packed     bool    // each block of b is first copied, to make its columns adjacent
	staged     bool    // each block of c is computed with adjacent columns, and then copied
	panels     bool    // the packed block is laid out in the order of reading, which pays if many rows read it
	cycles     float64 // estimated
}

// A chooser keeps the fastest method that it has been offered.
type chooser struct {
	axes          []Axis
	all, kept     set
	work, outputs float64
	best          method

	exchanged  bool
	hasA, hasB set
}

// choose returns the fastest method. If that exchanges the operands, it does so in axes too.
func choose(axes []Axis) method {
	c := chooser{axes: axes, all: every(axes), kept: having(inC, axes)}
	c.work, c.outputs = float64(volume(axes)), float64(c.kept.volume(axes))
	c.best = method{form: scalar, cycles: 1.2*c.work + c.outputs + 20}
	for _, c.exchanged = range [...]bool{false, true} {
		c.offerAll()
		exchange(axes)
	}
	if c.best.exchanged {
		exchange(axes)
	}
	// No method is faster than the caches can deliver.
	last := lastOffset(axes)
	c.best.cycles = max(c.best.cycles, min(c.work, float64(last.a+last.b+last.c))/4)
	return c.best
}

func (c *chooser) offerAll() {
	c.hasA, c.hasB = having(inA, c.axes), having(inB, c.axes)
	if free := c.kept &^ c.hasA; free != 0 {
		direct, alongC := free.contiguous(c.axes, inC, inB), free.contiguous(c.axes, inC, inC)
		alongB := free.contiguous(c.axes, inB, inB)
		for _, f := range [...]form{tile, line} {
			c.offer(f, direct, alongC)
			if alongB != direct {
				c.estimate(method{form: f, cols: alongB, staged: true})
			}
			if free != alongC && free != alongB {
				c.estimate(method{form: f, cols: free, staged: true, packed: true})
			}
		}
	}
	if alongC := c.kept.contiguous(c.axes, inC, inA); alongC != 0 {
		c.offer(zip, alongC.contiguous(c.axes, inC, inB), alongC.shortRun(c.axes, inA, inA, 2*stripWidth))
	}
	if alongA := (c.all &^ c.kept).contiguous(c.axes, inA, inA); alongA != 0 {
		c.offer(dots, alongA.contiguous(c.axes, inA, inB), alongA.shortRun(c.axes, inA, inA, 4*stripWidth))
	}
}

// offer tries the columns that b has adjacent, and the wider ones that need it packed.
func (c *chooser) offer(f form, direct, wide set) {
	c.estimate(method{form: f, cols: direct})
	if wide != direct {
		c.estimate(method{form: f, cols: wide, packed: true})
	}
}

func (c *chooser) estimate(m method) {
	m.rows, m.exchanged = c.kept&^m.cols, c.exchanged
	if m.form == tile || m.packed {
		m.rows &^= c.hasB
	}
	if m.cols == 0 || m.form == tile && m.rows == 0 {
		return
	}
	size := func(s set, limit int) float64 { return float64(min(s.volume(c.axes), limit)) }
	width := min(m.cols.volume(c.axes), maxCols)
	rows, terms := size(m.rows, maxRows), size(c.all&^c.kept&^m.cols, maxTerms)
	m.panels = m.form == tile && rows >= 48 && terms >= 16 && width >= stripWidth
	m.packed = m.packed || m.panels

	// Strips of four vectors or more keep the multipliers busy; single vectors do not.
	full, single := float64(width/32*4), float64(divideUp(width%32, 8))
	perTerm, perRow := full+2*single, 4+full+4*single
	switch m.form {
	case tile:
		perTerm, perRow = full*max(0.5, 1.8/rows)+single*max(0.7, 3/rows), 0.6*perRow
	case zip:
		perTerm *= 1.2
	case dots:
		perTerm, perRow = 1.2*perTerm, perRow+6
	default:
	}
	const perBlock = 50
	m.cycles = c.work / float64(width) * (perTerm + (perRow+perBlock/rows)/terms)
	if m.packed && c.hasB != 0 {
		m.cycles += c.work / rows * (c.copyCycles(m.cols, inB) + perBlock/(terms*float64(width)))
	}
	if m.staged {
		m.cycles += c.outputs * (c.copyCycles(m.cols, inC) + perBlock/(rows*float64(width)))
	}
	if m.cycles < c.best.cycles {
		c.best = m
	}
}

// copyCycles estimates the time to copy an entry of these columns from or to a table.
func (c *chooser) copyCycles(cols set, t table) float64 {
	return min(1, 0.2+4/float64(cols.contiguous(c.axes, t, t).volume(c.axes)))
}

// throughLanes splits a contraction whose larger operand has kept and reduced
// axes mixed along its vectors. The first step keeps all of those, so that it
// can use vectors, and the second reduces its much smaller result. It returns
// nil if there is no such split.
func throughLanes(axes []Axis) (first, second []Axis) {
	t, kept := larger(axes), having(inC, axes)
	lanes := every(axes).shortRun(axes, t, t, stripWidth)
	size := (kept | lanes).volume(axes)
	if lanes&^kept == 0 || lanes&kept == 0 || size > 4*farEntries || volume(axes) < max(4*size, nearEntries) {
		return nil, nil
	}
	first, stride := slices.Clone(axes), lanes.volume(axes)
	for s := kept | lanes; s != 0; s &= s - 1 {
		x := &first[s.first()]
		if x.C = x.stride(t); lanes>>s.first()&1 == 0 {
			x.C, stride = stride, stride*x.Size
		}
		second = append(second, Axis{x.Size, x.C, 0, axes[s.first()].C})
	}
	return Merged(first), Merged(second)
}
