package typecheck

// This file checks the numbers in a model that may follow the index of a rolled loop: subscripts, and conditions.

import (
	"math"
	"slices"
	"sort"

	"sdc/ast"
	"sdc/eval/ir"
	"sdc/eval/tensor"
	"sdc/typecheck/typed"
)

// subscripts checks indices, and returns those of each variable that they name.
func (b *modelBuilder) subscripts(e ast.Expr, indices []ast.Expr) (each [][]typed.Subscript) {
	first, offsets := make([]typed.Subscript, len(indices)), make(typed.Region, len(indices))
	for d, index := range indices {
		from, to := ends(index)
		first[d] = b.subscript(from)
		last := first[d]
		if to != from {
			last = b.subscript(to)
		}
		repeated := slices.ContainsFunc(first[:d], func(s typed.Subscript) bool { return s.Loop == last.Loop })
		if last.Loop != first[d].Loop || last.Loop != nil && repeated {
			b.requireUnrolled()
		}
		offsets[d] = typed.Span{From: first[d].Offset, To: last.Offset}
	}
	if offsets.Size() == 1 {
		return [][]typed.Subscript{first}
	}
	b.limitWires(e, float64(offsets.Size()))
	for at := range offsets.Each {
		index := slices.Clone(first)
		for d := range index {
			index[d].Offset = at[d].From
		}
		each = append(each, index)
	}
	return each
}

func (b *modelBuilder) subscript(e ast.Expr) typed.Subscript {
	if b.unobserved { // the first round has been through the whole checker
		if x := b.offset(e); x == math.Trunc(x) && math.Abs(x) < 1<<53 {
			return typed.Subscript{Offset: int(x)}
		}
	}
	n := b.whole(e)
	if len(b.loops) > 0 && !n.known() {
		if l, ok := n.Linear(); ok && len(l.Terms) == 1 && l.Terms[0].Stride == 1 && b.loopOf(l.Terms[0].Index) != nil {
			return typed.Subscript{Loop: l.Terms[0].Index, Offset: l.Constant}
		}
		b.needLoops(n)
	}
	return typed.Subscript{Offset: int(b.static(e, n))}
}

// offset returns the value of known numbers added and subtracted, or else NaN. It is only a quick way to t - 1.
func (c *Checker) offset(e ast.Expr) float64 {
	switch e := e.(type) {
	case *ast.Number:
		return e.Value
	case *ast.Ident:
		if b := c.scope.lookup(e.Name); b != nil {
			if n, ok := b.value.(*number); ok && n.known() {
				return n.float()
			}
		}
	case *ast.Chain:
		if len(e.Ops) == 1 && e.Ops[0].Op == ast.Plus {
			return c.offset(e.Operands[0]) + c.offset(e.Operands[1])
		} else if len(e.Ops) == 1 && e.Ops[0].Op == ast.Minus {
			return c.offset(e.Operands[0]) - c.offset(e.Operands[1])
		}
	}
	return math.NaN()
}

// decide checks the condition of an if. In a rolled loop it must be the same in every round, or the loop is cut.
func (b *modelBuilder) decide(e ast.Expr) bool {
	n := b.number(e)
	if len(b.loops) > 0 {
		if x, ok := b.steady(&n.Num); ok {
			return !x.IsZero()
		}
		b.needLoops(n)
	}
	return b.static(e, n) != 0
}

// steady returns the value of a number that follows indices only through comparisons such as t > 1.
func (b *modelBuilder) steady(n *typed.Num) (x tensor.Number, ok bool) {
	switch {
	case n == nil:
		return x, true
	case n.Op == typed.Const:
		return n.Value, true
	case n.Op == typed.Choose:
		if x, ok = b.steady(n.A); ok && x.IsZero() {
			return b.steady(n.Rest[1])
		} else if ok {
			return b.steady(n.Rest[0])
		}
	case n.Op == typed.Apply:
		if x, ok = b.compared(n); ok {
			return x, true
		}
		if x, ok = b.steady(n.A); ok {
			y, ok := b.steady(n.B)
			x = n.Fn.Apply(x, y)
			return x, ok && !math.IsNaN(x.Frac)
		}
	}
	return x, false
}

// compared returns the value of a comparison of one index with a number. If that changes, the loop is cut there.
func (b *modelBuilder) compared(n *typed.Num) (x tensor.Number, ok bool) {
	if n.Fn != ir.Equal && n.Fn != ir.NotEqual && n.Fn != ir.Less && n.Fn != ir.LessEqual || n.A.Op != typed.Const && n.B.Op != typed.Const {
		return x, false
	}
	moving, fixed := n.A, n.B
	if moving.Op == typed.Const {
		moving, fixed = fixed, moving
	}
	line, ok := moving.Linear()
	if !ok || len(line.Terms) != 1 || b.loopOf(line.Terms[0].Index) == nil {
		return x, false
	}
	l := b.loopOf(line.Terms[0].Index)
	at := func(round int) tensor.Number {
		return tensor.NumberOf(float64(line.Constant + line.Terms[0].Stride*(l.From+round)))
	}
	side := func(round int) [2]tensor.Number {
		return [2]tensor.Number{ir.Less.Apply(at(round), fixed.Value), ir.Equal.Apply(at(round), fixed.Value)}
	}
	if same := sort.Search(l.Len(), func(round int) bool { return side(round) != side(0) }); same < l.Len() {
		l.cut = l.From + same
		panic(abandon{})
	}
	if moving == n.A {
		return n.Fn.Apply(at(0), fixed.Value), true
	}
	return n.Fn.Apply(fixed.Value, at(0)), true
}
