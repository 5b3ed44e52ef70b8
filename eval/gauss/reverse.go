package gauss

// This file passes derivatives back through an elimination.

import "math"

// reverse first finds the adjoint of every entry of the reduced rows, also of those that are 0.
func (e *Elimination) reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64) {
	s, k := &w.system, e.Eliminated
	s.recording = true
	defer func() { s.recording = false }()
	if err := e.reduce(w, args); err != nil || s.zero {
		return
	}
	marginal, conditional := e.results(ofResult)
	d, slope, r := w.matrix(len(s.kinds), s.n+1), marginal.slope(), 0
	copy(d.row(0)[k:], slope)
	for _, i := range s.pivots[k:] {
		if i != 0 {
			copy(d.row(i)[k:], marginal.row(r))
			r++
		}
	}
	w.steady(d, k)
	for i, kind := range s.kinds {
		if kind == residual {
			addScaled(d.row(i)[k:], d.row(0)[k:], -s.row(i)[s.n])
		}
	}
	if k > 0 {
		e.reverseIntegral(w, d, conditional)
	}
	s.undo(d)
	e.scatter(w, d, adjoints, args)
}

// reverseIntegral completes the adjoints d of the reduced rows, given those of the kept columns and of the conditional.
func (e *Elimination) reverseIntegral(w *Workspace, d matrix, ofConditional factor) {
	s, k := &w.system, e.Eliminated
	pivots := factor{w.zeros(Length(k, s.n)), k, s.n}
	for j, i := range s.pivots[:k] {
		copy(pivots.row(j), s.row(i))
		pivots.setKind(j, s.kinds[i])
	}
	solution := w.solve(pivots)
	inverse, means := solution.between(0, k), solution.between(k, s.n+1)
	// An eliminated number that came into another row would stand for its mean there.
	for i := range d.rows {
		for j, row := 0, d.row(i); j < k; j++ {
			row[j] = dot(row[k:], means.row(j))
		}
	}
	ofPeak := -d.row(0)[s.n]
	if e.Conditional {
		ofPeak += ofConditional.slope()[s.n]
		// That row would also pull the conditional towards it.
		pulls := w.matrix(k, e.Kept+1)
		for j := range k {
			if pivots.kind(j) == soft {
				copy(pulls.row(j), ofConditional.row(j)[k:])
			}
		}
		w.substitute(pivots, pulls)
		for j := range k {
			d.row(0)[j] -= pulls.row(j)[e.Kept]
			for i, kind := range s.kinds {
				if math.Abs(kind) == soft {
					d.row(i)[j] += dot(s.row(i)[k:], pulls.row(j))
				}
			}
		}
	}
	for j, i := range s.pivots[:k] {
		row := d.row(i)
		if clear(row); e.Conditional {
			copy(row, ofConditional.row(j))
		}
		for l := range k {
			row[l] += ofPeak * inverse.row(l)[j]
		}
	}
}

// scatter passes the adjoints of the gathered rows on to the arguments.
func (e *Elimination) scatter(w *Workspace, d matrix, adjoints, args [][]float64) {
	known := e.known(w, args)
	ofKnown, next := w.zeros(len(known)), 1
	for i, in := range e.Factors {
		f, adjoint := factor{args[i], in.Rows, len(in.Columns)}, factor{adjoints[i], in.Rows, len(in.Columns)}
		for r := range in.Rows + 1 {
			from := d.row(0)
			if r < in.Rows {
				if f.kind(r) == absent {
					continue
				}
				from, next = d.row(next), next+1
			}
			to, ofConstant := adjoint.row(r), from[w.n]
			to[f.n] += ofConstant
			for l, j := range in.Columns {
				if j >= 0 {
					to[l] += from[j]
				} else {
					to[l] += ofConstant * known[^j]
					ofKnown[^j] += ofConstant * f.row(r)[l]
				}
			}
		}
	}
	for i, n := range e.Known {
		addScaled(adjoints[len(e.Factors)+i], ofKnown[:n], 1)
		ofKnown = ofKnown[n:]
	}
}
