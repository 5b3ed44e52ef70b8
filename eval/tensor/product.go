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

// Axes returns the axes of p, which must not be changed.
func (p *Product) Axes() []Axis { return p.axes }

func (p *Product) kernel() *kernel.Contraction {
	if p.dense == nil {
		p.dense = kernel.Prepare(p.axes, p.reduce)
	}
	return p.dense
}

// unit stands for a missing second operand.
var unit = Table{}

// Contract returns the product of a and b, in which 0 times anything is 0. If p has no strides for b, it may be nil.
func (w *Workspace) Contract(p *Product, a, b *Table) *Table {
	if b == nil {
		b = &unit
	}
	// With one operand there is no 0·∞.
	if a.exps != nil || b.exps != nil || b.infinite || a.infinite && b.data != nil {
		return w.contractWide(p, a, b)
	}
	c := w.lend(p.size)
	if p.size*p.terms < leastSparseWork || b.data == nil || !w.contractSparse(p, c, a, b) {
		p.kernel().Run(w.workers, c.data, a.data, b.data)
	}
	c.infinite = a.infinite
	c.exp, c.lo, c.hi = a.exp+b.exp, a.lo+b.lo, a.hi+b.hi+int32(bits.Len(uint(p.terms-1)))
	return w.settle(c)
}

// ContractFrom is Contract on the entries of a and b from two offsets on.
func (w *Workspace) ContractFrom(p *Product, a *Table, offsetA int, b *Table, offsetB int) *Table {
	if b == nil {
		b = &unit
	}
	// The workspace holds the two so that they need no allocation.
	w.rests[0], w.rests[1] = a.from(offsetA), b.from(offsetB)
	c := w.Contract(p, &w.rests[0], &w.rests[1])
	w.rests = [2]Table{}
	return c
}

const (
	leastSparseWork   = 2048
	leastSearchedWork = 1 << 18
	// leastReuse is how often each entry must be used to pay for a search for zeros.
	leastReuse = 16
)

// contractSparse fills c, and reports true, if one operand is mostly zeros and is used enough.
func (w *Workspace) contractSparse(p *Product, c, a, b *Table) bool {
	if p.terms == 1 {
		return false
	}
	if p.sides == nil {
		p.sides = new([2]side)
	}
	for i, t := range [2]*Table{a, b} {
		sparse := w.sparseForm(p, i, t)
		if sparse != nil {
			sparse.Run(w.workers, c.data, [2]*Table{b, a}[i].data)
			return true
		}
	}
	return false
}

// sparseForm returns p with t built in as operand i, or nil if that does not pay.
func (w *Workspace) sparseForm(p *Product, i int, t *Table) *kernel.Sparse {
	if t.lent {
		if p.size*p.terms < leastReuse*t.Len() {
			return nil
		}
		return p.facing(i).Sparse(t.data)
	}
	s := &p.sides[i]
	if s.table != t {
		s.table, s.sparse, s.uses = t, nil, 0
	}
	// A table that has come n times is taken to come n times more.
	if s.uses++; s.sparse == nil && s.uses&(s.uses-1) == 0 && s.uses*p.size*p.terms >= leastSearchedWork {
		if nonZeros := w.nonZeros(t); nonZeros != nil {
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
	for _, s := range w.searched {
		if s.table == t {
			return s.nonZeros
		}
	}
	found := kernel.FindNonZeros(t.data)
	if found != nil {
		copy(w.searched[1:], w.searched[:])
		w.searched[0] = searched{t, found}
	}
	return found
}

// facing returns the kernel whose first operand is operand i of p.
func (p *Product) facing(i int) *kernel.Contraction {
	if i == 0 {
		return p.kernel()
	}
	s := &p.sides[1]
	if s.dense == nil {
		axes := slices.Clone(p.axes)
		for k, x := range axes {
			axes[k].A, axes[k].B = x.B, x.A
		}
		s.dense = kernel.Prepare(axes, p.reduce)
	}
	return s.dense
}

// Scatter returns a table of n entries, which are 0 except where the strides of axes put those of a.
func (w *Workspace) Scatter(axes []Axis, n int, a *Table) *Table {
	c := w.lend(n)
	clear(c.data)
	c.exp, c.lo, c.hi, c.infinite = a.exp, a.lo, a.hi, a.infinite
	if a.exps != nil {
		c.exps = make([]int64, n)
	}
	w.walk(axes, 0, 0, 0, func(x Axis, from, _, to int) {
		for i := range x.Size {
			c.data[to+i*x.C] = a.data[from+i*x.A]
			if a.exps != nil {
				c.exps[to+i*x.C] = a.exps[from+i*x.A]
			}
		}
	})
	return c
}
