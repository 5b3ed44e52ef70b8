package gauss

// This file solves the rows of a conditional for its variables.

// substitute multiplies b by the inverse of the first columns of a conditional. Those are triangular in some order, so
// it takes each row once the others that it reads are done.
func (w *Workspace) substitute(f factor, b matrix) {
	done := w.zeros(f.rows)
	ready := func(j int) bool {
		for l, a := range f.row(j)[:f.rows] {
			if l != j && a != 0 && done[l] == 0 {
				return false
			}
		}
		return true
	}
	for more := true; more; {
		more = false
		for j := f.rows - 1; j >= 0; j-- {
			if done[j] != 0 || !ready(j) {
				continue
			}
			row, x := f.row(j), b.row(j)
			for l, a := range row[:f.rows] {
				if l != j && a != 0 {
					addScaled(x, b.row(l), -a)
				}
			}
			for l := range x {
				x[l] /= row[j]
			}
			done[j], more = 1, true
		}
	}
}

// solve returns the matrix that gives the variables of a conditional from the values of its rows, its parents and 1.
func (w *Workspace) solve(f factor) matrix {
	solution := w.matrix(f.rows, f.n+1)
	for j := range f.rows {
		row := solution.row(j)
		row[j] = 1
		addScaled(row[f.rows:], f.row(j)[f.rows:], -1)
	}
	w.substitute(f, solution)
	return solution
}

// dropExact clears the columns of m that go with the exact rows of a conditional, which have no noise.
func (f factor) dropExact(m matrix) {
	for j := range f.rows {
		for i := 0; i < f.rows && f.kind(j) == exact; i++ {
			m.row(i)[j] = 0
		}
	}
}

// reverseSolve adds to the adjoint of a conditional, given that of its solution.
func (w *Workspace) reverseSolve(adjoint factor, solution, ofSolution matrix) {
	k, pulled := adjoint.rows, w.zeros(adjoint.n+1)
	for i := range k {
		copy(pulled, ofSolution.row(i))
		for l := range k {
			pulled[l] = dot(ofSolution.row(i), solution.row(l))
		}
		for j := range k {
			addScaled(adjoint.row(j), pulled, -solution.row(i)[j])
		}
	}
}

// A Solution takes the conditional of y given x. It gives the square matrix T with (y, x, 1) = T (e, x, 1), where e is
// as long as y, and is standard normal.
type Solution struct{ Y, X int }

// Length implements Routine.
func (s Solution) Length() int { return (s.Y + s.X + 1) * (s.Y + s.X + 1) }

// Work implements Routine.
func (s Solution) Work() float64 { return float64(s.Length()) * float64(s.Y) }

func (s Solution) run(w *Workspace, out []float64, args [][]float64) error {
	f := factor{args[0], s.Y, s.Y + s.X}
	solution := w.solve(f)
	f.dropExact(solution)
	copy(out, solution.data)
	for j := s.Y; j <= f.n; j++ {
		out[j*(f.n+2)] = 1
	}
	return nil
}

func (s Solution) reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64) {
	f := factor{args[0], s.Y, s.Y + s.X}
	ofSolution := w.matrix(s.Y, f.n+1)
	copy(ofSolution.data, ofResult)
	f.dropExact(ofSolution)
	w.reverseSolve(factor{adjoints[0], f.rows, f.n}, w.solve(f), ofSolution)
}

// Moments takes a conditional of so many numbers that has no parents. It gives their mean, and then their covariance.
type Moments int

// Length implements Routine.
func (m Moments) Length() int { return int(m + m*m) }

// Work implements Routine.
func (m Moments) Work() float64 { return float64(m.Length()) * float64(m) }

func (m Moments) run(w *Workspace, out []float64, args [][]float64) error {
	n := int(m)
	f := factor{args[0], n, n}
	solution, columns, covariance := w.solve(f), w.matrix(n, n), matrix{out[n:], n, n, n}
	f.dropExact(solution)
	for i := range n {
		out[i] = solution.row(i)[n] + 0 // which turns -0 into 0
		for j, x := range solution.row(i)[:n] {
			columns.row(j)[i] = x
		}
	}
	for i := range n {
		row := covariance.row(i)[:i+1]
		for j, x := range solution.row(i)[:n] {
			addScaled(row, columns.row(j)[:i+1], x)
		}
		for j, x := range row {
			covariance.row(j)[i] = x
		}
	}
	return nil
}

func (m Moments) reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64) {
	n := int(m)
	f := factor{args[0], n, n}
	solution, ofSolution, ofCovariance := w.solve(f), w.matrix(n, n+1), matrix{ofResult[n:], n, n, n}
	for i := range n {
		ofSolution.row(i)[n] = ofResult[i]
		for j := range n {
			addScaled(ofSolution.row(i), solution.row(j)[:n], ofCovariance.row(i)[j]+ofCovariance.row(j)[i])
		}
	}
	f.dropExact(ofSolution)
	w.reverseSolve(factor{adjoints[0], n, n}, solution, ofSolution)
}
