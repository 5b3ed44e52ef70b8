// This file copies blocks between a table and scratch memory.

package kernel

// A transfer copies a block. In its offsets, a is the source and c the destination.
type transfer struct {
	rows, cols             []offset
	runs, shortRuns        []offset // of adjacent columns, with their lengths in b; nil if too short to help
	rowsAlongA, colsAlongA bool     // that side is adjacent in the source, in fours, and the other in the destination
	scratch                int      // entries needed
}

// packing returns the transfer of a block of b to panels of the given width,
// each of which holds its terms one after another, and points the terms there.
func packing(terms, cols []offset, width, missingCols int) *transfer {
	rows := make([]offset, len(terms))
	for i := range terms {
		rows[i] = offset{a: terms[i].b, c: i * width}
		terms[i].b = i * width
	}
	for j := 0; j < len(cols); j += width {
		for i := j; i < min(j+width, len(cols)); i++ {
			cols[i] = offset{a: cols[i].b, c: j*len(terms) + i - j}
		}
	}
	return newTransfer(rows, cols, missingCols, divideUp(len(cols), width)*width*len(terms))
}

// unstaging returns the transfer of a block of c from adjacent rows, and points the rows there.
func unstaging(rows, cols []offset, missingCols int) *transfer {
	from := make([]offset, len(rows))
	for i := range rows {
		from[i] = offset{a: i * len(cols), c: rows[i].c}
		rows[i].c = i * len(cols)
	}
	for j := range cols {
		cols[j].a = j
	}
	return newTransfer(from, cols, missingCols, len(rows)*len(cols))
}

func newTransfer(rows, cols []offset, missingCols, scratch int) *transfer {
	t := &transfer{rows: rows, cols: cols, runs: runsOf(cols), scratch: scratch}
	if missingCols != 0 {
		t.shortRuns = runsOf(cols[:len(cols)-missingCols])
	}
	inSource, inDestination := func(o offset) int { return o.a }, func(o offset) int { return o.c }
	t.rowsAlongA = inFours(rows, inSource) && inFours(cols, inDestination)
	t.colsAlongA = inFours(cols, inSource) && inFours(rows, inDestination)
	return t
}

func inFours(list []offset, place func(offset) int) bool {
	for i := range len(list) &^ 3 {
		if place(list[i]) != place(list[i&^3])+i&3 {
			return false
		}
	}
	return len(list) >= 4
}

func runsOf(cols []offset) (runs []offset) {
	const worthwhile = 6
	for j := 0; j < len(cols); {
		first, n := cols[j], 1
		for j+n < len(cols) && cols[j+n].a == first.a+n && cols[j+n].c == first.c+n {
			n++
		}
		if j == 0 && n < worthwhile {
			return nil
		}
		runs, j = append(runs, offset{first.a, n, first.c}), j+n
	}
	return runs
}

func (t *transfer) run(w *Workers, to, from []float64, missingRows, missingCols int) {
	rows, cols, runs := t.rows[:len(t.rows)-missingRows], t.cols[:len(t.cols)-missingCols], t.runs
	if missingCols != 0 {
		runs = t.shortRuns
	}
	k := &w.copying
	k.c, k.a = to, from
	switch {
	case runs != nil:
		k.rows, k.terms = rows, runs
		routines().copyRuns(k)
	case t.rowsAlongA || t.colsAlongA:
		if t.colsAlongA {
			rows, cols = cols, rows
		}
		k.rows, k.terms = rows[:len(rows)&^3], cols[:len(cols)&^3]
		routines().transposeSquares(k)
		copyEntries(&to[0], &from[0], cols[len(k.terms):], k.rows)
		copyEntries(&to[0], &from[0], rows[len(k.rows):], cols)
	default:
		copyEntries(&to[0], &from[0], rows, cols)
	}
}

func copyEntries(to, from *float64, rows, cols []offset) {
	for ; len(rows) >= 4; rows = rows[4:] {
		c0, c1, c2, c3 := at(to, rows[0].c), at(to, rows[1].c), at(to, rows[2].c), at(to, rows[3].c)
		a0, a1, a2, a3 := at(from, rows[0].a), at(from, rows[1].a), at(from, rows[2].a), at(from, rows[3].a)
		for _, j := range cols {
			*at(c0, j.c), *at(c1, j.c), *at(c2, j.c), *at(c3, j.c) = *at(a0, j.a), *at(a1, j.a), *at(a2, j.a), *at(a3, j.a)
		}
	}
	for _, row := range rows {
		c, a := at(to, row.c), at(from, row.a)
		for _, j := range cols {
			*at(c, j.c) = *at(a, j.a)
		}
	}
}
