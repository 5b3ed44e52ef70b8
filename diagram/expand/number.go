package expand

// This file expands numbers and points: into constants where they are known, and else into boxes.

import (
	"slices"

	"sdc/diagram"
	"sdc/eval/formula"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// known returns the value of n, unless only running tells it.
func (x *expander) known(n *typed.Num) (tensor.Number, bool) {
	if n.Reads {
		return tensor.Number{}, false
	}
	value, known, err := formula.Evaluate(x.ctx, n, x.scope, x.caller)
	if err != nil {
		panic(failure{err})
	}
	return value, known
}

// with expands e with a known value for one more index.
func (x *expander) with(index *typed.Index, value formula.Rounded, e *typed.Expr) *diagram.Diagram {
	outer := x.scope
	x.scope = outer.WithRounded(index, value.Value, value.Exact)
	d := x.expr(e)
	x.scope = outer
	return d
}

// InfiniteScalar is the error for an infinite number where a non-negative diagram is needed.
const InfiniteScalar = "this number is infinite, but a non-negative diagram is finite"

func (x *expander) scalar(e *typed.Expr) *diagram.Diagram {
	x.spend(e, nodeCost-1)
	if x.shapeOnly {
		return diagram.Number(1)
	}
	n := e.Num
	if value, known := x.known(n); known {
		if e.Op == typed.OpScalar && value.IsInf() {
			x.failf(e, "%s", InfiniteScalar)
		}
		return diagram.Rounded(value, formula.Exact(n, x.scope))
	}
	box := diagram.Box{}
	if e.Op == typed.OpNumber && (!x.env.Signs || n.Reads || x.holds(isSigned(n))) {
		box.Kind = diagram.Extended
	}
	reads := x.reads(n)
	if reads != nil {
		box.Computed = true
		box.Equals = x.asScalar(n, reads, map[*typed.Num]*diagram.Diagram{})
	}
	return x.define(e, box, Definition{Num: n, Reads: reads})
}

// asScalar returns a number as a diagram made of the scalars that it reads, or nil if it needs more than diagrams have.
func (x *expander) asScalar(n *typed.Num, reads []Read, made map[*typed.Num]*diagram.Diagram) *diagram.Diagram {
	if d, ok := made[n]; ok {
		return d
	}
	switch {
	case !n.Reads:
		if value, known, err := formula.Evaluate(x.ctx, n, x.scope, x.caller); known && err == nil {
			return diagram.Rounded(value, formula.Exact(n, x.scope))
		}
	case n.Op == typed.Entry && len(n.Rest) == 0:
		return reads[slices.IndexFunc(reads, func(r Read) bool { return r.Expr == n.Read.Of })].Diagram
	case n.Op == typed.Apply:
		var args []*diagram.Diagram
		for operand := range n.Operands {
			args = append(args, x.asScalar(operand, reads, made))
		}
		if made[n] = nil; !slices.Contains(args, nil) {
			made[n] = applied(n.Fn, args[0], args[len(args)-1])
		}
	}
	return made[n]
}

func applied(fn ir.Fn, a, b *diagram.Diagram) *diagram.Diagram {
	const greatestPower = 64
	switch power := b.Value.Float(); {
	case fn == ir.Neg:
		return diagram.Negate(a)
	case fn == ir.Add:
		return diagram.Sum(nil, a, b)
	case fn == ir.Sub:
		return diagram.Sum(nil, a, diagram.Negate(b))
	case fn == ir.Mul:
		return diagram.Par(a, b)
	case fn == ir.Div:
		return diagram.Quotient(nil, a, b)
	case fn == ir.Exp:
		return diagram.Exp(nil, a)
	case fn == ir.Log && !a.Signed:
		return diagram.Log(a)
	case fn == ir.Pow && b.Op == diagram.OpNumber && b.Exact == nil && b.Value.IsWhole() && power >= 0 && power <= greatestPower:
		return diagram.Repeat(int(power), a)
	}
	return nil
}

// isSigned returns the number that is 1 if n is negative or infinite.
func isSigned(n *typed.Num) *typed.Num {
	apply := func(fn ir.Fn, a, b *typed.Num) *typed.Num {
		return &typed.Num{Op: typed.Apply, Fn: fn, A: a, B: b, Place: n.Place}
	}
	infinity := &typed.Num{Value: tensor.NumberOf(typed.Unbounded().High)}
	return apply(ir.Max, apply(ir.Less, n, &typed.Num{}), apply(ir.Equal, n, infinity))
}

func (x *expander) point(e *typed.Expr) *diagram.Diagram {
	box := diagram.Box{Out: e.Wires, Kind: diagram.Function}
	if x.shapeOnly {
		return x.define(e, box, Definition{})
	}
	flat := &typed.Num{Op: typed.Within, A: e.Num, Reads: e.Num.Reads, Place: e.Place, NumDetail: &typed.NumDetail{Wires: e.Wires}}
	if e.Op == typed.OpDatum {
		flat.Op, flat.Data = typed.Datum, e.Data
	} else if slices.ContainsFunc(e.Wires, func(w *diagram.Wire) bool { return !w.Sized() }) {
		x.failf(e, "this point is on the rounds of a record that never ran")
	}
	if e.Wires.Continuous() {
		return x.realDatum(e, flat)
	}
	value, known := x.known(flat)
	if !known {
		if d := x.stepPoint(e); d != nil {
			return d
		}
		return x.define(e, box, Definition{Num: flat, Reads: x.reads(flat)})
	}
	if len(e.Wires) == 1 {
		return x.points.State(e.Wires[0], int(value.Float()))
	}
	parts := make([]*diagram.Diagram, len(e.Wires))
	for i, position := range e.Wires.AppendPositions(nil, int(value.Float())) {
		parts[i] = x.points.State(e.Wires[i], position)
	}
	return diagram.Par(parts...)
}
