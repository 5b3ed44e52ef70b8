// This file hides the differences between the two vector widths, and holds the loops that all routines share.

package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set, with the number of float64 in its vectors.
type isa struct {
	name  string
	lanes int
}

// Predicates of VCMPPD.
const (
	equal    = U8(0)
	less     = U8(1)
	notEqual = U8(4)
)

func (v isa) wide() bool { return v.lanes == 8 }

func (v isa) routine(name, signature string, body func()) {
	TEXT(name+v.name, NOSPLIT, signature)
	body()
	VZEROUPPER()
	RET()
}

func (v isa) vector() VecVirtual {
	if v.wide() {
		return ZMM()
	}
	return YMM()
}

// apply returns a new vector, set by the instruction from the operands.
func (v isa) apply(instruction func(...Op), operands ...Op) VecVirtual {
	x := v.vector()
	instruction(append(operands, x)...)
	return x
}

func (v isa) zero() VecVirtual {
	x := v.vector()
	VXORPD(x, x, x)
	return x
}

func (v isa) zeros(n int) []VecVirtual {
	return each(n, func(int) VecVirtual { return v.zero() })
}

func (v isa) broadcast(m Op) VecVirtual { return v.apply(VBROADCASTSD, m) }

var constants = map[uint64]Mem{}

func (v isa) constant(x float64) VecVirtual { return v.bits(math.Float64bits(x)) }

func (v isa) bits(x uint64) VecVirtual {
	if _, ok := constants[x]; !ok {
		constants[x] = ConstData(fmt.Sprintf("const%016x", x), U64(x))
	}
	return v.broadcast(constants[x])
}

// compare returns the mask of the lanes where x stands in that relation to y.
func (v isa) compare(x VecVirtual, predicate U8, y VecVirtual) Register {
	if v.wide() {
		k := K()
		VCMPPD(predicate, y, x, k)
		return k
	}
	return v.apply(VCMPPD, predicate, y, x)
}

// update sets x to the instruction's result on x and y, in the lanes of the mask.
func (v isa) update(mask Register, instruction func(...Op), x, y VecVirtual) {
	if v.wide() {
		instruction(y, x, mask, x)
		return
	}
	VBLENDVPD(mask, v.apply(instruction, y, x), x, x)
}

// fold combines all lanes of xs into the lowest lane of the result.
func (v isa) fold(instruction func(...Op), xs ...VecVirtual) Register {
	for len(xs) > 1 {
		instruction(xs[1], xs[0], xs[0])
		xs = append(xs[2:len(xs):len(xs)], xs[0])
	}
	x, half := xs[0], v.vector()
	if v.wide() {
		VEXTRACTF64X4(U8(1), x, half.AsY())
		instruction(half.AsY(), x.AsY(), x.AsY())
	}
	VEXTRACTF128(U8(1), x.AsY(), half.AsX())
	instruction(half.AsX(), x.AsX(), x.AsX())
	VUNPCKHPD(x.AsX(), x.AsX(), half.AsX())
	instruction(half.AsX(), x.AsX(), x.AsX())
	return x.AsX()
}

// A strip is some adjacent vectors of a row, from the entry at. The last strip
// of a row is one vector, with a mask.
type strip struct {
	isa
	at      Register
	vectors int
	mask    Register
}

// sweep covers n entries with strips of each width in turn, then masked ones.
func (v isa) sweep(n Op, widths []int, body func(strip)) {
	at := GP64()
	XORQ(at, at)
	for _, width := range widths {
		while(func() {
			end := GP64()
			LEAQ(Mem{Base: at, Disp: width*v.lanes - 1}, end)
			CMPQ(end, n)
		}, func() {
			body(strip{v, at, width, nil})
			ADDQ(U8(width*v.lanes), at)
		})
	}
	while(func() { CMPQ(at, n) }, func() {
		left := load(n)
		SUBQ(at, left)
		body(strip{v, at, 1, v.firstLanes(left)})
		ADDQ(U8(v.lanes), at)
	})
}

var laneNumbers Mem

// firstLanes returns the mask of the first n lanes, for n below 256.
func (v isa) firstLanes(n GPVirtual) Register {
	if v.wide() {
		ones, k := GP32(), K()
		MOVL(U32(0xff), ones)
		BZHIL(n.As32(), ones, ones)
		KMOVW(ones, k)
		return k
	}
	if laneNumbers.Base == nil {
		laneNumbers = GLOBL("laneNumbers", RODATA|NOPTR)
		for i := range v.lanes {
			DATA(8*i, U64(i))
		}
	}
	x := YMM()
	VMOVQ(n, x.AsX())
	VPBROADCASTQ(x.AsX(), x)
	VPCMPGTQ(laneNumbers, x, x)
	return x
}

// in returns the address of the strip in the row that starts at base.
func (s strip) in(base Register) Mem { return entry(base, s.at) }

// load reads the strip's vector i, with zeros past the end of the row.
func (s strip) load(m Mem, i int) VecVirtual {
	m, x := m.Offset(8*s.lanes*i), s.vector()
	switch {
	case s.mask == nil:
		VMOVUPD(m, x)
	case s.wide():
		VMOVUPD_Z(m, s.mask, x)
	default:
		VMASKMOVPD(m, s.mask, x)
	}
	return x
}

func (s strip) loadAll(m Mem) []VecVirtual {
	return each(s.vectors, func(i int) VecVirtual { return s.load(m, i) })
}

func (s strip) storeAll(m Mem, xs []VecVirtual) {
	for i, x := range xs {
		switch m := m.Offset(8 * s.lanes * i); {
		case s.mask == nil:
			VMOVUPD(x, m)
		case s.wide():
			VMOVUPD(x, s.mask, m)
		default:
			VMASKMOVPD(x, s.mask, m)
		}
	}
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// while repeats body as long as the comparison finds its first operand the less.
func while(compare, body func()) {
	loop, test := newLabel("loop"), newLabel("test")
	JMP(LabelRef(test))
	Label(loop)
	body()
	Label(test)
	compare()
	JLT(LabelRef(loop))
}

func entry(base, index Register) Mem { return Mem{Base: base, Index: index, Scale: 8} }

func load(from Op) GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// spill keeps a register's value on the stack, to free the register.
func spill(r Register) Mem {
	m := AllocLocal(8)
	MOVQ(r, m)
	return m
}

func each[T any](n int, f func(int) T) []T {
	xs := make([]T, n)
	for i := range xs {
		xs[i] = f(i)
	}
	return xs
}
