package tensor

// This file multiplies two tables and sums or maximises over some of their axes.

import (
	"math/bits"
	"slices"

	"sdc/eval/tensor/kernel"
)

// Reduce says how products are combined along the axes that a result lacks.
type Reduce = kernel.Reduce

// The reductions. Max needs operands that are not negative.
const (
	Sum = kernel.Sum
	Max = kernel.Max
)

// A Product is the shape of a contraction. It belongs to one Workspace.
type Product struct {
	axes   []Axis
	reduce Reduce
	// The result has size entries, each made of terms products.
	size, terms int
	dense       *kernel.Contraction
	sides       *[2]side
	tilings     *[2]*tiling
	// ordered has the axes with the longest last, once that has been asked for.
	ordered []Axis
}

// A side remembers the sparse form of the last lasting table that was one operand.
type side struct {
	dense  *kernel.Contraction
	table  *Table
	sparse *kernel.Sparse
	uses   int
}

// NewProduct returns the contraction over axes, which it keeps. The result's strides must lay it out densely.
func NewProduct(axes []Axis, reduce Reduce) *Product {
	p := &Product{axes: axes, reduce: reduce, size: 1, terms: 1}
	for _, x := range axes {
		if x.C == 0 {
			p.terms *= x.Size
		} else {
			p.size *= x.Size
		}
	}
	return p
}

func (p *Product) kernel() *kernel.Contraction {
	if p.dense == nil {
		p.dense = kernel.Prepare(p.axes, p.reduce)
	}
	return p.dense
}

// longestLast returns the axes in an order that makes the inner loop of a walk long.
func (p *Product) longestLast() []Axis {
	const longEnough = 16
	if p.ordered == nil {
		p.ordered = kernel.Merged(p.axes)
		slices.Reverse(p.ordered)
		slices.SortStableFunc(p.ordered, func(x, y Axis) int { return min(x.Size, longEnough) - min(y.Size, longEnough) })
	}
	return p.ordered
}

// unit stands for a missing second operand.
var unit = Table{}

// Contract returns the product of a and b, in which 0 times anything is 0. If p has no strides for b, it may be nil.
func (w *Workspace) Contract(p *Product, a, b *Table) *Table { return w.ContractFrom(p, a, 0, b, 0) }

// ContractFrom is Contract on the entries of a and b from two offsets on.
func (w *Workspace) ContractFrom(p *Product, a *Table, offsetA int, b *Table, offsetB int) *Table {
	if b == nil {
		b = &unit
	}
	left, right := operand{a, offsetA}, operand{b, offsetB}
	// With one operand there is no 0·∞.
	if a.exps != nil || b.exps != nil || b.infinite || a.infinite && b.data != nil {
		return w.contractWide(p, left, right)
	}
	c := w.lend(p.size)
	if p.size*p.terms < leastSparseWork || b.data == nil || !w.contractSparse(p, c, left, right) {
		p.kernel().Run(w.workers, c.data, left.rest(), right.rest())
	}
	c.infinite = a.infinite
	c.exp, c.lo, c.hi = a.exp+b.exp, a.lo+b.lo, a.hi+b.hi+int32(bits.Len(uint(p.terms-1)))
	return w.settle(c)
}

// An operand is the entries of a table from an offset on.
type operand struct {
	*Table
	offset int
}

func (t operand) rest() []float64 { return t.data[t.offset:] }

const (
	leastSparseWork   = 2048
	leastSearchedWork = 1 << 18
	// leastReuse is how often each entry must be used to pay for a search for zeros.
	leastReuse = 16
)

// contractSparse fills c, and reports true, if one operand is mostly zeros and is used enough.
func (w *Workspace) contractSparse(p *Product, c *Table, a, b operand) bool {
	if p.terms == 1 {
		return false
	}
	if p.sides == nil {
		p.sides = new([2]side)
	}
	for i, t := range [2]operand{a, b} {
		sparse := w.sparseForm(p, i, t)
		if sparse != nil {
			sparse.Run(w.workers, c.data, [2]operand{b, a}[i].rest())
			return true
		}
	}
	return false
}

// sparseForm returns p with t built in as operand i, or nil if that does not pay.
func (w *Workspace) sparseForm(p *Product, i int, t operand) *kernel.Sparse {
	if t.lent || t.offset > 0 {
		if p.size*p.terms < leastReuse*len(t.rest()) {
			return nil
		}
		return p.facing(i).Sparse(t.rest())
	}
	s := &p.sides[i]
	if s.table != t.Table {
		s.table, s.sparse, s.uses = t.Table, nil, 0
	}
	// A table that has come n times is taken to come n times more.
	if s.uses++; s.sparse == nil && s.uses&(s.uses-1) == 0 && s.uses*p.size*p.terms >= leastSearchedWork {
		if nonZeros := w.nonZeros(t.Table); nonZeros != nil {
			s.sparse = p.facing(i).SparseFrom(nonZeros, s.uses)
		}
	}
	return s.sparse
}

// A searched table is a lasting one that is mostly zeros.
type searched struct {
	table    *Table
	nonZeros *kernel.NonZeros
}

// nonZeros searches a lasting table, unless it is among the last few that were found to be sparse.
func (w *Workspace) nonZeros(t *Table) *kernel.NonZeros {
	if known := w.knownNonZeros(t); known != nil {
		return known
	}
	found := kernel.FindNonZeros(t.data)
	if found != nil {
		copy(w.searched[1:], w.searched[:])
		w.searched[0] = searched{t, found}
	}
	return found
}

// knownNonZeros is nonZeros without the search.
func (w *Workspace) knownNonZeros(t *Table) *kernel.NonZeros {
	for _, s := range w.searched {
		if s.table == t {
			return s.nonZeros
		}
	}
	return nil
}

// facing returns the kernel whose first operand is operand i of p.
func (p *Product) facing(i int) *kernel.Contraction {
	if i == 0 {
		return p.kernel()
	}
	s := &p.sides[1]
	if s.dense == nil {
		s.dense = kernel.Prepare(exchanged(p.axes), p.reduce)
	}
	return s.dense
}

// exchanged returns axes with the strides of the two operands changed over.
func exchanged(axes []Axis) []Axis {
	axes = slices.Clone(axes)
	for k, x := range axes {
		axes[k].A, axes[k].B = x.B, x.A
	}
	return axes
}
