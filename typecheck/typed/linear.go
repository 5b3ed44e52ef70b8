package typed

import (
	"math"
	"slices"

	"sdc/eval/ir"
)

// A Linear is a whole number plus whole multiples of some indices.
type Linear struct {
	Constant int
	Terms    []Term
}

// A Term is Stride times an index.
type Term struct {
	Index  *Index
	Stride int
}

// greatestCoefficient keeps the arithmetic of a Linear exact, in an int and in a float64.
const greatestCoefficient = 1 << 31

// Linear returns n as a linear function of indices that are whole numbers, if it is one.
func (n *Num) Linear() (l Linear, ok bool) {
	switch {
	case n.Op == Const:
		x := n.Value.Float()
		return Linear{Constant: int(x)}, n.Value.IsWhole() && math.Abs(x) < greatestCoefficient
	case n.Op == Current:
		return Linear{Terms: []Term{{n.Index, 1}}}, n.Index.Whole
	case n.Op != Apply:
		return l, false
	}
	a, ok := n.A.Linear()
	b := Linear{}
	if ok && n.B != nil {
		b, ok = n.B.Linear()
	}
	switch {
	case n.Fn == ir.Whole, n.Fn == ir.Add:
		l = a.Plus(1, b)
	case n.Fn == ir.Sub:
		l = a.Plus(-1, b)
	case n.Fn == ir.Neg:
		l = l.Plus(-1, a)
	case n.Fn == ir.Mul && a.Terms == nil:
		l = l.Plus(a.Constant, b)
	case n.Fn == ir.Mul && b.Terms == nil:
		l = l.Plus(b.Constant, a)
	default:
		return l, false
	}
	large := func(x int) bool { return max(x, -x) >= greatestCoefficient }
	return l, ok && !large(l.Constant) && !slices.ContainsFunc(l.Terms, func(t Term) bool { return large(t.Stride) })
}

// Plus returns l plus a multiple of another.
func (l Linear) Plus(times int, other Linear) Linear {
	sum := Linear{l.Constant + times*other.Constant, slices.Clone(l.Terms)}
	for _, t := range other.Terms {
		if i := slices.IndexFunc(sum.Terms, func(mine Term) bool { return mine.Index == t.Index }); i >= 0 {
			sum.Terms[i].Stride += times * t.Stride
		} else {
			sum.Terms = append(sum.Terms, Term{t.Index, times * t.Stride})
		}
	}
	return sum
}
