package script

// This file finds the slope at an entry that is 0 as a limit, from the slopes where that entry is very near 0.
// Those go as a·log x + b for entropies, and as a power of x for roots.

import (
	"math"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// At the first of these, a power of the entry is far below rounding, but its log still cancels to 12 digits.
var near, nearer = powerOfTwo(-20_000), powerOfTwo(-40_000)

func powerOfTwo(n int64) tensor.Number { return tensor.Number{Frac: 0.5, Exp: n + 1} }

// atZeros returns the slopes, with limits in place of those that are in doubt. One that has no limit stays as it is.
func (d *derivative) atZeros(env *ir.Env, at slopesAt) ([]tensor.Number, error) {
	if d.hasRoots && d.hidesSlopeOnBound(env, at) {
		return []tensor.Number{{Frac: math.NaN()}}, nil
	}
	var zeros []int
	for i, slope := range at.slopes {
		if (slope.IsNaN() || d.hasRoots && !slope.IsInf()) && at.args[0].At(i).IsZero() && d.startsAtZero() {
			zeros = append(zeros, i)
		}
	}
	if zeros == nil {
		return at.slopes, nil
	}
	// One look, with all of them moved, confirms nearly all the slopes that have a value.
	slopes, scale := slices.Clone(at.slopes), at.scale()
	together, ok := d.moved(env, at, near, zeros...)
	for _, i := range zeros {
		if ok && agree(slopes[i], together.slopes[i], scale, 1e-8) {
			continue
		}
		if limit, found := d.limit(env, at, i); found {
			slopes[i] = limit
		}
		if err := env.Context.Err(); err != nil {
			return nil, err
		}
	}
	return slopes, nil
}

// hidesSlopeOnBound reports whether a scalar is on a bound other than 0, with a finite slope that is not the one just inside.
// Such a bound cannot be approached closely enough to find the limit.
func (d *derivative) hidesSlopeOnBound(env *ir.Env, at slopesAt) bool {
	bounds, x := d.param.Declared.Range, at.args[0].At(0).Float()
	if bounds == nil || x == 0 || x != bounds[0] && x != bounds[1] || at.slopes[0].IsInf() {
		return false
	}
	inward := math.Abs(x) * 0x1p-44
	if x == bounds[1] {
		inward = -inward
	}
	inside, continuous := d.moved(env, at, tensor.NumberOf(x+inward), 0)
	return continuous && !agree(at.slopes[0], inside.slopes[0], at.scale(), 1e-3)
}

// startsAtZero reports whether 0 is the least value that an entry of the param may have.
func (d *derivative) startsAtZero() bool {
	box := d.param.Declared
	return box.Range == nil && !box.Signed() || box.Range != nil && box.Range[0] == 0
}

// moved runs the function with some entries of the param at x. It reports whether the value is still what it was.
func (d *derivative) moved(env *ir.Env, from slopesAt, x tensor.Number, entries ...int) (to slopesAt, continuous bool) {
	param := numbersOf(from.args[0])
	for _, i := range entries {
		param[i] = x
	}
	to, err := d.run(env, d.plain, slices.Concat([]*tensor.Table{tensor.FromNumbers(nil, param)}, from.args[1:]))
	return to, err == nil && agree(from.value, to.value, from.scale(), 1e-4)
}

// limit returns the one-sided slope at an entry that is 0.
func (d *derivative) limit(env *ir.Env, at slopesAt, entry int) (slope tensor.Number, found bool) {
	slopeAt := func(x tensor.Number) tensor.Number {
		if to, continuous := d.moved(env, at, x, entry); continuous {
			return to.slopes[entry]
		}
		return tensor.Number{Frac: math.NaN()}
	}
	first, second, scale := slopeAt(near), slopeAt(nearer), at.scale()
	rise, opposed := second.Sub(first), at.slopes[entry].IsNaN()
	switch {
	case rise.IsNaN():
		return slope, false
	case !agree(first, second, scale, 1e-8):
		// Two roots that cancel leave only their rounding, which grows as fast as a root's slope.
		growsAsLog := second.Abs().Cmp(first.Abs().Add(scale).Mul(powerOfTwo(60))) < 0
		return tensor.NumberOf(math.Copysign(math.Inf(1), rise.Frac)), growsAsLog || !opposed
	case opposed && d.hasRoots: // they may have swamped the other terms before they cancelled
		return first, agree(first, slopeAt(powerOfTwo(-50)), scale, 1e-4)
	}
	return first, true
}

// scale returns the size below whose rounding a slope is as good as 0.
func (at slopesAt) scale() tensor.Number {
	scale := at.value.Abs()
	for _, slope := range at.slopes {
		if !slope.IsNaN() && !slope.IsInf() && slope.Abs().Cmp(scale) > 0 {
			scale = slope.Abs()
		}
	}
	if scale.IsZero() {
		return tensor.NumberOf(1)
	}
	return scale
}

// agree reports whether two numbers differ by at most a share of the first and a scale together.
func agree(x, y, scale tensor.Number, share float64) bool {
	difference := x.Sub(y).Abs()
	return !difference.IsNaN() && !difference.IsInf() && difference.Cmp(x.Abs().Add(scale).Mul(tensor.NumberOf(share))) <= 0
}
