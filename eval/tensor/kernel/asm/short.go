// This file generates the products of small tables. ../short.go says what they do.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func (r reduction) shortLine() {
	r.routine("shortLine"+r.kind, "func(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)", func() {
		c, n, first, end := base("c"), length("c"), base("terms"), length("terms")
		matrix, vector := Load(Param("matrix"), GP64()), Load(Param("vector"), GP64())
		LEAQ(entry(first, end), end)
		r.measured(c, n, []int{4, 2, 1}, func(at Register, vectors int) []VecVirtual {
			acc, term, from := r.zeros(vectors), load(first), GP64()
			LEAQ(entry(matrix, at), from)
			while(func() { CMPQ(term, end) }, func() {
				i, j := GP64(), GP64()
				MOVLQSX(Mem{Base: term}, i)
				MOVLQSX(Mem{Base: term, Disp: 4}, j)
				x := r.broadcast(entry(vector, j))
				for k := range acc {
					r.accumulate(acc[k], x, r.apply(VMOVUPD, entry(from, i).Offset(8*r.lanes*k)))
				}
				ADDQ(U8(8), term)
			})
			return acc
		})
	})
}

func (v isa) shortZip() {
	v.routine("shortZip", "func(c []float64, a, b *float64) (least, greatest float64)", func() {
		a, b := Load(Param("a"), GP64()), Load(Param("b"), GP64())
		v.measured(base("c"), length("c"), []int{1}, func(at Register, _ int) []VecVirtual {
			return []VecVirtual{v.apply(VMULPD, entry(b, at), v.apply(VMOVUPD, entry(a, at)))}
		})
	})
}

// measured fills the n entries at c, which are at least one vector, with strips of each width in turn, and returns their range.
func (v isa) measured(c, n Register, widths []int, strip func(at Register, vectors int) []VecVirtual) {
	zero, magnitude, least, greatest := v.zero(), v.bits(math.MaxInt64), v.constant(math.Inf(1)), v.zero()
	at := GP64()
	fill := func(vectors int) {
		for k, x := range strip(at, vectors) {
			VMOVUPD(x, entry(c, at).Offset(8*v.lanes*k))
			VANDPD(magnitude, x, x)
			VMAXPD(x, greatest, greatest)
			v.update(v.compare(x, notEqual, zero), VMINPD, least, x)
		}
		ADDQ(U8(vectors*v.lanes), at)
	}
	XORQ(at, at)
	for _, vectors := range widths {
		while(func() {
			last := GP64()
			LEAQ(Mem{Base: at, Disp: vectors*v.lanes - 1}, last)
			CMPQ(last, n)
		}, func() { fill(vectors) })
	}
	// The last vector overlaps the one before, since the next step would have to wait for a masked store.
	while(func() { CMPQ(at, n) }, func() {
		LEAQ(Mem{Base: n, Disp: -v.lanes}, at)
		fill(1)
	})
	Store(v.fold(VMINPD, least), Return("least"))
	Store(v.fold(VMAXPD, greatest), Return("greatest"))
}
