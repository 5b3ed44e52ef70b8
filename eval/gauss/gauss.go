// Package gauss has the arithmetic of Gaussian factors, which may be improper or degenerate.
//
// A factor on n numbers x is some rows and a slope, each of which multiplies z = (x, 1). Its density is the product of
//
//	exp(slope·z)
//	exp(−(r·z)²/2)   for each soft row r: these are a square root of the information matrix
//	δ(r·z)           for each exact row r
//	[r·z = 0]        for each support row r
//
// So a flat prior has no rows, a point has exact ones, and the last entry of the slope is a log weight. In a table, each
// row is followed by its kind, and the slope comes last.
//
// A Kernel applies a Routine to each record of some tables, or passes derivatives back through it.
package gauss

import (
	"errors"
	"math"
	"reflect"
)

// The kinds of row.
const (
	absent float64 = iota
	soft
	exact
	support
)

// Length returns the entries of a factor on n numbers that has room for so many rows.
func Length(rows, n int) int { return rows*(n+2) + n + 1 }

// A factor is a view of a record.
type factor struct {
	data    []float64
	rows, n int
}

func (f factor) row(i int) []float64         { return f.data[i*(f.n+2):][:f.n+1] }
func (f factor) kind(i int) float64          { return f.data[i*(f.n+2)+f.n+1] }
func (f factor) setKind(i int, kind float64) { f.data[i*(f.n+2)+f.n+1] = kind }
func (f factor) slope() []float64            { return f.row(f.rows) }
func (f factor) isZero() bool                { return math.IsInf(f.slope()[f.n], -1) }

// The reasons for which a routine has no value.
var (
	ErrDiverges   = errors.New("an integral here diverges: nothing holds a real variable in some direction")
	ErrDensity    = errors.New("this needs the density of a point, or of a variable that is known exactly in some direction, which has no value")
	ErrCovariance = errors.New("a covariance must be symmetric, and give no direction a negative variance")
	ErrNotConcave = errors.New("this takes exp of a quadratic that curves upwards, which is no Gaussian")
	ErrNotFinite  = errors.New("a mean, a spread or a point on a real wire is not a finite number")
)

// logRootTwoPi is the log of the integral of one soft row.
const logRootTwoPi = 0.918938533204672741780329736406

// A Routine computes one record from a record of each argument.
type Routine interface {
	// Length is that of the result, and Work estimates the operations.
	Length() int
	Work() float64
	// run fills out, which starts as zeros.
	run(w *Workspace, out []float64, args [][]float64) error
	// reverse adds to the adjoint of each argument, given that of the result.
	reverse(w *Workspace, adjoints [][]float64, ofResult []float64, args [][]float64)
}

var _ = []Routine{&Elimination{}, Affine{}, Spread{}, Exponential(0), Solution{}, Moments(0), LogBox{}, Support{}, Perturbation{}, Level{}}

// A Kernel is a routine for each value of some finite variables. It is never changed.
type Kernel struct {
	Routine
	// Axes has those variables. The last varies fastest in the result.
	Axes []Axis
	// Reversed is set for a derivative. Its last argument is the adjoint of the result, and it gives the adjoints of
	// the other arguments, one after another.
	Reversed bool
}

// An Axis is a finite variable, and its stride in each argument.
type Axis struct {
	Size    int
	Strides []int
}

// Records returns how many times the routine runs.
func (k *Kernel) Records() int {
	records := 1
	for _, axis := range k.Axes {
		records *= axis.Size
	}
	return records
}

// Name is for people who read printed instructions.
func (k *Kernel) Name() string {
	if k.Reversed {
		return "reversed " + reflect.TypeOf(k.Routine).String()
	}
	return reflect.TypeOf(k.Routine).String()
}

// A Workspace has the memory that routines work in, so that a loop allocates none. It is for one goroutine at a time.
type Workspace struct {
	system
	spare          []float64
	args, adjoints [][]float64
	whole          [][]float64
	position       []int
}

// Run fills out with the result of a kernel.
func (w *Workspace) Run(k *Kernel, out []float64, args [][]float64) error {
	clear(out)
	if k.Axes == nil && !k.Reversed {
		w.spare = w.spare[:0]
		return k.run(w, out, args)
	}
	results := out
	if k.Reversed {
		results, args, w.whole = args[len(args)-1], args[:len(args)-1], w.whole[:0]
		for _, arg := range args {
			w.whole, out = append(w.whole, out[:len(arg)]), out[len(arg):]
		}
	}
	w.position = append(w.position[:0], make([]int, len(k.Axes))...)
	for length := k.Length(); len(results) > 0; results = results[length:] {
		w.spare, w.args = w.spare[:0], w.records(k, w.args[:0], args)
		if k.Reversed {
			w.adjoints = w.records(k, w.adjoints[:0], w.whole)
			k.reverse(w, w.adjoints, results[:length], w.args)
		} else if err := k.run(w, results[:length], w.args); err != nil {
			return err
		}
		for i := len(k.Axes) - 1; i >= 0; i-- {
			if w.position[i]++; w.position[i] < k.Axes[i].Size {
				break
			}
			w.position[i] = 0
		}
	}
	return nil
}

// records appends each table from its record at the present position on.
func (w *Workspace) records(k *Kernel, list, tables [][]float64) [][]float64 {
	for i, table := range tables {
		offset := 0
		for j, at := range w.position {
			offset += at * k.Axes[j].Strides[i]
		}
		list = append(list, table[offset:])
	}
	return list
}

// zeros returns memory that is good until the next record.
func (w *Workspace) zeros(n int) []float64 {
	start := len(w.spare)
	if start+n > cap(w.spare) {
		w.spare, start = make([]float64, 0, 2*(start+n)), 0
	}
	w.spare = w.spare[:start+n]
	clear(w.spare[start:])
	return w.spare[start : start+n : start+n]
}
