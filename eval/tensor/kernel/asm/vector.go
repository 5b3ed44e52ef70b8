// This file generates the routines on whole vectors.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func base(slice string) Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }

func (v isa) parameter(name string) VecVirtual { return v.broadcast(Load(Param(name), XMM())) }

// transform sets dst to f of x.
func (v isa) transform(width int, f func(s strip, dst Mem, xs []VecVirtual) []VecVirtual) {
	dst, x := base("dst"), base("x")
	v.sweep(length("x"), []int{width}, func(s strip) {
		s.storeAll(s.in(dst), f(s, s.in(dst), s.loadAll(s.in(x))))
	})
}

func (v isa) total() {
	v.routine("total", "func(x []float64) float64", func() {
		x, acc := base("x"), v.zeros(4)
		v.sweep(length("x"), []int{4}, func(s strip) {
			for i, y := range s.loadAll(s.in(x)) {
				VADDPD(y, acc[i], acc[i])
			}
		})
		Store(v.fold(VADDPD, acc...), ReturnIndex(0))
	})
}

func (v isa) scale() {
	v.routine("scale", "func(dst, x []float64, factor float64)", func() {
		factor := v.parameter("factor")
		v.transform(4, func(_ strip, _ Mem, xs []VecVirtual) []VecVirtual { return v.applyAll(VMULPD, factor, xs) })
	})
}

func (v isa) addScaled() {
	v.routine("addScaled", "func(dst, x []float64, factor float64)", func() {
		factor := v.parameter("factor")
		v.transform(4, func(s strip, dst Mem, xs []VecVirtual) []VecVirtual {
			for i, x := range xs {
				VFMADD213PD(s.load(dst, i), factor, x)
			}
			return xs
		})
	})
}

func (v isa) bounds() {
	v.routine("bounds", "func(x []float64) (least, greatest float64)", func() {
		x, zero, magnitude := base("x"), v.zero(), v.bits(math.MaxInt64)
		least, greatest := each(4, func(int) VecVirtual { return v.constant(math.Inf(1)) }), v.zeros(4)
		v.sweep(length("x"), []int{4}, func(s strip) {
			for i := range s.vectors {
				y := v.apply(VANDPD, magnitude, s.load(s.in(x), i))
				VMAXPD(y, greatest[i], greatest[i])
				v.update(v.compare(y, notEqual, zero), VMINPD, least[i], y)
			}
		})
		Store(v.fold(VMINPD, least...), Return("least"))
		Store(v.fold(VMAXPD, greatest...), Return("greatest"))
	})
}

// abreast is how many logs or exps are interleaved, to hide their latency.
func (v isa) abreast() int { return v.lanes / 2 }

func (v isa) logs() {
	v.routine("log", "func(dst, x []float64)", func() {
		v.transform(v.abreast(), func(_ strip, _ Mem, xs []VecVirtual) []VecVirtual { return v.log(xs) })
	})
}

func (v isa) exps() {
	v.routine("exp", "func(dst, x []float64)", func() {
		v.transform(v.abreast(), func(_ strip, _ Mem, xs []VecVirtual) []VecVirtual { return v.exp(xs) })
	})
}

// addXLogY adds x·(log y + shift) to acc where x is not 0.
func (s strip) addXLogY(acc []VecVirtual, x, y Mem, shift VecVirtual) {
	for i, l := range s.applyAll(VADDPD, shift, s.log(s.loadAll(y))) {
		weight := s.load(x, i)
		nonZero := s.compare(weight, notEqual, s.zero())
		if s.wide() {
			VFMADD231PD(weight, l, nonZero, acc[i])
		} else {
			VFMADD231PD(weight, s.apply(VANDPD, nonZero, l), acc[i])
		}
	}
}

func (v isa) rowsXLogY() {
	v.routine("rowsXLogY", "func(dst, x, y []float64, n int, shift float64)", func() {
		dst, rows, x, y := base("dst"), length("dst"), base("x"), base("y")
		n, shift, row := Load(Param("n"), GP64()), v.parameter("shift"), GP64()
		XORQ(row, row)
		while(func() { CMPQ(row, rows) }, func() {
			acc := v.zeros(v.abreast())
			v.sweep(n, []int{v.abreast()}, func(s strip) { s.addXLogY(acc, s.in(x), s.in(y), shift) })
			VMOVSD(v.fold(VADDPD, acc...), entry(dst, row))
			LEAQ(entry(x, n), x)
			LEAQ(entry(y, n), y)
			INCQ(row)
		})
	})
}

func (v isa) columnsXLogX() {
	v.routine("columnsXLogX", "func(dst, x []float64, shift float64)", func() {
		dst, n, x, end, shift := base("dst"), length("dst"), base("x"), length("x"), v.parameter("shift")
		LEAQ(entry(x, end), end)
		v.sweep(n, []int{v.abreast()}, func(s strip) {
			acc, row := s.loadAll(s.in(dst)), load(x)
			while(func() { CMPQ(row, end) }, func() {
				s.addXLogY(acc, s.in(row), s.in(row), shift)
				LEAQ(entry(row, n), row)
			})
			s.storeAll(s.in(dst), acc)
		})
	})
}
