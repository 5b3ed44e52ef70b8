package gauss

// This file brings the rows of a product of factors into echelon form: by Gauss–Jordan elimination for the exact rows,
// and then by Givens rotations for the soft ones.
//
// Each row operation keeps the density as it is, whatever its multiplier. So the derivative may hold the multipliers
// constant, and is right also where an entry happens to be 0.

import "math"

// A system is rows on n numbers and the constant 1. Row 0 is the slope.
type system struct {
	n       int
	entries []float64
	kinds   []float64
	// sizes has, for each row, the greatest term that went into its constant.
	sizes []float64
	// pivots has the row that settles each column, or 0.
	pivots []int
	// order has the columns, with those to be integrated out first. A soft row is 0 in the columns before its own.
	order []int
	// divisor is what the exact rows have been divided by.
	divisor logProduct
	// constrained is set if some row is not soft, zero if the density is 0, and repeats if it has a factor δ(0).
	constrained, zero, repeats bool

	// waiting has the rows that have yet to settle a column, and scales the greatest soft entry of each
	// column. For a column with none, exactScales has the greatest entry of the constraints.
	waiting             []int
	scales, exactScales []float64
	// shares is room for settle.
	shares []share

	// inOrder has each constraint settle its first column, so that equal densities get equal rows.
	inOrder bool
	// operations is filled only if recording is set.
	recording  bool
	operations []operation
}

// An operation is a linear map of the rows i and j: (i, j) becomes (a·i + b·j, c·i + d·j). If they are one row, it is a·i.
type operation struct {
	i, j       int
	a, b, c, d float64
}

// reset makes room for so many rows beside the slope, and leaves none.
func (s *system) reset(rows, n int) {
	s.n, s.divisor, s.constrained, s.zero, s.repeats = n, logProduct{0, 1}, false, false, false
	s.entries = append(s.entries[:0], make([]float64, (rows+1)*(n+1))...)
	s.kinds, s.sizes, s.operations = append(s.kinds[:0], absent), append(s.sizes[:0], 0), s.operations[:0]
	s.pivots = append(s.pivots[:0], make([]int, n)...)
	s.order = s.order[:0]
	for j := range n {
		s.order = append(s.order, j)
	}
}

func (s *system) row(i int) []float64 { return s.entries[i*(s.n+1):][:s.n+1] }

func (s *system) record(op operation) {
	if s.recording {
		s.operations = append(s.operations, op)
	}
}

// reduce settles every column that it can. The first k are to be integrated out, so constraints settle them first.
func (s *system) reduce(k int) {
	if s.constrained {
		s.constrainAll(exact, k)
		s.constrainAll(support, k)
	}
	if !s.inOrder && s.graded() {
		s.settleGreatestFirst(k)
		s.completeSquares()
		s.harden(k)
	} else {
		for i, kind := range s.kinds {
			if kind == soft {
				s.insert(i)
			}
		}
		s.completeSquares()
	}
	s.detach(k)
}

// completeSquares moves the slope into the rows, in each column that one settles.
func (s *system) completeSquares() {
	slope := s.row(0)
	for _, j := range s.order {
		if i := s.pivots[j]; i != 0 && slope[j] != 0 {
			t := slope[j] / s.row(i)[j]
			s.subtract(0, i, j, t)
			s.row(i)[s.n] -= t
			slope[s.n] += t * t / 2
		}
	}
}

// divide scales an exact or support row.
func (s *system) divide(i int, by float64) {
	if by == 1 {
		return
	}
	row := s.row(i)
	for j := range row {
		row[j] /= by
	}
	if s.sizes[i] /= math.Abs(by); s.kinds[i] == exact {
		s.divisor.times(by)
	}
	s.record(operation{i: i, j: i, a: 1 / by})
}

// subtract takes a multiple of a pivot's row from row i, which clears column j.
func (s *system) subtract(i, pivot, j int, times float64) {
	row, from := s.row(i), s.row(pivot)
	for l, x := range from[:s.n] {
		if x != 0 {
			row[l] = sum(row[l], -times*x)
		}
	}
	row[j] = 0
	s.addConstant(i, -times*from[s.n])
	s.sizes[i] = max(s.sizes[i], math.Abs(times)*s.sizes[pivot])
	s.record(operation{i, pivot, 1, -times, 0, 1})
}

// addConstant adds to the constant of a row. Data may differ in their last digits, so only the last bits can cancel.
func (s *system) addConstant(i int, x float64) {
	const lastBits = 0x1p-51
	constant := &s.entries[i*(s.n+1)+s.n]
	if *constant += x; s.kinds[i] >= exact {
		if s.sizes[i] = max(s.sizes[i], math.Abs(x)); math.Abs(*constant) < lastBits*math.Abs(x) {
			*constant = 0
		}
	}
}

// insert rotates a soft row against those before it, until it settles a column or only its constant is left.
func (s *system) insert(i int) {
	row := s.row(i)
	for j, p := range s.pivots {
		if row[j] == 0 {
			continue
		}
		if p == 0 {
			s.pivots[j] = i
			return
		}
		s.rotate(p, i, j, j+1)
	}
	s.kinds[i] = residual
}

// rotate turns two soft rows, so that row i is 0 in column j. Their other entries before some column are 0.
func (s *system) rotate(p, i, j, from int) {
	n, pivot, row := s.n, s.row(p), s.row(i)
	r, cos, sin := polar(pivot[j], row[j])
	rotate(pivot[from:n], row[from:n], cos, sin)
	pivot[j], row[j] = r, 0
	pivot[n], row[n] = cos*pivot[n]+sin*row[n], cos*row[n]-sin*pivot[n]
	s.record(operation{p, i, cos, sin, -sin, cos})
}

// residual is the kind of a soft row that has only a constant left. No table has one.
const residual = -soft

// undo turns the adjoints of the reduced rows into those of the rows as they were given.
func (s *system) undo(adjoints matrix) {
	for k := len(s.operations) - 1; k >= 0; k-- {
		op := &s.operations[k]
		x, y := adjoints.row(op.i), adjoints.row(op.j)
		switch {
		case op.i == op.j:
			scale(x, op.a)
		case op.c == 0 && op.a == 1:
			addScaled(y, x, op.b)
		default:
			for l, a := range x {
				x[l], y[l] = op.a*a+op.c*y[l], op.b*a+op.d*y[l]
			}
		}
	}
}
