package gauss

// This file multiplies factors, and integrates variables out of the product.

import "math"

// An Elimination multiplies its first arguments, which are factors. Any others have numbers that are known.
// The product is on the eliminated numbers and then the kept ones. The result is its integral over the former.
type Elimination struct {
	Factors []Input
	// Known has the length of each other argument.
	Known            []int
	Eliminated, Kept int
	// Rows is the room in the result.
	Rows int
	// Conditional asks for a second factor after the first: the normalised conditional of the eliminated numbers, on
	// all the numbers. Its row j settles number j.
	Conditional bool
}

// An Input says where a factor goes in a product.
type Input struct {
	Rows int
	// Columns has the column of each of its numbers, or ^i for known number i. They may repeat.
	Columns []int
}

// Length implements Routine.
func (e *Elimination) Length() int {
	if e.Conditional {
		return Length(e.Rows, e.Kept) + Length(e.Eliminated, e.Eliminated+e.Kept)
	}
	return Length(e.Rows, e.Kept)
}

// Work implements Routine.
func (e *Elimination) Work() float64 {
	n := float64(e.Eliminated + e.Kept + 1)
	return float64(e.room()+1) * n * n
}

func (e *Elimination) room() (rows int) {
	for i := range e.Factors {
		rows += e.Factors[i].Rows
	}
	return rows
}

func (e *Elimination) known(w *Workspace, args [][]float64) (numbers []float64) {
	args = args[len(e.Factors):]
	if len(args) == 1 {
		return args[0][:e.Known[0]]
	}
	total := 0
	for _, n := range e.Known {
		total += n
	}
	numbers = w.zeros(total)[:0]
	for i, n := range e.Known {
		numbers = append(numbers, args[i][:n]...)
	}
	return numbers
}

// reduce leaves the product in w, in echelon form.
func (e *Elimination) reduce(w *Workspace, args [][]float64) error {
	known, s := e.known(w, args), &w.system
	s.reset(e.room(), e.Eliminated+e.Kept)
	for i := range e.Factors {
		in := &e.Factors[i]
		f := factor{args[i], in.Rows, len(in.Columns)}
		s.gather(0, f.slope(), in.Columns, known)
		for r := range in.Rows {
			if kind := f.kind(r); kind != absent {
				s.kinds, s.sizes, s.constrained = append(s.kinds, kind), append(s.sizes, 0), s.constrained || kind != soft
				s.gather(len(s.kinds)-1, f.row(r), in.Columns, known)
			}
		}
	}
	s.reduce(e.Eliminated)
	switch logWeight := s.entries[s.n]; {
	case s.zero || math.IsInf(logWeight, -1):
		s.zero = true
		return nil
	case s.repeats:
		return ErrDensity
	}
	for _, i := range s.pivots[:e.Eliminated] {
		if i == 0 {
			return ErrDiverges
		}
	}
	return nil
}

// gather adds the row of a factor to row i.
func (s *system) gather(i int, from []float64, columns []int, known []float64) {
	row := s.row(i)
	s.addConstant(i, from[len(columns)])
	for l, j := range columns {
		switch x := from[l]; {
		case x == 0:
		case j < 0:
			s.addConstant(i, x*known[^j])
		case row[j] == 0:
			row[j] = x
		default:
			row[j] = sum(row[j], x)
		}
	}
}

// atPoint is run for factors whose numbers are all known. It gives up unless their rows are soft and the result is finite.
func (e *Elimination) atPoint(w *Workspace, out []float64, args [][]float64) bool {
	known, logWeight := e.known(w, args), 0.0
	for i := range e.Factors {
		in := &e.Factors[i]
		f := factor{args[i], in.Rows, len(in.Columns)}
		for r := range in.Rows + 1 {
			row := f.row(r)
			x := row[f.n]
			for l, j := range in.Columns {
				x += row[l] * known[^j]
			}
			switch {
			case r == in.Rows:
				logWeight += x
			case f.kind(r) == soft:
				logWeight -= x * x / 2
			case f.kind(r) != absent:
				return false
			}
		}
	}
	out[0] = logWeight
	return !math.IsInf(logWeight, 0) && !math.IsNaN(logWeight)
}

// results returns the two factors in a record of the result.
func (e *Elimination) results(out []float64) (marginal, conditional factor) {
	return factor{out, e.Rows, e.Kept}, factor{out[Length(e.Rows, e.Kept):], e.Eliminated, e.Eliminated + e.Kept}
}

func (e *Elimination) run(w *Workspace, out []float64, args [][]float64) error {
	if e.Eliminated+e.Kept == 0 && e.atPoint(w, out, args) {
		return nil
	}
	if err := e.reduce(w, args); err != nil {
		return err
	}
	s, k := &w.system, e.Eliminated
	marginal, conditional := e.results(out)
	if s.zero {
		marginal.slope()[e.Kept] = math.Inf(-1)
		for j := 0; j < k && e.Conditional; j++ { // any channel will do
			conditional.row(j)[j] = 1
			conditional.setKind(j, soft)
			conditional.slope()[s.n] -= logRootTwoPi
		}
		return nil
	}
	// peak is the log of the greatest density of the conditional.
	determinant, peak := logProduct{0, 1}, 0.0
	for j, i := range s.pivots[:k] {
		if s.kinds[i] == soft {
			determinant.times(s.row(i)[j])
			peak -= logRootTwoPi
		}
		if e.Conditional {
			copy(conditional.row(j), s.row(i))
			conditional.setKind(j, s.kinds[i])
		}
	}
	if peak += determinant.value(); e.Conditional {
		conditional.slope()[s.n] = peak
	}
	logWeight, r := -peak, 0
	for _, i := range s.pivots[k:] {
		if i != 0 {
			copy(marginal.row(r), s.row(i)[k:])
			marginal.setKind(r, s.kinds[i])
			r++
		}
	}
	for i, kind := range s.kinds {
		if x := s.entries[i*(s.n+1)+s.n]; kind == residual {
			logWeight -= x * x / 2
		}
	}
	slope := marginal.slope()
	copy(slope, s.row(0)[k:])
	if slope[e.Kept] += logWeight - s.divisor.value(); !(slope[e.Kept] < math.Inf(1)) {
		return ErrNotFinite
	}
	return nil
}
