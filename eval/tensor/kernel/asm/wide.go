// This file generates the routines of a WideMatrix. Their Go versions say what they do.

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These follow package kernel. A Strip has its fractions first, and then its exponents.
const (
	side       = 16
	stripExps  = 8 * side
	stripBytes = 16 * side
	leastShift = -500
)

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func (v isa) maxPlus() {
	v.routine("maxPlus", "func(dst []float64, x *[16]float64, matrix []float64)", func() {
		dst, n, x, matrix := base("dst"), length("dst"), pointer("x"), base("matrix")
		v.sweep(n, []int{1}, func(s strip) {
			row := load(matrix)
			sums := func(i int) VecVirtual {
				sum := v.apply(VADDPD, v.broadcast(x.Offset(8*i)), s.load(s.in(row), 0))
				LEAQ(entry(row, n), row)
				return sum
			}
			greatest := each(4, sums)
			for i := len(greatest); i < side; i++ {
				VMAXPD(sums(i), greatest[i%4], greatest[i%4])
			}
			halves := each(2, func(i int) VecVirtual { return v.apply(VMAXPD, greatest[i], greatest[i+2]) })
			s.storeAll(s.in(dst), []VecVirtual{v.apply(VMAXPD, halves[0], halves[1])})
		})
	})
}

func (r reduction) gatherTile() {
	r.routine("gatherTile"+r.kind, "func(out, in, t *byte)", func() {
		// A whole number plus bias has in its last bits the exponent field of 2 to that power.
		const bias = 1<<52 + 1023
		out, in, tile := pointer("out"), pointer("in"), pointer("t")
		least, biased := r.constant(bias+leastShift), r.constant(bias)
		for start := 0; start < side; start += 2 * r.lanes {
			// at is where one of two adjacent vectors lies in a strip.
			at := func(i int) int { return 8 * (start + i*r.lanes) }
			eachRow := func(visit func(row, i int, exp VecVirtual)) {
				for row := range side {
					exp := r.broadcast(in.Offset(stripExps + 8*row))
					for i := range 2 {
						visit(row, i, r.apply(VADDPD, tile.Offset(row*stripBytes+stripExps+at(i)), exp))
					}
				}
			}
			before := func(i int) VecVirtual { return r.apply(VMOVUPD, out.Offset(stripExps+at(i%2))) }

			greatest := each(4, before) // of even rows and of odd ones, which need not wait for each other
			eachRow(func(row, i int, exp VecVirtual) { VMAXPD(exp, greatest[row%2*2+i], greatest[row%2*2+i]) })
			exps := each(2, func(i int) VecVirtual { return r.apply(VMAXPD, greatest[i], greatest[i+2]) })

			offsets := each(2, func(i int) VecVirtual { return r.apply(VSUBPD, exps[i], biased) })
			shifted := func(frac Mem, exp VecVirtual, i int) VecVirtual {
				power := r.apply(VPSLLQ, U8(52), r.apply(VMAXPD, least, r.apply(VADDPD, offsets[i], exp)))
				return r.apply(VMULPD, frac, power)
			}
			fracs := each(2, func(i int) VecVirtual { return shifted(out.Offset(at(i)), before(i), i) })
			eachRow(func(row, i int, exp VecVirtual) {
				r.accumulate(fracs[i], r.broadcast(in.Offset(8*row)), shifted(tile.Offset(row*stripBytes+at(i)), exp, i))
			})
			for i := range 2 {
				VMOVUPD(fracs[i], out.Offset(at(i)))
				VMOVUPD(exps[i], out.Offset(stripExps+at(i)))
			}
		}
	})
}
