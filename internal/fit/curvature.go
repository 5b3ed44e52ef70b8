package fit

// This file measures the Hessian at the least value, for standard errors and Laplace's evidence.

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

// MostCurved is the most free numbers whose Hessian is measured, and alwaysCurved the most for which that waits for no call of Measure.
const MostCurved, alwaysCurved = 2000, 200

// ErrTooMany reports that a fit has no Hessian.
var ErrTooMany = errors.New("standard errors and evidence are past their limit of 2,000 free numbers")

// A direction is one of the params as declared: it raises an entry, and lowers the last of its row if it is in one.
type direction struct {
	entry, last int
	// unit is a length along it over which the curvature changes.
	unit float64
}

// noEntry is the last of a direction that is in no row.
const noEntry = -1

func (d direction) slope(gradient []float64) float64 {
	if d.last == noEntry {
		return gradient[d.entry]
	}
	return gradient[d.entry] - gradient[d.last]
}

// curvature is the Hessian along the directions that have no trouble, each in its unit.
type curvature struct {
	// The problem is measured in a space, and against the scale of its value.
	problem Problem
	space   *space
	scale   float64

	measured   bool
	directions []direction
	hessian    mat.Cholesky
}

func (s *space) directions(x []float64) (list []direction) {
	lasts := slices.Repeat([]int{noEntry}, len(s.coordinates))
	for _, row := range s.rows {
		for i := row[0]; i < row[1]; i++ {
			lasts[i] = s.coordinates[row[1]-1].entry
		}
	}
	for i, c := range s.coordinates {
		d := direction{c.entry, lasts[i], c.slope(x[c.entry])}
		switch {
		case d.last == c.entry:
			continue
		case d.last != noEntry:
			d.unit = min(d.unit, x[d.last])
		case c.link == linear:
			d.unit = max(math.Abs(x[c.entry]), 1e-2*c.unit)
		}
		list = append(list, d)
	}
	return list
}

// Measure must come before Evidence and StandardError. It marks the entries that the value does not pin down.
func (r *Result) Measure(ctx context.Context) error {
	if r.measured {
		return nil
	}
	return r.measureBy(r.problem.newTeam(ctx, r.space))
}

func (r *Result) measureBy(searches team) error {
	all := r.space.directions(r.X)
	if len(all) > MostCurved {
		return ErrTooMany
	}
	if len(all) > 0 {
		hessian, err := searches.hessian(r.X, all)
		if err != nil {
			return err
		}
		r.keepPinned(all, hessian)
	}
	r.measured, r.problem = true, Problem{} // its objective may hold much
	return nil
}

// keepPinned keeps the directions along which the value curves upwards.
func (r *Result) keepPinned(all []direction, hessian *mat.SymDense) {
	kept := make([]int, len(all))
	for i := range kept {
		kept[i] = i
	}
	for len(kept) > 0 {
		var part mat.SymDense
		part.SubsetSym(hessian, kept)
		loose := looseRows(&part, r.scale)
		if loose == nil && r.hessian.Factorize(&part) {
			break
		}
		var rest []int
		for row, i := range kept {
			if loose == nil || loose[row] {
				r.Troubles[all[i].entry] = NotPinned
			} else {
				rest = append(rest, i)
			}
		}
		kept = rest
	}
	for _, i := range kept {
		r.directions = append(r.directions, all[i])
	}
	for _, d := range all { // the last of a row is loose once all its others are
		if d.last != noEntry && !slices.ContainsFunc(r.directions, func(other direction) bool { return other.last == d.last }) {
			r.Troubles[d.last] = NotPinned
		}
	}
}

// hessian takes differences of the exact gradient.
func (t team) hessian(at []float64, all []direction) (*mat.SymDense, error) {
	const step = 1e-5
	rows := mat.NewDense(len(all), len(all), nil)
	errs := make([]error, len(all))
	t.share(len(all), func(s *search, i int) {
		d, x, gradient := all[i], slices.Clone(at), make([]float64, len(at))
		for _, sign := range []float64{1, -1} {
			copy(x, at)
			if x[d.entry] += sign * step * d.unit; d.last != noEntry {
				x[d.last] -= sign * step * d.unit
			}
			if math.IsInf(s.at(x, gradient), 1) {
				rows.Set(i, i, math.NaN())
				continue
			}
			for j, other := range all {
				rows.Set(i, j, rows.At(i, j)+sign*other.slope(gradient)*other.unit/(2*step))
			}
		}
		errs[i] = s.err
	})
	hessian := mat.NewSymDense(len(all), nil)
	for i := range all {
		for j := range i + 1 {
			hessian.SetSym(i, j, (rows.At(i, j)+rows.At(j, i))/2)
		}
	}
	return hessian, cmp.Or(errs...)
}

// looseRows tells which rows of a Hessian take part in a direction that does not curve upwards. It is nil if none does.
func looseRows(hessian *mat.SymDense, scale float64) []bool {
	const flat, dependent, takesPart = 1e-12, 1e-8, 1e-3
	n := hessian.SymmetricDim()
	loose := make([]bool, n)
	for i := range n {
		loose[i] = !(hessian.At(i, i) > flat*scale) || math.IsInf(hessian.At(i, i), 0)
	}
	if slices.Contains(loose, true) {
		return loose
	}
	correlation := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			correlation.SetSym(i, j, hessian.At(i, j)/math.Sqrt(hessian.At(i, i))/math.Sqrt(hessian.At(j, j)))
		}
	}
	if exceeds(correlation, dependent) {
		return nil
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	if !eigen.Factorize(correlation, true) {
		return slices.Repeat([]bool{true}, n)
	}
	eigen.VectorsTo(&vectors)
	for k, value := range eigen.Values(nil) {
		for i := range n {
			loose[i] = loose[i] || value < dependent && math.Abs(vectors.At(i, k)) > takesPart
		}
	}
	if !slices.Contains(loose, true) {
		return nil
	}
	return loose
}

// exceeds reports whether every eigenvalue of a matrix is above a number, in a tenth of the time that finding them takes.
func exceeds(m *mat.SymDense, least float64) bool {
	lowered := mat.NewSymDense(m.SymmetricDim(), nil)
	lowered.CopySym(m)
	for i := range m.SymmetricDim() {
		lowered.SetSym(i, i, m.At(i, i)-least)
	}
	return new(mat.Cholesky).Factorize(lowered)
}

// Evidence returns Laplace's approximation to the log of the integral of e^−value, over the entries that have no trouble.
func (r *Result) Evidence() float64 {
	evidence := -r.Value
	if len(r.directions) > 0 {
		evidence -= r.hessian.LogDet() / 2
	}
	for _, d := range r.directions {
		evidence += math.Log(2*math.Pi)/2 + math.Log(d.unit)
	}
	return evidence
}

// StandardError returns that of a number with some gradient by the entries, by the delta method. An entry on a bound is held
// there, so only a number that depends on nothing else has an infinite error from it.
func (r *Result) StandardError(gradient []float64) float64 {
	onBound, variance := false, 0.0
	for entry, trouble := range r.Troubles {
		if trouble != None && gradient[entry] != 0 {
			if onBound = true; trouble != OnBound {
				return math.Inf(1)
			}
		}
	}
	if n := len(r.directions); n > 0 {
		slopes := mat.NewVecDense(n, nil)
		for i, d := range r.directions {
			slopes.SetVec(i, d.slope(gradient)*d.unit)
		}
		blas64.Trsv(blas.Trans, r.hessian.RawU().(mat.RawTriangular).RawTriangular(), slopes.RawVector())
		variance = mat.Dot(slopes, slopes)
	}
	if variance == 0 && onBound || math.IsNaN(variance) {
		return math.Inf(1)
	}
	return math.Sqrt(variance)
}
