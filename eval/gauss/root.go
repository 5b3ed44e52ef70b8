package gauss

// This file takes square roots of symmetric matrices, which may be singular.

import (
	"math"
	"slices"
)

// A root is rows R such that a matrix is RᵀR plus a remainder, by Cholesky's method with pivoting.
type root struct {
	rows, remainder matrix
	// pivots has the column of each row. It is kept as floats, so that it can be in the workspace.
	pivots []float64
}

// roundingOfInput is how far from symmetric and semidefinite a matrix may be, beside its diagonal.
const roundingOfInput = 1e-9

// root factorises the symmetric part of g, times a number, with pivots among the first n columns. It reports whether
// those columns are positive semidefinite.
func (w *Workspace) root(g matrix, times float64, n int) (r root, ok bool) {
	r = root{w.matrix(n, g.rows), w.matrix(g.rows, g.rows), w.zeros(n)[:0]}
	s, scales := r.remainder, w.zeros(n)
	for i := range g.rows {
		for j := range g.rows {
			s.row(i)[j] = times * (g.row(i)[j] + g.row(j)[i]) / 2
		}
	}
	for j := range scales {
		scales[j] = math.Sqrt(s.row(j)[j])
	}
	for range n {
		best, greatest := -1, cancelled
		for j, scale := range scales {
			if left := s.row(j)[j] / scale / scale; left > greatest {
				best, greatest = j, left
			}
		}
		if best < 0 {
			break
		}
		row := r.rows.row(len(r.pivots))
		r.pivots = append(r.pivots, float64(best))
		addScaled(row, s.row(best), 1/math.Sqrt(s.row(best)[best]))
		for i, x := range row {
			for j, left := 0, s.row(i); j < len(row) && x != 0; j++ {
				if i == j {
					left[j] -= x * x
				} else {
					left[j] = sum(left[j], -x*row[j])
				}
			}
		}
		for i := range row {
			s.row(i)[best], s.row(best)[i] = 0, 0
		}
	}
	r.rows.rows = len(r.pivots)
	for i := range n {
		for j := range n {
			if !(math.Abs(s.row(i)[j]) <= roundingOfInput*scales[i]*scales[j]) {
				return r, false
			}
		}
	}
	return r, true
}

// reverseRoot adds a multiple of the adjoint of the matrix to adjoint, given that of the rows, which it uses up.
// It is right for any change that keeps the rank.
func (w *Workspace) reverseRoot(r root, ofRows, adjoint matrix, times float64) {
	solved := w.matrix(r.rows.rows, r.rows.columns)
	copy(solved.data, r.rows.data)
	for _, b := range [2]matrix{solved, ofRows} {
		for i := len(r.pivots) - 1; i >= 0; i-- {
			for l := i + 1; l < len(r.pivots); l++ {
				addScaled(b.row(i), b.row(l), -r.rows.row(i)[int(r.pivots[l])])
			}
			scale(b.row(i), 1/r.rows.row(i)[int(r.pivots[i])])
		}
	}
	add := func(i, j int, x float64) {
		adjoint.row(i)[j] += times * x / 2
		adjoint.row(j)[i] += times * x / 2
	}
	for i, p := range r.pivots {
		for j, x := range ofRows.row(i) {
			add(int(p), j, x)
		}
		for l, q := range r.pivots {
			add(int(p), int(q), -dot(ofRows.row(i), solved.row(l))/2)
		}
	}
}

// A Spread takes the matrix [A b] of a mean of Y numbers given X, and then a covariance. It gives the same mean, and then
// a matrix L such that the covariance is L Lᵀ.
type Spread struct {
	X, Y int
	// ZerosMove makes the derivative by a variance of 0 undefined. L has no slope there, so it cannot be found.
	ZerosMove bool
	// Probe weighs a made-up slope in the other directions that have no variance. Only a change of rank can feel it.
	Probe float64
}

// Length implements Routine.
func (s Spread) Length() int { return s.Y * (s.X + 1 + s.Y) }

// Work implements Routine.
func (s Spread) Work() float64 { return float64(s.Length()) * float64(s.Y) }

func (s Spread) square(record []float64) matrix { return matrix{record[s.Y*(s.X+1):], s.Y, s.Y, s.Y} }

func (s Spread) run(w *Workspace, out []float64, args [][]float64) error {
	covariance := s.square(args[0])
	r, ok := w.root(covariance, 1, s.Y)
	for i := range s.Y {
		for j, x := range covariance.row(i)[:i] {
			scale := math.Sqrt(covariance.row(i)[i]) * math.Sqrt(covariance.row(j)[j])
			ok = ok && math.Abs(x-covariance.row(j)[i]) <= roundingOfInput*scale
		}
	}
	if !ok {
		return ErrCovariance
	}
	copy(out, args[0][:s.Y*(s.X+1)])
	for j := range r.pivots {
		for i, x := range r.rows.row(j) {
			s.square(out).row(i)[j] = x
		}
	}
	return nil
}

func (s Spread) reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64) {
	addScaled(adjoints[0], ofResult[:s.Y*(s.X+1)], 1)
	r, _ := w.root(s.square(args[0]), 1, s.Y)
	ofRows := w.matrix(len(r.pivots), s.Y)
	for j := range r.pivots {
		for i := range s.Y {
			ofRows.row(j)[i] = s.square(ofResult).row(i)[j]
		}
	}
	w.reverseRoot(r, ofRows, s.square(adjoints[0]), 1)
	for i := range s.Y {
		if s.ZerosMove && s.square(args[0]).row(i)[i] == 0 {
			s.square(adjoints[0]).row(i)[i] = math.NaN()
		}
	}
	if s.Probe != 0 {
		r.probe(w, s.square(args[0]), s.square(adjoints[0]), s.Probe)
	}
}

// probe adds a multiple of n nᵀ to an adjoint, free of units, for each n of a basis of the null space of the matrix that r factorises.
func (r root) probe(w *Workspace, covariance, adjoint matrix, times float64) {
	for free := range covariance.rows {
		variance := covariance.row(free)[free]
		if variance == 0 || slices.Contains(r.pivots, float64(free)) {
			continue
		}
		n := w.zeros(covariance.rows)
		n[free] = 1
		for j, pivot := range slices.Backward(r.pivots) {
			row := r.rows.row(j)
			n[int(pivot)] = -dot(row, n) / row[int(pivot)]
		}
		for i, x := range n {
			addScaled(adjoint.row(i), n, times*x/variance)
		}
	}
}

// CheckCovariance returns ErrCovariance unless a matrix with n rows is a covariance.
func CheckCovariance(n int, entries []float64) error {
	s := Spread{Y: n}
	return s.run(&Workspace{}, make([]float64, s.Length()), [][]float64{append(make([]float64, n), entries...)})
}

// An Exponential takes a square matrix Q on so many numbers and the constant 1. It gives the factor exp(zᵀ Q z).
type Exponential int

// Length implements Routine.
func (e Exponential) Length() int { return Length(int(e), int(e)) }

// Work implements Routine.
func (e Exponential) Work() float64 { return float64(e.Length()) * float64(e) }

func (e Exponential) square(record []float64) matrix {
	return matrix{record, int(e) + 1, int(e) + 1, int(e) + 1}
}

func (e Exponential) run(w *Workspace, out []float64, args [][]float64) error {
	n := int(e)
	f := factor{out, n, n}
	if math.IsInf(e.square(args[0]).row(n)[n], -1) {
		f.slope()[n] = math.Inf(-1)
		return nil
	}
	r, ok := w.root(e.square(args[0]), -2, n)
	if !ok {
		return ErrNotConcave
	}
	for i := range r.pivots {
		copy(f.row(i), r.rows.row(i))
		f.setKind(i, soft)
	}
	addScaled(f.slope(), r.remainder.row(n), -1)
	f.slope()[n] /= 2
	return nil
}

func (e Exponential) reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64) {
	n := int(e)
	f, adjoint := factor{ofResult, n, n}, e.square(adjoints[0])
	if math.IsInf(e.square(args[0]).row(n)[n], -1) {
		return
	}
	r, _ := w.root(e.square(args[0]), -2, n)
	slope, ofRows := f.slope(), w.matrix(len(r.pivots), n+1)
	for i := range r.pivots { // the remainder changes with the rows
		copy(ofRows.row(i), f.row(i))
		addScaled(ofRows.row(i), slope, r.rows.row(i)[n])
		ofRows.row(i)[n] += dot(slope[:n], r.rows.row(i))
	}
	w.reverseRoot(r, ofRows, adjoint, -2)
	addScaled(adjoint.row(n), slope, 1)
	for j, x := range slope[:n] {
		adjoint.row(j)[n] += x
	}
}
