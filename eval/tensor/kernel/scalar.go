// This file holds the inner loops that use no vectors. They take their places
// from lists of offsets, so many small axes cost no more than one large one.

package kernel

import (
	"math"
	"unsafe"
)

// at is &x[i] with no check of bounds, which Run has made once for all.
func at(x *float64, i int) *float64 { return (*float64)(unsafe.Add(unsafe.Pointer(x), i*8)) }

func (o offset) product(a, b *float64) float64 { return *at(a, o.a) * *at(b, o.b) }

func scalarBlockSum(k *block) {
	for _, row := range k.rows {
		scalarSum(&k.c[row.c], &k.a[row.a], &k.b[row.b], k.outputs[:k.cols], k.terms, k.add)
	}
}

func scalarBlockMax(k *block) {
	for _, row := range k.rows {
		scalarMax(&k.c[row.c], &k.a[row.a], &k.b[row.b], k.outputs[:k.cols], k.terms, k.add)
	}
}

// scalarSum sets each output to its sum of products, or adds that to it.
func scalarSum(c, a, b *float64, outputs, terms []offset, add bool) {
	if len(terms) <= 4 && !add {
		shortSums(c, a, b, outputs, terms)
		return
	}
	for ; len(outputs) >= 2; outputs = outputs[2:] {
		o := outputs[:2]
		a0, b0, a1, b1 := at(a, o[0].a), at(b, o[0].b), at(a, o[1].a), at(b, o[1].b)
		var x0, x1 float64
		if add {
			x0, x1 = *at(c, o[0].c), *at(c, o[1].c)
		}
		for _, t := range terms {
			x0 += t.product(a0, b0)
			x1 += t.product(a1, b1)
		}
		*at(c, o[0].c), *at(c, o[1].c) = x0, x1
	}
	for _, o := range outputs {
		var x float64
		if add {
			x = *at(c, o.c)
		}
		for _, t := range terms {
			x += *at(a, o.a+t.a) * *at(b, o.b+t.b)
		}
		*at(c, o.c) = x
	}
}

// shortSums is scalarSum unrolled for up to four terms, the first of which is always at 0.
func shortSums(c, a, b *float64, outputs, terms []offset) {
	term := func(i int) (_, _ *float64) { return at(a, terms[i].a), at(b, terms[i].b) }
	switch len(terms) {
	case 1:
		for _, o := range outputs {
			*at(c, o.c) = o.product(a, b)
		}
	case 2:
		a1, b1 := term(1)
		for _, o := range outputs {
			*at(c, o.c) = o.product(a, b) + o.product(a1, b1)
		}
	case 3:
		a1, b1 := term(1)
		a2, b2 := term(2)
		for _, o := range outputs {
			*at(c, o.c) = o.product(a, b) + o.product(a1, b1) + o.product(a2, b2)
		}
	case 4:
		a1, b1 := term(1)
		a2, b2 := term(2)
		a3, b3 := term(3)
		for _, o := range outputs {
			*at(c, o.c) = o.product(a, b) + o.product(a1, b1) + o.product(a2, b2) + o.product(a3, b3)
		}
	}
}

// scalarMax is scalarSum with the greatest product in place of the sum.
func scalarMax(c, a, b *float64, outputs, terms []offset, add bool) {
	for _, o := range outputs {
		var x int64
		if add {
			x = rank(*at(c, o.c))
		}
		a, b := at(a, o.a), at(b, o.b)
		for _, t := range terms {
			x = max(x, rank(t.product(a, b)))
		}
		*at(c, o.c) = ranked(x)
	}
}

// rank orders numbers that are not negative as integers, which compare without a branch.
func rank(x float64) int64   { return int64(math.Float64bits(x)) }
func ranked(x int64) float64 { return math.Float64frombits(uint64(x)) }

// sparseColumnSum is the sparse routine for one column.
func sparseColumnSum(k *block) {
	a, b := &k.a[0], &k.b[0]
	for _, row := range k.rows {
		var x float64
		for _, t := range k.terms[row.a:row.b] {
			x += t.product(a, b)
		}
		k.c[row.c] = x
	}
}

func sparseColumnMax(k *block) {
	a, b := &k.a[0], &k.b[0]
	for _, row := range k.rows {
		var x int64
		for _, t := range k.terms[row.a:row.b] {
			x = max(x, rank(t.product(a, b)))
		}
		k.c[row.c] = ranked(x)
	}
}
