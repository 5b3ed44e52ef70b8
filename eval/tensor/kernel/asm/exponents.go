// This file generates the routines on vectors with an exponent for each entry. Their Go versions say what they do.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// integer returns a vector of an int64 parameter.
func (v isa) integer(name string) VecVirtual { return v.broadcast(spill(Load(Param(name), GP64()))) }

// exceeds returns the mask of the lanes where the int64 in x is greater than that in y.
func (v isa) exceeds(x, y VecVirtual) Register {
	if v.wide() {
		k := K()
		VPCMPGTQ(y, x, k)
		return k
	}
	return v.apply(VPCMPGTQ, y, x)
}

// replace sets x to y in the lanes of the mask.
func (v isa) replace(mask Register, x, y VecVirtual) {
	if v.wide() {
		VMOVAPD(y, mask, x)
		return
	}
	VBLENDVPD(mask, y, x, x)
}

// foldIntegers combines the int64 lanes of x, by a conditional move after comparing the result so far with the next.
func (v isa) foldIntegers(move func(from, to Op), x VecVirtual) Register {
	lanes := AllocLocal(8 * v.lanes)
	VMOVUPD(x, lanes)
	result := load(lanes)
	for i := 1; i < v.lanes; i++ {
		CMPQ(result, lanes.Offset(8*i))
		move(lanes.Offset(8*i), result)
	}
	return result
}

func (v isa) exponents() {
	v.normaliseUsual()
	v.expRange()
	v.flatten()
}

func (v isa) normaliseUsual() {
	v.routine("normaliseUsual", "func(frac []float64, exps []int64) float64", func() {
		const field, notLess = 0x7ff << 52, U8(5)
		frac, exps := base("frac"), base("exps")
		zero, unusual, unsigned := v.zero(), v.zero(), v.bits(math.MaxInt64)
		leastNormal, infinity := v.constant(0x1p-1022), v.constant(math.Inf(1))
		others, half, bias := v.bits(math.MaxUint64&^field), v.constant(0.5), v.bits(1022)
		v.sweep(length("frac"), []int{1}, func(s strip) {
			oldFrac, oldExp := s.load(s.in(frac), 0), s.load(s.in(exps), 0)
			magnitude := v.apply(VANDPD, unsigned, oldFrac)
			newFrac := v.apply(VORPD, half, v.apply(VANDPD, others, oldFrac))
			newExp := v.apply(VPADDQ, oldExp, v.apply(VPSUBQ, bias, v.apply(VPSRLQ, U8(52), magnitude)))
			keep := func(mask Register) {
				v.replace(mask, newFrac, oldFrac)
				v.replace(mask, newExp, oldExp)
				v.update(mask, VORPD, unusual, magnitude)
			}
			keep(v.compare(magnitude, less, leastNormal))
			keep(v.compare(magnitude, notLess, infinity))
			isZero := v.compare(magnitude, equal, zero)
			v.replace(isZero, newFrac, zero)
			v.replace(isZero, newExp, zero)
			s.storeAll(s.in(frac), []VecVirtual{newFrac})
			s.storeAll(s.in(exps), []VecVirtual{newExp})
		})
		Store(v.fold(VORPD, unusual), ReturnIndex(0))
	})
}

func (v isa) expRange() {
	v.routine("expRange", "func(frac []float64, exps []int64, ceiling int64) (least, greatest int64)", func() {
		frac, exps, ceiling := base("frac"), base("exps"), v.integer("ceiling")
		zero, top, bottom := v.zero(), v.bits(math.MaxInt64), v.bits(1<<63)
		least, greatest := v.bits(math.MaxInt64), v.bits(1<<63)
		v.sweep(length("frac"), []int{1}, func(s strip) {
			isZero, low, high := v.compare(s.load(s.in(frac), 0), equal, zero), s.load(s.in(exps), 0), s.load(s.in(exps), 0)
			v.replace(isZero, low, top)
			v.replace(isZero, high, bottom)
			v.replace(v.exceeds(high, ceiling), high, bottom)
			v.replace(v.exceeds(least, low), least, low)
			v.replace(v.exceeds(high, greatest), greatest, high)
		})
		Store(v.foldIntegers(CMOVQGT, least), Return("least"))
		Store(v.foldIntegers(CMOVQLT, greatest), Return("greatest"))
	})
}

func (v isa) flatten() {
	v.routine("flatten", "func(dst, frac []float64, exps []int64, origin, least, greatest int64, outside float64)", func() {
		dst, frac, exps := base("dst"), base("frac"), base("exps")
		origin, least, greatest := v.integer("origin"), v.integer("least"), v.integer("greatest")
		outside, bias := v.parameter("outside"), v.bits(1023)
		v.sweep(length("frac"), []int{1}, func(s strip) {
			exp := v.apply(VPSUBQ, origin, s.load(s.in(exps), 0))
			factor := v.apply(VPSLLQ, U8(52), v.apply(VPADDQ, bias, exp))
			v.replace(v.exceeds(least, exp), factor, outside)
			v.replace(v.exceeds(exp, greatest), factor, outside)
			s.storeAll(s.in(dst), []VecVirtual{v.apply(VMULPD, factor, s.load(s.in(frac), 0))})
		})
	})
}
