package tensor

// This file contracts small tables.

import (
	"math"
	"unsafe"
)

// at is x[i] with no check of bounds, which ContractInto has made once for all.
func at(x *float64, i int32) *float64 { return (*float64)(unsafe.Add(unsafe.Pointer(x), int(i)*8)) }

func (o offset) product(a, b *float64) float64 { return *at(a, o.a) * *at(b, o.b) }

// rank orders numbers that are not negative as integers, which compare without a branch.
func rank(x float64) int64 { return int64(math.Float64bits(x)) }

// ContractInto is Contract, with a read from an offset on. For a missing b, pass a table of one 1.
func (w *Workspace) ContractInto(c *Table, k *Small, a *Table, offset int, b *Table) bool {
	if a.irregular() || b.irregular() || !within(a, offset, k.last.a) {
		return false
	}
	if k.vectors != nil {
		k.vectors.Run(w.workers, c.data, a.data[offset:], b.data)
		c.exp, c.infinite = a.exp+b.exp, false
		c.measure()
		w.settle(c)
		return true
	}
	_, _ = b.data[k.last.b], c.data[k.last.c]
	x, y, z := &a.data[offset], unsafe.SliceData(b.data), unsafe.SliceData(c.data)
	switch {
	case len(k.terms) == 1:
		for _, o := range k.outputs {
			*at(z, o.c) = o.product(x, y)
		}
	case k.reduce == Sum:
		for _, o := range k.outputs {
			x, y := at(x, o.a), at(y, o.b)
			total := *x * *y
			for _, t := range k.terms[1:] {
				total += t.product(x, y)
			}
			*at(z, o.c) = total
		}
	default:
		for _, o := range k.outputs {
			x, y := at(x, o.a), at(y, o.b)
			greatest := rank(*x * *y)
			for _, t := range k.terms[1:] {
				greatest = max(greatest, rank(t.product(x, y)))
			}
			*at(z, o.c) = math.Float64frombits(uint64(greatest))
		}
	}
	w.seal(c, a.exp+b.exp)
	return true
}
