// Package tensor has tables of numbers that lose nothing to floating-point range, and the steps that combine them.
//
// A table is narrow or wide. A narrow one is float64s with one shared power of two, and stays so far inside
// their range that the kernels can multiply any two and add up the products. A wide one has an exponent for
// each entry. Every step returns a narrow table if its entries are close enough together.
package tensor

import (
	"math"
	"slices"

	"sdc/eval/tensor/kernel"
	"sdc/internal/grow"
)

// reach bounds the exponents in a narrow table's data.
const reach = 480

// A Table is a row-major array of Numbers. One that a Workspace returns has no dims until it is Shaped.
type Table struct {
	dims []int
	data []float64
	// exps has the exponent of each entry of a wide table, and is nil for a narrow one, which has exp.
	exps []int64
	exp  int64
	// The finite entries of a narrow table's data are 0, or between 2^lo and 2^hi in magnitude.
	lo, hi int32
	// infinite is set if some entry may be infinite, or NaN, which stands for ∞ − ∞.
	infinite bool
	// extreme is set if a wide table may have an exponent past kernel.GreatestStripExp. One with a faint entry is wide.
	extreme bool
	// lent is set if the table goes back to its Workspace.
	lent bool
	// sharers counts those who hold a lent table, beyond the first.
	sharers int32
}

// New returns the table of data, which it keeps.
func New(dims []int, data []float64) *Table {
	t := &Table{dims: dims, data: data}
	if t.measure(); t.lo < -reach || t.hi > reach {
		t.data = slices.Clone(data)
		if !t.centre() {
			t.widen(make([]int64, len(data)))
			t.narrow()
		}
	}
	return t
}

// FromNumbers returns the table of data.
func FromNumbers(dims []int, data []Number) *Table {
	t := &Table{dims: dims, data: make([]float64, len(data)), exps: make([]int64, len(data))}
	for i, n := range data {
		t.set(i, n)
	}
	t.narrow()
	return t
}

// Scalar returns the table of one entry.
func Scalar(n Number) *Table {
	n = scaled(n.Frac, n.Exp)
	if n.IsFaint() {
		return FromNumbers(nil, []Number{n})
	}
	if -reach < n.Exp && n.Exp <= reach {
		return &Table{data: []float64{n.Float()}, lo: int32(n.Exp) - 1, hi: int32(n.Exp), infinite: !finite(n.Frac)}
	}
	return &Table{data: []float64{n.Frac}, exp: n.Exp, lo: -1}
}

// Dims returns the size of each axis.
func (t *Table) Dims() []int { return t.dims }

// Len returns the number of entries.
func (t *Table) Len() int { return len(t.data) }

// At returns the entry at a flat index.
func (t *Table) At(i int) Number { return scaled(t.data[i], t.expAt(i)) }

func (t *Table) expAt(i int) int64 {
	if t.exps != nil {
		return t.exps[i]
	}
	return t.exp
}

// Floats returns the entries, which must not be changed, and whether all are within the range of float64.
func (t *Table) Floats() (data []float64, exact bool) {
	if t.exps == nil && t.exp == 0 {
		return t.data, true
	}
	data = kernel.Make(len(t.data))
	if t.exps == nil && -reach <= t.exp && t.exp <= reach {
		kernel.Scale(data, t.data, pow2(t.exp))
		return data, true
	}
	const farBelowFloats = -1100
	exact = true
	for i, x := range t.data {
		if t.exps != nil && t.exps[i] < farBelowFloats && x != 0 && finite(x) {
			data[i], exact = math.Copysign(0, x), false
		} else {
			n := t.At(i)
			data[i], exact = n.Float(), exact && n.fits()
		}
	}
	return data, exact
}

// Positions returns the entries, which are whole numbers.
func (t *Table) Positions() []int {
	data, _ := t.Floats()
	positions := grow.Make[int](len(data))
	for i, x := range data {
		positions[i] = int(x)
	}
	return positions
}

// Shaped returns the entries of t with these dims. From then on t never goes back to a Workspace.
func (t *Table) Shaped(dims []int) *Table {
	t.Keep()
	shaped := *t
	shaped.dims = dims
	return &shaped
}

// Keep makes Workspace.Free ignore t.
func (t *Table) Keep() {
	if t.lent { // others may be reading a table that is not lent
		t.lent = false
	}
}

// IsZero reports whether every entry is 0.
func (t *Table) IsZero() bool {
	return !slices.ContainsFunc(t.data, func(x float64) bool { return x != 0 })
}

// Undefined returns the index of the first entry that is ∞ − ∞, or -1.
func (t *Table) Undefined() int { return t.firstInfinite(math.IsNaN) }

// PlusInfinity returns the index of the first entry that is +∞, or -1.
func (t *Table) PlusInfinity() int {
	return t.firstInfinite(func(x float64) bool { return math.IsInf(x, 1) })
}

func (t *Table) firstInfinite(is func(float64) bool) int {
	if !t.infinite {
		return -1
	}
	return slices.IndexFunc(t.data, is)
}

// set stores an entry of a wide table.
func (t *Table) set(i int, n Number) { t.data[i], t.exps[i] = n.Frac, n.Exp }

// isModerate reports whether all exponents are so far inside the range that a product need not watch for its ends.
func (t *Table) isModerate() bool {
	return !t.extreme && !isExtreme(t.exp)
}

func isExtreme(exp int64) bool {
	return uint64(exp+kernel.GreatestStripExp) > 2*kernel.GreatestStripExp
}
