package tensor

// This file contracts small tables.

import (
	"math"
	"slices"
	"unsafe"

	"sdc/eval/tensor/kernel"
)

// at is x[i] with no check of bounds, which ContractInto has made once for all.
func at(x *float64, i int32) *float64 { return (*float64)(unsafe.Add(unsafe.Pointer(x), int(i)*8)) }

func (o *offset) product(a, b *float64) float64 { return *at(a, o.a) * *at(b, o.b) }

// rank orders products that are not negative as integers, which compare without a branch.
func (o *offset) rank(a, b *float64) int64 { return int64(math.Float64bits(o.product(a, b))) }

// NewSmallProduct is NewSmall for ContractInto.
func NewSmallProduct(axes []Axis, reduce Reduce) *Small {
	const leastForVectors = 48
	k := NewSmall(axes)
	work := len(k.outputs) * len(k.terms)
	k.exchanged = !slices.ContainsFunc(k.outputs, func(o offset) bool { return o.a != 0 || o.b != o.c })
	if work >= leastForLine && (k.exchanged || !slices.ContainsFunc(k.outputs, func(o offset) bool { return o.b != 0 || o.a != o.c })) {
		k.line = kernel.ShortLineFor(len(k.outputs), reduce)
	}
	if k.isZip() {
		k.loop = zipLoop(len(k.outputs))
	}
	if k.isSquare() {
		k.chain = kernel.ShortChainFor(len(k.outputs), reduce)
	}
	switch {
	case k.loop != nil:
	case k.line != nil:
		k.lineTerms = make([][2]int32, len(k.terms))
		for i, t := range k.terms {
			if k.lineTerms[i] = [2]int32{t.a, t.b}; k.exchanged {
				k.lineTerms[i] = [2]int32{t.b, t.a}
			}
		}
	case work >= leastForVectors:
		k.vectors = kernel.Prepare(axes, reduce)
	default:
		k.loop = loopFor(len(k.terms), reduce)
	}
	return k
}

// isZip reports whether k multiplies two runs, entry by entry.
func (k *Small) isZip() bool {
	return len(k.terms) == 1 && !slices.ContainsFunc(k.outputs, func(o offset) bool { return o.a != o.c || o.b != o.c })
}

// ContractInto is Contract, with a read from an offset on. For a missing b, pass a table of one 1.
func (w *Workspace) ContractInto(c *Table, k *Small, a *Table, offset int, b *Table) bool {
	if a.irregular() || b.irregular() || !within(a, offset, k.last.a) {
		return false
	}
	c.exp = a.exp + b.exp
	_, _ = b.data[k.last.b], c.data[k.last.c]
	var m magnitudes
	if k.loop != nil {
		m = k.loop(k, unsafe.SliceData(c.data), &a.data[offset], unsafe.SliceData(b.data))
	} else {
		m = w.byVectors(k, c.data, a.data[offset:], b.data)
	}
	return c.bound(m) || w.resettle(c)
}

// byVectors fills c and measures it, for a shape that has no loop.
func (w *Workspace) byVectors(k *Small, c, a, b []float64) magnitudes {
	if k.line == nil {
		k.vectors.Run(w.workers, c, a, b)
		return between(kernel.Range(c))
	}
	if k.exchanged {
		a, b = b, a
	}
	return between(k.line(c[:k.last.c+1], unsafe.SliceData(a), unsafe.SliceData(b), k.lineTerms))
}

// between returns the magnitudes of what kernel.Range has found.
func between(least, greatest float64) magnitudes {
	if greatest == 0 {
		return magnitudes{}
	}
	return magnitudes{}.with(least).with(greatest)
}

// A smallLoop fills c, and measures it. There is one for each of the fewest numbers of terms, with those unrolled.
type smallLoop func(k *Small, c, a, b *float64) magnitudes

func loopFor(terms int, reduce Reduce) smallLoop {
	switch {
	case terms == 1:
		return products
	case reduce == Sum && terms == 2:
		return sumsOfTwo
	case reduce == Sum && terms <= 4:
		return sumsOfFew
	case reduce == Sum:
		return sums
	case terms == 2:
		return maximaOfTwo
	case terms <= 4:
		return maximaOfFew
	}
	return maxima
}

// zipLoop returns the loop that multiplies two runs of n entries by vectors, or nil.
func zipLoop(n int) smallLoop {
	zip := kernel.ShortZipFor(n)
	if zip == nil {
		return nil
	}
	return func(_ *Small, c, a, b *float64) magnitudes { return between(zip(unsafe.Slice(c, n), a, b)) }
}

func products(k *Small, c, a, b *float64) (m magnitudes) {
	for _, o := range k.outputs {
		x := o.product(a, b)
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

func sumsOfTwo(k *Small, c, a, b *float64) (m magnitudes) {
	a1, b1 := at(a, k.terms[1].a), at(b, k.terms[1].b)
	for _, o := range k.outputs {
		x := o.product(a, b) + o.product(a1, b1)
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

// sumsOfFew takes three terms or four.
func sumsOfFew(k *Small, c, a, b *float64) (m magnitudes) {
	t := k.terms
	for _, o := range k.outputs {
		a, b := at(a, o.a), at(b, o.b)
		y := t[2].product(a, b)
		if len(t) > 3 {
			y += t[3].product(a, b)
		}
		x := *a**b + t[1].product(a, b) + y
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

func sums(k *Small, c, a, b *float64) (m magnitudes) {
	for _, o := range k.outputs {
		a, b, x := at(a, o.a), at(b, o.b), 0.0
		for _, t := range k.terms {
			x += t.product(a, b)
		}
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

func maximaOfTwo(k *Small, c, a, b *float64) (m magnitudes) {
	a1, b1 := at(a, k.terms[1].a), at(b, k.terms[1].b)
	for _, o := range k.outputs {
		x := math.Float64frombits(uint64(max(o.rank(a, b), o.rank(a1, b1))))
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

// maximaOfFew takes three terms or four.
func maximaOfFew(k *Small, c, a, b *float64) (m magnitudes) {
	t := k.terms
	for _, o := range k.outputs {
		a, b := at(a, o.a), at(b, o.b)
		best := max(max(t[2].rank(a, b), t[len(t)-1].rank(a, b)), max(t[0].rank(a, b), t[1].rank(a, b)))
		x := math.Float64frombits(uint64(best))
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}

func maxima(k *Small, c, a, b *float64) (m magnitudes) {
	for _, o := range k.outputs {
		a, b, best := at(a, o.a), at(b, o.b), int64(0)
		for _, t := range k.terms {
			best = max(best, t.rank(a, b))
		}
		x := math.Float64frombits(uint64(best))
		*at(c, o.c), m = x, m.with(x)
	}
	return m
}
