package ir

// This file has the laws that shorten arithmetic on scalars without changing a result.

// apply is Map on scalars, by those laws.
func (b *Builder) apply(fn Fn, args ...*Value) *Value {
	if shorter := b.shorter(fn, args[0], args[len(args)-1]); shorter != nil {
		return shorter
	}
	return b.Map(fn, args...)
}

func (v *Value) isMap(fn Fn) bool { return v.Op == OpMap && v.Fn == fn && !v.Checked() }

// shorter returns fn of x and y with fewer instructions, or else nil.
func (b *Builder) shorter(fn Fn, x, y *Value) *Value {
	if (fn == Add || fn == Mul) && (x.Op == OpConst || x.isMap(Neg) && y.Op != OpConst) {
		x, y = y, x
	}
	switch {
	case fn == Mul && y.is(0):
		return y
	case fn == Mul && y.is(1), (fn == Add || fn == Sub) && y.is(0):
		return x
	case fn == Mul && y.is(-1):
		return b.apply(Neg, x)
	case fn == Neg && x.isMap(Neg):
		return x.Args[0]
	case fn == Add && y.isMap(Neg):
		return b.apply(Sub, x, y.Args[0])
	case fn == Sub && y.isMap(Neg):
		return b.apply(Add, x, y.Args[0])
	case fn == Sub && y.is(1) && x.isMap(Add) && x.Args[0].is(1) && x.Args[1].Op == OpRound: // the position of d[t]
		return x.Args[1]
	}
	return nil
}
