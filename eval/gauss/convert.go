package gauss

// This file has the routines that only move numbers about: into factors, and out of them.

import "math"

// An Affine takes a matrix [A b] and, if it is Noisy, a square matrix L. It gives the factor on (e, x, y) in which
// y = A x + b + L e, and e is standard normal. Without noise there is no e.
type Affine struct {
	X, Y  int
	Noisy bool
	// Gaps lets an entry of b be NaN. The factor is then flat along that component.
	Gaps bool
}

func (a Affine) noise() int {
	if a.Noisy {
		return a.Y
	}
	return 0
}

func (a Affine) factor(record []float64) factor {
	return factor{record, a.Y + a.noise(), a.noise() + a.X + a.Y}
}

// Length implements Routine.
func (a Affine) Length() int { return Length(a.Y+a.noise(), a.noise()+a.X+a.Y) }

// Work implements Routine.
func (a Affine) Work() float64 { return float64(a.Length()) }

// parts returns the rows of [A b] and of L for one component.
func (a Affine) parts(record []float64, i int) (mean, spread []float64) {
	return record[i*(a.X+1):][:a.X+1], record[a.Y*(a.X+1)+i*a.noise():][:a.noise()]
}

func (a Affine) run(_ *Workspace, out []float64, args [][]float64) error {
	f, e := a.factor(out), a.noise()
	for i := range a.Y {
		mean, spread := a.parts(args[0], i)
		if a.Gaps && math.IsNaN(mean[a.X]) {
			continue
		}
		row := f.row(i)
		addScaled(row, spread, -1)
		addScaled(row[e:], mean[:a.X], -1)
		row[e+a.X+i], row[f.n] = 1, -mean[a.X]
		f.setKind(i, exact)
		for _, x := range row {
			if x-x != 0 {
				return ErrNotFinite
			}
		}
	}
	for i := range e {
		f.row(a.Y + i)[i] = 1
		f.setKind(a.Y+i, soft)
	}
	f.slope()[f.n] = 0 - float64(e)*logRootTwoPi
	return nil
}

func (a Affine) reverse(_ *Workspace, adjoints [][]float64, ofResult []float64, _ [][]float64) {
	f, e := a.factor(ofResult), a.noise()
	for i := range a.Y {
		mean, spread := a.parts(adjoints[0], i)
		addScaled(spread, f.row(i)[:e], -1)
		addScaled(mean, f.row(i)[e:e+a.X], -1)
		mean[a.X] -= f.row(i)[f.n]
	}
}

// A Shape says how large a factor is: its room for rows, and its numbers.
type Shape struct{ Rows, N int }

func (s Shape) factor(record []float64) factor { return factor{record, s.Rows, s.N} }

// Work implements Routine, for the routines that read a factor once.
func (s Shape) Work() float64 { return float64(Length(s.Rows, s.N)) }

// A LogBox takes a factor. It gives two matrices A and B, of one more row, such that −log of the factor is (A z)·(B z).
// Unlike their product, they lose no digits where the mean is far from 0.
type LogBox struct{ Shape }

// Length implements Routine.
func (l LogBox) Length() int { return 2 * (l.Rows + 1) * (l.N + 1) }

func (l LogBox) matrices(record []float64) (a, b matrix) {
	return matrix{record, l.Rows + 1, l.N + 1, l.N + 1}, matrix{record[l.Length()/2:], l.Rows + 1, l.N + 1, l.N + 1}
}

func (l LogBox) run(_ *Workspace, out []float64, args [][]float64) error {
	f := l.factor(args[0])
	a, b := l.matrices(out)
	for i := range l.Rows {
		if f.kind(i) > soft {
			return ErrDensity
		}
		addScaled(a.row(i), f.row(i), 0.5)
		copy(b.row(i), f.row(i))
	}
	addScaled(a.row(l.Rows), f.slope(), -1)
	b.row(l.Rows)[l.N] = 1
	return nil
}

func (l LogBox) reverse(_ *Workspace, adjoints [][]float64, ofResult []float64, _ [][]float64) {
	f := l.factor(adjoints[0])
	a, b := l.matrices(ofResult)
	for i := range l.Rows {
		addScaled(f.row(i), a.row(i), 0.5)
		addScaled(f.row(i), b.row(i), 1)
	}
	addScaled(f.slope(), a.row(l.Rows), -1)
}

// A Support takes a factor, and gives one of the same shape that is 1 wherever that is not 0.
type Support struct{ Shape }

// Length implements Routine.
func (s Support) Length() int { return Length(s.Rows, s.N) }

func (s Support) run(_ *Workspace, out []float64, args [][]float64) error {
	from, to := s.factor(args[0]), s.factor(out)
	for i := range s.Rows {
		if from.kind(i) > soft {
			copy(to.row(i), from.row(i))
			to.setKind(i, support)
		}
	}
	if from.isZero() {
		to.slope()[s.N] = math.Inf(-1)
	}
	return nil
}

func (Support) reverse(*Workspace, [][]float64, []float64, [][]float64) {}

// A Perturbation takes a factor, and a standard normal number for each row. It adds those to the soft rows. The mean of a
// product of factors that are all perturbed is a sample of that product (Papandreou and Yuille, 2010).
type Perturbation struct{ Shape }

// Length implements Routine.
func (p Perturbation) Length() int { return Length(p.Rows, p.N) }

func (p Perturbation) run(_ *Workspace, out []float64, args [][]float64) error {
	copy(out, args[0])
	for i, f := 0, p.factor(out); i < p.Rows; i++ {
		if f.kind(i) == soft {
			f.row(i)[p.N] -= args[1][i]
		}
	}
	return nil
}

func (Perturbation) reverse(_ *Workspace, adjoints [][]float64, ofResult []float64, _ [][]float64) {
	addScaled(adjoints[0][:len(ofResult)], ofResult, 1)
}

// A Level takes a factor that should be the same everywhere, and gives its log. It fails with Otherwise if it is not.
type Level struct {
	Shape
	Otherwise error
}

// Length implements Routine.
func (Level) Length() int { return 1 }

func (l Level) run(_ *Workspace, out []float64, args [][]float64) error {
	f := l.factor(args[0])
	if out[0] = f.slope()[l.N]; f.isZero() {
		return nil
	}
	for i := range l.Rows {
		if f.kind(i) != absent {
			return l.Otherwise
		}
	}
	if slope := f.slope()[:l.N]; dot(slope, slope) != 0 {
		return l.Otherwise
	}
	return nil
}

func (l Level) reverse(_ *Workspace, adjoints [][]float64, ofResult []float64, _ [][]float64) {
	l.factor(adjoints[0]).slope()[l.N] += ofResult[0]
}
