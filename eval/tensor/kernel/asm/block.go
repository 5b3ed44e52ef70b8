// This file generates the routines that compute a block of a contraction.
// ../portable.go says in plain Go what each one does.

package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A reduction is Sum or Max, on one instruction set.
type reduction struct {
	isa
	kind string
}

func (r reduction) combine(operands ...Op) {
	if r.kind == "Max" {
		VMAXPD(operands...)
	} else {
		VADDPD(operands...)
	}
}

func (r reduction) accumulate(acc, x, y VecVirtual) {
	if r.kind == "Max" {
		VMAXPD(r.apply(VMULPD, x, y), acc, acc)
	} else {
		VFMADD231PD(x, y, acc)
	}
}

// offsetSize is the size in bytes of kernel.offset.
const offsetSize = 24

// A block points to a kernel.block.
type block struct{ Register }

func (v isa) blockRoutine(name string, body func(block)) {
	v.routine(name, "func(p *byte)", func() { body(block{Load(Param("p"), GP64())}) })
}

func (p block) field(name string) Mem {
	return Mem{Symbol: Symbol{Name: "block_" + name}, Base: p.Register}
}

// offsetIn addresses the place in a table, "a", "b" or "c", that a kernel.offset holds.
func offsetIn(table string, offset Register, i int) Mem {
	return Mem{Symbol: Symbol{Name: "offset_" + table}, Base: offset, Disp: i * offsetSize}
}

// start returns the address in a table of the i-th row after row.
func (p block) start(table string, row Register, i int) GPVirtual {
	r := load(offsetIn(table, row, i))
	SHLQ(U8(3), r)
	ADDQ(p.field(table), r)
	return r
}

// item returns the address of the i-th offset of a list, "rows" or "terms".
func (p block) item(list string, i Mem) GPVirtual {
	r := GP64()
	IMUL3Q(U8(offsetSize), i, r)
	ADDQ(p.field(list), r)
	return r
}

func (p block) end(list string) Mem { return spill(p.item(list, p.field(list).Offset(8))) }

// step runs body on each offset from the first up to the end.
func step(first GPVirtual, end Op, body func(offset Register)) {
	while(func() { CMPQ(first, end) }, func() {
		body(first)
		ADDQ(U8(offsetSize), first)
	})
}

func (p block) eachRow(body func(row Register)) { step(load(p.field("rows")), p.end("rows"), body) }

// ifAdding runs body if the block adds to what c holds.
func (p block) ifAdding(body func()) {
	skip := newLabel("overwrite")
	CMPB(p.field("add"), U8(0))
	JEQ(LabelRef(skip))
	body()
	Label(skip)
}

// finish writes a strip of each row of c.
func (r reduction) finish(p block, s strip, row Register, accs ...[]VecVirtual) {
	c := each(len(accs), func(i int) Mem { return s.in(p.start("c", row, i)) })
	p.ifAdding(func() {
		for i, acc := range accs {
			for j, x := range acc {
				r.combine(s.load(c[i], j), x, x)
			}
		}
	})
	for i, acc := range accs {
		s.storeAll(c[i], acc)
	}
}

// tile keeps up to six rows by one panel of c in registers.
func (r reduction) tile() {
	r.blockRoutine("tile"+r.kind, func(p block) {
		widths := map[int][]int{4: {2}, 8: {4, 2}}[r.lanes] // the first is a panel
		row, rowsEnd, termsEnd := load(p.field("rows")), p.end("rows"), p.end("terms")
		for _, height := range []int{6, 4, 2, 1} {
			while(func() {
				last := GP64()
				LEAQ(Mem{Base: row, Disp: (height - 1) * offsetSize}, last)
				CMPQ(last, rowsEnd)
			}, func() {
				b := load(p.field("b"))
				r.sweep(p.field("cols"), widths, func(s strip) {
					a := each(height, func(i int) GPVirtual { return p.start("a", row, i) })
					accs := each(height, func(int) []VecVirtual { return r.zeros(s.vectors) })
					step(load(p.field("terms")), termsEnd, func(term Register) {
						ys := s.loadAll(entry(b, load(offsetIn("b", term, 0))))
						inA := load(offsetIn("a", term, 0))
						for i, acc := range accs {
							x := r.broadcast(entry(a[i], inA))
							for j, y := range ys {
								r.accumulate(acc[j], x, y)
							}
						}
					})
					r.finish(p, s, row, accs...)
					if s.vectors == widths[0] {
						LEAQ(entry(b, load(p.field("panel"))), b)
					} else {
						ADDQ(U32(8*r.lanes*s.vectors), b)
					}
				})
				ADDQ(U32(height*offsetSize), row)
			})
		}
	})
}

// stripStart returns the address of the strip in a row of a table.
func (p block) stripStart(table string, row Register, s strip) GPVirtual {
	r := p.start(table, row, 0)
	LEAQ(s.in(r), r)
	return r
}

// addMultiples adds to acc, for each term, an entry of a times a strip of b.
func (r reduction) addMultiples(s strip, acc []VecVirtual, a, b Register, first GPVirtual, end Op) {
	step(first, end, func(term Register) {
		x, ys := r.broadcast(entry(a, load(offsetIn("a", term, 0)))), entry(b, load(offsetIn("b", term, 0)))
		for j := range acc {
			r.accumulate(acc[j], x, s.load(ys, j))
		}
	})
}

// addProducts adds to acc, for each term, a strip of a times a strip of b.
func (r reduction) addProducts(p block, s strip, acc []VecVirtual, row Register, termsEnd Mem) {
	a, b := p.stripStart("a", row, s), p.stripStart("b", row, s)
	step(load(p.field("terms")), termsEnd, func(term Register) {
		xs, ys := entry(a, load(offsetIn("a", term, 0))), entry(b, load(offsetIn("b", term, 0)))
		for j := range s.vectors {
			r.accumulate(acc[j], s.load(xs, j), s.load(ys, j))
		}
	})
}

// eachStrip computes c one strip of one row at a time.
func (r reduction) eachStrip(p block, widths []int, compute func(row Register, s strip, acc []VecVirtual)) {
	p.eachRow(func(row Register) {
		r.sweep(p.field("cols"), widths, func(s strip) {
			acc := r.zeros(s.vectors)
			compute(row, s, acc)
			r.finish(p, s, row, acc)
		})
	})
}

func (r reduction) line() {
	r.blockRoutine("line"+r.kind, func(p block) {
		termsEnd := p.end("terms")
		r.eachStrip(p, []int{8, 4, 2}, func(row Register, s strip, acc []VecVirtual) {
			r.addMultiples(s, acc, p.start("a", row, 0), p.stripStart("b", row, s), load(p.field("terms")), termsEnd)
		})
	})
}

func (r reduction) sparse() {
	r.blockRoutine("sparse"+r.kind, func(p block) {
		r.eachStrip(p, []int{4}, func(row Register, s strip, acc []VecVirtual) {
			b := load(p.field("b"))
			LEAQ(s.in(b), b)
			first, end := p.item("terms", offsetIn("a", row, 0)), p.item("terms", offsetIn("b", row, 0))
			r.addMultiples(s, acc, load(p.field("a")), b, first, end)
		})
	})
}

func (r reduction) zip() {
	r.blockRoutine("zip"+r.kind, func(p block) {
		termsEnd := p.end("terms")
		r.eachStrip(p, []int{4}, func(row Register, s strip, acc []VecVirtual) {
			r.addProducts(p, s, acc, row, termsEnd)
		})
	})
}

func (r reduction) dots() {
	r.blockRoutine("dots"+r.kind, func(p block) {
		termsEnd := p.end("terms")
		p.eachRow(func(row Register) {
			acc := r.zeros(4)
			r.sweep(p.field("cols"), []int{4, 2}, func(s strip) { r.addProducts(p, s, acc, row, termsEnd) })
			x, c := r.fold(r.combine, acc...), Mem{Base: p.start("c", row, 0)}
			p.ifAdding(func() {
				old := XMM()
				VMOVSD(c, old)
				r.combine(old, x, x)
			})
			VMOVSD(x, c)
		})
	})
}

func (v isa) copyRuns() {
	v.blockRoutine("copyRuns", func(p block) {
		termsEnd := p.end("terms")
		p.eachRow(func(row Register) {
			a, c := p.start("a", row, 0), p.start("c", row, 0)
			step(load(p.field("terms")), termsEnd, func(term Register) {
				from, to := load(offsetIn("a", term, 0)), load(offsetIn("c", term, 0))
				LEAQ(entry(a, from), from)
				LEAQ(entry(c, to), to)
				v.sweep(load(offsetIn("b", term, 0)), []int{4}, func(s strip) { s.storeAll(s.in(to), s.loadAll(s.in(from))) })
			})
		})
	})
}

// transposeSquares serves both instruction sets.
func transposeSquares() {
	v := isa{"AVX2", 4}
	v.blockRoutine("transposeSquares", func(p block) {
		inFours := func(list string, end Mem, body func(offset Register)) {
			step(load(p.field(list)), end, func(offset Register) {
				body(offset)
				ADDQ(U8(3*offsetSize), offset)
			})
		}
		termsEnd := p.end("terms")
		inFours("rows", p.end("rows"), func(row Register) {
			a, c := p.start("a", row, 0), each(4, func(i int) GPVirtual { return p.start("c", row, i) })
			inFours("terms", termsEnd, func(term Register) {
				from := each(4, func(j int) Mem { return entry(a, load(offsetIn("a", term, j))) })
				to := load(offsetIn("c", term, 0))
				for half := range 2 {
					pairs := each(2, func(j int) VecVirtual {
						x := YMM()
						VMOVUPD(from[j].Offset(16*half), x.AsX())
						VINSERTF128(U8(1), from[j+2].Offset(16*half), x, x)
						return x
					})
					VMOVUPD(v.apply(VUNPCKLPD, pairs[1], pairs[0]), entry(c[2*half], to))
					VMOVUPD(v.apply(VUNPCKHPD, pairs[1], pairs[0]), entry(c[2*half+1], to))
				}
			})
		})
	})
}
