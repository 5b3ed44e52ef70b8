// This file fuses a contraction with x·log x.

package kernel

import "slices"

// An XLogX is a contraction whose entries x are never stored, but turned into
// x·log x and summed along further axes: minus the entropy of each row.
type XLogX struct {
	nest
	product   *Contraction // computes one block, in scratch memory
	exchanged bool
	outputs   []offset // of a block, in c
	cols      int      // the outputs of a block come in groups of this many, in which a short block is short
	terms     int      // entries of a block for each output
	inRows    bool     // the terms of an output are adjacent, and not the outputs of a term
	maySkip   bool     // all blocks use the same part of a, often enough to look for its zeros
	dense     *XLogX   // if not nil, takes over when a is not sparse
	tasks     int
}

// PrepareXLogX prepares c[kept axes] = Σ_over x·(log x + shift), where x is the
// sum of a·b over the reduced ones of axes. The axes in over have C == 0.
// Operands are not negative, and 0·log 0 is 0.
func PrepareXLogX(axes, over []Axis) *XLogX {
	// A sparse operand must lie whole in a block; a dense one is better in blocks that fit the cache.
	const short, tall = 512, 2 * nearEntries
	k := prepareXLogX(axes, over, tall)
	if len(k.outputs)/k.cols*k.terms > 2*short {
		k.dense = prepareXLogX(axes, over, short)
	}
	return k
}

// prepareXLogX cuts blocks with about height entries for each column.
func prepareXLogX(axes, over []Axis, height int) *XLogX {
	axes, over = Merged(axes), Merged(over)
	work := volume(axes) * volume(over)
	kept := having(inC, axes)
	reduced := every(axes) &^ kept

	// The columns are the axes that only b has: the policies, where a is the model.
	free, freeInA := kept&^having(inA, axes), kept&^having(inB, axes)
	k := &XLogX{exchanged: freeInA.volume(axes) > free.volume(axes)}
	if k.exchanged {
		exchange(axes)
		exchange(over)
		free = freeInA
	}
	if k.inRows = free.volume(axes) < 8; k.inRows {
		free = kept
	}
	over, otherOver := k.cut(termSide, over, 2*nearEntries, 1)
	rows := (kept &^ free).appendTo(nil, axes)
	inner := len(rows)
	for volume(rows[:inner])*volume(over) > max(height, volume(over)) {
		inner--
	}
	if inner < len(rows) {
		x, part := rows[inner], height/(volume(rows[:inner])*volume(over))
		for part > 1 && x.Size%part != 0 {
			part--
		}
		if part > 1 {
			rows = slices.Replace(rows, inner, inner+1, Axis{part, x.A, x.B, x.C}, Axis{x.Size / part, part * x.A, part * x.B, part * x.C})
			inner++
		}
	}
	width := 4 * nearEntries / (volume(rows[:inner]) * volume(over))
	if !k.inRows {
		width = max(min(width, maxCols)/stripWidth, 1) * stripWidth
	}
	cols, otherCols := k.cut(colSide, free.appendTo(nil, axes), width, stripWidth)
	k.addWhole(slices.Concat(otherOver, otherCols, rows[inner:]))

	outputs := slices.Concat(cols, rows[:inner])
	k.outputs, k.cols, k.terms = offsets(outputs), volume(cols), volume(over)
	block := slices.Concat(outputs, over)
	if k.inRows {
		block = slices.Concat(over, outputs)
	}
	for i := range block {
		block[i].C = volume(block[:i])
	}
	k.product = Prepare(reduced.appendTo(block, axes), Sum)

	k.maySkip = !k.inRows && work > 1<<16 &&
		!slices.ContainsFunc(slices.Concat(k.kept, k.reduced), func(l loop) bool { return l.A != 0 })
	k.tasks = min(rounds(k.kept), (work/16+work/reduced.volume(axes))/taskCycles, 64)
	return k
}

// Run overwrites c. For operands that stand for 2^e times their product, shift
// is e·ln 2, and c then stands for 2^e times itself. Unless the nonzeros of an
// operand are known, it finds out by itself whether that is sparse.
func (k *XLogX) Run(w *Workers, c, a, b []float64, shift float64, known [2]*NonZeros) {
	if b == nil {
		b = one[:]
	}
	if k.exchanged {
		a, b, known[0] = b, a, known[1]
	}
	var sparse *Sparse
	if runs := rounds(k.kept) * rounds(k.reduced); k.maySkip && known[0] != nil {
		sparse = k.product.SparseFrom(known[0], runs)
	} else if k.maySkip {
		sparse = k.product.search(a, runs)
	}
	if sparse == nil && k.dense != nil {
		k = k.dense
	}
	if k.tasks < 2 {
		k.runBlocks(w, c, a, b, sparse, shift, whole(k.kept))
		return
	}
	k.runShared(w, c, a, b, sparse, shift)
}

func (k *XLogX) runShared(w *Workers, c, a, b []float64, sparse *Sparse, shift float64) {
	w.For(k.tasks, func(w *Workers, i int) { k.runBlocks(w, c, a, b, sparse, shift, part(k.kept, i, k.tasks)) })
}

// runBlocks computes only whole blocks: a short one overlaps the one before, and skips the surplus.
func (k *XLogX) runBlocks(w *Workers, c, a, b []float64, sparse *Sparse, shift float64, kept span) {
	x, sums := reserve(&w.product, len(k.outputs)*k.terms), reserve(&w.sums, len(k.outputs)+1)
	sums, spare := sums[:len(k.outputs)], sums[len(k.outputs):]
	for i := kept.from; i < kept.to; i++ {
		var start cursor
		start.advance(k.kept, i, true)
		clear(sums)
		for step := range rounds(k.reduced) {
			if w.ctx.Err() != nil {
				return
			}
			at := start
			at.advance(k.reduced, step, true)
			if sparse != nil {
				sparse.Run(w, x, b[at.b:])
			} else {
				k.product.Run(w, x, a[at.a:], b[at.b:])
			}
			surplus := at.missing[termSide]
			if !k.inRows {
				routines().columnsXLogX(sums, x[surplus*len(sums):], shift)
				continue
			}
			for j := range sums {
				row := x[j*k.terms+surplus : (j+1)*k.terms]
				RowsXLogY(spare, row, row, shift)
				sums[j] += spare[0]
			}
		}
		for group := 0; group < len(sums); group += k.cols {
			for j := group + start.missing[colSide]; j < group+k.cols; j++ {
				c[start.c+k.outputs[j].c] = sums[j]
			}
		}
	}
}
