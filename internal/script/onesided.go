package script

// This file finds the slope at an entry that is 0 as a limit, from the slopes where that entry is very near 0.
// Those go as a·log x + b for entropies, and as a power of x for roots.

import (
	"cmp"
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
	if d.hasRoots && d.hidesSlope(env, at) {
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

// hidesSlope reports whether some finite slope is not between those just beside it, where the function has a value.
// Then 0·∞ was taken for 0. It leaves out the entries that are 0 and cannot be less, whose limits can be found.
func (d *derivative) hidesSlope(env *ir.Env, at slopesAt) bool {
	var doubted []int
	for i, slope := range at.slopes {
		if hasLimit := at.args[0].At(i).IsZero() && d.startsAtZero(); !hasLimit && !slope.IsNaN() && !slope.IsInf() {
			doubted = append(doubted, i)
		}
	}
	var sides []slopesAt
	all, scale := slices.Clone(doubted), at.scale()
	for _, direction := range [2]float64{1, -1} {
		if len(doubted) == 0 {
			return false
		}
		if side, continuous := d.beside(env, at, direction, all); continuous {
			sides = append(sides, side)
			doubted = slices.DeleteFunc(doubted, func(i int) bool { return agree(at.slopes[i], side.slopes[i], scale, 1e-3) })
		}
	}
	atKink := func(i int) bool {
		return len(sides) == 2 && at.slopes[i].Cmp(sides[0].slopes[i]) != at.slopes[i].Cmp(sides[1].slopes[i])
	}
	return sides != nil && len(slices.DeleteFunc(doubted, atKink)) > 0
}

// beside runs the function with some entries of the param moved a very little in one direction, as runAt does.
func (d *derivative) beside(env *ir.Env, at slopesAt, direction float64, entries []int) (to slopesAt, continuous bool) {
	param := numbersOf(at.args[0])
	for _, i := range entries {
		share := direction * float64(1+i%3) * 0x1p-44 // they differ, so that a norm does not undo them
		param[i] = param[i].Add(cmp.Or(param[i].Abs(), near).Mul(tensor.NumberOf(share)))
	}
	if bounds, x := d.param.Declared.Range, param[0].Float(); bounds != nil && (x < bounds[0] || x > bounds[1]) {
		return to, false
	}
	return d.runAt(env, at, param)
}

// startsAtZero reports whether 0 is the least value that an entry of the param may have.
func (d *derivative) startsAtZero() bool {
	box := d.param.Declared
	return box.Range == nil && !box.Signed() || box.Range != nil && box.Range[0] == 0
}

// moved is runAt, with some entries of the param at x.
func (d *derivative) moved(env *ir.Env, from slopesAt, x tensor.Number, entries ...int) (to slopesAt, continuous bool) {
	param := numbersOf(from.args[0])
	for _, i := range entries {
		param[i] = x
	}
	return d.runAt(env, from, param)
}

// runAt runs the function at another value of the param. It reports whether the function's value is still what it was.
func (d *derivative) runAt(env *ir.Env, from slopesAt, param []tensor.Number) (to slopesAt, continuous bool) {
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
