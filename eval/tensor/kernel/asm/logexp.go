// This file generates log and exp, on several vectors abreast.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// applyAll returns the instruction's result on each of xs and y.
func (v isa) applyAll(instruction func(...Op), y VecVirtual, xs []VecVirtual) []VecVirtual {
	return each(len(xs), func(i int) VecVirtual { return v.apply(instruction, y, xs[i]) })
}

// polynomial evaluates by Horner's rule; the coefficients start at the constant term.
func (v isa) polynomial(coefficients []float64, xs []VecVirtual) []VecVirtual {
	last := len(coefficients) - 1
	ps := each(len(xs), func(int) VecVirtual { return v.constant(coefficients[last]) })
	for k := last - 1; k >= 0; k-- {
		c := v.constant(coefficients[k])
		for i, p := range ps {
			VFMADD213PD(c, xs[i], p)
		}
	}
	return ps
}

// split writes x as m·2^e with m in [1, 2). Where log x is not finite, e is log x.
func (v isa) split(x VecVirtual) (m, e VecVirtual) {
	if v.wide() {
		const nanIfNegative = U8(0b1100)
		return v.apply(VGETMANTPD, nanIfNegative, x), v.apply(VGETEXPPD, x)
	}
	subnormal := v.compare(x, less, v.constant(0x1p-1022))
	m = v.apply(VMOVAPD, x)
	v.update(subnormal, VMULPD, m, v.constant(0x1p54))
	// The exponent's bits, as the low bits of 2^52, are a float that needs no conversion.
	e = v.apply(VPSRLQ, U8(52), m)
	VORPD(v.constant(0x1p52), e, e)
	VSUBPD(v.constant(0x1p52+1023), e, e)
	VSUBPD(v.apply(VANDPD, subnormal, v.constant(54)), e, e)
	VANDPD(v.bits(1<<52-1), m, m)
	VORPD(v.constant(1), m, m)
	VBLENDVPD(v.compare(x, less, v.constant(math.Inf(1))), e, x, e)
	VBLENDVPD(v.compare(x, equal, v.zero()), v.constant(math.Inf(-1)), e, e)
	VORPD(v.compare(x, less, v.zero()), e, e)
	return m, e
}

// log takes x = (1+f)·2^e with 1+f within √2 of 1. With s = f/(2+f),
// log(1+f) = 2·atanh s = f − s·(f − s²·P(s²)).
func (v isa) log(xs []VecVirtual) []VecVirtual {
	// P(z) = Σ 2z^k/(2k+3), interpolated at Chebyshev's nodes; the log is then off by under 5e-18 of itself.
	coefficients := []float64{
		0.666666666666667, 0.39999999999899444, 0.2857142862600327, 0.22222211130259878,
		0.18182889455674947, 0.15331710618210773, 0.1461658542488862,
	}
	var es, fs, ss []VecVirtual
	for _, x := range xs {
		m, e := v.split(x)
		high, one := v.compare(v.constant(math.Sqrt2), less, m), v.constant(1)
		v.update(high, VMULPD, m, v.constant(0.5))
		v.update(high, VADDPD, e, one)
		f := v.apply(VSUBPD, one, m)
		es, fs, ss = append(es, e), append(fs, f), append(ss, v.apply(VDIVPD, v.apply(VADDPD, one, m), f))
	}
	zs := each(len(xs), func(i int) VecVirtual { return v.apply(VMULPD, ss[i], ss[i]) })
	for i, p := range v.polynomial(coefficients, zs) {
		VFNMADD213PD(fs[i], zs[i], p)
		VFNMADD231PD(ss[i], p, fs[i])
		VFMADD231PD(v.constant(math.Ln2), es[i], fs[i])
	}
	return fs
}

// exp takes x = n·ln 2 + r with n whole, and e^r from its Taylor series.
func (v isa) exp(xs []VecVirtual) []VecVirtual {
	const nearest, ln2High = U8(8), 0x1.62e42fefa39efp-1
	var ns []VecVirtual
	for _, x := range xs {
		VMINPD(x, v.constant(710), x)
		VMAXPD(x, v.constant(-746), x)
		n := v.apply(VMULPD, v.constant(math.Log2E), x)
		v.round(nearest, n)
		VFNMADD231PD(v.constant(ln2High), n, x)
		VFNMADD231PD(v.constant(math.Ln2-ln2High), n, x)
		ns = append(ns, n)
	}
	ps := v.polynomial(each(14, func(k int) float64 { return 1 / math.Gamma(float64(k+1)) }), xs)
	for i, p := range ps {
		if v.wide() {
			VSCALEFPD(ns[i], p, p)
			continue
		}
		// 2^n may be out of range where the result is not, so it is applied in halves.
		half := v.apply(VMULPD, v.constant(0.5), ns[i])
		v.round(nearest, half)
		for _, n := range []VecVirtual{half, v.apply(VSUBPD, half, ns[i])} {
			VMULPD(v.apply(VPSLLQ, U8(52), v.apply(VADDPD, v.constant(0x1p52+1023), n)), p, p)
		}
	}
	return ps
}

func (v isa) round(mode U8, x VecVirtual) {
	if v.wide() {
		VRNDSCALEPD(mode, x, x)
	} else {
		VROUNDPD(mode, x, x)
	}
}
