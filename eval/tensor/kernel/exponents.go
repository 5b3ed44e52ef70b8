// This file holds the operations on vectors whose entries have an exponent each: entry i is frac[i]·2^exps[i].

package kernel

import (
	"math"
)

// Normalise brings each fraction to a magnitude from 0.5 up to 1. An entry that is 0 or not finite gets the
// exponent 0. It reports whether all are finite.
func Normalise(frac []float64, exps []int64) (finite bool) {
	if routines().normaliseUsual(frac, exps[:len(frac)]) == 0 {
		return true
	}
	finite = true
	for i, x := range frac {
		switch magnitude := math.Abs(x); {
		case !(magnitude <= math.MaxFloat64):
			exps[i], finite = 0, false
		case magnitude < 0.5:
			f, exp := math.Frexp(x)
			frac[i], exps[i] = f, exps[i]+int64(exp)
		}
	}
	return finite
}

// normaliseUsual leaves alone the fractions that are subnormal or not finite. It returns 0 just if there are none.
func normaliseUsual(frac []float64, exps []int64) (unusual float64) {
	const field = 0x7ff << 52
	for i, x := range frac {
		bits := math.Float64bits(x)
		switch exp := bits & field >> 52; {
		case exp-1 < 0x7fe:
			frac[i], exps[i] = math.Float64frombits(bits&^field|1022<<52), exps[i]+int64(exp)-1022
		case x == 0:
			frac[i], exps[i] = 0, 0
		default:
			unusual = x
		}
	}
	return unusual
}

// ExpRange looks at the entries that are not 0. It returns their least exponent, and their greatest that is not above
// a ceiling. Where there is none, those are math.MaxInt64 and math.MinInt64.
func ExpRange(frac []float64, exps []int64, ceiling int64) (least, greatest int64) {
	if len(frac) < 16 {
		return expRange(frac, exps, ceiling)
	}
	return routines().expRange(frac, exps[:len(frac)], ceiling)
}

func expRange(frac []float64, exps []int64, ceiling int64) (least, greatest int64) {
	least, greatest = math.MaxInt64, math.MinInt64
	for i, x := range frac {
		if x != 0 {
			if least = min(least, exps[i]); exps[i] <= ceiling {
				greatest = max(greatest, exps[i])
			}
		}
	}
	return least, greatest
}

// A Window is the exponents from Origin+Least to Origin+Greatest. Least and Greatest are those of normal float64s.
type Window struct{ Origin, Least, Greatest int64 }

// Flatten sets dst to the entries over 2^Origin. For an entry whose exponent is outside the window, it takes the
// fraction times a given factor instead.
func (w Window) Flatten(dst, frac []float64, exps []int64, outside float64) {
	routines().flatten(dst[:len(frac)], frac, exps[:len(frac)], w.Origin, w.Least, w.Greatest, outside)
}

func flatten(dst, frac []float64, exps []int64, origin, least, greatest int64, outside float64) {
	for i, x := range frac {
		factor := outside
		if exp := exps[i] - origin; least <= exp && exp <= greatest {
			factor = math.Float64frombits(uint64(exp+1023) << 52)
		}
		dst[i] = x * factor
	}
}
