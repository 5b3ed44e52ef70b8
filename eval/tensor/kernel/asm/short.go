// This file generates the products of small tables. ../short.go says what they do.

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const lessEqual = U8(2)

func (r reduction) shortLine() {
	r.routine("shortLine"+r.kind, "func(c []float64, matrix, vector *float64, terms [][2]int32) (least, greatest float64)", func() {
		c, n, first, end := base("c"), length("c"), base("terms"), length("terms")
		matrix, vector := Load(Param("matrix"), GP64()), Load(Param("vector"), GP64())
		LEAQ(entry(first, end), end)
		r.measured(c, n, []int{4, 2, 1}, func(at Register, vectors int) []VecVirtual {
			acc, term, from := r.zeros(vectors), load(first), GP64()
			LEAQ(entry(matrix, at), from)
			while(func() { CMPQ(term, end) }, func() {
				i, j := GP64(), GP64()
				MOVLQSX(Mem{Base: term}, i)
				MOVLQSX(Mem{Base: term, Disp: 4}, j)
				x := r.broadcast(entry(vector, j))
				for k := range acc {
					r.accumulate(acc[k], x, r.apply(VMOVUPD, entry(from, i).Offset(8*r.lanes*k)))
				}
				ADDQ(U8(8), term)
			})
			return acc
		})
	})
}

func (r reduction) shortChain() {
	r.routine("shortChain"+r.kind, "func(rows *float64, n int, matrices *float64, offsets []int32) (done int)", func() {
		n, vector, matrices := Load(Param("n"), GP64()), Load(Param("rows"), GP64()), Load(Param("matrices"), GP64())
		offsets, count := base("offsets"), length("offsets")
		// A row past the last is the first again. It is multiplied by 0.
		zero := GP64()
		XORQ(zero, zero)
		rows := each(4, func(i int) GPVirtual {
			row := GP64()
			IMUL3Q(U8(i), n, row)
			CMPQ(n, U8(i))
			CMOVQLE(zero, row)
			LEAQ(entry(matrices, row), row)
			return row
		})
		mask, magnitude, least, greatest := r.firstLanes(load(n)), r.bits(math.MaxInt64), r.constant(0x1p-240), r.constant(0x1p240)
		x, none, done := strip{r.isa, zero, 1, mask}.load(Mem{Base: vector}, 0), r.zero(), zero
		combine := map[string]func(...Op){"Sum": VADDPD, "Max": VMAXPD}[r.kind]
		end := newLabel("end")
		while(func() { CMPQ(done, count) }, func() {
			offset, outside := GP64(), GP32()
			MOVLQSX(Mem{Base: offsets, Index: done, Scale: 4}, offset)
			terms := each(4, func(i int) VecVirtual {
				row := strip{r.isa, offset, 1, mask}
				return r.apply(VMULPD, row.load(row.in(rows[i]), 0), r.apply(VPERMPD, U8(0x55*i), x))
			})
			combine(r.apply(combine, terms[0], terms[1]), r.apply(combine, terms[2], terms[3]), x)
			LEAQ(entry(vector, n), vector)
			VMOVUPD(x, Mem{Base: vector})
			INCQ(done)
			size := r.apply(VANDPD, magnitude, x)
			small := r.apply(VANDPD, r.compare(size, less, least), r.compare(size, notEqual, none))
			VMOVMSKPD(r.apply(VORPD, small, r.compare(greatest, less, size)), outside)
			TESTL(outside, outside)
			JNZ(LabelRef(end))
		})
		Label(end)
		Store(done, ReturnIndex(0))
	})
}

func (v isa) trace() {
	v.routine("trace", "func(t *byte, from, length, stretches int)", func() {
		t := Load(Param("t"), GP64())
		field := func(name string) Mem { return Mem{Symbol: Symbol{Name: "Trace_" + name}, Base: t} }
		x, y, width, stride := field("X"), field("Y"), load(field("Width")), field("Stride")
		positions, offsets, slack := load(field("Positions")), load(field("Offsets")), v.broadcast(field("Slack"))
		first, length, end := Load(Param("from"), GP64()), Load(Param("length"), GP64()), Load(Param("stretches"), GP64())
		IMULQ(length, end)
		ADDQ(first, end)
		ends, lengths := spill(end), spill(length)
		ADDQ(first, length)
		last := spill(length)
		// The last vector of a row starts at tail, and has a mask.
		tail, rest := GP64(), load(width)
		LEAQ(Mem{Base: width, Disp: -1}, tail)
		ANDQ(I8(-v.lanes), tail)
		SUBQ(tail, rest)
		partial := strip{v, tail, 1, v.firstLanes(rest)}
		origin := GP64()
		XORQ(origin, origin)
		start := spill(origin)
		magnitude, lowest, zero := v.bits(math.MaxInt64), v.constant(math.Inf(-1)), v.zero()
		while(func() { CMPQ(first, last) }, func() {
			i := load(first)
			while(func() { CMPQ(i, ends) }, func() {
				a, b, at, best := GP64(), load(i), GP64(), GP64()
				VCVTTSD2SIQ(entry(positions, i), a)
				IMULQ(stride, a)
				MOVLQSX(Mem{Base: offsets, Index: i, Scale: 4}, at)
				ADDQ(at, a)
				SHLQ(U8(3), a)
				ADDQ(x, a)
				IMULQ(width, b)
				SHLQ(U8(3), b)
				ADDQ(y, b)
				product := func() VecVirtual { return v.apply(VMULPD, entry(b, at), v.apply(VMOVUPD, entry(a, at))) }
				final := v.apply(VMULPD, partial.load(partial.in(a), 0), partial.load(partial.in(b), 0))
				VBLENDVPD(partial.mask, final, lowest, final)
				top := v.apply(VMOVAPD, final)
				XORQ(at, at)
				while(func() { CMPQ(at, tail) }, func() {
					VMAXPD(product(), top, top)
					ADDQ(U8(v.lanes), at)
				})
				VMAXPD(v.apply(VPERMPD, U8(0x4e), top), top, top)
				VMAXPD(v.apply(VPERMILPD, U8(5), top), top, top)
				least := v.apply(VSUBPD, v.apply(VMULPD, slack, v.apply(VANDPD, magnitude, top)), top)
				// From the last vector to the first, any with a product that is near enough gives the position.
				search := func(products VecVirtual) {
					lanes, lane := GP64(), GP64()
					VMOVMSKPD(v.compare(least, lessEqual, products), lanes.As32())
					TZCNTQ(lanes, lane)
					ADDQ(at, lane)
					TESTQ(lanes, lanes)
					CMOVQNE(lane, best)
				}
				XORQ(best, best)
				search(final)
				while(func() { CMPQ(start, at) }, func() {
					SUBQ(U8(v.lanes), at)
					search(product())
				})
				chosen := XMM()
				VCVTSI2SDQ(best, zero.AsX(), chosen)
				VMOVSD(chosen, entry(positions, i).Offset(8))
				ADDQ(lengths, i)
			})
			INCQ(first)
		})
	})
}

func (v isa) shortZip() {
	v.routine("shortZip", "func(c []float64, a, b *float64) (least, greatest float64)", func() {
		a, b := Load(Param("a"), GP64()), Load(Param("b"), GP64())
		v.measured(base("c"), length("c"), []int{1}, func(at Register, _ int) []VecVirtual {
			return []VecVirtual{v.apply(VMULPD, entry(b, at), v.apply(VMOVUPD, entry(a, at)))}
		})
	})
}

// measured fills the n entries at c, which are at least one vector, with strips of each width in turn, and returns their range.
func (v isa) measured(c, n Register, widths []int, strip func(at Register, vectors int) []VecVirtual) {
	zero, magnitude, least, greatest := v.zero(), v.bits(math.MaxInt64), v.constant(math.Inf(1)), v.zero()
	at := GP64()
	fill := func(vectors int) {
		for k, x := range strip(at, vectors) {
			VMOVUPD(x, entry(c, at).Offset(8*v.lanes*k))
			VANDPD(magnitude, x, x)
			VMAXPD(x, greatest, greatest)
			v.update(v.compare(x, notEqual, zero), VMINPD, least, x)
		}
		ADDQ(U8(vectors*v.lanes), at)
	}
	XORQ(at, at)
	for _, vectors := range widths {
		while(func() {
			last := GP64()
			LEAQ(Mem{Base: at, Disp: vectors*v.lanes - 1}, last)
			CMPQ(last, n)
		}, func() { fill(vectors) })
	}
	// The last vector overlaps the one before, since the next step would have to wait for a masked store.
	while(func() { CMPQ(at, n) }, func() {
		LEAQ(Mem{Base: n, Disp: -v.lanes}, at)
		fill(1)
	})
	Store(v.fold(VMINPD, least), Return("least"))
	Store(v.fold(VMAXPD, greatest), Return("greatest"))
}
