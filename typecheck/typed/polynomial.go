package typed

// This file writes a number as a polynomial in the real variables of a formula, of degree 2 at most.

import (
	"cmp"
	"slices"

	"sdc/eval/ir"
	"sdc/eval/tensor"
)

// A Monomial is a coefficient times two variables, which are counted from 1. A 0 stands for the number 1.
// First is never greater than Second.
type Monomial struct {
	First, Second int
	Coefficient   *Num
}

// A Polynomial is a sum of monomials, in order, whose coefficients have none of the variables.
type Polynomial []Monomial

// Degree returns 0, 1 or 2.
func (p Polynomial) Degree() int {
	if len(p) == 0 {
		return 0
	}
	last := p[len(p)-1]
	return min(last.First, 1) + min(last.Second, 1)
}

// An Expander finds polynomials in some variables.
type Expander struct {
	variables map[*Index]int
	// found has nil for a number that is no polynomial.
	found map[*Num]Polynomial
}

// NewExpander returns an expander for some variables.
func NewExpander(variables []*Index) *Expander {
	x := &Expander{variables: map[*Index]int{}, found: map[*Num]Polynomial{}}
	for i, index := range variables {
		x.variables[index] = i + 1
	}
	return x
}

var (
	zero = &Num{}
	one  = &Num{Value: tensor.NumberOf(1), Bounds: Bounds{1, 1}}
)

// Variables returns how many variables there are.
func (x *Expander) Variables() int { return len(x.variables) }

// Polynomial returns n as a polynomial of some degree at most, or nil if it is not written as one.
func (x *Expander) Polynomial(n *Num, degree int) Polynomial {
	if p := x.expand(n); p.Degree() <= degree {
		return p
	}
	return nil
}

func (x *Expander) expand(n *Num) Polynomial {
	if !n.Real {
		return Polynomial{{Coefficient: n}}
	}
	p, ok := x.found[n]
	if !ok {
		p = x.expandNew(n)
		x.found[n] = p
	}
	return p
}

func (x *Expander) isConstant(n *Num) bool { return !n.Real || x.Polynomial(n, 0) != nil }

func (x *Expander) expandNew(n *Num) Polynomial {
	if n.Op == Current && x.variables[n.Index] > 0 {
		return Polynomial{{0, x.variables[n.Index], one}}
	}
	varying := 0
	for operand := range n.Operands {
		if operand.Real && x.expand(operand) == nil {
			return nil
		} else if !x.isConstant(operand) {
			varying++
		}
	}
	switch {
	case varying == 0:
		return Polynomial{{Coefficient: n}}
	case n.Op == Apply:
		return x.applied(n)
	case n.Op == Choose && x.isConstant(n.A):
		return zip(x.expand(n.Rest[0]), x.expand(n.Rest[1]), func(a, b *Num) *Num {
			return like(n, Num{Op: Choose, A: n.A, NumDetail: &NumDetail{Rest: []*Num{a, b}}})
		})
	case n.Op == Total && varying == 1 && !x.isConstant(n.A):
		return zip(x.expand(n.A), nil, func(a, _ *Num) *Num { return like(n, Num{Op: Total, A: a, NumDetail: n.NumDetail}) })
	}
	return nil
}

func (x *Expander) applied(n *Num) Polynomial {
	a := x.expand(n.A)
	switch {
	case n.Fn == ir.Neg:
		return zip(a, nil, func(a, _ *Num) *Num { return apply(n, ir.Neg, a, nil) })
	case n.Fn == ir.Add, n.Fn == ir.Sub:
		return sum(n, n.Fn, a, x.expand(n.B))
	case n.Fn == ir.Mul:
		return product(n, a, x.expand(n.B))
	case n.Fn == ir.Div && x.isConstant(n.B):
		return zip(a, nil, func(a, _ *Num) *Num { return apply(n, ir.Div, a, n.B) })
	case n.Fn == ir.Pow && n.B.Op == Const && n.B.Value.Float() == 1:
		return a
	case n.Fn == ir.Pow && n.B.Op == Const && n.B.Value.Float() == 2:
		return product(n, a, a)
	}
	return nil
}

// like returns a new number that errors put at the place of n.
func like(n *Num, made Num) *Num {
	made.Place, made.Reads, made.Real, made.Bounds = n.Place, n.Reads, n.Real, Unbounded()
	return &made
}

func apply(at *Num, fn ir.Fn, a, b *Num) *Num {
	switch {
	case fn == ir.Add && a == zero, fn == ir.Mul && a == one:
		return b
	case (fn == ir.Add || fn == ir.Sub) && b == zero, fn == ir.Mul && b == one:
		return a
	}
	return like(at, Num{Op: Apply, Fn: fn, A: a, B: b})
}

func sum(at *Num, fn ir.Fn, p, q Polynomial) Polynomial {
	return zip(p, q, func(a, b *Num) *Num { return apply(at, fn, a, b) })
}

func product(at *Num, p, q Polynomial) (all Polynomial) {
	if p.Degree()+q.Degree() > 2 {
		return nil
	}
	if len(p) > len(q) {
		p, q = q, p
	}
	for _, a := range p {
		terms := make(Polynomial, len(q))
		for i, b := range q {
			first, second := max(a.First, b.First, min(a.Second, b.Second)), max(a.Second, b.Second)
			terms[i] = Monomial{first, second, apply(at, ir.Mul, a.Coefficient, b.Coefficient)}
		}
		if slices.SortFunc(terms, order); all != nil {
			terms = sum(at, ir.Add, all, terms)
		}
		all = terms
	}
	return all
}

func order(a, b Monomial) int { return cmp.Or(a.First-b.First, a.Second-b.Second) }

// zip combines the coefficients that two polynomials have for each monomial of either.
func zip(p, q Polynomial, combine func(a, b *Num) *Num) Polynomial {
	both := make(Polynomial, 0, len(p)+len(q))
	for len(p)+len(q) > 0 {
		var m Monomial
		switch {
		case len(q) == 0 || len(p) > 0 && order(p[0], q[0]) < 0:
			m, p = Monomial{p[0].First, p[0].Second, combine(p[0].Coefficient, zero)}, p[1:]
		case len(p) == 0 || order(p[0], q[0]) > 0:
			m, q = Monomial{q[0].First, q[0].Second, combine(zero, q[0].Coefficient)}, q[1:]
		default:
			m, p, q = Monomial{p[0].First, p[0].Second, combine(p[0].Coefficient, q[0].Coefficient)}, p[1:], q[1:]
		}
		both = append(both, m)
	}
	return both
}

// Exponent returns the logarithm of n as a polynomial's number, if n is written as a multiple of its exp, and else nil.
func (x *Expander) Exponent(n *Num) *Num {
	switch {
	case x.isConstant(n):
		return apply(n, ir.Log, n, nil)
	case n.Op != Apply:
		return nil
	case n.Fn == ir.Exp && x.expand(n.A) != nil:
		return n.A
	case n.Fn != ir.Mul && n.Fn != ir.Div:
		return nil
	}
	a, b := x.Exponent(n.A), x.Exponent(n.B)
	switch {
	case a == nil || b == nil:
		return nil
	case n.Fn == ir.Mul:
		return apply(n, ir.Add, a, b)
	}
	return apply(n, ir.Sub, a, b)
}
