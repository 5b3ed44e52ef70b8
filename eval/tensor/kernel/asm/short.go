// This file generates the product of a vector and a matrix with short rows. ../short.go says what it does.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func (r reduction) shortLine() {
	r.routine("shortLine"+r.kind, "func(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)", func() {
		c, n, first, end := base("c"), length("c"), base("terms"), length("terms")
		matrix, vector := Load(Param("matrix"), GP64()), Load(Param("vector"), GP64())
		LEAQ(entry(first, end), end)
		zero, magnitude, least, greatest := r.zero(), r.bits(math.MaxInt64), r.constant(math.Inf(1)), r.zero()
		at := GP64()
		columns := func(vectors int) {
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
			for k, x := range acc {
				VMOVUPD(x, entry(c, at).Offset(8*r.lanes*k))
				VANDPD(magnitude, x, x)
				VMAXPD(x, greatest, greatest)
				r.update(r.compare(x, notEqual, zero), VMINPD, least, x)
			}
			ADDQ(U8(vectors*r.lanes), at)
		}
		XORQ(at, at)
		for _, vectors := range []int{4, 2, 1} {
			while(func() {
				last := GP64()
				LEAQ(Mem{Base: at, Disp: vectors*r.lanes - 1}, last)
				CMPQ(last, n)
			}, func() { columns(vectors) })
		}
		// The last vector overlaps the one before, since the next step would have to wait for a masked store.
		while(func() { CMPQ(at, n) }, func() {
			LEAQ(Mem{Base: n, Disp: -r.lanes}, at)
			columns(1)
		})
		Store(r.fold(VMINPD, least), Return("least"))
		Store(r.fold(VMAXPD, greatest), Return("greatest"))
	})
}
